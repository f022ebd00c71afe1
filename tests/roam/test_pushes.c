// Slides and knock-backs. test_ground_promise.c makes them on levels with heights.
#include "hostile.h"
#include "site.h"

#include "base/random.h"

#include <stdlib.h>
#include <string.h>

#define PEN 9.0f // Half its side.

static cas_vec3 slide(yard *scene, int32_t number, cas_vec3 offset) {
    assert_ok(cas_agent_slide(scene->crowd, scene->ids[number], offset, &scene->states[number].position));
    return scene->states[number].position;
}

static yard *yard_with_player(void) {
    yard *scene = yard_create(NULL, NULL);
    cas_agent_def def = plain_agent();
    def.flags = CAS_AGENT_PAUSED;
    yard_place(scene, &def, at(0, 0), at(0, 1));
    return scene;
}

TEST(a_slide_in_the_open_goes_all_the_way_and_one_at_a_thin_wall_stops_there) {
    yard *scene = yard_with_player();
    assert_near(distance_between(slide(scene, 0, (cas_vec3){3, 7, -4}), at(3, -4)), 0, 1e-4f);
    assert_near(scene->states[0].position.y, 0, 0);
    yard_add_box(scene, 10, -50, 10.01f, 50);
    assert_near(distance_between(slide(scene, 0, at(400, 0)), at(9.49f, -4)), 0, 0.005f);
    yard_destroy(scene);
}

TEST(along_a_wall_it_keeps_the_part_of_its_move_that_is_along_the_wall_and_does_not_shake) {
    for (int32_t degrees = 2; degrees <= 80; degrees += 13) {
        yard *scene = yard_with_player();
        yard_add_box(scene, 0.51f, -50, 1, 50);
        float angle = (float)degrees * PI / 180;
        for (int32_t frame = 0; frame < 100; frame++) {
            float before = scene->states[0].position.z;
            cas_vec3 after = slide(scene, 0, at(0.08f * sinf(angle), 0.08f * cosf(angle)));
            assert_near(after.z - before, 0.08f * cosf(angle), 0.0025f);
            assert_near(after.x, 0, 0.002f);
        }
        yard_destroy(scene);
    }
}

TEST(it_comes_to_rest_in_a_corner_and_slips_past_an_agent_and_through_a_narrow_door) {
    yard *scene = yard_with_player();
    cas_agent_def def = plain_agent();
    yard_place(scene, &def, at(0.2f, 2), at(0, 1));
    yard_add_box(scene, -9, 6, -1.2f, 6.2f);
    yard_add_box(scene, -0.1f, 6, 9, 6.2f);
    yard_add_room(scene, -9, -9, 9, 12);
    for (int32_t frame = 0; frame < 400; frame++) {
        slide(scene, 0, frame < 200 ? at(0, 0.05f) : at(0.1f, 0.07f));
    }
    assert_near(distance_between(scene->states[0].position, at(8.29f, 11.29f)), 0, 0.005f);
    yard_destroy(scene);
}

TEST(it_passes_through_those_whom_it_does_not_avoid_but_not_through_a_collider_that_moves) {
    yard *scene = yard_with_player();
    cas_agent_def ghost = plain_agent();
    ghost.groups = 0;
    yard_place(scene, &ghost, at(0, 2), at(0, 1));
    yard_add_block(scene, (block){.center = {0, 6}, .half = {3, 0.5f}, .velocity = {2, 0}});
    assert_near(slide(scene, 0, at(0, 10)).z, 4.99f, 0.005f);
    yard_destroy(scene);
}

TEST(it_leaves_a_runner_its_room_to_stop) {
    yard *scene = yard_with_player();
    cas_agent_def def = vehicle_def(CAS_VEHICLE_SCOUT);
    yard_send(scene, &def, at(20, -60), at(20, 200));
    while (scene->states[1].position.z < -0.25f * def.max_speed * def.max_speed / def.max_brake) {
        yard_step(scene, FRAME);
    }
    assert_near(slide(scene, 0, at(40, 0)).x, 19.5f - def.radius, 0.3f);
    yard_run(scene, 3);
    assert_int_equal(scene->events[CAS_AGENT_EVENT_UNSAFE], 0);
    assert_clean(scene);
    yard_destroy(scene);
}

