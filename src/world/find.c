// Lists of colliders: all of them, those that overlap a shape, and those nearest to a point.
#include "world/kernels.h"
#include "world/shortlist.h"

_Static_assert(sizeof(cas_neighbor) <= SHORTLIST_MAX_ITEM_SIZE, "a neighbour must fit in a shortlist");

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
    query_filter filter;
    shortlist found;
} overlap_search;

static bool id_precedes(const void *a, const void *b) {
    return ((const cas_collider_id *)a)->index < ((const cas_collider_id *)b)->index;
}

static void test_overlaps(void *context, const int32_t *places, int32_t count) {
    overlap_search *search = context;
    for (int32_t i = 0; i < count; i++) {
        tree_entry entry = tree_entry_at(&search->set->tree, places[i]);
        cas_shape shape = shape_of_entry(search->set, &entry);
        if (filter_sees(&search->filter, search->set, ref_index(entry.ref)) &&
            cas_shapes_touch(search->shape, &shape)) {
            cas_collider_id id = id_at(search->set, ref_index(entry.ref));
            cas_shortlist_offer(&search->found, &id, 1);
        }
    }
}

cas_status cas_world_find_overlaps(const cas_world *world, const cas_shape *shape, const cas_filter *filter,
                                   cas_collider_id *ids, int32_t capacity, int32_t *count) {
    CAS_TRY(world && shape && count ? check_array(ids, capacity) : CAS_ERROR_NULL);
    CAS_TRY(check_shape(shape));
    overlap_search search = {.set = &world->set, .shape = shape, .found = {ids, sizeof *ids, id_precedes, capacity, 0}};
    CAS_TRY(read_filter(&world->set, filter, &search.filter));

    tree_entry entry = entry_of_shape(shape, 0, world->axes);
    bounds box = entry_bounds(&entry);
    CAS_PICK_KERNEL(cas_search_box, world->host.simd)(&world->set.tree, &box, test_overlaps, &search);
    cas_shortlist_sort(&search.found);
    *count = (int32_t)search.found.offered;
    return CAS_OK;
}

typedef struct nearest_search {
    const collider_set *set;
    cas_vec3 point;
    float reach; // Shrinks to the distance of the last on the list, once that is full.
    query_filter filter;
    shortlist found;
} nearest_search;

static bool neighbor_precedes(const void *a, const void *b) {
    const cas_neighbor *first = a;
    const cas_neighbor *second = b;
    if (first->distance != second->distance) {
        return first->distance < second->distance;
    }
    return first->collider.index < second->collider.index;
}

// No more than the distance to anything in an entry.
static float least_distance(const tree_entry *entry, cas_vec3 point) {
    bounds box = entry_bounds(entry);
    cas_vec3 nearest = {clampf(point.x, box.low[0], box.high[0]), clampf(point.y, box.low[1], box.high[1]),
                        clampf(point.z, box.low[2], box.high[2])};
    float slack = TREE_SLACK * v3_magnitudes(point);
    return v3_length(v3_sub(nearest, point)) * (1.0f - TREE_SLACK) - slack;
}

static void test_neighbor(nearest_search *search, const tree_entry *entry) {
    if (!filter_sees(&search->filter, search->set, ref_index(entry->ref))) {
        return;
    }
    cas_shape shape = shape_of_entry(search->set, entry);
    cas_neighbor neighbor = {.collider = id_at(search->set, ref_index(entry->ref))};
    neighbor.distance = cas_distance_to_shape(&shape, search->point, &neighbor.point);
    if (neighbor.distance <= search->reach) {
        cas_shortlist_offer(&search->found, &neighbor, 1);
        if (search->found.offered >= search->found.capacity) {
            search->reach = ((const cas_neighbor *)search->found.items)->distance;
        }
    }
}

// Depth first, and the nearest child first, so that the reach shrinks early.
static void search_nearest(nearest_search *search) {
    const box_tree *tree = &search->set->tree;
    waiting_node waiting[TREE_STACK_SIZE];
    waiting[0] = (waiting_node){tree->root, 0.0f};
    waiting[1] = (waiting_node){TREE_GIANTS, 0.0f};
    for (int32_t count = 2; count > 0;) {
        waiting_node next = waiting[--count];
        int32_t siblings = count;
        int32_t node = ref_index(next.ref);
        for (int32_t lane = 0; lane < tree->links[node].count && next.distance <= search->reach; lane++) {
            tree_entry entry = node_entry(&tree->nodes[node], lane);
            float distance = least_distance(&entry, search->point);
            if (distance > search->reach) {
                continue;
            }
            if (ref_tag(next.ref) == 0) {
                test_neighbor(search, &entry);
            } else {
                wait_in_order(waiting, siblings, count++, (waiting_node){entry.ref, distance});
            }
        }
    }
}

cas_status cas_world_find_nearest(const cas_world *world, cas_vec3 point, float max_distance, const cas_filter *filter,
                                  cas_neighbor *neighbors, int32_t capacity, int32_t *count) {
    CAS_TRY(world && count ? check_array(neighbors, capacity) : CAS_ERROR_NULL);
    CAS_TRY(check_vec3(point));
    CAS_TRY(check_reach(max_distance));
    nearest_search search = {.set = &world->set,
                             .point = point,
                             .reach = max_distance,
                             .found = {neighbors, sizeof *neighbors, neighbor_precedes, capacity, 0}};
    CAS_TRY(read_filter(&world->set, filter, &search.filter));
    if (capacity > 0) {
        search_nearest(&search);
    }
    cas_shortlist_sort(&search.found);
    *count = shortlist_count(&search.found);
    return CAS_OK;
}
