// Large groups at one goal, at doors and in streets.
#include "yard.h"

#define STEP 0.04f

// Runs until all have arrived, at a longer step than a frame. Returns how many have.
static int32_t run_to_arrival(yard *scene, float seconds) {
    int32_t arrived = 0;
    while (arrived < scene->count && scene->time < seconds) {
        yard_step(scene, STEP);
        arrived = 0;
        for (int32_t i = 0; i < scene->count; i++) {
            arrived += scene->arrived_at[i] > 0.0f;
        }
    }
    return arrived;
}

// Along z = 0, with its door at x = 0.
static void add_wall_with_door(yard *scene, float half_length, float door) {
    yard_add_box(scene, -half_length, -0.1f, -0.5f * door, 0.1f);
    yard_add_box(scene, 0.5f * door, -0.1f, half_length, 0.1f);
}

// Walkers in rows of ten, a metre apart, from `near` on away from z = 0.
static void send_rows(yard *scene, int32_t count, float near, cas_vec3 goal) {
    cas_agent_def def = vehicle_def(CAS_VEHICLE_WALKER);
    def.arrive_radius = scene->leave_on_arrival ? 1.5f : def.arrive_radius;
    for (int32_t i = 0; i < count; i++) {
        int32_t row = i / 10;
        yard_send(scene, &def, at((float)(i % 10) - 4.5f, near + copysignf((float)row, near)), goal);
    }
}

static void expect_rest(yard *scene) {
    yard_run(scene, 8.0f);
    for (int32_t i = 0; i < scene->count; i++) {
        assert_near(speed_of(&scene->states[i]), 0.0f, 0.0f);
        assert_int_equal(scene->states[i].activity, CAS_ACTIVITY_ARRIVED);
    }
    assert_clean(scene);
}

TEST(a_group_packs_tightly_round_its_goal) {
    yard *scene = yard_create(NULL, NULL);
    send_rows(scene, 100, -12.0f, at(0, 0));
    assert_int_equal(run_to_arrival(scene, 80.0f), 100);
    expect_rest(scene);
    for (int32_t i = 0; i < scene->count; i++) { // The tightest packing of all reaches to 4.1 m.
        assert_at_most(distance_between(scene->states[i].position, at(0, 0)), 6.0f);
    }
    yard_destroy(scene);
}

TEST(a_whole_group_gets_into_the_room_where_its_goal_is) {
    skip_if_scaled_down();
    const float depths[] = {6.0f, 4.5f};
    for (int32_t kind = 0; kind < COUNT_OF(depths); kind++) {
        yard *scene = yard_create(NULL, NULL);
        yard_remove_block(scene, yard_add_room(scene, -10, 0, 10, 20));
        add_wall_with_door(scene, 10.0f, 1.2f);
        send_rows(scene, 100, -3.0f, at(0, depths[kind]));
        assert_int_equal(run_to_arrival(scene, 300.0f), 100);
        expect_rest(scene);
        for (int32_t i = 0; i < scene->count; i++) {
            assert_at_least(scene->states[i].position.z, 0.0f);
        }
        yard_destroy(scene);
    }
}

// How many get in before the door is blocked is a matter of chance. The room holds 27.
TEST(a_group_that_does_not_fit_fills_the_room_and_rests_outside_it) {
    const int32_t runs = test_is_scaled_down() ? 1 : 4;
    int32_t inside = 0;
    for (int32_t run = 0; run < runs; run++) {
        yard *scene = yard_create(NULL, NULL);
        yard_remove_block(scene, yard_add_room(scene, -2.2f, 0, 2.2f, 4.4f));
        add_wall_with_door(scene, 2.2f, 1.2f);
        send_rows(scene, 50, -3.0f - 0.3f * (float)run, at(0, 2.2f));
        assert_int_equal(run_to_arrival(scene, 300.0f), 50);
        expect_rest(scene);
        for (int32_t i = 0; i < scene->count; i++) {
            inside += scene->states[i].position.z > 0.0f && fabsf(scene->states[i].position.x) < 2.2f;
        }
        yard_destroy(scene);
    }
    assert_in_range(inside, 8 + 12 * (runs - 1), 27 * runs);
}

