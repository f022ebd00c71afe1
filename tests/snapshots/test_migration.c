// What becomes of a crowd from 1.0 as it is opened, and of data that only looks like one.
#include "base/bytes.h"
#include "frozen.h"

#include <string.h>

// Where things are in the frozen file, in bytes, by the structs of 1.0.
enum { VERSION_AT = 4, SIZE_AT = 8, SEED_AT = 20, TURNS_AT = 48, SLOTS_AT = 72 };
enum {
    AGENTS_AT = SLOTS_AT + 8 + 8 * ROLE_COUNT,
    AGENT_SIZE = 416,
    DEF_SIZE = 96,
    AFTER_AGENT = 12,
    LOOP_SIZE = 36,
    SEARCH_SIZE = 168
};
enum { RADIUS = 24, MARKS = 108, GOAL = 110, ACTIVITY = 111, ATTEMPT = 113, PATH_KIND = 115, CORNER_COUNT = 116 };
enum { NEXT_CORNER = 117, WAYPOINT = 120, ROUTE_COUNT = 124, POSITION = 128, HEADING = 140, CORNERS = 300 };
enum { BRAIN_CHECKSUM = AGENT_SIZE, EVENTS = AGENT_SIZE + 8, NODE_COUNT = 28, HEAP_COUNT = 32 };

#define NOT_A_NUMBER 0x7fc00000u
#define TEN_TO_THE_TWELFTH 0x5368d4a5u

typedef struct opened {
    cas_world *world;
    cas_crowd *crowd;
    cas_brain *classic;
    file_contents file;
} opened;

// For ROLE_COUNT it gives the first search.
static size_t agent_at(role who) {
    return AGENTS_AT + (size_t)(who - (who > REMOVED)) * (AGENT_SIZE + AFTER_AGENT) + (who > LOOPING ? LOOP_SIZE : 0);
}

static void put(file_contents *file, size_t offset, uint32_t value, size_t size) {
    for (size_t i = 0; i < size; i++) {
        file->bytes[offset + i] = (char)(value >> 8 * i);
    }
}

// Mends the file's size and checksum first.
static cas_status restore(const opened *game, file_contents *file) {
    const cas_brain *brains[] = {game->classic};
    put(file, SIZE_AT, (uint32_t)file->size, 4);
    put(file, file->size - 4, cas_crc32(file->bytes, file->size - 4), 4);
    return cas_crowd_restore(game->crowd, file->bytes, file->size, brains, 1, NULL);
}

// The result lasts until the next call.
static opened *open_game(uint64_t nav_memory, int32_t search_budget) {
    static opened game;
    game.world = restore_world();
    game.file = *read_file(FOLDER "crowd.snapshot");
    cas_crowd_def def;
    assert_ok(cas_crowd_def_init(&def, sizeof def));
    def.nav_memory = nav_memory;
    def.search_budget = search_budget;
    assert_ok(cas_crowd_create(game.world, &def, &game.crowd, NULL));
    assert_ok(cas_brain_load_builtin(NULL, "classic", &game.classic, NULL));
    assert_ok(restore(&game, &game.file));
    return &game;
}

static void close_game(opened *game) {
    cas_crowd_destroy(game->crowd);
    cas_brain_destroy(game->classic);
    cas_world_destroy(game->world);
}

static void save(const opened *game, file_contents *file) {
    assert_ok(cas_crowd_save(game->crowd, file->bytes, sizeof file->bytes, &file->size));
}

static void assert_saves_as(const opened *game, const file_contents *expected) {
    static file_contents now;
    save(game, &now);
    assert_int_equal(now.size, expected->size);
    assert_memory_equal(now.bytes, expected->bytes, now.size);
}

static void assert_refused(const opened *game, file_contents *file, cas_status expected) {
    static file_contents before;
    save(game, &before);
    assert_int_equal(restore(game, file), expected);
    assert_saves_as(game, &before);
}

