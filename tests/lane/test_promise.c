// The promise of no contact, on random races and on long ones.
#include "race.h"

#include "base/maths.h"
#include "base/random.h"

#include <stdlib.h>

#define TRIALS 24 // Of each kind. CAS_LANE_TRIALS in the environment asks for more.
#define MAX_POINTS 400

typedef struct trial {
    bool curved;
    bool casts;
    bool litter;  // Obstacles of any size anywhere, which may leave no way through.
    bool meddles; // The game gives orders and changes options.
    uint32_t flags;
} trial;

// From 1/240 to 1/10 s, and often at either end.
static float random_step(uint64_t *random) {
    return clampf(random_between(random, -0.03f, 0.13f), 1.0f / 240.0f, 0.1f);
}

// An open line that winds and climbs, with short segments or long ones.
static void wander(cas_track_def *def, cas_vec3 *points, uint64_t *random) {
    float half_width = 0.5f * (float)def->lane_count * def->lane_width;
    float length = random_below(random, 2) ? random_between(random, 1.0f, 4.0f) : random_between(random, 10.0f, 40.0f);
    float most_turn = minf(0.5f * length / (half_width + 3.0f), 0.7f);
    float heading = 0.0f;
    float turn = 0.0f;
    points[0] = (cas_vec3){0.0f, 0.0f, 0.0f};
    for (int32_t i = 1; i < MAX_POINTS; i++) {
        turn = random_between(random, 0.0f, 20.0f) < length ? random_between(random, -most_turn, most_turn) : turn;
        heading = clampf(heading + turn, -1.2f, 1.2f);
        vec2 way = cas_direction_of(heading);
        points[i] = v3_step(points[i - 1], (cas_vec3){way.y, 0.0f, way.x}, length);
    }
    def->points = points;
    def->point_count = MAX_POINTS;
}

static void add_litter(race *run, uint64_t *random) {
    for (int32_t count = 6 * run->def.lane_count; count > 0; count--) {
        float lane = random_between(random, -1.0f, (float)run->def.lane_count);
        block *ball = add_ball(run, lane, (double)random_between(random, 15.0f, 250.0f),
                               random_between(random, 0.02f, 2.0f), 0.0f, 0.0f);
        if (random_below(random, 2)) {
            vec2 axis = cas_direction_of(random_between(random, 0.0f, CAS_PI));
            block box = {.center = ball->center, .axis = {axis.y, 0.0f, axis.x}};
            box.half_length = random_between(random, 0.01f, 5.0f);
            box.half_width = random_between(random, 0.01f, 0.8f);
            remove_block(run, ball);
            add_block(run, box);
        }
    }
}

static void add_field(race *run, uint64_t *random, uint32_t flags) {
    int32_t lanes = run->def.lane_count;
    for (int32_t i = 0, count = 2 + random_below(random, 3 * lanes); i < count; i++) {
        cas_runner_def def = runner_def(random_between(random, 5.0f, 25.0f), random_below(random, 2) ? flags : 0);
        def.radius = random_between(random, 0.2f, 1.45f);
        def.max_accel = random_between(random, 3.0f, 20.0f);
        def.max_brake = random_between(random, 5.0f, 40.0f);
        def.max_side_speed = random_between(random, 2.0f, 20.0f);
        def.skill = minf(random_between(random, 0.0f, 2.0f), 1.0f);
        int32_t row = i / lanes;
        add_racer(run, &def, i % lanes, -4.0 - 7.0 * row);
    }
}

static void meddle(race *run, uint64_t *random) {
    racer *who = &run->racers[random_below(random, run->racer_count)];
    int32_t lane = who->state.lane + 2 * random_below(random, 2) - 1;
    int32_t accepted;
    if (lane >= 0 && lane < run->def.lane_count) {
        assert_ok(cas_runner_change_lane(run->track, who->id, lane, &accepted));
    }
    if (random_below(random, 10) == 0) {
        cas_runner_def def = who->def;
        def.max_speed = random_between(random, 0.0f, 30.0f);
        def.flags = (uint32_t)(random_below(random, 5) == 0 ? CAS_RUNNER_PAUSED
                                                            : random_below(random, 2) * CAS_RUNNER_KEEP_LANE);
        def.preferred_lane = random_below(random, run->def.lane_count + 1) - 1;
        set_racer(run, who, def);
    }
}

