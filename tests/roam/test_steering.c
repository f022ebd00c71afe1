// How the built-in brains, the reflex and the brains of 1.0 steer.
#include "layouts.h"

#include <stdio.h>

static cas_brain *builtin(const char *name) {
    cas_brain *brain;
    assert_ok(cas_brain_load_builtin(NULL, name, &brain, NULL));
    return brain;
}

static cas_brain *default_of_first_release(void) {
    char bytes[8192];
    FILE *file = fopen(FROZEN_FOLDER "/brains-1.0/default.brain", "rb");
    assert_non_null(file);
    size_t size = fread(bytes, 1, sizeof bytes, file);
    assert_int_equal(fclose(file), 0);
    cas_brain *brain;
    assert_ok(cas_brain_load(NULL, bytes, size, &brain, NULL));
    return brain;
}

// Nothing corrects a bare direction, so any dead band in the steering shows as a lasting error.
static void holds_a_direction(cas_brain *brain) {
    const float offsets[] = {0.0f, 0.004f, -0.02f, 0.06f, -0.11f, 0.16f, -0.5f, 2.0f};
    for (int32_t run = 0; run < 5 * COUNT_OF(offsets); run++) {
        yard *scene = yard_create(NULL, NULL);
        cas_agent_def def = vehicle_def((cas_vehicle)(run % 5));
        def.brain = brain;
        float speed = (run % 2 == 0 ? 1.0f : 0.4f) * def.max_speed;
        yard_place(scene, &def, at(0, 0), at(cosf(offsets[run / 5]), sinf(offsets[run / 5])));
        assert_ok(cas_agent_set_goal(scene->crowd, scene->ids[0], cas_goal_velocity(at(speed, 0))));
        yard_run(scene, 12.0f);
        assert_near(scene->states[0].forward.z, 0.0f, 0.001f);
        assert_at_least(scene->states[0].velocity.x, 0.0f);
        yard_destroy(scene);
    }
    cas_brain_destroy(brain);
}

TEST(every_brain_holds_a_straight_line_in_the_open) {
    holds_a_direction(builtin("default"));
    holds_a_direction(builtin("tank"));
    holds_a_direction(builtin("scout"));
    holds_a_direction(builtin("reflex"));
    holds_a_direction(default_of_first_release());
}

TEST(the_default_brain_reaches_top_speed_in_the_open) {
    for (int32_t vehicle = 0; vehicle < 5; vehicle++) {
        yard *scene = yard_create(NULL, NULL);
        cas_agent_def def = vehicle_def((cas_vehicle)vehicle);
        yard_send(scene, &def, at(0, 0), at(0, 500));
        yard_run(scene, 8.0f);
        assert_at_least(speed_of(&scene->states[0]), 0.995f * def.max_speed);
        yard_destroy(scene);
    }
}

// The scout keeps far from walls, and so would rather circle in front of a door than go through.
TEST(a_brain_that_shies_from_a_door_still_gets_through) {
    cas_brain *scout = builtin("scout");
    for (uint64_t seed = 1; seed <= 6; seed++) {
        yard *scene = yard_create(NULL, NULL);
        cas_agent_def def = vehicle_def(CAS_VEHICLE_WALKER);
        def.brain = scout;
        lay_door(scene, &def, seed);
        assert_int_equal(yard_run_to_arrival(scene, 150.0f), scene->count);
        yard_destroy(scene);
    }
    cas_brain_destroy(scout);
}

static void gets_everyone_there(cas_brain *brain) {
    layout_fn *const layouts[] = {lay_clutter, lay_thicket, lay_dead_end, lay_ring, lay_corridor, lay_door};
    for (int32_t i = 0; i < COUNT_OF(layouts); i++) {
        yard *scene = yard_create(NULL, NULL);
        cas_agent_def def = vehicle_def(CAS_VEHICLE_WALKER);
        def.brain = brain;
        layouts[i](scene, &def, 7);
        assert_int_equal(yard_run_to_arrival(scene, 150.0f), scene->count);
        assert_clean(scene);
        yard_destroy(scene);
    }
    cas_brain_destroy(brain);
}

TEST(the_other_brains_get_past_obstacles_and_each_other_too) {
    gets_everyone_there(builtin("tank"));
    gets_everyone_there(builtin("scout"));
    gets_everyone_there(builtin("reflex"));
    gets_everyone_there(default_of_first_release());
}

