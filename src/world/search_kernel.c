// Searches for items whose bounds touch a box, or each other.
#include "world/lanes.h"

typedef struct place_batch {
    int32_t places[SEARCH_BATCH + 1];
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
    while (find_leaves(&search, tree, box)) {
        for (int32_t i = 0; i < search.leaf_count; i++) {
            int32_t leaf = (int32_t)search.leaves[i];
            make_room(&batch, TREE_WIDTH, visit, context);
            batch.count = append_places(batch.places, batch.count, leaf, lanes_touching(&tree->nodes[leaf], true, box));
        }
    }
    make_room(&batch, SEARCH_BATCH, visit, context);
}

// Tests some items against every item of the leaf `home`. Those of that leaf itself meet only the lanes below theirs.
static inline void pair_with_leaf(const box_tree *tree, int32_t home, const int32_t *places, int32_t count,
                                  place_batch *batch, places_fn *visit, void *context) {
    int32_t touching[SEARCH_BATCH + 1];
    uint32_t partners[SEARCH_BATCH + 1];
    int32_t found = 0;
    for (int32_t i = 0; i < count; i++) {
        tree_entry entry = tree_entry_at(tree, places[i]);
        bounds item = entry_bounds(&entry);
        uint32_t below = (1u << mini(places[i] - home * TREE_WIDTH, TREE_WIDTH)) - 1;
        touching[found] = places[i];
        partners[found] = lanes_touching(&tree->nodes[home], true, &item) & below;
        found += partners[found] != 0;
    }
    for (int32_t i = 0; i < found;) {
        make_room(batch, 2, visit, context);
        batch->places[batch->count++] = touching[i];
        batch->places[batch->count++] = home * TREE_WIDTH + lowest_lane(partners[i]);
        partners[i] &= partners[i] - 1;
        i += partners[i] == 0;
    }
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
        place_batch near;
        near.count = 0;
        leaf_search search;
        start_search(&search, tree);
        while (find_leaves(&search, tree, &box)) {
            int32_t later = 0;
            for (int32_t i = 0; i < search.leaf_count; i++) {
                search.leaves[later] = search.leaves[i];
                later += (int32_t)search.leaves[i] >= home;
            }
            for (int32_t i = 0; i < later; i++) {
                int32_t leaf = (int32_t)search.leaves[i];
                if (near.count > SEARCH_BATCH - TREE_WIDTH) {
                    pair_with_leaf(tree, home, near.places, near.count, &batch, visit, context);
                    near.count = 0;
                }
                near.count =
                    append_places(near.places, near.count, leaf, lanes_touching(&tree->nodes[leaf], true, &box));
            }
        }
        pair_with_leaf(tree, home, near.places, near.count, &batch, visit, context);
    }
    make_room(&batch, SEARCH_BATCH, visit, context);
}
