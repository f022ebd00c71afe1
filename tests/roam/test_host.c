// What the game supplies: geometry behind a callback, memory and threads.
#include "layouts.h"

#include "base/random.h"

// The game's level is the blocks of another yard, which it sweeps by stepping the distance to them.
typedef struct level {
    yard *blocks;
    int32_t requests;
} level;

static void answer(const level *game, const cas_cast_request *request, cas_cast_reply *reply) {
    for (const block *shape = game->blocks->blocks; shape < game->blocks->blocks + game->blocks->block_count; shape++) {
        float gone = 0.0f;
        for (int32_t hop = 0; hop < 200 && gone <= reply->distance; hop++) {
            float x = request->origin.x + gone * request->direction.x;
            float z = request->origin.z + gone * request->direction.z;
            float distance = block_distance(shape, x, z);
            if (distance - request->radius < 1e-4f) {
                cas_vec3 normal = at(100 * (block_distance(shape, x + 0.01f, z) - distance),
                                     100 * (block_distance(shape, x, z + 0.01f) - distance));
                *reply = (cas_cast_reply){hop == 0 ? CAS_HIT_INSIDE : CAS_HIT_SURFACE, gone, normal,
                                          at(shape->velocity.x, shape->velocity.z)};
                break;
            }
            gone += distance - request->radius;
        }
    }
}

static void cast(void *context, const cas_cast_request *requests, cas_cast_reply *replies, int32_t count) {
    level *game = context;
    game->requests += count;
    for (int32_t i = 0; i < count; i++) {
        assert_at_most(requests[i].user_data, YARD_AGENTS);
        answer(game, &requests[i], &replies[i]);
    }
}

// The blocks are on a layer that the agents do not avoid, so they know of them only through the callback.
static yard *hosted_yard(level *game, int32_t cast_budget) {
    cas_world_def world;
    cas_crowd_def crowd;
    assert_ok(cas_world_def_init(&world, sizeof world));
    assert_ok(cas_crowd_def_init(&crowd, sizeof crowd));
    world.cast = cast;
    world.cast_context = game;
    crowd.cast_budget = cast_budget;
    *game = (level){yard_create(&world, &crowd), 0};
    return game->blocks;
}

static cas_agent_def blind_to_colliders(cas_vehicle vehicle) {
    cas_agent_def def = vehicle_def(vehicle);
    def.collider_mask = 2;
    return def;
}

TEST(agents_find_their_way_through_geometry_that_only_the_game_knows) {
    for (uint64_t seed = 0; seed < 6; seed++) {
        level game;
        yard *scene = hosted_yard(&game, 4096);
        cas_agent_def def = blind_to_colliders(seed < 3 ? CAS_VEHICLE_WALKER : CAS_VEHICLE_SCOUT);
        (seed % 3 == 0 ? lay_dead_end : lay_clutter)(scene, &def, seed);
        assert_int_equal(yard_run_to_arrival(scene, 60.0f), 1);
        assert_clean(scene);
        yard_destroy(scene);
    }
}

TEST(a_small_budget_of_casts_slows_thinking_and_never_lets_an_agent_touch) {
    enum { BUDGET = 64 };
    level game;
    yard *scene = hosted_yard(&game, BUDGET);
    cas_agent_def def = blind_to_colliders(CAS_VEHICLE_WALKER);
    lay_corridor(scene, &def, 1);
    yard_run(scene, 5.0f);
    assert_at_most(game.requests, 300 * (BUDGET + scene->count)); // The guard asks about once for each agent.
    assert_int_equal(yard_run_to_arrival(scene, 90.0f), scene->count);
    assert_clean(scene);
    yard_destroy(scene);
}

TEST(a_blocked_agent_goes_on_when_the_game_says_that_a_region_changed) {
    level game;
    yard *scene = hosted_yard(&game, 4096);
    cas_agent_def def = blind_to_colliders(CAS_VEHICLE_WALKER);
    yard_add_box(scene, -2.0f, -2.0f, -1.5f, 2.0f);
    yard_add_box(scene, 1.5f, -2.0f, 2.0f, 2.0f);
    yard_add_box(scene, -2.0f, -2.0f, 2.0f, -1.5f);
    block *door = yard_add_box(scene, -2.0f, 1.5f, 2.0f, 2.0f);
    yard_send(scene, &def, at(0, 0), at(0, 8));
    yard_run(scene, 5.0f);
    assert_int_equal(scene->states[0].activity, CAS_ACTIVITY_BLOCKED);
    door->center.x = 50.0f;
    assert_ok(cas_world_mark_changed(scene->world, at(-2, 1), (cas_vec3){2, 3, 2}));
    assert_int_equal(yard_run_to_arrival(scene, 10.0f), 1);
    yard_destroy(scene);
}

TEST(an_agent_gets_out_of_the_games_geometry_and_dodges_its_movers) {
    level game;
    yard *scene = hosted_yard(&game, 4096);
    cas_agent_def def = blind_to_colliders(CAS_VEHICLE_WALKER);
    yard_add_box(scene, -2.0f, -2.0f, 2.0f, 0.2f);
    yard_send(scene, &def, at(0, 0), at(0, 12));
    yard_step(scene, FRAME);
    assert_int_equal(scene->states[0].activity, CAS_ACTIVITY_OVERLAPPING);
    yard_run(scene, 2.0f);
    scene->touched[0] = false;
    float ahead = scene->states[0].position.z + 4.5f;
    yard_add_block(scene, (block){.center = {-3.0f, ahead}, .radius = 0.5f, .velocity = {1.0f, 0.0f}});
    assert_int_equal(yard_run_to_arrival(scene, 15.0f), 1);
    assert_false(scene->touched[0]);
    yard_destroy(scene);
}

