#include "world/worlds.h"

#include "base/bytes.h"
#include "world/steering.h"

static model *make_used_model(uint64_t seed, int32_t count) {
    model *scene = make_model(NULL, seed, 15.0f);
    model_add(scene, count);
    model_edit(scene, 3 * count, 3);
    return scene;
}

static void play_on(model *scene, cas_world_hit *hits, int32_t count) {
    for (int32_t i = 0; i < count; i++) {
        model_edit(scene, 10, 2);
        cas_ray ray = random_ray(&scene->random, scene->spread);
        assert_ok(cas_world_cast(scene->world, &ray, NULL, &hits[i]));
    }
}

TEST(after_a_restore_the_same_calls_give_the_same_ids_hits_and_state) {
    enum { FRAMES = 200 };
    model *scene = make_used_model(1, 500);
    model *rewound = memcpy(test_malloc(sizeof *scene), scene, sizeof *scene);
    snapshot saved = take_snapshot(scene->world);
    cas_world_hit first[FRAMES];
    cas_world_hit second[FRAMES];
    play_on(scene, first, FRAMES);
    snapshot ending = take_snapshot(scene->world);

    assert_ok(cas_world_restore(scene->world, saved.bytes, saved.size, NULL));
    expect_state(scene->world, saved);
    play_on(rewound, second, FRAMES);
    assert_memory_equal(first, second, sizeof first);
    assert_memory_equal(rewound->ids, scene->ids, sizeof scene->ids);
    expect_state(scene->world, ending);
    test_free(rewound);
    destroy_model(scene);
}

TEST(a_snapshot_moves_to_another_world_with_the_same_axes_only) {
    model *scene = make_used_model(2, 50);
    snapshot saved = take_snapshot(scene->world);
    cas_world *same = make_world(NULL, CAS_AXES_Y_UP_RIGHT_HANDED);
    cas_world *other = make_world(NULL, CAS_AXES_Z_UP_LEFT_HANDED);
    snapshot empty = take_snapshot(same);
    assert_int_equal(cas_world_restore(other, saved.bytes, saved.size, NULL), CAS_ERROR_MISMATCH);
    assert_ok(cas_world_restore(same, saved.bytes, saved.size, NULL));
    assert_int_equal(cas_world_revision(same), cas_world_revision(scene->world));
    assert_near(cas_world_top_speed(same), cas_world_top_speed(scene->world), 0);
    expect_state(same, saved);
    assert_ok(cas_world_restore(same, empty.bytes, empty.size, NULL));
    expect_state(same, empty);
    cas_world_destroy(same);
    cas_world_destroy(other);
    destroy_model(scene);
}

TEST(a_small_buffer_is_refused_with_the_size_that_is_needed) {
    model *scene = make_used_model(3, 10);
    snapshot saved = take_snapshot(scene->world);
    size_t size = 0;
    assert_int_equal(cas_world_save(scene->world, saved.bytes, saved.size - 1, &size), CAS_ERROR_BUFFER);
    assert_int_equal(size, saved.size);
    expect_state(scene->world, saved);
    destroy_model(scene);
}

TEST(a_cut_or_a_flipped_bit_is_refused_and_changes_nothing) {
    model *scene = make_used_model(4, 10);
    snapshot saved = take_snapshot(scene->world);
    for (size_t at = 0; at < saved.size; at++) {
        cas_error error;
        assert_int_equal(cas_world_restore(scene->world, saved.bytes, at, &error), CAS_ERROR_TRUNCATED);
        saved.bytes[at] ^= 0x10;
        assert_in_range(cas_world_restore(scene->world, saved.bytes, saved.size, &error), CAS_ERROR_FORMAT,
                        CAS_ERROR_CORRUPT);
        assert_true(strlen(error.message) > 0);
        saved.bytes[at] ^= 0x10;
    }
    expect_state(scene->world, saved);
    destroy_model(scene);
}

static void exercise(cas_world *world) {
    cas_collider_id ids[64];
    int32_t count;
    expect_all_found(world);
    assert_at_most(cas_world_top_speed(world), 2 * CAS_MAX_LENGTH);
    assert_at_least(cast(world, vec(0, 0, 0), vec(1, 1, 1)).hit.distance, 0);
    for (int32_t i = 0; i < 20; i++) {
        add(world, cas_shape_sphere(vec((float)i, 0, 0), 1));
    }
    assert_ok(cas_world_list_colliders(world, ids, COUNT_OF(ids), &count));
    for (int32_t i = 0; i < count; i++) {
        assert_ok(cas_collider_remove(world, ids[i]));
    }
    assert_near(cas_world_top_speed(world), 0, 0);
}

// Each word of the contents takes each of these values in turn, under a checksum that matches.
TEST(wrong_contents_are_refused_or_give_a_sound_world) {
    const uint32_t words[] = {0, 1, 2, 3, 19, 0x3f800000, 0xbf800000, 0x7f7fffff, 0x7f800000, 0x7fffffff, 0xffffffff};
    model *scene = make_used_model(5, 24);
    snapshot saved = take_snapshot(scene->world);
    uint8_t *edited = test_malloc(saved.size);
    int32_t refusals = 0;
    for (size_t at = 12; at < saved.size - 4; at += 4) {
        for (int32_t i = 0; i < COUNT_OF(words); i++) {
            memcpy(edited, saved.bytes, saved.size);
            cas_write_u32(&(byte_writer){edited, at}, words[i]);
            cas_write_u32(&(byte_writer){edited, saved.size - 4}, cas_crc32(edited, saved.size - 4));
            cas_status status = cas_world_restore(scene->world, edited, saved.size, NULL);
            if (status == CAS_OK) {
                exercise(scene->world);
            } else {
                assert_true(status == CAS_ERROR_CORRUPT || status == CAS_ERROR_MISMATCH || status == CAS_ERROR_VERSION);
                refusals++;
            }
        }
    }
    assert_at_least(refusals, 1000);
    test_free(edited);
    test_free(saved.bytes);
    destroy_model(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(after_a_restore_the_same_calls_give_the_same_ids_hits_and_state),
        cmocka_unit_test(a_snapshot_moves_to_another_world_with_the_same_axes_only),
        cmocka_unit_test(a_small_buffer_is_refused_with_the_size_that_is_needed),
        cmocka_unit_test(a_cut_or_a_flipped_bit_is_refused_and_changes_nothing),
        cmocka_unit_test(wrong_contents_are_refused_or_give_a_sound_world),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
