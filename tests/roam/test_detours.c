// Finding a way round, and knowing when there is none.
#include "layouts.h"

static void expect_all_arrive(layout_fn *layout, int32_t runs) {
    for (int32_t run = 0; run < runs; run++) {
        yard *scene = yard_create(NULL, NULL);
        cas_agent_def def = vehicle_def((cas_vehicle)(run % (layout == lay_thicket ? 4 : 5)));
        layout(scene, &def, (uint64_t)run);
        assert_int_equal(yard_run_to_arrival(scene, 150.0f), 1);
        assert_clean(scene);
        yard_destroy(scene);
    }
}

TEST(every_vehicle_gets_through_clutter) {
    expect_all_arrive(lay_clutter, 25);
}

TEST(vehicles_that_turn_on_the_spot_get_through_a_thicket) {
    expect_all_arrive(lay_thicket, 8);
}

TEST(every_vehicle_gets_round_a_dead_end) {
    expect_all_arrive(lay_dead_end, 10);
}

TEST(the_search_begins_before_the_agent_is_in_the_dead_end) {
    yard *scene = yard_create(NULL, NULL);
    cas_agent_def def = plain_agent();
    lay_dead_end(scene, &def, 1);
    yard_run(scene, 0.5f);
    assert_int_equal(scene->states[0].activity, CAS_ACTIVITY_DETOUR);
    while (scene->arrived_at[0] == 0.0f && scene->time < 60.0f) {
        yard_step(scene, FRAME);
        cas_vec3 here = scene->states[0].position;
        assert_false(fabsf(here.x) < 3.0f && here.z > 13.0f && here.z < 20.0f);
    }
    assert_true(scene->arrived_at[0] > 0.0f);
    yard_destroy(scene);
}

// Returns the wall that faces the origin.
static block *add_room(yard *scene, float z) {
    return yard_add_room(scene, -4.0f, z - 4.0f, 4.0f, z + 4.0f);
}

TEST(a_goal_in_a_closed_room_is_reported_until_a_wall_goes) {
    for (int32_t inside = 0; inside < 2; inside++) {
        yard *scene = yard_create(NULL, NULL);
        cas_agent_def def = plain_agent();
        block *wall = add_room(scene, 12.0f);
        yard_send(scene, &def, at(0, inside ? 12 : 0), at(0, inside ? 0 : 12));
        yard_run(scene, 15.0f);
        assert_int_equal(scene->states[0].activity, CAS_ACTIVITY_BLOCKED);
        assert_near(speed_of(&scene->states[0]), 0.0f, 0.0f);

        // A search under way would be in the snapshot.
        size_t first_size;
        assert_ok(cas_crowd_save(scene->crowd, NULL, 0, &first_size));
        for (int32_t step = 0; step < 300; step++) {
            size_t size;
            yard_step(scene, FRAME);
            assert_ok(cas_crowd_save(scene->crowd, NULL, 0, &size));
            assert_int_equal(size, first_size);
        }
        yard_remove_block(scene, wall);
        assert_int_equal(yard_run_to_arrival(scene, 20.0f), 1);
        assert_clean(scene);
        yard_destroy(scene);
    }
}

TEST(a_door_that_creeps_open_is_noticed) {
    yard *scene = yard_create(NULL, NULL);
    cas_agent_def def = plain_agent();
    add_room(scene, 0.0f)->velocity.x = 0.15f;
    yard_send(scene, &def, at(0, 0), at(0, -12));
    yard_run(scene, 3.0f);
    assert_int_equal(scene->states[0].activity, CAS_ACTIVITY_BLOCKED);
    assert_int_equal(yard_run_to_arrival(scene, 30.0f), 1);
    assert_false(scene->touched[0]);
    yard_destroy(scene);
}

