// Checks the state of an agent that comes from a snapshot.
#include "roam/crowd/crowd_snapshot.h"

static bool is_unit(vec2 direction) {
    return fabsf(v2_dot(direction, direction) - 1.0f) < 1e-3f;
}

// A bool from a snapshot may hold any byte, and must not be read as a bool until that is known to be 0 or 1.
static bool is_bool(const bool *flag) {
    uint8_t byte;
    memcpy(&byte, flag, sizeof byte);
    return byte <= 1;
}

static bool vehicle_is_sound(const vehicle_state *vehicle) {
    const motion *now = &vehicle->motion;
    return IS_SANE(vehicle->motion) && IS_SANE(vehicle->ordered_facing) && IS_SANE(vehicle->clearance) &&
           IS_SANE(vehicle->level_reach) && IS_SANE(vehicle->ground) && vehicle->unmapped <= 1 &&
           are_sane(&now->here, sizeof now->here, CAS_MAX_LENGTH) && fabsf(now->speed) <= MAX_OPTION &&
           is_unit(now->heading) && is_unit(now->facing);
}

static bool path_is_sound(const path_state *path) {
    return path->queue <= QUEUE_FULL && path->status <= CAS_PATH_UNREACHABLE && path->goal <= GOAL_COVERED &&
           path->exact <= 1 && path->spread <= 1 && (path->next == NO_CORNER || (path->next >= 0 && has_path(path))) &&
           IS_SANE(path->pause) && IS_SANE(path->planned_for) && IS_SANE(path->from) && IS_SANE(path->end) &&
           are_sane(path->offsets, sizeof path->offsets, CAS_MAX_LENGTH) &&
           are_sane(&path->watch, sizeof path->watch, FLT_MAX);
}

static bool goal_is_sound(const goal_state *goal) {
    if (!is_bool(&goal->loops)) {
        return false;
    }
    bool route_is_sound = goal->route_count == 0 ? goal->waypoint == 0 && !goal->loops
                                                 : goal->route_count <= CAS_MAX_ROUTE_POINTS &&
                                                       is_within(goal->waypoint, 0, goal->route_count);
    return route_is_sound && path_is_sound(&goal->path) && is_within(goal->kind, 0, CAS_GOAL_WANDER + 1) &&
           goal->arrival <= ARRIVAL_RESTING && IS_SANE(goal->target) && IS_SANE(goal->stalled) &&
           IS_SANE(goal->point) && IS_SANE(goal->velocity) && IS_SANE(goal->distance);
}

static bool crossing_is_sound(const goal_state *goal) {
    const crossing_state *crossing = &goal->crossing;
    const uint32_t events = 1u << CAS_AGENT_EVENT_LINK_BEGUN | 1u << CAS_AGENT_EVENT_LINK_ENDED;
    return goal->link_phase <= LINK_CROSSING && !(goal->link_events & ~events) &&
           is_within(crossing->kind, 0, CAS_LINK_LIFT + 1) && crossing->left_entry <= 1 &&
           are_sane(&crossing->entry, sizeof crossing->entry, CAS_MAX_LENGTH) &&
           are_sane(&crossing->exit, sizeof crossing->exit, CAS_MAX_LENGTH) &&
           is_between(crossing->waited, 0.0f, MAX_MAGNITUDE) && is_between(crossing->seconds, 0.0f, MAX_MAGNITUDE) &&
           is_between(crossing->duration, 0.0f, MAX_MAGNITUDE);
}

static bool recovery_is_sound(const recover_state *recover) {
    return recover->mode <= RECOVER_THREE_POINT_TURN && is_bool(&recover->pushing) && is_bool(&recover->cornered) &&
           is_bool(&recover->perturbation_worked) && IS_SANE(recover->timers) && IS_SANE(recover->exploration);
}

bool cas_agent_is_sound(const agent *self) {
    bool steering_is_sound = IS_SANE(self->steer) && is_unit(self->steer.desired.course);
    bool guard_is_sound = IS_SANE(self->guard.grade) && is_bool(&self->guard.halted) && is_bool(&self->guard.unsafe);
    bool schedule_is_sound =
        IS_SANE(self->schedule.timer) && is_bool(&self->schedule.urgent) && is_bool(&self->schedule.put_down);
    bool status_is_sound = is_within(self->status.activity, 0, CAS_ACTIVITY_OVERLAPPING + 1) &&
                           is_within(self->status.cause, 0, CAS_CAUSE_ORDER + 1);
    return vehicle_is_sound(&self->vehicle) && goal_is_sound(&self->goal) && crossing_is_sound(&self->goal) &&
           recovery_is_sound(&self->recover) && steering_is_sound && guard_is_sound && schedule_is_sound &&
           status_is_sound;
}
