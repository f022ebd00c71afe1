#include "geometry/shapes.h"

#define TOLERANCE 1e-4f

static bool overlap(cas_shape first, cas_shape second) {
    int32_t result;
    assert_ok(cas_shape_overlap(&first, &second, &result));
    return result;
}

TEST(a_sphere_overlaps_a_box_by_its_faces_and_not_by_the_corners_of_its_bounds) {
    cas_shape box = cas_shape_aabb(vec(0, 0, 0), vec(2, 2, 2));
    assert_true(overlap(box, cas_shape_sphere(vec(-0.25f, 1, 1), 0.5f)));
    assert_true(overlap(box, cas_shape_sphere(vec(2.25f, 1, 1), 0.5f)));
    assert_true(overlap(box, cas_shape_sphere(vec(1, 1, 1), 0.5f)));
    assert_false(overlap(box, cas_shape_sphere(vec(-0.4f, -0.4f, 1), 0.5f)));
}

// Each reaches exactly 1 along x from its centre.
static cas_shape unit_shape(int32_t kind, float x) {
    cas_shape shapes[] = {cas_shape_aabb(vec(x - 1, -1, -1), vec(x + 1, 1, 1)), cas_shape_sphere(vec(x, 0, 0), 1),
                          cas_shape_box(vec(x, 0, 0), vec(2, 1, 1), (cas_quat){0, 1, 0, 1}),
                          cas_shape_capsule(vec(x, -1, 0), vec(x, 1, 0), 1)};
    return shapes[kind];
}

TEST(touching_counts_for_every_pair_of_kinds) {
    for (int32_t pair = 0; pair < 16; pair++) {
        assert_true(overlap(unit_shape(pair / 4, 0), unit_shape(pair % 4, 2)));
        assert_false(overlap(unit_shape(pair / 4, 0), unit_shape(pair % 4, 2.00001f)));
    }
}

static cas_vec3 corner(const cas_shape *box, int32_t index) {
    bool aligned = box->kind == CAS_SHAPE_AABB;
    cas_vec3 low = aligned ? box->a : v3_scale(box->b, -1);
    cas_vec3 point = vec(index & 1 ? box->b.x : low.x, index & 2 ? box->b.y : low.y, index & 4 ? box->b.z : low.z);
    return aligned ? point : v3_add(box->a, rotate(box->rotation, point));
}

// Two convex polyhedra meet only if an edge of one meets the other.
static float gap_from_edges(const cas_shape *shape, const cas_shape *other) {
    if (shape->kind == CAS_SHAPE_SPHERE || shape->kind == CAS_SHAPE_CAPSULE) {
        cas_vec3 end = shape->kind == CAS_SHAPE_SPHERE ? shape->a : shape->b;
        return least_distance_along(other, shape->a, end) - shape->radius;
    }
    float gap = FLT_MAX;
    for (int32_t from = 0; from < 8; from++) {
        for (int32_t step = 1; step < 8; step *= 2) {
            if (!(from & step)) {
                gap = minf(gap, least_distance_along(other, corner(shape, from), corner(shape, from | step)));
            }
        }
    }
    return gap;
}

TEST(random_pairs_overlap_when_the_distance_field_says) {
    uint64_t random = 3;
    int32_t overlaps = 0;
    for (int32_t trial = 0; trial < 20000; trial++) {
        cas_shape one = random_shape(&random, 1.5f, 2);
        cas_shape other = random_shape(&random, 1.5f, 2);
        float gap = minf(gap_from_edges(&one, &other), gap_from_edges(&other, &one));
        if (fabsf(gap) > TOLERANCE) {
            assert_int_equal(overlap(one, other), gap < 0);
            assert_int_equal(overlap(other, one), gap < 0);
            overlaps += gap < 0;
        }
    }
    assert_in_range(overlaps, 4000, 16000);
}

TEST(bad_input_is_refused_and_writes_nothing) {
    cas_shape good = cas_shape_sphere(vec(0, 0, 0), 1);
    int32_t result = 77;
    for (int32_t i = 0; i < COUNT_OF(bad_shapes); i++) {
        assert_int_equal(cas_shape_overlap(&bad_shapes[i].shape, &good, &result), bad_shapes[i].status);
        assert_int_equal(cas_shape_overlap(&good, &bad_shapes[i].shape, &result), bad_shapes[i].status);
    }
    assert_int_equal(cas_shape_overlap(NULL, &good, &result), CAS_ERROR_NULL);
    assert_int_equal(cas_shape_overlap(&good, NULL, &result), CAS_ERROR_NULL);
    assert_int_equal(cas_shape_overlap(&good, &good, NULL), CAS_ERROR_NULL);
    assert_int_equal(result, 77);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sphere_overlaps_a_box_by_its_faces_and_not_by_the_corners_of_its_bounds),
        cmocka_unit_test(touching_counts_for_every_pair_of_kinds),
        cmocka_unit_test(random_pairs_overlap_when_the_distance_field_says),
        cmocka_unit_test(bad_input_is_refused_and_writes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
