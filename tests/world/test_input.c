// Bad input gets a status that names the cause, and changes neither the world nor the caller's results.
#include "world/worlds.h"

#define assert_null_refused(call) assert_int_equal((call), CAS_ERROR_NULL)
#define assert_out_of_range(call) assert_int_equal((call), CAS_ERROR_RANGE)

typedef struct outputs {
    cas_world_hit hits[2];
    cas_collider_id ids[2];
    cas_neighbor neighbor;
    cas_pair pair;
    cas_shape shape;
    cas_collider_def def;
    int32_t count;
} outputs;

// Each test gets a world of two colliders. After it, the world and `out` must be as they were.
static cas_world *world;
static cas_collider_id live;
static cas_collider_id stale;
static snapshot before;
static outputs out;

static const cas_shape ball = {.kind = CAS_SHAPE_SPHERE, .a.x = 7, .radius = 1};
static const cas_ray ray = {.direction.x = 1, .max_distance = 9};
static const cas_fan fan = {.directions = &ray.direction, .count = 1, .max_distance = 9};
static const cas_vec3 zero = {0, 0, 0};

static void begin(void) {
    world = make_world(NULL, 0);
    stale = add(world, ball);
    assert_ok(cas_collider_remove(world, stale));
    live = add(world, cas_shape_sphere(vec(3, 0, 0), 1));
    add(world, cas_shape_sphere(vec(9e8f, 0, 0), 1));
    before = take_snapshot(world);
    memset(&out, 0x5a, sizeof out);
}

static void end(void) {
    uint8_t untouched[sizeof out];
    assert_memory_equal(&out, memset(untouched, 0x5a, sizeof untouched), sizeof out);
    expect_state(world, before);
    cas_world_destroy(world);
}

TEST(edits_refuse_null) {
    begin();
    cas_collider_def def = collider_def(1, 0, zero);
    assert_null_refused(cas_collider_def_init(NULL, sizeof def));
    assert_null_refused(cas_collider_add(NULL, NULL, ball, out.ids));
    assert_null_refused(cas_collider_remove(NULL, live));
    assert_null_refused(cas_collider_move(NULL, live, ball, zero));
    assert_null_refused(cas_collider_get_shape(NULL, live, &out.shape));
    assert_null_refused(cas_collider_get_shape(world, live, NULL));
    assert_null_refused(cas_collider_get_def(NULL, live, &out.def, sizeof def));
    assert_null_refused(cas_collider_get_def(world, live, NULL, sizeof def));
    assert_null_refused(cas_collider_set_def(NULL, live, &def));
    assert_null_refused(cas_collider_set_def(world, live, NULL));
    assert_null_refused(cas_world_add_colliders(NULL, NULL, &ball, 1, out.ids));
    assert_null_refused(cas_world_add_colliders(world, NULL, NULL, 1, out.ids));
    assert_null_refused(cas_world_move_colliders(NULL, &live, &ball, NULL, 1));
    assert_null_refused(cas_world_move_colliders(world, NULL, &ball, NULL, 1));
    assert_null_refused(cas_world_move_colliders(world, &live, NULL, NULL, 1));
    assert_null_refused(cas_world_mark_changed(NULL, zero, zero));
    assert_null_refused(cas_world_shift(NULL, zero));
    assert_null_refused(cas_world_save(NULL, NULL, 0, &(size_t){0}));
    assert_null_refused(cas_world_save(world, NULL, 0, NULL));
    assert_null_refused(cas_world_restore(NULL, before.bytes, before.size, NULL));
    assert_null_refused(cas_world_restore(world, NULL, before.size, NULL));
    end();
}

