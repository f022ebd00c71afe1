// The yards that the number keys set up.
#include "yard.h"

#include "check.h"

#include <math.h>

static const char *const names[PRESETS] = {"Town square", "Ring", "Empty yard", "Multitude"};

static void add_box(sandbox *yard, float x, float y, float width, float depth) {
    cas_shape shape = cas_shape_aabb((cas_vec3){x, y, 0}, (cas_vec3){x + width, y + depth, SCENE_HEIGHT});
    CHECK(cas_collider_add(yard->runner.world, NULL, shape, NULL));
}

static void add_pillar(sandbox *yard, float x, float y, float radius) {
    CHECK(
        cas_collider_add(yard->runner.world, NULL, cas_shape_sphere((cas_vec3){x, y, SCENE_HEIGHT / 2}, radius), NULL));
}

static void build_town_square(sandbox *yard) {
    yard->span = 38;
    add_box(yard, -1, 8, 1, 7); // A dead end, in the hover craft's way.
    add_box(yard, -8, 14, 8, 1);
    add_box(yard, -8, 8, 8, 1);
    add_box(yard, 7, 6.5f, 6, 4.5f);
    add_box(yard, -13, -12, 7, 4.5f);
    add_box(yard, 5, -12, 5, 5);
    add_pillar(yard, -1, -9, 1.3f);
    yard_add_agent(yard, CAS_VEHICLE_HOVER, (cas_vec3){-19, 12, 0}, (cas_vec3){19, 12, 0});
    yard_add_agent(yard, CAS_VEHICLE_TANK, (cas_vec3){18, -11, 0}, (cas_vec3){-19, -11, 0});
    yard_add_agent(yard, CAS_VEHICLE_SCOUT, (cas_vec3){-15, -15, 0}, (cas_vec3){15, -5, 0});
    for (int rank = 0; rank < 5; rank++) {
        for (int file = 0; file < 4; file++) {
            float back = 1.6f * (float)rank;
            float y = 1.8f * (float)file - 3.5f;
            yard_add_agent(yard, CAS_VEHICLE_WALKER, (cas_vec3){-3 - back, y, 0}, (cas_vec3){20 - back, y, 0});
            yard_add_agent(yard, CAS_VEHICLE_WALKER, (cas_vec3){3 + back, y, 0}, (cas_vec3){back - 20, y, 0});
        }
    }
    yard->selected = 0;
}

static void build_ring(sandbox *yard) {
    const int count = 60;
    yard->span = 38;
    for (int i = 0; i < count; i++) {
        float angle = 2 * PLAY_PI * (float)i / (float)count;
        cas_vec3 start = {16 * cosf(angle), 16 * sinf(angle), 0};
        yard_add_agent(yard, CAS_VEHICLE_WALKER, start, (cas_vec3){-start.x, -start.y, 0});
    }
}

static void build_empty_yard(sandbox *yard) {
    yard->span = 30;
}

// A hundred rows that walk east and west by turns, among pillars.
static void build_multitude(sandbox *yard) {
    const int side = 100;
    const float spacing = 3;
    yard->span = 1.15f * spacing * (float)side;
    for (int row = 0; row < side; row++) {
        for (int column = 0; column < side; column++) {
            float x = spacing * ((float)column - (float)side / 2);
            float y = spacing * ((float)row - (float)side / 2);
            float way = row / 5 % 2 ? 10 * spacing : -10 * spacing;
            if (row % 5 == 2 && column % 5 == 2) {
                add_pillar(yard, x + spacing / 2, y + spacing / 2, 1.3f);
            }
            yard_add_agent(yard, CAS_VEHICLE_WALKER, (cas_vec3){x, y, 0}, (cas_vec3){x + way, y + way / 5, 0});
        }
    }
}

void yard_load_preset(sandbox *yard, int preset) {
    static void (*const builders[PRESETS])(sandbox *) = {build_town_square, build_ring, build_empty_yard,
                                                         build_multitude};
    yard_clear(yard);
    cas_world_def def;
    cas_world_def_init(&def, sizeof def);
    def.axes = CAS_AXES_Z_UP_RIGHT_HANDED;
    CHECK(cas_world_create(&def, &yard->runner.world, NULL));
    CHECK(cas_crowd_create(yard->runner.world, NULL, &yard->runner.crowd, NULL));
    yard->preset = preset;
    yard->center = (cas_vec3){0, 0, 0};
    builders[preset](yard);
    yard_say(yard, "%s: %d agents", names[preset], yard->agent_count);
}
