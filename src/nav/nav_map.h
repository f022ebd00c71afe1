// All that is known of the level, and that every search shares: tiles, islands and the corners of paths.
#ifndef CAS_NAV_MAP_H
#define CAS_NAV_MAP_H

#include "nav/corner_pool.h"
#include "nav/tile_cache.h"

enum { MAX_ISLANDS = 32 };

// The portals that an exhausted search came to. No way leads out of them if it searched from a start, and none leads
// into them if it searched from a goal. So the next search that would fail for the same reason fails at once.
typedef struct island {
    ground_rectangle bounds;
    uint32_t epoch; // In which it was found.
} island;

// Each mask has a bit for each island.
typedef struct island_table {
    uint32_t labelled;  // All of its portals know of it.
    uint32_t no_exit;   // Otherwise it has no entrance.
    uint32_t transient; // It may open without any change to the world.
    uint32_t next;
    island items[MAX_ISLANDS];
} island_table;

typedef struct map_state {
    uint64_t paths_planned;
    uint64_t paths_cut;
    uint32_t revision; // Of the world, up to which changes have been applied.
    uint32_t history;  // The world's, at that revision.
    uint32_t spare;
    uint32_t step;   // Orders requests and searches in time.
    uint32_t epoch;  // Transient obstacles are taken to stay put for one of these,
    uint32_t doubts; // unless a path is found to run into one.
    island_table islands;
} map_state;

typedef struct map_scratch {
    flood portal_ways;
    tile_ways ways;
    tile_builder builder;
    uint16_t weights[MAX_TILE_NODES]; // These two are for the tile that has just been built.
    link_end ends[MAX_LINK_ENDS];
} map_scratch;

typedef struct nav_map {
    const cas_world *world;
    map_state now;
    tile_cache cache;
    patch_cache patches;
    corner_pool corners;
    map_scratch *scratch;
    vec2 drift; // While a path is planned for a body on a moving platform, as in level_access. Otherwise zero.
} nav_map;

// For work that has the map to itself.
static inline level_access level_of_map(nav_map *map) {
    return (level_access){map->world, map->patches.memory ? &map->patches : NULL, true, map->drift};
}

// Which portals a body may be able to reach from some start, as far as the islands tell.
typedef struct reach_rule {
    uint32_t within;  // The islands that it cannot leave,
    uint32_t outside; // and those that it cannot enter.
    uint32_t sealed;  // 1 if it cannot reach any portal.
} reach_rule;

static inline bool may_reach(reach_rule rule, const portal *one) {
    return !rule.sealed && (one->islands & rule.within) == rule.within && !(one->islands & rule.outside);
}

static inline bool may_reach_all(reach_rule rule) {
    return !rule.sealed && rule.within == 0 && rule.outside == 0;
}

// nav_map.c

// Drops the tiles that the world's latest changes have touched.
void cas_map_follow_world(nav_map *map);

void cas_map_drop_tiles(nav_map *map);

// A tile of the survey's class, or null if the budget runs out before it is built. It is valid until the next fetch.
tile *cas_map_fetch(nav_map *map, survey *level, tile_coords at);

// islands.c

// Returns the number of a new island, which has no portals yet.
int32_t cas_island_begin(nav_map *map, flood_way way);

void cas_island_add(nav_map *map, int32_t number, tile *holder, tile_node portal_at);

// Returns false if one of its tiles has gone meanwhile. `revision` is the world's, from when the search began.
bool cas_island_end(nav_map *map, int32_t number, const body_class *body, uint32_t revision);

// Forgets those that only transient obstacles may have closed some epochs ago.
void cas_islands_expire(nav_map *map);

// For a start from which the nodes of a tile have these costs.
reach_rule cas_islands_rule(const nav_map *map, tile *holder, const int16_t *costs);

// Grows a rectangle round some islands.
ground_rectangle cas_islands_bounds(const nav_map *map, uint32_t islands, ground_rectangle bounds);

// nearest_node.c

// A search for the node that is nearest to a point, and of those that are about as near, least out of the way from a
// start. It goes through tiles in rings.
enum { MAX_RINGS = 17 };

typedef struct nearest_scan {
    place point;
    vec2 start;
    float reluctance; // What each unit out of the way counts as. It begins as zero.
    spot best;        // Its room is negative until there is one.
    float distance;   // To the best, with its share of the way round, or how far to look.
    tile_coords low;  // The tiles that it keeps to.
    tile_coords high;
    int32_t ring;
    int32_t along;
} nearest_scan;

nearest_scan cas_scan_begin(const body_class *body, place point, float distance, ground_rectangle within);

// The tile to look at next. Returns false if none can hold a nearer node.
bool cas_scan_next_tile(nearest_scan *scan, const body_class *body, tile_coords *at);

// Looks at that tile's nodes: those that a search has reached, or all of them if it is null.
void cas_scan_tile(nearest_scan *scan, const lattice *grid, const tile_ways *ways);

#endif
