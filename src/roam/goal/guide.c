// The guide: picks the point to aim at. That is the farthest point in sight on the path, within the range of the
// sensors.
#include "roam/goal/goal.h"

#define AREA_RIM 0.5f    // In radii: how far it keeps from a dear area when it cuts a corner.
#define SPARSE_SAMPLES 5 // Points that are tried where each costs a cast by the host, or a march over the ground.
#define PARK_SOON 0.35f  // Seconds of stall before an agent parks behind others who cannot reach their goals either,
#define PARK_GAP 1.0f    // and how near it must be to one of them, in radii.

// How much clearance is tried, as shares of the comfortable room, and how many points farther each must see than the
// one before to be preferred. The first is a little less than a path keeps along its legs.
static const float clearances[] = {0.55f, 0.25f, 0.0f};
#define WORTH_A_SHAVE 4
#define SOMEWHERE 2.0f // In radii: a point that is nearer is no place to go,
#define ON_POINT 0.5f  // and one that is this near has been reached.

#define CROWD_LEEWAY 0.44f // In a crowd it swings only this share as wide in a turn.

enum { MAX_ROUTE_LOOKAHEAD = 256 }; // In waypoints.

// Points along the path, in order.
typedef struct samples {
    place points[FAN_WIDTH];
    int32_t passed[FAN_WIDTH]; // The last corner before each, or NO_CORNER if it is on the present leg.
    int32_t count;
} samples;

// Corners are always among the points, since in a tight spot nothing else may be in sight. Points that are beyond the
// sensors are left out, but for the first, and so are those beyond a link, or a corner that is too high or low to see.
static void sample_path(const decision_context *context, const goal_state *goal, int32_t most, samples *way) {
    const corner_pool *pool = context->level->corners;
    vec2 here = context->motion->here.at;
    float spacing = context->range / (float)most;
    place at = cas_foot_on_leg(goal, pool, here);
    int32_t corner = goal->path.next;
    int32_t passed = NO_CORNER;
    bool ended = false;
    for (way->count = 0; way->count < most && !ended; way->count++) {
        place next = offset_corner(goal, pool, corner);
        float left = v2_distance(at.at, next.at);
        at = left > spacing ? place_between(at, next, spacing / left) : next;
        if (way->count > 0 && v2_distance(at.at, here) > context->range) {
            return;
        }
        way->passed[way->count] = passed;
        way->points[way->count] = at;
        ended = left <= spacing &&
                (corner == NO_CORNER || is_entry(pool, corner) || !is_within_climb(context->sight, next.height));
        if (left <= spacing && !ended) {
            passed = corner;
            corner = pool->corners[corner].next;
        }
    }
}

// Leaves out the points from the first on that it would cost more to head straight for than to reach by the path.
static void drop_dear_points(const area_view *areas, place here, samples *way) {
    way_cost cost = cas_line_cost(areas, here, way->points[0]);
    int32_t kept = 1;
    for (; kept < way->count; kept++) {
        cost = add_costs(cost, cas_line_cost(areas, way->points[kept - 1], way->points[kept]));
        if (!cas_line_may_replace(areas, here, way->points[kept], cost, AREA_RIM)) {
            break;
        }
    }
    way->count = kept;
}

// The last of the points that is in sight, or -1. It prefers a little less distance to a close shave, as long as that
// leaves it somewhere to go.
static int32_t pick_visible(view *sight, const samples *way) {
    float radius = swept_radius(sight->def, sight->origin.at);
    int32_t best = -1;
    int32_t worth = 0; // The first point that would be better.
    for (size_t i = 0; i < sizeof clearances / sizeof *clearances && worth < way->count; i++) {
        int32_t seen = worth + cas_view_last_visible(sight, way->points + worth, way->count - worth,
                                                     radius + clearances[i] * comfortable_room(sight->def));
        if (seen >= worth) {
            bool far = v2_distance(way->points[seen].at, sight->origin.at) > SOMEWHERE * radius;
            best = seen;
            worth = seen + (far ? WORTH_A_SHAVE : 1);
        }
    }
    return best;
}

// Whether the way to a place is clear as far as the sensors reach.
static bool is_clear_towards(const decision_context *context, view *sight, place where, float clearance) {
    place here = context->motion->here;
    float distance = v2_distance(where.at, here.at);
    if (distance > context->range) {
        where = place_between(here, where, context->range / distance);
    }
    return cas_view_last_visible(sight, &where, 1, swept_radius(context->def, here.at) + clearance) == 0;
}

