// Agents among each other.
#include "layouts.h"

static void expect_all_arrive(layout_fn *layout, cas_vehicle vehicle, float seconds) {
    for (uint64_t seed = 0; seed < 3; seed++) {
        yard *scene = yard_create(NULL, NULL);
        cas_agent_def def = vehicle_def(vehicle);
        layout(scene, &def, seed);
        assert_int_equal(yard_run_to_arrival(scene, seconds), scene->count);
        assert_clean(scene);
        yard_destroy(scene);
    }
}

static void expect_stillness(yard *scene, int32_t frames) {
    cas_agent_state before[64];
    for (int32_t i = 0; i < scene->count; i++) {
        before[i] = scene->states[i];
    }
    for (int32_t frame = 0; frame < frames; frame++) {
        yard_step(scene, FRAME);
        for (int32_t i = 0; i < scene->count; i++) {
            assert_at_most(distance_between(before[i].position, scene->states[i].position), 0.001f);
            assert_at_most(distance_between(before[i].forward, scene->states[i].forward), 0.001f);
        }
    }
}

TEST(two_agents_exactly_head_on_pass_each_other) {
    yard *scene = yard_create(NULL, NULL);
    cas_agent_def def = plain_agent();
    yard_send(scene, &def, at(-5, 0), at(5, 0));
    yard_send(scene, &def, at(5, 0), at(-5, 0));
    assert_int_equal(yard_run_to_arrival(scene, 8.0f), 2);
    assert_clean(scene);
    yard_destroy(scene);
}

TEST(a_ring_of_agents_swaps_places) {
    expect_all_arrive(lay_ring, CAS_VEHICLE_WALKER, 45.0f);
    expect_all_arrive(lay_ring, CAS_VEHICLE_CAR, 90.0f);
}

TEST(two_groups_pass_in_a_corridor) {
    expect_all_arrive(lay_corridor, CAS_VEHICLE_WALKER, 45.0f);
}

TEST(two_groups_take_turns_at_a_door) {
    expect_all_arrive(lay_door, CAS_VEHICLE_WALKER, 90.0f);
    expect_all_arrive(lay_door, CAS_VEHICLE_HOVER, 120.0f);
}

TEST(in_a_passage_too_narrow_for_two_the_lower_priority_backs_out) {
    yard *scene = yard_create(NULL, NULL);
    cas_agent_def def = plain_agent();
    yard_add_box(scene, -90.0f, -5.0f, -0.7f, 5.0f);
    yard_add_box(scene, 0.7f, -5.0f, 90.0f, 5.0f);
    int32_t low = yard_send(scene, &def, at(0, -2), at(0, 9));
    def.priority = 1;
    int32_t high = yard_send(scene, &def, at(0, 4), at(0, -14));
    while (scene->states[high].position.z > -5.0f && scene->time < 30.0f) {
        yard_step(scene, FRAME);
        assert_at_most(scene->states[high].position.z, 4.0f);
    }
    assert_at_most(scene->states[low].position.z, -4.5f);
    assert_int_equal(yard_run_to_arrival(scene, 20.0f), 2);
    assert_clean(scene);
    yard_destroy(scene);
}

TEST(agents_settle_round_a_shared_goal_and_stay_still) {
    yard *scene = yard_create(NULL, NULL);
    cas_agent_def def = plain_agent();
    for (int32_t i = 0; i < 20; i++) {
        yard_send(scene, &def, at(10 * cosf(PI * (float)i / 10), 10 * sinf(PI * (float)i / 10)), at(0, 0));
    }
    yard_run(scene, 30.0f);
    for (int32_t i = 0; i < 20; i++) {
        assert_at_most(distance_between(scene->states[i].position, at(0, 0)), 4.0f);
        assert_int_equal(scene->states[i].activity, CAS_ACTIVITY_ARRIVED);
    }
    assert_int_equal(scene->events[CAS_AGENT_EVENT_ARRIVED], 20);
    expect_stillness(scene, 600);
    assert_clean(scene);
    yard_destroy(scene);
}

TEST(a_large_group_comes_to_rest_too) {
    yard *scene = yard_create(NULL, NULL);
    cas_agent_def def = plain_agent();
    for (int32_t i = 0; i < 48; i++) {
        yard_send(scene, &def, at(20 * cosf(PI * (float)i / 24), 20 * sinf(PI * (float)i / 24)), at(0, 0));
    }
    assert_int_equal(yard_run_to_arrival(scene, 45.0f), 48);
    yard_run(scene, 10.0f);
    expect_stillness(scene, 120);
    yard_destroy(scene);
}

TEST(nothing_jitters_after_one_agent_has_passed_an_idle_one) {
    yard *scene = yard_create(NULL, NULL);
    cas_agent_def def = plain_agent();
    yard_place(scene, &def, at(0, 0), at(0, 1));
    yard_send(scene, &def, at(-5, 0.1f), at(5, 0.1f));
    while (scene->arrived_at[1] == 0.0f && scene->time < 10.0f) {
        yard_step(scene, FRAME);
    }
    yard_run(scene, 2.0f);
    assert_true(scene->arrived_at[1] > 0.0f);
    expect_stillness(scene, 300);
    assert_clean(scene);
    yard_destroy(scene);
}

