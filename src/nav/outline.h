// The patches round one place, and those of their edges and slopes that a body there can come to.
#ifndef CAS_NAV_OUTLINE_H
#define CAS_NAV_OUTLINE_H

#include "nav/fan.h"
#include "nav/patch.h"

enum { OUTLINE_SIDE = 8, MAX_OUTLINE_SLOPES = 32, MAX_OUTLINE_EDGES = 384 };

// Where a body's geometry comes from.
typedef struct level_access {
    const cas_world *world;
    patch_cache *patches; // Or null.
    bool builds;          // Missing patches are built at once. Otherwise nothing is changed, so threads can share them.
    vec2 drift;           // Of the platform that the body rides on. What moves with that stands.
} level_access;

// It points into the patches, so it is good until another is built.
typedef struct ground_outline {
    patch_class body;
    float cells_per_unit;
    vec2 first;   // The first column of the first patch, in cells.
    int32_t wide; // In patches.
    int32_t deep;
    const patch *patches[OUTLINE_SIDE * OUTLINE_SIDE];
    float node;        // The height of the body's node.
    float level_reach; // The ground is level for this far round the body.
    float nearest;     // From the body to any of the edges.
    bool on_node;      // Otherwise its nearest column has no ground, and `node` is of the next.
    bool behind;       // It is on the wrong side of the nearest edge.
    int32_t slope_count;
    int32_t edge_count;
    footprint slopes[MAX_OUTLINE_SLOPES];
    const ground_mark *edges[MAX_OUTLINE_EDGES];
} ground_outline;

typedef enum outline_result {
    OUTLINE_FOUND,
    OUTLINE_MISSING, // A patch has yet to be built.
    OUTLINE_UNFIT    // The area is too large or too complex, or too far from the origin.
} outline_result;

// Finds the patches that hold an area, and adds the effort of building any.
outline_result cas_outline_open(ground_outline *outline, level_access level, const patch_class *body,
                                ground_rectangle area, int32_t *effort);

// Finds the body's node. Returns false if the outline has no ground there.
bool cas_outline_locate(ground_outline *outline, place origin);

// Lists the edges and slopes in an area, for a body that has been located. Unless `all_sides` is set, it leaves out
// edges that face away from the body, or that it is stepping down from. Returns false if there are too many.
bool cas_outline_gather(ground_outline *outline, const cas_agent_def *def, place origin, ground_rectangle area,
                        bool all_sides);

// Lists the heights at which there is ground near a point, from the top down. Returns how many.
int32_t cas_outline_storeys(const ground_outline *outline, vec2 point, float *heights, int32_t capacity);

// The height between the nodes round a place, on its storey.
float cas_outline_height(const ground_outline *outline, place near);

// In cells from the first column.
static inline vec2 grid_position(const ground_outline *outline, vec2 point) {
    return v2_sub(v2_scale(point, outline->cells_per_unit), outline->first);
}

// The farthest that a body's node can be above or below the one before.
static inline float node_reach(const patch_class *body) {
    return maxf(body->step_height, body->max_drop) + 1.5f * body->cell * body->steepest + 0.01f * body->cell;
}

typedef struct node_column {
    const float *first;
    const float *end;
} node_column;

static inline node_column column_at(const ground_outline *outline, int32_t x, int32_t y) {
    uint32_t across = (uint32_t)mini(maxi(x, 0), outline->wide * PATCH_CELLS - 1);
    uint32_t down = (uint32_t)mini(maxi(y, 0), outline->deep * PATCH_CELLS - 1);
    const patch *holder = outline->patches[down / PATCH_CELLS * OUTLINE_SIDE + across / PATCH_CELLS];
    const uint16_t *first = &holder->first_nodes[down % PATCH_CELLS * PATCH_SIDE + across % PATCH_CELLS];
    return (node_column){heights_of(holder) + first[0], heights_of(holder) + first[1]};
}

// The node that is nearest to a height and within `reach` of it, or else `otherwise`.
static inline float nearest_in_column(node_column column, float height, float reach, float otherwise) {
    for (const float *node = column.first; node < column.end; node++) {
        float gap = fabsf(*node - height);
        otherwise = gap <= reach ? *node : otherwise;
        reach = minf(reach, gap);
    }
    return otherwise;
}

static inline bool mark_counts(const ground_mark *mark, float low, float high) {
    return (mark->low <= high) & (mark->high >= low);
}

#endif
