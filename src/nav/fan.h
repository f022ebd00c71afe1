// A disc swept in many directions from one point. Sensors, the guard and the path search all look at the world so.
#ifndef CAS_NAV_FAN_H
#define CAS_NAV_FAN_H

#include "base/dispatch.h"
#include "world/steering.h"

#include <cas/brain.h>

#include <string.h>

enum {
    FAN_WIDTH = 16,                            // As many as the widest vector, so this many cost no more than one.
    FAN_CAPACITY = CAS_MAX_SENSORS + FAN_WIDTH // Room for every sensor and the aim.
};

// A disc that touches something may go only where the cosine with its normal is above this. Were it zero, rounding
// could let the disc creep in.
#define MIN_LEAVING 0.01f

// A game that moves the body may be off by some degrees, so from within its margin the agent must leave more steeply.
// Plans leave more steeply still, so that the guard does not refuse a heading that has not quite come round.
#define HOST_LEAVING 0.2f
#define HOST_PLANNED_LEAVING 0.3f

// A march feels for ledges once a radius, and the corner of one can reach half a radius in between. So plans keep that
// much farther from ledges than the guard does, which then never refuses what was planned.
#define PLANNING_LEDGE_MARGIN 0.8f
#define GUARD_LEDGE_MARGIN 0.25f

// No direction leads away so steeply, so a disc that touches anything stays where it is.
#define NEVER_LEAVES 2.0f

// What a sweep over uneven ground must find out. Each costs more than the one before.
typedef enum sweep_detail {
    SWEEP_ROUGH,     // Any ray but the last may stop at what it would pass over or under.
    SWEEP_DISTANCES, // It leaves the heights unset.
    SWEEP_STOREYS,   // They are only near enough to tell storeys apart.
    SWEEP_HEIGHTS    // They are exact, and a ray ends where it climbs out of the view.
} sweep_detail;

typedef struct fan {
    float x[FAN_CAPACITY]; // Directions, of unit length.
    float y[FAN_CAPACITY];
    float free[FAN_CAPACITY];   // How far the disc can go. It starts as how far to look, and sweeps only shorten it.
    float height[FAN_CAPACITY]; // For those who follow the ground: its height where the disc stopped.
    int32_t count;
    vec2 origin;
    float radius;
    float leaving;      // At least MIN_LEAVING.
    float ledge_margin; // How far a march keeps its centre from ledges, in radii.
    sweep_detail detail;
} fan;

// Kernels work on whole vectors, so this also clears the spare rays of the last one.
static inline void fan_begin(fan *sweep, int32_t count, vec2 origin, float radius) {
    int32_t last = (count - 1) / FAN_WIDTH * FAN_WIDTH;
    memset(sweep->x + last, 0, FAN_WIDTH * sizeof(float));
    memset(sweep->y + last, 0, FAN_WIDTH * sizeof(float));
    memset(sweep->free + last, 0, FAN_WIDTH * sizeof(float));
    sweep->count = count;
    sweep->origin = origin;
    sweep->radius = radius;
    sweep->leaving = MIN_LEAVING;
    sweep->detail = SWEEP_DISTANCES;
    sweep->ledge_margin = PLANNING_LEDGE_MARGIN;
}

static inline void fan_set(fan *sweep, int32_t ray, vec2 direction, float distance) {
    sweep->x[ray] = direction.x;
    sweep->y[ray] = direction.y;
    sweep->free[ray] = distance;
}

static inline vec2 fan_direction(const fan *sweep, int32_t ray) {
    return (vec2){sweep->x[ray], sweep->y[ray]};
}

// FAN_WIDTH directions, evenly spaced to the left from `first`.
static inline void fan_all_round(fan *sweep, vec2 origin, float radius, vec2 first, float distance) {
    static const float cosines[FAN_WIDTH] = {
        1.0f,  0.92387953f,  0.70710678f,  0.38268343f,  0.0f, -0.38268343f, -0.70710678f, -0.92387953f,
        -1.0f, -0.92387953f, -0.70710678f, -0.38268343f, 0.0f, 0.38268343f,  0.70710678f,  0.92387953f};
    fan_begin(sweep, FAN_WIDTH, origin, radius);
    for (int32_t ray = 0; ray < FAN_WIDTH; ray++) {
        vec2 turn = {cosines[ray], cosines[(ray + FAN_WIDTH * 3 / 4) % FAN_WIDTH]};
        fan_set(sweep, ray, v2_rotate(first, turn), distance);
    }
}

static inline footprint disc_footprint(vec2 center, float radius, vec2 velocity) {
    return (footprint){.center = center, .axis = {1.0f, 0.0f}, .radius = radius, .velocity = velocity};
}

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
