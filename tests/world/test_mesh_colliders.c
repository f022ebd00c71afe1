// Making meshes, and their life as colliders: bad input, memory, moves, shifts and snapshots.
#include "world/meshes.h"

#include "world/steering.h"

static const cas_vec3 square[] = {{0, 0, 0}, {1, 0, 0}, {1, 0, 1}, {0, 0, 0}, {1, 0, 1}, {0, 0, 1}};
static const cas_vec3 down = {0, -1, 0};

static void expect_error(cas_status status, const cas_error *error, cas_status expected, const char *field,
                         int32_t index) {
    assert_int_equal(status, expected);
    assert_int_equal(error->status, expected);
    assert_string_equal(error->field, field);
    assert_int_equal(error->index, index);
}

static void refuse_mesh(cas_mesh_def def, cas_status expected, const char *field, int32_t index) {
    cas_mesh *mesh = NULL;
    cas_error error;
    expect_error(cas_mesh_create(&def, &mesh, &error), &error, expected, field, index);
    assert_null(mesh);
}

TEST(strides_and_narrow_indices_give_the_same_triangles) {
    const float vertices[][5] = {{0, 0, 0, NAN, NAN}, {1, 0, 0, NAN, NAN}, {1, 0, 1, NAN, NAN}, {0, 0, 1, NAN, NAN}};
    const uint16_t indices[][4] = {{0, 1, 2, 999}, {0, 2, 3, 999}};
    cas_mesh_def def = {sizeof def, 4, NULL, vertices, indices, 2, sizeof *vertices, 2, sizeof *indices};
    cas_mesh *mesh;
    assert_ok(cas_mesh_create(&def, &mesh, NULL));
    cas_world *world = make_world(NULL, 0);
    cas_collider_id id = place(world, mesh, cas_transform_at(vec(0, 0, 0)));
    cas_vec3 corners[6];
    assert_ok(cas_collider_get_triangle(world, id, 0, corners));
    assert_ok(cas_collider_get_triangle(world, id, 1, corners + 3));
    assert_memory_equal(corners, square, sizeof square);
    assert_int_equal(cas_collider_get_triangle(world, id, 2, corners), CAS_ERROR_RANGE);
    cas_world_destroy(world);
    cas_mesh_destroy(mesh);
}

TEST(a_bad_mesh_is_refused_with_the_place_at_fault) {
    cas_vec3 vertices[6];
    memcpy(vertices, square, sizeof square);
    const uint32_t indices[] = {0, 1, 2, 3, 6, 5};
    const cas_mesh_def good = mesh_def(NULL, vertices, 2);
    for (int32_t i = 0; i < COUNT_OF(bad_points); i++) {
        vertices[4] = bad_points[i].point;
        refuse_mesh(good, bad_points[i].status, "vertices", 4);
    }
    vertices[4] = square[4];
    refuse_mesh((cas_mesh_def){good.size, 6, NULL, vertices, indices, 2, 12, 4, 0}, CAS_ERROR_RANGE, "indices", 1);
    refuse_mesh((cas_mesh_def){good.size, 6, NULL, vertices, NULL, 3, 12, 4, 0}, CAS_ERROR_RANGE, "triangle_count", 2);
    refuse_mesh((cas_mesh_def){good.size, 6, NULL, vertices, NULL, 0, 12, 4, 0}, CAS_ERROR_RANGE, "triangle_count", -1);
    refuse_mesh((cas_mesh_def){good.size, 6, NULL, vertices, NULL, INT32_MAX, 12, 4, 0}, CAS_ERROR_LIMIT,
                "triangle_count", -1);
    refuse_mesh((cas_mesh_def){good.size, 6, NULL, NULL, NULL, 2, 12, 4, 0}, CAS_ERROR_NULL, "vertices", -1);
    refuse_mesh((cas_mesh_def){good.size, 6, NULL, vertices, NULL, 2, 8, 4, 0}, CAS_ERROR_RANGE, "vertex_stride", -1);
    refuse_mesh((cas_mesh_def){good.size, 6, NULL, vertices, indices, 1, 12, 1, 0}, CAS_ERROR_RANGE, "index_size", -1);
    refuse_mesh((cas_mesh_def){good.size, 6, NULL, vertices, indices, 1, 12, 4, 8}, CAS_ERROR_RANGE, "triangle_stride",
                -1);
    refuse_mesh((cas_mesh_def){.size = 4}, CAS_ERROR_STRUCT_SIZE, "size", -1);
}

