// Where a path begins and ends.
#include "nav/area_costs.h"
#include "nav/planner.h"

#define GROUND_SIGHT 32.0f // In pitches. On the ground a longer straight line costs more than a search does.
#define BARE_ROOM 0.1f     // The share of its comfort that a body is given beside a goal where it does not fit,
#define MOST_SHIFT 4.0f    // and the pitches that it may be moved by to get that.

#define RELUCTANCE 0.15f // A body walks out of its way only to get nearer by this share of that.

enum { SCAN_EFFORT = 150 };

plan_phase cas_plan_stay(planner *plans) {
    plans->now.end = plans->now.start;
    plans->now.result.first = NO_CORNER;
    return PLAN_DONE;
}

plan_phase cas_plan_ends(planner *plans, survey *level) {
    plan_state *now = &plans->now;
    path_request *request = &now->request;
    float distance = v2_distance(request->start.at, request->goal.at);
    if (distance > HORIZON * level->pitch) {
        request->goal = place_between(request->start, request->goal, HORIZON * level->pitch / distance);
        now->partial = 1;
    }
    request->goal = cas_survey_land(level, request->goal);
    now->start = cas_survey_find_spot(level, cas_survey_land(level, request->start), level->body.comfort, 0.0f);
    now->start.room = maxf(now->start.room, 0.0f);
    now->end = cas_survey_find_spot(level, request->goal, level->body.comfort, 0.0f);
    if (now->end.room < 0.0f) {
        now->result.goal = now->end.room <= -0.5f * level->pitch ? GOAL_COVERED : GOAL_CRAMPED;
        now->end = cas_survey_find_spot(level, request->goal, BARE_ROOM * level->body.comfort,
                                        clampf(request->slack, level->pitch, MOST_SHIFT * level->pitch));
    }
    now->result.watch = square_round(request->goal.at, (TILE_CELLS + MOST_SHIFT) * level->pitch);
    return PLAN_STRAIGHT;
}

plan_phase cas_plan_straight(planner *plans, survey *level) {
    plan_state *now = &plans->now;
    place start = now->start.where;
    bool near = !level->body.grounded || v2_distance(start.at, now->end.where.at) <= GROUND_SIGHT * level->pitch;
    const area_view areas = areas_of(level);
    if (now->end.room >= 0.0f && near && cas_survey_reaches(level, start, now->end.where, 0.0f) &&
        cas_survey_meet_closure(level, start, now->end.where) == FLT_MAX &&
        cas_line_is_cheapest(&areas, start, now->end.where)) {
        return PLAN_DONE;
    }
    if (is_on_lattice(&level->body, start.at) && is_on_lattice(&level->body, now->end.where.at)) {
        return PLAN_START;
    }
    now->end.where = near ? cas_survey_walk(level, start, now->end.where.at, 0.0f) : start;
    now->partial = 1;
    return PLAN_DONE;
}

plan_phase cas_plan_start(planner *plans, nav_map *map, survey *level) {
    plan_state *now = &plans->now;
    now->start_tile = tile_at(&level->body, now->start.where.at);
    tile *own = cas_map_fetch(map, level, now->start_tile);
    if (!own) {
        return PLAN_START;
    }
    lattice grid = lattice_of(own);
    tile_ways *ways = &map->scratch->ways;
    joint_list joints = cas_join_lattice(level, &grid, now->start, FROM_SOURCES);
    cas_spread_joints(ways, level, &grid, &joints, FROM_SOURCES, ALL_WAYS);
    for (int32_t node = 0; node < grid.count; node++) {
        plans->start_costs[node] = (int16_t)cost_of_way(ways, node);
    }
    now->start_node = joints.count > 0 ? joints.nodes[0] : 0;
    now->start_count = grid.count;
    now->start_weighted = own->weighted;
    now->rule = cas_islands_rule(map, own, plans->start_costs);
    if (now->rule.sealed) {
        now->result.watch = rectangle_union(now->result.watch, tile_reach(&own->key));
    }
    return now->end.room >= 0.0f ? PLAN_END : cas_plan_give_up_end(plans, map);
}

plan_phase cas_plan_give_up_end(planner *plans, const nav_map *map) {
    plan_state *now = &plans->now;
    const path_request *request = &now->request;
    now->result.watch = cas_islands_bounds(map, now->rule.within, now->result.watch);
    if (now->substitutes++ >= MAX_SUBSTITUTES) {
        return cas_plan_stay(plans);
    }
    ground_rectangle start = {now->start.where.at, now->start.where.at};
    ground_rectangle within = cas_islands_bounds(map, now->rule.within, start);
    if (!now->rule.sealed && now->rule.within == 0) {
        within = rectangle_grown(within, 2.0f * HORIZON * lattice_pitch(&request->body));
    }
    // A place that is hardly nearer than the start is not worth the walk.
    float distance = distance_for(&request->body, now->start.where, request->goal) - lattice_pitch(&request->body);
    now->scan = cas_scan_begin(&request->body, request->goal, maxf(distance, 0.0f), within);
    now->scan.start = now->start.where.at;
    now->scan.reluctance = RELUCTANCE;
    return PLAN_SUBSTITUTE;
}

// Makes sources of all by which the body may come into a tile. Returns false if there is none.
static bool find_entrances(const planner *plans, const survey *level, tile *one, tile_ways *ways) {
    const plan_state *now = &plans->now;
    lattice grid = lattice_of(one);
    bool any = same_coords(one->key.at, now->start_tile);
    cas_ways_begin(ways, level, &grid);
    for (int32_t node = 0; any && node < mini(grid.count, now->start_count); node++) {
        if (plans->start_costs[node] < UNREACHED) {
            cas_ways_add_source(ways, node, 0);
        }
    }
    for (const portal *entrance = portals_of(one); entrance < portals_of(one) + one->portal_count; entrance++) {
        if (may_reach(now->rule, entrance)) {
            cas_ways_add_source(ways, entrance->node, 0);
            any = true;
        }
    }
    return any;
}

plan_phase cas_plan_substitute(planner *plans, nav_map *map, survey *level) {
    plan_state *now = &plans->now;
    tile_coords at;
    if (!cas_scan_next_tile(&now->scan, &level->body, &at)) {
        bool found = now->scan.best.room >= 0.0f;
        now->end = found ? now->scan.best : now->start;
        vec2 goal = now->request.goal.at;
        if (found && level->near.hosted && now->result.goal != GOAL_FREE) { // The host tells of no way out of a body.
            place nearer = cas_survey_walk(level, now->end.where, goal, BARE_ROOM * level->body.comfort);
            if (distance_for(&level->body, nearer, now->request.goal) <= now->request.slack) {
                now->end = (spot){nearer, 0.0f};
            }
        }
        float gap = v2_distance(goal, now->end.where.at) + level->pitch;
        now->result.watch = rectangle_union(now->result.watch, square_round(goal, gap));
        return found ? PLAN_STRAIGHT : PLAN_DONE;
    }
    tile *one = cas_map_fetch(map, level, at);
    if (one) {
        lattice grid = lattice_of(one);
        tile_ways *ways = &map->scratch->ways;
        spend(level, SCAN_EFFORT +
                         (find_entrances(plans, level, one, ways) ? cas_ways_spread(ways, FROM_SOURCES, ALL_WAYS) : 0));
        cas_scan_tile(&now->scan, &grid, ways);
    }
    return PLAN_SUBSTITUTE;
}
