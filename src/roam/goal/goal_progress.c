// How an agent is getting on: stalls, waypoints and arrival.
#include "roam/goal/goal.h"

#define STALL_SPEED 0.3f // Progress below this share of the wanted speed is a stall.

// Times its patience. Then a stall begins anew, at a random point so that no two agents keep step.
#define STALL_CYCLE 1.4f

void cas_time_stall(const decision_context *context, goal_state *goal, const guidance *guide) {
    float progress = context->motion->speed * v2_dot(context->motion->heading, guide->aim.direction);
    float stalled = progress < STALL_SPEED * guide->top_speed ? goal->stalled + context->seconds
                                                              : minf(goal->stalled, LONG_STALL) - context->seconds;
    float patience = patience_of(context->def);
    if (goal->stalled > STALL_CYCLE * patience) {
        stalled = patience * random_draw(context->random, 0.3f, 0.7f);
    }
    goal->stalled = flush_tiny(maxf(stalled, 0.0f));
}

void cas_goal_wait(goal_state *goal) {
    goal->stalled = 0.0f;
}

void cas_goal_make_room(goal_state *goal) {
    cas_goal_wait(goal);
    if (is_resting(goal)) {
        goal->arrival = ARRIVAL_DISPLACED;
    }
}

static goal_change arrive(goal_state *goal, const cas_agent_def *def, const motion *now) {
    cas_goal_settle(goal, def, now);
    return GOAL_SETTLED;
}

static goal_change pass_waypoint(goal_state *goal, const cas_agent_def *def) {
    goal->waypoint = (goal->waypoint + 1) % goal->route_count;
    goal->target = goal->route[goal->waypoint];
    goal->point = goal->target;
    cas_path_restart(goal, def);
    return GOAL_PASSED_WAYPOINT;
}

goal_change cas_check_progress(goal_state *goal, const cas_agent_def *def, const motion *now, float seconds) {
    if (has_settled(goal)) {
        return GOAL_UNCHANGED;
    }
    if (goal->kind == CAS_GOAL_ARRIVE || goal->kind == CAS_GOAL_SEEK) {
        if (!is_at_target(goal, def, now)) {
            return GOAL_UNCHANGED;
        }
        return on_last_leg(goal) ? arrive(goal, def, now) : pass_waypoint(goal, def);
    }
    if (goal->kind == CAS_GOAL_PURSUE) {
        goal->point.at = within_limits(v2_step(goal->point.at, goal->velocity, seconds));
    }
    bool fled = goal->kind == CAS_GOAL_FLEE && v2_distance(goal->point.at, now->here.at) >= goal->distance;
    return fled ? arrive(goal, def, now) : GOAL_UNCHANGED;
}
