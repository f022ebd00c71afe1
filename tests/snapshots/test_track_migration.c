// What becomes of a track from 1.0 as it is opened, and how today's format is laid out.
#include "base/bytes.h"
#include "frozen.h"

#include <string.h>

// Where things are in the frozen file, in bytes, by the structs of 1.0.
enum { VERSION_AT = 4, SIZE_AT = 8, RUNNERS_AT = 92, RUNNER_SIZE = 224, RUNNER_COUNT = 4 };
enum { FLAGS = 4, RADIUS = 16, DISTANCE = 104, LANE = 180, MARKS = 216, EVENTS = 220 };
enum { FINISHED_MARK = 2 };

typedef struct opened {
    cas_world *world;
    cas_track *track;
    file_contents file;
} opened;

static void put(file_contents *file, size_t offset, uint32_t value) {
    for (size_t i = 0; i < 4; i++) {
        file->bytes[offset + i] = (char)(value >> 8 * i);
    }
}

// Mends the file's size and checksum first.
static cas_status restore(const opened *game, file_contents *file) {
    put(file, SIZE_AT, (uint32_t)file->size);
    put(file, file->size - 4, cas_crc32(file->bytes, file->size - 4));
    return cas_track_restore(game->track, file->bytes, file->size, NULL);
}

// The result lasts until the next call.
static opened *open_race(void) {
    static opened game;
    game.world = restore_world();
    game.file = *read_file(FOLDER "track.snapshot");
    assert_ok(create_track(game.world, &game.track));
    assert_ok(cas_zone_add(game.track, NULL, NULL, NULL));
    assert_ok(restore(&game, &game.file));
    return &game;
}

static void close_race(opened *game) {
    cas_track_destroy(game->track);
    cas_world_destroy(game->world);
}

static void save(const opened *game, file_contents *file) {
    assert_ok(cas_track_save(game->track, file->bytes, sizeof file->bytes, &file->size));
}

TEST(runners_from_1_0_get_the_default_of_every_later_option_and_there_are_no_zones) {
    opened *game = open_race();
    cas_runner_id ids[MOST_IDS];
    cas_runner_def defaults;
    int32_t count;
    assert_ok(cas_runner_def_init(&defaults, sizeof defaults));
    assert_ok(cas_track_list_runners(game->track, ids, MOST_IDS, &count));
    assert_int_equal(count, RUNNER_COUNT);
    for (int32_t i = 0; i < count; i++) {
        cas_runner_def def;
        cas_runner_state state;
        assert_ok(cas_runner_get_def(game->track, ids[i], &def, sizeof def));
        assert_ok(cas_runner_get_state(game->track, ids[i], &state, sizeof state));
        assert_memory_equal(&def.jump, &defaults.jump, sizeof def - offsetof(cas_runner_def, jump));
        assert_int_equal(state.move, CAS_MOVE_NONE);
        assert_near(state.body_height, def.height, 0);
    }
    assert_ok(cas_track_list_zones(game->track, NULL, 0, &count));
    assert_int_equal(count, 0);
    close_race(game);
}

TEST(a_change_that_1_0_had_begun_goes_on_at_its_speed) {
    opened *game = open_race();
    cas_runner_state state;
    assert_ok(cas_track_step(game->track, STEP_SECONDS));
    assert_ok(cas_runner_get_state(game->track, (cas_runner_id){4, 1}, &state, sizeof state));
    assert_near(state.lane_position, 1.85 - 3.0 * (double)STEP_SECONDS, 1e-5);
    close_race(game);
}

TEST(those_who_had_finished_rank_first_in_the_order_in_which_they_stand) {
    opened *game = open_race();
    put(&game->file, RUNNERS_AT + MARKS, FINISHED_MARK);
    put(&game->file, RUNNERS_AT + RUNNER_SIZE + MARKS, FINISHED_MARK);
    assert_ok(restore(game, &game->file));
    const uint32_t ranked[] = {1, 0, 3, 4};
    for (int32_t i = 0; i < RUNNER_COUNT; i++) {
        cas_standing standing;
        assert_ok(cas_runner_get_standing(game->track, (cas_runner_id){ranked[i], 1}, &standing));
        assert_int_equal(standing.rank, i + 1);
    }
    close_race(game);
}

// Today's runner begins with the fields of 1.0, but for the size of its options.
TEST(saving_again_keeps_every_byte_of_a_runner_and_names_no_pointer_size) {
    static file_contents today;
    static file_contents again;
    opened *game = open_race();
    save(game, &today);
    assert_int_equal(today.bytes[VERSION_AT], 0);
    size_t at = RUNNERS_AT;
    while (memcmp(today.bytes + at, game->file.bytes + RUNNERS_AT + 4, RUNNER_SIZE - 4) != 0) {
        assert_at_most(++at, today.size - RUNNER_SIZE);
    }

    game->file.bytes[VERSION_AT] = 4;
    assert_ok(restore(game, &game->file));
    assert_ok(restore(game, &today));
    save(game, &again);
    assert_memory_equal(again.bytes, today.bytes, today.size);
    today.bytes[VERSION_AT + 1]++;
    assert_int_equal(restore(game, &today), CAS_ERROR_VERSION);
    close_race(game);
}

TEST(what_1_0_could_not_have_written_is_refused_and_changes_nothing) {
    static file_contents before;
    static file_contents damaged;
    const uint32_t faults[][2] = {
        {0, 120},    {FLAGS, CAS_RUNNER_WHEELED}, {RADIUS, 0}, {DISTANCE + 4, 0x7ff80000}, {LANE, 3}, {MARKS, 1024},
        {EVENTS, 64}};
    opened *game = open_race();
    save(game, &before);
    for (int32_t i = 0; i < COUNT_OF(faults) + 2; i++) {
        damaged = game->file;
        if (i < COUNT_OF(faults)) {
            put(&damaged, RUNNERS_AT + faults[i][0], faults[i][1]);
        } else {
            damaged.size = i % 2 ? damaged.size + 4 : damaged.size - 4;
        }
        assert_int_equal(restore(game, &damaged), CAS_ERROR_CORRUPT);
        save(game, &damaged);
        assert_memory_equal(damaged.bytes, before.bytes, before.size);
    }
    close_race(game);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(runners_from_1_0_get_the_default_of_every_later_option_and_there_are_no_zones),
        cmocka_unit_test(a_change_that_1_0_had_begun_goes_on_at_its_speed),
        cmocka_unit_test(those_who_had_finished_rank_first_in_the_order_in_which_they_stand),
        cmocka_unit_test(saving_again_keeps_every_byte_of_a_runner_and_names_no_pointer_size),
        cmocka_unit_test(what_1_0_could_not_have_written_is_refused_and_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
