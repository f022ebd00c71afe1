// Ramps, stairs, ledges, beams and platforms, each as colliders, as a mesh and behind the game's casts.
#include "site.h"

#include <stdlib.h>

#define FOR_EACH_FORM(form) for (site_form form = AS_COLLIDERS; (form) < SITE_FORMS; (form)++)

static site *floor_site(site_form form, float half_width) {
    site *scene = site_create(form, NULL);
    site_add_box(scene, (cas_vec3){-half_width, -1, -half_width}, (cas_vec3){half_width, 0, half_width});
    return scene;
}

TEST(agents_leave_a_ramp_without_rails_for_the_floor_beside_it) {
    const float pitch = 27.0f * PI / 180;
    FOR_EACH_FORM(form) {
        for (int32_t place = 0; place < 21; place += form == AS_CASTS ? 4 : 1) {
            site *scene = floor_site(form, 30);
            site_add_ramp(scene, at(0, 0), 0, pitch, 14, 8, 0.3f);
            site_open(scene);
            cas_agent_def def = ground_vehicle(CAS_VEHICLE_WALKER);
            int32_t row = place / 3;
            cas_vec3 goal = at(5.0f + 2.5f * (float)(place % 3), 2.0f * (float)row - 1.0f);
            site_send(scene, &def, (cas_vec3){0, 5 * sinf(pitch), 5 * cosf(pitch)}, goal);
            assert_int_equal(site_run(scene, 25, FRAME), 1);
            assert_near(scene->states[0].position.y, 0, 0.001f);
            assert_sound(scene);
            site_destroy(scene);
        }
    }
}

TEST(a_fast_vehicle_stays_on_top_of_a_thin_ramp_at_any_step) {
    const float steps[] = {1.0f / 240, FRAME, 0.1f, 0.3f};
    const float top = 20 * sinf(0.4f);
    const float end = 20 * cosf(0.4f);
    FOR_EACH_FORM(form) {
        for (int32_t i = 0; i < COUNT_OF(steps); i++) {
            site *scene = floor_site(form, 60);
            site_add_ramp(scene, at(0, 0), 0, 0.4f, 20, 8, 0.2f);
            site_add_box(scene, (cas_vec3){-4, top - 0.2f, end}, (cas_vec3){4, top, end + 25});
            site_open(scene);
            cas_agent_def def = ground_vehicle(CAS_VEHICLE_SCOUT);
            site_send(scene, &def, at(0, -30), (cas_vec3){0, top, end + 10});
            while (scene->time < 20 && site_run(scene, steps[i], steps[i]) == 0) {
                cas_vec3 feet = scene->states[0].position;
                assert_near(feet.y, fminf(fmaxf(feet.z, 0) * tanf(0.4f), top), 0.005f);
                if (feet.z > 1 && feet.z < end - 1) {
                    assert_near(scene->states[0].ground_normal.y, cosf(0.4f), 1e-4f);
                    assert_near(scene->states[0].ground_normal.z, -sinf(0.4f), 1e-4f);
                }
            }
            assert_int_equal(scene->states[0].activity, CAS_ACTIVITY_ARRIVED);
            assert_sound(scene);
            site_destroy(scene);
        }
    }
}

// The body is 1.8 high, so it fits under the beam on the floor, and on the kerb only if the beam is above 2.05.
TEST(a_beam_over_a_kerb_stops_only_a_body_that_would_hit_its_head) {
    FOR_EACH_FORM(form) {
        for (int32_t fits = 0; fits < 2; fits++) {
            site *scene = floor_site(form, 6);
            site_add_box(scene, at(0, -6), (cas_vec3){6, 0.25f, 6});
            site_add_box(scene, (cas_vec3){-1, fits ? 2.1f : 1.85f, -7}, (cas_vec3){1, 2.5f, 7});
            site_open(scene);
            cas_agent_def def = ground_vehicle(CAS_VEHICLE_WALKER);
            site_send(scene, &def, at(-4, 0), (cas_vec3){4, 0.25f, 0});
            assert_int_equal(site_run(scene, 9, FRAME), fits);
            assert_int_equal(scene->states[0].activity, fits ? CAS_ACTIVITY_ARRIVED : CAS_ACTIVITY_BLOCKED);
            assert_ok(cas_agent_set_goal(scene->crowd, scene->ids[0], cas_goal_velocity(at(1.5f, 0))));
            site_run(scene, 3, FRAME);
            assert_true(fits || scene->states[0].position.x < 0);
            assert_sound(scene);
            site_destroy(scene);
        }
    }
}

