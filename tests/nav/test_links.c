// Paths over off-mesh links.
#include "nav/markup.h"

#include "base/random.h"

static bool has_corner(const found_path *found, cas_vec3 where) {
    for (int32_t i = 0; i < found->path.corner_count; i++) {
        if (distance_between(found->corners[i], where) < 0.5f && fabsf(found->corners[i].y - where.y) < 0.1f) {
            return true;
        }
    }
    return false;
}

TEST(a_link_joins_two_rooms_within_a_tile_or_across_many) {
    static const float halves[] = {4.0f, 60.0f};
    for (int32_t i = 0; i < COUNT_OF(halves); i++) {
        float x = halves[i] - 2.0f;
        yard *scene = two_rooms(halves[i]);
        cas_nav *nav = make_nav(scene->world);
        assert_int_equal(ask_path(nav, NULL, at(-x, -2), at(x, -2))->path.status, CAS_PATH_UNREACHABLE);
        add_door(scene->world, at(-x, 2), at(x, 2), 0);
        for (int32_t way = -1; way <= 1; way += 2) {
            const found_path *found = ask_path(nav, NULL, at((float)way * x, -2), at((float)-way * x, -2));
            assert_int_equal(found->path.status, CAS_PATH_COMPLETE);
            assert_int_equal(found->path.corner_count, 4);
            assert_near(found->corners[1].x, (float)way * x, 1e-3f);
            assert_near(found->path.length, 8.0f + 2.0f * x, 1e-2f);
        }
        cas_nav_destroy(nav);
        yard_destroy(scene);
    }
}

TEST(a_one_way_link_leads_one_way_and_the_nearest_place_may_lie_beyond_it) {
    yard *scene = two_rooms(20.0f);
    yard_add_room(scene, 12.0f, -4.0f, 18.0f, 4.0f);
    add_door(scene->world, at(-1, 10), at(1, 10), CAS_LINK_ONE_WAY);
    cas_nav *nav = make_nav(scene->world);
    assert_int_equal(ask_path(nav, NULL, at(-10, 0), at(10, 0))->path.status, CAS_PATH_COMPLETE);
    const found_path *found = ask_path(nav, NULL, at(10, 0), at(-10, 0));
    assert_int_equal(found->path.status, CAS_PATH_UNREACHABLE);
    assert_near(found->path.end.x, 1.0f, 0.6f);
    found = ask_path(nav, NULL, at(-10, 0), at(13, 0));
    assert_int_equal(found->path.status, CAS_PATH_UNREACHABLE);
    assert_near(found->path.end.x, 11.0f, 0.7f);
    assert_true(has_corner(found, at(1, 10)));
    cas_nav_destroy(nav);
    yard_destroy(scene);
}

TEST(a_short_cut_is_taken_unless_its_cost_mask_or_switch_forbids_it) {
    yard *scene = yard_create(NULL, NULL);
    yard_add_box(scene, -0.1f, -50.0f, 0.1f, 50.0f);
    cas_link_def def = link_between(at(-1, 20), at(1, 20), CAS_LINK_JUMP, 0);
    def.layers = 4;
    cas_link_id id = add_link(scene->world, def);
    cas_nav *nav = make_nav(scene->world);
    cas_agent_def body = vehicle_def(CAS_VEHICLE_WALKER);
    float over = 2.0f + 2.0f * hypotf(29.0f, 20.0f);
    float round = 2.0f * hypotf(30.0f, 50.6f);
    static const struct {
        float cost;
        uint32_t flags;
        uint32_t mask;
        bool taken;
    } cases[] = {{0, 0, 4, true},  {30, 0, 6, true}, {60, 0, 4, false}, {0, CAS_LINK_OFF, 4, false},
                 {0, 0, 3, false}, {0, 0, 4, true}};
    for (int32_t i = 0; i < COUNT_OF(cases); i++) {
        def.cost = cases[i].cost;
        def.flags = cases[i].flags;
        body.link_mask = cases[i].mask;
        assert_ok(cas_link_set_def(scene->world, id, &def, NULL));
        assert_near(ask_path(nav, &body, at(-30, 0), at(30, 0))->path.length, cases[i].taken ? over : round, 1.5f);
    }
    assert_ok(cas_link_remove(scene->world, id));
    assert_near(ask_path(nav, &body, at(-30, 0), at(30, 0))->path.length, round, 1.5f);
    cas_nav_destroy(nav);
    yard_destroy(scene);
}

