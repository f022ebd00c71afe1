// Plans one path at a time, in small pieces of work between which it can stop for as long as need be.
//
// It tries the straight line first. Otherwise it searches the portals from the goal back to the start, and pulls that
// way taut into corners. The search tree and its corners are kept, so the next request for the same goal adds only its
// own part. A second search, the scout, sets out from the start when the first takes long. Whichever runs out of
// portals has found an island, and the path then leads to the nearest place that the body may reach.
#ifndef CAS_NAV_PLANNER_H
#define CAS_NAV_PLANNER_H

#include "nav/graph_search.h"
#include "nav/nav_map.h"

#define HORIZON 8192.0f // In pitches. A goal that is farther away is approached in parts.

enum { MAX_SUBSTITUTES = 16 }; // Islands and other ends that a request tries before it stays where it is.

typedef struct path_request {
    uint64_t user_data;
    body_class body;
    place start;
    place goal;
    float slack;    // If the body cannot stand at the goal, an end this near to it will do.
    uint32_t asked; // The map's step. A search that began before it may have missed the reason for asking.
    float longest;  // If not zero, it is a trial: only a whole path that is no longer than this will do.
    closure closed; // Only a trial has one.
    uint32_t spare;
} path_request;

typedef enum goal_ground {
    GOAL_FREE,    // The body can stand there.
    GOAL_CRAMPED, // It is too near to an obstacle.
    GOAL_COVERED  // It is inside one.
} goal_ground;

typedef struct path_result {
    int32_t status;    // A cas_path_status.
    int32_t first;     // The first corner, or NO_CORNER.
    int32_t goal;      // A goal_ground.
    uint32_t revision; // Of the world that it was planned in.
    place end;
    ground_rectangle watch; // If the goal is unreachable, only a change in here can mend that.
} path_result;

typedef enum plan_phase {
    PLAN_IDLE,
    PLAN_ENDS,     // Finds where the body can stand at the start and the goal.
    PLAN_STRAIGHT, // Tries the straight line.
    PLAN_START,    // Joins the start to its tile,
    PLAN_END,      // and the end to its own.
    PLAN_SEARCH,
    PLAN_LABEL,      // Marks the portals of an island.
    PLAN_SUBSTITUTE, // Looks for another end.
    PLAN_SHORTEN,    // Takes the scout's way as far as it goes, since the search has run out of nodes.
    PLAN_PULL,
    PLAN_DONE,
    PLAN_GAVE_UP, // It is too long for a quick planner.
    PLAN_DECLINED // It is a trial, and has failed.
} plan_phase;

// What the search tree leads to.
typedef struct tree_state {
    body_class body;
    spot root;
    uint32_t begun;    // The map's step,
    uint32_t revision; // and the world's revision and history.
    uint32_t history;
    uint32_t usable;  // 1 if other requests may use it.
    uint32_t lasting; // 1 if it rests on nothing that can change without a new revision.
} tree_state;

typedef enum scout_phase {
    SCOUT_WAITING,
    SCOUT_SEARCHING,
    SCOUT_JOINED, // It has met the tree at a link. It goes on to a side of a tile, since a part of a path can end
                  // there.
    SCOUT_MET
} scout_phase;

typedef struct search_state {
    uint32_t best_cost; // Of the whole way, or UINT32_MAX while there is none.
    int32_t best_node;  // Where that way leaves the start's tile, or NO_NODE if it never does.
    int32_t expansions;
    int32_t scouting;   // A scout_phase.
    int32_t scout_best; // The scout's node that met the tree, or else its nearest to the end.
    int32_t island;     // That is being labelled.
    int32_t island_way; // A flood_way, which tells whose nodes those are.
    int32_t labelled;   // Counts both tiles of each node.
} search_state;

