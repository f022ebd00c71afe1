// What the generator and a reader of its snapshots must agree on: the options, who is who, and the lines of states.txt.
#ifndef SNAPSHOTS_1_0_SCENE_H
#define SNAPSHOTS_1_0_SCENE_H

#include <cas/cas.h>

#include <stdio.h>

#define STEP_SECONDS 0.05f
#define FINISH 150.0

enum { LINE_SIZE = 512, MOST_IDS = 64 };

// The user data of the collider that shuts the blocked agent in.
enum { GATE = 1 };

// Each agent's user data, which is also its index.
typedef enum role {
    HOLDING,
    ARRIVING,
    SEEKING,
    PURSUING,
    KEEPING_VELOCITY,
    FLEEING,
    WANDERING,
    LOOPING,
    REMOVED,
    PAUSED,
    ARRIVED,
    BLOCKED,
    ON_DETOUR,
    YIELDING,
    YIELDED_TO,
    TURNING_CAR,
    EXPLORING,
    CLASSIC_BRAIN,
    SEARCHING,
    ROLE_COUNT
} role;

// Where each starts, and the point of its goal, as x and z. The world and the crowd have the default options.
static const struct journey {
    float from[2];
    float to[2];
} journeys[ROLE_COUNT] = {
    [HOLDING] = {{0, 0}, {0, 0}},
    [ARRIVING] = {{10, 0}, {10, 20}},
    [SEEKING] = {{20, 0}, {20, 20}},
    [PURSUING] = {{30, 0}, {30, 20}},
    [KEEPING_VELOCITY] = {{40, 0}, {40, 0}},
    [FLEEING] = {{50, 0}, {50, -1}},
    [WANDERING] = {{60, 0}, {60, 0}},
    [LOOPING] = {{70, 0}, {70, 6}},
    [REMOVED] = {{80, 0}, {80, 0}},
    [PAUSED] = {{90, 0}, {90, 20}},
    [ARRIVED] = {{100, 0}, {100, 2}},
    [BLOCKED] = {{110, 0}, {110, 10}},
    [ON_DETOUR] = {{130, 0}, {130, 10}},
    [YIELDING] = {{150, 1}, {150, 10}},
    [YIELDED_TO] = {{150, 3}, {150, -8}},
    [TURNING_CAR] = {{170, 0}, {170, -25}},
    [EXPLORING] = {{200, 0}, {200, 6}},
    [CLASSIC_BRAIN] = {{230, 0}, {230, 20}},
    [SEARCHING] = {{270, 0}, {270, 12}},
};

static inline cas_status create_track(const cas_world *world, cas_track **track) {
    cas_track_def def;
    cas_status status = cas_track_def_init(&def, sizeof def);
    def.seed = 7;
    def.finish = FINISH;
    def.origin = (cas_vec3){-50, 0, 0};
    return status == CAS_OK ? cas_track_create(world, &def, track, NULL) : status;
}

// Takes each collider that has a velocity, all of which are spheres, through one step.
static inline cas_status move_colliders(cas_world *world) {
    cas_collider_id ids[MOST_IDS];
    int32_t count = 0;
    cas_status status = cas_world_list_colliders(world, ids, MOST_IDS, &count);
    for (int32_t i = 0; status == CAS_OK && i < count; i++) {
        cas_shape shape;
        cas_collider_def def;
        status = cas_collider_get_shape(world, ids[i], &shape);
        status = status == CAS_OK ? cas_collider_get_def(world, ids[i], &def, sizeof def) : status;
        if (status == CAS_OK && def.velocity.z != 0) {
            shape.a.z += def.velocity.z * STEP_SECONDS;
            status = cas_collider_move(world, ids[i], shape, def.velocity);
        }
    }
    return status;
}

// Nine digits tell any two floats apart.
#define VECTOR "%.9g %.9g %.9g"
#define PARTS(vector) (double)(vector).x, (double)(vector).y, (double)(vector).z

static inline cas_status describe_collider(const cas_world *world, cas_collider_id id, char *line) {
    cas_shape shape = {0};
    cas_collider_def def = {0};
    cas_status status = cas_collider_get_shape(world, id, &shape);
    status = status == CAS_OK ? cas_collider_get_def(world, id, &def, sizeof def) : status;
    snprintf(line, LINE_SIZE,
             "collider %u.%u user %u layers %u kind %d a " VECTOR " b " VECTOR " radius %.9g rotation " VECTOR
             " %.9g velocity " VECTOR "\n",
             id.index, id.generation, (unsigned)def.user_data, def.layers, shape.kind, PARTS(shape.a), PARTS(shape.b),
             (double)shape.radius, PARTS(shape.rotation), (double)shape.rotation.w, PARTS(def.velocity));
    return status;
}

static inline cas_status describe_runner(const cas_track *track, cas_runner_id id, char *line) {
    cas_runner_state now = {0};
    cas_status status = cas_runner_get_state(track, id, &now, sizeof now);
    snprintf(line, LINE_SIZE,
             "runner %u.%u user %u activity %d cause %d lane %d lap %d distance %.17g position " VECTOR
             " forward " VECTOR " velocity " VECTOR " speed %.9g brake %.9g lane_position %.9g\n",
             id.index, id.generation, (unsigned)now.user_data, now.activity, now.cause, now.lane, now.lap, now.distance,
             PARTS(now.position), PARTS(now.forward), PARTS(now.velocity), (double)now.speed, (double)now.brake,
             (double)now.lane_position);
    return status;
}

static inline cas_status describe_agent(const cas_crowd *crowd, cas_agent_id id, char *line) {
    cas_agent_state now = {0};
    cas_status status = cas_agent_get_state(crowd, id, &now, sizeof now);
    snprintf(line, LINE_SIZE,
             "agent %u.%u user %u activity %d cause %d waypoint %d position " VECTOR " forward " VECTOR
             " velocity " VECTOR " turn_rate %.9g brake %.9g steering " VECTOR " aim " VECTOR "\n",
             id.index, id.generation, (unsigned)now.user_data, now.activity, now.cause, now.waypoint,
             PARTS(now.position), PARTS(now.forward), PARTS(now.velocity), (double)now.turn_rate, (double)now.brake,
             (double)now.steering.left, (double)now.steering.right, (double)now.steering.brake, PARTS(now.aim));
    return status;
}

#endif
