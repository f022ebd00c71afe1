// Three-point turns. When a car's tightest turn to its course runs into something, it backs up with the opposite lock,
// which swings its nose the same way. It goes forwards again when the turn is clear or it can back no farther.
#include "roam/pilot.h"

#define CHORDS 8           // Along a turn.
#define SHORT_ARC 0.4f     // In radii: with less than this to drive, it changes direction.
#define LEAST_BACKING 0.4f // In seconds, once it is rolling backwards.
#define ALIGNED 0.1f       // In radians.

// How far the car can drive on full lock, or FLT_MAX if it can turn through the whole angle. The arc is taken to be
// clear as far as its chords are. `way` is the heading, or its opposite.
static float free_arc(thought *mind, vec2 way, float angle, float berth) {
    const agent *self = mind->self;
    float turn_radius = self->def.min_turn_radius;
    float lengths[CHORDS];
    fan chords;
    fan_begin(&chords, CHORDS, mind->me->at, swept_radius(&self->def, mind->me->at) + berth);
    for (int32_t ray = 0; ray < CHORDS; ray++) {
        vec2 half = cas_direction_of(0.5f * angle * (float)(ray + 1) / CHORDS);
        lengths[ray] = minf(2.0f * turn_radius * fabsf(half.y), mind->range);
        fan_set(&chords, ray, v2_rotate(way, half), lengths[ray]);
    }
    cas_view_sweep(&mind->sight, &chords);
    for (int32_t ray = 0; ray < CHORDS; ray++) {
        if (chords.free[ray] < lengths[ray]) {
            return maxf(chords.free[ray], ray > 0 ? lengths[ray - 1] : 0.0f);
        }
    }
    return FLT_MAX;
}

void cas_shunt(thought *mind) {
    agent *self = mind->self;
    const cas_agent_def *def = &self->def;
    if (def->min_turn_radius == 0.0f) {
        self->timers.shunting = 0.0f;
        return;
    }
    bool too_near = has_destination(self) && widest_turn_to_target(self) < def->min_turn_radius;
    if (def->max_reverse == 0.0f) {
        self->wish.course = too_near ? self->motion.heading : self->wish.course; // It drives on, and comes round again.
        return;
    }

    float angle = bearing_of(self, self->wish.course);
    float short_arc = SHORT_ARC * def->radius;
    bool backing = self->timers.shunting > 0.0f;
    float ahead = too_near ? 0.0f : free_arc(mind, self->motion.heading, angle, backing ? 0.2f * def->radius : 0.0f);
    float behind = free_arc(mind, v2_scale(self->motion.heading, -1.0f), angle < 0.0f ? -1.0f : 1.0f, 0.0f);
    bool halted = has_mark(self, MARK_HALTED);
    if (backing) {
        bool done =
            (ahead == FLT_MAX || (fabsf(angle) < ALIGNED && !too_near)) && self->timers.shunting > LEAST_BACKING;
        backing = !done && !(self->timers.shunting > mind->seconds && (halted || behind < 0.5f * short_arc));
    } else {
        backing = halted || (ahead < short_arc && fabsf(angle) > ALIGNED && behind > ahead);
    }

    if (!backing) {
        self->timers.shunting = 0.0f;
        float speed =
            safe_speed(def, minf(maxf(ahead - 0.5f * short_arc, 0.5f * short_arc), mind->range), mind->seconds);
        self->wish.speed = minf(self->wish.speed, speed);
        return;
    }
    float rolling = self->motion.speed > 0.0f || self->timers.shunting == 0.0f ? CAS_TINY : mind->seconds;
    self->timers.shunting = minf(self->timers.shunting + rolling, 60.0f);
    self->wish.speed = -minf(def->max_reverse, safe_speed(def, minf(behind, mind->range), mind->seconds));
}
