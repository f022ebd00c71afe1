// Searches for the tree's items whose bounds touch each other.
//
// How many lanes pass a test is all but random, so a loop over them would mispredict its end each time. Instead each
// test leaves its lanes in a queue, and a pass over that queue takes one lane from every entry, with no branch. Three
// queues narrow the search down: from pairs of leaves, to an item and a leaf, to pairs of items.
#include "world/tree_lanes.h"

// A queue gets a pass once it is this long. No pass hands on more entries than it has, so the last of the three queues
// stays within PAIR_BATCH.
enum { PASS_LENGTH = (PAIR_BATCH - TREE_WIDTH) / 3 };

// Things that each have yet to meet some lanes of a node.
typedef struct meeting_queue {
    int32_t guests[PAIR_BATCH];
    int32_t hosts[PAIR_BATCH];
    uint32_t lanes[PAIR_BATCH];
    size_t count;
} meeting_queue;

typedef struct pair_finder {
    const box_tree *tree;
    pairs_fn *visit;
    void *context;
    meeting_queue leaf_to_leaves; // A leaf, and the leaves that it touches in a node above them.
    meeting_queue leaf_to_items;  // A leaf, and the items that it touches in a leaf.
    meeting_queue item_to_items;  // An item's place, and the items that it touches in a leaf.
} pair_finder;

static inline void enqueue(meeting_queue *queue, int32_t guest, int32_t host, uint32_t lanes) {
    queue->guests[queue->count] = guest;
    queue->hosts[queue->count] = host;
    queue->lanes[queue->count] = lanes;
    queue->count += lanes != 0;
}

// Takes the lowest lane from each entry, as a guest and a place. Returns how many there were.
static inline int32_t take_lanes(meeting_queue *restrict queue, int32_t *restrict guests, int32_t *restrict places) {
    int32_t count = (int32_t)queue->count;
    queue->count = 0;
    for (int32_t i = 0; i < count; i++) {
        uint32_t lanes = queue->lanes[i];
        guests[i] = queue->guests[i];
        places[i] = queue->hosts[i] * TREE_WIDTH + lowest_lane(lanes);
        enqueue(queue, guests[i], queue->hosts[i], lanes & (lanes - 1));
    }
    return count;
}

static inline uint32_t lanes_below(int32_t lane) {
    return (1u << lane) - 1;
}

static inline void meet_leaves(pair_finder *finder, int32_t guest, int32_t host) {
    bounds box = bounds_of_node(finder->tree, guest);
    enqueue(&finder->leaf_to_items, guest, host, lanes_touching(&finder->tree->nodes[host], true, lanes_box_set(&box)));
}

static inline void meet_item(pair_finder *finder, int32_t place, int32_t host) {
    box_entry item = tree_entry_at(finder->tree, place);
    bounds box = entry_bounds(&item);
    enqueue(&finder->item_to_items, place, host, lanes_touching(&finder->tree->nodes[host], true, lanes_box_set(&box)));
}

static void hand_over(const pair_finder *finder, const int32_t *firsts, const int32_t *seconds, int32_t count) {
    entry_pair pairs[PAIR_BATCH];
    for (int32_t i = 0; i < count; i++) {
        pairs[i].first = tree_entry_at(finder->tree, firsts[i]);
        pairs[i].second = tree_entry_at(finder->tree, seconds[i]);
    }
    finder->visit(finder->context, pairs, count);
}

// Makes passes until every queue is shorter than `length`.
static void work_off(pair_finder *restrict finder, size_t length) {
    const box_tree *tree = finder->tree;
    int32_t guests[PAIR_BATCH];
    int32_t places[PAIR_BATCH];
    for (;;) {
        if (finder->item_to_items.count >= length) {
            hand_over(finder, guests, places, take_lanes(&finder->item_to_items, guests, places));
        } else if (finder->leaf_to_items.count >= length) {
            for (int32_t i = 0, count = take_lanes(&finder->leaf_to_items, guests, places); i < count; i++) {
                meet_item(finder, places[i], guests[i]);
            }
        } else if (finder->leaf_to_leaves.count >= length) {
            for (int32_t i = 0, count = take_lanes(&finder->leaf_to_leaves, guests, places); i < count; i++) {
                meet_leaves(finder, guests[i], (int32_t)tree_entry_at(tree, places[i]).ref);
            }
        } else {
            return;
        }
    }
}

