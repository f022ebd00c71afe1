// The classic brain by itself, with no detours and no guard, among random buildings. Lengths are in vehicle radii.
#include "support/support.h"

#include "base/random.h"

enum { LAYOUTS = 300, MOST_BUILDINGS = 3, MOST_STEPS = 3000 };

#define STEP 0.04f
#define TRIP 90.0f
#define LEAST_GAP 4.0f

typedef struct building {
    float x;
    float y;
    float half_length;
    float half_width;
    float angle;
} building;

static float distance_to(building house, float x, float y) {
    float along = (x - house.x) * cosf(house.angle) + (y - house.y) * sinf(house.angle);
    float across = (y - house.y) * cosf(house.angle) - (x - house.x) * sinf(house.angle);
    return hypotf(fmaxf(fabsf(along) - house.half_length, 0.0f), fmaxf(fabsf(across) - house.half_width, 0.0f));
}

// The first stands across the route, and the others leave a gap between their bounding circles.
static void draw_buildings(uint64_t *random, building *houses, int32_t count) {
    for (int32_t made = 0; made < count;) {
        building *house = &houses[made];
        house->x = random_between(random, 20.0f, TRIP - 20.0f);
        house->y = random_between(random, -4.0f, 4.0f) * (made > 0 ? 5.0f : 1.0f);
        house->half_length = random_between(random, 4.0f, 9.0f);
        house->half_width = random_between(random, 4.0f, 9.0f);
        house->angle = random_between(random, -0.6f, 0.6f) * (float)random_below(random, 2);
        bool apart = true;
        for (const building *other = houses; other < house; other++) {
            float reach = hypotf(house->half_length, house->half_width) + hypotf(other->half_length, other->half_width);
            apart &= hypotf(house->x - other->x, house->y - other->y) > reach + LEAST_GAP;
        }
        made = apart ? made + 1 : 0;
    }
}

static cas_world *make_town(const building *houses, int32_t count, float radius) {
    cas_world_def def;
    cas_world *world = NULL;
    assert_ok(cas_world_def_init(&def, sizeof def));
    def.axes = CAS_AXES_Z_UP_RIGHT_HANDED;
    assert_ok(cas_world_create(&def, &world, NULL));
    for (const building *house = houses; house < houses + count; house++) {
        cas_collider_id id;
        cas_shape shape = cas_shape_box((cas_vec3){house->x * radius, house->y * radius, 0.0f},
                                        (cas_vec3){house->half_length * radius, house->half_width * radius, 10.0f},
                                        (cas_quat){0.0f, 0.0f, sinf(house->angle / 2), cosf(house->angle / 2)});
        assert_ok(cas_collider_add(world, NULL, shape, &id));
    }
    return world;
}

static bool arrives_untouched(const cas_agent_def *def, const building *houses, int32_t count) {
    cas_world *world = make_town(houses, count, def->radius);
    cas_crowd *crowd = NULL;
    cas_agent_id id;
    assert_ok(cas_crowd_create(world, NULL, &crowd, NULL));
    assert_ok(cas_agent_add(crowd, def, (cas_pose){{0, 0, 0}, {1, 0, 0}}, &id, NULL));
    assert_ok(cas_agent_set_goal(crowd, id, cas_goal_seek((cas_vec3){TRIP * def->radius, 0, 0})));
    bool arrived = false;
    bool touched = false;
    for (int32_t step = 0; step < MOST_STEPS && !arrived && !touched; step++) {
        cas_agent_state state;
        assert_ok(cas_crowd_step(crowd, STEP));
        assert_ok(cas_agent_get_state(crowd, id, &state, sizeof state));
        float x = state.position.x / def->radius;
        float y = state.position.y / def->radius;
        arrived = hypotf(x - TRIP, y) < 2.0f;
        for (int32_t i = 0; i < count; i++) {
            touched |= distance_to(houses[i], x, y) < 1.0f;
        }
    }
    cas_crowd_destroy(crowd);
    cas_world_destroy(world);
    return arrived && !touched;
}

static double clean_share(uint32_t flags) {
    cas_brain *brain = NULL;
    assert_ok(cas_brain_load_builtin(NULL, "classic", &brain, NULL));
    uint64_t random = 1;
    int32_t clean = 0;
    for (int32_t layout = 0; layout < LAYOUTS; layout++) {
        building houses[MOST_BUILDINGS];
        int32_t count = 1 + layout % MOST_BUILDINGS;
        draw_buildings(&random, houses, count);
        cas_agent_def def;
        assert_ok(cas_agent_def_init(&def, sizeof def));
        assert_ok(cas_agent_def_set_vehicle(&def, layout % CAS_VEHICLE_CAR, 1.0f)); // Each vehicle but the car.
        def.brain = brain;
        def.flags = CAS_AGENT_NO_DETOUR | CAS_AGENT_NO_GUARD | flags;
        clean += arrives_untouched(&def, houses, count);
    }
    cas_brain_destroy(brain);
    print_message("%d of %d clean\n", clean, LAYOUTS);
    return (double)clean / LAYOUTS;
}

TEST(the_classic_brain_gets_round_buildings_that_the_route_follower_alone_hits) {
    assert_at_least(clean_share(0), 0.97);
    assert_at_most(clean_share(CAS_AGENT_NO_BRAIN), 0.05);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_classic_brain_gets_round_buildings_that_the_route_follower_alone_hits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
