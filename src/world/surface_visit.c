// The triangles and shapes in a box, for those who walk on them.
#include "world/mesh_footprint.h"

typedef struct surface_search {
    const collider_set *set;
    const surface_visitor *visitor;
    uint32_t mask;
    bounds box;
    int32_t index; // Of the collider at hand.
} surface_search;

static bool pass_on_triangles(void *context, const triangle_batch *batch) {
    const surface_search *search = context;
    search->visitor->triangles(search->visitor->context, (const cas_vec3 *)(const void *)batch->corners, batch->count,
                               id_at(search->set, search->index), search->set->colliders[search->index].velocity);
    return false;
}

static void pass_on_colliders(void *context, const int32_t *places, int32_t count) {
    surface_search *search = context;
    const collider_set *set = search->set;
    for (int32_t i = 0; i < count; i++) {
        box_entry entry = entry_in_place(&set->phase, places[i]);
        search->index = ref_index(entry.ref);
        const collider *body = &set->colliders[search->index];
        if (!(body->layers & search->mask)) {
            continue;
        }
        if (ref_kind(entry.ref) == MESH_KIND) {
            visit_triangles(mesh_at(set, search->index), &search->box, pass_on_triangles, search);
        } else {
            cas_shape shape = shape_of_entry(set, &entry);
            search->visitor->shape(search->visitor->context, &shape, id_at(set, search->index), body->velocity);
        }
    }
}

void cas_world_visit_surfaces(const cas_world *world, const footprint_query *query, const surface_visitor *visitor) {
    surface_search search = {&world->set, visitor, query->mask, query_bounds(query, world->axes), 0};
    CAS_PICK_KERNEL(cas_search_box, world->host.simd)(&world->set.phase, &search.box, pass_on_colliders, &search);
}
