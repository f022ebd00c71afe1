// Generated levels: grids of one-metre cells, each solid or free, with a solid border. Y is up, and cell (x, z) covers
// x to x + 1 and z to z + 1. Every free cell can be reached from every other, and there is at least one. The generators
// use only integers, so a size and a seed give the same level on every machine.
#ifndef CAS_EXAMPLES_LEVELS_LEVEL_H
#define CAS_EXAMPLES_LEVELS_LEVEL_H

#include <cas/cas.h>

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { LEVEL_MIN_SIDE = 16, LEVEL_MAX_SIDE = 8192, LEVEL_WALL_HEIGHT = 3 }; // Metres.

typedef struct level level;

typedef struct level_cell {
    int32_t x;
    int32_t z;
    int32_t distance; // In steps along X and Z from where the list starts.
} level_cell;

// The generators return null if a side is out of range, or if there is no memory.

// Irregular blocks between avenues, streets and alleys, with squares, courtyards and dead ends.
level *level_town(int32_t width, int32_t depth, uint64_t seed);

// Winding chambers, from a cellular automaton. Only the largest cave is kept, so a narrow level can be mostly rock.
level *level_cave(int32_t width, int32_t depth, uint64_t seed);

// Corridors 2 m wide between walls 1 m thick, with one way between any two places.
level *level_maze(int32_t width, int32_t depth, uint64_t seed);

// Null is allowed.
void level_destroy(level *map);

int32_t level_width(const level *map);
int32_t level_depth(const level *map);
int32_t level_free_count(const level *map);

// Cells outside the level are solid.
bool level_is_free(const level *map, int32_t x, int32_t z);

// The solid cells, merged into AABBs that stand on the ground and do not overlap. The level owns them.
int32_t level_box_count(const level *map);
const cas_shape *level_boxes(const level *map);

// Adds those boxes as colliders with the default options.
cas_status level_add_to_world(const level *map, cas_world *world);

// Lists up to `capacity` free cells, breadth first from cell (x, z), or from the nearest free cell if that one is not
// free. Returns how many it wrote, which is 0 if there is no memory.
int32_t level_list_cells(const level *map, int32_t x, int32_t z, level_cell *cells, int32_t capacity);

// The middle of a cell, on the ground.
cas_vec3 level_cell_center(level_cell cell);

#ifdef __cplusplus
}
#endif

#endif
