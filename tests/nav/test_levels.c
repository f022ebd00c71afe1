// Whole generated levels, judged by their grids.
#include "asking.h"

#include "base/random.h"
#include "levels/level.h"

#include <stdlib.h>
#include <string.h>

#define STEP (1.0f / 30.0f)

typedef level *generator_fn(int32_t width, int32_t depth, uint64_t seed);
static generator_fn *const generators[] = {level_town, level_cave, level_maze};

typedef struct game {
    level *map;
    level_cell *cells; // Nearest to one corner first.
    int32_t cell_count;
    yard *scene;
} game;

static game open_game(level *map, const cas_world_def *world, const cas_crowd_def *crowd) {
    game made = {map, calloc((size_t)level_free_count(map), sizeof(level_cell)), 0, yard_create(world, crowd)};
    made.cell_count = level_list_cells(map, 0, 0, made.cells, level_free_count(map));
    assert_ok(level_add_to_world(map, made.scene->world));
    made.scene->leave_on_arrival = true;
    return made;
}

static void close_game(game *played) {
    yard_destroy(played->scene);
    free(played->cells);
    level_destroy(played->map);
}

static cas_vec3 cell_at(const game *played, float share) {
    return level_cell_center(played->cells[(int32_t)(share * (float)(played->cell_count - 1))]);
}

// From a point to the nearest solid cell, up to a metre.
static float room_at(const level *map, cas_vec3 where) {
    float room = 1.0f;
    for (int32_t i = 0; i < 9; i++) {
        int32_t x = (int32_t)where.x + i % 3 - 1;
        int32_t z = (int32_t)where.z + i / 3 - 1;
        if (!level_is_free(map, x, z)) {
            room = fminf(room, hypotf(fmaxf(fabsf(where.x - (float)x - 0.5f) - 0.5f, 0.0f),
                                      fmaxf(fabsf(where.z - (float)z - 0.5f) - 0.5f, 0.0f)));
        }
    }
    return room;
}

static void expect_walkable(const level *map, const found_path *found) {
    for (const cas_vec3 *to = found->corners + 1; to < found->corners + found->path.corner_count; to++) {
        int32_t parts = 1 + (int32_t)(5.0f * distance_between(to[-1], *to));
        for (int32_t part = 0; part <= parts; part++) {
            assert_at_least(room_at(map, point_between(to[-1], *to, (float)part / (float)parts)), 0.4f);
        }
    }
}

// A walk from cell to cell is at least as long as the shortest way, and at most the root of two times as long.
TEST(paths_across_whole_levels_are_walkable_and_no_longer_than_a_walk_over_the_grid) {
    for (int32_t kind = 0; kind < COUNT_OF(generators); kind++) {
        game played = open_game(generators[kind](160, 120, 1), NULL, NULL);
        cas_nav *nav = make_nav(played.scene->world);
        for (int32_t i = 1; i <= 20; i++) {
            level_cell goal = played.cells[(played.cell_count - 1) * i / 20];
            const found_path *found = ask_path(nav, NULL, cell_at(&played, 0.0f), level_cell_center(goal));
            assert_int_equal(found->path.status, CAS_PATH_COMPLETE);
            assert_near(found->path.length / (float)goal.distance, 0.85f, 0.17f);
            expect_walkable(played.map, found);
        }
        cas_nav_destroy(nav);
        close_game(&played);
    }
}

TEST(a_pool_that_is_too_small_says_so_and_gives_the_same_path) {
    game played = open_game(level_cave(400, 400, 2), NULL, NULL);
    cas_nav_def def;
    cas_nav *navs[2];
    cas_path paths[2];
    assert_ok(cas_nav_def_init(&def, sizeof def));
    for (int32_t i = 0; i < 2; i++) {
        def.nav_memory = i == 0 ? 0 : CAS_MIN_NAV_MEMORY;
        assert_ok(cas_nav_create(played.scene->world, &def, &navs[i], NULL));
        for (int32_t trip = 0; trip < 10; trip++) {
            paths[i] =
                ask_path(navs[i], NULL, cell_at(&played, 0.0f), cell_at(&played, 0.55f + 0.05f * (float)trip))->path;
        }
        assert_int_equal(nav_state(navs[i]).tiles_evicted > 0, i == 1);
        assert_at_most(nav_state(navs[i]).memory_used, nav_state(navs[i]).memory);
    }
    assert_int_equal(nav_state(navs[1]).memory, CAS_MIN_NAV_MEMORY);
    assert_int_equal(paths[0].status, CAS_PATH_COMPLETE);
    assert_memory_equal(&paths[0], &paths[1], sizeof *paths);
    cas_nav_destroy(navs[0]);
    cas_nav_destroy(navs[1]);
    close_game(&played);
}

