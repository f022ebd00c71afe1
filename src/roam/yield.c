// Undoing jams by priority inheritance (after PIBT: Okumura, Machida, Defago and Tamura, 2019).
//
// Every agent has a rank, and no two are equal. One that is held up pushes: whoever stands in its way with a lower rank
// takes on the pusher's, makes room, and pushes others in turn. Of agents with the same priority, the one nearest to
// its target ranks highest. It only gets nearer, so it stays the highest until it is through.
#include "roam/pilot.h"

#define PUSH_SECONDS 0.8f  // Of stall, before an agent pushes its equals.
#define YIELD_SECONDS 0.2f // That an agent keeps out of the way after the last push.
#define PUSH_LENGTH 0.5f   // How far ahead of a pusher its way reaches, in its radii,
#define PUSH_LEAD 1.5f     // and in seconds at its speed, for those of a lower priority.
#define ELBOW_ROOM 0.15f   // Beside that way, in radii.
#define STEP_LENGTH 1.3f   // Of a step aside, in radii.
#define LEAST_HELP 0.1f // In radii: an agent whose best step is worth less is cornered, and the pusher must go round.
#define CLEARLY_LEAVING \
    0.05f            // A step along something in touch leads this much away, since its heading will be a little off.
#define OWN_WAY 0.8f // For this share of its patience, an agent whose own way leads away from a pusher keeps to that.

// From the highest bits down, a rank is the priority, the nearness, the index, and a count that falls as it is handed
// on.
enum { HAND_BITS = 8, INDEX_BITS = 20, NEARNESS_BITS = 24 };
#define PRIORITY_SHIFT (HAND_BITS + INDEX_BITS + NEARNESS_BITS)
#define HANDS ((1u << HAND_BITS) - 1u)

static uint64_t own_rank(const thought *mind) {
    const agent *self = mind->self;
    uint32_t bits; // Positive floats sort as their bits do.
    float remaining = has_destination(self) ? mind->remaining : CAS_MAX_LENGTH;
    memcpy(&bits, &remaining, sizeof bits);
    uint64_t nearness = ~bits >> (31 - NEARNESS_BITS) & ((1u << NEARNESS_BITS) - 1u);
    if (has_mark(self, MARK_DONE) || mind->top_speed == 0.0f) {
        nearness = mind->top_speed > 0.0f;
    }
    uint64_t priority = (uint64_t)(int64_t)self->def.priority + 1024u;
    return priority << PRIORITY_SHIFT | nearness << (HAND_BITS + INDEX_BITS) | (uint64_t)mind->me->index << HAND_BITS |
           HANDS;
}

static bool began_with(uint64_t rank, const body *who) {
    return (rank >> HAND_BITS & ((1u << INDEX_BITS) - 1u)) == who->index;
}

// Where a point lies from a pusher: x along its way, and y to the left of it.
static vec2 seen_by(const body *pusher, vec2 point) {
    return v2_unrotate(v2_sub(point, pusher->at), v2_unit_or(v2_sub(pusher->intent, pusher->at), (vec2){1.0f, 0.0f}));
}

static bool is_pushed_by(const body *me, uint64_t rank, const body *other) {
    bool senior = other->rank >> PRIORITY_SHIFT > rank >> PRIORITY_SHIFT && !(other->marks & MARK_DONE);
    // Few push, so that is asked first. Who ranks higher is a toss-up, and a branch on it is slow.
    if (!((other->marks & MARK_PUSHING) || senior)) {
        return false;
    }
    if (other->rank <= rank || other->rank == UINT64_MAX || began_with(other->rank, me) || (other->rank & HANDS) == 0 ||
        !(other->avoid_mask & me->groups)) {
        return false;
    }
    float length = PUSH_LENGTH * other->radius + (senior ? PUSH_LEAD * v2_length(other->velocity) : 0.0f);
    length = minf(length, v2_distance(other->intent, other->at));
    vec2 local = seen_by(other, me->at);
    vec2 beyond = {maxf(local.x - length, 0.0f), local.y};
    return local.x > 0.0f && v2_length(beyond) < (1.0f + ELBOW_ROOM) * me->radius + other->radius;
}

