// What a crowd does for agents who follow the ground. It builds the patches that they have missed, without which they
// must feel their way, and it carries their plans along on moving platforms.
#include "roam/crowd/crowd.h"

#define LOOKAHEAD 1.25f // Patches are built this many times as far as an agent looks.

cas_status cas_crowd_reserve_ground(cas_crowd *crowd, const cas_agent_def *def) {
    return has_flag(def, CAS_AGENT_FOLLOW_GROUND) ? cas_patches_reserve(&crowd->nav.map.patches, crowd->host) : CAS_OK;
}

static int32_t build_round(cas_crowd *crowd, const agent *self, int32_t most) {
    vec2 at = self->vehicle.motion.here.at;
    patch_class body = cas_patch_class(&self->def);
    float widest = 0.5f * OUTLINE_SIDE * PATCH_CELLS * body.cell;
    float reach = minf(LOOKAHEAD * cas_view_reach(&self->def, at, cas_sensor_range(crowd, self)), 2.0f * widest);
    patch_key first;
    patch_key last;
    if (!cas_patches_cover(&body, square_round(at, reach), &first, &last)) {
        return 0;
    }
    return cas_patches_build(&crowd->nav.map.patches, crowd->world, first, last, most);
}

int32_t cas_serve_ground(cas_crowd *crowd, int32_t effort) {
    int32_t spent = 0;
    if (!crowd->nav.map.patches.memory || crowd->level.hosted) {
        return spent;
    }
    for (int32_t index = 0; index < crowd->slots.count && spent < effort; index++) {
        agent *self = &crowd->agents[index];
        if (slot_in_use(&crowd->slots, index) && self->vehicle.unmapped) {
            spent += build_round(crowd, self, effort - spent);
            self->vehicle.unmapped = spent >= effort;
        }
    }
    return spent;
}

void cas_carry_riders(cas_crowd *crowd, float seconds) {
    if (!crowd->nav.map.patches.memory || (crowd->level.top_speed == 0.0f && !crowd->level.hosted)) {
        return;
    }
    for (int32_t index = 0; index < crowd->slots.count; index++) {
        agent *self = &crowd->agents[index];
        if (slot_in_use(&crowd->slots, index) && is_riding(&self->vehicle)) {
            cas_goal_carry(&self->goal, &crowd->nav.map.corners, v2_scale(self->vehicle.ground.velocity, seconds));
        }
    }
}
