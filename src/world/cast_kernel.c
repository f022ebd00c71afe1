// One ray or swept sphere through the tree, with a node's entries in the lanes.
//
// AABBs and spheres get their exact test in the lanes too, where a miss costs no branch.
#include "world/lanes.h"

typedef struct ray_search {
    const collider_set *set;
    const cas_ray *ray;
    const query_filter *filter;
    lanes3 origin;
    lanes3 direction;
    lanes3 inverse;
    lanes3 widening;    // The ray's radius and the slack, with the signs of the direction.
    size_t backward[3]; // On each axis, the offset from a node's low planes to those that the ray enters by.
    float distance;
    int32_t index;       // Of the nearest collider so far, or INT32_MAX.
    int32_t plain_place; // Where that is, if the lanes found it. Otherwise TREE_NONE, and `hit` is filled in.
    cas_hit *hit;
} ray_search;

#define LOW_TO_HIGH (offsetof(tree_node, high) - offsetof(tree_node, low))

static inline vf load_planes(const tree_node *node, int32_t first, int32_t axis, size_t offset) {
    return vf_load((const void *)((const char *)node + offsetof(tree_node, low) + offset +
                                  sizeof(float) * (size_t)(axis * TREE_WIDTH + first)));
}

// The corners that the ray enters by, or with LOW_TO_HIGH as `flip` those that it leaves by.
static inline lanes3 load_corners(const ray_search *search, const tree_node *node, int32_t first, size_t flip) {
    return (lanes3){load_planes(node, first, 0, search->backward[0] ^ flip),
                    load_planes(node, first, 1, search->backward[1] ^ flip),
                    load_planes(node, first, 2, search->backward[2] ^ flip)};
}

static inline passage pass_widened(const ray_search *search, const tree_node *node, int32_t first, lanes3 widening) {
    return pass_corners(
        lanes3_sub(load_corners(search, node, first, 0), lanes3_add(search->origin, widening)),
        lanes3_sub(load_corners(search, node, first, LOW_TO_HIGH), lanes3_sub(search->origin, widening)),
        search->inverse);
}

static inline bool is_nearer(const ray_search *search, float distance, int32_t index) {
    return distance < search->distance || (distance <= search->distance && index < search->index);
}

// In a large world the id and the user data are far from any cache, so they are asked for as soon as a hit is known.
static inline void keep_hit(ray_search *search, float distance, int32_t index, int32_t plain_place) {
    prefetch(&search->set->ids.slots[index]);
    prefetch(&search->set->colliders[index]);
    search->distance = distance;
    search->index = index;
    search->plain_place = plain_place;
}

static inline void test_one_by_one(ray_search *search, const tree_node *leaf, uint32_t lanes) {
    for (; lanes; lanes &= lanes - 1) {
        tree_entry entry = node_entry(leaf, lowest_lane(lanes));
        int32_t index = ref_index(entry.ref);
        cas_shape shape = shape_of_entry(search->set, &entry);
        cas_hit hit;
        if (is_nearer(search, 0.0f, index) && filter_sees(search->filter, search->set, index) &&
            cas_cast_at_shape(&shape, search->ray, search->filter->flags, &hit) &&
            is_nearer(search, hit.distance, index)) {
            *search->hit = hit;
            keep_hit(search, hit.distance, index, TREE_NONE);
        }
    }
}

static inline void test_leaf(ray_search *search, int32_t node) {
    const tree_node *leaf = &search->set->tree.nodes[node];
    vf limit = vf_set(search->distance);
    float enters[TREE_WIDTH];
    uint32_t hits = 0;
    uint32_t others = 0;
    for (int32_t first = 0; first < TREE_WIDTH; first += VF_WIDTH) {
        lanes3 near = lanes3_sub(load_corners(search, leaf, first, 0), search->origin);
        lanes3 far = lanes3_sub(load_corners(search, leaf, first, LOW_TO_HIGH), search->origin);
        vf radius = vf_add(vf_load(leaf->radius + first), vf_set(search->ray->radius));
        passage box = pass_corners(near, far, search->inverse);
        passage ball = pass_sphere(approach_sphere(near, radius, search->direction));
        vmask is_aabb = kinds_up_to(leaf, first, CAS_SHAPE_AABB);
        passage inside = {vf_select(is_aabb, box.enter, ball.enter), vf_select(is_aabb, box.leave, ball.leave)};
        vf_store(enters + first, inside.enter);

        uint32_t plain = plain_lanes(leaf, first, search->ray->radius);
        uint32_t passed = lanes_within(inside, limit) & plain;
        uint32_t outside = vmask_bits(vf_less(vf_set(0.0f), inside.enter));
        hits |= (passed & outside) << first;
        others |= (passed & ~outside) << first;
        if (plain != (1u << VF_WIDTH) - 1) {
            lanes3 widening = lanes3_step(search->widening, lanes3_signs(search->inverse), culling_radius(leaf, first));
            others |= (lanes_within(pass_widened(search, leaf, first, widening), limit) & ~plain) << first;
        }
    }
    for (; hits; hits &= hits - 1) {
        int32_t lane = lowest_lane(hits);
        int32_t index = ref_index(leaf->ref[lane]);
        if (is_nearer(search, enters[lane], index) && filter_sees(search->filter, search->set, index)) {
            keep_hit(search, enters[lane], index, node * TREE_WIDTH + lane);
        }
    }
    test_one_by_one(search, leaf, others);
}

