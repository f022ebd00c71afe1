#include "geometry/shapes.h"

#define TOLERANCE 1e-4f

static cas_hit cast(cas_shape shape, cas_vec3 origin, cas_vec3 direction, float max_distance, float radius) {
    cas_hit hit;
    assert_ok(cas_shape_cast(&shape, &(cas_ray){origin, direction, max_distance, radius}, 0, &hit));
    return hit;
}

static void expect_surface(cas_hit hit, float distance, cas_vec3 normal) {
    assert_int_equal(hit.kind, CAS_HIT_SURFACE);
    assert_near(hit.distance, distance, 1e-6);
    assert_vec3_near(hit.normal, normal, 1e-6);
}

TEST(a_ray_in_the_plane_of_a_face_hits) {
    cas_shape boxes[] = {cas_shape_aabb(vec(0, 0, 0), vec(1, 1, 1)),
                         cas_shape_box(vec(0.5f, 0.5f, 0.5f), vec(0.5f, 0.5f, 0.5f), (cas_quat){0, 0, 0, 1})};
    for (int32_t i = 0; i < COUNT_OF(boxes); i++) {
        for (int32_t y = 0; y <= 1; y++) {
            expect_surface(cast(boxes[i], vec(-2, (float)y, 0.5f), vec(1, 0, 0), 9, 0), 2, vec(-1, 0, 0));
            expect_surface(cast(boxes[i], vec(-2, (float)y, 0.5f), vec(1, -0.0f, 0), 9, 0), 2, vec(-1, 0, 0));
        }
    }
}

TEST(a_zero_in_the_direction_neither_adds_nor_hides_a_hit) {
    cas_shape box = cas_shape_aabb(vec(4, 0, 7), vec(6, 1, 9));
    assert_int_equal(cast(box, vec(1, 0.5f, 0), vec(0, 0, 1), INFINITY, 0).kind, CAS_HIT_NONE);
    expect_surface(cast(box, vec(5, 0.5f, 0), vec(0, 0, 1), INFINITY, 0), 7, vec(0, 0, -1));
}

TEST(a_ray_that_starts_inside_says_so_or_skips_the_shape) {
    cas_shape sphere = cas_shape_sphere(vec(0, 0, 0), 2);
    cas_hit hit = cast(sphere, vec(0.5f, 0, 0), vec(1, 0, 0), 9, 0);
    assert_int_equal(hit.kind, CAS_HIT_INSIDE);
    assert_near(hit.distance, 0, 0);
    assert_vec3_near(hit.normal, vec(1, 0, 0), 0);
    assert_int_equal(cast(sphere, vec(3, 0, 0), vec(1, 0, 0), 9, 0).kind, CAS_HIT_NONE);

    assert_ok(cas_shape_cast(&sphere, &(cas_ray){vec(0.5f, 0, 0), vec(1, 0, 0), 9, 0}, CAS_CAST_SKIP_INSIDE, &hit));
    assert_memory_equal(&hit, &(cas_hit){.distance = 9}, sizeof hit);
}

TEST(a_sweep_from_near_touch_hits_only_when_it_goes_in) {
    cas_shape wall = cas_shape_aabb(vec(1, -5, -5), vec(2, 5, 5));
    assert_int_equal(cast(wall, vec(0.499f, 0, 0), vec(-1, 0, 0), 1, 0.5f).kind, CAS_HIT_NONE);
    assert_int_equal(cast(wall, vec(0.499f, 0, 0), vec(0, 0, 1), 1, 0.5f).kind, CAS_HIT_NONE);
    expect_surface(cast(wall, vec(0.499f, 0, 0), vec(1, 0, 0), 1, 0.5f), 0.001f, vec(-1, 0, 0));
}

