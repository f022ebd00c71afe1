// A track and its runners, as the files of this module share them.
//
// Across the track, places are in lanes: 0 is the centre of the leftmost and 1 that of the next. Along it they are
// distances, or "gaps" when they are counted from a runner.
#ifndef CAS_LANE_TRACK_H
#define CAS_LANE_TRACK_H

#include "base/random.h"
#include "base/slots.h"
#include "lane/braking.h"
#include "lane/line.h"
#include "world/steering.h"

#define MAX_DISTANCE ((double)CAS_MAX_LENGTH) // Runners go no farther.
#define NO_LINE (4.0 * MAX_DISTANCE)          // A distance that nobody reaches.
#define LEAST_POSITIVE 1e-6f                  // What "above 0" means for an option.
#define SKIN 0.002f                           // In radii: room for rounding between a runner and anything else.
#define CONTACT_DEPTH (1.0f - SKIN)           // In radii: what is nearer than this has been hit.
#define STANDOFF 0.5f                         // In radii: how far short of something a runner aims to stop.
#define LEAST_WINDOW 0.1f                     // In radii: a runner cannot be sure to stop within less.
#define SEAM_PROBES 2                         // Casts between two lanes.
#define SETTLE_TIME 0.3f // Seconds in a lane before a runner goes back, so that it never seems to flicker.

// What the planner last decided.
typedef struct lane_plan {
    double exit;      // The stop line: the last place to leave a lane that is a dead end.
    double next_exit; // The same in `lane`.
    double start;     // The change to `lane` begins at this distance or later,
    float wait;       // and in this many seconds or later.
    float life;       // Seconds until the next plan.
    int32_t lane;     // The runner's own if it is to stay there.
    int32_t cause;    // What makes it change.
} lane_plan;

typedef enum runner_marks {
    MARK_CHANGING = 1,   // It is on its way to `lane`.
    MARK_FINISHED = 2,   // It has crossed the finish line.
    MARK_NO_WAY = 4,     // Its plan found no way through.
    MARK_GIVES_WAY = 8,  // Its plan is to fall in behind a runner in the next lane.
    MARK_TOUCHING = 16,  // It was in contact with something in the last step.
    MARK_INSIDE = 32,    // It is getting out of a collider that it has touched.
    MARK_OVERLOOKS = 64, // It does not see the obstacle that ends at `judged`.
    MARK_ORDERED = 128,  // The game has begun a change, which the next step reports.
    MARK_HELD = 256,     // Something limited its speed in the last step.
    MARK_ALL = 511
} runner_marks;

// It has no padding, since snapshots hold it as it is.
typedef struct runner {
    cas_runner_def def;
    lane_plan plan;
    double distance;
    double judged; // It has decided whether to overlook the obstacles up to here.
    uint64_t random;
    cas_vec3 velocity;
    float speed;
    float brake;
    float position;  // Across the track.
    float settle;    // Seconds before it may go back to the side that it came from.
    float challenge; // From 0 to 1, drawn for each change. A runner with less skill than this is late for it.
    float hesitated; // Seconds that it has let pass since the change was due.
    float waited;    // Seconds that it has stood waiting for a gap.
    float rays[3];   // The gaps at which the classic rule last saw something, from the left, or FLT_MAX.
    int32_t lane;
    int32_t side; // Of its last change: -1 for left, 1 for right, or 0.
    int32_t lap;
    int32_t activity;
    int32_t cause;
    int32_t change_cause;
    int32_t hit_cause;
    cas_collider_id hit;
    uint32_t marks;
    uint32_t events; // A bit for each kind that happened in the last step.
} runner;

// What other runners know of a runner: its state at the start of the step.
typedef struct body {
    double place; // Its distance within the lap.
    int32_t index;
    int32_t lane;
    float position;
    float radius;
    float length; // From its centre to its front, as a distance.
    float width;  // From its centre to its side, in lanes.
    float low;    // Its claim: the lanes that it fills between now and the end of its change.
    float high;
    float speed;
    float brake;
    float accel;
    float top_speed; // What it is expected to speed up to.
    float ease;      // The speed that it keeps below so as to fall in behind another.
    int32_t asks;    // The lane that it has long waited to enter, or CAS_ANY_LANE.
    bool trusted;    // It will not stop faster than it can brake.
    bool parked;     // It stands until the game says otherwise.
    bool ready;      // It wants to change lane in this step, and no collider is in the way.
} body;