TEST(a_path_with_more_corners_than_the_pool_holds_is_given_in_parts) {
    game played = open_game(level_maze(400, 400, 2), NULL, NULL);
    cas_nav *nav;
    cas_nav_def def;
    assert_ok(cas_nav_def_init(&def, sizeof def));
    def.nav_memory = CAS_MIN_NAV_MEMORY;
    assert_ok(cas_nav_create(played.scene->world, &def, &nav, NULL));
    cas_path part = {.status = CAS_PATH_PARTIAL, .end = cell_at(&played, 0.0f)};
    for (int32_t parts = 0; part.status == CAS_PATH_PARTIAL; parts++) {
        const found_path *found = ask_path(nav, NULL, part.end, cell_at(&played, 1.0f));
        expect_walkable(played.map, found);
        assert_in_range(parts, 0, 4);
        part = found->path;
    }
    assert_int_equal(part.status, CAS_PATH_COMPLETE);
    assert_at_least(nav_state(nav).paths_cut, 1);
    cas_nav_destroy(nav);
    close_game(&played);
}

static cas_agent_def soldier(void) {
    cas_agent_def def = plain_agent();
    def.radius = 0.4f;
    def.max_speed = 4.0f;
    def.max_brake = 12.0f;
    def.max_turn_rate = 9.4f;
    def.arrive_radius = 1.5f;
    return def;
}

// Runs until all have arrived, and checks that they touch no wall.
static void expect_all_arrive(game *played, float seconds) {
    yard *scene = played->scene;
    int32_t left = scene->count;
    while (left > 0 && scene->time < seconds) {
        yard_step(scene, STEP);
        left = 0;
        for (int32_t i = 0; i < scene->count; i++) {
            if (scene->arrived_at[i] == 0.0f) {
                assert_at_least(room_at(played->map, scene->states[i].position), scene->defs[i].radius);
                left++;
            }
        }
    }
    assert_int_equal(left, 0);
    assert_at_least(scene->least_gap, 0.0f);
}

TEST(an_army_crosses_a_town_a_cave_and_a_maze) {
    for (int32_t kind = 0; kind < test_trials(COUNT_OF(generators)); kind++) {
        game played = open_game(generators[kind](kind == 2 ? 40 : 96, 64, 3), NULL, NULL);
        cas_agent_def def = soldier();
        for (int32_t i = 0; i < 60; i++) {
            yard_send(played.scene, &def, level_cell_center(played.cells[2 * i]), cell_at(&played, 0.95f));
        }
        expect_all_arrive(&played, 30.0f + (float)played.cells[played.cell_count - 1].distance / 3.0f);
        close_game(&played);
    }
}

// The way turns from a wide street into a narrow alley, and the street leads on to the goal too.
TEST(soldiers_who_are_carried_past_their_turning_do_not_hold_up_the_rest) {
    skip_if_scaled_down();
    level_cell ranks[300];
    level_cell goal;
    game played = open_game(level_town(256, 256, 1), NULL, NULL);
    level_list_cells(played.map, 32, 32, ranks, COUNT_OF(ranks));
    level_list_cells(played.map, 224, 224, &goal, 1);
    cas_agent_def def = soldier();
    for (int32_t i = 0; i < COUNT_OF(ranks); i++) {
        yard_send(played.scene, &def, level_cell_center(ranks[i]), level_cell_center(goal));
    }
    expect_all_arrive(&played, 190.0f);
    // Many have looked for a way round a jam, for which no tile is built again.
    cas_nav_state state = nav_state(cas_crowd_get_nav(played.scene->crowd));
    assert_int_equal(state.tiles_built, state.tiles);
    close_game(&played);
}

TEST(an_army_that_is_sent_into_a_wall_marches_as_near_as_it_can_and_rests) {
    skip_if_scaled_down();
    game played = open_game(level_town(96, 64, 3), NULL, NULL);
    cas_agent_def def = soldier();
    for (int32_t i = 0; i < 80; i++) {
        yard_send(played.scene, &def, level_cell_center(played.cells[i]), at(110, 70));
    }
    while (played.scene->time < 70.0f) {
        yard_step(played.scene, STEP);
    }
    for (const cas_agent_state *state = played.scene->states; state < played.scene->states + 80; state++) {
        assert_int_equal(state->activity, CAS_ACTIVITY_BLOCKED);
        assert_near(speed_of(state), 0.0f, 0.0f);
        assert_at_most(distance_between(state->position, at(96, 64)), 30.0f);
    }
    close_game(&played);
}

