// Axes, units, storeys, ramps and ledges.
#include "yard.h"

typedef struct engine {
    cas_axes axes;
    float units; // To the metre.
    cas_vec3 ahead;
    cas_vec3 right;
    cas_vec3 up;
} engine;

static cas_vec3 in_engine(const engine *game, float ahead, float right, float up) {
    return (cas_vec3){game->units * (ahead * game->ahead.x + right * game->right.x + up * game->up.x),
                      game->units * (ahead * game->ahead.y + right * game->right.y + up * game->up.y),
                      game->units * (ahead * game->ahead.z + right * game->right.z + up * game->up.z)};
}

// How far to the right the agent is at each frame, in metres.
static void pass_a_sphere(const engine *game, float *path, int32_t frames) {
    cas_world_def options;
    assert_ok(cas_world_def_init(&options, sizeof options));
    options.axes = (int32_t)game->axes;
    yard *scene = yard_create(&options, NULL);
    assert_ok(cas_collider_add(scene->world, NULL, cas_shape_sphere(in_engine(game, 5, 0.4f, 1), game->units), NULL));
    cas_agent_def def = plain_agent();
    assert_ok(cas_agent_def_set_vehicle(&def, CAS_VEHICLE_WALKER, game->units));
    yard_place(scene, &def, in_engine(game, 0, 0, 0), game->ahead);
    assert_ok(cas_agent_set_goal(scene->crowd, scene->ids[0], cas_goal_arrive(in_engine(game, 10, 0, 0))));
    for (int32_t frame = 0; frame < frames; frame++) {
        cas_agent_state state;
        assert_ok(cas_crowd_step(scene->crowd, FRAME));
        assert_ok(cas_agent_get_state(scene->crowd, scene->ids[0], &state, sizeof state));
        cas_vec3 here = state.position;
        path[frame] = (here.x * game->right.x + here.y * game->right.y + here.z * game->right.z) / game->units;
    }
    yard_destroy(scene);
}

