// The search from the end of a path back to its start, and the scout that comes to meet it.
#include "nav/area_costs.h"
#include "nav/planner.h"

// The weights of the distance left. A little over 1 makes a search far smaller, and a path hardly longer. A trial
// must search round its closure, and the scout need only find some way.
#define GREED 1.15f
#define TRIAL_GREED 1.3f
#define SCOUT_GREED 4.0f
#define GREEDY_FROM 48.0f // In pitches. A shorter search is small anyway, and takes the distance as it is.

#define TIGHTNESS 1.1f // A way through streets costs about this many times what its length alone would.

// An end may use a tree whose root is within this many pitches of it, and within this share of the distance to go.
#define SHARED_PITCHES 8.0f
#define SHARED_SHARE 0.1f

// The scout sets out after so many expansions. It has one in so many of them, and half once the search is long.
enum { HEAD_START = 48, SCOUT_SHARE = 8, LONG_SEARCH = 512 };

enum { LABEL_EFFORT = 4 };

static vec2 in_pitches(const survey *level, vec2 point) {
    return v2_scale(point, 1.0f / level->pitch);
}

// From the start to a node of its tile.
static int32_t start_cost(const planner *plans, int32_t node) {
    const plan_state *now = &plans->now;
    return node < now->start_count
               ? straightened_cost(plans->start_costs[node], now->start_node, node, now->start_weighted)
               : UNREACHED;
}

// Takes a way that goes from the start to a node of its tile, and costs so much from there.
static void consider_way(planner *plans, int32_t node, uint32_t onward, int32_t by) {
    search_state *search = &plans->now.search;
    int32_t cost = start_cost(plans, node);
    if (cost < UNREACHED && (uint32_t)cost + onward < search->best_cost) {
        search->best_cost = (uint32_t)cost + onward;
        search->best_node = by;
    }
}

static bool is_lasting(const survey *level) {
    return !level->near.transients && !level->near.hosted;
}

static bool may_share_tree(const planner *plans, const nav_map *map, survey *level) {
    const plan_state *now = &plans->now;
    const tree_state *tree = &plans->root;
    bool current = tree->begun - now->request.asked <= INT32_MAX ||
                   (tree->lasting && is_lasting(level) && tree->revision == map->now.revision &&
                    tree->history == map->now.history);
    if (!tree->usable || !current || is_trial(&now->request) || now->retries > 0 ||
        !same_class(&tree->body, &level->body)) {
        return false;
    }
    float apart = distance_for(&level->body, tree->root.where, now->end.where);
    float far = v2_distance(now->start.where.at, now->end.where.at);
    return apart == 0.0f || (apart <= minf(SHARED_PITCHES * level->pitch, SHARED_SHARE * far) &&
                             cas_survey_reaches(level, tree->root.where, now->end.where, 0.0f));
}

static void clear_tree(planner *plans, const nav_map *map, const survey *level) {
    plans->root = (tree_state){.body = level->body,
                               .root = plans->now.end,
                               .begun = map->now.step,
                               .revision = map->now.revision,
                               .history = map->now.history,
                               .usable = !is_trial(&plans->now.request),
                               .lasting = 1};
    cas_graph_clear(&plans->tree);
}

static plan_phase begin_search(planner *plans, const survey *level) {
    plan_state *now = &plans->now;
    plans->root.lasting &= is_lasting(level);
    now->search.scout_best = NO_NODE;
    if (plans->root.revision - now->result.revision > INT32_MAX) {
        now->result.revision = plans->root.revision;
    }
    return PLAN_SEARCH;
}

// Whether the body may reach any portal that a search from the end has reached. It adds the islands of those that it
// may not to `barred`.
static bool may_enter(const planner *plans, tile *own, const tile_ways *ways, uint32_t *barred) {
    bool open = false;
    for (const portal *one = portals_of(own); one < portals_of(own) + own->portal_count; one++) {
        if (cost_of_way(ways, one->node) < UNREACHED) {
            open = open || may_reach(plans->now.rule, one);
            *barred |= one->islands & plans->now.rule.outside;
        }
    }
    return open;
}

