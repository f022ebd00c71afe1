// Casts and overlap tests on an upright cylinder.
//
// The signed distance to a convex body is a convex function along any line. So Newton's method comes to the first
// contact from outside and never overshoots, and a line along which the distance has stopped falling has missed. That
// one rule covers the side, the caps, and the torus that a sphere meets at the rim.
#include "geometry/cylinder.h"

#include "base/axes.h"
#include "geometry/solid.h"

#define NEVER (-1.0)
#define CONTACT_SHARE 1e-10 // Of the sizes and distances in a cast. A smaller gap is contact.

enum { MAX_NEWTON_STEPS = 64 }; // A graze halves its way at each, and anything else takes two or three.
enum { UP = 2, BOX_CORNERS = 8, MAX_CLIPPED_CORNERS = 8 };

// The cylinder's own frame has its origin at the foot, and the height last.
static dvec3 upright(int32_t axes, cas_vec3 direction) {
    vec2 ground = axes_ground(axes, direction);
    return d3_from((cas_vec3){ground.x, ground.y, axes_height(axes, direction)});
}

static dvec3 point_in_cylinder(const cylinder *body, cas_vec3 point) {
    return d3_sub(upright(body->axes, point), upright(body->axes, body->foot));
}

static cas_vec3 in_game_axes(int32_t axes, dvec3 direction) {
    return axes_point(axes, (vec2){(float)direction.at[0], (float)direction.at[1]}, (float)direction.at[UP]);
}

// Negative inside. The normal is the direction in which it grows.
static double signed_distance(const cylinder *body, dvec3 point, dvec3 *normal) {
    double off_axis = sqrt(point.at[0] * point.at[0] + point.at[1] * point.at[1]);
    double above = point.at[UP] - (double)body->height;
    double beyond_side = off_axis - (double)body->radius;
    double beyond_cap = maxd(above, -point.at[UP]);
    dvec3 side = off_axis > 0.0 ? (dvec3){{point.at[0] / off_axis, point.at[1] / off_axis, 0.0}} : (dvec3){{1.0}};
    dvec3 cap = {{0.0, 0.0, above > -point.at[UP] ? 1.0 : -1.0}};
    if (beyond_side <= 0.0 || beyond_cap <= 0.0) {
        *normal = beyond_side >= beyond_cap ? side : cap;
        return maxd(beyond_side, beyond_cap);
    }
    double distance = sqrt(beyond_side * beyond_side + beyond_cap * beyond_cap);
    *normal = d3_step(d3_scale(side, beyond_side / distance), cap, beyond_cap / distance);
    return distance;
}

// The first time up to `limit` at which a moving point is within `radius` of the cylinder, or a negative number.
static double time_of_contact(const cylinder *body, dvec3 start, dvec3 motion, double radius, double limit) {
    double contact = CONTACT_SHARE * ((double)body->radius + radius + sqrt(d3_dot(start, start)));
    double time = 0.0;
    for (int32_t steps = 0; steps < MAX_NEWTON_STEPS; steps++) {
        dvec3 normal;
        double gap = signed_distance(body, d3_step(start, motion, time), &normal) - radius;
        double closing = -d3_dot(normal, motion);
        if (gap <= contact) {
            return time;
        }
        if (closing <= 0.0 || time >= limit) {
            break;
        }
        time = mind(time + gap / closing, limit);
    }
    return NEVER;
}

bool cas_cast_at_cylinder(const cylinder *body, const cas_ray *ray, uint32_t flags, cas_hit *hit) {
    dvec3 start = point_in_cylinder(body, ray->origin);
    dvec3 motion = upright(body->axes, ray->direction);
    double radius = (double)ray->radius;
    dvec3 normal;
    double distance = signed_distance(body, start, &normal);
    bool inside = distance < radius;
    if (inside ? flags & CAS_CAST_SKIP_INSIDE : d3_dot(normal, motion) >= 0.0) {
        return false;
    }
    double time = time_of_contact(body, start, motion, radius, (double)minf(ray->max_distance, FLT_MAX));
    if (time < 0.0) {
        return false;
    }
    dvec3 center = d3_step(start, motion, time);
    distance = signed_distance(body, center, &normal);
    dvec3 point = d3_step(d3_step(center, normal, -distance), upright(body->axes, body->foot), 1.0);
    *hit = (cas_hit){inside ? CAS_HIT_INSIDE : CAS_HIT_SURFACE, (float)time, in_game_axes(body->axes, point),
                     in_game_axes(body->axes, normal)};
    return true;
}

