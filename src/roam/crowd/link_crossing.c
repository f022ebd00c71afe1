// An agent on a link. It makes no decisions and has no guard there, but follows the link's curve or waits for the game.
#include "roam/crowd/crowd.h"

#define CLEAR_RADII 3.0f // From the axis of its entry's landing to an agent who has left that.

void cas_begin_crossing(cas_crowd *crowd, agent *self, const crossing_state *crossing) {
    const motion *now = &self->vehicle.motion;
    cas_get_on_link(&self->goal, &crowd->nav.map.corners, crossing);
    cas_vehicle_put_down(&self->vehicle, &self->def, now->here, now->facing);
    self->steer = (steer_state){.desired.course = now->heading, .aim = crossing->exit.at};
    self->guard = (guard_state){0};
    cas_recover_put_down(&self->recover);
    cas_recover_pause(&self->recover);
}

static void end_crossing(const cas_crowd *crowd, agent *self) {
    const motion *now = &self->vehicle.motion;
    cas_vehicle_put_down(&self->vehicle, &self->def, self->goal.crossing.exit, now->facing);
    cas_get_off_link(&self->goal, &self->def, crowd->world, &crowd->nav.map.corners);
    self->steer = (steer_state){.desired.course = now->heading, .aim = now->here.at};
    self->schedule.urgent = true;
    self->schedule.put_down = true;
}

static void follow_curve(agent *self, float seconds) {
    const crossing_state *crossing = &self->goal.crossing;
    motion *now = &self->vehicle.motion;
    place next = cas_crossing_place(crossing, flush_tiny(crossing->seconds / crossing->duration));
    now->heading = v2_flush(v2_unit_or(v2_sub(crossing->exit.at, crossing->entry.at), now->facing));
    now->speed = flush_tiny(minf(v2_distance(next.at, now->here.at) / seconds, MAX_OPTION));
    now->here = next;
    float most = self->def.max_turn_rate * seconds;
    float turn = flush_tiny(clampf(cas_angle_of(v2_unrotate(now->heading, now->facing)), -most, most));
    now->facing = cas_turned(now->facing, turn);
    now->turn_rate = turn / seconds;
}

static bool has_left_entry(const agent *self) {
    const cas_agent_def *def = &self->def;
    place here = self->vehicle.motion.here;
    landing entry = cas_landing_of(&self->goal.crossing, def, false);
    return fabsf(here.height - entry.end.height) > def->height ||
           cas_landing_distance(&entry, here.at, here.at) > CLEAR_RADII * (def->radius + def->margin);
}

void cas_cross_link(const cas_crowd *crowd, agent *self, float seconds) {
    crossing_state *crossing = &self->goal.crossing;
    bool paused = is_immobile(self);
    self->vehicle.motion.speed = 0.0f;
    self->vehicle.motion.turn_rate = 0.0f;
    self->status = cas_derive_activity(&(stage_outcomes){
        .paused = paused, .way = self->goal.path.status == CAS_PATH_UNREACHABLE ? WAY_BLOCKED : WAY_ROUND_CORNERS});
    crossing->left_entry = crossing->left_entry || has_left_entry(self);
    if (paused || crossing->duration == 0.0f) {
        return;
    }
    crossing->seconds += seconds;
    if (crossing->seconds < crossing->duration) {
        follow_curve(self, seconds);
    } else {
        end_crossing(crowd, self);
    }
}

cas_status cas_agent_finish_link(cas_crowd *crowd, cas_agent_id id) {
    CAS_TRY(check_agent(crowd, id));
    agent *self = &crowd->agents[id.index];
    CAS_TRY(is_crossing(&self->goal) ? CAS_OK : CAS_ERROR_MISMATCH);
    end_crossing(crowd, self);
    return CAS_OK;
}
