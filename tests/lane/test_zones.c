// Pickups, boosts, mud, speed limits and stop lines.
#include "race.h"

#include "base/maths.h"
#include "base/random.h"

#include <string.h>

enum { COINS = 150, LANES = 3 };

typedef struct coin {
    int32_t lane;
    double distance;
} coin;

// Trails of up to `longest` coins, each in a random lane.
static void lay_coins(race *run, coin *coins, uint64_t seed, int32_t longest, float gap) {
    uint64_t random = random_stream(seed, 0);
    coin next = {0, 20.0};
    for (int32_t i = 0, left = 0; i < COINS; i++, left--) {
        if (left == 0) {
            left = 1 + random_below(&random, longest);
            next = (coin){random_below(&random, LANES), next.distance + (double)random_between(&random, 0.0f, gap)};
        }
        next.distance += 2.0;
        coins[i] = next;
        add_zone(run, CAS_ZONE_PICKUP, next.lane, next.distance, 0.0f, 1.0f);
    }
}

// The most coins that any sequence of changes takes at an even speed, by trying every change at every frame. A change
// takes 20 frames and crosses into the next lane after 10, and a runner stays 18 before it goes back.
static int32_t most_coins(const coin *coins, float speed) {
    enum { CHANGE = 20, PHASES = CHANGE + 18 + 1 };
    // By lane, side of the last change, frames since it began, and whether the coin within reach is taken.
    static int32_t best[2][LANES][2][PHASES][2];
    memset(best, 0xff, sizeof best);
    best[0][1][0][PHASES - 1][0] = 0;
    int32_t most = 0;
    for (int32_t frame = 0, next = 0; next < COINS; frame++) {
        double place = (double)(speed * STEP) * (frame + 1);
        bool fresh = place - (double)(speed * STEP) > coins[next].distance + 0.5;
        next += fresh;
        memset(best[1 - frame % 2], 0xff, sizeof *best);
        for (int32_t i = 0; i < LANES * 2 * PHASES * 2 * 3 && next < COINS; i++) {
            int32_t lane = i % LANES;
            int32_t right = i / LANES % 2;
            int32_t taken = i / (2 * LANES) % 2;
            int32_t turn = i / (4 * LANES) % 3 - 1;
            int32_t phase = i / (12 * LANES);
            int32_t count = best[frame % 2][lane][right][phase][taken];
            if (count < 0 || lane + turn < 0 || lane + turn >= LANES ||
                (turn != 0 && phase < ((turn > 0) == right ? CHANGE : PHASES - 1))) {
                continue;
            }
            lane += turn;
            right = turn == 0 ? right : turn > 0;
            phase = turn == 0 ? mini(phase + 1, PHASES - 1) : 1;
            taken = taken && !fresh;
            int32_t nearest = lane - (2 * phase <= CHANGE) * (2 * right - 1);
            bool takes = !taken && nearest == coins[next].lane && place >= coins[next].distance - 0.5;
            int32_t *kept = &best[1 - frame % 2][lane][right][phase][taken || takes];
            *kept = maxi(*kept, count + takes);
            most = maxi(most, *kept);
        }
    }
    return most;
}

// The share of the coins that could be had which a runner takes.
static double share_of_coins(float skill, float speed, int32_t longest, float gap) {
    int32_t taken = 0;
    int32_t possible = 0;
    for (uint64_t seed = 0; seed < 3; seed++) {
        race *run = race_straight(LANES);
        coin coins[COINS];
        cas_runner_def def = runner_def(speed, 0);
        def.skill = skill;
        lay_coins(run, coins, seed, longest, gap);
        const racer *who = add_at_speed(run, &def, 1, 0.0);
        race_run(run, (float)coins[COINS - 1].distance / speed + 1.0f);
        taken += who->events[CAS_RUNNER_EVENT_PICKUP];
        possible += most_coins(coins, speed);
        race_destroy(run);
    }
    print_message("skill %g at %g m/s, trails of up to %d, gaps of up to %g m: %d of %d coins\n", (double)skill,
                  (double)speed, (int)longest, (double)gap, (int)taken, (int)possible);
    assert_at_most(taken, possible);
    return (double)taken / possible;
}