TEST(queries_refuse_null) {
    begin();
    assert_null_refused(cas_world_cast(NULL, &ray, NULL, out.hits));
    assert_null_refused(cas_world_cast(world, NULL, NULL, out.hits));
    assert_null_refused(cas_world_cast(world, &ray, NULL, NULL));
    assert_null_refused(cas_world_cast_any(NULL, &ray, NULL, &out.count));
    assert_null_refused(cas_world_cast_any(world, NULL, NULL, &out.count));
    assert_null_refused(cas_world_cast_any(world, &ray, NULL, NULL));
    assert_null_refused(cas_world_cast_batch(NULL, &ray, 1, NULL, out.hits));
    assert_null_refused(cas_world_cast_batch(world, NULL, 1, NULL, out.hits));
    assert_null_refused(cas_world_cast_batch(world, &ray, 1, NULL, NULL));
    assert_null_refused(cas_world_cast_fan(NULL, &fan, NULL, out.hits));
    assert_null_refused(cas_world_cast_fan(world, NULL, NULL, out.hits));
    assert_null_refused(cas_world_cast_fan(world, &(cas_fan){.count = 1}, NULL, out.hits));
    assert_null_refused(cas_world_cast_fan(world, &fan, NULL, NULL));
    assert_null_refused(cas_world_list_colliders(NULL, out.ids, 1, &out.count));
    assert_null_refused(cas_world_list_colliders(world, NULL, 1, &out.count));
    assert_null_refused(cas_world_list_colliders(world, out.ids, 1, NULL));
    assert_null_refused(cas_world_find_overlaps(NULL, &ball, NULL, out.ids, 1, &out.count));
    assert_null_refused(cas_world_find_overlaps(world, NULL, NULL, out.ids, 1, &out.count));
    assert_null_refused(cas_world_find_overlaps(world, &ball, NULL, NULL, 1, &out.count));
    assert_null_refused(cas_world_find_overlaps(world, &ball, NULL, out.ids, 1, NULL));
    assert_null_refused(cas_world_find_nearest(NULL, zero, 9, NULL, &out.neighbor, 1, &out.count));
    assert_null_refused(cas_world_find_nearest(world, zero, 9, NULL, NULL, 1, &out.count));
    assert_null_refused(cas_world_find_nearest(world, zero, 9, NULL, &out.neighbor, 1, NULL));
    assert_null_refused(cas_world_find_pairs(NULL, 1, &out.pair, 1, &out.count));
    assert_null_refused(cas_world_find_pairs(world, 1, NULL, 1, &out.count));
    assert_null_refused(cas_world_find_pairs(world, 1, &out.pair, 1, NULL));
    end();
}

TEST(counts_may_be_zero_but_not_negative_or_past_the_limit) {
    begin();
    for (int32_t count = -1; count <= 0; count++) {
        cas_status status = count < 0 ? CAS_ERROR_RANGE : CAS_OK;
        int32_t found;
        assert_int_equal(cas_world_add_colliders(world, NULL, NULL, count, NULL), status);
        assert_int_equal(cas_world_move_colliders(world, NULL, NULL, NULL, count), status);
        assert_int_equal(cas_world_cast_batch(world, NULL, count, NULL, NULL), status);
        assert_int_equal(cas_world_cast_fan(world, &(cas_fan){.count = count}, NULL, NULL), status);
        assert_int_equal(cas_world_list_colliders(world, NULL, count, &found), status);
        assert_int_equal(cas_world_find_overlaps(world, &ball, NULL, NULL, count, &found), status);
        assert_int_equal(cas_world_find_nearest(world, zero, 9, NULL, NULL, count, &found), status);
        assert_int_equal(cas_world_find_pairs(world, 1, NULL, count, &found), status);
    }
    assert_int_equal(cas_world_add_colliders(world, NULL, &ball, CAS_MAX_COLLIDERS - 1, NULL), CAS_ERROR_LIMIT);
    assert_int_equal(cas_world_add_colliders(world, NULL, &ball, INT32_MAX, NULL), CAS_ERROR_LIMIT);
    end();
}

