// The stages of building a patch, and their memory. Points are relative to the patch's origin.
#ifndef CAS_NAV_PATCH_BUILDER_H
#define CAS_NAV_PATCH_BUILDER_H

#include "nav/faces.h"
#include "nav/patch.h"

enum {
    GRID_CELLS = PATCH_CELLS + 2 * PATCH_BORDER,
    GRID_SIDE = GRID_CELLS + 1,
    GRID_COLUMNS = GRID_SIDE * GRID_SIDE,
    MAX_FACES = 32768,
    MAX_BINNED = 8 * MAX_FACES,
    MAX_COLLIDER_RUNS = 2048,
    MAX_STOREYS = 64, // In one column.
    NO_GROUND = -1
};

// In cells. Walkable faces count as this much larger, which closes cracks and lets the rim hang over a ledge.
#define OVERHANG 0.25f

// Counter-clockwise from +x, so `way ^ 2` is the opposite one.
enum { GRID_WAYS = 4 };
static const int8_t way_x[GRID_WAYS] = {1, 0, -1, 0};
static const int8_t way_y[GRID_WAYS] = {0, 1, 0, -1};

// A face with the lines of its sides. A point's distance inside a side is `inward` dot the point, less `offset`.
typedef struct bounded_face {
    face is;
    vec2 inward[3];
    float offset[3];
    ground_rectangle bounds;
    bool listed; // Among the patch's triangles.
} bounded_face;

// The faces of one collider.
typedef struct face_run {
    uint32_t collider;
    int32_t first;
    int32_t count;
} face_run;

// The cells of one row that a face touches.
typedef struct face_span {
    uint16_t face;
    int16_t first;
    int16_t last;
} face_span;

// A place where a point can stand.
typedef struct ground_node {
    float height;
    int32_t face;
    int16_t links[GRID_WAYS]; // The node that it can walk to in the next column, or NO_GROUND.
    float reaches[GRID_WAYS]; // Without a link: the share of the way that it gets.
    uint32_t one_way;         // A bit for each way in which it is stopped by ground that a body could step down from.
    float low;                // The heights of the nodes from which a body can touch it,
    float high;
    float near_high; // and the highest of those next to it.
} ground_node;

// As in an edge_block.
typedef struct ground_edge {
    vec2 center;
    vec2 axis;
    float half;
    float radius;
    float low;
    float high;
    float top;
} ground_edge;

typedef struct patch_builder {
    patch head;
    bool overflowed;
    int32_t effort;
    int32_t face_count;
    int32_t run_count;
    int32_t edge_count;
    int32_t rim_count;
    int32_t span_count;
    face_run runs[MAX_COLLIDER_RUNS];
    int32_t first_binned[GRID_CELLS * GRID_CELLS + 2];
    int32_t first_nodes[GRID_COLUMNS + 1];
    ground_box slopes[MAX_PATCH_MARKS];
    ground_edge edges[MAX_PATCH_MARKS];
    ground_edge rims[MAX_PATCH_MARKS]; // Sides of hulls along the rims of cells, which no hull beyond has matched yet.
    uint16_t triangles[MAX_PATCH_TRIANGLES]; // As faces.
    ground_node nodes[MAX_PATCH_NODES];
    uint16_t binned[MAX_BINNED]; // For each cell, the faces within the overhang of it. Upright ones come last.
    face_span spans[MAX_BINNED];
    uint16_t traced[MAX_FACES]; // The faces that the link in hand can meet.
    bounded_face faces[MAX_FACES];
} patch_builder;

// Columns and cells count from the corner of the border.
static inline vec2 grid_point(const patch_builder *builder, int32_t x, int32_t y) {
    return v2_scale((vec2){(float)(x - PATCH_BORDER), (float)(y - PATCH_BORDER)}, builder->head.key.body.cell);
}

typedef struct face_list {
    const uint16_t *first;
    const uint16_t *end;
} face_list;

// The last columns have the faces of the cells before them.
static inline face_list faces_in_cell(const patch_builder *builder, int32_t x, int32_t y) {
    const int32_t *first = &builder->first_binned[mini(y, GRID_CELLS - 1) * GRID_CELLS + mini(x, GRID_CELLS - 1)];
    return (face_list){builder->binned + first[0], builder->binned + first[1]};
}

static inline vec2 gradient_at(const patch_builder *builder, const ground_node *node) {
    return builder->faces[node->face].is.gradient;
}

// Each stage sets `overflowed` if what it finds does not fit.

// patch_faces.c: collects the faces and sorts them into cells.
void cas_patch_gather_faces(patch_builder *builder, const cas_world *world);

// patch_nodes.c: finds the nodes and their links.
void cas_patch_find_nodes(patch_builder *builder);

// patch_outline.c: finds the edges and slopes.
void cas_patch_outline(patch_builder *builder);

// patch_marks.c

enum { MAX_HULL_POINTS = 48 };

// Points of which only the convex hull matters.
typedef struct point_set {
    vec2 points[MAX_HULL_POINTS];
    int32_t count;
} point_set;

void cas_point_set_add(point_set *set, vec2 point);

// What a body must keep out of, on one storey of a cell.
typedef struct cell_hull {
    ground_rectangle cell;
    uint32_t open; // A bit for each corner that can be walked to, counter-clockwise from the low one.
    float low;     // The heights of the nodes from which a body can touch the cell.
    float high;
    float top; // As in its edges.
    point_set barred;
} cell_hull;

// Adds the hull's sides as edges, but for those that lie against another's.
void cas_patch_add_hull(patch_builder *builder, cell_hull *hull);

// After the last hull.
void cas_patch_finish_edges(patch_builder *builder);

void cas_patch_add_slope(patch_builder *builder, ground_box slope);

// Lists a face among the triangles, or else marks the patch as dense.
void cas_patch_add_triangle(patch_builder *builder, uint16_t index);

// patch_layout.c

// Completes the head, which then gives the patch's size.
void cas_patch_count(patch_builder *builder);

void cas_patch_lay_out(const patch_builder *builder, patch *made);

#endif
