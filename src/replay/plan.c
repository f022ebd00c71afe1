#include "replay/plan.h"

#include "replay/vec3.h"

#include <math.h>

#define ANGLE_UNITS 1e4 // In a radian.

static bool is_y_up(replay_plan plan) {
    return plan.axes == CAS_AXES_Y_UP_RIGHT_HANDED || plan.axes == CAS_AXES_Y_UP_LEFT_HANDED;
}

cas_vec3 replay_plan_up(replay_plan plan) {
    return is_y_up(plan) ? (cas_vec3){0, 1, 0} : (cas_vec3){0, 0, 1};
}

plan_point replay_plan_point(replay_plan plan, cas_vec3 point) {
    bool points_down_the_page = plan.axes == CAS_AXES_Y_UP_RIGHT_HANDED || plan.axes == CAS_AXES_Z_UP_LEFT_HANDED;
    double second = (double)(is_y_up(plan) ? point.z : point.y);
    return (plan_point){plan.scale * (double)point.x, plan.scale * (points_down_the_page ? -second : second)};
}

plan_spot replay_plan_spot(replay_plan plan, cas_vec3 point) {
    plan_point flat = replay_plan_point(plan, point);
    double height = plan.scale * (double)(is_y_up(plan) ? point.y : point.z);
    return (plan_spot){round(flat.x), round(flat.y), round(height)};
}

double replay_plan_angle(replay_plan plan, cas_vec3 direction) {
    plan_point flat = replay_plan_point(plan, direction);
    return atan2(flat.y, flat.x);
}

// A box's own three axes: the columns of its rotation's matrix.
static void box_axes(cas_quat q, cas_vec3 axes[3]) {
    float s = 2 / (q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w);
    axes[0] = (cas_vec3){1 - s * (q.y * q.y + q.z * q.z), s * (q.x * q.y + q.w * q.z), s * (q.x * q.z - q.w * q.y)};
    axes[1] = (cas_vec3){s * (q.x * q.y - q.w * q.z), 1 - s * (q.x * q.x + q.z * q.z), s * (q.y * q.z + q.w * q.x)};
    axes[2] = (cas_vec3){s * (q.x * q.z + q.w * q.y), s * (q.y * q.z - q.w * q.x), 1 - s * (q.x * q.x + q.y * q.y)};
}

// The rectangle lies along the edge that looks longest from above.
static plan_outline box_outline(replay_plan plan, const cas_shape *box) {
    cas_vec3 axes[3];
    box_axes(box->rotation, axes);
    const double extents[3] = {(double)box->b.x, (double)box->b.y, (double)box->b.z};
    plan_outline outline = {.exists = true, .center = replay_plan_point(plan, box->a)};
    plan_point edges[3];
    double longest = 0;
    for (int32_t i = 0; i < 3; i++) {
        plan_point axis = replay_plan_point(plan, axes[i]);
        edges[i] = (plan_point){axis.x * extents[i], axis.y * extents[i]};
        if (hypot(edges[i].x, edges[i].y) > longest) {
            longest = hypot(edges[i].x, edges[i].y);
            outline.angle = atan2(edges[i].y, edges[i].x);
        }
    }
    plan_point along = {cos(outline.angle), sin(outline.angle)};
    for (int32_t i = 0; i < 3; i++) {
        outline.half.x += fabs(edges[i].x * along.x + edges[i].y * along.y);
        outline.half.y += fabs(edges[i].y * along.x - edges[i].x * along.y);
    }
    return outline;
}

plan_outline replay_plan_outline(replay_plan plan, const cas_shape *shape) {
    plan_point a = replay_plan_point(plan, shape->a);
    plan_point b = replay_plan_point(plan, shape->b);
    plan_point middle = {(a.x + b.x) / 2, (a.y + b.y) / 2};
    plan_point half = {(b.x - a.x) / 2, (b.y - a.y) / 2};
    double radius = plan.scale * (double)shape->radius;
    switch (shape->kind) {
    case CAS_SHAPE_AABB:
        return (plan_outline){true, middle, {fabs(half.x), fabs(half.y)}, 0, 0};
    case CAS_SHAPE_SPHERE:
        return (plan_outline){true, a, {0, 0}, 0, radius};
    case CAS_SHAPE_CAPSULE:
        return (plan_outline){true, middle, {hypot(half.x, half.y), 0}, atan2(half.y, half.x), radius};
    default:
        return box_outline(plan, shape);
    }
}

plan_span replay_plan_heights(replay_plan plan, const cas_shape *shape) {
    cas_vec3 up = replay_plan_up(plan);
    float first = dot(shape->a, up);
    float second = shape->kind == CAS_SHAPE_AABB || shape->kind == CAS_SHAPE_CAPSULE ? dot(shape->b, up) : first;
    float reach = shape->kind == CAS_SHAPE_AABB ? 0 : shape->radius;
    if (shape->kind == CAS_SHAPE_BOX) {
        cas_vec3 axes[3];
        box_axes(shape->rotation, axes);
        reach = dot(shape->b, (cas_vec3){fabsf(dot(axes[0], up)), fabsf(dot(axes[1], up)), fabsf(dot(axes[2], up))});
    }
    return (plan_span){plan.scale * (double)(fminf(first, second) - reach),
                       plan.scale * (double)(fmaxf(first, second) + reach)};
}

void replay_put_point(replay_tape *tape, plan_point point) {
    replay_put(tape, point.x);
    replay_put(tape, point.y);
}

void replay_put_spot(replay_tape *tape, plan_spot spot) {
    replay_put_point(tape, (plan_point){spot.x, spot.y});
    replay_put(tape, spot.z);
}

void replay_put_outline(replay_tape *tape, const plan_outline *outline) {
    replay_put_point(tape, outline->center);
    replay_put_point(tape, outline->half);
    replay_put_angle(tape, outline->angle);
    replay_put(tape, outline->radius);
}

void replay_put_angle(replay_tape *tape, double angle) {
    replay_put(tape, angle * ANGLE_UNITS);
}
