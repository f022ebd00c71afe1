// Whether changes to the world have spoilt a path, or may have opened a better one.
#include "roam/goal/goal.h"

// An opening is worth a new path if it could save this share of the way, and this many radii.
#define SHORTCUT_SHARE 0.1f
#define SHORTCUT_RADII 4.0f

// Goes through the legs that are left of a path.
typedef struct leg_walk {
    const corner_pool *pool;
    place end;
    place from;
    place to;
    const path_corner *entry; // At `from`, if the leg is a link. Otherwise null.
    int32_t corner;           // At `to`.
    bool begun;
} leg_walk;

static leg_walk walk_legs(const decision_context *context, const goal_state *goal) {
    const path_state *path = &goal->path;
    const corner_pool *pool = context->level->corners;
    place to = corner_or_end(pool, path->next, path->end);
    return (leg_walk){pool,       path->end, foot_between(path->from, to, context->motion->here.at), to, NULL,
                      path->next, false};
}

static bool next_leg(leg_walk *leg) {
    if (!leg->begun) {
        leg->begun = true;
        return true;
    }
    if (leg->corner == NO_CORNER) {
        return false;
    }
    const path_corner *passed = &leg->pool->corners[leg->corner];
    leg->entry = is_entry(leg->pool, leg->corner) ? passed : NULL;
    leg->corner = passed->next;
    leg->from = leg->to;
    leg->to = corner_or_end(leg->pool, leg->corner, leg->end);
    return true;
}

// Sweeps the legs that pass through a region.
static bool is_obstructed(const decision_context *context, const goal_state *goal, ground_rectangle region) {
    survey level;
    cas_survey_open_unlimited(&level, context->sight->level, context->def, context->motion->here.height, NULL);
    region = rectangle_grown(region, level.pitch);
    bool obstructed = false;
    for (leg_walk leg = walk_legs(context, goal); !obstructed && next_leg(&leg);) {
        obstructed = !leg.entry && rectangles_meet(region, rectangle_between(leg.from.at, leg.to.at)) &&
                     !cas_survey_reaches(&level, leg.from, leg.to, 0.0f);
    }
    context->sight->work.casts += level.near.work.casts;
    return obstructed;
}

static bool passes_through(const decision_context *context, const goal_state *goal, ground_rectangle region) {
    region = rectangle_grown(region, context->def->radius);
    vec2 center = v2_scale(v2_add(region.low, region.high), 0.5f);
    bool passes = false;
    for (leg_walk leg = walk_legs(context, goal); !passes && next_leg(&leg);) {
        vec2 along = v2_sub(leg.to.at, leg.from.at);
        float reach = fabsf(along.y) * (region.high.x - center.x) + fabsf(along.x) * (region.high.y - center.y);
        passes = !leg.entry && rectangles_meet(region, rectangle_between(leg.from.at, leg.to.at)) &&
                 fabsf(v2_cross(along, v2_sub(center, leg.from.at))) <= reach;
    }
    return passes;
}

static bool has_changed_link(const decision_context *context, const goal_state *goal) {
    const corner_pool *pool = context->level->corners;
    for (int32_t entry = next_entry(pool, goal->path.next); entry != NO_CORNER;
         entry = next_entry(pool, pool->corners[entry].next)) {
        if (cas_world_link_has_changed(context->level->world, pool->corners[entry].link, goal->path.revision)) {
            return true;
        }
    }
    return false;
}

// What areas and links add to the length of the path. It is negative on a road.
static float extra_cost(const decision_context *context, const goal_state *goal) {
    bool has_areas = cas_world_has_areas(context->level->world);
    float extra = 0.0f;
    if (!has_areas && next_entry(context->level->corners, goal->path.next) == NO_CORNER) {
        return extra;
    }
    for (leg_walk leg = walk_legs(context, goal); next_leg(&leg);) {
        if (leg.entry) {
            const cas_link_def *link = cas_world_find_link(context->level->world, leg.entry->link);
            extra += link ? link->cost : 0.0f;
        } else if (has_areas) {
            extra += cas_line_cost(context->areas, leg.from, leg.to).total - v2_distance(leg.from.at, leg.to.at);
        }
    }
    return extra;
}

// No way through an opening is shorter than the straight lines to it and on from it, nor cheaper than a road there.
static bool may_open_way(const decision_context *context, const goal_state *goal, ground_rectangle opening,
                         float cost) {
    if (goal->path.status == CAS_PATH_UNREACHABLE || goal->path.goal != GOAL_FREE) {
        if (rectangles_meet(opening, goal->path.watch)) {
            return true;
        }
    }
    vec2 here = context->motion->here.at;
    vec2 end = goal->path.end.at;
    float shortest = maxf(rectangle_distance(opening, here) + rectangle_distance(opening, end), v2_distance(here, end));
    return cost - shortest * cas_least_rate(context->areas, here, end) >
           maxf(SHORTCUT_SHARE * cost, SHORTCUT_RADII * context->def->radius);
}

bool cas_way_has_changed(const decision_context *context, goal_state *goal, float remaining) {
    const cas_agent_def *def = context->def;
    if (has_changed_link(context, goal)) {
        return true;
    }
    float cost = remaining + extra_cost(context, goal);
    ground_rectangle changed = empty_rectangle();
    world_change change;
    while (cas_world_next_change(context->level->world, &goal->path.revision, &change)) {
        bool of_colliders = change.layers & def->collider_mask;
        bool of_areas = change.area_layers & def->area_mask;
        bool counts = of_colliders || of_areas || (change.link_layers & def->link_mask);
        // Whatever is added may be a bridge.
        bool opens = change.opens || (of_colliders && has_flag(def, CAS_AGENT_FOLLOW_GROUND));
        if ((counts && opens && may_open_way(context, goal, change.region, cost)) ||
            (of_areas && passes_through(context, goal, change.region))) {
            return true;
        }
        changed = of_colliders ? rectangle_union(changed, change.region) : changed;
    }
    return changed.low.x <= changed.high.x && is_obstructed(context, goal, changed);
}
