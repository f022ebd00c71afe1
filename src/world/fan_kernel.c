// A fan of casts: one search for the colliders within reach, and then a ray in each lane against each of them.
#include "world/lanes.h"

#include <string.h>

enum {
    MAX_LEAVES = 20, // With more in reach, it is quicker to take each ray through the tree.
    LEAVES_PER_WORD = 64 / TREE_WIDTH
};

// Stands for no collider. A float holds every index exactly.
#define NO_INDEX ((float)CAS_MAX_COLLIDERS)

typedef enum candidate_kind { PLAIN_AABB, PLAIN_SPHERE, OTHER_SHAPE, CANDIDATE_KINDS } candidate_kind;

// The colliders in reach: their leaves, and a bit for each lane. Kinds are kept apart so that loops need not branch.
typedef struct candidates {
    const tree_node *leaves[MAX_LEAVES];
    uint64_t lanes[MAX_LEAVES / LEAVES_PER_WORD][CANDIDATE_KINDS];
    int32_t leaf_count;
} candidates;

// Up to FAN_SHARE rays, and the nearest hit of each.
typedef struct fan_share {
    float direction[3][FAN_SHARE];
    float point[3][FAN_SHARE];
    float normal[3][FAN_SHARE];
    float distance[FAN_SHARE];
    float index[FAN_SHARE];
    uint32_t hit_rays;
} fan_share;

typedef struct nearest_hits {
    vf distance;
    vf index;
} nearest_hits;

static inline vf flush_lanes(vf values) {
    return vf_select(vf_less(vf_abs(values), vf_set(CAS_TINY)), vf_set(0.0f), values);
}

// What read_ray() does, in lanes. Returns false if a direction needs a closer look.
static inline bool read_directions(const cas_fan *fan, fan_share *share) {
    cas_vec3 padded[FAN_SHARE];
    const cas_vec3 *directions = fan->directions;
    if (fan->count < FAN_SHARE) {
        for (int32_t i = 0; i < FAN_SHARE; i++) {
            padded[i] = directions[mini(i, fan->count - 1)];
        }
        directions = padded;
    }
    for (int32_t i = 0; i < FAN_SHARE; i++) {
        share->direction[0][i] = directions[i].x;
        share->direction[1][i] = directions[i].y;
        share->direction[2][i] = directions[i].z;
    }
    uint32_t usual = 0;
    for (int32_t first = 0; first < FAN_SHARE; first += VF_WIDTH) {
        lanes3 direction = LOAD_LANES3(share->direction, first);
        vf squared = lanes3_dot(direction, direction);
        vmask in_range = vmask_and(vf_less_equal(vf_set(SHORTEST_DIRECTION_SQUARED), squared),
                                   vf_less_equal(squared, vf_set(LONGEST_DIRECTION_SQUARED)));
        vmask is_unit = vf_less_equal(vf_abs(vf_sub(squared, vf_set(1.0f))), vf_set(UNIT_TOLERANCE));
        if (vmask_bits(is_unit) != (1u << VF_WIDTH) - 1) {
            vf scale = vf_div(vf_set(1.0f), vf_sqrt(squared));
            direction = lanes3_select(is_unit, direction, lanes3_scale(direction, scale));
        }
        direction = (lanes3){flush_lanes(direction.x), flush_lanes(direction.y), flush_lanes(direction.z)};
        STORE_LANES3(share->direction, first, direction);
        usual |= vmask_bits(in_range) << first;
    }
    return usual == (1u << FAN_SHARE) - 1;
}

static inline uint32_t lanes_seen(const collider_set *set, const query_filter *filter, const tree_node *leaf,
                                  uint32_t lanes) {
    uint32_t seen = 0;
    for (; lanes; lanes &= lanes - 1) {
        seen |= (uint32_t)filter_sees(filter, set, ref_index(leaf->ref[lowest_lane(lanes)])) << lowest_lane(lanes);
    }
    return seen;
}

