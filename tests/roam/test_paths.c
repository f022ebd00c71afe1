// Following paths: waiting for them, what stands in the way, arriving, and going as a group.
#include "nav/asking.h"

static void expect_arrival_within(yard *scene, int32_t number, float seconds) {
    while (scene->arrived_at[number] == 0.0f && scene->time < seconds) {
        yard_step(scene, FRAME);
    }
    assert_true(scene->arrived_at[number] > 0.0f);
}

static int32_t send_round_a_u(yard *scene) {
    cas_agent_def def = vehicle_def(CAS_VEHICLE_WALKER);
    yard_add_box(scene, 385.0f, 20.0f, 415.0f, 20.2f);
    yard_add_box(scene, 385.0f, 5.0f, 385.2f, 20.0f);
    yard_add_box(scene, 414.8f, 5.0f, 415.0f, 20.0f);
    return yard_send(scene, &def, at(400, 0), at(400, 30));
}

TEST(unreachable_goals_are_reported_within_three_seconds_and_starve_nobody) {
    yard *alone = yard_create(NULL, NULL);
    expect_arrival_within(alone, send_round_a_u(alone), 40.0f);
    yard *scene = yard_create(NULL, NULL);
    cas_agent_def def = vehicle_def(CAS_VEHICLE_WALKER);
    yard_add_room(scene, -5.0f, 20.0f, 5.0f, 30.0f);
    for (int32_t i = 0; i < 200; i++) {
        int32_t row = i / 20;
        yard_send(scene, &def, at(1.2f * (float)(i % 20) - 12.0f, -1.2f * (float)row), at(0.02f * (float)i - 2.0f, 25));
    }
    int32_t one = send_round_a_u(scene);
    yard_run(scene, 3.0f);
    for (int32_t i = 0; i < 200; i++) {
        assert_int_equal(scene->states[i].activity, CAS_ACTIVITY_BLOCKED);
        assert_int_equal(scene->states[i].path_status, CAS_PATH_UNREACHABLE);
    }
    expect_arrival_within(scene, one, alone->time + 0.5f);
    yard_run(scene, 10.0f);
    for (int32_t i = 0; i < 200; i++) {
        assert_int_equal(scene->states[i].activity, CAS_ACTIVITY_BLOCKED);
        assert_near(speed_of(&scene->states[i]), 0.0f, 0.0f);
    }
    assert_clean(scene);
    yard_destroy(alone);
    yard_destroy(scene);
}

TEST(an_agent_goes_round_those_who_will_not_or_cannot_move) {
    for (int32_t kind = 0; kind < 4; kind++) {
        yard *scene = yard_create(NULL, NULL);
        cas_agent_def def = vehicle_def(CAS_VEHICLE_WALKER);
        yard_send(scene, &def, at(0.2f, -6), at(0, 6));
        def.flags = kind == 0 ? CAS_AGENT_PAUSED : 0;
        def.max_speed = kind == 1 ? 0.0f : def.max_speed;
        def.priority = kind == 2;
        def.avoid_mask = kind == 3 ? 0 : CAS_ALL_BITS;
        for (int32_t i = -8; i <= 8; i++) {
            yard_place(scene, &def, at(0.9f * (float)i, 0), at(0, 1));
        }
        expect_arrival_within(scene, 0, 17.0f); // The way round is 20 m.
        assert_clean(scene);
        yard_destroy(scene);
    }
}

TEST(one_who_stops_in_a_doorway_is_gone_round_or_waited_for) {
    for (int32_t other_door = 0; other_door < 2; other_door++) {
        yard *scene = yard_create(NULL, NULL);
        cas_agent_def def = vehicle_def(CAS_VEHICLE_WALKER);
        yard_remove_block(scene, yard_add_room(scene, -10.0f, 0.0f, 10.0f, 10.0f));
        yard_add_box(scene, other_door ? -8.0f : -10.0f, 0.0f, -0.6f, 0.2f);
        yard_add_box(scene, 0.6f, 0.0f, 10.0f, 0.2f);
        yard_send(scene, &def, at(3, -12), at(3, 5));
        int32_t guard = yard_place(scene, &def, at(0, 0.1f), at(0, 1));
        yard_run(scene, 1.0f);
        def.flags = CAS_AGENT_PAUSED;
        assert_ok(cas_agent_set_def(scene->crowd, scene->ids[guard], &def, NULL));
        if (!other_door) {
            yard_run(scene, 10.0f);
            assert_int_equal(scene->states[0].activity, CAS_ACTIVITY_BLOCKED);
            def.flags = 0; // It was the last that stood in anyone's way.
            assert_ok(cas_agent_set_def(scene->crowd, scene->ids[guard], &def, NULL));
        }
        expect_arrival_within(scene, 0, 45.0f);
        yard_destroy(scene);
    }
}

