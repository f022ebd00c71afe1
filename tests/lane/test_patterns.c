// The usual patterns of an endless runner and of traffic, each in many sizes.
#include "race.h"

#include "base/maths.h"

static void add_train(race *run, float lane, double distance, float speed) {
    block train = *add_barrier(run, lane, distance, distance + 20.0);
    remove_block(run, &run->blocks[run->block_count - 1]);
    train.velocity = (cas_vec3){0.0f, 0.0f, speed};
    add_block(run, train);
}

TEST(a_runner_crosses_before_a_barrier_shuts_it_in_with_an_oncoming_train) {
    for (int32_t i = 0; i < 24; i++) {
        race *run = race_create((race_options){.casts = i == 1});
        cas_runner_def def = runner_def(i < 12 ? 15.0f : 24.0f, 0);
        int32_t lane = 2 - i % 2 * 2;
        float train_speed = 15.0f + 10.0f * (float)(i / 2 % 3);
        double meeting = i / 6 % 2 ? 250.0 : 100.0;
        add_at_speed(run, &def, lane, 0.0);
        add_barrier(run, 1, 60.0, meeting + 20.0);
        add_train(run, (float)lane, meeting * (double)(1.0f + train_speed / def.max_speed), -train_speed);
        race_run(run, 20.0f);
        expect_clean_past(run, 19.0 * (double)def.max_speed);
    }
}

TEST(a_runner_waits_beside_the_only_way_until_a_train_has_come_out_of_it) {
    race *run = race_straight(2);
    cas_runner_def def = runner_def(15.0f, 0);
    add_at_speed(run, &def, 0, 0.0);
    add_barrier(run, 1, 60.0, 120.0);
    add_train(run, 0.0f, 200.0, -15.0f);
    race_run(run, 25.0f);
    expect_clean_past(run, 130.0);
}

TEST(a_runner_looks_to_the_end_of_a_corridor_before_it_goes_in) {
    const double depths[] = {60.0, 61.0, 200.0, 1500.0};
    for (int32_t i = 0; i < 3 * COUNT_OF(depths); i++) {
        double end = 100.0 + depths[i / 3];
        race *run = race_create((race_options){.casts = i == 0});
        cas_runner_def def = i % 3 == 2 ? car_def(12.0f) : runner_def(10.0f, 0);
        def.skill = i % 3 == 1 ? 0.0f : 1.0f;
        add_at_speed(run, &def, 2, 0.0);
        add_barrier(run, 1, 100.0, end);
        add_barrier(run, 2, end - 1.0, end);
        race_run(run, 15.0f);
        assert_int_equal(run->racers[0].state.lane, 0);
        expect_clean_past(run, 105.0);
    }
}

TEST(a_second_swipe_turns_a_change_back_at_once) {
    for (int32_t i = 0; i < 3 * 18; i++) {
        race *run = race_straight(3);
        cas_runner_def def = i % 3 == 2 ? car_def(10.0f) : runner_def(10.0f, 0);
        def.flags |= CAS_RUNNER_KEEP_LANE;
        def.max_side_accel = i % 3 == 1 ? 60.0f : def.max_side_accel;
        const racer *who = add_at_speed(run, &def, 1, 0.0);
        assert_int_equal(order(run, who, CAS_ORDER_LEFT), CAS_REFUSAL_NONE);
        for (int32_t frames = i / 3 * (i % 3 == 2 ? 7 : 1); frames > 0; frames--) {
            race_step(run, STEP);
        }
        assert_int_equal(order(run, who, CAS_ORDER_RIGHT), CAS_REFUSAL_NONE);
        for (int32_t step = 0; step < 300; step++) {
            float before = who->state.lane_position;
            race_step(run, STEP);
            assert_near(who->state.lane_position, 0.5, 0.5);
            assert_true(i % 3 != 0 || who->state.lane_position >= before);
        }
        assert_near(who->state.lane_position, 1.0, 0.0);
        expect_clean_past(run, 49.0);
    }
}

