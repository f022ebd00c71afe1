// Determinism after a restore and on any number of threads, and what a restore refuses.
#include "race.h"

#include "base/bytes.h"

#include <stdlib.h>
#include <string.h>

// Runners of every kind, among hurdles and traffic.
static race *busy_race(race_options options, int32_t runner_count) {
    race *run = race_create(options);
    uint64_t random = 11;
    add_hurdles(run, &random, 8.0, 40.0 + 2.0 * runner_count, 12.0f);
    for (int32_t lane = 0; lane < 3; lane++) {
        add_bar(run, (float)lane, 14.0, 14.2, 0.0f, 0.5f);
    }
    // With nothing moving, runners remember what they have seen.
    add_ball(run, 1.0f, -9.0, 0.5f, options.casts ? 5.0f : 0.0f, options.casts ? 0.1f : 0.0f);
    const uint32_t flags[] = {0, CAS_RUNNER_MISTAKES, 0, CAS_RUNNER_CLASSIC, 0, CAS_RUNNER_HOST_MOVES, 0};
    for (int32_t i = 0; i < runner_count; i++) {
        cas_runner_def def = runner_def(6.0f + (float)(i % 9), flags[i % COUNT_OF(flags)]);
        def.skill = 0.25f * (float)(i % 5);
        def.jump.reach = def.slide.reach = (float)(i % 2);
        def.max_side_accel = 10.0f * (float)(i % 3);
        def.flags |= i % 4 == 2 ? CAS_RUNNER_WHEELED | CAS_RUNNER_FACE_VELOCITY : 0;
        def.length = i % 4 == 2 ? 1.5f : 0.0f;
        def.grip = def.comfort_brake = 4.0f * (float)(i % 2);
        add_zone(run, i % 4 == 3 ? i / 4 % 4 : CAS_ZONE_PICKUP, i % 3, 2.0 * i + 3.0, 1.0f, 2.0f);
        add_racer(run, &def, i % 3, 2.0 * i);
    }
    return run;
}

static uint32_t checksum(const race *run) {
    size_t size;
    void *bytes = race_save(run, &size);
    uint32_t sum = cas_crc32(bytes, size - sizeof sum);
    free(bytes);
    return sum;
}

TEST(any_number_of_threads_gives_identical_results) {
    for (int32_t casts = 0; casts < 2; casts++) {
        uint32_t sums[3];
        int32_t threads[] = {1, 2, 7};
        for (int32_t i = 0; i < 3; i++) {
            cas_host host = test_threaded_host(&threads[i]);
            race *run = busy_race((race_options){NULL, i > 0 ? &host : NULL, casts, CAS_WORLD_CAST_ON_ANY_THREAD}, 600);
            for (int32_t step = 0; step < 40; step++) {
                race_step(run, 0.1f);
            }
            sums[i] = checksum(run);
            assert_int_equal(sums[i], sums[0]);
            race_destroy(run);
        }
    }
}

// Plays on, with a runner removed and another added, and returns the outcome.
static uint32_t play_on(race *run, cas_runner_id *added) {
    racer *last = &run->racers[run->racer_count - 1];
    race_run(run, 0.5f);
    assert_ok(cas_runner_remove(run->track, last->id));
    assert_ok(cas_runner_add(run->track, &last->def, 0, -20.0, added, NULL));
    last->id = *added;
    assert_ok(cas_track_shift(run->track, (cas_vec3){0.0f, 0.01f, 0.0f}));
    race_run(run, 2.5f);
    return checksum(run);
}

TEST(a_restore_repeats_the_results_and_ids) {
    for (int32_t casts = 0; casts < 2; casts++) {
        cas_track_def def = track_def(3);
        def.cast_budget = 200;
        race *run = busy_race((race_options){.track = &def, .casts = casts}, 40);
        race_run(run, 100.0f * STEP);
        static race saved;
        static uint8_t level[16384];
        size_t level_size;
        size_t size;
        saved = *run;
        void *bytes = race_save(run, &size);
        assert_ok(cas_world_save(run->level, level, sizeof level, &level_size));
        cas_runner_id ids[2];
        uint32_t first = play_on(run, &ids[0]);

        *run = saved;
        assert_ok(cas_world_restore(run->level, level, level_size, NULL));
        assert_ok(cas_track_restore(run->track, bytes, size, NULL));
        assert_int_equal(cas_runner_remove(run->track, ids[0]), CAS_ERROR_ID);
        assert_int_equal(play_on(run, &ids[1]), first);
        assert_memory_equal(&ids[0], &ids[1], sizeof *ids);
        free(bytes);
        race_destroy(run);
    }
}

