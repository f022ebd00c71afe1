// The cheapest ways within a tile to several portals at once. Passes go forwards and backwards over the lattice until
// nothing changes, as in a chamfer distance transform. That needs no queue, and compilers do all the sets of sources in
// one vector.
#include "nav/tile.h"

#include "base/inlining.h"

enum { PASS_EFFORT = 100 }; // Over one layer.

void cas_flood_clear(flood *ways, const lattice *grid) {
    for (int32_t node = 0; node < grid->count; node++) {
        for (int32_t set = 0; set < FLOOD_WIDTH; set++) {
            ways->costs[node][set] = UNREACHED;
        }
    }
}

// A node without a link in this direction takes from itself, which changes nothing and needs no branch.
ALWAYS_INLINE void take_cost(int16_t *restrict best, const flood *ways, const lattice *grid, int32_t node,
                             node_ties ties, int32_t direction) {
    int32_t linked = has_link(grid, node, direction);
    const int16_t *other = ways->costs[node + linked * (tied_node(grid, node, ties, direction) - node)];
    int16_t cost = link_cost(grid, node, direction);
    KEEP_LOOP
    for (int32_t set = 0; set < FLOOD_WIDTH; set++) {
        int16_t through = (int16_t)(other[set] + cost);
        if (grid->weights) {
            through = (int16_t)mini(through, maxi(other[set], SATURATED));
        }
        best[set] = (int16_t)(through < best[set] ? through : best[set]);
    }
}

// Takes costs from the four directions that begin with `first`, and notes which sets have changed.
ALWAYS_INLINE void relax(flood *ways, const lattice *grid, int32_t node, int32_t first, int16_t *restrict changes) {
    node_ties ties = ties_of(grid, node);
    int16_t best[FLOOD_WIDTH];
    memcpy(best, ways->costs[node], sizeof best);
    take_cost(best, ways, grid, node, ties, first + 3);
    take_cost(best, ways, grid, node, ties, first + 2);
    take_cost(best, ways, grid, node, ties, first + 1);
    take_cost(best, ways, grid, node, ties, first);
    KEEP_LOOP
    for (int32_t set = 0; set < FLOOD_WIDTH; set++) {
        changes[set] = (int16_t)(changes[set] | (ways->costs[node][set] ^ best[set]));
    }
    memcpy(ways->costs[node], best, sizeof best);
}

// It goes a column at a time, since a link may lead to any layer. So it has already been to the nodes that it takes
// from.
ALWAYS_INLINE bool pass(flood *ways, const lattice *grid, int32_t first) {
    int16_t changes[FLOOD_WIDTH] = {0};
    for (int32_t i = 0; i < TILE_COLUMNS; i++) {
        int32_t node = first == 0 ? TILE_COLUMNS - 1 - i : i;
        do {
            relax(ways, grid, node, first, changes);
            node += TILE_COLUMNS;
        } while (grid->heights && has_node(grid, node));
    }
    return memcmp(changes, (const int16_t[FLOOD_WIDTH]){0}, sizeof changes) != 0;
}

// Returns how many passes it took.
ALWAYS_INLINE int32_t settle(flood *ways, lattice grid) {
    int32_t passes = 1;
    while ((passes % 2 == 0 ? pass(ways, &grid, 0) : pass(ways, &grid, DIRECTIONS / 2)) || passes == 1) {
        passes++;
    }
    return passes;
}

int32_t cas_flood_spread(flood *ways, const lattice *grid) {
    if (grid->weights) {
        return grid->count * settle(ways, *grid);
    }
    if (grid->count == TILE_COLUMNS) { // With that known, the next node is at a fixed offset.
        return PASS_EFFORT * settle(ways, (lattice){grid->key, grid->nodes, NULL, TILE_COLUMNS, NULL, NULL});
    }
    return grid->count * settle(ways, (lattice){grid->key, grid->nodes, grid->heights, grid->count, NULL, grid->ties});
}

static inline bool leads_down(const flood *ways, const lattice *grid, int32_t node, int32_t set, int32_t direction) {
    return has_link(grid, node, direction) &&
           ways->costs[tied_node(grid, node, ties_of(grid, node), direction)][set] + link_cost(grid, node, direction) ==
               ways->costs[node][set];
}

// Of equally cheap ways it keeps to its direction, or else turns as little as it can.
trail cas_flood_trail(const flood *ways, const lattice *grid, int32_t node, int32_t set) {
    static const int8_t turns[DIRECTIONS] = {0, 1, 7, 2, 6, 3, 5, 4};
    trail steps = 0;
    int32_t count = 0;
    for (int32_t direction = 1; ways->costs[node][set] > 0; count++) {
        int32_t tried = 0;
        while (tried < DIRECTIONS && !leads_down(ways, grid, node, set, (direction + turns[tried]) % DIRECTIONS)) {
            tried++;
        }
        if (tried == DIRECTIONS || count == MAX_TRAIL_STEPS) {
            return 0;
        }
        direction = (direction + turns[tried]) % DIRECTIONS;
        steps |= (trail)direction << TRAIL_BITS * count;
        node = tied_node(grid, node, ties_of(grid, node), direction);
    }
    return steps | (trail)1 << TRAIL_BITS * count;
}