TEST(agents_keep_to_their_old_paths_while_they_wait_for_new_ones) {
    opened *game = open_game(0, 1); // This budget takes several steps to build one tile.
    cas_path path;
    cas_vec3 corners[MOST_IDS];
    assert_ok(cas_agent_get_path(game->crowd, id_of(ON_DETOUR), &path, corners, MOST_IDS));
    assert_int_equal(path.status, CAS_PATH_COMPLETE);
    assert_at_least(path.corner_count, 4); // The generator waits for three legs.
    assert_near(path.end.z, journeys[ON_DETOUR].to[1], 0);
    assert_near(state_of(game->crowd, ON_DETOUR).distance_left, path.length, 1e-3);
    assert_int_equal(state_of(game->crowd, ARRIVED).path_status, CAS_PATH_NONE);
    assert_int_equal(state_of(game->crowd, EXPLORING).path_status, CAS_PATH_NONE);

    for (int32_t step = 0; step < 10; step++) {
        assert_ok(cas_crowd_step(game->crowd, STEP_SECONDS));
        assert_int_equal(state_of(game->crowd, ON_DETOUR).activity, CAS_ACTIVITY_DETOUR);
        assert_int_equal(state_of(game->crowd, BLOCKED).activity, CAS_ACTIVITY_BLOCKED);
        assert_int_equal(state_of(game->crowd, BLOCKED).path_status, CAS_PATH_UNREACHABLE);
        assert_at_least(state_of(game->crowd, ARRIVING).velocity.z, 1);
    }
    assert_at_most(state_of(game->crowd, ON_DETOUR).distance_left, path.length - 0.3f);
    close_game(game);
}

TEST(a_crowd_from_1_0_opens_with_any_nav_memory_but_no_other_seed) {
    opened *game = open_game(CAS_MIN_NAV_MEMORY, 200);
    game->file.bytes[SEED_AT]++;
    assert_refused(game, &game->file, CAS_ERROR_MISMATCH);
    close_game(game);
}

TEST(what_a_crowd_did_before_it_opened_one_from_1_0_leaves_no_trace) {
    static file_contents fresh;
    opened *game = open_game(0, 200);
    save(game, &fresh);
    for (int32_t step = 0; step < 10; step++) {
        assert_ok(cas_crowd_step(game->crowd, STEP_SECONDS));
    }
    assert_ok(restore(game, &game->file));
    assert_saves_as(game, &fresh);
    assert_ok(restore(game, &fresh));
    assert_saves_as(game, &fresh);
    close_game(game);
}

TEST(pending_events_carry_over) {
    opened *game = open_game(0, 200);
    put(&game->file, agent_at(HOLDING) + EVENTS, 1u << CAS_AGENT_EVENT_UNSAFE, 4);
    assert_ok(restore(game, &game->file));
    cas_agent_event event;
    int32_t count;
    assert_ok(cas_crowd_get_events(game->crowd, &event, sizeof event, 1, &count));
    assert_int_equal(event.user_data, HOLDING);
    assert_int_equal(event.kind, CAS_AGENT_EVENT_UNSAFE);
    close_game(game);
}

TEST(a_default_brain_of_another_release_gives_way_to_this_ones_but_a_named_brain_must_be_there) {
    opened *game = open_game(0, 200);
    game->file.bytes[agent_at(ARRIVING) + BRAIN_CHECKSUM] ^= 1;
    assert_ok(restore(game, &game->file));
    cas_agent_def def;
    assert_ok(cas_agent_get_def(game->crowd, id_of(ARRIVING), &def, sizeof def));
    assert_null(def.brain);
    game->file.bytes[agent_at(CLASSIC_BRAIN) + BRAIN_CHECKSUM] ^= 1;
    assert_refused(game, &game->file, CAS_ERROR_UNKNOWN_BRAIN);
    close_game(game);
}