TEST(a_sealed_goal_is_reported_long_before_the_way_across_a_large_cave_is_known) {
    game played = open_game(level_cave(1000, 500, 1), NULL, NULL);
    cas_agent_def def = soldier();
    cas_vec3 goal = cell_at(&played, 1.0f);
    yard_add_room(played.scene, goal.x - 3.0f, goal.z - 3.0f, goal.x + 3.0f, goal.z + 3.0f);
    for (int32_t i = 0; i < 20; i++) {
        yard_send(played.scene, &def, level_cell_center(played.cells[i]), goal);
    }
    yard_run(played.scene, 0.5f);
    for (int32_t i = 0; i < 20; i++) {
        assert_int_equal(played.scene->states[i].activity, CAS_ACTIVITY_BLOCKED);
    }
    assert_near(played.scene->states[0].distance_left, 0.0f, 0.0f);
    yard_run(played.scene, 4.0f);
    assert_at_least(played.scene->states[0].distance_left, 1000.0f);
    close_game(&played);
}

TEST(the_largest_town_is_crossed_with_the_default_pool_and_found_to_be_cut_in_half) {
    game played = open_game(level_town(1500, 650, 1), NULL, NULL);
    cas_agent_def def = soldier();
    cas_nav *nav = make_nav(played.scene->world);
    const found_path *found = ask_path(nav, &def, cell_at(&played, 0.0f), cell_at(&played, 1.0f));
    assert_int_equal(found->path.status, CAS_PATH_COMPLETE);
    expect_walkable(played.map, found);
    cas_nav_destroy(nav);

    yard_add_box(played.scene, 750.0f, 0.0f, 750.2f, 650.0f);
    yard_send(played.scene, &def, cell_at(&played, 0.0f), cell_at(&played, 0.95f));
    int32_t steps = 0;
    for (; played.scene->states[0].path_status != CAS_PATH_UNREACHABLE && steps < 999; steps++) {
        yard_step(played.scene, STEP);
    }
    assert_at_most(steps, 220);
    assert_int_equal(nav_state(cas_crowd_get_nav(played.scene->crowd)).tiles_evicted, 0);
    close_game(&played);
}

TEST(agents_of_all_sizes_run_errands_and_share_few_sets_of_tiles) {
    game played = open_game(level_town(96, 96, 4), NULL, NULL);
    uint64_t random = 4;
    for (int32_t i = 0; i < 60; i++) {
        cas_agent_def def = soldier();
        def.radius = random_between(&random, 0.3f, 0.48f);
        yard_send(played.scene, &def, cell_at(&played, (float)i / 60.0f),
                  cell_at(&played, random_between(&random, 0, 1)));
    }
    expect_all_arrive(&played, 90.0f);
    assert_at_most(nav_state(cas_crowd_get_nav(played.scene->crowd)).tiles_built, 12 * 80);
    close_game(&played);
}

TEST(an_agent_gets_there_in_parts_when_a_search_has_too_few_nodes) {
    cas_crowd_def options;
    assert_ok(cas_crowd_def_init(&options, sizeof options));
    options.search_nodes = 64;
    game played = open_game(level_town(300, 100, 5), NULL, &options);
    cas_agent_def def = soldier();
    yard_send(played.scene, &def, cell_at(&played, 0.0f), cell_at(&played, 1.0f));
    yard_run(played.scene, 0.5f);
    assert_int_equal(played.scene->states[0].path_status, CAS_PATH_PARTIAL);
    assert_at_least(nav_state(cas_crowd_get_nav(played.scene->crowd)).paths_cut, 1);
    expect_all_arrive(&played, 150.0f);
    close_game(&played);
}

// Errands, an army and some who are sent outside the level, with so little budget that planning is always under way.
static game busy_game(const cas_host *host) {
    cas_world_def world;
    cas_crowd_def crowd;
    assert_ok(cas_world_def_init(&world, sizeof world));
    assert_ok(cas_crowd_def_init(&crowd, sizeof crowd));
    world.host = host;
    crowd.search_budget = 3;
    crowd.nav_memory = CAS_MIN_NAV_MEMORY;
    game played = open_game(level_town(200, 160, 6), &world, &crowd);
    for (int32_t i = 0; i < 280; i++) {
        cas_agent_def def = soldier();
        def.radius = i % 2 == 0 ? 0.4f : 0.3f;
        def.flags = i % 50 == 0 ? CAS_AGENT_PAUSED : 0;
        cas_vec3 goal = cell_at(&played, i % 3 == 0 ? 0.901f : ((float)(i * 37 % 280) + 0.5f) / 280.0f);
        yard_send(played.scene, &def, cell_at(&played, (float)i / 280.0f), i % 40 == 1 ? at(-9, 50) : goal);
    }
    return played;
}