TEST(a_beam_over_a_ramp_stops_a_body_from_either_side) {
    FOR_EACH_FORM(form) {
        site *scene = floor_site(form, 20);
        site_add_ramp(scene, at(0, 0), 0, 0.45f, 14, 3, 0.2f);
        float under = 6 * tanf(0.45f);
        site_add_box(scene, (cas_vec3){-3, under + 1.7f, 5.9f}, (cas_vec3){3, under + 2, 6.1f});
        site_open(scene);
        cas_agent_def def = ground_vehicle(CAS_VEHICLE_WALKER);
        def.flags |= CAS_AGENT_NO_BRAIN;
        site_send(scene, &def, (cas_vec3){0, tanf(0.45f), 1}, at(0, 20));
        site_send(scene, &def, (cas_vec3){0, 11 * tanf(0.45f), 11}, at(0, -20));
        for (int32_t i = 0; i < 2; i++) {
            assert_ok(cas_agent_set_goal(scene->crowd, scene->ids[i], cas_goal_velocity(at(0, i ? -1.5f : 1.5f))));
        }
        site_run(scene, 6, FRAME);
        assert_near(scene->states[0].position.z, 5.2f, 0.5f);
        assert_near(scene->states[1].position.z, 7, 0.5f);
        assert_sound(scene);
        site_destroy(scene);
    }
}

// The shelf is thin, so the one who stands on its edge is just out of the other's reach until that is on the kerb.
TEST(nobody_steps_up_into_the_feet_of_someone_above) {
    FOR_EACH_FORM(form) {
        site *scene = floor_site(form, 8);
        site_add_box(scene, at(0, -8), (cas_vec3){8, 0.28f, 0.6f});
        site_add_box(scene, (cas_vec3){-8, 1.85f, 0.45f}, (cas_vec3){8, 1.9f, 5});
        site_open(scene);
        cas_agent_def def = ground_vehicle(CAS_VEHICLE_WALKER);
        def.flags |= CAS_AGENT_NO_BRAIN;
        site_send(scene, &def, at(-4, 0), at(4, 0));
        assert_ok(cas_agent_set_goal(scene->crowd, scene->ids[0], cas_goal_velocity(at(1.5f, 0))));
        def.flags |= CAS_AGENT_PAUSED;
        site_send(scene, &def, (cas_vec3){0.1f, 1.9f, 0.6f}, at(0, 0));
        site_run(scene, 5, FRAME);
        assert_at_least(scene->states[0].position.x, -1.5f);
        assert_sound(scene);
        site_destroy(scene);
    }
}

TEST(stairs_are_climbed_and_descended_at_a_smooth_height) {
    const float flights[][2] = {{0.18f, 0.28f}, {0.15f, 0.35f}, {0.2f, 0.3f}};
    FOR_EACH_FORM(form) {
        for (int32_t i = 0; i < COUNT_OF(flights); i++) {
            float top = 16 * flights[i][0];
            float end = 16 * flights[i][1];
            site *scene = floor_site(form, 12);
            site_add_stairs(scene, at(0, 0), 1.6f, flights[i][0], flights[i][1], 16);
            site_add_box(scene, at(-3, end), (cas_vec3){3, top, end + 4});
            site_open(scene);
            cas_agent_def def = ground_vehicle(CAS_VEHICLE_WALKER);
            site_send(scene, &def, at(3, -4), (cas_vec3){-2, top, end + 2});
            assert_int_equal(site_run(scene, 12, FRAME), 1);
            assert_near(scene->states[0].position.y, top, 0.001f);
            assert_ok(cas_agent_set_goal(scene->crowd, scene->ids[0], cas_goal_arrive(at(3, -4))));
            assert_int_equal(site_run(scene, 13, FRAME), 1);
            assert_at_most(scene->steepest, form == AS_CASTS ? 1.5f : 0.76f); // A riser in one frame would be 7.
            assert_int_equal(scene->unsafe_events, 0);
            assert_sound(scene);
            site_destroy(scene);
        }
    }
}

