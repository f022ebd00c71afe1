// Tests on one triangle, which is three corners and counts from both sides. It may be a sliver or have no area at all.
// Like solids, the tests are in double precision.
#ifndef CAS_GEOMETRY_TRIANGLE_H
#define CAS_GEOMETRY_TRIANGLE_H

#include "geometry/solid.h"

// Below this squared sine between two edges, a triangle has no plane to speak of and is only its edges.
#define LEAST_SINE_SQUARED 1e-20

typedef struct triangle_face {
    dvec3 corners[3];
    dvec3 normal;   // By the right-hand rule, and twice as long as the area.
    double minimum; // The squared length that the normal must exceed to mean anything.
} triangle_face;

static inline triangle_face face_of(const cas_vec3 *corners) {
    triangle_face face = {.corners = {d3_from(corners[0]), d3_from(corners[1]), d3_from(corners[2])}};
    dvec3 first = d3_sub(face.corners[1], face.corners[0]);
    dvec3 second = d3_sub(face.corners[2], face.corners[0]);
    face.normal = d3_cross(first, second);
    face.minimum = LEAST_SINE_SQUARED * d3_dot(first, first) * d3_dot(second, second);
    return face;
}

static inline bool has_area(const triangle_face *face) {
    return d3_dot(face->normal, face->normal) > face->minimum;
}

static inline int32_t next_corner(int32_t corner) {
    return corner == 2 ? 0 : corner + 1;
}

// How far rounding its corners to floats may have moved a triangle.
static inline double rounding_of(const cas_vec3 *corners) {
    return (double)(FLT_EPSILON *
                    maxf(v3_magnitudes(corners[0]), maxf(v3_magnitudes(corners[1]), v3_magnitudes(corners[2]))));
}

// Whether a point is straight above or below a triangle that has an area.
bool cas_is_over_face(const triangle_face *face, dvec3 point);

// From the nearest point of a triangle to a point.
dvec3 cas_offset_from_face(const triangle_face *face, dvec3 point);

// `body` is the shape's solid.
bool cas_triangle_touches_shape(const cas_vec3 *corners, const cas_shape *shape, const solid *body);

bool cas_triangles_touch(const cas_vec3 *first, const cas_vec3 *second);

#endif
