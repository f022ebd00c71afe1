// What meshes are: surfaces that no ray slips through, heightfields, and polygons that are solid.
#include "world/meshes.h"

#define TOLERANCE 1e-3f

enum { CUBE_CELLS = 6, MOST_POINTS = 60 };

static cas_vec3 turn_axes(cas_vec3 point, int32_t turns) {
    for (; turns > 0; turns--) {
        point = vec(point.z, point.x, point.y);
    }
    return point;
}

// A closed cube from -1 to 1. Each face has another number of cells, so its edges are all T-junctions. A third of the
// triangles are wound the other way, and half have no area.
static cas_mesh *make_dirty_cube(void) {
    static cas_vec3 corners[6 * 12 * 4 * CUBE_CELLS * CUBE_CELLS];
    static const int32_t in_next_column[12] = {0, 1, 1, 0, 1, 0, 0, 1, 1, 0, 0, 0};
    static const int32_t in_next_row[12] = {0, 0, 1, 0, 1, 1, 0, 1, 1, 0, 0, 0};
    int32_t count = 0;
    for (int32_t face = 0; face < 6; face++) {
        int32_t cells = CUBE_CELLS + face;
        for (int32_t i = 0; i < 12 * cells * cells; i++) {
            int32_t column = i / 12 % cells + in_next_column[i % 12];
            int32_t row = i / 12 / cells + in_next_row[i % 12];
            cas_vec3 point = vec(2.0f * (float)column / (float)cells - 1, 2.0f * (float)row / (float)cells - 1,
                                 face % 2 ? 1.0f : -1.0f);
            corners[count++] = turn_axes(point, face / 2);
        }
    }
    for (int32_t first = 0; first < count; first += 9) {
        cas_vec3 swapped = corners[first];
        corners[first] = corners[first + 1];
        corners[first + 1] = swapped;
    }
    return make_mesh(NULL, corners, count / 3);
}

TEST(no_ray_leaves_a_closed_mesh_by_an_edge_a_corner_or_a_t_junction) {
    cas_mesh *mesh = make_dirty_cube();
    uint64_t random = 1;
    for (int32_t placing = 0; placing < 40; placing++) {
        cas_world *world = make_world(NULL, 0);
        cas_transform transform = random_transform(&random, placing % 2 ? 2.0f : 1000.0f);
        cas_collider_id id = place(world, mesh, transform);
        for (int32_t trial = 0; trial < 4000; trial++) {
            cas_vec3 corners[3];
            assert_ok(cas_collider_get_triangle(world, id, random_below(&random, count_triangles(world, id)), corners));
            cas_vec3 edge = v3_sub(corners[1 + trial / 2 % 2], corners[0]);
            cas_vec3 aim = v3_step(corners[0], edge, trial % 2 ? random_between(&random, 0, 1) : 0);
            cas_vec3 origin = v3_add(transform.position, random_point(&random, -0.01f, 0.01f));
            cas_triangle_hit hit = cast_ray(world, (cas_ray){origin, v3_sub(aim, origin), INFINITY, 0}, 0);
            assert_int_equal(hit.hit.kind, CAS_HIT_SURFACE);
            assert_vec3_near(hit.hit.point, aim, placing % 2 ? TOLERANCE : 0.05f);
        }
        cas_world_destroy(world);
    }
    cas_mesh_destroy(mesh);
}

