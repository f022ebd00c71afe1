// A snapshot with a good checksum and any contents is refused and changes nothing, or gives a game that can be played.
//
// The input is a list of edits to a real snapshot, so it needs no sample files, which would go stale with each format.
#include "starts.h"

#include <stdlib.h>
#include <string.h>

enum { WORD = 4, MAX_SIZE = 1 << 19, NEAR_WORDS = 128, STEPS = 6 };

// Half of the places are just after a landmark, if there are any.
static size_t draw_offset(const snapshot *saved, const size_t *landmarks, byte_reader *input) {
    size_t low = draw_byte(input);
    size_t high = draw_byte(input);
    size_t landmark = landmarks && high >= 128 ? landmarks[high % MAX_LANDMARKS] : 0;
    size_t offset = landmark > 0 ? landmark + low % NEAR_WORDS * WORD : (high << 8 | low) * WORD;
    return offset + WORD <= saved->size ? offset : offset / WORD % (saved->size / WORD) * WORD;
}

static void edit(snapshot *saved, const size_t *landmarks, byte_reader *input) {
    uint8_t kind = draw_byte(input);
    uint8_t *at = saved->bytes + draw_offset(saved, landmarks, input);
    size_t rest = saved->size - (size_t)(at - saved->bytes);
    size_t span = WORD * (size_t)(kind / 8 + 1);

    if (kind % 8 < 3) {
        float value = draw_float(input);
        memcpy(at, &value, WORD);
    } else if (kind % 8 < 5) {
        int32_t value = draw_byte(input) - 2;
        memcpy(at, &value, WORD);
    } else if (kind % 8 == 5) {
        cas_read_bytes(input, at, WORD);
    } else if (kind % 8 == 6 && span + WORD <= rest) {
        memmove(at, at + span, rest - span);
        saved->size -= span;
    } else if (saved->size < MAX_SIZE) {
        memmove(at + span, at, rest);
        saved->size += span;
    }
}

static void play_on(game *play) {
    cas_ray ray = {{0, 1, -5}, {0, 0, 1}, INFINITY, 0.5f};
    cas_world_hit hit;
    int32_t count;
    REQUIRE_OK(cas_world_cast(play->world, &ray, NULL, &hit));
    REQUIRE_OK(cas_world_find_pairs(play->world, CAS_ALL_BITS, NULL, 0, &count));
    const cas_vec3 low = {-10, 0, -10};
    REQUIRE_OK(cas_nav_draw(cas_crowd_get_nav(play->crowd), low, (cas_vec3){0, 0, 0}, NULL, 0, &count));
    for (int32_t step = 0; step < STEPS; step++) {
        game_step(play, 0.05f);
    }

    // These take slots from the free lists.
    cas_runner_id runner;
    cas_agent_id agent;
    REQUIRE_OK(cas_collider_add(play->world, NULL, cas_shape_sphere((cas_vec3){2, 1, 9}, 1), NULL));
    REQUIRE_OK(cas_runner_add(play->track, NULL, 0, -9, &runner, NULL));
    REQUIRE_OK(cas_agent_add(play->crowd, NULL, (cas_pose){{-2, 0, 0}, {1, 0, 0}}, &agent, NULL));
    game_step(play, 0.05f);
    game_step(play, 0.2f);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static snapshot before;
    static snapshot edited;
    byte_reader input = {.data = data, .end = size};
    static const int parts[] = {GAME_WORLD, GAME_TRACK, GAME_CROWD, GAME_CROWD, GAME_CROWD};
    int part = parts[draw_byte(&input) % COUNT_OF(parts)];
    const game_start *start = game_start_of(draw_byte(&input));
    game play;
    game_open(&play, start);
    game_save(&play, part, &before);
    edited.size = start->parts[part].size;
    memcpy(edited.bytes, start->parts[part].bytes, edited.size);
    while (reader_left(&input) > 0 && !input.overrun) {
        edit(&edited, part == GAME_CROWD ? start->landmarks : NULL, &input);
    }

    // A block of the exact size lets AddressSanitizer see a read past its end.
    uint8_t *bytes = malloc(edited.size);
    REQUIRE(bytes);
    reseal(memcpy(bytes, edited.bytes, edited.size), edited.size);
    cas_status status = game_restore(&play, part, bytes, edited.size);
    free(bytes);
    if (status == CAS_OK) {
        play_on(&play);
    } else {
        REQUIRE(game_matches(&play, part, &before));
    }
    game_close(&play);
    return 0;
}
