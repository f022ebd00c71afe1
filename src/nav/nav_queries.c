// The game's questions. Each is planned to the end at once, and from a clean slate but for the tiles.
#include "nav/navigator.h"

#include "base/random.h"
#include "geometry/shape.h"

#define FARTHEST_NEAREST 256.0f // In pitches.
#define STANDING_ROOM 0.05f     // The share of its comfort that a place to stand has to spare.

enum { RANDOM_TRIES = 32 };

// What every question begins with.
static cas_status prepare_question(cas_nav *nav, const cas_agent_def *body, cas_vec3 point, cas_agent_def *own) {
    CAS_TRY(nav ? cas_body_def_read(own, body, NULL) : CAS_ERROR_NULL);
    CAS_TRY(nav->planner_count == 1 ? check_vec3(point) : CAS_ERROR_MISMATCH);
    nav_map *map = &nav->map;
    cas_map_follow_world(map);
    map->now.epoch++;
    map->cache.islands = 0; // They could change which place is taken for the nearest.
    return CAS_OK;
}

static const path_result *plan_now(cas_nav *nav, const cas_agent_def *body, place from, place to) {
    planner *plans = &nav->planners[FULL_PLANNER];
    nav_budget budget = UNLIMITED_BUDGET;
    path_request request = {.user_data = body->user_data,
                            .body = cas_body_class(body, from.height),
                            .start = from,
                            .goal = to,
                            .slack = ARRIVAL_SLACK * body->arrive_radius,
                            .asked = ++nav->map.now.step};
    cas_planner_reset(plans);
    nav->map.corners.count = 0;
    nav->map.corners.limit = nav->pool_corners;
    nav->map.corners.holders = cas_planner_visit_corners;
    nav->map.corners.context = plans;
    cas_planner_begin(plans, &nav->map, &request);
    cas_planner_run(plans, &nav->map, NULL, &budget);
    return &plans->now.result;
}

cas_status cas_nav_find_path(cas_nav *nav, const cas_agent_def *body, cas_vec3 from, cas_vec3 to, cas_path *path,
                             cas_vec3 *corners, int32_t capacity) {
    cas_agent_def own;
    CAS_TRY(path ? check_array(corners, capacity) : CAS_ERROR_NULL);
    CAS_TRY(check_vec3(to));
    CAS_TRY(prepare_question(nav, body, from, &own));
    int32_t axes = cas_world_axes(nav->map.world);
    bool grounded = own.flags & CAS_AGENT_FOLLOW_GROUND;
    const path_result *found = plan_now(nav, &own, place_of(axes, from), place_of(axes, to));
    place start = grounded ? nav->planners[FULL_PLANNER].now.start.where : place_of(axes, from);
    *path = cas_corners_describe(&nav->map.corners, axes, start, found->first, found->end, grounded, corners, capacity);
    path->status = found->status;
    return CAS_OK;
}

// The room is negative if there is none within the distance.
static spot find_nearest(nav_map *map, survey *level, place point, float max_distance) {
    const body_class *body = &level->body;
    place below = cas_survey_land(level, point);
    spot near = cas_survey_find_spot(level, below, 0.0f, 0.0f);
    if (near.room < 0.0f) {
        near = cas_survey_find_spot(level, below, STANDING_ROOM * body->comfort, level->pitch);
    }
    float distance = near.room >= 0.0f ? distance_for(body, near.where, point) : FLT_MAX;
    if (distance > max_distance) {
        near.room = -1.0f;
    }
    // The nearest node is up to a pitch or two farther away than the nearest place.
    float reach =
        minf(distance - level->pitch, minf(max_distance, FARTHEST_NEAREST * level->pitch) + 2.0f * level->pitch);
    nearest_scan scan = cas_scan_begin(body, point, reach, square_round(point.at, reach));
    for (tile_coords at; is_on_lattice(body, point.at) && reach > 0.0f && cas_scan_next_tile(&scan, body, &at);) {
        lattice grid = lattice_of(cas_map_fetch(map, level, at));
        cas_scan_tile(&scan, &grid, NULL);
    }
    if (scan.best.room < 0.0f) {
        return near;
    }
    place closer =
        cas_survey_walk(level, scan.best.where, point.at, minf(STANDING_ROOM * body->comfort, scan.best.room));
    if (distance_for(body, closer, point) < scan.distance) {
        scan.best.where = closer;
    }
    return distance_for(body, scan.best.where, point) <= max_distance ? scan.best : near;
}

static void give_place(const cas_nav *nav, const survey *level, spot best, place asked, cas_vec3 *out, int32_t *found) {
    *found = best.room >= 0.0f;
    place given = *found ? best.where : asked;
    *out = axes_point(cas_world_axes(nav->map.world), given.at, level->body.grounded ? given.height : asked.height);
}