plan_phase cas_plan_end(planner *plans, nav_map *map, survey *level) {
    plan_state *now = &plans->now;
    tile_coords at = tile_at(&level->body, now->end.where.at);
    bool one_tile = same_coords(at, now->start_tile);
    bool shares = !one_tile && may_share_tree(plans, map, level);
    now->search = (search_state){.best_cost = UINT32_MAX, .best_node = NO_NODE};
    if (shares && plans->tree.now.count > 0 && may_reach_all(now->rule)) { // The end's tile has nothing more to tell.
        return begin_search(plans, level);
    }
    tile *own = cas_map_fetch(map, level, at);
    if (!own) {
        return PLAN_END;
    }
    lattice grid = lattice_of(own);
    tile_ways *ways = &map->scratch->ways;
    joint_list joints = cas_join_lattice(level, &grid, now->end, TO_SOURCES);
    for (int32_t i = 0; one_tile && i < joints.count; i++) {
        consider_way(plans, joints.nodes[i], (uint32_t)joints.costs[i], NO_NODE);
    }
    cas_spread_joints(ways, level, &grid, &joints, TO_SOURCES, ALL_WAYS);
    uint32_t barred = 0;
    if (!may_enter(plans, own, ways, &barred) && now->search.best_cost == UINT32_MAX) {
        now->cut_off |= joints.count > 0 || now->result.goal == GOAL_FREE;
        now->result.watch = cas_islands_bounds(map, barred, now->result.watch);
        return cas_plan_give_up_end(plans, map);
    }
    if (shares) {
        return begin_search(plans, level);
    }
    clear_tree(plans, map, level);
    for (int32_t index = 0; index < own->portal_count; index++) {
        tile_node here = portal_at_index(own, index);
        int32_t cost = straightened_cost(cost_of_way(ways, here.node), here.node, joints.nodes[0], own->weighted);
        if (cost < UNREACHED) {
            cas_graph_offer(&plans->tree, here, (uint32_t)cost, NO_NODE);
        }
    }
    return begin_search(plans, level);
}

// Looks for the start's portals in a tree that other requests have grown. Returns true if it has closed them all, so
// that no search can find a better way.
static bool find_start_in_tree(planner *plans, tile *own) {
    bool closed = true;
    for (int32_t index = 0; index < own->portal_count; index++) {
        tile_node here = portal_at_index(own, index);
        if (start_cost(plans, here.node) < UNREACHED) {
            int32_t node = cas_graph_find(&plans->tree, here);
            if (node != NO_NODE && (here.side != SIDE_LINK || cas_graph_came_by_link(&plans->tree, node))) {
                consider_way(plans, here.node, plans->tree.nodes[node].cost, node);
            }
            closed = closed && node != NO_NODE && plans->tree.nodes[node].queued == CLOSED;
        }
    }
    return closed && plans->now.search.best_node != NO_NODE && !is_trial(&plans->now.request);
}

static float greed_of(const path_request *request) {
    return is_trial(request) ? TRIAL_GREED : GREED;
}

// Turns the tree towards the start, and gives the start's portals to the scout.
static void aim_searches(planner *plans, survey *level, tile *own) {
    const plan_state *now = &plans->now;
    spend(level, plans->tree.open_count);
    bool far = v2_distance(now->start.where.at, now->end.where.at) > GREEDY_FROM * level->pitch;
    // No link costs less than the distance that it covers, but a road does.
    const area_view areas = areas_of(level);
    float rate = cas_least_rate(&areas, now->start.where.at, now->end.where.at);
    cas_graph_aim(&plans->tree, in_pitches(level, now->start.where.at), rate * (far ? greed_of(&now->request) : 1.0f));
    cas_graph_clear(&plans->scout);
    cas_graph_aim(&plans->scout, in_pitches(level, now->end.where.at), SCOUT_GREED);
    for (int32_t index = 0; index < own->portal_count; index++) {
        tile_node here = portal_at_index(own, index);
        int32_t cost = start_cost(plans, here.node);
        if (cost < UNREACHED) {
            cas_graph_offer(&plans->scout, here, (uint32_t)cost, NO_NODE);
        }
    }
}

