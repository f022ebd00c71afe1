// From a goal to a target: the point that the agent is bound for now.
#include "roam/goal/goal.h"

#define WANDER_PACE 0.7f // As a share of the top speed.
#define GIVE_UP \
    1.3f // Times its patience, before a wanderer picks another point or a returning agent stays where it is.

static void wander(const decision_context *context, goal_state *goal, target_choice *choice) {
    float radius = target_radius(goal, context->def);
    if (has_reached(context, goal, goal->target, radius) || goal->path.status == CAS_PATH_UNREACHABLE ||
        goal->stalled > GIVE_UP * patience_of(context->def)) {
        vec2 direction = cas_direction_of(random_draw(context->random, -CAS_PI, CAS_PI));
        float distance = goal->distance * sqrtf(random_draw(context->random, 0.0f, 1.0f));
        goal->target = (place){v2_step(goal->point.at, direction, distance), goal->point.height};
        goal->stalled = 0.0f;
        cas_path_restart(goal, context->def);
    }
    choice->top_speed = has_reached(context, goal, goal->target, radius) ? 0.0f : WANDER_PACE * context->def->max_speed;
}

static void keep_to_place(const decision_context *context, goal_state *goal, target_choice *choice) {
    if (goal->stalled > GIVE_UP * patience_of(context->def)) {
        cas_goal_settle(goal, context->def, context->motion);
        choice->change = GOAL_SETTLED;
    }
    bool was_resting = is_resting(goal);
    // It returns to the middle of its place, so that a nudge does not set it off again.
    float slack = (was_resting ? 1.0f : 0.5f) * target_radius(goal, context->def);
    bool resting = v2_distance(stopping_point(context->def, context->motion), goal->target.at) <= slack;
    goal->arrival = resting ? ARRIVAL_RESTING : ARRIVAL_DISPLACED;
    if (resting != was_resting) {
        cas_path_restart(goal, context->def);
    }
    if (resting) {
        choice->top_speed = 0.0f;
        choice->status = goal->kind == CAS_GOAL_HOLD ? TARGET_NONE : TARGET_REACHED;
    }
}

static void keep_velocity(const decision_context *context, goal_state *goal, target_choice *choice) {
    goal->target = context->motion->here;
    goal->target.at = v2_step(goal->target.at, v2_unit_or(goal->velocity, context->motion->heading), context->range);
    choice->top_speed = minf(choice->top_speed, v2_length(goal->velocity));
    choice->status = choice->top_speed > 0.0f ? TARGET_AHEAD : TARGET_NONE;
}

target_choice cas_choose_target(const decision_context *context, goal_state *goal) {
    target_choice choice = {TARGET_AHEAD, GOAL_UNCHANGED, context->def->max_speed, 0.0f};
    if (has_settled(goal)) {
        keep_to_place(context, goal, &choice);
    } else if (pursues(goal, context->def)) {
        cas_pursue(context, goal, &choice);
    } else if (goal->kind == CAS_GOAL_WANDER) {
        wander(context, goal, &choice);
    } else if (goal->kind == CAS_GOAL_FLEE) {
        cas_flee(context, goal);
    } else if (goal->kind == CAS_GOAL_VELOCITY) {
        keep_velocity(context, goal, &choice);
    } else if (goal->fan_out == 0.0f) {
        goal->target = goal->point; // It may have led a point that has stopped since.
    }
    // The planner puts a target on the ground for itself, so its height matters only once the agent could be there.
    if (has_destination(goal)) {
        goal->target = on_ground_within(context, goal->target, context->range + target_radius(goal, context->def));
    }
    return choice;
}