TEST(a_rival_at_full_skill_takes_nearly_all_the_coins_that_can_be_had) {
    assert_at_least(share_of_coins(1.0f, 10.0f, 8, 10.0f), 0.95);
    assert_at_least(share_of_coins(1.0f, 20.0f, 8, 10.0f), 0.95);
    assert_at_least(share_of_coins(1.0f, 10.0f, 1, 12.0f), 0.95);
    assert_at_least(share_of_coins(1.0f, 20.0f, 1, 12.0f), 0.95);
    assert_at_least(share_of_coins(1.0f, 10.0f, 2, 3.0f), 0.95);
}

TEST(a_rival_with_less_skill_takes_fewer) {
    assert_near(share_of_coins(0.5f, 10.0f, 1, 12.0f), 0.62, 0.15);
    assert_near(share_of_coins(0.0f, 10.0f, 1, 12.0f), 0.35, 0.1);
}

TEST(a_pickup_goes_to_the_first_who_reaches_it_and_comes_back_when_the_game_says) {
    cas_vec3 points[40];
    cas_track_def track = track_def(1);
    make_circuit(&track, points, COUNT_OF(points), 30.0f, 0.0f);
    race *run = race_create((race_options){.track = &track});
    const racer *second = add_at_speed(run, NULL, 0, -20.0);
    const racer *first = add_at_speed(run, NULL, 0, -10.0);
    cas_zone_id last = {0, 0};
    for (int32_t i = 0; i < 5; i++) {
        last = add_zone(run, CAS_ZONE_PICKUP, 0, -0.2 + 0.1 * i, 0.0f, 1.0f);
    }
    for (int32_t step = 0; step < 50; step++) {
        race_step(run, 0.1f);
    }
    assert_int_equal(first->events[CAS_RUNNER_EVENT_PICKUP], 5);
    cas_zone_def def;
    assert_ok(cas_zone_get_def(run->track, last, &def, sizeof def));
    assert_int_equal(def.flags, CAS_ZONE_OFF);
    def.flags = 0;
    assert_ok(cas_zone_set_def(run->track, last, &def, NULL));
    race_run(run, 25.0f);
    assert_int_equal(first->events[CAS_RUNNER_EVENT_PICKUP], 6);
    assert_memory_equal(&first->last[CAS_RUNNER_EVENT_PICKUP].zone, &last, sizeof last);
    assert_int_equal(second->events[CAS_RUNNER_EVENT_PICKUP], 0);
    race_destroy(run);
}

TEST(a_rival_overtakes_instead_of_queueing_for_coins_that_the_one_ahead_will_take) {
    for (uint32_t leaders_mask = 0; leaders_mask < 2; leaders_mask++) {
        race *run = race_straight(2);
        cas_runner_def slow = runner_def(8.0f, CAS_RUNNER_KEEP_LANE);
        slow.zone_mask = leaders_mask;
        add_at_speed(run, &slow, 0, 10.0);
        const racer *rival = add_at_speed(run, NULL, 0, 0.0);
        for (int32_t i = 0; i < 100; i++) {
            add_zone(run, CAS_ZONE_PICKUP, 0, 12.0 + 2.0 * i, 0.0f, 1.0f);
        }
        race_run(run, 21.0f);
        // It draws level at 50 m, and 80 of the coins lie beyond. It loses a few while it gets clear.
        if (leaders_mask) {
            assert_at_least(rival->state.distance, 205.0);
        }
        assert_at_least(rival->events[CAS_RUNNER_EVENT_PICKUP], leaders_mask ? 70 : 80);
        expect_clean_past(run, 170.0);
    }
}

