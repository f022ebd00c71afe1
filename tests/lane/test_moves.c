// Jumps and slides.
#include "race.h"

#include "base/maths.h"

static void add_row(race *run, double at, float bottom, float top) {
    for (int32_t lane = 0; lane < run->def.lane_count; lane++) {
        add_bar(run, (float)lane, at, at + 0.3, bottom, top);
    }
}

TEST(hurdles_and_beams_are_cleared_without_slowing) {
    for (int32_t i = 0; i < 8; i++) {
        race *run = race_create((race_options){.casts = i % 2});
        cas_runner_def def = athlete_def(6.0f + 3.0f * (float)(i - i % 2), 0);
        const racer *who = add_at_speed(run, &def, 1, 0.0);
        for (int32_t row = 0; row < 4; row++) {
            add_row(run, (double)def.max_speed * (4.0 + 2.0 * row), row % 2 ? 1.2f : 0.0f, row % 2 ? 3.0f : 0.9f);
        }
        race_run(run, 12.0f);
        assert_int_equal(who->events[CAS_RUNNER_EVENT_MOVE_BEGUN], 4);
        assert_int_equal(who->events[CAS_RUNNER_EVENT_MOVE_ENDED], 4);
        assert_int_equal(who->last[CAS_RUNNER_EVENT_MOVE_ENDED].move, CAS_MOVE_SLIDE);
        assert_int_equal(who->events[CAS_RUNNER_EVENT_CHANGE_BEGUN], 0);
        expect_clean_past(run, 11.99 * (double)def.max_speed);
    }
}

TEST(a_jump_is_announced_as_it_begins_and_follows_a_parabola_for_its_duration) {
    race *run = race_straight(1);
    cas_runner_def def = athlete_def(10.0f, 0);
    const racer *who = add_at_speed(run, &def, 0, 0.0);
    add_row(run, 29.85, 0.0f, 0.8f);
    while (who->events[CAS_RUNNER_EVENT_MOVE_BEGUN] == 0 && run->time < 5.0f) {
        assert_near(who->state.jump_height, 0.0, 0.0);
        race_step(run, STEP);
    }
    assert_near(who->state.distance, 30.0 - 3.5, 0.2);
    assert_int_equal(who->last[CAS_RUNNER_EVENT_MOVE_BEGUN].move, CAS_MOVE_JUMP);
    while (who->events[CAS_RUNNER_EVENT_MOVE_ENDED] == 0 && run->time < 5.0f) {
        double from_top = (who->state.distance - 30.0) / 3.5;
        float height = who->state.position.y;
        assert_int_equal(who->state.move, CAS_MOVE_JUMP);
        assert_near(who->state.jump_height, 1.5 * (1.0 - from_top * from_top), 1e-3);
        assert_near(height, who->state.jump_height, 1e-6);
        race_step(run, STEP);
        assert_near(who->state.velocity.y * STEP, who->state.position.y - height, 1e-5);
    }
    assert_near(who->state.distance, 30.0 + 3.5, 0.2);
    expect_clean_past(run, 33.0);
}

TEST(the_cost_decides_between_a_jump_and_a_change) {
    for (int32_t cheap = 0; cheap < 2; cheap++) {
        race *run = race_straight(2);
        cas_runner_def def = athlete_def(10.0f, 0);
        def.jump.cost = cheap ? 0.0f : 0.5f;
        const racer *who = add_at_speed(run, &def, 0, 0.0);
        add_bar(run, 0.0f, 40.0, 40.3, 0.0f, 0.8f);
        race_run(run, 6.0f);
        assert_int_equal(who->events[CAS_RUNNER_EVENT_MOVE_BEGUN], cheap);
        assert_int_equal(who->events[CAS_RUNNER_EVENT_CHANGE_BEGUN], !cheap);
        expect_clean_past(run, 59.9);
    }
}

TEST(what_is_too_high_too_long_too_low_or_under_a_roof_blocks) {
    for (int32_t i = 0; i < 5; i++) {
        race *run = race_straight(1);
        cas_runner_def def = athlete_def(10.0f, 0);
        const racer *who = add_racer(run, &def, 0, 0.0);
        add_bar(run, 0.0f, 20.0, i == 1 ? 27.0 : 20.3, i == 2 ? 0.9f : 0.0f, i == 0 || i == 2 ? 1.55f : 0.8f);
        if (i == 3) {
            add_bar(run, 0.0f, 10.0, 30.0, 2.5f, 3.0f);
        } else if (i == 4) {
            add_barrier(run, 0.0f, 21.6, 23.0);
        }
        race_run(run, 8.0f);
        assert_int_equal(who->state.activity, CAS_ACTIVITY_BLOCKED);
        assert_int_equal(who->events[CAS_RUNNER_EVENT_MOVE_BEGUN], 0);
        expect_clean_past(run, 15.0);
    }
}

