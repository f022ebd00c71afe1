// Rays at a triangle mesh and the loading of one, against Embree's own triangles.
#include "embree.h"

#include "base/maths.h"
#include "base/random.h"

#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    RAY_COUNT = 65536,
    ROUNDS = 21,
    LOAD_ROUNDS = 7,
    PLOT_TRIANGLES = 1000,
    GROUND_CELLS = 16, // Along a plot.
    STOREYS = 3,
    ROCK_RINGS = 8
};

// In metres.
#define PLOT_SIZE 24.0f
#define STOREY_HEIGHT 3.0f
#define TOLERANCE 0.01f

#define MOST_GRAZING 1e-4 // The share of rays that may graze an edge and hit in only one library.

// Loose triangles, three corners each. Embree reads a little past the last.
typedef struct village {
    cas_vec3 *corners;
    uint32_t *indices;
    int32_t count; // Of corners so far.
    float size;
} village;

typedef struct contender {
    const village *level;
    const cas_ray *rays;
    float *distances;
    cas_mesh *mesh;
    cas_world *world;
    RTCDevice device;
    RTCScene scene;
    enum RTCBuildQuality quality;
} contender;

static void add_quad(village *level, cas_vec3 a, cas_vec3 b, cas_vec3 c, cas_vec3 d) {
    const cas_vec3 corners[] = {a, b, c, a, c, d};
    for (int32_t i = 0; i < 6; i++) {
        level->indices[level->count] = (uint32_t)level->count;
        level->corners[level->count++] = corners[i];
    }
}

static cas_vec3 on_ground(float x, float z) {
    return (cas_vec3){x, sinf(0.11f * x) * cosf(0.07f * z) + 0.2f * sinf(0.9f * x + 0.6f * z), z};
}

// Twelve triangles. `along` is level and of unit length.
static void add_box(village *level, cas_vec3 center, cas_vec3 along, cas_vec3 half) {
    const cas_vec3 sides[] = {
        v3_scale(along, half.x), {0.0f, half.y, 0.0f}, {-along.z * half.z, 0.0f, along.x * half.z}};
    for (int32_t face = 0; face < 6; face++) {
        cas_vec3 middle = v3_step(center, sides[face / 2], face % 2 ? 1.0f : -1.0f);
        cas_vec3 rising = v3_add(sides[(face / 2 + 1) % 3], sides[(face / 2 + 2) % 3]);
        cas_vec3 falling = v3_sub(sides[(face / 2 + 1) % 3], sides[(face / 2 + 2) % 3]);
        add_quad(level, v3_sub(middle, rising), v3_add(middle, falling), v3_add(middle, rising),
                 v3_sub(middle, falling));
    }
}

// Each storey has a floor, two walls and seven steps: 360 triangles in all.
static void add_house(village *level, cas_vec3 base, float heading) {
    cas_vec3 along = {cosf(heading), 0.0f, sinf(heading)};
    cas_vec3 across = {-along.z, 0.0f, along.x};
    for (int32_t storey = 0; storey < STOREYS; storey++) {
        add_box(level, base, along, (cas_vec3){5.0f, 0.1f, 4.0f});
        cas_vec3 middle = {base.x, base.y + 0.5f * STOREY_HEIGHT, base.z};
        add_box(level, v3_step(middle, across, 4.0f), along, (cas_vec3){5.0f, 0.5f * STOREY_HEIGHT, 0.1f});
        add_box(level, v3_step(middle, along, 5.0f), along, (cas_vec3){0.1f, 0.5f * STOREY_HEIGHT, 4.0f});
        for (int32_t step = 0; step < 7; step++) {
            cas_vec3 tread = v3_step(v3_step(base, across, -4.6f), along, 0.5f * (float)step);
            tread.y += 0.4f * (float)step;
            add_box(level, tread, along, (cas_vec3){0.25f, 0.2f, 0.6f});
        }
        base.y += STOREY_HEIGHT;
    }
}

static cas_vec3 on_rock(cas_vec3 center, float radius, int32_t ring, int32_t spoke) {
    float tilt = CAS_PI * (float)ring / ROCK_RINGS;
    float turn = 2.0f * CAS_PI * (float)(spoke % ROCK_RINGS) / ROCK_RINGS;
    return v3_step(center, (cas_vec3){sinf(tilt) * cosf(turn), cosf(tilt), sinf(tilt) * sinf(turn)}, radius);
}