// Pulling goes from the end of the path to its start, a tile at a time.
typedef struct pull_state {
    int32_t node;   // Where the path enters that tile, or NO_NODE for the start,
    int32_t exit;   // and where it leaves, or NO_NODE for the root.
    int32_t anchor; // The latest corner, or NO_CORNER for the root. It is in sight from the exit.
} pull_state;

typedef struct plan_state {
    path_request request;
    path_result result;
    int32_t phase;
    spot start;
    spot end;
    uint32_t cut_off;    // 1 once something is known to lie between the start and the goal.
    uint32_t partial;    // 1 if the end is only on the way to the goal.
    int32_t substitutes; // Ends that have been tried in place of the goal.
    int32_t retries;
    int32_t tiles_built;
    int32_t spare;
    tile_coords start_tile;
    int32_t start_node;      // The nearest to the start.
    int32_t start_count;     // Of the nodes of its tile.
    uint32_t start_weighted; // 1 if those have weights.
    reach_rule rule;
    search_state search;
    nearest_scan scan;
    pull_state pull;
} plan_state;

typedef struct planner {
    plan_state now;
    tree_state root;
    graph_search tree;
    graph_search scout;
    int16_t *start_costs; // From the start to each node of its tile.
    bool quick;           // It gives up on a long search, where any other makes do with a part of the way.
} planner;

// planner.c

cas_status cas_planner_create(planner *plans, const cas_host *host, int32_t nodes, bool quick);
void cas_planner_destroy(planner *plans, const cas_host *host);

// Forgets its request and its tree.
void cas_planner_reset(planner *plans);

void cas_planner_begin(planner *plans, nav_map *map, const path_request *request);

// Works until its phase is PLAN_DONE or later, or the budget is gone. `transients` may be null.
void cas_planner_run(planner *plans, nav_map *map, const transient_source *transients, nav_budget *budget);

// The same for a body on a platform that moves. What it learns holds only for this moment, so it overdraws the budget
// to finish at once, and shares nothing with other requests. The path's corners are the caller's own to move.
void cas_planner_run_aboard(planner *plans, nav_map *map, const transient_source *transients, vec2 drift,
                            nav_budget *budget);

// A trial has a closure of its own, so it shares no tree and marks no island.
static inline bool is_trial(const path_request *request) {
    return request->longest > 0.0f;
}

// Whether the path will fall short of the goal. That can be known long before the way to another end is.
static inline bool is_known_unreachable(const plan_state *now) {
    bool has_end = now->end.room >= 0.0f;
    return !now->partial && (now->cut_off || (has_end && distance_for(&now->request.body, now->end.where,
                                                                      now->request.goal) > now->request.slack));
}

// A corner_holders_fn, whose context is a planner.
void cas_planner_visit_corners(void *context, corner_pool *pool, corner_fn *visit);

// The rest do one piece of the phase that they are named after, and return the next phase. If a tile is not ready they
// change nothing.

// plan_ends.c

plan_phase cas_plan_ends(planner *plans, survey *level);
plan_phase cas_plan_straight(planner *plans, survey *level);
plan_phase cas_plan_start(planner *plans, nav_map *map, survey *level);

// Sets out to find another end, or else stays where the start is.
plan_phase cas_plan_give_up_end(planner *plans, const nav_map *map);
plan_phase cas_plan_substitute(planner *plans, nav_map *map, survey *level);

// Ends the path where it starts.
plan_phase cas_plan_stay(planner *plans);

// plan_search.c

plan_phase cas_plan_end(planner *plans, nav_map *map, survey *level);
plan_phase cas_plan_search(planner *plans, nav_map *map, survey *level);
plan_phase cas_plan_label(planner *plans, nav_map *map, survey *level);
plan_phase cas_plan_shorten(planner *plans, nav_map *map, survey *level);

// string_pulling.c

// Prepares to pull the way that the search has found.
plan_phase cas_pull_begin(planner *plans, survey *level);

plan_phase cas_plan_pull(planner *plans, nav_map *map, survey *level);

#endif
