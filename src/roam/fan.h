// A disc swept in many directions from one point. Sensors, the guard and the detour search all look at the world so.
#ifndef CAS_ROAM_FAN_H
#define CAS_ROAM_FAN_H

#include "base/dispatch.h"
#include "world/steering.h"

#include <cas/brain.h>

#define FAN_CAPACITY CAS_MAX_SENSORS

// Kernels work on whole vectors, so the arrays must hold finite numbers up to the next multiple of 16 after `count`.
typedef struct fan {
    float x[FAN_CAPACITY]; // Directions, of unit length.
    float y[FAN_CAPACITY];
    float free[FAN_CAPACITY]; // How far the disc can go. It starts as how far to look, and sweeps only shorten it.
    int32_t count;
    vec2 origin;
    float radius;
    float leaving; // A disc that touches something may go only where the cosine with its normal is above this.
} fan;

// Sweeps the fan at footprints. They move at `pace` times their velocity for each unit that the disc goes, so `pace` is
// one over the disc's speed, or zero to take them as they stand.
typedef void cas_sweep_fan_fn(fan *sweep, const footprint *footprints, int32_t count, float pace);
CAS_DECLARE_KERNEL(cas_sweep_fan);

// The distance from a point to a footprint, negative inside it, and the direction that leads away from it.
static inline float footprint_distance(const footprint *shape, vec2 point, vec2 *normal) {
    vec2 local = v2_unrotate(v2_sub(point, shape->center), shape->axis);
    vec2 beyond = {fabsf(local.x) - shape->half.x, fabsf(local.y) - shape->half.y};
    vec2 away = {maxf(beyond.x, 0.0f), maxf(beyond.y, 0.0f)};
    float distance = v2_length(away);
    if (distance > CAS_TINY) {
        away = v2_scale(away, 1.0f / distance);
    } else {
        distance = maxf(beyond.x, beyond.y);
        away = beyond.x >= beyond.y ? (vec2){1.0f, 0.0f} : (vec2){0.0f, 1.0f};
    }
    *normal = v2_rotate((vec2){local.x < 0.0f ? -away.x : away.x, local.y < 0.0f ? -away.y : away.y}, shape->axis);
    return distance - shape->radius;
}

#endif