TEST(a_waypoint_is_passed_as_near_as_can_be_whatever_covers_it) {
    for (int32_t kind = 0; kind < 4; kind++) {
        yard *scene = yard_create(NULL, NULL);
        cas_agent_def def = vehicle_def(CAS_VEHICLE_WALKER);
        const cas_vec3 route[] = {at(0, 10), at(10, 10)};
        yard_place(scene, &def, at(0, 0), at(0, 1));
        assert_ok(cas_agent_set_route(scene->crowd, scene->ids[0], route, 2, CAS_ROUTE_ARRIVE));
        float half = kind == 1 ? 4.0f : 0.75f;
        if (kind < 2) {
            yard_add_box(scene, -half, 10.0f - half, half, 10.0f + half);
        } else if (kind == 2) {
            yard_add_room(scene, -half, 10.0f - half, half, 10.0f + half);
        } else {
            def.flags = CAS_AGENT_PAUSED;
            def.radius = half;
            yard_place(scene, &def, route[0], at(0, 1));
        }
        float nearest = INFINITY;
        while (scene->arrived_at[0] == 0.0f && scene->time < 30.0f) {
            yard_step(scene, FRAME);
            nearest = fminf(nearest, distance_between(scene->states[0].position, route[0]));
            assert_int_not_equal(scene->states[0].activity, CAS_ACTIVITY_BLOCKED);
        }
        assert_true(scene->arrived_at[0] > 0.0f);
        assert_at_most(nearest, half + 1.5f);
        assert_int_equal(scene->events[CAS_AGENT_EVENT_WAYPOINT], 1);
        assert_clean(scene);
        yard_destroy(scene);
    }
}

TEST(a_wide_barrier_that_sways_slowly_is_gone_round) {
    for (int32_t run = 0; run < 8; run++) {
        yard *scene = yard_create(NULL, NULL);
        cas_agent_def def = vehicle_def(CAS_VEHICLE_WALKER);
        float phase = 0.25f * PI * (float)run;
        block *barrier = yard_add_block(scene, (block){.center = {2.0f * sinf(phase), 0.0f}, .half = {5.0f, 0.25f}});
        yard_send(scene, &def, at(0, -6), at(0, 7));
        while (scene->arrived_at[0] == 0.0f && scene->time < 25.0f) {
            barrier->velocity.x = cosf(phase + 0.5f * scene->time);
            yard_step(scene, FRAME);
        }
        assert_true(scene->arrived_at[0] > 0.0f);
        assert_false(scene->touched[0]);
        yard_destroy(scene);
    }
}

TEST(nobody_arrives_through_a_wall) {
    for (int32_t kind = 0; kind < 4; kind++) {
        yard *scene = yard_create(NULL, NULL);
        cas_agent_def def = vehicle_def(CAS_VEHICLE_WALKER);
        def.arrive_radius = 1.3f;
        if (kind == 3) {
            yard_add_box(scene, -0.3f, 0.3f, 0.3f, 0.9f);
        }
        yard_add_box(scene, -5.0f, 0.0f, 5.0f, 0.2f);
        cas_vec3 goal = at(0, kind == 1 ? 0.3f : 0.65f); // It cannot stand at the first of these.
        yard_send(scene, &def, at(0, -0.6f), goal);
        if (kind == 2) {
            assert_ok(cas_agent_set_goal(scene->crowd, scene->ids[0], cas_goal_pursue(goal, at(0, 0))));
        }
        expect_arrival_within(scene, 0, 12.0f);
        assert_at_least(scene->states[0].position.z, 0.5f);
        yard_destroy(scene);
    }
    yard *scene = yard_create(NULL, NULL);
    cas_agent_def def = vehicle_def(CAS_VEHICLE_WALKER);
    def.arrive_radius = 1.5f;
    yard_add_room(scene, -5.0f, 0.0f, 5.0f, 10.0f);
    yard_send(scene, &def, at(0, -3), at(0, 0.4f));
    yard_send(scene, &def, at(3, -3), at(3, 0.65f));
    assert_int_equal(yard_run_to_arrival(scene, 5.0f), 0);
    assert_int_equal(scene->states[0].activity, CAS_ACTIVITY_BLOCKED);
    yard_destroy(scene);
}

