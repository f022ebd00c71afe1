// Three-point turns. When a car's tightest turn to its course runs into something, it backs up with the opposite lock,
// which swings its nose the same way. It goes forwards again when the turn is clear or it can back no farther.
#include "roam/recover/recover.h"

#define CHORDS 8           // Along a turn.
#define SHORT_ARC 0.4f     // In radii: with less than this to drive, it changes direction.
#define LEAST_BACKING 0.4f // In seconds, once it is rolling backwards.
#define ALIGNED 0.1f       // In radians.

// How far the car can drive on full lock, or FLT_MAX if it can turn through the whole angle. The arc is taken to be
// clear as far as its chords are. `way` is the heading, or its opposite.
static float free_arc(const decision_context *context, vec2 way, float angle, float clearance) {
    float turn_radius = context->def->min_turn_radius;
    float lengths[CHORDS];
    fan chords;
    fan_begin(&chords, CHORDS, context->me->at, swept_radius(context->def, context->me->at) + clearance);
    for (int32_t ray = 0; ray < CHORDS; ray++) {
        vec2 half = cas_direction_of(0.5f * angle * (float)(ray + 1) / CHORDS);
        lengths[ray] = minf(2.0f * turn_radius * fabsf(half.y), context->range);
        fan_set(&chords, ray, v2_rotate(way, half), lengths[ray]);
    }
    cas_view_sweep(context->sight, &chords);
    for (int32_t ray = 0; ray < CHORDS; ray++) {
        if (chords.free[ray] < lengths[ray]) {
            return maxf(chords.free[ray], ray > 0 ? lengths[ray - 1] : 0.0f);
        }
    }
    return FLT_MAX;
}

static void end_turn(recover_state *recover) {
    end_mode(recover, RECOVER_THREE_POINT_TURN);
    recover->timers.turning = 0.0f;
}

desired_velocity cas_three_point_turn(const decision_context *context, recover_state *recover, const goal_state *goal,
                                      desired_velocity desired, bool halted) {
    const cas_agent_def *def = context->def;
    recover->timers.backing = 0.0f; // It is not stepping aside.
    if (def->min_turn_radius == 0.0f) {
        end_turn(recover);
        return desired;
    }
    bool in_sight = has_destination(goal) && (goal->path.next == NO_CORNER || goal->link_phase == LINK_TURN);
    bool too_near = in_sight && widest_turn_to_target(goal, context->def, context->motion) < def->min_turn_radius;
    if (def->max_reverse == 0.0f) {
        desired.course = too_near ? context->motion->heading : desired.course; // It drives on, and comes round again.
        return desired;
    }

    float angle = bearing_of(context->motion, desired.course);
    float short_arc = SHORT_ARC * def->radius;
    bool backing = recover->mode == RECOVER_THREE_POINT_TURN;
    float ahead =
        too_near ? 0.0f : free_arc(context, context->motion->heading, angle, backing ? 0.2f * def->radius : 0.0f);
    vec2 back = v2_scale(context->motion->heading, -1.0f);
    float lock = angle < 0.0f ? -1.0f : 1.0f;
    float behind = free_arc(context, back, lock, 0.0f);
    vec2 backing_course = desired.course;
    if ((ahead < short_arc || halted || backing) && behind < 0.5f * short_arc && !too_near) {
        // Alongside a wall both turns run into it, and the car must first swing its tail out. Between two, it backs
        // straight.
        if (free_arc(context, back, -lock, 0.0f) > short_arc) {
            backing_course = cas_turned(context->motion->heading, -lock);
            behind = short_arc;
        } else if (room_towards(context, back, short_arc) == short_arc) {
            backing_course = context->motion->heading;
            behind = short_arc;
        }
    }
    if (backing) {
        // If short tries have led nowhere, it backs farther.
        float least = LEAST_BACKING * (goal->stalled > patience_of(def) ? 3.0f : 1.0f);
        bool done = (ahead == FLT_MAX || (fabsf(angle) < ALIGNED && !too_near)) && recover->timers.turning > least;
        backing = !done && !(recover->timers.turning > context->seconds && (halted || behind < 0.5f * short_arc));
    } else {
        backing = halted || (ahead < short_arc && fabsf(angle) > ALIGNED && behind > ahead);
    }

    if (!backing) {
        end_turn(recover);
        float speed =
            safe_speed(def, minf(maxf(ahead - 0.5f * short_arc, 0.5f * short_arc), context->range), context->seconds);
        desired.speed = minf(desired.speed, speed);
        return desired;
    }
    recover->mode = RECOVER_THREE_POINT_TURN;
    float rolling = context->motion->speed > 0.0f || recover->timers.turning == 0.0f ? CAS_TINY : context->seconds;
    recover->timers.turning = minf(recover->timers.turning + rolling, 60.0f);
    desired.course = backing_course;
    desired.speed = -minf(def->max_reverse, safe_speed(def, minf(behind, context->range), context->seconds));
    return desired;
}