TEST(one_who_has_fled_from_a_place_is_not_taken_to_have_arrived_there) {
    yard *scene = yard_create(NULL, NULL);
    cas_agent_def def = vehicle_def(CAS_VEHICLE_WALKER);
    yard_add_box(scene, -60.0f, 0.9f, 10.0f, 1.1f);
    yard_add_box(scene, -60.0f, -1.1f, 10.0f, -0.9f);
    yard_place(scene, &def, at(-2, 0), at(-1, 0));
    assert_ok(cas_agent_set_goal(scene->crowd, scene->ids[0], cas_goal_flee(at(0, 0), 20.0f)));
    assert_int_equal(yard_run_to_arrival(scene, 20.0f), 1);
    yard_send(scene, &def, at(-30, 0), at(0, 0));
    assert_int_equal(yard_run_to_arrival(scene, 40.0f), 2);
    assert_at_most(distance_between(scene->states[1].position, at(0, 0)), def.arrive_radius);
    assert_clean(scene);
    yard_destroy(scene);
}

TEST(two_crowds_pass_a_narrow_door_in_batches) {
    skip_if_scaled_down();
    yard *scene = yard_create(NULL, NULL);
    scene->leave_on_arrival = true;
    add_wall_with_door(scene, 200.0f, 1.2f);
    send_rows(scene, 100, -3.0f, at(0, 16));
    send_rows(scene, 100, 3.0f, at(0, -16));
    bool through[200] = {false};
    int32_t changes = 0;
    bool last = false;
    while (scene->events[CAS_AGENT_EVENT_ARRIVED] < 200 && scene->time < 500.0f) {
        yard_step(scene, STEP);
        for (int32_t i = 0; i < 200; i++) {
            bool north = i < 100;
            if (!through[i] && scene->states[i].position.z * (north ? 1.0f : -1.0f) > 1.0f) {
                through[i] = true;
                changes += north != last;
                last = north;
            }
        }
    }
    assert_int_equal(scene->events[CAS_AGENT_EVENT_ARRIVED], 200);
    assert_in_range(changes, 4, 40); // Neither side is kept waiting for the whole of the other.
    assert_clean(scene);
    yard_destroy(scene);
}

TEST(those_who_wait_at_a_door_follow_a_new_order_at_once) {
    yard *scene = yard_create(NULL, NULL);
    scene->leave_on_arrival = true;
    add_wall_with_door(scene, 200.0f, 1.2f);
    send_rows(scene, 50, -1.0f, at(0, 16));
    cas_agent_def def = vehicle_def(CAS_VEHICLE_WALKER);
    const cas_agent_state *late = &scene->states[yard_send(scene, &def, at(0, 8), at(0, -16))];
    while (scene->time < 20.0f && (speed_of(late) > 0.0f || scene->time < 3.0f)) {
        yard_step(scene, STEP);
    }
    assert_int_equal(late->activity, CAS_ACTIVITY_YIELDING);
    cas_vec3 away = at(10, late->position.z + 2.0f);
    assert_ok(cas_agent_set_goal(scene->crowd, late->id, cas_goal_arrive(away)));
    yard_run(scene, 12.0f);
    assert_true(scene->arrived_at[50] > 0.0f);
    yard_destroy(scene);
}

