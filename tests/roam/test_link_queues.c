// Many agents at a link: turns, making way, and no contact at either end.
#include "nav/markup.h"

static int32_t count_on_links(const yard *scene) {
    int32_t count = 0;
    for (int32_t i = 0; i < scene->count; i++) {
        count += scene->states[i].link_phase == CAS_LINK_PHASE_CROSSING;
    }
    return count;
}

// Steps at 20 Hz until all have arrived, with at most so many on links at once.
static void expect_all_through(yard *scene, float seconds, int32_t links) {
    while (scene->events[CAS_AGENT_EVENT_ARRIVED] < scene->count && scene->time < seconds) {
        yard_step(scene, 3.0f * FRAME);
        assert_at_most(count_on_links(scene), links);
    }
    assert_int_equal(scene->events[CAS_AGENT_EVENT_ARRIVED], scene->count);
    assert_int_equal(scene->events[CAS_AGENT_EVENT_UNSAFE], 0);
    assert_clean(scene);
}

// Two blocks of agents, who change sides.
static void send_both_ways(yard *scene, const cas_agent_def *def, int32_t each, float far_height) {
    for (int32_t i = 0; i < each; i++) {
        int32_t row = i / 6;
        float x = (15.0f + 4.0f * (float)row) * def->radius;
        float z = (4.0f * (float)(i % 6) - 10.0f) * def->radius;
        float beyond = x + 20.0f * def->radius;
        yard_send(scene, def, at(-x, z), (cas_vec3){beyond, far_height, z});
        yard_send(scene, def, (cas_vec3){x, far_height, z}, at(-beyond, z));
    }
}

TEST(thirty_from_each_side_get_over_one_ladder) {
    yard *scene = yard_create(NULL, NULL);
    add_terrace(scene->world, 25.0f);
    add_link(scene->world, terrace_ladder(0.0f, 0));
    cas_agent_def def = climber();
    send_both_ways(scene, &def, 30, STOREY);
    expect_all_through(scene, 400.0f, 1);
    assert_int_equal(scene->events[CAS_AGENT_EVENT_LINK_BEGUN], 60);
    assert_int_equal(scene->events[CAS_AGENT_EVENT_LINK_ENDED], 60);
    yard_destroy(scene);
}

TEST(every_vehicle_gets_through_a_door_from_both_sides) {
    for (int32_t vehicle = 0; vehicle <= CAS_VEHICLE_CAR; vehicle++) {
        cas_agent_def def = vehicle_def((cas_vehicle)vehicle);
        yard *scene = two_rooms(60.0f * def.radius);
        add_door(scene->world, at(-3.0f * def.radius, 0), at(3.0f * def.radius, 0), 0);
        send_both_ways(scene, &def, 6, 0.0f);
        expect_all_through(scene, 240.0f, 1);
        yard_destroy(scene);
    }
}

TEST(two_queues_pass_each_other_in_passages_for_one) {
    yard *scene = two_rooms(25.0f);
    yard_add_box(scene, -4.0f, 0.6f, 4.0f, 25.0f);
    yard_add_box(scene, -4.0f, -25.0f, 4.0f, -0.6f);
    add_door(scene->world, at(-0.7f, 0), at(0.7f, 0), 0);
    cas_agent_def def = vehicle_def(CAS_VEHICLE_WALKER);
    send_both_ways(scene, &def, 8, 0.0f);
    expect_all_through(scene, 300.0f, 1);
    yard_destroy(scene);
}

TEST(links_side_by_side_and_with_a_common_end_are_shared_out) {
    yard *scene = two_rooms(25.0f);
    add_door(scene->world, at(-1, 0.6f), at(1, 0.6f), CAS_LINK_ONE_WAY);
    add_door(scene->world, at(1, -0.6f), at(-1, -0.6f), CAS_LINK_ONE_WAY);
    add_door(scene->world, at(-1, 4), at(1, 0.6f), 0);
    cas_agent_def def = vehicle_def(CAS_VEHICLE_WALKER);
    send_both_ways(scene, &def, 12, 0.0f);
    expect_all_through(scene, 150.0f, 2);
    yard_destroy(scene);
}

