// Areas: the paths that they bend, and the agents that they slow.
#include "nav/markup.h"

static float length_on_patch(const found_path *found, const cas_area_def *area) {
    enum { PARTS = 500 };
    float length = 0.0f;
    for (const cas_vec3 *to = found->corners + 1; to < found->corners + found->path.corner_count; to++) {
        for (int32_t part = 0; part < PARTS; part++) {
            bool inside = is_on_patch(area, point_between(to[-1], *to, ((float)part + 0.5f) / PARTS));
            length += inside ? distance_between(to[-1], *to) / PARTS : 0.0f;
        }
    }
    return length;
}

// Runs until all have arrived, and returns the seconds that they spent on a patch together.
static float seconds_on_patch(yard *scene, const cas_area_def *area, float seconds) {
    float sum = 0.0f;
    while (scene->events[CAS_AGENT_EVENT_ARRIVED] < scene->count && scene->time < seconds) {
        yard_step(scene, FRAME);
        for (int32_t i = 0; i < scene->count; i++) {
            sum += is_on_patch(area, scene->states[i].position) ? FRAME : 0.0f;
        }
    }
    assert_int_equal(scene->events[CAS_AGENT_EVENT_ARRIVED], scene->count);
    assert_clean(scene);
    return sum;
}

static yard *open_ground(void) {
    yard *scene = yard_create(NULL, NULL);
    add_platform(scene->world, -70.0f, -70.0f, 70.0f, 70.0f, 0.0f);
    return scene;
}

static cas_agent_def walker(bool grounded) {
    return grounded ? climber() : vehicle_def(CAS_VEHICLE_WALKER);
}

TEST(a_path_goes_round_fire_only_when_that_is_cheaper) {
    static const float costs[] = {1.5f, 3.0f, 8.0f, 100.0f};
    for (int32_t i = 0; i < 2 * COUNT_OF(costs); i++) {
        yard *scene = open_ground();
        cas_area_def fire = patch(-2, -12, 2, 12, costs[i / 2]);
        add_area(scene->world, fire);
        cas_nav *nav = make_nav(scene->world);
        cas_agent_def body = walker(i % 2);
        const found_path *found = ask_path(nav, &body, at(-10, 0), at(10, 0));
        float through = 16.0f + 4.0f * fire.cost;
        float round = 4.0f + 2.0f * hypotf(8.0f, 12.0f);
        float inside = length_on_patch(found, &fire);
        assert_int_equal(found->path.status, CAS_PATH_COMPLETE);
        assert_near(inside, through < round ? 4.0f : 0.0f, through < round ? 0.2f : 0.0f);
        assert_at_most(found->path.length + (fire.cost - 1.0f) * inside, 1.1f * fminf(through, round));
        cas_nav_destroy(nav);
        yard_destroy(scene);
    }
}

TEST(a_path_prefers_a_road_that_is_worth_the_way_to_it) {
    for (int32_t i = 0; i < 4; i++) {
        yard *scene = open_ground();
        float aside = i / 2 == 0 ? 8.0f : 45.0f;
        cas_area_def road = patch(-60, aside, 60, aside + 2.0f, 0.4f);
        add_area(scene->world, road);
        cas_nav *nav = make_nav(scene->world);
        cas_agent_def body = walker(i % 2);
        const found_path *found = ask_path(nav, &body, at(-40, 0), at(40, 0));
        float cheapest =
            fminf(80.0f * road.cost + 2.0f * aside * sqrtf(1.0f - road.cost * road.cost), 80.0f); // Snell's law.
        assert_at_most(found->path.length + (road.cost - 1.0f) * length_on_patch(found, &road), 1.08f * cheapest);
        cas_nav_destroy(nav);
        yard_destroy(scene);
    }
}