// 512 triangles of ground, a house, and a round rock of 128.
static void add_plot(village *level, float x, float z, uint64_t *random) {
    const float cell = PLOT_SIZE / GROUND_CELLS;
    for (int32_t row = 0; row < GROUND_CELLS; row++) {
        for (int32_t column = 0; column < GROUND_CELLS; column++) {
            vec2 at = {x + cell * (float)column, z + cell * (float)row};
            add_quad(level, on_ground(at.x, at.y), on_ground(at.x + cell, at.y), on_ground(at.x + cell, at.y + cell),
                     on_ground(at.x, at.y + cell));
        }
    }
    add_house(level, on_ground(x + 0.4f * PLOT_SIZE, z + 0.4f * PLOT_SIZE), random_between(random, -CAS_PI, CAS_PI));
    cas_vec3 rock = on_ground(x + 0.85f * PLOT_SIZE, z + random_between(random, 0.0f, PLOT_SIZE));
    float radius = random_between(random, 0.5f, 2.5f);
    for (int32_t ring = 0; ring < ROCK_RINGS; ring++) {
        for (int32_t spoke = 0; spoke < ROCK_RINGS; spoke++) {
            add_quad(level, on_rock(rock, radius, ring, spoke), on_rock(rock, radius, ring, spoke + 1),
                     on_rock(rock, radius, ring + 1, spoke + 1), on_rock(rock, radius, ring + 1, spoke));
        }
    }
}

static village make_village(int32_t triangles) {
    int32_t plots = triangles / PLOT_TRIANGLES;
    int32_t side = (int32_t)ceilf(sqrtf((float)plots));
    village level = {bench_allocate(3 * triangles + 1, sizeof(cas_vec3)),
                     bench_allocate(3 * triangles, sizeof(uint32_t)), 0, PLOT_SIZE * (float)side};
    uint64_t random = 5;
    for (int32_t plot = 0; plot < plots; plot++) {
        int32_t row = plot / side;
        add_plot(&level, PLOT_SIZE * (float)(plot % side), PLOT_SIZE * (float)row, &random);
    }
    return level;
}

static void free_village(village *level) {
    free(level->corners);
    free(level->indices);
}

static void unload(void *context) {
    contender *side = context;
    cas_world_destroy(side->world);
    cas_mesh_destroy(side->mesh);
    if (side->scene) {
        rtcReleaseScene(side->scene);
    }
    malloc_trim(0); // Otherwise only the smaller mesh would be loaded into pages that the process already has.
}

static void load_with(contender *side, const cas_host *host) {
    cas_mesh_def def;
    BENCH_OK(cas_mesh_def_init(&def, sizeof def));
    def.host = host;
    def.vertices = side->level->corners;
    def.vertex_count = side->level->count;
    def.indices = side->level->indices;
    def.triangle_count = side->level->count / 3;
    BENCH_OK(cas_mesh_create(&def, &side->mesh, NULL));
    BENCH_OK(cas_world_create(NULL, &side->world, NULL));
    BENCH_OK(cas_collider_add_mesh(side->world, NULL, side->mesh, cas_transform_at((cas_vec3){0}), NULL));
}

static void load_ours(void *context) {
    load_with(context, NULL);
}

static void load_theirs(void *context) {
    contender *side = context;
    const village *level = side->level;
    RTCGeometry geometry = rtcNewGeometry(side->device, RTC_GEOMETRY_TYPE_TRIANGLE);
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, level->corners, 0,
                               sizeof(cas_vec3), (size_t)level->count);
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, level->indices, 0,
                               3 * sizeof(uint32_t), (size_t)level->count / 3);
    rtcSetGeometryBuildQuality(geometry, side->quality);
    rtcCommitGeometry(geometry);
    side->scene = rtcNewScene(side->device);
    rtcSetSceneBuildQuality(side->scene, side->quality);
    rtcAttachGeometry(side->scene, geometry);
    rtcReleaseGeometry(geometry);
    rtcCommitScene(side->scene);
}

static void cast_ours(void *context) {
    contender *side = context;
    for (int32_t i = 0; i < RAY_COUNT; i++) {
        cas_triangle_hit hit;
        side->distances[i] = cas_world_cast_triangle(side->world, &side->rays[i], NULL, &hit) ? NAN : hit.hit.distance;
    }
}

static void cast_theirs(void *context) {
    contender *side = context;
    for (int32_t i = 0; i < RAY_COUNT; i++) {
        side->distances[i] = embree_cast(side->scene, &side->rays[i]);
    }
}

