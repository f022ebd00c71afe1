#include "roam/crowd/agent_status.h"

// The most pressing news comes first.
agent_status cas_derive_activity(const stage_outcomes *outcomes) {
    static const cas_cause swerve_causes[] = {[SWERVE_NONE] = CAS_CAUSE_NONE,
                                              [SWERVE_FOR_OBSTACLE] = CAS_CAUSE_OBSTACLE,
                                              [SWERVE_FOR_AGENT] = CAS_CAUSE_CHARACTER,
                                              [SWERVE_FOR_MOVING_OBSTACLE] = CAS_CAUSE_MOVER};
    if (outcomes->paused) {
        return (agent_status){CAS_ACTIVITY_IDLE, CAS_CAUSE_ORDER};
    }
    if (outcomes->recovery == RECOVER_LEAVING_OBSTACLE) {
        return (agent_status){CAS_ACTIVITY_OVERLAPPING, CAS_CAUSE_OBSTACLE};
    }
    if (outcomes->recovery == RECOVER_LEAVING_AGENT) {
        return (agent_status){CAS_ACTIVITY_OVERLAPPING, CAS_CAUSE_CHARACTER};
    }
    if (outcomes->way == WAY_BLOCKED && !outcomes->exploring && outcomes->recovery != RECOVER_GIVING_WAY) {
        return (agent_status){CAS_ACTIVITY_BLOCKED, CAS_CAUSE_OBSTACLE};
    }
    if (outcomes->dodge != DODGE_NONE) {
        return (agent_status){outcomes->dodge == DODGE_BY_SPEED ? CAS_ACTIVITY_YIELDING : CAS_ACTIVITY_DODGING,
                              CAS_CAUSE_MOVER};
    }
    if (outcomes->recovery == RECOVER_GIVING_WAY || outcomes->way == WAY_QUEUING) {
        return (agent_status){CAS_ACTIVITY_YIELDING, CAS_CAUSE_CHARACTER};
    }
    if (outcomes->way == WAY_AWAITED) {
        return (agent_status){CAS_ACTIVITY_YIELDING, CAS_CAUSE_OBSTACLE};
    }
    if (outcomes->exploring || outcomes->way == WAY_ROUND_CORNERS) {
        return (agent_status){CAS_ACTIVITY_DETOUR, CAS_CAUSE_OBSTACLE};
    }
    if (outcomes->target != TARGET_AHEAD) {
        return (agent_status){outcomes->target == TARGET_REACHED ? CAS_ACTIVITY_ARRIVED : CAS_ACTIVITY_IDLE,
                              CAS_CAUSE_NONE};
    }
    return (agent_status){outcomes->swerve == SWERVE_NONE ? CAS_ACTIVITY_CRUISING : CAS_ACTIVITY_DODGING,
                          (int32_t)swerve_causes[outcomes->swerve]};
}
