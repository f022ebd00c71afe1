// A* over the portals of tiles. It holds no pointer to a tile, so tiles may be built, changed and evicted under it.
#ifndef CAS_NAV_GRAPH_SEARCH_H
#define CAS_NAV_GRAPH_SEARCH_H

#include "base/host.h"
#include "nav/tile.h"

enum { NO_NODE = -1, CLOSED = -1, NOT_PULLED = -2 };

// The fields of a key, from its lowest bit. The end of a link has its number in place of the first two.
enum { NODE_BITS = 13, END_BITS = 17, NUMBER_BITS = 20, NUMBER_BIAS = 1 << (NUMBER_BITS - 1) };
enum { AXIS_SHIFT = NODE_BITS, X_SHIFT = END_BITS + 1, Y_SHIFT = X_SHIFT + NUMBER_BITS };

_Static_assert(MAX_TILE_NODES <= 1 << NODE_BITS, "a key has room for any node");
_Static_assert(2 * CAS_MAX_LINKS == 1 << END_BITS, "a key has room for the number of any end");

// A portal that the search has come to. Each end of a link is a node of its own.
typedef struct graph_node {
    uint64_t key; // Its node in the tile that has it on the west or south, its axis, and that tile.
    uint32_t cost;
    int32_t parent;
    int32_t queued; // Its place in the heap, or CLOSED.
    int16_t side;   // Of the tile that the search crossed to get here.
    int16_t column; // For the end of a link, whose key holds only its tile and its number.
    int32_t child;  // While a path is pulled, the node before this one on it.
    int32_t corner; // The first corner of a path that is in sight from here, or NOT_PULLED.
} graph_node;

typedef struct graph_state {
    int32_t count;
    int32_t full; // A portal was left out for want of room.
    vec2 target;  // In pitches.
    float greed;  // The weight of the distance left.
} graph_state;

typedef struct graph_search {
    graph_state now;
    graph_node *nodes;
    uint64_t *heap; // Of open nodes: an estimate above an index. No two are equal, so its layout decides nothing.
    int32_t *table; // Open addressing, from a key to its node plus one.
    int32_t capacity;
    int32_t open_count;
    uint32_t table_size; // A power of two, which grows with the search.
} graph_search;

cas_status cas_graph_create(graph_search *search, const cas_host *host, int32_t capacity);
void cas_graph_destroy(graph_search *search, const cas_host *host);

void cas_graph_clear(graph_search *search);

// Sets where the search heads for. Nodes that are closed stay so, which lets one tree serve many starts.
void cas_graph_aim(graph_search *search, vec2 target, float greed);

// Fills the table and the heap, after the nodes have been restored.
void cas_graph_index(graph_search *search);

// The node of a portal, or NO_NODE.
int32_t cas_graph_find(const graph_search *search, tile_node portal_at);

// Opens a portal, or lowers its cost if it is open.
void cas_graph_offer(graph_search *search, tile_node portal_at, uint32_t cost, int32_t parent);

// Closes the most promising node, and offers the portals of the tile that it leads into, or the far end of its link.
// Returns the effort.
int32_t cas_graph_expand(graph_search *search, const survey *level, tile *beyond, tile_ways *ways, flood_way way);

static inline int32_t field_of(uint64_t key, int32_t shift, int32_t bits) {
    return (int32_t)(key >> shift & ((1u << bits) - 1u));
}

// A node's portal in the tile that the search crossed to get there, or else in the other one. The end of a link has
// only one tile.
static inline tile_node cas_graph_portal(const graph_node *node, bool crossed) {
    int32_t side = crossed || node->side == SIDE_LINK ? node->side : node->side ^ 2;
    tile_coords at = {field_of(node->key, X_SHIFT, NUMBER_BITS) - NUMBER_BIAS - (side == SIDE_EAST),
                      field_of(node->key, Y_SHIFT, NUMBER_BITS) - NUMBER_BIAS - (side == SIDE_NORTH)};
    if (side == SIDE_LINK) {
        return (tile_node){at, node->column, side, field_of(node->key, 0, END_BITS)};
    }
    return (tile_node){at, field_of(node->key, 0, NODE_BITS) + side_column(side, 0), side, 0};
}

// Whether a node and its parent are the two ends of a link.
bool cas_graph_came_by_link(const graph_search *search, int32_t node);

// Where a portal's column is, in pitches.
static inline vec2 portal_point(tile_node portal_at) {
    return column_in_pitches(portal_at.tile, column_x(portal_at.node), column_y(portal_at.node));
}

// These two need an open node.
static inline int32_t best_open_node(const graph_search *search) {
    return (int32_t)(uint32_t)search->heap[0];
}

static inline uint32_t best_estimate(const graph_search *search) {
    return (uint32_t)(search->heap[0] >> 32);
}

#endif
