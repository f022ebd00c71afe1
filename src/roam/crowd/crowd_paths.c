// What the game may ask of a crowd's paths and navigator.
#include "geometry/shape.h"
#include "roam/crowd/crowd.h"

cas_status cas_agent_get_path(const cas_crowd *crowd, cas_agent_id id, cas_path *path, cas_vec3 *corners,
                              int32_t capacity) {
    CAS_TRY(check_agent(crowd, id));
    CAS_TRY(path ? check_array(corners, capacity) : CAS_ERROR_NULL);
    const agent *self = &crowd->agents[id.index];
    place here = self->vehicle.motion.here;
    *path = (cas_path){.end = axes_point(crowd->axes, here.at, here.height)};
    if (has_path(&self->goal.path)) {
        // On a link, the agent's own place comes before the path from the exit.
        bool grounded = has_flag(&self->def, CAS_AGENT_FOLLOW_GROUND);
        place start = starting_motion(self).here;
        int32_t before = is_crossing(&self->goal);
        if (before && capacity > 0) {
            *corners++ = path->end;
            capacity--;
        }
        *path = cas_corners_describe(&crowd->nav.map.corners, crowd->axes, start, self->goal.path.next,
                                     path_end(&self->goal), grounded, corners, capacity);
        path->corner_count += before;
        path->length += link_length(here, start, grounded);
    }
    path->status = self->goal.path.status;
    return CAS_OK;
}

const cas_nav *cas_crowd_get_nav(const cas_crowd *crowd) {
    return crowd ? &crowd->nav : NULL;
}

cas_status cas_crowd_prepare(cas_crowd *crowd, const cas_agent_def *body, cas_vec3 low, cas_vec3 high) {
    cas_agent_def own;
    CAS_TRY(crowd ? cas_body_def_read(&own, body, NULL) : CAS_ERROR_NULL);
    CAS_TRY(check_corners(low, high));
    CAS_TRY(cas_crowd_reserve_ground(crowd, &own));
    path_service service = crowd->service;
    bool rounded;
    body_class size = cas_service_class(&service, &own, place_of(crowd->axes, low).height, &rounded);
    CAS_TRY(cas_nav_build_area(&crowd->nav.map, &size, own.user_data, low, high));
    crowd->service = service;
    return CAS_OK;
}
