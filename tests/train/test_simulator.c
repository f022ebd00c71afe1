// Training in the simulator.
#include "../roam/layouts.h"

#include <string.h>

static cas_trainer_def short_run(int32_t generations) {
    cas_trainer_def def;
    assert_ok(cas_trainer_def_init(&def, sizeof def));
    def.generations = generations;
    return def;
}

// Trains to the end, on a scene if one is given.
static cas_trainer *train(const cas_trainer_def *def, const yard *scene) {
    cas_trainer *trainer;
    assert_ok(cas_trainer_create(def, &trainer, NULL));
    if (scene) {
        assert_ok(cas_trainer_add_scene(trainer, scene->crowd, NULL));
    }
    for (int32_t expected = def->generations - 1; expected >= 0; expected--) {
        int32_t remaining;
        assert_ok(cas_trainer_step(trainer, &remaining, NULL));
        assert_int_equal(remaining, expected);
    }
    return trainer;
}

static cas_brain *finish(cas_trainer *trainer) {
    cas_brain *brain;
    assert_ok(cas_trainer_get_brain(trainer, &brain, NULL));
    cas_trainer_destroy(trainer);
    return brain;
}

static uint32_t checksum_of(cas_brain *brain) {
    uint32_t checksum;
    assert_ok(cas_brain_get_checksum(brain, &checksum));
    cas_brain_destroy(brain);
    return checksum;
}

static cas_brain *untrained(const cas_trainer_def *def) {
    cas_trainer *trainer;
    assert_ok(cas_trainer_create(def, &trainer, NULL));
    return finish(trainer);
}

static yard *small_scene(const cas_brain *brain) {
    yard *scene = yard_create(NULL, NULL);
    cas_agent_def def = plain_agent();
    def.brain = brain;
    yard_add_block(scene, (block){.center = {0.3f, 5.0f}, .radius = 1.0f});
    yard_add_block(scene, (block){.center = {-9.0f, 9.0f}, .radius = 0.5f, .velocity = {0.3f, 0.0f}});
    yard_send(scene, &def, at(0, 0), at(0, 10));
    return scene;
}

// The least room that the agent leaves itself, in radii.
static float room_of(cas_brain *brain) {
    yard *scene = small_scene(brain);
    assert_int_equal(yard_run_to_arrival(scene, 20.0f), 1);
    float gap = scene->least_gap;
    yard_destroy(scene);
    cas_brain_destroy(brain);
    return gap;
}

static cas_brain *builtin(const char *name) {
    cas_brain *brain;
    assert_ok(cas_brain_load_builtin(NULL, name, &brain, NULL));
    return brain;
}

// Trains the default brain on the small scene.
static cas_brain *retrain(cas_trainer_def def) {
    cas_brain *start = builtin("default");
    yard *scene = small_scene(NULL);
    def.start = start;
    cas_brain *brain = finish(train(&def, scene));
    yard_destroy(scene);
    cas_brain_destroy(start);
    return brain;
}

static float time_of(cas_brain *brain) {
    yard *scene = small_scene(brain);
    assert_int_equal(yard_run_to_arrival(scene, 40.0f), 1);
    float time = scene->time;
    yard_destroy(scene);
    cas_brain_destroy(brain);
    return time;
}

TEST(a_brain_that_is_taught_to_value_clearance_keeps_more) {
    skip_if_scaled_down();
    cas_trainer_def def = short_run(5);
    def.clearance = 10.0f;
    assert_at_least(room_of(retrain(def)), room_of(builtin("default")) + 0.3f);
}

