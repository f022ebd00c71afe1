// An episode: a small scene that can be played again and again with different brains.
#ifndef CAS_TRAIN_EPISODE_H
#define CAS_TRAIN_EPISODE_H

#include "roam/crowd/crowd.h"

#include <cas/train.h>

enum { MAX_LEARNERS = 40, MAX_EXTRAS = 16, MAX_CAST = MAX_LEARNERS + MAX_EXTRAS };

typedef struct episode {
    cas_world *own_world; // Null if the world is a stored scene's.
    cas_crowd *crowd;     // Learners come first. The rest are extras, which stand in for moving obstacles.
    int32_t learner_count;
    int32_t step_count;
    float step_seconds;
    agent start[MAX_CAST];
} episode;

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

// episode.c

// Makes the crowd, in a world that the episode does not own unless it is `own_world`.
cas_status cas_episode_open(episode *run, const cas_world *world);

// Adds an agent that is bound for a goal. Learners must all be added before the first extra.
cas_status cas_episode_add_learner(episode *run, const cas_agent_def *def, place at, vec2 heading, place goal);

// Adds a disc that keeps its velocity and yields to nothing.
cas_status cas_crowd_add_extra(cas_crowd *crowd, place at, float radius, float tall, vec2 velocity);

// Lets the learners plan, drives them for `warm_up` steps, and keeps that as the start.
void cas_episode_begin(episode *run, const cas_brain *brain, int32_t warm_up);

// Plays from the start. It does not allocate, so episodes can be played on any threads.
cas_trainer_score cas_episode_play(episode *run, const cas_brain *brain, manner taste);

void cas_episode_close(episode *run);

// generate.c

// How many kinds of episode there are. Any run of so many numbers has each once.
enum { EPISODE_KINDS = 12 };

// Makes up an episode. A null `vehicle` means a random one.
cas_status cas_episode_generate(episode *run, const cas_host *host, const cas_agent_def *vehicle, int32_t number,
                                uint64_t *random);

// stored_scene.c

cas_status cas_scene_store(stored_scene *scene, const cas_host *host, const cas_crowd *crowd, cas_error *error);

void cas_scene_destroy(stored_scene *scene, const cas_host *host);

// Makes an episode of some neighbouring agents of a scene, and says how long to warm up so that all of their way is
// seen.
cas_status cas_episode_from_scene(episode *run, const stored_scene *scene, uint64_t *random, int32_t *warm_up);

#endif
