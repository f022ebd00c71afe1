// Cars in a street. One that met another in the middle would have to back up, so each takes its own side in good time.
#include "roam/recover/recover.h"

#define WIDEST_STREET 6.0f // In radii, of room beside the car. In a wider one, steering finds a way past.
#define ONCOMING 0.7f      // The cosine by which another's way must oppose its own.
#define LEAD_TURNS 1.2f    // It aims this many turning radii ahead.
#define WALL_SHARE 0.3f    // Of the room that two abreast have to spare, it leaves this much on its right.

static bool meets_oncoming(const decision_context *context, vec2 way, float width) {
    for (int32_t i = 0; i < context->neighbors->count; i++) {
        const agent_body *other = context->neighbors->bodies[i];
        vec2 local = v2_unrotate(v2_sub(other->at, context->me->at), way);
        if (!other->settled && local.x > -other->radius && fabsf(local.y) < width &&
            v2_dot(way_of(other), way) < -ONCOMING) {
            return true;
        }
    }
    return false;
}

diversion cas_keep_right(const decision_context *context, const guidance *guide) {
    const cas_agent_def *def = context->def;
    vec2 way = guide->aim.direction;
    float lead = LEAD_TURNS * maxf(turn_radius_at_speed(def), 2.0f * def->radius);
    float widest = WIDEST_STREET * def->radius;
    if (def->min_turn_radius == 0.0f || guide->aim.distance < lead || !meets_oncoming(context, way, widest)) {
        return (diversion){.taken = false};
    }
    float left = room_towards(context, v2_left(way), widest);
    float right = room_towards(context, v2_scale(v2_left(way), -1.0f), widest);
    float spare = left + right - 2.0f * def->radius;
    if (spare <= 0.0f || left + right >= widest) {
        return (diversion){.taken = false};
    }
    vec2 ahead = v2_step(context->me->at, way, lead);
    return (diversion){.taken = true, .aim = aim_at(context, v2_step(ahead, v2_left(way), WALL_SHARE * spare - right))};
}