TEST(an_area_counts_by_its_layers_and_only_between_feet_and_head) {
    yard *scene = open_ground();
    cas_area_def fire = patch(-2, -3, 2, 3, 20.0f);
    fire.layers = 2;
    cas_area_id id = add_area(scene->world, fire);
    cas_nav *nav = make_nav(scene->world);
    cas_agent_def body = climber();
    assert_at_least(ask_path(nav, &body, at(-5, 0), at(5, 0))->path.length, 12.0f);
    body.area_mask = 5;
    assert_near(ask_path(nav, &body, at(-5, 0), at(5, 0))->path.length, 10.0f, 1e-3f);
    body.area_mask = 2;
    static const float bottoms[] = {-0.5f, 1.7f, 1.9f};
    for (int32_t i = 0; i < COUNT_OF(bottoms); i++) {
        fire.shape.a.y = bottoms[i];
        fire.shape.b.y = bottoms[i] + 0.3f;
        assert_ok(cas_area_set_def(scene->world, id, &fire, NULL));
        assert_int_equal(ask_path(nav, &body, at(-5, 0), at(5, 0))->path.length > 12.0f, i == 1);
    }
    cas_nav_destroy(nav);
    yard_destroy(scene);
}

TEST(the_dearest_area_blocks_nothing_even_in_a_maze) {
    yard *scene = yard_create(NULL, NULL);
    yard_add_room(scene, -6.2f, -6.2f, 6.2f, 6.2f);
    for (int32_t wall = 0; wall < 5; wall++) {
        float x = 2.0f * (float)wall - 4.0f;
        yard_add_box(scene, x - 0.1f, wall % 2 ? -4.0f : -6.0f, x + 0.1f, wall % 2 ? 6.0f : 4.0f);
    }
    add_area(scene->world, patch(-7, -7, 7, 7, 100.0f));
    cas_nav *nav = make_nav(scene->world);
    const found_path *found = ask_path(nav, NULL, at(-5, -5), at(5, -5));
    assert_int_equal(found->path.status, CAS_PATH_COMPLETE);
    assert_at_least(least_room(scene, found), 0.4f);
    assert_near(found->path.length, 62.0f, 6.0f);
    cas_nav_destroy(nav);
    yard_destroy(scene);
}

TEST(an_edit_builds_only_the_tiles_that_it_touches) {
    yard *scene = open_ground();
    cas_nav *nav = make_nav(scene->world);
    assert_ok(cas_nav_prepare(nav, NULL, at(-30, -30), at(30, 30)));
    cas_area_def mud = patch(-1, -1, 1, 1, 2.0f);
    cas_area_id id = add_area(scene->world, mud);
    static const uint64_t expected[] = {1, 0, 2};
    for (int32_t edit = 0; edit < COUNT_OF(expected); edit++) {
        uint64_t before = nav_state(nav).tiles_built;
        mud.speed_scale = edit == 0 ? 1.0f : 0.5f;
        mud.shape = edit < 2 ? mud.shape : cas_shape_sphere(at(26, 0), 1.0f);
        assert_ok(cas_area_set_def(scene->world, id, &mud, NULL));
        assert_ok(cas_nav_prepare(nav, NULL, at(-30, -30), at(30, 30)));
        assert_int_equal(nav_state(nav).tiles_built - before, expected[edit]);
    }
    cas_nav_destroy(nav);
    yard_destroy(scene);
}

TEST(an_agent_keeps_out_of_fire_however_near_its_goal_is) {
    for (int32_t i = 0; i < 6; i++) {
        yard *scene = open_ground();
        static const float halves[] = {0.5f, 3.0f, 6.0f};
        float half = halves[i / 2];
        cas_area_def fire = patch(-half, -2.0f * half, half, 2.0f * half, 20.0f);
        add_area(scene->world, fire);
        cas_agent_def def = walker(i % 2);
        yard_send(scene, &def, at(-half - 1.0f, 0), at(half + 1.0f, 0));
        assert_near(seconds_on_patch(scene, &fire, 6.0f * half / def.max_speed + 4.0f), 0.0f, 0.0f);
        yard_destroy(scene);
    }
}

TEST(a_group_goes_between_two_fires) {
    yard *scene = open_ground();
    cas_area_def fires[] = {patch(-3, -30, 3, 3, 20.0f), patch(-3, 7, 3, 30, 20.0f)};
    add_area(scene->world, fires[0]);
    add_area(scene->world, fires[1]);
    cas_agent_def def = walker(false);
    for (int32_t i = 0; i < 20; i++) {
        int32_t row = i / 5;
        yard_send(scene, &def, at(-15.0f - 1.5f * (float)row, 1.5f * (float)(i % 5) - 8.0f),
                  at(20.0f - 1.5f * (float)row, 1.5f * (float)(i % 5) - 8.0f));
    }
    assert_at_most(seconds_on_patch(scene, &fires[0], 45.0f), 0.0f);
    yard_destroy(scene);
}

