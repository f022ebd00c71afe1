// What the game is told that an agent is doing, and why.
#ifndef CAS_ROAM_AGENT_STATUS_H
#define CAS_ROAM_AGENT_STATUS_H

#include "roam/guard/dodge.h"
#include "roam/recover/recover.h"
#include "roam/steer/steer.h"

typedef struct agent_status {
    int32_t activity; // A cas_activity.
    int32_t cause;    // A cas_cause.
} agent_status;

// What the stages returned. One that did not run leaves its field at zero.
typedef struct stage_outcomes {
    bool paused;
    target_status target;
    way_status way;
    bool exploring;
    recover_mode recovery;
    hindrance holder; // What has brought it to a standstill.
    hindrance swerve;
    dodge_kind dodge;
} stage_outcomes;

agent_status cas_derive_activity(const stage_outcomes *outcomes);

#endif
