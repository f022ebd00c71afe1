// Finds an agent's neighbours in the grid, with one body in each lane.
#include "base/vector.h"
#include "roam/neighbors.h"

typedef struct finder {
    const neighbor_grid *grid;
    const body **found;
    vec2 center;
    float reach;
    int32_t next; // Where the next body goes in `found`. It begins below zero if some are skipped.
} finder;

static inline void scan(finder *find, int32_t first, int32_t end) {
    const neighbor_grid *grid = find->grid;
    do { // An empty run is scanned too, which is quicker than a branch that cannot be predicted.
        vf x = vf_sub(vf_load(grid->x + first), vf_set(find->center.x));
        vf y = vf_sub(vf_load(grid->y + first), vf_set(find->center.y));
        vf reach = vf_add(vf_load(grid->reaches + first), vf_set(find->reach));
        uint32_t near = vmask_bits(vf_less(vf_mul_add(x, x, vf_mul(y, y)), vf_mul(reach, reach)));
        for (near &= (1u << mini(end - first, VF_WIDTH)) - 1u; near != 0; near &= near - 1u) {
            if ((uint32_t)find->next < MAX_NEIGHBORS) {
                find->found[find->next] = &grid->bodies[first + lowest_lane(near)];
            }
            find->next++;
        }
        first += VF_WIDTH;
    } while (first < end);
}

int32_t CAS_KERNEL(cas_grid_find)(const neighbor_grid *grid, vec2 center, float reach, int32_t skip,
                                  const body *found[MAX_NEIGHBORS]) {
    grid_shape shape = grid->shape;
    float half = reach + grid->reach;
    int32_t left = grid_number(center.x - half, shape.cells_per_unit);
    int32_t bottom = grid_number(center.y - half, shape.cells_per_unit);
    int32_t columns = mini(grid_number(center.x + half, shape.cells_per_unit) - left + 1, shape.columns);
    int32_t rows = mini(grid_number(center.y + half, shape.cells_per_unit) - bottom + 1, shape.rows);
    left = grid_wrap(left, shape.columns);

    finder find = {grid, found, center, reach, -skip};
    for (int32_t row = bottom; row < bottom + rows; row++) {
        const int32_t *starts = grid->starts + grid_wrap(row, shape.rows) * shape.columns;
        scan(&find, starts[left], starts[mini(left + columns, shape.columns)]);
        if (left + columns > shape.columns) {
            scan(&find, starts[0], starts[left + columns - shape.columns]);
        }
    }
    return find.next + skip;
}