// Whether a transient obstacle has come to stand on the path itself.
static bool is_path_taken(const view *sight, const samples *way, int32_t seen) {
    if (!sight->transients || seen + 1 >= way->count) {
        return false;
    }
    vec2 normal;
    view there;
    cas_view_branch(&there, sight, sight->transients);
    there.origin = way->points[seen + 1];
    return cas_view_distance(&there, there.origin.at, sight->def->radius, &normal) < sight->def->radius;
}

// Returns false if the agent has lost its path.
static bool aim_along_path(const decision_context *context, view *sight, goal_state *goal, guidance *guide) {
    const corner_pool *pool = context->level->corners;
    path_state *path = &goal->path;
    place next = offset_corner(goal, pool, path->next);
    bool far = v2_distance(next.at, context->motion->here.at) > context->range;
    guide->aim = aim_at(context, next.at);
    if ((far || path->next == NO_CORNER || is_entry(pool, path->next)) && !context->areas_near &&
        is_clear_towards(context, sight, next, far ? clearances[0] * comfortable_room(context->def) : 0.0f)) {
        return true;
    }
    samples way;
    sample_path(context, goal,
                sight->hosted || has_flag(context->def, CAS_AGENT_FOLLOW_GROUND) ? SPARSE_SAMPLES : FAN_WIDTH, &way);
    int32_t seen = pick_visible(sight, &way);
    if (context->areas_near && seen > 0) {
        samples cheap = way;
        drop_dear_points(context->areas, context->motion->here, &cheap);
        seen = seen < cheap.count ? seen : maxi(pick_visible(sight, &cheap), 0);
    }
    // From a point that it all but stands on, it goes on unseen. It would only circle round that.
    bool on_point = seen >= 0 && seen + 1 < way.count &&
                    v2_distance(way.points[seen].at, context->motion->here.at) <= ON_POINT * context->def->radius;
    seen += on_point;
    guide->aim = aim_at(context, way.points[maxi(seen, 0)].at);
    if (seen < 0) {
        return false;
    }
    if (way.passed[seen] != NO_CORNER) {
        path->from = pool->corners[way.passed[seen]].here.where;
        path->next = pool->corners[way.passed[seen]].next;
        path->offsets[0] = path->offsets[1];
        path->spread = 0;
    }
    if (seen + 1 < way.count) {
        vec2 onward = v2_sub(way.points[way.count - 1].at, way.points[seen].at);
        guide->bend = cas_angle_of(v2_unrotate(onward, guide->aim.direction));
    }
    return !on_point && !is_path_taken(sight, &way, seen);
}

// The length of the route after the present waypoint, or at least `enough` of it.
static float rest_of_route(const goal_state *goal, float enough) {
    float length = 0.0f;
    int32_t end = mini(goal->route_count, goal->waypoint + MAX_ROUTE_LOOKAHEAD);
    for (int32_t point = goal->waypoint + 1; point < end && length < enough && !has_settled(goal); point++) {
        length += v2_distance(goal->route[point - 1].at, goal->route[point].at);
    }
    return end < goal->route_count ? enough : length;
}

static bool is_at_end(const decision_context *context, const guidance *guide) {
    return guide->remaining < context->def->radius + context->def->min_turn_radius;
}

static bool is_behind_parked(const decision_context *context, const goal_state *goal, const guidance *guide) {
    const agent_body *me = context->me;
    // One that goes round them at a distance would do so for ever.
    float gap = is_out_of_patience(goal, context->def) ? context->range : PARK_GAP * me->radius;
    bool found = false;
    for (int32_t i = 0; i < context->neighbors->count && goal->stalled >= PARK_SOON && !found; i++) {
        const agent_body *other = context->neighbors->bodies[i];
        vec2 offset = v2_sub(other->at, me->at);
        found = other->parked && v2_dot(offset, guide->aim.direction) > 0.0f && gap_between(me, other) < gap;
    }
    return found;
}