typedef struct snapshot {
    size_t size;
    uint8_t bytes[1 << 20];
} snapshot;

static void play_and_save(const game *played, int32_t steps, snapshot *end) {
    for (int32_t step = 0; step < steps; step++) {
        assert_ok(cas_crowd_step(played->scene->crowd, STEP));
    }
    assert_ok(cas_crowd_save(played->scene->crowd, end->bytes, sizeof end->bytes, &end->size));
}

TEST(threads_questions_and_a_rollback_in_the_middle_of_planning_change_no_bit) {
    static snapshot start;
    static snapshot ends[2];
    int32_t threads = 3;
    cas_host host = test_threaded_host(&threads);
    host.simd = CAS_SIMD_SCALAR;
    game games[] = {busy_game(NULL), busy_game(&host)};
    cas_nav *nav = make_nav(games[1].scene->world);
    for (int32_t round = 0; round < 24; round++) {
        play_and_save(&games[0], 0, &start);
        play_and_save(&games[0], 13, &ends[0]);
        play_and_save(&games[1], 2, &ends[1]); // A future that is taken back.
        assert_ok(cas_crowd_restore(games[1].scene->crowd, start.bytes, start.size, NULL, 0, NULL));
        ask_path(nav, NULL, cell_at(&games[1], 0.1f), cell_at(&games[1], (float)round / 24.0f));
        play_and_save(&games[1], 13, &ends[1]);
        assert_int_equal(ends[0].size, ends[1].size);
        assert_int_equal(memcmp(ends[0].bytes, ends[1].bytes, ends[0].size), 0);
        for (int32_t i = 0; i < 2; i++) {
            yard_add_box(games[i].scene, 7.0f * (float)round, 80.0f, 7.0f * (float)round + 0.5f, 82.0f);
        }
    }
    cas_nav_state state = nav_state(cas_crowd_get_nav(games[0].scene->crowd));
    assert_true(state.tiles_evicted > 0 && state.paths_planned > 50);
    cas_nav_destroy(nav);
    close_game(&games[0]);
    close_game(&games[1]);
}

TEST(a_prepared_level_needs_no_tile_in_play) {
    game played = open_game(level_cave(128, 128, 7), NULL, NULL);
    cas_agent_def def = soldier();
    assert_ok(cas_crowd_prepare(played.scene->crowd, &def, at(0, 0), at(128, 128)));
    const cas_nav *nav = cas_crowd_get_nav(played.scene->crowd);
    assert_int_equal(nav_state(nav).tiles_built, 121);
    yard_send(played.scene, &def, cell_at(&played, 0.0f), cell_at(&played, 1.0f));
    yard_step(played.scene, STEP);
    assert_int_equal(played.scene->states[0].path_status, CAS_PATH_COMPLETE);
    assert_int_equal(nav_state(nav).tiles_built, 121);
    close_game(&played);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(paths_across_whole_levels_are_walkable_and_no_longer_than_a_walk_over_the_grid),
        cmocka_unit_test(a_pool_that_is_too_small_says_so_and_gives_the_same_path),
        cmocka_unit_test(a_path_with_more_corners_than_the_pool_holds_is_given_in_parts),
        cmocka_unit_test(an_army_crosses_a_town_a_cave_and_a_maze),
        cmocka_unit_test(soldiers_who_are_carried_past_their_turning_do_not_hold_up_the_rest),
        cmocka_unit_test(an_army_that_is_sent_into_a_wall_marches_as_near_as_it_can_and_rests),
        cmocka_unit_test(a_sealed_goal_is_reported_long_before_the_way_across_a_large_cave_is_known),
        cmocka_unit_test(the_largest_town_is_crossed_with_the_default_pool_and_found_to_be_cut_in_half),
        cmocka_unit_test(agents_of_all_sizes_run_errands_and_share_few_sets_of_tiles),
        cmocka_unit_test(an_agent_gets_there_in_parts_when_a_search_has_too_few_nodes),
        cmocka_unit_test(threads_questions_and_a_rollback_in_the_middle_of_planning_change_no_bit),
        cmocka_unit_test(a_prepared_level_needs_no_tile_in_play),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
