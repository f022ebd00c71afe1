// The bounding volume hierarchy (BVH): balanced, with sixteen children to a node (Guttman, "R-trees", 1984).
//
// A node keeps each coordinate of its children side by side, so a query tests them all at once. The BVH has no cell
// size to tune, and so suits any unit of length, any mix of sizes and any clustering. An edit touches one path from a
// leaf to the root.
//
// A floor or an outer wall would stretch every node above it across the level. The first sixteen such large colliders
// go to a leaf that stands apart from the BVH.
#ifndef CAS_WORLD_BVH_H
#define CAS_WORLD_BVH_H

#include "base/cache.h"
#include "base/host.h"
#include "world/entry.h"

enum {
    BVH_WIDTH = 16,
    BVH_MIN_FILL = 5,                            // Of every node but the root,
    BVH_MAX_HEIGHT = 10,                         // which bounds the height for CAS_MAX_COLLIDERS,
    BVH_STACK_SIZE = BVH_WIDTH * BVH_MAX_HEIGHT, // and so the nodes that a search can have waiting.
    BVH_NONE = -1,
    BVH_LARGE_LEAF = 0 // The index of the leaf that stands apart, and so also its ref.
};

// Entries fill the first elements. The rest hold a box that is inside out, which no query touches.
typedef struct bvh_node {
    float low[3][BVH_WIDTH];
    float high[3][BVH_WIDTH];
    float radius[BVH_WIDTH];
    union {
        uint32_t ref[BVH_WIDTH];
        float ref_order[BVH_WIDTH]; // For loading into vectors.
    };
} bvh_node;

// What only edits need of a node. A place is a node's index times BVH_WIDTH, plus an element.
typedef struct bvh_link {
    int32_t parent; // A place, or BVH_NONE for the root. For a free node, the next free node.
    int16_t count;
    int16_t height; // Zero for a leaf, and BVH_NONE for a free node.
} bvh_link;

typedef struct box_bvh {
    void *block; // Holds the nodes, aligned to cache lines, and then the links.
    bvh_node *nodes;
    bvh_link *links;
    int32_t node_capacity;
    int32_t free_count;
    int32_t first_free;
    int32_t next_to_regroup; // A node.
    uint32_t rehomings;      // So far.
    uint32_t root;           // A ref.
    bounds extent;           // Of the root.
    bounds large_extent;
    bounds all;      // Those two together.
    float farthest;  // At least the distance of any item from the origin.
    int32_t *places; // Of each item. The array is the owner's.
} box_bvh;

static inline float twice_center(const box_entry *entry, int32_t axis) {
    return entry->core.low[axis] + entry->core.high[axis];
}

static inline bounds node_bounds(const bvh_node *node, int32_t element) {
    return (bounds){{node->low[0][element], node->low[1][element], node->low[2][element]},
                    {node->high[0][element], node->high[1][element], node->high[2][element]}};
}

static inline box_entry node_entry(const bvh_node *node, int32_t element) {
    return (box_entry){node_bounds(node, element), node->radius[element], node->ref[element]};
}

static inline void node_set_entry(bvh_node *node, int32_t element, const box_entry *entry) {
    for (int32_t axis = 0; axis < 3; axis++) {
        node->low[axis][element] = entry->core.low[axis];
        node->high[axis][element] = entry->core.high[axis];
    }
    node->radius[element] = entry->radius;
    node->ref[element] = entry->ref;
}

static inline void prefetch_node(const bvh_node *node) {
    prefetch_bytes(node, sizeof *node);
}

static inline box_entry bvh_entry_at(const box_bvh *bvh, int32_t place) {
    return node_entry(&bvh->nodes[(uint32_t)place / BVH_WIDTH], (int32_t)((uint32_t)place % BVH_WIDTH));
}

static inline void bvh_set_entry(box_bvh *bvh, int32_t place, const box_entry *entry) {
    node_set_entry(&bvh->nodes[(uint32_t)place / BVH_WIDTH], (int32_t)((uint32_t)place % BVH_WIDTH), entry);
}

static inline bounds bounds_of_node(const box_bvh *bvh, int32_t node) {
    int32_t place = bvh->links[node].parent;
    if (place != BVH_NONE) {
        return bvh_entry_at(bvh, place).core;
    }
    return node == BVH_LARGE_LEAF ? bvh->large_extent : bvh->extent;
}

// A node that a search has yet to open, and the least distance of anything in it.
typedef struct waiting_node {
    uint32_t ref;
    float distance;
} waiting_node;

// Pushes a node on a stack of `count`, and keeps the nearest of those from `siblings` up on top.
static inline void wait_in_order(waiting_node *waiting, int32_t siblings, int32_t count, waiting_node node) {
    for (; count > siblings && waiting[count - 1].distance < node.distance; count--) {
        waiting[count] = waiting[count - 1];
    }
    waiting[count] = node;
}

// Makes a BVH of `count` entries in place of the one that was there. On failure, that one stays.
cas_status cas_bvh_build(box_bvh *bvh, const cas_host *host, const box_entry *entries, int32_t count);

void cas_bvh_destroy(box_bvh *bvh, const cas_host *host);

cas_status cas_bvh_insert(box_bvh *bvh, const cas_host *host, const box_entry *entry);

void cas_bvh_remove(box_bvh *bvh, int32_t item);

// Sends an item that has left the box of its leaf to a leaf that suits it better, or else widens the box.
void cas_bvh_rehome(box_bvh *bvh, int32_t place);

// Mends the BVH after an item has been given new bounds. It never allocates.
static inline void bvh_follow(box_bvh *bvh, int32_t place, bounds box) {
    bounds home = bounds_of_node(bvh, (int32_t)((uint32_t)place / BVH_WIDTH));
    if (!bounds_contain(&home, &box)) {
        cas_bvh_rehome(bvh, place);
    }
}

// Mends every node's box, after the owner has rewritten the leaves.
void cas_bvh_refit(box_bvh *bvh);

// For the builder: room for `capacity` nodes, and a new node that holds some entries. The result stands for that node.
cas_status cas_bvh_reserve(box_bvh *bvh, const cas_host *host, int32_t capacity);
box_entry cas_bvh_add_node(box_bvh *bvh, int32_t height, const box_entry *entries, int32_t count);

// Makes a node the root, or brings the extent of the root or of the large colliders up to date.
void cas_bvh_set_top(box_bvh *bvh, const box_entry *top);

void cas_bvh_set_large_apart(box_bvh *bvh);

#endif