// The lanes have no answer for a cast that starts inside, so a collider within `close` of the origin is not plain.
static inline void gather_leaf(const collider_set *set, const cas_fan *fan, const query_filter *filter,
                               const tree_node *leaf, float reach, float close, candidates *found) {
    lanes_box origin = {lanes3_set(fan->origin), lanes3_set(fan->origin)};
    vf zero = vf_set(0.0f);
    uint32_t near = 0;
    uint32_t plain = 0;
    uint32_t aabbs = 0;
    for (int32_t first = 0; first < TREE_WIDTH; first += VF_WIDTH) {
        lanes3 gap = gaps_between(load_bounds(leaf, first, false), origin);
        gap = (lanes3){vf_max(gap.x, zero), vf_max(gap.y, zero), vf_max(gap.z, zero)};
        vf squared = lanes3_dot(gap, gap);
        vf outer = vf_add(culling_radius(leaf, first), vf_set(reach));
        vf inner = vf_add(culling_radius(leaf, first), vf_set(close));
        near |= vmask_bits(vf_less_equal(squared, vf_mul(outer, outer))) << first;
        plain |= (plain_lanes(leaf, first, fan->radius) & vmask_bits(vf_less(vf_mul(inner, inner), squared))) << first;
        aabbs |= vmask_bits(kinds_up_to(leaf, first, CAS_SHAPE_AABB)) << first;
    }
    near = filter->sees_all ? near : lanes_seen(set, filter, leaf, near);

    uint32_t at = (uint32_t)found->leaf_count;
    uint64_t *lanes = found->lanes[at / LEAVES_PER_WORD];
    uint32_t shift = at % LEAVES_PER_WORD * TREE_WIDTH;
    lanes[PLAIN_AABB] |= (uint64_t)(near & plain & aabbs) << shift;
    lanes[PLAIN_SPHERE] |= (uint64_t)(near & plain & ~aabbs) << shift;
    lanes[OTHER_SHAPE] |= (uint64_t)(near & ~plain) << shift;
    found->leaves[at] = leaf;
    found->leaf_count += near != 0;
}

// Returns false if there are too many.
static inline bool gather(const collider_set *set, const cas_fan *fan, const query_filter *filter, float margin,
                          candidates *found) {
    const box_tree *tree = &set->tree;
    float reach = minf(fan->max_distance, TREE_FARTHEST) + margin;
    bounds box = bounds_widen(bounds_between(fan->origin, fan->origin), reach);
    lanes_box area = lanes_box_set(&box);
    memset(found->lanes, 0, sizeof found->lanes);
    found->leaf_count = 0;

    int32_t opened = 0;
    uint32_t waiting[TREE_STACK_SIZE];
    node_search search = start_search(tree, &box, waiting);
    for (int32_t leaf = next_leaf(&search, tree, area); leaf != TREE_NONE; leaf = next_leaf(&search, tree, area)) {
        if (++opened > MAX_LEAVES) {
            return false;
        }
        gather_leaf(set, fan, filter, &tree->nodes[leaf], reach, margin, found);
    }
    return true;
}

// The candidate at the lowest of the bits in `lanes`, which come from the word that starts at `first_leaf`.
static inline tree_entry candidate_at(const candidates *found, int32_t first_leaf, uint64_t lanes) {
    uint32_t skipped = 32 * (uint32_t)((uint32_t)lanes == 0);
    uint32_t bit = skipped + (uint32_t)lowest_lane((uint32_t)(lanes >> skipped));
    return node_entry(found->leaves[(uint32_t)first_leaf + bit / TREE_WIDTH], (int32_t)(bit % TREE_WIDTH));
}

