// The searches of a crowd that is large enough to have several quick queues.
#include "roam/crowd/crowd.h"
#include "support/support.h"

#include <stdlib.h>

#define FRAME (1.0f / 60.0f)

enum { COUNT = QUICK_QUEUES * QUEUE_SPAN + 200, ROW = 64 }; // The first queue has a second span.

typedef struct scene {
    cas_world *world;
    cas_crowd *crowd;
} scene;

static cas_agent_id ids[COUNT];
static cas_agent_state states[COUNT];

// Slow agents, each with a wall of its own between it and its goal.
static scene walled_crowd(const cas_host *host, int32_t budget) {
    cas_world_def world;
    cas_crowd_def crowd;
    cas_agent_def def;
    assert_ok(cas_world_def_init(&world, sizeof world));
    assert_ok(cas_crowd_def_init(&crowd, sizeof crowd));
    assert_ok(cas_agent_def_init(&def, sizeof def));
    world.host = host;
    crowd.search_budget = budget;
    crowd.search_budget_per_agent = 0.0f;
    def.max_speed = 0.2f;
    scene made;
    assert_ok(cas_world_create(&world, &made.world, NULL));
    assert_ok(cas_crowd_create(made.world, &crowd, &made.crowd, NULL));
    for (int32_t i = 0; i < COUNT; i++) {
        int32_t row = i / ROW;
        cas_vec3 start = {6.0f * (float)(i % ROW), 0.0f, 20.0f * (float)row};
        cas_shape wall = cas_shape_aabb(v3_add(start, (cas_vec3){-1, 0, 8}), v3_add(start, (cas_vec3){1, 3, 9}));
        assert_ok(cas_collider_add(made.world, NULL, wall, NULL));
        assert_ok(cas_agent_add(made.crowd, &def, (cas_pose){start, {0, 0, 1}}, &ids[i], NULL));
        assert_ok(cas_agent_set_goal(made.crowd, ids[i], cas_goal_arrive(v3_add(start, (cas_vec3){0, 0, 14}))));
    }
    return made;
}

static void destroy(scene level) {
    cas_crowd_destroy(level.crowd);
    cas_world_destroy(level.world);
}

static void run(scene level, int32_t steps) {
    for (int32_t step = 0; step < steps; step++) {
        assert_ok(cas_crowd_step(level.crowd, FRAME));
    }
    assert_ok(cas_crowd_get_states(level.crowd, ids, COUNT, states, sizeof *states));
}

static int32_t count_served(int32_t first, int32_t end) {
    int32_t served = 0;
    for (int32_t i = first; i < end; i++) {
        served += states[i].activity == CAS_ACTIVITY_DETOUR;
    }
    return served;
}

// The caller frees it.
static void *save(scene level, size_t *size) {
    const size_t capacity = COUNT * (sizeof(agent) + 64) + (1 << 20);
    void *bytes = malloc(capacity);
    assert_ok(cas_crowd_save(level.crowd, bytes, capacity, size));
    return bytes;
}

TEST(all_are_served_and_the_queues_share_one_budget) {
    enum { BUDGET = 1000, LEAST_WORK = 8 }; // No way round is found in fewer places.
    scene level = walled_crowd(NULL, BUDGET);
    int32_t served = 0;
    for (int32_t step = 0; step < 300 && served < COUNT; step++) {
        run(level, 1);
        assert_at_most(LEAST_WORK * (count_served(0, COUNT) - served), BUDGET);
        served = count_served(0, COUNT);
    }
    assert_int_equal(served, COUNT);
    destroy(level);
}

TEST(no_queue_starves_on_the_least_budget) {
    scene level = walled_crowd(NULL, 1);
    level.crowd->agents[COUNT - 1].goal.path.attempt = ATTEMPT_DEEP;
    run(level, 60);
    for (int32_t queue = 0; queue < QUICK_QUEUES; queue++) {
        assert_at_least(count_served(queue * QUEUE_SPAN, (queue + 1) * QUEUE_SPAN), 1);
    }
    assert_int_equal(states[COUNT - 1].activity, CAS_ACTIVITY_DETOUR);
    destroy(level);
}

TEST(threads_and_a_restore_in_the_middle_of_searches_change_no_bit) {
    int32_t threads = 4;
    cas_host host = test_threaded_host(&threads);
    scene levels[] = {walled_crowd(NULL, 500), walled_crowd(&host, 500)};
    size_t sizes[2];
    run(levels[0], 5);
    void *start = save(levels[0], &sizes[0]);
    assert_ok(cas_crowd_restore(levels[1].crowd, start, sizes[0], NULL, 0, NULL));
    free(start);

    void *ends[2];
    for (int32_t i = 0; i < 2; i++) {
        run(levels[i], 20);
        ends[i] = save(levels[i], &sizes[i]);
        destroy(levels[i]);
    }
    assert_int_equal(sizes[0], sizes[1]);
    assert_int_equal(memcmp(ends[0], ends[1], sizes[0]), 0);
    free(ends[0]);
    free(ends[1]);
}

// Two threads could then write to one agent.
TEST(a_snapshot_with_a_search_in_the_wrong_queue_is_refused) {
    scene level = walled_crowd(NULL, 1);
    run(level, 1);
    level.crowd->searches[1].now.agent = 0;
    size_t size;
    void *bytes = save(level, &size);
    assert_int_equal(cas_crowd_restore(level.crowd, bytes, size, NULL, 0, NULL), CAS_ERROR_CORRUPT);
    free(bytes);
    destroy(level);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(all_are_served_and_the_queues_share_one_budget),
        cmocka_unit_test(no_queue_starves_on_the_least_budget),
        cmocka_unit_test(threads_and_a_restore_in_the_middle_of_searches_change_no_bit),
        cmocka_unit_test(a_snapshot_with_a_search_in_the_wrong_queue_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
