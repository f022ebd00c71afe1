// Keeping up with a goal that moves: a quarry, or a place that the game gives anew as it goes.
#include "roam/goal/goal.h"

#define MAX_LEAD_RANGES 4.0f // A pursuer looks no farther ahead than the time that it takes to drive this far.
#define MAX_LEAD 16.0f       // In sensor ranges, however fast the quarry is.
#define LEAST_RESPONSE 0.6f  // The seconds in which it means to make up what it lags by.
#define CREEPING 0.025f      // It stands rather than go slower than this share of its top speed.
#define BODY_ROOM 0.6f       // In radii of the larger: so near to the quarry's body is as near as can be.
#define LARGEST_BODY 8.0f    // In radii: a collider that stands, and reaches farther from the quarry, is a wall.
#define ESCAPED 1.25f        // A quarry that was caught stays so up to this many times as far, and a radius more.

// Where the quarry will be after so many seconds, if no wall stops it first.
static place lead_point(const decision_context *context, const goal_state *goal, float seconds) {
    place quarry = quarry_of(goal);
    fan ahead;
    fan_begin(&ahead, 1, quarry.at, swept_radius(context->def, quarry.at) + comfortable_room(context->def));
    fan_set(&ahead, 0, v2_unit_or(goal->velocity, (vec2){1.0f, 0.0f}),
            minf(v2_length(goal->velocity) * seconds, MAX_LEAD * context->range));
    if (ahead.free[0] > 0.0f) {
        cas_view_sweep_band(context->sight, &ahead, band_at_goal(context, quarry));
    }
    return (place){within_limits(v2_step(ahead.origin, fan_direction(&ahead, 0), ahead.free[0])), quarry.height};
}

typedef struct body_search {
    const cas_agent_def *def;
    vec2 quarry;
    float body;
} body_search;

static void keep_standing_body(void *context, const footprint *shapes, int32_t count) {
    body_search *search = context;
    for (const footprint *shape = shapes; shape < shapes + count; shape++) {
        vec2 normal;
        float extent = v2_distance(shape->center, search->quarry) + v2_length(shape->half) + shape->radius;
        if (stands(search->def, shape->velocity) && extent <= LARGEST_BODY * search->def->radius &&
            footprint_distance(shape, search->quarry, &normal) < 0.0f) {
            search->body = maxf(search->body, extent);
        }
    }
}

// How far the collider reaches that a quarry stands in, or 0 if there is none.
static float standing_body(const cas_world *world, const cas_agent_def *def, vec2 quarry, band heights) {
    body_search search = {def, quarry, 0.0f};
    footprint_query query = {quarry, quarry, heights.bottom, heights.top, def->collider_mask};
    cas_world_visit_footprints(world, &query, keep_standing_body, &search);
    return search.body;
}

static float distance_for_body(const cas_agent_def *def, float radius, float body) {
    return maxf(def->arrive_radius, body > 0.0f ? body + radius + BODY_ROOM * maxf(radius, body) : 0.0f);
}

float cas_path_end_radius(const goal_state *goal, const cas_agent_def *def, const cas_world *world, float feet) {
    if (goal->kind != CAS_GOAL_PURSUE || has_settled(goal)) {
        return target_radius(goal, def);
    }
    band heights = cas_view_band(def, has_flag(def, CAS_AGENT_FOLLOW_GROUND) ? goal->target.height : feet);
    return distance_for_body(def, def->radius + def->margin, standing_body(world, def, goal->target.at, heights));
}

// How near to the quarry is near enough. That allows for its body, if it is an agent or a collider.
static float catching_distance(const decision_context *context, const goal_state *goal, place there) {
    vec2 quarry = there.at;
    float radius = context->me->radius;
    bool is_within_sight = v2_distance(quarry, context->me->at) <= context->range + 2.0f * LARGEST_BODY * radius;
    float body = goal->kind == CAS_GOAL_PURSUE && is_within_sight
                     ? standing_body(context->level->world, context->def, quarry, band_at_goal(context, there))
                     : 0.0f;
    for (int32_t i = 0; i < context->neighbors->count; i++) {
        const agent_body *other = context->neighbors->bodies[i];
        body = covers(other, quarry) ? maxf(body, other->radius) : body;
    }
    for (int32_t i = 0; i < context->moving->count; i++) {
        vec2 normal;
        body = maxf(body, -footprint_distance(&context->moving->shapes[i], quarry, &normal));
    }
    return distance_for_body(context->def, radius, body);
}