static plan_phase look_round_start(planner *plans, nav_map *map, survey *level) {
    tile *own = cas_map_fetch(map, level, plans->now.start_tile);
    if (!own) {
        return PLAN_SEARCH;
    }
    if (find_start_in_tree(plans, own)) {
        return cas_pull_begin(plans, level);
    }
    aim_searches(plans, level, own);
    plans->now.search.scouting = SCOUT_SEARCHING;
    return PLAN_SEARCH;
}

static plan_phase begin_label(planner *plans, nav_map *map, survey *level, flood_way way) {
    spend(level, map->cache.count);
    plans->now.cut_off = 1;
    plans->now.search.island = cas_island_begin(map, way);
    plans->now.search.island_way = (int32_t)way;
    return PLAN_LABEL;
}

// Returns false if the tile is not ready.
static bool expand(graph_search *search, nav_map *map, survey *level, flood_way way) {
    tile *beyond = cas_map_fetch(map, level, cas_graph_portal(&search->nodes[best_open_node(search)], false).tile);
    if (beyond) {
        spend(level, cas_graph_expand(search, level, beyond, &map->scratch->ways, way));
    }
    return beyond != NULL;
}

static float distance_left(const graph_search *search, int32_t node) {
    return v2_distance(portal_point(cas_graph_portal(&search->nodes[node], true)), search->now.target);
}

static void advance_scout(planner *plans, nav_map *map, survey *level) {
    search_state *search = &plans->now.search;
    graph_search *scout = &plans->scout;
    int32_t node = best_open_node(scout);
    bool met = cas_graph_find(&plans->tree, cas_graph_portal(&scout->nodes[node], true)) != NO_NODE;
    if (scout->nodes[node].side == SIDE_LINK) {
        search->scouting = met ? SCOUT_JOINED : search->scouting;
        search->expansions += expand(scout, map, level, FROM_SOURCES);
        return;
    }
    if (met || search->scout_best == NO_NODE || distance_left(scout, node) < distance_left(scout, search->scout_best)) {
        search->scout_best = node;
    }
    search->scouting = met ? SCOUT_MET : search->scouting;
    search->expansions += met || expand(scout, map, level, FROM_SOURCES);
}

static void advance_tree(planner *plans, nav_map *map, survey *level) {
    graph_search *tree = &plans->tree;
    int32_t node = best_open_node(tree);
    tile_node beyond = cas_graph_portal(&tree->nodes[node], false);
    bool at_start = same_coords(beyond.tile, plans->now.start_tile);
    if (at_start && beyond.side != SIDE_LINK) {
        consider_way(plans, beyond.node, tree->nodes[node].cost, node);
    } else if (at_start && cas_graph_came_by_link(tree, node)) { // Only the tile knows at which node that end is.
        tile *own = cas_map_fetch(map, level, beyond.tile);
        if (!own) {
            return;
        }
        int32_t index = cas_portal_index(own, beyond);
        if (index >= 0) {
            consider_way(plans, portals_of(own)[index].node, tree->nodes[node].cost, node);
        }
    }
    plans->now.search.expansions += expand(tree, map, level, TO_SOURCES);
}

static bool is_hopeless(const planner *plans, const survey *level, bool stuck) {
    const search_state *search = &plans->now.search;
    float most = TIGHTNESS * STRAIGHT_COST * plans->now.request.longest / level->pitch;
    bool shut_in = search->scouting != SCOUT_MET && search->best_cost == UINT32_MAX && plans->scout.open_count == 0;
    return (float)search->best_cost > most &&
           (stuck || shut_in || (float)best_estimate(&plans->tree) > most * (TRIAL_GREED / TIGHTNESS));
}

static bool is_scouts_turn(int32_t expansions) {
    return expansions >= HEAD_START && (expansions < LONG_SEARCH ? expansions % SCOUT_SHARE : expansions % 2) == 1;
}