TEST(an_agent_follows_a_road_round_its_bend) {
    yard *scene = open_ground();
    cas_area_def field = patch(-20, 2.0f, 18.0f, 40, 1.0f);
    add_area(scene->world, patch(-20, -1, 21, 1, 0.25f));
    add_area(scene->world, patch(19, -1, 21, 40, 0.25f));
    cas_agent_def def = walker(false);
    yard_send(scene, &def, at(-19, 0), at(20, 39));
    assert_at_most(seconds_on_patch(scene, &field, 56.0f), 2.5f);
    yard_destroy(scene);
}

TEST(fire_that_comes_and_goes_turns_only_those_whom_it_concerns) {
    yard *scene = open_ground();
    cas_agent_def def = walker(false);
    yard_send(scene, &def, at(-20, 0), at(20, 0));
    yard_send(scene, &def, at(-20, 30), at(20, 30));
    def.area_mask = 0;
    yard_send(scene, &def, at(-20, 3), at(20, 3));
    yard_run(scene, 1.0f);
    uint64_t before = nav_state(cas_crowd_get_nav(scene->crowd)).paths_planned;
    cas_area_id fire = add_area(scene->world, patch(-2, -15, 2, 15, 20.0f));
    yard_run(scene, 1.0f);
    assert_int_equal(nav_state(cas_crowd_get_nav(scene->crowd)).paths_planned, before + 1);
    assert_at_least(scene->states[0].distance_left, scene->states[2].distance_left + 10.0f);
    assert_ok(cas_area_remove(scene->world, fire));
    yard_run(scene, 0.5f);
    assert_near(scene->states[0].distance_left, scene->states[2].distance_left, 1.0f);
    yard_destroy(scene);
}

TEST(every_vehicle_brakes_within_its_limit_before_mud_and_speeds_up_after_it) {
    for (int32_t i = 0; i < 2 * (CAS_VEHICLE_CAR + 1); i++) {
        yard *scene = open_ground();
        cas_area_def mud = patch(0, -5, 6, 5, 1.0f);
        mud.speed_scale = 0.3f;
        add_area(scene->world, mud);
        cas_agent_def def = vehicle_def((cas_vehicle)(i / 2));
        def.area_mask = (uint32_t)(i % 2);
        const cas_agent_state *state = &scene->states[yard_place(scene, &def, at(-3.0f * def.max_speed, 0), at(1, 0))];
        assert_ok(cas_agent_set_goal(scene->crowd, scene->ids[0], cas_goal_seek(at(60, 0))));
        while (state->position.x < 6.0f + 2.5f * def.max_speed && scene->time < 30.0f) {
            yard_step(scene, FRAME);
            if (is_on_patch(&mud, state->position)) {
                assert_near(speed_of(state) / def.max_speed, i % 2 ? mud.speed_scale : 1.0f, 0.02f);
            }
        }
        assert_near(speed_of(state) / def.max_speed, 1.0f, 0.02f);
        assert_clean(scene);
        yard_destroy(scene);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_path_goes_round_fire_only_when_that_is_cheaper),
        cmocka_unit_test(a_path_prefers_a_road_that_is_worth_the_way_to_it),
        cmocka_unit_test(an_area_counts_by_its_layers_and_only_between_feet_and_head),
        cmocka_unit_test(the_dearest_area_blocks_nothing_even_in_a_maze),
        cmocka_unit_test(an_edit_builds_only_the_tiles_that_it_touches),
        cmocka_unit_test(an_agent_keeps_out_of_fire_however_near_its_goal_is),
        cmocka_unit_test(a_group_goes_between_two_fires),
        cmocka_unit_test(an_agent_follows_a_road_round_its_bend),
        cmocka_unit_test(fire_that_comes_and_goes_turns_only_those_whom_it_concerns),
        cmocka_unit_test(every_vehicle_brakes_within_its_limit_before_mud_and_speeds_up_after_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
