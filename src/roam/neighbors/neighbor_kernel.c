// Lists the bodies near a point.
#include "roam/neighbors/neighbor_scan.h"

typedef struct finder {
    const agent_body *bodies;
    const agent_body **found;
    int32_t count;
} finder;

// Every body is written, and the next overwrites it unless it is near. That takes no branch.
static inline void list_bodies(void *context, int32_t first, uint32_t near) {
    finder *find = context;
    const agent_body **next = find->found + mini(find->count, MAX_NEIGHBORS);
    size_t taken = 0;
    for (int32_t element = 0; element < VF_WIDTH; element++) {
        next[taken] = find->bodies + first + element;
        taken += near >> element & 1u;
    }
    find->count += (int32_t)taken;
}

int32_t CAS_KERNEL(cas_grid_find)(const neighbor_grid *grid, vec2 center, float reach,
                                  const agent_body *found[NEIGHBOR_ROOM]) {
    finder find = {grid->bodies, found, 0};
    float half = reach + grid->reach;
    float scale = grid->shape.cells_per_unit;
    grid_window window = {grid_number(center.x - half, scale), grid_number(center.y - half, scale),
                          grid_number(center.x + half, scale), grid_number(center.y + half, scale)};
    scan_grid(grid, window, center, reach, list_bodies, &find);
    return find.count;
}
