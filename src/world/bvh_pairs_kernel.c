// Searches for the BVH's items whose bounds touch each other.
//
// How many elements pass a test is all but random, so a loop over them would mispredict its end each time. Instead each
// test leaves its elements in a queue, and a pass over that queue takes one element from every entry, with no branch.
// Three queues narrow the search down: from pairs of leaves, to an item and a leaf, to pairs of items.
#include "world/bvh_simd.h"

// A queue gets a pass once it is this long. No pass hands on more entries than it has, so the last of the three queues
// stays within PAIR_BATCH.
enum { PASS_LENGTH = (PAIR_BATCH - BVH_WIDTH) / 3 };

// Things that each have yet to meet some elements of a node.
typedef struct meeting_queue {
    int32_t guests[PAIR_BATCH];
    int32_t hosts[PAIR_BATCH];
    uint32_t elements[PAIR_BATCH];
    size_t count;
} meeting_queue;

typedef struct pair_finder {
    const box_bvh *bvh;
    pairs_fn *visit;
    void *context;
    meeting_queue leaf_to_leaves; // A leaf, and the leaves that it touches in a node above them.
    meeting_queue leaf_to_items;  // A leaf, and the items that it touches in a leaf.
    meeting_queue item_to_items;  // An item's place, and the items that it touches in a leaf.
} pair_finder;

static inline void enqueue(meeting_queue *queue, int32_t guest, int32_t host, uint32_t elements) {
    queue->guests[queue->count] = guest;
    queue->hosts[queue->count] = host;
    queue->elements[queue->count] = elements;
    queue->count += elements != 0;
}

// Takes the lowest element from each entry, as a guest and a place. Returns how many there were.
static inline int32_t take_elements(meeting_queue *restrict queue, int32_t *restrict guests, int32_t *restrict places) {
    int32_t count = (int32_t)queue->count;
    queue->count = 0;
    for (int32_t i = 0; i < count; i++) {
        uint32_t elements = queue->elements[i];
        guests[i] = queue->guests[i];
        places[i] = queue->hosts[i] * BVH_WIDTH + lowest_element(elements);
        enqueue(queue, guests[i], queue->hosts[i], elements & (elements - 1));
    }
    return count;
}

static inline uint32_t elements_below(int32_t element) {
    return (1u << element) - 1;
}

static inline void meet_leaves(pair_finder *finder, int32_t guest, int32_t host) {
    bounds box = bounds_of_node(finder->bvh, guest);
    enqueue(&finder->leaf_to_items, guest, host,
            elements_touching(&finder->bvh->nodes[host], true, wide_box_set(&box)));
}

static inline void meet_item(pair_finder *finder, int32_t place, int32_t host) {
    box_entry item = bvh_entry_at(finder->bvh, place);
    bounds box = entry_bounds(&item);
    enqueue(&finder->item_to_items, place, host,
            elements_touching(&finder->bvh->nodes[host], true, wide_box_set(&box)));
}

static void hand_over(const pair_finder *finder, const int32_t *firsts, const int32_t *seconds, int32_t count) {
    entry_pair pairs[PAIR_BATCH];
    for (int32_t i = 0; i < count; i++) {
        pairs[i].first = bvh_entry_at(finder->bvh, firsts[i]);
        pairs[i].second = bvh_entry_at(finder->bvh, seconds[i]);
    }
    finder->visit(finder->context, pairs, count);
}

// Makes passes until every queue is shorter than `length`.
static void work_off(pair_finder *restrict finder, size_t length) {
    const box_bvh *bvh = finder->bvh;
    int32_t guests[PAIR_BATCH];
    int32_t places[PAIR_BATCH];
    for (;;) {
        if (finder->item_to_items.count >= length) {
            hand_over(finder, guests, places, take_elements(&finder->item_to_items, guests, places));
        } else if (finder->leaf_to_items.count >= length) {
            for (int32_t i = 0, count = take_elements(&finder->leaf_to_items, guests, places); i < count; i++) {
                meet_item(finder, places[i], guests[i]);
            }
        } else if (finder->leaf_to_leaves.count >= length) {
            for (int32_t i = 0, count = take_elements(&finder->leaf_to_leaves, guests, places); i < count; i++) {
                meet_leaves(finder, guests[i], (int32_t)bvh_entry_at(bvh, places[i]).ref);
            }
        } else {
            return;
        }
    }
}

