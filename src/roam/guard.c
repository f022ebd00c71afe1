// The guard, which makes contact impossible whatever the brain asks for.
//
// Each agent owns its stopping space: the capsule that it would sweep by braking straight. The invariant is that no
// stopping space touches an obstacle or another stopping space. A command is let through if its capsule, this step's
// move included, is clear of obstacles and stays on the agent's side of the plane halfway between its old capsule and
// each neighbour's. Braking straight stays inside the old capsule, so there is always a command to give, and no agent
// needs to know what another will choose.
#include "roam/pilot.h"

// Agents that are this many radii into each other have nothing left to keep apart, and must be free to part.
#define TANGLED 0.1f

// An agent that is held below this share of its top speed counts as halted.
#define HALTED_SPEED 0.02f

// The shares of the wanted turn that are tried.
static const float turn_shares[] = {1.0f, 0.5f, 0.2f, 0.0f};

typedef struct segment {
    vec2 start;
    vec2 end;
} segment;

// The nearest points of two stopping spaces' axes.
typedef struct approach {
    vec2 own;
    vec2 other;
} approach;

typedef struct guard {
    const cas_crowd *crowd;
    const agent *self;
    const body *me;
    float skin;
    float leaving;
    float grade;
    bool unsafe;
} guard;

static inline segment stopping_axis(const body *who) {
    return (segment){who->at, v2_step(who->at, who->velocity, who->stop_time)};
}

static inline vec2 nearest_on(segment line, vec2 point) {
    vec2 along = v2_sub(line.end, line.start);
    float share = v2_dot(v2_sub(point, line.start), along) / maxf(v2_dot(along, along), CAS_TINY * CAS_TINY);
    return v2_step(line.start, along, flush_tiny(clampf(share, 0.0f, 1.0f)));
}

static inline bool straddles(segment line, segment across) {
    vec2 along = v2_sub(line.end, line.start);
    return (v2_cross(along, v2_sub(across.start, line.start)) < 0.0f) !=
           (v2_cross(along, v2_sub(across.end, line.start)) < 0.0f);
}

// Segments that do not cross are nearest at an end of one of them.
static approach nearest_approach(segment own, segment other) {
    approach pairs[] = {{own.start, nearest_on(other, own.start)},
                        {own.end, nearest_on(other, own.end)},
                        {nearest_on(own, other.start), other.start},
                        {nearest_on(own, other.end), other.end}};
    size_t best = 0;
    float least = FLT_MAX;
    for (size_t i = 0; i < sizeof pairs / sizeof *pairs; i++) {
        vec2 offset = v2_sub(pairs[i].other, pairs[i].own);
        best = v2_dot(offset, offset) < least ? i : best;
        least = minf(v2_dot(offset, offset), least);
    }
    return pairs[best];
}

static bool overlaps_along(segment own, segment other, float distance) {
    // Rounding can make segments on one line straddle each other, however far apart they are.
    return fabsf(v2_cross(v2_sub(own.end, own.start), v2_sub(other.end, other.start))) > distance * distance &&
           distance < minf(v2_distance(own.start, own.end), v2_distance(other.start, other.end)) &&
           straddles(own, other) && straddles(other, own);
}

// How far the agent can go before the halfway plane.
static float room_before(guard *check, const body *other, vec2 direction) {
    const body *me = check->me;
    float radius = check->self->def.radius;
    float bodies = radius + other->radius - other->margin;
    if (v2_distance(me->at, other->at) < bodies - TANGLED * radius) {
        return FLT_MAX;
    }
    segment own = stopping_axis(me);
    segment theirs = stopping_axis(other);
    approach nearest = nearest_approach(own, theirs);
    float distance = v2_distance(nearest.own, nearest.other);
    vec2 normal;
    if (distance > check->skin && !overlaps_along(own, theirs, distance)) {
        normal = v2_scale(v2_sub(nearest.other, nearest.own), 1.0f / distance);
    } else {
        normal = direction_between(me, other);
        nearest.own = me->at;
        distance = 0.0f;
    }
    check->unsafe = check->unsafe || (distance < bodies - OVERLAP_DEPTH * radius && (other->avoid_mask & me->groups));

    float room =
        v2_dot(v2_sub(nearest.own, me->at), normal) + 0.5f * (distance - me->radius - other->radius) - check->skin;
    float closing = v2_dot(direction, normal);
    if (room <= 0.0f) {
        return closing < -check->leaving ? FLT_MAX : 0.0f;
    }
    return closing > CAS_TINY ? room / closing : FLT_MAX;
}