// Thin steps that rise along z, or against it, with room to walk under them.
static void add_open_flight(site *scene, cas_vec3 foot, float way, float riser, float tread, int32_t steps) {
    for (int32_t step = 0; step < steps; step++) {
        float top = foot.y + (float)(step + 1) * riser;
        float z = foot.z + way * ((float)step + 0.5f) * tread;
        site_add_box(scene, (cas_vec3){foot.x - 0.7f, top - 0.05f, z - 0.5f * tread},
                     (cas_vec3){foot.x + 0.7f, top, z + 0.5f * tread});
    }
}

// Sensors tell storeys apart only roughly, and here each is barely clear of the one below.
TEST(a_tight_stairwell_is_climbed_and_descended_at_nearly_top_speed) {
    enum { FLIGHTS = 6, STEPS = 7 };
    const float riser = 0.18f;
    const float run = STEPS * 0.28f;
    for (site_form form = AS_COLLIDERS; form <= AS_MESH; form++) {
        site *scene = floor_site(form, 6);
        for (int32_t flight = 0; flight < FLIGHTS; flight++) {
            float way = flight % 2 == 0 ? 1.0f : -1.0f;
            float top = (float)((flight + 1) * STEPS) * riser;
            add_open_flight(scene, (cas_vec3){-0.8f * way, top - STEPS * riser, -0.5f * run * way}, way, riser,
                            run / STEPS, STEPS);
            float z = way * (0.5f * run + 0.7f);
            site_add_box(scene, (cas_vec3){-1.5f, top - 0.05f, z - 0.7f}, (cas_vec3){1.5f, top, z + 0.7f});
        }
        site_open(scene);
        cas_agent_def def = ground_vehicle(CAS_VEHICLE_WALKER);
        const cas_vec3 roof = {0, FLIGHTS * STEPS * riser, -0.5f * run - 0.7f};
        const float seconds = FLIGHTS * 5.0f / def.max_speed;
        site_send(scene, &def, at(0, -3), roof);
        assert_int_equal(site_run(scene, seconds, FRAME), 1);
        assert_ok(cas_agent_set_goal(scene->crowd, scene->ids[0], cas_goal_arrive(at(0, -3))));
        assert_int_equal(site_run(scene, seconds, FRAME), 1);
        assert_int_equal(scene->unsafe_events, 0);
        assert_sound(scene);
        site_destroy(scene);
    }
}

TEST(an_agent_walks_straight_under_steep_stairs_that_barely_clear_its_head) {
    for (site_form form = AS_COLLIDERS; form <= AS_MESH; form++) {
        site *scene = floor_site(form, 8);
        add_open_flight(scene, at(0, 0), 1.0f, 0.25f, 0.22f, 16);
        site_open(scene);
        cas_agent_def def = ground_vehicle(CAS_VEHICLE_WALKER);
        site_send(scene, &def, at(-4, 2.3f), at(4, 2.3f));
        assert_int_equal(site_run(scene, 1.0f + 8.0f / def.max_speed, FRAME), 1);
        assert_sound(scene);
        site_destroy(scene);
    }
}