TEST(a_whole_field_clears_close_hurdles_in_one_jump_and_lands_between_others) {
    for (int32_t i = 0; i < 12; i++) {
        race *run = race_straight(1 + i % 2);
        for (int32_t row = 0; row < (i < 3 ? 2 : 5); row++) {
            add_row(run, 20.0 + (i < 3 ? 0.8 + 0.9 * i : 1.5 + i) * row, 0.0f, 0.7f);
        }
        for (int32_t place = 0; place < 8; place++) {
            cas_runner_def def = athlete_def(9.0f + 0.5f * (float)place, 0);
            add_racer(run, &def, place % run->def.lane_count, -1.5 * place);
        }
        race_run(run, 45.0f);
        expect_clean_past(run, 100.0);
    }
}

TEST(a_runner_on_the_heels_of_another_takes_a_hurdle_at_speed_even_if_that_one_then_stops) {
    for (int32_t frames = 240; frames < 340; frames += 4) {
        race *run = race_straight(1);
        cas_runner_def def = athlete_def(10.0f, 0);
        racer *leader = add_at_speed(run, &def, 0, 3.0);
        const racer *follower = add_at_speed(run, &def, 0, 0.0);
        add_row(run, 50.0, 0.0f, 0.8f);
        race_run(run, (float)frames * STEP);
        assert_at_least(follower->state.speed, 9.9);
        def.flags |= CAS_RUNNER_PAUSED;
        set_racer(run, leader, def);
        race_run(run, 3.0f);
        assert_int_equal(follower->events[CAS_RUNNER_EVENT_MOVE_ENDED], follower->events[CAS_RUNNER_EVENT_MOVE_BEGUN]);
        expect_clean_past(run, 40.0);
    }
}

TEST(a_player_clears_a_hurdle_whenever_the_order_comes_and_stops_with_a_run_up_if_none_does) {
    for (int32_t frames = 225; frames < 420; frames += 5) {
        race *run = race_straight(1);
        cas_runner_def def = athlete_def(10.0f, CAS_RUNNER_KEEP_LANE);
        const racer *who = add_at_speed(run, &def, 0, 0.0);
        add_row(run, 45.0, 0.0f, 0.8f);
        race_run(run, (float)frames * STEP);
        assert_int_equal(who->events[CAS_RUNNER_EVENT_MOVE_BEGUN], 0);
        assert_true(frames < 400 || who->state.activity == CAS_ACTIVITY_BLOCKED);
        assert_int_equal(order(run, who, CAS_ORDER_JUMP), CAS_REFUSAL_NONE);
        race_run(run, 3.0f);
        assert_int_equal(who->events[CAS_RUNNER_EVENT_MOVE_ENDED], 1);
        expect_clean_past(run, 55.0);
    }
}

TEST(a_players_kart_jumps_from_where_it_waits_and_lands_before_it_brakes_for_a_wall) {
    for (int32_t from_rest = 0; from_rest < 2; from_rest++) {
        race *run = race_straight(1);
        cas_runner_def def = athlete_def(10.0f, CAS_RUNNER_KEEP_LANE | CAS_RUNNER_WHEELED);
        def.length = 3.0f;
        def.jump.duration = 1.0f;
        const racer *who = add_at_speed(run, &def, 0, 0.0);
        add_row(run, 45.0, 0.0f, 0.5f);
        add_barrier(run, 0, 58.0, 59.0);
        race_run(run, from_rest ? 8.0f : 2.7f);
        assert_int_equal(order(run, who, CAS_ORDER_JUMP), CAS_REFUSAL_NONE);
        race_run(run, 5.0f);
        expect_clean_past(run, 47.0);
    }
}

TEST(a_runner_does_not_stand_for_good_to_spare_itself_costly_jumps) {
    race *run = race_straight(2);
    cas_runner_def def = athlete_def(20.0f, 0);
    def.jump.cost = 3.0f;
    def.skill = 0.0f;
    add_racer(run, &def, 0, 0.0);
    add_barrier(run, 0, 10.0, 11.0);
    add_bar(run, 1.0f, 10.0, 10.3, 0.0f, 0.6f);
    for (int32_t row = 1; row <= 3; row++) {
        add_row(run, 10.0 + 25.0 * row, 0.0f, 0.6f);
    }
    race_run(run, 20.0f);
    expect_clean_past(run, 100.0);
}

