// Every call of a crowd refuses what makes no sense, names the cause, and changes nothing.
#include "yard.h"

#include <string.h>

static const struct {
    float value;
    cas_status status;
} bad_numbers[] = {
    {NAN, CAS_ERROR_NOT_FINITE}, {INFINITY, CAS_ERROR_NOT_FINITE}, {-1e30f, CAS_ERROR_RANGE}, {1e30f, CAS_ERROR_RANGE}};

static yard *scene;
static cas_crowd *crowd;
static cas_agent_id id;
static uint8_t before[4096];

static int set_up(void **state __attribute__((unused))) {
    size_t size;
    cas_agent_def def = plain_agent();
    def.flags = CAS_AGENT_SIDESTEP;
    scene = yard_create(NULL, NULL);
    crowd = scene->crowd;
    id = scene->ids[yard_send(scene, &def, at(0, 0), at(0, 9))];
    yard_run(scene, 0.5f);
    memset(before, 0, sizeof before);
    return (int)cas_crowd_save(crowd, before, sizeof before, &size);
}

static int expect_no_change(void **state __attribute__((unused))) {
    uint8_t after[sizeof before] = {0};
    size_t size;
    assert_ok(cas_crowd_save(crowd, after, sizeof after, &size));
    assert_memory_equal(before, after, sizeof before);
    yard_destroy(scene);
    return 0;
}

static void try_every_call(cas_crowd *where, cas_agent_id who, cas_status expected) {
    cas_agent_def def = plain_agent();
    cas_agent_state state;
    cas_pose pose = {at(1, 1), at(0, 1)};
    cas_goal goal = cas_goal_hold();
    int32_t count;
    assert_int_equal(cas_agent_remove(where, who), expected);
    assert_int_equal(cas_agent_get_def(where, who, &def, sizeof def), expected);
    assert_int_equal(cas_agent_set_def(where, who, &def, NULL), expected);
    assert_int_equal(cas_agent_get_state(where, who, &state, sizeof state), expected);
    assert_int_equal(cas_agent_set_goal(where, who, goal), expected);
    assert_int_equal(cas_agent_set_route(where, who, &pose.position, 1, CAS_ROUTE_SEEK), expected);
    assert_int_equal(cas_agent_set_facing(where, who, pose.forward), expected);
    assert_int_equal(cas_agent_teleport(where, who, pose), expected);
    assert_int_equal(cas_agent_draw(where, who, NULL, 0, &count), expected);
    // The good id comes first, and must not be acted on.
    const cas_agent_id both[] = {id, who};
    assert_int_equal(cas_crowd_set_poses(where, both, (cas_pose[]){pose, pose}, 2), expected);
    assert_int_equal(cas_crowd_set_goals(where, both, (cas_goal[]){goal, goal}, 2), expected);
    assert_int_equal(cas_crowd_get_states(where, both, 2, scene->states, sizeof state), expected);
}

TEST(null_made_up_and_stale_ids_are_refused) {
    const cas_agent_id ids[] = {
        {0, 0}, {id.index, id.generation + 2}, {id.index, id.generation + 1}, {7, 1}, {UINT32_MAX, UINT32_MAX}};
    for (int32_t i = 0; i < COUNT_OF(ids); i++) {
        try_every_call(crowd, ids[i], CAS_ERROR_ID);
    }
    cas_crowd *other;
    cas_agent_id stale;
    cas_agent_id fresh;
    assert_ok(cas_crowd_create(scene->world, NULL, &other, NULL));
    assert_ok(cas_agent_add(other, NULL, (cas_pose){at(0, 0), at(0, 1)}, &stale, NULL));
    assert_ok(cas_agent_remove(other, stale));
    assert_ok(cas_agent_add(other, NULL, (cas_pose){at(0, 0), at(0, 1)}, &fresh, NULL));
    assert_int_equal(fresh.index, stale.index);
    try_every_call(other, stale, CAS_ERROR_ID);
    cas_crowd_destroy(other);
}

