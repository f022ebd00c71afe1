// Getting away from a threat. In the open that is straight away from it. With a wall ahead the agent picks a place that
// is far enough, and takes a path there. If it can reach none, it goes as far from the threat as it can.
#include "roam/goal/goal.h"

#define FARTHEST 8.0f     // In sensor ranges: how much farther from the threat a place is picked at most.
#define THREAT_MOVED 0.3f // It picks again when the threat is nearer to that place, or farther, by this share.

// In radians, from straight away.
static const float bearings[] = {0.0f, 1.05f, -1.05f, 2.1f, -2.1f, CAS_PI};
enum { BEARINGS = sizeof bearings / sizeof *bearings };

static vec2 away_from_threat(const decision_context *context, const goal_state *goal) {
    return v2_unit_or(v2_sub(context->motion->here.at, goal->point.at), context->motion->heading);
}

static void make_for(const decision_context *context, goal_state *goal, place where) {
    goal->target = (place){within_limits(where.at), where.height};
    goal->stalled = 0.0f;
    goal->flight.distance = v2_distance(goal->target.at, goal->point.at);
    cas_path_restart(goal, context->def);
}

static void try_bearing(const decision_context *context, goal_state *goal, int32_t number) {
    place here = context->motion->here;
    float distance = minf(goal->distance + 2.0f * target_radius(goal, context->def),
                          v2_distance(here.at, goal->point.at) + FARTHEST * context->range);
    vec2 direction = cas_turned(away_from_threat(context, goal), bearings[number]);
    make_for(context, goal, (place){v2_step(goal->point.at, direction, distance), here.height});
}

static void pick_place(const decision_context *context, goal_state *goal) {
    goal->flight = (flight_state){.tries = 1};
    try_bearing(context, goal, 0);
}

// The last place cannot be reached, but where the path to it ends may do.
static void try_again(const decision_context *context, goal_state *goal) {
    flight_state *flight = &goal->flight;
    float gained = v2_distance(goal->path.end.at, goal->point.at);
    if (gained > goal->distance + target_radius(goal, context->def)) {
        make_for(context, goal, goal->path.end);
        return;
    }
    if (gained > flight->best_distance) {
        flight->best_distance = gained;
        flight->best = flight->tries - 1;
    }
    try_bearing(context, goal, flight->tries < BEARINGS ? flight->tries : flight->best % BEARINGS);
    flight->tries++;
}

static bool faces_wall(const decision_context *context, const goal_state *goal) {
    float left = minf(goal->distance - v2_distance(context->motion->here.at, goal->point.at), context->range);
    return left > 0.0f && room_towards(context, away_from_threat(context, goal), left) < left;
}

void cas_flee(const decision_context *context, goal_state *goal) {
    flight_state *flight = &goal->flight;
    place here = context->motion->here;
    if (has_destination(goal) && cas_is_within_reach(goal, context->def, context->level->corners, here, goal->target,
                                                     target_radius(goal, context->def))) {
        flight->tries = 0;
        cas_path_restart(goal, context->def);
    }
    if (!has_destination(goal)) {
        if (!has_flag(context->def, CAS_AGENT_NO_DETOUR) && faces_wall(context, goal)) {
            pick_place(context, goal);
        } else {
            goal->target = (place){v2_step(here.at, away_from_threat(context, goal), context->range), here.height};
        }
    } else if (fabsf(v2_distance(goal->target.at, goal->point.at) - flight->distance) >
               THREAT_MOVED * flight->distance) {
        pick_place(context, goal);
    } else if (goal->path.status == CAS_PATH_UNREACHABLE && flight->tries <= BEARINGS) {
        try_again(context, goal);
    }
}