struct cas_track {
    const cas_world *world;
    const cas_host *host;
    int32_t axes;
    int32_t lane_count;
    float lane_width;
    int32_t cast_budget;
    uint64_t seed;
    double finish;
    uint32_t fingerprint; // Of the options, to match snapshots with.
    center_line line;

    slot_table slots;
    runner *runners; // By slot.
    int32_t capacity;
    int32_t next_planner; // The slot that has the first call on the cast budget.

    // The pack follows from the runners, so snapshots leave it out.
    body *bodies;        // In order of place, then of index.
    bool bodies_listed;  // There is one for each runner,
    bool bodies_current; // and they are up to date and in order.
    float longest_body;
    float longest_stop; // The most distance that any runner needs behind another.
};

static inline float lane_offset(const cas_track *track, float lane) {
    return (0.5f * (float)(track->lane_count - 1) - lane) * track->lane_width;
}

static inline float offset_lane(const cas_track *track, float offset) {
    return 0.5f * (float)(track->lane_count - 1) - offset / track->lane_width;
}

static inline cas_vec3 spot_point(const cas_track *track, spot place) {
    return axes_point(track->axes, spot_ground(place), (float)place.height);
}

// The radius that a runner keeps clear.
static inline float runner_reach(const runner *self) {
    return self->def.radius * (1.0f + SKIN) + self->def.margin;
}

static inline float runner_wanted_speed(const runner *self) {
    return self->def.flags & CAS_RUNNER_PAUSED ? 0.0f : self->def.max_speed;
}

static inline float runner_change_time(const cas_track *track, const runner *self) {
    return track->lane_width / self->def.max_side_speed;
}

static inline float runner_change_left(const cas_track *track, const runner *self) {
    return fabsf((float)self->lane - self->position) * runner_change_time(track, self);
}

// How much earlier than a lane's own probe those between lanes can meet an obstacle, when the game answers casts.
static inline float track_cast_excess(const cas_track *track) {
    return cas_world_has_cast(track->world) ? track->lane_width / (2.0f * SEAM_PROBES) : 0.0f;
}

// How far short of a collider a runner stops, so that it can still leave sideways.
static inline float runner_standoff(const cas_track *track, const runner *self) {
    return STANDOFF * self->def.radius + track_cast_excess(track);
}

static inline bool runner_plans(const runner *self) {
    return !(self->def.flags & (CAS_RUNNER_CLASSIC | CAS_RUNNER_KEEP_LANE)) && runner_wanted_speed(self) > 0.0f;
}

static inline void runner_mark(runner *self, uint32_t mark, bool set) {
    self->marks = set ? self->marks | mark : self->marks & ~mark;
}

// Starts a runner afresh in a lane that it has just been put in or set off for.
static inline void runner_take_lane(runner *self, int32_t lane) {
    self->lane = lane;
    self->judged = -NO_LINE;
    self->challenge = random_between(&self->random, 0.0f, 1.0f);
    self->hesitated = self->waited = 0.0f;
    runner_mark(self, MARK_GIVES_WAY | MARK_OVERLOOKS, false);
}

// Drops the plan. The next step makes another.
static inline void runner_forget_plan(runner *self) {
    self->plan = (lane_plan){.exit = NO_LINE, .next_exit = NO_LINE, .lane = self->lane};
    runner_mark(self, MARK_NO_WAY | MARK_GIVES_WAY, false);
}

static inline int32_t track_lap_at(const cas_track *track, double distance) {
    return track->line.closed ? (int32_t)mind(maxd(distance / track->line.length, 0.0), (double)INT32_MAX) : 0;
}

// The shortest way that a runner can take over a gap ahead of it, while it stays between its place and `lane`.
static inline float runner_room(const cas_track *track, const runner *self, int32_t lane, float gap) {
    if (track->line.straight) {
        return gap;
    }
    return cas_line_shortest_way(&track->line, self->distance, gap, lane_offset(track, self->position),
                                 lane_offset(track, (float)lane));
}

// The pose of a place that is known to be valid.
cas_pose cas_track_pose_at(const cas_track *track, float lane, double distance);

cas_status cas_track_check_distance(double distance);

// Checks a track and the id of one of its runners.
cas_status cas_track_check_runner(const cas_track *track, cas_runner_id id);

cas_status cas_runner_check_def(const cas_track *track, const cas_runner_def *def, cas_error *error);

// Makes room for `capacity` runners.
cas_status cas_track_reserve(cas_track *track, int32_t capacity);

// Frees the runners, their slots and their bodies.
void cas_track_release_runners(cas_track *track);

#endif