// Two doors in a wall, the second this far along it. Counts those who take that one, and those who change their minds
// more than once. Returns the mean time of arrival.
static float run_through_two_doors(float apart, int32_t *takers, int32_t *ditherers) {
    yard *scene = yard_create(NULL, NULL);
    scene->leave_on_arrival = true;
    yard_add_box(scene, -400.0f, -0.1f, -0.6f, 0.1f);
    yard_add_box(scene, 0.6f, -0.1f, apart - 0.6f, 0.1f);
    yard_add_box(scene, apart + 0.6f, -0.1f, 400.0f, 0.1f);
    send_rows(scene, 80, -4.0f, at(0, 10));
    int32_t doors[80] = {0};
    int32_t changes[80] = {0};
    while (scene->events[CAS_AGENT_EVENT_ARRIVED] < 80 && scene->time < 300.0f) {
        yard_step(scene, STEP);
        for (int32_t i = 0; i < 80; i++) {
            cas_path path;
            cas_vec3 corners[8];
            assert_ok(cas_agent_get_path(scene->crowd, scene->ids[i], &path, corners, COUNT_OF(corners)));
            for (int32_t corner = 1; corner < path.corner_count && corner < COUNT_OF(corners); corner++) {
                if (corners[corner - 1].z < 0.0f && corners[corner].z >= 0.0f) {
                    cas_vec3 from = corners[corner - 1];
                    float x = from.x + (corners[corner].x - from.x) * from.z / (from.z - corners[corner].z);
                    int32_t door = x > 0.5f * apart ? 2 : 1;
                    changes[i] += doors[i] != 0 && door != doors[i];
                    doors[i] = door;
                }
            }
        }
    }
    float seconds = 0.0f;
    *takers = 0;
    *ditherers = 0;
    for (int32_t i = 0; i < 80; i++) {
        seconds += scene->arrived_at[i] / 80.0f;
        *takers += doors[i] == 2;
        *ditherers += changes[i] > 1;
    }
    assert_int_equal(scene->events[CAS_AGENT_EVENT_ARRIVED], 80);
    assert_clean(scene);
    yard_destroy(scene);
    return seconds;
}

TEST(some_of_a_jam_take_another_door_if_that_is_quicker) {
    int32_t takers;
    int32_t ditherers;
    float one_door = run_through_two_doors(150.0f, &takers, &ditherers);
    assert_int_equal(takers, 0);
    const float distances[] = {8.0f, 12.0f};
    for (int32_t kind = 0; kind < COUNT_OF(distances); kind++) {
        assert_at_most(run_through_two_doors(distances[kind], &takers, &ditherers), 0.95f * one_door);
        assert_in_range(takers, 15, 55);
        assert_in_range(ditherers, 0, 2);
    }
}

TEST(a_heap_at_one_point_comes_apart) {
    const int32_t counts[] = {2, 10, 100};
    for (int32_t kind = 0; kind < 2 * COUNT_OF(counts); kind++) {
        yard *scene = yard_create(NULL, NULL);
        cas_agent_def def = vehicle_def(CAS_VEHICLE_WALKER);
        for (int32_t i = 0; i < counts[kind / 2]; i++) {
            yard_place(scene, &def, at(0, 0), at(0, 1));
            if (kind % 2 == 1) {
                assert_ok(cas_agent_set_goal(scene->crowd, scene->ids[i], cas_goal_arrive(at(0, 3))));
            }
        }
        yard_run(scene, 15.0f);
        scene->least_gap = INFINITY;
        yard_run(scene, 2.0f);
        assert_at_least(scene->least_gap, -0.02f);
        yard_destroy(scene);
    }
}