static const body *find_pusher(const thought *mind, uint64_t rank) {
    const body *pusher = NULL;
    for (int32_t i = 0; i < mind->neighbor_count; i++) {
        const body *other = mind->neighbors[i];
        if (is_pushed_by(mind->me, rank, other) && (!pusher || other->rank > pusher->rank)) {
            pusher = other;
        }
    }
    return pusher;
}

// Sweeps at the neighbours who rank above `rank`, or else at the rest.
static void sweep_neighbors(const thought *mind, fan *ways, uint64_t rank, bool above) {
    float skin = ways->radius - mind->me->radius;
    for (int32_t i = 0; i < mind->neighbor_count; i++) {
        const body *other = mind->neighbors[i];
        if (gives_way(other, rank) != above) {
            footprint shape = disc_footprint(other->at, other->radius + TOUCH_SKINS * skin, (vec2){0.0f, 0.0f});
            mind->sight.kernel(ways, &shape, 1, 0.0f);
        }
    }
}

// Picks the step that best clears the pusher's way. It prefers empty space to pushing others, and its own way to any
// other.
static void aim_aside(thought *mind, const body *pusher) {
    const agent *self = mind->self;
    const body *me = mind->me;
    float length = minf(STEP_LENGTH * me->radius + 0.5f * self->def.min_turn_radius, mind->range);
    fan ways;
    fan_all_round(&ways, me->at, swept_radius(&self->def, me->at), direction_between(pusher, me), length);
    ways.leaving = CLEARLY_LEAVING;
    cas_view_sweep(&mind->sight, &ways);
    sweep_neighbors(mind, &ways, self->rank, true);
    fan empty = ways;
    sweep_neighbors(mind, &empty, self->rank, false);

    float width = (1.0f + 2.0f * ELBOW_ROOM) * me->radius + pusher->radius;
    vec2 now = seen_by(pusher, me->at);
    vec2 own_way = mind->top_speed > 0.0f ? mind->aim : (vec2){0.0f, 0.0f};
    vec2 best = me->at;
    float best_score = 0.0f;
    for (int32_t ray = 0; ray < FAN_WIDTH; ray++) {
        vec2 direction = fan_direction(&ways, ray);
        vec2 end = v2_step(me->at, direction, ways.free[ray]);
        vec2 then = seen_by(pusher, end);
        float score = minf(fabsf(then.y), width) - minf(fabsf(now.y), width) + 0.4f * (then.x - now.x) +
                      0.3f * empty.free[ray] +
                      ways.free[ray] *
                          (0.2f * v2_dot(direction, own_way) + 0.2f * fabsf(v2_dot(direction, self->motion.heading)));
        if (score > best_score) {
            best_score = score;
            best = end;
        }
    }
    aim_at(mind, best);
    set_mark(mind->self, MARK_CORNERED, best_score < LEAST_HELP * me->radius);
}

bool cas_yield(thought *mind) {
    agent *self = mind->self;
    uint64_t rank = own_rank(mind);
    const body *pusher = find_pusher(mind, rank);
    set_mark(self, MARK_CORNERED, has_mark(self, MARK_CORNERED) && self->timers.yielding > 0.0f);
    if (!pusher) {
        self->timers.yielding = flush_tiny(maxf(self->timers.yielding - mind->seconds, 0.0f));
        self->rank = rank;
        set_mark(self, MARK_PUSHING, mind->may_push && mind->top_speed > 0.0f && self->timers.stalled >= PUSH_SECONDS);
        if (self->timers.yielding == 0.0f) {
            return false;
        }
        aim_at(mind, self->motion.here.at); // It waits for the pusher to pass.
    } else {
        self->rank = pusher->rank - 1;
        set_mark(self, MARK_PUSHING, true);
        if (mind->top_speed > 0.0f && self->timers.stalled < OWN_WAY * patience_of(&self->def) &&
            v2_dot(mind->aim, direction_between(pusher, mind->me)) > 0.3f) {
            self->timers.yielding = 0.0f;
            return false; // Its own way leads away from the pusher.
        }
        self->timers.yielding = YIELD_SECONDS;
        aim_aside(mind, pusher);
    }
    set_activity(self, CAS_ACTIVITY_YIELDING, CAS_CAUSE_CHARACTER);
    set_mark(self, MARK_RESTING, false);
    self->timers.stalled = 0.0f;
    return true;
}
