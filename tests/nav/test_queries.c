// Questions about small scenes, whose answers follow from geometry.
#include "asking.h"

#include "base/random.h"

#include <stdlib.h>

TEST(a_path_round_a_wall_is_nearly_the_tangent_one) {
    yard *scene = yard_create(NULL, NULL);
    yard_add_box(scene, -10.0f, 19.0f, 30.0f, 21.0f);
    cas_nav *nav = make_nav(scene->world);
    const found_path *found = ask_path(nav, NULL, at(0, 0), at(0, 40));
    float shortest = 2.0f * hypotf(10.4f, 19.0f) + 2.0f;
    assert_int_equal(found->path.status, CAS_PATH_COMPLETE);
    assert_near(found->path.length, 1.01f * shortest, 0.012f * shortest);
    assert_at_most(found->path.corner_count, 6);
    assert_near(distance_between(found->corners[0], at(0, 0)), 0.0f, 0.0f);
    assert_near(distance_between(found->path.end, at(0, 40)), 0.0f, 0.0f);
    assert_at_least(least_room(scene, found), 0.4f);

    cas_path same;
    cas_vec3 two[3] = {[2] = {7, 7, 7}};
    assert_ok(cas_nav_find_path(nav, NULL, at(0, 0), at(0, 40), &same, two, 2));
    assert_memory_equal(&same, &found->path, sizeof same);
    assert_near(two[2].y, 7.0f, 0.0f);
    cas_nav_destroy(nav);
    yard_destroy(scene);
}

typedef enum gap_kind { BETWEEN_POSTS, DOORWAY, CORRIDOR, ELBOW, GAP_KINDS } gap_kind;

typedef struct frame {
    point origin;
    float angle;
} frame;

static cas_vec3 in_frame(frame own, float x, float z) {
    return at(own.origin.x + x * cosf(own.angle) - z * sinf(own.angle),
              own.origin.z + x * sinf(own.angle) + z * cosf(own.angle));
}

static void add_turned_box(yard *scene, frame own, float low_x, float low_z, float high_x, float high_z) {
    cas_vec3 center = in_frame(own, 0.5f * (low_x + high_x), 0.5f * (low_z + high_z));
    yard_add_block(scene, (block){.center = {center.x, center.z},
                                  .half = {0.5f * (high_x - low_x), 0.5f * (high_z - low_z)},
                                  .angle = own.angle});
}

// A room from z = -8 to 0, whose only way out is a gap at x = 0.
static void add_room_with_gap(yard *scene, frame own, gap_kind kind, float width) {
    float half = 0.5f * width;
    float jamb = kind == BETWEEN_POSTS ? half + 0.3f : half;
    float depth = kind >= CORRIDOR ? 3.0f : 0.05f;
    add_turned_box(scene, own, -6.2f, -8.0f, -6.0f, 0.0f);
    add_turned_box(scene, own, 6.0f, -8.0f, 6.2f, 0.0f);
    add_turned_box(scene, own, -6.2f, -8.2f, 6.2f, -8.0f);
    add_turned_box(scene, own, -6.2f, 0.0f, -jamb, kind == ELBOW ? depth + width : depth);
    add_turned_box(scene, own, jamb, 0.0f, 6.2f, depth);
    if (kind == ELBOW) {
        add_turned_box(scene, own, -6.2f, depth + width, 6.2f, depth + width + 0.1f);
    }
    for (int32_t side = -1; kind == BETWEEN_POSTS && side <= 1; side += 2) {
        cas_vec3 center = in_frame(own, (float)side * jamb, 0.0f);
        yard_add_block(scene, (block){.center = {center.x, center.z}, .radius = 0.3f});
    }
}

TEST(a_gap_of_2_1_radii_is_found_at_any_place_and_angle_and_one_of_2_is_not) {
    uint64_t random = 1;
    for (int32_t run = 0; run < test_trials(1200); run++) {
        frame own = {{random_between(&random, -30, 30), random_between(&random, -30, 30)},
                     run % 5 == 0 ? 0.0f : random_between(&random, -PI, PI)};
        bool fits = run % 3 != 0;
        yard *scene = yard_create(NULL, NULL);
        add_room_with_gap(scene, own, (gap_kind)(run % GAP_KINDS), 0.4f * (fits ? 2.1f : 2.0f));
        cas_nav *nav = make_nav(scene->world);
        const found_path *found = ask_path(nav, NULL, in_frame(own, -4, -4), in_frame(own, -4, 9));
        if (found->path.status != (fits ? CAS_PATH_COMPLETE : CAS_PATH_UNREACHABLE)) {
            fail_msg("run %d, of kind %d, has status %d", run, run % GAP_KINDS, found->path.status);
        }
        assert_at_least(least_room(scene, found), 0.4f);
        cas_nav_destroy(nav);
        yard_destroy(scene);
    }
}