TEST(a_refusal_says_why) {
    race *run = race_straight(4);
    cas_runner_def def = athlete_def(10.0f, CAS_RUNNER_KEEP_LANE);
    def.slide.reach = 0.0f;
    const racer *who = add_at_speed(run, &def, 0, 0.0);
    const racer *other = add_at_speed(run, &def, 1, 0.0);
    add_barrier(run, 2, 1.0, 3.0);
    assert_int_equal(order(run, who, CAS_ORDER_LEFT), CAS_REFUSAL_NO_LANE);
    assert_int_equal(order(run, who, CAS_ORDER_RIGHT), CAS_REFUSAL_CHARACTER);
    assert_int_equal(order(run, other, CAS_ORDER_RIGHT), CAS_REFUSAL_OBSTACLE);
    assert_int_equal(order(run, who, CAS_ORDER_SLIDE), CAS_REFUSAL_UNABLE);
    assert_int_equal(order(run, who, CAS_ORDER_JUMP), CAS_REFUSAL_NONE);
    assert_int_equal(order(run, who, CAS_ORDER_JUMP), CAS_REFUSAL_BUSY);
    race_run(run, 1.0f);

    // The way back shuts while it changes.
    assert_int_equal(order(run, other, CAS_ORDER_RIGHT), CAS_REFUSAL_NONE);
    race_run(run, 0.25f);
    assert_int_equal(order(run, other, CAS_ORDER_RIGHT), CAS_REFUSAL_BUSY);
    add_barrier(run, 1, other->state.distance + 2.0, other->state.distance + 3.0);
    assert_int_equal(order(run, other, CAS_ORDER_LEFT), CAS_REFUSAL_OBSTACLE);
    race_run(run, 1.0f);
    expect_clean_past(run, 22.0);
}

TEST(level_runners_who_strongly_prefer_each_others_lane_swap) {
    for (int32_t i = 0; i < 12; i++) {
        race *run = race_straight(2);
        float speed = 6.0f + 2.0f * (float)(i - i % 3);
        cas_runner_def def = i % 3 == 0 ? runner_def(speed, 0) : car_def(speed);
        def = i % 3 == 2 ? bus_def(speed) : def;
        def.lane_preference = 1.0f;
        for (int32_t lane = 0; lane < 2; lane++) {
            def.preferred_lane = 1 - lane;
            add_at_speed(run, &def, lane, 0.0);
        }
        race_run(run, i % 3 == 0 ? 5.0f : 25.0f);
        for (int32_t lane = 0; lane < 2; lane++) {
            assert_near(run->racers[lane].state.lane_position, 1 - lane, 0.0);
            assert_int_equal(run->racers[lane].events[CAS_RUNNER_EVENT_CHANGE_BEGUN], 1);
        }
        expect_clean_past(run, 0.7 * (double)(speed * run->time));
    }
}

// The gap at which a runner settles behind a player at 60 m/s, who then brakes as hard as the game said that it might.
static double follow_player(float mover_brake, float time_gap) {
    race *run = race_straight(1);
    cas_runner_def def = runner_def(70.0f, 0);
    def.mover_brake = mover_brake;
    def.time_gap = time_gap;
    const racer *who = add_racer(run, &def, 0, 0.0);
    block *player = add_ball(run, 0.0f, 10.0, 0.5f, 60.0f, 0.0f);
    race_run(run, 70.0f);
    double gap = (double)player->center.z - who->state.distance - 1.0;
    for (int32_t step = 0; step < 600; step++) {
        player->velocity.z = maxf(player->velocity.z - (mover_brake > 0.0f ? mover_brake : 1e6f) * STEP, 1e-6f);
        race_step(run, STEP);
    }
    expect_clean_past(run, 4000.0);
    return gap;
}

TEST(the_game_can_state_how_a_player_brakes_and_a_time_gap) {
    assert_near(follow_player(0.0f, 0.0f), 3600.0 / 28.0 + 6.0, 1.0);
    assert_near(follow_player(14.0f, 0.0f), 6.0, 1.0);
    assert_near(follow_player(14.0f, 0.5f), 6.0 + 30.0, 1.0);
    assert_near(follow_player(28.0f, 0.0f), 3600.0 / 56.0 + 6.0, 1.0);
}

