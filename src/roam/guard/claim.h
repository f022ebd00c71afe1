// What the guard asks about other agents: how much of a new stopping space stays on an agent's own side.
#ifndef CAS_ROAM_CLAIM_H
#define CAS_ROAM_CLAIM_H

#include "roam/neighbors/neighbors.h"

// The axis of a new stopping space, from the agent's centre.
typedef struct claim {
    const agent_body *me;
    vec2 direction;
    float length; // Zero if the agent claims nothing new.
    float radius; // The agent's, without its margin.
    float skin;
    float leaving; // As in a fan.
    float room;    // It starts as the length, and neighbours only shorten it.
    bool unsafe;   // It is set if the old stopping space already overlaps another.
} claim;

// Shortens the room of each claim to the nearest plane halfway between its agent's old stopping space and another.
typedef void cas_limit_claims_fn(const neighbor_grid *grid, claim *claims, int32_t count);
CAS_DECLARE_KERNEL(cas_limit_claims);

#endif