// Keeps the hits that are nearer, or as near with a lower index, and returns their lanes.
static inline vmask keep_nearer(nearest_hits *best, passage inside, uint32_t ref) {
    vf index = vf_set((float)ref_index(ref));
    vf distance = vf_select(vf_less_equal(inside.enter, inside.leave), inside.enter, vf_set(INFINITY));
    vmask nearer = vmask_or(vf_less(distance, best->distance),
                            vmask_and(vf_less_equal(distance, best->distance), vf_less(index, best->index)));
    best->distance = vf_min(distance, best->distance);
    best->index = vf_select(nearer, index, best->index);
    return nearer;
}

// These two return the normals of the nearest hits.
static inline lanes3 sweep_spheres(const cas_fan *fan, const candidates *found, lanes3 direction, nearest_hits *best) {
    lanes3 origin = lanes3_set(fan->origin);
    approach line = {vf_set(0.0f), direction, vf_set(0.0f)};
    for (int32_t leaf = 0; leaf < found->leaf_count; leaf += LEAVES_PER_WORD) {
        for (uint64_t lanes = found->lanes[leaf / LEAVES_PER_WORD][PLAIN_SPHERE]; lanes; lanes &= lanes - 1) {
            tree_entry entry = candidate_at(found, leaf, lanes);
            lanes3 center = lanes3_sub(lanes3_set(bounds_low(&entry.core)), origin);
            approach next = approach_sphere(center, vf_add(vf_set(entry.radius), vf_set(fan->radius)), direction);
            vmask nearer = keep_nearer(best, pass_sphere(next), entry.ref);
            line.aside = lanes3_select(nearer, next.aside, line.aside);
            line.spare = vf_select(nearer, next.spare, line.spare);
        }
    }
    return sphere_normal(line, direction);
}

static inline lanes3 sweep_aabbs(const cas_fan *fan, const candidates *found, lanes3 direction, lanes3 normal,
                                 nearest_hits *best) {
    lanes3 origin = lanes3_set(fan->origin);
    lanes3 inverse = lanes3_inverse(direction);
    vf index_before = best->index;
    lanes3 corner = origin;
    for (int32_t leaf = 0; leaf < found->leaf_count; leaf += LEAVES_PER_WORD) {
        for (uint64_t lanes = found->lanes[leaf / LEAVES_PER_WORD][PLAIN_AABB]; lanes; lanes &= lanes - 1) {
            tree_entry entry = candidate_at(found, leaf, lanes);
            lanes_box box = lanes_box_set(&entry.core);
            lanes3 low = lanes3_sub(box.low, origin);
            lanes3 high = lanes3_sub(box.high, origin);
            vmask nearer = keep_nearer(best, pass_aabb(low, high, inverse), entry.ref);
            corner = lanes3_select(nearer, near_corner(low, high, inverse), corner);
        }
    }
    vmask hit_aabb = vf_less(vf_set(0.0f), vf_abs(vf_sub(best->index, index_before)));
    return lanes3_select(hit_aabb, aabb_normal(corner, inverse, best->distance), normal);
}

static inline void sweep_plain(const cas_fan *fan, const candidates *found, fan_share *share) {
    share->hit_rays = 0;
    for (int32_t first = 0; first < FAN_SHARE; first += VF_WIDTH) {
        lanes3 direction = LOAD_LANES3(share->direction, first);
        nearest_hits best = {vf_set(minf(fan->max_distance, FLT_MAX)), vf_set(NO_INDEX)};
        lanes3 normal = sweep_aabbs(fan, found, direction, sweep_spheres(fan, found, direction, &best), &best);
        lanes3 point = contact_point(lanes3_set(fan->origin), direction, best.distance, normal, fan->radius);
        STORE_LANES3(share->point, first, point);
        STORE_LANES3(share->normal, first, normal);
        vf_store(share->distance + first, best.distance);
        vf_store(share->index + first, best.index);
        share->hit_rays |= vmask_bits(vf_less(best.index, vf_set(NO_INDEX))) << first;
    }
}

