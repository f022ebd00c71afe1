// The sack race as a game: who wins, with players of different alertness.
#include "play/race.h"
#include "support/support.h"

#define LONGEST_RACE 90.0f // Seconds.

static bool has_ahead(const sack_race *race, prop_kind kind, int lane, float sight) {
    float z = race->racers[PLAYER].state.position.z;
    for (const prop *at = race->props; at < race->props + race->prop_count; at++) {
        if (at->kind == kind && at->lane == lane && at->foot.z > z && at->foot.z < z + sight) {
            return true;
        }
    }
    return false;
}

typedef struct player {
    float bale_sight;   // It steers towards a free lane when a bale is this near,
    float hurdle_sight; // and jumps when a hurdle is.
} player;

static const player alert = {8, 6};

// The race's track is gone afterwards.
static sack_race play(int level, bool classic, player hands) {
    sack_race race = {.level = level, .classic = classic};
    race_start(&race);
    for (int finished = 0; finished < RACERS && race.time < LONGEST_RACE;) {
        const cas_runner_state *state = &race.racers[PLAYER].state;
        if (has_ahead(&race, PROP_BALE, state->lane, hands.bale_sight)) {
            bool right = state->lane == 0 || (state->lane == 1 && has_ahead(&race, PROP_BALE, 0, hands.bale_sight));
            race_order(&race, right ? CAS_ORDER_RIGHT : CAS_ORDER_LEFT);
        } else if (state->move == CAS_MOVE_NONE && has_ahead(&race, PROP_HURDLE, state->lane, hands.hurdle_sight)) {
            race_order(&race, CAS_ORDER_JUMP);
        } else {
            race.order_left = 0;
        }
        race_step(&race);
        finished = 0;
        for (int who = 0; who < RACERS; who++) {
            finished += race.racers[who].finish_time > 0;
        }
    }
    race_end(&race);
    return race;
}

// Seconds by which the player beat the better rival.
static float lead_of(const sack_race *race) {
    for (int who = 0; who < RACERS; who++) {
        assert_true(race->racers[who].finish_time > 0);
    }
    return fminf(race->racers[1].finish_time, race->racers[2].finish_time) - race->racers[PLAYER].finish_time;
}

TEST(an_alert_player_wins_every_level_by_less_and_less) {
    float last_lead = INFINITY;
    for (int level = 0; level < LEVELS; level++) {
        sack_race race = play(level, false, alert);
        assert_at_least(lead_of(&race), 0.01);
        assert_at_most(lead_of(&race), last_lead);
        last_lead = lead_of(&race);
    }
}

TEST(a_player_who_dodges_at_the_last_moment_loses) {
    sack_race race = play(LEVELS - 1, false, (player){1.8f, alert.hurdle_sight});
    assert_at_most(lead_of(&race), -1);
}

TEST(a_player_who_never_steers_stops_at_the_first_bale_and_the_rivals_finish) {
    sack_race race = play(0, false, (player){0, 0});
    assert_at_most(race.racers[PLAYER].state.position.z, race.props[0].foot.z - BALE_HALF.z);
    assert_true(race.racers[1].finish_time > 0 && race.racers[2].finish_time > 0);
}

TEST(a_player_who_never_jumps_waits_at_the_first_hurdle_and_one_who_jumps_late_loses_time) {
    sack_race race = play(0, false, (player){alert.bale_sight, 0});
    assert_near(race.racers[PLAYER].state.speed, 0, 0);
    assert_true(has_ahead(&race, PROP_HURDLE, race.racers[PLAYER].state.lane, 3));
    assert_int_equal(race.racers[PLAYER].bumps, 0);

    sack_race late = play(0, false, (player){alert.bale_sight, 2.8f});
    sack_race early = play(0, false, alert);
    assert_at_least(late.racers[PLAYER].finish_time, early.racers[PLAYER].finish_time + 1);
}

TEST(each_coin_goes_to_one_racer_and_the_best_rivals_leave_few) {
    sack_race race = play(LEVELS - 1, false, (player){0, 0});
    int coins = 0;
    int taken = 0;
    for (const prop *at = race.props; at < race.props + race.prop_count; at++) {
        coins += at->kind == PROP_COIN;
        taken += at->is_taken;
    }
    assert_int_equal(race.racers[1].coins + race.racers[2].coins, taken);
    assert_at_least(coins, 15);
    assert_at_least(taken, 0.7 * coins);
}

TEST(classic_rivals_finish_too_but_bump_where_the_planner_does_not) {
    sack_race planned = play(LEVELS - 1, false, alert);
    sack_race classic = play(LEVELS - 1, true, alert);
    assert_true(classic.racers[1].finish_time > 0 && classic.racers[2].finish_time > 0);
    assert_int_equal(planned.racers[1].bumps + planned.racers[2].bumps, 0);
    assert_at_least(classic.racers[1].bumps + classic.racers[2].bumps, 1);
}

int main(void) {
    SDL_LogSetAllPriority(SDL_LOG_PRIORITY_ERROR);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_alert_player_wins_every_level_by_less_and_less),
        cmocka_unit_test(a_player_who_dodges_at_the_last_moment_loses),
        cmocka_unit_test(a_player_who_never_steers_stops_at_the_first_bale_and_the_rivals_finish),
        cmocka_unit_test(a_player_who_never_jumps_waits_at_the_first_hurdle_and_one_who_jumps_late_loses_time),
        cmocka_unit_test(each_coin_goes_to_one_racer_and_the_best_rivals_leave_few),
        cmocka_unit_test(classic_rivals_finish_too_but_bump_where_the_planner_does_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
