// One ray or swept sphere through the tree, with a node's entries in the lanes.
//
// What a short ray costs is mostly branches that the processor guesses wrong. So leaves are collected first and tested
// afterwards, and AABBs and spheres get their exact test in the lanes, where a miss needs no branch.
#include "world/lanes.h"

// Leaves are tested as soon as this many wait, so that a long ray is cut short by its first hits.
enum { LEAVES_AT_ONCE = 4 };

typedef struct ray_search {
    const collider_set *set;
    const cas_ray *ray;
    const query_filter *filter;
    lanes3 origin;
    lanes3 direction;
    lanes3 inverse;
    vf margin; // The ray's radius, and the slack.
    float distance;
    int32_t index;       // Of the nearest collider so far, or INT32_MAX.
    int32_t plain_place; // Where that is, if the lanes found it. Otherwise TREE_NONE, and `hit` is filled in.
    cas_hit *hit;
} ray_search;

static inline passage pass_widened(const ray_search *search, const tree_node *node, int32_t first, vf margin) {
    lanes3 widening = {margin, margin, margin};
    return pass_aabb(lanes3_sub(LOAD_LANES3(node->low, first), lanes3_add(search->origin, widening)),
                     lanes3_sub(LOAD_LANES3(node->high, first), lanes3_sub(search->origin, widening)), search->inverse);
}

static inline bool is_nearer(const ray_search *search, float distance, int32_t index) {
    return distance < search->distance || (distance == search->distance && index < search->index);
}

static void test_one_by_one(ray_search *search, const tree_node *leaf, uint32_t lanes) {
    for (; lanes; lanes &= lanes - 1) {
        tree_entry entry = node_entry(leaf, lowest_lane(lanes));
        int32_t index = ref_index(entry.ref);
        cas_shape shape = shape_of_entry(search->set, &entry);
        cas_hit hit;
        if (filter_sees(search->filter, search->set, index) &&
            cas_cast_at_shape(&shape, search->ray, search->filter->flags, &hit) &&
            is_nearer(search, hit.distance, index)) {
            *search->hit = hit;
            search->distance = hit.distance;
            search->index = index;
            search->plain_place = TREE_NONE;
        }
    }
}

static inline void test_leaf(ray_search *search, int32_t node) {
    const tree_node *leaf = &search->set->tree.nodes[node];
    float enters[TREE_WIDTH];
    uint32_t hits = 0;
    uint32_t others = 0;
    for (int32_t first = 0; first < TREE_WIDTH; first += VF_WIDTH) {
        lanes3 low = lanes3_sub(LOAD_LANES3(leaf->low, first), search->origin);
        lanes3 high = lanes3_sub(LOAD_LANES3(leaf->high, first), search->origin);
        vf radius = vf_add(vf_load(leaf->radius + first), vf_set(search->ray->radius));
        passage box = pass_aabb(low, high, search->inverse);
        passage ball = pass_sphere(approach_sphere(low, radius, search->direction));
        vmask is_aabb = kinds_up_to(leaf, first, CAS_SHAPE_AABB);
        passage inside = {vf_select(is_aabb, box.enter, ball.enter), vf_select(is_aabb, box.leave, ball.leave)};
        vf_store(enters + first, inside.enter);

        uint32_t plain = plain_lanes(leaf, first, search->ray->radius);
        uint32_t passed = lanes_within(inside, vf_set(search->distance)) & plain;
        uint32_t outside = vmask_bits(vf_less(vf_set(0.0f), inside.enter));
        hits |= (passed & outside) << first;
        others |= (passed & ~outside) << first;
        if (plain != (1u << VF_WIDTH) - 1) {
            vf margin = vf_add(culling_radius(leaf, first), search->margin);
            others |= (lanes_within(pass_widened(search, leaf, first, margin), vf_set(search->distance)) & ~plain)
                      << first;
        }
    }
    for (; hits; hits &= hits - 1) {
        int32_t lane = lowest_lane(hits);
        int32_t index = ref_index(leaf->ref[lane]);
        if (is_nearer(search, enters[lane], index) && filter_sees(search->filter, search->set, index)) {
            search->distance = enters[lane];
            search->index = index;
            search->plain_place = node * TREE_WIDTH + lane;
        }
    }
    if (others) {
        test_one_by_one(search, leaf, others);
    }
}

