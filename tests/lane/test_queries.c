// Locating points, standings, and whether a stretch can be passed.
#include "race.h"

#include "base/maths.h"
#include "base/random.h"

#include <string.h>

TEST(locating_a_point_undoes_getting_a_pose) {
    // A figure of eight, whose crossing is a bridge.
    cas_vec3 points[120];
    for (int32_t i = 0; i < COUNT_OF(points); i++) {
        vec2 once = cas_direction_of(2.0f * CAS_PI * (float)i / 120.0f);
        points[i] = (cas_vec3){100.0f * once.y, 4.0f * once.x, 80.0f * once.x * once.y};
    }
    uint64_t random = 3;
    for (int32_t i = 0; i < 4; i++) {
        cas_track_def def = track_def(3);
        def.points = points;
        def.point_count = i > 1 ? COUNT_OF(points) : 40 * i;
        def.flags = i > 1 ? CAS_TRACK_CLOSED : 0;
        def.smoothing = i == 3 ? 8.0f : 0.0f;
        race *run = race_create((race_options){.track = &def});
        assert_ok(cas_track_shift(run->track, (cas_vec3){5.0f, 6.0f, 7.0f}));
        for (int32_t trial = 0; trial < 2000; trial++) {
            float lane = random_between(&random, -0.5f, 2.5f);
            double distance = (double)random_between(&random, 15.0f, i == 1 ? 150.0f : 500.0f);
            cas_pose pose;
            float found_lane;
            double found_distance;
            assert_ok(cas_track_get_pose(run->track, lane, distance, &pose));
            assert_ok(cas_track_locate(run->track, pose.position, &found_lane, &found_distance));
            assert_near(found_lane, lane, 1e-3);
            assert_near(found_distance, distance, 5e-3);
        }
        race_destroy(run);
    }
}

static void expect_standing(const race *run, const racer *who, int32_t rank, const racer *ahead) {
    cas_standing standing;
    assert_ok(cas_runner_get_standing(run->track, who->id, &standing));
    assert_int_equal(standing.rank, rank);
    assert_int_equal(standing.ahead.generation, ahead ? ahead->id.generation : 0);
    assert_int_equal(standing.ahead.index, ahead ? ahead->id.index : 0);
    assert_near(standing.gap, ahead ? ahead->state.distance - who->state.distance : 0.0, 0.0);
}

TEST(runners_rank_by_distance_and_then_by_when_they_finished) {
    cas_track_def track = track_def(3);
    track.finish = 50.0;
    race *run = race_create((race_options){.track = &track});
    cas_runner_def quick = runner_def(20.0f, 0);
    const racer *late = add_at_speed(run, &quick, 0, -50.4);
    const racer *last = add_at_speed(run, NULL, 1, -30.0);
    const racer *winner = add_at_speed(run, NULL, 2, -0.1);
    expect_standing(run, last, 2, winner);
    expect_standing(run, late, 3, last);
    // Both cross the line in one step, at the end of which the later is ahead.
    for (int32_t step = 0; step < 60; step++) {
        race_step(run, 0.1f);
    }
    expect_standing(run, winner, 1, NULL);
    expect_standing(run, late, 2, winner);
    expect_standing(run, last, 3, late);
    race_destroy(run);
}

enum { LANES = 3, CELLS = 1200 };
#define CELL 0.05 // Metres between the places that brute force tries.

// A body at an even speed on a straight track, tested against the blocks by plain geometry.
typedef struct trier {
    const race *run;
    cas_runner_def def;
    float speed;
    float grown; // Added to its size all round.
} trier;

static bool touches(const trier *body, float lane, double distance, float lift, float drop) {
    for (const block *at = body->run->blocks; at < body->run->blocks + body->run->block_count; at++) {
        float along = fabsf((float)distance - at->center.z) - at->half_length - 0.5f * body->def.length;
        float across = fabsf(3.0f * (1.0f - lane) - at->center.x) - at->half_width;
        bool level = at->center.y + at->half_height + body->grown > maxf(lift, body->def.step_height) &&
                     at->center.y - at->half_height - body->grown < body->def.height + lift - drop;
        if (along < 1.0f && level && hypotf(maxf(along, 0.0f), maxf(across, 0.0f)) < body->def.radius + body->grown) {
            return true;
        }
    }
    return false;
}

static double action_length(const trier *body, int32_t action) {
    return (double)(body->speed *
                    (action < CAS_ORDER_JUMP ? 3.0f / body->def.max_side_speed : body->def.jump.duration));
}

static bool action_is_clear(const trier *body, int32_t action, int32_t lane, double start) {
    for (int32_t i = 0; i <= 100 && start + 0.01 * i * action_length(body, action) <= CELLS * CELL; i++) {
        float share = 0.01f * (float)i;
        float aside = action < CAS_ORDER_JUMP ? (float)(2 * action - 1) * share : 0.0f;
        float lift = action == CAS_ORDER_JUMP ? 4.0f * body->def.jump.reach * share * (1.0f - share) : 0.0f;
        float drop =
            action == CAS_ORDER_SLIDE ? body->def.slide.reach * minf(minf(share, 1.0f - share) / 0.15f, 1.0f) : 0.0f;
        if (touches(body, (float)lane + aside, start + (double)share * action_length(body, action), lift, drop)) {
            return false;
        }
    }
    return true;
}