static plan_phase advance_search(planner *plans, nav_map *map, survey *level) {
    search_state *search = &plans->now.search;
    const graph_search *tree = &plans->tree;
    const graph_search *scout = &plans->scout;
    if (search->scouting == SCOUT_WAITING) {
        return look_round_start(plans, map, level);
    }
    bool stuck = tree->open_count == 0 || tree->now.full;
    if (is_trial(&plans->now.request) && is_hopeless(plans, level, stuck)) {
        return PLAN_DECLINED;
    }
    if (search->best_cost != UINT32_MAX && (stuck || search->best_cost <= best_estimate(tree))) {
        return cas_pull_begin(plans, level);
    }
    if (search->scouting == SCOUT_JOINED && scout->open_count == 0) {
        search->scouting = SCOUT_MET;
    }
    bool scouts = search->scouting != SCOUT_MET && search->best_cost == UINT32_MAX && !scout->now.full;
    if (tree->open_count == 0 && !tree->now.full) {
        return begin_label(plans, map, level, TO_SOURCES);
    }
    if (scouts && scout->open_count == 0) {
        return begin_label(plans, map, level, FROM_SOURCES);
    }
    if (scouts && (stuck || is_scouts_turn(search->expansions))) {
        advance_scout(plans, map, level);
    } else if (stuck) {
        return PLAN_SHORTEN;
    } else {
        advance_tree(plans, map, level);
    }
    return PLAN_SEARCH;
}

// Expansions are so brief that it goes on by itself, for as long as it only reads tiles that are built.
plan_phase cas_plan_search(planner *plans, nav_map *map, survey *level) {
    uint64_t built = map->cache.counts.built;
    plan_phase phase;
    do {
        phase = advance_search(plans, map, level);
    } while (phase == PLAN_SEARCH && level->budget->effort > 0 && level->budget->casts > 0 &&
             map->cache.counts.built == built);
    return phase;
}

plan_phase cas_plan_label(planner *plans, nav_map *map, survey *level) {
    search_state *search = &plans->now.search;
    const graph_search *exhausted = search->island_way == FROM_SOURCES ? &plans->scout : &plans->tree;
    if (search->labelled >= 2 * exhausted->now.count) {
        plans->now.result.watch = cas_islands_bounds(map, 1u << search->island, plans->now.result.watch);
        bool whole = cas_island_end(map, search->island, &level->body, plans->now.result.revision);
        // Were the same search to follow, the island would be of no use.
        return whole && plans->now.substitutes++ < MAX_SUBSTITUTES ? PLAN_START : cas_plan_stay(plans);
    }
    tile_node one = cas_graph_portal(&exhausted->nodes[search->labelled / 2], search->labelled % 2 == 0);
    tile *holder = cas_map_fetch(map, level, one.tile);
    if (holder) {
        spend(level, LABEL_EFFORT);
        cas_island_add(map, search->island, holder, one);
        search->labelled++;
    }
    return PLAN_LABEL;
}

// The scout's way becomes the whole tree, turned round so that its root is where that way ends.
plan_phase cas_plan_shorten(planner *plans, nav_map *map, survey *level) {
    plan_state *now = &plans->now;
    const graph_search *scout = &plans->scout;
    int32_t node = now->search.scout_best;
    tile_node last = node != NO_NODE ? cas_graph_portal(&scout->nodes[node], false) : (tile_node){.node = NO_NODE};
    tile *holder = node != NO_NODE ? cas_map_fetch(map, level, last.tile) : NULL;
    if (node != NO_NODE && !holder) {
        return PLAN_SHORTEN;
    }
    now->partial = 1;
    map->now.paths_cut++;
    lattice grid = holder ? lattice_of(holder) : (lattice){.count = 0};
    if (!holder || !has_node(&grid, last.node)) {
        return cas_plan_stay(plans);
    }
    now->end = node_spot(&grid, last.node);
    clear_tree(plans, map, level);
    plans->root.usable = 0;
    for (int32_t left = scout->now.count; node != NO_NODE && left > 0; node = scout->nodes[node].parent, left--) {
        cas_graph_offer(&plans->tree, cas_graph_portal(&scout->nodes[node], false), 0, plans->tree.now.count - 1);
    }
    now->search.best_node = plans->tree.now.count - 1;
    return cas_pull_begin(plans, level);
}
