// For assertions: whether a finished tile keeps the invariants of tile.h.
#ifndef CAS_NAV_TILE_VALIDATION_H
#define CAS_NAV_TILE_VALIDATION_H

#include "nav/tile.h"

// A column's nodes are in its first layers. Links join nodes of this tile, and on the flat they are two-way.
static inline bool node_is_valid(const lattice *grid, int32_t node) {
    if (!has_node(grid, node)) {
        return grid->nodes[node].links == 0 && !has_node(grid, node + TILE_COLUMNS);
    }
    for (int32_t direction = 0; direction < DIRECTIONS; direction++) {
        if (has_link(grid, node, direction) &&
            (leaves_tile(node, direction) || !has_node(grid, next_node(grid, node, direction)) ||
             !(grid->heights || has_two_way_link(grid, node, direction)))) {
            return false;
        }
    }
    return true;
}

// A portal stands on a node of its side, or is among the last if it is the end of a link. It is no way from itself.
static inline bool portal_is_valid(tile *head, int32_t index) {
    lattice grid = lattice_of(head);
    portal one = portals_of(head)[index];
    int32_t along = one.side % 2 == 0 ? column_y(one.node) : column_x(one.node);
    bool is_placed = index >= head->portal_count - head->link_count
                         ? one.side == SIDE_LINK
                         : one.side < SIDE_COUNT && one.node % TILE_COLUMNS == side_column(one.side, along);
    return is_placed && has_node(&grid, one.node) && portal_costs_of(head)[index * head->portal_count + index] == 0;
}

// Any trail leads to its portal.
static inline bool trail_is_valid(tile *head, int32_t from, int32_t to) {
    int16_t nodes[MAX_TRAIL_STEPS + 1];
    int32_t count = cas_follow_trail(head, portal_at_index(head, from), portal_at_index(head, to), nodes);
    return count > 0 ? nodes[count - 1] == portals_of(head)[to].node
                     : trails_of(head)[to * head->portal_count + from] == 0;
}

static inline bool tile_is_valid(tile *head) {
    lattice grid = lattice_of(head);
    bool valid = head->layers >= 1 && head->layers <= MAX_LAYERS;
    for (int32_t node = 0; valid && node < grid.count; node++) {
        valid = node_is_valid(&grid, node);
    }
    for (int32_t index = 0; valid && index < head->portal_count; index++) {
        valid = portal_is_valid(head, index);
    }
    for (int32_t pair = 0; valid && pair < (int32_t)trail_count(head); pair++) {
        valid = trail_is_valid(head, pair % head->portal_count, pair / head->portal_count);
    }
    return valid;
}

#endif
