// Every query against brute force, to the bit, on every instruction set and through every kind of change.
#include "world/worlds.h"

enum { MOST_RAYS = 40, MOST_PAIRS = 1 << 16 };

static const cas_filter *random_filter(model *scene, cas_filter *filter) {
    filter->mask = (uint32_t)random_below(&scene->random, 8);
    filter->flags = (uint32_t)random_below(&scene->random, 2);
    filter->ignore = scene->ids[random_below(&scene->random, scene->end)];
    filter->ignore.generation += (uint32_t)random_below(&scene->random, 2) * 2;
    return random_below(&scene->random, 2) ? filter : NULL;
}

static bool sees(const model *scene, const cas_filter *filter, int32_t index) {
    if (scene->ids[index].generation == 0 || !filter) {
        return scene->ids[index].generation != 0;
    }
    return (scene->defs[index].layers & filter->mask) &&
           memcmp(&filter->ignore, &scene->ids[index], sizeof filter->ignore) != 0;
}

static cas_world_hit cast_by_brute_force(const model *scene, const cas_ray *ray, const cas_filter *filter) {
    cas_world_hit best = {.hit.distance = ray->max_distance};
    for (int32_t i = 0; i < scene->end; i++) {
        cas_hit hit;
        if (sees(scene, filter, i) &&
            cas_shape_cast(&scene->shapes[i], ray, filter ? filter->flags : 0, &hit) == CAS_OK &&
            hit.kind != CAS_HIT_NONE && (best.hit.kind == CAS_HIT_NONE || hit.distance < best.hit.distance)) {
            best = (cas_world_hit){hit, scene->ids[i], scene->defs[i].user_data};
        }
    }
    return best;
}

static void check_casts(model *scene) {
    cas_filter storage;
    const cas_filter *filter = random_filter(scene, &storage);
    cas_ray rays[MOST_RAYS] = {random_ray(&scene->random, scene->spread)};
    cas_vec3 directions[MOST_RAYS];
    int32_t count = 1 + random_below(&scene->random, MOST_RAYS);
    for (int32_t i = 0; i < count; i++) {
        directions[i] = v3_scale(random_direction(&scene->random), random_below(&scene->random, 50) ? 1.0f : 1e-20f);
        rays[i] = (cas_ray){rays[0].origin, directions[i], rays[0].max_distance, rays[0].radius};
    }
    cas_world_hit batch_hits[MOST_RAYS];
    cas_world_hit fan_hits[MOST_RAYS];
    cas_fan fan = {directions, count, rays[0].origin, rays[0].max_distance, rays[0].radius};
    assert_ok(cas_world_cast_batch(scene->world, rays, count, filter, batch_hits));
    assert_ok(cas_world_cast_fan(scene->world, &fan, filter, fan_hits));
    for (int32_t i = 0; i < count; i++) {
        cas_world_hit expected = cast_by_brute_force(scene, &rays[i], filter);
        cas_world_hit hit;
        int32_t blocked;
        assert_ok(cas_world_cast(scene->world, &rays[i], filter, &hit));
        assert_ok(cas_world_cast_any(scene->world, &rays[i], filter, &blocked));
        assert_memory_equal(&hit, &expected, sizeof hit);
        assert_memory_equal(&batch_hits[i], &expected, sizeof hit);
        assert_memory_equal(&fan_hits[i], &expected, sizeof hit);
        assert_int_equal(blocked, expected.hit.kind != CAS_HIT_NONE);
    }
}

static bool overlap(const cas_shape *first, const cas_shape *second) {
    int32_t result = 0;
    return cas_shape_overlap(first, second, &result) == CAS_OK && result;
}

static void check_overlaps(model *scene) {
    cas_filter storage;
    const cas_filter *filter = random_filter(scene, &storage);
    cas_shape shape = random_shape(&scene->random, scene->spread, 6.0f);
    cas_collider_id found[MOST_COLLIDERS];
    int32_t capacity = random_below(&scene->random, 2) ? MOST_COLLIDERS : random_below(&scene->random, 6);
    int32_t count;
    assert_ok(cas_world_find_overlaps(scene->world, &shape, filter, found, capacity, &count));
    int32_t expected = 0;
    for (int32_t i = 0; i < scene->end; i++) {
        if (sees(scene, filter, i) && overlap(&shape, &scene->shapes[i]) && expected++ < capacity) {
            assert_memory_equal(&found[expected - 1], &scene->ids[i], sizeof *found);
        }
    }
    assert_int_equal(count, expected);
}