TEST(an_agent_stops_beside_an_obstacle_that_covers_its_goal) {
    yard *scene = yard_create(NULL, NULL);
    cas_agent_def def = plain_agent();
    yard_add_box(scene, -3.0f, 10.0f, 3.0f, 16.0f);
    yard_send(scene, &def, at(0, 0), at(0, 12));
    yard_run(scene, 0.2f);
    assert_int_equal(scene->states[0].activity, CAS_ACTIVITY_BLOCKED);
    yard_run(scene, 8.0f);
    assert_at_most(distance_between(scene->states[0].position, at(0, 9.5f)), 1.5f);
    assert_near(speed_of(&scene->states[0]), 0.0f, 0.0f);
    yard_destroy(scene);
}

TEST(a_wall_that_appears_across_the_way_is_noticed_from_afar) {
    yard *scene = yard_create(NULL, NULL);
    cas_agent_def def = plain_agent();
    yard_send(scene, &def, at(0, 0), at(0, 40));
    yard_run(scene, 1.0f);
    yard_add_box(scene, -6.0f, 30.0f, 6.0f, 31.0f);
    yard_run(scene, 1.0f);
    assert_int_equal(scene->states[0].activity, CAS_ACTIVITY_DETOUR);
    assert_int_equal(yard_run_to_arrival(scene, 25.0f), 1);
    yard_destroy(scene);
}

TEST(a_slot_a_tenth_wider_than_the_agent_is_found) {
    yard *scene = yard_create(NULL, NULL);
    cas_agent_def def = plain_agent();
    yard_add_box(scene, -5.0f, -5.0f, -4.0f, 5.0f);
    yard_add_box(scene, 4.0f, -5.0f, 5.0f, 5.0f);
    yard_add_box(scene, -5.0f, -5.0f, 5.0f, -4.0f);
    yard_add_box(scene, -5.0f, 4.0f, 1.37f, 6.0f);
    yard_add_box(scene, 2.47f, 4.0f, 5.0f, 6.0f);
    yard_send(scene, &def, at(-2, 0), at(-3, 12));
    assert_int_equal(yard_run_to_arrival(scene, 30.0f), 1);
    assert_clean(scene);
    yard_destroy(scene);
}

TEST(a_long_maze_is_crossed) {
    yard *scene = yard_create(NULL, NULL);
    cas_agent_def def = plain_agent();
    yard_add_box(scene, -7.0f, -3.0f, -6.0f, 150.0f);
    yard_add_box(scene, 6.0f, -3.0f, 7.0f, 150.0f);
    yard_add_box(scene, -7.0f, -3.0f, 7.0f, -2.0f);
    for (int32_t i = 0; i < 25; i++) {
        float left = i % 2 == 0 ? -6.0f : -4.0f;
        yard_add_box(scene, left, 3.0f + 5.0f * (float)i, left + 10.0f, 3.5f + 5.0f * (float)i);
    }
    yard_send(scene, &def, at(0, 0), at(0, 140));
    assert_int_equal(yard_run_to_arrival(scene, 200.0f), 1);
    assert_clean(scene);
    yard_destroy(scene);
}

TEST(hopeless_searches_do_not_hold_up_an_easy_one) {
    yard *scene = yard_create(NULL, NULL);
    cas_agent_def def = plain_agent();
    add_room(scene, 30.0f);
    for (int32_t i = 0; i < 20; i++) {
        yard_send(scene, &def, at(1.5f * (float)i - 15.0f, 0), at(0, 30));
    }
    yard_run(scene, 5.0f);
    yard_add_box(scene, 95.0f, 5.0f, 105.0f, 6.0f);
    int32_t easy = yard_send(scene, &def, at(100, 0), at(100, 12));
    yard_run(scene, 0.5f);
    assert_int_equal(scene->states[easy].activity, CAS_ACTIVITY_DETOUR);
    yard_destroy(scene);
}

