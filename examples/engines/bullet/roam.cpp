// Four agents find their way out of a dead end, and up a ramp to a terrace without rails. The level is a mesh in
// Bullet. With --callback, all that they know of it comes from Bullet's sweeps and rays.
#include "level.h"

#include <cmath>
#include <initializer_list>

constexpr float STEP = 1.0f / 30;
constexpr float TERRACE_HEIGHT = 2;
constexpr int AGENTS = 4;

static void build_level(btTriangleMesh &mesh) {
    add_block(mesh, {-20, -1, -10}, {20, 0, 40}); // The ground.
    add_block(mesh, {-5, 0, 5}, {5, 3, 5.5f});    // The dead end, and its sides.
    add_block(mesh, {-5, 0, 1}, {-4.5f, 3, 5});
    add_block(mesh, {4.5f, 0, 1}, {5, 3, 5});
    add_block(mesh, {-2, -1, 12}, {2, 0, 20}, TERRACE_HEIGHT); // The ramp.
    add_block(mesh, {-6, 0, 20}, {6, TERRACE_HEIGHT, 28});
}

// Whether an agent that is put in the middle of the terrace's block, clear of all its faces, finds that out.
static bool notices_burial(cas_crowd *crowd) {
    cas_agent_id id;
    cas_agent_state state;
    check(cas_agent_add(crowd, nullptr, {{0, 0, 24}, {0, 0, 1}}, &id, nullptr));
    check(cas_crowd_step(crowd, STEP));
    check(cas_crowd_get_states(crowd, &id, 1, &state, sizeof state));
    return state.activity == CAS_ACTIVITY_OVERLAPPING;
}

// The underside of a body that follows the ground begins at its step height, and rises outwards at its steepest slope.
static bool is_in_level(Level &level, const cas_agent_def &def, cas_vec3 feet) {
    bool touches = false;
    for (const float share : {0.25f, 0.5f, 1.0f}) {
        const float radius = share * def.radius;
        touches |= level.touches(feet, radius, def.step_height + radius * std::tan(def.max_slope), def.height);
    }
    return touches;
}

int main(int argc, char **argv) {
    btTriangleMesh mesh;
    build_level(mesh);
    const Sensing sensing = read_sensing(argc, argv);
    Level level(mesh, sensing);
    cas_crowd *crowd = nullptr;
    check(cas_crowd_create(level.world(), nullptr, &crowd, nullptr));

    cas_agent_def def;
    check(cas_agent_def_init(&def, sizeof def));
    def.flags = CAS_AGENT_FOLLOW_GROUND;
    def.max_slope = 0.4f; // A steeper limit would raise the step height.
    def.margin = 0.05f;   // Bullet's sweeps are good to a centimetre or so.
    cas_agent_id ids[AGENTS];
    for (int i = 0; i < AGENTS; i++) {
        const float x = 2 * static_cast<float>(i) - 3;
        check(cas_agent_add(crowd, &def, {{x, 0, 0}, {0, 0, 1}}, &ids[i], nullptr));
        check(cas_agent_set_goal(crowd, ids[i], cas_goal_arrive({x, TERRACE_HEIGHT, 25})));
    }

    int frame = 0;
    int arrived = 0;
    int contacts = 0;
    int detours = 0;
    for (; frame < 30 * 90 && arrived < AGENTS; frame++) {
        cas_agent_state states[AGENTS];
        check(cas_crowd_step(crowd, STEP));
        check(cas_crowd_get_states(crowd, ids, AGENTS, states, sizeof *states));
        arrived = 0;
        for (const cas_agent_state &state : states) {
            const bool on_terrace = state.position.z > 24 && std::abs(state.position.y - TERRACE_HEIGHT) < 0.05f;
            arrived += state.activity == CAS_ACTIVITY_ARRIVED && on_terrace ? 1 : 0;
            detours += state.activity == CAS_ACTIVITY_DETOUR ? 1 : 0;
            contacts += is_in_level(level, def, state.position) ? 1 : 0;
        }
    }
    std::printf("Bullet: %d of %d agents were on the terrace after %.1f s, with %d contacts with the level\n", arrived,
                AGENTS, static_cast<float>(frame) * STEP, contacts);
    const bool notices = sensing == Sensing::Mesh || notices_burial(crowd); // To libcas, triangles have no inside.
    cas_crowd_destroy(crowd);
    return arrived == AGENTS && detours > 0 && contacts == 0 && notices ? EXIT_SUCCESS : EXIT_FAILURE;
}
