// Picks the edges of an outline that matter to a body, with one edge in each SIMD element.
#include "nav/outline.h"
#include "nav/wide_vec2.h"

static inline vmask is_in_area(const edge_block *block, int32_t first, const edge_query *query) {
    vf half = vf_load(block->half + first);
    vf radius = vf_load(block->radius + first);
    wide2 axis = wide2_load(block->axis_x + first, block->axis_y + first);
    wide2 offset = wide2_sub(wide2_load(block->x + first, block->y + first), wide2_set(query->center));
    wide2 extent = {vf_mul_add(vf_abs(axis.x), half, radius), vf_mul_add(vf_abs(axis.y), half, radius)};
    return vmask_and(vf_less_equal(vf_abs(offset.x), vf_add(extent.x, vf_set(query->half.x))),
                     vf_less_equal(vf_abs(offset.y), vf_add(extent.y, vf_set(query->half.y))));
}

// A bit for each edge that faces the body, and on whose top it does not rest. `behind` is the body's distance from the
// edge's line, which is negative on the walkable side.
static inline uint32_t edges_in_the_way(const edge_block *block, int32_t first, const edge_query *query, vf behind) {
    vf ahead = vf_negate(behind);
    vf underside = vf_mul_add(vf_set(query->cone), vf_max(ahead, vf_set(0.0f)), vf_set(query->rests_below));
    vmask rests =
        vmask_and(vf_less(ahead, vf_set(query->rests_within)), vf_less_equal(vf_load(block->top + first), underside));
    vmask faces = vf_less_equal(behind, vf_add(vf_load(block->radius + first), vf_set(query->tie)));
    return vmask_bits(faces) & ~vmask_bits(rests);
}

static inline void list_edges(const edge_block *block, int32_t first, uint32_t elements, edge_list *list) {
    int32_t count = list->count;
    for (; elements; elements &= elements - 1, count++) {
        int32_t i = first + lowest_element(elements);
        int32_t at = mini(count, list->capacity - 1);
        list->shapes[at] = (footprint){.center = {block->x[i], block->y[i]},
                                       .axis = {block->axis_x[i], block->axis_y[i]},
                                       .half = {block->half[i], 0.0f},
                                       .radius = block->radius[i]};
        if (list->heights) {
            list->heights[at] = (band){block->low[i], block->high[i]};
        }
    }
    list->count = count;
}

// Returns the lesser of `nearest` and the distances of the edges in the area.
static inline vf pick_from_block(const edge_block *block, const edge_query *query, edge_list *list, vf nearest) {
    for (int32_t first = 0; first < BLOCK_EDGES; first += VF_WIDTH) {
        vmask counts = vmask_and(vf_less_equal(vf_load(block->low + first), vf_set(query->heights.top)),
                                 vf_less_equal(vf_set(query->heights.bottom), vf_load(block->high + first)));
        if (!vmask_bits(counts)) {
            continue;
        }
        counts = vmask_and(counts, is_in_area(block, first, query));
        if (!vmask_bits(counts)) {
            continue;
        }
        wide2 offset = wide2_sub(wide2_set(query->origin), wide2_load(block->x + first, block->y + first));
        wide2 local = wide2_unrotate(offset, wide2_load(block->axis_x + first, block->axis_y + first));
        vf beyond = vf_max(vf_sub(vf_abs(local.x), vf_load(block->half + first)), vf_set(0.0f));
        vf distance = vf_sub(wide2_length(wide2_flush((wide2){beyond, local.y})), vf_load(block->radius + first));
        nearest = vf_select(counts, vf_min(distance, nearest), nearest);
        uint32_t picked = vmask_bits(vmask_and(counts, vf_less_equal(distance, vf_set(query->farthest))));
        list_edges(block, first, query->all_sides ? picked : picked & edges_in_the_way(block, first, query, local.y),
                   list);
    }
    return nearest;
}

float CAS_KERNEL(cas_pick_edges)(const ground_outline *outline, const edge_query *query, edge_list *list) {
    const edge_query own = *query; // The list cannot change a copy, so it stays in registers.
    vf nearest = vf_set(FLT_MAX);
    for (int32_t y = 0; y < outline->deep; y++) {
        for (int32_t x = 0; x < outline->wide; x++) {
            const patch *one = outline->patches[y * OUTLINE_SIDE + x];
            const edge_block *blocks = edges_of(one);
            for (const edge_block *block = blocks; block < blocks + block_count(one); block++) {
                nearest = pick_from_block(block, &own, list, nearest);
            }
        }
    }
    float distances[VF_WIDTH];
    vf_store(distances, nearest);
    for (int32_t half = VF_WIDTH / 2; half > 0; half /= 2) {
        for (int32_t i = 0; i < half; i++) {
            distances[i] = minf(distances[i], distances[i + half]);
        }
    }
    return distances[0];
}
