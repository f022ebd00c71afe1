// The public calls on a collider that has a mesh, apart from adding it.
#include "world/state.h"
#include "world/top_k.h"

cas_transform cas_transform_at(cas_vec3 position) {
    return (cas_transform){position, {0.0f, 0.0f, 0.0f, 1.0f}, {1.0f, 1.0f, 1.0f}};
}

cas_status cas_collider_get_mesh(const cas_world *world, cas_collider_id id, const cas_mesh **mesh,
                                 cas_transform *transform) {
    CAS_TRY(mesh && transform ? check_id(world, id) : CAS_ERROR_NULL);
    const placed_mesh *placed = mesh_at(&world->set, (int32_t)id.index);
    *mesh = placed ? placed->mesh : NULL;
    *transform = placed ? placed->transform : cas_transform_at((cas_vec3){0.0f, 0.0f, 0.0f});
    return CAS_OK;
}

cas_status cas_collider_get_triangle(const cas_world *world, cas_collider_id id, int32_t triangle, cas_vec3 *corners) {
    CAS_TRY(corners ? check_id(world, id) : CAS_ERROR_NULL);
    const placed_mesh *placed = mesh_at(&world->set, (int32_t)id.index);
    if (!placed) {
        return CAS_ERROR_MISMATCH;
    }
    if (!is_within(triangle, 0, placed->mesh->triangle_count)) {
        return CAS_ERROR_RANGE;
    }
    place_triangle(placed, triangle, corners);
    return CAS_OK;
}

typedef struct triangle_listing {
    const cas_shape *shape;
    solid body;
    top_k_heap found;
} triangle_listing;

static bool triangle_precedes(const void *a, const void *b) {
    return *(const int32_t *)a < *(const int32_t *)b;
}

static bool list_touching(void *context, const triangle_batch *batch) {
    triangle_listing *listing = context;
    for (int32_t i = 0; i < batch->count; i++) {
        if (cas_triangle_touches_shape(batch->corners[i], listing->shape, &listing->body)) {
            cas_top_k_offer(&listing->found, &batch->triangles[i], 1);
        }
    }
    return false;
}

cas_status cas_collider_find_triangles(const cas_world *world, cas_collider_id id, const cas_shape *shape,
                                       int32_t *triangles, int32_t capacity, int32_t *count) {
    CAS_TRY(count ? check_id(world, id) : CAS_ERROR_NULL);
    CAS_TRY(check_array(triangles, capacity));
    CAS_TRY(shape ? check_shape(shape) : CAS_OK);
    const placed_mesh *placed = mesh_at(&world->set, (int32_t)id.index);
    if (!placed || !shape) {
        *count = placed ? placed->mesh->triangle_count : 0;
        for (int32_t i = 0; i < mini(*count, capacity); i++) {
            triangles[i] = i;
        }
        return CAS_OK;
    }
    triangle_listing listing = {
        shape, cas_solid_of(shape), {triangles, sizeof *triangles, triangle_precedes, capacity, 0}};
    bounds box = shape_bounds(shape, world->axes);
    visit_triangles(placed, &box, list_touching, &listing);
    cas_top_k_sort(&listing.found);
    *count = (int32_t)listing.found.offered;
    return CAS_OK;
}

cas_status cas_collider_find_nearest_triangle(const cas_world *world, cas_collider_id id, cas_vec3 point,
                                              int32_t *triangle) {
    CAS_TRY(triangle ? check_id(world, id) : CAS_ERROR_NULL);
    CAS_TRY(check_vec3(point));
    const placed_mesh *placed = mesh_at(&world->set, (int32_t)id.index);
    *triangle = placed ? cas_nearest_triangle(placed, point, FLT_MAX).triangle : CAS_NO_TRIANGLE;
    return CAS_OK;
}
