// Tests of all the entries of a node at once, for kernel files. Each gives a bit for every lane that passes.
#ifndef CAS_WORLD_LANES_H
#define CAS_WORLD_LANES_H

#include "geometry/lanes.h"
#include "world/kernels.h"

static inline void prefetch_node(const tree_node *node) {
#ifdef __GNUC__
    for (size_t offset = 0; offset < sizeof *node; offset += CACHE_LINE) {
        __builtin_prefetch((const char *)node + offset);
    }
#else
    (void)node;
#endif
}

static inline int32_t lowest_lane_or_last(uint32_t lanes) {
    return lowest_lane(lanes | 1u << (TREE_WIDTH - 1));
}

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

// These two append something for each lane, and return the new count. They write a few at a time whether there are
// that many or not, because a loop of unknown length ends in a wrong guess. The list needs room for one more.
static inline int32_t append_refs(uint32_t *list, int32_t count, const tree_node *node, uint32_t lanes) {
    do {
        for (int32_t i = 0; i < 4; i++, lanes &= lanes - 1) {
            list[count] = node->ref[lowest_lane_or_last(lanes)];
            count += lanes != 0;
        }
    } while (lanes);
    return count;
}

static inline int32_t append_places(int32_t *list, int32_t count, int32_t node, uint32_t lanes) {
    do {
        for (int32_t i = 0; i < 4; i++, lanes &= lanes - 1) {
            list[count] = node * TREE_WIDTH + lowest_lane_or_last(lanes);
            count += lanes != 0;
        }
    } while (lanes);
    return count;
}

// The leaves whose boxes touch a box, a batch at a time.
typedef struct leaf_search {
    uint32_t waiting[TREE_STACK_SIZE];
    uint32_t leaves[2 * TREE_WIDTH + 1];
    int32_t waiting_count;
    int32_t leaf_count;
} leaf_search;

static inline void start_search(leaf_search *search, const box_tree *tree) {
    search->waiting[0] = tree->root;
    search->waiting_count = 1;
}

// Returns false after the last batch.
static inline bool find_leaves(leaf_search *search, const box_tree *tree, const bounds *box) {
    int32_t waiting = search->waiting_count;
    int32_t found = 0;
    while (waiting > 0 && found <= TREE_WIDTH) {
        uint32_t ref = search->waiting[--waiting];
        const tree_node *node = &tree->nodes[ref_index(ref)];
        if (ref_tag(ref) > 1) {
            waiting = append_refs(search->waiting, waiting, node, lanes_touching(node, false, box));
        } else if (ref_tag(ref) == 1) {
            found = append_refs(search->leaves, found, node, lanes_touching(node, false, box));
        } else {
            search->leaves[found++] = ref;
        }
    }
    search->waiting_count = waiting;
    search->leaf_count = found;
    return found > 0;
}

// A miss reads the first collider, which must exist, and then masks it out. That saves a branch.
static inline void name_collider(const collider_set *set, uint32_t index, bool found, cas_world_hit *hit) {
    uint64_t keep = 0 - (uint64_t)found;
    index &= (uint32_t)keep;
    hit->collider = (cas_collider_id){index, set->ids.slots[index].generation & (uint32_t)keep};
    hit->user_data = set->colliders[index].user_data & keep;
}

// What culling must add to a cast's radius to cover the rounding in it and in the exact tests. That grows with the
// distance from the world's origin and along the ray, and no hit is farther than the far corner of the tree.
static inline float cast_slack(const box_tree *tree, const cas_ray *ray) {
    float out = v3_magnitudes(ray->origin) + ray->radius;
    return TREE_SLACK * (out + minf(ray->max_distance, out + tree->farthest)) + CAS_TINY;
}

#endif
