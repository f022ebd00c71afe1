// A character walks 20 metres, round two obstacles that stand in its way. Y is up.
#include <cas/cas.h>
#include <stdio.h>

int main(void) {
    cas_world *world = NULL;
    cas_world_create(NULL, &world, NULL);
    cas_collider_add(world, NULL, cas_shape_aabb((cas_vec3){-2, 0, 5}, (cas_vec3){2, 2, 7}), NULL);
    cas_collider_add(world, NULL, cas_shape_sphere((cas_vec3){1, 1, 13}, 1.5f), NULL);

    cas_crowd *crowd = NULL;
    cas_agent_id walker = {0};
    cas_crowd_create(world, NULL, &crowd, NULL);
    cas_agent_add(crowd, NULL, (cas_pose){.position = {0, 0, 0}, .forward = {0, 0, 1}}, &walker, NULL);
    cas_agent_set_goal(crowd, walker, cas_goal_arrive((cas_vec3){0, 0, 20}));

    cas_agent_state state = {0};
    for (int frame = 0; frame < 60 * 60 && state.activity != CAS_ACTIVITY_ARRIVED; frame++) {
        cas_crowd_step(crowd, 1.0f / 60);
        cas_agent_get_state(crowd, walker, &state, sizeof state);
        if (frame % 120 == 0) {
            printf("%2d s: x = %5.2f, z = %5.2f\n", frame / 60, (double)state.position.x, (double)state.position.z);
        }
    }
    puts(state.activity == CAS_ACTIVITY_ARRIVED ? "Arrived." : "Did not arrive.");
    cas_crowd_destroy(crowd);
    cas_world_destroy(world);
}
