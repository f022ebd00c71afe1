// Sending groups: where the slots lie, who gets which, and that all get there.
#include "site.h"

#include "base/random.h"
#include "levels/level.h"

#include <stdlib.h>
#include <string.h>

static cas_vec3 slots[YARD_AGENTS];

static cas_group_def formation(cas_formation shape) {
    cas_group_def def;
    assert_ok(cas_group_def_init(&def, sizeof def));
    def.formation = (int32_t)shape;
    return def;
}

// Walkers, whose radius is 0.4, strewn over a square. Every `tank_every`th is twice as wide.
static void strew(yard *scene, int32_t count, cas_vec3 center, int32_t tank_every) {
    uint64_t random = random_stream((uint64_t)count, 0);
    float half = (tank_every ? 1.0f : 0.7f) * sqrtf((float)count) + 1;
    while (scene->count < count) {
        cas_agent_def def = vehicle_def(CAS_VEHICLE_WALKER);
        def.radius *= tank_every && scene->count % tank_every == 1 ? 2 : 1;
        float x = center.x + random_between(&random, -half, half);
        cas_vec3 start = at(x, center.z + random_between(&random, -half, half));
        if (yard_room(scene, start) > def.radius + 0.05f) {
            yard_place(scene, &def, start, at(0, 1));
        }
    }
}

static void send(yard *scene, cas_vec3 destination, const cas_group_def *def) {
    assert_ok(cas_crowd_send_group(scene->crowd, scene->ids, scene->count, destination, def, slots, NULL));
}

static void assert_slots_have_room(const yard *scene) {
    for (int32_t i = 0; i < scene->count; i++) {
        for (int32_t k = 0; k < scene->block_count; k++) {
            assert_at_least(block_distance(&scene->blocks[k], slots[i].x, slots[i].z), scene->defs[i].radius);
        }
        for (int32_t k = 0; k < i; k++) {
            assert_at_least(distance_between(slots[i], slots[k]),
                            1.05f * (scene->defs[i].radius + scene->defs[k].radius));
        }
    }
}

static int32_t slots_near(int32_t count, cas_vec3 where, float distance) {
    int32_t near = 0;
    for (int32_t i = 0; i < count; i++) {
        near += distance_between(slots[i], where) <= distance;
    }
    return near;
}

static int32_t slots_within(int32_t count, float low_x, float low_z, float high_x, float high_z) {
    int32_t inside = 0;
    for (int32_t i = 0; i < count; i++) {
        inside += slots[i].x >= low_x && slots[i].x <= high_x && slots[i].z >= low_z && slots[i].z <= high_z;
    }
    return inside;
}

// All arrive in time, once each, and come to rest. One slot in twenty may have been given up for a place beside it.
static void assert_all_get_there(yard *scene, float seconds) {
    assert_int_equal(yard_run_to_arrival(scene, seconds), scene->count);
    yard_run(scene, 15);
    int32_t filled = 0;
    for (int32_t i = 0; i < scene->count; i++) {
        float nearest = INFINITY;
        for (int32_t k = 0; k < scene->count; k++) {
            nearest = fminf(nearest, distance_between(scene->states[k].position, slots[i]));
        }
        filled += nearest < 0.6f;
        assert_true(slots_near(scene->count, scene->states[i].position, 1.5f) > 0);
        assert_at_most(speed_of(&scene->states[i]), 0.01f);
    }
    assert_in_range(filled, scene->count - scene->count / 20, scene->count);
    assert_int_equal(scene->events[CAS_AGENT_EVENT_ARRIVED], scene->count);
    assert_clean(scene);
}

TEST(a_blob_in_the_open_is_round_and_packed_at_the_pitch) {
    yard *scene = yard_create(NULL, NULL);
    strew(scene, 500, at(0, 0), 0);
    send(scene, at(70, 30), NULL);
    assert_slots_have_room(scene);
    float area = 500 * 1.2f * 1.2f * 0.866f;
    assert_int_equal(slots_near(500, at(70, 30), sqrtf(area / PI) + 0.3f), 500);
    assert_int_equal(slots_near(500, at(70, 30), 1.21f), 7);
    yard_destroy(scene);
}