TEST(a_player_slides_up_stairs_and_along_a_ledge_in_every_form) {
    for (int32_t form = 0; form < SITE_FORMS; form++) {
        site *scene = site_create((site_form)form, NULL);
        site_add_box(scene, (cas_vec3){-20, -1, -20}, at(20, 20));
        site_add_stairs(scene, at(0, 2), 2, 0.2f, 0.3f, 10);
        site_add_box(scene, at(-3, 5), (cas_vec3){3, 2, 15});
        site_open(scene);
        cas_agent_def def = ground_vehicle(CAS_VEHICLE_WALKER);
        def.flags |= CAS_AGENT_PAUSED;
        site_send(scene, &def, at(0, 0), at(0, 1));
        for (int32_t frame = 0; frame < 240; frame++) {
            assert_ok(cas_agent_slide(scene->crowd, scene->ids[0], at(frame < 120 ? 0 : 0.05f, 0.05f), NULL));
            site_step(scene, FRAME);
        }
        assert_sound(scene);
        assert_near(scene->states[0].position.x, 2.75f, 0.25f);
        assert_near(scene->states[0].position.y, 2, 0.01f);
        assert_near(scene->states[0].position.z, 12, 0.5f);
        site_destroy(scene);
    }
}

TEST(a_push_slows_evenly_covers_its_offset_at_any_step_and_the_agent_walks_back) {
    const float steps[] = {1.0f / 240, FRAME, 0.1f};
    for (int32_t i = 0; i < COUNT_OF(steps); i++) {
        yard *scene = yard_create(NULL, NULL);
        cas_agent_def def = plain_agent();
        yard_place(scene, &def, at(0, 0), at(0, 1));
        assert_ok(cas_agent_push(scene->crowd, scene->ids[0], at(1, 0), 0.2f));
        assert_ok(cas_agent_push(scene->crowd, scene->ids[0], at(2, 0), 0.5f));
        while (scene->time < 0.499f) {
            yard_step(scene, steps[i]);
            assert_near(scene->states[0].velocity.x, 12 - 24 * (scene->time - 0.5f * steps[i]), 0.01f);
            assert_int_equal(scene->states[0].cause, CAS_CAUSE_ORDER);
        }
        assert_near(scene->states[0].position.x, 3, 1e-3f);
        yard_run(scene, 5);
        assert_at_most(distance_between(scene->states[0].position, at(0, 0)), 0.25f);
        assert_near(speed_of(&scene->states[0]), 0, 0);
        yard_destroy(scene);
    }
}

TEST(with_no_return_it_stays_where_it_lands_or_has_made_way) {
    yard *scene = yard_create(NULL, NULL);
    cas_agent_def def = plain_agent();
    def.flags = CAS_AGENT_NO_RETURN;
    yard_place(scene, &def, at(0, 0), at(0, 1));
    assert_ok(cas_agent_push(scene->crowd, scene->ids[0], at(3, 0), 0));
    yard_run(scene, 3);
    assert_near(distance_between(scene->states[0].position, at(3, 0)), 0, 1e-3f);

    yard_add_box(scene, -5, -1.5f, 12, -1.3f);
    yard_add_box(scene, -5, 1.3f, 12, 1.5f);
    def.priority = 1;
    yard_send(scene, &def, at(-3, 0), at(10, 0));
    yard_run(scene, 20);
    assert_at_least(scene->arrived_at[1], 1);
    assert_at_least(distance_between(scene->states[0].position, at(3, 0)), 0.3f);
    assert_near(speed_of(&scene->states[0]), 0, 0);
    yard_destroy(scene);
}

TEST(a_pushed_agent_goes_on_to_its_goal_and_a_teleport_ends_a_push) {
    yard *scene = yard_create(NULL, NULL);
    cas_agent_def def = plain_agent();
    yard_send(scene, &def, at(0, 0), at(0, 10));
    yard_run(scene, 2);
    assert_ok(cas_agent_push(scene->crowd, scene->ids[0], at(4, -4), 0.4f));
    assert_int_equal(yard_run_to_arrival(scene, 10), 1);
    assert_ok(cas_agent_push(scene->crowd, scene->ids[0], at(4, -4), 5));
    assert_ok(cas_agent_teleport(scene->crowd, scene->ids[0], (cas_pose){at(7, 7), at(0, 0)}));
    yard_run(scene, 1);
    assert_near(distance_between(scene->states[0].position, at(7, 7)), 0, 0);
    yard_destroy(scene);
}