// As a share of the vehicle's limit, while it turns from 45 degrees off its goal.
static float sharpest_turn_of(cas_brain *brain) {
    yard *scene = yard_create(NULL, NULL);
    cas_agent_def def = vehicle_def(CAS_VEHICLE_HOVER);
    def.brain = brain;
    yard_place(scene, &def, at(0, 0), at(1, 1));
    assert_ok(cas_agent_set_goal(scene->crowd, scene->ids[0], cas_goal_seek(at(0, 60))));
    float sharpest = 0.0f;
    while (scene->arrived_at[0] == 0.0f) {
        assert_at_most(scene->time, 12.0f);
        yard_step(scene, FRAME);
        sharpest = fmaxf(sharpest, fabsf(scene->states[0].turn_rate) / def.max_turn_rate);
    }
    yard_destroy(scene);
    cas_brain_destroy(brain);
    return sharpest;
}

TEST(a_brain_that_is_taught_smoothness_turns_more_gently) {
    skip_if_scaled_down();
    cas_trainer_def def = short_run(5);
    def.smoothness = 10.0f;
    assert_at_most(sharpest_turn_of(retrain(def)), 0.7f * sharpest_turn_of(builtin("default")));
}

TEST(a_brain_that_is_taught_a_low_pace_takes_its_time) {
    skip_if_scaled_down();
    cas_trainer_def def = short_run(2);
    def.pace = 0.3f;
    assert_at_least(time_of(retrain(def)), 1.5f * time_of(builtin("default")));
}

static float reward_speed(void *wanted, const cas_reward_step *step) {
    return -10.0f * fabsf(speed_of(step->state) / step->def->max_speed - *(const float *)wanted) + step->progress -
           1.0f;
}

TEST(the_games_own_reward_sets_the_manner) {
    skip_if_scaled_down();
    float wanted = 0.5f;
    cas_trainer_def def = short_run(100);
    def.reward = reward_speed;
    def.reward_context = &wanted;
    float ratio = time_of(retrain(def)) / time_of(builtin("default"));
    assert_at_least(ratio, 1.6f);
    assert_at_most(ratio, 2.4f);
}

static float reward_nonsense(void *context, const cas_reward_step *step) {
    (void)context;
    return step->state->position.x > 0.0f ? NAN : INFINITY;
}

TEST(a_reward_that_is_no_number_still_gives_a_valid_brain) {
    cas_trainer_def def = short_run(5);
    def.reward = reward_nonsense;
    yard *scene = small_scene(NULL);
    cas_brain_destroy(finish(train(&def, scene))); // That refuses weights which are not finite.
    yard_destroy(scene);
}

TEST(the_seed_alone_decides_the_result) {
    int32_t threads = 7;
    cas_host host = test_threaded_host(&threads);
    cas_trainer_def def = short_run(3);
    uint32_t expected = checksum_of(retrain(def));
    assert_int_not_equal(expected, checksum_of(builtin("default")));
    def.host = &host;
    assert_int_equal(checksum_of(retrain(def)), expected);
    def.seed = 2;
    assert_int_not_equal(checksum_of(retrain(def)), expected);
}

// A teacher with few sensors makes it quick. tests/platforms has a brain imitate the reflex.
TEST(imitation_gives_the_same_bytes_on_any_threads) {
    int32_t threads = 5;
    cas_host host = test_threaded_host(&threads);
    cas_trainer_def def = short_run(1);
    def.inputs = CAS_INPUTS_DIRECTIONS;
    def.sensor_count = 3;
    def.hidden_count = 1;
    def.clearance = 2.0f;
    def.smoothness = 2.0f;
    def.pace = 0.4f;
    cas_brain *teacher = untrained(&def);
    def.start = teacher;
    uint32_t expected = checksum_of(finish(train(&def, NULL)));
    def.host = &host;
    assert_int_equal(checksum_of(finish(train(&def, NULL))), expected);
    assert_int_not_equal(checksum_of(teacher), expected);
}

// The share of walkers that get past each other in a corridor, where steering straight for the goal jams.
static float share_that_passes(cas_brain *brain) {
    yard *scene = yard_create(NULL, NULL);
    cas_agent_def def = vehicle_def(CAS_VEHICLE_WALKER);
    def.brain = brain;
    lay_corridor(scene, &def, 1);
    float share = (float)yard_run_to_arrival(scene, 30.0f) / (float)scene->count;
    assert_clean(scene);
    yard_destroy(scene);
    cas_brain_destroy(brain);
    return share;
}

