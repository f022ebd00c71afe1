// Adding and removing agents, and telling them where they are.
#include "roam/pilot.h"

#define GOLDEN_RATIO_BITS 2654435769u // Multiples of it are spread evenly, for any run of indices.

// With `must_face`, a zero direction is an error too.
static cas_status check_pose(int32_t axes, cas_pose pose, bool must_face) {
    CAS_TRY(check_vec3(pose.position));
    CAS_TRY(check_vec3(pose.forward));
    bool faces = v2_length(v2_flush(axes_ground(axes, pose.forward))) > CAS_TINY;
    return faces || !must_face ? CAS_OK : CAS_ERROR_DIRECTION;
}

static void face(agent *self, int32_t axes, cas_vec3 forward) {
    self->motion.facing = v2_flush(v2_unit_or(v2_flush(axes_ground(axes, forward)), self->motion.facing));
    if (!has_flag(self, CAS_AGENT_SIDESTEP) || self->motion.speed == 0.0f) {
        self->motion.heading = self->motion.facing;
    }
}

static void put_down(agent *self, int32_t axes, cas_pose pose) {
    self->motion = (motion){.here = place_of(axes, pose.position), .facing = self->motion.facing};
    face(self, axes, pose.forward);
    self->wish = (wish){.course = self->motion.heading, .aim = self->motion.here.at};
    self->timers = (timers){.think = self->timers.think};
    self->clearance = 0.0f;
    self->exploration.best = 0.0f;
    self->marks = (uint16_t)((self->marks & (MARK_DONE | MARK_WORKED | MARK_LOOPS)) | MARK_THINK | MARK_PUT_DOWN);
    if (has_mark(self, MARK_DONE)) {
        self->goal = CAS_GOAL_HOLD;
        self->errand.point = self->motion.here;
        cas_agent_settle(self);
    }
    cas_detour_restart(self);
}

cas_status cas_agent_add(cas_crowd *crowd, const cas_agent_def *def, cas_pose pose, cas_agent_id *id,
                         cas_error *error) {
    CAS_TRY(blame(error, crowd && id ? CAS_OK : CAS_ERROR_NULL, crowd ? "id" : "crowd"));
    agent made = {.marks = MARK_DONE};
    CAS_TRY(cas_agent_def_read(&made.def, def, error));
    CAS_TRY(blame(error, check_pose(crowd->axes, pose, true), "pose"));
    CAS_TRY(blame(error, crowd->slots.live < CAS_MAX_CHARACTERS ? CAS_OK : CAS_ERROR_LIMIT, "crowd"));
    if (crowd->slots.live == crowd->block.capacity) {
        int32_t capacity = mini(next_capacity(crowd->block.capacity, crowd->slots.live + 1), CAS_MAX_CHARACTERS);
        CAS_TRY(blame(error, cas_crowd_reserve(crowd, capacity), "crowd"));
    }

    int32_t index = cas_slots_take(&crowd->slots);
    float phase = (float)(((uint32_t)index * GOLDEN_RATIO_BITS) >> 16) / 65536.0f;
    made.timers.think = phase * cas_think_period(&made.def);
    put_down(&made, crowd->axes, pose);
    crowd->agents[index] = made;
    *id = id_at(crowd, index);
    return CAS_OK;
}

cas_status cas_agent_remove(cas_crowd *crowd, cas_agent_id id) {
    CAS_TRY(check_agent(crowd, id));
    cas_agent_release_route(crowd, &crowd->agents[id.index]);
    crowd->events[id.index] = 0;
    crowd->waiting[id.index] = 0;
    cas_slots_give_back(&crowd->slots, (int32_t)id.index);
    return CAS_OK;
}

cas_status cas_agent_teleport(cas_crowd *crowd, cas_agent_id id, cas_pose pose) {
    CAS_TRY(check_agent(crowd, id));
    CAS_TRY(check_pose(crowd->axes, pose, false));
    put_down(&crowd->agents[id.index], crowd->axes, pose);
    return CAS_OK;
}

cas_status cas_crowd_set_poses(cas_crowd *crowd, const cas_agent_id *ids, const cas_pose *poses, int32_t count) {
    CAS_TRY(check_batch(crowd, ids, poses, count));
    for (int32_t i = 0; i < count; i++) {
        CAS_TRY(check_pose(crowd->axes, poses[i], false));
    }
    for (int32_t i = 0; i < count; i++) {
        agent *self = &crowd->agents[ids[i].index];
        place here = place_of(crowd->axes, poses[i].position);
        float moved = v2_distance(here.at, self->motion.here.at);
        self->clearance = here.height == self->motion.here.height ? self->clearance - moved : 0.0f;
        self->clearance = maxf(self->clearance, 0.0f);
        self->motion.here = here;
        face(self, crowd->axes, poses[i].forward);
    }
    return CAS_OK;
}

cas_status cas_agent_set_facing(cas_crowd *crowd, cas_agent_id id, cas_vec3 direction) {
    CAS_TRY(check_agent(crowd, id));
    CAS_TRY(check_vec3(direction));
    agent *self = &crowd->agents[id.index];
    CAS_TRY(has_flag(self, CAS_AGENT_SIDESTEP) ? CAS_OK : CAS_ERROR_MISMATCH);
    self->errand.facing = v2_flush(axes_ground(crowd->axes, direction));
    return CAS_OK;
}