TEST(two_whose_ways_lead_past_each_others_link_both_get_their_turn) {
    yard *scene = two_rooms(10.0f);
    cas_agent_def def = vehicle_def(CAS_VEHICLE_WALKER);
    for (int32_t i = 0; i < 2; i++) {
        float side = i == 0 ? -1.0f : 1.0f;
        cas_link_def door = link_between(at(-1, 0.7f * side), at(1, 0.7f * side), CAS_LINK_DOOR, 0);
        door.layers = def.link_mask = 1u << i;
        add_link(scene->world, door);
        yard_send(scene, &def, at(-1, -4.0f * side), at(4, side));
    }
    expect_all_through(scene, 20.0f, 2);
    yard_destroy(scene);
}

TEST(a_group_jumps_from_pillar_to_pillar) {
    yard *scene = yard_create(NULL, NULL);
    add_platform(scene->world, -12.0f, -6.0f, 0.0f, 6.0f, 0.0f);
    add_platform(scene->world, 11.0f, -6.0f, 23.0f, 6.0f, 0.0f);
    add_platform(scene->world, 2.5f, -0.8f, 4.1f, 0.8f, 0.5f);
    add_platform(scene->world, 6.7f, -0.8f, 8.3f, 0.8f, 1.0f);
    const cas_vec3 stops[] = {at(-0.6f, 0), {3.3f, 0.5f, 0}, {7.5f, 1.0f, 0}, at(11.6f, 0)};
    for (int32_t i = 0; i < 3; i++) {
        add_link(scene->world, link_between(stops[i], stops[i + 1], CAS_LINK_JUMP, 0));
    }
    cas_agent_def def = climber();
    for (int32_t i = 0; i < 8; i++) {
        yard_send(scene, &def, at(-6, 1.2f * (float)i - 4.0f), at(18, 1.2f * (float)i - 4.0f));
    }
    expect_all_through(scene, 100.0f, 3);
    assert_int_equal(scene->events[CAS_AGENT_EVENT_LINK_ENDED], 24);
    yard_destroy(scene);
}

TEST(a_group_whose_goal_is_the_far_end_makes_room_for_its_last) {
    yard *scene = two_rooms(20.0f);
    add_door(scene->world, at(-1, 0), at(1, 0), 0);
    cas_agent_def def = vehicle_def(CAS_VEHICLE_WALKER);
    for (int32_t i = 0; i < 16; i++) {
        yard_send(scene, &def, at(-6, 1.1f * (float)i - 8.0f), at(1.5f, 0));
    }
    expect_all_through(scene, 120.0f, 1);
    yard_destroy(scene);
}

TEST(those_who_come_first_go_first) {
    yard *scene = two_rooms(25.0f);
    cas_link_def door = link_between(at(-1, 0), at(1, 0), CAS_LINK_DOOR, 0);
    door.duration = 4.0f;
    add_link(scene->world, door);
    cas_agent_def def = vehicle_def(CAS_VEHICLE_WALKER);
    for (int32_t i = 0; i < 8; i++) {
        yard_send(scene, &def, at(-20.0f + 2.2f * (float)i, 0), at(5, 1.2f * (float)i - 4.0f));
    }
    yard_run(scene, 13.0f);
    assert_int_equal(scene->states[0].link_phase, CAS_LINK_PHASE_QUEUING);
    assert_int_equal(scene->states[0].activity, CAS_ACTIVITY_YIELDING);
    for (int32_t next = 7 - scene->events[CAS_AGENT_EVENT_LINK_BEGUN]; next >= 0 && scene->time < 70.0f;) {
        yard_step(scene, FRAME);
        if (8 - scene->events[CAS_AGENT_EVENT_LINK_BEGUN] == next) {
            assert_int_equal(scene->states[next--].link_phase, CAS_LINK_PHASE_CROSSING);
        }
    }
    expect_all_through(scene, 70.0f, 1);
    yard_destroy(scene);
}

TEST(idle_agents_on_both_ends_step_aside_and_stay_there) {
    yard *scene = two_rooms(10.0f);
    add_door(scene->world, at(-1, 0), at(1, 0), 0);
    cas_agent_def def = vehicle_def(CAS_VEHICLE_WALKER);
    yard_send(scene, &def, at(-6, 1), at(6, 1));
    const cas_vec3 places[] = {at(-1, 0), at(1, 0), at(1.85f, 0), at(1, 0.85f), at(1, -0.85f)};
    for (int32_t i = 0; i < COUNT_OF(places); i++) {
        yard_place(scene, &def, places[i], at(1, 0));
    }
    yard_run(scene, 20.0f);
    assert_true(scene->arrived_at[0] > 0.0f);
    assert_near(distance_between(scene->states[2].position, places[1]), 1.4f, 0.6f);
    assert_near(speed_of(&scene->states[2]), 0.0f, 0.0f);
    assert_clean(scene);
    yard_destroy(scene);
}