// A leaf's own items are all near, so they go straight to the last queue.
static void meet_own_items(pair_finder *restrict finder, int32_t leaf) {
    bvh_node widened;
    for (int32_t first = 0; first < BVH_WIDTH; first += VF_WIDTH) {
        wide_box items = wide_bounds(load_node_entries(&finder->bvh->nodes[leaf], first));
        STORE_WIDE3(widened.low, first, items.low);
        STORE_WIDE3(widened.high, first, items.high);
    }
    for (int32_t element = 1, count = finder->bvh->links[leaf].count; element < count; element++) {
        bounds box = node_bounds(&widened, element);
        enqueue(&finder->item_to_items, leaf * BVH_WIDTH + element, leaf,
                elements_touching(&widened, false, wide_box_set(&box)) & elements_below(element));
    }
    work_off(finder, PASS_LENGTH);
}

// Finds the pairs within a twig, and between it and later twigs.
static void meet_twigs(pair_finder *finder, int32_t home) {
    const box_bvh *bvh = finder->bvh;
    bounds box = bounds_of_node(bvh, home);
    wide_box area = wide_box_set(&box);
    uint32_t waiting[BVH_STACK_SIZE];
    node_search search = start_search(bvh, &box, waiting);
    for (int32_t twig = next_twig(&search, bvh, area); twig != BVH_NONE; twig = next_twig(&search, bvh, area)) {
        // That leaves out the large colliders too, whose leaf is the first node.
        uint32_t near = twig >= home ? elements_touching(&bvh->nodes[twig], false, area) : 0;
        for (; near; near &= near - 1) {
            int32_t element = lowest_element(near);
            box_entry leaf = node_entry(&bvh->nodes[twig], element);
            uint32_t unmet = twig == home ? elements_below(element) : UINT32_MAX;
            prefetch_node(&bvh->nodes[leaf.ref]);
            enqueue(&finder->leaf_to_leaves, (int32_t)leaf.ref, home,
                    elements_touching(&bvh->nodes[home], false, wide_box_set(&leaf.core)) & unmet);
        }
        work_off(finder, PASS_LENGTH);
    }
    for (int32_t element = 0; element < bvh->links[home].count; element++) {
        meet_own_items(finder, (int32_t)bvh->nodes[home].ref[element]);
    }
}

static void meet_large_colliders(pair_finder *finder) {
    const box_bvh *bvh = finder->bvh;
    wide_box area = wide_box_set(&bvh->large_extent);
    uint32_t waiting[BVH_STACK_SIZE];
    node_search search = start_search(bvh, &bvh->large_extent, waiting);
    for (int32_t leaf = next_leaf(&search, bvh, area); leaf != BVH_NONE; leaf = next_leaf(&search, bvh, area)) {
        if (leaf == BVH_LARGE_LEAF) {
            meet_own_items(finder, leaf);
        } else {
            meet_leaves(finder, leaf, BVH_LARGE_LEAF);
            work_off(finder, PASS_LENGTH);
        }
    }
}

void CAS_KERNEL(cas_search_bvh_pairs)(const box_bvh *bvh, pairs_fn *visit, void *context) {
    pair_finder finder = {.bvh = bvh, .visit = visit, .context = context};
    if (ref_tag(bvh->root) == 0) {
        meet_own_items(&finder, ref_index(bvh->root));
    }
    meet_large_colliders(&finder);
    for (int32_t node = 0; node < bvh->node_capacity; node++) {
        if (bvh->links[node].height == 1) {
            meet_twigs(&finder, node);
        }
    }
    work_off(&finder, 1);
}
