// The footprints of meshes.
#include "world/sheets.h"

#include "world/steering.h"

#define TOLERANCE 1e-4f

static struct {
    footprint items[MOST_COLLIDERS];
    int32_t count;
} found;

static void append(void *context, const footprint *footprints, int32_t count) {
    (void)context;
    assert_at_most(found.count + count, MOST_COLLIDERS);
    memcpy(&found.items[found.count], footprints, (size_t)count * sizeof *footprints);
    found.count += count;
}

// Puts the footprints of a mesh in `found`, and frees the mesh.
static int32_t cut(cas_mesh *mesh, int32_t axes, float bottom, float top) {
    cas_world *world = make_world(NULL, axes);
    cas_collider_def def = collider_def(1, 0, axes_point(axes, (vec2){3, 4}, 5));
    assert_ok(cas_collider_add_mesh(world, &def, mesh, cas_transform_at(vec(0, 0, 0)), NULL));
    found.count = 0;
    cas_world_visit_footprints(world, &(footprint_query){{-99, -99}, {99, 99}, bottom, top, 1}, append, NULL);
    cas_world_destroy(world);
    cas_mesh_destroy(mesh);
    return found.count;
}

static float distance_to_footprints(vec2 point) {
    float least = FLT_MAX;
    for (const footprint *print = found.items; print < found.items + found.count; print++) {
        vec2 local = v2_unrotate(v2_sub(point, print->center), print->axis);
        least = minf(least, distance_to_box(vec(local.x, local.y, 0), vec(print->half.x, print->half.y, FLT_MAX)));
    }
    return least;
}

static vec2 corner_of(const footprint *print, int32_t corner) {
    vec2 local = {corner & 1 ? print->half.x : -print->half.x, corner & 2 ? print->half.y : -print->half.y};
    return v2_add(print->center, v2_rotate(local, print->axis));
}

TEST(an_upright_triangle_is_one_segment_and_a_floor_is_nothing) {
    const cas_vec3 wall[] = {{0, 0, 0}, {6, 0, 8}, {0, 4, 0}};
    assert_int_equal(cut(make_mesh(NULL, wall, 1), 0, 2, 3), 1);
    assert_near(v2_distance(found.items[0].center, (vec2){2, 1.5f}), 0, TOLERANCE);
    assert_near(v2_distance(found.items[0].half, (vec2){2.5f, 0}), 0, TOLERANCE);
    assert_near(v2_distance(found.items[0].velocity, (vec2){3, 4}), 0, 0);

    const cas_vec3 floor[] = {{0, 1, 0}, {6, 1, 8}, {6, 1, 0}};
    assert_int_equal(cut(make_mesh(NULL, floor, 1), 0, 1, 3), 0);
    assert_int_equal(cut(make_mesh(NULL, floor, 1), 0, -1, 1), 0);
}

TEST(footprints_hold_a_slice_s_outline_fill_it_and_do_not_stick_out) {
    uint64_t random = 1;
    int32_t in_band = 0;
    for (int32_t trial = 0; trial < 2000; trial++) {
        int32_t axes = trial % 4;
        cas_vec3 corners[3];
        random_triangle(&random, 1, trial % 8 < 4 ? 2.0f : 20.0f, corners);
        float bottom = random_between(&random, -3, 2);
        float height = random_between(&random, 0.5f, 3);
        cut(make_mesh(NULL, corners, 1), axes, bottom, bottom + height);
        for (int32_t i = 0; i < 60; i++) {
            cas_vec3 start = corners[i % 3];
            cas_vec3 point = v3_step(start, v3_sub(corners[(i + 1) % 3], start), random_between(&random, 0, 1));
            point = v3_step(point, v3_sub(corners[(i + 2) % 3], point), i % 2 ? random_between(&random, 0, 1) : 0);
            if (fabsf(axes_height(axes, point) - bottom - 0.5f * height) < 0.499f * height) {
                assert_at_most(distance_to_footprints(axes_ground(axes, point)), i % 2 ? height / 16 : TOLERANCE);
                in_band++;
            }
        }
        for (int32_t i = 0; i < 4 * found.count; i++) {
            vec2 corner = corner_of(&found.items[i / 4], i % 4);
            float gap = segment_to_triangle(corners, axes_point(axes, corner, bottom),
                                            axes_point(axes, corner, bottom + height));
            assert_at_most(gap, height / 128 + TOLERANCE);
        }
    }
    assert_at_least(in_band, 10000);
}