// Keeps the part of a convex polygon that is not beyond a height: above it for a `sign` of 1, and below for -1.
static int32_t clip_at_height(const dvec3 *corners, int32_t count, double height, double sign, dvec3 *kept) {
    int32_t kept_count = 0;
    for (int32_t i = 0; i < count && kept_count + 2 <= MAX_CLIPPED_CORNERS; i++) {
        dvec3 next = corners[(i + 1) % count];
        double beyond = sign * (corners[i].at[UP] - height);
        double next_beyond = sign * (next.at[UP] - height);
        if (beyond <= 0.0) {
            kept[kept_count++] = corners[i];
        }
        if ((beyond <= 0.0) != (next_beyond <= 0.0)) {
            kept[kept_count++] = d3_step(corners[i], d3_sub(next, corners[i]), beyond / (beyond - next_beyond));
        }
    }
    return kept_count;
}

// Whether the outline of the part of a face that lies between the caps comes within the radius of the axis.
static bool touches_outline(const cylinder *body, const dvec3 face[4]) {
    dvec3 under_top[MAX_CLIPPED_CORNERS];
    dvec3 between[MAX_CLIPPED_CORNERS];
    int32_t count = clip_at_height(face, 4, (double)body->height, 1.0, under_top);
    count = clip_at_height(under_top, count, 0.0, -1.0, between);
    for (int32_t i = 0; i < count; i++) {
        dvec3 start = between[i];
        dvec3 span = d3_sub(between[(i + 1) % count], start);
        start.at[UP] = 0.0;
        span.at[UP] = 0.0;
        dvec3 nearest =
            d3_step(start, span, clampd(-d3_dot(start, span) / maxd(d3_dot(span, span), DBL_MIN), 0.0, 1.0));
        if (d3_dot(nearest, nearest) <= (double)body->radius * (double)body->radius) {
            return true;
        }
    }
    return false;
}

static bool touches_box(const cylinder *body, const cas_shape *shape) {
    solid box = cas_solid_of(shape);
    dvec3 axis = d3_from(axes_point(body->axes, (vec2){0.0f, 0.0f}, body->height));
    double time =
        cas_time_to_core(&box, point_in_solid(&box, d3_from(body->foot)), direction_in_solid(&box, axis), 0.0);
    if (time >= 0.0 && time <= 1.0) {
        return true;
    }
    const dvec3 frame[] = {d3_from(axes_point(body->axes, (vec2){1.0f, 0.0f}, 0.0f)),
                           d3_from(axes_point(body->axes, (vec2){0.0f, 1.0f}, 0.0f)),
                           d3_from(axes_point(body->axes, (vec2){0.0f, 0.0f}, 1.0f))};
    dvec3 corners[BOX_CORNERS];
    for (int32_t i = 0; i < BOX_CORNERS; i++) {
        dvec3 local = box.half;
        for (int32_t k = 0; k < 3; k++) {
            local.at[k] *= i >> k & 1 ? 1.0 : -1.0;
        }
        dvec3 offset = step_in_solid(&box, d3_sub(box.center, d3_from(body->foot)), local);
        corners[i] = (dvec3){{d3_dot(frame[0], offset), d3_dot(frame[1], offset), d3_dot(frame[UP], offset)}};
    }
    static const uint8_t faces[][4] = {{0, 1, 3, 2}, {4, 5, 7, 6}, {0, 1, 5, 4},
                                       {2, 3, 7, 6}, {0, 2, 6, 4}, {1, 3, 7, 5}};
    for (size_t i = 0; i < sizeof faces / sizeof *faces; i++) {
        const uint8_t *face = faces[i];
        if (touches_outline(body, (dvec3[]){corners[face[0]], corners[face[1]], corners[face[2]], corners[face[3]]})) {
            return true;
        }
    }
    return false;
}

bool cas_cylinder_touches(const cylinder *body, const cas_shape *shape) {
    if (shape->kind == CAS_SHAPE_AABB || shape->kind == CAS_SHAPE_BOX) {
        return touches_box(body, shape);
    }
    dvec3 start = point_in_cylinder(body, shape->a);
    dvec3 end = shape->kind == CAS_SHAPE_CAPSULE ? point_in_cylinder(body, shape->b) : start;
    return time_of_contact(body, start, d3_sub(end, start), (double)shape->radius, 1.0) >= 0.0;
}