static cas_brain *brain_of_zeros(void) {
    static const float zeros[3 * CAS_DIRECTION_INPUTS] = {0};
    const cas_layer layer = {zeros, NULL, CAS_DIRECTION_INPUTS, 3, CAS_ACTIVATION_LINEAR};
    cas_brain *usual = builtin("default");
    cas_brain *brain;
    cas_brain_def def;
    assert_ok(cas_brain_get_def(usual, &def, sizeof def));
    def.layers = &layer;
    def.layer_count = 1;
    assert_ok(cas_brain_create(NULL, &def, &brain, NULL));
    cas_brain_destroy(usual);
    return brain;
}

TEST(a_network_learns_to_drive_and_cannot_before) {
    skip_if_scaled_down();
    cas_trainer_def def = short_run(5);
    def.inputs = CAS_INPUTS_DIRECTIONS;
    assert_at_most(share_that_passes(brain_of_zeros()), 0.5f);
    assert_at_most(share_that_passes(untrained(&def)), 0.5f);
    assert_at_least(share_that_passes(finish(train(&def, NULL))), 0.9f);
}

// As 1.0 made them.
TEST(pilot_brains_of_any_shape_start_as_the_reflex) {
    const int32_t widths[] = {5, 128, 4};
    const float lopsided[] = {0.0f, 0.4f, -0.5f, 1.2f, -1.0f};
    for (int32_t sensors = 3; sensors <= CAS_MAX_SENSORS; sensors++) {
        cas_trainer_def def = short_run(1);
        def.hidden_widths = widths;
        def.hidden_count = 1 + sensors % 3;
        def.sensor_count = sensors;
        def.sensor_angles = sensors == COUNT_OF(lopsided) ? lopsided : NULL;
        cas_brain *brain = untrained(&def);
        float readings[2 * CAS_MAX_SENSORS + CAS_PILOT_EXTRA_INPUTS] = {0.7f, 0.2f};
        readings[2 * sensors] = -0.25f;
        readings[2 * sensors + 1] = 0.5f;
        cas_steering steering;
        assert_ok(cas_brain_steer(brain, readings, 2 * sensors + CAS_PILOT_EXTRA_INPUTS, &steering));
        assert_true(steering.left == 0.0f && steering.right == 0.25f && steering.brake == 0.5f);
        assert_at_least(room_of(brain), 0.0f);
    }
}

TEST(a_pilot_brain_learns_a_manner_too) {
    skip_if_scaled_down();
    cas_trainer_def def = short_run(100);
    def.clearance = 10.0f;
    yard *scene = small_scene(NULL);
    assert_at_least(room_of(finish(train(&def, scene))), room_of(untrained(&def)) + 0.2f);
    yard_destroy(scene);
}

TEST(training_goes_on_from_any_brain_that_decides_alone) {
    cas_brain *start;
    cas_trainer *trainer;
    cas_trainer_def def = short_run(1);
    assert_ok(cas_brain_load_builtin(NULL, "tank", &start, NULL));
    def.start = start;
    uint32_t same = checksum_of(untrained(&def));
    assert_int_equal(same, checksum_of(start));
    assert_ok(cas_brain_load_builtin(NULL, "classic", &start, NULL));
    def.start = start;
    assert_int_equal(cas_trainer_create(&def, &trainer, NULL), CAS_ERROR_MISMATCH);
    cas_brain_destroy(start);
}

