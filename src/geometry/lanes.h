// The two commonest casts, over the vector layer: a ray at an AABB, and a ray or sphere at a sphere.
//
// A lone cast runs them one lane wide and a fan puts a ray in each lane, so both get the same bits. They answer only
// for a cast that starts outside, where `enter` is above zero.
#ifndef CAS_GEOMETRY_LANES_H
#define CAS_GEOMETRY_LANES_H

#include "base/vector.h"
#include "geometry/shape.h"

typedef struct lanes3 {
    vf x;
    vf y;
    vf z;
} lanes3;

// The stretch of a ray that is inside a shape, from zero on. If the ray misses, `enter` is above `leave`.
typedef struct passage {
    vf enter;
    vf leave;
} passage;

static inline lanes3 lanes3_set(cas_vec3 a) {
    return (lanes3){vf_set(a.x), vf_set(a.y), vf_set(a.z)};
}

// Three rows of floats, from the column `first` on.
#define LOAD_LANES3(rows, first) \
    ((lanes3){vf_load((rows)[0] + (first)), vf_load((rows)[1] + (first)), vf_load((rows)[2] + (first))})

// One column in every lane.
#define SPREAD_LANES3(rows, at) lanes3_set((cas_vec3){(rows)[0][at], (rows)[1][at], (rows)[2][at]})

#define STORE_LANES3(rows, first, points)                                                  \
    (vf_store((rows)[0] + (first), (points).x), vf_store((rows)[1] + (first), (points).y), \
     vf_store((rows)[2] + (first), (points).z))

static inline lanes3 lanes3_add(lanes3 a, lanes3 b) {
    return (lanes3){vf_add(a.x, b.x), vf_add(a.y, b.y), vf_add(a.z, b.z)};
}

static inline lanes3 lanes3_sub(lanes3 a, lanes3 b) {
    return (lanes3){vf_sub(a.x, b.x), vf_sub(a.y, b.y), vf_sub(a.z, b.z)};
}

static inline lanes3 lanes3_min(lanes3 a, lanes3 b) {
    return (lanes3){vf_min(a.x, b.x), vf_min(a.y, b.y), vf_min(a.z, b.z)};
}

static inline lanes3 lanes3_max(lanes3 a, lanes3 b) {
    return (lanes3){vf_max(a.x, b.x), vf_max(a.y, b.y), vf_max(a.z, b.z)};
}

static inline vf lanes3_dot(lanes3 a, lanes3 b) {
    return vf_mul_add(a.z, b.z, vf_mul_add(a.y, b.y, vf_mul(a.x, b.x)));
}

static inline lanes3 lanes3_scale(lanes3 a, vf scale) {
    return (lanes3){vf_mul(a.x, scale), vf_mul(a.y, scale), vf_mul(a.z, scale)};
}

static inline lanes3 lanes3_step(lanes3 from, lanes3 direction, vf distance) {
    return (lanes3){vf_mul_add(direction.x, distance, from.x), vf_mul_add(direction.y, distance, from.y),
                    vf_mul_add(direction.z, distance, from.z)};
}

static inline lanes3 lanes3_select(vmask mask, lanes3 a, lanes3 b) {
    return (lanes3){vf_select(mask, a.x, b.x), vf_select(mask, a.y, b.y), vf_select(mask, a.z, b.z)};
}

static inline uint32_t lanes_within(passage inside, vf limit) {
    return vmask_bits(vf_less_equal(inside.enter, vf_min(inside.leave, limit)));
}

// Infinite where the direction has a zero.
static inline lanes3 lanes3_inverse(lanes3 a) {
    return (lanes3){vf_div(vf_set(1.0f), a.x), vf_div(vf_set(1.0f), a.y), vf_div(vf_set(1.0f), a.z)};
}

static inline lanes3 lanes3_signs(lanes3 a) {
    vf zero = vf_set(0.0f);
    return (lanes3){vf_select(vf_less(a.x, zero), vf_set(-1.0f), vf_set(1.0f)),
                    vf_select(vf_less(a.y, zero), vf_set(-1.0f), vf_set(1.0f)),
                    vf_select(vf_less(a.z, zero), vf_set(-1.0f), vf_set(1.0f))};
}

