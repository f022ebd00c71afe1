// Placing a mesh, and the queries on one that is placed.
#include "world/mesh.h"

static cas_status check_scale(cas_vec3 scale) {
    CAS_TRY(check_range(fabsf(scale.x), 1.0f / CAS_MAX_SCALE, CAS_MAX_SCALE));
    CAS_TRY(check_range(fabsf(scale.y), 1.0f / CAS_MAX_SCALE, CAS_MAX_SCALE));
    return check_range(fabsf(scale.z), 1.0f / CAS_MAX_SCALE, CAS_MAX_SCALE);
}

cas_status cas_place_mesh(const cas_mesh *mesh, cas_transform transform, placed_mesh *placed) {
    cas_shape frame = cas_shape_box(transform.position, (cas_vec3){0.0f, 0.0f, 0.0f}, transform.rotation);
    CAS_TRY(cas_check_box(&frame));
    CAS_TRY(check_scale(transform.scale));
    cas_vec3 scale = transform.scale;
    bool is_turned = frame.rotation.x != 0.0f || frame.rotation.y != 0.0f || frame.rotation.z != 0.0f;
    *placed = (placed_mesh){.mesh = mesh,
                            .transform = transform,
                            .frame = cas_solid_of(&frame),
                            .is_moved = !is_turned && scale.x == 1.0f && scale.y == 1.0f && scale.z == 1.0f,
                            .extent = bounds_empty()};
    // Rounding keeps numbers in order, so no vertex lands outside the corners of the mesh's box.
    const bounds *own = &mesh->extent;
    for (uint32_t i = 0; i < 8; i++) {
        cas_vec3 corner = {i & 1u ? own->high[0] : own->low[0], i & 2u ? own->high[1] : own->low[1],
                           i & 4u ? own->high[2] : own->low[2]};
        placed->farthest = maxf(placed->farthest, v3_dot(v3_abs(corner), v3_abs(scale)));
        corner = place_point(placed, corner);
        placed->extent = bounds_join(placed->extent, bounds_between(corner, corner));
    }
    placed->farthest += v3_magnitudes(transform.position);
    return check_corners(bounds_low(&placed->extent), bounds_high(&placed->extent));
}

static found_triangle none_within(float reach) {
    return (found_triangle){.triangle = CAS_NO_TRIANGLE, .distance = minf(reach, FARTHEST_SHAPE)};
}

int32_t cas_cast_at_mesh(const placed_mesh *placed, const cas_ray *ray, uint32_t flags, cas_hit *hit) {
    found_triangle found = none_within(ray->max_distance);
    CAS_PICK_KERNEL(cas_search_mesh_ray, placed->mesh->host.simd)(placed, ray, flags, &found);
    if (found.triangle != CAS_NO_TRIANGLE) {
        *hit = cas_hit_on_triangle(found.corners, ray, found.distance);
    }
    return found.triangle;
}

found_triangle cas_nearest_triangle(const placed_mesh *placed, cas_vec3 point, float reach) {
    found_triangle found = none_within(reach);
    CAS_PICK_KERNEL(cas_search_mesh_point, placed->mesh->host.simd)(placed, point, &found);
    return found;
}

float cas_distance_to_mesh(const placed_mesh *placed, cas_vec3 point, float reach, cas_vec3 *nearest) {
    found_triangle found = cas_nearest_triangle(placed, point, reach);
    if (found.triangle == CAS_NO_TRIANGLE) {
        return INFINITY;
    }
    triangle_face face = face_of(found.corners);
    *nearest = d3_round(d3_sub(d3_from(point), cas_offset_from_face(&face, d3_from(point))));
    return found.distance;
}

typedef struct shape_search {
    const cas_shape *shape;
    solid body;
} shape_search;

static bool any_touches_shape(void *context, const triangle_batch *batch) {
    const shape_search *search = context;
    for (int32_t i = 0; i < batch->count; i++) {
        if (cas_triangle_touches_shape(batch->corners[i], search->shape, &search->body)) {
            return true;
        }
    }
    return false;
}

bool cas_mesh_touches_shape(const placed_mesh *placed, const cas_shape *shape, const bounds *box) {
    return visit_triangles(placed, box, any_touches_shape, &(shape_search){shape, cas_solid_of(shape)});
}

// Each triangle of one mesh in turn is looked for in the other.
typedef struct mesh_search {
    const placed_mesh *other;
    const cas_vec3 *corners;
} mesh_search;

static bool any_touches_triangle(void *context, const triangle_batch *batch) {
    const mesh_search *search = context;
    for (int32_t i = 0; i < batch->count; i++) {
        if (cas_triangles_touch(search->corners, batch->corners[i])) {
            return true;
        }
    }
    return false;
}

static bool any_touches_mesh(void *context, const triangle_batch *batch) {
    mesh_search *search = context;
    for (int32_t i = 0; i < batch->count; i++) {
        bounds box = triangle_bounds(batch->corners[i]);
        search->corners = batch->corners[i];
        if (visit_triangles(search->other, &box, any_touches_triangle, search)) {
            return true;
        }
    }
    return false;
}

bool cas_meshes_touch(const placed_mesh *first, const placed_mesh *second) {
    bool takes_first = first->mesh->triangle_count <= second->mesh->triangle_count;
    mesh_search search = {takes_first ? second : first, NULL};
    return visit_triangles(takes_first ? first : second, &search.other->extent, any_touches_mesh, &search);
}
