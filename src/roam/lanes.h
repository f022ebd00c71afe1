// What the pilot's kernels share: base/maths.h with one value in each lane, rounded in the same way.
#ifndef CAS_ROAM_LANES_H
#define CAS_ROAM_LANES_H

#include "base/vector.h"
#include "roam/neighbors.h"

#include <stddef.h>
#include <string.h>

typedef struct lanes2 {
    vf x;
    vf y;
} lanes2;

// A struct for each lane to read from.
typedef struct lane_sources {
    const char *items[VF_WIDTH];
} lane_sources;

// A float, or a vec2, from the struct of each lane.
#define GATHER(sources, type, field) vf_gather(sources, offsetof(type, field))
#define GATHER2(sources, type, field) lanes_gather(sources, offsetof(type, field))

// The item that a lane works on. Spare lanes repeat the last, so that they never hold anything slow or undefined.
static inline int32_t item_in_lane(int32_t first, int32_t lane, int32_t count) {
    return mini(first + lane, count - 1);
}

static inline lane_sources bodies_in_lanes(const body *const *bodies, int32_t first, int32_t count) {
    lane_sources sources;
    for (int32_t lane = 0; lane < VF_WIDTH; lane++) {
        sources.items[lane] = (const char *)bodies[item_in_lane(first, lane, count)];
    }
    return sources;
}

// It loads the whole quad of floats that the field is in, which the struct must hold. Fields of one quad share that
// work once this is inlined.
ALWAYS_INLINE vf vf_gather(const lane_sources *sources, size_t offset) {
    float quads[VF_WIDTH][4];
    size_t within = offset % sizeof *quads;
    for (int32_t lane = 0; lane < VF_WIDTH; lane++) {
        memcpy(quads[lane], sources->items[lane] + offset - within, sizeof *quads);
    }
    return vf_load_quads(quads, sizeof *quads).at[within / sizeof(float)];
}

ALWAYS_INLINE lanes2 lanes_gather(const lane_sources *sources, size_t offset) {
    return (lanes2){vf_gather(sources, offset + offsetof(vec2, x)), vf_gather(sources, offset + offsetof(vec2, y))};
}

static inline vf vf_negate(vf a) {
    return vf_mul(a, vf_set(-1.0f));
}

// vf_clamp() from zero, up to rounding.
static inline vf vf_saturate(vf value, vf high) {
    return vf_mul(vf_set(0.5f), vf_add(vf_sub(vf_abs(value), vf_abs(vf_sub(value, high))), high));
}

static inline lanes2 lanes_set(vec2 a) {
    return (lanes2){vf_set(a.x), vf_set(a.y)};
}

static inline lanes2 lanes_load(const float *x, const float *y) {
    return (lanes2){vf_load(x), vf_load(y)};
}

static inline void lanes_store(float *x, float *y, lanes2 a) {
    vf_store(x, a.x);
    vf_store(y, a.y);
}

// Replaces one lane. It is slow, and for rare cases only.
static inline lanes2 lanes_with(lanes2 a, int32_t lane, vec2 value) {
    float x[VF_WIDTH];
    float y[VF_WIDTH];
    lanes_store(x, y, a);
    x[lane] = value.x;
    y[lane] = value.y;
    return lanes_load(x, y);
}

static inline lanes2 lanes_select(vmask mask, lanes2 a, lanes2 b) {
    return (lanes2){vf_select(mask, a.x, b.x), vf_select(mask, a.y, b.y)};
}

static inline lanes2 lanes_flush(lanes2 a) {
    return (lanes2){vf_flush(a.x), vf_flush(a.y)};
}

static inline lanes2 lanes_sub(lanes2 a, lanes2 b) {
    return (lanes2){vf_sub(a.x, b.x), vf_sub(a.y, b.y)};
}

static inline lanes2 lanes_scale(lanes2 a, vf scale) {
    return (lanes2){vf_mul(a.x, scale), vf_mul(a.y, scale)};
}

static inline lanes2 lanes_step(lanes2 from, lanes2 direction, vf distance) {
    return (lanes2){vf_mul_add(direction.x, distance, from.x), vf_mul_add(direction.y, distance, from.y)};
}

static inline vf lanes_dot(lanes2 a, lanes2 b) {
    return vf_mul_add(a.x, b.x, vf_mul(a.y, b.y));
}

static inline vf lanes_cross(lanes2 a, lanes2 b) {
    return vf_sub(vf_mul(a.x, b.y), vf_mul(a.y, b.x));
}

static inline vf lanes_length(lanes2 a) {
    return vf_sqrt(lanes_dot(a, a));
}

static inline vf lanes_distance(lanes2 a, lanes2 b) {
    return lanes_length(lanes_sub(a, b));
}

static inline lanes2 lanes_rotate(lanes2 a, lanes2 turn) {
    return (lanes2){vf_sub(vf_mul(a.x, turn.x), vf_mul(a.y, turn.y)), vf_mul_add(a.x, turn.y, vf_mul(a.y, turn.x))};
}

static inline lanes2 lanes_unrotate(lanes2 a, lanes2 forward) {
    return (lanes2){lanes_dot(forward, a), lanes_cross(forward, a)};
}

// As cas_angle_of(), for directions that are not zero.
static inline vf lanes_angle(lanes2 direction) {
    vf zero = vf_set(0.0f);
    vf x = vf_abs(direction.x);
    vf y = vf_abs(direction.y);
    vf t = vf_flush(vf_div(vf_min(x, y), vf_max(x, y)));
    vf tt = vf_mul(t, t);
    vf series = vf_mul_add(tt, vf_set(0.0208351f), vf_set(-0.0851330f));
    series = vf_mul_add(tt, series, vf_set(0.1801410f));
    series = vf_mul_add(tt, series, vf_set(-0.3302995f));
    vf angle = vf_mul(t, vf_mul_add(tt, series, vf_set(0.9998660f)));

    angle = vf_select(vf_less(x, y), vf_sub(vf_set(0.5f * CAS_PI), angle), angle);
    angle = vf_select(vf_less(direction.x, zero), vf_sub(vf_set(CAS_PI), angle), angle);
    return vf_select(vf_less(direction.y, zero), vf_negate(angle), angle);
}

// When a point that leaves the origin with this travel enters a circle, or FLT_MAX if it never does.
static inline vf time_to_circle(lanes2 center, vf radius_squared, lanes2 travel) {
    vf speed_squared = vf_max(lanes_dot(travel, travel), vf_set(CAS_TINY));
    vf ahead = lanes_dot(center, travel);
    vf aside = lanes_cross(center, travel);
    vf spare = vf_sub(vf_mul(radius_squared, speed_squared), vf_mul(aside, aside));
    vf time = vf_div(vf_sub(ahead, vf_sqrt(vf_max(spare, vf_set(0.0f)))), speed_squared);
    vmask hits = vmask_and(vf_less(vf_set(0.0f), ahead), vf_less(vf_set(0.0f), spare));
    return vf_select(hits, vf_max(time, vf_set(0.0f)), vf_set(FLT_MAX));
}

#endif