TEST(runners_shun_bad_pickups_and_mud_and_seek_boosts_unless_their_mask_says_not) {
    for (int32_t i = 0; i < 6; i++) {
        race *run = race_straight(2);
        cas_runner_def def = runner_def(10.0f, 0);
        def.zone_mask = i < 3 ? 1 : 2;
        const racer *who = add_at_speed(run, &def, 0, 0.0);
        const float values[] = {-1.0f, 0.5f, 1.5f};
        add_zone(run, i % 3 == 0 ? CAS_ZONE_PICKUP : CAS_ZONE_SPEED_SCALE, i % 3 == 2, 40.0, 20.0f, values[i % 3]);
        race_run(run, 10.0f);
        assert_int_equal(who->state.lane, i < 3);
        assert_int_equal(who->events[CAS_RUNNER_EVENT_PICKUP], 0);
        expect_clean_past(run, i == 2 ? 105.0 : 99.9);
    }
}

TEST(a_speed_limit_holds_from_nose_to_tail_and_mud_slows) {
    race *run = race_straight(1);
    cas_runner_def def = bus_def(20.0f);
    def.comfort_brake = 2.0f;
    const racer *who = add_at_speed(run, &def, 0, 0.0);
    add_zone(run, CAS_ZONE_SPEED_SCALE, CAS_ANY_LANE, -1000.0, 5000.0f, 1.0f);
    add_zone(run, CAS_ZONE_SPEED_LIMIT, CAS_ANY_LANE, 150.0, 50.0f, 8.0f);
    add_zone(run, CAS_ZONE_SPEED_SCALE, CAS_ANY_LANE, 400.0, 500.0f, 0.25f);
    while (run->time < 50.0f) {
        race_step(run, STEP);
        assert_at_most(who->state.brake * def.max_brake, 2.1);
        if (fabs(who->state.distance - 175.0) < 31.0) {
            assert_near(who->state.speed, 8.0, 1e-3);
        }
    }
    assert_near(who->state.speed, 5.0, 1e-4);
    race_destroy(run);
}

TEST(a_light_that_turns_red_stops_those_who_can_and_lets_the_rest_through) {
    race *run = race_straight(2);
    cas_runner_def def = car_def(16.0f);
    const racer *near = add_at_speed(run, &def, 0, -2.25 - 15.5);
    const racer *far = add_at_speed(run, &def, 1, -2.25 - 16.5);
    cas_zone_id light = add_zone(run, CAS_ZONE_STOP_LINE, CAS_ANY_LANE, 0.0, 0.0f, 0.0f);
    race_run(run, 5.0f);
    assert_near(near->state.speed, 16.0, 0.0);
    assert_near(far->state.distance + 2.25, -0.3, 0.3);
    cas_zone_def green;
    assert_ok(cas_zone_get_def(run->track, light, &green, sizeof green));
    green.flags = CAS_ZONE_OFF;
    assert_ok(cas_zone_set_def(run->track, light, &green, NULL));
    race_run(run, 5.0f);
    expect_clean_past(run, 30.0);
}

TEST(a_runner_goes_round_a_stop_line_that_shuts_only_its_own_lane) {
    race *run = race_straight(2);
    add_at_speed(run, NULL, 0, 0.0);
    add_zone(run, CAS_ZONE_STOP_LINE, 0, 50.0, 0.0f, 0.0f);
    race_run(run, 8.0f);
    expect_clean_past(run, 79.9);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_rival_at_full_skill_takes_nearly_all_the_coins_that_can_be_had),
        cmocka_unit_test(a_rival_with_less_skill_takes_fewer),
        cmocka_unit_test(a_pickup_goes_to_the_first_who_reaches_it_and_comes_back_when_the_game_says),
        cmocka_unit_test(a_rival_overtakes_instead_of_queueing_for_coins_that_the_one_ahead_will_take),
        cmocka_unit_test(runners_shun_bad_pickups_and_mud_and_seek_boosts_unless_their_mask_says_not),
        cmocka_unit_test(a_speed_limit_holds_from_nose_to_tail_and_mud_slows),
        cmocka_unit_test(a_light_that_turns_red_stops_those_who_can_and_lets_the_rest_through),
        cmocka_unit_test(a_runner_goes_round_a_stop_line_that_shuts_only_its_own_lane),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
