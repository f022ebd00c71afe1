// Functions that exist both for one value and for a vector must agree. A wide function is the same code at every width,
// so those in headers are tested one element wide. The world's are tested against brute force, in tests/world.
#include "base/random.h"
#include "nav/footprint_set.h"
#include "nav/outline.h"
#include "nav/wide_vec2.h"
#include "roam/guard/dodge.h"
#include "support/support.h"

enum { TRIALS = 2000 };

static void assert_same(float wide, float scalar) {
    assert_memory_equal(&wide, &scalar, sizeof wide);
}

static void assert_same2(wide2 wide, vec2 scalar) {
    assert_same(wide.x, scalar.x);
    assert_same(wide.y, scalar.y);
}

// Of any size from far below CAS_TINY up, or a small whole number so that there are zeros and ties.
static float random_number(uint64_t *random) {
    if (random_below(random, 4) == 0) {
        return (float)(random_below(random, 5) - 2);
    }
    return ldexpf(random_between(random, -1.0f, 1.0f), random_below(random, 2) ? 2 : random_below(random, 70) - 50);
}

static vec2 random_vec2(uint64_t *random) {
    float x = random_number(random);
    return (vec2){x, random_number(random)};
}

static vec2 random_direction(uint64_t *random) {
    return cas_direction_of(random_between(random, -CAS_PI, CAS_PI));
}

TEST(wide_maths_rounds_as_the_scalar_does) {
    uint64_t random = 1;
    for (int32_t trial = 0; trial < TRIALS; trial++) {
        vec2 a = random_vec2(&random);
        vec2 b = random_vec2(&random);
        float scale = random_number(&random);
        wide2 wide_a = wide2_set(a);
        wide2 wide_b = wide2_set(b);
        assert_same2(wide2_flush(wide_a), v2_flush(a));
        assert_same2(wide2_sub(wide_a, wide_b), v2_sub(a, b));
        assert_same2(wide2_scale(wide_a, scale), v2_scale(a, scale));
        assert_same2(wide2_step(wide_a, wide_b, scale), v2_step(a, b, scale));
        assert_same2(wide2_rotate(wide_a, wide_b), v2_rotate(a, b));
        assert_same2(wide2_unrotate(wide_a, wide_b), v2_unrotate(a, b));
        assert_same(wide2_distance(wide_a, wide_b), v2_distance(a, b));
        if (v2_length(a) > 2.0f * CAS_TINY) {
            assert_same(wide2_angle(wide_a), cas_angle_of(a));
        }
        assert_same(vf_clamp(scale, minf(a.x, a.y), maxf(a.x, a.y)), clampf(scale, minf(a.x, a.y), maxf(a.x, a.y)));
        assert_near(vf_saturate(a.x, fabsf(a.y)), clampf(a.x, 0.0f, fabsf(a.y)),
                    2.0f * FLT_EPSILON * (fabsf(a.x) + fabsf(a.y)));
        assert_int_equal(vmask_bits(wide_bands_meet(&a.x, &a.y, (band){b.x, b.y})),
                         bands_meet((band){a.x, a.y}, (band){b.x, b.y}));
    }
}

typedef void check_fn(int32_t simd, uint64_t *random);

static void on_every_instruction_set(check_fn *check) {
    uint64_t random = 2;
    for (int32_t simd = CAS_SIMD_SCALAR; simd <= CAS_SIMD_NEON; simd++) {
        for (int32_t trial = 0; trial < TRIALS && cas_simd_supported(simd); trial++) {
            check(simd, &random);
        }
    }
}

// It has no turning circle, so only its gain and its top rate limit a turn.
static void check_turn(int32_t simd, uint64_t *random) {
    cas_agent_def def;
    assert_ok(cas_agent_def_init(&def, sizeof def));
    def.min_turn_radius = 0.0f;
    def.radius = random_between(random, 0.1f, 5.0f);
    def.max_speed = random_between(random, 0.1f, 20.0f);
    def.max_turn_rate = random_between(random, 0.1f, 10.0f);
    const motion now = {.heading = random_direction(random)};
    const desired_velocity desired = {.course = random_direction(random)};
    float seconds = random_between(random, 0.005f, 0.1f);
    command order;
    CAS_PICK_KERNEL(cas_drive, simd)(&(driver){&def, &now, &desired}, 1, seconds, &order);

    float most = def.max_turn_rate * seconds;
    float share = minf(turn_gain(&def) * seconds, 1.0f);
    assert_same(order.turn, clampf(bearing_of(&now, desired.course) * share, -most, most));
    assert_same2(wide2_set(order.heading), cas_turned(now.heading, order.turn));
}

TEST(driving_turns_by_the_scalar_gain_to_the_scalar_heading) {
    on_every_instruction_set(check_turn);
}

// For an agent and an obstacle that both stand still, the danger grows with the square of the clearance that it lacks.
static float danger_from(int32_t simd, const footprint *shape, float clearance) {
    manoeuvres plays = {.heading = {1.0f, 0.0f}, .accel = 1.0f, .brake = 1.0f, .clearance = clearance, .seconds = 1.0f};
    CAS_PICK_KERNEL(cas_play_manoeuvres, simd)(&plays, shape, 1);
    return plays.danger[FAN_WIDTH - 1];
}