TEST(lines_wedges_and_the_games_own_slots_have_their_shapes) {
    yard *scene = yard_create(NULL, NULL);
    strew(scene, 6, at(0, 0), 0);
    const cas_vec3 own[] = {at(0, 5), at(5, 0), at(-5, 0), at(0, -5), at(0.9f, 5), at(30, 30)};
    const cas_vec3 expected[][6] = {
        {at(0, -2.4f), at(0, -0.8f), at(0, 0.8f), at(0, 2.4f), at(-1.6f, -0.8f), at(-1.6f, 0.8f)},
        {at(0, 0), at(-1.386f, -0.8f), at(-1.386f, 0.8f), at(-2.771f, -1.6f), at(-2.771f, 0), at(-2.771f, 1.6f)},
        {own[0], own[1], own[2], own[3], own[4], own[5]}};
    for (int32_t shape = 0; shape < 3; shape++) {
        cas_group_def def = formation((cas_formation)(CAS_FORMATION_LINE + shape));
        def.columns = 4;
        def.gap = 2;
        def.forward = at(3, 0);
        def.slots = own;
        send(scene, at(0, 40), &def);
        for (int32_t i = 0; i < 6; i++) {
            assert_int_equal(slots_near(6, v3_add(at(0, 40), expected[shape][i]), 0.002f), 1);
        }
    }
    yard_destroy(scene);
}

TEST(no_two_members_would_shorten_their_ways_by_a_swap_and_all_get_there) {
    for (int32_t shape = CAS_FORMATION_BLOB; shape <= CAS_FORMATION_WEDGE; shape++) {
        yard *scene = yard_create(NULL, NULL);
        strew(scene, 60, at(0, 0), shape == CAS_FORMATION_BLOB ? 6 : 0);
        cas_group_def def = formation((cas_formation)shape);
        def.columns = 20;
        send(scene, at(20, 12), &def);
        for (int32_t i = 0; i < scene->count; i++) {
            for (int32_t k = 0; k < i; k++) {
                cas_vec3 before = v3_sub(scene->states[i].position, scene->states[k].position);
                assert_at_least(v3_dot(before, v3_sub(slots[i], slots[k])), -0.05f);
            }
        }
        assert_slots_have_room(scene);
        assert_all_get_there(scene, 35);
        yard_destroy(scene);
    }
}

// A room from -10 to 10, with a door of 1.2 in the middle of the wall at z = -10.
static yard *room_with_door(void) {
    yard *scene = yard_create(NULL, NULL);
    yard_remove_block(scene, yard_add_room(scene, -10, -10, 10, 10));
    yard_add_box(scene, -10, -10, -0.6f, -9.8f);
    yard_add_box(scene, 0.6f, -10, 10, -9.8f);
    return scene;
}

TEST(a_blob_fills_its_room_before_it_overflows_by_the_door) {
    yard *scene = room_with_door();
    strew(scene, 120, at(0, -40), 0);
    send(scene, at(1, -7), NULL);
    assert_int_equal(slots_within(120, -10, -10, 10, 10), 120);
    strew(scene, 400, at(0, -40), 0);
    send(scene, at(1, -7), NULL);
    assert_slots_have_room(scene);
    assert_in_range(slots_within(400, -10, -10, 10, 10), 250, 320);
    assert_int_equal(slots_within(400, -15, -25, 15, 10), 400);
    yard_destroy(scene);
}

TEST(those_who_come_through_a_door_first_do_not_shut_out_the_rest_from_any_side) {
    skip_if_scaled_down();
    const cas_vec3 starts[] = {at(0, -22), at(22, 0), at(0, 22)};
    for (int32_t i = 0; i < COUNT_OF(starts); i++) {
        yard *scene = room_with_door();
        strew(scene, 60, starts[i], 0);
        send(scene, at(0, -6), NULL);
        assert_all_get_there(scene, 200);
        yard_destroy(scene);
    }
}

