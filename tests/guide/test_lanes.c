// Runs the code in docs/lanes.md, which the build copies into lanes_page.h.
#include "support/support.h"

#include "lanes_page.h"

#define STEP 0.02f

typedef struct game {
    cas_world *world;
    cas_track *track;
    cas_runner_id rival;
    cas_runner_def def;
} game;

static game start_game(void (*change)(cas_runner_def *)) {
    game made;
    assert_ok(cas_world_create(NULL, &made.world, NULL));
    made.rival = start_race(made.world, &made.track);
    assert_ok(cas_runner_def_init(&made.def, sizeof made.def));
    change(&made.def);
    assert_ok(cas_runner_set_def(made.track, made.rival, &made.def, NULL));
    return made;
}

static cas_vec3 play(const game *race, int32_t steps) {
    cas_vec3 position = {0.0f, 0.0f, 0.0f};
    for (int32_t step = 0; step < steps; step++) {
        position = step_race(race->track, race->rival, STEP);
    }
    return position;
}

static void end_game(const game *race) {
    cas_track_destroy(race->track);
    cas_world_destroy(race->world);
}

TEST(an_athlete_jumps_a_fair_hurdle_and_fetches_a_coin) {
    game race = start_game(make_athlete);
    assert_ok(
        cas_collider_add(race.world, NULL, cas_shape_aabb((cas_vec3){-5, 0, 30}, (cas_vec3){5, 0.8f, 30.3f}), NULL));
    assert_true(is_fair(race.track, &race.def, 0.0, 10.0f));
    assert_false(is_fair(race.track, NULL, 0.0, 10.0f));
    add_coin(race.track, 0, 60.0);
    cas_vec3 end = play(&race, 400);
    assert_near(end.x, 3.0, 1e-3);
    assert_at_least(end.z, 70.0);
    assert_false(try_swipe(race.track, race.rival, CAS_ORDER_LEFT));
    assert_true(try_swipe(race.track, race.rival, CAS_ORDER_RIGHT));
    end_game(&race);
}

TEST(a_kart_waits_for_a_light) {
    game race = start_game(make_kart);
    cas_zone_def def;
    cas_zone_id light;
    assert_ok(cas_zone_def_init(&def, sizeof def));
    def.kind = CAS_ZONE_STOP_LINE;
    def.start = 50.0;
    assert_ok(cas_zone_add(race.track, &def, &light, NULL));
    switch_light(race.track, light, 0);
    assert_near(play(&race, 500).z, 50.0 - 1.1 - 0.25, 0.25);
    switch_light(race.track, light, 1);
    assert_at_least(play(&race, 200).z, 90.0);
    end_game(&race);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_athlete_jumps_a_fair_hurdle_and_fetches_a_coin),
        cmocka_unit_test(a_kart_waits_for_a_light),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
