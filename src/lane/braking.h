// Braking distances, and the speeds that keep within them.
//
// Within a step a runner's speed changes evenly, so one that brakes fully stops at the same place whatever the steps.
#ifndef CAS_LANE_BRAKING_H
#define CAS_LANE_BRAKING_H

#include "base/maths.h"

// Seconds of running that a runner keeps in hand before it must brake. It is the longest usual step, so the speed that
// a runner settles at does not depend on the step.
#define HEADWAY 0.1f

// A runner at the start of a step.
typedef struct pace {
    float speed;
    float brake;
    float seconds;
} pace;

static inline float stopping_distance(float speed, float brake) {
    return speed * speed / (2.0f * brake);
}

// How far full braking goes in some time.
static inline float braked_distance(float speed, float brake, float seconds) {
    return speed > brake * seconds ? (speed - 0.5f * brake * seconds) * seconds : stopping_distance(speed, brake);
}

// The length of a step that ends at `speed`. A runner that comes to rest brakes fully to do so.
static inline float step_length(pace now, float speed) {
    return speed > 0.0f ? 0.5f * (now.speed + speed) * now.seconds : braked_distance(now.speed, now.brake, now.seconds);
}

// The seconds for which the speed at the end of the step counts before braking begins.
static inline float braking_lag(pace now) {
    return maxf(now.seconds, HEADWAY) - 0.5f * now.seconds;
}

// The highest speed at the end of the step from which the runner can stop within `room` of where it is now, if it
// waits `delay` seconds longer than it must before it brakes.
static inline float delayed_safe_speed(pace now, float room, float delay) {
    float left = room - 0.5f * now.speed * now.seconds;
    float lag = braking_lag(now) + delay;
    return left > 0.0f ? 2.0f * left / (lag + sqrtf(lag * lag + 2.0f * left / now.brake)) : 0.0f;
}

static inline float safe_speed(pace now, float room) {
    return delayed_safe_speed(now, room, 0.0f);
}

// The room in which a runner can go on at a speed for the longest usual step, and then stop.
static inline float room_needed(float speed, float brake) {
    return HEADWAY * speed + stopping_distance(speed, brake);
}

// The same as safe_speed() where the room is limited only for some seconds, after which the runner is in another lane.
static inline float safe_speed_for(pace now, float room, float seconds) {
    float left = room - 0.5f * now.speed * now.seconds;
    float lag = braking_lag(now);
    if (left <= now.brake * seconds * (lag + 0.5f * seconds)) {
        return safe_speed(now, room);
    }
    return (left + 0.5f * now.brake * seconds * seconds) / (lag + seconds);
}

#endif
