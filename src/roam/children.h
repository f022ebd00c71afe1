// The places that a search can reach from a node in one stride, and what they are worth.
#ifndef CAS_ROAM_CHILDREN_H
#define CAS_ROAM_CHILDREN_H

#include "roam/search.h"

// One for each lane of the node's fan. The fields are as in search_node.
typedef struct children {
    float x[FAN_LANES];
    float y[FAN_LANES];
    float height[FAN_LANES];
    float cost[FAN_LANES];
    float estimate[FAN_LANES];
    float level[FAN_LANES];
    float cell_x[FAN_LANES]; // How many cells of its level it is from the start.
    float cell_y[FAN_LANES];
    uint32_t usable; // A bit for each that is worth a node.
} children;

// `sweep` looks all round the parent, and its mark is the parent's stride.
typedef void cas_find_children_fn(const search *hunt, const cas_agent_def *def, const search_node *parent,
                                  const fan *sweep, children *found);
CAS_DECLARE_KERNEL(cas_find_children);

#endif