TEST(stairs_that_are_entered_from_the_side_lift_the_body_clear_of_the_second_step) {
    for (int32_t run = 0; run < 40; run++) {
        site *scene = floor_site(AS_MESH, 6);
        site_add_stairs(scene, at(0.07f * (float)(run % 5), 0.11f * (float)(run % 4)), 1.3f, 0.34f, 1.1f, 3);
        site_open(scene);
        cas_agent_def def = ground_vehicle(CAS_VEHICLE_WALKER);
        def.flags |= CAS_AGENT_NO_BRAIN;
        def.step_height = 0.35f;
        def.max_slope = 0.4f;
        site_send(scene, &def, at(-2, 1.5f + 0.03f * (float)run), at(0, 0));
        assert_ok(cas_agent_set_goal(scene->crowd, scene->ids[0], cas_goal_velocity(at(1, -0.8f))));
        site_run(scene, 2.5f, FRAME);
        assert_sound(scene);
        site_destroy(scene);
    }
}

TEST(a_kerb_above_the_step_height_is_a_wall_however_wide_the_body) {
    FOR_EACH_FORM(form) {
        for (int32_t run = 0; run < 4; run++) {
            cas_agent_def def = ground_vehicle(run < 2 ? CAS_VEHICLE_WALKER : CAS_VEHICLE_TANK);
            float kerb = def.step_height + (run % 2 ? 0.05f : 0);
            site *scene = floor_site(form, 12);
            site_add_box(scene, at(-12, 0), (cas_vec3){12, kerb, 12});
            site_open(scene);
            site_send(scene, &def, at(0, -5), (cas_vec3){1, kerb, 5});
            assert_int_equal(site_run(scene, 10, FRAME), run % 2 == 0);
            assert_sound(scene);
            site_destroy(scene);
        }
    }
}

TEST(two_who_meet_on_a_narrow_ramp_without_rails_both_arrive) {
    const float top = 8 * sinf(0.35f);
    const float end = 8 * cosf(0.35f);
    FOR_EACH_FORM(form) {
        for (int32_t run = 0; run < 6; run++) {
            site *scene = floor_site(form, 15);
            site_add_ramp(scene, at(0, 0), 0, 0.35f, 8, 1.2f, 0.2f);
            site_add_box(scene, (cas_vec3){-3, top - 0.2f, end}, (cas_vec3){3, top, end + 5});
            site_open(scene);
            cas_agent_def def = ground_vehicle(CAS_VEHICLE_WALKER);
            site_send(scene, &def, at(1, -1 - (float)run), (cas_vec3){2, top, end + 3});
            site_send(scene, &def, (cas_vec3){run % 2 ? -2.0f : 2.0f, top, end + 4 - 0.5f * (float)run}, at(-2, -4));
            // Casts see the edge only roughly, and one who has stepped aside to it can be held there for long.
            assert_int_equal(site_run(scene, form == AS_CASTS ? 300 : 45, FRAME), 2);
            assert_sound(scene);
            site_destroy(scene);
        }
    }
}

TEST(a_drop_is_taken_at_any_angle_but_never_climbed_or_exceeded) {
    FOR_EACH_FORM(form) {
        for (int32_t run = 0; run < 8; run++) {
            float depth = run < 7 ? 0.9f : 1.1f;
            site *scene = floor_site(form, 20);
            site_add_box(scene, at(-20, -20), (cas_vec3){20, depth, 0});
            site_open(scene);
            cas_agent_def def = ground_vehicle(CAS_VEHICLE_WALKER);
            def.max_drop = 1;
            site_send(scene, &def, (cas_vec3){-1.5f * (float)run, depth, -3}, at(1.5f * (float)run, 3));
            assert_int_equal(site_run(scene, 20, FRAME), run < 7);
            assert_ok(
                cas_agent_set_goal(scene->crowd, scene->ids[0], cas_goal_velocity(at(0, run < 7 ? -1.5f : 1.5f))));
            site_run(scene, 4, FRAME);
            assert_near(scene->states[0].position.y, run < 7 ? 0 : depth, 0.001f);
            assert_int_equal(scene->unsafe_events, 0);
            assert_sound(scene);
            site_destroy(scene);
        }
    }
}