TEST(a_formation_keeps_its_shape_past_a_rock_and_stays_on_its_side_of_a_wall) {
    yard *scene = yard_create(NULL, NULL);
    yard_add_block(scene, (block){.center = {-4.8f, 20}, .radius = 1});
    yard_add_box(scene, 6, 0, 6.1f, 40);
    strew(scene, 21, at(0, 0), 0);
    cas_group_def def = formation(CAS_FORMATION_LINE);
    def.forward = at(0, 1);
    send(scene, at(0, 20), &def);
    assert_slots_have_room(scene);
    assert_int_equal(slots_near(21, at(-12, 20), 0.01f), 1);
    assert_int_equal(slots_within(21, -12.1f, 17, 5.6f, 23), 21);
    assert_all_get_there(scene, 40);
    yard_destroy(scene);
}

TEST(a_group_that_is_sent_into_a_building_gathers_beside_it_and_a_closet_takes_what_fits) {
    yard *scene = yard_create(NULL, NULL);
    yard_add_box(scene, -10, 20, 10, 40);
    yard_add_room(scene, 30, 0, 33, 3);
    strew(scene, 30, at(0, 0), 0);
    for (int32_t shape = CAS_FORMATION_BLOB; shape <= CAS_FORMATION_WEDGE; shape++) {
        cas_group_def def = formation((cas_formation)shape);
        def.columns = 6;
        send(scene, at(0, 24), &def);
        assert_slots_have_room(scene);
        assert_int_equal(slots_near(30, at(0, 19), 9), 30);
        send(scene, at(31.5f, 1.5f), &def);
        assert_int_equal(slots_within(30, 30.6f, 0.6f, 32.4f, 2.4f), 30);
    }
    yard_destroy(scene);
}

TEST(an_army_crosses_a_town_and_fills_the_streets_round_its_place) {
    skip_if_scaled_down();
    level *town = level_town(96, 96, 4);
    yard *scene = yard_create(NULL, NULL);
    for (int32_t i = 0; i < level_box_count(town); i++) {
        const cas_shape *box = &level_boxes(town)[i];
        yard_add_box(scene, box->a.x, box->a.z, box->b.x, box->b.z);
    }
    level_cell cells[200];
    assert_int_equal(level_list_cells(town, 15, 15, cells, COUNT_OF(cells)), COUNT_OF(cells));
    cas_agent_def def = vehicle_def(CAS_VEHICLE_WALKER);
    for (int32_t i = 0; i < COUNT_OF(cells); i++) {
        yard_place(scene, &def, level_cell_center(cells[i]), at(0, 1));
    }
    send(scene, at(60, 55), NULL);
    assert_slots_have_room(scene);
    assert_all_get_there(scene, 140);
    yard_destroy(scene);
    level_destroy(town);
}

TEST(a_large_blob_shares_one_path_round_a_wall_and_fans_out_at_the_end) {
    yard *scene = yard_create(NULL, NULL);
    yard_add_box(scene, -30, 25, 5, 26);
    strew(scene, 100, at(0, 0), 0);
    send(scene, at(0, 50), NULL);
    yard_run(scene, 1);
    for (int32_t i = 0; i < scene->count; i++) {
        cas_path path;
        assert_ok(cas_agent_get_path(scene->crowd, scene->ids[i], &path, NULL, 0));
        assert_at_most(distance_between(path.end, at(0, 50)), 0.01f);
    }
    assert_all_get_there(scene, 100);
    yard_destroy(scene);
}

// A corridor too narrow to pass in, and a group that is sent to stand in single file along it.
static yard *file_in_corridor(int32_t count) {
    yard *scene = yard_create(NULL, NULL);
    yard_add_room(scene, -0.8f, -2, 0.8f, 40);
    cas_agent_def def = vehicle_def(CAS_VEHICLE_WALKER);
    for (int32_t i = 0; i < count; i++) {
        yard_place(scene, &def, at(0, 1.5f * (float)i), at(0, 1));
    }
    cas_group_def file = formation(CAS_FORMATION_LINE);
    file.columns = 1;
    file.gap = 3;
    send(scene, at(0, 30), &file);
    return scene;
}