TEST(an_idle_agent_in_a_corner_beside_either_end_comes_out_of_it) {
    for (int32_t side = -1; side <= 1; side += 2) {
        yard *scene = two_rooms(10.0f);
        add_door(scene->world, at(-0.55f, 8.75f), at(0.55f, 8.75f), 0);
        cas_agent_def def = vehicle_def(CAS_VEHICLE_WALKER);
        yard_send(scene, &def, at(-3, 4), at(3, 4));
        yard_place(scene, &def, at(0.52f * (float)side, 9.38f), at((float)-side, 1));
        assert_int_equal(yard_run_to_arrival(scene, 15.0f), 1);
        assert_clean(scene);
        yard_destroy(scene);
    }
}

TEST(one_who_cannot_leave_the_far_end_is_waited_for_or_gone_round) {
    for (int32_t other_door = 0; other_door < 2; other_door++) {
        yard *scene = two_rooms(12.0f);
        add_door(scene->world, at(-1, 0), at(1, 0), 0);
        add_door(scene->world, at(-1, 9), at(1, 9), other_door ? 0 : CAS_LINK_OFF);
        cas_agent_def def = vehicle_def(CAS_VEHICLE_WALKER);
        yard_send(scene, &def, at(-6, 0), at(6, 0));
        yard_run(scene, 1.0f);
        def.flags = CAS_AGENT_PAUSED;
        yard_place(scene, &def, at(1, 0), at(1, 0));
        yard_run(scene, 35.0f);
        assert_int_equal(scene->arrived_at[0] > 0.0f, other_door);
        assert_ok(cas_agent_set_def(scene->crowd, scene->ids[1], &scene->defs[0], NULL));
        yard_run(scene, 20.0f);
        assert_true(scene->arrived_at[0] > 0.0f);
        assert_clean(scene);
        yard_destroy(scene);
    }
}

TEST(the_far_end_stays_free_while_a_stream_passes_over_it) {
    yard *scene = two_rooms(30.0f);
    cas_link_def door = link_between(at(-1, 0), at(2, 0), CAS_LINK_DOOR, 0);
    door.duration = 3.0f;
    add_link(scene->world, door);
    cas_agent_def def = vehicle_def(CAS_VEHICLE_WALKER);
    for (int32_t i = 0; i < 16; i++) {
        float z = 3.0f + 1.5f * (float)i;
        yard_send(scene, &def, at(1.5f + (float)(i % 2), -z), at(1.5f + (float)(i % 2), 32.0f - z));
    }
    for (int32_t i = 0; i < 3; i++) {
        yard_send(scene, &def, at(-4, (float)i - 1.0f), at(8, (float)i - 1.0f));
    }
    expect_all_through(scene, 50.0f, 1);
    yard_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(thirty_from_each_side_get_over_one_ladder),
        cmocka_unit_test(every_vehicle_gets_through_a_door_from_both_sides),
        cmocka_unit_test(two_queues_pass_each_other_in_passages_for_one),
        cmocka_unit_test(links_side_by_side_and_with_a_common_end_are_shared_out),
        cmocka_unit_test(two_whose_ways_lead_past_each_others_link_both_get_their_turn),
        cmocka_unit_test(a_group_jumps_from_pillar_to_pillar),
        cmocka_unit_test(a_group_whose_goal_is_the_far_end_makes_room_for_its_last),
        cmocka_unit_test(those_who_come_first_go_first),
        cmocka_unit_test(idle_agents_on_both_ends_step_aside_and_stay_there),
        cmocka_unit_test(an_idle_agent_in_a_corner_beside_either_end_comes_out_of_it),
        cmocka_unit_test(one_who_cannot_leave_the_far_end_is_waited_for_or_gone_round),
        cmocka_unit_test(the_far_end_stays_free_while_a_stream_passes_over_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
