// Following the world as it changes, at the least cost.
#include "asking.h"

#include <stdlib.h>

TEST(a_change_costs_only_the_tiles_that_it_touches) {
    yard *scene = yard_create(NULL, NULL);
    cas_agent_def body = vehicle_def(CAS_VEHICLE_WALKER);
    body.collider_mask = 1;
    cas_nav *nav = make_nav(scene->world);
    assert_ok(cas_nav_prepare(nav, &body, at(1, 1), at(123, 123)));
    assert_int_equal(nav_state(nav).tiles_built, 100); // A tile is 16 times 2.04 radii wide.

    const cas_shape huts[] = {cas_shape_aabb(at(-1, -1), (cas_vec3){2, 3, 2}),
                              cas_shape_aabb(at(116, 116), (cas_vec3){119, 3, 119})};
    assert_ok(cas_world_add_colliders(scene->world, NULL, huts, 2, NULL));
    assert_ok(cas_nav_prepare(nav, &body, at(1, 1), at(123, 123)));
    assert_int_equal(nav_state(nav).tiles_built, 102);

    // More changes than the world remembers, on a layer that the body ignores.
    cas_collider_def ghost;
    assert_ok(cas_collider_def_init(&ghost, sizeof ghost));
    ghost.layers = 2;
    for (int32_t i = 0; i < 1000; i++) {
        assert_ok(cas_collider_add(scene->world, &ghost, cas_shape_sphere(at(0.1f * (float)i, 50), 1), NULL));
    }
    assert_ok(cas_nav_prepare(nav, &body, at(1, 1), at(123, 123)));
    assert_int_equal(nav_state(nav).tiles_built, 102);
    cas_nav_destroy(nav);
    yard_destroy(scene);
}

TEST(answers_follow_a_door_and_a_world_that_is_rolled_back_and_changed_another_way) {
    static uint8_t saved[1 << 12];
    yard *scene = yard_create(NULL, NULL);
    block *door = yard_add_room(scene, -5.0f, -5.0f, 5.0f, 5.0f);
    cas_nav *nav = make_nav(scene->world);
    size_t size;
    assert_ok(cas_world_save(scene->world, saved, sizeof saved, &size));
    assert_int_equal(ask_path(nav, NULL, at(0, 0), at(0, 20))->path.status, CAS_PATH_UNREACHABLE);
    yard_add_box(scene, 50.0f, 50.0f, 51.0f, 51.0f);
    assert_int_equal(ask_path(nav, NULL, at(0, 0), at(0, 20))->path.status, CAS_PATH_UNREACHABLE);

    assert_ok(cas_world_restore(scene->world, saved, size, NULL));
    yard_remove_block(scene, door); // The world is now at the same revision as before.
    assert_int_equal(ask_path(nav, NULL, at(0, 0), at(0, 20))->path.status, CAS_PATH_COMPLETE);
    yard_add_box(scene, -5.0f, -5.0f, 5.0f, -4.8f);
    assert_int_equal(ask_path(nav, NULL, at(0, 0), at(0, 20))->path.status, CAS_PATH_UNREACHABLE);
    cas_nav_destroy(nav);
    yard_destroy(scene);
}

TEST(a_crowd_notices_that_its_world_is_restored_to_another_level) {
    static uint8_t saved[1 << 12];
    yard *open = yard_create(NULL, NULL);
    yard *scene = yard_create(NULL, NULL);
    cas_agent_def def = plain_agent();
    size_t size;
    yard_add_room(scene, -5.0f, -5.0f, 5.0f, 5.0f);
    for (int32_t wall = 0; wall < 4; wall++) {
        yard_add_box(open, -5.0f, 4.8f + (float)wall, 5.0f, 5.0f + (float)wall);
    }
    assert_ok(cas_world_save(open->world, saved, sizeof saved, &size));
    yard_send(scene, &def, at(0, 0), at(0, 20));
    yard_run(scene, 0.1f);
    assert_int_equal(scene->states[0].path_status, CAS_PATH_UNREACHABLE);
    assert_ok(cas_world_restore(scene->world, saved, size, NULL));
    yard_send(scene, &def, at(2, 0), at(0, 20));
    yard_run(scene, 0.1f);
    assert_int_equal(scene->states[1].path_status, CAS_PATH_COMPLETE);
    yard_destroy(open);
    yard_destroy(scene);
}

static uint64_t paths_planned(const yard *scene) {
    return nav_state(cas_crowd_get_nav(scene->crowd)).paths_planned;
}

// Two agents, each with a wall to get round, and so far apart that no change is on both ways.
static yard *two_ways(block **gate) {
    yard *scene = yard_create(NULL, NULL);
    cas_agent_def def = plain_agent();
    for (int32_t i = 0; i < 2; i++) {
        float x = 300.0f * (float)i;
        yard_add_box(scene, x - 30.0f, 30.0f, x - 2.0f, 31.0f);
        yard_add_box(scene, x + 2.0f, 30.0f, x + 60.0f, 31.0f);
        *gate = yard_add_box(scene, x - 2.0f, 30.0f, x + 2.0f, 31.0f);
        yard_send(scene, &def, at(x, 0), at(x, 60));
    }
    yard_run(scene, 1.0f);
    assert_int_equal(paths_planned(scene), 2);
    return scene;
}

TEST(only_an_agent_whose_way_is_built_over_plans_again) {
    block *gate;
    yard *scene = two_ways(&gate);
    yard_add_box(scene, 290.0f, 22.0f, 295.0f, 27.0f); // Beside the way, and among its corners.
    yard_run(scene, 1.0f);
    assert_int_equal(paths_planned(scene), 2);
    yard_add_box(scene, 280.0f, 40.0f, 290.0f, 50.0f);
    yard_run(scene, 1.0f);
    assert_int_equal(paths_planned(scene), 3);
    assert_int_equal(yard_run_to_arrival(scene, 50.0f), 2);
    assert_clean(scene);
    yard_destroy(scene);
}

