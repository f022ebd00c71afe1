// What a collider costs: its memory, and the time of one edit in a large level.
#include "levels.h"

#include "base/random.h"

#include <stdlib.h>

enum { LEVEL_SIZE = 100000, EDITS = 10000, MOST_BYTES = 100 };

#define LEVEL_AREA 25.0f

static void report_memory(const char *row, bool one_by_one, bool rotated, double most) {
    if (!bench_wanted(row)) {
        return;
    }
    bench_level level = bench_make_level(LEVEL_SIZE, LEVEL_AREA);
    for (int32_t i = 0; rotated && i < level.count; i++) {
        level.shapes[i] =
            cas_shape_box(level.shapes[i].a, (cas_vec3){1.0f, 1.5f, 0.5f}, (cas_quat){0.0f, 0.3f, 0.0f, 1.0f});
    }
    int64_t bytes = 0;
    cas_host host = bench_counting_host(&bytes);
    bench_level at_once = {level.shapes, one_by_one ? 0 : level.count, level.side};
    cas_world *world = bench_make_world(&at_once, &host);
    for (int32_t i = at_once.count; i < level.count; i++) {
        BENCH_OK(cas_collider_add(world, NULL, level.shapes[i], NULL));
    }
    bench_report_figure(row, (double)bytes / level.count, "bytes", 0.0, most, NULL);
    cas_world_destroy(world);
    free(level.shapes);
}

typedef struct editing {
    bench_level level;
    cas_world *world;
    uint64_t random;
} editing;

static void edit(void *context) {
    editing *work = context;
    for (int32_t i = 0; i < EDITS; i++) {
        cas_collider_id id;
        const cas_shape *shapes = work->level.shapes;
        BENCH_OK(cas_collider_add(work->world, NULL, shapes[random_below(&work->random, LEVEL_SIZE)], &id));
        BENCH_OK(cas_collider_move(work->world, id, shapes[random_below(&work->random, LEVEL_SIZE)], (cas_vec3){0}));
        BENCH_OK(cas_collider_remove(work->world, id));
    }
}

static void report_edits(const char *row) {
    if (!bench_wanted(row)) {
        return;
    }
    editing work = {.level = bench_make_level(LEVEL_SIZE, LEVEL_AREA)};
    work.world = bench_make_world(&work.level, NULL);
    bench_side side = {"libcas", NULL, edit, &work, 0.0};
    bench_time(&side, 1, 9);
    bench_report_figure(row, 1e6 * side.seconds / EDITS, "us", 0.0, 0.0, "all three, for one collider");
    cas_world_destroy(work.world);
    free(work.level.shapes);
}

BENCH_ROWS(colliders) {
    report_edits("Add, teleport and remove in level(100,000)");
    report_memory("Memory per collider, added at once", false, false, MOST_BYTES);
    report_memory("Memory per collider, added one by one", true, false, MOST_BYTES);
    report_memory("Memory per collider, all rotated boxes", false, true, 0.0);
}
