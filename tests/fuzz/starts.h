// The moments that the fuzz targets start from. They are played once, since doing so for each input would take most of
// the time.
#ifndef CAS_TESTS_FUZZ_STARTS_H
#define CAS_TESTS_FUZZ_STARTS_H

#include "game.h"

enum { MAX_LANDMARKS = 16 };

typedef struct game_start {
    snapshot parts[GAME_PARTS];
    size_t landmarks[MAX_LANDMARKS]; // Where the crowd's snapshot has small structs among its tiles, or else 0.
} game_start;

// Any number will do. Among the starts are lane changes, routes, a tile half built, both planners at work, islands,
// an agent on a link, each phase of a search that lasts beyond a step, and a world and a crowd that 1.0 saved.
const game_start *game_start_of(uint8_t number);

void game_open(game *play, const game_start *start);

#endif
