// The BVH's nodes as vectors, for kernel files.
#ifndef CAS_WORLD_BVH_SIMD_H
#define CAS_WORLD_BVH_SIMD_H

#include "world/entry_simd.h"

static inline wide_entries load_node_entries(const bvh_node *node, int32_t first) {
    return (wide_entries){{LOAD_WIDE3(node->low, first), LOAD_WIDE3(node->high, first)},
                          vf_load(node->radius + first),
                          vf_load(node->ref_order + first)};
}

// Only leaves have radii.
static inline uint32_t elements_touching(const bvh_node *node, bool is_leaf, wide_box box) {
    uint32_t elements = 0;
    for (int32_t first = 0; first < BVH_WIDTH; first += VF_WIDTH) {
        wide_entries entries = load_node_entries(node, first);
        elements |= boxes_touch(is_leaf ? wide_bounds(entries) : entries.core, box) << first;
    }
    return elements;
}

// The nodes whose boxes touch a box, one by one.
typedef struct node_search {
    uint32_t *top;
    uint32_t *bottom;
    const uint32_t *leaves; // Of the twig at hand,
    uint32_t elements;      // and those of them that are still to come.
} node_search;

static inline node_search start_search(const box_bvh *bvh, const bounds *box, uint32_t waiting[BVH_STACK_SIZE]) {
    waiting[0] = bvh->root;
    waiting[1] = BVH_LARGE_LEAF;
    return (node_search){waiting + (bounds_touch(&bvh->large_extent, box) ? 2 : 1), waiting, NULL, 0};
}

// The next twig, which is a node just above the leaves, or a leaf that has none above it. BVH_NONE after the last.
static inline int32_t next_twig(node_search *search, const box_bvh *bvh, wide_box box) {
    while (search->top != search->bottom) {
        uint32_t ref = *--search->top;
        if (ref_tag(ref) <= 1) {
            return ref_index(ref);
        }
        const bvh_node *node = &bvh->nodes[ref_index(ref)];
        for (uint32_t elements = elements_touching(node, false, box); elements; elements &= elements - 1) {
            *search->top++ = node->ref[lowest_element(elements)];
        }
    }
    return BVH_NONE;
}

static inline int32_t next_leaf(node_search *search, const box_bvh *bvh, wide_box box) {
    while (!search->elements) {
        int32_t node = next_twig(search, bvh, box);
        if (node == BVH_NONE || bvh->links[node].height == 0) {
            return node;
        }
        search->leaves = bvh->nodes[node].ref;
        search->elements = elements_touching(&bvh->nodes[node], false, box);
    }
    int32_t element = lowest_element(search->elements);
    search->elements &= search->elements - 1;
    return (int32_t)search->leaves[element];
}

#endif
