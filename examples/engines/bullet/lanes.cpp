// Three runners race past barriers that are a mesh in Bullet.
#include "level.h"

constexpr float STEP = 1.0f / 60;
constexpr float LENGTH = 200;
constexpr int LANES = 3;

// Every 25 m, two lanes of the three are shut.
static void build_level(btTriangleMesh &mesh, float lane_width) {
    add_block(mesh, {-6, -1, -10}, {6, 0, LENGTH + 100});
    for (int row = 1; row < 8; row++) {
        for (int shut = row; shut < row + 2; shut++) {
            const float x = lane_width * static_cast<float>(shut % LANES - 1);
            const float z = 25 * static_cast<float>(row);
            add_block(mesh, {x - 1.2f, 0, z}, {x + 1.2f, 1.5f, z + 1});
        }
    }
}

int main(int argc, char **argv) {
    cas_track_def track_def;
    check(cas_track_def_init(&track_def, sizeof track_def));
    track_def.lane_count = LANES;
    track_def.finish = LENGTH;

    btTriangleMesh mesh;
    build_level(mesh, track_def.lane_width);
    Level level(mesh, read_sensing(argc, argv));
    cas_track *track = nullptr;
    check(cas_track_create(level.world(), &track_def, &track, nullptr));

    cas_runner_def def;
    check(cas_runner_def_init(&def, sizeof def));
    def.margin = 0.05f; // Bullet's sweeps are good to a centimetre or so.
    cas_runner_id ids[LANES];
    for (int lane = 0; lane < LANES; lane++) {
        check(cas_runner_add(track, &def, lane, 0, &ids[lane], nullptr));
    }

    int frame = 0;
    int finished = 0;
    int contacts = 0;
    for (; frame < 60 * 40 && finished < LANES; frame++) {
        cas_runner_state states[LANES];
        check(cas_track_step(track, STEP));
        check(cas_track_get_states(track, ids, LANES, states, sizeof *states));
        finished = 0;
        for (const cas_runner_state &state : states) {
            finished += state.distance >= LENGTH ? 1 : 0;
            contacts += level.touches(state.position, def.radius, def.step_height, def.height) ? 1 : 0;
        }
    }
    std::printf("Bullet: %d of %d runners had finished after %.1f s, with %d contacts with the level\n", finished,
                LANES, static_cast<float>(frame) * STEP, contacts);
    cas_track_destroy(track);
    return finished == LANES && contacts == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
