// Random triangles, and a distance to them that shares no code with the library.
#ifndef CAS_TESTS_GEOMETRY_TRIANGLES_H
#define CAS_TESTS_GEOMETRY_TRIANGLES_H

#include "geometry/shapes.h"

// About one in four is a sliver, a segment or a point.
static inline void random_triangle(uint64_t *random, float spread, float size, cas_vec3 *corners) {
    cas_vec3 center = random_point(random, -spread, spread);
    for (int32_t i = 0; i < 3; i++) {
        corners[i] = v3_add(center, random_point(random, -size, size));
    }
    int32_t flaw = random_below(random, 16);
    if (flaw < 2) {
        corners[2] = v3_step(corners[0], v3_sub(corners[1], corners[0]), 0.25f);
        corners[2].y += 1e-5f * (float)flaw;
    } else if (flaw < 4) {
        corners[2] = corners[0];
        corners[1] = corners[flaw - 2];
    }
}

static inline float distance_to_segment(cas_vec3 start, cas_vec3 end, cas_vec3 point) {
    cas_shape segment = cas_shape_capsule(start, end, 0.0f);
    return signed_distance(&segment, point);
}

static inline double exact_dot(cas_vec3 a, cas_vec3 b) {
    return (double)a.x * (double)b.x + (double)a.y * (double)b.y + (double)a.z * (double)b.z;
}

// The nearest point is on an edge, or else it is the least-squares solution in the plane.
static inline float distance_to_triangle(const cas_vec3 *corners, cas_vec3 point) {
    float least = FLT_MAX;
    for (int32_t i = 0; i < 3; i++) {
        least = minf(least, distance_to_segment(corners[i], corners[(i + 1) % 3], point));
    }
    cas_vec3 a = v3_sub(corners[1], corners[0]);
    cas_vec3 b = v3_sub(corners[2], corners[0]);
    cas_vec3 to = v3_sub(point, corners[0]);
    double whole = exact_dot(a, a) * exact_dot(b, b) - exact_dot(a, b) * exact_dot(a, b);
    double u = exact_dot(to, a) * exact_dot(b, b) - exact_dot(to, b) * exact_dot(a, b);
    double v = exact_dot(to, b) * exact_dot(a, a) - exact_dot(to, a) * exact_dot(a, b);
    if (whole > 0.0 && u >= 0.0 && v >= 0.0 && u + v <= whole) {
        least = minf(least, v3_length(v3_step(v3_step(to, a, (float)(-u / whole)), b, (float)(-v / whole))));
    }
    return least;
}

// By ternary search. The distance is convex along a segment.
static inline float segment_to_triangle(const cas_vec3 *corners, cas_vec3 start, cas_vec3 end) {
    for (int32_t round = 0; round < 40; round++) {
        cas_vec3 third = v3_scale(v3_sub(end, start), 1.0f / 3.0f);
        if (distance_to_triangle(corners, v3_add(start, third)) < distance_to_triangle(corners, v3_sub(end, third))) {
            end = v3_sub(end, third);
        } else {
            start = v3_add(start, third);
        }
    }
    return distance_to_triangle(corners, start);
}

#endif
