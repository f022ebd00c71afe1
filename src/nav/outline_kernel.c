// Picks the edges of an outline that matter to a body, with one edge in each SIMD element.
#define VF_AT_MOST_8 // BLOCK_EDGES

#include "base/cache.h"
#include "nav/outline.h"
#include "nav/wide_vec2.h"

enum { LISTED_BLOCKS = 32 };

static inline vmask is_in_area(const edge_block *block, int32_t first, const edge_query *query) {
    vf half = vf_load(block->half + first);
    vf radius = vf_load(block->radius + first);
    wide2 axis = wide2_load(block->axis_x + first, block->axis_y + first);
    wide2 offset = wide2_sub(wide2_load(block->x + first, block->y + first), wide2_set(query->center));
    wide2 extent = {vf_mul_add(vf_abs(axis.x), half, radius), vf_mul_add(vf_abs(axis.y), half, radius)};
    return vmask_and(vf_less_equal(vf_abs(offset.x), vf_add(extent.x, vf_set(query->half.x))),
                     vf_less_equal(vf_abs(offset.y), vf_add(extent.y, vf_set(query->half.y))));
}

// Whether the body rests on the top of each edge. `ahead` is from the body to the edge's line, on the walkable side.
static inline vmask rests_on_edges(const edge_block *block, int32_t first, const edge_query *query, vf ahead) {
    vf underside = vf_mul_add(vf_set(query->cone), vf_max(ahead, vf_set(0.0f)), vf_set(query->rests_below));
    return vmask_and(vf_less(ahead, vf_set(query->rests_within)),
                     vf_less_equal(vf_load(block->top + first), underside));
}

// `local` is where the body is from each edge.
static inline void list_edges(const edge_block *block, int32_t first, uint32_t elements, wide2 local, edge_set *set) {
    vf sign = vf_select(vf_less(vf_set(0.0f), local.y), vf_set(-1.0f), vf_set(1.0f));
    vf_packing order = vf_packing_of(elements);
    int32_t at = mini(set->count, MAX_OUTLINE_EDGES);
    vf_store_packed(set->along + at, vf_mul(local.x, sign), order);
    vf_store_packed(set->ahead + at, vf_max(vf_abs(local.y), vf_set(CAS_TINY)), order);
    vf_store_packed(set->axis_x + at, vf_mul(vf_load(block->axis_x + first), sign), order);
    vf_store_packed(set->axis_y + at, vf_mul(vf_load(block->axis_y + first), sign), order);
    vf_store_packed(set->half + at, vf_load(block->half + first), order);
    vf_store_packed(set->radius + at, vf_load(block->radius + first), order);
    vf_store_packed(set->low + at, vf_load(block->low + first), order);
    vf_store_packed(set->high + at, vf_load(block->high + first), order);
    set->count += order.count;
}

typedef struct edge_picker {
    edge_query query;
    band range;
    band own; // The body's height.
    vf nearest;
    vf nearest_facing;
} edge_picker;

// A vector of edges, some of which count in the area and the range.
typedef struct candidates {
    const edge_block *block;
    int32_t first;
    vmask counts;
} candidates;

ALWAYS_INLINE void pick_among(const candidates *some, edge_picker *picker, edge_set *set) {
    const edge_query *query = &picker->query;
    const edge_block *block = some->block;
    int32_t first = some->first;
    vf radius = vf_load(block->radius + first);
    wide2 offset = wide2_sub(wide2_set(query->origin), wide2_load(block->x + first, block->y + first));
    wide2 local = wide2_flush(wide2_unrotate(offset, wide2_load(block->axis_x + first, block->axis_y + first)));
    vf beyond = vf_max(vf_sub(vf_abs(local.x), vf_load(block->half + first)), vf_set(CAS_TINY));
    vf distance = vf_sub(wide2_length((wide2){beyond, local.y}), radius);
    vmask faces = vf_less_equal(local.y, vf_add(radius, vf_set(query->tie)));
    vmask own = vmask_and(some->counts, wide_bands_meet(block->low + first, block->high + first, picker->own));
    vf own_distance = vf_select(own, distance, vf_set(FLT_MAX));
    picker->nearest = vf_min(own_distance, picker->nearest);
    picker->nearest_facing = vf_min(vf_select(faces, own_distance, vf_set(FLT_MAX)), picker->nearest_facing);
    uint32_t picked = vmask_bits(vmask_and(some->counts, vf_less_equal(distance, vf_set(query->farthest))));
    if (!query->all_sides) {
        picked &= vmask_bits(faces) & ~vmask_bits(rests_on_edges(block, first, query, vf_negate(local.y)));
    }
    list_edges(block, first, picked, local, set);
}

// Kernels of any width read the set, so it is filled up to a multiple of the widest.
static inline void clear_spare_edges(edge_set *set) {
    for (int32_t first = 0; first < VF_MAX_WIDTH; first += VF_WIDTH) {
        int32_t at = mini(set->count + first, MAX_OUTLINE_EDGES);
        vf_store(set->along + at, vf_set(0.0f));
        vf_store(set->ahead + at, vf_set(NO_TOP));
        wide2_store(set->axis_x + at, set->axis_y + at, wide2_set((vec2){1.0f, 0.0f}));
        wide2_store(set->half + at, set->radius + at, wide2_set((vec2){0.0f, 0.0f}));
        wide2_store(set->low + at, set->high + at, wide2_set((vec2){NO_TOP, -NO_TOP}));
    }
}

ALWAYS_INLINE void pick_from_blocks(const edge_block *const *blocks, int32_t count, edge_picker *picker,
                                    edge_set *set) {
    candidates near[LISTED_BLOCKS * BLOCK_EDGES / VF_WIDTH];
    candidates *end = near;
    for (int32_t i = 0; i < count; i++) {
        const edge_block *block = blocks[i];
        prefetch(block->top);
        for (int32_t first = 0; first < BLOCK_EDGES; first += VF_WIDTH) {
            vmask counts = vmask_and(wide_bands_meet(block->low + first, block->high + first, picker->range),
                                     is_in_area(block, first, &picker->query));
            *end = (candidates){block, first, counts};
            end += vmask_bits(counts) != 0;
        }
    }
    for (const candidates *some = near; some < end; some++) {
        pick_among(some, picker, set);
    }
}

// Each stage lists what the next works on, which takes no branch that is hard to predict.
edge_distances CAS_KERNEL(cas_pick_edges)(ground_outline *outline, const edge_query *query) {
    band own = {outline->node, outline->node};
    edge_picker picker = {*query, query->all_sides ? own : outline->range, own, vf_set(FLT_MAX), vf_set(FLT_MAX)};
    const edge_block *blocks[LISTED_BLOCKS];
    int32_t count = 0;
    outline->edges.count = 0;
    for (int32_t i = 0; i < outline->wide * outline->deep; i++) {
        const patch *one = outline->patches[i];
        for (int32_t block = 0; block < one->block_count; block++) {
            blocks[count] = edges_of(one) + block;
            count += bands_meet(block_heights_of(one)[block], picker.range);
            if (count == LISTED_BLOCKS) {
                pick_from_blocks(blocks, count, &picker, &outline->edges);
                count = 0;
            }
        }
    }
    pick_from_blocks(blocks, count, &picker, &outline->edges);
    clear_spare_edges(&outline->edges);
    return (edge_distances){least_element(picker.nearest), least_element(picker.nearest_facing)};
}
