// The patches round one place, and the slopes that a body there can come to.
#ifndef CAS_NAV_OUTLINE_H
#define CAS_NAV_OUTLINE_H

#include "nav/fan.h"
#include "nav/patch.h"

enum { OUTLINE_SIDE = 8, MAX_OUTLINE_SLOPES = 32, MAX_OUTLINE_EDGES = 256, MAX_NEAR_TRIANGLES = 64 };
enum { EDGE_SET_SIZE = MAX_OUTLINE_EDGES + BLOCK_EDGES }; // Kernels write whole vectors.

// Where a body's geometry comes from.
typedef struct level_access {
    const cas_world *world;
    patch_cache *patches; // Or null.
    bool builds;          // Missing patches are built at once. Otherwise nothing is changed, so threads can share them.
    vec2 drift;           // Of the platform that the body rides on. What moves with that stands.
} level_access;

// Edges as they lie from a body, for kernels to read. Each one's axis is such that the body is on its right. The rest
// of the last vector counts at no height.
typedef struct edge_set {
    int32_t count;              // It goes on beyond the capacity.
    float along[EDGE_SET_SIZE]; // From its middle to the body,
    float ahead[EDGE_SET_SIZE]; // and from the body to its line, which is above zero.
    float axis_x[EDGE_SET_SIZE];
    float axis_y[EDGE_SET_SIZE];
    float half[EDGE_SET_SIZE];
    float radius[EDGE_SET_SIZE];
    float low[EDGE_SET_SIZE];
    float high[EDGE_SET_SIZE];
} edge_set;

// It points into the patches, so it is good until another is built.
typedef struct ground_outline {
    patch_class body;
    int32_t simd;
    float cells_per_unit;
    vec2 first;   // The first column of the first patch, in cells.
    int32_t wide; // In patches.
    int32_t deep;
    const patch *patches[OUTLINE_SIDE * OUTLINE_SIDE]; // Row by row.
    float node;                                        // The height of the body's node.
    int32_t storey;                                    // Its place in its column.
    float level_reach;                                 // The ground is level for this far round the body.
    bool on_node; // Otherwise its nearest column has no ground, and `node` is of the next.
    float climb;  // How far above or below `node` it has edges for.
    band range;   // Of the nodes that the body can come to.
    int32_t slope_count;
    footprint slopes[MAX_OUTLINE_SLOPES]; // At the body's height.
    edge_set edges;
} ground_outline;

// Asks for the edges in an area that count within an outline's range.
typedef struct edge_query {
    vec2 center;
    vec2 half;
    vec2 origin;    // Of the body.
    float farthest; // From there, of what is listed.
    bool all_sides; // Lists all at the body's own height. Otherwise, those that face it and that it does not rest on.
    float tie;      // An edge faces a body that is no farther behind it than this.
    // The body rests on an edge that is nearer than `rests_within`, if its top is under a cone that begins at
    // `rests_below`.
    float rests_within;
    float rests_below;
    float cone;
} edge_query;

// From the body to the edges in the area that count at its own height.
typedef struct edge_distances {
    float nearest;
    float nearest_facing;
} edge_distances;

typedef struct edge_hit {
    int32_t edge;
    float distance;
} edge_hit;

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

// Lists the slopes in an area and finds the range, for a body that has been located. The range goes no farther up or
// down than `climb`, or than one node can be from the next.
void cas_outline_find_slopes(ground_outline *outline, vec2 origin, ground_rectangle area, float climb);

// A query for what stands in the way of a body that has been located.
edge_query cas_edge_query(const ground_outline *outline, const cas_agent_def *def, place feet, ground_rectangle area);

// outline_kernel.c: fills the outline's set of edges.
typedef edge_distances cas_pick_edges_fn(ground_outline *outline, const edge_query *query);
CAS_DECLARE_KERNEL(cas_pick_edges);

// edge_sweep_kernel.c: shortens a fan from the body by the edges that count at some heights.
typedef void cas_sweep_edges_fn(const edge_set *edges, fan *sweep, band heights);
CAS_DECLARE_KERNEL(cas_sweep_edges);

