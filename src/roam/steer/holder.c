// What an agent that is at a standstill is up against.
#include "roam/steer/steer.h"

#define NEAR 1.5f // In radii, from its rim.

hindrance cas_find_holder(const decision_context *context, vec2 way) {
    const agent_body *me = context->me;
    float near = NEAR * me->radius + 0.5f * context->def->min_turn_radius;
    for (int32_t i = 0; i < context->moving->count; i++) {
        if (context->moving->distances[i] < me->radius + near) {
            return HINDRANCE_MOVING_OBSTACLE;
        }
    }
    for (int32_t i = 0; i < context->neighbors->count; i++) {
        const agent_body *other = context->neighbors->bodies[i];
        if (v2_dot(v2_sub(other->at, me->at), way) > 0.0f && gap_between(me, other) < near) {
            return HINDRANCE_AGENT;
        }
    }
    return room_towards(context, way, near) < near ? HINDRANCE_OBSTACLE : HINDRANCE_NONE;
}
