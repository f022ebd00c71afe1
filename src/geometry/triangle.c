// The distance from a point to a triangle, and overlaps with shapes and other triangles.
#include "geometry/triangle.h"

// Things touch if the gap is below this share of their coordinates, which is only the rounding of doubles.
#define TOUCHING_SHARE 1e-14

static double squared(dvec3 a) {
    return d3_dot(a, a);
}

static dvec3 offset_from_segment(dvec3 start, dvec3 end, dvec3 point) {
    dvec3 span = d3_sub(end, start);
    dvec3 offset = d3_sub(point, start);
    double along = d3_dot(offset, span);
    if (along <= 0.0) {
        return offset;
    }
    return along >= squared(span) ? d3_sub(point, end) : d3_step(offset, span, -along / squared(span));
}

bool cas_is_over_face(const triangle_face *face, dvec3 point) {
    for (int32_t i = 0; i < 3; i++) {
        dvec3 edge = d3_sub(face->corners[next_corner(i)], face->corners[i]);
        if (d3_dot(d3_cross(edge, d3_sub(point, face->corners[i])), face->normal) < 0.0) {
            return false;
        }
    }
    return true;
}

dvec3 cas_offset_from_face(const triangle_face *face, dvec3 point) {
    if (has_area(face) && cas_is_over_face(face, point)) {
        dvec3 normal = d3_unit(face->normal);
        return d3_scale(normal, d3_dot(d3_sub(point, face->corners[0]), normal));
    }
    dvec3 least = offset_from_segment(face->corners[2], face->corners[0], point);
    for (int32_t i = 0; i < 2; i++) {
        dvec3 offset = offset_from_segment(face->corners[i], face->corners[i + 1], point);
        least = squared(offset) < squared(least) ? offset : least;
    }
    return least;
}

// The point of a segment that is nearest to the line through an edge. If they are parallel, any will do.
static dvec3 nearest_to_line(dvec3 start, dvec3 end, dvec3 on_line, dvec3 edge) {
    dvec3 span = d3_sub(end, start);
    dvec3 across = d3_cross(span, edge);
    double along = d3_dot(d3_cross(d3_sub(on_line, start), edge), across);
    return along <= 0.0 ? start : d3_step(start, span, mind(along / squared(across), 1.0));
}

// The segment's nearest point is an end, where it crosses the plane, or where it passes an edge or a corner.
static bool segment_is_within(const triangle_face *face, dvec3 start, dvec3 end, double reach) {
    dvec3 candidates[6] = {start, end};
    int32_t count = 2;
    double before = d3_dot(d3_sub(start, face->corners[0]), face->normal);
    double after = d3_dot(d3_sub(end, face->corners[0]), face->normal);
    if ((before < 0.0) != (after < 0.0)) {
        candidates[count++] = d3_step(start, d3_sub(end, start), before / (before - after));
    }
    reach += TOUCHING_SHARE * sqrt(squared(start) + squared(end) + squared(face->corners[0]));
    for (int32_t i = 0; i < 3; i++) {
        dvec3 corner = face->corners[i];
        if (squared(offset_from_segment(start, end, corner)) <= reach * reach) {
            return true;
        }
        candidates[count++] = nearest_to_line(start, end, corner, d3_sub(face->corners[next_corner(i)], corner));
    }
    for (int32_t i = 0; i < count; i++) {
        if (squared(cas_offset_from_face(face, candidates[i])) <= reach * reach) {
            return true;
        }
    }
    return false;
}

// The corners and the axis are in the box's frame.
static bool separates_from_box(dvec3 axis, const dvec3 *corners, dvec3 half) {
    double reach = fabs(axis.at[0]) * half.at[0] + fabs(axis.at[1]) * half.at[1] + fabs(axis.at[2]) * half.at[2];
    double along[] = {d3_dot(axis, corners[0]), d3_dot(axis, corners[1]), d3_dot(axis, corners[2])};
    return mind(along[0], mind(along[1], along[2])) > reach || maxd(along[0], maxd(along[1], along[2])) < -reach;
}

// The separating axis test (Akenine-Moller, "Fast 3D Triangle-Box Overlap Testing", 2001).
static bool touches_box(const cas_vec3 *corners, const solid *box) {
    dvec3 local[3];
    for (int32_t i = 0; i < 3; i++) {
        local[i] = point_in_solid(box, d3_from(corners[i]));
    }
    for (int32_t axis = 0; axis < 3; axis++) {
        dvec3 side = {{0.0}};
        side.at[axis] = 1.0;
        if (separates_from_box(side, local, box->half)) {
            return false;
        }
        for (int32_t i = 0; i < 3; i++) {
            if (separates_from_box(d3_cross(side, d3_sub(local[next_corner(i)], local[i])), local, box->half)) {
                return false;
            }
        }
    }
    return !separates_from_box(d3_cross(d3_sub(local[1], local[0]), d3_sub(local[2], local[0])), local, box->half);
}

bool cas_triangle_touches_shape(const cas_vec3 *corners, const cas_shape *shape, const solid *body) {
    if (shape->kind == CAS_SHAPE_AABB || shape->kind == CAS_SHAPE_BOX) {
        return touches_box(corners, body);
    }
    triangle_face face = face_of(corners);
    if (shape->kind == CAS_SHAPE_SPHERE) {
        return squared(cas_offset_from_face(&face, body->center)) <= body->radius * body->radius;
    }
    return segment_is_within(&face, d3_from(shape->a), d3_from(shape->b), body->radius);
}

// Whether the other triangle is wholly to one side of this one's plane.
static bool is_to_one_side(const triangle_face *face, const triangle_face *other) {
    int32_t sides = 0;
    for (int32_t i = 0; i < 3; i++) {
        dvec3 offset = d3_sub(other->corners[i], face->corners[0]);
        double height = d3_dot(offset, face->normal);
        if (height * height > face->minimum * squared(offset)) {
            sides += height > 0.0 ? 1 : -1;
        }
    }
    return sides == 3 || sides == -3;
}

// If two triangles touch, an edge of one touches the other.
bool cas_triangles_touch(const cas_vec3 *first, const cas_vec3 *second) {
    triangle_face one = face_of(first);
    triangle_face other = face_of(second);
    if (is_to_one_side(&one, &other) || is_to_one_side(&other, &one)) {
        return false;
    }
    for (int32_t i = 0; i < 3; i++) {
        if (segment_is_within(&one, other.corners[i], other.corners[next_corner(i)], 0.0) ||
            segment_is_within(&other, one.corners[i], one.corners[next_corner(i)], 0.0)) {
            return true;
        }
    }
    return false;
}
