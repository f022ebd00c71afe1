// Searches for items whose bounds touch a box.
#include "world/grid_lanes.h"
#include "world/tree_lanes.h"

typedef struct place_batch {
    int32_t places[SEARCH_BATCH];
    int32_t count;
    places_fn *visit;
    void *context;
} place_batch;

// Hands the batch over unless it has room for `needed` more places.
static inline void make_room(place_batch *batch, int32_t needed) {
    if (batch->count > SEARCH_BATCH - needed) {
        batch->visit(batch->context, batch->places, batch->count);
        batch->count = 0;
    }
}

static inline void add_lanes(place_batch *batch, int32_t first_place, uint32_t lanes) {
    make_room(batch, VF_MAX_WIDTH);
    for (; lanes; lanes &= lanes - 1) {
        batch->places[batch->count++] = first_place + lowest_lane(lanes);
    }
}

static inline void search_grid(const box_grid *grid, const bounds *box, place_batch *batch) {
    lanes_box area = lanes_box_set(box);
    cell_range cells = cells_near(grid, box);
    for (int32_t row = cells.first_row; row <= cells.last_row; row++) {
        entry_run run = run_in_row(grid, &cells, row);
        do { // An empty run is tested too, which is quicker than a branch that cannot be predicted.
            add_lanes(batch, GRID_PLACE + run.first, run_touching(grid, run, area));
            run.first += VF_WIDTH;
        } while (run.first < run.end);
    }
}

static inline void search_tree(const box_tree *tree, const bounds *box, place_batch *batch) {
    lanes_box area = lanes_box_set(box);
    uint32_t waiting[TREE_STACK_SIZE];
    node_search search = start_search(tree, box, waiting);
    for (int32_t leaf = next_leaf(&search, tree, area); leaf != TREE_NONE; leaf = next_leaf(&search, tree, area)) {
        add_lanes(batch, leaf * TREE_WIDTH, lanes_touching(&tree->nodes[leaf], true, area));
    }
}

void CAS_KERNEL(cas_search_box)(const broadphase *phase, const bounds *box, places_fn *visit, void *context) {
    place_batch batch;
    batch.count = 0;
    batch.visit = visit;
    batch.context = context;
    if (grid_nears(&phase->grid, box)) {
        search_grid(&phase->grid, box, &batch);
    }
    if (bounds_touch(&phase->tree.all, box)) {
        search_tree(&phase->tree, box, &batch);
    }
    make_room(&batch, SEARCH_BATCH);
}