static bool in_order(const cas_neighbor *a, const cas_neighbor *b) {
    return a->distance < b->distance || (a->distance == b->distance && a->collider.index < b->collider.index);
}

// The full list is checked against the distance field, and a short one against the full one.
static void check_nearest(model *scene) {
    static cas_neighbor all[MOST_COLLIDERS];
    cas_filter storage;
    const cas_filter *filter = random_filter(scene, &storage);
    cas_vec3 point = random_point(&scene->random, -scene->spread, scene->spread);
    int32_t total;
    int32_t expected = 0;
    assert_ok(cas_world_find_nearest(scene->world, point, INFINITY, filter, all, MOST_COLLIDERS, &total));
    for (int32_t i = 0; i < scene->end; i++) {
        expected += sees(scene, filter, i);
    }
    assert_int_equal(total, expected);
    for (int32_t i = 0; i < total; i++) {
        const cas_shape *shape = &scene->shapes[all[i].collider.index];
        assert_true(sees(scene, filter, (int32_t)all[i].collider.index) && (i == 0 || in_order(&all[i - 1], &all[i])));
        assert_near(all[i].distance, maxf(signed_distance(shape, point), 0.0f), 1e-3);
        assert_near(v3_length(v3_sub(all[i].point, point)), all[i].distance, 1e-3);
        assert_at_most(signed_distance(shape, all[i].point), 1e-3);
    }

    cas_neighbor few[8];
    int32_t capacity = random_below(&scene->random, COUNT_OF(few) + 1);
    float reach = total > 4 && random_below(&scene->random, 2) ? all[4].distance : INFINITY;
    int32_t count;
    assert_ok(cas_world_find_nearest(scene->world, point, reach, filter, few, capacity, &count));
    for (expected = 0; expected < mini(total, capacity) && all[expected].distance <= reach; expected++) {
        assert_memory_equal(&few[expected], &all[expected], sizeof *few);
    }
    assert_int_equal(count, expected);
}

static void check_pairs(model *scene, uint32_t mask) {
    static cas_pair pairs[MOST_PAIRS];
    cas_pair few[7];
    int32_t count;
    int32_t short_count;
    assert_ok(cas_world_find_pairs(scene->world, mask, pairs, MOST_PAIRS, &count));
    assert_ok(cas_world_find_pairs(scene->world, mask, few, COUNT_OF(few), &short_count));
    assert_int_equal(short_count, count);
    assert_memory_equal(few, pairs, (size_t)mini(count, COUNT_OF(few)) * sizeof *few);

    const cas_filter filter = {.mask = mask};
    int32_t expected = 0;
    for (int32_t i = 0; i < scene->end; i++) {
        for (int32_t j = i + 1; j < scene->end && sees(scene, &filter, i); j++) {
            if (sees(scene, &filter, j) && overlap(&scene->shapes[i], &scene->shapes[j]) && expected++ < MOST_PAIRS) {
                assert_memory_equal(&pairs[expected - 1], (&(cas_pair){scene->ids[i], scene->ids[j]}), sizeof *pairs);
            }
        }
    }
    assert_int_equal(count, expected);
}

static void check_queries(model *scene) {
    expect_all_found(scene->world);
    for (int32_t trial = 0; trial < 8; trial++) {
        check_casts(scene);
        check_overlaps(scene);
        check_nearest(scene);
    }
    check_pairs(scene, random_below(&scene->random, 2) ? CAS_ALL_BITS : 2);
}

static void shift_model(model *scene, cas_vec3 offset) {
    assert_ok(cas_world_shift(scene->world, offset));
    for (int32_t i = 0; i < scene->end; i++) {
        scene->shapes[i] = translated(scene->shapes[i], offset);
    }
}