TEST(planks_with_cracks_between_them_are_one_floor) {
    FOR_EACH_FORM(form) {
        site *scene = site_create(form, NULL);
        for (int32_t i = 0; i < 60; i++) {
            site_add_box(scene, (cas_vec3){-2, -0.05f, 0.2f * (float)i}, at(2, 0.2f * (float)i + 0.17f));
        }
        site_open(scene);
        cas_agent_def def = ground_vehicle(CAS_VEHICLE_WALKER);
        site_send(scene, &def, at(-1, 1.185f), at(1, 10.785f));
        assert_int_equal(site_run(scene, 8, FRAME), 1);
        assert_near(scene->states[0].position.y, 0, 0.02f);
        assert_sound(scene);
        site_destroy(scene);
    }
}

// Their undersides are a little more than a step down, and show in every crack.
TEST(thick_flagstones_with_cracks_between_them_are_crossed_in_a_straight_line) {
    site *scene = site_create(AS_MESH, NULL);
    for (int32_t i = 0; i < 14 * 14; i++) {
        int32_t row = i / 14;
        cas_vec3 foot = {0.83f * (float)(i % 14), 0.015f * (float)(i % 5), 0.71f * (float)row};
        site_add_ramp(scene, foot, 0.04f * (float)(i % 3), 0, 0.64f, 0.76f, 0.31f);
    }
    site_open(scene);
    cas_agent_def def = ground_vehicle(CAS_VEHICLE_WALKER);
    for (int32_t i = 0; i < 5; i++) {
        site_send(scene, &def, at(1 + 2.3f * (float)i, 1), at(1 + 2.3f * (float)i, 9));
    }
    assert_int_equal(site_run(scene, 8 / def.max_speed + 1, FRAME), 5);
    assert_sound(scene);
    site_destroy(scene);
}

TEST(an_agent_gets_round_the_cabin_of_a_ship_that_carries_it) {
    FOR_EACH_FORM(form) {
        for (int32_t run = 0; run < 6; run++) {
            site *scene = site_create(form, NULL);
            float speed = run < 4 ? 2 : 9;
            scene->drift = at(speed * sinf((float)run * PI / 4), speed * cosf((float)run * PI / 4));
            site_add_box(scene, (cas_vec3){-5, -1, -8}, at(5, 8));
            site_add_box(scene, at(-2, -1), (cas_vec3){2, 2.5f, 1});
            if (run % 2 == 1) { // A wing to each side makes a dead end of it.
                site_add_box(scene, at(-2, -4), (cas_vec3){-1.8f, 2.5f, -1});
                site_add_box(scene, at(1.8f, -4), (cas_vec3){2, 2.5f, -1});
            }
            site_open(scene);
            cas_agent_def def = ground_vehicle(CAS_VEHICLE_WALKER);
            site_send(scene, &def, at(0, run % 2 ? -2.5f : -5.0f), at(0, 5));
            cas_vec3 goal = at(0, 5);
            while (scene->time < 20 && distance_between(scene->states[0].position, goal) > def.arrive_radius) {
                site_step(scene, FRAME);
                goal = v3_step(at(0, 5), scene->drift, scene->time);
                assert_ok(cas_agent_set_goal(scene->crowd, scene->ids[0], cas_goal_arrive(goal)));
            }
            assert_at_most(scene->time, 16);
            assert_near(distance_between(scene->states[0].ground_velocity, scene->drift), 0, 1e-5f);
            assert_sound(scene);
            site_destroy(scene);
        }
    }
}

TEST(a_goal_on_a_roof_is_known_to_be_out_of_reach_within_three_seconds) {
    FOR_EACH_FORM(form) {
        site *scene = floor_site(form, 200);
        site_add_box(scene, at(-3, 5), (cas_vec3){3, 3, 11});
        site_open(scene);
        cas_agent_def def = ground_vehicle(CAS_VEHICLE_WALKER);
        site_send(scene, &def, at(0, -5), (cas_vec3){0, 3, 8});
        site_run(scene, 3, FRAME);
        assert_int_equal(scene->states[0].activity, CAS_ACTIVITY_BLOCKED);
        site_destroy(scene);
    }
}

