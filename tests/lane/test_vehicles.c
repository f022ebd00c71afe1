// Lengths, smooth motion, grip and traffic.

#include "race.h"

#include "base/maths.h"

// The extremes of a runner's motion, as a game would find them from its poses.
typedef struct ride {
    float side_accel;
    float yaw_step; // Of the yaw rate, from one step to the next.
    float slip;     // The angle between its heading and its velocity.
    float slowest;
} ride;

static float angle_between(cas_vec3 a, cas_vec3 b) {
    return atan2f(a.x * b.z - a.z * b.x, a.x * b.x + a.z * b.z);
}

static ride watch_ride(race *run, const racer *who, float seconds) {
    ride most = {.slowest = FLT_MAX};
    float yaw_rate = 0.0f;
    for (int32_t step = 0; step < (int32_t)(seconds / STEP); step++) {
        cas_runner_state before = who->state;
        race_step(run, STEP);
        cas_vec3 gained = v3_sub(who->state.velocity, before.velocity);
        float rate = angle_between(before.forward, who->state.forward) / STEP;
        most.side_accel =
            maxf(most.side_accel, fabsf(gained.x * before.forward.z - gained.z * before.forward.x) / STEP);
        most.yaw_step = maxf(most.yaw_step, fabsf(rate - yaw_rate));
        most.slip =
            maxf(most.slip, fabsf(angle_between(v3_add(before.forward, who->state.forward), who->state.velocity)));
        most.slowest = minf(most.slowest, who->state.speed);
        yaw_rate = rate;
    }
    return most;
}

static race *hairpin_race(int32_t lanes, float radius, float smoothing) {
    cas_vec3 points[HAIRPIN_POINTS];
    cas_track_def def = track_def(lanes);
    make_hairpin(&def, points, 120.0f, radius);
    def.smoothing = smoothing;
    return race_create((race_options){.track = &def});
}

TEST(a_change_keeps_to_its_sideways_acceleration_and_the_heading_follows_the_velocity) {
    for (int32_t i = 0; i < 6; i++) {
        race *run = race_straight(2);
        cas_runner_def def = car_def(8.0f + 4.0f * (float)(i - i % 2));
        def.flags = i % 2 ? def.flags : CAS_RUNNER_FACE_VELOCITY;
        const racer *who = add_at_speed(run, &def, 0, 0.0);
        assert_int_equal(order(run, who, CAS_ORDER_RIGHT), CAS_REFUSAL_NONE);
        ride most = watch_ride(run, who, 3.0f);
        assert_near(most.side_accel, 3.9, 0.12);
        assert_at_most(most.yaw_step, 0.04);
        assert_at_most(most.slip, 1e-3);
        assert_near(who->state.lane_position, 1.0, 0.0);
        expect_clean_past(run, 23.0);
    }
}

TEST(a_car_pulls_out_from_rest_by_rolling_and_never_slides) {
    for (int32_t bus = 0; bus < 2; bus++) {
        race *run = race_straight(2);
        cas_runner_def def = bus ? bus_def(10.0f) : car_def(10.0f);
        cas_runner_def paused = def;
        paused.flags |= CAS_RUNNER_PAUSED;
        racer *who = add_racer(run, &paused, 0, 0.0);
        add_barrier(run, 0, 2.0 * (double)def.length + 8.0, 40.0);
        assert_int_equal(order(run, who, CAS_ORDER_RIGHT), CAS_REFUSAL_UNABLE);
        set_racer(run, who, def);
        assert_at_most(watch_ride(run, who, 12.0f).slip, bus ? 0.12 : 0.02);
        expect_clean_past(run, 60.0);
    }
}

