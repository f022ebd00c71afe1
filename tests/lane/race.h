// A race for tests. It keeps its own list of obstacles and measures every contact by plain geometry.
//
// Y is up and the axes are right-handed, so on a straight track, which runs along +z, lane 0 is on the side of +x.
#ifndef CAS_TESTS_LANE_RACE_H
#define CAS_TESTS_LANE_RACE_H

#include "support/support.h"

#define STEP (1.0f / 60.0f)
#define MAX_RACERS 800
#define MAX_BLOCKS 400
#define EVENT_KINDS (CAS_RUNNER_EVENT_PICKUP + 1)

// An upright obstacle: a box along `axis`, or a ball if it has a radius.
typedef struct block {
    cas_vec3 center;
    cas_vec3 axis;
    float half_length;
    float half_width;
    float radius;
    float half_height; // Of a box, or 0 if it is taller than any runner.
    cas_vec3 velocity;
    cas_collider_id id; // Null once it is removed.
} block;

typedef struct racer {
    cas_runner_id id;
    cas_runner_def def;
    cas_runner_state state;
    int32_t events[EVENT_KINDS];        // How many of each kind it has had,
    cas_runner_event last[EVENT_KINDS]; // and the latest.
    float finish_time;
    float side_speed; // Over the step before, for tests that follow it.
    float last_step;
    bool touched;
} racer;

typedef struct race {
    cas_world *world;
    cas_world *level; // Where the obstacles are: the world, or a second one behind its cast function.
    cas_track *track;
    cas_track_def def;
    float time;
    float clearance; // The least so far between a runner and anything else, between steps too.
    int64_t casts;
    int32_t racer_count;
    int32_t block_count;
    racer racers[MAX_RACERS];
    block blocks[MAX_BLOCKS];
} race;

typedef struct race_options {
    const cas_track_def *track;
    const cas_host *host;
    bool casts; // Runners see the obstacles only through the cast function.
    uint32_t world_flags;
} race_options;

cas_track_def track_def(int32_t lane_count);
cas_runner_def runner_def(float max_speed, uint32_t flags);

// One who can jump 1.5 high and slide 1 low, a car and a bus.
cas_runner_def athlete_def(float max_speed, uint32_t flags);
cas_runner_def car_def(float max_speed);
cas_runner_def bus_def(float max_speed);

// Out along +z for `straight`, round a half circle to the left, and back. It takes HAIRPIN_POINTS.
#define HAIRPIN_POINTS 19
void make_hairpin(cas_track_def *def, cas_vec3 *points, float straight, float radius);

// A closed line round the origin that winds in and out by a fifth, and up and down by `climb`.
void make_circuit(cas_track_def *def, cas_vec3 *points, int32_t count, float radius, float climb);

race *race_create(race_options options);
race *race_straight(int32_t lane_count);
void race_destroy(race *run);

// A null `def` means the defaults.
racer *add_racer(race *run, const cas_runner_def *def, int32_t lane, double distance);
racer *add_at_speed(race *run, const cas_runner_def *def, int32_t lane, double distance);
void set_racer(race *run, racer *who, cas_runner_def def);

block *add_block(race *run, block shape);

// A box, 2.4 wide, along the track from `from` to `to`.
block *add_barrier(race *run, float lane, double from, double to);

// The same between two heights above the track.
block *add_bar(race *run, float lane, double from, double to, float bottom, float top);

// A ball that moves along the track and to its right.
block *add_ball(race *run, float lane, double distance, float radius, float speed, float drift);
void remove_block(race *run, block *which);

// Rows of obstacles between two distances, with `gap` to twice that between them. Each leaves a lane open.
void add_hurdles(race *run, uint64_t *random, double from, double to, float gap);

// A lane of CAS_ANY_LANE means all.
cas_zone_id add_zone(race *run, int32_t kind, int32_t lane, double start, float length, float value);

// Returns the cas_refusal.
int32_t order(race *run, const racer *who, int32_t what);

// Checks that nothing has touched and that everyone has passed a distance, and destroys the race.
void expect_clean_past(race *run, double distance);

void race_step(race *run, float seconds);
void race_run(race *run, float seconds);

// Reads every runner's state again.
void race_refresh(race *run);

// The caller frees the bytes.
void *race_save(const race *run, size_t *size);

#endif
