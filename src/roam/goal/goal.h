// Goals and routes: where an agent is bound, how it is getting on, and the way there.
#ifndef CAS_ROAM_GOAL_H
#define CAS_ROAM_GOAL_H

#include "roam/goal/crossing.h"
#include "roam/goal/goal_path.h"
#include "roam/goal/transients.h"
#include "roam/neighbors/decision_context.h"

#define PATIENCE_SECONDS 2.0f
#define STANDING_GOAL 0.05f // A goal that moves at less than this share of the agent's top speed counts as standing.
#define GENTLE_STOP 0.7f    // The share of its brakes that an agent plans to stop with.
#define LONG_STALL 1.0f     // In seconds. A stall that has been longer takes no longer than this to be forgotten.

// An agent that has arrived or holds has settled, and its target is then the place that it keeps to.
typedef enum arrival_state {
    ARRIVAL_UNDER_WAY,
    ARRIVAL_DISPLACED, // It has settled, but is away from its place.
    ARRIVAL_RESTING    // It is at its place.
} arrival_state;

// The points that the game has given, which tell the velocity of a goal that comes without one.
typedef struct goal_track {
    float age;    // The seconds since the last point that differed.
    float expiry; // The age at which that velocity is forgotten, or 0 if there is none.
    vec2 last;
} goal_track;

// An agent's search for a place among those who have its goal.
typedef struct gathering_state {
    float best;    // The shortest that its way has been since it met them, or 0.
    float seconds; // That it has spent beside them since then,
    float held;    // and those in which it did not get round them either.
    int32_t side;  // On which it goes round them: 1 for left, -1 for right, or 0.
    int32_t sides_tried;
    int32_t supports; // How many stood just ahead of it when it came to rest.
} gathering_state;

// The search for a place to flee to.
typedef struct flight_state {
    int32_t tries;       // So far, or 0 while it runs straight away.
    int32_t best;        // The try whose path ended farthest from the threat,
    float best_distance; // and how far that was.
    float distance;      // From the threat to the target, when that was picked.
} flight_state;

// A gap that others have jammed, and that the agent's paths keep out of.
typedef struct jam_state {
    float seconds; // That it has been held up. Below zero, until it may think of another way again.
    place gap;
    float radius;  // Of the gap, or 0 if there is none.
    float beyond;  // The length of the way on from there.
    float longest; // A path round it that is longer than this is no gain.
} jam_state;

// Every step reads the fields up to the start of `path`, so they come first.
typedef struct goal_state {
    int32_t kind;    // A cas_goal_kind. For a route, the kind that it ends with.
    uint8_t arrival; // An arrival_state.
    bool loops;      // Its route does.
    uint8_t link_phase;
    uint8_t link_events; // A bit for each cas_agent_event_kind that the next report tells of.
    bool caught;         // It has caught up with a goal that moves.
    bool gathered; // It is as near as it can get to a goal that stands. A pursuer then rests, and any other arrives.
    int32_t waypoint;
    int32_t route_count;
    place target;  // Where it is bound now.
    float stalled; // The seconds for which it has made little progress.
    goal_track track;
    path_state path;
    place point; // These three are as in cas_goal. For a route, the point is the present waypoint.
    vec2 velocity;
    float distance;
    uint32_t group; // Marks those who were sent with it, or is 0.
    float pace;     // The top speed that its group has in common, or 0.
    float fan_out;  // If not 0, its target is the centre of its group until the way there is so short.
    gathering_state gathering;
    flight_state flight;
    jam_state jam;
    crossing_state crossing;
    place *route;
} goal_state;

// What has become of a goal, for the other layers to follow.
typedef enum goal_change {
    GOAL_UNCHANGED,
    GOAL_SET_OUT, // For a new target.
    GOAL_PASSED_WAYPOINT,
    GOAL_SETTLED
} goal_change;

typedef enum target_status {
    TARGET_AHEAD,
    TARGET_REACHED,
    TARGET_TAKEN, // Others keep a pursuer from its quarry.
    TARGET_NONE   // The goal is to stand still.
} target_status;

typedef struct target_choice {
    target_status status;
    goal_change change;
    float top_speed; // As fast as the goal wants it to go.
    float keep;      // How far from the target it means to stay.
} target_choice;

typedef enum gathering_outcome {
    GATHERING_APPROACHES, // It goes on as it would anywhere.
    GATHERING_JOINS,      // It looks for a place at the edge of the group, and pushes nobody.
    GATHERING_RESTS
} gathering_outcome;

