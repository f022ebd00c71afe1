// Getting out, after a spawn, a teleport or a new collider has put an agent inside something.
#include "roam/recover/recover.h"

#define MAX_HOPS 24   // Along each way out. Every hop is as long as the depth, so few are needed.
#define MIN_HOP 0.25f // In radii.
#define DEEPER_COST \
    50.0f              // Going deeper, which means into something else, is worth a way round this many times as long.
#define CAR_REACH 4.0f // In radii: a car's straight way out is no longer than this.
#define CAR_LOCK 0.3f  // The tangent of the angle at which it otherwise aims out.

typedef struct exit_route {
    float length; // To where the agent is clear.
    float cost;   // More if it leads deeper into something first.
} exit_route;

static exit_route try_exit(const decision_context *context, vec2 direction, float first_depth, float most_cost) {
    float radius = swept_radius(context->def, context->motion->here.at);
    float deepest = first_depth + radius - context->def->radius;
    exit_route way = {0.0f, 0.0f};
    for (int32_t hop = 0; hop < MAX_HOPS && way.cost < most_cost; hop++) {
        vec2 normal;
        vec2 point = v2_step(context->motion->here.at, direction, way.length);
        float depth = radius - cas_view_distance(context->sight, point, 2.0f * radius, &normal);
        if (depth <= 0.0f) {
            return way;
        }
        float stride = maxf(depth, MIN_HOP * radius);
        way = (exit_route){way.length + stride, way.cost + stride + DEEPER_COST * maxf(depth - deepest, 0.0f)};
        deepest = maxf(deepest, depth);
    }
    return (exit_route){way.length, FLT_MAX};
}

// The nearest face is usually the way out, but it may only lead into the next collider. A car can go only forwards or
// backwards, and if neither is short it steers out of the face as it goes.
static vec2 shortest_way_out(const decision_context *context, vec2 normal, float depth) {
    const cas_agent_def *def = context->def;
    bool car = def->min_turn_radius > 0.0f;
    vec2 best = v2_scale(normal, depth);
    float lowest = FLT_MAX;
    if (car) {
        float way = v2_dot(context->motion->heading, normal) >= 0.0f || def->max_reverse == 0.0f ? 1.0f : -1.0f;
        best = v2_scale(v2_step(v2_scale(context->motion->heading, way), normal, CAR_LOCK), def->radius);
        lowest = CAR_REACH * def->radius;
    }
    fan ways;
    fan_all_round(&ways, context->motion->here.at, 0.0f, car ? context->motion->heading : normal, 0.0f);
    for (int32_t ray = 0; ray < FAN_WIDTH; ray += car ? FAN_WIDTH / 2 : 1) {
        exit_route way = try_exit(context, fan_direction(&ways, ray), depth, lowest);
        if (way.cost < 0.95f * lowest) {
            lowest = way.cost;
            best = v2_scale(fan_direction(&ways, ray), way.length);
        }
    }
    return best;
}

static bool inside_obstacle(const decision_context *context, const recover_state *recover, vec2 last_aim,
                            vec2 *way_out) {
    float radius = context->def->radius;
    float touching = (1.0f - OVERLAP_DEPTH) * radius;
    vec2 normal;
    if (context->sight->nearest < touching) {
        float distance = cas_view_distance(context->sight, context->motion->here.at, radius, &normal);
        if (distance < touching) {
            *way_out = shortest_way_out(context, normal, radius - distance);
            return true;
        }
    }
    if (context->sight->hosted && cas_host_overlaps(context->sight, &normal)) {
        // With no word of the way out, it goes on as it began, or else back the way that it came.
        vec2 last = v2_sub(last_aim, context->motion->here.at);
        vec2 guess = recover->mode == RECOVER_LEAVING_OBSTACLE ? last : v2_scale(context->motion->heading, -1.0f);
        *way_out = v2_scale(v2_unit_or(normal, v2_unit_or(guess, context->motion->heading)), 0.5f * radius);
        return true;
    }
    return false;
}

static bool inside_agent(const decision_context *context, vec2 *way_out) {
    const agent_body *me = context->me;
    float radius = context->def->radius;
    bool found = false;
    *way_out = (vec2){0.0f, 0.0f};
    for (int32_t i = 0; i < context->neighbors->count; i++) {
        const agent_body *other = context->neighbors->bodies[i];
        vec2 offset = v2_sub(other->at, me->at);
        float touching = (1.0f - OVERLAP_DEPTH) * radius + other->radius - other->margin;
        if (v2_dot(offset, offset) < touching * touching) {
            *way_out = v2_step(*way_out, direction_between(me, other), v2_length(offset) - touching - 0.1f * radius);
            found = true;
        }
    }
    return found;
}

diversion cas_escape(const decision_context *context, recover_state *recover, vec2 last_aim) {
    vec2 way_out;
    bool walled = inside_obstacle(context, recover, last_aim, &way_out);
    if (!walled && !inside_agent(context, &way_out)) {
        end_mode(recover, RECOVER_LEAVING_OBSTACLE);
        end_mode(recover, RECOVER_LEAVING_AGENT);
        return (diversion){.taken = false};
    }
    recover->mode = walled ? RECOVER_LEAVING_OBSTACLE : RECOVER_LEAVING_AGENT;
    recover->pushing = true;
    recover->rank = UINT64_MAX - 1;
    return (diversion){.taken = true, .aim = aim_at(context, v2_add(context->motion->here.at, way_out))};
}