static float room_among_agents(guard *check, vec2 direction, float claim) {
    const cas_crowd *crowd = check->crowd;
    const body *me = check->me;
    // The new capsule is at most `growth` outside the old one, so a gap of twice that puts the plane beyond it.
    vec2 stop = v2_scale(me->velocity, me->stop_time);
    float growth = v2_distance(v2_scale(direction, claim), stop);
    vec2 middle = v2_step(me->at, stop, 0.5f);
    float reach = 0.5f * v2_length(stop) + me->radius + 2.0f * (growth + check->skin);

    float room = claim;
    int32_t count = 1;
    for (int32_t done = 0; done < count; done += MAX_NEIGHBORS) {
        const body *found[MAX_NEIGHBORS];
        count = crowd->find_bodies(&crowd->grid, middle, reach, done, found);
        for (int32_t i = 0; count > 1 && i < mini(count - done, MAX_NEIGHBORS); i++) { // It always finds itself.
            room = avoids(me, found[i]) ? minf(room, room_before(check, found[i], direction)) : room;
        }
    }
    return room;
}

static float room_among_obstacles(guard *check, vec2 direction, float claim, float radius) {
    const agent *self = check->self;
    const cas_world *world = check->crowd->world;
    bool measured = self->revision == check->crowd->level.revision && !has_flag(self, CAS_AGENT_FOLLOW_GROUND) &&
                    !check->crowd->level.hosted;
    if (claim <= 0.0f || (measured && claim + radius + check->skin < self->clearance + self->def.radius)) {
        return claim;
    }
    // From inside a wall it may go one way: out.
    vec2 way_out = v2_unit_or(v2_sub(self->wish.aim, check->me->at), direction);
    if (has_mark(self, MARK_ESCAPING) && v2_dot(way_out, direction) > 0.9f) {
        return claim;
    }
    view sight;
    fan sweep;
    cas_view_open(&sight, world, &self->def, self->motion.here, claim + radius + check->skin);
    fan_begin(&sweep, 1, check->me->at, radius);
    sweep.leaving = check->leaving;
    sweep.toe = radius < self->def.radius ? 0.0f : GUARD_TOE;
    fan_set(&sweep, 0, direction, claim);
    cas_view_sweep(&sight, &sweep);
    if (has_flag(self, CAS_AGENT_FOLLOW_GROUND) && sweep.free[0] > 0.0f) {
        float steepest = steepest_slope(&self->def);
        check->grade = flush_tiny(clampf((sweep.height[0] - sight.origin.height) / sweep.free[0], -steepest, steepest));
    }
    return sweep.free[0];
}

// Whether even braking straight will touch something.
static bool cannot_stop(guard *check, vec2 direction, float claim) {
    float radius = (1.0f - OVERLAP_DEPTH) * check->self->def.radius;
    return room_among_obstacles(check, direction, claim, radius) < claim;
}

static void make_safe(guard *check, command *order, float seconds) {
    const command wanted = *order;
    const cas_agent_def *def = &check->self->def;
    const motion *now = &check->self->motion;
    float sign = wanted.speed < 0.0f ? -1.0f : 1.0f;
    float fastest = fabsf(wanted.speed);
    float slowest = flush_tiny(maxf(fabsf(now->speed) - def->max_brake * seconds, 0.0f));
    float claim = fastest * seconds + stopping_distance(def, fastest);
    float radius = check->me->radius + check->skin;
    for (size_t i = 0; i < sizeof turn_shares / sizeof *turn_shares; i++) {
        float turn = flush_tiny(wanted.turn * turn_shares[i]);
        vec2 heading = i == 0 ? wanted.heading : turned(now->heading, turn);
        vec2 direction = v2_scale(heading, sign);
        float room = room_among_obstacles(check, direction, room_among_agents(check, direction, claim), radius);
        if (room >= claim) {
            order->turn = turn;
            order->heading = heading;
            return;
        }
        float speed = flush_tiny(minf(safe_speed(def, room, seconds), fastest));
        if (speed >= slowest && fabsf(turn) * def->min_turn_radius <= speed * seconds) {
            *order = (command){turn, sign * speed, heading};
            return;
        }
    }
    claim = slowest * seconds + stopping_distance(def, slowest);
    check->unsafe = check->unsafe || cannot_stop(check, v2_scale(now->heading, sign), claim);
    *order = (command){0.0f, sign * slowest, now->heading};
}

void cas_guard(const cas_crowd *crowd, agent *self, const body *me, command *order, float seconds) {
    guard check = {.crowd = crowd,
                   .self = self,
                   .me = me,
                   .skin = skin_at(&self->def, me->at),
                   .leaving = has_flag(self, CAS_AGENT_HOST_MOVES) ? HOST_LEAVING : MIN_LEAVING,
                   .grade = has_flag(self, CAS_AGENT_FOLLOW_GROUND) ? self->motion.grade : 0.0f,
                   .unsafe = self->activity == CAS_ACTIVITY_OVERLAPPING};
    float wanted = fabsf(order->speed);
    if (wanted > 0.0f && !has_flag(self, CAS_AGENT_NO_GUARD)) {
        make_safe(&check, order, seconds);
    }
    set_mark(self, MARK_HALTED, fabsf(order->speed) < minf(0.5f * wanted, HALTED_SPEED * self->def.max_speed));
    set_mark(self, MARK_UNSAFE, check.unsafe);
    self->motion.grade = check.grade;
}
