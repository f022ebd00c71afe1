#include "replay/collider_contact.h"

#include "replay/frames.h"
#include "replay/vec3.h"

#include <math.h>

enum {
    MAX_CANDIDATES = 16, // Colliders that are tried for one body.
    RINGS = 4,           // Cylinders, one in another, that stand in for a body with a sloping underside.
    MAX_CORNERS = 8      // Of a triangle that has been cut at two heights.
};

// The part of a body that counts, with heights from its feet.
typedef struct solid_body {
    cas_vec3 feet;
    cas_vec3 up;
    float radius;
    float bottom; // On its axis.
    float top;
    float grade;
} solid_body;

// Convex, and measured from a body's feet with z up.
typedef struct flat_polygon {
    cas_vec3 corners[MAX_CORNERS];
    int32_t count;
} flat_polygon;

static cas_shape box_round(const solid_body *body, float radius, float bottom) {
    cas_vec3 level = add_scaled((cas_vec3){1, 1, 1}, body->up, -1);
    return cas_shape_aabb(add_scaled(add_scaled(body->feet, body->up, bottom), level, -radius),
                          add_scaled(add_scaled(body->feet, body->up, body->top), level, radius));
}

static bool shapes_overlap(cas_shape first, const cas_shape *second) {
    int32_t overlap = 0;
    return cas_shape_overlap(&first, second, &overlap) == CAS_OK && overlap;
}

// A cylinder is the part that its bounding box and its capsule share, so a shape must touch both. A sloping underside
// is raised as far as the box's corners reach, which keeps them out of a ramp.
static bool shape_cuts(const solid_body *body, const cas_shape *shape) {
    for (int32_t ring = RINGS; ring > (body->grade > 0 ? 0 : RINGS - 1); ring--) {
        float radius = body->radius * (float)ring / RINGS;
        float bottom = body->bottom + sqrtf(2) * radius * body->grade;
        cas_shape capsule = cas_shape_capsule(add_scaled(body->feet, body->up, bottom),
                                              add_scaled(body->feet, body->up, body->top), radius);
        if (bottom <= body->top && shapes_overlap(box_round(body, radius, bottom), shape) &&
            shapes_overlap(capsule, shape)) {
            return true;
        }
    }
    return false;
}

// Keeps what is above a height, or with a `sign` of -1 below it.
static flat_polygon cut_at(const flat_polygon *polygon, float height, float sign) {
    flat_polygon kept = {.count = 0};
    for (int32_t i = 0; i < polygon->count; i++) {
        cas_vec3 from = polygon->corners[i];
        cas_vec3 to = polygon->corners[(i + 1) % polygon->count];
        bool keeps_from = sign * (from.z - height) > 0;
        if (keeps_from) {
            kept.corners[kept.count++] = from;
        }
        if (keeps_from != (sign * (to.z - height) > 0)) {
            kept.corners[kept.count++] =
                add_scaled(from, add_scaled(to, from, -1), (height - from.z) / (to.z - from.z));
        }
    }
    return kept;
}

// Whether the part of a triangle between two heights comes nearer to the axis than a radius, which is `low_radius` at
// the lower height and grows by `spread` a unit of height. If it does, then either an edge does, or the axis goes
// through it.
static bool slice_enters(const flat_polygon *triangle, float low, float high, float low_radius, float spread) {
    flat_polygon above = cut_at(triangle, low, 1);
    flat_polygon slice = cut_at(&above, high, -1);
    bool passes_left = false;
    bool passes_right = false;
    for (int32_t i = 0; i < slice.count; i++) {
        cas_vec3 from = slice.corners[i];
        cas_vec3 edge = add_scaled(slice.corners[(i + 1) % slice.count], from, -1);
        float radius = low_radius + spread * (from.z - low);
        float growth = spread * edge.z;
        // At a share t of the edge, the squared distance less the squared radius is a t^2 + 2 b t + c.
        float a = edge.x * edge.x + edge.y * edge.y - growth * growth;
        float b = from.x * edge.x + from.y * edge.y - radius * growth;
        float c = from.x * from.x + from.y * from.y - radius * radius;
        if (c < 0 || (b < 0 && -b < a && a * c < b * b)) {
            return true;
        }
        float side = from.x * edge.y - from.y * edge.x;
        passes_left |= side > 0;
        passes_right |= side < 0;
    }
    return passes_left != passes_right;
}

// The body is a cone with its point down, under a cylinder.
static bool triangle_cuts(const solid_body *body, const cas_vec3 *corners) {
    flat_polygon triangle = {.count = 3};
    for (int32_t i = 0; i < 3; i++) {
        cas_vec3 offset = add_scaled(corners[i], body->feet, -1);
        triangle.corners[i] = body->up.y > 0 ? (cas_vec3){offset.x, offset.z, offset.y} : offset;
    }
    float rim = fminf(body->bottom + body->radius * body->grade, body->top);
    return (rim < body->top && slice_enters(&triangle, rim, body->top, body->radius, 0)) ||
           (rim > body->bottom && slice_enters(&triangle, body->bottom, rim, 0, 1 / body->grade));
}