static cas_vec3 random_point(uint64_t *random, float reach) {
    float x = random_between(random, -reach, reach);
    return at(x, random_between(random, -reach, reach));
}

static yard *crowded_pen(uint64_t *random, const cas_host *host, cas_brain *brain, int32_t count) {
    cas_world_def world_def;
    assert_ok(cas_world_def_init(&world_def, sizeof world_def));
    world_def.host = host;
    yard *scene = yard_create(&world_def, NULL);
    yard_add_room(scene, -PEN, -PEN, PEN, PEN);
    for (int32_t i = 0; i < 10; i++) {
        cas_vec3 center = random_point(random, PEN);
        block wall = {.center = {center.x, center.z}, .half = {2, 0.01f}, .angle = (float)i};
        yard_add_block(scene, i % 2 ? wall : (block){.center = wall.center, .radius = 0.1f * (float)i + 0.02f});
    }
    while (scene->count < count) {
        cas_agent_def def = random_vehicle(random);
        def.radius *= count > 100 ? 0.2f : 0.6f;
        def.brain = scene->count % 2 ? brain : NULL;
        cas_vec3 start = random_point(random, PEN - 1);
        if (yard_room(scene, start) > def.radius + 0.01f) {
            yard_send(scene, &def, start, random_point(random, PEN));
        }
    }
    return scene;
}

// In radii. A slide is no straight line, so only the places where they are count, and the pen shows any tunnelling.
static float least_gap_now(yard *scene) {
    assert_ok(cas_crowd_get_states(scene->crowd, scene->ids, scene->count, scene->states, sizeof *scene->states));
    float least = INFINITY;
    for (int32_t i = 0; i < scene->count; i++) {
        cas_vec3 here = scene->states[i].position;
        float room = PEN - fmaxf(fabsf(here.x), fabsf(here.z));
        for (int32_t k = 0; k < scene->block_count; k++) {
            room = fminf(room, block_distance(&scene->blocks[k], here.x, here.z));
        }
        for (int32_t k = 0; k < i; k++) {
            room = fminf(room, distance_between(here, scene->states[k].position) - scene->defs[k].radius);
        }
        least = fminf(least, room / scene->defs[i].radius - 1);
    }
    return least;
}

static void shove_someone(yard *scene, uint64_t *random) {
    cas_agent_id id = scene->ids[random_below(random, scene->count)];
    cas_vec3 offset = random_point(random, random_below(random, 4) == 0 ? 20 : 1);
    int32_t kind = random_below(random, 4);
    if (kind == 0) {
        assert_ok(cas_agent_push(scene->crowd, id, offset, random_between(random, 0, 0.6f)));
    } else if (kind == 1) {
        assert_ok(cas_agent_set_goal(scene->crowd, id, cas_goal_velocity(v3_scale(offset, 20))));
    } else {
        assert_ok(cas_agent_slide(scene->crowd, id, offset, NULL));
    }
}

TEST(under_random_pushes_and_slides_nobody_touches_anything_or_loses_the_room_to_stop) {
    float least = INFINITY;
    for (uint64_t seed = 1; seed <= 10; seed++) {
        uint64_t random = random_stream(seed, 0);
        cas_brain *brain = hostile_brain(RAMMING, &random);
        yard *scene = crowded_pen(&random, NULL, brain, 30);
        for (int32_t step = 0; step < 500; step++) {
            shove_someone(scene, &random);
            shove_someone(scene, &random);
            least = fminf(least, least_gap_now(scene));
            yard_step(scene, random_between(&random, 1.0f / 240, 0.1f));
            least = fminf(least, least_gap_now(scene));
        }
        assert_int_equal(scene->events[CAS_AGENT_EVENT_UNSAFE], 0);
        yard_destroy(scene);
        cas_brain_destroy(brain);
    }
    assert_near(least, 0.015f, 0.015f);
}

static void brawl(yard *scene, uint64_t random, int32_t steps) {
    for (int32_t step = 0; step < steps; step++) {
        for (int32_t i = 0; i < 10; i++) {
            shove_someone(scene, &random);
        }
        assert_ok(cas_crowd_step(scene->crowd, FRAME));
    }
    assert_ok(cas_crowd_get_states(scene->crowd, scene->ids, scene->count, scene->states, sizeof *scene->states));
}