static void check_dodge(int32_t simd, uint64_t *random) {
    const float clearance = 10.0f;
    footprint shape = {.center = random_direction(random)};
    shape.center = v2_scale(shape.center, random_between(random, 0.0f, 5.0f));
    shape.axis = random_direction(random);
    shape.half.x = random_between(random, 0.0f, 3.0f);
    shape.half.y = random_between(random, 0.0f, 3.0f);
    shape.radius = random_between(random, 0.0f, 1.0f);
    footprint touching = disc_footprint((vec2){1.0f, 0.0f}, 1.0f, (vec2){0.0f, 0.0f});
    float lacking = clearance * sqrtf(danger_from(simd, &shape, clearance) / danger_from(simd, &touching, clearance));
    vec2 normal;
    assert_near(clearance - lacking, footprint_distance(&shape, (vec2){0.0f, 0.0f}, &normal), 1e-4f);
}

TEST(dodging_measures_the_scalar_distance_to_a_footprint) {
    on_every_instruction_set(check_dodge);
}

// Both sweeps end where the scalar distance says that the disc touches, and neither passes through the edge.
static void check_edge(int32_t simd, uint64_t *random) {
    static edge_set edges;
    const float reach = 20.0f;
    vec2 axis = random_direction(random);
    edges = (edge_set){.count = 1, .axis_x = {axis.x}, .axis_y = {axis.y}, .high = {2.0f}};
    edges.along[0] = random_between(random, -4.0f, 4.0f);
    edges.ahead[0] = random_between(random, 1.0f, 4.0f);
    edges.half[0] = random_between(random, 0.0f, 3.0f);
    edges.radius[0] = random_between(random, 0.0f, 0.4f);
    footprint shape = edge_footprint(&edges, 0, (vec2){0.0f, 0.0f});
    fan sweeps[2];
    fan_all_round(&sweeps[0], (vec2){0.0f, 0.0f}, 0.5f, random_direction(random), reach);
    sweeps[1] = sweeps[0];
    CAS_PICK_KERNEL(cas_sweep_edges, simd)(&edges, &sweeps[0], (band){1.0f, 1.0f});
    CAS_PICK_KERNEL(cas_sweep_fan, simd)(&sweeps[1], &shape, 1, 0.0f);
    for (int32_t i = 0; i < 2 * FAN_WIDTH; i++) {
        const fan *sweep = &sweeps[i / FAN_WIDTH];
        vec2 end = v2_scale(fan_direction(sweep, i % FAN_WIDTH), sweep->free[i % FAN_WIDTH]);
        vec2 normal;
        if (sweep->free[i % FAN_WIDTH] < reach) {
            assert_near(footprint_distance(&shape, end, &normal), sweep->radius, 1e-4f);
        }
        for (int32_t step = 0; step < 32; step++) {
            assert_at_least(footprint_distance(&shape, v2_scale(end, (float)step / 32), &normal),
                            sweep->radius - 1e-4f);
        }
    }
}

TEST(sweeps_at_an_edge_and_at_its_footprint_stop_at_the_scalar_distance) {
    on_every_instruction_set(check_edge);
}

// The two take different travels, so they round differently.
static void check_ray(int32_t simd, uint64_t *random) {
    footprint shapes[2 * FAN_WIDTH];
    footprint_set set = {.count = 0};
    float nearest = FLT_MAX;
    for (int32_t i = 0, last = random_below(random, 2 * FAN_WIDTH); i <= last; i++) {
        vec2 normal;
        shapes[i] = (footprint){.center = v2_scale(random_direction(random), random_between(random, 1.0f, 20.0f)),
                                .axis = random_direction(random),
                                .half = {(float)random_below(random, 3), 0.5f * (float)random_below(random, 2)},
                                .radius = 0.3f * (float)random_below(random, 3)};
        add_to_set(&set, &shapes[i]);
        nearest = minf(nearest, footprint_distance(&shapes[i], (vec2){0.0f, 0.0f}, &normal));
    }
    fan ray;
    fan_begin(&ray, 1, (vec2){0.0f, 0.0f}, 0.4f);
    fan_set(&ray, 0, random_direction(random), 16.0f);
    cas_sweep_fan_scalar(&ray, shapes, set.count, 0.0f);
    vec2 travel = v2_scale(fan_direction(&ray, 0), 16.0f);
    float share = CAS_PICK_KERNEL(cas_sweep_ray, simd)(&set, ray.origin, travel, ray.radius);
    assert_same(share, cas_sweep_ray_scalar(&set, ray.origin, travel, ray.radius));
    if (nearest <= ray.radius) {
        assert_true(share < 0.0f);
    } else if (nearest > 1.001f * ray.radius) {
        assert_near(16.0f * minf(share, 1.0f), ray.free[0], 1e-3f);
    }
}

TEST(one_ray_at_a_set_of_footprints_stops_where_a_fan_does_or_tells_of_a_touch) {
    on_every_instruction_set(check_ray);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wide_maths_rounds_as_the_scalar_does),
        cmocka_unit_test(driving_turns_by_the_scalar_gain_to_the_scalar_heading),
        cmocka_unit_test(dodging_measures_the_scalar_distance_to_a_footprint),
        cmocka_unit_test(sweeps_at_an_edge_and_at_its_footprint_stop_at_the_scalar_distance),
        cmocka_unit_test(one_ray_at_a_set_of_footprints_stops_where_a_fan_does_or_tells_of_a_touch),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
