// Every query on meshes, against a test of each triangle, to the bit and with every instruction set.
#include "world/meshes.h"

#include "geometry/triangle_cast.h"
#include "world/steering.h"

enum { MESH_COUNT = 4, PLACED_COUNT = 12, SHAPE_COUNT = 30, COLLIDER_COUNT = 42, MOST_TRIANGLES = 700, FAN_RAYS = 6 };

#define SPREAD 12.0f

// The meshes' colliders come first, and then some shapes.
typedef struct level {
    uint64_t random;
    cas_vec3 middle;
    cas_world *world;
    cas_mesh *meshes[MESH_COUNT];
    cas_collider_id ids[COLLIDER_COUNT];
    cas_shape shapes[COLLIDER_COUNT];
    int32_t counts[COLLIDER_COUNT];
    cas_vec3 corners[PLACED_COUNT][MOST_TRIANGLES][3];
    int32_t found; // What the checks have met, to show that they are not empty.
} level;

static cas_transform some_transform(level *scene) {
    cas_transform transform = random_transform(&scene->random, SPREAD);
    transform.position = v3_add(transform.position, scene->middle);
    return transform;
}

static void fill_level(level *scene, const cas_host *host) {
    static const int32_t sizes[MESH_COUNT] = {1, 9, 80, MOST_TRIANGLES};
    scene->world = make_world(host, 0);
    for (int32_t i = 0; i < MESH_COUNT; i++) {
        scene->meshes[i] = random_mesh(host, &scene->random, sizes[i], 1.0f + 2.0f * (float)i);
    }
    for (int32_t i = 0; i < COLLIDER_COUNT; i++) {
        scene->shapes[i] = translated(random_shape(&scene->random, SPREAD, 1.0f), scene->middle);
        if (i < PLACED_COUNT) {
            scene->ids[i] = place(scene->world, scene->meshes[i % MESH_COUNT], some_transform(scene));
        }
    }
    assert_ok(cas_world_add_colliders(scene->world, NULL, scene->shapes + PLACED_COUNT, SHAPE_COUNT,
                                      scene->ids + PLACED_COUNT));
    for (int32_t i = 0; i < PLACED_COUNT; i++) {
        if (i % 3 == 0) {
            assert_ok(cas_collider_move_mesh(scene->world, scene->ids[i], some_transform(scene), vec(0, 0, 0)));
        }
        scene->counts[i] = count_triangles(scene->world, scene->ids[i]);
        for (int32_t triangle = 0; triangle < scene->counts[i]; triangle++) {
            assert_ok(cas_collider_get_triangle(scene->world, scene->ids[i], triangle, scene->corners[i][triangle]));
        }
    }
}

// Runs a check on levels near the origin and far from it, for each instruction set.
static void check_levels(void (*check)(level *), int32_t trials, int32_t least_found) {
    static level scene;
    for (int32_t simd = CAS_SIMD_SCALAR; simd <= CAS_SIMD_NEON; simd++) {
        cas_host host;
        assert_ok(cas_host_init(&host, sizeof host));
        host.simd = simd;
        scene.found = 0;
        for (int32_t far = 0; far < 2 && cas_simd_supported(simd); far++) {
            scene.random = (uint64_t)simd * 2 + (uint64_t)far;
            scene.middle = far ? vec(9000, -300, 20000) : vec(0, 0, 0);
            fill_level(&scene, &host);
            for (int32_t trial = 0; trial < test_trials(trials); trial++) {
                check(&scene);
            }
            cas_world_destroy(scene.world);
            for (int32_t i = 0; i < MESH_COUNT; i++) {
                cas_mesh_destroy(scene.meshes[i]);
            }
        }
        assert_at_least(scene.found, cas_simd_supported(simd) ? least_found * test_trials(trials) / trials : 0);
    }
}

