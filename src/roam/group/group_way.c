// The way that a group will take. It tells who will arrive first, and from which side.
#include "roam/group/group_slots.h"

#include <cas/nav.h>

#define STANDING_ROOM 0.1f // In radii.

// A path is planned by a navigator of its own, so that the crowd's searches go on undisturbed.
static cas_status plan_way(const survey *level, const cas_crowd_def *options, const cas_agent_def *body, group_way *way,
                           place *end) {
    cas_nav_def def;
    CAS_TRY(cas_nav_def_init(&def, sizeof def));
    def.search_nodes = options->search_nodes;
    def.nav_memory = options->nav_memory;
    cas_nav *nav;
    CAS_TRY(cas_nav_create(level->near.level.world, &def, &nav, NULL));
    cas_path path;
    cas_status status =
        cas_nav_find_path(nav, body, way->corners[0], way->corners[1], &path, way->corners, MAX_WAY_CORNERS);
    cas_nav_destroy(nav);
    if (status == CAS_OK) {
        way->count = mini(path.corner_count, MAX_WAY_CORNERS);
        *end = path.status == CAS_PATH_PARTIAL ? *end : place_of(way->axes, path.end);
    }
    return status;
}

cas_status cas_find_group_way(survey *level, const cas_crowd_def *options, const cas_agent_def *body, place start,
                              place goal, group_way *way) {
    way->axes = cas_world_axes(level->near.level.world);
    way->count = 2;
    way->corners[0] = axes_point(way->axes, start.at, start.height);
    way->corners[1] = axes_point(way->axes, goal.at, goal.height);
    goal = cas_survey_land(level, goal);
    way->end = cas_survey_find_spot(level, goal, STANDING_ROOM * body->radius, 0.0f);
    bool near = v2_distance(start.at, goal.at) <= MAX_GROUP_RADII * body->radius;
    if (way->end.room >= 0.0f && (!near || cas_survey_reaches(level, start, goal, 0.0f))) {
        return CAS_OK;
    }
    CAS_TRY(plan_way(level, options, body, way, &goal));
    if (way->end.room < 0.0f) {
        way->end = cas_survey_find_spot(level, goal, STANDING_ROOM * body->radius, level->pitch);
    }
    return CAS_OK;
}

static vec2 corner_of(const group_way *way, int32_t number, bool from_end) {
    return axes_ground(way->axes, way->corners[from_end ? way->count - 1 - number : number]);
}

// The first corner from one end, or if that is nearer than `distance`, the point that is so far along the way.
static vec2 first_turn(const group_way *way, bool from_end, float distance) {
    vec2 at = corner_of(way, 0, from_end);
    for (int32_t number = 1; number < way->count; number++) {
        vec2 next = corner_of(way, number, from_end);
        float leg = v2_distance(at, next);
        if (leg > distance) {
            return number == 1 ? next : v2_step(at, v2_sub(next, at), distance / leg);
        }
        distance -= leg;
        at = next;
    }
    return at;
}

// That of a disc over which the points are spread evenly.
static float radius_round(const group_point *points, int32_t count, vec2 center) {
    float sum = 0.0f;
    for (int32_t i = 0; i < count; i++) {
        vec2 offset = v2_sub(points[i].at, center);
        sum += v2_dot(offset, offset);
    }
    return sqrtf(2.0f * sum / (float)count);
}

// Members leave for one point of the way, and come to their slots from another. Distance from those stands for `x`.
static void measure_from_turn(const group_way *way, bool from_end, group_point *points, int32_t count) {
    vec2 center = corner_of(way, 0, from_end);
    vec2 turn = first_turn(way, from_end, radius_round(points, count, center));
    float sign = from_end ? 1.0f : -1.0f;
    vec2 forward = v2_scale(v2_unit_or(v2_sub(center, turn), (vec2){1.0f, 0.0f}), sign);
    for (int32_t i = 0; i < count; i++) {
        vec2 offset = v2_sub(points[i].at, turn);
        points[i].at = v2_flush((vec2){sign * v2_length(offset), v2_cross(forward, offset)});
    }
}

void cas_unbend_way(const group_way *way, vec2 forward, group_point *members, group_point *slots, int32_t count) {
    if (way->count > 2) {
        measure_from_turn(way, false, members, count);
        measure_from_turn(way, true, slots, count);
        return;
    }
    for (int32_t i = 0; i < count; i++) {
        members[i].at = v2_flush(v2_unrotate(v2_sub(members[i].at, way->end.where.at), forward));
        slots[i].at = v2_flush(v2_unrotate(v2_sub(slots[i].at, way->end.where.at), forward));
    }
}