TEST(a_snapshot_in_the_middle_of_pushes_repeats_itself_on_any_threads_and_nothing_allocates) {
    test_memory memory = {0};
    int32_t thread_count = 3;
    const cas_host hosts[] = {test_counting_host(&memory), test_threaded_host(&thread_count)};
    yard *scene = crowded_pen(&(uint64_t){1}, &hosts[0], NULL, 300);
    yard *twin = crowded_pen(&(uint64_t){1}, &hosts[1], NULL, 300);
    int64_t allocations = memory.allocations;
    brawl(scene, 2, 20);
    size_t size;
    assert_ok(cas_crowd_save(scene->crowd, NULL, 0, &size));
    void *saved = malloc(size);
    assert_ok(cas_crowd_save(scene->crowd, saved, size, &size));
    assert_ok(cas_crowd_restore(twin->crowd, saved, size, NULL, 0, NULL));
    free(saved);
    for (int32_t steps = 0; steps <= 30; steps += 30) {
        brawl(scene, 3, steps);
        brawl(twin, 3, steps);
        assert_memory_equal(scene->states, twin->states, sizeof scene->states);
    }
    assert_int_equal(memory.allocations, allocations);
    yard_destroy(scene);
    yard_destroy(twin);
}

TEST(bad_slides_and_pushes_are_refused_and_move_nobody) {
    yard *scene = yard_with_player();
    cas_crowd *crowd = scene->crowd;
    cas_agent_id id = scene->ids[0];
    assert_int_equal(cas_agent_slide(NULL, id, at(1, 0), NULL), CAS_ERROR_NULL);
    assert_int_equal(cas_agent_slide(crowd, (cas_agent_id){0, 0}, at(1, 0), NULL), CAS_ERROR_ID);
    assert_int_equal(cas_agent_slide(crowd, id, at(NAN, 0), NULL), CAS_ERROR_NOT_FINITE);
    assert_int_equal(cas_agent_slide(crowd, id, at(501, 0), NULL), CAS_ERROR_LIMIT);
    assert_int_equal(cas_agent_push(crowd, id, at(501, 0), 1), CAS_ERROR_LIMIT);
    assert_int_equal(cas_agent_push(crowd, id, at(1, 0), -1), CAS_ERROR_RANGE);
    assert_int_equal(cas_agent_push(crowd, id, at(1, 0), 61), CAS_ERROR_RANGE);
    assert_int_equal(cas_agent_push(crowd, id, at(1, 0), NAN), CAS_ERROR_NOT_FINITE);
    scene->defs[0].flags |= CAS_AGENT_HOST_MOVES;
    assert_ok(cas_agent_set_def(crowd, id, &scene->defs[0], NULL));
    assert_int_equal(cas_agent_push(crowd, id, at(1, 0), 1), CAS_ERROR_MISMATCH);
    yard_run(scene, 1);
    assert_near(distance_between(scene->states[0].position, at(0, 0)), 0, 0);
    yard_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_slide_in_the_open_goes_all_the_way_and_one_at_a_thin_wall_stops_there),
        cmocka_unit_test(along_a_wall_it_keeps_the_part_of_its_move_that_is_along_the_wall_and_does_not_shake),
        cmocka_unit_test(it_comes_to_rest_in_a_corner_and_slips_past_an_agent_and_through_a_narrow_door),
        cmocka_unit_test(it_passes_through_those_whom_it_does_not_avoid_but_not_through_a_collider_that_moves),
        cmocka_unit_test(it_leaves_a_runner_its_room_to_stop),
        cmocka_unit_test(a_player_slides_up_stairs_and_along_a_ledge_in_every_form),
        cmocka_unit_test(a_push_slows_evenly_covers_its_offset_at_any_step_and_the_agent_walks_back),
        cmocka_unit_test(with_no_return_it_stays_where_it_lands_or_has_made_way),
        cmocka_unit_test(a_pushed_agent_goes_on_to_its_goal_and_a_teleport_ends_a_push),
        cmocka_unit_test(under_random_pushes_and_slides_nobody_touches_anything_or_loses_the_room_to_stop),
        cmocka_unit_test(a_snapshot_in_the_middle_of_pushes_repeats_itself_on_any_threads_and_nothing_allocates),
        cmocka_unit_test(bad_slides_and_pushes_are_refused_and_move_nobody),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
