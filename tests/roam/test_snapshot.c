// Rollback.
#include "layouts.h"

typedef struct snapshot {
    size_t size;
    uint8_t bytes[1 << 20];
} snapshot;

static snapshot first;
static snapshot second;

static void save(const yard *scene, snapshot *saved) {
    assert_ok(cas_crowd_save(scene->crowd, saved->bytes, sizeof saved->bytes, &saved->size));
}

// Searches are slow here, so that one is under way at nearly every step.
static yard *eventful_yard(const cas_brain *brain) {
    cas_crowd_def options;
    assert_ok(cas_crowd_def_init(&options, sizeof options));
    options.search_budget = 7;
    yard *scene = yard_create(NULL, &options);
    cas_agent_def def = plain_agent();
    lay_door(scene, &def, 1);
    const cas_vec3 route[] = {at(10, 10), at(10, -10), at(-10, 5)};
    assert_ok(cas_agent_set_route(scene->crowd, scene->ids[0], route, 3, CAS_ROUTE_LOOP));
    assert_ok(cas_agent_set_goal(scene->crowd, scene->ids[1], cas_goal_wander(at(0, 8), 2.0f)));
    def.flags = CAS_AGENT_EXPLORE | CAS_AGENT_NO_DETOUR;
    def.brain = brain;
    yard_send(scene, &def, at(20, -2), at(20, 5));
    cas_agent_id gone;
    assert_ok(cas_agent_add(scene->crowd, NULL, (cas_pose){at(0, 50), at(0, 1)}, &gone, NULL));
    assert_ok(cas_agent_remove(scene->crowd, gone));
    return scene;
}

static cas_agent_id play_on(yard *scene, snapshot *end) {
    for (int32_t step = 0; step < 60; step++) {
        assert_ok(cas_crowd_step(scene->crowd, 0.05f));
    }
    cas_agent_id id;
    assert_ok(cas_agent_add(scene->crowd, NULL, (cas_pose){at(0, 50), at(0, 1)}, &id, NULL));
    assert_ok(cas_agent_remove(scene->crowd, id));
    save(scene, end);
    return id;
}

TEST(a_restored_crowd_repeats_itself_to_the_bit) {
    static snapshot start;
    cas_brain *brain;
    assert_ok(cas_brain_load_builtin(NULL, "classic", &brain, NULL));
    const cas_brain *brains[] = {brain};
    yard *scene = eventful_yard(brain);
    yard *twin = eventful_yard(brain);
    for (int32_t round = 0; round < 6; round++) {
        save(scene, &start);
        cas_agent_id id = play_on(scene, &first);
        yard *again = round % 2 == 0 ? scene : twin;
        assert_ok(cas_crowd_restore(again->crowd, start.bytes, start.size, brains, 1, NULL));
        cas_agent_id same = play_on(again, &second);
        assert_memory_equal(&id, &same, sizeof id);
        assert_int_equal(first.size, second.size);
        assert_memory_equal(first.bytes, second.bytes, first.size);
    }
    assert_int_equal(cas_crowd_restore(scene->crowd, start.bytes, start.size, NULL, 0, NULL), CAS_ERROR_UNKNOWN_BRAIN);
    yard_destroy(scene);
    yard_destroy(twin);
    cas_brain_destroy(brain);
}

TEST(a_snapshot_that_is_cut_damaged_or_of_another_crowd_is_refused_and_changes_nothing) {
    yard *scene = eventful_yard(NULL);
    yard_run(scene, 0.5f);
    save(scene, &first);
    size_t size;
    assert_int_equal(cas_crowd_save(scene->crowd, second.bytes, first.size - 1, &size), CAS_ERROR_BUFFER);
    for (size_t offset = 12; offset < first.size; offset += 97) {
        assert_int_equal(cas_crowd_restore(scene->crowd, first.bytes, offset, NULL, 0, NULL), CAS_ERROR_TRUNCATED);
        first.bytes[offset] ^= 4;
        assert_int_equal(cas_crowd_restore(scene->crowd, first.bytes, first.size, NULL, 0, NULL), CAS_ERROR_CHECKSUM);
        first.bytes[offset] ^= 4;
    }
    yard *other = yard_create(NULL, NULL);
    save(other, &second);
    assert_int_equal(cas_crowd_restore(scene->crowd, second.bytes, second.size, NULL, 0, NULL), CAS_ERROR_MISMATCH);
    assert_ok(cas_world_save(scene->world, second.bytes, sizeof second.bytes, &size));
    assert_int_equal(cas_crowd_restore(scene->crowd, second.bytes, size, NULL, 0, NULL), CAS_ERROR_FORMAT);
    save(scene, &second);
    assert_memory_equal(first.bytes, second.bytes, first.size);
    yard_destroy(scene);
    yard_destroy(other);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_restored_crowd_repeats_itself_to_the_bit),
        cmocka_unit_test(a_snapshot_that_is_cut_damaged_or_of_another_crowd_is_refused_and_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
