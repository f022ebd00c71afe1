// All the pairs of colliders that overlap.
//
// A pair is found as a key of two indices, which is half the size of a cas_pair. So the caller's array has room for the
// keys and for sorting them, and the call needs no memory of its own.
#include "world/kernels.h"
#include "world/top_k.h"

#include <string.h>

enum { FIRST_SHIFT = 32 };

typedef struct pair_search {
    const collider_set *set;
    int32_t axes;
    uint32_t mask;
    top_k_heap keys;
} pair_search;

static inline uint64_t make_key(int32_t one, int32_t other) {
    return (uint64_t)(uint32_t)mini(one, other) << FIRST_SHIFT | (uint32_t)maxi(one, other);
}

static inline int32_t first_of(uint64_t key) {
    return (int32_t)(key >> FIRST_SHIFT);
}

static inline int32_t second_of(uint64_t key) {
    return (int32_t)(uint32_t)key;
}

static void set_key(void *keys, int32_t index, uint64_t key) {
    memcpy((char *)keys + (size_t)index * sizeof key, &key, sizeof key);
}

static uint64_t key_at(const void *keys, int32_t index) {
    uint64_t key;
    memcpy(&key, (const char *)keys + (size_t)index * sizeof key, sizeof key);
    return key;
}

static bool key_precedes(const void *a, const void *b) {
    return key_at(a, 0) < key_at(b, 0);
}

// In order of index, so that rounding does not depend on which was found first.
static bool colliders_touch(const pair_search *search, int32_t first, int32_t second) {
    const collider_set *set = search->set;
    cas_shape lower = shape_at(set, first);
    cas_shape higher = shape_at(set, second);
    if (lower.kind != MESH_KIND && higher.kind != MESH_KIND) {
        return cas_shapes_touch(&lower, &higher);
    }
    if (lower.kind == higher.kind) {
        return cas_meshes_touch(mesh_at(set, first), mesh_at(set, second));
    }
    const cas_shape *shape = lower.kind == MESH_KIND ? &higher : &lower;
    bounds box = shape_bounds(shape, search->axes);
    return cas_mesh_touches_shape(mesh_at(set, lower.kind == MESH_KIND ? first : second), shape, &box);
}

static void test_pairs(void *context, const entry_pair *pairs, int32_t count) {
    pair_search *search = context;
    const collider_set *set = search->set;
    // Looking up layers is a cache miss for each collider, and needless if the mask picks them all.
    bool sees_all = !(set->layers_used & ~(uint64_t)search->mask);
    uint64_t keys[PAIR_BATCH];
    size_t found = 0;
    for (const entry_pair *pair = pairs; pair != pairs + count; pair++) {
        const box_entry *one = &pair->first;
        const box_entry *other = &pair->second;
        uint64_t key = make_key(ref_index(one->ref), ref_index(other->ref));
        if (sees_all || ((set->colliders[first_of(key)].layers & search->mask) &&
                         (set->colliders[second_of(key)].layers & search->mask))) {
            keys[found] = key;
            found += ref_tag(one->ref) == CAS_SHAPE_SPHERE && ref_tag(other->ref) == CAS_SHAPE_SPHERE
                         ? spheres_touch(bounds_low(&one->core), one->radius, bounds_low(&other->core), other->radius)
                         : colliders_touch(search, first_of(key), second_of(key));
        }
    }
    cas_top_k_offer(&search->keys, keys, (int32_t)found);
}

// An insertion sort that gives up after about as many steps as there are keys.
static bool finish_sort(void *keys, int32_t count) {
    int32_t steps_left = count;
    for (int32_t i = 1; i < count && steps_left > 0; i++) {
        uint64_t key = key_at(keys, i);
        int32_t at = i;
        for (; at > 0 && key < key_at(keys, at - 1); at--) {
            set_key(keys, at, key_at(keys, at - 1));
        }
        set_key(keys, at, key);
        steps_left -= i - at;
    }
    return steps_left > 0;
}

// Most colliders are in few pairs, and then little is left to do after sorting by the first index.
static void sort_pairs(void *keys, int32_t count, int32_t index_count) {
    void *spare = (char *)keys + (size_t)count * sizeof(uint64_t);
    int32_t index_bits = 1;
    while (index_count >> index_bits) {
        index_bits++;
    }
    cas_sort_keys(keys, spare, count, FIRST_SHIFT, index_bits);
    if (!finish_sort(keys, count)) {
        cas_sort_keys(keys, spare, count, 0, index_bits);
        cas_sort_keys(keys, spare, count, FIRST_SHIFT, index_bits);
    }
}

cas_status cas_world_find_pairs(cas_world *world, uint32_t mask, cas_pair *pairs, int32_t capacity, int32_t *count) {
    CAS_TRY(world && count ? check_array(pairs, capacity) : CAS_ERROR_NULL);
    const collider_set *set = &world->set;
    pair_search search = {set, world->axes, mask, {pairs, sizeof(uint64_t), key_precedes, capacity, 0}};
    CAS_PICK_KERNEL(cas_search_grid_pairs, world->host.simd)(&set->phase, test_pairs, &search);
    CAS_PICK_KERNEL(cas_search_bvh_pairs, world->host.simd)(&set->phase.bvh, test_pairs, &search);

    int32_t kept = top_k_count(&search.keys);
    if (kept > 1) {
        sort_pairs(pairs, kept, set->ids.count);
    }
    // From the back, so that no pair lands on a key that is still needed.
    for (int32_t i = kept - 1; i >= 0; i--) {
        uint64_t key = key_at(pairs, i);
        pairs[i] = (cas_pair){id_at(set, first_of(key)), id_at(set, second_of(key))};
    }
    *count = search.keys.offered < INT32_MAX ? (int32_t)search.keys.offered : INT32_MAX;
    return CAS_OK;
}
