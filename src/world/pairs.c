// All the pairs of colliders that overlap.
//
// A pair is found as a key of two indices, which is half the size of a cas_pair. So the caller's array has room for the
// keys and for sorting them, and the call needs no memory of its own.
#include "world/kernels.h"
#include "world/shortlist.h"

#include <string.h>

typedef struct pair_search {
    const collider_set *set;
    uint32_t mask;
    int32_t index_bits;
    shortlist keys;
} pair_search;

static uint64_t key_at(const void *keys, int32_t index) {
    uint64_t key;
    memcpy(&key, (const char *)keys + (size_t)index * sizeof key, sizeof key);
    return key;
}

static bool key_precedes(const void *a, const void *b) {
    return key_at(a, 0) < key_at(b, 0);
}

// In order of index, so that rounding does not depend on which was found first.
static bool colliders_touch(const collider_set *set, int32_t first, int32_t second) {
    cas_shape lower = shape_at(set, first);
    cas_shape higher = shape_at(set, second);
    return cas_shapes_touch(&lower, &higher);
}

static void test_pairs(void *context, const int32_t *firsts, const int32_t *seconds, int32_t count) {
    pair_search *search = context;
    const collider_set *set = search->set;
    // Looking up layers is a cache miss for each collider, and needless if the mask picks them all.
    bool sees_all = !(set->layers_used & ~(uint64_t)search->mask);
    uint64_t keys[PAIR_BATCH];
    int32_t found = 0;
    for (int32_t i = 0; i < count; i++) {
        tree_entry one = tree_entry_at(&set->tree, firsts[i]);
        tree_entry other = tree_entry_at(&set->tree, seconds[i]);
        int32_t first = mini(ref_index(one.ref), ref_index(other.ref));
        int32_t second = maxi(ref_index(one.ref), ref_index(other.ref));
        if (sees_all ||
            ((set->colliders[first].layers & search->mask) && (set->colliders[second].layers & search->mask))) {
            keys[found] = (uint64_t)first << search->index_bits | (uint64_t)second;
            found += ref_kind(one.ref) == CAS_SHAPE_SPHERE && ref_kind(other.ref) == CAS_SHAPE_SPHERE
                         ? spheres_touch(bounds_low(&one.core), one.radius, bounds_low(&other.core), other.radius)
                         : colliders_touch(set, first, second);
        }
    }
    cas_shortlist_offer(&search->keys, keys, found);
}

cas_status cas_world_find_pairs(cas_world *world, uint32_t mask, cas_pair *pairs, int32_t capacity, int32_t *count) {
    CAS_TRY(world && count ? check_array(pairs, capacity) : CAS_ERROR_NULL);
    const collider_set *set = &world->set;
    pair_search search = {set, mask, 1, {pairs, sizeof(uint64_t), key_precedes, capacity, 0}};
    while (set->ids.count >> search.index_bits) {
        search.index_bits++;
    }
    CAS_PICK_KERNEL(cas_search_pairs, world->host.simd)(&set->tree, test_pairs, &search);

    int32_t kept = shortlist_count(&search.keys);
    if (kept > 1) {
        cas_sort_keys(pairs, (char *)pairs + (size_t)kept * sizeof(uint64_t), kept, 0, 2 * search.index_bits);
    }
    // From the back, so that no pair lands on a key that is still needed.
    for (int32_t i = kept - 1; i >= 0; i--) {
        uint64_t key = key_at(pairs, i);
        pairs[i] = (cas_pair){id_at(set, (int32_t)(key >> search.index_bits)),
                              id_at(set, (int32_t)(key & ((1u << search.index_bits) - 1)))};
    }
    *count = search.keys.offered < INT32_MAX ? (int32_t)search.keys.offered : INT32_MAX;
    return CAS_OK;
}