static inline void write_hits(const collider_set *set, const cas_fan *fan, const fan_share *share,
                              cas_world_hit *hits) {
    memset(hits, 0, (size_t)fan->count * sizeof *hits);
    for (int32_t i = 0; i < fan->count; i++) {
        hits[i].hit.distance = fan->max_distance;
    }
    for (uint32_t rays = share->hit_rays & ((1u << fan->count) - 1); rays; rays &= rays - 1) {
        int32_t i = lowest_lane(rays);
        int32_t index = (int32_t)share->index[i];
        cas_hit hit = {CAS_HIT_SURFACE,
                       share->distance[i],
                       {share->point[0][i], share->point[1][i], share->point[2][i]},
                       {share->normal[0][i], share->normal[1][i], share->normal[2][i]}};
        hits[i] = (cas_world_hit){hit, id_at(set, index), set->colliders[index].user_data};
    }
}

// The rays that pass through an entry's bounds no later than their nearest plain hit.
static inline uint32_t rays_near(const tree_entry *entry, const cas_fan *fan, float margin, const fan_share *share) {
    bounds box = bounds_widen(entry_bounds(entry), margin);
    lanes3 low = lanes3_set(v3_sub(bounds_low(&box), fan->origin));
    lanes3 high = lanes3_set(v3_sub(bounds_high(&box), fan->origin));
    uint32_t rays = 0;
    for (int32_t first = 0; first < FAN_SHARE; first += VF_WIDTH) {
        passage inside = pass_aabb(low, high, lanes3_inverse(LOAD_LANES3(share->direction, first)));
        rays |= lanes_within(inside, vf_load(share->distance + first)) << first;
    }
    return rays & ((1u << fan->count) - 1);
}

static void test_one_by_one(const collider_set *set, const cas_fan *fan, uint32_t flags, const fan_share *share,
                            const tree_entry *entry, uint32_t rays, cas_world_hit *hits) {
    cas_shape shape = shape_of_entry(set, entry);
    int32_t index = ref_index(entry->ref);
    cas_ray ray = {.origin = fan->origin, .max_distance = fan->max_distance, .radius = fan->radius};
    cas_world_hit found = {.collider = id_at(set, index), .user_data = set->colliders[index].user_data};
    for (; rays; rays &= rays - 1) {
        int32_t i = lowest_lane(rays);
        ray.direction = (cas_vec3){share->direction[0][i], share->direction[1][i], share->direction[2][i]};
        // From inside, every direction gives the same hit.
        if (found.hit.kind != CAS_HIT_INSIDE && !cas_cast_at_shape(&shape, &ray, flags, &found.hit)) {
            continue;
        }
        if (hits[i].hit.kind == CAS_HIT_NONE || found.hit.distance < hits[i].hit.distance ||
            (found.hit.distance == hits[i].hit.distance && found.collider.index < hits[i].collider.index)) {
            hits[i] = found;
        }
    }
}

bool CAS_KERNEL(cas_search_fan)(const collider_set *set, const cas_fan *fan, const query_filter *filter,
                                cas_world_hit *hits) {
    float margin = cast_margin(&set->tree, fan->origin, fan->max_distance, fan->radius);
    fan_share share;
    candidates found;
    if (!read_directions(fan, &share) || !gather(set, fan, filter, margin, &found)) {
        return false;
    }
    sweep_plain(fan, &found, &share);
    write_hits(set, fan, &share, hits);
    for (int32_t leaf = 0; leaf < found.leaf_count; leaf += LEAVES_PER_WORD) {
        for (uint64_t lanes = found.lanes[leaf / LEAVES_PER_WORD][OTHER_SHAPE]; lanes; lanes &= lanes - 1) {
            tree_entry entry = candidate_at(&found, leaf, lanes);
            test_one_by_one(set, fan, filter->flags, &share, &entry, rays_near(&entry, fan, margin, &share), hits);
        }
    }
    return true;
}