TEST(the_path_is_the_same_in_every_engines_axes_and_units) {
    enum { FRAMES = 480 };
    const engine games[] = {{CAS_AXES_Y_UP_LEFT_HANDED, 1, {0, 0, 1}, {1, 0, 0}, {0, 1, 0}},
                            {CAS_AXES_Y_UP_RIGHT_HANDED, 1, {0, 0, -1}, {1, 0, 0}, {0, 1, 0}},
                            {CAS_AXES_Z_UP_LEFT_HANDED, 100, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
                            {CAS_AXES_Z_UP_RIGHT_HANDED, 1, {0, 1, 0}, {1, 0, 0}, {0, 0, 1}}};
    float first[FRAMES];
    float path[FRAMES];
    pass_a_sphere(&games[0], first, FRAMES);
    assert_at_most(first[215], -0.9f);
    for (int32_t i = 1; i < COUNT_OF(games); i++) {
        pass_a_sphere(&games[i], path, FRAMES);
        for (int32_t frame = 0; frame < FRAMES; frame++) {
            assert_near(path[frame], first[frame], 0.02f);
        }
    }
}

static void add_solid(yard *scene, cas_vec3 low, cas_vec3 high) {
    assert_ok(cas_collider_add(scene->world, NULL, cas_shape_aabb(low, high), NULL));
}

TEST(agents_on_two_storeys_ignore_each_other_and_each_others_obstacles) {
    yard *scene = yard_create(NULL, NULL);
    cas_agent_def def = plain_agent();
    add_solid(scene, (cas_vec3){-50, -1, -50}, (cas_vec3){50, 0, 50});
    add_solid(scene, (cas_vec3){-1, 0, 2}, (cas_vec3){1, 0.25f, 3}); // A kerb, below the step height.
    add_solid(scene, (cas_vec3){-1, 4, 4}, (cas_vec3){1, 6, 6});
    yard_send(scene, &def, at(0, 0), at(0, 10));
    yard_send(scene, &def, (cas_vec3){0, 4, 0}, (cas_vec3){0, 4, 10});
    float widest = 0.0f;
    for (int32_t frame = 0; frame < 480; frame++) {
        yard_step(scene, FRAME);
        assert_near(scene->states[0].position.x, 0.0f, 0.001f);
        widest = fmaxf(widest, fabsf(scene->states[1].position.x));
    }
    assert_at_least(widest, 1.5f);
    assert_int_equal(scene->events[CAS_AGENT_EVENT_ARRIVED], 2);
    yard_destroy(scene);
}

#define SLOPE 0.36397f // Of 20 degrees.
#define DECK (8.0f * SLOPE)

// A bridge 3 m wide from z = -6 to 6, with a ramp 8 m long at each end, over a floor or a void.
static void add_bridge(yard *scene, bool floor_below) {
    float angle = atanf(SLOPE);
    add_solid(scene, (cas_vec3){-1.5f, DECK - 0.3f, -6}, (cas_vec3){1.5f, DECK, 6});
    for (int32_t i = 0; i < 2; i++) {
        float side = i == 0 ? -1.0f : 1.0f;
        cas_vec3 center = {0, 0.5f * DECK - 0.15f * cosf(angle), side * (10.0f - 0.15f * sinf(angle))};
        cas_quat tilt = {side * sinf(0.5f * angle), 0, 0, cosf(0.5f * angle)};
        assert_ok(cas_collider_add(scene->world, NULL,
                                   cas_shape_box(center, (cas_vec3){1.5f, 0.15f, 4.0f / cosf(angle)}, tilt), NULL));
        float near = floor_below ? 0.0f : 14.0f;
        add_solid(scene, (cas_vec3){-20, -1, fminf(side * near, side * 30)},
                  (cas_vec3){20, 0, fmaxf(side * near, side * 30)});
    }
}

TEST(two_agents_climb_ramps_and_pass_on_a_bridge_without_rails) {
    yard *scene = yard_create(NULL, NULL);
    cas_agent_def def = plain_agent();
    def.flags = CAS_AGENT_FOLLOW_GROUND;
    add_bridge(scene, false);
    yard_send(scene, &def, at(-4, -18), at(3, 18));
    yard_send(scene, &def, at(5, 18), at(0, -18));
    for (int32_t frame = 0; frame < 1800; frame++) {
        yard_step(scene, FRAME);
        for (int32_t i = 0; i < 2; i++) {
            cas_vec3 here = scene->states[i].position;
            assert_true(fabsf(here.z) > 14.0f || fabsf(here.x) < 1.5f);
            assert_near(here.y, fminf(fmaxf(14.0f - fabsf(here.z), 0.0f) * SLOPE, DECK), 0.02f);
        }
    }
    assert_int_equal(scene->events[CAS_AGENT_EVENT_ARRIVED], 2);
    assert_int_equal(scene->events[CAS_AGENT_EVENT_UNSAFE], 0);
    assert_clean(scene);
    yard_destroy(scene);
}

TEST(a_goal_on_the_bridge_overhead_is_reached_by_the_ramp) {
    yard *scene = yard_create(NULL, NULL);
    cas_agent_def def = plain_agent();
    def.flags = CAS_AGENT_FOLLOW_GROUND;
    add_bridge(scene, true);
    yard_send(scene, &def, at(-4, 1), (cas_vec3){0, DECK, 0});
    assert_int_equal(yard_run_to_arrival(scene, 60.0f), 1);
    assert_near(scene->states[0].position.y, DECK, 0.01f);
    yard_destroy(scene);
}

TEST(slopes_and_drops_beyond_the_limits_are_walls) {
    yard *scene = yard_create(NULL, NULL);
    cas_agent_def def = plain_agent();
    def.flags = CAS_AGENT_FOLLOW_GROUND;
    add_bridge(scene, true);
    yard_place(scene, &def, (cas_vec3){0, DECK, 0}, at(1, 0));
    def.max_slope = 0.2f;
    yard_place(scene, &def, at(0, -18), at(0, 1));
    assert_ok(cas_agent_set_goal(scene->crowd, scene->ids[0], cas_goal_velocity(at(2, 0))));
    assert_ok(cas_agent_set_goal(scene->crowd, scene->ids[1], cas_goal_velocity(at(0, 2))));
    for (int32_t frame = 0; frame < 300; frame++) {
        yard_step(scene, FRAME);
        assert_true(fabsf(scene->states[0].position.x) < 1.5f && scene->states[0].position.y > 1.0f);
        assert_at_most(scene->states[1].position.y, 0.01f);
    }
    yard_destroy(scene);
}

TEST(an_agent_steps_down_a_drop_that_it_may_take_without_catching_on_the_edge) {
    yard *scene = yard_create(NULL, NULL);
    cas_agent_def def = plain_agent();
    def.flags = CAS_AGENT_FOLLOW_GROUND;
    def.max_drop = 1.0f;
    add_solid(scene, (cas_vec3){-20, -1, -20}, (cas_vec3){20, 0, 20});
    add_solid(scene, (cas_vec3){-3, 0, -3}, (cas_vec3){3, 0.8f, 3});
    yard_send(scene, &def, (cas_vec3){0, 0.8f, 0}, at(0, 9));
    assert_int_equal(yard_run_to_arrival(scene, 8.0f), 1);
    assert_near(scene->states[0].position.y, 0.0f, 0.001f);
    assert_int_equal(scene->events[CAS_AGENT_EVENT_UNSAFE], 0);
    yard_destroy(scene);
}

// A hill that rises along z, through the origin.
static void add_hill(yard *scene, float angle) {
    cas_vec3 center = {0, -cosf(angle), sinf(angle)};
    cas_quat tilt = {-sinf(0.5f * angle), 0, 0, cosf(0.5f * angle)};
    assert_ok(cas_collider_add(scene->world, NULL, cas_shape_box(center, (cas_vec3){90, 1, 90}, tilt), NULL));
}

TEST(vehicles_that_meet_head_on_on_a_hill_do_not_touch) {
    for (int32_t run = 0; run < 10; run++) {
        yard *scene = yard_create(NULL, NULL);
        cas_agent_def def = vehicle_def((cas_vehicle)(run % 5));
        def.flags = CAS_AGENT_FOLLOW_GROUND | CAS_AGENT_NO_BRAIN;
        add_hill(scene, run < 5 ? 0.18f : 0.4f);
        yard_send(scene, &def, at(0, -25), at(0, 25));
        yard_send(scene, &def, at(0, 25), at(0, -25));
        float nearest = INFINITY;
        for (int32_t step = 0; step < 400; step++) {
            yard_step(scene, 0.05f);
            nearest = fminf(nearest, distance_between(scene->states[0].position, scene->states[1].position));
        }
        assert_near(nearest / def.radius, 3.0f, 1.0f);
        yard_destroy(scene);
    }
}

TEST(starts_and_goals_at_the_wrong_height_are_put_on_the_ground) {
    yard *scene = yard_create(NULL, NULL);
    cas_agent_def def = plain_agent();
    def.flags = CAS_AGENT_FOLLOW_GROUND;
    add_hill(scene, 0.3f);
    yard_send(scene, &def, at(0, -10), at(0, 12));
    yard_send(scene, &def, at(5, 10), at(5, -12));
    assert_int_equal(yard_run_to_arrival(scene, 14.0f), 2);
    assert_near(scene->states[0].position.y, scene->states[0].position.z * tanf(0.3f), 0.01f);
    yard_destroy(scene);
}

TEST(an_origin_shift_keeps_goals_routes_and_detours) {
    yard *scene = yard_create(NULL, NULL);
    cas_agent_def def = plain_agent();
    add_solid(scene, (cas_vec3){-3, 0, 8198}, (cas_vec3){3, 2, 8199});
    yard_place(scene, &def, at(0, 8192), at(0, 1));
    const cas_vec3 route[] = {at(0, 8204), at(5, 8204)};
    assert_ok(cas_agent_set_route(scene->crowd, scene->ids[0], route, 2, CAS_ROUTE_ARRIVE));
    yard_run(scene, 1.0f);
    cas_agent_state before = scene->states[0];
    assert_ok(cas_world_shift(scene->world, at(0, -8192)));
    assert_ok(cas_crowd_shift(scene->crowd, at(0, -8192)));
    assert_ok(cas_agent_get_state(scene->crowd, scene->ids[0], &scene->states[0], sizeof before));
    assert_near(scene->states[0].position.z, before.position.z - 8192.0f, 0.0f);
    yard_step(scene, FRAME);
    assert_int_equal(scene->states[0].activity, CAS_ACTIVITY_DETOUR);
    assert_near(speed_of(&scene->states[0]), speed_of(&before), 0.14f);
    assert_int_equal(yard_run_to_arrival(scene, 12.0f), 1);
    assert_at_most(distance_between(scene->states[0].position, at(5, 12)), 0.4f);
    yard_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_path_is_the_same_in_every_engines_axes_and_units),
        cmocka_unit_test(agents_on_two_storeys_ignore_each_other_and_each_others_obstacles),
        cmocka_unit_test(two_agents_climb_ramps_and_pass_on_a_bridge_without_rails),
        cmocka_unit_test(a_goal_on_the_bridge_overhead_is_reached_by_the_ramp),
        cmocka_unit_test(slopes_and_drops_beyond_the_limits_are_walls),
        cmocka_unit_test(an_agent_steps_down_a_drop_that_it_may_take_without_catching_on_the_edge),
        cmocka_unit_test(vehicles_that_meet_head_on_on_a_hill_do_not_touch),
        cmocka_unit_test(starts_and_goals_at_the_wrong_height_are_put_on_the_ground),
        cmocka_unit_test(an_origin_shift_keeps_goals_routes_and_detours),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
