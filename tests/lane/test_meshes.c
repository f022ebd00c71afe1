// Runners among mesh colliders, which they see as many small footprints.
#include "race.h"

#include "base/maths.h"

#include <cas/mesh.h>

#include <string.h>

enum { SIDES = 200 };

// An upright drum, as a surface of many thin triangles with a lid.
static cas_mesh *make_drum(float radius, float height) {
    static cas_vec3 corners[SIDES][9];
    for (int32_t i = 0; i < SIDES; i++) {
        vec2 a = v2_scale(cas_direction_of(2.0f * CAS_PI * (float)i / SIDES), radius);
        vec2 b = v2_scale(cas_direction_of(2.0f * CAS_PI * (float)(i + 1) / SIDES), radius);
        const cas_vec3 side[] = {{a.x, 0, a.y},      {b.x, 0, b.y},      {a.x, height, a.y},
                                 {b.x, 0, b.y},      {b.x, height, b.y}, {a.x, height, a.y},
                                 {a.x, height, a.y}, {b.x, height, b.y}, {0, height, 0}};
        memcpy(corners[i], side, sizeof side);
    }
    cas_mesh_def def;
    cas_mesh *mesh;
    assert_ok(cas_mesh_def_init(&def, sizeof def));
    def.vertices = corners;
    def.vertex_count = 9 * SIDES;
    def.triangle_count = 3 * SIDES;
    assert_ok(cas_mesh_create(&def, &mesh, NULL));
    return mesh;
}

static cas_vec3 place_at(const race *run, float lane, double distance) {
    cas_pose pose;
    assert_ok(cas_track_get_pose(run->track, lane, distance, &pose));
    return pose.position;
}

static cas_collider_id put(race *run, const cas_mesh *mesh, cas_vec3 place) {
    cas_collider_id id;
    assert_ok(cas_collider_add_mesh(run->world, NULL, mesh, cas_transform_at(place), &id));
    return id;
}

static void expect_clear_of_drum(const race *run, cas_vec3 place, float radius, float height) {
    for (const racer *who = run->racers; who < run->racers + run->racer_count; who++) {
        cas_vec3 way = v3_sub(who->state.position, place);
        assert_true(way.y >= height || hypotf(way.x, way.z) >= radius + who->def.radius - 1e-3f);
    }
}

TEST(runners_weave_between_mesh_obstacles_as_fast_as_between_any) {
    race *run = race_straight(3);
    cas_mesh *drum = make_drum(1.2f, 3.0f);
    for (int32_t row = 0; row < 12; row++) {
        put(run, drum, place_at(run, (float)(row % 3), 30.0 + 12.0 * row));
    }
    for (int32_t lane = 0; lane < 3; lane++) {
        add_at_speed(run, NULL, lane, -10.0 * lane);
    }
    while (run->time < 20.0f) {
        race_step(run, STEP);
        for (int32_t row = 0; row < 12; row++) {
            expect_clear_of_drum(run, place_at(run, (float)(row % 3), 30.0 + 12.0 * row), 1.2f, 3.0f);
        }
    }
    expect_clean_past(run, 179.0);
    cas_mesh_destroy(drum);
}

TEST(a_mesh_hurdle_is_jumped_and_a_higher_one_blocks) {
    race *run = race_straight(1);
    cas_mesh *drums[] = {make_drum(0.8f, 0.8f), make_drum(0.8f, 1.6f)};
    cas_runner_def def = athlete_def(10.0f, 0);
    const racer *who = add_racer(run, &def, 0, 0.0);
    put(run, drums[0], place_at(run, 0.0f, 30.0));
    put(run, drums[1], place_at(run, 0.0f, 70.0));
    while (run->time < 12.0f) {
        race_step(run, STEP);
        expect_clear_of_drum(run, place_at(run, 0.0f, 30.0), 0.8f, 0.8f);
        expect_clear_of_drum(run, place_at(run, 0.0f, 70.0), 0.8f, 1.6f);
    }
    assert_int_equal(who->events[CAS_RUNNER_EVENT_MOVE_ENDED], 1);
    assert_int_equal(who->state.activity, CAS_ACTIVITY_BLOCKED);
    expect_clean_past(run, 60.0);
    cas_mesh_destroy(drums[0]);
    cas_mesh_destroy(drums[1]);
}