typedef enum way_status { WAY_DIRECT, WAY_ROUND_CORNERS, WAY_AWAITED, WAY_QUEUING, WAY_BLOCKED } way_status;

// Where the way to the target leads next.
typedef struct guidance {
    way_status status;
    aim_point aim;
    float bend;      // How far the way turns left after the aim, in radians.
    float remaining; // The length of the whole way.
    float top_speed;
    float leeway; // As in desired_velocity.
} guidance;

static inline bool has_settled(const goal_state *goal) {
    return goal->arrival != ARRIVAL_UNDER_WAY;
}

static inline bool is_resting(const goal_state *goal) {
    return goal->arrival == ARRIVAL_RESTING;
}

static inline void leave_group(goal_state *goal) {
    goal->group = 0;
    goal->pace = 0.0f;
    goal->fan_out = 0.0f;
}

// The goal's last point is where it stays, whatever the points before it suggest.
static inline void stop_tracking(goal_state *goal) {
    goal->velocity = (vec2){0.0f, 0.0f};
    goal->track.expiry = 0.0f;
}

static inline bool avoids_jam(const goal_state *goal) {
    return goal->jam.radius > 0.0f;
}

static inline bool is_crossing(const goal_state *goal) {
    return goal->link_phase == LINK_CROSSING;
}

static inline bool is_queuing(const goal_state *goal) {
    return goal->link_phase >= LINK_QUEUING && goal->link_phase <= LINK_TURN;
}

// Tells the queues of nearby links apart.
static inline uint32_t queue_mark(const goal_state *goal) {
    return 1u + goal->crossing.link.index % LINK_MARKS;
}

// The room that a body which is a landing stands for.
static inline landing landing_in_grid(const agent_body *body) {
    return (landing){
        {body->at, body->bottom}, v2_step(body->at, body->velocity, body->stop_time), v2_sub(body->intent, body->at)};
}

static inline bool on_last_leg(const goal_state *goal) {
    return !goal->loops && goal->waypoint >= goal->route_count - 1;
}

// How near to its target is near enough. A waypoint need only be passed, and a place to keep to is returned to.
static inline float target_radius(const goal_state *goal, const cas_agent_def *def) {
    if (has_settled(goal)) {
        return 0.5f * (def->radius + def->min_turn_radius);
    }
    float passing = on_last_leg(goal) ? 0.0f : 2.0f * def->radius + 0.5f * def->min_turn_radius;
    return maxf(def->arrive_radius, passing);
}

// Whether the target is a place, and not just a direction.
static inline bool has_destination(const goal_state *goal) {
    return has_settled(goal) ||
           (goal->kind != CAS_GOAL_VELOCITY && (goal->kind != CAS_GOAL_FLEE || goal->flight.tries > 0));
}

static inline bool is_moving(const goal_state *goal, const cas_agent_def *def) {
    float least = STANDING_GOAL * def->max_speed;
    return v2_dot(goal->velocity, goal->velocity) > least * least;
}

// Whether it is to keep up with its goal, and not to settle there.
static inline bool pursues(const goal_state *goal, const cas_agent_def *def) {
    return goal->kind == CAS_GOAL_PURSUE || (goal->kind == CAS_GOAL_ARRIVE && is_moving(goal, def));
}

// Where a goal that moves is by now.
static inline place quarry_of(const goal_state *goal) {
    return (place){within_limits(v2_step(goal->point.at, goal->velocity, goal->track.age)), goal->point.height};
}

// The heights at which walls count, for a sweep from a place at the goal.
static inline band band_at_goal(const decision_context *context, place there) {
    bool grounded = has_flag(context->def, CAS_AGENT_FOLLOW_GROUND);
    return cas_view_band(context->def, grounded ? there.height : context->motion->here.height);
}

// A place as a ground follower takes it: on the ground, if it is within this distance of the agent.
static inline place on_ground_within(const decision_context *context, place there, float distance) {
    if (has_flag(context->def, CAS_AGENT_FOLLOW_GROUND) &&
        v2_distance(there.at, context->motion->here.at) <= distance) {
        there.height = cas_ground_near(context->sight, there);
    }
    return there;
}