// The one with the nearest slot is put in front.
static void jump_the_queue(yard *scene) {
    assert_near(slots[0].z, 30 - 2 * (float)(scene->count - 1), 0.01f);
    assert_ok(cas_agent_teleport(scene->crowd, scene->ids[0], (cas_pose){at(0, 20), at(0, 1)}));
}

TEST(one_who_has_arrived_moves_up_for_those_behind_and_a_snapshot_repeats_that) {
    yard *scene = file_in_corridor(4);
    jump_the_queue(scene);
    yard_run(scene, 9.05f);
    assert_near(scene->states[0].position.z, 24, 0.5f);
    static uint8_t saved[1 << 20];
    size_t size;
    assert_ok(cas_crowd_save(scene->crowd, saved, sizeof saved, &size));
    yard_run(scene, 30);
    assert_near(scene->states[0].position.z, 30, 0.5f);
    for (int32_t i = 1; i < 4; i++) {
        assert_near(scene->states[i].position.z, 22 + 2 * (float)i, 0.5f);
    }
    assert_int_equal(scene->events[CAS_AGENT_EVENT_ARRIVED], 4);
    yard *copy = file_in_corridor(0);
    assert_ok(cas_crowd_restore(copy->crowd, saved, size, NULL, 0, NULL));
    for (int32_t step = 0; step < 30 * 60; step++) {
        assert_ok(cas_crowd_step(copy->crowd, FRAME));
    }
    assert_ok(cas_crowd_get_states(copy->crowd, scene->ids, 4, copy->states, sizeof *copy->states));
    assert_memory_equal(copy->states, scene->states, 4 * sizeof *copy->states);
    yard_destroy(copy);
    yard_destroy(scene);
}

TEST(one_who_has_left_the_group_keeps_its_own_goal) {
    yard *scene = file_in_corridor(2);
    jump_the_queue(scene);
    assert_ok(cas_agent_set_goal(scene->crowd, scene->ids[0], cas_goal_arrive(slots[0])));
    yard_remove_block(scene, &scene->blocks[0]);
    yard_remove_block(scene, &scene->blocks[1]);
    yard_run(scene, 40);
    assert_near(scene->states[0].position.z, 28, 0.5f);
    assert_near(scene->states[1].position.z, 30, 0.5f);
    yard_destroy(scene);
}

TEST(slots_stay_on_their_storey_and_off_its_edge_in_every_form) {
    for (int32_t run = 0; run < 2 * SITE_FORMS; run++) {
        site *scene = site_create((site_form)(run / 2), NULL);
        site_add_box(scene, (cas_vec3){-20, -1, -20}, at(20, 20));
        site_add_stairs(scene, at(0, 0), 2, 0.2f, 0.3f, 15);
        site_add_box(scene, (cas_vec3){-4, 2.8f, 4.5f}, (cas_vec3){4, 3, 14});
        site_open(scene);
        cas_agent_def body = ground_vehicle(CAS_VEHICLE_WALKER);
        for (int32_t i = 0; i < 20; i++) {
            site_send(scene, &body, at((float)(i % 5) - 2, -8 + 0.2f * (float)(i - i % 5)), at(0, 0));
        }
        cas_group_def def = formation(run % 2 ? CAS_FORMATION_LINE : CAS_FORMATION_BLOB);
        for (int32_t storey = 0; storey <= 1; storey++) {
            float height = 3 * (float)storey;
            assert_ok(cas_crowd_send_group(scene->crowd, scene->ids, 20, (cas_vec3){2, height, 9}, &def, slots, NULL));
            for (int32_t i = 0; i < 20; i++) {
                assert_near(slots[i].y, height, 0.01f);
            }
        }
        assert_int_equal(slots_within(20, -4, 4.5f, 4, 14), 20);
        if (scene->form != AS_CASTS) { // Through casts, a crowd can press an agent into the side of the stairs.
            assert_int_equal(site_run(scene, 90, 0.05f), 20);
            assert_sound(scene);
        }
        site_destroy(scene);
    }
}

