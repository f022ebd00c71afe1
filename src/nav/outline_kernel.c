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

// Whether the body rests on the top of each edge. `ahead` is from the body to the edge's line, on the walkable side.
static inline vmask rests_on_edges(const edge_block *block, int32_t first, const edge_query *query, vf ahead) {
    vf underside = vf_mul_add(vf_set(query->cone), vf_max(ahead, vf_set(0.0f)), vf_set(query->rests_below));
    return vmask_and(vf_less(ahead, vf_set(query->rests_within)),
                     vf_less_equal(vf_load(block->top + first), underside));
}

// `local` is where the body is from each edge.
static inline void list_edges(const edge_block *block, int32_t first, uint32_t elements, wide2 local, edge_set *set) {
    float along[VF_WIDTH];
    float ahead[VF_WIDTH];
    float axis_x[VF_WIDTH];
    float axis_y[VF_WIDTH];
    vf sign = vf_select(vf_less(vf_set(0.0f), local.y), vf_set(-1.0f), vf_set(1.0f));
    wide2_store(along, ahead, (wide2){vf_mul(local.x, sign), vf_max(vf_abs(local.y), vf_set(CAS_TINY))});
    wide2_store(axis_x, axis_y, wide2_scale(wide2_load(block->axis_x + first, block->axis_y + first), sign));
    int32_t count = set->count;
    for (; elements; elements &= elements - 1, count++) {
        int32_t i = lowest_element(elements);
        int32_t at = mini(count, MAX_OUTLINE_EDGES - 1);
        set->along[at] = along[i];
        set->ahead[at] = ahead[i];
        set->axis_x[at] = axis_x[i];
        set->axis_y[at] = axis_y[i];
        set->half[at] = block->half[first + i];
        set->radius[at] = block->radius[first + i];
        set->low[at] = block->low[first + i];
        set->high[at] = block->high[first + i];
    }
    set->count = count;
}

typedef struct edge_picker {
    edge_query query;
    band range;
    band own; // The body's height.
    vf nearest;
    vf nearest_facing;
} edge_picker;

ALWAYS_INLINE void pick_from_block(const edge_block *block, edge_picker *picker, edge_set *set) {
    const edge_query *query = &picker->query;
    for (int32_t first = 0; first < BLOCK_EDGES; first += VF_WIDTH) {
        vmask counts = vmask_and(wide_bands_meet(block->low + first, block->high + first, picker->range),
                                 is_in_area(block, first, query));
        if (!vmask_bits(counts)) {
            continue;
        }
        vf radius = vf_load(block->radius + first);
        wide2 offset = wide2_sub(wide2_set(query->origin), wide2_load(block->x + first, block->y + first));
        wide2 local = wide2_flush(wide2_unrotate(offset, wide2_load(block->axis_x + first, block->axis_y + first)));
        vf beyond = vf_max(vf_sub(vf_abs(local.x), vf_load(block->half + first)), vf_set(0.0f));
        vf distance = vf_sub(wide2_length((wide2){vf_flush(beyond), local.y}), radius);
        vmask faces = vf_less_equal(local.y, vf_add(radius, vf_set(query->tie)));
        vmask own = vmask_and(counts, wide_bands_meet(block->low + first, block->high + first, picker->own));
        vf own_distance = vf_select(own, distance, vf_set(FLT_MAX));
        picker->nearest = vf_min(own_distance, picker->nearest);
        picker->nearest_facing = vf_min(vf_select(faces, own_distance, vf_set(FLT_MAX)), picker->nearest_facing);
        uint32_t picked = vmask_bits(vmask_and(counts, vf_less_equal(distance, vf_set(query->farthest))));
        if (!query->all_sides) {
            picked &= vmask_bits(faces) & ~vmask_bits(rests_on_edges(block, first, query, vf_negate(local.y)));
        }
        list_edges(block, first, picked, local, set);
    }
}

static inline void clear_spare_edges(edge_set *set) {
    for (int32_t at = set->count; at % VF_WIDTH != 0 && at < MAX_OUTLINE_EDGES; at++) {
        set->along[at] = set->axis_y[at] = set->half[at] = set->radius[at] = 0.0f;
        set->axis_x[at] = 1.0f;
        set->ahead[at] = set->low[at] = NO_TOP;
        set->high[at] = -NO_TOP;
    }
}

edge_distances CAS_KERNEL(cas_pick_edges)(ground_outline *outline, const edge_query *query) {
    band own = {outline->node, outline->node};
    edge_picker picker = {*query, query->all_sides ? own : outline->range, own, vf_set(FLT_MAX), vf_set(FLT_MAX)};
    outline->edges.count = 0;
    for (int32_t y = 0; y < outline->deep; y++) {
        for (int32_t x = 0; x < outline->wide; x++) {
            const patch *one = outline->patches[y * OUTLINE_SIDE + x];
            const edge_block *end = edges_of(one) + block_count(one);
            for (const edge_block *block = edges_of(one); block < end && block->heights.bottom <= picker.range.top;
                 block++) {
                if (block->heights.top >= picker.range.bottom) {
                    pick_from_block(block, &picker, &outline->edges);
                }
            }
        }
    }
    clear_spare_edges(&outline->edges);
    return (edge_distances){least_element(picker.nearest), least_element(picker.nearest_facing)};
}
