// What agents know of each other: a copy of each one's last state, sorted into a grid anew at every step.
//
// Agents read only these copies and write only themselves, so the order in which they are stepped does not matter.
#ifndef CAS_ROAM_NEIGHBORS_H
#define CAS_ROAM_NEIGHBORS_H

#include "roam/agent.h"

// One cache line.
typedef struct body {
    vec2 at;
    vec2 velocity;
    float stop_time; // It would come to rest at `at + velocity * stop_time`.
    float radius;    // With its margin.
    float bottom;
    float top;
    uint32_t groups;
    uint32_t avoid_mask;
    uint32_t index : 20;
    uint32_t marks : 12; // agent_mark bits.
    float margin;
    vec2 intent; // Its aim, the way that it pushes, or its goal while it rests.
    uint64_t rank;
} body;

// The grid wraps round in both directions, so it needs no bounds, and a row of cells is one run of bodies.
typedef struct grid_shape {
    float cells_per_unit;
    int32_t columns; // Both are powers of two.
    int32_t rows;
} grid_shape;

typedef struct neighbor_grid {
    body *bodies;
    int32_t *starts; // The first body of each cell, and then the count.
    int32_t *places; // For each agent's index: its cell, and later its place among the bodies.
    int32_t count;
    grid_shape shape;
    float reach; // No body or stopping space goes farther than this from its centre.
} neighbor_grid;

typedef struct body_run {
    const body *first;
    const body *end;
} body_run;

enum { MAX_RUNS = 32 };

// The number of `starts` that a grid of so many agents needs.
static inline size_t grid_start_count(int32_t capacity) {
    return 2 * (size_t)capacity + 2;
}

void cas_grid_build(cas_crowd *crowd);

// Lists runs that hold, once each, at least the bodies whose centres are within `reach`. Returns how many runs.
int32_t cas_grid_find(const neighbor_grid *grid, vec2 center, float reach, body_run runs[MAX_RUNS]);

static inline vec2 intent_of(const agent *self) {
    if (has_mark(self, MARK_RESTING)) {
        return self->errand.point.at;
    }
    if (!has_mark(self, MARK_PUSHING)) {
        return self->wish.aim;
    }
    float distance = v2_distance(self->wish.aim, self->motion.here.at);
    return v2_step(self->motion.here.at, self->wish.course, self->wish.speed < 0.0f ? -distance : distance);
}

static inline body body_of(const agent *self, int32_t index) {
    const motion *now = &self->motion;
    return (body){.at = now->here.at,
                  .velocity = v2_scale(now->heading, now->speed),
                  .stop_time = fabsf(now->speed) / (2.0f * self->def.max_brake),
                  .radius = self->def.radius + self->def.margin,
                  .bottom = now->here.height,
                  .top = now->here.height + self->def.height,
                  .groups = self->def.groups,
                  .avoid_mask = self->def.avoid_mask,
                  .index = (uint32_t)index & 0xfffffu,
                  .marks = self->marks & 0xfffu,
                  .margin = self->def.margin,
                  .intent = intent_of(self),
                  .rank = self->rank};
}

static inline bool avoids(const body *self, const body *other) {
    return other != self && (self->avoid_mask & other->groups) && other->bottom < self->top &&
           self->bottom < other->top;
}

// The direction from one body to another. Two at the same point get opposite directions, from their indices.
static inline vec2 direction_between(const body *self, const body *other) {
    vec2 offset = v2_sub(other->at, self->at);
    float distance = v2_length(offset);
    if (distance > CAS_TINY) {
        return v2_scale(offset, 1.0f / distance);
    }
    vec2 shared = cas_direction_of((float)((self->index + other->index) % 44));
    return v2_scale(shared, self->index < other->index ? 1.0f : -1.0f);
}

#endif
