// The cheapest ways from one set of sources within a tile, by the Bellman-Ford-Moore algorithm. Links cost about the
// same, so few nodes come through its plain queue twice, and that is quicker than keeping them in order.
#include "base/assertion.h"
#include "base/bits.h"
#include "base/inlining.h"
#include "nav/tile.h"

#define STRAIGHT_LINKS 0x55u

enum { NODE_EFFORT = 2, NODES_PER_EFFORT = 16 };

// No way is cheaper than theirs, so none leads into them.
static void close_nodes(tile_ways *ways, const survey *level, const lattice *grid) {
    vec2 center = v2_scale(v2_sub(level->closed.center.at, column_point(grid->key, 0, 0)), 1.0f / level->pitch);
    float reach = closed_reach(level) / level->pitch + 1.0f;
    int32_t left = (int32_t)clampf(center.x - reach, 0.0f, TILE_CELLS);
    int32_t right = (int32_t)clampf(center.x + reach, 0.0f, TILE_CELLS);
    int32_t top = (int32_t)clampf(center.y + reach, 0.0f, TILE_CELLS);
    for (int32_t y = (int32_t)clampf(center.y - reach, 0.0f, TILE_CELLS); y <= top; y++) {
        for (int32_t x = left; x <= right; x++) {
            for (int32_t node = y * TILE_SIDE + x; has_node(grid, node); node += TILE_COLUMNS) {
                place where = node_spot(grid, node).where;
                if (v2_distance(where.at, level->closed.center.at) < closed_reach(level) &&
                    is_on_closed_storey(level, where.height)) {
                    ways->costs[WAYS_MARGIN + node] = CLOSED_OFF;
                }
            }
        }
    }
}

void cas_ways_begin(tile_ways *restrict ways, const survey *level, const lattice *grid) {
    int32_t count = grid->count;
    for (int32_t at = 0; at < count + 2 * WAYS_MARGIN; at++) {
        ways->costs[at] = NO_WAY;
    }
    memset(ways->queued, 0, (size_t)count * sizeof *ways->queued);
    if (has_closed_nodes(level, grid->key)) {
        close_nodes(ways, level, grid);
    }
    ways->grid = *grid;
    ways->queue_end = 0;
}

// Returns the new end of the queue.
ALWAYS_INLINE uint32_t reach_node(tile_ways *ways, uint32_t end, int32_t next, int32_t cost, int32_t previous) {
    ways->costs[WAYS_MARGIN + next] = cost;
    ways->previous[next] = (int16_t)previous;
    ways->queue[end % WAYS_QUEUE] = (uint16_t)next;
    end += !ways->queued[next];
    ways->queued[next] = true;
    return end;
}

void cas_ways_add_source(tile_ways *ways, int32_t node, int32_t cost) {
    cost -= tightness_at(&ways->grid, node);
    if (cost < ways->costs[WAYS_MARGIN + node]) {
        ways->queue_end = reach_node(ways, ways->queue_end, node, cost, -1);
    }
}

// A bit for each direction in which the next node of the same layer costs more than a straight or diagonal way there.
ALWAYS_INLINE uint32_t dearer_neighbors(const int32_t *own, const int32_t through[2]) {
    uint32_t dearer = 0;
    for (int32_t direction = DIRECTIONS - 1; direction >= 0; direction--) {
        dearer = 2 * dearer + (through[direction % 2] < own[column_offset(direction)]);
    }
    return dearer;
}

// Returns the new end of the queue.
ALWAYS_INLINE uint32_t expand_node(tile_ways *ways, const lattice *grid, int32_t node, flood_way way, uint32_t end) {
    static const int8_t offsets[DIRECTIONS] = {1,  TILE_SIDE + 1,  TILE_SIDE,  TILE_SIDE - 1,
                                               -1, -TILE_SIDE - 1, -TILE_SIDE, 1 - TILE_SIDE};
    const int32_t *own = ways->costs + WAYS_MARGIN + node;
    const int32_t through[] = {*own + link_cost(grid, node, 0), *own + link_cost(grid, node, 1)};
    node_ties ties = ties_of(grid, node);
    uint32_t links = way == FROM_SOURCES ? grid->nodes[node].links : ties.inward;
    uint32_t dearer = links & ~(uint32_t)ties.shifted & dearer_neighbors(own, through);
    // Straight links go first. Of equally cheap ways to the sources, that keeps the one which begins diagonally.
    for (uint32_t left = (dearer & STRAIGHT_LINKS) | (dearer & ~STRAIGHT_LINKS) << DIRECTIONS; left; left &= left - 1) {
        int32_t direction = lowest_element(left) % DIRECTIONS;
        end = reach_node(ways, end, node + offsets[direction], through[direction % 2], node);
    }
    for (uint32_t left = links & ties.shifted; left; left &= left - 1) {
        int32_t direction = lowest_element(left);
        int32_t next = next_node(grid, node, direction);
        if (through[direction % 2] < ways->costs[WAYS_MARGIN + next]) {
            end = reach_node(ways, end, next, through[direction % 2], node);
        }
    }
    return end;
}

int32_t cas_ways_spread(tile_ways *restrict ways, flood_way way, way_limit limit) {
    const lattice grid = ways->grid;
    const int32_t *costs = ways->costs + WAYS_MARGIN;
    uint32_t end = ways->queue_end;
    uint32_t first = 0;
    for (; first != end; first++) {
        CAS_ASSERT(end - first <= (uint32_t)grid.count);
        int32_t node = ways->queue[first % WAYS_QUEUE];
        ways->queued[node] = false;
        if (limit.target < 0 || costs[node] + (grid.weights ? 0 : cost_by_links(node, limit.target)) <=
                                    mini(limit.most, costs[limit.target])) {
            end = expand_node(ways, &grid, node, way, end);
        }
    }
    return grid.count / NODES_PER_EFFORT + NODE_EFFORT * (int32_t)first;
}

void cas_tie_nodes(const lattice *grid) {
    if (!grid->ties) {
        return;
    }
    memset(grid->ties, 0, (size_t)grid->count * sizeof *grid->ties);
    for (int32_t node = 0; node < grid->count; node++) {
        for (uint32_t links = grid->nodes[node].links; links; links &= links - 1) {
            int32_t direction = lowest_element(links);
            int32_t next = next_node(grid, node, direction);
            uint32_t shifted = next != node + column_offset(direction);
            grid->ties[node].shifted |= (uint8_t)(shifted << direction);
            grid->ties[next].shifted |= (uint8_t)(shifted << (direction ^ 4));
            grid->ties[next].inward |= (uint8_t)(1u << (direction ^ 4));
        }
    }
}
