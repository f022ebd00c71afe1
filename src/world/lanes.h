// Tests of all the entries of a node at once, for kernel files. Each gives a bit for every lane that passes.
#ifndef CAS_WORLD_LANES_H
#define CAS_WORLD_LANES_H

#include "geometry/lanes.h"
#include "world/kernels.h"

// The radius of entries, as entry_bounds() has it.
static inline vf culling_radius(const tree_node *node, int32_t first) {
    return vf_mul(vf_load(node->radius + first), vf_set(1.0f + TREE_SLACK));
}

// A box, the same in every lane.
typedef struct lanes_box {
    lanes3 low;
    lanes3 high;
} lanes_box;

static inline lanes_box lanes_box_set(const bounds *box) {
    return (lanes_box){lanes3_set(bounds_low(box)), lanes3_set(bounds_high(box))};
}

// The bounds of a node's entries. Only leaves have radii.
static inline lanes_box load_bounds(const tree_node *node, int32_t first, bool is_leaf) {
    lanes_box core = {LOAD_LANES3(node->low, first), LOAD_LANES3(node->high, first)};
    vf radius = culling_radius(node, first);
    lanes3 widening = {radius, radius, radius};
    return is_leaf ? (lanes_box){lanes3_sub(core.low, widening), lanes3_add(core.high, widening)} : core;
}

// On each axis, how far two boxes are apart. It is negative where they overlap.
static inline lanes3 gaps_between(lanes_box a, lanes_box b) {
    lanes3 below = lanes3_sub(a.low, b.high);
    lanes3 above = lanes3_sub(b.low, a.high);
    return (lanes3){vf_max(below.x, above.x), vf_max(below.y, above.y), vf_max(below.z, above.z)};
}

static inline uint32_t boxes_touch(lanes_box a, lanes_box b) {
    lanes3 gap = gaps_between(a, b);
    return vmask_bits(vf_less_equal(vf_max(vf_max(gap.x, gap.y), gap.z), vf_set(0.0f)));
}

static inline uint32_t lanes_touching(const tree_node *node, bool is_leaf, lanes_box box) {
    uint32_t lanes = 0;
    for (int32_t first = 0; first < TREE_WIDTH; first += VF_WIDTH) {
        lanes |= boxes_touch(load_bounds(node, first, is_leaf), box) << first;
    }
    return lanes;
}

// The lanes whose shapes are of a kind up to this one. Vacant lanes count as AABBs.
static inline vmask kinds_up_to(const tree_node *leaf, int32_t first, int32_t kind) {
    union {
        uint32_t ref;
        float order;
    } next = {make_ref(0, (uint32_t)kind + 1)};
    return vf_less(vf_load(leaf->ref_order + first), vf_set(next.order));
}

// The lanes for which geometry/lanes.h has the exact test: spheres, and for a cast with no radius AABBs.
static inline uint32_t plain_lanes(const tree_node *leaf, int32_t first, float cast_radius) {
    uint32_t rounded_aabbs = cast_radius > 0.0f ? vmask_bits(kinds_up_to(leaf, first, CAS_SHAPE_AABB)) : 0;
    return vmask_bits(kinds_up_to(leaf, first, CAS_SHAPE_SPHERE)) & ~rounded_aabbs;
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

// What culling adds to every box for a cast: its radius, and room for the rounding here and in the exact tests. That
// grows with the distance from the world's origin and along the ray, and no hit is beyond the far corner of the tree.
static inline float cast_margin(const box_tree *tree, cas_vec3 origin, float max_distance, float radius) {
    float out = v3_magnitudes(origin) + radius;
    return TREE_SLACK * (out + minf(max_distance, out + tree->farthest)) + (radius + CAS_TINY);
}

#endif