TEST(every_path_through_rubble_can_be_walked_and_does_not_depend_on_earlier_questions) {
    uint64_t random = 2;
    for (int32_t run = 0; run < 12; run++) {
        yard *scene = yard_create(NULL, NULL);
        for (int32_t i = 0; i < 100 + 10 * run; i++) {
            point center = {random_between(&random, -20, 20), random_between(&random, -20, 20)};
            point half = {random_between(&random, 0.02f, 2.0f), random_between(&random, 0.02f, 0.8f)};
            yard_add_block(scene, i % 3 == 0 ? (block){.center = center, .radius = half.z}
                                             : (block){center, half, .angle = random_between(&random, 0, PI)});
        }
        cas_agent_def body = plain_agent();
        body.radius = random_between(&random, 0.2f, 0.6f);
        cas_nav *nav = make_nav(scene->world);
        for (int32_t trips = 0; trips < 15;) {
            cas_vec3 from = at(random_between(&random, -20, 20), random_between(&random, -20, 20));
            cas_vec3 to = at(random_between(&random, -20, 20), random_between(&random, -20, 20));
            if (yard_room(scene, from) > 1.03f * body.radius) {
                cas_nav *fresh = make_nav(scene->world);
                cas_path cold = ask_path(fresh, &body, from, to)->path;
                const found_path *warm = ask_path(nav, &body, from, to);
                assert_memory_equal(&cold, &warm->path, sizeof cold);
                assert_at_least(least_room(scene, warm), body.radius);
                cas_nav_destroy(fresh);
                trips++;
            }
        }
        cas_nav_destroy(nav);
        yard_destroy(scene);
    }
}

TEST(no_path_leads_through_a_thin_post_that_stands_inside_a_cell) {
    uint64_t random = 3;
    for (int32_t run = 0; run < 200; run++) {
        yard *scene = yard_create(NULL, NULL);
        point post = {random_between(&random, -0.5f, 0.5f), random_between(&random, -0.5f, 0.5f)};
        yard_add_block(scene, (block){.center = post, .radius = random_between(&random, 0.005f, 0.1f)});
        cas_nav *nav = make_nav(scene->world);
        assert_at_least(least_room(scene, ask_path(nav, NULL, at(post.x - 3, post.z - 3), at(post.x + 3, post.z + 3))),
                        0.4f);
        cas_nav_destroy(nav);
        yard_destroy(scene);
    }
}

TEST(a_path_to_a_sealed_room_or_out_of_one_ends_at_the_nearest_wall) {
    yard *scene = yard_create(NULL, NULL);
    yard_add_room(scene, -20.0f, -20.0f, 20.0f, 20.0f);
    cas_nav *nav = make_nav(scene->world);
    const found_path *found = ask_path(nav, NULL, at(-60, 3), at(15, 0));
    assert_int_equal(found->path.status, CAS_PATH_UNREACHABLE);
    assert_at_most(distance_between(found->path.end, at(20.6f, 0)), 0.9f);
    found = ask_path(nav, NULL, at(-15, 3), at(5, 900));
    assert_int_equal(found->path.status, CAS_PATH_UNREACHABLE);
    assert_near(found->path.end.z, 19.2f, 0.5f);
    cas_nav_destroy(nav);
    yard_destroy(scene);
}

TEST(a_path_that_is_too_long_for_one_answer_says_so_and_leads_on) {
    yard *scene = yard_create(NULL, NULL);
    yard_add_box(scene, -10.0f, 19.0f, 30.0f, 21.0f);
    cas_nav *nav = make_nav(scene->world);
    const found_path *found = ask_path(nav, NULL, at(0, 0), at(0, 1e6f));
    assert_int_equal(found->path.status, CAS_PATH_PARTIAL);
    assert_at_least(found->path.end.z, 6000.0f);
    assert_at_least(least_room(scene, found), 0.4f);
    cas_nav_destroy(nav);
    yard_destroy(scene);
}

