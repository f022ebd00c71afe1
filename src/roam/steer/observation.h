// The inputs that a brain makes its decision from. docs/simulator.md describes each.
#ifndef CAS_ROAM_OBSERVATION_H
#define CAS_ROAM_OBSERVATION_H

#include "roam/steer/sensors.h"

// The inputs of CAS_INPUTS_PILOT that follow the two banks of sensors. Their meaning is frozen.
enum pilot_input {
    INPUT_GAP_BEARING,
    INPUT_GAP_SHORTNESS,
    INPUT_AIM_BEARING,
    INPUT_AIM_NEARNESS,
    INPUT_AIM_WALL,
    INPUT_AIM_TRAFFIC,
    INPUT_BEND,
    INPUT_SPEED,
    INPUT_TURN_RATE,
    INPUT_LAST_COURSE,
    INPUT_STALL,
    INPUT_STOPPING_DISTANCE,
    INPUT_TURN_RADIUS,
    INPUT_MIN_TURN_RADIUS
};

enum { MAX_PILOT_INPUTS = 2 * CAS_MAX_SENSORS + CAS_PILOT_EXTRA_INPUTS };

// These fill the readings, and the inputs of a brain of CAS_INPUTS_RAYS or CAS_INPUTS_PILOT.
void cas_observe_rays(const decision_context *context, const steer_request *request, sensor_readings *seen,
                      float inputs[CAS_MAX_SENSORS]);
void cas_observe_pilot(const decision_context *context, const steer_request *request, sensor_readings *seen,
                       float aim_bearing, float inputs[MAX_PILOT_INPUTS]);

#endif
