// Random shapes and rays, and a signed distance that shares no code with the library.
#ifndef CAS_TESTS_GEOMETRY_SHAPES_H
#define CAS_TESTS_GEOMETRY_SHAPES_H

#include "support/support.h"

#include "base/maths.h"
#include "base/random.h"

#define assert_vec3_near(value, expected, tolerance) assert_at_most(v3_length(v3_sub(value, expected)), tolerance)

static inline cas_vec3 vec(float x, float y, float z) {
    return (cas_vec3){x, y, z};
}

// On half of the draws a multiple of a half, so that exact touches, ties and zeros are common.
static inline cas_vec3 random_point(uint64_t *random, float low, float high) {
    float parts[3];
    bool snaps = random_below(random, 2);
    for (int32_t axis = 0; axis < 3; axis++) {
        parts[axis] = random_between(random, low, high);
        parts[axis] = snaps ? 0.5f * roundf(2.0f * parts[axis]) : parts[axis];
    }
    return vec(parts[0], parts[1], parts[2]);
}

static inline cas_vec3 random_direction(uint64_t *random) {
    cas_vec3 direction = random_point(random, -1.0f, 1.0f);
    return v3_length(direction) > 0.01f ? direction : vec(0.0f, -1.0f, 0.0f);
}

// Of any kind, with its centre within `spread` of the origin on each axis and half extents up to `size`.
static inline cas_shape random_shape(uint64_t *random, float spread, float size) {
    cas_vec3 center = random_point(random, -spread, spread);
    cas_vec3 half = random_point(random, 0.0f, size);
    cas_vec3 turn = random_direction(random);
    switch (random_below(random, 4)) {
    case 0:
        return cas_shape_aabb(v3_sub(center, half), v3_add(center, half));
    case 1:
        return cas_shape_sphere(center, half.x);
    case 2:
        return cas_shape_box(center, half, (cas_quat){turn.x, turn.y, turn.z, random_between(random, -1.0f, 1.0f)});
    default:
        return cas_shape_capsule(v3_step(center, turn, -half.x), v3_step(center, turn, half.x), 0.5f * half.y);
    }
}

static inline cas_ray random_ray(uint64_t *random, float spread) {
    cas_ray ray = {.origin = random_point(random, -spread, spread)};
    cas_vec3 sizes = random_point(random, 0.0f, 1.0f);
    ray.direction = random_direction(random);
    ray.max_distance = random_below(random, 4) ? 2.0f * spread * sizes.x : INFINITY;
    ray.radius = random_below(random, 2) ? sizes.y : 0.0f;
    return ray;
}

static inline cas_vec3 rotate(cas_quat rotation, cas_vec3 point) {
    cas_vec3 axis = vec(rotation.x, rotation.y, rotation.z);
    cas_vec3 twist = v3_scale(v3_cross(axis, point), 2.0f / (v3_dot(axis, axis) + rotation.w * rotation.w));
    return v3_add(v3_step(point, twist, rotation.w), v3_cross(axis, twist));
}

static inline float distance_to_box(cas_vec3 point, cas_vec3 half) {
    cas_vec3 gap = v3_sub(vec(fabsf(point.x), fabsf(point.y), fabsf(point.z)), half);
    float widest = maxf(gap.x, maxf(gap.y, gap.z));
    return widest < 0.0f ? widest : v3_length(vec(maxf(gap.x, 0.0f), maxf(gap.y, 0.0f), maxf(gap.z, 0.0f)));
}

// Negative inside.
static inline float signed_distance(const cas_shape *shape, cas_vec3 point) {
    cas_vec3 from = v3_sub(point, shape->a);
    cas_vec3 span = v3_sub(shape->b, shape->a);
    cas_quat back = {shape->rotation.x, shape->rotation.y, shape->rotation.z, -shape->rotation.w};
    switch (shape->kind) {
    case CAS_SHAPE_AABB:
        return distance_to_box(v3_step(from, span, -0.5f), v3_scale(span, 0.5f));
    case CAS_SHAPE_SPHERE:
        return v3_length(from) - shape->radius;
    case CAS_SHAPE_BOX:
        return distance_to_box(rotate(back, from), shape->b);
    default:
        from = v3_step(from, span, -clampf(v3_dot(from, span) / maxf(v3_dot(span, span), 1e-20f), 0.0f, 1.0f));
        return v3_length(from) - shape->radius;
    }
}