static int32_t cast_at_each(const level *scene, int32_t index, cas_ray ray, uint32_t flags, cas_hit *hit) {
    if (index >= PLACED_COUNT) {
        assert_ok(cas_shape_cast(&scene->shapes[index], &ray, flags, hit));
        return CAS_NO_TRIANGLE;
    }
    assert_ok(read_ray(&ray, &ray));
    int32_t best = CAS_NO_TRIANGLE;
    float least = FLT_MAX;
    *hit = (cas_hit){0};
    for (int32_t triangle = 0; triangle < scene->counts[index]; triangle++) {
        float distance = triangle_cast_distance(scene->corners[index][triangle], &ray);
        bool skipped = flags && (ray.radius > 0 ? distance < 0 : distance == 0);
        if (!skipped && distance < least && distance <= ray.max_distance) {
            least = distance;
            best = triangle;
            *hit = triangle_cast_hit(scene->corners[index][triangle], &ray, distance);
        }
    }
    return best;
}

static cas_triangle_hit cast_by_brute_force(const level *scene, cas_ray ray, uint32_t flags) {
    cas_triangle_hit best = {.hit.distance = ray.max_distance, .triangle = CAS_NO_TRIANGLE};
    for (int32_t i = 0; i < COLLIDER_COUNT; i++) {
        cas_hit hit;
        int32_t triangle = cast_at_each(scene, i, ray, flags, &hit);
        if (hit.kind != CAS_HIT_NONE && (best.hit.kind == CAS_HIT_NONE || hit.distance < best.hit.distance)) {
            best = (cas_triangle_hit){hit, scene->ids[i], 0, triangle, 0};
        }
    }
    return best;
}

// Half of the rays aim at a corner, where culling has the least to spare.
static void check_casts(level *scene) {
    cas_filter filter = {.mask = 1, .flags = (uint32_t)random_below(&scene->random, 2)};
    cas_ray rays[FAN_RAYS] = {random_ray(&scene->random, SPREAD)};
    cas_vec3 origin = v3_add(rays[0].origin, scene->middle);
    cas_vec3 directions[FAN_RAYS];
    for (int32_t i = 0; i < FAN_RAYS; i++) {
        int32_t index = random_below(&scene->random, PLACED_COUNT);
        cas_vec3 aim = v3_sub(scene->corners[index][random_below(&scene->random, scene->counts[index])][0], origin);
        directions[i] = i % 2 && v3_length(aim) > 0 ? aim : random_direction(&scene->random);
        rays[i] = (cas_ray){origin, directions[i], rays[0].max_distance, rays[0].radius};
    }
    cas_world_hit batch[FAN_RAYS];
    cas_world_hit fanned[FAN_RAYS];
    cas_fan fan = {directions, FAN_RAYS, origin, rays[0].max_distance, rays[0].radius};
    assert_ok(cas_world_cast_batch(scene->world, rays, FAN_RAYS, &filter, batch));
    assert_ok(cas_world_cast_fan(scene->world, &fan, &filter, fanned));
    for (int32_t i = 0; i < FAN_RAYS; i++) {
        cas_triangle_hit expected = cast_by_brute_force(scene, rays[i], filter.flags);
        cas_triangle_hit hit = cast_ray(scene->world, rays[i], filter.flags);
        int32_t blocked;
        assert_ok(cas_world_cast_any(scene->world, &rays[i], &filter, &blocked));
        assert_memory_equal(&hit, &expected, sizeof hit);
        assert_memory_equal(&batch[i], &expected, sizeof *batch);
        assert_memory_equal(&fanned[i], &expected, sizeof *fanned);
        assert_int_equal(blocked, expected.hit.kind != CAS_HIT_NONE);
        scene->found += hit.triangle != CAS_NO_TRIANGLE;
    }
}

TEST(casts_match_brute_force) {
    check_levels(check_casts, 50, 150);
}

