// The line touches the shape where its middle is in their Minkowski sum. That is convex, so there is one span.
#include "geometry/upright_span.h"

#include "geometry/solid.h"

#define LEAST_SINE_SQUARED 1e-12 // Axes that are nearer to upright than this span no plane with the line.

typedef struct double_span {
    double enter;
    double leave;
} double_span;

static const double_span no_span = {1.0, 0.0};

static double_span clip_to_slab(double_span within, const solid *box, const upright_sweep *sweep, dvec3 normal) {
    double upright = d3_dot(normal, d3_from(sweep->up));
    double level = sqrt(maxd(d3_dot(normal, normal) - upright * upright, 0.0));
    double half = core_reach(box, normal) + (double)sweep->half_height * fabs(upright) + (double)sweep->rim * level;
    double start = d3_dot(normal, d3_sub(d3_from(sweep->from), box->center));
    double motion = d3_dot(normal, d3_sub(d3_from(sweep->to), d3_from(sweep->from)));
    if (motion == 0.0) {
        return fabs(start) <= half ? within : no_span;
    }
    double first = (-half - start) / motion;
    double second = (half - start) / motion;
    return (double_span){maxd(within.enter, mind(first, second)), mind(within.leave, maxd(first, second))};
}

// The sum has the box's faces, and a pair for each axis that is swept upwards.
static double_span span_in_box(const solid *box, const upright_sweep *sweep) {
    double_span within = {0.0, 1.0};
    for (int32_t axis = 0; axis < 3; axis++) {
        within = clip_to_slab(within, box, sweep, box->axes[axis]);
        within = clip_to_slab(within, box, sweep, d3_cross(box->axes[axis], d3_from(sweep->up)));
    }
    return within;
}

static double_span hull(double_span first, double_span second) {
    if (first.leave < first.enter || second.leave < second.enter) {
        return first.leave < first.enter ? second : first;
    }
    return (double_span){mind(first.enter, second.enter), maxd(first.leave, second.leave)};
}

// For the line's middle, and a capsule that is moved by an offset.
static double_span span_in_capsule(solid capsule, dvec3 offset, const upright_sweep *sweep) {
    capsule.center = d3_step(capsule.center, offset, 1.0);
    dvec3 from = point_in_solid(&capsule, d3_from(sweep->from));
    dvec3 to = point_in_solid(&capsule, d3_from(sweep->to));
    double radius = capsule.radius + (double)sweep->rim;
    double enter = cas_time_to_core(&capsule, from, d3_sub(to, from), radius);
    if (enter < 0.0 || enter > 1.0) {
        return no_span;
    }
    return (double_span){enter, maxd(1.0 - maxd(cas_time_to_core(&capsule, to, d3_sub(from, to), radius), 0.0), enter)};
}

// The sum is a parallelogram with a thickness, and a capsule along each of its edges.
static double_span span_in_rounded(const solid *body, const upright_sweep *sweep) {
    dvec3 up = d3_from(sweep->up);
    dvec3 east = {{up.at[1], up.at[2], up.at[0]}}; // Up is along one of the world's axes.
    const solid upright = {
        body->center, {up, east, d3_cross(up, east)}, {{(double)sweep->half_height, 0.0, 0.0}}, body->radius};
    double_span within = span_in_capsule(upright, d3_scale(body->axes[0], body->half.at[0]), sweep);
    if (body->half.at[0] == 0.0) {
        return within;
    }
    within = hull(within, span_in_capsule(upright, d3_scale(body->axes[0], -body->half.at[0]), sweep));
    within = hull(within, span_in_capsule(*body, d3_scale(up, (double)sweep->half_height), sweep));
    within = hull(within, span_in_capsule(*body, d3_scale(up, -(double)sweep->half_height), sweep));
    dvec3 normal = d3_cross(body->axes[0], up);
    if (d3_dot(normal, normal) < LEAST_SINE_SQUARED) {
        return within;
    }
    normal = d3_scale(normal, 1.0 / sqrt(d3_dot(normal, normal)));
    const solid plate = {body->center,
                         {body->axes[0], normal, d3_cross(body->axes[0], normal)},
                         {{body->half.at[0], body->radius, 0.0}},
                         0.0};
    return hull(within, span_in_box(&plate, sweep));
}

span cas_upright_span(const cas_shape *shape, const upright_sweep *sweep) {
    solid body = cas_solid_of(shape);
    bool is_box = shape->kind == CAS_SHAPE_AABB || shape->kind == CAS_SHAPE_BOX;
    double_span within = is_box ? span_in_box(&body, sweep) : span_in_rounded(&body, sweep);
    within = within.leave < within.enter ? no_span : within;
    return (span){flush_tiny((float)within.enter), flush_tiny((float)within.leave)};
}
