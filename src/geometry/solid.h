// Every shape as one thing: a box with rounded edges, in a frame of its own.
//
// A sphere's core is a point, a capsule's is a segment along the first axis, and boxes have no radius. So each test is
// written once. Solids are in double precision, which keeps millimetres on a floor that is 200 km wide.
#ifndef CAS_GEOMETRY_SOLID_H
#define CAS_GEOMETRY_SOLID_H

#include "geometry/shape.h"

typedef struct dvec3 {
    double at[3];
} dvec3;

typedef struct solid {
    dvec3 center;
    dvec3 axes[3]; // Orthonormal.
    dvec3 half;    // Of the core, along each axis.
    double radius;
} solid;

static inline double clampd(double value, double low, double high) {
    return mind(maxd(value, low), high);
}

static inline dvec3 d3_from(cas_vec3 a) {
    return (dvec3){{(double)a.x, (double)a.y, (double)a.z}};
}

static inline cas_vec3 d3_round(dvec3 a) {
    return (cas_vec3){(float)a.at[0], (float)a.at[1], (float)a.at[2]};
}

static inline dvec3 d3_sub(dvec3 a, dvec3 b) {
    return (dvec3){{a.at[0] - b.at[0], a.at[1] - b.at[1], a.at[2] - b.at[2]}};
}

static inline dvec3 d3_scale(dvec3 a, double scale) {
    return (dvec3){{a.at[0] * scale, a.at[1] * scale, a.at[2] * scale}};
}

static inline dvec3 d3_step(dvec3 from, dvec3 direction, double distance) {
    return d3_sub(from, d3_scale(direction, -distance));
}

static inline double d3_dot(dvec3 a, dvec3 b) {
    return a.at[0] * b.at[0] + a.at[1] * b.at[1] + a.at[2] * b.at[2];
}

static inline dvec3 d3_unit(dvec3 a) {
    double length = sqrt(d3_dot(a, a));
    return (dvec3){{a.at[0] / length, a.at[1] / length, a.at[2] / length}};
}

static inline dvec3 d3_cross(dvec3 a, dvec3 b) {
    return (dvec3){{a.at[1] * b.at[2] - a.at[2] * b.at[1], a.at[2] * b.at[0] - a.at[0] * b.at[2],
                    a.at[0] * b.at[1] - a.at[1] * b.at[0]}};
}

static inline dvec3 direction_in_solid(const solid *body, dvec3 direction) {
    return (dvec3){
        {d3_dot(body->axes[0], direction), d3_dot(body->axes[1], direction), d3_dot(body->axes[2], direction)}};
}

static inline dvec3 point_in_solid(const solid *body, dvec3 point) {
    return direction_in_solid(body, d3_sub(point, body->center));
}

// `from` plus a vector that is given in the solid's frame.
static inline dvec3 step_in_solid(const solid *body, dvec3 from, dvec3 local) {
    for (int32_t axis = 0; axis < 3; axis++) {
        from = d3_step(from, body->axes[axis], local.at[axis]);
    }
    return from;
}

// From the nearest point of the core to a point, both in the solid's frame.
static inline dvec3 offset_from_core(const solid *body, dvec3 local) {
    for (int32_t axis = 0; axis < 3; axis++) {
        local.at[axis] -= clampd(local.at[axis], -body->half.at[axis], body->half.at[axis]);
    }
    return local;
}

// How far the core reaches from its centre along a direction, times the direction's length.
static inline double core_reach(const solid *body, dvec3 direction) {
    dvec3 local = direction_in_solid(body, direction);
    return fabs(local.at[0]) * body->half.at[0] + fabs(local.at[1]) * body->half.at[1] +
           fabs(local.at[2]) * body->half.at[2];
}

static inline bool spheres_touch(cas_vec3 center, float radius, cas_vec3 other_center, float other_radius) {
    dvec3 offset = d3_sub(d3_from(center), d3_from(other_center));
    double reach = (double)radius + (double)other_radius;
    return d3_dot(offset, offset) <= reach * reach;
}

solid cas_solid_of(const cas_shape *shape);

// The first time, from zero on, at which a point that moves in the solid's frame is within `radius` of the core.
// It is negative if there is none.
double cas_time_to_core(const solid *body, dvec3 start, dvec3 motion, double radius);

#endif