static void check_a_life(int32_t simd, int32_t count, float spread) {
    cas_host host;
    assert_ok(cas_host_init(&host, sizeof host));
    host.simd = simd;
    model *scene = make_model(&host, (uint64_t)count + (uint64_t)simd, spread);
    model_add(scene, count);
    check_queries(scene);
    model_edit(scene, 5 * count, 1);
    check_queries(scene);
    model_add(scene, count / 10 + 1);
    shift_model(scene, vec(3.3f, -1.7f, 0.1f));
    check_queries(scene);
    model_edit(scene, 4 * count, 10);
    check_queries(scene);
    model_add(scene, count / 2 + 1);
    model_edit(scene, 3 * count, 0);
    check_queries(scene);
    destroy_model(scene);
}

TEST(queries_equal_brute_force_on_every_instruction_set) {
    for (int32_t simd = CAS_SIMD_SCALAR; simd <= CAS_SIMD_NEON; simd++) {
        if (cas_simd_supported(simd)) {
            check_a_life(simd, 3, 2.0f);
            check_a_life(simd, 40, 4.0f);
            check_a_life(simd, 300, 10.0f);
            check_a_life(simd, 900, 25.0f);
        }
    }
}

// Far out a float's step is centimetres, so culling that left no room for rounding would lose grazing hits.
TEST(casts_far_from_the_origin_equal_brute_force) {
    model *scene = make_model(NULL, 5, 6.0f);
    cas_vec3 offset = vec(3e5f, -1e5f, 2e5f);
    model_add(scene, 100);
    shift_model(scene, offset);
    for (int32_t trial = 0; trial < 20000; trial++) {
        cas_ray ray = random_ray(&scene->random, scene->spread);
        ray.origin = v3_add(ray.origin, offset);
        if (trial % 2) {
            ray = (cas_ray){ray.direction, ray.origin, INFINITY, ray.radius};
        }
        cas_world_hit expected = cast_by_brute_force(scene, &ray, NULL);
        cas_world_hit hits[2];
        assert_ok(cas_world_cast(scene->world, &ray, NULL, &hits[0]));
        cas_fan fan = {&ray.direction, 1, ray.origin, ray.max_distance, ray.radius};
        assert_ok(cas_world_cast_fan(scene->world, &fan, NULL, &hits[1]));
        assert_memory_equal(&hits[0], &expected, sizeof expected);
        assert_memory_equal(&hits[1], &expected, sizeof expected);
    }
    check_pairs(scene, CAS_ALL_BITS);
    destroy_model(scene);
}

TEST(pairs_of_a_moving_crowd_of_spheres_equal_brute_force) {
    enum { COUNT = 1000 };
    model *scene = make_model(NULL, 6, 20.0f);
    model_add(scene, COUNT);
    cas_vec3 velocities[COUNT];
    for (int32_t i = 0; i < COUNT; i++) {
        scene->defs[i] = collider_def(1, 0, vec(0, 0, 0));
        assert_ok(cas_collider_set_def(scene->world, scene->ids[i], &scene->defs[i]));
        scene->shapes[i] = cas_shape_sphere(random_point(&scene->random, -8.0f, 8.0f), 0.5f);
        velocities[i] = random_point(&scene->random, -1.0f, 1.0f);
    }
    for (int32_t frame = 0; frame < 40; frame++) {
        for (int32_t i = 0; i < COUNT; i++) {
            scene->shapes[i].a = v3_step(scene->shapes[i].a, velocities[i], frame < 20 ? 0.25f : -0.25f);
        }
        assert_ok(cas_world_move_colliders(scene->world, scene->ids, scene->shapes, velocities, COUNT));
        check_casts(scene);
        if (frame % 8 == 7) {
            check_pairs(scene, 1);
        }
    }
    destroy_model(scene);
}

