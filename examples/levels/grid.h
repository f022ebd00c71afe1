// What the generators share: a grid to carve, and random numbers.
#ifndef CAS_EXAMPLES_LEVELS_GRID_H
#define CAS_EXAMPLES_LEVELS_GRID_H

#include "levels/level.h"

enum { CELL_SOLID, CELL_FREE };

struct level {
    int32_t width;
    int32_t depth;
    uint8_t *cells; // Row by row along X.
    uint64_t random;
    int32_t free_count;
    int32_t box_count;
    cas_shape *boxes;
};

typedef struct level_area {
    int32_t x;
    int32_t z;
    int32_t width;
    int32_t depth;
} level_area;

// A level that is all solid, or null.
level *level_begin(int32_t width, int32_t depth, uint64_t seed);

// Sets the cells of an area, but never those of the border.
void level_fill(level *map, level_area area, uint8_t cell);

// A random number from `low` to `high`, both included. C leaves the order of operands open, so call it at most once in
// an expression.
int32_t level_roll(level *map, int32_t low, int32_t high);

// Fills in all but the largest free region, and counts that. Returns false if there is no memory.
bool level_keep_largest_region(level *map);

// Makes a carved level ready for use. If there is no memory it destroys the level and returns null.
level *level_finish(level *map);

#endif
