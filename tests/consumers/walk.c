#include "walk.h"

#include <cas/cas.h>

int walk(void) {
    cas_world *world = NULL;
    cas_crowd *crowd = NULL;
    cas_agent_id agent;
    cas_agent_state state = {.activity = CAS_ACTIVITY_IDLE};
    cas_pose start = {{0, 0, 0}, {0, 0, 1}};

    int failed = cas_world_create(NULL, &world, NULL) ||
                 cas_collider_add(world, NULL, cas_shape_sphere((cas_vec3){0, 1, 5}, 1), NULL) ||
                 cas_crowd_create(world, NULL, &crowd, NULL) || cas_agent_add(crowd, NULL, start, &agent, NULL) ||
                 cas_agent_set_goal(crowd, agent, cas_goal_arrive((cas_vec3){0, 0, 10}));
    for (int step = 0; step < 1000 && !failed; step++) {
        failed = cas_crowd_step(crowd, 0.02f) || cas_agent_get_state(crowd, agent, &state, sizeof state);
    }
    cas_crowd_destroy(crowd);
    cas_world_destroy(world);
    return failed || state.activity != CAS_ACTIVITY_ARRIVED || state.position.z < 9;
}
