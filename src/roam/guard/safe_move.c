// The guard, which makes contact impossible whatever the brain asks for.
//
// Each agent owns its stopping space: the capsule that it would sweep by braking straight. The invariant is that no
// stopping space touches an obstacle or another stopping space. A command is let through if its capsule, this step's
// move included, is clear of obstacles and stays on the agent's side of the plane halfway between its old capsule and
// each neighbour's. Braking straight stays inside the old capsule, so there is always a command to give, and no agent
// needs to know what another will choose.
#include "roam/guard/safe_move.h"
#include "base/assertion.h"
#include "roam/guard/claim.h"

#define HARD_LOCK 0.25f // As a share of full lock.

// The shares of the wanted turn that are tried if all of it is refused.
static const float lesser_turns[] = {0.5f, 0.2f, 0.0f};

// One agent's case. Its claim is for the turn that is in `order`, at the wanted speed.
typedef struct guard {
    const level_facts *level;
    const neighbor_grid *grid;
    const guarded *self;
    command *order;
    claim *space;
    float seconds;
    float sign;      // Of the speed.
    bool has_looked; // Most agents are far from any obstacle, so the view is opened only when it is needed.
    view sight;
} guard;

static inline float claim_length(const cas_agent_def *def, float speed, float seconds) {
    return speed * seconds + stopping_distance(def, speed);
}

static inline float sign_of(const command *order) {
    return order->speed < 0.0f ? -1.0f : 1.0f;
}

static inline void stake(claim *space, const guarded *self, const command *order, float seconds) {
    space->me = self->me;
    space->direction = v2_scale(order->heading, sign_of(order));
    space->length =
        has_flag(self->def, CAS_AGENT_NO_GUARD) ? 0.0f : claim_length(self->def, fabsf(order->speed), seconds);
    space->radius = self->def->radius;
    space->skin = skin_at(self->def, self->me->at);
    space->leaving = has_flag(self->def, CAS_AGENT_HOST_MOVES) ? HOST_LEAVING : MIN_LEAVING;
    space->room = space->length;
    space->unsafe = self->overlapping;
}

// A car turns only as it rolls, so beside a wall it could never come to point steeply enough away. While it steers
// hard it need leave only by half of this step's turn. It cannot creep in so, since each step then leaves by more.
static float leaving_angle(const guard *check) {
    float turn = fabsf(check->order->turn);
    float lock = turn * check->self->def->min_turn_radius;
    bool steers_hard = lock > 0.0f && lock >= HARD_LOCK * fabsf(check->order->speed) * check->seconds;
    return steers_hard && check->space->leaving == MIN_LEAVING ? minf(0.5f * turn, MIN_LEAVING) : check->space->leaving;
}

static float sweep_obstacles(guard *check, float length, float radius) {
    const guarded *self = check->self;
    const claim *space = check->space;
    // From inside a wall it may go one way: out.
    if (self->way_out &&
        v2_dot(v2_unit_or(v2_sub(*self->way_out, space->me->at), space->direction), space->direction) > 0.9f) {
        return length;
    }
    if (!check->has_looked) {
        float reach = space->length + space->me->radius + 2.0f * space->skin;
        view_from_vehicle(&check->sight, self->vehicle, self->def, check->level);
        view_limit_climb(&check->sight, reach + space->me->radius);
        cas_view_move(&check->sight, self->vehicle->motion.here, reach);
        check->has_looked = true;
    }
    fan sweep;
    fan_begin(&sweep, 1, space->me->at, radius);
    sweep.leaving = leaving_angle(check);
    sweep.ledge_margin = radius < self->def->radius ? 0.0f : GUARD_LEDGE_MARGIN;
    sweep.detail = SWEEP_HEIGHTS;
    fan_set(&sweep, 0, space->direction, length);
    cas_view_sweep(&check->sight, &sweep);
    if (has_flag(self->def, CAS_AGENT_FOLLOW_GROUND) && sweep.free[0] > 0.0f) {
        self->state->grade = cas_view_grade(&check->sight, &sweep);
    }
    return sweep.free[0];
}

