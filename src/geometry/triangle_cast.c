// Rays and swept spheres against one triangle.
//
// A ray is tested in a plane across it, where two triangles get exactly opposite values for the edge that they share
// (Woop, Benthin and Wald, "Watertight Ray/Triangle Intersection", 2013). At a T-junction they share no edge, and
// rounding leaves a crack. So a ray also hits an edge that it misses by no more than that rounding.
#include "geometry/triangle.h"

#define NEVER DBL_MAX

// A sphere that dips into an edge by less than this share of its squared radius only slides past. So one that rests on
// a floor does not catch on the seams.
#define GRAZING_SHARE 1e-9

// The corners as the ray sees them: two coordinates across it, and the distance along it.
static void project_corners(const triangle_face *face, dvec3 origin, dvec3 direction, dvec3 *seen) {
    int32_t z = fabs(direction.at[1]) > fabs(direction.at[0]);
    z = fabs(direction.at[2]) > fabs(direction.at[z]) ? 2 : z;
    int32_t x = next_corner(z);
    int32_t y = next_corner(x);
    double inverse = 1.0 / direction.at[z];
    for (int32_t i = 0; i < 3; i++) {
        dvec3 offset = d3_sub(face->corners[i], origin);
        double along = offset.at[z] * inverse;
        seen[i] = (dvec3){{offset.at[x] - along * direction.at[x], offset.at[y] - along * direction.at[y], along}};
    }
}

static double time_past_edges(const dvec3 *seen, double tolerance) {
    double first = NEVER;
    for (int32_t i = 0; i < 3; i++) {
        dvec3 edge = d3_sub(seen[next_corner(i)], seen[i]);
        double along = -(seen[i].at[0] * edge.at[0] + seen[i].at[1] * edge.at[1]);
        double share = along > 0.0 ? mind(along / (edge.at[0] * edge.at[0] + edge.at[1] * edge.at[1]), 1.0) : 0.0;
        dvec3 nearest = d3_step(seen[i], edge, share);
        if (nearest.at[0] * nearest.at[0] + nearest.at[1] * nearest.at[1] <= tolerance * tolerance) {
            first = mind(first, nearest.at[2]);
        }
    }
    return first;
}

// A ray in the triangle's plane misses it.
static double time_of_ray(const cas_vec3 *corners, dvec3 origin, dvec3 direction) {
    triangle_face face = face_of(corners);
    double approach = d3_dot(face.normal, direction);
    if (approach * approach <= face.minimum) {
        return NEVER;
    }
    dvec3 seen[3];
    project_corners(&face, origin, direction, seen);
    double sides[3];
    for (int32_t i = 0; i < 3; i++) {
        sides[i] = seen[i].at[0] * seen[next_corner(i)].at[1] - seen[i].at[1] * seen[next_corner(i)].at[0];
    }
    bool beside = mind(sides[0], mind(sides[1], sides[2])) < 0.0 && maxd(sides[0], maxd(sides[1], sides[2])) > 0.0;
    double time = beside ? time_past_edges(seen, rounding_of(corners))
                         : d3_dot(face.normal, d3_sub(face.corners[0], origin)) / approach;
    return time >= 0.0 ? fabs(time) : NEVER;
}

// The first time at which offset + time * motion is no longer than `radius`, if it is getting shorter.
static double time_to_radius(dvec3 offset, dvec3 motion, double radius) {
    double closing = -d3_dot(offset, motion);
    if (closing <= 0.0) {
        return NEVER;
    }
    double speed_squared = d3_dot(motion, motion);
    double closest = closing / speed_squared;
    dvec3 aside = d3_step(offset, motion, closest);
    double spare = radius * radius - d3_dot(aside, aside);
    return spare > GRAZING_SHARE * radius * radius ? maxd(closest - sqrt(spare / speed_squared), 0.0) : NEVER;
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
        return NEVER; // A triangle is convex, so a sphere that is not closing in never will.
    }
    if (has_area(&face)) {
        dvec3 normal = d3_unit(face.normal);
        double height = d3_dot(normal, d3_sub(origin, face.corners[0]));
        double closing = d3_dot(normal, direction) * (height > 0.0 ? -1.0 : 1.0);
        double time = closing > 0.0 ? maxd(fabs(height) - radius, 0.0) / closing : NEVER;
        if (time < (double)FLT_MAX && cas_is_over_face(&face, d3_step(origin, direction, time))) {
            return time;
        }
    }
    double first = NEVER;
    for (int32_t i = 0; i < 3; i++) {
        dvec3 edge = d3_sub(face.corners[next_corner(i)], face.corners[i]);
        first = mind(first, time_to_edge(edge, d3_sub(origin, face.corners[i]), direction, radius));
    }
    return first;
}

static double time_of_cast(const cas_vec3 *corners, const cas_ray *ray) {
    dvec3 origin = d3_from(ray->origin);
    dvec3 direction = d3_from(ray->direction);
    return ray->radius > 0.0f ? time_of_sphere(corners, origin, direction, (double)ray->radius)
                              : time_of_ray(corners, origin, direction);
}

float cas_distance_to_triangle(const cas_vec3 *corners, const cas_ray *ray) {
    return (float)mind(time_of_cast(corners, ray), (double)FLT_MAX);
}

cas_hit cas_hit_on_triangle(const cas_vec3 *corners, const cas_ray *ray, float distance) {
    triangle_face face = face_of(corners);
    dvec3 direction = d3_from(ray->direction);
    dvec3 normal = has_area(&face) ? face.normal : (dvec3){{1.0, 0.0, 0.0}};
    if (distance >= 0.0f && d3_dot(normal, direction) > 0.0) {
        normal = d3_sub((dvec3){{0.0}}, normal);
    }
    // A sphere's normal needs the time as it was before rounding.
    double time = ray->radius > 0.0f && distance > 0.0f ? time_of_cast(corners, ray) : maxd((double)distance, 0.0);
    dvec3 point = d3_step(d3_from(ray->origin), direction, time);
    if (ray->radius > 0.0f) {
        dvec3 offset = cas_offset_from_face(&face, point);
        normal = d3_dot(offset, offset) > 0.0 ? offset : normal;
        point = d3_sub(point, offset);
    }
    return (cas_hit){distance < 0.0f ? CAS_HIT_INSIDE : CAS_HIT_SURFACE, maxf(distance, 0.0f), d3_round(point),
                     v3_flush(d3_round(d3_unit(normal)))};
}