TEST(only_an_agent_to_whom_a_fallen_wall_is_a_shortcut_plans_again) {
    block *gate;
    yard *scene = two_ways(&gate);
    yard_remove_block(scene, gate);
    yard_run(scene, 1.0f);
    assert_int_equal(paths_planned(scene), 3);
    assert_at_most(scene->states[1].distance_left, 60.0f);
    assert_at_least(scene->states[0].distance_left, 80.0f);
    yard_destroy(scene);
}

static void move_box(yard *scene, cas_collider_id id, cas_vec3 low, cas_vec3 size, cas_vec3 velocity) {
    cas_vec3 high = {low.x + size.x, low.y + size.y, low.z + size.z};
    assert_ok(cas_collider_move(scene->world, id, cas_shape_aabb(low, high), velocity));
}

TEST(a_portcullis_that_rises_lets_a_blocked_agent_out) {
    yard *scene = yard_create(NULL, NULL);
    cas_agent_def def = plain_agent();
    yard_remove_block(scene, yard_add_room(scene, -5.0f, -5.0f, 5.0f, 5.0f));
    cas_collider_id gate;
    assert_ok(cas_collider_add(scene->world, NULL, cas_shape_aabb(at(-5, -5), (cas_vec3){5, 3, -4.8f}), &gate));
    yard_send(scene, &def, at(0, 0), at(0, -12));
    yard_run(scene, 3.0f);
    assert_int_equal(scene->states[0].activity, CAS_ACTIVITY_BLOCKED);
    while (scene->arrived_at[0] == 0.0f && scene->time < 20.0f) {
        move_box(scene, gate, (cas_vec3){-5, 0.5f * (scene->time - 3.0f), -5}, (cas_vec3){10, 3, 0.2f},
                 (cas_vec3){0, 0.5f, 0});
        yard_step(scene, FRAME);
    }
    assert_true(scene->arrived_at[0] > 0.0f);
    yard_destroy(scene);
}

// Two banks, with a chasm from z = 0 to 6.
static yard *chasm(void) {
    yard *scene = yard_create(NULL, NULL);
    assert_ok(cas_collider_add(scene->world, NULL, cas_shape_aabb((cas_vec3){-9, -1, -9}, at(9, 0)), NULL));
    assert_ok(cas_collider_add(scene->world, NULL, cas_shape_aabb((cas_vec3){-9, -1, 6}, at(9, 15)), NULL));
    return scene;
}

TEST(a_new_bridge_wakes_an_agent_and_one_that_sails_away_is_forgotten) {
    yard *scene = chasm();
    cas_agent_def def = plain_agent();
    def.flags = CAS_AGENT_FOLLOW_GROUND;
    yard_send(scene, &def, at(0, -5), at(0, 10));
    yard_run(scene, 4.0f);
    assert_int_equal(scene->states[0].activity, CAS_ACTIVITY_BLOCKED);
    cas_collider_id bridge;
    assert_ok(cas_collider_add(scene->world, NULL, cas_shape_aabb((cas_vec3){3, -1, 0}, at(6, 6)), &bridge));
    assert_int_equal(yard_run_to_arrival(scene, 12.0f), 1);

    cas_nav *nav = make_nav(scene->world);
    move_box(scene, bridge, (cas_vec3){3, -1, 0}, (cas_vec3){3, 1, 6}, at(1, 0));
    assert_int_equal(ask_path(nav, &def, at(0, -5), at(0, 10))->path.status, CAS_PATH_COMPLETE);
    move_box(scene, bridge, (cas_vec3){30, -1, 0}, (cas_vec3){3, 1, 6}, at(1, 0));
    assert_int_equal(ask_path(nav, &def, at(0, -5), at(0, 10))->path.status, CAS_PATH_UNREACHABLE);
    cas_nav_destroy(nav);
    yard_destroy(scene);
}

TEST(a_crate_that_is_moved_at_every_step_holds_up_no_path) {
    yard *scene = yard_create(NULL, NULL);
    cas_agent_def def = plain_agent();
    yard_add_box(scene, -40.0f, 10.0f, 40.0f, 11.0f);
    cas_collider_id crate;
    assert_ok(cas_collider_add(scene->world, NULL, cas_shape_sphere(at(5, 5), 1), &crate));
    yard_send(scene, &def, at(0, 0), at(0, 20));
    while (scene->arrived_at[0] == 0.0f && scene->time < 50.0f) {
        assert_ok(cas_collider_move(scene->world, crate, cas_shape_sphere(at(3 + sinf(scene->time), -3), 1), at(0, 0)));
        yard_step(scene, FRAME);
    }
    assert_near(scene->arrived_at[0], 43.0f, 2.0f);
    yard_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_change_costs_only_the_tiles_that_it_touches),
        cmocka_unit_test(answers_follow_a_door_and_a_world_that_is_rolled_back_and_changed_another_way),
        cmocka_unit_test(a_crowd_notices_that_its_world_is_restored_to_another_level),
        cmocka_unit_test(only_an_agent_whose_way_is_built_over_plans_again),
        cmocka_unit_test(only_an_agent_to_whom_a_fallen_wall_is_a_shortcut_plans_again),
        cmocka_unit_test(a_portcullis_that_rises_lets_a_blocked_agent_out),
        cmocka_unit_test(a_new_bridge_wakes_an_agent_and_one_that_sails_away_is_forgotten),
        cmocka_unit_test(a_crate_that_is_moved_at_every_step_holds_up_no_path),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