TEST(buses_queue_nose_to_tail_on_a_straight_and_in_a_bend) {
    for (int32_t curved = 0; curved < 2; curved++) {
        race *run = curved ? hairpin_race(1, 15.0f, 6.0f) : race_straight(1);
        cas_runner_def def = bus_def(12.0f);
        add_zone(run, CAS_ZONE_STOP_LINE, CAS_ANY_LANE, 170.0, 0.0f, 0.0f);
        for (int32_t i = 0; i < 6; i++) {
            add_racer(run, &def, 0, 100.0 - 20.0 * i);
        }
        race_run(run, 40.0f);
        for (int32_t i = 1; i < 6; i++) {
            assert_near(run->racers[i - 1].state.distance - run->racers[i].state.distance, 15.3, 0.3);
        }
        expect_clean_past(run, 85.0);
    }
}

TEST(buses_run_abreast_on_a_straight_and_take_a_hairpin_one_after_the_other) {
    race *run = hairpin_race(2, 12.0f, 6.0f);
    cas_runner_def def = bus_def(8.0f);
    def.flags |= CAS_RUNNER_KEEP_LANE;
    add_at_speed(run, &def, 0, 0.0);
    add_at_speed(run, &def, 1, 0.0);
    race_run(run, 8.0f);
    assert_near(run->racers[0].state.distance, 64.0, 0.01);
    assert_near(run->racers[1].state.distance, 64.0, 0.01);
    race_run(run, 25.0f);
    expect_clean_past(run, 220.0);
}

TEST(a_kart_brakes_for_a_hairpin_and_takes_it_at_its_grip_with_no_step_in_its_yaw_rate) {
    for (int32_t i = 0; i < 3; i++) {
        float radius = 10.0f + 8.0f * (float)i;
        race *run = hairpin_race(1, radius, 6.0f);
        cas_runner_def def = runner_def(25.0f, CAS_RUNNER_FACE_VELOCITY);
        def.grip = 9.0f;
        ride most = watch_ride(run, add_at_speed(run, &def, 0, 0.0), 14.0f);
        assert_near(most.slowest, sqrtf(9.0f * radius), 0.4);
        assert_near(most.side_accel, 9.0, 0.5);
        assert_at_most(most.yaw_step, 0.06);
        assert_at_most(most.slip, 5e-3);
        expect_clean_past(run, 220.0);
    }
}

TEST(a_kart_takes_the_inside_of_a_hairpin_and_is_quicker_for_it) {
    double reached[2];
    for (int32_t keeps = 0; keeps < 2; keeps++) {
        race *run = hairpin_race(3, 14.0f, 6.0f);
        cas_runner_def def = car_def(20.0f);
        def.flags |= keeps ? CAS_RUNNER_KEEP_LANE : 0;
        def.grip = def.max_side_accel = 9.0f;
        const racer *who = add_at_speed(run, &def, 2, 0.0);
        while (who->state.distance < 140.0 && run->time < 20.0f) {
            race_step(run, STEP);
        }
        assert_int_equal(who->state.lane, keeps ? 2 : 0);
        race_run(run, 16.0f - run->time);
        reached[keeps] = who->state.distance;
        expect_clean_past(run, 200.0);
    }
    assert_at_least(reached[0], reached[1] + 2.0);
}

TEST(a_queue_starts_one_car_after_another_and_settles_at_its_time_gap) {
    race *run = race_straight(1);
    cas_runner_def def = car_def(12.0f);
    def.time_gap = 1.2f;
    def.comfort_brake = 2.5f;
    cas_zone_id light = add_zone(run, CAS_ZONE_STOP_LINE, CAS_ANY_LANE, 60.0, 0.0f, 0.0f);
    for (int32_t i = 0; i < 6; i++) {
        add_racer(run, &def, 0, -10.0 * i);
        def.max_speed = 15.0f;
    }
    race_run(run, 30.0f);
    assert_int_equal(run->racers[0].state.activity, CAS_ACTIVITY_YIELDING);
    assert_int_equal(run->racers[0].state.cause, CAS_CAUSE_ORDER);
    assert_ok(cas_zone_remove(run->track, light));
    float last_start = -1.0f;
    for (int32_t i = 0; i < 6; i++) {
        while (run->racers[i].state.speed < 1.0f && run->time < 60.0f) {
            race_step(run, STEP);
        }
        assert_at_least(run->time, last_start + 0.3f);
        last_start = run->time;
    }
    race_run(run, 60.0f);
    for (int32_t i = 1; i < 6; i++) {
        assert_near(run->racers[i - 1].state.distance - run->racers[i].state.distance, 4.5 + 2.25 + 12.0 * 1.3, 0.2);
    }
    expect_clean_past(run, 600.0);
}

