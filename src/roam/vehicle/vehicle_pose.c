// Placing a vehicle where the game says that it is.
#include "roam/vehicle/vehicle.h"

static void face_towards(motion *now, const cas_agent_def *def, vec2 forward) {
    now->facing = v2_flush(v2_unit_or(v2_flush(forward), now->facing));
    if (!has_flag(def, CAS_AGENT_SIDESTEP) || now->speed == 0.0f) {
        now->heading = now->facing;
    }
}

void cas_vehicle_put_down(vehicle_state *vehicle, const cas_agent_def *def, place here, vec2 forward) {
    vehicle->motion = (motion){.here = here, .facing = vehicle->motion.facing};
    cas_vehicle_forget_level(vehicle, def);
    face_towards(&vehicle->motion, def, forward);
}

void cas_vehicle_set_pose(vehicle_state *vehicle, const cas_agent_def *def, place here, vec2 forward) {
    motion *now = &vehicle->motion;
    float moved = v2_distance(here.at, now->here.at);
    bool level = here.height == now->here.height;
    vehicle->clearance = level ? maxf(vehicle->clearance - moved, 0.0f) : 0.0f;
    vehicle->level_reach = level ? maxf(vehicle->level_reach - moved, 0.0f) : 0.0f;
    vehicle->strip.length = level ? vehicle->strip.length : 0.0f;
    now->here = here;
    face_towards(now, def, forward);
}

void cas_vehicle_land(vehicle_state *vehicle, const cas_agent_def *def, const level_facts *level) {
    if (has_flag(def, CAS_AGENT_FOLLOW_GROUND) && !has_flag(def, CAS_AGENT_HOST_MOVES)) {
        place *here = &vehicle->motion.here;
        view sight;
        view_from_vehicle(&sight, vehicle, def, level);
        here->height = cas_ground_near(&sight, *here);
        cas_ground_follow(&sight, here, &vehicle->ground, here->at, 0.0f);
    }
}

void cas_vehicle_feel_ground(vehicle_state *vehicle, const cas_agent_def *def, const level_facts *level) {
    place here = vehicle->motion.here;
    view sight;
    view_from_vehicle(&sight, vehicle, def, level);
    cas_ground_follow(&sight, &here, &vehicle->ground, here.at, 0.0f);
}