// It rates a row by how near its turn is to one angle, and brakes by a quarter.
static cas_brain *brain_that_likes(float turn) {
    enum { TURN = 16 }; // As in the manual.
    const float first[2 * CAS_DIRECTION_INPUTS] = {[TURN] = 1.0f, [CAS_DIRECTION_INPUTS + TURN] = -1.0f};
    const float first_biases[] = {-turn, turn};
    const float second[] = {-1, -1, 0, 0, 0, 0};
    const float second_biases[] = {0, 0, 0.25f};
    const cas_layer layers[] = {{first, first_biases, CAS_DIRECTION_INPUTS, 2, CAS_ACTIVATION_RELU},
                                {second, second_biases, 2, 3, CAS_ACTIVATION_LINEAR}};
    const float angles[] = {0.0f, 0.25f * PI, -0.5f * PI};
    cas_brain_def def;
    cas_brain *brain;
    assert_ok(cas_brain_def_init(&def, sizeof def));
    def.inputs = CAS_INPUTS_DIRECTIONS;
    def.layers = layers;
    def.layer_count = COUNT_OF(layers);
    def.sensor_angles = angles;
    def.sensor_count = COUNT_OF(angles);
    assert_ok(cas_brain_create(NULL, &def, &brain, NULL));
    return brain;
}

TEST(an_agent_takes_the_direction_that_its_brain_rates_highest_however_long_it_stalls) {
    const float turns[] = {0.25f, -0.5f};
    for (int32_t i = 0; i < COUNT_OF(turns); i++) {
        yard *scene = yard_create(NULL, NULL);
        cas_agent_def def = plain_agent();
        cas_brain *brain = brain_that_likes(turns[i]);
        def.brain = brain;
        yard_send(scene, &def, at(0, 0), at(0, 50));
        for (int32_t second = 0; second < 10; second++) {
            yard_run(scene, 1.0f);
            cas_steering asked = scene->states[0].steering;
            assert_near(asked.left - asked.right, turns[i], 1e-6f);
            assert_near(asked.brake, 0.25f, 0.0f);
        }
        assert_at_most(distance_between(scene->states[0].position, at(0, 0)), 5.0f);
        yard_destroy(scene);
        cas_brain_destroy(brain);
    }
}

TEST(a_game_can_offer_a_brain_its_own_directions) {
    cas_brain *brain = brain_that_likes(-0.1f);
    float rows[34][CAS_DIRECTION_INPUTS] = {{[16] = 0.3f}, {[16] = -0.125f}, {[16] = 0.05f}};
    cas_steering steering;
    int32_t size;
    assert_ok(cas_brain_get_observation_size(brain, &size));
    assert_int_equal(size, 4 * CAS_DIRECTION_INPUTS);
    assert_ok(cas_brain_steer(brain, rows[0], CAS_DIRECTION_INPUTS, &steering));
    assert_true(steering.left == 0.3f && steering.right == 0.0f);
    assert_ok(cas_brain_steer(brain, rows[0], CAS_MAX_OBSERVATION, &steering));
    assert_true(steering.left == 0.0f && steering.right == 0.125f && steering.brake == 0.25f);

    const int32_t wrong[] = {-CAS_DIRECTION_INPUTS, 0, 44, CAS_MAX_OBSERVATION + CAS_DIRECTION_INPUTS};
    for (int32_t i = 0; i < COUNT_OF(wrong); i++) {
        assert_int_equal(cas_brain_steer(brain, rows[0], wrong[i], &steering), CAS_ERROR_MISMATCH);
        assert_true(steering.brake == 1.0f);
    }
    rows[2][3] = NAN;
    assert_int_equal(cas_brain_steer(brain, rows[0], size, &steering), CAS_ERROR_NOT_FINITE);
    cas_brain_destroy(brain);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_brain_holds_a_straight_line_in_the_open),
        cmocka_unit_test(the_default_brain_reaches_top_speed_in_the_open),
        cmocka_unit_test(a_brain_that_shies_from_a_door_still_gets_through),
        cmocka_unit_test(the_other_brains_get_past_obstacles_and_each_other_too),
        cmocka_unit_test(an_agent_takes_the_direction_that_its_brain_rates_highest_however_long_it_stalls),
        cmocka_unit_test(a_game_can_offer_a_brain_its_own_directions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
