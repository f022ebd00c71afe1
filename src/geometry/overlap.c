// Overlaps between shapes, and the distance from a point to a shape.
#include "geometry/solid.h"

// Edges are parallel if the squared sine between them is below this. Their cross product is then only rounding.
#define PARALLEL_SINE_SQUARED 1e-16

static bool is_round(const cas_shape *shape) {
    return shape->kind == CAS_SHAPE_SPHERE || shape->kind == CAS_SHAPE_CAPSULE;
}

// A capsule is its sphere swept from one end to the other.
static bool round_touches(const cas_shape *round, const cas_shape *other) {
    solid body = cas_solid_of(other);
    dvec3 start = point_in_solid(&body, d3_from(round->a));
    double radius = body.radius + (double)round->radius;
    if (round->kind == CAS_SHAPE_SPHERE) {
        dvec3 offset = offset_from_core(&body, start);
        return d3_dot(offset, offset) <= radius * radius;
    }
    dvec3 motion = direction_in_solid(&body, d3_sub(d3_from(round->b), d3_from(round->a)));
    double time = cas_time_to_core(&body, start, motion, radius);
    return time >= 0.0 && time <= 1.0;
}

static bool separates(dvec3 axis, const solid *first, const solid *second) {
    return fabs(d3_dot(axis, d3_sub(second->center, first->center))) >
           core_reach(first, axis) + core_reach(second, axis);
}

// The separating axis test (Gottschalk, Lin and Manocha, "OBBTree", 1996).
static bool boxes_touch(const cas_shape *first_shape, const cas_shape *second_shape) {
    solid first = cas_solid_of(first_shape);
    solid second = cas_solid_of(second_shape);
    for (int32_t i = 0; i < 3; i++) {
        if (separates(first.axes[i], &first, &second) || separates(second.axes[i], &first, &second)) {
            return false;
        }
        for (int32_t j = 0; j < 3; j++) {
            dvec3 axis = d3_cross(first.axes[i], second.axes[j]);
            if (d3_dot(axis, axis) > PARALLEL_SINE_SQUARED && separates(axis, &first, &second)) {
                return false;
            }
        }
    }
    return true;
}

bool cas_shapes_touch(const cas_shape *first, const cas_shape *second) {
    if (first->kind == CAS_SHAPE_AABB && second->kind == CAS_SHAPE_AABB) {
        return first->a.x <= second->b.x && first->a.y <= second->b.y && first->a.z <= second->b.z &&
               second->a.x <= first->b.x && second->a.y <= first->b.y && second->a.z <= first->b.z;
    }
    if (first->kind == CAS_SHAPE_SPHERE && second->kind == CAS_SHAPE_SPHERE) {
        return spheres_touch(first->a, first->radius, second->a, second->radius);
    }
    if (is_round(first) && second->kind != CAS_SHAPE_SPHERE) {
        return round_touches(first, second);
    }
    return is_round(second) ? round_touches(second, first) : boxes_touch(first, second);
}

float cas_distance_to_shape(const cas_shape *shape, cas_vec3 point, cas_vec3 *nearest) {
    solid body = cas_solid_of(shape);
    dvec3 offset = offset_from_core(&body, point_in_solid(&body, d3_from(point)));
    double length = sqrt(d3_dot(offset, offset));
    if (length <= body.radius) {
        *nearest = point;
        return 0.0f;
    }
    *nearest = d3_round(step_in_solid(&body, d3_from(point), d3_scale(offset, body.radius / length - 1.0)));
    return (float)(length - body.radius);
}

cas_status cas_shape_overlap(const cas_shape *first, const cas_shape *second, int32_t *overlap) {
    if (!first || !second || !overlap) {
        return CAS_ERROR_NULL;
    }
    CAS_TRY(check_shape(first));
    CAS_TRY(check_shape(second));
    *overlap = cas_shapes_touch(first, second);
    return CAS_OK;
}
