// The way that a path takes through one tile, which string pulling then straightens.
#ifndef CAS_NAV_TILE_WAY_H
#define CAS_NAV_TILE_WAY_H

#include "nav/area_costs.h"
#include "nav/planner.h"

typedef struct tile_way {
    tile *holder;
    lattice grid;
    const area_view *areas; // Null if there are none near it or the anchor.
    spot entry;
    spot exit;
    int32_t entry_node; // These two are -1 unless they are on a side of the tile.
    int32_t exit_node;
    int16_t nodes[MAX_TILE_NODES]; // From the entry to the exit, once it is traced.
    int32_t count;
} tile_way;

// Before its first node it has its entry, and after its last its exit.
static inline spot spot_on(const tile_way *way, int32_t index) {
    if (index < 0 || index >= way->count) {
        return index < 0 ? way->entry : way->exit;
    }
    return node_spot(&way->grid, way->nodes[index]);
}

// Gives the spot of a node of the search tree. Returns false if the tile no longer has it.
bool cas_portal_spot(tile *holder, const graph_node *in_tree, spot *found);

// Finds where the path that is being pulled enters and leaves a tile. Returns false if the tile no longer has those.
bool cas_way_open(tile_way *way, const planner *plans, tile *holder);

// For a way that leaves by a side: the node there that is nearest to the line from the entry to a point beyond, among
// those that are linked with the exit in a row and have as much room.
int32_t cas_way_straightest_exit(const tile_way *way, vec2 beyond);

// Lists the nodes of the cheapest way between them. Returns false if the tile no longer has one.
bool cas_way_trace(tile_way *way, const planner *plans, survey *level, tile_ways *ways);

#endif