TEST(the_nearest_place_to_stand_is_just_outside_whatever_covers_a_point) {
    yard *scene = yard_create(NULL, NULL);
    yard_add_box(scene, 0.0f, 0.0f, 30.0f, 40.0f);
    yard_add_box(scene, -9.0f, 0.0f, -0.5f, 40.0f); // The slit between them is too narrow.
    cas_nav *nav = make_nav(scene->world);
    const struct {
        cas_vec3 point;
        float distance;
    } cases[] = {{{50, 0, 5}, 0.0f}, {{30.1f, 0, 5}, 0.3f}, {{22, 0, 20}, 8.4f}, {{1, 0, 20}, 10.4f}};
    for (int32_t i = 0; i < COUNT_OF(cases); i++) {
        cas_vec3 nearest;
        int32_t found;
        assert_ok(cas_nav_find_nearest(nav, NULL, cases[i].point, INFINITY, &nearest, &found));
        assert_int_equal(found, 1);
        assert_near(distance_between(nearest, cases[i].point), cases[i].distance, 0.05f);
        assert_at_least(yard_room(scene, nearest), 0.4f);
        assert_ok(cas_nav_find_nearest(nav, NULL, cases[i].point, 0.9f * cases[i].distance, &nearest, &found));
        assert_int_equal(found, i == 0);
    }
    cas_nav_destroy(nav);
    yard_destroy(scene);
}

TEST(random_places_cover_what_can_be_reached_and_nothing_else) {
    yard *scene = yard_create(NULL, NULL);
    yard_add_room(scene, -3.0f, -3.0f, 3.0f, 3.0f);
    cas_nav *nav = make_nav(scene->world);
    const float radii[] = {6.0f, 500.0f};
    for (int32_t i = 0; i < COUNT_OF(radii); i++) {
        int32_t quarters[4] = {0};
        for (uint64_t seed = 0; seed < 60; seed++) {
            cas_vec3 places[2];
            int32_t found;
            assert_ok(cas_nav_find_random(nav, NULL, at(0, 0), radii[i], seed, &places[0], &found));
            assert_ok(cas_nav_find_random(nav, NULL, at(0, 0), radii[i], seed, &places[1], &found));
            assert_int_equal(found, 1);
            assert_memory_equal(&places[0], &places[1], sizeof *places);
            assert_at_most(fmaxf(fabsf(places->x), fabsf(places->z)), 2.4f);
            quarters[(places->x > 0.0f) + 2 * (places->z > 0.0f)]++;
        }
        for (int32_t quarter = 0; quarter < 4; quarter++) {
            assert_at_least(quarters[quarter], 6);
        }
    }
    cas_vec3 none;
    int32_t found;
    assert_ok(cas_nav_find_random(nav, NULL, at(2.9f, 0), 0.2f, 0, &none, &found));
    assert_int_equal(found, 0);
    cas_nav_destroy(nav);
    yard_destroy(scene);
}

TEST(a_drop_is_a_way_down_and_not_up) {
    yard *scene = yard_create(NULL, NULL);
    assert_ok(cas_collider_add(scene->world, NULL, cas_shape_aabb((cas_vec3){-30, -1, -30}, at(30, 30)), NULL));
    assert_ok(cas_collider_add(scene->world, NULL, cas_shape_aabb(at(-8, -8), (cas_vec3){8, 0.8f, 8}), NULL));
    assert_ok(cas_collider_add(scene->world, NULL, cas_shape_aabb(at(-3, 12), (cas_vec3){3, 3, 13}), NULL));
    cas_agent_def body = plain_agent();
    body.flags = CAS_AGENT_FOLLOW_GROUND;
    body.max_drop = 1.0f;
    cas_nav *nav = make_nav(scene->world);
    const cas_vec3 top = {0, 0.8f, 0};
    const found_path *found = ask_path(nav, &body, top, at(0, 20));
    assert_int_equal(found->path.status, CAS_PATH_COMPLETE);
    assert_near(found->corners[0].y, 0.8f, 0.001f);
    assert_near(found->path.end.y, 0.0f, 0.001f);
    assert_int_equal(ask_path(nav, &body, at(0, 20), top)->path.status, CAS_PATH_UNREACHABLE);
    cas_nav_destroy(nav);
    yard_destroy(scene);
}