TEST(idle_agents_across_a_corridor_make_way_and_return) {
    for (int32_t priority = 0; priority < 2; priority++) {
        yard *scene = yard_create(NULL, NULL);
        cas_agent_def def = plain_agent();
        yard_add_box(scene, -30.0f, 1.7f, 30.0f, 2.0f);
        yard_add_box(scene, -30.0f, -2.0f, 30.0f, -1.7f);
        for (int32_t i = 0; i < 3; i++) {
            yard_place(scene, &def, at(0, 1.1f * (float)(i - 1)), at(1, 0));
        }
        def.priority = priority;
        yard_send(scene, &def, at(-6, 0), at(6, 0));
        yard_run(scene, 30.0f);
        assert_true(scene->arrived_at[3] > 0.0f);
        for (int32_t i = 0; i < 3; i++) {
            assert_at_most(distance_between(scene->states[i].position, at(0, 1.1f * (float)(i - 1))), 0.4f);
        }
        expect_stillness(scene, 120);
        assert_clean(scene);
        yard_destroy(scene);
    }
}

TEST(a_paused_agent_stays_put_and_then_goes_on) {
    yard *scene = yard_create(NULL, NULL);
    cas_agent_def def = plain_agent();
    def.flags = CAS_AGENT_PAUSED;
    yard_send(scene, &def, at(0, 0), at(0, 5));
    def.flags = 0;
    def.priority = 5;
    yard_send(scene, &def, at(-5, 0), at(5, 0));
    assert_int_equal(yard_run_to_arrival(scene, 8.0f), 1);
    assert_near(distance_between(scene->states[0].position, at(0, 0)), 0.0f, 0.0f);
    scene->defs[0].flags = 0;
    assert_ok(cas_agent_set_def(scene->crowd, scene->ids[0], &scene->defs[0], NULL));
    assert_int_equal(yard_run_to_arrival(scene, 5.0f), 2);
    assert_clean(scene);
    yard_destroy(scene);
}

TEST(masks_decide_who_avoids_whom_and_what) {
    yard *scene = yard_create(NULL, NULL);
    cas_agent_def def = plain_agent();
    yard_send(scene, &def, at(8, 0), at(-8, 0));
    def.avoid_mask = 0;
    def.collider_mask = 2;
    int32_t ghost = yard_send(scene, &def, at(-8, 0), at(14, 0));
    while (scene->time < 8.0f) {
        yard_step(scene, FRAME);
        assert_near(scene->states[ghost].position.z, 0.0f, 0.01f);
    }
    assert_clean(scene); // The first did all of the avoiding.
    yard_add_box(scene, 10.0f, -5.0f, 11.0f, 5.0f);
    assert_int_equal(yard_run_to_arrival(scene, 4.0f), 2);
    assert_true(scene->touched[ghost]);
    yard_destroy(scene);
}

TEST(one_crowd_can_mix_brains) {
    const char *names[] = {"default", "tank", "scout", "classic"};
    cas_brain *brains[4];
    yard *scene = yard_create(NULL, NULL);
    cas_agent_def def = plain_agent();
    for (int32_t i = 0; i < 4; i++) {
        assert_ok(cas_brain_load_builtin(NULL, names[i], &brains[i], NULL));
        def.brain = brains[i];
        yard_send(scene, &def, at(8 * cosf((float)i), 8 * sinf((float)i)),
                  at(-8 * cosf((float)i), -8 * sinf((float)i)));
    }
    assert_int_equal(yard_run_to_arrival(scene, 30.0f), 4);
    assert_clean(scene);
    yard_destroy(scene);
    for (int32_t i = 0; i < 4; i++) {
        cas_brain_destroy(brains[i]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_agents_exactly_head_on_pass_each_other),
        cmocka_unit_test(a_ring_of_agents_swaps_places),
        cmocka_unit_test(two_groups_pass_in_a_corridor),
        cmocka_unit_test(two_groups_take_turns_at_a_door),
        cmocka_unit_test(in_a_passage_too_narrow_for_two_the_lower_priority_backs_out),
        cmocka_unit_test(agents_settle_round_a_shared_goal_and_stay_still),
        cmocka_unit_test(a_large_group_comes_to_rest_too),
        cmocka_unit_test(nothing_jitters_after_one_agent_has_passed_an_idle_one),
        cmocka_unit_test(idle_agents_across_a_corridor_make_way_and_return),
        cmocka_unit_test(a_paused_agent_stays_put_and_then_goes_on),
        cmocka_unit_test(masks_decide_who_avoids_whom_and_what),
        cmocka_unit_test(one_crowd_can_mix_brains),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