TEST(a_cast_from_exact_touch_may_leave_or_slide) {
    cas_shape shapes[] = {cas_shape_aabb(vec(1, -5, -5), vec(2, 5, 5)), cas_shape_sphere(vec(3, 0, 0), 2),
                          cas_shape_capsule(vec(2, -1, 0), vec(2, 1, 0), 1),
                          cas_shape_box(vec(2, 0, 0), vec(1, 1, 1), (cas_quat){0, 1, 0, 0})};
    for (int32_t i = 0; i < 2 * COUNT_OF(shapes); i++) {
        float radius = i % 2 ? 0.5f : 0.0f;
        cas_vec3 origin = vec(1 - radius, 0, 0);
        assert_int_equal(cast(shapes[i / 2], origin, vec(-1, 0, 0), 1, radius).kind, CAS_HIT_NONE);
        assert_int_equal(cast(shapes[i / 2], origin, vec(0, 0, 1), 1, radius).kind, CAS_HIT_NONE);
        expect_surface(cast(shapes[i / 2], origin, vec(1, 0, 1), 1, radius), 0, vec(-1, 0, 0));
    }
}

TEST(a_far_origin_keeps_its_precision) {
    cas_shape shapes[] = {cas_shape_sphere(vec(0, 0, 0), 0.5f), cas_shape_capsule(vec(0, 0, -1), vec(0, 0, 1), 0.5f)};
    for (int32_t i = 0; i < COUNT_OF(shapes); i++) {
        cas_hit hit = cast(shapes[i], vec(-12000, 0.3f, 0), vec(1, 0, 0), INFINITY, 0);
        assert_near(hit.distance, 11999.6, 0.002);
        assert_vec3_near(hit.normal, vec(-0.8f, 0.6f, 0), TOLERANCE);
        assert_int_equal(cast(shapes[i], vec(-12000, 0.6f, 0), vec(1, 0, 0), INFINITY, 0).kind, CAS_HIT_NONE);
    }
}

TEST(a_hit_at_exactly_the_greatest_distance_counts) {
    cas_shape sphere = cas_shape_sphere(vec(5, 0, 0), 1);
    expect_surface(cast(sphere, vec(0, 0, 0), vec(1, 0, 0), 4, 0), 4, vec(-1, 0, 0));
    assert_int_equal(cast(sphere, vec(0, 0, 0), vec(1, 0, 0), 3.999f, 0).kind, CAS_HIT_NONE);
}

TEST(directions_and_rotations_may_have_any_length) {
    const float lengths[] = {1e-37f, 1e-7f, 3.0f, 1e18f, 3e38f};
    for (int32_t i = 0; i < COUNT_OF(lengths); i++) {
        cas_shape box = cas_shape_box(vec(5, 0, 0), vec(1, 1, 2), (cas_quat){0, lengths[i], 0, lengths[i]});
        expect_surface(cast(box, vec(0, 0, 0), vec(lengths[i], 0, 0), 9, 0), 3, vec(-1, 0, 0));
    }
}

static void expect_contact(const cas_shape *shape, const cas_ray *ray, cas_vec3 center, const cas_hit *hit) {
    float gap = signed_distance(shape, center);
    assert_near(v3_length(hit->normal), 1, 1e-6);
    assert_near(signed_distance(shape, hit->point), 0, TOLERANCE);
    assert_near(signed_distance(shape, v3_add(hit->point, hit->normal)), 1, TOLERANCE);
    assert_vec3_near(v3_step(hit->point, hit->normal, gap), center, TOLERANCE);
    if (hit->kind == CAS_HIT_INSIDE) {
        assert_near(hit->distance, 0, 0);
        assert_at_most(gap, ray->radius + TOLERANCE);
    } else {
        assert_near(gap, ray->radius, TOLERANCE);
        assert_at_most(v3_dot(hit->normal, ray->direction), TOLERANCE);
    }
}

