// The obstacles that rows share. Y is up, and the ground is at zero.
#ifndef CAS_TESTS_BENCH_LEVELS_H
#define CAS_TESTS_BENCH_LEVELS_H

#include "bench.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct bench_level {
    cas_shape *shapes; // The caller frees them.
    int32_t count;
    float side; // They stand on a square from the origin to (side, side).
} bench_level;

// Obstacles spread evenly, one to `area` square metres. Half are AABBs, 3 m tall with half extents of 0.25 to 1.5 m,
// and half are spheres with such radii, whose centres are 1 m up.
bench_level bench_make_level(int32_t count, float area);

// The same kinds in tight clusters, with sizes spread over 100 to 1. The last shape is a floor 200 km wide.
bench_level bench_make_town(int32_t count);

// A world that holds a level. `host` may be null.
cas_world *bench_make_world(const bench_level *level, const cas_host *host);

// The same, but the last few are added one by one.
cas_world *bench_make_world_in_parts(const bench_level *level, int32_t latecomers, const cas_host *host);

// A zeroed array. It ends the program if there is no memory.
void *bench_allocate(int32_t count, size_t item_size);

#ifdef __cplusplus
}
#endif

#endif
