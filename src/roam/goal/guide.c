// The guide: picks the point to aim at. That is the farthest point in sight on the way to the target, within the range
// of the sensors. It asks for a new way when that one is lost, runs out or may have been overtaken by events.
#include "roam/goal/goal.h"
#include "roam/goal/search.h"

#define TARGET_DRIFT 0.2f  // A target that has moved by this share of the distance to it needs a new search.
#define GENTLE_STOP 0.7f   // The share of its brakes that an agent plans to stop at its goal with.
#define RETRY_SECONDS 4.0f // Between a blocked agent's searches, while anything in the world moves.
#define SPARSE_SAMPLES 5   // Points that are tried where each costs a cast by the host, or a march over the ground.

// Points along the way, in order.
typedef struct samples {
    place points[FAN_WIDTH];
    uint8_t legs[FAN_WIDTH]; // The corner that each leads to.
    int32_t count;
    bool ends; // The last is the end of the way.
} samples;

static int32_t last_corner(const goal_state *goal) {
    return goal->path.corner_count - (goal->path.kind != PATH_COMPLETE);
}

// After the corners comes the target.
static place corner_at(const goal_state *goal, int32_t corner) {
    return corner < goal->path.corner_count ? goal->path.corners[corner] : goal->target;
}

static place between(place from, place to, float share) {
    return (place){v2_step(from.at, v2_sub(to.at, from.at), share), from.height + (to.height - from.height) * share};
}

// The point of the present leg that is nearest to the agent.
static place foot_on_leg(const decision_context *context, const goal_state *goal) {
    if (goal->path.next_corner == 0) {
        return context->motion->here;
    }
    place from = corner_at(goal, goal->path.next_corner - 1);
    place to = corner_at(goal, goal->path.next_corner);
    vec2 leg = v2_sub(to.at, from.at);
    float share = v2_dot(v2_sub(context->motion->here.at, from.at), leg) / maxf(v2_dot(leg, leg), CAS_TINY);
    return between(from, to, clampf(share, 0.0f, 1.0f));
}

// Corners are always among the points, since in a tight spot nothing else may be in sight.
static void sample_way(const decision_context *context, const goal_state *goal, int32_t most, samples *way) {
    float spacing = context->range / (float)most;
    place at = foot_on_leg(context, goal);
    int32_t corner = goal->path.next_corner;
    float left = v2_distance(at.at, corner_at(goal, corner).at);
    way->ends = false;
    for (way->count = 0; way->count < most && !way->ends; way->count++) {
        way->legs[way->count] = (uint8_t)corner;
        if (left > spacing) {
            at = between(at, corner_at(goal, corner), spacing / left);
            left -= spacing;
        } else {
            at = corner_at(goal, corner);
            way->ends = corner >= last_corner(goal);
            left = way->ends ? 0.0f : v2_distance(at.at, corner_at(goal, ++corner).at);
        }
        way->points[way->count] = at;
    }
}

static float slack_at_end(const decision_context *context, const goal_state *goal) {
    return goal->path.kind == PATH_COMPLETE ? 0.8f * target_radius(goal, context->def) : 0.0f;
}

// Straight for the next corner, if the range is clear that way. Returns false if it is not.
static bool aim_at_corner(const decision_context *context, const goal_state *goal, guidance *guide, float clearance) {
    place corner = corner_at(goal, goal->path.next_corner);
    float distance = v2_distance(corner.at, context->motion->here.at);
    guide->aim = aim_at(context, corner.at);
    float slack = maxf(distance - context->range,
                       goal->path.next_corner >= last_corner(goal) ? slack_at_end(context, goal) : 0.0f);
    if (distance > context->range) {
        corner = between(context->motion->here, corner, context->range / distance);
        slack -= distance - context->range;
    }
    float radius = swept_radius(context->def, context->motion->here.at) + clearance;
    return cas_view_last_visible(context->sight, &corner, 1, radius, slack) == 0;
}

// Returns false if none of the way is in sight.
static bool aim_along_way(const decision_context *context, goal_state *goal, guidance *guide) {
    if (goal->path.corner_count == 0) {
        return aim_at_corner(context, goal, guide, 0.0f);
    }
    bool far = v2_distance(corner_at(goal, goal->path.next_corner).at, context->motion->here.at) > context->range;
    if (far && aim_at_corner(context, goal, guide, comfortable_room(context->def))) {
        return true;
    }
    samples way;
    sample_way(context, goal,
               context->sight->hosted || has_flag(context->def, CAS_AGENT_FOLLOW_GROUND) ? SPARSE_SAMPLES : FAN_WIDTH,
               &way);
    int32_t seen =
        cas_pick_visible(context->sight, way.points, way.count, way.ends ? slack_at_end(context, goal) : 0.0f);
    guide->aim = aim_at(context, way.points[maxi(seen, 0)].at);
    if (seen < 0) {
        return false;
    }
    goal->path.next_corner = way.legs[seen];
    if (seen + 1 < way.count) {
        vec2 onward = v2_sub(way.points[way.count - 1].at, way.points[seen].at);
        guide->bend = cas_angle_of(v2_unrotate(onward, guide->aim.direction));
    }
    return seen > 0 || way.count == 1 || guide->aim.distance > 0.5f * context->def->radius;
}