static void refuse_heights(cas_heightfield_def def, cas_status expected, const char *field, int32_t index) {
    cas_mesh *mesh;
    cas_error error;
    def.size = sizeof def;
    expect_error(cas_mesh_create_heightfield(&def, &mesh, &error), &error, expected, field, index);
}

TEST(a_bad_heightfield_is_refused_with_the_place_at_fault) {
    const float heights[] = {0, 0, 0, 0, INFINITY, 0};
    refuse_heights((cas_heightfield_def){0, 0, NULL, heights, 3, 2, 1, 1}, CAS_ERROR_NOT_FINITE, "heights", 4);
    refuse_heights((cas_heightfield_def){0, 0, NULL, heights, 1, 2, 1, 1}, CAS_ERROR_RANGE, "columns", -1);
    refuse_heights((cas_heightfield_def){0, 0, NULL, heights, 70000, 70000, 1, 1}, CAS_ERROR_LIMIT, "rows", -1);
    refuse_heights((cas_heightfield_def){0, 0, NULL, heights, 2, 2, 1, 0}, CAS_ERROR_RANGE, "row_spacing", -1);
    refuse_heights((cas_heightfield_def){0, 4, NULL, heights, 2, 2, 1, 1}, CAS_ERROR_RANGE, "axes", -1);
}

static void refuse_outline(const vec2 *points, int32_t count, cas_status expected, const char *field, int32_t index) {
    cas_polygon_def def = polygon_def(0, points, count);
    cas_mesh *mesh;
    cas_error error;
    expect_error(cas_mesh_create_polygon(&def, &mesh, &error), &error, expected, field, index);
}

TEST(a_bad_polygon_is_refused_with_the_place_at_fault) {
    refuse_outline((const vec2[]){{0, 0}, {1, 0}, {NAN, 1}}, 3, CAS_ERROR_NOT_FINITE, "points", 2);
    refuse_outline((const vec2[]){{0, 0}, {1, 0}, {0, 1}, {1, 1}}, 4, CAS_ERROR_SHAPE, "points", 1);
    refuse_outline((const vec2[]){{0, 0}, {4, 0}, {4, 4}, {2, 0}, {0, 4}}, 5, CAS_ERROR_SHAPE, "points", 0);
    refuse_outline((const vec2[]){{0, 0}, {2, 2}, {1, 1}}, 3, CAS_ERROR_SHAPE, "points", 0);
    refuse_outline((const vec2[]){{1, 1}, {1, 1}, {1, 1}}, 3, CAS_ERROR_SHAPE, "points", -1);
    refuse_outline((const vec2[]){{0, 0}}, CAS_MAX_POLYGON_POINTS + 1, CAS_ERROR_LIMIT, "point_count", -1);
}

