// Bad input, and running out of memory.
#include "asking.h"

TEST(bad_options_are_refused_by_name) {
    yard *scene = yard_create(NULL, NULL);
    cas_nav_def def;
    cas_crowd_def crowd_def;
    cas_nav *nav = NULL;
    cas_crowd *crowd = NULL;
    cas_error error;
    assert_ok(cas_nav_def_init(&def, sizeof def));
    assert_ok(cas_crowd_def_init(&crowd_def, sizeof crowd_def));
    def.nav_memory = CAS_MIN_NAV_MEMORY - 1;
    assert_int_equal(cas_nav_create(scene->world, &def, &nav, &error), CAS_ERROR_RANGE);
    assert_string_equal(error.field, "nav_memory");
    crowd_def.nav_memory = (uint64_t)CAS_MAX_NAV_MEMORY + 1;
    assert_int_equal(cas_crowd_create(scene->world, &crowd_def, &crowd, &error), CAS_ERROR_LIMIT);
    assert_string_equal(error.field, "nav_memory");
    def = (cas_nav_def){.size = sizeof def, .search_nodes = 63};
    assert_int_equal(cas_nav_create(scene->world, &def, &nav, &error), CAS_ERROR_RANGE);
    assert_string_equal(error.field, "search_nodes");
    assert_int_equal(cas_nav_create(NULL, NULL, &nav, &error), CAS_ERROR_NULL);
    assert_true(!nav && !crowd);
    cas_nav_destroy(NULL);
    assert_null(cas_crowd_get_nav(NULL));
    yard_destroy(scene);
}

TEST(bad_questions_are_refused_and_build_nothing) {
    yard *scene = yard_create(NULL, NULL);
    cas_nav *nav = make_nav(scene->world);
    cas_agent_def thin = plain_agent();
    thin.radius = 0.0f;
    const cas_vec3 here = at(0, 0);
    const cas_vec3 nowhere = at(NAN, 0);
    cas_path path;
    cas_vec3 place;
    int32_t found;
    assert_int_equal(cas_nav_find_path(NULL, NULL, here, here, &path, NULL, 0), CAS_ERROR_NULL);
    assert_int_equal(cas_nav_find_path(nav, NULL, here, here, &path, NULL, 1), CAS_ERROR_NULL);
    assert_int_equal(cas_nav_find_path(nav, NULL, here, here, &path, &place, -1), CAS_ERROR_RANGE);
    assert_int_equal(cas_nav_find_path(nav, NULL, nowhere, here, &path, NULL, 0), CAS_ERROR_NOT_FINITE);
    assert_int_equal(cas_nav_find_path(nav, NULL, here, nowhere, &path, NULL, 0), CAS_ERROR_NOT_FINITE);
    assert_int_equal(cas_nav_find_path(nav, &thin, here, here, &path, NULL, 0), CAS_ERROR_RANGE);
    assert_int_equal(cas_nav_find_nearest(nav, NULL, here, -1.0f, &place, &found), CAS_ERROR_RANGE);
    assert_int_equal(cas_nav_find_nearest(nav, NULL, here, NAN, &place, &found), CAS_ERROR_NOT_FINITE);
    assert_int_equal(cas_nav_find_random(nav, NULL, here, INFINITY, 0, &place, &found), CAS_ERROR_NOT_FINITE);
    assert_int_equal(cas_nav_find_random(nav, NULL, here, 1.0f, 0, &place, NULL), CAS_ERROR_NULL);
    assert_int_equal(cas_nav_prepare(nav, NULL, at(-1e6f, -1e6f), at(1e6f, 1e6f)), CAS_ERROR_LIMIT);
    assert_int_equal(cas_crowd_prepare(scene->crowd, NULL, at(-1e6f, -1e6f), at(1e6f, 1e6f)), CAS_ERROR_LIMIT);
    assert_int_equal(cas_nav_prepare(nav, NULL, at(1, 1), here), CAS_ERROR_SHAPE);
    assert_int_equal(cas_agent_get_path(scene->crowd, (cas_agent_id){0, 1}, &path, NULL, 0), CAS_ERROR_ID);
    assert_int_equal(nav_state(nav).tiles_built + nav_state(cas_crowd_get_nav(scene->crowd)).tiles_built, 0);

    // A language without const could pass a crowd's own navigator.
    union {
        const cas_nav *kept;
        cas_nav *changed;
    } crowds = {cas_crowd_get_nav(scene->crowd)};
    assert_int_equal(cas_nav_find_path(crowds.changed, NULL, here, here, &path, NULL, 0), CAS_ERROR_MISMATCH);
    cas_nav_destroy(nav);
    yard_destroy(scene);
}

TEST(making_a_navigator_can_fail_without_a_leak_and_questions_allocate_nothing) {
    test_memory memory = {0};
    cas_host host = test_counting_host(&memory);
    cas_world_def def;
    assert_ok(cas_world_def_init(&def, sizeof def));
    def.host = &host;
    yard *scene = yard_create(&def, NULL);
    yard_add_room(scene, -20.0f, -20.0f, 20.0f, 20.0f);
    int64_t bytes = memory.bytes;
    cas_nav *nav = NULL;
    for (int64_t failing = 1; !nav; failing++) {
        assert_int_equal(memory.bytes, bytes);
        memory.fail_at = memory.allocations + failing;
        cas_status status = cas_nav_create(scene->world, NULL, &nav, NULL);
        assert_int_equal(status, memory.allocations < memory.fail_at ? CAS_OK : CAS_ERROR_MEMORY);
    }
    memory.fail_at = 0;
    int64_t allocations = memory.allocations;
    assert_int_equal(ask_path(nav, NULL, at(0, -50), at(0, 50))->path.status, CAS_PATH_COMPLETE);
    assert_int_equal(memory.allocations, allocations);
    cas_nav_destroy(nav);
    yard_destroy(scene);
    assert_int_equal(memory.bytes, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_options_are_refused_by_name),
        cmocka_unit_test(bad_questions_are_refused_and_build_nothing),
        cmocka_unit_test(making_a_navigator_can_fail_without_a_leak_and_questions_allocate_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
