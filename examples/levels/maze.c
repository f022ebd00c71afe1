// Mazes, dug by a random depth-first walk from room to room.
#include "levels/grid.h"

#include <stdlib.h>

enum { CORRIDOR = 2, PITCH = CORRIDOR + 1 }; // Metres. A room is as wide as a corridor, and a wall is one cell.

static bool is_undug(const level *map, int32_t x, int32_t z) {
    return x > 0 && z > 0 && x + CORRIDOR < map->width && z + CORRIDOR < map->depth && !level_is_free(map, x, z);
}

// Digs to a random room next to `room`, and returns false if they are all dug.
static bool dig_onwards(level *map, level_area room, level_area *next) {
    static const int32_t steps[4][2] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    int32_t sides[4];
    int32_t count = 0;
    for (int32_t side = 0; side < 4; side++) {
        if (is_undug(map, room.x + PITCH * steps[side][0], room.z + PITCH * steps[side][1])) {
            sides[count++] = side;
        }
    }
    if (count == 0) {
        return false;
    }
    const int32_t *step = steps[sides[level_roll(map, 0, count - 1)]];
    for (int32_t i = 0; i < PITCH; i++) {
        room.x += step[0];
        room.z += step[1];
        level_fill(map, room, CELL_FREE);
    }
    *next = room;
    return true;
}

level *level_maze(int32_t width, int32_t depth, uint64_t seed) {
    level *map = level_begin(width, depth, seed);
    level_area *trail = map ? calloc((size_t)(width / PITCH) * (size_t)(depth / PITCH) + 1, sizeof *trail) : NULL;
    if (!trail) {
        level_destroy(map);
        return NULL;
    }
    trail[0] = (level_area){1, 1, CORRIDOR, CORRIDOR};
    level_fill(map, trail[0], CELL_FREE);
    for (int32_t length = 1; length > 0;) {
        length += dig_onwards(map, trail[length - 1], &trail[length]) ? 1 : -1;
    }
    free(trail);
    return level_finish(map);
}