static float way_to(const decision_context *context, const goal_state *goal, vec2 point) {
    vec2 here = context->motion->here.at;
    float straight = v2_distance(point, here);
    return goal->path.next == NO_CORNER ? straight
                                        : maxf(straight, cas_path_length(goal, context->level->corners, here));
}

// It drives so as to be at its distance a moment from now, and so takes on the quarry's own speed.
static float follow(const decision_context *context, goal_state *goal, place quarry, float keep) {
    const cas_agent_def *def = context->def;
    vec2 offset = v2_sub(context->motion->here.at, quarry.at);
    float response = maxf(LEAST_RESPONSE, def->max_speed / def->max_brake + context->seconds);
    float coming = maxf(v2_dot(goal->velocity, v2_unit_or(offset, context->motion->heading)), 0.0f);
    float meeting = minf(v2_length(offset) - keep, MAX_LEAD_RANGES * context->range) / (def->max_speed + coming);
    // Far off behind walls it goes for the quarry itself. A point ahead of one that turns would swing from route to
    // route.
    float way = way_to(context, goal, quarry.at);
    bool is_far = goal->path.next != NO_CORNER && way > MAX_LEAD_RANGES * context->range;
    meeting = is_far ? 0.0f : meeting;
    bool heads_off = coming > 0.0f && !goal->caught;
    goal->target = lead_point(context, goal, heads_off ? meeting : maxf(meeting, response));
    goal->gathered = false;
    goal->gathering = (gathering_state){.best = 0.0f};
    float speed = (way_to(context, goal, v2_step(quarry.at, goal->velocity, response)) - keep) / response;
    speed = heads_off ? maxf(speed, safe_speed(def, way_to(context, goal, quarry.at) - keep, context->seconds)) : speed;
    return speed < CREEPING * def->max_speed ? 0.0f : speed;
}

// Those who cannot get at a quarry that stands wait behind those who have, until one of them leaves.
static float close_in(const decision_context *context, goal_state *goal, place quarry, float keep, bool near) {
    bool stays = goal->gathered && v2_distance(goal->target.at, quarry.at) < context->me->radius &&
                 !cas_room_has_opened(context, goal);
    goal->gathered = near || stays;
    goal->target = stays ? goal->target : quarry;
    float way = way_to(context, goal, quarry.at);
    return goal->gathered ? 0.0f
                          : safe_speed(context->def, maxf(way - keep, 0.25f * context->me->radius), context->seconds);
}

void cas_pursue(const decision_context *context, goal_state *goal, target_choice *choice) {
    const cas_agent_def *def = context->def;
    place quarry = quarry_of(goal);
    float catching = catching_distance(context, goal, quarry);
    float holding = goal->caught ? ESCAPED * catching + def->radius : catching;
    place feet = on_ground_within(context, quarry, holding);
    bool near = has_reached(context, goal, feet, catching);
    goal->caught = near || has_reached(context, goal, feet, holding);
    bool is_slot = goal->kind == CAS_GOAL_ARRIVE && catching == def->arrive_radius;
    choice->keep = is_slot ? 0.0f : catching - 0.5f * minf(catching, def->radius);
    float speed = is_moving(goal, def) ? follow(context, goal, quarry, choice->keep)
                                       : close_in(context, goal, quarry, choice->keep, near);
    choice->top_speed = minf(choice->top_speed, speed);
    if (goal->caught) {
        choice->status = TARGET_REACHED;
    } else if (goal->gathered) {
        choice->status = TARGET_TAKEN;
    }
}
