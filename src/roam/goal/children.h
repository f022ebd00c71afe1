// The places that a search can reach from a node in one stride, and what they are worth.
#ifndef CAS_ROAM_CHILDREN_H
#define CAS_ROAM_CHILDREN_H

#include "roam/goal/search.h"

// One for each ray of the node's fan. The fields are as in search_node.
typedef struct children {
    float x[FAN_WIDTH];
    float y[FAN_WIDTH];
    float height[FAN_WIDTH];
    float cost[FAN_WIDTH];
    float estimate[FAN_WIDTH];
    float level[FAN_WIDTH];
    float cell_x[FAN_WIDTH]; // How many cells of its level it is from the start.
    float cell_y[FAN_WIDTH];
    uint32_t usable; // A bit for each that is worth a node.
} children;

// `sweep` looks all round the parent, and its mark is the parent's stride.
typedef void cas_find_children_fn(const search *hunt, const cas_agent_def *def, const search_node *parent,
                                  const fan *sweep, children *found);
CAS_DECLARE_KERNEL(cas_find_children);

#endif