static void step_within_limits(race *run, float seconds) {
    cas_runner_state before[4 * CAS_MAX_LANES] = {0};
    for (int32_t i = 0; i < run->racer_count; i++) {
        before[i] = run->racers[i].state;
    }
    race_step(run, seconds);
    for (int32_t i = 0; i < run->racer_count; i++) {
        const racer *who = &run->racers[i];
        assert_at_most(who->state.speed - before[i].speed, who->def.max_accel * seconds + 1e-5f);
        assert_at_most(before[i].speed - who->state.speed, who->def.max_brake * seconds + 1e-5f);
        assert_at_most(fabsf(who->state.lane_position - before[i].lane_position) * 3.0f,
                       who->def.max_side_speed * seconds + 1e-3f);
        assert_at_least(who->state.distance, before[i].distance - 1e-3);
    }
}

static void run_trial(trial kind, uint64_t seed) {
    uint64_t random = random_stream(seed, 0);
    cas_vec3 points[MAX_POINTS];
    cas_track_def def = track_def(1 + random_below(&random, seed % 8 == 0 ? CAS_MAX_LANES : 5));
    def.finish = 260.0;
    if (kind.curved) {
        wander(&def, points, &random);
    }
    race *run = race_create((race_options){.track = &def, .casts = kind.casts});
    if (kind.litter) {
        add_litter(run, &random);
    } else {
        add_hurdles(run, &random, 15.0, 250.0, kind.curved ? 20.0f : 8.0f);
    }
    add_field(run, &random, kind.flags);
    bool must_finish = !kind.litter && !kind.meddles;
    int32_t finished = 0;
    while (finished < run->racer_count && run->time < (must_finish ? 900.0f : 30.0f)) {
        if (kind.meddles) {
            meddle(run, &random);
        }
        step_within_limits(run, random_step(&random));
        finished = 0;
        for (const racer *who = run->racers; who < run->racers + run->racer_count; who++) {
            finished += who->events[CAS_RUNNER_EVENT_FINISH];
            if (who->touched || who->events[CAS_RUNNER_EVENT_HIT] > 0) {
                fail_msg("seed %d: runner %d touches at %g s, clearance %g", (int)seed, (int)who->id.index,
                         (double)run->time, (double)run->clearance);
            }
        }
    }
    if (must_finish && finished < run->racer_count) {
        fail_msg("seed %d: only %d of %d finish", (int)seed, (int)finished, (int)run->racer_count);
    }
    race_destroy(run);
}

static void run_trials(trial kind) {
    const char *asked = getenv("CAS_LANE_TRIALS");
    uint64_t trials = asked ? strtoull(asked, NULL, 10) : TRIALS;
    for (uint64_t seed = 1; seed <= trials; seed++) {
        run_trial(kind, seed);
    }
}

TEST(everyone_finishes_random_hurdles_untouched) {
    run_trials((trial){.curved = false});
}

TEST(everyone_finishes_random_curved_tracks_untouched) {
    run_trials((trial){.curved = true});
}

TEST(everyone_finishes_untouched_when_the_game_moves_some) {
    run_trials((trial){.curved = true, .flags = CAS_RUNNER_HOST_MOVES});
}

TEST(everyone_finishes_untouched_through_the_games_casts) {
    run_trials((trial){.curved = true, .casts = true});
}

TEST(nobody_touches_litter_whatever_the_game_orders) {
    run_trials((trial){.litter = true, .meddles = true});
}

TEST(nobody_touches_litter_on_curves) {
    run_trials((trial){.curved = true, .litter = true, .meddles = true});
}

TEST(nobody_touches_litter_that_only_casts_show) {
    run_trials((trial){.curved = true, .casts = true, .litter = true, .meddles = true});
}