TEST(null_stale_and_made_up_ids_are_refused) {
    begin();
    cas_collider_def def = collider_def(1, 0, zero);
    const cas_collider_id ids[] = {{0, 0}, stale, {live.index, live.generation + 1}, {2, 1}, {UINT32_MAX, UINT32_MAX}};
    for (int32_t i = 0; i < COUNT_OF(ids); i++) {
        assert_int_equal(cas_collider_remove(world, ids[i]), CAS_ERROR_ID);
        assert_int_equal(cas_collider_move(world, ids[i], ball, zero), CAS_ERROR_ID);
        assert_int_equal(cas_collider_get_shape(world, ids[i], &out.shape), CAS_ERROR_ID);
        assert_int_equal(cas_collider_get_def(world, ids[i], &out.def, sizeof def), CAS_ERROR_ID);
        assert_int_equal(cas_collider_set_def(world, ids[i], &def), CAS_ERROR_ID);
        cas_collider_id both[] = {live, ids[i]};
        assert_int_equal(cas_world_move_colliders(world, both, (cas_shape[]){ball, ball}, NULL, 2), CAS_ERROR_ID);

        cas_world_hit hit;
        assert_ok(cas_world_cast(world, &ray, &(cas_filter){1, 0, ids[i]}, &hit));
        assert_near(hit.hit.distance, 2, 0);
    }
    end();
}

TEST(one_bad_shape_stops_a_whole_batch) {
    begin();
    for (int32_t i = 0; i < COUNT_OF(bad_shapes); i++) {
        cas_shape shapes[] = {ball, bad_shapes[i].shape};
        cas_status status = bad_shapes[i].status;
        assert_int_equal(cas_collider_add(world, NULL, shapes[1], out.ids), status);
        assert_int_equal(cas_collider_move(world, live, shapes[1], zero), status);
        assert_int_equal(cas_world_add_colliders(world, NULL, shapes, 2, out.ids), status);
        assert_int_equal(cas_world_move_colliders(world, (cas_collider_id[]){live, live}, shapes, NULL, 2), status);
        assert_int_equal(cas_world_find_overlaps(world, &shapes[1], NULL, out.ids, 2, &out.count), status);
    }
    end();
}

TEST(one_bad_ray_stops_a_whole_batch_or_fan) {
    begin();
    for (int32_t i = 0; i < COUNT_OF(bad_rays); i++) {
        cas_ray bad = bad_rays[i].ray;
        cas_vec3 directions[] = {ray.direction, bad.direction};
        cas_fan bad_fan = {directions, 2, bad.origin, bad.max_distance, bad.radius};
        assert_int_equal(cas_world_cast(world, &bad, NULL, out.hits), bad_rays[i].status);
        assert_int_equal(cas_world_cast_any(world, &bad, NULL, &out.count), bad_rays[i].status);
        assert_int_equal(cas_world_cast_batch(world, (cas_ray[]){ray, bad}, 2, NULL, out.hits), bad_rays[i].status);
        assert_int_equal(cas_world_cast_fan(world, &bad_fan, NULL, out.hits), bad_rays[i].status);
    }
    cas_vec3 many[40] = {{0, 0, 0}};
    for (int32_t i = 0; i < COUNT_OF(many) - 1; i++) {
        many[i] = ray.direction;
    }
    assert_int_equal(cas_world_cast_fan(world, &(cas_fan){many, COUNT_OF(many), zero, 9, 0}, NULL, out.hits),
                     CAS_ERROR_DIRECTION);
    end();
}

TEST(bad_points_velocities_and_distances_are_refused) {
    begin();
    for (int32_t i = 0; i < COUNT_OF(bad_points); i++) {
        cas_vec3 bad = bad_points[i].point;
        cas_status status = bad_points[i].status;
        cas_collider_def def = collider_def(1, 0, bad);
        assert_int_equal(cas_collider_add(world, &def, ball, out.ids), status);
        assert_int_equal(cas_collider_set_def(world, live, &def), status);
        assert_int_equal(cas_collider_move(world, live, ball, bad), status);
        assert_int_equal(cas_world_mark_changed(world, bad, zero), status);
        assert_int_equal(cas_world_mark_changed(world, zero, bad), status);
        assert_int_equal(cas_world_shift(world, bad), status);
        assert_int_equal(cas_world_find_nearest(world, bad, 9, NULL, &out.neighbor, 1, &out.count), status);
    }
    assert_int_equal(cas_world_mark_changed(world, vec(1, 0, 0), zero), CAS_ERROR_SHAPE);
    assert_out_of_range(cas_world_shift(world, vec(2e8f, 0, 0)));
    assert_out_of_range(cas_world_find_nearest(world, zero, -1, NULL, &out.neighbor, 1, &out.count));
    assert_int_equal(cas_world_find_nearest(world, zero, NAN, NULL, &out.neighbor, 1, &out.count),
                     CAS_ERROR_NOT_FINITE);
    end();
}

