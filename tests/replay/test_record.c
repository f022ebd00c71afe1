// The replay writer. What the page then shows is tested in viewer.test.js.
#include "replay/plan.h"
#include "replay/replay.h"
#include "support/support.h"

#include <errno.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>

enum { PAGE_SIZE = 200000 };

typedef struct game {
    cas_world *world;
    cas_crowd *crowd;
    cas_agent_id agent;
    cas_replay *replay;
} game;

// The axes and units of a game. `right`, `ahead` and `up` are each a metre long.
typedef struct convention {
    int32_t axes;
    float units_per_meter;
    cas_vec3 right;
    cas_vec3 ahead;
    cas_vec3 up;
} convention;

static const convention conventions[] = {
    {CAS_AXES_Y_UP_RIGHT_HANDED, 1, {1, 0, 0}, {0, 0, -1}, {0, 1, 0}},
    {CAS_AXES_Y_UP_LEFT_HANDED, 1, {1, 0, 0}, {0, 0, 1}, {0, 1, 0}},
    {CAS_AXES_Z_UP_RIGHT_HANDED, 1, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
    {CAS_AXES_Z_UP_LEFT_HANDED, 100, {100, 0, 0}, {0, -100, 0}, {0, 0, 100}},
};

static cas_vec3 point_in(const convention *c, float right, float ahead, float up) {
    return (cas_vec3){right * c->right.x, ahead * c->ahead.y + up * c->up.y, ahead * c->ahead.z + up * c->up.z};
}

// An agent that stands at zero, with a ball ahead of it and to its right.
static game start_game(const convention *c) {
    game made;
    cas_world_def world_def;
    cas_world_def_init(&world_def, sizeof world_def);
    world_def.axes = c->axes;
    assert_ok(cas_world_create(&world_def, &made.world, NULL));
    assert_ok(cas_collider_add(made.world, NULL, cas_shape_sphere(point_in(c, 2, 5, 1), c->units_per_meter), NULL));
    assert_ok(cas_crowd_create(made.world, NULL, &made.crowd, NULL));
    cas_agent_def def;
    cas_agent_def_init(&def, sizeof def);
    assert_ok(cas_agent_def_set_vehicle(&def, CAS_VEHICLE_WALKER, c->units_per_meter));
    assert_ok(cas_agent_add(made.crowd, &def, (cas_pose){{0, 0, 0}, c->ahead}, &made.agent, NULL));
    cas_replay_def recording = {
        .world = made.world, .crowd = made.crowd, .axes = c->axes, .units_per_meter = c->units_per_meter};
    assert_ok(cas_replay_create(&recording, &made.replay));
    cas_vec3 goal = point_in(c, -1.5f, 9, 0);
    assert_ok(cas_replay_describe(made.replay, 0, "Walker", &goal));
    return made;
}

// Returns the page, from malloc, as far as its debug drawings.
static char *end_game(game played) {
    FILE *file = tmpfile();
    char *page = calloc(PAGE_SIZE, 1);
    assert_ok(cas_replay_write(played.replay, file));
    rewind(file);
    assert_in_range(fread(page, 1, PAGE_SIZE, file), 1000, PAGE_SIZE - 1);
    assert_int_equal(fclose(file), 0);
    cas_replay_destroy(played.replay);
    cas_crowd_destroy(played.crowd);
    cas_world_destroy(played.world);
    *strstr(page, "\"drawings\":[") = '\0';
    return page;
}

static char *record_still(const convention *c) {
    game played = start_game(c);
    assert_ok(cas_replay_record(played.replay, 0.5));
    return end_game(played);
}

TEST(the_page_is_the_same_in_any_axes_and_units) {
    char *first = record_still(&conventions[0]);
    assert_non_null(strstr(first, "[\"0\",\"Walker\",[-1500,9000,0]]"));
    for (int32_t i = 1; i < COUNT_OF(conventions); i++) {
        char *other = record_still(&conventions[i]);
        assert_string_equal(strstr(other, "{\"title\""), strstr(first, "{\"title\""));
        free(other);
    }
    free(first);
}

TEST(a_locale_with_decimal_commas_changes_nothing) {
    if (!setlocale(LC_ALL, "de_DE")) {
        skip();
    }
    char *german = record_still(&conventions[0]);
    (void)setlocale(LC_ALL, "C");
    char *plain = record_still(&conventions[0]);
    assert_string_equal(german, plain);
    free(german);
    free(plain);
}

TEST(a_contact_counts_once_however_long_it_lasts_and_also_between_frames) {
    const convention *c = &conventions[0];
    game played = start_game(c);
    static const bool inside[] = {false, true, true, false, true};
    for (int32_t step = 0; step < COUNT_OF(inside); step++) {
        cas_pose pose = {point_in(c, 2, inside[step] ? 4 : 0, 0), c->ahead};
        assert_ok(cas_agent_teleport(played.crowd, played.agent, pose));
        assert_ok(cas_replay_record(played.replay, 0.001 * step));
    }
    assert_int_equal(cas_replay_count_contacts(played.replay), 2);
    free(end_game(played));
}

TEST(an_agent_that_takes_the_index_of_one_that_left_is_another_character) {
    game played = start_game(&conventions[0]);
    assert_ok(cas_replay_record(played.replay, 0));
    assert_ok(cas_agent_remove(played.crowd, played.agent));
    cas_agent_def def;
    cas_agent_def_init(&def, sizeof def);
    def.user_data = UINT64_MAX;
    def.radius = 2;
    assert_ok(cas_agent_add(played.crowd, &def, (cas_pose){{0, 0, 0}, {0, 0, 1}}, &played.agent, NULL));
    assert_ok(cas_replay_record(played.replay, 1));
    char *page = end_game(played);
    assert_non_null(strstr(page, "],[\"18446744073709551615\",2000,"));
    free(page);
}

TEST(bad_arguments_are_refused) {
    game played = start_game(&conventions[0]);
    cas_replay *other = NULL;
    cas_replay_def def = {.world = played.world};
    assert_int_equal(cas_replay_create(NULL, &other), CAS_ERROR_NULL);
    assert_int_equal(cas_replay_create(&def, &other), CAS_ERROR_NULL);
    def.crowd = played.crowd;
    assert_int_equal(cas_replay_create(&def, NULL), CAS_ERROR_NULL);
    def.units_per_meter = NAN;
    assert_int_equal(cas_replay_create(&def, &other), CAS_ERROR_NOT_FINITE);
    def.units_per_meter = -1;
    assert_int_equal(cas_replay_create(&def, &other), CAS_ERROR_RANGE);
    def = (cas_replay_def){.world = played.world, .crowd = played.crowd, .axes = 4};
    assert_int_equal(cas_replay_create(&def, &other), CAS_ERROR_RANGE);
    assert_null(other);

    assert_ok(cas_replay_record(played.replay, 1));
    assert_int_equal(cas_replay_record(played.replay, 0.5), CAS_ERROR_RANGE);
    assert_int_equal(cas_replay_record(played.replay, 1e300), CAS_ERROR_RANGE);
    assert_int_equal(cas_replay_record(played.replay, (double)NAN), CAS_ERROR_NOT_FINITE);
    assert_int_equal(cas_replay_record(NULL, 2), CAS_ERROR_NULL);
    assert_int_equal(cas_replay_describe(NULL, 0, NULL, NULL), CAS_ERROR_NULL);
    assert_int_equal(cas_replay_describe(played.replay, 0, NULL, &(cas_vec3){INFINITY, 0, 0}), CAS_ERROR_NOT_FINITE);
    assert_int_equal(cas_replay_write(played.replay, NULL), CAS_ERROR_NULL);
    assert_int_equal(cas_replay_save(played.replay, "no such folder/replay.html"), 0);
    assert_int_equal(errno, ENOENT);
    cas_replay_destroy(NULL);
    free(end_game(played));
}

TEST(a_turned_box_keeps_its_sides_and_its_angle) {
    // 30 degrees about y, with a quaternion that is not of unit length.
    cas_quat turn = {0, 2 * sinf(0.2617994f), 0, 2 * cosf(0.2617994f)};
    cas_shape box = cas_shape_box((cas_vec3){1, 0, 2}, (cas_vec3){3, 9, 1}, turn);
    plan_outline outline = replay_plan_outline((replay_plan){CAS_AXES_Y_UP_RIGHT_HANDED, 1}, &box);
    assert_true(outline.center.x == 1 && outline.center.y == -2 && outline.radius == 0);
    assert_near(outline.half.x, 3, 1e-5);
    assert_near(outline.half.y, 1, 1e-5);
    assert_near(outline.angle, 0.5235988, 1e-5);
}

TEST(frames_stay_within_their_budget_and_evenly_spaced) {
    replay_frames frames = {.interval = 1, .budget = 2000};
    for (int32_t time = 0; time <= 10000; time++) {
        if (replay_frames_is_due(&frames, time)) {
            replay_tape tape = {0};
            replay_put(&tape, time);
            assert_true(replay_frames_add(&frames, time, tape));
            assert_at_most(frames.size, frames.budget);
        }
    }
    assert_at_least(2 * frames.size, frames.budget);
    assert_near(frames.items[0].time, 0, 0);
    assert_near(frames.items[frames.count - 1].time, 10000, frames.interval);
    for (size_t i = 1; i < frames.count; i++) {
        assert_at_most(frames.items[i].time - frames.items[i - 1].time, frames.interval);
    }
    replay_frames_free(&frames);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_page_is_the_same_in_any_axes_and_units),
        cmocka_unit_test(a_locale_with_decimal_commas_changes_nothing),
        cmocka_unit_test(a_contact_counts_once_however_long_it_lasts_and_also_between_frames),
        cmocka_unit_test(an_agent_that_takes_the_index_of_one_that_left_is_another_character),
        cmocka_unit_test(bad_arguments_are_refused),
        cmocka_unit_test(a_turned_box_keeps_its_sides_and_its_angle),
        cmocka_unit_test(frames_stay_within_their_budget_and_evenly_spaced),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