TEST(a_body_that_cannot_stand_at_an_end_has_no_link) {
    yard *scene = two_rooms(12.0f);
    yard_add_box(scene, 0.0f, 0.6f, 4.0f, 1.0f);
    yard_add_box(scene, 0.0f, -1.0f, 4.0f, -0.6f);
    add_door(scene->world, at(-3, 0), at(0.2f, 0), 0);
    cas_nav *nav = make_nav(scene->world);
    cas_agent_def wide = vehicle_def(CAS_VEHICLE_HOVER);
    assert_int_equal(ask_path(nav, NULL, at(-8, 3), at(8, 3))->path.status, CAS_PATH_COMPLETE);
    assert_int_equal(ask_path(nav, &wide, at(-8, 3), at(8, 3))->path.status, CAS_PATH_UNREACHABLE);
    assert_int_equal(ask_path(nav, &wide, at(8, 3), at(-8, 3))->path.status, CAS_PATH_UNREACHABLE);
    cas_nav_destroy(nav);
    yard_destroy(scene);
}

TEST(a_ladder_leads_to_another_storey_even_from_the_very_edge) {
    yard *scene = yard_create(NULL, NULL);
    add_terrace(scene->world, 10.0f);
    add_link(scene->world, link_between(at(-0.1f, 4), upstairs(-0.02f, 4), CAS_LINK_LADDER, 0));
    cas_nav *nav = make_nav(scene->world);
    cas_agent_def body = climber();
    const found_path *found = ask_path(nav, &body, at(-5, 4), upstairs(5, 4));
    assert_int_equal(found->path.status, CAS_PATH_COMPLETE);
    assert_near(found->path.length, 12.2f, 0.4f);
    assert_near(found->corners[1].y, 0.0f, 0.01f);
    assert_near(found->corners[2].y, STOREY, 0.01f);
    assert_int_equal(ask_path(nav, &body, upstairs(5, 4), at(-5, 4))->path.status, CAS_PATH_COMPLETE);
    cas_nav_destroy(nav);
    yard_destroy(scene);
}

TEST(random_places_lie_beyond_a_link_only_if_it_leads_there) {
    yard *scene = two_rooms(8.0f);
    add_door(scene->world, at(-1, 0), at(1, 0), CAS_LINK_ONE_WAY);
    cas_nav *nav = make_nav(scene->world);
    int32_t across[2] = {0, 0};
    for (uint64_t seed = 0; seed < 80; seed++) {
        float side = seed % 2 == 0 ? -1.0f : 1.0f;
        cas_vec3 picked;
        int32_t found;
        assert_ok(cas_nav_find_random(nav, NULL, at(side, 0), 6.0f, seed, &picked, &found));
        assert_true(found);
        across[seed % 2] += picked.x * side < 0.0f;
    }
    assert_at_least(across[0], 8);
    assert_int_equal(across[1], 0);
    cas_nav_destroy(nav);
    yard_destroy(scene);
}

TEST(the_drawing_shows_each_link_once) {
    yard *scene = two_rooms(20.0f);
    add_door(scene->world, at(-15, 0), at(15, 3), 0);
    add_door(scene->world, at(-1, 0), at(1, 0), CAS_LINK_OFF);
    cas_nav *nav = make_nav(scene->world);
    assert_ok(cas_nav_prepare(nav, NULL, at(-20, -20), at(20, 20)));
    static cas_stroke strokes[40000];
    int32_t count;
    assert_ok(cas_nav_draw(nav, at(-20, -20), at(20, 20), strokes, COUNT_OF(strokes), &count));
    assert_at_most(count, COUNT_OF(strokes));
    int32_t links = 0;
    for (const cas_stroke *stroke = strokes; stroke < strokes + count; stroke++) {
        if (stroke->kind == CAS_STROKE_LINK) {
            links++;
            assert_near(distance_between(stroke->start, at(-15, 0)) + distance_between(stroke->end, at(15, 3)), 0,
                        1e-3f);
        }
    }
    assert_int_equal(links, 1);
    cas_nav_destroy(nav);
    yard_destroy(scene);
}

// Closed cells, of which some hold whole tiles and some share one, with links at random.
enum { CELLS_ACROSS = 4, CELLS = CELLS_ACROSS * CELLS_ACROSS, LINKS = 20, POINTS = 2 * LINKS + CELLS };

typedef struct cell_level {
    yard *scene;
    cas_vec3 points[POINTS]; // One in each cell, and then the ends of the links.
    int32_t cells[POINTS];
    float distances[POINTS][POINTS];
} cell_level;

