// The first half of a fan's kernel: culling the broadphase to the colliders in reach, a vector of entries at a time.
#ifndef CAS_WORLD_FAN_CULL_H
#define CAS_WORLD_FAN_CULL_H

#include "world/bvh_simd.h"
#include "world/grid_simd.h"

enum {
    MAX_CANDIDATES = 320, // With more entries about, it is quicker to cast each ray by itself.
    WORD_BITS = 64,
    FAN_GROUPS = FAN_SHARE / VF_WIDTH // A group is a vector of rays.
};

// What the cull keeps.
typedef struct cull_query {
    cas_vec3 origin;
    float radius;
    float margin;
    float reach; // With the margin.
    cas_vec3
        ahead[FAN_GROUPS]; // No ray of the group points against this. It is at most of unit length, and may be zero.
} cull_query;

// A bit for each of some entries.
typedef struct cull_bits {
    uint64_t near;
    uint64_t plain; // The wide test is exact: it is not of another kind, and the origin is well outside it.
    uint64_t aabbs;
    uint64_t ahead[FAN_GROUPS];
} cull_bits;

// Every entry that the cull has tested, a vector at a time.
typedef struct candidates {
    float low[3][MAX_CANDIDATES]; // From the fan's origin.
    float high[3][MAX_CANDIDATES];
    float radius[MAX_CANDIDATES]; // With the fan's.
    float ref[MAX_CANDIDATES];
    int32_t places[MAX_CANDIDATES / VF_WIDTH]; // Of each vector.
    cull_bits words[MAX_CANDIDATES / WORD_BITS];
    size_t count;
} candidates;

static inline uint32_t elements_ahead(wide_box box, vf radius, cas_vec3 ahead) {
    wide3 low = {vf_mul(box.low.x, vf_set(ahead.x)), vf_mul(box.low.y, vf_set(ahead.y)),
                 vf_mul(box.low.z, vf_set(ahead.z))};
    wide3 high = {vf_mul(box.high.x, vf_set(ahead.x)), vf_mul(box.high.y, vf_set(ahead.y)),
                  vf_mul(box.high.z, vf_set(ahead.z))};
    wide3 front = wide3_max(low, high);
    return vmask_bits(vf_less_equal(vf_set(0.0f), vf_add(vf_add(front.x, front.y), vf_add(front.z, radius))));
}

// Only the `wanted` elements count. There must be room.
ALWAYS_INLINE void cull_vector(const cull_query *query, wide_entries entries, uint32_t wanted, int32_t place,
                               candidates *restrict found) {
    size_t at = found->count;
    wide3 origin = wide3_set(query->origin);
    wide_box box = {wide3_sub(entries.core.low, origin), wide3_sub(entries.core.high, origin)};
    STORE_WIDE3(found->low, at, box.low);
    STORE_WIDE3(found->high, at, box.high);
    vf_store(found->radius + at, vf_add(entries.radius, vf_set(query->radius)));
    vf_store(found->ref + at, entries.ref);
    found->places[at / VF_WIDTH] = place;
    found->count = at + VF_WIDTH;

    wide3 nearest = wide3_min(wide3_max(box.low, wide3_set((cas_vec3){0.0f, 0.0f, 0.0f})), box.high);
    vf squared = wide3_dot(nearest, nearest);
    vf outer = vf_add(culling_radius(entries), vf_set(query->reach));
    vf inner = vf_add(culling_radius(entries), vf_set(query->margin));
    uint32_t outside = vmask_bits(vf_less(vf_mul(inner, inner), squared));
    cull_bits *word = &found->words[at / WORD_BITS];
    size_t shift = at % WORD_BITS;
    word->near |= (uint64_t)(wanted & vmask_bits(vf_less_equal(squared, vf_mul(outer, outer)))) << shift;
    word->plain |= (uint64_t)(outside & vmask_bits(refs_up_to(entries.ref, CAS_SHAPE_SPHERE))) << shift;
    word->aabbs |= (uint64_t)vmask_bits(refs_up_to(entries.ref, CAS_SHAPE_AABB)) << shift;
    for (int32_t group = 0; group < FAN_GROUPS; group++) {
        word->ahead[group] |= (uint64_t)elements_ahead(box, inner, query->ahead[group]) << shift;
    }
}

static inline bool cull_grid(const box_grid *grid, const bounds *box, const cull_query *query,
                             candidates *restrict found) {
    cell_range cells = cells_near(grid, box);
    for (int32_t row = cells.first_row; row <= cells.last_row; row++) {
        for (entry_run run = run_in_row(grid, &cells, row); run.first < run.end; run.first += VF_WIDTH) {
            if (found->count == MAX_CANDIDATES) {
                return false;
            }
            cull_vector(query, load_entries(grid->entries + run.first), used_elements(run.first, run.end),
                        GRID_PLACE + run.first, found);
        }
    }
    return true;
}

static bool cull_bvh(const box_bvh *bvh, const bounds *box, const cull_query *query, candidates *restrict found) {
    wide_box area = wide_box_set(box);
    uint32_t waiting[BVH_STACK_SIZE];
    node_search search = start_search(bvh, box, waiting);
    for (int32_t leaf = next_leaf(&search, bvh, area); leaf != BVH_NONE; leaf = next_leaf(&search, bvh, area)) {
        for (int32_t first = 0; first < bvh->links[leaf].count; first += VF_WIDTH) {
            if (found->count == MAX_CANDIDATES) {
                return false;
            }
            cull_vector(query, load_node_entries(&bvh->nodes[leaf], first), ALL_ELEMENTS, leaf * BVH_WIDTH + first,
                        found);
        }
    }
    return true;
}

static inline int32_t candidate_index(const candidates *found, size_t at) {
    return ref_index(bits_of_float(found->ref[at]));
}

// Returns false if there are too many.
static inline bool gather(const collider_set *set, const cull_query *query, const query_filter *filter,
                          candidates *restrict found) {
    const broadphase *phase = &set->phase;
    bounds box = bounds_widen(bounds_between(query->origin, query->origin), query->reach);
    memset(found->words, 0, sizeof found->words);
    found->count = 0;
    if ((phase->grid.live > 0 && !cull_grid(&phase->grid, &box, query, found)) ||
        (bounds_touch(&phase->bvh.all, &box) && !cull_bvh(&phase->bvh, &box, query, found))) {
        return false;
    }
    for (size_t first = 0; first < found->count; first += WORD_BITS) {
        cull_bits *word = &found->words[first / WORD_BITS];
        // A swept sphere rounds an AABB's edges.
        word->plain &= query->radius > 0.0f ? ~word->aabbs : UINT64_MAX;
        for (uint64_t bits = filter->sees_all ? 0 : word->near; bits; bits &= bits - 1) {
            int32_t bit = lowest_bit(bits);
            word->near ^= (uint64_t)!filter_sees(filter, set, candidate_index(found, first + (size_t)bit)) << bit;
        }
    }
    return true;
}

#endif
