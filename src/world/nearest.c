// The colliders nearest to a point.
#include "world/state.h"
#include "world/top_k.h"

_Static_assert(sizeof(cas_neighbor) <= TOP_K_MAX_ITEM_SIZE, "a neighbour must fit in a top-k heap");

typedef struct nearest_search {
    const collider_set *set;
    cas_vec3 point;
    float reach; // Shrinks to the distance of the last on the list, once that is full.
    query_filter filter;
    top_k_heap found;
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
static float least_distance(const box_entry *entry, cas_vec3 point) {
    bounds box = entry_bounds(entry);
    cas_vec3 nearest = {clampf(point.x, box.low[0], box.high[0]), clampf(point.y, box.low[1], box.high[1]),
                        clampf(point.z, box.low[2], box.high[2])};
    float slack = CULLING_SLACK * v3_magnitudes(point);
    return v3_length(v3_sub(nearest, point)) * (1.0f - CULLING_SLACK) - slack;
}

static void test_neighbor(nearest_search *search, const box_entry *entry) {
    if (!filter_sees(&search->filter, search->set, ref_index(entry->ref))) {
        return;
    }
    cas_neighbor neighbor = {.collider = id_at(search->set, ref_index(entry->ref))};
    if (ref_kind(entry->ref) == MESH_KIND) {
        const placed_mesh *placed = mesh_at(search->set, ref_index(entry->ref));
        neighbor.distance = cas_distance_to_mesh(placed, search->point, search->reach, &neighbor.point);
    } else {
        cas_shape shape = shape_of_entry(search->set, entry);
        neighbor.distance = cas_distance_to_shape(&shape, search->point, &neighbor.point);
    }
    if (neighbor.distance <= search->reach) {
        cas_top_k_offer(&search->found, &neighbor, 1);
        if (search->found.offered >= search->found.capacity) {
            search->reach = ((const cas_neighbor *)search->found.items)->distance;
        }
    }
}

// The cells of whatever is within reach. What the point is outside the grid on one axis leaves less for the others.
static cell_range cells_in_reach(const nearest_search *search) {
    const box_grid *grid = &search->set->phase.grid;
    bounds box = bounds_between(search->point, search->point);
    float slack = CULLING_SLACK * (v3_magnitudes(search->point) + grid->farthest);
    float reach = minf(search->reach, FARTHEST_SHAPE) * (1.0f + CULLING_SLACK) + slack;
    float outside[3];
    for (int32_t axis = 0; axis < 3; axis++) {
        outside[axis] =
            maxf(maxf(grid->extent.low[axis] - box.low[axis], box.low[axis] - grid->extent.high[axis]), 0.0f);
    }
    for (int32_t axis = 0; axis < 3; axis++) {
        float spent = v2_length((vec2){outside[(axis + 1) % 3], outside[(axis + 2) % 3]});
        float left = sqrtf(maxf((reach - spent) * (reach + spent), 0.0f));
        box.low[axis] -= left;
        box.high[axis] += left;
    }
    return cells_near(grid, &box);
}

// Tests the entry at a position of the grid, and keeps `cells` up with the reach.
static void test_position(nearest_search *search, int32_t position, cell_range *cells) {
    const box_entry *entry = &search->set->phase.grid.entries[position];
    float reach = search->reach;
    if (!is_vacant(entry) && least_distance(entry, search->point) <= reach) {
        test_neighbor(search, entry);
    }
    if (search->reach < reach) {
        *cells = cells_in_reach(search);
    }
}

static void search_row(nearest_search *search, int32_t row, int32_t column, cell_range *cells) {
    const box_grid *grid = &search->set->phase.grid;
    int32_t middle = grid->starts[row * grid->columns.count + column];
    for (int32_t step = 0;; step++) {
        entry_run run = run_in_row(grid, cells, row);
        if (middle + step >= run.end && middle - step <= run.first) {
            return;
        }
        if (middle + step < run.end) {
            test_position(search, middle + step, cells);
        }
        if (middle - step > run.first) {
            test_position(search, middle - step - 1, cells);
        }
    }
}

// Outward from the point's row, and in each row outward from its column, so that the reach shrinks early.
static void search_grid(nearest_search *search) {
    const box_grid *grid = &search->set->phase.grid;
    if (grid->live == 0) {
        return;
    }
    const float point[] = {search->point.x, search->point.y, search->point.z};
    int32_t column = line_at(&grid->columns, point[grid->columns.axis]);
    int32_t row = line_at(&grid->rows, point[grid->rows.axis]);
    cell_range cells = cells_in_reach(search);
    for (int32_t step = 0; row + step <= cells.last_row || row - step > cells.first_row; step++) {
        if (row + step <= cells.last_row) {
            search_row(search, row + step, column, &cells);
        }
        if (row - step > cells.first_row) {
            search_row(search, row - step - 1, column, &cells);
        }
    }
}

// Depth first, and the nearest child first, so that the reach shrinks early.
static void search_bvh(nearest_search *search) {
    const box_bvh *bvh = &search->set->phase.bvh;
    waiting_node waiting[BVH_STACK_SIZE];
    waiting[0] = (waiting_node){bvh->root, 0.0f};
    waiting[1] = (waiting_node){BVH_LARGE_LEAF, 0.0f};
    for (int32_t count = 2; count > 0;) {
        waiting_node next = waiting[--count];
        int32_t siblings = count;
        int32_t node = ref_index(next.ref);
        for (int32_t element = 0; element < bvh->links[node].count && next.distance <= search->reach; element++) {
            box_entry entry = node_entry(&bvh->nodes[node], element);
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
        search_grid(&search);
        search_bvh(&search);
    }
    cas_top_k_sort(&search.found);
    *count = top_k_count(&search.found);
    return CAS_OK;
}
