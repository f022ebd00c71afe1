// Checks every kind of query against a test of each collider of a model, to the bit.
#ifndef CAS_TESTS_WORLD_BRUTE_FORCE_H
#define CAS_TESTS_WORLD_BRUTE_FORCE_H

#include "world/worlds.h"

enum { MOST_RAYS = 40, MOST_PAIRS = 1 << 16 };

static inline const cas_filter *random_filter(model *scene, cas_filter *filter) {
    filter->mask = (uint32_t)random_below(&scene->random, 8);
    filter->flags = (uint32_t)random_below(&scene->random, 2);
    filter->ignore = scene->ids[random_below(&scene->random, scene->end)];
    filter->ignore.generation += (uint32_t)random_below(&scene->random, 2) * 2;
    return random_below(&scene->random, 2) ? filter : NULL;
}

static inline bool sees(const model *scene, const cas_filter *filter, int32_t index) {
    if (scene->ids[index].generation == 0 || !filter) {
        return scene->ids[index].generation != 0;
    }
    return (scene->defs[index].layers & filter->mask) &&
           memcmp(&filter->ignore, &scene->ids[index], sizeof filter->ignore) != 0;
}

static inline cas_world_hit cast_by_brute_force(const model *scene, const cas_ray *ray, const cas_filter *filter) {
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

// At random, or sweeping round in the plane of the level by sixteenths of a turn, which includes its axes exactly.
static inline cas_vec3 fan_direction(model *scene, bool sweeping, int32_t number) {
    static const float sines[16] = {0, 1, 2, 2, 2, 2, 2, 1, 0, -1, -2, -2, -2, -2, -2, -1};
    float parts[3] = {0};
    parts[(scene->up + 1) % 3] = sines[number % 16];
    parts[(scene->up + 2) % 3] = sines[(number + 4) % 16];
    return sweeping ? vec(parts[0], parts[1], parts[2]) : random_direction(&scene->random);
}

static inline void check_casts(model *scene) {
    cas_filter storage;
    const cas_filter *filter = random_filter(scene, &storage);
    cas_ray rays[MOST_RAYS] = {random_ray(&scene->random, scene->spread)};
    rays[0].origin = model_point(scene, rays[0].origin);
    rays[0].max_distance *= random_below(&scene->random, 2) ? 1.0f : 0.1f;
    bool sweeping = random_below(&scene->random, 2);
    cas_vec3 directions[MOST_RAYS];
    int32_t count = 1 + random_below(&scene->random, MOST_RAYS);
    for (int32_t i = 0; i < count; i++) {
        directions[i] = v3_scale(fan_direction(scene, sweeping, i), random_below(&scene->random, 50) ? 1.0f : 1e-20f);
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

static inline bool overlap(const cas_shape *first, const cas_shape *second) {
    int32_t result = 0;
    return cas_shape_overlap(first, second, &result) == CAS_OK && result;
}

static inline void check_overlaps(model *scene) {
    cas_filter storage;
    const cas_filter *filter = random_filter(scene, &storage);
    cas_shape shape = model_shape_of_size(scene, 6.0f);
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

static inline bool in_order(const cas_neighbor *a, const cas_neighbor *b) {
    return a->distance < b->distance || (a->distance == b->distance && a->collider.index < b->collider.index);
}

// The full list is checked against the distance field, and a short one against the full one.
static inline void check_nearest(model *scene) {
    static cas_neighbor all[MOST_COLLIDERS];
    cas_filter storage;
    const cas_filter *filter = random_filter(scene, &storage);
    cas_vec3 point = random_point(&scene->random, -scene->spread, scene->spread);
    point = random_below(&scene->random, 2) ? model_point(scene, point) : v3_scale(point, 3.0f);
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

static inline void check_pairs(model *scene, uint32_t mask) {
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

static inline void check_queries(model *scene) {
    expect_all_found(scene->world);
    for (int32_t trial = 0; trial < 8; trial++) {
        check_casts(scene);
        check_overlaps(scene);
        check_nearest(scene);
    }
    check_pairs(scene, random_below(&scene->random, 2) ? CAS_ALL_BITS : 2);
}

static inline void shift_model(model *scene, cas_vec3 offset) {
    assert_ok(cas_world_shift(scene->world, offset));
    for (int32_t i = 0; i < scene->end; i++) {
        scene->shapes[i] = translated(scene->shapes[i], offset);
    }
}

// The model holds `count` colliders.
static inline void check_through_changes(model *scene, int32_t count) {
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
}

static inline cas_host host_with(int32_t simd) {
    cas_host host;
    assert_ok(cas_host_init(&host, sizeof host));
    host.simd = simd;
    return host;
}

#endif