TEST(the_last_move_counts_when_a_large_batch_names_colliders_twice) {
    enum { COUNT = 500 };
    static cas_collider_id ids[2 * COUNT];
    static cas_shape shapes[2 * COUNT];
    static cas_vec3 velocities[2 * COUNT];
    model *scene = make_model(NULL, 8, 20.0f);
    model_add(scene, COUNT);
    for (int32_t frame = 0; frame < 6; frame++) {
        for (int32_t i = 0; i < 2 * COUNT; i++) {
            float step = random_below(&scene->random, 4) ? 0.05f : 5.0f;
            shapes[i] = translated(scene->shapes[i % COUNT], random_point(&scene->random, -step, step));
            velocities[i] = vec(random_below(&scene->random, 8) ? 1.0f : 0.0f, 0, 0);
            ids[i] = scene->ids[i % COUNT];
            scene->shapes[i % COUNT] = shapes[i];
        }
        assert_ok(cas_world_move_colliders(scene->world, ids, shapes, velocities, 2 * COUNT));
        check_queries(scene);
    }
    destroy_model(scene);
}

TEST(every_two_colliders_of_a_heap_are_a_pair) {
    enum { COUNT = 700 };
    cas_world *world = make_world(NULL, 0);
    uint64_t random = 9;
    for (int32_t i = 0; i < COUNT; i++) {
        add(world, cas_shape_sphere(random_point(&random, -0.5f, 0.5f), 1));
    }
    int32_t count;
    assert_ok(cas_world_find_pairs(world, CAS_ALL_BITS, NULL, 0, &count));
    assert_int_equal(count, COUNT * (COUNT - 1) / 2);
    cas_world_destroy(world);
}

TEST(a_collider_without_layers_is_in_no_pair_even_after_a_restore) {
    cas_world *world = make_world(NULL, 0);
    add(world, cas_shape_sphere(vec(0, 0, 0), 1));
    cas_collider_id id = add(world, cas_shape_sphere(vec(1, 0, 0), 1));
    int32_t count;
    assert_ok(cas_world_find_pairs(world, CAS_ALL_BITS, NULL, 0, &count));
    assert_int_equal(count, 1);

    cas_collider_def def = collider_def(0, 0, vec(0, 0, 0));
    assert_ok(cas_collider_set_def(world, id, &def));
    assert_ok(cas_world_find_pairs(world, CAS_ALL_BITS, NULL, 0, &count));
    assert_int_equal(count, 0);

    char saved[4096];
    size_t size;
    assert_ok(cas_world_save(world, saved, sizeof saved, &size));
    assert_ok(cas_world_restore(world, saved, size, NULL));
    assert_ok(cas_world_find_pairs(world, CAS_ALL_BITS, NULL, 0, &count));
    assert_int_equal(count, 0);
    cas_world_destroy(world);
}

TEST(a_batch_gives_the_same_bits_on_any_number_of_threads) {
    enum { RAYS = 3000 };
    static cas_ray rays[RAYS];
    static cas_world_hit hits[RAYS];
    int32_t threads = 1;
    cas_host host = test_threaded_host(&threads);
    model *scene = make_model(&host, 7, 10.0f);
    model_add(scene, 100);
    for (int32_t i = 0; i < RAYS; i++) {
        rays[i] = random_ray(&scene->random, scene->spread);
    }
    for (; threads <= 7; threads += threads == 1 ? 1 : 5) {
        memset(hits, 0xff, sizeof hits);
        assert_ok(cas_world_cast_batch(scene->world, rays, RAYS, NULL, hits));
        for (int32_t i = 0; i < RAYS; i++) {
            cas_world_hit expected = cast_by_brute_force(scene, &rays[i], NULL);
            assert_memory_equal(&hits[i], &expected, sizeof expected);
        }
    }
    destroy_model(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(queries_equal_brute_force_on_every_instruction_set),
        cmocka_unit_test(casts_far_from_the_origin_equal_brute_force),
        cmocka_unit_test(pairs_of_a_moving_crowd_of_spheres_equal_brute_force),
        cmocka_unit_test(the_last_move_counts_when_a_large_batch_names_colliders_twice),
        cmocka_unit_test(every_two_colliders_of_a_heap_are_a_pair),
        cmocka_unit_test(a_collider_without_layers_is_in_no_pair_even_after_a_restore),
        cmocka_unit_test(a_batch_gives_the_same_bits_on_any_number_of_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
