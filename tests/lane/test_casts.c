// Sensing through the game's cast function. The promise and the scenes of the planner try it too.
#include "race.h"

#include <pthread.h>

TEST(planning_keeps_near_the_budget_and_everyone_gets_a_turn) {
    int64_t most[2] = {0, 0};
    const int32_t budgets[] = {100, 1000000};
    for (int32_t i = 0; i < 2; i++) {
        cas_track_def def = track_def(3);
        def.cast_budget = budgets[i];
        race *run = race_create((race_options){.track = &def, .casts = true});
        for (int32_t row = 0; row < 100; row++) {
            add_racer(run, NULL, 1, 100.0 * row);
            add_barrier(run, 1, 100.0 * row + 30.0, 100.0 * row + 32.0);
        }
        for (int32_t step = 0; step < 360; step++) {
            run->casts = 0;
            race_step(run, STEP);
            most[i] = step < 30 && run->casts > most[i] ? run->casts : most[i];
        }
        for (int32_t row = 0; row < 100; row++) {
            assert_at_least(run->racers[row].state.distance, 100.0 * row + 45.0);
        }
        assert_at_least(run->clearance, 0.0);
        race_destroy(run);
    }
    // The budget, the plan that crosses it, and one cast of the guard for each runner.
    assert_at_most(most[0], 100 + 100 + 100);
    assert_at_least(most[1], 2000);
}

typedef struct listener {
    pthread_t stepping_thread;
    int32_t requests;
    cas_cast_reply reply;
} listener;

static void listen_in(void *context, const cas_cast_request *requests, cas_cast_reply *replies, int32_t count) {
    listener *game = context;
    assert_true(pthread_equal(pthread_self(), game->stepping_thread));
    for (int32_t i = 0; i < count; i++, game->requests++) {
        assert_int_equal(requests[i].user_data, 77);
        assert_int_equal(requests[i].mask, 5);
        assert_near(requests[i].origin.y, 0.3, 1e-6);
        assert_near(requests[i].height, 1.7, 1e-6);
        assert_near(requests[i].direction.z, 1.0, 1e-6);
        assert_at_least(requests[i].radius, 0.49);
        replies[i] = game->reply;
    }
}

// Returns how far the first of many runners gets in a second, when every cast has the same reply.
static double run_with_reply(cas_cast_reply reply, int32_t runner_count) {
    int32_t threads = 3;
    cas_host host = test_threaded_host(&threads);
    listener game = {pthread_self(), 0, reply};
    cas_world_def world_def;
    assert_ok(cas_world_def_init(&world_def, sizeof world_def));
    world_def.host = &host;
    world_def.cast = listen_in;
    world_def.cast_context = &game;
    cas_world *world;
    cas_track *track;
    assert_ok(cas_world_create(&world_def, &world, NULL));
    assert_ok(cas_track_create(world, NULL, &track, NULL));
    cas_runner_def def = runner_def(10.0f, 0);
    def.user_data = 77;
    def.collider_mask = 5;
    cas_runner_id id = {0, 0};
    for (int32_t i = runner_count - 1; i >= 0; i--) {
        assert_ok(cas_runner_add(track, &def, 1, 10.0 * i, &id, NULL));
    }
    for (int32_t step = 0; step < 10; step++) {
        assert_ok(cas_track_step(track, 0.1f));
    }
    cas_runner_state state;
    assert_ok(cas_runner_get_state(track, id, &state, sizeof state));
    assert_at_least(game.requests, 10 * runner_count);
    cas_track_destroy(track);
    cas_world_destroy(world);
    return state.distance;
}

TEST(requests_describe_the_runner_and_come_on_the_stepping_thread) {
    assert_near(run_with_reply((cas_cast_reply){.kind = CAS_HIT_NONE, .distance = 0.0f}, 600), 3.0, 1e-3);
}

TEST(a_reply_that_makes_no_sense_counts_as_a_wall) {
    assert_near(run_with_reply((cas_cast_reply){.kind = CAS_HIT_SURFACE, .distance = NAN}, 1), 0.0, 0.0);
    assert_near(run_with_reply((cas_cast_reply){.kind = 99, .distance = -1.0f}, 1), 0.0, 0.0);
}

TEST(a_thin_rail_between_lanes_is_not_crossed) {
    for (int32_t casts = 0; casts < 2; casts++) {
        cas_track_def def = track_def(2);
        race *run = race_create((race_options){.track = &def, .casts = casts});
        add_block(run, (block){{0.1f, 1.0f, 0.0f}, {0.0f, 0.0f, 1.0f}, .half_length = 60.0f, .half_width = 0.005f});
        add_barrier(run, 0, 40.0, 41.0);
        const racer *who = add_racer(run, NULL, 0, 0.0);
        race_run(run, 8.0f);
        assert_int_equal(who->state.activity, CAS_ACTIVITY_BLOCKED);
        assert_int_equal(who->state.lane, 0);
        race_destroy(run);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(planning_keeps_near_the_budget_and_everyone_gets_a_turn),
        cmocka_unit_test(requests_describe_the_runner_and_come_on_the_stepping_thread),
        cmocka_unit_test(a_reply_that_makes_no_sense_counts_as_a_wall),
        cmocka_unit_test(a_thin_rail_between_lanes_is_not_crossed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
