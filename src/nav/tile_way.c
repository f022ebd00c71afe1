#include "nav/tile_way.h"

#include "base/assertion.h"

enum { STEP_EFFORT = 1 };
enum { JOINT_SLACK = 2 * DIAGONAL_COST }; // By which the ways from the joints of one place commonly differ.

// A portal as a tile sees it that is on one side of it or the other. The end of a link must still be in that tile.
static tile_node portal_in(tile *holder, const graph_node *in_tree) {
    tile_node crossed = cas_graph_portal(in_tree, true);
    if (crossed.side == SIDE_LINK) {
        return portal_at_index(holder, cas_portal_index(holder, crossed));
    }
    return same_coords(crossed.tile, holder->key.at) ? crossed : cas_graph_portal(in_tree, false);
}

bool cas_portal_spot(tile *holder, const graph_node *in_tree, spot *found) {
    if (in_tree->side == SIDE_LINK) {
        int32_t index = cas_portal_index(holder, cas_graph_portal(in_tree, true));
        *found = index >= 0 ? link_end_at(holder, index)->here : *found;
        return index >= 0;
    }
    lattice grid = lattice_of(holder);
    int32_t node = portal_in(holder, in_tree).node;
    if (has_node(&grid, node)) {
        *found = node_spot(&grid, node);
    }
    return has_node(&grid, node);
}

static int32_t node_on_side(const planner *plans, tile *holder, int32_t portal_node) {
    return portal_node != NO_NODE && plans->tree.nodes[portal_node].side != SIDE_LINK
               ? portal_in(holder, &plans->tree.nodes[portal_node]).node
               : -1;
}

bool cas_way_open(tile_way *way, const planner *plans, tile *holder) {
    const pull_state *pull = &plans->now.pull;
    const graph_node *nodes = plans->tree.nodes;
    way->holder = holder;
    way->grid = lattice_of(holder);
    way->areas = NULL;
    way->entry = plans->now.start;
    way->exit = plans->root.root;
    way->entry_node = node_on_side(plans, holder, pull->node);
    way->exit_node = node_on_side(plans, holder, pull->exit);
    way->count = 0;
    return (pull->node == NO_NODE || cas_portal_spot(holder, &nodes[pull->node], &way->entry)) &&
           (pull->exit == NO_NODE || cas_portal_spot(holder, &nodes[pull->exit], &way->exit));
}

static float way_round(const tile_way *way, int32_t node, vec2 beyond) {
    vec2 at = node_spot(&way->grid, node).where.at;
    return v2_distance(way->entry.where.at, at) + v2_distance(at, beyond);
}

int32_t cas_way_straightest_exit(const tile_way *way, vec2 beyond) {
    const lattice *grid = &way->grid;
    int32_t best = way->exit_node;
    float least = way_round(way, best, beyond);
    int32_t first = column_x(best) % TILE_CELLS == 0 ? DIRECTIONS / 4 : 0;
    for (int32_t direction = first; direction < DIRECTIONS; direction += DIRECTIONS / 2) {
        while (has_two_way_link(grid, best, direction)) {
            int32_t next = next_node(grid, best, direction);
            float length = way_round(way, next, beyond);
            if (length >= least || grid->nodes[next].room < grid->nodes[best].room) {
                break;
            }
            best = next;
            least = length;
        }
    }
    return best;
}

// After a search: the cheapest of the joints, or -1.
static int32_t cheapest_joint(const tile_ways *ways, const joint_list *joints) {
    int32_t node = -1;
    int32_t cheapest = INT32_MAX;
    for (int32_t i = 0; i < joints->count; i++) {
        int32_t onward = cost_of_way(ways, joints->nodes[i]);
        if (onward < UNREACHED && joints->costs[i] + onward < cheapest) {
            node = joints->nodes[i];
            cheapest = joints->costs[i] + onward;
        }
    }
    return node;
}

// The planner has already found what the way costs, so no dearer one need be followed.
static way_limit limit_for(const planner *plans, const tile_way *way, const joint_list *entries, int32_t exit) {
    const pull_state *pull = &plans->now.pull;
    int32_t entry = entries->nodes[0];
    if (way->grid.weights || (pull->node == NO_NODE && exit >= plans->now.start_count)) {
        return (way_limit){entry, NO_WAY};
    }
    if (pull->node == NO_NODE) {
        return (way_limit){entry, plans->start_costs[exit] + JOINT_SLACK};
    }
    const graph_node *nodes = plans->tree.nodes;
    uint32_t straightened = nodes[pull->node].cost - (pull->exit == NO_NODE ? 0 : nodes[pull->exit].cost);
    int32_t by_links = cost_by_links(entry, exit);
    int32_t lost = by_links - straightened_cost(by_links, entry, exit, false);
    return (way_limit){entry, straightened < UNREACHED ? (int32_t)straightened + lost : NO_WAY};
}

static void search_way(tile_way *way, const planner *plans, survey *level, tile_ways *ways) {
    const pull_state *pull = &plans->now.pull;
    const graph_node *nodes = plans->tree.nodes;
    joint_list entries = pull->node == NO_NODE
                             ? cas_join_lattice(level, &way->grid, way->entry, FROM_SOURCES)
                             : (joint_list){.nodes = {portal_in(way->holder, &nodes[pull->node]).node}, .count = 1};
    joint_list exits = pull->exit == NO_NODE
                           ? cas_join_lattice(level, &way->grid, way->exit, TO_SOURCES)
                           : (joint_list){.nodes = {portal_in(way->holder, &nodes[pull->exit]).node}, .count = 1};
    exits.nodes[0] = way->exit_node >= 0 ? way->exit_node : exits.nodes[0];
    cas_spread_joints(ways, level, &way->grid, &exits, TO_SOURCES, limit_for(plans, way, &entries, exits.nodes[0]));
    int32_t node = cheapest_joint(ways, &entries);
    if (node < 0) { // The tile has changed since, or the tree's costs are not those of this way.
        cas_spread_joints(ways, level, &way->grid, &exits, TO_SOURCES, ALL_WAYS);
        node = cheapest_joint(ways, &entries);
    }
    for (; node >= 0; node = ways->previous[node]) {
        CAS_ASSERT(way->count < way->grid.count);
        way->nodes[way->count++] = (int16_t)node;
    }
}

bool cas_way_trace(tile_way *way, const planner *plans, survey *level, tile_ways *ways) {
    const pull_state *pull = &plans->now.pull;
    if (pull->node != NO_NODE && pull->exit != NO_NODE && !has_closed_nodes(level, &way->holder->key)) {
        way->count = cas_follow_trail(way->holder, portal_in(way->holder, &plans->tree.nodes[pull->node]),
                                      portal_in(way->holder, &plans->tree.nodes[pull->exit]), way->nodes);
    }
    if (way->count == 0) {
        search_way(way, plans, level, ways);
    }
    spend(level, STEP_EFFORT * way->count);
    return way->count > 0;
}
