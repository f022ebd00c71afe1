// A drill: a small scene that can be played again and again with different brains.
#ifndef CAS_TRAIN_DRILL_H
#define CAS_TRAIN_DRILL_H

#include "roam/pilot.h"

#include <cas/train.h>

enum { MAX_PUPILS = 40, MAX_EXTRAS = 16, MAX_CAST = MAX_PUPILS + MAX_EXTRAS };

typedef struct drill {
    cas_world *own_world; // Null if the world is a stored scene's.
    cas_crowd *crowd;     // Pupils come first. The rest are extras, which stand in for moving obstacles.
    int32_t pupil_count;
    int32_t step_count;
    float step_seconds;
    agent start[MAX_CAST];
} drill;

// How much each part of the manner counts.
typedef struct manner {
    float pace;
    float clearance;
    float smoothness;
} manner;

// One leg of an agent's route.
typedef struct trip {
    cas_agent_def def;
    place start;
    place goal;
    vec2 heading;
    int32_t leg;
} trip;

// A scene of the caller's.
typedef struct stored_scene {
    cas_world *world; // Only what stands still.
    trip *trips;
    footprint *moving;
    int32_t trip_count;
    int32_t moving_count;
} stored_scene;

// drill.c

// Makes the crowd, in a world that the drill does not own unless it is `own_world`.
cas_status cas_drill_open(drill *lesson, const cas_world *world);

// Adds an agent that is bound for a goal. Pupils must all be added before the first extra.
cas_status cas_drill_add_pupil(drill *lesson, const cas_agent_def *def, place at, vec2 heading, place goal);

// Adds a disc that keeps its velocity and yields to nothing.
cas_status cas_crowd_add_extra(cas_crowd *crowd, place at, float radius, float tall, vec2 velocity);

// Lets the pupils plan, drives them for `warm_up` steps, and keeps that as the start.
void cas_drill_begin(drill *lesson, const cas_brain *brain, int32_t warm_up);

// Plays from the start. It does not allocate, so drills can be played on any threads.
cas_trainer_score cas_drill_play(drill *lesson, const cas_brain *brain, manner taste);

void cas_drill_close(drill *lesson);

// generate.c

// How many kinds of drill there are. Any run of so many numbers has each once.
enum { DRILL_KINDS = 12 };

// Makes up a drill. A null `vehicle` means a random one.
cas_status cas_drill_generate(drill *lesson, const cas_host *host, const cas_agent_def *vehicle, int32_t number,
                              uint64_t *random);

// stored_scene.c

cas_status cas_scene_store(stored_scene *scene, const cas_host *host, const cas_crowd *crowd, cas_error *error);

void cas_scene_destroy(stored_scene *scene, const cas_host *host);

// Makes a drill of some neighbouring agents of a scene, and says how long to warm up so that all of their way is seen.
cas_status cas_drill_from_scene(drill *lesson, const stored_scene *scene, uint64_t *random, int32_t *warm_up);

#endif
