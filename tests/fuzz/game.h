// A small game for the fuzz targets to try things on.
#ifndef CAS_TESTS_FUZZ_GAME_H
#define CAS_TESTS_FUZZ_GAME_H

#include "support.h"

enum { GAME_WORLD, GAME_TRACK, GAME_CROWD, GAME_PARTS };

typedef struct game {
    test_memory memory;
    cas_world *world;
    cas_track *track;
    cas_crowd *crowd;
} game;

typedef struct snapshot {
    size_t size;
    uint8_t bytes[1 << 20];
} snapshot;

void game_create(game *play); // With nothing in it.
void game_close(game *play);  // Requires that nothing has leaked.
void game_save(const game *play, int part, snapshot *saved);
cas_status game_restore(game *play, int part, const uint8_t *bytes, size_t size);
bool game_matches(const game *play, int part, const snapshot *saved);

void require_sound_path(const cas_path *path, const cas_vec3 *corners, int32_t capacity);

// Steps, and reads everything back. Requires that a step allocates nothing and leaves every state finite.
void game_step(game *play, float seconds);

#endif
