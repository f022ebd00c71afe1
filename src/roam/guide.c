// The guide: picks the point to aim at. That is the farthest point in sight on the way to the target, within the range
// of the sensors. It asks for a new way when that one is lost, runs out or may have been overtaken by events.
#include "roam/pilot.h"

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

static int32_t last_corner(const agent *self) {
    return self->corner_count - (self->path_kind != PATH_COMPLETE);
}

// After the corners comes the target.
static place corner_at(const agent *self, int32_t corner) {
    return corner < self->corner_count ? self->path.corners[corner] : self->target;
}

static place between(place from, place to, float share) {
    return (place){v2_step(from.at, v2_sub(to.at, from.at), share), from.height + (to.height - from.height) * share};
}

// The point of the present leg that is nearest to the agent.
static place foot_on_leg(const agent *self) {
    if (self->next_corner == 0) {
        return self->motion.here;
    }
    place from = corner_at(self, self->next_corner - 1);
    place to = corner_at(self, self->next_corner);
    vec2 leg = v2_sub(to.at, from.at);
    float share = v2_dot(v2_sub(self->motion.here.at, from.at), leg) / maxf(v2_dot(leg, leg), CAS_TINY);
    return between(from, to, clampf(share, 0.0f, 1.0f));
}

// Corners are always among the points, since in a tight spot nothing else may be in sight.
static void sample_way(const thought *mind, int32_t most, samples *way) {
    const agent *self = mind->self;
    float spacing = mind->range / (float)most;
    place at = foot_on_leg(self);
    int32_t corner = self->next_corner;
    float left = v2_distance(at.at, corner_at(self, corner).at);
    way->ends = false;
    for (way->count = 0; way->count < most && !way->ends; way->count++) {
        way->legs[way->count] = (uint8_t)corner;
        if (left > spacing) {
            at = between(at, corner_at(self, corner), spacing / left);
            left -= spacing;
        } else {
            at = corner_at(self, corner);
            way->ends = corner >= last_corner(self);
            left = way->ends ? 0.0f : v2_distance(at.at, corner_at(self, ++corner).at);
        }
        way->points[way->count] = at;
    }
}

static float slack_at_end(const agent *self) {
    return self->path_kind == PATH_COMPLETE ? 0.8f * target_radius(self) : 0.0f;
}

// Straight for the next corner, if the range is clear that way. Returns false if it is not.
static bool aim_at_corner(thought *mind, float berth) {
    const agent *self = mind->self;
    place corner = corner_at(self, self->next_corner);
    float distance = v2_distance(corner.at, self->motion.here.at);
    aim_at(mind, corner.at);
    float slack = maxf(distance - mind->range, self->next_corner >= last_corner(self) ? slack_at_end(self) : 0.0f);
    if (distance > mind->range) {
        corner = between(self->motion.here, corner, mind->range / distance);
        slack -= distance - mind->range;
    }
    float radius = swept_radius(&self->def, self->motion.here.at) + berth;
    return cas_view_last_visible(&mind->sight, &corner, 1, radius, slack) == 0;
}

// Returns false if none of the way is in sight.
static bool aim_along_way(thought *mind) {
    agent *self = mind->self;
    if (self->corner_count == 0) {
        return aim_at_corner(mind, 0.0f);
    }
    bool far = v2_distance(corner_at(self, self->next_corner).at, self->motion.here.at) > mind->range;
    if (far && aim_at_corner(mind, comfortable_room(&self->def))) {
        return true;
    }
    samples way;
    sample_way(mind, mind->sight.hosted || has_flag(self, CAS_AGENT_FOLLOW_GROUND) ? SPARSE_SAMPLES : FAN_WIDTH, &way);
    int32_t seen = cas_pick_visible(&mind->sight, way.points, way.count, way.ends ? slack_at_end(self) : 0.0f);
    aim_at(mind, way.points[maxi(seen, 0)].at);
    if (seen < 0) {
        return false;
    }
    self->next_corner = way.legs[seen];
    if (seen + 1 < way.count) {
        vec2 onward = v2_sub(way.points[way.count - 1].at, way.points[seen].at);
        mind->bend = cas_angle_of(v2_unrotate(onward, mind->aim));
    }
    return seen > 0 || way.count == 1 || mind->aim_distance > 0.5f * self->def.radius;
}