TEST(unknown_flags_and_struct_sizes_are_refused) {
    begin();
    const cas_filter filter = {.mask = 1, .flags = 2};
    assert_out_of_range(cas_world_cast(world, &ray, &filter, out.hits));
    assert_out_of_range(cas_world_cast_any(world, &ray, &filter, &out.count));
    assert_out_of_range(cas_world_cast_batch(world, &ray, 1, &filter, out.hits));
    assert_out_of_range(cas_world_cast_fan(world, &fan, &filter, out.hits));
    assert_out_of_range(cas_world_find_overlaps(world, &ball, &filter, out.ids, 2, &out.count));
    assert_out_of_range(cas_world_find_nearest(world, zero, 9, &filter, &out.neighbor, 1, &out.count));

    cas_collider_def def = collider_def(1, 0, zero);
    def.flags = 1;
    assert_out_of_range(cas_collider_add(world, &def, ball, out.ids));
    assert_out_of_range(cas_collider_set_def(world, live, &def));
    for (def.size = 0; def.size <= 1000; def.size += 1000) {
        assert_int_equal(cas_collider_add(world, &def, ball, out.ids), CAS_ERROR_STRUCT_SIZE);
        assert_int_equal(cas_collider_set_def(world, live, &def), CAS_ERROR_STRUCT_SIZE);
        assert_int_equal(cas_collider_get_def(world, live, &out.def, def.size), CAS_ERROR_STRUCT_SIZE);
        assert_int_equal(cas_collider_def_init(&out.def, def.size), CAS_ERROR_STRUCT_SIZE);
    }
    end();
}

TEST(a_bad_world_def_is_refused_with_the_name_of_the_field) {
    const uint32_t size = sizeof(cas_world_def);
    const cas_host bad_host = {.size = sizeof bad_host, .simd = 99};
    const struct {
        cas_world_def def;
        cas_status status;
        const char *field;
    } rows[] = {
        {{.size = 0}, CAS_ERROR_STRUCT_SIZE, "size"},
        {{.size = size, .axes = -1}, CAS_ERROR_RANGE, "axes"},
        {{.size = size, .axes = 4}, CAS_ERROR_RANGE, "axes"},
        {{.size = size, .flags = 2}, CAS_ERROR_RANGE, "flags"},
        {{.size = size, .capacity = -1}, CAS_ERROR_RANGE, "capacity"},
        {{.size = size, .capacity = CAS_MAX_COLLIDERS + 1}, CAS_ERROR_LIMIT, "capacity"},
        {{.size = size, .host = &bad_host}, CAS_ERROR_RANGE, "simd"},
    };
    for (int32_t i = 0; i < COUNT_OF(rows); i++) {
        cas_world *made = NULL;
        cas_error error;
        assert_int_equal(cas_world_create(&rows[i].def, &made, &error), rows[i].status);
        assert_string_equal(error.field, rows[i].field);
        assert_null(made);
    }
    assert_null_refused(cas_world_create(NULL, NULL, NULL));
    assert_null_refused(cas_world_def_init(NULL, size));
    cas_world_destroy(NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(edits_refuse_null),
        cmocka_unit_test(queries_refuse_null),
        cmocka_unit_test(counts_may_be_zero_but_not_negative_or_past_the_limit),
        cmocka_unit_test(null_stale_and_made_up_ids_are_refused),
        cmocka_unit_test(one_bad_shape_stops_a_whole_batch),
        cmocka_unit_test(one_bad_ray_stops_a_whole_batch_or_fan),
        cmocka_unit_test(bad_points_velocities_and_distances_are_refused),
        cmocka_unit_test(unknown_flags_and_struct_sizes_are_refused),
        cmocka_unit_test(a_bad_world_def_is_refused_with_the_name_of_the_field),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
