// Worlds for tests: making them, filling them, changing them at random, and comparing them.
#ifndef CAS_TESTS_WORLD_WORLDS_H
#define CAS_TESTS_WORLD_WORLDS_H

#include "geometry/shapes.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_COLLIDERS = 4096 };

static inline cas_world *make_world(const cas_host *host, int32_t axes) {
    cas_world_def def;
    cas_world *world;
    assert_ok(cas_world_def_init(&def, sizeof def));
    def.host = host;
    def.axes = axes;
    assert_ok(cas_world_create(&def, &world, NULL));
    return world;
}

static inline cas_collider_def collider_def(uint32_t layers, uint64_t user_data, cas_vec3 velocity) {
    cas_collider_def def;
    assert_ok(cas_collider_def_init(&def, sizeof def));
    def.layers = layers;
    def.user_data = user_data;
    def.velocity = velocity;
    return def;
}

static inline cas_collider_id add(cas_world *world, cas_shape shape) {
    cas_collider_id id;
    assert_ok(cas_collider_add(world, NULL, shape, &id));
    return id;
}

static inline cas_world_hit cast(const cas_world *world, cas_vec3 origin, cas_vec3 direction) {
    cas_world_hit hit;
    assert_ok(cas_world_cast(world, &(cas_ray){origin, direction, INFINITY, 0.0f}, NULL, &hit));
    return hit;
}

// What a world should hold, by index. A null id marks a gap.
typedef struct model {
    cas_world *world;
    uint64_t random;
    float spread;
    bool flat;    // Things are in a thin layer across the axis `up`,
    bool snapped; // and are AABBs and spheres at whole numbers, so that many just touch or are equally far.
    int32_t up;
    int32_t end;
    cas_collider_id ids[MOST_COLLIDERS];
    cas_shape shapes[MOST_COLLIDERS];
    cas_collider_def defs[MOST_COLLIDERS];
} model;

static inline model *make_model(const cas_host *host, uint64_t seed, float spread) {
    model *made = test_calloc(1, sizeof *made);
    made->world = make_world(host, CAS_AXES_Y_UP_RIGHT_HANDED);
    made->random = seed;
    made->spread = spread;
    return made;
}

static inline void destroy_model(model *scene) {
    cas_world_destroy(scene->world);
    test_free(scene);
}

static inline cas_collider_def random_def(uint64_t *random) {
    uint32_t layers = (uint32_t)random_below(random, 8);
    cas_vec3 velocity = random_below(random, 2) ? random_point(random, -3.0f, 3.0f) : vec(0, 0, 0);
    return collider_def(layers, random_next(random), velocity);
}

static inline cas_shape translated(cas_shape shape, cas_vec3 offset) {
    shape.a = v3_add(shape.a, offset);
    if (shape.kind == CAS_SHAPE_AABB || shape.kind == CAS_SHAPE_CAPSULE) {
        shape.b = v3_add(shape.b, offset);
    }
    return shape;
}

static inline cas_vec3 model_point(const model *scene, cas_vec3 point) {
    float parts[] = {point.x, point.y, point.z};
    parts[scene->up] *= scene->flat ? 2.0f / scene->spread : 1.0f;
    return scene->snapped ? vec(roundf(parts[0]), roundf(parts[1]), roundf(parts[2]))
                          : vec(parts[0], parts[1], parts[2]);
}

static inline cas_shape model_shape_of_size(model *scene, float size) {
    cas_vec3 center = model_point(scene, random_point(&scene->random, -scene->spread, scene->spread));
    if (!scene->snapped) {
        return translated(random_shape(&scene->random, 0.0f, size), center);
    }
    float half = roundf(random_between(&scene->random, 0.0f, size));
    cas_shape cube = cas_shape_aabb(vec(-half, -half, -half), vec(half, half, half));
    return random_below(&scene->random, 2) ? translated(cube, center) : cas_shape_sphere(center, half);
}

static inline cas_shape model_shape(model *scene) {
    return model_shape_of_size(scene, random_below(&scene->random, 100) ? 2.0f : scene->spread);
}

static inline void model_add(model *scene, int32_t count) {
    cas_shape *shapes = test_calloc((size_t)count, sizeof *shapes);
    cas_collider_id ids[MOST_COLLIDERS];
    cas_collider_def def = random_def(&scene->random);
    for (int32_t i = 0; i < count; i++) {
        shapes[i] = model_shape(scene);
    }
    assert_ok(cas_world_add_colliders(scene->world, &def, shapes, count, ids));
    for (int32_t i = 0; i < count; i++) {
        uint32_t index = ids[i].index;
        assert_true(index < MOST_COLLIDERS && scene->ids[index].generation == 0);
        scene->ids[index] = ids[i];
        scene->shapes[index] = shapes[i];
        scene->defs[index] = def;
        scene->end = maxi(scene->end, (int32_t)index + 1);
    }
    test_free(shapes);
}

// Each edit fills a gap, or removes, teleports, nudges or redefines a collider. `removals` in ten are removals.
static inline void model_edit(model *scene, int32_t edits, int32_t removals) {
    for (; edits > 0; edits--) {
        int32_t index = random_below(&scene->random, scene->end);
        int32_t choice = random_below(&scene->random, 10);
        cas_collider_id id = scene->ids[index];
        if (choice < removals) {
            assert_int_equal(cas_collider_remove(scene->world, id), id.generation ? CAS_OK : CAS_ERROR_ID);
            scene->ids[index] = (cas_collider_id){0, 0};
        } else if (id.generation == 0) {
            model_add(scene, 1);
        } else if (choice == 9) {
            scene->defs[index] = random_def(&scene->random);
            assert_ok(cas_collider_set_def(scene->world, id, &scene->defs[index]));
        } else {
            cas_shape *shape = &scene->shapes[index];
            *shape = choice % 2 ? model_shape(scene) : translated(*shape, random_point(&scene->random, -1.0f, 1.0f));
            assert_ok(cas_collider_move(scene->world, id, *shape, scene->defs[index].velocity));
        }
    }
}

typedef struct snapshot {
    uint8_t *bytes;
    size_t size;
} snapshot;

static inline snapshot take_snapshot(const cas_world *world) {
    snapshot taken;
    assert_ok(cas_world_save(world, NULL, 0, &taken.size));
    taken.bytes = test_malloc(taken.size);
    assert_ok(cas_world_save(world, taken.bytes, taken.size, &taken.size));
    return taken;
}

// Checks that a world is as it was in a snapshot, and frees the snapshot.
static inline void expect_state(const cas_world *world, snapshot expected) {
    snapshot now = take_snapshot(world);
    assert_int_equal(now.size, expected.size);
    assert_true(memcmp(now.bytes, expected.bytes, now.size) == 0);
    test_free(now.bytes);
    test_free(expected.bytes);
}

// Checks that the broadphase leads to every collider, and to nothing else.
static inline void expect_all_found(const cas_world *world) {
    static cas_collider_id listed[MOST_COLLIDERS];
    static cas_collider_id found[MOST_COLLIDERS];
    int32_t listed_count;
    int32_t found_count;
    cas_shape everywhere = cas_shape_aabb(vec(-1e9f, -1e9f, -1e9f), vec(1e9f, 1e9f, 1e9f));
    assert_ok(cas_world_list_colliders(world, listed, MOST_COLLIDERS, &listed_count));
    assert_ok(cas_world_find_overlaps(world, &everywhere, NULL, found, MOST_COLLIDERS, &found_count));
    assert_int_equal(found_count, listed_count);
    assert_memory_equal(found, listed, (size_t)mini(listed_count, MOST_COLLIDERS) * sizeof *listed);
}

#endif