TEST(an_agent_that_its_neighbors_have_stopped_says_so) {
    yard *scene = yard_create(NULL, NULL);
    scene->leave_on_arrival = true;
    add_wall_with_door(scene, 200.0f, 1.2f);
    send_rows(scene, 30, -3.0f, at(0, 12));
    send_rows(scene, 30, 3.0f, at(0, -12));
    float stood[60] = {0.0f};
    int32_t standing = 0;
    int32_t yielding = 0;
    while (scene->time < 40.0f) {
        yard_step(scene, STEP);
        for (int32_t i = 0; i < scene->count; i++) {
            const cas_agent_state *state = &scene->states[i];
            stood[i] = speed_of(state) < 0.05f && scene->arrived_at[i] == 0.0f ? stood[i] + STEP : 0.0f;
            standing += stood[i] > 0.6f;
            yielding +=
                stood[i] > 0.6f && state->activity == CAS_ACTIVITY_YIELDING && state->cause == CAS_CAUSE_CHARACTER;
        }
    }
    assert_at_least((float)standing, 1000.0f);
    assert_at_least((float)yielding, 0.97f * (float)standing);
    yard_destroy(scene);
}

TEST(an_agent_that_a_wall_has_stopped_says_so) {
    yard *scene = yard_create(NULL, NULL);
    cas_agent_def def = vehicle_def(CAS_VEHICLE_WALKER);
    yard_add_room(scene, -3, -3, 3, 3);
    def.flags = CAS_AGENT_NO_BRAIN;
    yard_place(scene, &def, at(0, 0), at(1, 0));
    assert_ok(cas_agent_set_goal(scene->crowd, scene->ids[0], cas_goal_velocity(at(1.5f, 0))));
    def.flags = 0;
    yard_place(scene, &def, at(-1, -1), at(1, 0));
    assert_ok(cas_agent_set_goal(scene->crowd, scene->ids[1], cas_goal_velocity(at(-1, -1))));
    yard_run(scene, 5.0f);
    while (scene->time < 25.0f) {
        yard_step(scene, FRAME);
        for (int32_t i = 0; i < scene->count; i++) {
            assert_int_equal(scene->states[i].activity, CAS_ACTIVITY_BLOCKED);
            assert_int_equal(scene->states[i].cause, CAS_CAUSE_OBSTACLE);
        }
    }
    yard_destroy(scene);
}

TEST(cars_that_meet_in_a_street_get_past_each_other) {
    const float widths[] = {5.8f, 6.5f, 8.0f};
    for (int32_t kind = 0; kind < 2 * COUNT_OF(widths); kind++) {
        yard *scene = yard_create(NULL, NULL);
        cas_agent_def def = vehicle_def(CAS_VEHICLE_CAR);
        float half = 0.5f * widths[kind / 2];
        scene->leave_on_arrival = true;
        yard_add_box(scene, -300.0f, half, 300.0f, half + 1.0f);
        yard_add_box(scene, -300.0f, -half - 1.0f, 300.0f, -half);
        for (int32_t i = 0; i < (kind % 2 == 0 ? 1 : 4); i++) {
            yard_send(scene, &def, at(-20.0f - 8.0f * (float)i, 0), at(70, 0));
            yard_send(scene, &def, at(20.0f + 8.0f * (float)i, 0), at(-70, 0));
        }
        assert_int_equal(yard_run_to_arrival(scene, 60.0f), scene->count);
        assert_clean(scene);
        yard_destroy(scene);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_group_packs_tightly_round_its_goal),
        cmocka_unit_test(a_whole_group_gets_into_the_room_where_its_goal_is),
        cmocka_unit_test(a_group_that_does_not_fit_fills_the_room_and_rests_outside_it),
        cmocka_unit_test(one_who_has_fled_from_a_place_is_not_taken_to_have_arrived_there),
        cmocka_unit_test(two_crowds_pass_a_narrow_door_in_batches),
        cmocka_unit_test(those_who_wait_at_a_door_follow_a_new_order_at_once),
        cmocka_unit_test(some_of_a_jam_take_another_door_if_that_is_quicker),
        cmocka_unit_test(a_heap_at_one_point_comes_apart),
        cmocka_unit_test(an_agent_that_its_neighbors_have_stopped_says_so),
        cmocka_unit_test(an_agent_that_a_wall_has_stopped_says_so),
        cmocka_unit_test(cars_that_meet_in_a_street_get_past_each_other),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
