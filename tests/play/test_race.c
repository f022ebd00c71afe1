// The sack race as a game: who wins, with players of different alertness.
#include "play/race.h"
#include "support/support.h"

#define LONGEST_RACE 90.0f // Seconds.

static bool has_bale_ahead(const sack_race *race, int lane, float sight) {
    float z = race->racers[PLAYER].state.position.z;
    for (const cas_vec3 *bale = race->bales; bale < race->bales + race->bale_count; bale++) {
        if (bale->x == LANE_WIDTH * (float)(lane - 1) && bale->z > z && bale->z < z + sight) {
            return true;
        }
    }
    return false;
}

// The player presses a key when a bale in its lane is nearer than `sight`, towards a lane without one.
static sack_race play(int level, bool classic, float sight) {
    sack_race race = {.level = level, .classic = classic};
    race_start(&race);
    for (int finished = 0; finished < RACERS && race.time < LONGEST_RACE;) {
        int lane = race.racers[PLAYER].state.lane;
        if (has_bale_ahead(&race, lane, sight)) {
            race_steer(&race, lane == 0 || (lane == 1 && has_bale_ahead(&race, 0, sight)) ? 1 : -1);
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
        sack_race race = play(level, false, 9);
        assert_int_equal(race_place_of(&race, PLAYER), 0);
        assert_at_most(lead_of(&race), last_lead);
        last_lead = lead_of(&race);
    }
}

TEST(a_player_who_dodges_at_the_last_moment_loses) {
    sack_race race = play(LEVELS - 1, false, 1.8f);
    assert_int_equal(race_place_of(&race, PLAYER), RACERS - 1);
    assert_at_most(lead_of(&race), -1);
}

TEST(a_player_who_never_steers_stops_at_the_first_bale_and_the_rivals_finish) {
    sack_race race = play(0, false, 0);
    assert_at_most(race.racers[PLAYER].state.position.z, race.bales[0].z - BALE_HALF.z);
    assert_true(race.racers[1].finish_time > 0 && race.racers[2].finish_time > 0);
}

TEST(classic_rivals_finish_too_but_bump_where_the_planner_does_not) {
    sack_race planned = play(LEVELS - 1, false, 9);
    sack_race classic = play(LEVELS - 1, true, 9);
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
        cmocka_unit_test(classic_rivals_finish_too_but_bump_where_the_planner_does_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
