#include "nav/body_class.h"

#include "base/check.h"

#define FEET_GRAIN 0.125f    // In radii: on the flat, feet are rounded up to about this.
#define GROUND_GRAIN 2048.0f // The same for the heights at which the ground is looked for.
#define MOST_COMFORT 4.0f    // In swept radii. More would make a tile depend on things far beyond it.

enum { MANTISSA_BITS = 23, ROUNDED_BITS = 2 };

// Keeps so many bits after the first, of a number that is not negative.
static float round_mantissa(float value, int32_t kept, bool up) {
    uint32_t dropped = (1u << (MANTISSA_BITS - kept)) - 1u;
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    bits = (bits + (up ? dropped : 0u)) & ~dropped;
    memcpy(&value, &bits, sizeof value);
    return value;
}

body_class cas_body_class(const cas_agent_def *def, float feet) {
    bool grounded = def->flags & CAS_AGENT_FOLLOW_GROUND;
    float width = lattice_pitch(&(body_class){.radius = def->radius, .margin = def->margin});
    float grain = round_mantissa((grounded ? GROUND_GRAIN : FEET_GRAIN) * def->radius, 0, false);
    float grains = grounded ? floorf(feet / grain + 0.5f) : ceilf(feet / grain);
    return (body_class){.radius = def->radius,
                        .margin = def->margin,
                        .comfort = clampf(comfortable_room(def), 0.25f * width, 0.5f * MOST_COMFORT * width),
                        .height = def->height,
                        .step_height = def->step_height,
                        .max_slope = grounded ? def->max_slope : 0.0f,
                        .max_drop = grounded ? def->max_drop : 0.0f,
                        .feet = flush_tiny(grain * grains),
                        .mask = def->collider_mask,
                        .grounded = grounded,
                        .link_mask = def->link_mask,
                        .area_mask = def->area_mask};
}

body_class cas_body_class_rounded(const cas_agent_def *def, float feet) {
    cas_agent_def larger = *def;
    larger.radius = round_mantissa(def->radius, ROUNDED_BITS, true);
    larger.margin = round_mantissa(def->margin, 0, true);
    larger.height = round_mantissa(def->height, ROUNDED_BITS, true);
    larger.min_turn_radius = round_mantissa(def->min_turn_radius, 0, true);
    larger.step_height = round_mantissa(def->step_height, ROUNDED_BITS, false);
    larger.max_slope = round_mantissa(def->max_slope, ROUNDED_BITS, false);
    larger.max_drop = round_mantissa(def->max_drop, ROUNDED_BITS, false);
    return cas_body_class(&larger, feet);
}

cas_agent_def cas_body_class_def(const body_class *body, uint64_t user_data) {
    return (cas_agent_def){.flags = body->grounded ? (uint32_t)CAS_AGENT_FOLLOW_GROUND : 0u,
                           .user_data = user_data,
                           .radius = body->radius,
                           .margin = body->margin,
                           .height = body->height,
                           .step_height = body->step_height,
                           .max_slope = body->max_slope,
                           .max_drop = body->max_drop,
                           .collider_mask = body->mask,
                           .link_mask = body->link_mask,
                           .area_mask = body->area_mask};
}

bool cas_body_class_is_sound(const body_class *body) {
    const float most = 2.0f * MAX_OPTION;
    return is_between(body->radius, MIN_OPTION, most) && is_between(body->margin, 0.0f, most) &&
           is_between(body->comfort, 0.2f * lattice_pitch(body), MOST_COMFORT * lattice_pitch(body)) &&
           is_between(body->height, MIN_OPTION, most) && is_between(body->step_height, 0.0f, most) &&
           is_between(body->max_slope, 0.0f, MAX_SLOPE) && is_between(body->max_drop, 0.0f, most) &&
           is_between(body->feet, -4.0f * CAS_MAX_LENGTH, 4.0f * CAS_MAX_LENGTH) && body->grounded <= 1;
}
