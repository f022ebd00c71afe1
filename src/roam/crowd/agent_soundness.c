// Checks that the fields of an agent from a snapshot fit each other. crowd_fields.c has the range of each.
#include "roam/crowd/crowd_snapshot.h"

static bool is_unit(vec2 direction) {
    return fabsf(v2_dot(direction, direction) - 1.0f) < 1e-3f;
}

bool cas_agent_is_consistent(const agent *self) {
    const goal_state *goal = &self->goal;
    const motion *now = &self->vehicle.motion;
    const uint32_t link_events = 1u << CAS_AGENT_EVENT_LINK_BEGUN | 1u << CAS_AGENT_EVENT_LINK_ENDED;
    bool on_route = goal->route_count == 0 ? goal->waypoint == 0 && !goal->loops : goal->waypoint < goal->route_count;
    return is_unit(now->heading) && is_unit(now->facing) && is_unit(self->steer.desired.course) && on_route &&
           (goal->path.next == NO_CORNER || has_path(&goal->path)) && !(goal->link_events & ~link_events);
}