TEST(a_common_pace_is_that_of_the_slowest_lasts_through_a_snapshot_and_ends_with_another_goal) {
    yard *scene = yard_create(NULL, NULL);
    cas_agent_def body = plain_agent();
    for (int32_t i = 0; i < 4; i++) {
        body.max_speed = (float)i;
        yard_place(scene, &body, at(3 * (float)i, 0), at(0, 1));
    }
    cas_group_def def = formation(CAS_FORMATION_LINE);
    def.flags = CAS_GROUP_COMMON_PACE;
    send(scene, at(5, 100), &def);
    static uint8_t saved[1 << 18];
    size_t size;
    assert_ok(cas_crowd_save(scene->crowd, saved, sizeof saved, &size));
    assert_ok(cas_crowd_restore(scene->crowd, saved, size, NULL, 0, NULL));
    yard_run(scene, 4);
    for (int32_t i = 1; i < 4; i++) {
        assert_near(speed_of(&scene->states[i]), 0.97f, 0.031f);
    }
    assert_ok(cas_agent_set_goal(scene->crowd, scene->ids[2], cas_goal_arrive(slots[2])));
    assert_ok(
        cas_agent_set_route(scene->crowd, scene->ids[3], (cas_vec3[]){at(20, 50), at(20, 90)}, 2, CAS_ROUTE_LOOP));
    yard_run(scene, 4);
    assert_near(speed_of(&scene->states[2]), 2, 0.1f);
    assert_near(speed_of(&scene->states[3]), 3, 0.1f);
    yard_destroy(scene);
}

static void expect_refusal(yard *scene, int32_t count, const cas_group_def *def, cas_status status, const char *field) {
    cas_error error;
    assert_int_equal(cas_crowd_send_group(scene->crowd, scene->ids, count, at(0, 30), def, NULL, &error), status);
    assert_string_equal(error.field, field);
}

TEST(a_bad_order_names_its_fault_and_sends_nobody) {
    yard *scene = yard_create(NULL, NULL);
    strew(scene, 3, at(0, 0), 0);
    const cas_group_def good = formation(CAS_FORMATION_CUSTOM);
    cas_group_def bad[] = {good, good, good, good, good, good, good};
    bad[1].slots = (cas_vec3[]){at(0, 0), at(1, 0), at(4001, 0)};
    bad[2].gap = 0;
    bad[3].formation = 4;
    bad[4].flags = 2;
    bad[5].columns = -1;
    bad[6].forward.y = NAN;
    expect_refusal(scene, 3, &bad[0], CAS_ERROR_NULL, "slots");
    expect_refusal(scene, 3, &bad[1], CAS_ERROR_LIMIT, "slots");
    expect_refusal(scene, 3, &bad[2], CAS_ERROR_RANGE, "gap");
    expect_refusal(scene, 3, &bad[3], CAS_ERROR_RANGE, "formation");
    expect_refusal(scene, 3, &bad[4], CAS_ERROR_RANGE, "flags");
    expect_refusal(scene, 3, &bad[5], CAS_ERROR_RANGE, "columns");
    expect_refusal(scene, 3, &bad[6], CAS_ERROR_NOT_FINITE, "forward");
    expect_refusal(scene, -1, NULL, CAS_ERROR_RANGE, "count");
    expect_refusal(scene, CAS_MAX_GROUP_SIZE + 1, NULL, CAS_ERROR_LIMIT, "count");
    expect_refusal(scene, 4, NULL, CAS_ERROR_ID, "ids");
    scene->ids[3] = scene->ids[1];
    expect_refusal(scene, 4, NULL, CAS_ERROR_MISMATCH, "ids");
    assert_int_equal(cas_crowd_send_group(scene->crowd, scene->ids, 3, at(INFINITY, 0), NULL, NULL, NULL),
                     CAS_ERROR_NOT_FINITE);
    assert_int_equal(cas_crowd_send_group(NULL, scene->ids, 3, at(0, 0), NULL, NULL, NULL), CAS_ERROR_NULL);
    assert_ok(cas_crowd_send_group(scene->crowd, NULL, 0, at(0, 0), NULL, NULL, NULL));
    yard_run(scene, 0.5f);
    for (int32_t i = 0; i < scene->count; i++) {
        assert_int_equal(scene->states[i].activity, CAS_ACTIVITY_IDLE);
    }
    yard_destroy(scene);
}

