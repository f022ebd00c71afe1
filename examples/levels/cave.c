// Caves. A cellular automaton turns coarse noise into chambers, and then rounds them off at full size. See Johnson,
// Yannakakis and Togelius, "Cellular automata for real-time generation of infinite cave levels", 2010.
#include "levels/grid.h"

#include <stdlib.h>
#include <string.h>

enum {
    GRAIN = 3,         // Metres to a cell of the noise, and so about the width of the narrowest passage.
    FREE_PERCENT = 51, // Of the noise. With much less, the chambers do not join up.
    COARSE_ROUNDS = 3,
    FINE_ROUNDS = 3,
    MAJORITY = 5 // Of a cell and its eight neighbours.
};

// Each square of `grain` cells becomes what most of the nine squares round it are. What lies outside counts as solid.
static void vote(level *map, uint8_t *scratch, int32_t grain) {
    memcpy(scratch, map->cells, (size_t)map->width * (size_t)map->depth);
    level before = *map;
    before.cells = scratch;
    for (int32_t z = 1; z < map->depth - 1; z += grain) {
        for (int32_t x = 1; x < map->width - 1; x += grain) {
            int32_t votes = 0;
            for (int32_t i = 0; i < 9; i++) {
                votes += level_is_free(&before, x + (i % 3 - 1) * grain, z + (i / 3 - 1) * grain);
            }
            level_fill(map, (level_area){x, z, grain, grain}, votes >= MAJORITY ? CELL_FREE : CELL_SOLID);
        }
    }
}

level *level_cave(int32_t width, int32_t depth, uint64_t seed) {
    level *map = level_begin(width, depth, seed);
    uint8_t *scratch = map ? malloc((size_t)width * (size_t)depth) : NULL;
    if (!scratch) {
        level_destroy(map);
        return NULL;
    }
    for (int32_t z = 1; z < depth - 1; z += GRAIN) {
        for (int32_t x = 1; x < width - 1; x += GRAIN) {
            bool is_free = level_roll(map, 1, 100) <= FREE_PERCENT;
            level_fill(map, (level_area){x, z, GRAIN, GRAIN}, is_free ? CELL_FREE : CELL_SOLID);
        }
    }
    for (int32_t i = 0; i < COARSE_ROUNDS + FINE_ROUNDS; i++) {
        vote(map, scratch, i < COARSE_ROUNDS ? GRAIN : 1);
    }
    free(scratch);
    return level_finish(map);
}