static inline bool nears_giants(const box_tree *tree, const cas_ray *ray, float margin) {
    cas_vec3 end = v3_step(ray->origin, ray->direction, minf(ray->max_distance, TREE_FARTHEST));
    bounds swept =
        bounds_widen(bounds_join(bounds_between(ray->origin, ray->origin), bounds_between(end, end)), margin);
    return bounds_touch(&tree->giants_extent, &swept);
}

// Depth first, and the nearest child first. A child that is alone is entered without going through the stack.
static inline void walk_tree(ray_search *search, float margin, bool any) {
    const box_tree *tree = &search->set->tree;
    waiting_node waiting[TREE_STACK_SIZE];
    waiting[0] = (waiting_node){TREE_GIANTS, 0.0f};
    int32_t count = tree->links[TREE_GIANTS].count > 0 && nears_giants(tree, search->ray, margin);
    uint32_t ref = tree->root;
    for (;;) {
        if (ref_tag(ref) == 0) {
            test_leaf(search, (int32_t)ref);
            if (any && search->index != INT32_MAX) {
                return;
            }
        } else {
            const tree_node *node = &tree->nodes[ref_index(ref)];
            float enters[TREE_WIDTH];
            uint32_t lanes = 0;
            for (int32_t first = 0; first < TREE_WIDTH; first += VF_WIDTH) {
                passage inside = pass_widened(search, node, first, search->widening);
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

static inline float first_lane(vf values) {
    float lanes[VF_WIDTH];
    vf_store(lanes, values);
    return lanes[0];
}

static inline cas_vec3 first_point(lanes3 points) {
    return (cas_vec3){first_lane(points.x), first_lane(points.y), first_lane(points.z)};
}

// Every lane does the same here.
static inline cas_hit describe_plain_hit(const ray_search *search) {
    tree_entry entry = tree_entry_at(&search->set->tree, search->plain_place);
    lanes3 low = lanes3_sub(lanes3_set(bounds_low(&entry.core)), search->origin);
    lanes3 high = lanes3_sub(lanes3_set(bounds_high(&entry.core)), search->origin);
    vf distance = vf_set(search->distance);
    approach line = approach_sphere(low, vf_set(entry.radius + search->ray->radius), search->direction);
    lanes3 normal = ref_kind(entry.ref) == CAS_SHAPE_AABB
                        ? aabb_normal(near_corner(low, high, search->inverse), search->inverse, distance)
                        : sphere_normal(line, search->direction);
    lanes3 point = contact_point(search->origin, search->direction, distance, normal, search->ray->radius);
    return (cas_hit){CAS_HIT_SURFACE, search->distance, first_point(point), first_point(normal)};
}

void CAS_KERNEL(cas_search_ray)(const collider_set *set, const cas_ray *ray, const query_filter *filter, bool any,
                                cas_world_hit *hit) {
    cas_vec3 along = ray->direction;
    float margin = cast_margin(&set->tree, ray->origin, ray->max_distance, ray->radius);
    ray_search search = {
        .set = set,
        .ray = ray,
        .filter = filter,
        .origin = lanes3_set(ray->origin),
        .direction = lanes3_set(along),
        .inverse = lanes3_inverse(lanes3_set(along)),
        .widening =
            lanes3_set((cas_vec3){copysignf(margin, along.x), copysignf(margin, along.y), copysignf(margin, along.z)}),
        .backward = {(along.x < 0.0f) * LOW_TO_HIGH, (along.y < 0.0f) * LOW_TO_HIGH, (along.z < 0.0f) * LOW_TO_HIGH},
        .distance = ray->max_distance,
        .index = INT32_MAX,
        .plain_place = TREE_NONE,
        .hit = &hit->hit,
    };
    walk_tree(&search, margin, any);
    if (search.index == INT32_MAX) {
        *hit = (cas_world_hit){.hit.distance = ray->max_distance};
        return;
    }
    if (search.plain_place != TREE_NONE) {
        hit->hit = describe_plain_hit(&search);
    }
    hit->collider = id_at(set, search.index);
    hit->user_data = set->colliders[search.index].user_data;
}