TEST(a_car_overtakes_a_bus_and_both_go_round_a_parked_one) {
    race *run = race_straight(2);
    cas_runner_def car = car_def(20.0f);
    cas_runner_def bus = bus_def(10.0f);
    car.time_gap = bus.time_gap = 1.0f;
    car.comfort_brake = bus.comfort_brake = 2.5f;
    const racer *fast = add_at_speed(run, &car, 1, 0.0);
    const racer *slow = add_at_speed(run, &bus, 1, 100.0);
    bus.flags |= CAS_RUNNER_PAUSED;
    add_racer(run, &bus, 1, 320.0);
    race_run(run, 30.0f);
    assert_at_least(fast->state.distance, 590.0);
    assert_at_least(slow->state.distance, 390.0);
    expect_clean_past(run, 320.0);
}

TEST(smoothing_keeps_straights_in_place_and_is_refused_where_it_cannot_work) {
    const cas_vec3 corner[] = {{0, 0, 0}, {0, 0, 100}, {100, 0, 100}};
    cas_track_def def = track_def(2);
    def.points = corner;
    def.point_count = COUNT_OF(corner);
    def.smoothing = 15.0f;
    race *run = race_create((race_options){.track = &def});
    double length;
    cas_pose pose;
    assert_ok(cas_track_get_length(run->track, &length));
    assert_ok(cas_track_get_pose(run->track, 0.5f, 80.0, &pose));
    assert_near(v3_length(v3_sub(pose.position, (cas_vec3){0, 0, 80})), 0.0, 1e-4);
    assert_ok(cas_track_get_pose(run->track, 0.5f, length, &pose));
    assert_near(v3_length(v3_sub(pose.position, corner[2])), 0.0, 1e-4);
    assert_ok(cas_track_get_pose(run->track, 0.5f, 0.5 * length, &pose));
    assert_near(v3_length(v3_sub(pose.position, (cas_vec3){2.5f, 0, 97.5f})), 0.0, 0.15);

    const float bad[] = {1e-3f, 2.0f, 51.0f};
    for (int32_t i = 0; i < COUNT_OF(bad); i++) {
        cas_track *track;
        cas_error error;
        def.smoothing = bad[i];
        assert_int_equal(cas_track_create(run->world, &def, &track, &error),
                         i == 1 ? CAS_ERROR_MISMATCH : CAS_ERROR_RANGE);
        assert_int_equal(error.index, i == 1 ? 1 : -1);
    }
    race_destroy(run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_change_keeps_to_its_sideways_acceleration_and_the_heading_follows_the_velocity),
        cmocka_unit_test(a_car_pulls_out_from_rest_by_rolling_and_never_slides),
        cmocka_unit_test(buses_queue_nose_to_tail_on_a_straight_and_in_a_bend),
        cmocka_unit_test(buses_run_abreast_on_a_straight_and_take_a_hairpin_one_after_the_other),
        cmocka_unit_test(a_kart_brakes_for_a_hairpin_and_takes_it_at_its_grip_with_no_step_in_its_yaw_rate),
        cmocka_unit_test(a_kart_takes_the_inside_of_a_hairpin_and_is_quicker_for_it),
        cmocka_unit_test(a_queue_starts_one_car_after_another_and_settles_at_its_time_gap),
        cmocka_unit_test(a_car_overtakes_a_bus_and_both_go_round_a_parked_one),
        cmocka_unit_test(smoothing_keeps_straights_in_place_and_is_refused_where_it_cannot_work),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
