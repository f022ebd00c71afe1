// Footprints at rest, laid out for a kernel that sweeps one ray at all of them.
#ifndef CAS_NAV_FOOTPRINT_SET_H
#define CAS_NAV_FOOTPRINT_SET_H

#include "nav/fan.h"

enum { SET_CAPACITY = 128 };

typedef struct footprint_set {
    int32_t count; // It goes on beyond the capacity.
    float x[SET_CAPACITY];
    float y[SET_CAPACITY];
    float axis_x[SET_CAPACITY];
    float axis_y[SET_CAPACITY];
    float half_x[SET_CAPACITY];
    float half_y[SET_CAPACITY];
    float radius[SET_CAPACITY];
} footprint_set;

static inline void put_in_set(footprint_set *set, int32_t at, const footprint *shape) {
    set->x[at] = shape->center.x;
    set->y[at] = shape->center.y;
    set->axis_x[at] = shape->axis.x;
    set->axis_y[at] = shape->axis.y;
    set->half_x[at] = shape->half.x;
    set->half_y[at] = shape->half.y;
    set->radius[at] = shape->radius;
}

// One that begins a vector fills all of it, so that kernels need not mind where the set ends.
static inline void add_to_set(footprint_set *set, const footprint *shape) {
    int32_t at = mini(set->count++, SET_CAPACITY - 1);
    if (at % FAN_WIDTH == 0) {
        for (int32_t i = 1; i < FAN_WIDTH; i++) {
            put_in_set(set, at + i, shape);
        }
    }
    put_in_set(set, at, shape);
}

// disc_sweep_kernel.c: how many times its travel a disc can go, which may be FLT_MAX. It is negative if the disc starts
// in touch with anything.
typedef float cas_sweep_ray_fn(const footprint_set *set, vec2 origin, vec2 travel, float radius);
CAS_DECLARE_KERNEL(cas_sweep_ray);

#endif