TEST(a_closed_track_that_curves_and_climbs_is_lapped_untouched_without_allocating) {
    test_memory memory = {0};
    cas_host host = test_counting_host(&memory);
    cas_vec3 points[200];
    cas_track_def def = track_def(4);
    make_circuit(&def, points, COUNT_OF(points), 60.0f, 3.0f);
    race *run = race_create((race_options){.track = &def, .host = &host});
    double length;
    uint64_t random = 5;
    assert_ok(cas_track_get_length(run->track, &length));
    add_hurdles(run, &random, 10.0, length - 50.0, 15.0f);
    for (int32_t i = 0; i < 24; i++) {
        cas_runner_def runner = runner_def(7.0f + 0.4f * (float)i, 0);
        add_racer(run, &runner, i % 4, -1.5 * i);
    }
    int64_t allocations = memory.allocations;
    while (run->time < 400.0f) {
        race_step(run, random_step(&random));
    }
    assert_int_equal(memory.allocations, allocations);
    assert_at_least(run->clearance, 0.0);
    for (const racer *who = run->racers; who < run->racers + run->racer_count; who++) {
        assert_at_least(who->state.lap, 4);
        assert_int_equal(who->state.lap, (int32_t)(who->state.distance / length));
        assert_int_equal(who->events[CAS_RUNNER_EVENT_LAP], who->state.lap);
    }
    assert_at_least(run->racers[23].state.distance - run->racers[0].state.distance, length);
    race_destroy(run);
}

// Brings the last runner back to the origin, and removes what everyone has passed.
static void shift_back(race *run, float last) {
    cas_vec3 offset = {0.0f, 0.0f, -last};
    assert_ok(cas_world_shift(run->world, offset));
    assert_ok(cas_track_shift(run->track, offset));
    for (block *shape = run->blocks; shape < run->blocks + run->block_count; shape++) {
        shape->center.z -= last;
        if (shape->id.generation != 0 && shape->center.z < -5.0f) {
            remove_block(run, shape);
        }
    }
    race_refresh(run);
}

TEST(an_endless_run_of_100_km_is_untouched_and_its_memory_stays_flat) {
    test_memory memory = {0};
    cas_host host = test_counting_host(&memory);
    race *run = race_create((race_options){.host = &host});
    for (int32_t lane = 0; lane < 3; lane++) {
        add_racer(run, NULL, lane, 0.0);
    }
    uint64_t random = 9;
    double built = 20.0;
    int64_t early_bytes = 0;
    for (double last = 0.0; last < 100000.0 && run->time < 12000.0f;) {
        race_step(run, random_step(&random));
        const cas_runner_state *rear = &run->racers[0].state;
        double first = 0.0;
        for (int32_t i = 0; i < 3; i++) {
            rear = run->racers[i].state.distance < rear->distance ? &run->racers[i].state : rear;
            first = fmax(first, run->racers[i].state.distance);
        }
        last = rear->distance;
        if (first + 80.0 > built) {
            shift_back(run, rear->position.z);
            add_hurdles(run, &random, built, built + 90.0, 10.0f);
            built += 100.0;
        }
        early_bytes = last < 50000.0 ? memory.bytes : early_bytes;
    }
    assert_at_least(run->racers[0].state.distance, 100000.0);
    assert_at_most(run->racers[0].state.position.z, 500.0);
    assert_at_least(run->clearance, 0.0);
    assert_at_most(memory.bytes, early_bytes);
    race_destroy(run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(everyone_finishes_random_hurdles_untouched),
        cmocka_unit_test(everyone_finishes_random_curved_tracks_untouched),
        cmocka_unit_test(everyone_finishes_untouched_when_the_game_moves_some),
        cmocka_unit_test(everyone_finishes_untouched_through_the_games_casts),
        cmocka_unit_test(nobody_touches_litter_whatever_the_game_orders),
        cmocka_unit_test(nobody_touches_litter_on_curves),
        cmocka_unit_test(nobody_touches_litter_that_only_casts_show),
        cmocka_unit_test(a_closed_track_that_curves_and_climbs_is_lapped_untouched_without_allocating),
        cmocka_unit_test(an_endless_run_of_100_km_is_untouched_and_its_memory_stays_flat),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