TEST(a_bad_transform_changes_nothing) {
    const struct {
        cas_transform transform;
        cas_status status;
    } rows[] = {{{{NAN, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}}, CAS_ERROR_NOT_FINITE},
                {{{0, 0, 0}, {0, 0, 0, 0}, {1, 1, 1}}, CAS_ERROR_DIRECTION},
                {{{0, 0, 0}, {0, 0, 0, 1}, {1, 0, 1}}, CAS_ERROR_RANGE},
                {{{0, 0, 0}, {0, 0, 0, 1}, {1, 1, INFINITY}}, CAS_ERROR_NOT_FINITE},
                {{{1e9f, 0, 0}, {0, 0, 0, 1}, {1000, 1, 1}}, CAS_ERROR_RANGE}};
    cas_mesh *mesh = make_mesh(NULL, square, 2);
    cas_world *world = make_world(NULL, 0);
    cas_collider_id id = place(world, mesh, (cas_transform){{0, 0, 0}, {0, 0, 0, 1}, {1000, 1, 1}});
    cas_collider_id ball = add(world, cas_shape_sphere(vec(-9, 0, 0), 1));
    snapshot before = take_snapshot(world);
    for (int32_t i = 0; i < COUNT_OF(rows); i++) {
        assert_int_equal(cas_collider_add_mesh(world, NULL, mesh, rows[i].transform, NULL), rows[i].status);
        assert_int_equal(cas_collider_move_mesh(world, id, rows[i].transform, down), rows[i].status);
    }
    assert_int_equal(cas_collider_add_mesh(world, NULL, NULL, cas_transform_at(down), NULL), CAS_ERROR_NULL);
    assert_int_equal(cas_collider_move_mesh(world, ball, cas_transform_at(down), down), CAS_ERROR_MISMATCH);
    assert_int_equal(cas_world_shift(world, vec(1e9f, 0, 0)), CAS_ERROR_RANGE);
    expect_state(world, before);
    cas_world_destroy(world);
    cas_mesh_destroy(mesh);
}

// Each is a worst case for a builder that splits by area.
TEST(triangles_that_are_all_alike_or_ever_larger_are_all_found) {
    enum { COUNT = 3000 };
    static cas_vec3 corners[3 * COUNT];
    for (int32_t grows = 0; grows < 2; grows++) {
        for (int32_t i = 0; i < 3 * COUNT; i++) {
            int32_t triangle = i / 3;
            corners[i] =
                v3_scale(v3_add(square[i % 3], vec(1, 1, 1)), grows ? 1e-8f * powf(1.012f, (float)triangle) : 1);
        }
        cas_mesh *mesh = make_mesh(NULL, corners, COUNT);
        cas_world *world = make_world(NULL, 0);
        cas_collider_id id = place(world, mesh, cas_transform_at(vec(0, 0, 0)));
        cas_shape all = cas_shape_sphere(vec(0, 0, 0), 1e9f);
        int32_t count;
        assert_ok(cas_collider_find_triangles(world, id, &all, NULL, 0, &count));
        assert_int_equal(count, COUNT);
        assert_int_equal(cast_ray(world, (cas_ray){{0, 0, 0}, {1.7f, 1, 1.2f}, INFINITY, 0}, 0).triangle, 0);
        cas_world_destroy(world);
        cas_mesh_destroy(mesh);
    }
}

TEST(a_mesh_is_moved_shifted_replaced_and_removed) {
    cas_mesh *mesh = make_mesh(NULL, square, 2);
    cas_world *world = make_world(NULL, 0);
    cas_collider_id id = place(world, mesh, cas_transform_at(vec(0, 0, 0)));
    assert_ok(cas_collider_move_mesh(world, id, cas_transform_at(vec(5, 1, 0)), vec(0, 0, 0)));
    assert_ok(cas_world_shift(world, vec(0, 1, 10)));
    assert_near(cast(world, vec(5.5f, 9, 10.5f), down).hit.distance, 7, 0);
    cas_shape box;
    cas_shape expected = cas_shape_aabb(vec(5, 2, 10), vec(6, 2, 11));
    assert_ok(cas_collider_get_shape(world, id, &box));
    assert_memory_equal(&box, &expected, sizeof box);

    const cas_mesh *held;
    cas_transform transform;
    assert_ok(cas_collider_get_mesh(world, id, &held, &transform));
    assert_ptr_equal(held, mesh);
    assert_vec3_near(transform.position, vec(5, 2, 10), 0);
    assert_ok(cas_collider_move(world, id, cas_shape_box(vec(0, 0, 0), vec(1, 1, 1), transform.rotation), down));
    assert_ok(cas_collider_get_mesh(world, id, &held, &transform));
    assert_null(held);
    assert_ok(cas_collider_remove(world, place(world, mesh, transform)));
    cas_mesh_destroy(mesh);
    assert_near(cast(world, vec(0.5f, 9, 0.5f), down).hit.distance, 8, 0);
    assert_int_equal(cast(world, vec(5.5f, 9, 10.5f), down).hit.kind, CAS_HIT_NONE);
    cas_world_destroy(world);
}

