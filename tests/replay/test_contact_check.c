// Who touches what.
#include "base/random.h"
#include "replay/contact_check.h"
#include "replay/vec3.h"
#include "support/support.h"

static cas_world *world;
static cas_crowd *crowd;
static replay_contact_check check;

static int set_up(void **unused) {
    (void)unused;
    assert_ok(cas_world_create(NULL, &world, NULL));
    assert_ok(cas_crowd_create(world, NULL, &crowd, NULL));
    check = (replay_contact_check){.world = world, .crowd = crowd, .up = {0, 1, 0}};
    return 0;
}

static int tear_down(void **unused) {
    (void)unused;
    replay_contact_check_free(&check);
    cas_crowd_destroy(crowd);
    cas_world_destroy(world);
    return 0;
}

// It is 1.8 high, and steps over 0.3.
static void add_agent(cas_vec3 position, float radius) {
    cas_agent_def def;
    cas_agent_def_init(&def, sizeof def);
    def.radius = radius;
    cas_agent_id id;
    assert_ok(cas_agent_add(crowd, &def, (cas_pose){position, {0, 0, 1}}, &id, NULL));
}

static bool overlaps_another(int32_t who) {
    const replay_body *a = &check.bodies[who];
    for (const replay_body *b = check.bodies; b < check.bodies + check.count; b++) {
        float gap = hypotf(a->position.x - b->position.x, a->position.z - b->position.z) - a->radius - b->radius;
        if (a != b && a->position.y == b->position.y && -gap > 0.01f * fminf(a->radius, b->radius)) {
            return true;
        }
    }
    return false;
}

TEST(bodies_on_one_storey_touch_as_brute_force_says) {
    uint64_t random = 1;
    for (int32_t i = 0; i < 1000; i++) {
        cas_vec3 position = {random_between(&random, -25, 25), i % 2 ? 0 : 4, random_between(&random, -25, 25)};
        add_agent(position, random_between(&random, 0.1f, 1));
    }
    assert_ok(replay_contact_check_update(&check));
    assert_int_equal(check.count, 1000);
    int32_t touching = 0;
    for (int32_t i = 0; i < check.count; i++) {
        assert_int_equal(check.bodies[i].touches, overlaps_another(i) ? CAS_CAUSE_CHARACTER : CAS_CAUSE_NONE);
        touching += overlaps_another(i);
    }
    assert_in_range(touching, 200, 800);
}

TEST(a_collider_counts_only_where_it_cuts_into_the_cylinder) {
    static const struct {
        cas_vec3 low;
        cas_vec3 high;
        float speed;
        int32_t touches;
    } cases[] = {
        {{0.9f, 0, -1}, {2, 2, 1}, 0, CAS_CAUSE_OBSTACLE}, {{0.9f, 0, -1}, {2, 2, 1}, 1, CAS_CAUSE_MOVER},
        {{0.995f, 0, -1}, {2, 2, 1}, 0, CAS_CAUSE_NONE},  // A graze.
        {{0.8f, 0, 0.8f}, {2, 2, 2}, 0, CAS_CAUSE_NONE},  // In the corner of its bounds.
        {{-9, -1, -9}, {9, 0.25f, 9}, 0, CAS_CAUSE_NONE}, // A floor.
        {{-9, 1.9f, -9}, {9, 3, 9}, 0, CAS_CAUSE_NONE},   // A bridge.
    };
    add_agent((cas_vec3){0, 0, 0}, 1);
    cas_collider_id id;
    assert_ok(cas_collider_add(world, NULL, cas_shape_sphere((cas_vec3){0, 0, 0}, 1), &id));
    for (int32_t i = 0; i < COUNT_OF(cases); i++) {
        assert_ok(cas_collider_move(world, id, cas_shape_aabb(cases[i].low, cases[i].high),
                                    (cas_vec3){cases[i].speed, 0, 0}));
        assert_ok(replay_contact_check_update(&check));
        assert_int_equal(check.bodies[0].touches, cases[i].touches);
    }
}

// Whether any of a grid of points on a triangle is in a body at zero of radius 1 that has grown by `margin`.
static bool sampled_contact(const cas_vec3 *corners, float grade, float margin) {
    enum { SAMPLES = 150 };
    for (int32_t i = 0; i <= SAMPLES; i++) {
        for (int32_t k = 0; i + k <= SAMPLES; k++) {
            cas_vec3 point = add_scaled(corners[0], add_scaled(corners[1], corners[0], -1), (float)i / SAMPLES);
            point = add_scaled(point, add_scaled(corners[2], corners[0], -1), (float)k / SAMPLES);
            float out = hypotf(point.x, point.z);
            if (out < 1 + margin && point.y < 1.8f + margin && point.y > 0.3f + grade * out - margin) {
                return true;
            }
        }
    }
    return false;
}

static bool touches_triangle(const cas_vec3 *corners) {
    cas_mesh_def def;
    cas_mesh_def_init(&def, sizeof def);
    def.vertices = corners;
    def.vertex_count = 3;
    def.triangle_count = 1;
    cas_mesh *mesh;
    cas_collider_id id;
    assert_ok(cas_mesh_create(&def, &mesh, NULL));
    assert_ok(cas_collider_add_mesh(world, NULL, mesh, cas_transform_at((cas_vec3){0, 0, 0}), &id));
    assert_ok(replay_contact_check_update(&check));
    assert_ok(cas_collider_remove(world, id));
    cas_mesh_destroy(mesh);
    return check.bodies[0].touches == CAS_CAUSE_OBSTACLE;
}

TEST(a_triangle_touches_where_points_on_it_are_in_the_body) {
    uint64_t random = 1;
    cas_agent_def def;
    cas_agent_def_init(&def, sizeof def);
    def.radius = 1;
    cas_agent_id id;
    assert_ok(cas_agent_add(crowd, &def, (cas_pose){{0, 0, 0}, {0, 0, 1}}, &id, NULL));
    int32_t touching = 0;
    for (int32_t trial = 0; trial < 1000; trial++) {
        def.flags = trial % 4 ? CAS_AGENT_FOLLOW_GROUND : 0;
        def.max_slope = random_between(&random, 0.1f, 1.1f);
        assert_ok(cas_agent_set_def(crowd, id, &def, NULL));
        float grade = def.flags ? tanf(def.max_slope) : 0;
        float height = random_between(&random, -0.5f, 2.2f);
        cas_vec3 corners[3];
        for (int32_t i = 0; i < 3; i++) {
            corners[i].x = random_between(&random, -2.5f, 2.5f);
            corners[i].y = height + (trial % 5 ? random_between(&random, -1, 1) : 0);
            corners[i].z = random_between(&random, -2.5f, 2.5f);
        }
        bool touches = touches_triangle(corners);
        assert_int_equal(touches, sampled_contact(corners, grade, touches ? 0.04f : -0.02f));
        touching += touches;
    }
    assert_in_range(touching, 200, 800);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(bodies_on_one_storey_touch_as_brute_force_says, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_collider_counts_only_where_it_cuts_into_the_cylinder, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_triangle_touches_where_points_on_it_are_in_the_body, set_up, tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
