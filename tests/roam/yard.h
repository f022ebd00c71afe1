// A flat scene for tests of roaming, with a judge of its own that shares no geometry with libcas.
//
// Y is up. Points on the ground are (x, z), in metres.
#ifndef CAS_TESTS_YARD_H
#define CAS_TESTS_YARD_H

#include "support/support.h"

#define FRAME (1.0f / 60.0f)
#define PI 3.14159265f

enum { YARD_AGENTS = 1024, YARD_BLOCKS = 512 };

typedef struct point {
    float x;
    float z;
} point;

// A box, a post or a mover.
typedef struct block {
    point center;
    point half;
    float angle; // From x towards z.
    float radius;
    point velocity;
    cas_collider_id id; // Null once it is removed.
} block;

typedef struct yard {
    cas_world *world;
    cas_crowd *crowd;
    int32_t count;
    int32_t block_count;
    cas_agent_id ids[YARD_AGENTS];
    cas_agent_def defs[YARD_AGENTS];
    cas_agent_state states[YARD_AGENTS];
    float arrived_at[YARD_AGENTS]; // Or zero.
    bool touched[YARD_AGENTS];     // Anything at all, movers included.
    block blocks[YARD_BLOCKS];
    float time;
    float least_gap;       // Between an agent and a block at rest or another agent, in its radii, between steps too.
    float worst_excess;    // The largest share by which an agent broke one of its limits.
    int32_t events[6];     // By kind.
    bool leave_on_arrival; // An agent that has arrived is lifted out of everyone's way.
} yard;

static inline cas_vec3 at(float x, float z) {
    return (cas_vec3){x, 0.0f, z};
}

static inline float distance_between(cas_vec3 a, cas_vec3 b) {
    return hypotf(a.x - b.x, a.z - b.z);
}

static inline float speed_of(const cas_agent_state *state) {
    return hypotf(state->velocity.x, state->velocity.z);
}

// Either def may be null.
yard *yard_create(const cas_world_def *world_def, const cas_crowd_def *crowd_def);
void yard_destroy(yard *scene);

// Radius 0.5, height 2, top speed 2 and acceleration 8.
cas_agent_def plain_agent(void);
cas_agent_def vehicle_def(cas_vehicle vehicle);

block *yard_add_block(yard *scene, block shape);
block *yard_add_box(yard *scene, float low_x, float low_z, float high_x, float high_z);

// Four walls, 0.2 thick, inside these bounds. Returns the one at `low_z`.
block *yard_add_room(yard *scene, float low_x, float low_z, float high_x, float high_z);

void yard_remove_block(yard *scene, block *shape);

// From a point to a block's surface, negative inside it.
float block_distance(const block *shape, float x, float z);

// From a point to the nearest block or agent's rim.
float yard_room(const yard *scene, cas_vec3 position);

// Adds an agent that holds its place, and returns its number.
int32_t yard_place(yard *scene, const cas_agent_def *def, cas_vec3 start, cas_vec3 forward);

// Adds an agent that faces its goal and is to arrive there.
int32_t yard_send(yard *scene, const cas_agent_def *def, cas_vec3 start, cas_vec3 goal);

// Moves the movers, steps the crowd and judges the step.
void yard_step(yard *scene, float seconds);

// Steps at 60 Hz for so long.
void yard_run(yard *scene, float seconds);

// The same, but stops when every agent has arrived. Returns how many have.
int32_t yard_run_to_arrival(yard *scene, float seconds);

// Nobody has touched what stands still or another agent, or broken a limit.
#define assert_clean(scene)                           \
    do {                                              \
        assert_at_least((scene)->least_gap, 0.0f);    \
        assert_at_most((scene)->worst_excess, 0.01f); \
    } while (0)

#endif
