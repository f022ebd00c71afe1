// One ray or swept sphere through the tree, with a node's entries in the lanes.
#include "world/ray_lanes.h"
#include "world/tree_lanes.h"

static inline void test_leaf(ray_search *search, int32_t node) {
    const tree_node *leaf = &search->set->phase.tree.nodes[node];
    float enters[TREE_WIDTH];
    uint32_t lanes = 0;
    for (int32_t first = 0; first < TREE_WIDTH; first += VF_WIDTH) {
        lanes |= cull_entries(search, load_lanes(leaf, first), enters + first) << first;
    }
    for (; lanes; lanes &= lanes - 1) {
        int32_t lane = lowest_lane(lanes);
        box_entry entry = node_entry(leaf, lane);
        test_entry(search, &entry, node * TREE_WIDTH + lane, enters[lane]);
    }
}

// Depth first, and the nearest child first. A child that is alone is entered without going through the stack.
void CAS_KERNEL(cas_search_tree_ray)(ray_search *search) {
    const box_tree *tree = &search->set->phase.tree;
    waiting_node waiting[TREE_STACK_SIZE];
    waiting[0] = (waiting_node){TREE_GIANTS, 0.0f};
    int32_t count = tree->links[TREE_GIANTS].count > 0 && bounds_touch(&tree->giants_extent, &search->swept);
    uint32_t ref = tree->root;
    for (;;) {
        if (ref_tag(ref) == 0) {
            test_leaf(search, (int32_t)ref);
            if (is_settled(search)) {
                return;
            }
        } else {
            const tree_node *node = &tree->nodes[ref_index(ref)];
            float enters[TREE_WIDTH];
            uint32_t lanes = 0;
            for (int32_t first = 0; first < TREE_WIDTH; first += VF_WIDTH) {
                passage inside = pass_boxes(search, load_lanes(node, first).core, vf_set(search->margin));
                vf_store(enters + first, inside.enter);
                lanes |= lanes_within(inside, vf_set(search->distance)) << first;
            }
            if (lanes && !(lanes & (lanes - 1))) {
                ref = node->ref[lowest_lane(lanes)];
                continue;
            }
            for (int32_t siblings = count; lanes; lanes &= lanes - 1) {
                int32_t lane = lowest_lane(lanes);
                prefetch_node(&tree->nodes[ref_index(node->ref[lane])]);
                wait_in_order(waiting, siblings, count++, (waiting_node){node->ref[lane], enters[lane]});
            }
        }
        do {
            if (count == 0) {
                return;
            }
        } while (waiting[--count].distance > search->distance);
        ref = waiting[count].ref;
    }
}