TEST(a_mesh_is_scaled_then_rotated_then_moved_and_has_no_inside) {
    const cas_vec3 corners[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    cas_mesh *mesh = make_mesh(NULL, corners, 1);
    cas_mesh *cube = make_dirty_cube();
    cas_world *world = make_world(NULL, 0);
    cas_collider_id id = place(world, mesh, (cas_transform){{10, 20, 30}, {0, 0, 2, 2}, {2, -3, 4}});
    cas_vec3 placed[3];
    assert_ok(cas_collider_get_triangle(world, id, 0, placed));
    assert_vec3_near(placed[0], vec(10, 22, 30), 1e-5);
    assert_vec3_near(placed[1], vec(13, 20, 30), 1e-5);
    assert_vec3_near(placed[2], vec(10, 20, 34), 1e-5);

    place(world, cube, cas_transform_at(vec(0, 0, 0)));
    cas_shape within = cas_shape_sphere(vec(0, 0, 0), 0.9f);
    int32_t count;
    assert_ok(cas_world_find_overlaps(world, &within, NULL, NULL, 0, &count));
    assert_int_equal(count, 0);
    cas_world_destroy(world);
    cas_mesh_destroy(mesh);
    cas_mesh_destroy(cube);
}

TEST(a_ball_that_rests_on_a_floor_rolls_over_its_seams) {
    cas_mesh *mesh = make_dirty_cube();
    cas_world *world = make_world(NULL, 0);
    place(world, mesh, cas_transform_at(vec(0, 0, 0)));
    uint64_t random = 2;
    for (int32_t trial = 0; trial < 500; trial++) {
        cas_vec3 start = random_point(&random, -1, 1);
        cas_ray ray = {{start.x, 1.25f, start.z}, {start.y, 0, 0.3f}, 5, 0.25f};
        assert_int_equal(cast_ray(world, ray, 0).hit.kind, CAS_HIT_NONE);
        ray.direction.y = -0.01f;
        assert_near(cast_ray(world, ray, 0).hit.distance, 0, 0);
    }
    cas_ray from_floor = {{0.1f, 1, 0.2f}, {0, -1, 0}, 5, 0};
    assert_near(cast_ray(world, from_floor, 0).hit.distance, 0, 0);
    assert_near(cast_ray(world, from_floor, CAS_CAST_SKIP_INSIDE).hit.distance, 2, 0);
    cas_world_destroy(world);
    cas_mesh_destroy(mesh);
}

// From x, the other level axis and a height.
static cas_vec3 upright(int32_t axes, float x, float y, float height) {
    return axes <= CAS_AXES_Y_UP_LEFT_HANDED ? vec(x, height, y) : vec(x, y, height);
}

TEST(a_heightfield_has_its_heights_and_numbers_its_triangles_by_cell) {
    enum { COLUMNS = 9, ROWS = 6 };
    uint64_t random = 3;
    float heights[ROWS][COLUMNS];
    for (int32_t i = 0; i < ROWS * COLUMNS; i++) {
        heights[i / COLUMNS][i % COLUMNS] = random_between(&random, -2, 2);
    }
    for (int32_t axes = 0; axes < 4; axes++) {
        cas_heightfield_def def = {sizeof def, axes, NULL, (const float *)(void *)heights, COLUMNS, ROWS, 2, 0.5f};
        cas_mesh *mesh;
        assert_ok(cas_mesh_create_heightfield(&def, &mesh, NULL));
        cas_world *world = make_world(NULL, axes);
        assert_int_equal(count_triangles(world, place(world, mesh, cas_transform_at(vec(0, 0, 0)))), 80);
        for (int32_t trial = 0; trial < 500; trial++) {
            int32_t column = random_below(&random, COLUMNS - 1);
            int32_t row = random_below(&random, ROWS - 1);
            float u = random_between(&random, 0.01f, 0.99f);
            float v = random_between(&random, 0.01f, 0.99f);
            float third = u > v ? heights[row][column + 1] : heights[row + 1][column];
            float height = (1 - maxf(u, v)) * heights[row][column] + fabsf(u - v) * third +
                           minf(u, v) * heights[row + 1][column + 1];
            cas_vec3 above = upright(axes, 2 * ((float)column + u), 0.5f * ((float)row + v), 10);
            cas_triangle_hit hit = cast_ray(world, (cas_ray){above, upright(axes, 0, 0, -1), 20, 0}, 0);
            assert_near(hit.hit.distance, 10 - height, TOLERANCE);
            assert_int_equal(hit.triangle, 2 * (row * (COLUMNS - 1) + column) + (u < v));
        }
        cas_world_destroy(world);
        cas_mesh_destroy(mesh);
    }
}

// A placed polygon, 2 high, whose signed distance is known.
typedef struct prism {
    vec2 points[MOST_POINTS];
    int32_t count;
    int32_t axes;
    cas_transform transform;
} prism;

// A spiky star, or a comb on whole numbers that has points in the middle of its edges. Some repeat their first point.
static void random_outline(uint64_t *random, prism *shape) {
    bool is_comb = random_below(random, 2);
    float mirror = random_below(random, 2) ? 1.0f : -1.0f;
    shape->count = 6 + 2 * random_below(random, MOST_POINTS / 2 - 4);
    float tooth = 0;
    for (int32_t i = 0; i < shape->count; i++) {
        float angle = 2 * CAS_PI * (float)i / (float)shape->count;
        float radius = random_between(random, 0.5f, 6);
        tooth = i % 2 ? tooth : (float)(1 + random_below(random, 3));
        int32_t step = (i + 1) / 2;
        vec2 on_comb =
            i < shape->count - 2 ? (vec2){(float)step - 5, tooth} : (vec2){(float)(i % 2 ? 0 : step) - 5, -1};
        shape->points[i] = is_comb ? on_comb : (vec2){radius * cosf(angle), radius * sinf(angle)};
        shape->points[i].y *= mirror;
    }
    shape->points[shape->count] = shape->points[0];
    shape->count += random_below(random, 2);
}

static float distance_to_prism(const prism *shape, cas_vec3 point) {
    cas_quat turn = shape->transform.rotation;
    cas_vec3 scale = shape->transform.scale;
    point = rotate((cas_quat){turn.x, turn.y, turn.z, -turn.w}, v3_sub(point, shape->transform.position));
    point = vec(point.x / scale.x, point.y / scale.y, point.z / scale.z);
    point = upright(shape->axes, point.x, point.y, point.z);
    float aside = distance_to_outline(shape->points, shape->count, (vec2){point.x, point.y});
    float above = fabsf(point.z - 1) - 1;
    return fabsf(scale.x) * (aside > 0 && above > 0 ? v2_length((vec2){aside, above}) : maxf(aside, above));
}

static void check_point(const cas_world *world, const prism *shape, cas_vec3 point) {
    float expected = distance_to_prism(shape, point);
    cas_neighbor nearest;
    int32_t count;
    assert_ok(cas_world_find_nearest(world, point, INFINITY, NULL, &nearest, 1, &count));
    assert_near(nearest.distance, maxf(expected, 0), TOLERANCE);
    cas_shape ball = cas_shape_sphere(point, 0.1f);
    assert_ok(cas_world_find_overlaps(world, &ball, NULL, NULL, 0, &count));
    assert_true(count == (expected < 0.1f) || fabsf(expected - 0.1f) < TOLERANCE);
}

static void check_cast(const cas_world *world, const prism *shape, cas_ray ray) {
    float start = distance_to_prism(shape, ray.origin);
    cas_hit hit = cast_ray(world, ray, 0).hit;
    if (start < ray.radius - TOLERANCE) {
        assert_int_equal(hit.kind, CAS_HIT_INSIDE);
        assert_vec3_near(v3_step(ray.origin, hit.normal, -start), hit.point, TOLERANCE);
        assert_near(distance_to_prism(shape, hit.point), 0, TOLERANCE);
        assert_int_equal(cast_ray(world, ray, CAS_CAST_SKIP_INSIDE).hit.kind, CAS_HIT_NONE);
        return;
    }
    cas_vec3 along = v3_scale(ray.direction, 1 / v3_length(ray.direction));
    for (int32_t i = 0; i <= 20; i++) {
        float gap = distance_to_prism(shape, v3_step(ray.origin, along, minf(hit.distance, 12) * (float)i / 20));
        assert_at_least(gap, ray.radius - TOLERANCE);
        assert_true(i < 20 || hit.kind == CAS_HIT_NONE || hit.distance > 12 || gap < ray.radius + TOLERANCE);
    }
}

TEST(a_polygon_is_solid_however_it_is_wound_or_placed) {
    uint64_t random = 4;
    int32_t inside = 0;
    for (int32_t trial = 0; trial < 120; trial++) {
        prism shape = {.axes = trial % 4, .transform = random_transform(&random, 1)};
        float scale = shape.transform.scale.x;
        shape.transform.scale = vec(scale, shape.transform.scale.y < 0 ? -scale : scale, scale);
        random_outline(&random, &shape);
        cas_mesh *mesh = make_polygon(shape.axes, shape.points, shape.count);
        cas_world *world = make_world(NULL, shape.axes);
        place(world, mesh, shape.transform);
        for (int32_t i = 0; i < 150; i++) {
            cas_ray ray = random_ray(&random, 3);
            check_point(world, &shape, ray.origin);
            check_cast(world, &shape, ray);
            inside += distance_to_prism(&shape, ray.origin) < -0.1f;
        }
        cas_world_destroy(world);
        cas_mesh_destroy(mesh);
    }
    assert_at_least(inside, 1000);
}

static int32_t count_pairs(cas_world *world) {
    int32_t count;
    assert_ok(cas_world_find_pairs(world, 1, NULL, 0, &count));
    return count;
}

// The polygon is a U. The loose mesh has one triangle that is far off.
TEST(what_is_wholly_inside_a_polygon_pairs_with_it_and_what_is_in_its_bay_does_not) {
    const vec2 outline[] = {{0, 0}, {9, 0}, {9, 9}, {6, 9}, {6, 3}, {3, 3}, {3, 9}, {0, 9}};
    const cas_vec3 loose[] = {{90, 0, 0}, {91, 0, 0}, {90, 1, 0}, {0, 0, 0}, {1, 0, 0}, {0, 1, 0}};
    cas_mesh *solid = make_polygon(0, outline, COUNT_OF(outline));
    cas_mesh *surface = make_mesh(NULL, loose, 2);
    for (int32_t trial = 0; trial < 12; trial++) {
        bool in_bay = trial % 2;
        bool comes_first = trial / 2 % 2;
        cas_transform small = {{in_bay ? 4.0f : 7.0f, 1, 6}, {0, 0, 0, 1}, {0.1f, 0.1f, 0.1f}};
        cas_world *world = make_world(NULL, 0);
        for (int32_t turn = 0; turn < 2; turn++) {
            if (turn == comes_first) {
                place(world, solid, cas_transform_at(vec(0, 0, 0)));
            } else if (trial < 4) {
                add(world, cas_shape_box(small.position, small.scale, small.rotation));
            } else {
                place(world, trial < 8 ? solid : surface, small);
            }
        }
        assert_int_equal(count_pairs(world), !in_bay);
        cas_world_destroy(world);
    }
    cas_mesh_destroy(solid);
    cas_mesh_destroy(surface);
}

TEST(a_ray_in_the_plane_of_a_2d_game_names_the_edge_that_it_hits) {
    const vec2 outline[] = {{0, 0}, {4, 0}, {4, 4}, {0, 4}};
    cas_mesh *mesh = make_polygon(CAS_AXES_Z_UP_LEFT_HANDED, outline, 4);
    cas_world *world = make_world(NULL, CAS_AXES_Z_UP_LEFT_HANDED);
    place(world, mesh, cas_transform_at(vec(0, 0, 0)));
    cas_triangle_hit hit = cast_ray(world, (cas_ray){{7, 1, 0}, {-1, 0, 0}, 9, 0}, 0);
    assert_near(hit.hit.distance, 3, 0);
    assert_int_equal(hit.triangle / 2, 1);
    assert_vec3_near(hit.hit.normal, vec(1, 0, 0), 0);
    assert_int_equal(cast_ray(world, (cas_ray){{4, 1, 1}, {-1, 0, 0}, 9, 0}, 0).hit.kind, CAS_HIT_SURFACE);
    assert_int_equal(cast_ray(world, (cas_ray){{4, 1, 1}, {1, 0, 0}, 9, 0}, 0).hit.kind, CAS_HIT_NONE);
    cas_world_destroy(world);
    cas_mesh_destroy(mesh);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_ray_leaves_a_closed_mesh_by_an_edge_a_corner_or_a_t_junction),
        cmocka_unit_test(a_mesh_is_scaled_then_rotated_then_moved_and_has_no_inside),
        cmocka_unit_test(a_ball_that_rests_on_a_floor_rolls_over_its_seams),
        cmocka_unit_test(a_heightfield_has_its_heights_and_numbers_its_triangles_by_cell),
        cmocka_unit_test(a_polygon_is_solid_however_it_is_wound_or_placed),
        cmocka_unit_test(what_is_wholly_inside_a_polygon_pairs_with_it_and_what_is_in_its_bay_does_not),
        cmocka_unit_test(a_ray_in_the_plane_of_a_2d_game_names_the_edge_that_it_hits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
