#include "levels.h"

#include "base/random.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { CLUSTER_SIZE = 250 };

#define TOWN_AREA 250.0f       // Square metres for each obstacle, most of them between the clusters.
#define CLUSTER_SPREAD 15.0f   // The standard deviation of a cluster, in metres.
#define SMALLEST_IN_TOWN 0.03f // A half extent or radius, in metres.
#define FLOOR_HALF_WIDTH 1e5f

void *bench_allocate(int32_t count, size_t item_size) {
    void *memory = calloc((size_t)count, item_size);
    if (!memory) {
        fputs("bench: out of memory\n", stderr);
        exit(EXIT_FAILURE);
    }
    return memory;
}

static cas_shape obstacle(int32_t index, float x, float z, float half_x, float half_z) {
    if (index % 2 == 0) {
        return cas_shape_aabb((cas_vec3){x - half_x, 0.0f, z - half_z}, (cas_vec3){x + half_x, 3.0f, z + half_z});
    }
    return cas_shape_sphere((cas_vec3){x, 1.0f, z}, half_x);
}

bench_level bench_make_level(int32_t count, float area) {
    bench_level level = {bench_allocate(count, sizeof(cas_shape)), count, sqrtf(area * (float)count)};
    uint64_t random = 1;
    for (int32_t i = 0; i < count; i++) {
        float x = random_between(&random, 0.0f, level.side);
        float z = random_between(&random, 0.0f, level.side);
        float half_x = random_between(&random, 0.25f, 1.5f);
        level.shapes[i] = obstacle(i, x, z, half_x, random_between(&random, 0.25f, 1.5f));
    }
    return level;
}

bench_level bench_make_town(int32_t count) {
    bench_level level = {bench_allocate(count + 1, sizeof(cas_shape)), count + 1, sqrtf(TOWN_AREA * (float)count)};
    uint64_t random = 2;
    for (int32_t i = 0; i < count; i++) {
        uint64_t cluster = random_stream(2, (uint64_t)random_below(&random, 1 + (count - 1) / CLUSTER_SIZE));
        float x = random_between(&cluster, 0.0f, level.side) + CLUSTER_SPREAD * random_normal(&random);
        float z = random_between(&cluster, 0.0f, level.side) + CLUSTER_SPREAD * random_normal(&random);
        float half = SMALLEST_IN_TOWN * powf(100.0f, random_between(&random, 0.0f, 1.0f));
        level.shapes[i] = obstacle(i, x, z, half, half * random_between(&random, 0.5f, 1.0f));
    }
    level.shapes[count] = cas_shape_aabb((cas_vec3){-FLOOR_HALF_WIDTH, -1.0f, -FLOOR_HALF_WIDTH},
                                         (cas_vec3){FLOOR_HALF_WIDTH, 0.0f, FLOOR_HALF_WIDTH});
    return level;
}

cas_world *bench_make_world_in_parts(const bench_level *level, int32_t latecomers, const cas_host *host) {
    cas_world_def def;
    cas_world *world;
    BENCH_OK(cas_world_def_init(&def, sizeof def));
    def.host = host;
    BENCH_OK(cas_world_create(&def, &world, NULL));
    BENCH_OK(cas_world_add_colliders(world, NULL, level->shapes, level->count - latecomers, NULL));
    for (int32_t i = level->count - latecomers; i < level->count; i++) {
        BENCH_OK(cas_collider_add(world, NULL, level->shapes[i], NULL));
    }
    return world;
}

cas_world *bench_make_world(const bench_level *level, const cas_host *host) {
    return bench_make_world_in_parts(level, 0, host);
}
