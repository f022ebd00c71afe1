// Tests of all the entries of a node at once, for kernel files. Each gives a bit for every lane that passes.
#ifndef CAS_WORLD_LANES_H
#define CAS_WORLD_LANES_H

#include "geometry/lanes.h"
#include "world/kernels.h"

#if defined(_MSC_VER) && !defined(__clang__)
#include <intrin.h>

static inline int32_t lowest_lane(uint32_t lanes) {
    unsigned long lane;
    _BitScanForward(&lane, lanes);
    return (int32_t)lane;
}
#else
static inline int32_t lowest_lane(uint32_t lanes) {
    return __builtin_ctz(lanes);
}
#endif

// The radius of entries, as entry_bounds() has it.
static inline vf culling_radius(const tree_node *node, int32_t first) {
    return vf_mul(vf_load(node->radius + first), vf_set(1.0f + TREE_SLACK));
}

static inline vmask touches_on_axis(const tree_node *node, int32_t first, int32_t axis, vf radius, const bounds *box) {
    return vmask_and(vf_less_equal(vf_sub(vf_load(node->low[axis] + first), radius), vf_set(box->high[axis])),
                     vf_less_equal(vf_set(box->low[axis]), vf_add(vf_load(node->high[axis] + first), radius)));
}

// Only leaves have radii.
static inline uint32_t lanes_touching(const tree_node *node, bool is_leaf, const bounds *box) {
    uint32_t lanes = 0;
    for (int32_t first = 0; first < TREE_WIDTH; first += VF_WIDTH) {
        vf radius = is_leaf ? culling_radius(node, first) : vf_set(0.0f);
        vmask touches =
            vmask_and(touches_on_axis(node, first, 0, radius, box), touches_on_axis(node, first, 1, radius, box));
        lanes |= vmask_bits(vmask_and(touches, touches_on_axis(node, first, 2, radius, box))) << first;
    }
    return lanes;
}

// The leaves whose boxes touch a box, one by one.
typedef struct leaf_search {
    uint32_t waiting[TREE_STACK_SIZE];
    int32_t count;
} leaf_search;

static inline void start_search(leaf_search *search, const box_tree *tree) {
    search->waiting[0] = tree->root;
    search->count = 1;
}

// Returns TREE_NONE after the last.
static inline int32_t next_leaf(leaf_search *search, const box_tree *tree, const bounds *box) {
    while (search->count > 0) {
        uint32_t ref = search->waiting[--search->count];
        if (ref_tag(ref) == 0) {
            return (int32_t)ref;
        }
        const tree_node *node = &tree->nodes[ref_index(ref)];
        for (uint32_t lanes = lanes_touching(node, false, box); lanes; lanes &= lanes - 1) {
            search->waiting[search->count++] = node->ref[lowest_lane(lanes)];
        }
    }
    return TREE_NONE;
}

// What culling must add to a cast's radius to cover the rounding in it and in the exact tests. That grows with the
// distance from the world's origin and along the ray, and no hit is farther than the far corner of the tree.
static inline float cast_slack(const box_tree *tree, const cas_ray *ray) {
    float out = fabsf(ray->origin.x) + fabsf(ray->origin.y) + fabsf(ray->origin.z) + ray->radius;
    float far_corner = out;
    for (int32_t axis = 0; axis < 3; axis++) {
        far_corner += maxf(maxf(-tree->extent.low[axis], tree->extent.high[axis]), 0.0f);
    }
    return TREE_SLACK * (out + minf(ray->max_distance, far_corner)) + CAS_TINY;
}

#endif
