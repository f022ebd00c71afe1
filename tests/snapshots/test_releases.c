// A crowd's snapshot in another release, which drops its working state.
#include "base/bytes.h"
#include "busy_level.h"
#include "frozen.h"
#include "mlp/brain.h"

enum { RELEASE_AT = 12, AGENTS = 5, SAVES = 8, STEPS_BETWEEN = 20, STEPS_TO_ARRIVE = 1800 };
enum { ROUND_THE_WALL = 0, INTO_THE_PEN = 1, DOWN_THE_LADDER = 4 };

typedef struct game {
    cas_world *world;
    cas_crowd *crowd;
} game;

static game open_game(int32_t search_nodes, uint64_t seed) {
    game play;
    cas_crowd_def def;
    assert_ok(cas_crowd_def_init(&def, sizeof def));
    def.search_nodes = search_nodes;
    def.seed = seed;
    assert_ok(cas_world_create(NULL, &play.world, NULL));
    assert_ok(add_busy_level(play.world));
    assert_ok(cas_crowd_create(play.world, &def, &play.crowd, NULL));
    return play;
}

static void close_game(game play) {
    cas_crowd_destroy(play.crowd);
    cas_world_destroy(play.world);
}

static void run(game play, int32_t steps) {
    for (int32_t step = 0; step < steps; step++) {
        assert_ok(cas_crowd_step(play.crowd, STEP_SECONDS));
    }
}

// The end of the working state is spoilt too, since another release must not read it.
static cas_status restore_as_other_release(game from, game to) {
    static uint8_t bytes[1 << 20];
    size_t size;
    assert_ok(cas_crowd_save(from.crowd, bytes, sizeof bytes, &size));
    cas_write_u32(&(byte_writer){bytes, RELEASE_AT}, (uint32_t)cas_version() - 1);
    memset(bytes + size - 1000, 0xff, 1000);
    cas_write_u32(&(byte_writer){bytes, size - 4}, cas_crc32(bytes, size - 4));
    return cas_crowd_restore(to.crowd, bytes, size, NULL, 0, NULL);
}

static void assert_same_agents(game first, game second) {
    for (role who = 0; who < (role)AGENTS; who++) {
        char lines[2][LINE_SIZE];
        assert_ok(describe_agent(first.crowd, id_of(who), lines[0]));
        assert_ok(describe_agent(second.crowd, id_of(who), lines[1]));
        assert_string_equal(lines[0], lines[1]);
    }
}

TEST(agents_carry_on_from_any_moment_with_other_budgets) {
    game old = open_game(BUSY_SEARCH_NODES, 0);
    game patched = open_game(2 * BUSY_SEARCH_NODES, 0);
    int32_t saves_on_the_ladder = 0;
    assert_ok(add_busy_agents(old.crowd));
    for (int32_t save = 0; save < SAVES; save++) {
        run(old, STEPS_BETWEEN);
        saves_on_the_ladder += state_of(old.crowd, (role)DOWN_THE_LADDER).link_phase == CAS_LINK_PHASE_CROSSING;
        assert_ok(restore_as_other_release(old, patched));
        assert_same_agents(old, patched);
        run(patched, STEPS_TO_ARRIVE);
        assert_near(state_of(patched.crowd, (role)ROUND_THE_WALL).position.z, 34, 0.4);
        assert_near(state_of(patched.crowd, (role)DOWN_THE_LADDER).position.x, 6, 0.4);
        assert_int_equal(state_of(patched.crowd, (role)DOWN_THE_LADDER).activity, CAS_ACTIVITY_ARRIVED);
        assert_int_equal(state_of(patched.crowd, (role)INTO_THE_PEN).activity, CAS_ACTIVITY_BLOCKED);
    }
    assert_at_least(saves_on_the_ladder, 1);
    close_game(old);
    close_game(patched);
}

TEST(the_seed_must_still_be_the_same) {
    game old = open_game(BUSY_SEARCH_NODES, 0);
    game other = open_game(BUSY_SEARCH_NODES, 1);
    assert_int_equal(restore_as_other_release(old, other), CAS_ERROR_MISMATCH);
    close_game(old);
    close_game(other);
}

TEST(each_built_in_brain_of_1_0_stands_for_todays_of_its_name) {
    const char *names[] = {"default", "classic", "tank", "scout"};
    const uint32_t first_checksums[] = {0x24724ebb, 0x67c20d8a, 0x07315791, 0x80856b2d};
    for (int32_t i = 0; i < COUNT_OF(names); i++) {
        cas_brain *brain;
        uint32_t checksum;
        assert_ok(cas_brain_load_builtin(NULL, names[i], &brain, NULL));
        assert_ok(cas_brain_get_checksum(brain, &checksum));
        assert_int_equal(cas_brain_successor(first_checksums[i]), checksum);
        cas_brain_destroy(brain);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(agents_carry_on_from_any_moment_with_other_budgets),
        cmocka_unit_test(the_seed_must_still_be_the_same),
        cmocka_unit_test(each_built_in_brain_of_1_0_stands_for_todays_of_its_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