// A leaf's own items are all near, so they go straight to the last queue.
static void meet_own_items(pair_finder *restrict finder, int32_t leaf) {
    tree_node widened;
    for (int32_t first = 0; first < TREE_WIDTH; first += VF_WIDTH) {
        lanes_box items = lanes_bounds(load_lanes(&finder->tree->nodes[leaf], first));
        STORE_LANES3(widened.low, first, items.low);
        STORE_LANES3(widened.high, first, items.high);
    }
    for (int32_t lane = 1, count = finder->tree->links[leaf].count; lane < count; lane++) {
        bounds box = node_bounds(&widened, lane);
        enqueue(&finder->item_to_items, leaf * TREE_WIDTH + lane, leaf,
                lanes_touching(&widened, false, lanes_box_set(&box)) & lanes_below(lane));
    }
    work_off(finder, PASS_LENGTH);
}

// Finds the pairs within a twig, and between it and later twigs.
static void meet_twigs(pair_finder *finder, int32_t home) {
    const box_tree *tree = finder->tree;
    bounds box = bounds_of_node(tree, home);
    lanes_box area = lanes_box_set(&box);
    uint32_t waiting[TREE_STACK_SIZE];
    node_search search = start_search(tree, &box, waiting);
    for (int32_t twig = next_twig(&search, tree, area); twig != TREE_NONE; twig = next_twig(&search, tree, area)) {
        // That leaves out the giants too, whose leaf is the first node.
        uint32_t near = twig >= home ? lanes_touching(&tree->nodes[twig], false, area) : 0;
        for (; near; near &= near - 1) {
            int32_t lane = lowest_lane(near);
            box_entry leaf = node_entry(&tree->nodes[twig], lane);
            uint32_t unmet = twig == home ? lanes_below(lane) : UINT32_MAX;
            prefetch_node(&tree->nodes[leaf.ref]);
            enqueue(&finder->leaf_to_leaves, (int32_t)leaf.ref, home,
                    lanes_touching(&tree->nodes[home], false, lanes_box_set(&leaf.core)) & unmet);
        }
        work_off(finder, PASS_LENGTH);
    }
    for (int32_t lane = 0; lane < tree->links[home].count; lane++) {
        meet_own_items(finder, (int32_t)tree->nodes[home].ref[lane]);
    }
}

static void meet_giants(pair_finder *finder) {
    const box_tree *tree = finder->tree;
    lanes_box area = lanes_box_set(&tree->giants_extent);
    uint32_t waiting[TREE_STACK_SIZE];
    node_search search = start_search(tree, &tree->giants_extent, waiting);
    for (int32_t leaf = next_leaf(&search, tree, area); leaf != TREE_NONE; leaf = next_leaf(&search, tree, area)) {
        if (leaf == TREE_GIANTS) {
            meet_own_items(finder, leaf);
        } else {
            meet_leaves(finder, leaf, TREE_GIANTS);
            work_off(finder, PASS_LENGTH);
        }
    }
}

void CAS_KERNEL(cas_search_tree_pairs)(const box_tree *tree, pairs_fn *visit, void *context) {
    pair_finder finder = {.tree = tree, .visit = visit, .context = context};
    if (ref_tag(tree->root) == 0) {
        meet_own_items(&finder, ref_index(tree->root));
    }
    meet_giants(&finder);
    for (int32_t node = 0; node < tree->node_capacity; node++) {
        if (tree->links[node].height == 1) {
            meet_twigs(&finder, node);
        }
    }
    work_off(&finder, 1);
}