// Whether the world has changed near the way since it was found. A blocked agent hopes for any change at all.
static bool way_may_have_changed(const thought *mind) {
    agent *self = mind->self;
    const cas_world *world = mind->crowd->world;
    if (self->path_revision == self->revision) {
        return false;
    }
    vec2 low = self->motion.here.at;
    vec2 high = low;
    for (int32_t corner = self->next_corner; corner <= self->corner_count; corner++) {
        vec2 at = corner_at(self, corner).at;
        low = (vec2){minf(low.x, at.x), minf(low.y, at.y)};
        high = (vec2){maxf(high.x, at.x), maxf(high.y, at.y)};
    }
    vec2 rim = {mind->range, mind->range};
    if (self->path_kind == PATH_BLOCKED ||
        cas_world_changed_since(world, self->path_revision, v2_sub(low, rim), v2_add(high, rim))) {
        return true;
    }
    self->path_revision = self->revision;
    return false;
}

static bool needs_search(const thought *mind, bool in_sight) {
    const agent *self = mind->self;
    float drift = v2_distance(self->target.at, self->path.planned_for);
    bool runs_out = self->path_kind == PATH_PARTIAL && self->next_corner >= last_corner(self) &&
                    mind->remaining < 2.0f * mind->range;
    bool lost = !in_sight && self->path_kind != PATH_BLOCKED;
    // What creeps is an obstacle too, and may leave without the world taking note.
    bool hopeful =
        self->path_kind == PATH_BLOCKED && mind->crowd->level.top_speed > 0.0f && self->timers.search <= -RETRY_SECONDS;
    return lost || hopeful || runs_out || drift > maxf(TARGET_DRIFT * mind->remaining, self->def.radius) ||
           way_may_have_changed(mind);
}

static float length_of_way(const agent *self, int32_t last) {
    vec2 from = self->motion.here.at;
    float length = 0.0f;
    for (int32_t corner = self->next_corner; corner <= last; corner++) {
        length += v2_distance(from, corner_at(self, corner).at);
        from = corner_at(self, corner).at;
    }
    return length;
}

float cas_distance_to_go(const agent *self) {
    return length_of_way(self, self->corner_count);
}

// Slows down so as to stop at the end of the way where that is wanted, and never to circle round it.
static void limit_speed(thought *mind) {
    const agent *self = mind->self;
    bool blocked = self->path_kind == PATH_BLOCKED;
    bool stops = has_mark(self, MARK_DONE) || (self->goal == CAS_GOAL_ARRIVE && on_last_leg(self));
    if (blocked && mind->remaining < self->def.radius + self->def.min_turn_radius) {
        mind->top_speed = 0.0f;
    } else if (blocked || (stops && self->path_kind == PATH_COMPLETE)) {
        mind->top_speed = minf(mind->top_speed, safe_speed(&self->def, GENTLE_STOP * mind->remaining, mind->seconds));
    }
    float turn_radius = maxf(widest_turn_to_target(self), self->def.min_turn_radius);
    mind->top_speed = minf(mind->top_speed, 0.7f * self->def.max_turn_rate * minf(turn_radius, CAS_MAX_LENGTH));
}

void cas_guide(thought *mind) {
    agent *self = mind->self;
    mind->bend = 0.0f;
    mind->remaining = length_of_way(self, last_corner(self));
    if (mind->top_speed == 0.0f || has_flag(self, CAS_AGENT_NO_DETOUR) || !has_destination(self)) {
        aim_at(mind, self->target.at);
    } else {
        bool in_sight = aim_along_way(mind);
        self->timers.search = flush_tiny(maxf(self->timers.search - mind->seconds, -RETRY_SECONDS));
        if (self->timers.search <= 0.0f && self->attempt == ATTEMPT_NONE && needs_search(mind, in_sight)) {
            cas_detour_request(self);
        }
        if (self->path_kind == PATH_BLOCKED) {
            set_activity(self, CAS_ACTIVITY_BLOCKED, CAS_CAUSE_OBSTACLE);
            mind->top_speed = in_sight ? mind->top_speed : 0.0f;
        } else if (self->next_corner < last_corner(self)) {
            set_activity(self, CAS_ACTIVITY_DETOUR, CAS_CAUSE_OBSTACLE);
        }
    }
    limit_speed(mind);

    float room = mind->sight.hosted ? self->def.radius : clampf(self->clearance, 0.0f, 2.0f * self->def.radius);
    self->wish.leeway = 0.25f * self->def.radius + 0.5f * room;
}