// The mesh overlaps `bounds`. If none of its triangles does, it is a solid with the body inside it.
static cas_status mesh_cuts(replay_contact_check *check, const solid_body *body, const cas_shape *bounds,
                            cas_collider_id id, bool *cuts) {
    int32_t count = 0;
    cas_collider_find_triangles(check->world, id, bounds, check->triangles, (int32_t)check->triangle_capacity, &count);
    if ((size_t)count > check->triangle_capacity) {
        int32_t *larger = replay_grow(check->triangles, sizeof *larger, (size_t)count, &check->triangle_capacity);
        if (!larger) {
            return CAS_ERROR_MEMORY;
        }
        check->triangles = larger;
        cas_collider_find_triangles(check->world, id, bounds, larger, count, &count);
    }
    *cuts = count == 0;
    for (int32_t i = 0; i < count && !*cuts; i++) {
        cas_vec3 corners[3];
        *cuts = cas_collider_get_triangle(check->world, id, check->triangles[i], corners) == CAS_OK &&
                triangle_cuts(body, corners);
    }
    return CAS_OK;
}

// Looks for a collider in `bounds` that cuts a solid body. With none, any that is in `bounds` counts.
static cas_status find_contact(replay_contact_check *check, replay_body *body, cas_shape bounds,
                               const solid_body *solid) {
    cas_filter filter = {.mask = body->collider_mask};
    cas_collider_id ids[MAX_CANDIDATES];
    int32_t count = 0;
    cas_world_find_overlaps(check->world, &bounds, &filter, ids, MAX_CANDIDATES, &count);
    cas_status status = CAS_OK;
    for (int32_t i = 0; status == CAS_OK && !body->touches && i < count && i < MAX_CANDIDATES; i++) {
        const cas_mesh *mesh = NULL;
        cas_transform transform;
        cas_shape shape;
        cas_collider_def def;
        bool cuts = true;
        if (solid && cas_collider_get_mesh(check->world, ids[i], &mesh, &transform) == CAS_OK && mesh) {
            status = mesh_cuts(check, solid, &bounds, ids[i], &cuts);
        } else if (solid) {
            cuts = cas_collider_get_shape(check->world, ids[i], &shape) == CAS_OK && shape_cuts(solid, &shape);
        }
        if (cuts && cas_collider_get_def(check->world, ids[i], &def, sizeof def) == CAS_OK) {
            body->touches = dot(def.velocity, def.velocity) > 0 ? CAS_CAUSE_MOVER : CAS_CAUSE_OBSTACLE;
        }
    }
    return status;
}

cas_vec3 replay_half_spine(const replay_body *body, cas_vec3 up) {
    cas_vec3 level = add_scaled(body->forward, up, -dot(body->forward, up));
    return add_scaled((cas_vec3){0, 0, 0}, level, body->spine > 0 ? body->spine / sqrtf(dot(level, level)) : 0);
}

// The box between a long body's two round ends.
static cas_shape middle_box(const solid_body *solid, cas_vec3 half_spine) {
    bool y_up = solid->up.y > 0;
    float spine = sqrtf(dot(half_spine, half_spine));
    float half_height = fmaxf(solid->top - solid->bottom, 0) / 2;
    float half_turn = atan2f(y_up ? -half_spine.z : half_spine.y, half_spine.x) / 2;
    cas_quat turn = {0, solid->up.y * sinf(half_turn), solid->up.z * sinf(half_turn), cosf(half_turn)};
    return cas_shape_box(add_scaled(solid->feet, solid->up, solid->top - half_height),
                         (cas_vec3){spine, y_up ? half_height : solid->radius, y_up ? solid->radius : half_height},
                         turn);
}

cas_status replay_find_collider_contact(replay_contact_check *check, replay_body *body) {
    float graze = (1 - SOLID_SHARE) * body->radius;
    // A long body is taken to be level, so on a slope its underside is raised clear of the ground.
    float climb = body->spine * fabsf(dot(body->forward, check->up));
    const solid_body middle = {
        body->position, check->up, body->radius - graze, body->step_height + graze + climb, SOLID_SHARE * body->height,
        body->grade};
    cas_vec3 half_spine = replay_half_spine(body, check->up);
    body->touches = CAS_CAUSE_NONE;
    cas_status status = body->spine > 0 ? find_contact(check, body, middle_box(&middle, half_spine), NULL) : CAS_OK;
    for (int32_t end = body->spine > 0 ? -1 : 1; status == CAS_OK && !body->touches && end <= 1; end += 2) {
        solid_body solid = middle;
        solid.feet = add_scaled(middle.feet, half_spine, (float)end);
        status = find_contact(check, body, box_round(&solid, solid.radius, fminf(solid.bottom, solid.top)), &solid);
    }
    return status;
}