TEST(a_thousand_agents_who_are_blocked_at_once_are_served_within_the_budget) {
    enum { COUNT = 1000, BUDGET = 20 }; // No way round takes less than a unit of the budget.
    cas_crowd_def options;
    assert_ok(cas_crowd_def_init(&options, sizeof options));
    options.search_budget = BUDGET;
    options.search_budget_per_agent = 0.0f;
    yard *scene = yard_create(NULL, &options);
    cas_agent_def def = plain_agent();
    def.max_speed = 0.2f;
    for (int32_t i = 0; i < COUNT; i++) {
        float x = 5.0f * (float)i;
        assert_ok(cas_collider_add(scene->world, NULL, cas_shape_aabb(at(x - 1, 8), (cas_vec3){x + 1, 3, 9}), NULL));
        yard_send(scene, &def, at(x, 0), at(x, 14));
    }
    int32_t served = 0;
    for (int32_t step = 0; step < 900 && served < COUNT; step++) {
        assert_ok(cas_crowd_step(scene->crowd, FRAME));
        assert_ok(cas_crowd_get_states(scene->crowd, scene->ids, COUNT, scene->states, sizeof *scene->states));
        int32_t before = served;
        served = 0;
        for (int32_t i = 0; i < COUNT; i++) {
            served += scene->states[i].activity == CAS_ACTIVITY_DETOUR;
        }
        assert_true(served - before <= BUDGET);
    }
    assert_int_equal(served, COUNT);
    yard_destroy(scene);
}

static bool leaves_dead_end(uint32_t flags, uint64_t seed) {
    cas_crowd_def options;
    assert_ok(cas_crowd_def_init(&options, sizeof options));
    options.seed = seed;
    yard *scene = yard_create(NULL, &options);
    cas_agent_def def = vehicle_def(CAS_VEHICLE_HOVER);
    def.flags = CAS_AGENT_NO_DETOUR | flags;
    lay_dead_end(scene, &def, 3);
    bool arrived = yard_run_to_arrival(scene, 60.0f) == 1;
    assert_clean(scene);
    yard_destroy(scene);
    return arrived;
}

TEST(exploring_gets_an_agent_out_of_a_dead_end_with_no_search) {
    assert_false(leaves_dead_end(0, 0));
    int32_t escapes = 0;
    for (uint64_t seed = 0; seed < 20; seed++) {
        escapes += leaves_dead_end(CAS_AGENT_EXPLORE, seed);
    }
    assert_at_least(escapes, 18);
}

TEST(a_car_with_its_nose_to_a_wall_backs_up) {
    yard *scene = yard_create(NULL, NULL);
    cas_agent_def def = vehicle_def(CAS_VEHICLE_CAR);
    yard_add_box(scene, -30.0f, -2.0f, 30.0f, -1.5f);
    yard_place(scene, &def, at(0, 0), at(0, -1));
    assert_ok(cas_agent_set_goal(scene->crowd, scene->ids[0], cas_goal_arrive(at(0, 30))));
    assert_int_equal(yard_run_to_arrival(scene, 15.0f), 1);
    assert_clean(scene);
    yard_destroy(scene);
}

TEST(a_car_turns_round_in_a_street_narrower_than_its_circle) {
    yard *scene = yard_create(NULL, NULL);
    cas_agent_def def = vehicle_def(CAS_VEHICLE_CAR);
    yard_add_box(scene, -4.5f, -90.0f, -3.5f, 90.0f);
    yard_add_box(scene, 3.5f, -90.0f, 4.5f, 90.0f);
    yard_place(scene, &def, at(0, 0), at(0, -1));
    assert_ok(cas_agent_set_goal(scene->crowd, scene->ids[0], cas_goal_arrive(at(0, 30))));
    assert_int_equal(yard_run_to_arrival(scene, 25.0f), 1);
    assert_at_least(scene->states[0].forward.z, 0.9f);
    assert_clean(scene);
    yard_destroy(scene);
}