TEST(random_casts_stop_where_the_distance_field_says) {
    uint64_t random = 1;
    int32_t counts[3] = {0};
    for (int32_t trial = 0; trial < 200000; trial++) {
        cas_shape shape = random_shape(&random, 1, 2);
        cas_ray ray = random_ray(&random, 3);
        cas_hit hit = cast(shape, ray.origin, ray.direction, ray.max_distance, ray.radius);
        cas_vec3 end = v3_step(ray.origin, ray.direction, minf(hit.distance, 20) / v3_length(ray.direction));
        counts[hit.kind]++;
        assert_at_most(hit.distance, ray.max_distance);
        if (hit.kind != CAS_HIT_INSIDE) {
            assert_at_least(least_distance_along(&shape, ray.origin, end), ray.radius - TOLERANCE);
        }
        if (hit.kind != CAS_HIT_NONE) {
            expect_contact(&shape, &ray, end, &hit);
        }
    }
    assert_at_least(mini(counts[CAS_HIT_NONE], mini(counts[CAS_HIT_SURFACE], counts[CAS_HIT_INSIDE])), 5000);
}

TEST(bad_input_is_refused_and_writes_nothing) {
    cas_shape shape = cas_shape_sphere(vec(0, 0, 0), 1);
    cas_ray ray = {.direction.x = 1};
    cas_hit hit = {.kind = 77};
    for (int32_t i = 0; i < COUNT_OF(bad_shapes); i++) {
        assert_int_equal(cas_shape_cast(&bad_shapes[i].shape, &ray, 0, &hit), bad_shapes[i].status);
    }
    for (int32_t i = 0; i < COUNT_OF(bad_rays); i++) {
        assert_int_equal(cas_shape_cast(&shape, &bad_rays[i].ray, 0, &hit), bad_rays[i].status);
    }
    assert_int_equal(cas_shape_cast(&shape, &ray, 2, &hit), CAS_ERROR_RANGE);
    assert_int_equal(cas_shape_cast(NULL, &ray, 0, &hit), CAS_ERROR_NULL);
    assert_int_equal(cas_shape_cast(&shape, NULL, 0, &hit), CAS_ERROR_NULL);
    assert_int_equal(cas_shape_cast(&shape, &ray, 0, NULL), CAS_ERROR_NULL);
    assert_int_equal(hit.kind, 77);
}

TEST(the_largest_and_smallest_values_give_finite_hits) {
    uint64_t random = 2;
    const float scales[] = {1e-30f, 1e-12f, 1.0f, 0.25f * CAS_MAX_LENGTH};
    for (int32_t trial = 0; trial < 40000; trial++) {
        cas_shape shape = random_shape(&random, scales[trial % 4], scales[trial / 4 % 4]);
        cas_ray ray = random_ray(&random, scales[trial / 16 % 4]);
        cas_hit hit = cast(shape, ray.origin, ray.direction, ray.max_distance, ray.radius * scales[trial / 64 % 4]);
        if (hit.kind != CAS_HIT_NONE) {
            assert_near(v3_length(hit.normal), 1, 1e-5);
            assert_at_most(hit.distance + v3_length(hit.point), 10.0f * CAS_MAX_LENGTH);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_ray_in_the_plane_of_a_face_hits),
        cmocka_unit_test(a_zero_in_the_direction_neither_adds_nor_hides_a_hit),
        cmocka_unit_test(a_ray_that_starts_inside_says_so_or_skips_the_shape),
        cmocka_unit_test(a_sweep_from_near_touch_hits_only_when_it_goes_in),
        cmocka_unit_test(a_cast_from_exact_touch_may_leave_or_slide),
        cmocka_unit_test(a_far_origin_keeps_its_precision),
        cmocka_unit_test(a_hit_at_exactly_the_greatest_distance_counts),
        cmocka_unit_test(directions_and_rotations_may_have_any_length),
        cmocka_unit_test(random_casts_stop_where_the_distance_field_says),
        cmocka_unit_test(bad_input_is_refused_and_writes_nothing),
        cmocka_unit_test(the_largest_and_smallest_values_give_finite_hits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
