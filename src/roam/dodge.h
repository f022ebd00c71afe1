// Manoeuvres that are played forward against movers, one in each lane.
#ifndef CAS_ROAM_DODGE_H
#define CAS_ROAM_DODGE_H

#include "roam/fan.h"

typedef struct manoeuvres {
    float x[FAN_LANES]; // The course.
    float y[FAN_LANES];
    float speed[FAN_LANES];
    float room[FAN_LANES];   // How far it can go before it must have stopped.
    float danger[FAN_LANES]; // The result: zero if it keeps clear, and more the sooner, deeper and longer it does not.
    vec2 origin;
    vec2 heading;
    float start_speed;
    float accel;
    float brake;
    float turn_rate;
    float turn_gain; // Turn rate for each radian off course.
    float min_turn_radius;
    float radius;
    float berth; // What it wants to keep between itself and a mover.
    float seconds;
} manoeuvres;

typedef void cas_play_manoeuvres_fn(manoeuvres *plays, const footprint *movers, int32_t count);
CAS_DECLARE_KERNEL(cas_play_manoeuvres);

#endif
