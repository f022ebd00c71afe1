// The first half of a fan's kernel: sifting the broadphase for the colliders in reach, with an entry in each lane.
#ifndef CAS_WORLD_FAN_SIEVE_H
#define CAS_WORLD_FAN_SIEVE_H

#include "world/grid_lanes.h"
#include "world/tree_lanes.h"

enum {
    MOST_SIFTED = 320, // With more entries about, it is quicker to cast each ray by itself.
    WORD_BITS = 64,
    FAN_GROUPS = FAN_SHARE / VF_WIDTH // A group is a vector of rays.
};

// What the sifting looks for.
typedef struct sieve {
    cas_vec3 origin;
    float radius;
    float margin;
    float reach; // With the margin.
    cas_vec3
        ahead[FAN_GROUPS]; // No ray of the group points against this. It is at most of unit length, and may be zero.
} sieve;

// A bit for each of some entries.
typedef struct sifted_bits {
    uint64_t near;
    uint64_t plain; // The lanes have the exact test: it is not of another kind, and the origin is well outside it.
    uint64_t aabbs;
    uint64_t ahead[FAN_GROUPS];
} sifted_bits;

// Every entry that has been sifted, a vector at a time.
typedef struct candidates {
    float low[3][MOST_SIFTED]; // From the fan's origin.
    float high[3][MOST_SIFTED];
    float radius[MOST_SIFTED]; // With the fan's.
    float ref[MOST_SIFTED];
    int32_t places[MOST_SIFTED / VF_WIDTH]; // Of each vector.
    sifted_bits words[MOST_SIFTED / WORD_BITS];
    size_t count;
} candidates;

static inline uint32_t lanes_ahead(lanes_box box, vf radius, cas_vec3 ahead) {
    lanes3 low = {vf_mul(box.low.x, vf_set(ahead.x)), vf_mul(box.low.y, vf_set(ahead.y)),
                  vf_mul(box.low.z, vf_set(ahead.z))};
    lanes3 high = {vf_mul(box.high.x, vf_set(ahead.x)), vf_mul(box.high.y, vf_set(ahead.y)),
                   vf_mul(box.high.z, vf_set(ahead.z))};
    lanes3 front = lanes3_max(low, high);
    return vmask_bits(vf_less_equal(vf_set(0.0f), vf_add(vf_add(front.x, front.y), vf_add(front.z, radius))));
}

// Only the `wanted` lanes count. There must be room.
ALWAYS_INLINE void sift(const sieve *mesh, lanes_entries entries, uint32_t wanted, int32_t place,
                        candidates *restrict found) {
    size_t at = found->count;
    lanes3 origin = lanes3_set(mesh->origin);
    lanes_box box = {lanes3_sub(entries.core.low, origin), lanes3_sub(entries.core.high, origin)};
    STORE_LANES3(found->low, at, box.low);
    STORE_LANES3(found->high, at, box.high);
    vf_store(found->radius + at, vf_add(entries.radius, vf_set(mesh->radius)));
    vf_store(found->ref + at, entries.ref);
    found->places[at / VF_WIDTH] = place;
    found->count = at + VF_WIDTH;

    lanes3 nearest = lanes3_min(lanes3_max(box.low, lanes3_set((cas_vec3){0.0f, 0.0f, 0.0f})), box.high);
    vf squared = lanes3_dot(nearest, nearest);
    vf outer = vf_add(culling_radius(entries), vf_set(mesh->reach));
    vf inner = vf_add(culling_radius(entries), vf_set(mesh->margin));
    uint32_t outside = vmask_bits(vf_less(vf_mul(inner, inner), squared));
    sifted_bits *word = &found->words[at / WORD_BITS];
    size_t shift = at % WORD_BITS;
    word->near |= (uint64_t)(wanted & vmask_bits(vf_less_equal(squared, vf_mul(outer, outer)))) << shift;
    word->plain |= (uint64_t)(outside & vmask_bits(refs_up_to(entries.ref, CAS_SHAPE_SPHERE))) << shift;
    word->aabbs |= (uint64_t)vmask_bits(refs_up_to(entries.ref, CAS_SHAPE_AABB)) << shift;
    for (int32_t group = 0; group < FAN_GROUPS; group++) {
        word->ahead[group] |= (uint64_t)lanes_ahead(box, inner, mesh->ahead[group]) << shift;
    }
}

static inline bool sift_grid(const box_grid *grid, const bounds *box, const sieve *mesh, candidates *restrict found) {
    cell_range cells = cells_near(grid, box);
    for (int32_t row = cells.first_row; row <= cells.last_row; row++) {
        for (entry_run run = run_in_row(grid, &cells, row); run.first < run.end; run.first += VF_WIDTH) {
            if (found->count == MOST_SIFTED) {
                return false;
            }
            sift(mesh, load_entries(grid->entries + run.first), used_lanes(run.first, run.end), GRID_PLACE + run.first,
                 found);
        }
    }
    return true;
}

static bool sift_tree(const box_tree *tree, const bounds *box, const sieve *mesh, candidates *restrict found) {
    lanes_box area = lanes_box_set(box);
    uint32_t waiting[TREE_STACK_SIZE];
    node_search search = start_search(tree, box, waiting);
    for (int32_t leaf = next_leaf(&search, tree, area); leaf != TREE_NONE; leaf = next_leaf(&search, tree, area)) {
        for (int32_t first = 0; first < tree->links[leaf].count; first += VF_WIDTH) {
            if (found->count == MOST_SIFTED) {
                return false;
            }
            sift(mesh, load_lanes(&tree->nodes[leaf], first), ALL_LANES, leaf * TREE_WIDTH + first, found);
        }
    }
    return true;
}

static inline int32_t candidate_index(const candidates *found, size_t at) {
    return ref_index(bits_of_float(found->ref[at]));
}

// Returns false if there are too many.
static inline bool gather(const collider_set *set, const sieve *mesh, const query_filter *filter,
                          candidates *restrict found) {
    const broadphase *phase = &set->phase;
    bounds box = bounds_widen(bounds_between(mesh->origin, mesh->origin), mesh->reach);
    memset(found->words, 0, sizeof found->words);
    found->count = 0;
    if ((phase->grid.live > 0 && !sift_grid(&phase->grid, &box, mesh, found)) ||
        (bounds_touch(&phase->tree.all, &box) && !sift_tree(&phase->tree, &box, mesh, found))) {
        return false;
    }
    for (size_t first = 0; first < found->count; first += WORD_BITS) {
        sifted_bits *word = &found->words[first / WORD_BITS];
        // A swept sphere rounds an AABB's edges.
        word->plain &= mesh->radius > 0.0f ? ~word->aabbs : UINT64_MAX;
        for (uint64_t bits = filter->sees_all ? 0 : word->near; bits; bits &= bits - 1) {
            int32_t bit = lowest_bit(bits);
            word->near ^= (uint64_t)!filter_sees(filter, set, candidate_index(found, first + (size_t)bit)) << bit;
        }
    }
    return true;
}

#endif
