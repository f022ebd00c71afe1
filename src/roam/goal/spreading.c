// Spreads a group across a street. Its paths all hug the same corners, where it would queue. So each agent passes a
// corner on the outside, by as much room as its companions on the inside need. Nobody changes places, and an agent that
// is alone keeps to the shortest way.
#include "roam/goal/goal.h"

#define ROOM_EACH 0.7f   // In radii, for each companion within sight.
#define WIDEST 16.0f     // In radii.
#define SAME_WAY 0.5f    // The cosine between the ways of two companions.
#define LEAST_TURN 0.02f // In radians: a corner that turns less has no outside.
#define WALL_ROOM 0.7f   // The share of its comfortable room that the outermost keeps from the far wall.

enum { TRIES = 2 }; // If the way to its offset is blocked, it tries half of that.

typedef struct companions {
    int32_t count;
    int32_t inside;
} companions;

static companions count_companions(const decision_context *context, vec2 way, vec2 outwards) {
    companions found = {0, 0};
    for (int32_t i = 0; i < context->neighbors->count; i++) {
        const agent_body *other = context->neighbors->bodies[i];
        vec2 bound = v2_sub(other->intent, other->at);
        if (!other->settled && v2_dot(bound, way) > SAME_WAY * v2_length(bound)) {
            found.count++;
            found.inside += v2_dot(v2_sub(other->at, context->me->at), outwards) < 0.0f;
        }
    }
    return found;
}

// Whether the legs by way of `passing` meet nothing dearer than those by way of the corner do.
static bool is_as_cheap(const decision_context *context, place from, place corner, place passing, place after) {
    return !cas_world_has_areas(context->level->world) || (cas_line_cost(context->areas, from, passing).dearest <=
                                                               cas_line_cost(context->areas, from, corner).dearest &&
                                                           cas_line_cost(context->areas, passing, after).dearest <=
                                                               cas_line_cost(context->areas, corner, after).dearest);
}

void cas_spread_out(const decision_context *context, goal_state *goal) {
    const corner_pool *pool = context->level->corners;
    const cas_agent_def *def = context->def;
    path_state *path = &goal->path;
    path->spread = 1;
    path->offsets[1] = (vec2){0.0f, 0.0f};
    if (path->next == NO_CORNER || is_entry(pool, path->next) || context->neighbors->count == 0) {
        return;
    }
    place corner = pool->corners[path->next].here.where;
    place after = corner_or_end(pool, pool->corners[path->next].next, path_end(goal));
    vec2 in = v2_unit_or(v2_sub(corner.at, path->from.at), context->motion->heading);
    vec2 out = v2_unit_or(v2_sub(after.at, corner.at), in);
    vec2 turn = v2_sub(in, out);
    companions with = count_companions(context, in, v2_scale(v2_left(in), v2_cross(out, in)));
    if (with.inside == 0 || v2_length(turn) < LEAST_TURN) {
        return;
    }

    survey level;
    cas_survey_open_unlimited(&level, context->sight->level, def, context->motion->here.height, context->transients);
    float width = minf(ROOM_EACH * (float)with.count, WIDEST) * def->radius;
    place far_side = cas_survey_walk(&level, corner, v2_step(corner.at, v2_unit_or(turn, in), width),
                                     WALL_ROOM * level.body.comfort);
    place from = {v2_add(path->from.at, path->offsets[0]), path->from.height};
    float share = (float)with.inside / (float)with.count;
    for (int32_t tries = 0; tries < TRIES; tries++) {
        place passing = place_between(corner, far_side, share);
        if (cas_survey_reaches(&level, from, passing, 0.0f) &&
            is_as_cheap(context, path->from, corner, passing, after)) {
            path->offsets[1] = v2_flush(v2_sub(passing.at, corner.at));
            break;
        }
        share *= 0.5f;
    }
    context->sight->work.casts += level.near.work.casts;
}