TEST(a_move_over_nothing_takes_its_time_and_is_refused_under_a_roof) {
    race *run = race_straight(1);
    cas_runner_def def = athlete_def(10.0f, CAS_RUNNER_KEEP_LANE);
    const racer *who = add_racer(run, &def, 0, 0.0);
    add_bar(run, 0.0f, 12.0, 30.0, 2.2f, 3.0f);
    assert_int_equal(order(run, who, CAS_ORDER_JUMP), CAS_REFUSAL_NONE);
    race_run(run, 0.35f);
    assert_near(who->state.jump_height, 1.5, 1e-4);
    race_run(run, 1.5f);
    assert_int_equal(order(run, who, CAS_ORDER_JUMP), CAS_REFUSAL_OBSTACLE);
    assert_int_equal(order(run, who, CAS_ORDER_SLIDE), CAS_REFUSAL_NONE);
    race_run(run, 0.35f);
    assert_near(who->state.body_height, 1.0, 1e-6);
    assert_near(who->state.move_progress, 0.5, 1e-4);
    expect_clean_past(run, 10.0);
}

TEST(a_change_of_speed_takes_effect_at_once_and_a_jump_or_change_goes_on) {
    race *run = race_straight(2);
    cas_runner_def def = athlete_def(10.0f, CAS_RUNNER_KEEP_LANE);
    const racer *who = add_at_speed(run, &def, 0, 0.0);
    add_row(run, 3.5, 0.0f, 0.8f);
    assert_int_equal(order(run, who, CAS_ORDER_JUMP), CAS_REFUSAL_NONE);
    race_run(run, 0.2f);
    assert_ok(cas_runner_set_speed(run->track, who->id, 2.0f));
    race_run(run, 0.1f);
    assert_near(who->state.speed, 2.6, 1e-4);
    race_run(run, 2.0f);
    assert_int_equal(order(run, who, CAS_ORDER_RIGHT), CAS_REFUSAL_NONE);
    race_run(run, 0.1f);
    assert_ok(cas_runner_set_speed(run->track, who->id, 20.0f));
    race_run(run, 0.25f);
    assert_near(who->state.speed, 20.0 - 14.0 * 0.25, 1e-3);
    assert_near(who->state.lane_position, 1.0, 0.0);
    expect_clean_past(run, 15.0);
}

TEST(a_runner_who_makes_mistakes_trips_on_some_hurdles) {
    race *run = race_straight(1);
    cas_runner_def def = athlete_def(10.0f, CAS_RUNNER_MISTAKES);
    def.skill = 0.2f;
    const racer *who = add_racer(run, &def, 0, 0.0);
    for (int32_t row = 1; row <= 40; row++) {
        add_row(run, 20.0 * row, 0.0f, 0.8f);
    }
    race_run(run, 110.0f);
    assert_near(who->events[CAS_RUNNER_EVENT_HIT], 16, 8);
    assert_int_equal(who->events[CAS_RUNNER_EVENT_HIT] + who->events[CAS_RUNNER_EVENT_MOVE_ENDED], 40);
    race_destroy(run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hurdles_and_beams_are_cleared_without_slowing),
        cmocka_unit_test(a_jump_is_announced_as_it_begins_and_follows_a_parabola_for_its_duration),
        cmocka_unit_test(the_cost_decides_between_a_jump_and_a_change),
        cmocka_unit_test(what_is_too_high_too_long_too_low_or_under_a_roof_blocks),
        cmocka_unit_test(a_whole_field_clears_close_hurdles_in_one_jump_and_lands_between_others),
        cmocka_unit_test(a_runner_on_the_heels_of_another_takes_a_hurdle_at_speed_even_if_that_one_then_stops),
        cmocka_unit_test(a_player_clears_a_hurdle_whenever_the_order_comes_and_stops_with_a_run_up_if_none_does),
        cmocka_unit_test(a_players_kart_jumps_from_where_it_waits_and_lands_before_it_brakes_for_a_wall),
        cmocka_unit_test(a_runner_does_not_stand_for_good_to_spare_itself_costly_jumps),
        cmocka_unit_test(a_move_over_nothing_takes_its_time_and_is_refused_under_a_roof),
        cmocka_unit_test(a_change_of_speed_takes_effect_at_once_and_a_jump_or_change_goes_on),
        cmocka_unit_test(a_runner_who_makes_mistakes_trips_on_some_hurdles),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