TEST(an_order_that_runs_out_of_memory_sends_nobody_and_leaks_nothing) {
    test_memory memory = {0};
    cas_host host = test_counting_host(&memory);
    cas_world_def world_def;
    assert_ok(cas_world_def_init(&world_def, sizeof world_def));
    world_def.host = &host;
    yard *scene = yard_create(&world_def, NULL);
    yard_add_box(scene, -10, 10, 10, 11);
    strew(scene, 5, at(0, 0), 0);
    int64_t bytes = memory.bytes;
    for (int32_t shape = CAS_FORMATION_BLOB; shape <= CAS_FORMATION_LINE; shape++) {
        cas_group_def def = formation((cas_formation)shape);
        cas_status status = CAS_ERROR_MEMORY;
        for (int64_t failing = 1; status == CAS_ERROR_MEMORY; failing++) {
            assert_ok(cas_crowd_set_goals(scene->crowd, scene->ids, (cas_goal[5]){{.kind = CAS_GOAL_HOLD}}, 5));
            memory.fail_at = memory.allocations + failing;
            status = cas_crowd_send_group(scene->crowd, scene->ids, 5, at(0, 20), &def, NULL, NULL);
            assert_int_equal(memory.bytes, bytes);
            assert_ok(cas_agent_get_state(scene->crowd, scene->ids[0], scene->states, sizeof *scene->states));
            assert_int_equal(scene->states[0].path_status, status == CAS_OK ? CAS_PATH_WAITING : CAS_PATH_NONE);
        }
        assert_ok(status);
    }
    yard_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_blob_in_the_open_is_round_and_packed_at_the_pitch),
        cmocka_unit_test(lines_wedges_and_the_games_own_slots_have_their_shapes),
        cmocka_unit_test(no_two_members_would_shorten_their_ways_by_a_swap_and_all_get_there),
        cmocka_unit_test(a_blob_fills_its_room_before_it_overflows_by_the_door),
        cmocka_unit_test(those_who_come_through_a_door_first_do_not_shut_out_the_rest_from_any_side),
        cmocka_unit_test(a_formation_keeps_its_shape_past_a_rock_and_stays_on_its_side_of_a_wall),
        cmocka_unit_test(a_group_that_is_sent_into_a_building_gathers_beside_it_and_a_closet_takes_what_fits),
        cmocka_unit_test(an_army_crosses_a_town_and_fills_the_streets_round_its_place),
        cmocka_unit_test(a_large_blob_shares_one_path_round_a_wall_and_fans_out_at_the_end),
        cmocka_unit_test(one_who_has_arrived_moves_up_for_those_behind_and_a_snapshot_repeats_that),
        cmocka_unit_test(one_who_has_left_the_group_keeps_its_own_goal),
        cmocka_unit_test(slots_stay_on_their_storey_and_off_its_edge_in_every_form),
        cmocka_unit_test(a_common_pace_is_that_of_the_slowest_lasts_through_a_snapshot_and_ends_with_another_goal),
        cmocka_unit_test(a_bad_order_names_its_fault_and_sends_nobody),
        cmocka_unit_test(an_order_that_runs_out_of_memory_sends_nobody_and_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
