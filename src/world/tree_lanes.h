// The tree's nodes in lanes, for kernel files.
#ifndef CAS_WORLD_TREE_LANES_H
#define CAS_WORLD_TREE_LANES_H

#include "world/lanes.h"

static inline lanes_entries load_lanes(const tree_node *node, int32_t first) {
    return (lanes_entries){{LOAD_LANES3(node->low, first), LOAD_LANES3(node->high, first)},
                           vf_load(node->radius + first),
                           vf_load(node->ref_order + first)};
}

// Only leaves have radii.
static inline uint32_t lanes_touching(const tree_node *node, bool is_leaf, lanes_box box) {
    uint32_t lanes = 0;
    for (int32_t first = 0; first < TREE_WIDTH; first += VF_WIDTH) {
        lanes_entries entries = load_lanes(node, first);
        lanes |= boxes_touch(is_leaf ? lanes_bounds(entries) : entries.core, box) << first;
    }
    return lanes;
}

// The nodes whose boxes touch a box, one by one.
typedef struct node_search {
    uint32_t *top;
    uint32_t *bottom;
    const uint32_t *leaves; // Of the twig at hand,
    uint32_t lanes;         // and those of them that are still to come.
} node_search;

static inline node_search start_search(const box_tree *tree, const bounds *box, uint32_t waiting[TREE_STACK_SIZE]) {
    waiting[0] = tree->root;
    waiting[1] = TREE_GIANTS;
    return (node_search){waiting + (bounds_touch(&tree->giants_extent, box) ? 2 : 1), waiting, NULL, 0};
}

// The next twig, which is a node just above the leaves, or a leaf that has none above it. TREE_NONE after the last.
static inline int32_t next_twig(node_search *search, const box_tree *tree, lanes_box box) {
    while (search->top != search->bottom) {
        uint32_t ref = *--search->top;
        if (ref_tag(ref) <= 1) {
            return ref_index(ref);
        }
        const tree_node *node = &tree->nodes[ref_index(ref)];
        for (uint32_t lanes = lanes_touching(node, false, box); lanes; lanes &= lanes - 1) {
            *search->top++ = node->ref[lowest_lane(lanes)];
        }
    }
    return TREE_NONE;
}

static inline int32_t next_leaf(node_search *search, const box_tree *tree, lanes_box box) {
    while (!search->lanes) {
        int32_t node = next_twig(search, tree, box);
        if (node == TREE_NONE || tree->links[node].height == 0) {
            return node;
        }
        search->leaves = tree->nodes[node].ref;
        search->lanes = lanes_touching(&tree->nodes[node], false, box);
    }
    int32_t lane = lowest_lane(search->lanes);
    search->lanes &= search->lanes - 1;
    return (int32_t)search->leaves[lane];
}

#endif
