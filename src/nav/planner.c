// Takes a request through its phases.
#include "nav/planner.h"

enum { QUICK_TILES = 16, PIECE_EFFORT = 3, REQUEST_EFFORT = 40 }; // A quick planner builds no more tiles for a request.
enum { ABOARD_EFFORT = 2000000, ABOARD_CASTS = 100000 };          // How far a rider's request may overdraw.

cas_status cas_planner_create(planner *plans, const cas_host *host, int32_t nodes, bool quick) {
    *plans = (planner){.quick = quick};
    CAS_TRY(cas_graph_create(&plans->tree, host, 2 * nodes));
    CAS_TRY(cas_graph_create(&plans->scout, host, nodes));
    plans->start_costs = cas_reserve(host, MAX_TILE_NODES, sizeof *plans->start_costs);
    return plans->start_costs ? CAS_OK : CAS_ERROR_MEMORY;
}

void cas_planner_destroy(planner *plans, const cas_host *host) {
    cas_graph_destroy(&plans->tree, host);
    cas_graph_destroy(&plans->scout, host);
    cas_release(host, plans->start_costs, MAX_TILE_NODES, sizeof *plans->start_costs);
}

void cas_planner_reset(planner *plans) {
    plans->now = (plan_state){.phase = PLAN_IDLE};
    plans->root = (tree_state){.usable = 0};
    cas_graph_clear(&plans->tree);
    cas_graph_clear(&plans->scout);
}

void cas_planner_begin(planner *plans, nav_map *map, const path_request *request) {
    cas_islands_expire(map);
    plans->now = (plan_state){.request = *request,
                              .result = {.first = NO_CORNER, .revision = map->now.revision, .watch = empty_rectangle()},
                              .phase = PLAN_ENDS,
                              .pull = {NO_NODE, NO_NODE, NO_CORNER}};
}

static plan_phase do_piece(planner *plans, nav_map *map, survey *level) {
    switch (plans->now.phase) {
    case PLAN_ENDS:
        spend(level, REQUEST_EFFORT);
        return cas_plan_ends(plans, level);
    case PLAN_STRAIGHT:
        return cas_plan_straight(plans, level);
    case PLAN_START:
        return cas_plan_start(plans, map, level);
    case PLAN_END:
        return cas_plan_end(plans, map, level);
    case PLAN_SEARCH:
        return cas_plan_search(plans, map, level);
    case PLAN_LABEL:
        return cas_plan_label(plans, map, level);
    case PLAN_SUBSTITUTE:
        return cas_plan_substitute(plans, map, level);
    case PLAN_SHORTEN:
        return cas_plan_shorten(plans, map, level);
    default:
        return cas_plan_pull(plans, map, level);
    }
}

// An agent whose goal is unreachable has been told so, and those behind it need not wait while its long way is tried.
static bool is_long(const plan_state *now, const survey *level) {
    return now->phase == PLAN_SHORTEN || now->tiles_built > QUICK_TILES ||
           (now->phase == PLAN_SEARCH && is_known_unreachable(now) &&
            v2_distance(now->start.where.at, now->end.where.at) > QUICK_TILES * TILE_CELLS * level->pitch);
}

static void conclude(planner *plans, nav_map *map) {
    plan_state *now = &plans->now;
    now->result.end = now->end.where;
    now->result.status = is_known_unreachable(now) ? CAS_PATH_UNREACHABLE : CAS_PATH_COMPLETE;
    if (now->cut_off && now->result.goal == GOAL_COVERED) {
        now->result.goal = GOAL_CRAMPED; // More than its cover is in the way.
    }
    if (now->partial) {
        now->result.status = CAS_PATH_PARTIAL;
    }
    map->now.paths_planned++;
}

void cas_planner_run(planner *plans, nav_map *map, const transient_source *transients, nav_budget *budget) {
    plan_state *now = &plans->now;
    survey level;
    cas_survey_open(&level, level_of_map(map), &now->request.body, now->request.user_data, transients, budget);
    level.closed = now->request.closed;
    do {
        uint64_t built = map->cache.counts.built;
        spend(&level, PIECE_EFFORT);
        now->phase = (int32_t)do_piece(plans, map, &level);
        now->tiles_built = mini(now->tiles_built + (int32_t)(map->cache.counts.built - built), QUICK_TILES + 1);
        if (is_trial(&now->request) &&
            (is_known_unreachable(now) || now->substitutes > 0 || now->partial || now->phase == PLAN_SUBSTITUTE)) {
            now->phase = PLAN_DECLINED;
        }
        if (plans->quick && now->phase < PLAN_PULL && is_long(now, &level)) {
            now->phase = PLAN_GAVE_UP;
        }
    } while (cas_survey_has_budget(&level) && now->phase < PLAN_DONE);
    if (now->phase == PLAN_DONE) {
        conclude(plans, map);
    }
}

void cas_planner_run_aboard(planner *plans, nav_map *map, const transient_source *transients, vec2 drift,
                            nav_budget *budget) {
    bool fresh = plans->now.phase == PLAN_ENDS;
    map->now.epoch += fresh;
    plans->root.usable &= !fresh;
    map->drift = drift;
    nav_budget more = {budget->effort + ABOARD_EFFORT, budget->casts + ABOARD_CASTS};
    cas_planner_run(plans, map, transients, &more);
    *budget = (nav_budget){more.effort - ABOARD_EFFORT, more.casts - ABOARD_CASTS};
    map->drift = (vec2){0.0f, 0.0f};
    plans->root.usable = 0;
}

void cas_planner_visit_corners(void *context, corner_pool *pool, corner_fn *visit) {
    planner *plans = context;
    for (int32_t node = 0; node < plans->tree.now.count; node++) {
        visit(pool, &plans->tree.nodes[node].corner);
    }
    if (plans->now.phase == PLAN_PULL) {
        visit(pool, &plans->now.pull.anchor);
    }
}