TEST(damaged_contents_are_refused_and_change_nothing) {
    const size_t walker = agent_at(ON_DETOUR);
    const size_t search = agent_at(ROLE_COUNT);
    const struct {
        size_t offset;
        uint32_t value;
        size_t size;
    } faults[] = {{TURNS_AT, UINT32_MAX, 4},
                  {SLOTS_AT - 4, UINT32_MAX, 4},
                  {SLOTS_AT, 1000, 4},
                  {walker, 100, 4},
                  {walker + RADIUS, 0, 4},
                  {walker + MARKS, 2048, 2},
                  {walker + GOAL, 7, 1},
                  {walker + ACTIVITY, 99, 1},
                  {walker + ATTEMPT, 5, 1},
                  {walker + PATH_KIND, 3, 1},
                  {walker + CORNER_COUNT, 9, 1},
                  {walker + NEXT_CORNER, 9, 1},
                  {walker + ROUTE_COUNT, UINT32_MAX, 4},
                  {walker + POSITION, TEN_TO_THE_TWELFTH, 4},
                  {walker + HEADING, TEN_TO_THE_TWELFTH, 4},
                  {walker + CORNERS + 12, NOT_A_NUMBER, 4},
                  {walker + CORNERS + 12, TEN_TO_THE_TWELFTH, 4},
                  {walker + EVENTS, 256, 4},
                  {agent_at(LOOPING) + WAYPOINT, 3, 4},
                  {agent_at(LOOPING) + AGENT_SIZE + AFTER_AGENT, NOT_A_NUMBER, 4},
                  {search, 4, 4},
                  {search + NODE_COUNT, UINT32_MAX, 4},
                  {search + NODE_COUNT, 30000, 4},
                  {search + HEAP_COUNT, 30000, 4}};
    static file_contents damaged;
    opened *game = open_game(CAS_MIN_NAV_MEMORY, 200);
    assert_ok(cas_crowd_step(game->crowd, STEP_SECONDS));
    for (int32_t i = 0; i < COUNT_OF(faults); i++) {
        damaged = game->file;
        put(&damaged, faults[i].offset, faults[i].value, faults[i].size);
        assert_refused(game, &damaged, CAS_ERROR_CORRUPT);
    }
    close_game(game);
}

TEST(contents_that_are_too_short_or_too_long_are_refused) {
    static file_contents damaged;
    opened *game = open_game(CAS_MIN_NAV_MEMORY, 200);
    // The last cut takes off a whole idle search, which is all zeros.
    const size_t sizes[] = {SLOTS_AT,
                            agent_at(PAUSED),
                            agent_at(ROLE_COUNT) + 4,
                            game->file.size - 1,
                            game->file.size + 1,
                            game->file.size - SEARCH_SIZE};
    for (int32_t i = 0; i < COUNT_OF(sizes); i++) {
        damaged = game->file;
        damaged.size = sizes[i];
        assert_refused(game, &damaged, CAS_ERROR_CORRUPT);
    }
    close_game(game);
}

TEST(a_snapshot_in_a_later_format_is_refused) {
    static file_contents today;
    opened *game = open_game(0, 200);
    save(game, &today);
    today.bytes[VERSION_AT + 1]++;
    assert_refused(game, &today, CAS_ERROR_VERSION);
    close_game(game);
}

static void cut_word(file_contents *file, size_t offset) {
    file->size -= 4;
    memmove(file->bytes + offset, file->bytes + offset + 4, file->size - offset);
}

// An agent had a pointer before its radius and one at its end. Most 32-bit platforms pad what those leave.
TEST(a_crowd_that_a_32_bit_program_saved_opens_as_the_same) {
    static file_contents expected;
    static file_contents narrow;
    opened *game = open_game(0, 200);
    save(game, &expected);
    for (int32_t padded = 0; padded < 2; padded++) {
        narrow = game->file;
        narrow.bytes[VERSION_AT] = 4;
        for (int32_t who = ROLE_COUNT - 1; who >= 0; who -= who == REMOVED + 1 ? 2 : 1) {
            size_t start = agent_at((role)who);
            if (padded) {
                memmove(narrow.bytes + start + RADIUS - 4, narrow.bytes + start + RADIUS, DEF_SIZE - RADIUS);
            } else {
                put(&narrow, start, DEF_SIZE - 4, 4);
                cut_word(&narrow, start + AGENT_SIZE - 4);
                cut_word(&narrow, start + RADIUS - 4);
            }
        }
        assert_ok(restore(game, &narrow));
        assert_saves_as(game, &expected);
    }
    close_game(game);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(agents_keep_to_their_old_paths_while_they_wait_for_new_ones),
        cmocka_unit_test(a_crowd_from_1_0_opens_with_any_nav_memory_but_no_other_seed),
        cmocka_unit_test(what_a_crowd_did_before_it_opened_one_from_1_0_leaves_no_trace),
        cmocka_unit_test(pending_events_carry_over),
        cmocka_unit_test(a_default_brain_of_another_release_gives_way_to_this_ones_but_a_named_brain_must_be_there),
        cmocka_unit_test(damaged_contents_are_refused_and_change_nothing),
        cmocka_unit_test(contents_that_are_too_short_or_too_long_are_refused),
        cmocka_unit_test(a_snapshot_in_a_later_format_is_refused),
        cmocka_unit_test(a_crowd_that_a_32_bit_program_saved_opens_as_the_same),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