TEST(a_moving_mesh_is_followed_as_one_obstacle) {
    race *run = race_straight(1);
    cas_mesh *drum = make_drum(1.2f, 2.0f);
    cas_runner_def def = runner_def(25.0f, 0);
    def.mover_brake = def.max_brake;
    const racer *who = add_racer(run, &def, 0, 0.0);
    cas_vec3 place = {0.0f, 0.0f, 10.0f};
    cas_collider_id id = put(run, drum, place);
    while (run->time < 15.0f) {
        assert_ok(cas_collider_move_mesh(run->world, id, cas_transform_at(place), (cas_vec3){0.0f, 0.0f, 15.0f}));
        race_step(run, STEP);
        place.z += 15.0f * STEP;
    }
    assert_int_equal(who->state.cause, CAS_CAUSE_MOVER);
    assert_near((double)place.z - who->state.distance, 1.2 + 0.75 + 1.5, 0.3);
    expect_clean_past(run, 200.0);
    cas_mesh_destroy(drum);
}

// The road of a closed track, two triangles to each metre or so.
static cas_mesh *make_road(const race *run, double length) {
    enum { PIECES = 400 };
    static cas_vec3 corners[PIECES][6];
    for (int32_t i = 0; i < PIECES; i++) {
        cas_vec3 a = place_at(run, -0.5f, length * i / PIECES);
        cas_vec3 b = place_at(run, 2.5f, length * i / PIECES);
        cas_vec3 c = place_at(run, -0.5f, length * (i + 1) / PIECES);
        cas_vec3 d = place_at(run, 2.5f, length * (i + 1) / PIECES);
        memcpy(corners[i], (cas_vec3[]){a, b, c, b, d, c}, sizeof *corners);
    }
    cas_mesh_def def;
    cas_mesh *mesh;
    assert_ok(cas_mesh_def_init(&def, sizeof def));
    def.vertices = corners;
    def.vertex_count = 6 * PIECES;
    def.triangle_count = 2 * PIECES;
    assert_ok(cas_mesh_create(&def, &mesh, NULL));
    return mesh;
}

TEST(a_mesh_road_that_climbs_is_no_obstacle_and_hurdles_on_it_still_are) {
    for (int32_t i = 0; i < 3; i++) {
        cas_vec3 points[100];
        cas_track_def track = track_def(3);
        make_circuit(&track, points, COUNT_OF(points), 60.0f, 4.0f);
        track.smoothing = i == 0 ? 0.0f : 6.0f;
        race *run = race_create((race_options){.track = &track});
        double length;
        assert_ok(cas_track_get_length(run->track, &length));
        cas_mesh *road = make_road(run, length);
        put(run, road, (cas_vec3){0.0f, 0.0f, 0.0f});
        cas_runner_def def = i == 1 ? bus_def(12.0f) : athlete_def(12.0f, 0);
        for (int32_t lane = 0; lane < 3 && i == 2; lane++) {
            add_bar(run, (float)lane, 30.0, 30.3, -0.5f, 0.9f);
            add_bar(run, (float)lane, 100.0, 100.3, -0.5f, 0.9f);
            add_bar(run, (float)lane, 170.0, 170.3, 1.5f, 4.0f);
        }
        const racer *who = add_at_speed(run, &def, 1, 0.0);
        race_run(run, 30.0f);
        assert_int_equal(who->events[CAS_RUNNER_EVENT_MOVE_ENDED], i == 2 ? 3 : 0);
        expect_clean_past(run, 359.0);
        cas_mesh_destroy(road);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(runners_weave_between_mesh_obstacles_as_fast_as_between_any),
        cmocka_unit_test(a_mesh_hurdle_is_jumped_and_a_higher_one_blocks),
        cmocka_unit_test(a_moving_mesh_is_followed_as_one_obstacle),
        cmocka_unit_test(a_mesh_road_that_climbs_is_no_obstacle_and_hurdles_on_it_still_are),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
