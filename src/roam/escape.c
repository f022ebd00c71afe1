// Getting out, after a spawn, a teleport or a new collider has put an agent inside something.
#include "roam/pilot.h"

#define MAX_HOPS 24   // Along each way out. Every hop is as long as the depth, so few are needed.
#define MIN_HOP 0.25f // In radii.

// How far along a direction the agent would be clear, or `limit` if it is farther.
static float way_out_length(const thought *mind, vec2 direction, float limit) {
    const agent *self = mind->self;
    float radius = swept_radius(&self->def, self->motion.here.at);
    float gone = 0.0f;
    for (int32_t hop = 0; hop < MAX_HOPS && gone < limit; hop++) {
        vec2 normal;
        float depth = radius - cas_view_distance(&mind->sight, v2_step(self->motion.here.at, direction, gone),
                                                 2.0f * radius, &normal);
        if (depth <= 0.0f) {
            return gone;
        }
        gone += maxf(depth, MIN_HOP * radius);
    }
    return limit;
}

// The nearest face is usually the way out, but it may only lead into the next collider.
static vec2 shortest_way_out(const thought *mind, vec2 normal, float depth) {
    const agent *self = mind->self;
    bool car = self->def.min_turn_radius > 0.0f;
    fan ways;
    fan_all_round(&ways, self->motion.here.at, 0.0f, car ? self->motion.heading : normal, 0.0f);
    vec2 best = v2_scale(normal, depth);
    float shortest = FLT_MAX;
    for (int32_t lane = 0; lane < FAN_LANES; lane += car ? FAN_LANES / 2 : 1) {
        float length = way_out_length(mind, fan_direction(&ways, lane), 0.95f * shortest);
        if (length < 0.95f * shortest) {
            shortest = length;
            best = v2_scale(fan_direction(&ways, lane), length);
        }
    }
    return best;
}

static bool inside_obstacle(thought *mind, vec2 *way_out) {
    const agent *self = mind->self;
    float radius = self->def.radius;
    float touching = (1.0f - OVERLAP_DEPTH) * radius;
    vec2 normal;
    if (mind->sight.nearest < touching) {
        float distance = cas_view_distance(&mind->sight, self->motion.here.at, radius, &normal);
        if (distance < touching) {
            *way_out = shortest_way_out(mind, normal, radius - distance);
            return true;
        }
    }
    if (mind->sight.hosted && cas_host_overlaps(&mind->sight, &normal)) {
        // With no word of the way out, it goes on as it began, or else back the way that it came.
        vec2 last = v2_sub(self->wish.aim, self->motion.here.at);
        vec2 guess = has_mark(self, MARK_ESCAPING) ? last : v2_scale(self->motion.heading, -1.0f);
        *way_out = v2_scale(v2_unit_or(normal, v2_unit_or(guess, self->motion.heading)), 0.5f * radius);
        return true;
    }
    return false;
}

static bool inside_agent(const thought *mind, vec2 *way_out) {
    const body *me = mind->me;
    float radius = mind->self->def.radius;
    bool found = false;
    *way_out = (vec2){0.0f, 0.0f};
    for (int32_t i = 0; i < mind->neighbor_count; i++) {
        const body *other = mind->neighbors[i];
        vec2 offset = v2_sub(other->at, me->at);
        float touching = (1.0f - OVERLAP_DEPTH) * radius + other->radius - other->margin;
        if (v2_dot(offset, offset) < touching * touching) {
            *way_out = v2_step(*way_out, direction_between(me, other), v2_length(offset) - touching - 0.1f * radius);
            found = true;
        }
    }
    return found;
}

bool cas_escape(thought *mind) {
    agent *self = mind->self;
    vec2 way_out;
    bool walled = inside_obstacle(mind, &way_out);
    set_mark(self, MARK_ESCAPING, walled);
    if (!walled && !inside_agent(mind, &way_out)) {
        return false;
    }
    aim_at(mind, v2_add(self->motion.here.at, way_out));
    set_activity(self, CAS_ACTIVITY_OVERLAPPING, walled ? CAS_CAUSE_OBSTACLE : CAS_CAUSE_CHARACTER);

    set_mark(self, MARK_PUSHING, true);
    set_mark(self, MARK_RESTING, false);
    self->rank = UINT64_MAX - 1;
    if (has_mark(self, MARK_DONE)) {
        self->target = (place){self->wish.aim, self->motion.here.height}; // Its old place is taken.
    }
    cas_detour_restart(self);
    self->attempt = ATTEMPT_NONE; // No search can start from inside. The guide asks for one once it is out.
    return true;
}