// How much of a length in the claim's direction is free for a disc of this radius.
static inline float room_among_obstacles(guard *check, float length, float radius) {
    const guarded *self = check->self;
    const level_facts *level = check->level;
    bool measured = has_flag(self->def, CAS_AGENT_FOLLOW_GROUND)
                        ? is_on_level_ground(self->vehicle, level, length)
                        : self->vehicle->revision == level->revision && !level->hosted;
    if (length <= 0.0f ||
        (measured && length + radius + check->space->skin < self->vehicle->clearance + self->def->radius)) {
        return length;
    }
    vec2 at = check->space->me->at;
    vec2 end = v2_step(at, check->space->direction, length);
    const clear_strip *strip = &self->vehicle->strip;
    float farthest = maxf(place_in_strip(self->vehicle, level, at), place_in_strip(self->vehicle, level, end));
    if (farthest < strip->length) {
        float climb = v2_dot(check->space->direction, strip->direction) > 0.0f ? strip->grade : -strip->grade;
        self->state->grade = farthest < strip->level_length ? 0.0f : climb;
        return length;
    }
    return sweep_obstacles(check, length, radius);
}

static inline float slowest_speed(const guard *check) {
    return flush_tiny(
        maxf(fabsf(check->self->vehicle->motion.speed) - check->self->def->max_brake * check->seconds, 0.0f));
}

// Lets the turn through at the highest speed that fits the room. Returns false if the vehicle cannot drive so.
static inline bool accept_turn(guard *check) {
    const claim *space = check->space;
    const cas_agent_def *def = check->self->def;
    command *order = check->order;
    float room = room_among_obstacles(check, space->room, space->me->radius + space->skin);
    if (room >= space->length) {
        return true;
    }
    float speed = flush_tiny(minf(safe_speed(def, room, check->seconds), fabsf(order->speed)));
    if (speed < slowest_speed(check) || fabsf(order->turn) * def->min_turn_radius > speed * check->seconds) {
        return false;
    }
    order->speed = check->sign * speed;
    return true;
}

static void claim_turn(guard *check, float turn) {
    check->order->turn = turn;
    check->order->heading = cas_turned(check->self->vehicle->motion.heading, turn);
    check->space->direction = v2_scale(check->order->heading, check->sign);
    check->space->room = check->space->length;
    CAS_PICK_KERNEL(cas_limit_claims, check->level->simd)(check->grid, check->space, 1);
}

// The agent is unsafe if even this will touch something.
static void brake_straight(guard *check) {
    const guarded *self = check->self;
    float speed = slowest_speed(check);
    float length = claim_length(self->def, speed, check->seconds);
    float radius = (1.0f - OVERLAP_DEPTH) * self->def->radius;
    *check->order = (command){0.0f, check->sign * speed, self->vehicle->motion.heading};
    check->space->direction = v2_scale(self->vehicle->motion.heading, check->sign);
    check->space->unsafe = check->space->unsafe || room_among_obstacles(check, length, radius) < length;
}

// Takes a claim that the neighbours have already limited.
static void make_safe(const level_facts *level, const neighbor_grid *grid, const guarded *self, claim *space,
                      command *order, float seconds) {
    guard check; // Its view is too large to clear.
    check.level = level;
    check.grid = grid;
    check.self = self;
    check.order = order;
    check.space = space;
    check.seconds = seconds;
    check.sign = sign_of(order);
    check.has_looked = false;
    float wanted = order->turn;
    for (size_t tried = 0; !accept_turn(&check); tried++) {
        if (tried == sizeof lesser_turns / sizeof *lesser_turns) {
            brake_straight(&check);
            return;
        }
        claim_turn(&check, flush_tiny(wanted * lesser_turns[tried]));
    }
}

void cas_guard(const level_facts *level, const neighbor_grid *grid, const guarded *agents, command *orders,
               int32_t count, float seconds) {
    CAS_ASSERT(count <= BATCH);
    claim claims[BATCH];
    for (int32_t i = 0; i < count; i++) {
        stake(&claims[i], &agents[i], &orders[i], seconds);
    }
    CAS_PICK_KERNEL(cas_limit_claims, level->simd)(grid, claims, count);

    for (int32_t i = 0; i < count; i++) {
        const guarded *self = &agents[i];
        float crawl = minf(0.5f * fabsf(orders[i].speed), HALTED_SPEED * self->def->max_speed);
        if (!has_flag(self->def, CAS_AGENT_FOLLOW_GROUND) ||
            is_on_level_ground(self->vehicle, level, claims[i].length)) {
            self->state->grade = 0.0f;
        }
        if (claims[i].length > 0.0f) {
            make_safe(level, grid, self, &claims[i], &orders[i], seconds);
        }
        CAS_ASSERT(isfinite(orders[i].speed) && isfinite(orders[i].turn));
        self->state->halted = fabsf(orders[i].speed) < crawl;
        self->state->unsafe = claims[i].unsafe;
    }
}
