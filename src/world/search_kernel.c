// Searches for items whose bounds touch a box.
#include "world/lanes.h"

typedef struct place_batch {
    int32_t places[SEARCH_BATCH];
    int32_t count;
} place_batch;

// Hands the batch over unless it has room for `needed` more places.
static inline void make_room(place_batch *batch, int32_t needed, places_fn *visit, void *context) {
    if (batch->count > SEARCH_BATCH - needed) {
        visit(context, batch->places, batch->count);
        batch->count = 0;
    }
}

void CAS_KERNEL(cas_search_box)(const box_tree *tree, const bounds *box, places_fn *visit, void *context) {
    place_batch batch;
    batch.count = 0;
    lanes_box area = lanes_box_set(box);
    uint32_t waiting[TREE_STACK_SIZE];
    node_search search = start_search(tree, box, waiting);
    for (int32_t leaf = next_leaf(&search, tree, area); leaf != TREE_NONE; leaf = next_leaf(&search, tree, area)) {
        make_room(&batch, TREE_WIDTH, visit, context);
        for (uint32_t lanes = lanes_touching(&tree->nodes[leaf], true, area); lanes; lanes &= lanes - 1) {
            batch.places[batch.count++] = leaf * TREE_WIDTH + lowest_lane(lanes);
        }
    }
    make_room(&batch, SEARCH_BATCH, visit, context);
}
