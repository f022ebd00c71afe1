// Lists the triangles of an outline that are near a body, with one triangle in each SIMD element.
#define VF_AT_MOST_8 // BLOCK_TRIANGLES

#include "nav/outline.h"
#include "nav/wide_vec2.h"

static inline vf distance_to_bounds(const bounds_block *block, int32_t first, vec2 point) {
    wide2 from = wide2_set(point);
    wide2 nearest = {vf_clamp(from.x, vf_load(block->low_x + first), vf_load(block->high_x + first)),
                     vf_clamp(from.y, vf_load(block->low_y + first), vf_load(block->high_y + first))};
    return wide2_length(wide2_flush(wide2_sub(nearest, from)));
}

static int32_t list_in_patch(const patch *one, vec2 point, float radius, band heights, near_triangle *near,
                             int32_t count) {
    vec2 base = patch_origin(&one->key);
    for (int32_t start = 0; start < one->triangle_count; start += VF_WIDTH) {
        const bounds_block *block = bounds_of_triangles(one) + start / BLOCK_TRIANGLES;
        int32_t first = start % BLOCK_TRIANGLES;
        if (block->top[first] < heights.bottom) {
            break;
        }
        uint32_t elements = vmask_bits(wide_bands_meet(block->bottom + first, block->top + first, heights));
        if (!elements) {
            continue;
        }
        float distances[VF_WIDTH];
        vf distance = distance_to_bounds(block, first, v2_sub(point, base));
        vf_store(distances, distance);
        elements &= vmask_bits(vf_less_equal(distance, vf_set(radius))) & used_elements(start, one->triangle_count);
        for (; elements && count < MAX_NEAR_TRIANGLES; elements &= elements - 1) {
            int32_t i = lowest_element(elements);
            near[count++] = (near_triangle){triangles_of(one) + start + i, base, block->top[first + i], distances[i]};
        }
    }
    return count;
}

int32_t CAS_KERNEL(cas_list_triangles)(const ground_outline *outline, vec2 point, float radius, band heights,
                                       near_triangle near[MAX_NEAR_TRIANGLES]) {
    int32_t count = 0;
    for (int32_t i = 0; i < outline->wide * outline->deep; i++) {
        const patch *one = outline->patches[i];
        count = one->dense ? MAX_NEAR_TRIANGLES : list_in_patch(one, point, radius, heights, near, count);
    }
    return count;
}
