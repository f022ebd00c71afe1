// A fan of casts: one search for the colliders within reach, and then a ray in each lane against each of them.
#include "world/lanes.h"

// With more colliders than this in reach, it is quicker to take each ray through the tree.
enum { MAX_CANDIDATES = 160 };

typedef enum candidate_kind { PLAIN_AABB, PLAIN_SPHERE, OTHER_SHAPE, CANDIDATE_KINDS } candidate_kind;

// The places of the colliders in reach. They are sorted by kind so that no loop over them has to branch.
typedef struct candidates {
    int32_t places[CANDIDATE_KINDS][MAX_CANDIDATES + TREE_WIDTH + 1];
    int32_t counts[CANDIDATE_KINDS];
} candidates;

// Up to FAN_SHARE rays, and the nearest hit of each.
typedef struct fan_share {
    float direction[3][FAN_SHARE];
    float point[3][FAN_SHARE];
    float normal[3][FAN_SHARE];
    float distance[FAN_SHARE];
    float index[FAN_SHARE]; // Of the collider, or NO_INDEX. A float holds every index exactly.
} fan_share;

#define NO_INDEX ((float)CAS_MAX_COLLIDERS)

// Nothing is this far from any origin, but a vacant lane is farther.
#define FARTHEST_HIT (16.0f * CAS_MAX_LENGTH)

// Every ray's nearest hit so far.
typedef struct nearest_hits {
    vf distance;
    vf index;
} nearest_hits;

static inline void store_lanes3(float values[3][FAN_SHARE], int32_t first, lanes3 points) {
    vf_store(values[0] + first, points.x);
    vf_store(values[1] + first, points.y);
    vf_store(values[2] + first, points.z);
}

static inline vf flush_lanes(vf values) {
    return vf_select(vf_less(vf_abs(values), vf_set(CAS_TINY)), vf_set(0.0f), values);
}

// What read_ray() does, in lanes. Returns false if a direction needs a closer look. Spare lanes repeat the last ray.
static inline bool read_directions(const cas_fan *fan, fan_share *share) {
    for (int32_t i = 0; i < FAN_SHARE; i++) {
        cas_vec3 direction = fan->directions[fan->count == FAN_SHARE ? i : mini(i, fan->count - 1)];
        share->direction[0][i] = direction.x;
        share->direction[1][i] = direction.y;
        share->direction[2][i] = direction.z;
    }
    uint32_t usual = 0;
    for (int32_t first = 0; first < FAN_SHARE; first += VF_WIDTH) {
        lanes3 direction = LOAD_LANES3(share->direction, first);
        vf squared = lanes3_dot(direction, direction);
        usual |= vmask_bits(vmask_and(vf_less_equal(vf_set(SHORTEST_DIRECTION_SQUARED), squared),
                                      vf_less_equal(squared, vf_set(LONGEST_DIRECTION_SQUARED))))
                 << first;
        vmask needs_scaling = vf_less(vf_set(UNIT_TOLERANCE), vf_abs(vf_sub(squared, vf_set(1.0f))));
        if (vmask_bits(needs_scaling)) {
            direction = lanes3_select(needs_scaling, lanes3_scale(direction, vf_div(vf_set(1.0f), vf_sqrt(squared))),
                                      direction);
        }
        store_lanes3(share->direction, first,
                     (lanes3){flush_lanes(direction.x), flush_lanes(direction.y), flush_lanes(direction.z)});
    }
    return usual == (1u << FAN_SHARE) - 1;
}

static inline vf gap_on_axis(const tree_node *node, int32_t first, int32_t axis, float origin) {
    vf below = vf_sub(vf_load(node->low[axis] + first), vf_set(origin));
    vf above = vf_sub(vf_set(origin), vf_load(node->high[axis] + first));
    return vf_max(vf_max(below, above), vf_set(0.0f));
}