static yard *busy_yard(const cas_host *host) {
    cas_world_def def;
    assert_ok(cas_world_def_init(&def, sizeof def));
    def.host = host;
    yard *scene = yard_create(&def, NULL);
    uint64_t random = 1;
    for (int32_t i = 0; i < 60; i++) {
        float x = random_between(&random, -40, 40);
        block shape = {.center = {x, random_between(&random, -40, 40)}, .half = {2.0f, 0.3f}, .angle = (float)i};
        shape.velocity.x = i % 10 == 0 ? 1.0f : 0.0f;
        yard_add_block(scene, shape);
    }
    while (scene->count < 400) {
        cas_agent_def agent = vehicle_def(scene->count % 10 < 5 ? (cas_vehicle)(scene->count % 5) : CAS_VEHICLE_WALKER);
        float x = random_between(&random, -40, 40);
        cas_vec3 start = at(x, random_between(&random, -40, 40));
        if (yard_room(scene, start) > agent.radius) {
            yard_send(scene, &agent, start, at(-start.z, start.x));
        }
    }
    return scene;
}

static yard *run_busy_yard(const cas_host *host) {
    yard *scene = busy_yard(host);
    for (int32_t step = 0; step < 90; step++) {
        assert_ok(cas_crowd_step(scene->crowd, 0.05f));
    }
    assert_ok(cas_crowd_get_states(scene->crowd, scene->ids, scene->count, scene->states, sizeof *scene->states));
    return scene;
}

TEST(every_instruction_set_and_number_of_threads_gives_the_same_bits) {
    yard *expected = run_busy_yard(NULL);
    for (int32_t simd = CAS_SIMD_SCALAR; simd <= CAS_SIMD_NEON; simd++) {
        int32_t threads = simd + 1;
        cas_host host = test_threaded_host(&threads);
        host.simd = simd;
        if (cas_simd_supported(simd)) {
            yard *scene = run_busy_yard(&host);
            assert_memory_equal(scene->states, expected->states, sizeof scene->states);
            yard_destroy(scene);
        }
    }
    yard_destroy(expected);
}

TEST(steps_allocate_nothing) {
    test_memory memory = {0};
    cas_host host = test_counting_host(&memory);
    yard *scene = busy_yard(&host);
    int64_t allocations = memory.allocations;
    for (int32_t step = 0; step < 60; step++) {
        assert_ok(cas_agent_set_goal(scene->crowd, scene->ids[step], cas_goal_wander(at(0, 0), 30.0f)));
        assert_ok(cas_crowd_step(scene->crowd, 0.05f));
    }
    assert_int_equal(memory.allocations, allocations);
    yard_destroy(scene);
    assert_int_equal(memory.bytes, 0);
}

// Returns how many allocations were asked for.
static int64_t live_a_little(int64_t fail_at, cas_agent_state *last) {
    static uint8_t snapshot[1 << 16];
    test_memory memory = {.fail_at = fail_at};
    cas_host host = test_counting_host(&memory);
    cas_world_def def;
    cas_world *world;
    cas_crowd *crowd;
    cas_agent_id id;
    size_t size;
    assert_ok(cas_world_def_init(&def, sizeof def));
    def.host = &host;
    assert_ok_in_the_end(cas_world_create(&def, &world, NULL));
    assert_ok_in_the_end(cas_crowd_create(world, NULL, &crowd, NULL));
    for (int32_t i = 0; i < 12; i++) {
        const cas_vec3 route[] = {at(5, (float)i), at(0, 0)};
        assert_ok_in_the_end(cas_agent_add(crowd, NULL, (cas_pose){at((float)i, 0), at(0, 1)}, &id, NULL));
        assert_ok_in_the_end(cas_agent_set_route(crowd, id, route, 2, CAS_ROUTE_LOOP));
        assert_ok(cas_crowd_step(crowd, 0.1f));
    }
    assert_ok(cas_crowd_save(crowd, snapshot, sizeof snapshot, &size));
    assert_ok_in_the_end(cas_crowd_restore(crowd, snapshot, size, NULL, 0, NULL));
    assert_ok(cas_crowd_step(crowd, 0.1f));
    assert_ok(cas_agent_get_state(crowd, id, last, sizeof *last));
    cas_crowd_destroy(crowd);
    cas_world_destroy(world);
    assert_int_equal(memory.bytes, 0);
    return memory.allocations;
}

TEST(each_allocation_can_fail_without_a_leak_or_a_trace) {
    cas_agent_state expected;
    int64_t count = live_a_little(0, &expected);
    for (int64_t fail_at = 1; fail_at <= count; fail_at++) {
        cas_agent_state state;
        assert_true(live_a_little(fail_at, &state) > count);
        assert_memory_equal(&state, &expected, sizeof state);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(agents_find_their_way_through_geometry_that_only_the_game_knows),
        cmocka_unit_test(a_small_budget_of_casts_slows_thinking_and_never_lets_an_agent_touch),
        cmocka_unit_test(a_blocked_agent_goes_on_when_the_game_says_that_a_region_changed),
        cmocka_unit_test(an_agent_gets_out_of_the_games_geometry_and_dodges_its_movers),
        cmocka_unit_test(every_instruction_set_and_number_of_threads_gives_the_same_bits),
        cmocka_unit_test(steps_allocate_nothing),
        cmocka_unit_test(each_allocation_can_fail_without_a_leak_or_a_trace),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
