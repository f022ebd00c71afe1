// The guard: lets through only those moves after which an agent can still stop.
#ifndef CAS_ROAM_SAFE_MOVE_H
#define CAS_ROAM_SAFE_MOVE_H

#include "roam/neighbors/neighbors.h"

typedef struct guard_state {
    float grade; // How steeply the ground rises over its stopping space, if it follows the ground.
    bool halted; // The guard has all but stopped it.
    bool unsafe; // It has no room to stop.
} guard_state;

// One agent of a batch that is guarded.
typedef struct guarded {
    const cas_agent_def *def;
    const vehicle_state *vehicle;
    const agent_body *me;
    const vec2 *way_out; // The point that it leaves an obstacle for, or null if it is inside none.
    bool overlapping;
    guard_state *state;
} guarded;

// Changes each of up to BATCH commands to the nearest one after which its agent can still stop.
void cas_guard(const level_facts *level, const neighbor_grid *grid, const guarded *agents, command *orders,
               int32_t count, float seconds);

#endif