// Slows down so as to stop at the end of the way where that is wanted, and never to circle round it.
static void limit_speed(const decision_context *context, const goal_state *goal, guidance *guide) {
    const cas_agent_def *def = context->def;
    bool falls_short = goal->path.status == CAS_PATH_UNREACHABLE || goal->path.status == CAS_PATH_PARTIAL;
    bool stops = has_settled(goal) || (goal->kind == CAS_GOAL_ARRIVE && !goal->loops && !is_moving(goal, def));
    if (falls_short && is_at_end(context, guide)) {
        guide->top_speed = 0.0f;
        guide->status = WAY_BLOCKED;
    } else if (falls_short || stops) {
        float enough = (stopping_distance(def, def->max_speed) + def->max_speed * context->seconds) / GENTLE_STOP;
        float left = guide->remaining + (falls_short ? 0.0f : rest_of_route(goal, enough));
        guide->top_speed = minf(guide->top_speed, safe_speed(def, GENTLE_STOP * left, context->seconds));
    }
    float turn_radius = maxf(widest_turn_to_target(goal, def, context->motion), def->min_turn_radius);
    guide->top_speed = minf(guide->top_speed, 0.7f * def->max_turn_rate * minf(turn_radius, CAS_MAX_LENGTH));
}

// Returns false if it had none.
static bool drop_offsets(path_state *path) {
    const vec2 none = {0.0f, 0.0f};
    bool had = !v2_equal(path->offsets[0], none) || !v2_equal(path->offsets[1], none);
    path->offsets[0] = none;
    path->offsets[1] = none;
    return had;
}

// A target that is near and in sight needs no planner.
static void look_for_target(const decision_context *context, view *sight, goal_state *goal) {
    place here = context->motion->here;
    if (v2_distance(here.at, goal->target.at) <= context->range && is_within_climb(sight, goal->target.height) &&
        is_clear_towards(context, sight, goal->target, 0.0f) &&
        cas_line_is_cheapest(context->areas, here, goal->target)) {
        path_result straight = {
            .status = CAS_PATH_COMPLETE, .first = NO_CORNER, .revision = context->level->revision, .end = goal->target};
        cas_path_take(goal, context->def, here, goal->target, &straight);
    }
}

static void follow_path(const decision_context *context, view *sight, goal_state *goal, guidance *guide) {
    path_state *path = &goal->path;
    if (!has_path(path)) {
        path->status = CAS_PATH_WAITING;
        look_for_target(context, sight, goal);
    }
    guide->remaining = cas_path_length(goal, context->level->corners, context->motion->here.at);
    if (has_path(path) && !path->spread) {
        cas_spread_out(context, goal);
    }
    bool lost = has_path(path) && !path->parked && !aim_along_path(context, sight, goal, guide);
    if (lost && drop_offsets(path)) {
        lost = !aim_along_path(context, sight, goal, guide);
    }
    cas_path_review(context, goal, guide->remaining, lost);
    if (!has_path(path)) {
        guide->status = WAY_AWAITED;
        guide->top_speed = 0.0f;
    } else if (path->status == CAS_PATH_UNREACHABLE) {
        guide->status = WAY_BLOCKED;
        if (!path->parked && (is_at_end(context, guide) || is_behind_parked(context, goal, guide))) {
            path->parked = 1;
            path->from = context->motion->here;
        }
        guide->top_speed = lost || path->parked ? 0.0f : guide->top_speed;
    } else if (path->next != NO_CORNER) {
        guide->status = WAY_ROUND_CORNERS;
    }
}

guidance cas_guide(const decision_context *context, goal_state *goal, float top_speed, float keep) {
    const cas_agent_def *def = context->def;
    guidance guide = {.status = WAY_DIRECT,
                      .aim = aim_at(context, goal->target.at),
                      .remaining = cas_path_length(goal, context->level->corners, context->motion->here.at),
                      .top_speed = top_speed};
    if (top_speed > 0.0f && !has_flag(def, CAS_AGENT_NO_DETOUR) && has_destination(goal)) {
        view with_transients;
        view *sight = context->sight;
        if (context->transients_near) {
            cas_view_branch(&with_transients, sight, context->transients);
            with_transients.climb = sight->climb;
            cas_view_move(&with_transients, sight->origin, sight->reach);
            sight = &with_transients;
        }
        follow_path(context, sight, goal, &guide);
        cas_mind_congestion(context, goal, &guide);
        if (context->transients_near) {
            cas_view_join(context->sight, sight);
        }
    }
    if (goal->link_phase != LINK_NONE || next_entry(context->level->corners, goal->path.next) != NO_CORNER) {
        cas_approach_link(context, goal, &guide);
    }
    limit_speed(context, goal, &guide);
    guide.aim.distance = minf(guide.aim.distance, maxf(guide.remaining - keep, minf(guide.remaining, def->radius)));

    float room = context->sight->hosted ? def->radius : clampf(context->clearance, 0.0f, 2.0f * def->radius);
    guide.leeway = (is_in_crowd(context) ? CROWD_LEEWAY : 1.0f) * (0.25f * def->radius + 0.5f * room);
    return guide;
}