static void build_cells(cell_level *level, float width, uint64_t random) {
    level->scene = yard_create(NULL, NULL);
    for (int32_t i = 0; i <= CELLS_ACROSS; i++) {
        float line = (float)i * width;
        yard_add_box(level->scene, line - 0.1f, 0.0f, line + 0.1f, CELLS_ACROSS * width);
        yard_add_box(level->scene, 0.0f, line - 0.1f, CELLS_ACROSS * width, line + 0.1f);
    }
    for (int32_t i = 0; i < POINTS; i++) {
        level->cells[i] = i < CELLS ? i : random_below(&random, CELLS);
        int32_t row = level->cells[i] / CELLS_ACROSS;
        float x = (float)(level->cells[i] % CELLS_ACROSS) * width + random_between(&random, 0.8f, width - 0.8f);
        level->points[i] = at(x, (float)row * width + random_between(&random, 0.8f, width - 0.8f));
    }
    for (int32_t i = 0; i < POINTS * POINTS; i++) {
        int32_t from = i / POINTS;
        int32_t to = i % POINTS;
        bool linked = from >= CELLS && to == (from ^ 1) && (from % 2 == 0 || from % 3 == 0);
        level->distances[from][to] = linked || level->cells[from] == level->cells[to]
                                         ? distance_between(level->points[from], level->points[to])
                                         : INFINITY;
        if (linked && from % 2 == 0) {
            add_door(level->scene->world, level->points[from], level->points[to], to % 3 == 0 ? 0 : CAS_LINK_ONE_WAY);
        }
    }
    for (int32_t by = 0; by < POINTS; by++) { // Floyd and Warshall.
        for (int32_t i = 0; i < POINTS * POINTS; i++) {
            float *distance = &level->distances[i / POINTS][i % POINTS];
            *distance = fminf(*distance, level->distances[i / POINTS][by] + level->distances[by][i % POINTS]);
        }
    }
}

TEST(chains_of_one_way_and_two_way_links_agree_with_brute_force) {
    static cell_level level;
    for (uint64_t seed = 0; seed < 4; seed++) {
        build_cells(&level, seed % 2 == 0 ? 4.0f : 23.0f, seed);
        cas_nav *nav = make_nav(level.scene->world);
        for (int32_t i = 0; i < CELLS * CELLS; i++) {
            float shortest = level.distances[i / CELLS][i % CELLS];
            cas_path path = ask_path(nav, NULL, level.points[i / CELLS], level.points[i % CELLS])->path;
            assert_int_equal(path.status, isinf(shortest) ? CAS_PATH_UNREACHABLE : CAS_PATH_COMPLETE);
            if (!isinf(shortest)) {
                assert_at_least(path.length, 0.999f * shortest);
                assert_at_most(path.length, 1.12f * shortest + 2.0f);
            }
        }
        cas_nav_destroy(nav);
        yard_destroy(level.scene);
    }
}

// A crowd remembers its islands and shares its search trees, which a navigator does not.
TEST(a_crowd_agrees_with_brute_force_whatever_it_was_asked_before) {
    static cell_level level;
    for (uint64_t seed = 4; seed < 8; seed++) {
        build_cells(&level, seed % 2 == 0 ? 4.0f : 23.0f, seed);
        yard *scene = level.scene;
        cas_agent_def def = vehicle_def(CAS_VEHICLE_WALKER);
        def.flags = CAS_AGENT_HOST_MOVES; // So that they stay where they are.
        for (int32_t from = 0; from < CELLS; from++) {
            yard_place(scene, &def, level.points[from], at(1, 0));
        }
        for (int32_t to = 0; to < CELLS; to++) {
            for (int32_t from = 0; from < CELLS; from++) {
                assert_ok(cas_agent_teleport(scene->crowd, scene->ids[from], (cas_pose){level.points[from], at(1, 0)}));
                assert_ok(cas_agent_set_goal(scene->crowd, scene->ids[from], cas_goal_hold()));
                assert_ok(cas_agent_set_goal(scene->crowd, scene->ids[from], cas_goal_seek(level.points[to])));
            }
            yard_run(scene, 0.2f);
            for (int32_t from = 0; from < CELLS; from++) {
                int32_t expected = isinf(level.distances[from][to]) ? CAS_PATH_UNREACHABLE : CAS_PATH_COMPLETE;
                assert_int_equal(scene->states[from].path_status, from == to ? CAS_PATH_NONE : expected);
            }
        }
        yard_destroy(scene);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_link_joins_two_rooms_within_a_tile_or_across_many),
        cmocka_unit_test(a_one_way_link_leads_one_way_and_the_nearest_place_may_lie_beyond_it),
        cmocka_unit_test(a_short_cut_is_taken_unless_its_cost_mask_or_switch_forbids_it),
        cmocka_unit_test(a_body_that_cannot_stand_at_an_end_has_no_link),
        cmocka_unit_test(a_ladder_leads_to_another_storey_even_from_the_very_edge),
        cmocka_unit_test(random_places_lie_beyond_a_link_only_if_it_leads_there),
        cmocka_unit_test(the_drawing_shows_each_link_once),
        cmocka_unit_test(chains_of_one_way_and_two_way_links_agree_with_brute_force),
        cmocka_unit_test(a_crowd_agrees_with_brute_force_whatever_it_was_asked_before),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