TEST(a_scene_with_a_mesh_is_refused_and_not_taken_for_its_bounds) {
    const cas_vec3 corners[] = {{-9, 0, -9}, {9, 0, 9}, {9, 3, 9}};
    cas_mesh_def triangle;
    cas_mesh *mesh;
    cas_world *world;
    cas_crowd *crowd;
    cas_agent_id id;
    assert_ok(cas_mesh_def_init(&triangle, sizeof triangle));
    triangle.vertices = corners;
    triangle.vertex_count = 3;
    triangle.triangle_count = 1;
    assert_ok(cas_mesh_create(&triangle, &mesh, NULL));
    assert_ok(cas_world_create(NULL, &world, NULL));
    assert_ok(cas_collider_add_mesh(world, NULL, mesh, cas_transform_at(at(0, 0)), NULL));
    assert_ok(cas_crowd_create(world, NULL, &crowd, NULL));
    assert_ok(cas_agent_add(crowd, NULL, (cas_pose){at(5, 0), at(0, 1)}, &id, NULL));
    assert_ok(cas_agent_set_goal(crowd, id, cas_goal_arrive(at(-5, 0))));

    cas_trainer *trainer;
    cas_error error;
    assert_ok(cas_trainer_create(NULL, &trainer, NULL));
    assert_int_equal(cas_trainer_add_scene(trainer, crowd, &error), CAS_ERROR_MISMATCH);
    assert_non_null(strstr(error.message, "mesh"));
    cas_trainer_destroy(trainer);
    cas_crowd_destroy(crowd);
    cas_world_destroy(world);
    cas_mesh_destroy(mesh);
}

TEST(bad_options_are_named) {
    const int32_t narrow[] = {16, 3};
    const float angles[] = {0.0f, 4.0f, NAN};
    cas_agent_def flat = plain_agent();
    flat.radius = -1.0f;
    const char *fields[] = {"generations",  "pace",          "clearance",    "smoothness",
                            "hidden_count", "hidden_widths", "sensor_count", "sensor_angles",
                            "sensor_range", "radius",        "inputs",       "flags"};
    cas_trainer_def defs[COUNT_OF(fields)];
    for (int32_t i = 0; i < COUNT_OF(defs); i++) {
        defs[i] = short_run(1);
    }
    defs[0].generations = -1;
    defs[1].pace = NAN;
    defs[2].clearance = INFINITY;
    defs[3].smoothness = -1.0f;
    defs[4].hidden_count = INT32_MAX;
    defs[5].hidden_widths = narrow;
    defs[6].sensor_count = 2;
    defs[7].sensor_angles = angles;
    defs[7].sensor_count = 3;
    defs[8].sensor_range = 1e30f;
    defs[9].vehicle = &flat;
    defs[10].inputs = CAS_INPUTS_RAYS;
    defs[11].flags = 1;
    for (int32_t i = 0; i < COUNT_OF(defs); i++) {
        cas_trainer *trainer = NULL;
        cas_error error;
        assert_int_not_equal(cas_trainer_create(&defs[i], &trainer, &error), CAS_OK);
        assert_string_equal(error.field, fields[i]);
        assert_null(trainer);
    }
}

TEST(null_pointers_and_useless_or_late_scenes_are_refused) {
    cas_trainer_def def = short_run(1);
    yard *scene = small_scene(NULL);
    yard *empty = yard_create(NULL, NULL);
    cas_trainer *trainer;
    cas_brain *brain;
    cas_trainer_score score;
    int32_t remaining;
    assert_ok(cas_trainer_create(&def, &trainer, NULL));
    cas_trainer_destroy(NULL);
    const cas_status statuses[] = {cas_trainer_def_init(NULL, sizeof def),
                                   cas_trainer_create(&def, NULL, NULL),
                                   cas_trainer_add_scene(NULL, scene->crowd, NULL),
                                   cas_trainer_add_scene(trainer, NULL, NULL),
                                   cas_trainer_step(NULL, &remaining, NULL),
                                   cas_trainer_step(trainer, NULL, NULL),
                                   cas_trainer_get_brain(NULL, &brain, NULL),
                                   cas_trainer_get_brain(trainer, NULL, NULL),
                                   cas_trainer_evaluate(NULL, NULL, &score, sizeof score),
                                   cas_trainer_evaluate(trainer, NULL, NULL, sizeof score)};
    for (int32_t i = 0; i < COUNT_OF(statuses); i++) {
        assert_int_equal(statuses[i], CAS_ERROR_NULL);
    }
    assert_int_equal(cas_trainer_evaluate(trainer, NULL, &score, 4), CAS_ERROR_STRUCT_SIZE);
    assert_int_equal(cas_trainer_add_scene(trainer, empty->crowd, NULL), CAS_ERROR_MISMATCH);
    assert_ok(cas_trainer_add_scene(trainer, scene->crowd, NULL));
    assert_ok(cas_trainer_step(trainer, &remaining, NULL));
    assert_int_equal(cas_trainer_add_scene(trainer, scene->crowd, NULL), CAS_ERROR_MISMATCH);
    cas_trainer_destroy(trainer);
    yard_destroy(scene);
    yard_destroy(empty);
}

