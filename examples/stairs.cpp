// Loads a level from an OBJ file, and sends agents up its stairs and over a gap to the top of a tower. Y is up.
//
//     stairs examples/scenes/ruin.obj [TRAILS.txt]
#include "check.h"

#include <tiny_obj_loader.h>

#include <fstream>

constexpr float STEP = 1.0f / 60; // Seconds.
constexpr int AGENTS = 6;

// A game would hand over the arrays that it already has. libcas copies them.
static cas_mesh *load_mesh(const char *path) {
    tinyobj::ObjReader reader;
    if (!reader.ParseFromFile(path)) {
        fputs(reader.Error().c_str(), stderr);
        exit(EXIT_FAILURE);
    }
    std::vector<int> indices;
    for (const tinyobj::shape_t &shape : reader.GetShapes()) {
        for (const tinyobj::index_t &corner : shape.mesh.indices) {
            indices.push_back(corner.vertex_index);
        }
    }
    cas_mesh_def def;
    cas_mesh_def_init(&def, sizeof def);
    def.vertices = reader.GetAttrib().vertices.data();
    def.vertex_count = static_cast<int32_t>(reader.GetAttrib().vertices.size() / 3);
    def.indices = indices.data();
    def.triangle_count = static_cast<int32_t>(indices.size() / 3);
    cas_mesh *mesh = nullptr;
    CHECK(cas_mesh_create(&def, &mesh, nullptr));
    return mesh;
}

int main(int argc, char **argv) {
    cas_mesh *mesh = load_mesh(argc > 1 ? argv[1] : "examples/scenes/ruin.obj");
    cas_world *world = nullptr;
    CHECK(cas_world_create(nullptr, &world, nullptr));
    CHECK(cas_collider_add_mesh(world, nullptr, mesh, cas_transform_at({0, 0, 0}), nullptr));

    // The stairs need no markup. The gap between the wall and the tower does.
    cas_link_def jump;
    cas_link_def_init(&jump, sizeof jump);
    jump.kind = CAS_LINK_JUMP;
    jump.start = {11.3f, 2.7f, 4};
    jump.end = {15.7f, 2.7f, 4};
    jump.duration = 0.8f;
    CHECK(cas_link_add(world, &jump, nullptr, nullptr));

    cas_crowd *crowd = nullptr;
    CHECK(cas_crowd_create(world, nullptr, &crowd, nullptr));
    cas_agent_def def;
    cas_agent_def_init(&def, sizeof def);
    def.flags = CAS_AGENT_FOLLOW_GROUND;
    def.max_speed = 2.5f;
    cas_agent_id ids[AGENTS];
    for (int i = 0; i < AGENTS; i++) {
        const auto place = static_cast<float>(i);
        CHECK(cas_agent_add(crowd, &def, {{2 + 4.4f * place, 0, 14.5f - place}, {-1, 0, 0}}, &ids[i], nullptr));
        CHECK(cas_agent_set_goal(crowd, ids[i], cas_goal_arrive({23, 3.8f, 6.2f - 0.9f * place})));
    }

    std::ofstream trails(argc > 2 ? argv[2] : "");
    int arrived = 0;
    int frame = 0;
    for (; frame < 120 * 60 && arrived < AGENTS; frame++) {
        CHECK(cas_crowd_step(crowd, STEP));
        cas_agent_state states[AGENTS]; // A game would draw its characters from these.
        CHECK(cas_crowd_get_states(crowd, ids, AGENTS, states, sizeof *states));
        arrived = 0;
        for (const cas_agent_state &state : states) {
            arrived += state.activity == CAS_ACTIVITY_ARRIVED ? 1 : 0;
            trails << frame << ' ' << state.position.x << ' ' << state.position.y << ' ' << state.position.z << '\n';
        }
    }
    printf("%d of %d agents were on the tower after %.1f s.\n", arrived, AGENTS, frame * static_cast<double>(STEP));
    cas_crowd_destroy(crowd);
    cas_world_destroy(world);
    cas_mesh_destroy(mesh);
    return 0;
}