// The radius of the widest turn that still passes well within reach of the target, or of the link whose turn it has.
static inline float widest_turn_to_target(const goal_state *goal, const cas_agent_def *def, const motion *now) {
    bool to_link = goal->link_phase == LINK_TURN;
    vec2 local = v2_unrotate(v2_sub(to_link ? goal->crossing.entry.at : goal->target.at, now->here.at), now->heading);
    float slack = 0.7f * (to_link ? 0.5f * def->radius : target_radius(goal, def));
    float aside = fabsf(local.y) - slack;
    return aside > CAS_TINY ? (v2_dot(local, local) - slack * slack) / (2.0f * aside) : FLT_MAX;
}

// How long an agent insists on its way through a stall, in seconds. It allows for turning round and getting going.
static inline float patience_of(const cas_agent_def *def) {
    return PATIENCE_SECONDS + CAS_PI / def->max_turn_rate + def->max_speed / def->max_accel;
}

// One that has only a direction is meant to stand at a wall.
static inline bool is_out_of_patience(const goal_state *goal, const cas_agent_def *def) {
    return has_destination(goal) && goal->stalled >= patience_of(def);
}

// A complete path follows a target that moves. Any other ends where it was planned to.
static inline place path_end(const goal_state *goal) {
    bool short_of_target =
        has_path(&goal->path) && (goal->path.status != CAS_PATH_COMPLETE || goal->path.goal != GOAL_FREE);
    return short_of_target ? goal->path.end : goal->target;
}

// A corner of the path where this agent means to pass it, or the path's end.
static inline place offset_corner(const goal_state *goal, const corner_pool *pool, int32_t corner) {
    place where = corner_or_end(pool, corner, path_end(goal));
    return corner == NO_CORNER || is_entry(pool, corner)
               ? where
               : (place){v2_add(where.at, goal->path.offsets[1]), where.height};
}

// goal_path.c

// Drops the path and any request for it, and asks for a new one if the agent needs one.
void cas_path_restart(goal_state *goal, const cas_agent_def *def);

// Asks for a new path, unless it has only just got one. The agent keeps to this one meanwhile.
void cas_path_ask(goal_state *goal);

// Takes a path that was planned between these two places.
void cas_path_take(goal_state *goal, const cas_agent_def *def, place start, place target, const path_result *found);

// There is no better way than through the jam. The agent keeps to its path, and asks again if it has need.
void cas_path_keep_to_jam(goal_state *goal);

// Lets an agent that waits say that its goal is unreachable, while the way to the nearest place is still planned.
void cas_path_foresee_failure(goal_state *goal, place here);

// Asks for a new path if this one is lost, runs out or has been overtaken by events. The agent keeps to it meanwhile.
void cas_path_review(const decision_context *context, goal_state *goal, float remaining, bool lost);

// From a point, by way of the next corner, to the end of the path. Without a path it is the straight distance.
float cas_path_length(const goal_state *goal, const corner_pool *pool, vec2 from);

// The same, and on from there to the target.
float cas_distance_to_go(const goal_state *goal, const corner_pool *pool, vec2 from);

// The place on the present leg that is nearest to a point.
place cas_foot_on_leg(const goal_state *goal, const corner_pool *pool, vec2 point);

// path_changes.c: whether the world's changes since the last call are worth a new path.
bool cas_way_has_changed(const decision_context *context, goal_state *goal, float remaining);

// goal.c

// Takes a goal that has been checked. `drift` is the velocity of the ground under the agent.
goal_change cas_goal_give(goal_state *goal, const cas_agent_def *def, const motion *now, const cas_world *world,
                          vec2 drift, const cas_goal *given);

// Sets out on a route, and takes over its memory. `end` is a cas_route_end.
void cas_goal_give_route(goal_state *goal, const cas_agent_def *def, const cas_host *host, place *route, int32_t count,
                         int32_t end);

// Whether the agent is under way on just this route.
bool cas_goal_has_route(const goal_state *goal, int32_t axes, const cas_vec3 *points, int32_t count, int32_t end);

void cas_goal_release_route(goal_state *goal, const cas_host *host);

// Makes the agent keep to the place where it can come to rest.
void cas_goal_settle(goal_state *goal, const cas_agent_def *def, const motion *now);

// Starts afresh from where the agent has been put down. If it had settled, it holds there.
void cas_goal_put_down(goal_state *goal, const cas_agent_def *def, const motion *now);

// The agent is inside something, and leaves for `way_out`.
void cas_goal_evict(goal_state *goal, const cas_agent_def *def, place way_out);

// Moves what it has planned along with the platform that the agent rides on.
void cas_goal_carry(goal_state *goal, corner_pool *pool, vec2 offset);