TEST(null_pointers_are_refused) {
    cas_crowd *made;
    cas_pose pose = {at(1, 1), at(0, 1)};
    int32_t count;
    size_t size;
    try_every_call(NULL, id, CAS_ERROR_NULL);
    cas_crowd_destroy(NULL);
    const cas_status statuses[] = {cas_crowd_def_init(NULL, sizeof(cas_crowd_def)),
                                   cas_agent_def_init(NULL, sizeof(cas_agent_def)),
                                   cas_agent_def_set_vehicle(NULL, 0, 1.0f),
                                   cas_crowd_create(NULL, NULL, &made, NULL),
                                   cas_crowd_create(scene->world, NULL, NULL, NULL),
                                   cas_crowd_step(NULL, FRAME),
                                   cas_crowd_shift(NULL, at(0, 0)),
                                   cas_crowd_list_agents(NULL, NULL, 0, &count),
                                   cas_crowd_list_agents(crowd, NULL, 1, &count),
                                   cas_crowd_list_agents(crowd, NULL, 0, NULL),
                                   cas_crowd_get_states(crowd, NULL, 1, scene->states, sizeof(cas_agent_state)),
                                   cas_crowd_get_states(crowd, &id, 1, NULL, sizeof(cas_agent_state)),
                                   cas_crowd_set_poses(crowd, &id, NULL, 1),
                                   cas_crowd_set_goals(crowd, &id, NULL, 1),
                                   cas_crowd_get_events(NULL, NULL, sizeof(cas_agent_event), 0, &count),
                                   cas_crowd_get_events(crowd, NULL, sizeof(cas_agent_event), 1, &count),
                                   cas_crowd_get_events(crowd, NULL, sizeof(cas_agent_event), 0, NULL),
                                   cas_crowd_save(NULL, NULL, 0, &size),
                                   cas_crowd_save(crowd, NULL, 0, NULL),
                                   cas_crowd_restore(NULL, before, 99, NULL, 0, NULL),
                                   cas_crowd_restore(crowd, NULL, 99, NULL, 0, NULL),
                                   cas_crowd_restore(crowd, before, 99, NULL, 1, NULL),
                                   cas_agent_add(NULL, NULL, pose, &id, NULL),
                                   cas_agent_add(crowd, NULL, pose, NULL, NULL),
                                   cas_agent_get_def(crowd, id, NULL, sizeof(cas_agent_def)),
                                   cas_agent_set_def(crowd, id, NULL, NULL),
                                   cas_agent_set_route(crowd, id, NULL, 2, 0),
                                   cas_agent_draw(crowd, id, NULL, 1, &count),
                                   cas_agent_draw(crowd, id, NULL, 0, NULL)};
    for (int32_t i = 0; i < COUNT_OF(statuses); i++) {
        assert_int_equal(statuses[i], CAS_ERROR_NULL);
    }
}

TEST(bad_numbers_are_refused_wherever_they_stand) {
    for (int32_t i = 0; i < COUNT_OF(bad_numbers); i++) {
        float value = bad_numbers[i].value;
        cas_vec3 bad = {1.0f, value, 1.0f};
        cas_vec3 good = at(1, 1);
        cas_agent_def def = plain_agent();
        cas_agent_id added;
        const cas_status statuses[] = {cas_crowd_step(crowd, value),
                                       cas_crowd_shift(crowd, bad),
                                       cas_agent_def_set_vehicle(&def, 0, value),
                                       cas_agent_add(crowd, NULL, (cas_pose){bad, good}, &added, NULL),
                                       cas_agent_add(crowd, NULL, (cas_pose){good, bad}, &added, NULL),
                                       cas_agent_teleport(crowd, id, (cas_pose){bad, good}),
                                       cas_crowd_set_poses(crowd, &id, &(cas_pose){good, bad}, 1),
                                       cas_agent_set_facing(crowd, id, bad),
                                       cas_agent_set_goal(crowd, id, cas_goal_seek(bad)),
                                       cas_agent_set_goal(crowd, id, cas_goal_velocity(bad)),
                                       cas_agent_set_goal(crowd, id, cas_goal_wander(good, value)),
                                       cas_agent_set_route(crowd, id, (cas_vec3[]){good, bad}, 2, CAS_ROUTE_LOOP)};
        for (int32_t call = 0; call < COUNT_OF(statuses); call++) {
            assert_int_equal(statuses[call], bad_numbers[i].status);
        }
    }
}

TEST(each_bad_option_of_an_agent_is_named) {
    cas_agent_def def;
    const struct {
        const char *name;
        float *value;
    } fields[] = {{"radius", &def.radius},
                  {"height", &def.height},
                  {"step_height", &def.step_height},
                  {"max_speed", &def.max_speed},
                  {"max_reverse", &def.max_reverse},
                  {"max_accel", &def.max_accel},
                  {"max_brake", &def.max_brake},
                  {"max_turn_rate", &def.max_turn_rate},
                  {"min_turn_radius", &def.min_turn_radius},
                  {"arrive_radius", &def.arrive_radius},
                  {"margin", &def.margin},
                  {"max_slope", &def.max_slope},
                  {"max_drop", &def.max_drop}};
    for (int32_t run = 0; run < COUNT_OF(fields) * COUNT_OF(bad_numbers); run++) {
        cas_error error;
        cas_agent_id added;
        def = plain_agent();
        *fields[run / 4].value = bad_numbers[run % 4].value;
        assert_int_equal(cas_agent_add(crowd, &def, (cas_pose){at(5, 5), at(0, 1)}, &added, NULL),
                         bad_numbers[run % 4].status);
        assert_int_equal(cas_agent_set_def(crowd, id, &def, &error), bad_numbers[run % 4].status);
        assert_string_equal(error.field, fields[run / 4].name);
    }
}

