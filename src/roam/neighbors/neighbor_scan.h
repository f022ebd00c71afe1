// Looking through the grid with one body in each SIMD element, for kernel files only.
#ifndef CAS_ROAM_NEIGHBOR_SCAN_H
#define CAS_ROAM_NEIGHBOR_SCAN_H

#include "nav/wide_vec2.h"
#include "roam/neighbors/neighbors.h"

static inline wide_sources wide_bodies(const agent_body *const *bodies, int32_t first, int32_t count) {
    wide_sources sources;
    for (int32_t element = 0; element < VF_WIDTH; element++) {
        sources.items[element] = (const char *)bodies[item_in_element(first, element, count)];
    }
    return sources;
}

// The first and last cells that a search looks in, before they are wrapped.
typedef struct grid_window {
    int32_t left;
    int32_t bottom;
    int32_t right;
    int32_t top;
} grid_window;

// Takes a bit for each of VF_WIDTH bodies from `first` on, which is set if that one is near.
typedef void near_fn(void *context, int32_t first, uint32_t near);

static inline uint32_t near_bodies(const neighbor_grid *grid, int32_t first, vec2 center, float reach) {
    wide2 offset = wide2_sub(wide2_load(grid->x + first, grid->y + first), wide2_set(center));
    vf both = vf_add(vf_load(grid->reaches + first), vf_set(reach));
    return vmask_bits(vf_less(wide2_dot(offset, offset), vf_mul(both, both)));
}

// Goes through the bodies in a window whose own reach comes within `reach` of a point.
static inline void scan_grid(const neighbor_grid *grid, grid_window window, vec2 center, float reach, near_fn *take,
                             void *context) {
    grid_shape shape = grid->shape;
    int32_t left = grid_wrap(window.left, shape.columns);
    int32_t right = left + mini(window.right - window.left + 1, shape.columns);
    int32_t rows = mini(window.top - window.bottom + 1, shape.rows);
    for (int32_t row = window.bottom; row < window.bottom + rows; row++) {
        const int32_t *starts = grid->starts + grid_wrap(row, shape.rows) * shape.columns;
        // A row that runs over the edge of the grid goes on from the other edge.
        for (int32_t from = left, to = right; to > 0; from = 0, to -= shape.columns) {
            int32_t first = starts[from];
            int32_t end = starts[mini(to, shape.columns)];
            do { // An empty run is scanned too, which is quicker than a branch that cannot be predicted.
                take(context, first, near_bodies(grid, first, center, reach) & used_elements(first, end));
                first += VF_WIDTH;
            } while (first < end);
        }
    }
}

#endif