// Enough of them for a restore to lay them out in the grid.
TEST(many_placings_of_one_mesh_move_alone_and_become_shapes_in_a_batch) {
    enum { COUNT = 400 };
    cas_mesh *mesh = make_mesh(NULL, square, 2);
    cas_world *world = make_world(NULL, 0);
    cas_collider_id ids[COUNT];
    cas_shape balls[COUNT];
    cas_collider_def moving = collider_def(1, 0, vec(1, 0, 0));
    for (int32_t i = 0; i < COUNT; i++) {
        int32_t row = i / 20;
        balls[i] = cas_shape_sphere(vec(3.0f * (float)(i % 20), 0, 3.0f * (float)row), 1);
        assert_ok(cas_collider_add_mesh(world, &moving, mesh, cas_transform_at(balls[i].a), &ids[i]));
    }
    snapshot saved = take_snapshot(world);
    assert_ok(cas_world_restore(world, saved.bytes, saved.size, NULL));
    expect_state(world, saved);
    assert_ok(cas_collider_move_mesh(world, ids[COUNT - 1], cas_transform_at(vec(-50, 2, 0)), down));
    assert_near(cast(world, vec(-49.5f, 9, 0.5f), down).hit.distance, 7, 0);
    assert_ok(cas_world_move_colliders(world, ids, balls, NULL, COUNT / 2));
    for (int32_t i = 0; i < COUNT - 1; i++) {
        assert_near(cast(world, v3_add(balls[i].a, vec(0, 9, 0)), down).hit.distance, i < COUNT / 2 ? 8 : 9, 0);
        assert_int_equal(count_triangles(world, ids[i]), i < COUNT / 2 ? 0 : 2);
    }
    expect_all_found(world);
    cas_world_destroy(world);
    cas_mesh_destroy(mesh);
}

TEST(only_a_mesh_that_stands_and_changes_is_a_change) {
    cas_mesh *mesh = make_mesh(NULL, square, 2);
    cas_world *world = make_world(NULL, 0);
    cas_collider_id id = place(world, mesh, cas_transform_at(vec(0, 0, 0)));
    uint32_t revision = cas_world_revision(world);
    assert_ok(cas_collider_move_mesh(world, id, cas_transform_at(vec(0, 0, 0)), vec(0, 0, 0)));
    assert_int_equal(cas_world_revision(world), revision);

    world_change change;
    assert_ok(cas_collider_move_mesh(world, id, cas_transform_at(vec(7, 0, 0)), vec(0, 0, 0)));
    for (int32_t i = 0; i < 2; i++) {
        assert_true(cas_world_next_change(world, &revision, &change));
        assert_int_equal(change.opens, i == 0);
        assert_near(change.region.low.y, 7 * i, 1e-3);
    }
    assert_ok(cas_collider_move_mesh(world, id, cas_transform_at(vec(8, 0, 0)), vec(3, 0, 0)));
    assert_ok(cas_collider_move_mesh(world, id, cas_transform_at(vec(9, 0, 0)), vec(3, 0, 0)));
    assert_int_equal(cas_world_revision(world), revision + 1);
    assert_near(cas_world_top_speed(world), 3, 0);
    cas_world_destroy(world);
    cas_mesh_destroy(mesh);
}