// The flatter a ray meets a face, the less culling knows of the distance. This one starts just off a face, and ends
// exactly where it hits.
static void check_grazing_cast(level *scene) {
    int32_t index = random_below(&scene->random, PLACED_COUNT);
    const cas_vec3 *corners = scene->corners[index][random_below(&scene->random, scene->counts[index])];
    cas_vec3 middle = v3_scale(v3_add(corners[0], v3_add(corners[1], corners[2])), 1.0f / 3.0f);
    cas_vec3 origin = v3_step(middle, v3_sub(corners[0], middle), random_between(&scene->random, 0, 2));
    float height = powf(10.0f, random_between(&scene->random, -6, 0));
    origin = v3_step(origin, random_direction(&scene->random), height);
    cas_ray ray = {origin, v3_sub(middle, origin), INFINITY, random_below(&scene->random, 2) ? 0.0f : 0.1f * height};
    if (v3_length(ray.direction) == 0) {
        return;
    }
    ray.max_distance = cast_by_brute_force(scene, ray, CAS_CAST_SKIP_INSIDE).hit.distance;
    cas_triangle_hit expected = cast_by_brute_force(scene, ray, CAS_CAST_SKIP_INSIDE);
    cas_triangle_hit hit = cast_ray(scene->world, ray, CAS_CAST_SKIP_INSIDE);
    assert_memory_equal(&hit, &expected, sizeof hit);
    scene->found += hit.triangle != CAS_NO_TRIANGLE;
}

TEST(casts_that_graze_a_face_and_end_on_it_match_brute_force) {
    check_levels(check_grazing_cast, 100, 100);
}

static int32_t list_touching(const level *scene, int32_t index, const cas_shape *shape, int32_t *triangles) {
    solid body = cas_solid_of(shape);
    int32_t count = 0;
    for (int32_t triangle = 0; triangle < scene->counts[index]; triangle++) {
        if (cas_triangle_touches_shape(scene->corners[index][triangle], shape, &body)) {
            triangles[count++] = triangle;
        }
    }
    return count;
}

static bool touches_shape(const level *scene, int32_t index, const cas_shape *shape) {
    int32_t triangles[MOST_TRIANGLES];
    return index < PLACED_COUNT ? list_touching(scene, index, shape, triangles) > 0
                                : cas_shapes_touch(shape, &scene->shapes[index]);
}

static void check_overlaps(level *scene) {
    cas_shape shape = translated(random_shape(&scene->random, SPREAD, 4.0f), scene->middle);
    cas_collider_id ids[COLLIDER_COUNT];
    int32_t count;
    int32_t expected_count = 0;
    assert_ok(cas_world_find_overlaps(scene->world, &shape, NULL, ids, COLLIDER_COUNT, &count));
    for (int32_t i = 0; i < COLLIDER_COUNT; i++) {
        if (touches_shape(scene, i, &shape)) {
            assert_int_equal(ids[expected_count++].index, i);
        }
    }
    assert_int_equal(count, expected_count);
    for (int32_t i = 0; i < PLACED_COUNT; i++) {
        int32_t expected[MOST_TRIANGLES];
        int32_t listed[MOST_TRIANGLES];
        int32_t capacity = random_below(&scene->random, 2) ? MOST_TRIANGLES : 3;
        assert_ok(cas_collider_find_triangles(scene->world, scene->ids[i], &shape, listed, capacity, &count));
        assert_int_equal(count, list_touching(scene, i, &shape, expected));
        assert_memory_equal(listed, expected, (size_t)mini(count, capacity) * sizeof *listed);
        scene->found += count;
    }
}

TEST(overlaps_match_brute_force) {
    check_levels(check_overlaps, 60, 200);
}

static float distance_to_each(const level *scene, int32_t index, cas_vec3 point, int32_t *nearest) {
    cas_vec3 unused;
    float least = index < PLACED_COUNT ? FLT_MAX : cas_distance_to_shape(&scene->shapes[index], point, &unused);
    *nearest = CAS_NO_TRIANGLE;
    for (int32_t triangle = 0; triangle < scene->counts[index]; triangle++) {
        triangle_face face = face_of(scene->corners[index][triangle]);
        dvec3 offset = cas_offset_from_face(&face, d3_from(point));
        float distance = (float)sqrt(d3_dot(offset, offset));
        *nearest = distance < least ? triangle : *nearest;
        least = minf(distance, least);
    }
    return least;
}

