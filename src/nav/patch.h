// A patch: the outline of the ground that a body can walk on, in one square of the level and on all of its storeys.
//
// With patches, following the ground costs little more than walking on the flat. The walls and ledges near a body are
// a short list of edges, and the same sweeps that keep a disc from obstacles keep it from those.
//
// The ground is sampled on a grid of columns about a radius apart, with a node wherever there is a walkable face with
// headroom. Nodes are linked where a point could walk from one to the other. In each cell, whatever such a point must
// keep out of is wrapped in a convex hull: the slices of triangles between its step height and its head, and the places
// where its links break off. So the grid decides only what is ground, and walls stay exactly where they are.
//
// A patch is a function of the colliders that are at rest and of its class, and of nothing else.
#ifndef CAS_NAV_PATCH_H
#define CAS_NAV_PATCH_H

#include "base/bytes.h"
#include "base/host.h"
#include "nav/faces.h"

enum {
    PATCH_CELLS = 16,
    PATCH_SIDE = PATCH_CELLS + 1,
    PATCH_COLUMNS = PATCH_SIDE * PATCH_SIDE,
    PATCH_BORDER = 2,        // It depends on this many cells round it, which is as far as a body reaches.
    MAX_PATCH_NODES = 16384, // With those of its border.
    MAX_PATCH_MARKS = 2048,
    MAX_PATCH_TRIANGLES = 384,
    MAX_PATCH_NUMBER = 1 << 17 // Farther from the origin, floats are too coarse for the grid.
};

// In cells. Levels are built on round numbers, and columns are kept off those.
#define GRID_OFFSET 0.3183f

// In cells: heights that differ by less are the same.
#define SAME_HEIGHT 0.005f

// Ground that is no steeper than this is level, as rise over run. An exported floor is seldom exactly so. Across a
// whole outline it stays within SAME_HEIGHT.
#define LEVEL_SLOPE 5e-5f

// In cells: edges whose ends are this near may be joined.
#define JOINED_ENDS 0.1f

#define NO_TOP (4.0f * CAS_MAX_LENGTH)

// What a patch depends on besides the geometry. It has no padding, so it is compared and hashed as bytes.
typedef struct patch_class {
    float cell; // From two thirds of the body's radius and margin, to all of them.
    float height;
    float step_height;
    float steepest; // As rise over run.
    float max_drop;
    uint32_t mask;
} patch_class;

// Heights this near are one piece of ground, since a body can go either way between them.
static inline float two_way_step(const patch_class *body) {
    return maxf(minf(body->step_height, body->max_drop), SAME_HEIGHT * body->cell);
}

typedef struct patch_key {
    patch_class body;
    int32_t x;
    int32_t y;
} patch_key;

typedef struct ground_box {
    ground_rectangle area;
    band heights;
} ground_box;

static inline bool ground_boxes_meet(const ground_box *first, const ground_box *second) {
    bool from_above = rectangles_meet(first->area, second->area);
    return bands_meet(first->heights, second->heights) & from_above;
}

enum { BLOCK_EDGES = 8, BLOCK_TRIANGLES = 8 };

// Edges, for kernels to read. Each is a rounded segment along its axis, with the walkable side on its right, and counts
// for bodies whose nodes are from `low` to `high`. Spare ones count at no height.
typedef struct edge_block {
    float low[BLOCK_EDGES];
    float high[BLOCK_EDGES];
    float x[BLOCK_EDGES];
    float y[BLOCK_EDGES];
    float axis_x[BLOCK_EDGES];
    float axis_y[BLOCK_EDGES];
    float half[BLOCK_EDGES];
    float radius[BLOCK_EDGES];
    float top[BLOCK_EDGES]; // Of an edge that a body can step down from, and otherwise NO_TOP.
} edge_block;

// The bounds of triangles, for kernels to read. Spare ones are at no height.
typedef struct bounds_block {
    float bottom[BLOCK_TRIANGLES];
    float top[BLOCK_TRIANGLES];
    float low_x[BLOCK_TRIANGLES];
    float low_y[BLOCK_TRIANGLES];
    float high_x[BLOCK_TRIANGLES];
    float high_y[BLOCK_TRIANGLES];
} bounds_block;