TEST(a_fast_vehicle_brakes_in_time_for_the_end_of_a_route_of_close_points) {
    const float spacings[] = {1.0f, 0.25f, 0.05f};
    for (int32_t run = 0; run < 2 * COUNT_OF(spacings); run++) {
        static cas_vec3 route[800];
        int32_t count = (int32_t)lroundf(40.0f / spacings[run / 2]);
        for (int32_t i = 0; i < count; i++) {
            route[i] = at(0, spacings[run / 2] * (float)(i + 1));
        }
        yard *scene = yard_create(NULL, NULL);
        cas_agent_def def = vehicle_def(run % 2 == 0 ? CAS_VEHICLE_SCOUT : CAS_VEHICLE_CAR);
        yard_place(scene, &def, at(0, 0), at(0, 1));
        assert_ok(cas_agent_set_route(scene->crowd, scene->ids[0], route, count, CAS_ROUTE_ARRIVE));
        expect_arrival_within(scene, 0, 7.0f);
        yard_run(scene, 3.0f);
        assert_near(speed_of(&scene->states[0]), 0.0f, 0.0f);
        assert_at_most(distance_between(scene->states[0].position, at(0, 40)), def.arrive_radius);
        yard_destroy(scene);
    }
}

TEST(a_car_at_a_kerb_drives_off) {
    const float gaps[] = {0.005f, 0.026f, 0.03f, 0.06f, 0.2f};
    const float degrees[] = {-1.0f, 0.0f, 0.3f, 1.0f, 3.0f, 10.0f};
    for (int32_t run = 0; run < 2 * COUNT_OF(gaps) * COUNT_OF(degrees); run++) {
        yard *scene = yard_create(NULL, NULL);
        cas_agent_def def = vehicle_def(CAS_VEHICLE_CAR);
        float angle = degrees[run / 2 % COUNT_OF(degrees)] * PI / 180.0f;
        yard_add_box(scene, def.radius + gaps[run / 2 / COUNT_OF(degrees)], -100.0f, 5.0f, 100.0f);
        yard_place(scene, &def, at(0, 0), at(sinf(angle), cosf(angle)));
        assert_ok(
            cas_agent_set_goal(scene->crowd, scene->ids[0], cas_goal_arrive(at(run % 2 == 0 ? -3.0f : -0.2f, 40))));
        if (yard_run_to_arrival(scene, 20.0f) != 1) {
            fail_msg("run %d ends at %.3f %.3f", run, (double)scene->states[0].position.x,
                     (double)scene->states[0].position.z);
        }
        assert_clean(scene);
        yard_destroy(scene);
    }
}

TEST(an_agent_stands_and_says_so_until_it_has_a_path_and_then_shows_all_of_it) {
    cas_crowd_def options;
    assert_ok(cas_crowd_def_init(&options, sizeof options));
    options.search_budget = 1;
    yard *scene = yard_create(NULL, &options);
    cas_agent_def def = plain_agent();
    yard_add_box(scene, -40.0f, 30.0f, 20.0f, 31.0f);
    yard_send(scene, &def, at(0, 0), at(0, 60));
    static found_path found;
    for (yard_step(scene, FRAME); scene->states[0].path_status == CAS_PATH_WAITING; yard_step(scene, FRAME)) {
        assert_int_equal(scene->states[0].activity, CAS_ACTIVITY_YIELDING);
        assert_near(scene->states[0].position.z, 0.0f, 0.0f);
        assert_ok(cas_agent_get_path(scene->crowd, scene->ids[0], &found.path, NULL, 0));
        assert_true(found.path.status == CAS_PATH_WAITING && found.path.corner_count == 0 && scene->time < 10.0f);
    }
    assert_at_least(scene->time, 0.2f);
    assert_ok(cas_agent_get_path(scene->crowd, scene->ids[0], &found.path, found.corners, MAX_TEST_CORNERS));
    assert_int_equal(found.path.status, CAS_PATH_COMPLETE);
    assert_near(found.path.length, hypotf(20.5f, 30.0f) + 1.0f + hypotf(20.5f, 29.0f) + 0.5f, 0.6f);
    assert_near(scene->states[0].distance_left, found.path.length, 0.001f);
    assert_memory_equal(&found.corners[0], &scene->states[0].position, sizeof(cas_vec3));
    assert_near(distance_between(found.corners[found.path.corner_count - 1], at(0, 60)), 0.0f, 0.0f);
    expect_arrival_within(scene, 0, 50.0f);
    assert_true(scene->states[0].path_status == CAS_PATH_NONE && scene->states[0].distance_left == 0.0f);
    yard_destroy(scene);
}

