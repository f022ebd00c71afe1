// An agent's state, and the quantities that follow from its options.
//
// The pilot holds no lengths of its own. Its constants are in radii, seconds and shares of the vehicle's limits, so it
// works in any unit.
#ifndef CAS_ROAM_AGENT_H
#define CAS_ROAM_AGENT_H

#include "base/cache.h"
#include "nav/body_size.h"

// Bounds on an agent's lengths and limits, within which no product that the pilot forms overflows or becomes denormal.
#define MIN_OPTION 1e-4f
#define MAX_OPTION 1e6f

enum { MAX_CORNERS = 8 };

typedef struct motion {
    place here;
    vec2 heading; // The way it drives.
    float speed;  // Negative in reverse.
    float turn_rate;
    float brake;
    float grade; // How steeply the ground rises over its stopping space, if it follows the ground.
    vec2 facing; // The way it looks. It differs from the heading only for an agent that sidesteps.
} motion;

// What the last thought decided. It holds until the next one.
typedef struct wish {
    vec2 course; // The heading to turn to.
    float speed;
    float leeway; // How far it may swing wide while it turns.
    vec2 aim;
    cas_steering steering;
} wish;

// In seconds.
typedef struct timers {
    float think;    // Until the next thought.
    float stalled;  // How long it has made little progress.
    float yielding; // Until it may stop making way.
    float shunting; // How long a car has been backing to turn.
    float search;   // Until it may ask for another search. It runs on below zero.
} timers;

// What the guide has made of the goal.
typedef struct errand {
    place point; // As in cas_goal. For a route, the present waypoint.
    vec2 velocity;
    float distance;
    vec2 facing; // As the game set it, or zero.
} errand;

typedef enum path_kind {
    PATH_COMPLETE, // The target is in sight of the last corner, or there are no corners.
    PATH_PARTIAL,  // Another search must go on from near the last corner.
    PATH_BLOCKED   // The last corner is as near as the agent can get.
} path_kind;

// The searches that are tried in turn.
typedef enum attempt {
    ATTEMPT_NONE,
    ATTEMPT_QUICK, // In a small pool, so that easy searches never wait for hard ones.
    ATTEMPT_DEEP,
    ATTEMPT_FINE,
    ATTEMPT_FINEST
} attempt;

typedef struct path {
    vec2 planned_for;           // Where the target was.
    place corners[MAX_CORNERS]; // The first is where the search began.
} path;

// A change of mind, for an agent that explores: it aims off by an angle that fades over some seconds.
typedef struct whim {
    float angle;
    float seconds;
} whim;

typedef struct exploration {
    float best;  // The nearest that it has been to its target, or 0 before the first thought.
    float score; // Falls from 1 while `best` stands. Below zero, it counts off the seconds of a whim.
    whim last;
} exploration;

typedef enum agent_mark {
    MARK_THINK = 1,      // It must think in the next step, whatever its timer says.
    MARK_DONE = 2,       // It has arrived or holds, and its target is the place that it keeps to.
    MARK_RESTING = 4,    // It is at that place.
    MARK_PUSHING = 8,    // It asks those in its way to make room.
    MARK_HALTED = 16,    // The guard has all but stopped it.
    MARK_UNSAFE = 32,    // It has no room to stop.
    MARK_ESCAPING = 64,  // It is inside an obstacle.
    MARK_WORKED = 128,   // Its last whim led to progress, and is the one to try next.
    MARK_CORNERED = 256, // It is pushed, and has nowhere to go.
    MARK_LOOPS = 512,    // Its route does.
    MARK_PUT_DOWN = 1024 // It has just been added or teleported.
} agent_mark;

// Every step reads the fields up to `target`, so they come first. From `motion` to `path` there are only floats.
typedef struct agent {
    cas_agent_def def;
    uint64_t rank;     // Who makes way for whom: see yield.c.
    uint32_t revision; // Of the world, when `clearance` was measured.
    uint16_t marks;    // agent_mark bits.
    uint8_t goal;      // A cas_goal_kind. For a route, the kind that it ends with.
    uint8_t activity;
    uint8_t cause;
    uint8_t attempt; // The search that it waits for.
    uint8_t ticket;  // Changes when a search that is under way is of no more use.
    uint8_t path_kind;
    uint8_t corner_count;
    uint8_t next_corner;

    uint16_t casts; // Requests to the host in its last thought.
    int32_t waypoint;
    int32_t route_count;

    motion motion;
    wish wish;
    timers timers;
    float clearance; // No collider is nearer than this to its rim.
    place target;    // Where it is bound.
    errand errand;
    exploration exploration;
    path path;

    uint32_t path_revision; // Of the world, when the path was last known to be good.
    uint32_t draws;         // Random choices so far.
    place *route;
} agent;

// Fetches what every step reads. An agent need not start on a cache line, so that may take one more.
static inline void prefetch_agent(const agent *self) {
    prefetch_bytes(self, offsetof(agent, errand) + CACHE_LINE);
}

static inline bool has_flag(const agent *self, cas_agent_flags flag) {
    return self->def.flags & (uint32_t)flag;
}

static inline bool has_mark(const agent *self, agent_mark mark) {
    return self->marks & (uint32_t)mark;
}

static inline void set_mark(agent *self, agent_mark mark, bool on) {
    self->marks = (uint16_t)(on ? self->marks | (uint32_t)mark : self->marks & ~(uint32_t)mark);
}

static inline void set_activity(agent *self, cas_activity activity, cas_cause cause) {
    self->activity = (uint8_t)activity;
    self->cause = (uint8_t)cause;
}

static inline float stopping_distance(const cas_agent_def *def, float speed) {
    return flush_tiny(speed * speed / (2.0f * def->max_brake));
}

// The highest speed that can be held for `seconds` and then braked away, all within `distance`.
static inline float safe_speed(const cas_agent_def *def, float distance, float seconds) {
    distance = flush_tiny(maxf(distance, 0.0f));
    return 2.0f * distance / (seconds + sqrtf(seconds * seconds + 2.0f * distance / def->max_brake) + CAS_TINY);
}

// Where its centre would come to rest if it braked now.
static inline vec2 stopping_point(const agent *self) {
    float distance = stopping_distance(&self->def, self->motion.speed);
    return v2_step(self->motion.here.at, self->motion.heading, self->motion.speed < 0.0f ? -distance : distance);
}

static inline float turn_radius_at_speed(const cas_agent_def *def) {
    return maxf(def->max_speed / def->max_turn_rate, def->min_turn_radius);
}

// How far ahead the vehicle needs to see.
static inline float sight_range(const cas_agent_def *def) {
    return 8.0f * (def->radius + def->margin) + 2.0f * stopping_distance(def, def->max_speed) +
           turn_radius_at_speed(def);
}

static inline bool on_last_leg(const agent *self) {
    return !has_mark(self, MARK_LOOPS) && self->waypoint >= self->route_count - 1;
}

// How near to its target is near enough. A waypoint need only be passed, and a place to keep to is returned to.
static inline float target_radius(const agent *self) {
    if (has_mark(self, MARK_DONE)) {
        return 0.5f * (self->def.radius + self->def.min_turn_radius);
    }
    float passing = on_last_leg(self) ? 0.0f : 2.0f * self->def.radius + 0.5f * self->def.min_turn_radius;
    return maxf(self->def.arrive_radius, passing);
}

// Whether the target is a place, and not just a direction.
static inline bool has_destination(const agent *self) {
    return has_mark(self, MARK_DONE) || (self->goal != CAS_GOAL_VELOCITY && self->goal != CAS_GOAL_FLEE);
}

#endif
