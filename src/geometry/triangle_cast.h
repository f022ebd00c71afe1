// Rays and swept spheres against one triangle. What nearly every ray needs is inline, for the kernels.
//
// A ray also hits an edge that it misses by no more than rounding. That seals the edges that triangles share, and also
// T-junctions, where they share none and rounding the corners to floats leaves a real crack.
#ifndef CAS_GEOMETRY_TRIANGLE_CAST_H
#define CAS_GEOMETRY_TRIANGLE_CAST_H

#include "geometry/triangle.h"

#define NO_TIME DBL_MAX

// When a line first passes within rounding of an edge, or NO_TIME.
double cas_time_past_edges(const cas_vec3 *corners, const cas_ray *ray);

// The last two functions here, for a ray that has a radius.
float cas_sweep_to_triangle(const cas_vec3 *corners, const cas_ray *ray);
cas_hit cas_sweep_hit_on_triangle(const cas_vec3 *corners, const cas_ray *ray, float distance);

// Moller and Trumbore, "Fast, Minimum Storage Ray/Triangle Intersection", 1997. A ray in the triangle's plane misses
// it.
static inline double time_of_ray(const cas_vec3 *corners, const cas_ray *ray) {
    dvec3 direction = d3_from(ray->direction);
    triangle_face face = face_of(corners);
    double approach = d3_dot(face.normal, direction);
    if (approach * approach <= face.minimum) {
        return NO_TIME;
    }
    dvec3 offset = d3_sub(face.corners[0], d3_from(ray->origin));
    dvec3 moment = d3_cross(offset, direction);
    double first = d3_dot(moment, d3_sub(face.corners[2], face.corners[0])) * approach;
    double second = d3_dot(moment, d3_sub(face.corners[0], face.corners[1])) * approach;
    bool pierces = mind(mind(first, second), approach * approach - first - second) >= 0.0;
    double time = pierces ? d3_dot(face.normal, offset) / approach : cas_time_past_edges(corners, ray);
    return time >= 0.0 ? fabs(time) : NO_TIME;
}

static inline dvec3 facing_against(dvec3 normal, dvec3 direction) {
    return d3_scale(normal, copysign(1.0, -d3_dot(normal, direction)));
}

static inline cas_vec3 unit_normal(dvec3 normal) {
    return v3_flush(d3_round(d3_scale(normal, 1.0 / sqrt(d3_dot(normal, normal)))));
}

// How far a ray from read_ray() goes before it meets a triangle, or FLT_MAX if it never does. For a sphere that starts
// in the triangle, it is minus the depth.
static inline float triangle_cast_distance(const cas_vec3 *corners, const cas_ray *ray) {
    return ray->radius > 0.0f ? cas_sweep_to_triangle(corners, ray)
                              : (float)mind(time_of_ray(corners, ray), (double)FLT_MAX);
}

// The hit of a cast for which that gave this distance. A ray without a radius hits only triangles that have an area.
static inline cas_hit triangle_cast_hit(const cas_vec3 *corners, const cas_ray *ray, float distance) {
    if (ray->radius > 0.0f) {
        return cas_sweep_hit_on_triangle(corners, ray, distance);
    }
    dvec3 direction = d3_from(ray->direction);
    return (cas_hit){CAS_HIT_SURFACE, distance, d3_round(d3_step(d3_from(ray->origin), direction, (double)distance)),
                     unit_normal(facing_against(face_of(corners).normal, direction))};
}

#endif
