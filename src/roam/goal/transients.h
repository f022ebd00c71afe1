// The obstacles that an agent plans round though they are no part of the level: agents that will not make way for it,
// and moving obstacles that are slow for their size.
#ifndef CAS_ROAM_TRANSIENTS_H
#define CAS_ROAM_TRANSIENTS_H

#include "roam/neighbors/neighbors.h"

// Finds the goal point of a neighbour that has settled. No step changes that, so it is safe to read while that
// neighbour is stepped.
typedef struct settled_goals {
    vec2 (*point_of)(const void *owner, const agent_body *neighbor);
    const void *owner;
} settled_goals;

// Whether a neighbour that has settled has the same goal as an agent, or keeps to a place there.
static inline bool has_taken(settled_goals others, const agent_body *other, vec2 goal, float radius) {
    return v2_distance(others.point_of(others.owner, other), goal) < radius + other->radius;
}

// It points into itself, and must not be copied.
typedef struct transient_view {
    transient_source source;
    const cas_world *world;
    const neighbor_grid *grid;
    const cas_agent_def *def;
    settled_goals others;
    uint32_t index; // The agent's own.
    vec2 goal;
    bool pursues; // Whatever stands at its goal is then its quarry.
    bool agents;  // Some agent may not make way for it.
} transient_view;

// Completes a view whose fields from `world` to `pursues` are set. Returns null if there can be no such obstacle.
const transient_source *cas_transients_open(transient_view *seen);

// Whether there is any among what the agent has found near it.
bool cas_transients_among(const transient_view *seen, const neighbor_list *neighbors, const moving_obstacles *moving);

#endif
