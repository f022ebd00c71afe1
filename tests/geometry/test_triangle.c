// The tests on one triangle, against distances that are found by search.
#include "geometry/triangles.h"

#include "geometry/triangle_cast.h"

#define TOLERANCE 2e-4f

TEST(the_nearest_point_is_on_the_triangle_and_none_is_nearer) {
    uint64_t random = 1;
    for (int32_t trial = 0; trial < 50000; trial++) {
        cas_vec3 corners[3];
        random_triangle(&random, 1, 2, corners);
        cas_vec3 point = random_point(&random, -3, 3);
        triangle_face face = face_of(corners);
        cas_vec3 offset = d3_round(cas_offset_from_face(&face, d3_from(point)));
        assert_near(v3_length(offset), distance_to_triangle(corners, point), TOLERANCE);
        assert_at_most(distance_to_triangle(corners, v3_sub(point, offset)), TOLERANCE);
    }
}

// Whether a segment goes from one side of a triangle to the other, well within its edges.
static bool pierces(const cas_vec3 *corners, cas_vec3 start, cas_vec3 end) {
    cas_vec3 normal = v3_cross(v3_sub(corners[1], corners[0]), v3_sub(corners[2], corners[0]));
    float before = v3_dot(normal, v3_sub(start, corners[0]));
    float after = v3_dot(normal, v3_sub(end, corners[0]));
    if (minf(before, after) > -TOLERANCE || maxf(before, after) < TOLERANCE) {
        return false;
    }
    cas_vec3 crossing = v3_step(start, v3_sub(end, start), before / (before - after));
    bool within = distance_to_triangle(corners, crossing) < 0.5f * TOLERANCE;
    for (int32_t i = 0; i < 3; i++) {
        within = within && distance_to_segment(corners[i], corners[(i + 1) % 3], crossing) > TOLERANCE;
    }
    return within;
}

static void check_hit(const cas_vec3 *corners, const cas_ray *ray, float distance) {
    cas_hit hit = triangle_cast_hit(corners, ray, distance);
    cas_vec3 center = v3_step(ray->origin, ray->direction, hit.distance);
    float gap = distance_to_triangle(corners, center);
    assert_int_equal(hit.kind, distance < 0 ? CAS_HIT_INSIDE : CAS_HIT_SURFACE);
    assert_near(gap, ray->radius + minf(distance, 0), TOLERANCE);
    assert_near(v3_length(hit.normal), 1, 1e-6);
    assert_at_most(distance_to_triangle(corners, hit.point), TOLERANCE);
    assert_vec3_near(v3_step(hit.point, hit.normal, gap), center, 2 * TOLERANCE);
    assert_true(distance < 0 || v3_dot(hit.normal, ray->direction) < TOLERANCE);
}

TEST(a_cast_stops_where_it_first_touches) {
    uint64_t random = 2;
    int32_t hits = 0;
    for (int32_t trial = 0; trial < 30000; trial++) {
        cas_vec3 corners[3];
        random_triangle(&random, 1, 3, corners);
        cas_ray ray = random_ray(&random, 2);
        assert_ok(read_ray(&ray, &ray));
        float distance = triangle_cast_distance(corners, &ray);
        if (distance < FLT_MAX) {
            hits++;
            check_hit(corners, &ray, distance);
        }
        cas_vec3 end = v3_step(ray.origin, ray.direction, clampf(distance, 0, 12));
        if (distance > 0 && ray.radius > 0) {
            assert_at_least(segment_to_triangle(corners, ray.origin, end), ray.radius - TOLERANCE);
        } else if (distance > 0) {
            assert_false(pierces(corners, ray.origin, end));
        }
    }
    assert_in_range(hits, 3000, 27000);
}

// The least over the triangle, by a ternary search among the segments that run across it.
static float shape_to_triangle(const cas_shape *shape, const cas_vec3 *corners) {
    float range[] = {0, 1};
    float least[2];
    for (int32_t round = 0; round < 30; round++) {
        float shares[] = {(2 * range[0] + range[1]) / 3, (range[0] + 2 * range[1]) / 3};
        for (int32_t i = 0; i < 2; i++) {
            least[i] = least_distance_along(shape, v3_step(corners[0], v3_sub(corners[1], corners[0]), shares[i]),
                                            v3_step(corners[0], v3_sub(corners[2], corners[0]), shares[i]));
        }
        range[least[0] < least[1]] = shares[least[0] < least[1]];
    }
    return least[0];
}

TEST(a_triangle_touches_the_shapes_that_are_at_no_distance) {
    uint64_t random = 3;
    int32_t counts[2] = {0};
    for (int32_t trial = 0; trial < 2000; trial++) {
        cas_vec3 corners[3];
        random_triangle(&random, 1, 2, corners);
        cas_shape shape = random_shape(&random, 1, 1.5f);
        solid body = cas_solid_of(&shape);
        float gap = shape_to_triangle(&shape, corners);
        if (fabsf(gap) > 10 * TOLERANCE) {
            assert_int_equal(cas_triangle_touches_shape(corners, &shape, &body), gap < 0);
            counts[gap < 0]++;
        }
    }
    assert_at_least(mini(counts[0], counts[1]), 400);
}

// In a third of the trials both are in one plane.
TEST(two_triangles_touch_if_an_edge_of_one_reaches_the_other) {
    uint64_t random = 4;
    int32_t counts[2] = {0};
    for (int32_t trial = 0; trial < 4000; trial++) {
        cas_vec3 pair[2][3];
        random_triangle(&random, 0.5f, 2, pair[0]);
        random_triangle(&random, 0.5f, 2, pair[1]);
        for (int32_t i = 0; i < 6 && trial % 3 == 0; i++) {
            pair[i / 3][i % 3].y = 1;
        }
        float gap = FLT_MAX;
        for (int32_t i = 0; i < 6; i++) {
            gap = minf(gap, segment_to_triangle(pair[1 - i / 3], pair[i / 3][i % 3], pair[i / 3][(i + 1) % 3]));
        }
        if (gap > TOLERANCE || gap < 1e-6f) {
            assert_int_equal(cas_triangles_touch(pair[0], pair[1]), gap < TOLERANCE);
            counts[gap < TOLERANCE]++;
        }
    }
    assert_at_least(mini(counts[0], counts[1]), 800);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_nearest_point_is_on_the_triangle_and_none_is_nearer),
                                       cmocka_unit_test(a_cast_stops_where_it_first_touches),
                                       cmocka_unit_test(a_triangle_touches_the_shapes_that_are_at_no_distance),
                                       cmocka_unit_test(two_triangles_touch_if_an_edge_of_one_reaches_the_other)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
