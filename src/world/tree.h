// A balanced tree of boxes with sixteen children to a node (Guttman, "R-trees", 1984).
//
// A node keeps each coordinate of its children side by side, so a query tests them all at once. The tree has no cell
// size to tune, and so suits any unit of length, any mix of sizes and any clustering. An edit touches one path from a
// leaf to the root.
//
// A floor or an outer wall would stretch every node above it across the level. The first sixteen such giants go to a
// leaf that stands apart from the tree.
#ifndef CAS_WORLD_TREE_H
#define CAS_WORLD_TREE_H

#include "base/cache.h"
#include "base/host.h"
#include "world/entry.h"

enum {
    TREE_WIDTH = 16,
    TREE_MIN_FILL = 5,                              // Of every node but the root,
    TREE_MAX_HEIGHT = 10,                           // which bounds the height for CAS_MAX_COLLIDERS,
    TREE_STACK_SIZE = TREE_WIDTH * TREE_MAX_HEIGHT, // and so the nodes that a search can have waiting.
    TREE_NONE = -1,
    TREE_GIANTS = 0 // The index of the leaf that stands apart, and so also its ref.
};

// Entries fill the first lanes. The rest hold a box that is inside out, which no query touches.
typedef struct tree_node {
    float low[3][TREE_WIDTH];
    float high[3][TREE_WIDTH];
    float radius[TREE_WIDTH];
    union {
        uint32_t ref[TREE_WIDTH];
        float ref_order[TREE_WIDTH]; // For loading into lanes.
    };
} tree_node;

// What only edits need of a node. A place is a node's index times TREE_WIDTH, plus a lane.
typedef struct tree_link {
    int32_t parent; // A place, or TREE_NONE for the root. For a free node, the next free node.
    int16_t count;
    int16_t height; // Zero for a leaf, and TREE_NONE for a free node.
} tree_link;

typedef struct box_tree {
    void *block; // Holds the nodes, aligned to cache lines, and then the links.
    tree_node *nodes;
    tree_link *links;
    int32_t node_capacity;
    int32_t free_count;
    int32_t first_free;
    int32_t next_to_regroup; // A node.
    uint32_t rehomings;      // So far.
    uint32_t root;           // A ref.
    bounds extent;           // Of the root.
    bounds giants_extent;
    bounds all;      // Those two together.
    float farthest;  // At least the distance of any item from the origin.
    int32_t *places; // Of each item. The array is the owner's.
} box_tree;

static inline float twice_center(const box_entry *entry, int32_t axis) {
    return entry->core.low[axis] + entry->core.high[axis];
}

static inline bounds node_bounds(const tree_node *node, int32_t lane) {
    return (bounds){{node->low[0][lane], node->low[1][lane], node->low[2][lane]},
                    {node->high[0][lane], node->high[1][lane], node->high[2][lane]}};
}

static inline box_entry node_entry(const tree_node *node, int32_t lane) {
    return (box_entry){node_bounds(node, lane), node->radius[lane], node->ref[lane]};
}

static inline void node_set_entry(tree_node *node, int32_t lane, const box_entry *entry) {
    for (int32_t axis = 0; axis < 3; axis++) {
        node->low[axis][lane] = entry->core.low[axis];
        node->high[axis][lane] = entry->core.high[axis];
    }
    node->radius[lane] = entry->radius;
    node->ref[lane] = entry->ref;
}

static inline void prefetch_node(const tree_node *node) {
    prefetch_bytes(node, sizeof *node);
}

static inline box_entry tree_entry_at(const box_tree *tree, int32_t place) {
    return node_entry(&tree->nodes[(uint32_t)place / TREE_WIDTH], (int32_t)((uint32_t)place % TREE_WIDTH));
}

static inline void tree_set_entry(box_tree *tree, int32_t place, const box_entry *entry) {
    node_set_entry(&tree->nodes[(uint32_t)place / TREE_WIDTH], (int32_t)((uint32_t)place % TREE_WIDTH), entry);
}

static inline bounds bounds_of_node(const box_tree *tree, int32_t node) {
    int32_t place = tree->links[node].parent;
    if (place != TREE_NONE) {
        return tree_entry_at(tree, place).core;
    }
    return node == TREE_GIANTS ? tree->giants_extent : tree->extent;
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

// Makes a tree of `count` entries in place of the one that was there. On failure, that one stays.
cas_status cas_tree_build(box_tree *tree, const cas_host *host, const box_entry *entries, int32_t count);

void cas_tree_destroy(box_tree *tree, const cas_host *host);

cas_status cas_tree_insert(box_tree *tree, const cas_host *host, const box_entry *entry);

void cas_tree_remove(box_tree *tree, int32_t item);

// Sends an item that has left the box of its leaf to a leaf that suits it better, or else widens the box.
void cas_tree_rehome(box_tree *tree, int32_t place);

// Mends the tree after an item has been given new bounds. It never allocates.
static inline void tree_follow(box_tree *tree, int32_t place, bounds box) {
    bounds home = bounds_of_node(tree, (int32_t)((uint32_t)place / TREE_WIDTH));
    if (!bounds_contain(&home, &box)) {
        cas_tree_rehome(tree, place);
    }
}

// Mends every node's box, after the owner has rewritten the leaves.
void cas_tree_refit(box_tree *tree);

// For the builder: room for `capacity` nodes, and a new node that holds some entries. The result stands for that node.
cas_status cas_tree_reserve(box_tree *tree, const cas_host *host, int32_t capacity);
box_entry cas_tree_add_node(box_tree *tree, int32_t height, const box_entry *entries, int32_t count);

// Makes a node the root, or brings the extent of the root or of the giants up to date.
void cas_tree_set_top(box_tree *tree, const box_entry *top);

void cas_tree_set_giants_apart(box_tree *tree);

#endif