// Makes each call again if it was the one to run out of memory. Returns the result's checksum.
static uint32_t train_in_want(test_memory *memory, const yard *scene) {
    cas_host host = test_counting_host(memory);
    cas_trainer_def def = short_run(1);
    def.host = &host;
    def.clearance = 10.0f;
    cas_trainer *trainer;
    cas_brain *brain;
    int32_t remaining;
    assert_ok_in_the_end(cas_trainer_create(&def, &trainer, NULL));
    assert_ok_in_the_end(cas_trainer_add_scene(trainer, scene->crowd, NULL));
    assert_ok_in_the_end(cas_trainer_step(trainer, &remaining, NULL));
    assert_ok_in_the_end(cas_trainer_get_brain(trainer, &brain, NULL));
    cas_trainer_destroy(trainer);
    uint32_t checksum = checksum_of(brain);
    assert_int_equal(memory->bytes, 0);
    return checksum;
}

TEST(running_out_of_memory_leaks_nothing_and_leaves_the_result_the_same) {
    yard *scene = yard_create(NULL, NULL);
    cas_agent_def def = plain_agent();
    yard_add_box(scene, 1.0f, 0.0f, 2.0f, 1.0f);
    yard_send(scene, &def, at(0, 0), at(0, 1));
    test_memory enough = {0};
    uint32_t expected = train_in_want(&enough, scene);
    // After the trainer and its first episode, the same allocations repeat for every episode.
    for (int64_t fail_at = 1; fail_at <= enough.allocations; fail_at += fail_at < 50 ? 1 : 211) {
        assert_int_equal(train_in_want(&(test_memory){.fail_at = fail_at}, scene), expected);
    }
    yard_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_brain_that_is_taught_to_value_clearance_keeps_more),
        cmocka_unit_test(a_brain_that_is_taught_smoothness_turns_more_gently),
        cmocka_unit_test(a_brain_that_is_taught_a_low_pace_takes_its_time),
        cmocka_unit_test(the_games_own_reward_sets_the_manner),
        cmocka_unit_test(a_reward_that_is_no_number_still_gives_a_valid_brain),
        cmocka_unit_test(the_seed_alone_decides_the_result),
        cmocka_unit_test(imitation_gives_the_same_bytes_on_any_threads),
        cmocka_unit_test(a_network_learns_to_drive_and_cannot_before),
        cmocka_unit_test(pilot_brains_of_any_shape_start_as_the_reflex),
        cmocka_unit_test(a_pilot_brain_learns_a_manner_too),
        cmocka_unit_test(training_goes_on_from_any_brain_that_decides_alone),
        cmocka_unit_test(a_scene_with_a_mesh_is_refused_and_not_taken_for_its_bounds),
        cmocka_unit_test(bad_options_are_named),
        cmocka_unit_test(null_pointers_and_useless_or_late_scenes_are_refused),
        cmocka_unit_test(running_out_of_memory_leaks_nothing_and_leaves_the_result_the_same),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