// It is 20 m long and 3 m high, in about 11,000 triangles, and has a door 1.5 m wide with a lintel.
TEST(a_fine_wall_has_few_footprints_and_keeps_its_door) {
    const cas_vec3 along = {0.6f, 0, 0.8f};
    add_sheet(vec(0, 0, 0), v3_scale(along, 9), vec(0, 3, 0), 0.1f);
    add_sheet(v3_step(vec(0, 2, 0), along, 9), v3_scale(along, 1.5f), vec(0, 1, 0), 0.1f);
    add_sheet(v3_scale(along, 10.5f), v3_scale(along, 9.5f), vec(0, 3, 0), 0.1f);
    assert_in_range(cut(finish_mesh(), 0, 0.3f, 1.8f), 2, 4);
    for (int32_t i = 0; i <= 2000; i++) {
        float at = 0.01f * (float)i;
        float expected = maxf(0.75f - fabsf(at - 9.75f), 0);
        assert_near(distance_to_footprints(axes_ground(0, v3_scale(along, at))), expected, TOLERANCE);
    }
}

// However small the query, and whether the polygon stands or leans.
TEST(no_place_inside_a_polygon_is_far_from_a_footprint_and_none_outside_is_in_one) {
    const vec2 outline[] = {{0, 0}, {30, 2}, {8, 6}, {26, 25}, {3, 12}, {-9, 28}, {-4, 9}};
    cas_mesh *mesh = make_polygon(0, outline, COUNT_OF(outline));
    cas_world *world = make_world(NULL, 0);
    cas_collider_id id = place(world, mesh, cas_transform_at(vec(0, 0, 0)));
    uint64_t random = 2;
    int32_t inside = 0;
    for (int32_t trial = 0; trial < 6000; trial++) {
        cas_transform transform = {
            {0, -10, 0}, {0.1f * (float)(trial % 3), 0.4f, 0, 1}, {1, 10, trial % 2 ? 1.0f : -1.0f}};
        assert_ok(cas_collider_move_mesh(world, id, transform, vec(0, 0, 0)));
        vec2 point = {random_between(&random, -25, 25), random_between(&random, -25, 25)};
        found.count = 0;
        ground_rectangle near = square_round(point, 0.125f);
        cas_world_visit_footprints(world, &(footprint_query){near.low, near.high, 0, 2, 1}, append, NULL);
        int32_t touching[2];
        for (int32_t i = 0; i < 2; i++) {
            cas_shape pole = cas_shape_capsule(axes_point(0, point, 0), axes_point(0, point, 2), 0.02f * (float)i);
            assert_ok(cas_world_find_overlaps(world, &pole, NULL, NULL, 0, &touching[i]));
        }
        assert_true(!touching[0] || distance_to_footprints(point) <= 0.125f);
        assert_true(touching[1] || distance_to_footprints(point) > 0);
        inside += touching[0];
    }
    assert_at_least(inside, 300);
    cas_world_destroy(world);
    cas_mesh_destroy(mesh);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_upright_triangle_is_one_segment_and_a_floor_is_nothing),
        cmocka_unit_test(footprints_hold_a_slice_s_outline_fill_it_and_do_not_stick_out),
        cmocka_unit_test(a_fine_wall_has_few_footprints_and_keeps_its_door),
        cmocka_unit_test(no_place_inside_a_polygon_is_far_from_a_footprint_and_none_outside_is_in_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