TEST(pursuers_follow_a_quarry_who_circles_behind_walls) {
    yard *scene = yard_create(NULL, NULL);
    cas_agent_def def = vehicle_def(CAS_VEHICLE_WALKER);
    def.max_speed = 3.5f;
    def.max_accel = def.max_brake = 8.0f;
    for (int32_t wall = 0; wall < 3; wall++) {
        float left = wall % 2 == 0 ? -40.0f : -20.0f;
        yard_add_box(scene, left, 10.0f * (float)(wall + 1), left + 60.0f, 10.0f * (float)(wall + 1) + 0.3f);
    }
    for (int32_t i = 0; i < 30; i++) {
        yard_place(scene, &def, at((float)i - 15.0f, 0), at(0, 1));
    }
    float nearest[30];
    for (int32_t step = 0; step < 60 * 45; step++) {
        float angle = 0.75f * scene->time;
        cas_vec3 quarry = at(4.0f * cosf(angle), 35.5f + 4.0f * sinf(angle));
        for (int32_t i = 0; i < 30; i++) {
            assert_ok(cas_agent_set_goal(scene->crowd, scene->ids[i],
                                         cas_goal_pursue(quarry, at(-3 * sinf(angle), 3 * cosf(angle)))));
            float distance =
                scene->states[i].position.z > 30.0f ? distance_between(scene->states[i].position, quarry) : 99.0f;
            nearest[i] = step == 0 ? distance : fminf(nearest[i], distance);
        }
        yard_step(scene, FRAME);
    }
    for (int32_t i = 0; i < 30; i++) {
        assert_at_most(nearest[i], 3.0f);
    }
    assert_clean(scene);
    yard_destroy(scene);
}

TEST(a_pursuer_keeps_up_with_a_body_that_creeps_away) {
    yard *scene = yard_create(NULL, NULL);
    cas_agent_def def = vehicle_def(CAS_VEHICLE_WALKER);
    const block *quarry = yard_add_block(scene, (block){.center = {0, 3}, .radius = 0.5f, .velocity = {0, 0.1f}});
    yard_place(scene, &def, at(0, 0), at(0, 1));
    while (scene->time < 60.0f) {
        assert_ok(
            cas_agent_set_goal(scene->crowd, scene->ids[0], cas_goal_pursue(at(0, quarry->center.z), at(0, 0.1f))));
        yard_step(scene, FRAME);
    }
    assert_at_most(distance_between(scene->states[0].position, at(0, quarry->center.z)), 2.5f);
    yard_destroy(scene);
}

TEST(a_blocked_agent_that_the_game_lifts_over_the_wall_goes_on) {
    yard *scene = yard_create(NULL, NULL);
    cas_agent_def def = vehicle_def(CAS_VEHICLE_WALKER);
    yard_add_room(scene, -3.0f, -3.0f, 3.0f, 3.0f);
    yard_send(scene, &def, at(0, 0), at(0, 10));
    yard_run(scene, 5.0f);
    assert_int_equal(scene->states[0].activity, CAS_ACTIVITY_BLOCKED);
    cas_pose outside = {at(scene->states[0].position.x, scene->states[0].position.z + 1.3f), at(0, 1)};
    assert_ok(cas_crowd_set_poses(scene->crowd, scene->ids, &outside, 1));
    assert_int_equal(yard_run_to_arrival(scene, 8.0f), 1);
    yard_destroy(scene);
}