static float slowest_in_slalom(float speed, double spacing, float step) {
    race *run = race_straight(2);
    cas_runner_def def = runner_def(speed, 0);
    const racer *who = add_at_speed(run, &def, 0, 0.0);
    for (int32_t row = 0; row < 20; row++) {
        add_barrier(run, (float)(row % 2), 60.0 + spacing * row, 61.0 + spacing * row);
    }
    float slowest = speed;
    while (run->time < 40.0f && who->state.distance < 61.0 + 20.0 * spacing) {
        race_step(run, step);
        slowest = minf(slowest, who->state.speed);
    }
    expect_clean_past(run, 61.0 + 20.0 * spacing);
    return slowest;
}

TEST(a_slalom_is_run_at_the_speed_from_which_a_runner_can_stop_in_the_next_lane) {
    const float steps[] = {1.0f / 240.0f, STEP, 0.1f};
    for (int32_t i = 0; i < COUNT_OF(steps); i++) {
        assert_at_least(slowest_in_slalom(25.0f, 14.0, steps[i]), i < 2 ? 24.5 : 21.0);
        assert_at_least(slowest_in_slalom(30.0f, 22.0, steps[i]), 29.5);
        assert_at_least(slowest_in_slalom(15.0f, 9.0, steps[i]), i < 2 ? 14.5 : 12.0);
    }
}

// Eight cars meet a barrier or a light, and returns the hardest that any of them brakes.
static float meet_red_light(cas_runner_def def, bool barrier) {
    race *run = race_straight(3);
    for (int32_t lane = 0; lane < 3 && barrier; lane++) {
        add_barrier(run, (float)lane, 100.0, 101.0);
    }
    add_zone(run, barrier ? CAS_ZONE_SPEED_SCALE : CAS_ZONE_STOP_LINE, CAS_ANY_LANE, 100.0, 0.0f, 1.0f);
    for (int32_t i = 0; i < 8; i++) {
        add_at_speed(run, &def, i % 3, -11.0 * i);
    }
    float hardest = 0.0f;
    for (int32_t step = 0; step < 1800; step++) {
        race_step(run, STEP);
        for (int32_t i = 0; i < 8; i++) {
            hardest = maxf(hardest, run->racers[i].state.brake * def.max_brake);
        }
    }
    for (const racer *who = run->racers; who < run->racers + 8; who++) {
        assert_int_equal(who->events[CAS_RUNNER_EVENT_CHANGE_BEGUN], 0);
        assert_near(who->state.speed, 0.0, 0.0);
        assert_at_most(who->state.distance, 100.0 - 0.5 * (double)def.length);
    }
    expect_clean_past(run, 75.0);
    return hardest;
}

TEST(cars_keep_their_lanes_and_brake_gently_for_a_red_light) {
    cas_runner_def car = car_def(14.0f);
    car.comfort_brake = 2.0f;
    car.time_gap = 1.0f;
    assert_at_most(meet_red_light(runner_def(15.0f, 0), true), 0.26 * 14.0);
    assert_at_most(meet_red_light(car, true), 2.05);
    assert_at_most(meet_red_light(car, false), 2.05);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_runner_crosses_before_a_barrier_shuts_it_in_with_an_oncoming_train),
        cmocka_unit_test(a_runner_waits_beside_the_only_way_until_a_train_has_come_out_of_it),
        cmocka_unit_test(a_runner_looks_to_the_end_of_a_corridor_before_it_goes_in),
        cmocka_unit_test(a_second_swipe_turns_a_change_back_at_once),
        cmocka_unit_test(a_refusal_says_why),
        cmocka_unit_test(level_runners_who_strongly_prefer_each_others_lane_swap),
        cmocka_unit_test(the_game_can_state_how_a_player_brakes_and_a_time_gap),
        cmocka_unit_test(a_slalom_is_run_at_the_speed_from_which_a_runner_can_stop_in_the_next_lane),
        cmocka_unit_test(cars_keep_their_lanes_and_brake_gently_for_a_red_light),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
