// Setting a scene up in libcas.
#include "scenes.h"
#include "tool/scene_runner.h"

static tool_scene scene;
static scene_runner runner;
static tool_problem problem;

static void tear_down(void) {
    scene_runner_destroy(&runner);
    scene_free(&scene);
}

static bool set_up(const char *text, const cas_host *host) {
    tear_down();
    assert_true(parse_scene(text, &scene, &problem));
    return scene_runner_create(&scene, &(scene_runner_options){.host = host}, &runner, &problem);
}

static float distance_to_nearest(double x, double y) {
    cas_vec3 point = scene_runner_point(&runner, (scene_point){x, y, 0});
    point.z = SCENE_HEIGHT / 2;
    cas_neighbor nearest;
    int32_t count;
    assert_ok(cas_world_find_nearest(runner.world, point, INFINITY, NULL, &nearest, 1, &count));
    assert_int_equal(count, 1);
    return nearest.distance;
}

TEST(obstacles_have_the_outlines_of_the_floor_plan) {
    assert_true(set_up("{`obstacles`: [{`shape`: `circle`, `center`: [0, 100], `radius`: 3},"
                       " {`shape`: `box`, `center`: [100, 0], `size`: [10, 2], `angle`: 45},"
                       " {`shape`: `wall`, `from`: [-100, 0], `to`: [-100, 10], `radius`: 0.5}], " AGENTS "}",
                       NULL));
    assert_near(distance_to_nearest(3, 104), 2, 1e-4);
    assert_near(distance_to_nearest(106, 6), 6 * sqrt(2) - 5, 1e-4); // Its long side runs up and to the right.
    assert_near(distance_to_nearest(106, -6), 6 * sqrt(2) - 1, 1e-4);
    assert_near(distance_to_nearest(-97, 14), 4.5, 1e-4);
    tear_down();
}

TEST(a_moving_obstacle_is_linear_between_its_keys_and_still_outside_them) {
    static const struct {
        double time;
        cas_vec3 center;
        cas_vec3 velocity;
    } moments[] = {
        {0, {0, 10, 1}, {0, 0, 0}},   {1, {0, 10, 1}, {2, 0, 0}},  {2.5, {3, 10, 1}, {2, 0, 0}},
        {3, {20, 20, 1}, {0, -4, 0}}, {4, {20, 16, 1}, {0, 0, 0}}, {99, {20, 16, 1}, {0, 0, 0}},
    };
    assert_true(set_up(
        "{`movers`: [{`radius`: 1, `path`: [[1, 0, 10], [3, 4, 10], [3, 20, 20], [4, 20, 16]]}], " AGENTS "}", NULL));
    for (int32_t i = 0; i < COUNT_OF(moments); i++) {
        cas_shape shape;
        cas_collider_def def;
        assert_ok(scene_runner_place_moving_obstacles(&runner, moments[i].time));
        assert_ok(cas_collider_get_shape(runner.world, runner.moving_obstacles[0], &shape));
        assert_ok(cas_collider_get_def(runner.world, runner.moving_obstacles[0], &def, sizeof def));
        assert_true(shape.a.x == moments[i].center.x && shape.a.y == moments[i].center.y);
        assert_true(def.velocity.x == moments[i].velocity.x && def.velocity.y == moments[i].velocity.y);
    }
    tear_down();
}

TEST(a_start_inside_an_obstacle_is_refused_and_one_in_touch_is_not) {
    assert_false(set_up("{`obstacles`: [{`shape`: `circle`, `center`: [50, 0], `radius`: 1},"
                        " {`shape`: `box`, `center`: [0, 1.3], `size`: [2, 2]}], " AGENTS "}",
                        NULL));
    assert_refusal(&problem, "s.json: agents[0]: at [0, 0], with a radius of 0.4, it starts inside obstacles[1]");
    assert_false(set_up("{" TRACK ", `runners`: [{`lane`: 0}, {`lane`: 2, `start`: 5}],"
                        " `obstacles`: [{`shape`: `circle`, `center`: [2, 6], `radius`: 1}]}",
                        NULL));
    assert_refusal(&problem, "runners[1]: at [2, 5]");
    assert_true(set_up("{`obstacles`: [{`shape`: `box`, `center`: [0, 1.4], `size`: [2, 2]}], " AGENTS "}", NULL));
    tear_down();
}

TEST(each_allocation_failing_in_turn_is_reported_and_leaks_nothing) {
    static const char *const texts[] = {
        "{`obstacles`: [{`shape`: `circle`, `center`: [5, 0], `radius`: 1}],"
        " `movers`: [{`radius`: 1, `path`: [[0, 5, 5]]}], " AGENTS "}",
        "{" TRACK ", `runners`: [{`lane`: 0}]}",
    };
    for (int32_t i = 0; i < COUNT_OF(texts); i++) {
        test_memory memory = {.fail_at = 1};
        cas_host host = test_counting_host(&memory);
        while (!set_up(texts[i], &host)) {
            assert_int_equal(problem.status, STATUS_FAILED);
            assert_int_equal(memory.bytes, 0);
            memory = (test_memory){.fail_at = memory.fail_at + 1};
        }
        assert_at_least(memory.fail_at, 3);
        tear_down();
        assert_int_equal(memory.bytes, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(obstacles_have_the_outlines_of_the_floor_plan),
        cmocka_unit_test(a_moving_obstacle_is_linear_between_its_keys_and_still_outside_them),
        cmocka_unit_test(a_start_inside_an_obstacle_is_refused_and_one_in_touch_is_not),
        cmocka_unit_test(each_allocation_failing_in_turn_is_reported_and_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
