// Searches for items whose bounds touch a box, or each other.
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
    leaf_search search;
    start_search(&search, tree);
    for (int32_t leaf = next_leaf(&search, tree, box); leaf != TREE_NONE; leaf = next_leaf(&search, tree, box)) {
        make_room(&batch, TREE_WIDTH, visit, context);
        for (uint32_t lanes = lanes_touching(&tree->nodes[leaf], true, box); lanes; lanes &= lanes - 1) {
            batch.places[batch.count++] = leaf * TREE_WIDTH + lowest_lane(lanes);
        }
    }
    make_room(&batch, SEARCH_BATCH, visit, context);
}

void CAS_KERNEL(cas_search_pairs)(const box_tree *tree, places_fn *visit, void *context) {
    place_batch batch;
    batch.count = 0;
    for (int32_t home = 0; home < tree->node_capacity; home++) {
        if (tree->links[home].height != 0) {
            continue;
        }
        int32_t parent = tree->links[home].parent;
        bounds box = parent == TREE_NONE ? tree->extent : tree_entry_at(tree, parent).core;
        leaf_search search;
        start_search(&search, tree);
        for (int32_t leaf = next_leaf(&search, tree, &box); leaf != TREE_NONE; leaf = next_leaf(&search, tree, &box)) {
            uint32_t near = leaf < home ? 0 : lanes_touching(&tree->nodes[leaf], true, &box);
            for (; near; near &= near - 1) {
                int32_t lane = lowest_lane(near);
                tree_entry entry = node_entry(&tree->nodes[leaf], lane);
                bounds item = entry_bounds(&entry);
                uint32_t lanes = lanes_touching(&tree->nodes[home], true, &item);
                make_room(&batch, 2 * TREE_WIDTH, visit, context);
                for (lanes &= leaf == home ? (1u << lane) - 1 : ~0u; lanes; lanes &= lanes - 1) {
                    batch.places[batch.count++] = leaf * TREE_WIDTH + lane;
                    batch.places[batch.count++] = home * TREE_WIDTH + lowest_lane(lanes);
                }
            }
        }
    }
    make_room(&batch, SEARCH_BATCH, visit, context);
}
