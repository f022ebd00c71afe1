// One ray or swept sphere through the tree, with a node's entries in the lanes.
#include "world/lanes.h"

// A ray as the slab test wants it. On each axis it enters a box by the `near` plane and leaves by the `far` one.
typedef struct probe {
    vf near_origin[3]; // The origin, moved so as to widen each box by the ray's radius and the slack.
    vf far_origin[3];
    vf inverse[3];
    vf pace[3]; // The magnitude of the inverse.
    size_t near[3];
    size_t far[3];
} probe;

static inline void aim_axis(probe *aim, int32_t axis, float origin, float direction, float margin) {
    // A finite stand-in for a zero keeps NaN away. The slack is wider than what it makes the ray drift.
    float inverse = 1.0f / (direction + copysignf(CAS_TINY, direction));
    size_t backward = inverse < 0.0f;
    size_t low = offsetof(tree_node, low) + (size_t)axis * sizeof(float[TREE_WIDTH]);
    size_t to_high = offsetof(tree_node, high) - offsetof(tree_node, low);
    aim->near[axis] = low + backward * to_high;
    aim->far[axis] = low + to_high - backward * to_high;
    aim->near_origin[axis] = vf_set(origin + copysignf(margin, direction));
    aim->far_origin[axis] = vf_set(origin - copysignf(margin, direction));
    aim->inverse[axis] = vf_set(inverse);
    aim->pace[axis] = vf_set(fabsf(inverse));
}

static inline vf plane_at(const tree_node *node, size_t offset, int32_t first) {
    return vf_load((const float *)(const void *)((const char *)node + offset) + first);
}

// The lanes that the ray passes within `limit`, and where it enters each.
static inline uint32_t lanes_passed(const tree_node *node, bool is_leaf, const probe *aim, float limit, float *enters) {
    uint32_t lanes = 0;
    for (int32_t first = 0; first < TREE_WIDTH; first += VF_WIDTH) {
        vf enter = vf_set(0.0f);
        vf leave = vf_set(limit);
        for (int32_t axis = 0; axis < 3; axis++) {
            vf near =
                vf_mul(vf_sub(plane_at(node, aim->near[axis], first), aim->near_origin[axis]), aim->inverse[axis]);
            vf far = vf_mul(vf_sub(plane_at(node, aim->far[axis], first), aim->far_origin[axis]), aim->inverse[axis]);
            if (is_leaf) {
                vf rounding = vf_mul(culling_radius(node, first), aim->pace[axis]);
                near = vf_sub(near, rounding);
                far = vf_add(far, rounding);
            }
            enter = vf_max(near, enter);
            leave = vf_min(far, leave);
        }
        vf_store(enters + first, enter);
        lanes |= vmask_bits(vf_less_equal(enter, leave)) << first;
    }
    return lanes;
}

void CAS_KERNEL(cas_search_ray)(const collider_set *set, const cas_ray *ray, const query_filter *filter, bool any,
                                cas_world_hit *hit) {
    probe aim;
    float margin = ray->radius + cast_slack(&set->tree, ray);
    aim_axis(&aim, 0, ray->origin.x, ray->direction.x, margin);
    aim_axis(&aim, 1, ray->origin.y, ray->direction.y, margin);
    aim_axis(&aim, 2, ray->origin.z, ray->direction.z, margin);

    *hit = (cas_world_hit){.hit.distance = ray->max_distance};
    int32_t nearest = INT32_MAX;
    waiting_node waiting[TREE_STACK_SIZE];
    waiting[0] = (waiting_node){set->tree.root, 0.0f};
    for (int32_t count = 1; count > 0 && !(any && nearest != INT32_MAX);) {
        waiting_node next = waiting[--count];
        if (next.distance > hit->hit.distance) {
            continue;
        }
        const tree_node *node = &set->tree.nodes[ref_index(next.ref)];
        float enters[TREE_WIDTH];
        if (ref_tag(next.ref) > 0) {
            int32_t bottom = count;
            for (uint32_t lanes = lanes_passed(node, false, &aim, hit->hit.distance, enters); lanes;
                 lanes &= lanes - 1) {
                waiting_node child = {node->ref[lowest_lane(lanes)], enters[lowest_lane(lanes)]};
                wait_in_order(waiting, bottom, count++, child);
            }
            continue;
        }
        for (uint32_t lanes = lanes_passed(node, true, &aim, hit->hit.distance, enters); lanes; lanes &= lanes - 1) {
            tree_entry entry = node_entry(node, lowest_lane(lanes));
            int32_t index = ref_index(entry.ref);
            cas_shape shape = shape_of_entry(set, &entry);
            cas_hit found;
            if (filter_sees(filter, set, index) && cas_cast_at_shape(&shape, ray, filter->flags, &found) &&
                (found.distance < hit->hit.distance || (found.distance == hit->hit.distance && index < nearest))) {
                hit->hit = found;
                nearest = index;
            }
        }
    }
    if (nearest != INT32_MAX) {
        hit->collider = id_at(set, nearest);
        hit->user_data = set->colliders[nearest].user_data;
    }
}
