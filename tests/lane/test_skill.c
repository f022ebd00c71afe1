// Skill and mistakes.
#include "race.h"

#define RACES 30

typedef struct result {
    float time;
    int32_t hits;
} result;

static result race_alone(float skill, uint32_t flags, uint64_t course, uint64_t seed) {
    cas_track_def def = track_def(3);
    def.finish = 300.0;
    def.seed = seed;
    race *run = race_create((race_options){.track = &def});
    add_hurdles(run, &course, 20.0, course == 0 ? 0.0 : 290.0, 10.0f);
    cas_runner_def runner = runner_def(10.0f, flags);
    runner.skill = skill;
    const racer *who = add_racer(run, &runner, 1, 0.0);
    while (who->finish_time == 0.0f && run->time < 100.0f) {
        race_step(run, STEP);
    }
    result outcome = {who->finish_time, who->events[CAS_RUNNER_EVENT_HIT]};
    assert_at_least(outcome.time, 30.0);
    assert_int_equal(who->touched, outcome.hits > 0);
    race_destroy(run);
    return outcome;
}

static result race_many(float skill, uint32_t flags) {
    result sum = {0};
    for (uint64_t course = 1; course <= RACES; course++) {
        result one = race_alone(skill, flags, course, course);
        sum = (result){sum.time + one.time, sum.hits + one.hits};
    }
    return sum;
}

TEST(each_lower_skill_is_slower_and_none_touches_anything) {
    float best = race_many(1.0f, 0).time;
    float last = best;
    for (int32_t quarter = 3; quarter >= 0; quarter--) {
        result lower = race_many(0.25f * (float)quarter, 0);
        assert_int_equal(lower.hits, 0);
        assert_at_least(lower.time, 1.005f * last);
        last = lower.time;
    }
    assert_at_least(last, 1.15f * best);
}

TEST(skill_is_no_speed_limit) {
    assert_near(race_alone(0.0f, 0, 0, 1).time, race_alone(1.0f, 0, 0, 1).time, 0.0);
}

TEST(the_seed_decides_a_poor_runners_choices_and_not_a_perfect_ones) {
    assert_near(race_alone(0.2f, 0, 1, 1).time, race_alone(0.2f, 0, 1, 1).time, 0.0);
    assert_at_least(fabsf(race_alone(0.2f, 0, 1, 1).time - race_alone(0.2f, 0, 1, 2).time), 0.01);
    assert_near(race_alone(1.0f, 0, 1, 1).time, race_alone(1.0f, 0, 1, 2).time, 0.0);
}

TEST(mistakes_grow_as_skill_falls_and_each_is_reported) {
    int32_t some = race_many(0.7f, CAS_RUNNER_MISTAKES).hits;
    assert_int_equal(race_many(1.0f, CAS_RUNNER_MISTAKES).hits, 0);
    assert_at_least(some, 0.5 * RACES);
    assert_at_least(race_many(0.0f, CAS_RUNNER_MISTAKES).hits, 2 * some);
}

TEST(skill_can_change_in_play) {
    race *run = race_straight(3);
    uint64_t random = 3;
    add_hurdles(run, &random, 20.0, 900.0, 15.0f);
    cas_runner_def def = runner_def(10.0f, 0);
    def.skill = 0.0f;
    racer *who = add_racer(run, &def, 0, 0.0);
    race_run(run, 40.0f);
    double poor = who->state.distance;
    def.skill = 1.0f;
    set_racer(run, who, def);
    race_run(run, 40.0f);
    assert_at_most(poor, 360.0);
    assert_at_least(who->state.distance - poor, 385.0);
    race_destroy(run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_lower_skill_is_slower_and_none_touches_anything),
        cmocka_unit_test(skill_is_no_speed_limit),
        cmocka_unit_test(the_seed_decides_a_poor_runners_choices_and_not_a_perfect_ones),
        cmocka_unit_test(mistakes_grow_as_skill_falls_and_each_is_reported),
        cmocka_unit_test(skill_can_change_in_play),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
