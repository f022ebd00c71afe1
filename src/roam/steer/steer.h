// Steering: from the aim and what the sensors see, to a desired course and speed.
#ifndef CAS_ROAM_STEER_H
#define CAS_ROAM_STEER_H

#include "roam/goal/goal.h"

// What the last decision came to. It holds until the next one.
typedef struct steer_state {
    desired_velocity desired;
    vec2 aim;
    cas_steering outputs; // As the game is told them.
} steer_state;

typedef struct steer_request {
    const cas_brain *brain;
    const goal_state *goal;
    const guidance *guide;
    vec2 last_course;
    uint64_t insisting_rank; // It looks through the neighbours below this rank, since they will make way.
} steer_request;

// What has led the agent well off its aim.
typedef enum swerve_cause {
    SWERVE_NONE,
    SWERVE_FOR_OBSTACLE,
    SWERVE_FOR_AGENT,
    SWERVE_FOR_MOVING_OBSTACLE
} swerve_cause;

typedef struct steer_result {
    desired_velocity desired;
    cas_steering outputs;
    swerve_cause swerve;
    float free_ahead; // How far it can drive towards its aim. Zero if it has no brain, and so has not looked.
} steer_result;

steer_result cas_steer(const decision_context *context, const steer_request *request);

// Asks the vehicle to stop, without turning.
static inline void desire_stop(steer_state *steer, const motion *now) {
    steer->desired.course = now->heading;
    steer->desired.speed = 0.0f;
}

#endif
