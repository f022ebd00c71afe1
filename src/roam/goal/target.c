// From a goal to a target: the point that the agent is bound for now.
#include "roam/goal/goal.h"

#define MAX_LEAD_RANGES 4.0f // A pursuer looks no farther ahead than the time that it takes to drive this far.
#define MAX_LEAD 16.0f       // In sensor ranges, however fast the quarry is.
#define WANDER_PACE 0.7f     // As a share of the top speed.
#define GIVE_UP \
    1.3f // Times its patience, before a wanderer picks another point or a returning agent stays where it is.
#define SETTLE_SOON 0.3f // Seconds of stall before an agent settles beside those who have taken its goal.
#define SETTLE_LATER 1.5f
#define SETTLE_SPEED 0.15f // It must have slowed to this share of its top speed.
#define SETTLE_GAP 0.6f    // How near it must be to one of them, in radii.

static bool has_reached(const decision_context *context, const goal_state *goal, place there, float distance) {
    return cas_is_within_reach(goal, context->def, context->level->corners, context->motion->here, there, distance);
}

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

// Where the quarry will be after so many seconds, if no wall stops it first.
static place lead_point(const decision_context *context, const goal_state *goal, float seconds) {
    fan ahead;
    fan_begin(&ahead, 1, goal->point.at, swept_radius(context->def, goal->point.at) + comfortable_room(context->def));
    fan_set(&ahead, 0, v2_unit_or(goal->velocity, (vec2){1.0f, 0.0f}),
            minf(v2_length(goal->velocity) * seconds, MAX_LEAD * context->range));
    if (ahead.free[0] > 0.0f) {
        float feet =
            has_flag(context->def, CAS_AGENT_FOLLOW_GROUND) ? goal->point.height : context->motion->here.height;
        cas_view_sweep_band(context->sight, &ahead, cas_view_band(context->def, feet));
    }
    return (place){within_limits(v2_step(ahead.origin, fan_direction(&ahead, 0), ahead.free[0])), goal->point.height};
}

static void pursue(const decision_context *context, goal_state *goal, target_choice *choice) {
    float distance = v2_distance(goal->point.at, context->motion->here.at);
    vec2 towards = v2_unit_or(v2_sub(context->motion->here.at, goal->point.at), context->motion->heading);
    float nearing = context->def->max_speed + maxf(v2_dot(goal->velocity, towards), 0.0f);
    float lead = minf(distance, MAX_LEAD_RANGES * context->range) / nearing;
    goal->target = lead_point(context, goal, lead);
    float way = goal->path.next == NO_CORNER
                    ? distance
                    : maxf(distance, cas_path_length(goal, context->level->corners, context->motion->here.at));
    float closing = safe_speed(context->def, way - 0.5f * context->def->arrive_radius, context->seconds);
    place quarry = goal->point;
    if (has_flag(context->def, CAS_AGENT_FOLLOW_GROUND) && distance <= context->def->arrive_radius) {
        quarry.height = cas_ground_near(context->sight, goal->point);
    }
    bool caught = has_reached(context, goal, quarry, context->def->arrive_radius);
    choice->top_speed = minf(choice->top_speed, v2_length(goal->velocity) + (caught ? 0.0f : closing));
    if (caught) {
        choice->status = TARGET_REACHED;
    }
}

static void head_along(const decision_context *context, goal_state *goal, vec2 direction) {
    goal->target = context->motion->here;
    goal->target.at = v2_step(goal->target.at, v2_unit_or(direction, context->motion->heading), context->range);
}

// Whether it has come up against those who have arrived at its goal, or who settled there in the same way. It settles
// soon in the hollow between two, later behind one, and in the end beside any. That keeps the group round.
static bool goal_is_taken(const decision_context *context, const goal_state *goal, target_choice *choice,
                          settled_goals others) {
    const agent_body *me = context->me;
    vec2 point = goal->point.at;
    int32_t count = 0;
    bool among = false;
    for (int32_t i = 0; i < context->neighbors->count && goal->stalled >= SETTLE_SOON; i++) {
        const agent_body *other = context->neighbors->bodies[i];
        float touching = me->radius + other->radius;
        if (other->settled && v2_distance(others.point_of(others.owner, other), point) < touching) {
            choice->may_push = false;
            bool beside = v2_distance(other->at, me->at) < touching + SETTLE_GAP * me->radius;
            among = among || beside;
            count += beside && v2_distance(other->at, point) < v2_distance(me->at, point);
        }
    }
    bool slow = fabsf(context->motion->speed) < SETTLE_SPEED * context->def->max_speed;
    return (slow && count >= (goal->stalled < SETTLE_LATER ? 2 : 1)) ||
           (among && goal->stalled > patience_of(context->def));
}

static void keep_to_place(const decision_context *context, goal_state *goal, target_choice *choice,
                          settled_goals others) {
    if (goal_is_taken(context, goal, choice, others) || goal->stalled > GIVE_UP * patience_of(context->def)) {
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

static void move_target(const decision_context *context, goal_state *goal, target_choice *choice,
                        settled_goals others) {
    if (has_settled(goal)) {
        keep_to_place(context, goal, choice, others);
    } else if (goal->kind == CAS_GOAL_WANDER) {
        wander(context, goal, choice);
    } else if (goal->kind == CAS_GOAL_PURSUE) {
        pursue(context, goal, choice);
    } else if (goal->kind == CAS_GOAL_FLEE) {
        head_along(context, goal, v2_sub(context->motion->here.at, goal->point.at));
    } else if (goal->kind == CAS_GOAL_VELOCITY) {
        head_along(context, goal, goal->velocity);
        choice->top_speed = minf(choice->top_speed, v2_length(goal->velocity));
        choice->status = choice->top_speed > 0.0f ? TARGET_AHEAD : TARGET_NONE;
    } else if (goal->kind == CAS_GOAL_ARRIVE && on_last_leg(goal) && goal_is_taken(context, goal, choice, others)) {
        goal->target = context->motion->here; // It arrives after this step's move.
        choice->top_speed = 0.0f;
    }
}

target_choice cas_choose_target(const decision_context *context, goal_state *goal, settled_goals others) {
    target_choice choice = {TARGET_AHEAD, GOAL_UNCHANGED, context->def->max_speed, !has_settled(goal)};
    move_target(context, goal, &choice, others);
    if (has_flag(context->def, CAS_AGENT_FOLLOW_GROUND) && has_destination(goal)) {
        goal->target.height = cas_ground_near(context->sight, goal->target);
    }
    return choice;
}
