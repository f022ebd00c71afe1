// Teaching in the sandbox, with a script that presses the keys as coarsely as a person does.
#include "play/yard.h"
#include "support/support.h"

#define POST_RADIUS 0.6f
#define LEFT 1.0f
#define RIGHT (-1.0f)

enum { TRIALS = 20, REACTION_STEPS = 9, RING_PRESET = 1, EMPTY_PRESET = 2 };

static sandbox yard;

static int open_yard(void **unused) {
    (void)unused;
    yard_open_brains(&yard);
    yard_forget_driving(&yard);
    yard_load_preset(&yard, POSTS_PRESET);
    return 0;
}

static int close_yard(void **unused) {
    (void)unused;
    yard_clear(&yard);
    yard_close_brains(&yard);
    return 0;
}

static void hold_keys(float right, float up, int steps) {
    yard.player.stick = (cas_vec3){right, up, 0};
    for (int step = 0; step < steps; step++) {
        yard_step(&yard);
    }
}

static float bearing_of(cas_vec3 point, float course) {
    cas_vec3 me = yard.states[0].position;
    return remainderf(atan2f(point.y - me.y, point.x - me.x) - course, 2 * PLAY_PI);
}

// How far to one side of a course the driver must head to pass a body, or 0 if that is not in the way.
static float swerve_for(cas_vec3 body, float radius, float course, float side) {
    cas_vec3 me = yard.states[0].position;
    float distance = hypotf(body.x - me.x, body.y - me.y);
    float bearing = bearing_of(body, course);
    float width = asinf(fminf((radius + 0.9f) / distance, 1));
    bool blocks = side * bearing < asinf(fminf((radius + 0.4f) / distance, 1)) && side * bearing > -width;
    return distance < 4 && blocks ? side * bearing + width : 0;
}

static float wanted_course(float side) {
    float course = bearing_of(yard.trips[0].goal, 0);
    cas_neighbor posts[4];
    int32_t count;
    cas_vec3 me = yard.states[0].position;
    assert_ok(cas_world_find_nearest(yard.runner.world, (cas_vec3){me.x, me.y, SCENE_HEIGHT / 2}, 4, NULL, posts,
                                     COUNT_OF(posts), &count));
    float swerve = 0;
    for (int32_t i = 0; i < SDL_min(count, COUNT_OF(posts)); i++) {
        cas_shape post;
        assert_ok(cas_collider_get_shape(yard.runner.world, posts[i].collider, &post));
        swerve = fmaxf(swerve, swerve_for(post.a, POST_RADIUS, course, side));
    }
    for (int i = 1; i < yard.agent_count; i++) {
        swerve = fmaxf(swerve, swerve_for(yard.states[i].position, yard.trips[i].radius, course, side));
    }
    return course + side * swerve;
}

// Returns the number of goals that it was given.
static int drive(float side, double seconds) {
    int goals = 1;
    for (double end = yard.time + seconds; yard.time < end;) {
        cas_vec3 forward = yard.states[0].forward;
        float goal_x = yard.trips[0].goal.x;
        float miss = remainderf(wanted_course(side) - atan2f(forward.y, forward.x), 2 * PLAY_PI);
        hold_keys(miss > 0.2f ? -1.0f : miss < -0.2f ? 1.0f : 0.0f, fabsf(miss) < 1.5f ? 1.0f : 0.0f, REACTION_STEPS);
        goals += yard.trips[0].goal.x != goal_x;
    }
    return goals;
}

// In an empty yard, with the brain that new agents get. Half of the posts stand off to each side.
static int count_passes(float side) {
    int count = 0;
    for (int i = 0; i < TRIALS; i++) {
        cas_vec3 post = {5, 0.04f * ((float)i - 9.5f), SCENE_HEIGHT / 2};
        yard_load_preset(&yard, EMPTY_PRESET);
        assert_ok(cas_collider_add(yard.runner.world, NULL, cas_shape_sphere(post, POST_RADIUS), NULL));
        assert_true(yard_add_agent(&yard, CAS_VEHICLE_WALKER, (cas_vec3){0, 0, 0}, (cas_vec3){10, 0, 0}));
        float left = 0;
        while (yard.trips[0].goal.x > 0 && yard.time < 15) {
            yard_step(&yard);
            left = yard.states[0].position.x < post.x ? yard.states[0].position.y - post.y : left;
        }
        count += yard.time < 15 && side * left > 0;
    }
    return count;
}

// The mean time in which the walkers of the ring first get across. All must.
static double cross_ring(void) {
    yard_load_preset(&yard, RING_PRESET);
    double total = 0;
    for (int i = 0; i < yard.agent_count; i++) {
        yard.trips[i].shuttles = false;
    }
    while (yard.arrived_count < yard.agent_count) {
        yard_step(&yard);
        total += (double)PLAY_STEP * (yard.agent_count - yard.arrived_count);
        assert_at_most(yard.time, 120);
    }
    return total / yard.agent_count;
}