// From random places up to the height of the roofs, within 30 degrees of level.
static cas_ray *make_rays(const village *level, float length) {
    cas_ray *rays = bench_allocate(RAY_COUNT, sizeof *rays);
    uint64_t random = 6;
    for (cas_ray *ray = rays; ray < rays + RAY_COUNT; ray++) {
        float x = random_between(&random, 0.0f, level->size);
        ray->origin = on_ground(x, random_between(&random, 0.0f, level->size));
        ray->origin.y += random_between(&random, 0.5f, STOREYS * STOREY_HEIGHT);
        float heading = random_between(&random, -CAS_PI, CAS_PI);
        float pitch = random_between(&random, -CAS_PI / 6.0f, CAS_PI / 6.0f);
        ray->direction = (cas_vec3){cosf(pitch) * cosf(heading), sinf(pitch), cosf(pitch) * sinf(heading)};
        ray->max_distance = length;
    }
    return rays;
}

static void compare_rays(const char *row, float length) {
    if (!bench_wanted(row)) {
        return;
    }
    village level = make_village(100000);
    cas_ray *rays = make_rays(&level, length);
    RTCDevice device = rtcNewDevice("threads=1");
    contender all[3];
    bench_side sides[3];
    for (int32_t i = 0; i < 3; i++) {
        all[i] = (contender){.level = &level,
                             .rays = rays,
                             .distances = bench_allocate(RAY_COUNT, sizeof(float)),
                             .device = device,
                             .quality = i == 1 ? RTC_BUILD_QUALITY_HIGH : RTC_BUILD_QUALITY_MEDIUM};
        (i == 0 ? load_ours : load_theirs)(&all[i]);
        sides[i] = (bench_side){i == 0 ? "libcas" : "Embree", NULL, i == 0 ? cast_ours : cast_theirs, &all[i], 0.0};
    }
    bench_time(sides, 3, ROUNDS);
    int32_t hits = 0;
    int32_t differences = 0;
    for (int32_t i = 0; i < RAY_COUNT; i++) {
        hits += all[0].distances[i] < length;
        differences += !(fabsf(all[0].distances[i] - all[1].distances[i]) <= TOLERANCE &&
                         fabsf(all[0].distances[i] - all[2].distances[i]) <= TOLERANCE);
    }
    char note[32];
    snprintf(note, sizeof note, "%d%% hit", 100 * hits / RAY_COUNT);
    bench_report_ratio(row, sides, 3, RAY_COUNT, 0.7, differences <= MOST_GRAZING * RAY_COUNT, note);
    for (int32_t i = 0; i < 3; i++) {
        unload(&all[i]);
        free(all[i].distances);
    }
    rtcReleaseDevice(device);
    free(rays);
    free_village(&level);
}

static void compare_loads(void) {
    const char *rows[] = {"Mesh, load village(100,000)", "Mesh, load village(1,000,000)"};
    if (!bench_wanted(rows[0]) && !bench_wanted(rows[1])) {
        return;
    }
    village levels[] = {make_village(100000), make_village(1000000)};
    RTCDevice device = rtcNewDevice("threads=1");
    contender all[] = {{.level = &levels[0]},
                       {.level = &levels[0], .device = device, .quality = RTC_BUILD_QUALITY_MEDIUM},
                       {.level = &levels[1]}};
    bench_side sides[] = {{"libcas", unload, load_ours, &all[0], 0.0},
                          {"Embree", unload, load_theirs, &all[1], 0.0},
                          {"libcas", unload, load_ours, &all[2], 0.0}};
    bench_time(sides, 3, LOAD_ROUNDS);
    bench_report_ratio(rows[0], sides, 2, 1.0, 0.0, true, NULL);
    char note[32];
    snprintf(note, sizeof note, "%.0f ms", 1000.0 * sides[2].seconds);
    bench_report_figure(rows[1], sides[2].seconds / sides[0].seconds, "x village(100,000)", 0.0, 12.0, note);
    for (int32_t i = 0; i < 3; i++) {
        unload(&all[i]);
    }
    rtcReleaseDevice(device);
    free_village(&levels[0]);
    free_village(&levels[1]);
}

static void measure_memory(const char *row) {
    if (bench_wanted(row)) {
        village level = make_village(100000);
        contender side = {.level = &level};
        int64_t bytes = 0;
        cas_host host = bench_counting_host(&bytes);
        load_with(&side, &host);
        bench_report_figure(row, 3.0 * (double)bytes / level.count, "bytes", 0.0, 0.0, NULL);
        unload(&side);
        free_village(&level);
    }
}

BENCH_ROWS(triangles) {
    compare_rays("Mesh, one ray of 10 m, village(100,000)", 10.0f);
    compare_rays("Mesh, one ray of 100 m, village(100,000)", 100.0f);
    compare_loads();
    measure_memory("Mesh, memory per triangle");
}
