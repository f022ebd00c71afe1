// A crowd's snapshot holds its state and nothing else, so equal crowds give equal bytes.
#include "busy_level.h"

#include <stdlib.h>
#include <string.h>

enum { STEPS = 300 };

typedef struct game {
    int junk; // What its fresh memory is filled with.
    cas_world *world;
    cas_crowd *crowd;
    size_t size;
    uint8_t saved[1 << 19];
} game;

static void *allocate_junk(void *context, size_t size) {
    void *memory = malloc(size);
    return memory ? memset(memory, ((const game *)context)->junk, size) : NULL;
}

static void release(void *context, void *memory, size_t size) {
    (void)context;
    (void)size;
    free(memory);
}

static void open_game(game *play, int junk) {
    play->junk = junk;
    cas_host host;
    assert_ok(cas_host_init(&host, sizeof host));
    host.allocate = allocate_junk;
    host.release = release;
    host.allocator_context = play;
    cas_world_def world_def;
    assert_ok(cas_world_def_init(&world_def, sizeof world_def));
    world_def.host = &host;
    assert_ok(cas_world_create(&world_def, &play->world, NULL));
    cas_crowd_def def;
    assert_ok(cas_crowd_def_init(&def, sizeof def));
    def.search_nodes = BUSY_SEARCH_NODES;
    def.search_budget = BUSY_SEARCH_BUDGET;
    assert_ok(cas_crowd_create(play->world, &def, &play->crowd, NULL));
    assert_ok(add_busy_level(play->world));
    assert_ok(add_busy_agents(play->crowd));
}

static void step_and_save(game *play) {
    assert_ok(cas_crowd_step(play->crowd, 0.05f));
    assert_ok(cas_crowd_save(play->crowd, play->saved, sizeof play->saved, &play->size));
}

static void close_game(game *play) {
    cas_crowd_destroy(play->crowd);
    cas_world_destroy(play->world);
}

TEST(snapshots_depend_neither_on_fresh_memory_nor_on_restores) {
    static game first;
    static game second;
    open_game(&first, 0x55);
    open_game(&second, 0xaa);
    for (int32_t step = 0; step < STEPS; step++) {
        step_and_save(&first);
        step_and_save(&second);
        assert_int_equal(first.size, second.size);
        assert_memory_equal(first.saved, second.saved, first.size);
        assert_ok(cas_crowd_restore(second.crowd, second.saved, second.size, NULL, 0, NULL));
    }
    cas_nav_state nav;
    assert_ok(cas_nav_get_state(cas_crowd_get_nav(first.crowd), &nav, sizeof nav));
    assert_at_least(nav.paths_planned, 4);
    close_game(&first);
    close_game(&second);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(snapshots_depend_neither_on_fresh_memory_nor_on_restores),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
