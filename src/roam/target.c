// From a goal to a target: the point that the agent is bound for now, and what happens when it gets there.
#include "roam/pilot.h"

#define MAX_LEAD_RANGES 4.0f // A pursuer looks no farther ahead than the time that it takes to drive this far.
#define WANDER_PACE 0.7f     // As a share of the top speed.
#define GIVE_UP \
    1.3f // Times its patience, before a wanderer picks another point or a returning agent stays where it is.
#define SETTLE_SOON 0.3f // Seconds of stall before an agent settles beside those who have taken its goal.
#define SETTLE_LATER 1.5f
#define SETTLE_SPEED 0.15f // It must have slowed to this share of its top speed.
#define SETTLE_GAP 0.6f    // How near it must be to one of them, in radii.

static bool is_at_target(const agent *self) {
    vec2 offset = v2_sub(self->target.at, self->motion.here.at);
    float radius = target_radius(self);
    return v2_dot(offset, offset) <= radius * radius &&
           same_storey(&self->def, self->motion.here.height, self->target.height);
}

static void wander(thought *mind) {
    agent *self = mind->self;
    if (is_at_target(self) || self->path_kind == PATH_BLOCKED ||
        self->timers.stalled > GIVE_UP * patience_of(&self->def)) {
        vec2 direction = cas_direction_of(cas_agent_random(mind, -CAS_PI, CAS_PI));
        float distance = self->errand.distance * sqrtf(cas_agent_random(mind, 0.0f, 1.0f));
        self->target = (place){v2_step(self->errand.point.at, direction, distance), self->errand.point.height};
        self->timers.stalled = 0.0f;
        cas_detour_restart(self);
    }
    mind->top_speed = is_at_target(self) ? 0.0f : WANDER_PACE * self->def.max_speed;
}

static void pursue(thought *mind) {
    agent *self = mind->self;
    float distance = v2_distance(self->errand.point.at, self->motion.here.at);
    vec2 towards = v2_unit_or(v2_sub(self->motion.here.at, self->errand.point.at), self->motion.heading);
    float nearing = self->def.max_speed + maxf(v2_dot(self->errand.velocity, towards), 0.0f);
    float lead = minf(distance, MAX_LEAD_RANGES * mind->range) / nearing;
    vec2 ahead = within_limits(v2_step(self->errand.point.at, self->errand.velocity, lead));
    self->target = (place){ahead, self->errand.point.height};
    float closing = safe_speed(&self->def, distance - 0.5f * self->def.arrive_radius, mind->seconds);
    bool caught = distance <= self->def.arrive_radius;
    mind->top_speed = minf(mind->top_speed, v2_length(self->errand.velocity) + (caught ? 0.0f : closing));
    if (caught) {
        set_activity(self, CAS_ACTIVITY_ARRIVED, CAS_CAUSE_NONE);
    }
}

static void head_along(thought *mind, vec2 direction) {
    agent *self = mind->self;
    self->target = self->motion.here;
    self->target.at = v2_step(self->target.at, v2_unit_or(direction, self->motion.heading), mind->range);
}

// Whether it has come up against those who have arrived at its goal, or who settled there in the same way. It settles
// soon in the hollow between two, later behind one, and in the end beside any. That keeps the group round.
static bool goal_is_taken(thought *mind) {
    const agent *self = mind->self;
    const body *me = mind->me;
    vec2 goal = self->errand.point.at;
    int32_t count = 0;
    bool among = false;
    for (int32_t i = 0; i < mind->neighbor_count && self->timers.stalled >= SETTLE_SOON; i++) {
        const body *other = mind->neighbors[i];
        float touching = me->radius + other->radius;
        // No step changes the goal of an agent that is done, so it is safe to read while that agent is stepped.
        if ((other->marks & MARK_DONE) &&
            v2_distance(mind->crowd->agents[other->index].errand.point.at, goal) < touching) {
            mind->may_push = false;
            bool beside = v2_distance(other->at, me->at) < touching + SETTLE_GAP * me->radius;
            among = among || beside;
            count += beside && v2_distance(other->at, goal) < v2_distance(me->at, goal);
        }
    }
    bool slow = fabsf(self->motion.speed) < SETTLE_SPEED * self->def.max_speed;
    return (slow && count >= (self->timers.stalled < SETTLE_LATER ? 2 : 1)) ||
           (among && self->timers.stalled > patience_of(&self->def));
}

