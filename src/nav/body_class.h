// What a tile depends on besides the geometry. Bodies of one class share their tiles.
#ifndef CAS_NAV_BODY_CLASS_H
#define CAS_NAV_BODY_CLASS_H

#include "nav/view.h"

#define GROUND_RANGE 4096.0f // In radii, above and below the class's height.

// The fields are as in cas_agent_def. It has no padding, so it is compared and hashed as bytes.
typedef struct body_class {
    float radius;
    float margin;
    float comfort; // The room that paths leave beside the swept disc, where they can.
    float height;
    float step_height;
    float max_slope;
    float max_drop;
    float feet; // On the flat, their height. On the ground, the middle of the heights at which it is looked for.
    uint32_t mask;
    uint32_t grounded; // 1 if it follows the ground.
    uint32_t link_mask;
    uint32_t area_mask;
} body_class;

// The class of a body whose feet are at this height.
body_class cas_body_class(const cas_agent_def *def, float feet);

// A class that is up to a quarter larger and less agile, which bodies of many sizes have in common.
body_class cas_body_class_rounded(const cas_agent_def *def, float feet);

// Options that sweep as the class does, and take only what is at rest for an obstacle.
cas_agent_def cas_body_class_def(const body_class *body, uint64_t user_data);

// Whether a class from a snapshot is one that options can give.
bool cas_body_class_is_sound(const body_class *body);

static inline bool same_class(const body_class *first, const body_class *second) {
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison,cert-exp42-c,cert-flp37-c): it holds no NaN and no -0.
    return memcmp(first, second, sizeof *first) == 0;
}

// The heights at which the ground is looked for.
static inline band ground_range(const body_class *body) {
    float range = GROUND_RANGE * body->radius;
    return (band){body->feet - range, body->feet + range};
}

// The distance between the points of the lattice. It is the swept disc's width, so no obstacle fits between them.
static inline float lattice_pitch(const body_class *body) {
    return 2.0f * ((1.0f + SKIN) * body->radius + body->margin);
}

// Whether a change to the world may alter the tiles of a class.
static inline bool concerns_class(const world_change *change, const body_class *body) {
    return (change->layers & body->mask) || (change->link_layers & body->link_mask) ||
           (change->area_layers & body->area_mask);
}

// Height counts only for a body that follows the ground.
static inline float distance_for(const body_class *body, place from, place to) {
    vec2 offset = v2_sub(to.at, from.at);
    float rise = body->grounded ? flush_tiny(to.height - from.height) : 0.0f;
    return sqrtf(v2_dot(offset, offset) + rise * rise);
}

static inline bool is_same_place(const body_class *body, place first, place second) {
    return v2_equal(first.at, second.at) &&
           (!body->grounded || fabsf(first.height - second.height) <= 0.5f * body->height);
}

#endif
