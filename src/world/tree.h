// The broadphase: a balanced tree of boxes with sixteen children to a node (Guttman, "R-trees", 1984).
//
// A node keeps each coordinate of its children side by side, so a query tests them all at once. The tree has no cell
// size to tune, and so suits any unit of length, any mix of sizes and any clustering. An edit touches one path from a
// leaf to the root.
//
// A floor or an outer wall would stretch every node above it across the level. The first sixteen such giants go to a
// leaf that stands apart from the tree.
//
// Its layout depends on its history, and no result may. So it only ever culls, with room for rounding, and whatever
// passes gets an exact test that knows nothing of the tree.
#ifndef CAS_WORLD_TREE_H
#define CAS_WORLD_TREE_H

#include "base/cache.h"
#include "base/host.h"

enum {
    TREE_WIDTH = 16,
    TREE_MIN_FILL = 5,                              // Of every node but the root,
    TREE_MAX_HEIGHT = 10,                           // which bounds the height for CAS_MAX_COLLIDERS,
    TREE_STACK_SIZE = TREE_WIDTH * TREE_MAX_HEIGHT, // and so the nodes that a search can have waiting.
    TREE_TAG_SHIFT = 24,
    TREE_NONE = -1,
    TREE_GIANTS = 0 // The index of the leaf that stands apart, and so also its ref.
};

// Culling allows this share of the lengths involved for rounding: 32 times the error of one operation.
#define TREE_SLACK 2e-6f

// No shape is this far from any point that a query accepts.
#define TREE_FARTHEST (16.0f * CAS_MAX_LENGTH)

typedef struct bounds {
    float low[3];
    float high[3];
} bounds;

// Everything within `radius` of a box, and what it stands for. The low bits of `ref` are an index and the high bits a
// tag. In a leaf those are an item and whatever its owner likes. Higher up they are a node and its height.
typedef struct tree_entry {
    bounds core;
    float radius;
    uint32_t ref;
} tree_entry;

// Entries fill the first lanes. The rest hold a box that is inside out, which no query touches.
typedef struct tree_node {
    float low[3][TREE_WIDTH];
    float high[3][TREE_WIDTH];
    float radius[TREE_WIDTH];
    union {
        uint32_t ref[TREE_WIDTH];
        float ref_order[TREE_WIDTH]; // Positive floats are in the order of their bits, so lanes can compare tags.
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
    float farthest;  // At least the distance of any item from the origin.
    int32_t *places; // Of each item. The array is the owner's.
} box_tree;

static inline int32_t ref_index(uint32_t ref) {
    return (int32_t)(ref & ((1u << TREE_TAG_SHIFT) - 1));
}

static inline uint32_t ref_tag(uint32_t ref) {
    return ref >> TREE_TAG_SHIFT;
}

static inline uint32_t make_ref(int32_t index, uint32_t tag) {
    return (uint32_t)index | tag << TREE_TAG_SHIFT;
}

static inline bounds bounds_between(cas_vec3 low, cas_vec3 high) {
    return (bounds){{low.x, low.y, low.z}, {high.x, high.y, high.z}};
}

static inline bounds bounds_empty(void) {
    return (bounds){{FLT_MAX, FLT_MAX, FLT_MAX}, {-FLT_MAX, -FLT_MAX, -FLT_MAX}};
}

static inline cas_vec3 bounds_low(const bounds *box) {
    return (cas_vec3){box->low[0], box->low[1], box->low[2]};
}

static inline cas_vec3 bounds_high(const bounds *box) {
    return (cas_vec3){box->high[0], box->high[1], box->high[2]};
}

static inline bounds bounds_widen(bounds box, float margin) {
    return (bounds){{box.low[0] - margin, box.low[1] - margin, box.low[2] - margin},
                    {box.high[0] + margin, box.high[1] + margin, box.high[2] + margin}};
}

static inline bounds bounds_join(bounds a, bounds b) {
    return (bounds){{minf(a.low[0], b.low[0]), minf(a.low[1], b.low[1]), minf(a.low[2], b.low[2])},
                    {maxf(a.high[0], b.high[0]), maxf(a.high[1], b.high[1]), maxf(a.high[2], b.high[2])}};
}

static inline bool bounds_contain(const bounds *outer, const bounds *inner) {
    return outer->low[0] <= inner->low[0] && outer->low[1] <= inner->low[1] && outer->low[2] <= inner->low[2] &&
           outer->high[0] >= inner->high[0] && outer->high[1] >= inner->high[1] && outer->high[2] >= inner->high[2];
}

static inline bool bounds_touch(const bounds *a, const bounds *b) {
    return a->low[1] <= b->high[1] && b->low[1] <= a->high[1] && a->low[2] <= b->high[2] && b->low[2] <= a->high[2] &&
           a->low[0] <= b->high[0] && b->low[0] <= a->high[0];
}

static inline bounds entry_bounds(const tree_entry *entry) {
    return bounds_widen(entry->core, entry->radius * (1.0f + TREE_SLACK));
}

static inline float twice_center(const tree_entry *entry, int32_t axis) {
    return entry->core.low[axis] + entry->core.high[axis];
}

static inline bounds node_bounds(const tree_node *node, int32_t lane) {
    return (bounds){{node->low[0][lane], node->low[1][lane], node->low[2][lane]},
                    {node->high[0][lane], node->high[1][lane], node->high[2][lane]}};
}

static inline tree_entry node_entry(const tree_node *node, int32_t lane) {
    return (tree_entry){node_bounds(node, lane), node->radius[lane], node->ref[lane]};
}

static inline void node_set_entry(tree_node *node, int32_t lane, const tree_entry *entry) {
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

static inline tree_entry tree_entry_at(const box_tree *tree, int32_t place) {
    return node_entry(&tree->nodes[(uint32_t)place / TREE_WIDTH], (int32_t)((uint32_t)place % TREE_WIDTH));
}

static inline void tree_set_entry(box_tree *tree, int32_t place, const tree_entry *entry) {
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
cas_status cas_tree_build(box_tree *tree, const cas_host *host, const tree_entry *entries, int32_t count);

void cas_tree_destroy(box_tree *tree, const cas_host *host);

cas_status cas_tree_insert(box_tree *tree, const cas_host *host, const tree_entry *entry);

void cas_tree_remove(box_tree *tree, int32_t item);

// Sends an item that has left the box of its leaf to a leaf that suits it better, or else widens the box.
void cas_tree_rehome(box_tree *tree, int32_t place);

// Replaces the entry of the same item. It never allocates.
static inline void tree_move(box_tree *tree, const tree_entry *entry) {
    int32_t place = tree->places[ref_index(entry->ref)];
    bounds home = bounds_of_node(tree, (int32_t)((uint32_t)place / TREE_WIDTH));
    bounds box = entry_bounds(entry);
    tree_set_entry(tree, place, entry);
    if (!bounds_contain(&home, &box)) {
        cas_tree_rehome(tree, place);
    }
}

// Mends every node's box, after the owner has rewritten the leaves.
void cas_tree_refit(box_tree *tree);

// For the builder: room for `capacity` nodes, and a new node that holds some entries. The result stands for that node.
cas_status cas_tree_reserve(box_tree *tree, const cas_host *host, int32_t capacity);
tree_entry cas_tree_add_node(box_tree *tree, int32_t height, const tree_entry *entries, int32_t count);

// Makes a node the root, or brings the extent of the root or of the giants up to date.
void cas_tree_set_top(box_tree *tree, const tree_entry *top);

void cas_tree_set_giants_apart(box_tree *tree);

#endif