TEST(a_pupil_of_key_presses_passes_on_the_drivers_side_and_gets_through_a_crowd) {
    skip_if_scaled_down();
    const float sides[] = {LEFT, RIGHT};
    double usual = cross_ring();
    for (int i = 0; i < COUNT_OF(sides); i++) {
        yard_give_all_brain(&yard, DEFAULT_BRAIN);
        int before = count_passes(sides[i]);
        yard_load_preset(&yard, POSTS_PRESET);
        yard_forget_driving(&yard);
        yard_toggle_driving(&yard);
        assert_at_least(drive(sides[i], 70), 6);
        assert_near(yard_recorded_seconds(&yard), 55, 15); // None is recorded while others hold the driver up.
        assert_true(yard_teach(&yard));
        int after = count_passes(sides[i]);
        print_message("%d of %d before, and %d after\n", before, TRIALS, after);
        assert_at_least(after, 0.75 * TRIALS);
        double seconds = cross_ring();
        print_message("%.1f s across the ring before, and %.1f s after\n", usual, seconds);
        assert_at_most(seconds, 2 * usual);
    }
}

TEST(the_keys_steer_and_only_driving_is_recorded) {
    yard_load_preset(&yard, EMPTY_PRESET);
    yard_add_agent(&yard, CAS_VEHICLE_WALKER, (cas_vec3){-9, 0, 0}, (cas_vec3){-9, 0, 0});
    yard_toggle_driving(&yard);
    hold_keys(0, 0, 120);
    assert_near(yard.states[0].position.x, -9, 0.01);
    assert_false(yard_teach(&yard));
    assert_int_equal(yard.lesson.row_count, 0);

    hold_keys(0, 1, 120);
    assert_near(yard.states[0].velocity.x, 1.5, 0.05);
    assert_near(yard.lesson.steerings[0][0] + yard.lesson.steerings[0][1], 0, 0.001);
    hold_keys(-1, 1, 30);
    assert_at_least(yard.states[0].forward.y, 0.3);
    assert_at_least(yard.lesson.steerings[yard.lesson.row_count - 1][0], 0.02); // From before the key was pressed.
    hold_keys(0, -1, 60);
    assert_near(hypotf(yard.states[0].velocity.x, yard.states[0].velocity.y), 0.6, 0.05);
    assert_near(yard.lesson.steerings[yard.lesson.row_count - 1][2], 0.6, 0.001);

    cas_vec3 goal = yard.trips[0].goal;
    yard_toggle_driving(&yard);
    hold_keys(0, 0, 1200);
    assert_near(yard.trips[0].home.x, goal.x, 0); // It has got there by itself, and turned back.
}

static int count_users(int brain) {
    int count = 0;
    for (int i = 0; i < yard.agent_count; i++) {
        cas_agent_def def;
        assert_ok(cas_agent_get_def(yard.runner.crowd, yard.ids[i], &def, sizeof def));
        count += def.brain == yard.brains[brain].brain;
    }
    return count;
}

TEST(everyone_gets_the_pupil_whatever_brain_the_driver_had) {
    int built_in = yard.brain_count;
    yard_toggle_driving(&yard);
    yard_use_brain(&yard, 1);
    drive(LEFT, 10);
    assert_true(yard_teach(&yard));
    assert_int_equal(count_users(built_in), yard.agent_count);
    yard_give_all_brain(&yard, DEFAULT_BRAIN);
    assert_int_equal(count_users(DEFAULT_BRAIN), yard.agent_count);
    assert_false(yard_save_driving(&yard, "no such folder/driving.csv"));
    assert_non_null(SDL_strstr(yard.status, "no such folder"));
}

TEST(a_full_recording_stops_growing) {
    yard_toggle_driving(&yard);
    yard.lesson.row_count = LESSON_ROWS - 20;
    drive(LEFT, 10);
    assert_in_range(yard.lesson.row_count, LESSON_ROWS - HINDSIGHT_ROWS + 1, LESSON_ROWS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(a_pupil_of_key_presses_passes_on_the_drivers_side_and_gets_through_a_crowd,
                                        open_yard, close_yard),
        cmocka_unit_test_setup_teardown(the_keys_steer_and_only_driving_is_recorded, open_yard, close_yard),
        cmocka_unit_test_setup_teardown(everyone_gets_the_pupil_whatever_brain_the_driver_had, open_yard, close_yard),
        cmocka_unit_test_setup_teardown(a_full_recording_stops_growing, open_yard, close_yard),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
