#include "roam/crowd/agent_status.h"

// The most pressing news comes first.
agent_status cas_derive_activity(const stage_outcomes *outcomes) {
    static const cas_cause causes[] = {[HINDRANCE_NONE] = CAS_CAUSE_NONE,
                                       [HINDRANCE_OBSTACLE] = CAS_CAUSE_OBSTACLE,
                                       [HINDRANCE_AGENT] = CAS_CAUSE_CHARACTER,
                                       [HINDRANCE_MOVING_OBSTACLE] = CAS_CAUSE_MOVER};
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
    if (outcomes->recovery == RECOVER_GIVING_WAY || outcomes->recovery == RECOVER_LEAVING_HEAP ||
        outcomes->way == WAY_QUEUING || outcomes->target == TARGET_TAKEN) {
        return (agent_status){CAS_ACTIVITY_YIELDING, CAS_CAUSE_CHARACTER};
    }
    if (outcomes->way == WAY_AWAITED) {
        return (agent_status){CAS_ACTIVITY_YIELDING, CAS_CAUSE_OBSTACLE};
    }
    if (outcomes->holder != HINDRANCE_NONE && outcomes->target == TARGET_AHEAD && !outcomes->exploring) {
        return (agent_status){outcomes->holder == HINDRANCE_OBSTACLE ? CAS_ACTIVITY_BLOCKED : CAS_ACTIVITY_YIELDING,
                              (int32_t)causes[outcomes->holder]};
    }
    if (outcomes->exploring || outcomes->way == WAY_ROUND_CORNERS) {
        return (agent_status){CAS_ACTIVITY_DETOUR, CAS_CAUSE_OBSTACLE};
    }
    if (outcomes->target != TARGET_AHEAD) {
        return (agent_status){outcomes->target == TARGET_REACHED ? CAS_ACTIVITY_ARRIVED : CAS_ACTIVITY_IDLE,
                              CAS_CAUSE_NONE};
    }
    return (agent_status){outcomes->swerve == HINDRANCE_NONE ? CAS_ACTIVITY_CRUISING : CAS_ACTIVITY_DODGING,
                          (int32_t)causes[outcomes->swerve]};
}