// The least signed distance along a segment, by ternary search. It is convex there.
static inline float least_distance_along(const cas_shape *shape, cas_vec3 start, cas_vec3 end) {
    for (int32_t round = 0; round < 40; round++) {
        cas_vec3 third = v3_scale(v3_sub(end, start), 1.0f / 3.0f);
        if (signed_distance(shape, v3_add(start, third)) < signed_distance(shape, v3_sub(end, third))) {
            end = v3_sub(end, third);
        } else {
            start = v3_add(start, third);
        }
    }
    return signed_distance(shape, start);
}

// Input that every function must refuse, and the status that it must give.
typedef struct bad_shape {
    cas_shape shape;
    cas_status status;
} bad_shape;

typedef struct bad_ray {
    cas_ray ray;
    cas_status status;
} bad_ray;

typedef struct bad_point {
    cas_vec3 point;
    cas_status status;
} bad_point;

static const bad_shape bad_shapes[] = {
    {{.kind = 0}, CAS_ERROR_SHAPE},
    {{.kind = 5}, CAS_ERROR_SHAPE},
    {{.kind = -1}, CAS_ERROR_SHAPE},
    {{.kind = CAS_SHAPE_SPHERE, .radius = -1.0f}, CAS_ERROR_SHAPE},
    {{.kind = CAS_SHAPE_SPHERE, .radius = NAN}, CAS_ERROR_NOT_FINITE},
    {{.kind = CAS_SHAPE_SPHERE, .radius = INFINITY}, CAS_ERROR_NOT_FINITE},
    {{.kind = CAS_SHAPE_SPHERE, .radius = 1e20f}, CAS_ERROR_RANGE},
    {{.kind = CAS_SHAPE_SPHERE, .a.z = NAN}, CAS_ERROR_NOT_FINITE},
    {{.kind = CAS_SHAPE_SPHERE, .a.x = -1e20f}, CAS_ERROR_RANGE},
    {{.kind = CAS_SHAPE_AABB, .a.y = 1.0f}, CAS_ERROR_SHAPE},
    {{.kind = CAS_SHAPE_AABB, .a.x = -INFINITY}, CAS_ERROR_NOT_FINITE},
    {{.kind = CAS_SHAPE_AABB, .b.y = NAN}, CAS_ERROR_NOT_FINITE},
    {{.kind = CAS_SHAPE_AABB, .b.z = 1e20f}, CAS_ERROR_RANGE},
    {{.kind = CAS_SHAPE_BOX}, CAS_ERROR_DIRECTION},
    {{.kind = CAS_SHAPE_BOX, .rotation.x = NAN}, CAS_ERROR_NOT_FINITE},
    {{.kind = CAS_SHAPE_BOX, .rotation.w = 1.0f, .b.z = -1.0f}, CAS_ERROR_SHAPE},
    {{.kind = CAS_SHAPE_BOX, .rotation.w = 1.0f, .a.y = INFINITY}, CAS_ERROR_NOT_FINITE},
    {{.kind = CAS_SHAPE_CAPSULE, .radius = -0.5f}, CAS_ERROR_SHAPE},
    {{.kind = CAS_SHAPE_CAPSULE, .a.x = 1e20f}, CAS_ERROR_RANGE},
    {{.kind = CAS_SHAPE_CAPSULE, .b.x = NAN}, CAS_ERROR_NOT_FINITE},
};

static const bad_ray bad_rays[] = {
    {{.max_distance = 1.0f}, CAS_ERROR_DIRECTION},
    {{.direction.y = NAN}, CAS_ERROR_NOT_FINITE},
    {{.direction.z = -INFINITY}, CAS_ERROR_NOT_FINITE},
    {{.direction.x = 1.0f, .origin.x = NAN}, CAS_ERROR_NOT_FINITE},
    {{.direction.x = 1.0f, .origin.z = 1e20f}, CAS_ERROR_RANGE},
    {{.direction.x = 1.0f, .max_distance = -1.0f}, CAS_ERROR_RANGE},
    {{.direction.x = 1.0f, .max_distance = NAN}, CAS_ERROR_NOT_FINITE},
    {{.direction.x = 1.0f, .max_distance = -INFINITY}, CAS_ERROR_NOT_FINITE},
    {{.direction.x = 1.0f, .radius = -1.0f}, CAS_ERROR_RANGE},
    {{.direction.x = 1.0f, .radius = 1e20f}, CAS_ERROR_RANGE},
    {{.direction.x = 1.0f, .radius = INFINITY}, CAS_ERROR_NOT_FINITE},
};

static const bad_point bad_points[] = {
    {{NAN, 0.0f, 0.0f}, CAS_ERROR_NOT_FINITE},
    {{0.0f, INFINITY, 0.0f}, CAS_ERROR_NOT_FINITE},
    {{0.0f, 0.0f, -1e20f}, CAS_ERROR_RANGE},
};

#endif