TEST(a_car_reaches_a_goal_inside_its_turning_circle_with_or_without_reverse) {
    for (int32_t reverses = 0; reverses < 2; reverses++) {
        yard *scene = yard_create(NULL, NULL);
        cas_agent_def def = vehicle_def(CAS_VEHICLE_CAR);
        def.max_reverse *= (float)reverses;
        yard_place(scene, &def, at(0, 0), at(0, 1));
        assert_ok(cas_agent_set_goal(scene->crowd, scene->ids[0], cas_goal_arrive(at(4, 0))));
        assert_int_equal(yard_run_to_arrival(scene, 15.0f), 1);
        assert_clean(scene);
        yard_destroy(scene);
    }
}

TEST(a_car_that_points_a_little_into_a_wall_beside_it_turns_round) {
    for (int32_t run = 0; run < 12; run++) {
        yard *scene = yard_create(NULL, NULL);
        cas_agent_def def = vehicle_def(CAS_VEHICLE_CAR);
        float angle = 0.01f + 0.005f * (float)run;
        yard_add_box(scene, 1.02f * def.radius, -50.0f, 5.0f, 50.0f);
        yard_place(scene, &def, at(0, 0), at(sinf(angle), cosf(angle)));
        assert_ok(cas_agent_set_goal(scene->crowd, scene->ids[0], cas_goal_arrive(at(-15, -20))));
        assert_int_equal(yard_run_to_arrival(scene, 20.0f), 1);
        assert_clean(scene);
        yard_destroy(scene);
    }
}

TEST(a_car_does_not_back_up_for_a_goal_that_is_near_but_behind_a_wall) {
    for (int32_t run = 0; run < 6; run++) {
        yard *scene = yard_create(NULL, NULL);
        cas_agent_def def = vehicle_def(CAS_VEHICLE_CAR);
        yard_add_box(scene, -0.15f, -50.0f, 0.15f, 4.5f);
        yard_place(scene, &def, at(2.6f, -4), at(0, 1));
        assert_ok(cas_agent_set_goal(scene->crowd, scene->ids[0], cas_goal_arrive(at(-2.0f - 0.5f * (float)run, 0))));
        assert_int_equal(yard_run_to_arrival(scene, 30.0f), 1);
        yard_destroy(scene);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_vehicle_gets_through_clutter),
        cmocka_unit_test(vehicles_that_turn_on_the_spot_get_through_a_thicket),
        cmocka_unit_test(every_vehicle_gets_round_a_dead_end),
        cmocka_unit_test(the_search_begins_before_the_agent_is_in_the_dead_end),
        cmocka_unit_test(a_goal_in_a_closed_room_is_reported_until_a_wall_goes),
        cmocka_unit_test(a_door_that_creeps_open_is_noticed),
        cmocka_unit_test(an_agent_stops_beside_an_obstacle_that_covers_its_goal),
        cmocka_unit_test(a_wall_that_appears_across_the_way_is_noticed_from_afar),
        cmocka_unit_test(a_slot_a_tenth_wider_than_the_agent_is_found),
        cmocka_unit_test(a_long_maze_is_crossed),
        cmocka_unit_test(hopeless_searches_do_not_hold_up_an_easy_one),
        cmocka_unit_test(a_thousand_agents_who_are_blocked_at_once_are_served_within_the_budget),
        cmocka_unit_test(exploring_gets_an_agent_out_of_a_dead_end_with_no_search),
        cmocka_unit_test(a_car_with_its_nose_to_a_wall_backs_up),
        cmocka_unit_test(a_car_that_points_a_little_into_a_wall_beside_it_turns_round),
        cmocka_unit_test(a_car_does_not_back_up_for_a_goal_that_is_near_but_behind_a_wall),
        cmocka_unit_test(a_car_turns_round_in_a_street_narrower_than_its_circle),
        cmocka_unit_test(a_car_reaches_a_goal_inside_its_turning_circle_with_or_without_reverse),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
