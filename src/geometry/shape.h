// Shapes and rays inside the library: the checks that they pass at the door, and the tests on those that have passed.
#ifndef CAS_GEOMETRY_SHAPE_H
#define CAS_GEOMETRY_SHAPE_H

#include "base/check.h"

#include <cas/geometry.h>

static inline cas_vec3 v3_abs(cas_vec3 a) {
    return (cas_vec3){fabsf(a.x), fabsf(a.y), fabsf(a.z)};
}

static inline float v3_magnitudes(cas_vec3 a) {
    return fabsf(a.x) + fabsf(a.y) + fabsf(a.z);
}

// As check_vec3(), with one branch for a good point.
static inline cas_status check_point(cas_vec3 point) {
    return v3_magnitudes(point) <= CAS_MAX_LENGTH ? CAS_OK : check_vec3(point);
}

static inline cas_status check_length(float length) {
    cas_status status = check_range(length, 0.0f, CAS_MAX_LENGTH);
    return status == CAS_ERROR_RANGE && length < 0.0f ? CAS_ERROR_SHAPE : status;
}

static inline cas_status check_corners(cas_vec3 low, cas_vec3 high) {
    CAS_TRY(check_point(low));
    CAS_TRY(check_point(high));
    return low.x <= high.x && low.y <= high.y && low.z <= high.z ? CAS_OK : CAS_ERROR_SHAPE;
}

cas_status cas_check_box(const cas_shape *box);

// Looks only at the fields that the shape's kind uses.
static inline cas_status check_shape(const cas_shape *shape) {
    switch (shape->kind) {
    case CAS_SHAPE_AABB:
        return check_corners(shape->a, shape->b);
    case CAS_SHAPE_SPHERE:
        CAS_TRY(check_point(shape->a));
        return check_length(shape->radius);
    case CAS_SHAPE_BOX:
        return cas_check_box(shape);
    case CAS_SHAPE_CAPSULE:
        CAS_TRY(check_point(shape->a));
        CAS_TRY(check_point(shape->b));
        return check_length(shape->radius);
    default:
        return CAS_ERROR_SHAPE;
    }
}

// How far a query looks, which may be infinity.
static inline cas_status check_reach(float distance) {
    if (distance >= 0.0f) {
        return CAS_OK;
    }
    return distance >= -FLT_MAX ? CAS_ERROR_RANGE : CAS_ERROR_NOT_FINITE;
}

static inline cas_status check_cast_flags(uint32_t flags) {
    return flags & ~(uint32_t)CAS_CAST_SKIP_INSIDE ? CAS_ERROR_RANGE : CAS_OK;
}

// Between these squared lengths, a direction can be normalised without overflow or underflow.
#define SHORTEST_DIRECTION_SQUARED 1e-12f
#define LONGEST_DIRECTION_SQUARED 1e30f

// A direction whose squared length is this near to 1 is as good as normalising would make it.
#define UNIT_TOLERANCE (2.0f * FLT_EPSILON)

// Checks a direction outside the limits above, and scales it to within them.
cas_status cas_rescale_direction(cas_vec3 *direction);

static inline cas_status check_cast_extent(cas_vec3 origin, float max_distance, float radius) {
    CAS_TRY(check_point(origin));
    CAS_TRY(check_reach(max_distance));
    return check_range(radius, 0.0f, CAS_MAX_LENGTH);
}

// Checks a ray and copies it with a direction of unit length.
static inline cas_status read_ray(const cas_ray *ray, cas_ray *unit) {
    CAS_TRY(check_cast_extent(ray->origin, ray->max_distance, ray->radius));
    cas_vec3 direction = ray->direction;
    float squared = v3_dot(direction, direction);
    if (!(fabsf(squared - 1.0f) <= UNIT_TOLERANCE)) {
        if (!(squared >= SHORTEST_DIRECTION_SQUARED && squared <= LONGEST_DIRECTION_SQUARED)) {
            cas_vec3 rescaled = direction;
            CAS_TRY(cas_rescale_direction(&rescaled));
            direction = rescaled;
            squared = v3_dot(direction, direction);
        }
        direction = v3_scale(direction, 1.0f / sqrtf(squared));
    }
    *unit = (cas_ray){ray->origin, v3_flush(direction), fabsf(ray->max_distance), ray->radius};
    return CAS_OK;
}

// Casts a ray from read_ray(). Returns false, and leaves `hit` alone, for a miss.
bool cas_cast_at_shape(const cas_shape *shape, const cas_ray *ray, uint32_t flags, cas_hit *hit);

bool cas_shapes_touch(const cas_shape *first, const cas_shape *second);

// The distance from a point to a shape, which is zero from inside, and the shape's nearest point.
float cas_distance_to_shape(const cas_shape *shape, cas_vec3 point, cas_vec3 *nearest);

#endif
