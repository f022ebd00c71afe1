// The classic rule: its moves, its two published failures, and the planner in the same scenes.
#include "race.h"

static int32_t rule(int32_t lane, int32_t lane_count, uint32_t hits) {
    int32_t next = -1;
    assert_ok(cas_lane_classic_rule(lane, lane_count, hits, &next));
    return next;
}

TEST(the_rule_gives_the_papers_move_for_every_lane_and_every_set_of_hits) {
    // By hits: none, left, centre, left and centre, right, left and right, centre and right, all.
    const int32_t moves[3][8] = {{0, 0, 1, 1, 0, 0, 1, 1}, {1, 1, 2, 2, 1, 1, 0, 1}, {2, 2, 1, 1, 2, 2, 1, 1}};
    for (uint32_t hits = 0; hits < 8; hits++) {
        for (int32_t lane = 0; lane < 3; lane++) {
            assert_int_equal(rule(lane, 3, hits), moves[lane][hits]);
        }
        assert_int_equal(rule(0, 1, hits), 0);
        assert_int_equal(rule(7, CAS_MAX_LANES, hits), moves[1][hits] + 6);
    }
}

static racer *add_running(race *run, float speed, uint32_t flags, int32_t lane, double distance) {
    cas_runner_def def = runner_def(speed, flags);
    racer *who = add_racer(run, &def, lane, distance);
    assert_ok(cas_runner_teleport(run->track, who->id, lane, distance, speed));
    return who;
}

static void expect_jump(bool casts, int32_t from, int32_t also_blocked, int32_t to) {
    race *run = race_create((race_options){.casts = casts});
    const racer *who = add_running(run, 10.0f, CAS_RUNNER_CLASSIC, from, 0.0);
    add_barrier(run, (float)from, 20.1, 22.0);
    add_barrier(run, (float)also_blocked, 20.1, 22.0);
    while (who->state.lane == from && run->time < 3.0f) {
        race_step(run, STEP);
    }
    // The ray first reaches the obstacle from 15.1, and the step of the jump runs on at full speed.
    assert_near(who->state.distance, 15.1 + 0.25, 0.09);
    assert_near(who->state.lane_position, to, 0.0);
    assert_int_equal(who->events[CAS_RUNNER_EVENT_CHANGE_ENDED], 1);
    race_run(run, 2.0f);
    assert_near(who->state.distance, 10.0f * run->time, 1e-3);
    assert_false(who->touched);
    race_destroy(run);
}

TEST(a_classic_runner_jumps_at_once_from_each_lane_when_its_ray_hits) {
    for (int32_t casts = 0; casts < 2; casts++) {
        expect_jump(casts, 0, 0, 1);
        expect_jump(casts, 2, 2, 1);
        expect_jump(casts, 1, 1, 2);
        expect_jump(casts, 1, 2, 0);
    }
}

TEST(its_rays_see_players_and_other_runners) {
    race *run = race_straight(3);
    const racer *who = add_running(run, 10.0f, CAS_RUNNER_CLASSIC, 1, 0.0);
    add_running(run, 5.0f, CAS_RUNNER_KEEP_LANE, 1, 8.0);
    add_ball(run, 2.0f, 7.0, 0.5f, 5.0f, 0.0f);
    race_run(run, 0.4f);
    cas_stroke rays[3];
    int32_t count;
    assert_ok(cas_runner_draw(run->track, who->id, rays, 3, &count));
    assert_int_equal(count, 3);
    assert_int_equal(rays[1].kind, CAS_STROKE_SENSOR);
    assert_int_equal(rays[2].kind, CAS_STROKE_SENSOR_HIT);
    race_run(run, 2.0f);
    assert_int_equal(who->state.lane, 0);
    assert_at_least(run->clearance, 0.0);
    race_destroy(run);
}

TEST(with_no_free_side_it_stays_and_runs_into_the_obstacle) {
    race *run = race_straight(3);
    const racer *who = add_running(run, 10.0f, CAS_RUNNER_CLASSIC, 1, 0.0);
    for (int32_t lane = 0; lane < 3; lane++) {
        add_barrier(run, (float)lane, 10.0, 11.0);
    }
    race_run(run, 2.0f);
    assert_int_equal(who->events[CAS_RUNNER_EVENT_CHANGE_BEGUN], 0);
    assert_int_equal(who->events[CAS_RUNNER_EVENT_HIT], 1);
    assert_near(who->state.distance, 20.0, 1e-3);
    race_destroy(run);
}

// Two runners in one lane. The one behind comes within range of the other while it is level with a barrier.
static race *close_jump(uint32_t flags) {
    race *run = race_straight(3);
    add_running(run, 10.0f, flags, 1, 0.0);
    add_running(run, 7.0f, flags, 1, 11.5);
    add_barrier(run, 2, 19.5, 23.0);
    race_run(run, 6.0f);
    return run;
}

TEST(first_failure_it_jumps_so_close_to_an_obstacle_that_its_ray_misses_it) {
    race *run = close_jump(CAS_RUNNER_CLASSIC);
    const racer *who = &run->racers[0];
    assert_int_equal(who->events[CAS_RUNNER_EVENT_CHANGE_BEGUN], 1);
    assert_int_equal(who->state.lane, 2);
    assert_true(who->touched);
    assert_memory_equal(&who->last[CAS_RUNNER_EVENT_HIT].collider, &run->blocks[0].id, sizeof(cas_collider_id));
    race_destroy(run);
}

// Two runners in one of two lanes. The one behind sees the other there, and a barrier in the other lane.
static race *two_blocked_lanes(uint32_t flags) {
    race *run = race_straight(2);
    add_running(run, 10.0f, flags, 0, 0.0);
    add_running(run, 10.0f, flags, 0, 3.0);
    add_barrier(run, 1, 4.5, 6.5);
    race_run(run, 3.0f);
    return run;
}

TEST(second_failure_it_flickers_between_two_blocked_lanes) {
    race *run = two_blocked_lanes(CAS_RUNNER_CLASSIC);
    assert_at_least(run->racers[0].events[CAS_RUNNER_EVENT_CHANGE_BEGUN], 25);
    assert_true(run->racers[0].touched);
    race_destroy(run);
}

TEST(the_planner_passes_both_scenes) {
    race *runs[] = {close_jump(0), two_blocked_lanes(0)};
    for (int32_t i = 0; i < 2; i++) {
        assert_at_least(runs[i]->clearance, 0.0);
        assert_at_most(runs[i]->racers[0].events[CAS_RUNNER_EVENT_CHANGE_BEGUN], 1);
        assert_at_least(runs[i]->racers[0].state.distance, 9.9f * runs[i]->time);
        race_destroy(runs[i]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_rule_gives_the_papers_move_for_every_lane_and_every_set_of_hits),
        cmocka_unit_test(a_classic_runner_jumps_at_once_from_each_lane_when_its_ray_hits),
        cmocka_unit_test(its_rays_see_players_and_other_runners),
        cmocka_unit_test(with_no_free_side_it_stays_and_runs_into_the_obstacle),
        cmocka_unit_test(first_failure_it_jumps_so_close_to_an_obstacle_that_its_ray_misses_it),
        cmocka_unit_test(second_failure_it_flickers_between_two_blocked_lanes),
        cmocka_unit_test(the_planner_passes_both_scenes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
