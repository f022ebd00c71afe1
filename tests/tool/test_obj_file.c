// Reading meshes from OBJ files.
#include "base/random.h"
#include "scenes.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>

#define SQUARE "v 0 0 0\nv 2 0 0\nv 2 0 -2\nv 0 0 -2\n"

static obj_mesh parse(const char *text) {
    obj_mesh mesh;
    tool_problem problem;
    if (!obj_parse("m.obj", text, strlen(text), &mesh, &problem)) {
        fail_msg("%s", problem.message);
    }
    return mesh;
}

// Triangles that overlap or stick out of their face add to it.
static double area_of(const char *text) {
    obj_mesh mesh = parse(text);
    double area = 0;
    for (const uint32_t *index = mesh.indices; index < mesh.indices + 3 * mesh.triangle_count; index += 3) {
        scene_point a = mesh.vertices[index[0]];
        scene_point b = mesh.vertices[index[1]];
        scene_point c = mesh.vertices[index[2]];
        scene_point u = {b.x - a.x, b.y - a.y, b.z - a.z};
        scene_point v = {c.x - a.x, c.y - a.y, c.z - a.z};
        area += hypot(hypot(u.y * v.z - u.z * v.y, u.z * v.x - u.x * v.z), u.x * v.y - u.y * v.x) / 2;
    }
    obj_free(&mesh);
    return area;
}

TEST(y_becomes_the_height_and_far_coordinates_keep_their_digits) {
    obj_mesh mesh = parse("v 7000.000001 2.5e-1 -3\nv 0 0 0\nv 1 0 0\nf 1 2 3");
    assert_near(mesh.vertices[0].x - 7000, 1e-6, 1e-9);
    assert_near(mesh.vertices[0].y, 3, 0);
    assert_near(mesh.vertices[0].z, 0.25, 1e-12);
    obj_free(&mesh);
}

TEST(a_square_is_read_however_an_exporter_writes_it) {
    static const char *const texts[] = {
        "mtllib gone.mtl\no Floor\n" SQUARE "vt 0 0\nvn 0 1 0\ns 0\nusemtl Stone\nf 1/1/1 2/1/1 3/1/1 4/1/1\n",
        SQUARE "g left\nf 1//1 2//1 3//1\ng right side\nf 1/1 3/1 4/1\nl 1 2\np 1\n",
        "v 9 9 9\n" SQUARE "f -4 -3 -2 -1\nv 9 9 9\n",
        ("f 1 2 3 4\n" SQUARE),
        "\xef\xbb\xbfv 0 0 0\r\nv 2 0 0\r\nv 2 0 -2\r\nv 0 0 -2\r\no Caf\xc3\xa9\r\nf 1 2 3 4\r\n",
        "o Caf\xe9\rv 0 0 0\rv 2 0 0\rv 2 0 -2\rv 0 0 -2\rf 1 2 3 4",
        "  v\t0 0 0 1\nv +2. 0 0 0.5 0.5 0.5\nv .2E+1 0 -2# far\nv 0 0 -2\n# C:\\\nf 1 2 \\\n 3 4 # all \n",
        "v 0,5 0,0 0,0\nv 2,5 0,0 0,0\nv 2,5 0,0 -2,0\nv 0,5 0,0 -2,0\nf 1 2 3 4\n",
    };
    for (int32_t i = 0; i < COUNT_OF(texts); i++) {
        assert_near(area_of(texts[i]), 4, 1e-9);
    }
}

TEST(a_locale_with_decimal_commas_changes_nothing) {
    if (!setlocale(LC_ALL, "de_DE")) {
        skip();
    }
    double area = area_of("v 0 0 0\nv 1.5 0 0\nv 0 0.5 0\nf 1 2 3\n");
    (void)setlocale(LC_ALL, "C");
    assert_near(area, 0.375, 1e-9);
}

TEST(a_floor_that_runs_round_a_stairwell_leaves_it_open) {
    assert_near(area_of("v 0 0 0\nv 6 0 0\nv 6 0 6\nv 0 0 6\nv 2 0 2\nv 2 0 4\nv 4 0 4\nv 4 0 2\nv 3 0 0\n"
                        "f 1 9 2 3 4 1 5 6 7 8 5\n"),
                36 - 4, 1e-9);
}

TEST(concave_faces_keep_their_area_either_way_round_and_in_any_plane) {
    uint64_t random = 1;
    for (int32_t trial = 0; trial < 300; trial++) {
        int32_t count = 4 + trial % 40;
        double angle = (trial % 2 ? 360 : -360) * SCENE_DEGREE / count;
        double tilt = trial * 15 * SCENE_DEGREE;
        double radii[44];
        char text[TEXT_SIZE];
        int size = 0;
        for (int32_t i = 0; i < count; i++) {
            radii[i] = (double)random_between(&random, 0.2f, 9);
            double side = radii[i] * sin(i * angle);
            size += sprintf(text + size, "v %.9f %.9f %.9f\n", radii[i] * cos(i * angle), side * sin(tilt),
                            side * cos(tilt));
        }
        double area = 0;
        for (int32_t i = 0; i < count; i++) {
            area += radii[i] * radii[(i + 1) % count] * fabs(sin(angle)) / 2;
            size += sprintf(text + size, "%s %d", i == 0 ? "f" : "", i + 1);
        }
        assert_near(area_of(text), area, 1e-5);
    }
}

TEST(a_bad_file_gets_its_line_and_cause) {
    static const char *const cases[][2] = {
        {"", "m.obj: has no faces"},
        {SQUARE "l 1 2\n", "m.obj: has no faces"},
        {"v 0 0 0\r\nv 1 2", "m.obj: line 2: a vertex needs three numbers"},
        {"v 0 \\\n0 0\nv 1 nan 2\n", "line 3: `nan` is not a number"},
        {"v 1.#QNAN 0 0\n", "line 1: `1.#QNAN` is not a number"},
        {"v 1.2.3 0 0\n", "line 1: `1.2.3` is not a number"},
        {"v 0 1e999 0\n", "line 1: `1e999` is beyond the limit of 10000000"},
        {SQUARE "f 1 2\n", "line 5: a face has from 3 to 2000 corners, not 2"},
        {SQUARE "f 0 1 2\n", "line 5: `0` is not the number of a vertex"},
        {SQUARE "f 1 2 3x\n", "line 5: `3x` is not the number of a vertex"},
        {SQUARE "f 1 2 4294967299\n", "line 5: `4294967299` is not the number of a vertex"},
        {SQUARE "f 1 2 -5\n", "line 5: `-5` counts back past the first vertex"},
        {SQUARE "\nf 1 2 5\nf 1 2 3\n", "line 6: there is no vertex 5; the file has 4"},
    };
    for (int32_t i = 0; i < COUNT_OF(cases); i++) {
        obj_mesh mesh;
        tool_problem problem;
        assert_false(obj_parse("m.obj", cases[i][0], strlen(cases[i][0]), &mesh, &problem));
        assert_refusal(&problem, cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(y_becomes_the_height_and_far_coordinates_keep_their_digits),
        cmocka_unit_test(a_square_is_read_however_an_exporter_writes_it),
        cmocka_unit_test(a_locale_with_decimal_commas_changes_nothing),
        cmocka_unit_test(a_floor_that_runs_round_a_stairwell_leaves_it_open),
        cmocka_unit_test(concave_faces_keep_their_area_either_way_round_and_in_any_plane),
        cmocka_unit_test(a_bad_file_gets_its_line_and_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
