#include "geometry/solid.h"

#define NEVER (-1.0)

// Dividing by the squared length allows a quaternion of any length.
static void set_rotation(solid *body, cas_quat rotation) {
    double x = (double)rotation.x;
    double y = (double)rotation.y;
    double z = (double)rotation.z;
    double w = (double)rotation.w;
    double s = 2.0 / (x * x + y * y + z * z + w * w);
    body->axes[0] = (dvec3){{1.0 - s * (y * y + z * z), s * (x * y + z * w), s * (x * z - y * w)}};
    body->axes[1] = (dvec3){{s * (x * y - z * w), 1.0 - s * (x * x + z * z), s * (y * z + x * w)}};
    body->axes[2] = (dvec3){{s * (x * z + y * w), s * (y * z - x * w), 1.0 - s * (x * x + y * y)}};
}

static void set_segment(solid *body, dvec3 half_span) {
    double length = sqrt(d3_dot(half_span, half_span));
    if (length == 0.0) {
        return;
    }
    dvec3 along = {{half_span.at[0] / length, half_span.at[1] / length, half_span.at[2] / length}};
    dvec3 across = d3_cross(along, body->axes[fabs(along.at[0]) < 0.5 ? 0 : 1]);
    body->axes[0] = along;
    body->axes[1] = d3_scale(across, 1.0 / sqrt(d3_dot(across, across)));
    body->axes[2] = d3_cross(along, body->axes[1]);
    body->half.at[0] = length;
}

solid cas_solid_of(const cas_shape *shape) {
    solid body = {.center = d3_from(shape->a), .axes = {{{1.0, 0.0, 0.0}}, {{0.0, 1.0, 0.0}}, {{0.0, 0.0, 1.0}}}};
    if (shape->kind == CAS_SHAPE_SPHERE) {
        body.radius = (double)shape->radius;
    } else if (shape->kind == CAS_SHAPE_BOX) {
        body.half = d3_from(shape->b);
        set_rotation(&body, shape->rotation);
    } else {
        dvec3 half_span = d3_scale(d3_sub(d3_from(shape->b), body.center), 0.5);
        body.center = d3_step(body.center, half_span, 1.0);
        if (shape->kind == CAS_SHAPE_AABB) {
            body.half = half_span;
        } else {
            body.radius = (double)shape->radius;
            set_segment(&body, half_span);
        }
    }
    return body;
}

// A moving point against one pair of the core's faces.
typedef struct slab {
    double enter;
    double leave;
    double before; // The point's offset at time zero from the face that it enters by,
    double after;  // and from the one that it leaves by.
} slab;

static slab cross_slab(double start, double motion, double half) {
    double face = motion < 0.0 ? -half : half;
    slab crossing = {.before = start + face, .after = start - face};
    if (motion != 0.0) {
        crossing.enter = -crossing.before / motion;
        crossing.leave = -crossing.after / motion;
    } else {
        crossing.enter = start < -half ? DBL_MAX : -DBL_MAX;
        crossing.leave = start > half ? -DBL_MAX : DBL_MAX;
    }
    return crossing;
}

// The first time from `from` to `until` at which offset + time * motion is no longer than `radius`.
static double time_within(dvec3 offset, dvec3 motion, double radius, double from, double until) {
    double speed_squared = d3_dot(motion, motion);
    if (speed_squared == 0.0) {
        return d3_dot(offset, offset) <= radius * radius ? from : NEVER;
    }
    double closest = -d3_dot(offset, motion) / speed_squared;
    dvec3 aside = d3_step(offset, motion, closest);
    double spare = radius * radius - d3_dot(aside, aside);
    if (spare < 0.0) {
        return NEVER;
    }
    double half_chord = sqrt(spare / speed_squared);
    return closest - half_chord <= until && closest + half_chord >= from ? maxd(closest - half_chord, from) : NEVER;
}

// Between the times at which the point crosses the planes of the faces, the same face, edge or corner is nearest, and
// the offset from it is linear in time. There are at most seven such pieces.
static double time_to_rounded_core(const slab slabs[3], dvec3 motion, double radius) {
    double from = 0.0;
    while (from < DBL_MAX) {
        dvec3 offset = {{0.0}};
        dvec3 outside_motion = motion;
        double until = DBL_MAX;
        for (int32_t axis = 0; axis < 3; axis++) {
            if (from < slabs[axis].enter) {
                offset.at[axis] = slabs[axis].before;
                until = mind(until, slabs[axis].enter);
            } else if (from < slabs[axis].leave) {
                outside_motion.at[axis] = 0.0;
                until = mind(until, slabs[axis].leave);
            } else {
                offset.at[axis] = slabs[axis].after;
            }
        }
        double time = time_within(offset, outside_motion, radius, from, until);
        if (time >= 0.0) {
            return time;
        }
        from = until;
    }
    return NEVER;
}

double cas_time_to_core(const solid *body, dvec3 start, dvec3 motion, double radius) {
    slab slabs[3];
    double enter = 0.0;
    double leave = DBL_MAX;
    for (int32_t axis = 0; axis < 3; axis++) {
        slabs[axis] = cross_slab(start.at[axis], motion.at[axis], body->half.at[axis]);
        enter = maxd(slabs[axis].enter, enter);
        leave = mind(slabs[axis].leave, leave);
    }
    if (radius > 0.0) {
        return time_to_rounded_core(slabs, motion, radius);
    }
    return enter <= leave && enter < DBL_MAX ? enter : NEVER;
}
