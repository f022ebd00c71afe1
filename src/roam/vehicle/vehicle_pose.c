// Placing a vehicle where the game says that it is.
#include "nav/view.h"
#include "roam/vehicle/vehicle.h"

static void face(motion *now, const cas_agent_def *def, vec2 forward) {
    now->facing = v2_flush(v2_unit_or(v2_flush(forward), now->facing));
    if (!has_flag(def, CAS_AGENT_SIDESTEP) || now->speed == 0.0f) {
        now->heading = now->facing;
    }
}

void cas_vehicle_put_down(vehicle_state *vehicle, const cas_agent_def *def, place here, vec2 forward) {
    vehicle->motion = (motion){.here = here, .facing = vehicle->motion.facing};
    vehicle->clearance = 0.0f;
    face(&vehicle->motion, def, forward);
}

void cas_vehicle_set_pose(vehicle_state *vehicle, const cas_agent_def *def, place here, vec2 forward) {
    motion *now = &vehicle->motion;
    float moved = v2_distance(here.at, now->here.at);
    vehicle->clearance = maxf(here.height == now->here.height ? vehicle->clearance - moved : 0.0f, 0.0f);
    now->here = here;
    face(now, def, forward);
}

void cas_vehicle_land(vehicle_state *vehicle, const cas_agent_def *def, const cas_world *world) {
    if (has_flag(def, CAS_AGENT_FOLLOW_GROUND) && !has_flag(def, CAS_AGENT_HOST_MOVES)) {
        view sight;
        cas_view_open(&sight, world, def, vehicle->motion.here, 0.0f);
        vehicle->motion.here.height = cas_ground_near(&sight, vehicle->motion.here);
    }
}