static bool brute_force_passes(const trier *body) {
    static bool reached[CELLS + 1][LANES];
    memset(reached, 0, sizeof reached);
    reached[0][1] = true;
    for (int32_t i = 0; i < CELLS * LANES; i++) {
        int32_t cell = i / LANES;
        int32_t lane = i % LANES;
        if (!reached[cell][lane] || touches(body, (float)lane, cell * CELL, 0.0f, 0.0f)) {
            continue;
        }
        reached[cell + 1][lane] = true;
        for (int32_t action = 0; action < (body->def.jump.reach > 0.0f ? 4 : 2); action++) {
            int32_t next = lane + (action < CAS_ORDER_JUMP ? 2 * action - 1 : 0);
            int32_t end = mini(cell + (int32_t)(action_length(body, action) / CELL + 0.5), CELLS);
            if (next >= 0 && next < LANES && !reached[end][next]) {
                reached[end][next] = action_is_clear(body, action, lane, cell * CELL);
            }
        }
    }
    return reached[CELLS][0] || reached[CELLS][1] || reached[CELLS][2];
}

static void expect_way_is_clear(const trier *body, const cas_passage *passage, const cas_passage_step *steps) {
    int32_t lane = passage->lane;
    double distance = 0.0;
    for (int32_t i = 0; i <= passage->step_count; i++) {
        double until = i < passage->step_count ? steps[i].distance : passage->reached;
        assert_at_least(until, fmin(distance - 1e-4, CELLS * CELL));
        for (int32_t cell = (int32_t)ceil(distance / CELL); cell * CELL < until; cell++) {
            assert_false(touches(body, (float)lane, cell * CELL, 0.0f, 0.0f));
        }
        if (i < passage->step_count) {
            assert_true(action_is_clear(body, steps[i].order, lane, until));
            distance = until + action_length(body, steps[i].order);
            lane = steps[i].lane;
        }
    }
}

TEST(a_stretch_is_passable_if_brute_force_finds_a_way_and_the_way_given_is_clear) {
    int32_t passable = 0;
    for (uint64_t seed = 0; seed < 120; seed++) {
        uint64_t random = random_stream(seed, 0);
        race *run = race_straight(LANES);
        for (int32_t i = 0; i < (seed % 2 ? 22 : 12); i++) {
            double at = (double)random_between(&random, 5.0f, 57.0f);
            int32_t kind = random_below(&random, 3);
            add_bar(run, (float)random_below(&random, LANES), at, at + (double)random_between(&random, 0.1f, 3.0f),
                    kind == 1 ? 1.3f : 0.0f, kind == 0 ? random_between(&random, 0.5f, 1.4f) : 5.0f);
        }
        trier body = {run, seed % 2 ? athlete_def(10.0f, 0) : runner_def(10.0f, 0),
                      random_between(&random, 5.0f, 25.0f), 0.0f};
        body.def.length = seed % 3 == 0 ? 1.5f : 0.0f;
        cas_passage passage;
        cas_passage_step steps[64];
        assert_ok(cas_track_find_passage(run->track, &body.def, &(cas_stretch){0.0, CELLS * CELL, body.speed, 1},
                                         &passage, steps, COUNT_OF(steps)));
        assert_at_most(passage.step_count, COUNT_OF(steps));
        assert_int_equal(passage.passable, passage.reached == CELLS * CELL);
        expect_way_is_clear(&body, &passage, steps);
        // It may miss only a way that leaves less than this to spare.
        body.grown = 0.15f;
        assert_true(passage.passable || !brute_force_passes(&body));
        passable += passage.passable;
        race_destroy(run);
    }
    assert_near(passable, 60, 35);
}

TEST(a_passage_depends_on_the_speed_and_the_lane_and_not_on_other_runners) {
    cas_vec3 points[HAIRPIN_POINTS];
    cas_track_def track = track_def(2);
    make_hairpin(&track, points, 20.0f, 30.0f);
    race *run = race_create((race_options){.track = &track});
    add_barrier(run, 0, 0.0, 1.0);
    add_barrier(run, 0, 40.0, 41.0);
    add_barrier(run, 1, 48.0, 49.0);
    add_racer(run, NULL, 1, 20.0);
    cas_passage passage;
    cas_passage_step step;
    assert_ok(
        cas_track_find_passage(run->track, NULL, &(cas_stretch){0.0, 100.0, 20.0f, CAS_ANY_LANE}, &passage, &step, 1));
    assert_true(passage.passable && passage.lane == 1 && passage.step_count == 1 && step.order == CAS_ORDER_LEFT);
    assert_ok(cas_track_find_passage(run->track, NULL, &(cas_stretch){0.0, 100.0, 20.0f, 0}, &passage, NULL, 0));
    assert_true(!passage.passable && passage.reached == 0.0);

    add_barrier(run, 1, 44.0, 45.0);
    assert_ok(cas_track_find_passage(run->track, NULL, &(cas_stretch){0.0, 100.0, 80.0f, 1}, &passage, NULL, 0));
    assert_false(passage.passable);
    assert_near(passage.reached, 43.5, 0.2);
    assert_ok(cas_track_find_passage(run->track, NULL, &(cas_stretch){0.0, 100.0, 2.0f, 1}, &passage, NULL, 0));
    assert_true(passage.passable);
    race_destroy(run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(locating_a_point_undoes_getting_a_pose),
        cmocka_unit_test(runners_rank_by_distance_and_then_by_when_they_finished),
        cmocka_unit_test(a_stretch_is_passable_if_brute_force_finds_a_way_and_the_way_given_is_clear),
        cmocka_unit_test(a_passage_depends_on_the_speed_and_the_lane_and_not_on_other_runners),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