static void check_nearest(level *scene) {
    cas_vec3 point = v3_add(random_point(&scene->random, -SPREAD, SPREAD), scene->middle);
    float reach = random_below(&scene->random, 2) ? INFINITY : 4.0f;
    cas_neighbor neighbors[5];
    int32_t count;
    assert_ok(cas_world_find_nearest(scene->world, point, reach, NULL, neighbors, COUNT_OF(neighbors), &count));
    float distances[COLLIDER_COUNT];
    int32_t within = 0;
    for (int32_t i = 0; i < COLLIDER_COUNT; i++) {
        int32_t expected;
        int32_t triangle;
        distances[i] = distance_to_each(scene, i, point, &expected);
        within += distances[i] <= reach;
        assert_ok(cas_collider_find_nearest_triangle(scene->world, scene->ids[i], point, &triangle));
        assert_int_equal(triangle, expected);
    }
    assert_int_equal(count, mini(within, COUNT_OF(neighbors)));
    for (int32_t rank = 0; rank < count; rank++) {
        int32_t next = 0;
        for (int32_t i = 1; i < COLLIDER_COUNT; i++) {
            next = distances[i] < distances[next] ? i : next;
        }
        assert_int_equal(neighbors[rank].collider.index, next);
        assert_near(neighbors[rank].distance, distances[next], 0);
        assert_near(v3_length(v3_sub(neighbors[rank].point, point)), distances[next], 0.002);
        distances[next] = FLT_MAX;
        scene->found += next < PLACED_COUNT;
    }
}

TEST(the_nearest_match_brute_force) {
    check_levels(check_nearest, 60, 100);
}

static cas_shape box_round(const cas_vec3 *corners) {
    cas_shape around = cas_shape_aabb(corners[0], corners[0]);
    for (const cas_vec3 *at = corners; at < corners + 3; at++) {
        around.a = vec(minf(around.a.x, at->x), minf(around.a.y, at->y), minf(around.a.z, at->z));
        around.b = vec(maxf(around.b.x, at->x), maxf(around.b.y, at->y), maxf(around.b.z, at->z));
    }
    return around;
}

static bool meshes_touch(const level *scene, int32_t first, int32_t second) {
    static cas_shape boxes[MOST_TRIANGLES];
    for (int32_t j = 0; j < scene->counts[second]; j++) {
        boxes[j] = box_round(scene->corners[second][j]);
    }
    for (int32_t i = 0; i < scene->counts[first]; i++) {
        cas_shape box = box_round(scene->corners[first][i]);
        for (int32_t j = 0; j < scene->counts[second]; j++) {
            if (cas_shapes_touch(&box, &boxes[j]) &&
                cas_triangles_touch(scene->corners[first][i], scene->corners[second][j])) {
                return true;
            }
        }
    }
    return false;
}

static void check_pairs(level *scene) {
    cas_pair pairs[COLLIDER_COUNT * COLLIDER_COUNT];
    int32_t count;
    int32_t expected_count = 0;
    assert_ok(cas_world_find_pairs(scene->world, 1, pairs, COUNT_OF(pairs), &count));
    for (int32_t first = 0; first < COLLIDER_COUNT; first++) {
        for (int32_t second = first + 1; second < COLLIDER_COUNT; second++) {
            if (second < PLACED_COUNT ? meshes_touch(scene, first, second)
                                      : touches_shape(scene, first, &scene->shapes[second])) {
                assert_int_equal(pairs[expected_count].first.index, first);
                assert_int_equal(pairs[expected_count++].second.index, second);
                scene->found += second < PLACED_COUNT;
            }
        }
    }
    assert_int_equal(count, expected_count);
}