TEST(a_snapshot_names_its_meshes_by_their_triangles) {
    const cas_vec3 other_way[] = {{1, 0, 0}, {1, 0, 1}, {0, 0, 1}, {1, 0, 0}, {0, 0, 1}, {0, 0, 0}};
    cas_mesh *meshes[] = {make_mesh(NULL, square, 2), make_mesh(NULL, other_way, 2), make_mesh(NULL, square, 2)};
    cas_world *world = make_world(NULL, 0);
    cas_world *loaded = make_world(NULL, 0);
    cas_collider_id id = place(world, meshes[0], cas_transform_at(vec(0, 2, 0)));
    place(loaded, meshes[1], cas_transform_at(vec(0, 2, 0)));
    assert_int_not_equal(cas_world_history(world), cas_world_history(loaded));
    snapshot saved = take_snapshot(world);
    snapshot before = take_snapshot(loaded);
    cas_error error;
    assert_int_equal(cas_world_restore(loaded, saved.bytes, saved.size, &error), CAS_ERROR_MISMATCH);
    assert_string_equal(error.field, "meshes");
    expect_state(loaded, before);

    const cas_mesh *offered[] = {meshes[1], meshes[2], NULL};
    expect_error(cas_world_restore_with_meshes(loaded, saved.bytes, saved.size, offered, 3, &error), &error,
                 CAS_ERROR_NULL, "meshes", 2);
    assert_ok(cas_world_restore_with_meshes(loaded, saved.bytes, saved.size, offered, 2, NULL));
    assert_int_equal(cast(loaded, vec(0.5f, 9, 0.5f), down).collider.generation, id.generation);
    expect_state(loaded, saved);
    cas_world_destroy(world);
    cas_world_destroy(loaded);
    for (int32_t i = 0; i < 3; i++) {
        cas_mesh_destroy(meshes[i]);
    }
}

// Returns how many allocations it asked for.
static int64_t use_meshes(int64_t fail_at) {
    static const float heights[400] = {0};
    const vec2 outline[] = {{0, 0}, {4, 0}, {4, 4}, {2, 1}};
    test_memory memory = {0};
    cas_host host = test_counting_host(&memory);
    cas_world *world = make_world(&host, 0);
    memory = (test_memory){0, memory.bytes, fail_at};
    cas_mesh_def triangles = mesh_def(&host, square, 2);
    cas_heightfield_def terrain = {sizeof terrain, 0, &host, heights, 20, 20, 1, 1};
    cas_polygon_def polygon = polygon_def(0, outline, 4);
    polygon.host = &host;
    cas_mesh *meshes[3];
    assert_ok_in_the_end(cas_mesh_create(&triangles, &meshes[0], NULL));
    assert_ok_in_the_end(cas_mesh_create_heightfield(&terrain, &meshes[1], NULL));
    assert_ok_in_the_end(cas_mesh_create_polygon(&polygon, &meshes[2], NULL));
    for (int32_t i = 0; i < 40; i++) {
        cas_collider_id id;
        assert_ok_in_the_end(
            cas_collider_add_mesh(world, NULL, meshes[i % 3], cas_transform_at(vec((float)i, 0, 0)), &id));
        assert_int_equal(id.index, i);
    }
    snapshot saved = take_snapshot(world);
    assert_ok_in_the_end(cas_world_restore(world, saved.bytes, saved.size, NULL));
    expect_state(world, saved);
    expect_all_found(world);
    cas_world_destroy(world);
    for (int32_t i = 0; i < 3; i++) {
        cas_mesh_destroy(meshes[i]);
    }
    assert_int_equal(memory.bytes, 0);
    return memory.allocations;
}

TEST(any_allocation_may_fail_and_leaves_no_trace) {
    for (int64_t fail_at = use_meshes(0); fail_at > 0; fail_at--) {
        assert_at_least(use_meshes(fail_at), fail_at);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(strides_and_narrow_indices_give_the_same_triangles),
        cmocka_unit_test(a_bad_mesh_is_refused_with_the_place_at_fault),
        cmocka_unit_test(a_bad_heightfield_is_refused_with_the_place_at_fault),
        cmocka_unit_test(a_bad_polygon_is_refused_with_the_place_at_fault),
        cmocka_unit_test(a_bad_transform_changes_nothing),
        cmocka_unit_test(triangles_that_are_all_alike_or_ever_larger_are_all_found),
        cmocka_unit_test(a_mesh_is_moved_shifted_replaced_and_removed),
        cmocka_unit_test(many_placings_of_one_mesh_move_alone_and_become_shapes_in_a_batch),
        cmocka_unit_test(only_a_mesh_that_stands_and_changes_is_a_change),
        cmocka_unit_test(a_snapshot_names_its_meshes_by_their_triangles),
        cmocka_unit_test(any_allocation_may_fail_and_leaves_no_trace),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
