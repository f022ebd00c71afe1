// Breadth-first searches over a level's free cells.
#include "levels/grid.h"

#include <stdlib.h>
#include <string.h>

// Lists the cells that are joined to a free one, and makes them solid in `cells`. The border keeps it inside the grid.
static int32_t flood(uint8_t *cells, int32_t width, int32_t start, level_cell *list, int32_t capacity) {
    static const int32_t steps[4][2] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    int32_t count = 0;
    list[count++] = (level_cell){start % width, start / width, 0};
    cells[start] = CELL_SOLID;
    for (int32_t i = 0; i < count; i++) {
        for (int32_t side = 0; side < 4 && count < capacity; side++) {
            level_cell next = {list[i].x + steps[side][0], list[i].z + steps[side][1], list[i].distance + 1};
            if (cells[next.z * width + next.x] == CELL_FREE) {
                cells[next.z * width + next.x] = CELL_SOLID;
                list[count++] = next;
            }
        }
    }
    return count;
}

// A level with no free cell gets one in its middle.
bool level_keep_largest_region(level *map) {
    int32_t total = map->width * map->depth;
    level_cell *region = malloc((size_t)total * sizeof *region);
    uint8_t *unseen = malloc((size_t)total);
    bool has_memory = region && unseen;
    if (has_memory) {
        memcpy(unseen, map->cells, (size_t)total);
        int32_t best = map->depth / 2 * map->width + map->width / 2;
        for (int32_t i = 0; i < total; i++) {
            int32_t count = unseen[i] == CELL_FREE ? flood(unseen, map->width, i, region, total) : 0;
            if (count > map->free_count) {
                map->free_count = count;
                best = i;
            }
        }
        map->free_count = flood(map->cells, map->width, best, region, total);
        memset(map->cells, CELL_SOLID, (size_t)total);
        for (int32_t i = 0; i < map->free_count; i++) {
            map->cells[region[i].z * map->width + region[i].x] = CELL_FREE;
        }
    }
    free(region);
    free(unseen);
    return has_memory;
}

static int32_t find_nearest_free(const level *map, int32_t x, int32_t z) {
    if (level_is_free(map, x, z)) {
        return z * map->width + x;
    }
    int32_t best = 0;
    uint64_t least = UINT64_MAX;
    for (int32_t i = 0; i < map->width * map->depth; i++) {
        int64_t along = (int64_t)(i % map->width) - x;
        int64_t across = (int64_t)(i / map->width) - z;
        uint64_t square = (uint64_t)(along * along) + (uint64_t)(across * across);
        if (map->cells[i] == CELL_FREE && square < least) {
            least = square;
            best = i;
        }
    }
    return best;
}

int32_t level_list_cells(const level *map, int32_t x, int32_t z, level_cell *cells, int32_t capacity) {
    size_t total = (size_t)map->width * (size_t)map->depth;
    uint8_t *unseen = capacity > 0 ? malloc(total) : NULL;
    if (!unseen) {
        return 0;
    }
    memcpy(unseen, map->cells, total);
    int32_t count = flood(unseen, map->width, find_nearest_free(map, x, z), cells, capacity);
    free(unseen);
    return count;
}
