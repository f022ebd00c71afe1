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
    vmask x = vmask_and(vf_less_equal(a.low.x, b.high.x), vf_less_equal(b.low.x, a.high.x));
    vmask y = vmask_and(vf_less_equal(a.low.y, b.high.y), vf_less_equal(b.low.y, a.high.y));
    vmask z = vmask_and(vf_less_equal(a.low.z, b.high.z), vf_less_equal(b.low.z, a.high.z));
    return vmask_bits(vmask_and(vmask_and(x, y), z));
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
} node_search;

static inline node_search start_search(const box_tree *tree, const bounds *box, uint32_t waiting[TREE_STACK_SIZE]) {
    waiting[0] = tree->root;
    waiting[1] = TREE_GIANTS;
    return (node_search){waiting + (bounds_touch(&tree->giants_extent, box) ? 2 : 1), waiting};
}

// The next node that is no higher than `height`, or TREE_NONE after the last.
static inline int32_t next_node(node_search *search, const box_tree *tree, lanes_box box, uint32_t height) {
    while (search->top != search->bottom) {
        uint32_t ref = *--search->top;
        if (ref_tag(ref) <= height) {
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
    return next_node(search, tree, box, 0);
}

// What culling adds to every box for a cast: its radius, and room for the rounding here and in the exact tests. That
// grows with the distance from the world's origin and along the ray, and no hit is beyond the far corner of the tree.
static inline float cast_margin(const box_tree *tree, cas_vec3 origin, float max_distance, float radius) {
    float out = v3_magnitudes(origin) + radius;
    return TREE_SLACK * (out + minf(max_distance, out + tree->farthest)) + (radius + CAS_TINY);
}

#endif
