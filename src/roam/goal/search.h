// The search for a way round, which uses nothing but sweeps and can stop and go on at any point.
#ifndef CAS_ROAM_SEARCH_H
#define CAS_ROAM_SEARCH_H

#include "nav/view.h"
#include "roam/goal/goal_path.h"

#define SHORTEST_STRIDE 1.3f  // In radii. Each finer attempt halves it.
#define SEARCH_HORIZON 128.0f // A way that gets this many radii nearer to the goal will do for now.

enum { NO_NODE = -1, MAX_LEVEL = 12 };

typedef struct search_node {
    place where;
    float cost;     // Of the way from the start.
    float estimate; // Of the whole way through this node.
    int32_t link;   // The node before. Once the way is found, the node after.
    int32_t queued; // Its place in the heap, or NO_NODE once it has been expanded.
    uint32_t cell;  // A hash of its cell. Two cells in four billion are taken for one.
    int32_t level;  // Its stride is the shortest one, doubled this many times.
} search_node;

typedef enum search_phase {
    SEARCH_IDLE,
    SEARCH_LOOKING,   // Along the straight line.
    SEARCH_EXPANDING, // Nodes, the most promising first.
    SEARCH_PULLING,   // The way taut, into a few corners.
    SEARCH_FOUND,     // The corners are ready.
    SEARCH_FULL,      // The pool ran out.
    SEARCH_EXHAUSTED  // There is nowhere left to try.
} search_phase;

// Everything of a search but its arrays. From `start` to `corners` there are only floats.
typedef struct search_state {
    int32_t phase;
    int32_t agent; // The index of who asked.
    uint32_t generation;
    uint32_t ticket;
    uint32_t revision; // Of the world when it began.
    int32_t attempt;
    int32_t path_kind;
    int32_t node_count;
    int32_t heap_count;
    int32_t best; // The node nearest to the goal. While pulling, the farthest in sight of the last corner.
    int32_t corner_count;
    place start;
    place goal;
    float slack; // How near to the goal is near enough.
    place corners[MAX_CORNERS];
} search_state;

typedef struct search {
    search_state now;
    search_node *nodes;
    int32_t *heap;  // Of open nodes, with the lowest estimate on top.
    int32_t *table; // Open addressing, from a cell to its node plus one. It has twice the capacity.
    int32_t capacity;
} search;

// What a piece of a search has used.
typedef struct search_work {
    int32_t places;
    int32_t casts;
} search_work;

static inline search_work work_of(const view *sight, int32_t places) {
    // Eight probes of the ground take about as long as a place on the flat.
    return (search_work){places + sight->probes / 8, sight->casts};
}

static inline float shortest_stride(const search *hunt, const cas_agent_def *def) {
    int32_t halvings = maxi(hunt->now.attempt - ATTEMPT_DEEP, 0);
    return SHORTEST_STRIDE * (def->radius + def->margin) / (float)(1 << halvings);
}

static inline float horizon_of(const cas_agent_def *def) {
    return SEARCH_HORIZON * def->radius;
}

// search.c

// Each takes one small piece of the phase that it is named after, and may move on to another phase.
search_work cas_search_look(search *hunt, const cas_world *world, const cas_agent_def *def);
search_work cas_search_expand(search *hunt, const cas_world *world, const cas_agent_def *def);

// Fills the table from the nodes, after they have been restored.
void cas_search_index(search *hunt);

// corners.c

// Begins to pull the way to the best node.
void cas_search_trace_back(search *hunt, path_kind kind);

search_work cas_search_pull(search *hunt, const cas_world *world, const cas_agent_def *def);

// The last of the points that is in sight, or -1. It prefers a little less distance to a close shave.
int32_t cas_pick_visible(view *sight, const place *points, int32_t count, float slack);

#endif
