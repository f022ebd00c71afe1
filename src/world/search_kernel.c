// Searches for items whose bounds touch a box.
#include "world/bvh_simd.h"
#include "world/grid_simd.h"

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

static inline void add_elements(place_batch *batch, int32_t first_place, uint32_t elements) {
    make_room(batch, VF_MAX_WIDTH);
    for (; elements; elements &= elements - 1) {
        batch->places[batch->count++] = first_place + lowest_element(elements);
    }
}

static inline void search_grid(const box_grid *grid, const bounds *box, place_batch *batch) {
    wide_box area = wide_box_set(box);
    cell_range cells = cells_near(grid, box);
    for (int32_t row = cells.first_row; row <= cells.last_row; row++) {
        entry_run run = run_in_row(grid, &cells, row);
        do { // An empty run is tested too, which is quicker than a branch that cannot be predicted.
            add_elements(batch, GRID_PLACE + run.first, run_touching(grid, run, area));
            run.first += VF_WIDTH;
        } while (run.first < run.end);
    }
}

static inline void search_bvh(const box_bvh *bvh, const bounds *box, place_batch *batch) {
    wide_box area = wide_box_set(box);
    uint32_t waiting[BVH_STACK_SIZE];
    node_search search = start_search(bvh, box, waiting);
    for (int32_t leaf = next_leaf(&search, bvh, area); leaf != BVH_NONE; leaf = next_leaf(&search, bvh, area)) {
        add_elements(batch, leaf * BVH_WIDTH, elements_touching(&bvh->nodes[leaf], true, area));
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
    if (bounds_touch(&phase->bvh.all, box)) {
        search_bvh(&phase->bvh, box, &batch);
    }
    make_room(&batch, SEARCH_BATCH);
}
