// The first pass of the grid's sort: the cell of each entry, and the measures of them all.
#include "world/grid_simd.h"

static inline vf coordinate_on(wide3 points, int32_t axis) {
    return axis == 0 ? points.x : (axis == 1 ? points.y : points.z);
}

static inline vf cells_at(const box_grid *grid, wide3 points) {
    return vf_mul_add(lines_at(&grid->rows, coordinate_on(points, grid->rows.axis)), vf_set((float)grid->columns.count),
                      lines_at(&grid->columns, coordinate_on(points, grid->columns.axis)));
}

static bounds join_elements(wide_box boxes) {
    float low[3][VF_WIDTH];
    float high[3][VF_WIDTH];
    STORE_WIDE3(low, 0, boxes.low);
    STORE_WIDE3(high, 0, boxes.high);
    bounds all = bounds_empty();
    for (int32_t i = 0; i < VF_WIDTH; i++) {
        all = bounds_join(all, (bounds){{low[0][i], low[1][i], low[2][i]}, {high[0][i], high[1][i], high[2][i]}});
    }
    return all;
}

void CAS_KERNEL(cas_find_cells)(box_grid *grid) {
    const box_grid shape = *grid;
    const bounds empty = bounds_empty();
    wide_box extent = wide_box_set(&empty);
    wide3 widest = wide3_set((cas_vec3){0.0f, 0.0f, 0.0f});
    vf past_last = vf_set((float)(shape.columns.count * shape.rows.count));
    for (int32_t first = 0; first < shape.count; first += VF_WIDTH) {
        wide_box boxes = wide_bounds(load_entries(shape.entries + first));
        vmask vacant = vf_less(boxes.high.x, boxes.low.x);
        boxes.low = wide3_select(vacant, wide3_set(bounds_low(&empty)), boxes.low);
        extent = (wide_box){wide3_min(extent.low, boxes.low), wide3_max(extent.high, boxes.high)};
        widest = wide3_max(widest, wide3_sub(boxes.high, boxes.low));
        vf cells = vf_select(vacant, past_last, cells_at(&shape, boxes.low));
        memcpy(shape.spare + first, &cells, sizeof cells);
    }
    // The layer has no integers, but compilers turn this loop into vectors.
    for (int32_t i = 0; i < shape.count; i++) {
        shape.spare[i] = (int32_t)float_of_bits((uint32_t)shape.spare[i]);
    }
    grid->extent = join_elements(extent);
    bounds sizes = join_elements((wide_box){widest, widest});
    grid->columns.widest = sizes.high[shape.columns.axis] * (1.0f + CULLING_SLACK);
    grid->rows.widest = sizes.high[shape.rows.axis] * (1.0f + CULLING_SLACK);
}