static site *busy_stairs(void) {
    site *scene = site_create(AS_MESH, NULL);
    site_add_box(scene, (cas_vec3){-30, -1, -30}, at(30, 30));
    site_add_stairs(scene, at(0, 0), 3, 0.18f, 0.28f, 16);
    site_add_box(scene, (cas_vec3){-12, 2.68f, 4.48f}, (cas_vec3){12, 2.88f, 28});
    site_open(scene);
    cas_agent_def def = ground_vehicle(CAS_VEHICLE_WALKER);
    for (int32_t i = 0; i < 20; i++) {
        cas_vec3 below = at((float)i - 10, 8);
        cas_vec3 above = {(float)i - 10, 2.88f, 20};
        site_send(scene, &def, i % 4 ? below : above, i % 4 ? above : below);
    }
    return scene;
}

// The snapshots fall before, during and after the building of the ground's patches.
TEST(a_crowd_on_stairs_goes_on_alike_from_a_snapshot_in_another_crowd) {
    const int32_t frames[] = {1, 3, 20, 400};
    for (int32_t i = 0; i < COUNT_OF(frames); i++) {
        site *first = busy_stairs();
        site *second = busy_stairs();
        site_run(first, (float)frames[i] * FRAME, FRAME);
        size_t size = 0;
        assert_ok(cas_crowd_save(first->crowd, NULL, 0, &size));
        void *saved = malloc(size);
        assert_ok(cas_crowd_save(first->crowd, saved, size, &size));
        assert_ok(cas_crowd_restore(second->crowd, saved, size, NULL, 0, NULL));
        free(saved);
        site_run(first, 4, FRAME);
        site_run(second, 4, FRAME);
        assert_memory_equal(first->states, second->states, sizeof first->states);
        assert_sound(first);
        site_destroy(first);
        site_destroy(second);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(agents_leave_a_ramp_without_rails_for_the_floor_beside_it),
        cmocka_unit_test(a_fast_vehicle_stays_on_top_of_a_thin_ramp_at_any_step),
        cmocka_unit_test(a_beam_over_a_kerb_stops_only_a_body_that_would_hit_its_head),
        cmocka_unit_test(a_beam_over_a_ramp_stops_a_body_from_either_side),
        cmocka_unit_test(nobody_steps_up_into_the_feet_of_someone_above),
        cmocka_unit_test(stairs_are_climbed_and_descended_at_a_smooth_height),
        cmocka_unit_test(a_tight_stairwell_is_climbed_and_descended_at_nearly_top_speed),
        cmocka_unit_test(an_agent_walks_straight_under_steep_stairs_that_barely_clear_its_head),
        cmocka_unit_test(stairs_that_are_entered_from_the_side_lift_the_body_clear_of_the_second_step),
        cmocka_unit_test(a_kerb_above_the_step_height_is_a_wall_however_wide_the_body),
        cmocka_unit_test(two_who_meet_on_a_narrow_ramp_without_rails_both_arrive),
        cmocka_unit_test(a_drop_is_taken_at_any_angle_but_never_climbed_or_exceeded),
        cmocka_unit_test(planks_with_cracks_between_them_are_one_floor),
        cmocka_unit_test(thick_flagstones_with_cracks_between_them_are_crossed_in_a_straight_line),
        cmocka_unit_test(an_agent_gets_round_the_cabin_of_a_ship_that_carries_it),
        cmocka_unit_test(a_goal_on_a_roof_is_known_to_be_out_of_reach_within_three_seconds),
        cmocka_unit_test(a_crowd_on_stairs_goes_on_alike_from_a_snapshot_in_another_crowd),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