// Leaves the fan as it is, and lists in their order the edges that one ray meets at any height. Returns how many.
typedef int32_t cas_list_edge_hits_fn(const edge_set *edges, const fan *sweep, int32_t ray, edge_hit *hits);
CAS_DECLARE_KERNEL(cas_list_edge_hits);

// For a body at that point.
static inline footprint edge_footprint(const edge_set *edges, int32_t edge, vec2 body) {
    vec2 axis = {edges->axis_x[edge], edges->axis_y[edge]};
    return (footprint){.center =
                           v2_flush(v2_add(body, v2_rotate((vec2){-edges->along[edge], edges->ahead[edge]}, axis))),
                       .axis = axis,
                       .half = {edges->half[edge], 0.0f},
                       .radius = edges->radius[edge]};
}

// Lists the heights at which there is ground near a point, from the top down. Returns how many.
int32_t cas_outline_storeys(const ground_outline *outline, vec2 point, float *heights, int32_t capacity);

// Whether the four nodes round a place are all at its height. If so, it gives theirs.
bool cas_outline_is_level_at(const ground_outline *outline, place *where);

// The height between the nodes round a place, on its storey.
float cas_outline_height(const ground_outline *outline, place near);

// A triangle of a patch, as seen from a body.
typedef struct near_triangle {
    const ground_triangle *is;
    vec2 base; // Of its corners.
    float high;
    float distance; // To its bounds.
} near_triangle;

// triangle_list_kernel.c: lists the triangles whose bounds are within a radius of a point and between some heights.
// Returns how many, or MAX_NEAR_TRIANGLES if there may be others.
typedef int32_t cas_list_triangles_fn(const ground_outline *outline, vec2 point, float radius, band heights,
                                      near_triangle near[MAX_NEAR_TRIANGLES]);
CAS_DECLARE_KERNEL(cas_list_triangles);

// From a point inside it.
static inline float distance_to_rim(ground_rectangle area, vec2 point) {
    return minf(minf(point.x - area.low.x, area.high.x - point.x), minf(point.y - area.low.y, area.high.y - point.y));
}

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

// The cell whose low corner is at a column. One patch holds all four of its corners.
typedef struct node_cell {
    const float *heights;
    const uint16_t *first;
} node_cell;

static inline node_cell cell_at(const ground_outline *outline, int32_t x, int32_t y) {
    uint32_t across = (uint32_t)mini(maxi(x, 0), outline->wide * PATCH_CELLS - 1);
    uint32_t down = (uint32_t)mini(maxi(y, 0), outline->deep * PATCH_CELLS - 1);
    const patch *holder = outline->patches[down / PATCH_CELLS * (uint32_t)outline->wide + across / PATCH_CELLS];
    return (node_cell){heights_of(holder),
                       &holder->first_nodes[down % PATCH_CELLS * PATCH_SIDE + across % PATCH_CELLS]};
}

// The corner's first bit is its x, and its second its y.
static inline node_column cell_corner(node_cell cell, int32_t corner) {
    const uint16_t *first = cell.first + (corner & 1) + (corner >> 1) * PATCH_SIDE;
    return (node_column){cell.heights + first[0], cell.heights + first[1]};
}

// The node that is nearest to a height and within `reach` of it, or null. The search begins at `storey`, which counts
// from the top, and leaves it at that node. Most columns have the same storeys as the next.
static inline const float *nearest_node(node_column column, float height, float reach, int32_t *storey) {
    int32_t last = (int32_t)(column.end - column.first) - 1;
    if (last < 0) {
        return NULL;
    }
    const float *nodes = column.first;
    int32_t at = mini(*storey, last);
    while (at > 0 && nodes[at - 1] - height < height - nodes[at]) {
        at--;
    }
    while (at < last && nodes[at] - height >= height - nodes[at + 1]) {
        at++;
    }
    *storey = at;
    return fabsf(nodes[at] - height) <= reach ? &nodes[at] : NULL;
}

#endif
