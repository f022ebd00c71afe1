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
    lanes_box area = lanes_box_set(box);
    uint32_t waiting[TREE_STACK_SIZE];
    leaf_search search = start_search(tree, box, waiting);
    for (int32_t leaf = next_leaf(&search, tree, area); leaf != TREE_NONE; leaf = next_leaf(&search, tree, area)) {
        make_room(&batch, TREE_WIDTH, visit, context);
        for (uint32_t lanes = lanes_touching(&tree->nodes[leaf], true, area); lanes; lanes &= lanes - 1) {
            batch.places[batch.count++] = leaf * TREE_WIDTH + lowest_lane(lanes);
        }
    }
    make_room(&batch, SEARCH_BATCH, visit, context);
}

// One leaf, and the items of it and of later leaves that touch its own items.
typedef struct meeting {
    int32_t home;
    int32_t count;
    int32_t places[2 * TREE_WIDTH];
    uint32_t partners[2 * TREE_WIDTH]; // Lanes of `home`.
} meeting;

// Items of the home leaf itself meet only the lanes below theirs.
static inline void meet_leaf(const box_tree *tree, int32_t leaf, lanes_box area, meeting *met) {
    const tree_node *node = &tree->nodes[leaf];
    float low[3][TREE_WIDTH];
    float high[3][TREE_WIDTH];
    lanes_box home[TREE_WIDTH / VF_WIDTH];
    uint32_t near = 0;
    for (int32_t first = 0; first < TREE_WIDTH; first += VF_WIDTH) {
        lanes_box items = load_bounds(node, first, true);
        STORE_LANES3(low, first, items.low);
        STORE_LANES3(high, first, items.high);
        near |= boxes_touch(items, area) << first;
        home[first / VF_WIDTH] = load_bounds(&tree->nodes[met->home], first, true);
    }
    int32_t count = met->count;
    uint32_t others = leaf == met->home ? 0 : UINT32_MAX;
    for (; near; near &= near - 1) {
        int32_t lane = lowest_lane(near);
        bounds item = {{low[0][lane], low[1][lane], low[2][lane]}, {high[0][lane], high[1][lane], high[2][lane]}};
        uint32_t partners = 0;
        for (int32_t first = 0; first < TREE_WIDTH; first += VF_WIDTH) {
            partners |= boxes_touch(home[first / VF_WIDTH], lanes_box_set(&item)) << first;
        }
        partners &= others | ((near - 1) & ~near);
        met->places[count] = leaf * TREE_WIDTH + lane;
        met->partners[count] = partners;
        count += partners != 0;
    }
    met->count = count;
}

static inline void list_partners(meeting *met, place_batch *batch, places_fn *visit, void *context) {
    for (int32_t i = 0; i < met->count;) {
        make_room(batch, 2, visit, context);
        batch->places[batch->count++] = met->places[i];
        batch->places[batch->count++] = met->home * TREE_WIDTH + lowest_lane(met->partners[i]);
        met->partners[i] &= met->partners[i] - 1;
        i += met->partners[i] == 0;
    }
    met->count = 0;
}

void CAS_KERNEL(cas_search_pairs)(const box_tree *tree, places_fn *visit, void *context) {
    place_batch batch = {.count = 0};
    for (meeting met = {.home = 0}; met.home < tree->node_capacity; met.home++) {
        if (tree->links[met.home].height != 0) {
            continue;
        }
        bounds box = bounds_of_node(tree, met.home);
        lanes_box area = lanes_box_set(&box);
        uint32_t waiting[TREE_STACK_SIZE];
        leaf_search search = start_search(tree, &box, waiting);
        for (int32_t leaf = next_leaf(&search, tree, area); leaf != TREE_NONE; leaf = next_leaf(&search, tree, area)) {
            if (leaf >= met.home) {
                meet_leaf(tree, leaf, area, &met);
            }
            if (met.count >= TREE_WIDTH) {
                list_partners(&met, &batch, visit, context);
            }
        }
        list_partners(&met, &batch, visit, context);
    }
    make_room(&batch, SEARCH_BATCH, visit, context);
}
