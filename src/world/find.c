// Lists of colliders: all of them, and those that overlap a shape.
#include "world/kernels.h"
#include "world/top_k.h"

cas_status cas_world_list_colliders(const cas_world *world, cas_collider_id *ids, int32_t capacity, int32_t *count) {
    CAS_TRY(world && count ? check_array(ids, capacity) : CAS_ERROR_NULL);
    int32_t written = 0;
    for (int32_t index = 0; index < world->set.ids.count && written < capacity; index++) {
        if (slot_in_use(&world->set.ids, index)) {
            ids[written++] = id_at(&world->set, index);
        }
    }
    *count = world->set.ids.live;
    return CAS_OK;
}

typedef struct overlap_search {
    const collider_set *set;
    const cas_shape *shape;
    bounds box; // Round the shape.
    query_filter filter;
    top_k_heap found;
} overlap_search;

static bool id_precedes(const void *a, const void *b) {
    return ((const cas_collider_id *)a)->index < ((const cas_collider_id *)b)->index;
}

static bool touches_entry(const overlap_search *search, const box_entry *entry) {
    if (ref_kind(entry->ref) == MESH_KIND) {
        return cas_mesh_touches_shape(mesh_at(search->set, ref_index(entry->ref)), search->shape, &search->box);
    }
    cas_shape shape = shape_of_entry(search->set, entry);
    return cas_shapes_touch(search->shape, &shape);
}

static void test_overlaps(void *context, const int32_t *places, int32_t count) {
    overlap_search *search = context;
    for (int32_t i = 0; i < count; i++) {
        box_entry entry = entry_in_place(&search->set->phase, places[i]);
        if (filter_sees(&search->filter, search->set, ref_index(entry.ref)) && touches_entry(search, &entry)) {
            cas_collider_id id = id_at(search->set, ref_index(entry.ref));
            cas_top_k_offer(&search->found, &id, 1);
        }
    }
}

cas_status cas_world_find_overlaps(const cas_world *world, const cas_shape *shape, const cas_filter *filter,
                                   cas_collider_id *ids, int32_t capacity, int32_t *count) {
    CAS_TRY(world && shape && count ? check_array(ids, capacity) : CAS_ERROR_NULL);
    CAS_TRY(check_shape(shape));
    overlap_search search = {.set = &world->set, .shape = shape, .found = {ids, sizeof *ids, id_precedes, capacity, 0}};
    CAS_TRY(read_filter(&world->set, filter, &search.filter));

    search.box = shape_bounds(shape, world->axes);
    CAS_PICK_KERNEL(cas_search_box, world->host.simd)(&world->set.phase, &search.box, test_overlaps, &search);
    cas_top_k_sort(&search.found);
    *count = (int32_t)search.found.offered;
    return CAS_OK;
}