static void keep_to_place(thought *mind) {
    agent *self = mind->self;
    if (goal_is_taken(mind) || self->timers.stalled > GIVE_UP * patience_of(&self->def)) {
        cas_agent_settle(self);
    }
    bool was_resting = has_mark(self, MARK_RESTING);
    // It returns to the middle of its place, so that a nudge does not set it off again.
    float slack = (was_resting ? 1.0f : 0.5f) * target_radius(self);
    bool resting = v2_distance(stopping_point(self), self->target.at) <= slack;
    set_mark(self, MARK_RESTING, resting);
    if (resting != was_resting) {
        cas_detour_restart(self);
    }
    if (resting) {
        mind->top_speed = 0.0f;
        set_activity(self, self->goal == CAS_GOAL_HOLD ? CAS_ACTIVITY_IDLE : CAS_ACTIVITY_ARRIVED, CAS_CAUSE_NONE);
    }
}

void cas_choose_target(thought *mind) {
    agent *self = mind->self;
    mind->top_speed = self->def.max_speed;
    mind->may_push = !has_mark(self, MARK_DONE);
    set_activity(self, CAS_ACTIVITY_CRUISING, CAS_CAUSE_NONE);
    if (has_mark(self, MARK_DONE)) {
        keep_to_place(mind);
    } else if (self->goal == CAS_GOAL_WANDER) {
        wander(mind);
    } else if (self->goal == CAS_GOAL_PURSUE) {
        pursue(mind);
    } else if (self->goal == CAS_GOAL_FLEE) {
        head_along(mind, v2_sub(self->motion.here.at, self->errand.point.at));
    } else if (self->goal == CAS_GOAL_VELOCITY) {
        head_along(mind, self->errand.velocity);
        mind->top_speed = minf(mind->top_speed, v2_length(self->errand.velocity));
        set_activity(self, mind->top_speed > 0.0f ? CAS_ACTIVITY_CRUISING : CAS_ACTIVITY_IDLE, CAS_CAUSE_NONE);
    } else if (self->goal == CAS_GOAL_ARRIVE && on_last_leg(self) && goal_is_taken(mind)) {
        self->target = self->motion.here; // It arrives after this step's move.
        mind->top_speed = 0.0f;
    }
}

static uint32_t arrive(agent *self) {
    cas_agent_settle(self);
    set_activity(self, CAS_ACTIVITY_ARRIVED, CAS_CAUSE_NONE);
    return 1u << CAS_AGENT_EVENT_ARRIVED;
}

static uint32_t pass_waypoint(agent *self) {
    self->waypoint = (self->waypoint + 1) % self->route_count;
    self->target = self->route[self->waypoint];
    self->errand.point = self->target;
    cas_detour_restart(self);
    set_mark(self, MARK_THINK, true);
    return 1u << CAS_AGENT_EVENT_WAYPOINT;
}

uint32_t cas_check_progress(agent *self, float seconds) {
    if (has_mark(self, MARK_DONE)) {
        return 0;
    }
    if (self->goal == CAS_GOAL_ARRIVE || self->goal == CAS_GOAL_SEEK) {
        if (!is_at_target(self)) {
            return 0;
        }
        return on_last_leg(self) ? arrive(self) : pass_waypoint(self);
    }
    if (self->goal == CAS_GOAL_PURSUE) {
        self->errand.point.at = within_limits(v2_step(self->errand.point.at, self->errand.velocity, seconds));
    }
    bool fled = self->goal == CAS_GOAL_FLEE &&
                v2_distance(self->errand.point.at, self->motion.here.at) >= self->errand.distance;
    return fled ? arrive(self) : 0;
}