// The corner that a ray enters a box by. With the corners swapped, the one that it leaves by.
static inline lanes3 near_corner(lanes3 low, lanes3 high, lanes3 inverse) {
    vf zero = vf_set(0.0f);
    return (lanes3){vf_select(vf_less(inverse.x, zero), high.x, low.x),
                    vf_select(vf_less(inverse.y, zero), high.y, low.y),
                    vf_select(vf_less(inverse.z, zero), high.z, low.z)};
}

// The corners are relative to the ray's origin. A ray in the plane of a face gives zero times infinity, and the order
// of the arguments to vf_min and vf_max drops that NaN, so the face counts as touched.
static inline passage pass_corners(lanes3 near, lanes3 far, lanes3 inverse) {
    vf enter = vf_max(vf_mul(near.x, inverse.x), vf_set(0.0f));
    vf leave = vf_min(vf_mul(far.x, inverse.x), vf_set(FLT_MAX));
    enter = vf_max(vf_mul(near.y, inverse.y), enter);
    leave = vf_min(vf_mul(far.y, inverse.y), leave);
    return (passage){vf_max(vf_mul(near.z, inverse.z), enter), vf_min(vf_mul(far.z, inverse.z), leave)};
}

static inline passage pass_aabb(lanes3 low, lanes3 high, lanes3 inverse) {
    lanes3 far = near_corner(high, low, inverse); // NOLINT(readability-suspicious-call-argument): swapped on purpose
    return pass_corners(near_corner(low, high, inverse), far, inverse);
}

// At an edge, the face of the earlier axis wins.
static inline lanes3 aabb_normal(lanes3 near, lanes3 inverse, vf enter) {
    vf zero = vf_set(0.0f);
    lanes3 against = lanes3_scale(lanes3_signs(inverse), vf_set(-1.0f));
    vmask by_x = vf_less_equal(enter, vf_mul(near.x, inverse.x));
    vmask by_y = vf_less_equal(enter, vf_mul(near.y, inverse.y));
    lanes3 not_x = lanes3_select(by_y, (lanes3){zero, against.y, zero}, (lanes3){zero, zero, against.z});
    return lanes3_select(by_x, (lanes3){against.x, zero, zero}, not_x);
}

// A line against a sphere, measured from its closest approach. That keeps the precision of a far origin (Haines and
// others, "Precision Improvements for Ray/Sphere Intersection", 2019).
typedef struct approach {
    vf closest;
    lanes3 aside; // From the line to the centre.
    vf spare;     // The squared half chord, which is negative for a miss.
} approach;

// The centre is relative to the ray's origin, and the radius includes the ray's.
static inline approach approach_sphere(lanes3 center, vf radius, lanes3 direction) {
    vf closest = lanes3_dot(center, direction);
    lanes3 aside = lanes3_step(center, direction, vf_sub(vf_set(0.0f), closest));
    return (approach){closest, aside, vf_sub(vf_mul(radius, radius), lanes3_dot(aside, aside))};
}

static inline vf half_chord(approach line) {
    return vf_sqrt(vf_max(line.spare, vf_set(0.0f)));
}

static inline passage pass_sphere(approach line) {
    vf half = half_chord(line);
    vf leave = vf_select(vf_less(line.spare, vf_set(0.0f)), vf_set(-FLT_MAX), vf_add(line.closest, half));
    return (passage){vf_max(vf_sub(line.closest, half), vf_set(0.0f)), leave};
}

// A sphere of no size faces the ray.
static inline lanes3 sphere_normal(approach line, lanes3 direction) {
    lanes3 inward = lanes3_step(line.aside, direction, half_chord(line));
    vf squared = lanes3_dot(inward, inward);
    vmask has_size = vf_less(vf_set(CAS_TINY * CAS_TINY), squared);
    vf scale = vf_div(vf_set(-1.0f), vf_sqrt(vf_select(has_size, squared, vf_set(1.0f))));
    return lanes3_scale(lanes3_select(has_size, inward, direction), scale);
}

// Where a ray or swept sphere touches what it has hit.
static inline lanes3 contact_point(lanes3 origin, lanes3 direction, vf distance, lanes3 normal, float radius) {
    return lanes3_step(lanes3_step(origin, direction, distance), normal, vf_set(-radius));
}

#endif
