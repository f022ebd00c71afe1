// Swept spheres against one triangle, and rays against its edges.
#include "geometry/triangle_cast.h"

// A sphere that dips into an edge by less than this share of its squared radius only slides past. So one that rests on
// a floor does not catch on the seams.
#define GRAZING_SHARE 1e-9

// What the arithmetic here may be off by, as a share of the distance to the triangle.
#define ARITHMETIC_SHARE 1e-14

double cas_time_past_edges(const cas_vec3 *corners, const cas_ray *ray) {
    dvec3 origin = d3_from(ray->origin);
    dvec3 direction = d3_from(ray->direction);
    dvec3 aside[3]; // From the ray's line to each corner.
    double along[3];
    for (int32_t i = 0; i < 3; i++) {
        dvec3 offset = d3_sub(d3_from(corners[i]), origin);
        along[i] = d3_dot(offset, direction) / d3_dot(direction, direction);
        aside[i] = d3_sub(offset, d3_scale(direction, along[i]));
    }
    double tolerance = rounding_of(corners) + ARITHMETIC_SHARE * fabs(along[0]);
    double first = NO_TIME;
    for (int32_t i = 0; i < 3; i++) {
        dvec3 edge = d3_sub(aside[next_corner(i)], aside[i]);
        double closing = -d3_dot(aside[i], edge);
        double share = closing > 0.0 ? mind(closing / d3_dot(edge, edge), 1.0) : 0.0;
        dvec3 nearest = d3_step(aside[i], edge, share);
        if (d3_dot(nearest, nearest) <= tolerance * tolerance) {
            first = mind(first, along[i] + share * (along[next_corner(i)] - along[i]));
        }
    }
    return first;
}

// The first time at which offset + time * motion is no longer than `radius`, if it is getting shorter.
static double time_to_radius(dvec3 offset, dvec3 motion, double radius) {
    double closing = -d3_dot(offset, motion);
    if (closing <= 0.0) {
        return NO_TIME;
    }
    double speed_squared = d3_dot(motion, motion);
    double closest = closing / speed_squared;
    dvec3 aside = d3_step(offset, motion, closest);
    double spare = radius * radius - d3_dot(aside, aside);
    return spare > GRAZING_SHARE * radius * radius ? maxd(closest - sqrt(spare / speed_squared), 0.0) : NO_TIME;
}

// Against the side of an edge, and the corner that it starts from. `offset` is from there to the sphere.
static double time_to_edge(dvec3 edge, dvec3 offset, dvec3 direction, double radius) {
    double to_corner = time_to_radius(offset, direction, radius);
    double length_squared = d3_dot(edge, edge);
    if (length_squared == 0.0) {
        return to_corner;
    }
    double share = d3_dot(offset, edge) / length_squared;
    double rate = d3_dot(direction, edge) / length_squared;
    double time = time_to_radius(d3_step(offset, edge, -share), d3_sub(direction, d3_scale(edge, rate)), radius);
    return time < to_corner && share + time * rate >= 0.0 && share + time * rate <= 1.0 ? time : to_corner;
}

static double time_of_sphere(const cas_vec3 *corners, dvec3 origin, dvec3 direction, double radius) {
    triangle_face face = face_of(corners);
    dvec3 offset = cas_offset_from_face(&face, origin);
    double gap = sqrt(d3_dot(offset, offset)) - radius;
    if (gap < 0.0) {
        return mind(gap, -(double)FLT_MIN);
    }
    if (d3_dot(offset, direction) >= 0.0) {
        return NO_TIME; // A triangle is convex, so a sphere that is not closing in never will.
    }
    if (has_area(&face)) {
        dvec3 normal = d3_unit(face.normal);
        double height = d3_dot(normal, d3_sub(origin, face.corners[0]));
        double closing = d3_dot(normal, direction) * (height > 0.0 ? -1.0 : 1.0);
        double time = closing > 0.0 ? maxd(fabs(height) - radius, 0.0) / closing : NO_TIME;
        if (time < (double)FLT_MAX && cas_is_over_face(&face, d3_step(origin, direction, time))) {
            return time;
        }
    }
    double first = NO_TIME;
    for (int32_t i = 0; i < 3; i++) {
        dvec3 edge = d3_sub(face.corners[next_corner(i)], face.corners[i]);
        first = mind(first, time_to_edge(edge, d3_sub(origin, face.corners[i]), direction, radius));
    }
    return first;
}

float cas_sweep_to_triangle(const cas_vec3 *corners, const cas_ray *ray) {
    double time = time_of_sphere(corners, d3_from(ray->origin), d3_from(ray->direction), (double)ray->radius);
    return (float)mind(time, (double)FLT_MAX);
}

cas_hit cas_sweep_hit_on_triangle(const cas_vec3 *corners, const cas_ray *ray, float distance) {
    triangle_face face = face_of(corners);
    dvec3 origin = d3_from(ray->origin);
    dvec3 direction = d3_from(ray->direction);
    // The normal needs the time as it was before rounding.
    double time =
        distance > 0.0f ? time_of_sphere(corners, origin, direction, (double)ray->radius) : maxd((double)distance, 0.0);
    dvec3 center = d3_step(origin, direction, time);
    dvec3 offset = cas_offset_from_face(&face, center);
    dvec3 normal = has_area(&face) ? face.normal : (dvec3){{1.0, 0.0, 0.0}};
    normal = distance >= 0.0f ? facing_against(normal, direction) : normal;
    return (cas_hit){distance < 0.0f ? CAS_HIT_INSIDE : CAS_HIT_SURFACE, maxf(distance, 0.0f),
                     d3_round(d3_sub(center, offset)), unit_normal(d3_dot(offset, offset) > 0.0 ? offset : normal)};
}