// target.c: moves the target as the goal demands.
target_choice cas_choose_target(const decision_context *context, goal_state *goal);

// goal_track.c

// Notes a point that the game has given, and works out the goal's velocity over the ground.
void cas_goal_track(goal_state *goal, const cas_agent_def *def, vec2 point, vec2 drift);

void cas_goal_age(goal_state *goal, float seconds);

// pursuit.c

void cas_pursue(const decision_context *context, goal_state *goal, target_choice *choice);

// How near to the target a path must end. For a pursuer, that allows for a collider that is the quarry's body.
float cas_path_end_radius(const goal_state *goal, const cas_agent_def *def, const cas_world *world, float feet);

// congestion.c: asks for another way when the agent is at the back of a jam.
void cas_mind_congestion(const decision_context *context, goal_state *goal, const guidance *guide);

// What a path between two places must keep out of, to go round a jam.
closure cas_jam_closure(const jam_state *jam, const cas_agent_def *def, vec2 start, vec2 end);

// fleeing.c
void cas_flee(const decision_context *context, goal_state *goal);

// gathering.c

// For an agent that is to come to rest at its goal. It may turn the aim aside.
gathering_outcome cas_gather(const decision_context *context, goal_state *goal, guidance *guide, settled_goals others);

// Whether one of those has left whom the agent came to rest behind.
bool cas_room_has_opened(const decision_context *context, const goal_state *goal);

// spreading.c: chooses how far from its next corner the agent passes.
void cas_spread_out(const decision_context *context, goal_state *goal);

// guide.c

// Aims along the way to the target.
guidance cas_guide(const decision_context *context, goal_state *goal, float top_speed, float keep);

// among_areas.c

// The highest speed at which the agent may drive one way for so many seconds. If `speed` is negative, it is backing.
float cas_speed_among_areas(const decision_context *context, vec2 way, float speed, float seconds);

// The course, unless that swerves into a dear area which the way to the aim keeps out of. An agent that is stuck may.
vec2 cas_course_among_areas(const decision_context *context, const goal_state *goal, const guidance *guide,
                            vec2 course);

// link_queue.c

// Slows the agent for the next link of its path, and keeps its place in the queue there.
void cas_approach_link(const decision_context *context, goal_state *goal, guidance *guide);

void cas_leave_queue(goal_state *goal);

// How long a turn lasts.
float cas_turn_seconds(const cas_agent_def *def);

// Where an agent whose feet are at this height leaves the link that its path takes at a corner.
place cas_exit_after(const goal_state *goal, const cas_agent_def *def, const corner_pool *pool, int32_t entry,
                     float feet);

// For an agent whose turn it is: gives the crossing that would begin here. Returns false if none can.
bool cas_prepare_crossing(const goal_state *goal, const cas_agent_def *def, const level_facts *level, place here,
                          crossing_state *crossing);

// From then on its path begins at the exit.
void cas_get_on_link(goal_state *goal, const corner_pool *pool, const crossing_state *crossing);

void cas_get_off_link(goal_state *goal, const cas_agent_def *def, const cas_world *world, const corner_pool *pool);

// The agent is somewhere else now.
void cas_drop_link(goal_state *goal);

// goal_progress.c

void cas_time_stall(const decision_context *context, goal_state *goal, const guidance *guide);

// The agent stands on purpose, which is no stall.
void cas_goal_wait(goal_state *goal);

// The same, when it leaves its place or its way to make room for another.
void cas_goal_make_room(goal_state *goal);

// An agent that has settled keeps to where it is from now on.
void cas_goal_give_up_place(goal_state *goal, const cas_agent_def *def, const motion *now);

// Whether a place at or near the target is within a distance, with no wall in between.
bool cas_is_within_reach(const goal_state *goal, const cas_agent_def *def, const corner_pool *pool, place here,
                         place there, float distance);

static inline bool has_reached(const decision_context *context, const goal_state *goal, place there, float distance) {
    return cas_is_within_reach(goal, context->def, context->level->corners, context->motion->here, there, distance);
}

// The agent can get no nearer to its goal.
goal_change cas_goal_rest(goal_state *goal, const cas_agent_def *def, const motion *now);

// After a move: passes waypoints and arrives.
goal_change cas_check_progress(goal_state *goal, const cas_agent_def *def, const corner_pool *pool, const motion *now,
                               float seconds);

#endif