TEST(every_vehicle_finds_the_way_up_a_ramp_that_has_a_floor_under_it) {
    for (int32_t run = 0; run < 20; run++) {
        int32_t steepness = run / 5;
        float angle = 0.2f + 0.1f * (float)steepness;
        float top = 20.0f * sinf(angle);
        float end = 20.0f * cosf(angle);
        yard *scene = yard_create(NULL, NULL);
        cas_vec3 center = {0, 0.5f * top - 0.1f * cosf(angle), 0.5f * end + 0.1f * sinf(angle)};
        const cas_shape level[] = {
            cas_shape_aabb((cas_vec3){-40, -1, -40}, at(40, 60)),
            cas_shape_box(center, (cas_vec3){8, 0.1f, 10}, (cas_quat){-sinf(0.5f * angle), 0, 0, cosf(0.5f * angle)}),
            cas_shape_aabb((cas_vec3){-8, top - 0.2f, end}, (cas_vec3){8, top, end + 16})};
        assert_ok(cas_world_add_colliders(scene->world, NULL, level, COUNT_OF(level), NULL));
        cas_agent_def body = vehicle_def((cas_vehicle)(run % 5));
        body.flags = CAS_AGENT_FOLLOW_GROUND;
        cas_nav *nav = make_nav(scene->world);
        const found_path *found = ask_path(nav, &body, at(20, 20), (cas_vec3){0, top, end + 8});
        assert_int_equal(found->path.status, CAS_PATH_COMPLETE);
        assert_near(found->path.end.y, top, 0.01f);
        cas_nav_destroy(nav);
        yard_destroy(scene);
    }
}

TEST(the_drawing_shows_the_tiles_that_were_prepared_and_no_link_through_a_wall) {
    yard *scene = yard_create(NULL, NULL);
    yard_add_box(scene, 0.0f, -3.0f, 0.1f, 4.0f);
    cas_nav *nav = make_nav(scene->world);
    assert_ok(cas_nav_prepare(nav, NULL, at(1, 1), at(15, 5)));
    assert_int_equal(nav_state(nav).tiles, 2);
    int32_t count;
    assert_ok(cas_nav_draw(nav, at(-99, -99), at(99, 99), NULL, 0, &count));
    cas_stroke *strokes = calloc((size_t)count, sizeof *strokes);
    assert_ok(cas_nav_draw(nav, at(-99, -99), at(99, 99), strokes, count, &count));
    int32_t kinds[CAS_STROKE_GRAPH + 1] = {0};
    for (const cas_stroke *one = strokes; one < strokes + count; one++) {
        kinds[one->kind]++;
        if (one->kind == CAS_STROKE_LATTICE) {
            assert_at_least(yard_room(scene, point_between(one->start, one->end, 0.5f)), 0.1f);
        }
    }
    assert_int_equal(kinds[CAS_STROKE_TILE], 8);
    assert_int_equal(kinds[CAS_STROKE_PORTAL], 16);
    assert_int_equal(kinds[CAS_STROKE_GRAPH], 2 * 8 * 7 / 2);
    assert_in_range(kinds[CAS_STROKE_LATTICE], 1000, 2 * 2 * 16 * 17);
    assert_ok(cas_nav_draw(nav, at(50, 50), at(99, 99), NULL, 0, &count));
    assert_int_equal(count, 0);
    free(strokes);
    cas_nav_destroy(nav);
    yard_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_path_round_a_wall_is_nearly_the_tangent_one),
        cmocka_unit_test(a_gap_of_2_1_radii_is_found_at_any_place_and_angle_and_one_of_2_is_not),
        cmocka_unit_test(every_path_through_rubble_can_be_walked_and_does_not_depend_on_earlier_questions),
        cmocka_unit_test(no_path_leads_through_a_thin_post_that_stands_inside_a_cell),
        cmocka_unit_test(a_path_to_a_sealed_room_or_out_of_one_ends_at_the_nearest_wall),
        cmocka_unit_test(a_path_that_is_too_long_for_one_answer_says_so_and_leads_on),
        cmocka_unit_test(the_nearest_place_to_stand_is_just_outside_whatever_covers_a_point),
        cmocka_unit_test(random_places_cover_what_can_be_reached_and_nothing_else),
        cmocka_unit_test(a_drop_is_a_way_down_and_not_up),
        cmocka_unit_test(every_vehicle_finds_the_way_up_a_ramp_that_has_a_floor_under_it),
        cmocka_unit_test(the_drawing_shows_the_tiles_that_were_prepared_and_no_link_through_a_wall),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