static inline void gather_leaf(const box_tree *tree, int32_t node, const cas_fan *fan, float reach, float slack,
                               candidates *found) {
    const tree_node *leaf = &tree->nodes[node];
    uint32_t near = 0;
    uint32_t around = 0;
    uint32_t plain = 0;
    uint32_t aabbs = 0;
    for (int32_t first = 0; first < TREE_WIDTH; first += VF_WIDTH) {
        lanes3 gap = {gap_on_axis(leaf, first, 0, fan->origin.x), gap_on_axis(leaf, first, 1, fan->origin.y),
                      gap_on_axis(leaf, first, 2, fan->origin.z)};
        vf distance = vf_sub(vf_sqrt(lanes3_dot(gap, gap)), culling_radius(leaf, first));
        near |= vmask_bits(vf_less_equal(distance, vf_set(reach))) << first;
        around |= vmask_bits(vf_less_equal(distance, vf_set(fan->radius + slack))) << first;
        plain |= plain_lanes(leaf, first, fan->radius) << first;
        aabbs |= vmask_bits(kinds_up_to(leaf, first, CAS_SHAPE_AABB)) << first;
    }
    // The lanes answer only for a cast that starts outside.
    plain &= ~around;
    uint32_t lanes[] = {near & plain & aabbs, near & plain & ~aabbs, near & ~plain};
    for (int32_t kind = 0; kind < CANDIDATE_KINDS; kind++) {
        if (kind != OTHER_SHAPE || lanes[kind]) {
            found->counts[kind] = append_places(found->places[kind], found->counts[kind], node, lanes[kind]);
        }
    }
}

// Returns false if there are too many.
static inline bool gather(const collider_set *set, const cas_fan *fan, const query_filter *filter, candidates *found) {
    const box_tree *tree = &set->tree;
    float slack =
        cast_slack(tree, &(cas_ray){.origin = fan->origin, .max_distance = fan->max_distance, .radius = fan->radius});
    float reach = minf(fan->max_distance, FARTHEST_HIT) + fan->radius + slack;
    bounds box = bounds_widen(bounds_between(fan->origin, fan->origin), reach);
    found->counts[PLAIN_AABB] = found->counts[PLAIN_SPHERE] = found->counts[OTHER_SHAPE] = 0;
    leaf_search search;
    start_search(&search, tree);
    while (find_leaves(&search, tree, &box)) {
        for (int32_t i = 0; i < search.leaf_count; i++) {
            gather_leaf(tree, (int32_t)search.leaves[i], fan, reach, slack, found);
            if (found->counts[PLAIN_AABB] + found->counts[PLAIN_SPHERE] + found->counts[OTHER_SHAPE] > MAX_CANDIDATES) {
                return false;
            }
        }
    }
    for (int32_t kind = 0; kind < CANDIDATE_KINDS && !filter->sees_all; kind++) {
        int32_t kept = 0;
        for (int32_t i = 0; i < found->counts[kind]; i++) {
            found->places[kind][kept] = found->places[kind][i];
            kept += filter_sees(filter, set, ref_index(tree_entry_at(tree, found->places[kind][i]).ref));
        }
        found->counts[kind] = kept;
    }
    return true;
}

// Keeps the hits that are nearer, or as near with a lower index, and returns their lanes.
static inline vmask keep_nearer(nearest_hits *best, passage inside, uint32_t ref) {
    vf index = vf_set((float)ref_index(ref));
    vf distance = vf_select(vmask_and(vf_less(vf_set(0.0f), inside.enter), vf_less_equal(inside.enter, inside.leave)),
                            inside.enter, vf_set(NAN));
    vmask nearer = vmask_or(vf_less(distance, best->distance),
                            vmask_and(vf_less_equal(distance, best->distance), vf_less(index, best->index)));
    best->distance = vf_select(nearer, distance, best->distance);
    best->index = vf_select(nearer, index, best->index);
    return nearer;
}

