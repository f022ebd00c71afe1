// Runs the code in docs/integration.md, which the build copies into guide.h.
#include "guide.h"

#include <stdlib.h>

enum { STEPS = 400 };
static const float step_seconds = 0.02f;

static void expect(int holds) {
    if (!holds) {
        exit(EXIT_FAILURE);
    }
}

// Moves an agent as its commands say, and gives the place where it ends up.
static cas_vec3 drive(cas_crowd *crowd, cas_agent_id id) {
    cas_pose pose = {{0, 0, 0}, {1, 0, 0}};
    for (int step = 0; step < STEPS; step++) {
        cas_agent_state command;
        expect(steer(crowd, &id, &pose, 1, step_seconds, &command) == CAS_OK);
        pose.position.x += command.velocity.x * step_seconds;
        pose.position.z += command.velocity.z * step_seconds;
        pose.forward = command.forward;
    }
    return pose.position;
}

// Sends an agent along x for eight seconds, twice, and gives how far it got.
static float reach(cas_status (*make_world)(cas_world **, cas_error *)) {
    static saved_frame frame;
    cas_world *world;
    cas_crowd *crowd;
    cas_agent_id id;
    cas_agent_def def;
    expect(cas_agent_def_init(&def, sizeof def) == CAS_OK);
    def.flags = CAS_AGENT_HOST_MOVES;
    expect(make_world(&world, NULL) == CAS_OK);
    expect(cas_crowd_create(world, NULL, &crowd, NULL) == CAS_OK);
    expect(cas_agent_add(crowd, &def, (cas_pose){{0, 0, 0}, {1, 0, 0}}, &id, NULL) == CAS_OK);
    expect(cas_agent_set_goal(crowd, id, cas_goal_arrive((cas_vec3){8, 0, 0})) == CAS_OK);

    expect(save_frame(world, crowd, &frame) == CAS_OK);
    cas_vec3 first = drive(crowd, id);
    expect(roll_back(world, crowd, &frame) == CAS_OK);
    cas_vec3 second = drive(crowd, id);
    expect(first.x == second.x && first.z == second.z);
    cas_crowd_destroy(crowd);
    cas_world_destroy(world);
    return first.x;
}

int main(void) {
    expect(reach(make_threaded_world) > 7.5f);
    expect(reach(make_walled_world) < 4.61f);
    return EXIT_SUCCESS;
}