cas_status cas_nav_find_nearest(cas_nav *nav, const cas_agent_def *body, cas_vec3 point, float max_distance,
                                cas_vec3 *nearest, int32_t *found) {
    cas_agent_def own;
    CAS_TRY(nearest && found ? check_range(max_distance, 0.0f, INFINITY) : CAS_ERROR_NULL);
    CAS_TRY(prepare_question(nav, body, point, &own));
    place asked = place_of(cas_world_axes(nav->map.world), point);
    survey level;
    cas_survey_open_unlimited(&level, level_of_map(&nav->map), &own, asked.height, NULL);
    give_place(nav, &level, find_nearest(&nav->map, &level, asked, minf(max_distance, CAS_MAX_LENGTH)), asked, nearest,
               found);
    return CAS_OK;
}

// Draws places until one can be reached. In a cell that is far smaller than the circle that may never happen, and it
// then walks straight for the last of them.
static spot find_random(cas_nav *nav, survey *level, const cas_agent_def *body, place center, float radius,
                        uint64_t seed) {
    spot from = find_nearest(&nav->map, level, center, radius + (level->body.grounded ? body->height : 0.0f));
    if (from.room < 0.0f || v2_distance(from.where.at, center.at) > radius) {
        return (spot){center, -1.0f};
    }
    place start = {from.where.at, level->body.grounded ? from.where.height : center.height};
    place drawn = center;
    uint64_t random = random_stream(seed, 0);
    for (int32_t tries = 0; tries < RANDOM_TRIES; tries++) {
        vec2 direction = cas_direction_of(random_between(&random, -CAS_PI, CAS_PI));
        drawn.at = within_limits(v2_step(center.at, direction, radius * sqrtf(random_between(&random, 0.0f, 1.0f))));
        spot there =
            cas_survey_find_spot(level, cas_survey_land(level, drawn), STANDING_ROOM * level->body.comfort, 0.0f);
        if (there.room >= 0.0f && plan_now(nav, body, start, there.where)->status == CAS_PATH_COMPLETE) {
            return there;
        }
    }
    vec2 towards =
        place_between(from.where, drawn, minf(FARTHEST_NEAREST * level->pitch / maxf(radius, CAS_TINY), 1.0f)).at;
    place wall = cas_survey_walk(level, from.where, towards, 0.0f);
    return (spot){cas_survey_walk(level, from.where,
                                  place_between(from.where, wall, random_between(&random, 0.0f, 1.0f)).at, 0.0f),
                  0.0f};
}

cas_status cas_nav_find_random(cas_nav *nav, const cas_agent_def *body, cas_vec3 center, float radius, uint64_t seed,
                               cas_vec3 *picked, int32_t *found) {
    cas_agent_def own;
    CAS_TRY(picked && found ? check_range(radius, 0.0f, CAS_MAX_LENGTH) : CAS_ERROR_NULL);
    CAS_TRY(prepare_question(nav, body, center, &own));
    place asked = place_of(cas_world_axes(nav->map.world), center);
    survey level;
    cas_survey_open_unlimited(&level, level_of_map(&nav->map), &own, asked.height, NULL);
    give_place(nav, &level, find_random(nav, &level, &own, asked, radius, seed), asked, picked, found);
    return CAS_OK;
}

cas_status cas_nav_build_area(nav_map *map, const body_class *body, uint64_t user_data, cas_vec3 low, cas_vec3 high) {
    int32_t axes = cas_world_axes(map->world);
    tile_coords first = tile_at(body, axes_ground(axes, low));
    tile_coords last = tile_at(body, axes_ground(axes, high));
    uint64_t count = (uint64_t)(last.x - first.x + 1) * (uint64_t)(last.y - first.y + 1);
    if (count * tile_size(&(tile){.key.body = *body, .layers = 1}) > map->cache.capacity) {
        return CAS_ERROR_LIMIT;
    }
    nav_budget budget = UNLIMITED_BUDGET;
    survey level;
    cas_survey_open(&level, level_of_map(map), body, user_data, NULL, &budget);
    cas_map_follow_world(map);
    for (tile_coords at = first; at.y <= last.y; at.y++) {
        for (at.x = first.x; at.x <= last.x; at.x++) {
            cas_map_fetch(map, &level, at);
        }
    }
    return CAS_OK;
}

cas_status cas_nav_prepare(cas_nav *nav, const cas_agent_def *body, cas_vec3 low, cas_vec3 high) {
    cas_agent_def own;
    CAS_TRY(check_corners(low, high));
    CAS_TRY(prepare_question(nav, body, low, &own));
    body_class size = cas_body_class(&own, place_of(cas_world_axes(nav->map.world), low).height);
    return cas_nav_build_area(&nav->map, &size, own.user_data, low, high);
}