TEST(options_that_contradict_each_other_or_mean_nothing_are_refused) {
    cas_agent_def defs[7];
    for (int32_t i = 0; i < COUNT_OF(defs); i++) {
        defs[i] = plain_agent();
    }
    defs[0].flags = 1u << 20;
    defs[1].reserved = 1;
    defs[2].priority = INT32_MIN;
    defs[3].step_height = 3.0f;
    defs[4].max_speed = 1e5f;
    defs[5].size = 8;
    defs[6].flags = CAS_AGENT_SIDESTEP;
    defs[6].min_turn_radius = 2.0f;
    const cas_status expected[] = {CAS_ERROR_RANGE, CAS_ERROR_RANGE,       CAS_ERROR_RANGE,   CAS_ERROR_RANGE,
                                   CAS_ERROR_RANGE, CAS_ERROR_STRUCT_SIZE, CAS_ERROR_MISMATCH};
    for (int32_t i = 0; i < COUNT_OF(defs); i++) {
        assert_int_equal(cas_agent_set_def(crowd, id, &defs[i], NULL), expected[i]);
    }
}

TEST(counts_choices_and_sizes_out_of_range_are_refused) {
    cas_vec3 spot = at(1, 1);
    cas_agent_def def = plain_agent();
    cas_agent_id added;
    int32_t count;
    assert_ok(cas_crowd_step(crowd, 0.0f));
    assert_int_equal(cas_crowd_step(crowd, -1.0f), CAS_ERROR_RANGE);
    assert_int_equal(cas_crowd_shift(crowd, at(0, 1e9f + 1000)), CAS_ERROR_RANGE);
    assert_int_equal(cas_agent_def_set_vehicle(&def, 5, 1.0f), CAS_ERROR_RANGE);
    assert_int_equal(cas_agent_set_goal(crowd, id, (cas_goal){.kind = 7}), CAS_ERROR_RANGE);
    assert_int_equal(cas_agent_set_route(crowd, id, &spot, 0, CAS_ROUTE_SEEK), CAS_ERROR_RANGE);
    assert_int_equal(cas_agent_set_route(crowd, id, &spot, 1, 3), CAS_ERROR_RANGE);
    assert_int_equal(cas_agent_set_route(crowd, id, &spot, INT32_MAX, CAS_ROUTE_SEEK), CAS_ERROR_LIMIT);
    assert_int_equal(cas_crowd_list_agents(crowd, &added, -1, &count), CAS_ERROR_RANGE);
    assert_int_equal(cas_agent_get_state(crowd, id, scene->states, 8), CAS_ERROR_STRUCT_SIZE);
    assert_int_equal(cas_crowd_get_events(crowd, NULL, 4096, 0, &count), CAS_ERROR_STRUCT_SIZE);
    assert_int_equal(cas_agent_add(crowd, NULL, (cas_pose){spot, {0, 1, 0}}, &added, NULL), CAS_ERROR_DIRECTION);

    cas_crowd_def options;
    int32_t *fields[] = {&options.capacity, &options.search_nodes, &options.search_budget, &options.cast_budget};
    for (int32_t run = 0; run < 2 * COUNT_OF(fields); run++) {
        cas_crowd *made = NULL;
        assert_ok(cas_crowd_def_init(&options, sizeof options));
        *fields[run / 2] = run % 2 == 0 ? -1 : INT32_MAX;
        assert_int_equal(cas_crowd_create(scene->world, &options, &made, NULL),
                         run % 2 == 0 ? CAS_ERROR_RANGE : CAS_ERROR_LIMIT);
        assert_null(made);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(null_made_up_and_stale_ids_are_refused, set_up, expect_no_change),
        cmocka_unit_test_setup_teardown(null_pointers_are_refused, set_up, expect_no_change),
        cmocka_unit_test_setup_teardown(bad_numbers_are_refused_wherever_they_stand, set_up, expect_no_change),
        cmocka_unit_test_setup_teardown(each_bad_option_of_an_agent_is_named, set_up, expect_no_change),
        cmocka_unit_test_setup_teardown(options_that_contradict_each_other_or_mean_nothing_are_refused, set_up,
                                        expect_no_change),
        cmocka_unit_test_setup_teardown(counts_choices_and_sizes_out_of_range_are_refused, set_up, expect_no_change),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