// Whether the world has changed near the way since it was found. A blocked agent hopes for any change at all.
static bool way_may_have_changed(const decision_context *context, goal_state *goal) {
    const cas_world *world = context->level->world;
    if (goal->path.revision == context->level->revision) {
        return false;
    }
    vec2 low = context->motion->here.at;
    vec2 high = low;
    for (int32_t corner = goal->path.next_corner; corner <= goal->path.corner_count; corner++) {
        vec2 at = corner_at(goal, corner).at;
        low = (vec2){minf(low.x, at.x), minf(low.y, at.y)};
        high = (vec2){maxf(high.x, at.x), maxf(high.y, at.y)};
    }
    vec2 rim = {context->range, context->range};
    if (goal->path.kind == PATH_BLOCKED ||
        cas_world_changed_since(world, goal->path.revision, v2_sub(low, rim), v2_add(high, rim))) {
        return true;
    }
    goal->path.revision = context->level->revision;
    return false;
}

static bool needs_search(const decision_context *context, goal_state *goal, const guidance *guide, bool in_sight) {
    float drift = v2_distance(goal->target.at, goal->path.planned_for);
    bool runs_out = goal->path.kind == PATH_PARTIAL && goal->path.next_corner >= last_corner(goal) &&
                    guide->remaining < 2.0f * context->range;
    bool lost = !in_sight && goal->path.kind != PATH_BLOCKED;
    // What creeps is an obstacle too, and may leave without the world taking note.
    bool hopeful =
        goal->path.kind == PATH_BLOCKED && context->level->top_speed > 0.0f && goal->path.pause <= -RETRY_SECONDS;
    return lost || hopeful || runs_out || drift > maxf(TARGET_DRIFT * guide->remaining, context->def->radius) ||
           way_may_have_changed(context, goal);
}

static float length_of_way(const goal_state *goal, const motion *now, int32_t last) {
    vec2 from = now->here.at;
    float length = 0.0f;
    for (int32_t corner = goal->path.next_corner; corner <= last; corner++) {
        length += v2_distance(from, corner_at(goal, corner).at);
        from = corner_at(goal, corner).at;
    }
    return length;
}

float cas_distance_to_go(const goal_state *goal, const motion *now) {
    return length_of_way(goal, now, goal->path.corner_count);
}

// Slows down so as to stop at the end of the way where that is wanted, and never to circle round it.
static void limit_speed(const decision_context *context, const goal_state *goal, guidance *guide) {
    bool blocked = goal->path.kind == PATH_BLOCKED;
    bool stops = has_settled(goal) || (goal->kind == CAS_GOAL_ARRIVE && on_last_leg(goal));
    if (blocked && guide->remaining < context->def->radius + context->def->min_turn_radius) {
        guide->top_speed = 0.0f;
    } else if (blocked || (stops && goal->path.kind == PATH_COMPLETE)) {
        guide->top_speed =
            minf(guide->top_speed, safe_speed(context->def, GENTLE_STOP * guide->remaining, context->seconds));
    }
    float turn_radius = maxf(widest_turn_to_target(goal, context->def, context->motion), context->def->min_turn_radius);
    guide->top_speed = minf(guide->top_speed, 0.7f * context->def->max_turn_rate * minf(turn_radius, CAS_MAX_LENGTH));
}

static void follow_path(const decision_context *context, goal_state *goal, guidance *guide) {
    bool in_sight = aim_along_way(context, goal, guide);
    goal->path.pause = flush_tiny(maxf(goal->path.pause - context->seconds, -RETRY_SECONDS));
    if (goal->path.pause <= 0.0f && goal->path.attempt == ATTEMPT_NONE &&
        needs_search(context, goal, guide, in_sight)) {
        cas_path_request(goal, context->def);
    }
    if (goal->path.kind == PATH_BLOCKED) {
        guide->status = WAY_BLOCKED;
        guide->top_speed = in_sight ? guide->top_speed : 0.0f;
    } else if (goal->path.next_corner < last_corner(goal)) {
        guide->status = WAY_ROUND_CORNERS;
    }
}

guidance cas_guide(const decision_context *context, goal_state *goal, float top_speed) {
    const cas_agent_def *def = context->def;
    guidance guide = {.status = WAY_DIRECT,
                      .remaining = length_of_way(goal, context->motion, last_corner(goal)),
                      .top_speed = top_speed};
    if (top_speed == 0.0f || has_flag(def, CAS_AGENT_NO_DETOUR) || !has_destination(goal)) {
        guide.aim = aim_at(context, goal->target.at);
    } else {
        follow_path(context, goal, &guide);
    }
    limit_speed(context, goal, &guide);

    float room = context->sight->hosted ? def->radius : clampf(context->clearance, 0.0f, 2.0f * def->radius);
    guide.leeway = 0.25f * def->radius + 0.5f * room;
    return guide;
}