static inline void sweep_plain(const box_tree *tree, const cas_fan *fan, const candidates *found, fan_share *share,
                               int32_t first) {
    lanes3 origin = lanes3_set(fan->origin);
    lanes3 direction = LOAD_LANES3(share->direction, first);
    lanes3 inverse = lanes3_inverse(direction);
    nearest_hits best = {vf_set(fan->max_distance), vf_set(NO_INDEX)};

    approach line = {best.distance, direction, vf_set(0.0f)};
    for (int32_t i = 0; i < found->counts[PLAIN_SPHERE]; i++) {
        tree_entry entry = tree_entry_at(tree, found->places[PLAIN_SPHERE][i]);
        lanes3 center = lanes3_sub(lanes3_set(bounds_low(&entry.core)), origin);
        approach next = approach_sphere(center, vf_add(vf_set(entry.radius), vf_set(fan->radius)), direction);
        vmask nearer = keep_nearer(&best, pass_sphere(next), entry.ref);
        line.aside = lanes3_select(nearer, next.aside, line.aside);
        line.spare = vf_select(nearer, next.spare, line.spare);
    }
    lanes3 normal = sphere_normal(line, direction);

    for (int32_t i = 0; i < found->counts[PLAIN_AABB]; i++) {
        tree_entry entry = tree_entry_at(tree, found->places[PLAIN_AABB][i]);
        lanes3 low = lanes3_sub(lanes3_set(bounds_low(&entry.core)), origin);
        lanes3 high = lanes3_sub(lanes3_set(bounds_high(&entry.core)), origin);
        passage inside = pass_aabb(low, high, inverse);
        normal = lanes3_select(keep_nearer(&best, inside, entry.ref),
                               aabb_normal(near_corner(low, high, inverse), inverse, inside.enter), normal);
    }

    vmask hit = vf_less(best.index, vf_set(NO_INDEX));
    lanes3 zero = {vf_set(0.0f), vf_set(0.0f), vf_set(0.0f)};
    store_lanes3(share->point, first,
                 lanes3_select(hit, contact_point(origin, direction, best.distance, normal, fan->radius), zero));
    store_lanes3(share->normal, first, lanes3_select(hit, normal, zero));
    vf_store(share->distance + first, best.distance);
    vf_store(share->index + first, best.index);
}

static inline void write_hits(const collider_set *set, const fan_share *share, int32_t count, cas_world_hit *hits) {
    for (int32_t i = 0; i < count; i++) {
        int32_t index = (int32_t)share->index[i];
        bool found = index != CAS_MAX_COLLIDERS;
        hits[i].hit = (cas_hit){found ? CAS_HIT_SURFACE : CAS_HIT_NONE,
                                share->distance[i],
                                {share->point[0][i], share->point[1][i], share->point[2][i]},
                                {share->normal[0][i], share->normal[1][i], share->normal[2][i]}};
        name_collider(set, (uint32_t)index, found, &hits[i]);
    }
}

// The rays that pass through an entry's bounds no later than their nearest plain hit.
static inline uint32_t rays_near(const tree_entry *entry, const cas_fan *fan, float slack, const fan_share *share) {
    bounds box = bounds_widen(entry_bounds(entry), fan->radius + slack);
    lanes3 low = lanes3_set(v3_sub(bounds_low(&box), fan->origin));
    lanes3 high = lanes3_set(v3_sub(bounds_high(&box), fan->origin));
    uint32_t rays = 0;
    for (int32_t first = 0; first < FAN_SHARE; first += VF_WIDTH) {
        passage inside = pass_aabb(low, high, lanes3_inverse(LOAD_LANES3(share->direction, first)));
        rays |= lanes_within(inside, vf_load(share->distance + first)) << first;
    }
    return rays & ((1u << fan->count) - 1);
}

static void test_other(const collider_set *set, const cas_fan *fan, uint32_t flags, const fan_share *share,
                       int32_t place, cas_world_hit *hits) {
    tree_entry entry = tree_entry_at(&set->tree, place);
    cas_shape shape = shape_of_entry(set, &entry);
    int32_t index = ref_index(entry.ref);
    cas_ray ray = {.origin = fan->origin, .max_distance = fan->max_distance, .radius = fan->radius};
    cas_world_hit found = {.collider = id_at(set, index), .user_data = set->colliders[index].user_data};
    for (uint32_t rays = rays_near(&entry, fan, cast_slack(&set->tree, &ray), share); rays; rays &= rays - 1) {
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
    fan_share share;
    candidates found;
    if (set->ids.live == 0 || !read_directions(fan, &share) || !gather(set, fan, filter, &found)) {
        return false;
    }
    for (int32_t first = 0; first < FAN_SHARE; first += VF_WIDTH) {
        sweep_plain(&set->tree, fan, &found, &share, first);
    }
    write_hits(set, &share, fan->count, hits);
    for (int32_t i = 0; i < found.counts[OTHER_SHAPE]; i++) {
        test_other(set, fan, filter->flags, &share, found.places[OTHER_SHAPE][i], hits);
    }
    return true;
}