TEST(pairs_match_brute_force) {
    check_levels(check_pairs, 1, 2);
}

typedef struct surface_tally {
    int32_t counts[COLLIDER_COUNT];
    cas_vec3 corners[PLACED_COUNT][MOST_TRIANGLES][3];
} surface_tally;

static void tally_triangles(void *context, const cas_vec3 *corners, int32_t count, cas_collider_id id,
                            cas_vec3 velocity) {
    surface_tally *tally = context;
    assert_near(v3_length(velocity), 0, 0);
    assert_at_most(tally->counts[id.index] + count, MOST_TRIANGLES);
    memcpy(tally->corners[id.index][tally->counts[id.index]], corners, 3 * (size_t)count * sizeof *corners);
    tally->counts[id.index] += count;
}

static void tally_shape(void *context, const cas_shape *shape, cas_collider_id id, cas_vec3 velocity) {
    assert_near(v3_length(velocity), 0, 0);
    assert_in_range(shape->kind, CAS_SHAPE_AABB, CAS_SHAPE_CAPSULE);
    ((surface_tally *)context)->counts[id.index]++;
}

// Takes a triangle off a collider's list, if it is there.
static bool cross_off(surface_tally *tally, int32_t index, const cas_vec3 *corners) {
    for (int32_t i = 0; i < tally->counts[index]; i++) {
        const cas_vec3 *listed = tally->corners[index][i];
        float difference = 0;
        for (int32_t corner = 0; corner < 3; corner++) {
            difference += v3_magnitudes(v3_sub(listed[corner], corners[corner]));
        }
        if (difference == 0) {
            memmove(tally->corners[index][i], tally->corners[index][--tally->counts[index]], 3 * sizeof *corners);
            return true;
        }
    }
    return false;
}

static void check_surfaces(level *scene) {
    cas_vec3 low = v3_add(random_point(&scene->random, -SPREAD, SPREAD), scene->middle);
    cas_shape box = cas_shape_aabb(low, v3_add(low, random_point(&scene->random, 0, 6)));
    if (random_below(&scene->random, 2)) {
        box.a.y = -FLT_MAX;
        box.b.y = FLT_MAX;
    }
    static surface_tally tally;
    memset(tally.counts, 0, sizeof tally.counts);
    footprint_query query = {axes_ground(0, box.a), axes_ground(0, box.b), box.a.y, box.b.y, 1};
    cas_world_visit_surfaces(scene->world, &query, &(surface_visitor){tally_triangles, tally_shape, &tally});
    box.a.y = maxf(box.a.y, -1000);
    box.b.y = minf(box.b.y, 1000);
    solid body = cas_solid_of(&box);
    for (int32_t i = 0; i < PLACED_COUNT; i++) {
        for (int32_t triangle = 0; triangle < scene->counts[i]; triangle++) {
            const cas_vec3 *corners = scene->corners[i][triangle];
            bool visited = cross_off(&tally, i, corners);
            cas_shape around = box_round(corners);
            assert_true(visited ? cas_shapes_touch(&around, &box) : !cas_triangle_touches_shape(corners, &box, &body));
            scene->found += visited;
        }
        assert_int_equal(tally.counts[i], 0);
    }
    for (int32_t i = PLACED_COUNT; i < COLLIDER_COUNT; i++) {
        assert_in_range(tally.counts[i], cas_shapes_touch(&scene->shapes[i], &box), 1);
    }
}

TEST(steering_is_given_the_surfaces_in_a_box) {
    check_levels(check_surfaces, 60, 500);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(casts_match_brute_force),
                                       cmocka_unit_test(casts_that_graze_a_face_and_end_on_it_match_brute_force),
                                       cmocka_unit_test(overlaps_match_brute_force),
                                       cmocka_unit_test(the_nearest_match_brute_force),
                                       cmocka_unit_test(pairs_match_brute_force),
                                       cmocka_unit_test(steering_is_given_the_surfaces_in_a_box)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
