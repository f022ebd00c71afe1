// A run of training in the simulator.
#ifndef CAS_TRAIN_TRAINER_H
#define CAS_TRAIN_TRAINER_H

#include "train/adam.h"
#include "train/episode.h"

// Episodes that are played at once, each as one task.
enum { DESK_COUNT = 2 * EPISODE_KINDS };

// What one task works with.
typedef struct desk {
    episode run;
    cas_brain *brain; // The one on trial.
    float *direction;
    float *trial;
    float *gradient;
    uint64_t random;
    int32_t warm_up;
    cas_trainer_score score;
} desk;

struct cas_trainer {
    cas_host host;
    cas_host lone_host; // The same with no threads, for what runs inside a task.
    uint64_t seed;
    manner taste;
    cas_agent_def vehicle;
    bool has_vehicle;
    int32_t generations;
    int32_t generation;
    bool check_is_due;

    size_t weight_count;
    float *floats;  // One block, for the arrays here and at the desks.
    float *weights; // The centre of the search.
    float *gradient;
    float *best;
    float best_reward;
    adam_state adam;

    stored_scene *scenes;
    int32_t scene_count;
    int32_t scene_capacity;
    desk desks[DESK_COUNT];
};

// The layers and sensors that all of its brains have.
const cas_brain_def *cas_trainer_shape(const cas_trainer *trainer);

// Makes a brain of that shape.
cas_status cas_trainer_make_brain(const cas_trainer *trainer, const cas_brain_def *shape, const float *weights,
                                  cas_brain **brain, cas_error *error);

#endif
