// A tile's part of the graph. Neighbours build their common side alike, so they find the same portals on it.
#include "base/assertion.h"
#include "nav/tile.h"

enum { PORTAL_SPACING = 9 }; // A run has a portal for every so many nodes.

enum { PORTAL_GROUP = 8 }; // Few tiles of one storey have more.
enum { TRAIL_EFFORT = 10 };

typedef struct portal_list {
    portal *portals;
    int32_t count;
} portal_list;

// A run ends where the weight changes, so that a road or a gap between fires has a portal of its own.
static bool run_goes_on(const lattice *grid, int32_t node, int32_t direction) {
    return has_two_way_link(grid, node, direction) &&
           (!grid->weights || grid->weights[node] == grid->weights[next_node(grid, node, direction)]);
}

// Spreads portals evenly over the run that begins at a node.
static void add_run(const lattice *grid, int32_t side, int32_t direction, int32_t first, portal_list *list) {
    int32_t run[TILE_SIDE] = {first};
    int32_t length = 1;
    for (; run_goes_on(grid, run[length - 1], direction); length++) {
        CAS_ASSERT(length < TILE_SIDE);
        run[length] = next_node(grid, run[length - 1], direction);
    }
    int32_t count = (length + PORTAL_SPACING - 1) / PORTAL_SPACING;
    for (int32_t i = 0; i < count && list->count < MAX_PORTALS; i++) {
        list->portals[list->count++] = (portal){(uint16_t)run[(2 * i + 1) * length / (2 * count)], (uint16_t)side, 0};
    }
}

int32_t cas_find_portals(const lattice *grid, portal portals[MAX_PORTALS]) {
    portal_list list = {portals, 0};
    for (int32_t layer = 0; layer < grid->count; layer += TILE_COLUMNS) {
        for (int32_t side = 0; side < SIDE_COUNT; side++) {
            int32_t direction = side % 2 == 0 ? 2 : 0;
            for (int32_t along = 0; along <= TILE_CELLS; along++) {
                int32_t node = layer + side_column(side, along);
                if (has_node(grid, node) && !run_goes_on(grid, node, direction ^ 4)) {
                    add_run(grid, side, direction, node, &list);
                }
            }
        }
    }
    return list.count;
}

int32_t cas_cost_portals(tile *head, flood *ways) {
    lattice grid = lattice_of(head);
    const portal *portals = portals_of(head);
    int16_t *costs = portal_costs_of(head);
    int32_t count = head->portal_count;
    int32_t effort = count * count;
    for (int32_t first = 0; first < count; first += FLOOD_WIDTH) {
        int32_t end = mini(first + FLOOD_WIDTH, count);
        cas_flood_clear(ways, &grid);
        for (int32_t to = first; to < end; to++) {
            ways->costs[portals[to].node][to - first] = 0;
        }
        effort += cas_flood_spread(ways, &grid);
        for (int32_t from = 0; from < count; from++) {
            for (int32_t to = first; to < end; to++) {
                int32_t node = portals[from].node;
                costs[to * count + from] =
                    (int16_t)straightened_cost(ways->costs[node][to - first], node, portals[to].node, head->weighted);
                if (trail_count(head) > 0 && costs[to * count + from] < UNREACHED) {
                    trails_of(head)[to * count + from] = cas_flood_trail(ways, &grid, node, to - first);
                    effort += TRAIL_EFFORT;
                }
            }
        }
    }
    return effort;
}

int32_t cas_portal_index(tile *head, tile_node portal_at) {
    const portal *portals = portals_of(head);
    int32_t found = -1;
    if (portal_at.side == SIDE_LINK) {
        for (int32_t index = head->portal_count - head->link_count; index < head->portal_count && found < 0; index++) {
            found = portal_at_index(head, index).end == portal_at.end ? index : -1;
        }
        return found;
    }
    // No two are alike. Going through them all, in groups, is quicker than a branch that cannot be predicted.
    for (int32_t first = 0; first < head->portal_count; first += PORTAL_GROUP) {
        for (int32_t i = 0; i < PORTAL_GROUP; i++) {
            int32_t index = mini(first + i, head->portal_count - 1);
            uint32_t both = (uint32_t)portals[index].side << 16 | portals[index].node;
            found = both == ((uint32_t)portal_at.side << 16 | (uint32_t)portal_at.node) ? index : found;
        }
    }
    return found;
}

int32_t cas_follow_trail(tile *head, tile_node from, tile_node to, int16_t *nodes) {
    int32_t first = trail_count(head) > 0 ? cas_portal_index(head, from) : -1;
    int32_t last = first >= 0 ? cas_portal_index(head, to) : -1;
    if (last < 0) {
        return 0;
    }
    lattice grid = lattice_of(head);
    int32_t node = portals_of(head)[first].node;
    int32_t count = 0;
    for (trail steps = trails_of(head)[last * head->portal_count + first]; steps != 0; steps >>= TRAIL_BITS) {
        int32_t direction = (int32_t)(steps % DIRECTIONS);
        nodes[count++] = (int16_t)node;
        if (steps == 1) {
            return count;
        }
        if (!has_link(&grid, node, direction)) { // Only in a damaged snapshot.
            break;
        }
        node = tied_node(&grid, node, ties_of(&grid, node), direction);
    }
    return 0;
}