TEST(the_order_in_which_colliders_were_added_makes_no_difference) {
    uint32_t sums[2];
    for (int32_t turn = 0; turn < 2; turn++) {
        race *run = race_straight(3);
        for (int32_t i = 0; i < 300; i++) {
            int32_t place = turn == 0 ? i : i * 7 % 300;
            add_ball(run, (float)(place % 2), 15.0 + 0.15 * place, 0.1f, (float)(place % 3), 0.0f);
        }
        add_racer(run, NULL, 0, 0.0);
        add_racer(run, NULL, 1, 0.0);
        race_run(run, 6.0f);
        sums[turn] = checksum(run);
        race_destroy(run);
    }
    assert_int_equal(sums[0], sums[1]);
}

TEST(a_snapshot_that_is_cut_damaged_or_of_another_track_is_refused_and_changes_nothing) {
    race *run = busy_race((race_options){0}, 3);
    size_t size;
    uint8_t *bytes = race_save(run, &size);
    assert_int_equal(cas_track_save(run->track, bytes, size - 1, &size), CAS_ERROR_BUFFER);
    race_run(run, 1.0f);
    uint32_t before = checksum(run);
    for (size_t at = 0; at < size; at++) {
        assert_int_equal(cas_track_restore(run->track, bytes, at, NULL), CAS_ERROR_TRUNCATED);
        bytes[at] ^= 4;
        assert_int_not_equal(cas_track_restore(run->track, bytes, size, NULL), CAS_OK);
        bytes[at] ^= 4;
    }
    assert_int_equal(checksum(run), before);
    race *other = race_straight(4);
    cas_error error;
    assert_int_equal(cas_track_restore(other->track, bytes, size, &error), CAS_ERROR_MISMATCH);
    assert_int_equal(error.status, CAS_ERROR_MISMATCH);
    free(bytes);
    race_destroy(other);
    race_destroy(run);
}

// Steps whatever runners a track has, and checks that it can then restore its own snapshot.
static void expect_sound(race *run) {
    for (int32_t step = 0; step < 3; step++) {
        assert_ok(cas_track_step(run->track, 0.1f));
    }
    size_t size;
    void *bytes = race_save(run, &size);
    assert_ok(cas_track_restore(run->track, bytes, size, NULL));
    free(bytes);
}

TEST(any_word_under_a_good_checksum_is_refused_or_leaves_a_track_that_runs) {
    // As floats: zero, a denormal, 1, -1, 1e9, the largest, infinity and two NaNs.
    const uint32_t words[] = {0,          2,          0x3f800000, 0xbf800000, 0x4e6e6b28,
                              0x7f7fffff, 0x7f800000, 0x7fffffff, 0xffffffff, 0x80000000};
    cas_vec3 points[30];
    cas_track_def def = track_def(3);
    make_circuit(&def, points, COUNT_OF(points), 40.0f, 2.0f);
    race *run = busy_race((race_options){.track = &def}, 4);
    race_run(run, 0.5f);
    size_t size;
    uint8_t *good = race_save(run, &size);
    uint8_t *bytes = race_save(run, &size);
    int32_t refused = 0;
    for (size_t at = 20; at + 8 <= size; at += 4) {
        for (int32_t i = 0; i < COUNT_OF(words); i++) {
            memcpy(bytes, good, size);
            memcpy(bytes + at, &words[i], 4);
            uint32_t sum = cas_crc32(bytes, size - 4);
            memcpy(bytes + size - 4, &sum, 4);
            cas_status status = cas_track_restore(run->track, bytes, size, NULL);
            assert_true(status == CAS_OK || status == CAS_ERROR_CORRUPT || status == CAS_ERROR_VERSION);
            refused += status != CAS_OK;
            expect_sound(run);
        }
    }
    assert_at_least(refused, 800);
    free(good);
    free(bytes);
    race_destroy(run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_number_of_threads_gives_identical_results),
        cmocka_unit_test(a_restore_repeats_the_results_and_ids),
        cmocka_unit_test(the_order_in_which_colliders_were_added_makes_no_difference),
        cmocka_unit_test(a_snapshot_that_is_cut_damaged_or_of_another_track_is_refused_and_changes_nothing),
        cmocka_unit_test(any_word_under_a_good_checksum_is_refused_or_leaves_a_track_that_runs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