// One who is pushed into an outer corner gets out only if its pusher and all behind that back off. That is left to
// chance, and now and then takes minutes.
TEST(two_groups_get_past_each_other_in_a_bent_passage_for_one) {
    skip_if_scaled_down();
    int32_t slow = 0;
    for (int32_t run = 0; run < 64; run++) {
        yard *scene = yard_create(NULL, NULL);
        cas_agent_def def = vehicle_def(CAS_VEHICLE_WALKER);
        scene->leave_on_arrival = true;
        yard_add_box(scene, -200.0f, 0.0f, 0.0f, 2.0f);
        yard_add_box(scene, 1.0f, 0.0f, 200.0f, 1.0f);
        yard_add_box(scene, 2.0f, 1.0f, 200.0f, 3.0f);
        yard_add_box(scene, -200.0f, 2.0f, 1.0f, 3.0f);
        for (int32_t i = 0; i < 8; i++) {
            float side = i % 2 == 0 ? 1.0f : -1.0f;
            float x = (float)((i + run) % 8) - 4.0f + 0.005f * (float)run;
            yard_send(scene, &def, at(x, 1.5f - 5.0f * side), at(x, side * (float)(10 + i * 5 % 8)));
        }
        slow += yard_run_to_arrival(scene, 150.0f) < 8;
        assert_clean(scene);
        yard_destroy(scene);
    }
    assert_in_range(slow, 0, 6);
}

TEST(a_group_takes_a_corner_across_the_street_and_a_lone_agent_on_the_inside) {
    for (int32_t count = 1; count <= 120; count += 119) {
        yard *scene = yard_create(NULL, NULL);
        cas_agent_def def = vehicle_def(CAS_VEHICLE_WALKER);
        yard_add_box(scene, 0.0f, -90.0f, 90.0f, 0.0f);
        yard_add_box(scene, -20.0f, -90.0f, -8.0f, 20.0f);
        yard_add_box(scene, -20.0f, 8.0f, 90.0f, 20.0f);
        for (int32_t i = 0; i < count; i++) {
            int32_t row = i / 6;
            yard_send(scene, &def, at(-1.0f - 1.2f * (float)(i % 6), -20.0f - 1.2f * (float)row), at(80, 4));
        }
        float sum = 0.0f;
        int32_t passed = 0;
        bool has_passed[120] = {false};
        while (passed < count && scene->time < 45.0f) {
            yard_step(scene, 2.0f * FRAME);
            for (int32_t i = 0; i < count; i++) {
                cas_vec3 here = scene->states[i].position;
                if (!has_passed[i] && here.z > -here.x) {
                    has_passed[i] = true;
                    sum += distance_between(here, at(0, 0));
                    passed++;
                }
            }
        }
        assert_int_equal(passed, count);
        assert_near(sum / (float)count, count == 1 ? 0.6f : 3.5f, count == 1 ? 0.2f : 1.0f);
        yard_destroy(scene);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(unreachable_goals_are_reported_within_three_seconds_and_starve_nobody),
        cmocka_unit_test(an_agent_goes_round_those_who_will_not_or_cannot_move),
        cmocka_unit_test(one_who_stops_in_a_doorway_is_gone_round_or_waited_for),
        cmocka_unit_test(a_waypoint_is_passed_as_near_as_can_be_whatever_covers_it),
        cmocka_unit_test(a_wide_barrier_that_sways_slowly_is_gone_round),
        cmocka_unit_test(nobody_arrives_through_a_wall),
        cmocka_unit_test(a_fast_vehicle_brakes_in_time_for_the_end_of_a_route_of_close_points),
        cmocka_unit_test(a_car_at_a_kerb_drives_off),
        cmocka_unit_test(an_agent_stands_and_says_so_until_it_has_a_path_and_then_shows_all_of_it),
        cmocka_unit_test(pursuers_follow_a_quarry_who_circles_behind_walls),
        cmocka_unit_test(a_pursuer_keeps_up_with_a_body_that_creeps_away),
        cmocka_unit_test(a_blocked_agent_that_the_game_lifts_over_the_wall_goes_on),
        cmocka_unit_test(two_groups_get_past_each_other_in_a_bent_passage_for_one),
        cmocka_unit_test(a_group_takes_a_corner_across_the_street_and_a_lone_agent_on_the_inside),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