// It is followed by:
// - the heights of its nodes, each column's from the top down
// - its slopes: the ground is level outside their areas, and each counts for bodies whose nodes are at its heights
// - the heights at which each block of edges counts, and then the blocks. A storey has few, as edges go by height.
// - the bounds of the triangles that decide the height of the feet, and then those, from the top down. Only these are
//   relative to the patch's origin.
typedef struct patch {
    patch_key key;
    uint16_t node_count;
    uint16_t slope_count;
    uint16_t block_count;
    uint16_t triangle_count;
    uint16_t dense;      // It lists no triangles, since they are too many, or its ground is curved.
    uint8_t too_complex; // It has no nodes, since they or its geometry did not fit.
    uint8_t removed;
    uint16_t first_nodes[PATCH_COLUMNS + 1];
} patch;

static inline const float *heights_of(const patch *one) {
    return (const void *)(one + 1);
}

static inline const ground_box *slopes_of(const patch *one) {
    return (const void *)(heights_of(one) + one->node_count);
}

static inline const band *block_heights_of(const patch *one) {
    return (const void *)(slopes_of(one) + one->slope_count);
}

static inline const edge_block *edges_of(const patch *one) {
    return (const void *)(block_heights_of(one) + one->block_count);
}

static inline uint32_t bounds_count(const patch *one) {
    return (one->triangle_count + BLOCK_TRIANGLES - 1u) / BLOCK_TRIANGLES;
}

static inline const bounds_block *bounds_of_triangles(const patch *one) {
    return (const void *)(edges_of(one) + one->block_count);
}

static inline const ground_triangle *triangles_of(const patch *one) {
    return (const void *)(bounds_of_triangles(one) + bounds_count(one));
}

static inline size_t patch_size(const patch *one) {
    return sizeof *one + one->node_count * sizeof(float) + one->slope_count * sizeof(ground_box) +
           one->block_count * (sizeof(band) + sizeof(edge_block)) + bounds_count(one) * sizeof(bounds_block) +
           one->triangle_count * sizeof(ground_triangle);
}

// Where its first column is.
static inline vec2 patch_origin(const patch_key *key) {
    return v2_scale((vec2){(float)(key->x * PATCH_CELLS) + GRID_OFFSET, (float)(key->y * PATCH_CELLS) + GRID_OFFSET},
                    key->body.cell);
}

// All the ground that it depends on.
static inline ground_rectangle patch_reach(const patch_key *key) {
    vec2 low = patch_origin(key);
    float width = PATCH_CELLS * key->body.cell;
    return rectangle_grown((ground_rectangle){low, {low.x + width, low.y + width}},
                           (PATCH_BORDER + 1) * key->body.cell);
}

// The patches that are built, oldest first, in a pool of fixed size. Removed ones leave holes, which are closed now and
// then. Nothing but addresses depends on when.
typedef struct patch_cache {
    uint8_t *memory; // Null until a body follows the ground.
    uint32_t *table; // Open addressing, from a key to the patch's offset plus one.
    struct patch_builder *builder;
    size_t capacity;
    size_t used; // Holes included.
    size_t live;
    uint32_t table_size; // A power of two.
    uint32_t evicted;    // So far.
} patch_cache;

// patch_cache.c

patch_class cas_patch_class(const cas_agent_def *def);

// Gets the memory of a cache whose capacity is set, unless it has that already.
cas_status cas_patches_reserve(patch_cache *cache, const cas_host *host);
void cas_patches_release(patch_cache *cache, const cas_host *host);

// Lists those between two corners, row by row. Returns false if any is not built.
bool cas_patches_find(const patch_cache *cache, const patch_key *first, const patch_key *last, const patch **found);

// Gives the patches at the corners of an area. Returns false if it is too far from the origin to have any.
bool cas_patches_cover(const patch_class *body, ground_rectangle area, patch_key *first, patch_key *last);

// Builds those between two corners that are missing, until it has spent so much effort, and returns what it has spent.
// It may move or evict any other.
int32_t cas_patches_build(patch_cache *cache, const cas_world *world, patch_key first, patch_key last, int32_t most);

// Removes those that any of the changes touches, or all if that is null.
void cas_patches_drop(patch_cache *cache, const world_change *changes, int32_t count);

void cas_patches_write(const patch_cache *cache, byte_writer *writer);

// Reads into an empty cache.
cas_status cas_patches_read(patch_cache *cache, const cas_host *host, byte_reader *reader);

#endif