static inline void walk_tree(ray_search *search, bool any) {
    const box_tree *tree = &search->set->tree;
    waiting_node waiting[TREE_STACK_SIZE];
    uint32_t leaves[LEAVES_AT_ONCE + TREE_WIDTH + 1];
    waiting[0] = (waiting_node){tree->root, 0.0f};
    leaves[0] = tree->root;
    int32_t count = ref_tag(tree->root) > 0;
    int32_t leaf_count = 1 - count;
    do {
        while (count > 0 && leaf_count < LEAVES_AT_ONCE) {
            waiting_node next = waiting[--count];
            if (next.distance > search->distance) {
                continue;
            }
            const tree_node *node = &tree->nodes[ref_index(next.ref)];
            float enters[TREE_WIDTH];
            uint32_t lanes = 0;
            for (int32_t first = 0; first < TREE_WIDTH; first += VF_WIDTH) {
                passage inside = pass_widened(search, node, first, search->margin);
                vf_store(enters + first, inside.enter);
                lanes |= lanes_within(inside, vf_set(search->distance)) << first;
            }
            if (ref_tag(next.ref) == 1) {
                leaf_count = append_refs(leaves, leaf_count, node, lanes);
                continue;
            }
            for (int32_t siblings = count; lanes; lanes &= lanes - 1) {
                int32_t lane = lowest_lane(lanes);
                wait_in_order(waiting, siblings, count++, (waiting_node){node->ref[lane], enters[lane]});
            }
        }
        while (leaf_count > 0) {
            test_leaf(search, (int32_t)leaves[--leaf_count]);
        }
    } while (count > 0 && !(any && search->index != INT32_MAX));
}

static inline float first_lane(vf values) {
    float lanes[VF_WIDTH];
    vf_store(lanes, values);
    return lanes[0];
}

static inline cas_vec3 first_point(lanes3 points) {
    return (cas_vec3){first_lane(points.x), first_lane(points.y), first_lane(points.z)};
}

// Every lane does the same here, because selecting in lanes has no branches.
static inline cas_hit describe_plain_hit(const ray_search *search) {
    tree_entry entry = tree_entry_at(&search->set->tree, search->plain_place);
    lanes3 low = lanes3_sub(lanes3_set(bounds_low(&entry.core)), search->origin);
    lanes3 high = lanes3_sub(lanes3_set(bounds_high(&entry.core)), search->origin);
    vf distance = vf_set(search->distance);
    approach line = approach_sphere(low, vf_set(entry.radius + search->ray->radius), search->direction);
    vmask is_aabb = vf_less(vf_set((float)ref_kind(entry.ref)), vf_set((float)CAS_SHAPE_SPHERE));
    lanes3 normal = lanes3_select(is_aabb, aabb_normal(low, high, search->inverse, distance),
                                  sphere_normal(line, search->direction));
    lanes3 point = contact_point(search->origin, search->direction, distance, normal, search->ray->radius);
    return (cas_hit){CAS_HIT_SURFACE, search->distance, first_point(point), first_point(normal)};
}

void CAS_KERNEL(cas_search_ray)(const collider_set *set, const cas_ray *ray, const query_filter *filter, bool any,
                                cas_world_hit *hit) {
    lanes3 direction = lanes3_set(ray->direction);
    ray_search search = {set,
                         ray,
                         filter,
                         lanes3_set(ray->origin),
                         direction,
                         lanes3_inverse(direction),
                         vf_set(ray->radius + cast_slack(&set->tree, ray)),
                         ray->max_distance,
                         INT32_MAX,
                         TREE_NONE,
                         &hit->hit};
    walk_tree(&search, any);
    if (search.index == INT32_MAX) {
        *hit = (cas_world_hit){.hit.distance = ray->max_distance};
        return;
    }
    hit->collider = id_at(set, search.index);
    hit->user_data = set->colliders[search.index].user_data;
    if (search.plain_place != TREE_NONE) {
        hit->hit = describe_plain_hit(&search);
    }
}
