// The guard, which makes contact impossible.
//
// Its invariant: a runner that brakes fully from now on, and finishes any change or move that it is committed to,
// touches nothing. Each step either proves that again for a new speed, or brakes fully and so keeps to the course that
// was proved last. Of two runners whose claims share a lane, the one behind keeps the distance.
//
// Comfort is a second, lower limit, as in Gipps's model of following. Safety never rests on it.
#include "lane/moves.h"
#include "lane/pack.h"
#include "lane/track_step.h"
#include "lane/traffic.h"

#define ARRIVED 0.02f       // In radii: with less room than this, a runner stops instead of creeping on.
#define MOVING_WARNING 1.5f // Seconds before a moving obstacle enters its lane from which a runner makes room for it.
#define ASIDE_LANES 2.0f    // How far to the side a moving obstacle is seen.
#define SIGHT_TIME 2.0f     // Seconds for which one look lasts, while nothing in the world moves or changes.

typedef struct watch {
    const cas_track *track;
    const runner *self;
    pace now;
    float standoff;
    float gentle;   // How hard it likes to brake,
    float time_gap; // and the seconds that it likes to keep behind others.
    float needed;   // With this much room, nothing limits the speed.
    speed_limit limit;
} watch;

// Of equal limits the later counts, so the causes are tried from the least telling to the most.
static void limit_speed(watch *guard, float speed, int32_t cause) {
    if (speed <= guard->limit.speed) {
        guard->limit.speed = speed;
        guard->limit.cause = cause;
    }
}

static float usable(const watch *guard, float room) {
    return room < ARRIVED * guard->self->def.radius ? 0.0f : room;
}

// Brakes early for a place to stop at. If it is too late for that, it brakes evenly and no harder than it must.
static void ease_within(watch *guard, float room, float delay, int32_t cause) {
    pace now = guard->now;
    if (room >= guard->needed || (guard->gentle == now.brake && delay == 0.0f)) {
        return;
    }
    float speed = delayed_safe_speed((pace){now.speed, guard->gentle, now.seconds},
                                     usable(guard, room - ARRIVED * guard->self->def.radius), delay);
    float even = stopping_distance(now.speed, maxf(room - HEADWAY * now.speed, CAS_TINY));
    limit_speed(guard, maxf(speed, now.speed - clampf(even, guard->gentle, now.brake) * now.seconds), cause);
}

static void keep_within(watch *guard, float room, int32_t cause) {
    if (room < guard->needed) {
        limit_speed(guard, safe_speed(guard->now, usable(guard, room)), cause);
    }
}

// Keeps behind something that is `clear` ahead, and is sure to go on for `credit`.
static void follow(watch *guard, float clear, float credit, float speed, int32_t cause) {
    keep_within(guard, clear + credit, cause);
    ease_within(guard, clear + stopping_distance(speed, guard->gentle), guard->time_gap, cause);
}

// The way to a gap, or FLT_MAX if that is clearly more than `needed`.
static float room_to(const watch *guard, float gap, float needed) {
    return gap * guard->track->line.least_stretch < needed ? runner_room(guard->track, guard->self, gap) : FLT_MAX;
}

static void stop_within(watch *guard, float room, int32_t cause) {
    keep_within(guard, room, cause);
    ease_within(guard, room, 0.0f, cause);
}

static void stop_before(watch *guard, float gap, int32_t cause) {
    stop_within(guard, room_to(guard, gap, guard->needed), cause);
}

// Finishes the present change before a gap, with a standoff to spare if it can. A wheeled runner that cannot, stops.
static void finish_before(watch *guard, float gap, int32_t cause) {
    pace now = guard->now;
    float left = runner_change_left(guard->track, guard->self);
    float roll_speed = guard->self->change.roll_speed;
    float spare = STANDOFF * guard->self->def.radius;
    float room = room_to(guard, gap - spare, guard->needed + roll_speed * left);
    if (room - roll_speed * left >= guard->needed) {
        return;
    }
    if (roll_speed > 0.0f && room + spare < roll_speed * left) {
        keep_within(guard, room, cause);
        return;
    }
    pace above = {maxf(now.speed - roll_speed, 0.0f), now.brake, now.seconds};
    limit_speed(guard, roll_speed + safe_speed_for(above, usable(guard, room - roll_speed * left), left), cause);
}

// Keeps behind a moving obstacle that is, or within some seconds will be, in a strip. One in the sweep of a change
// matters only until that is over. It gets no credit for its speed unless the game has said how hard it may brake.
static void watch_moving_obstacle(watch *guard, const moving_obstacle *other, const strip *lane, bool sweep) {
    const runner *self = guard->self;
    pace now = guard->now;
    float seconds =
        sweep ? runner_rolling_time(guard->track, self, runner_change_left(guard->track, self), now.speed) : FLT_MAX;
    span when = moving_obstacle_crossing(other, lane->low, lane->high);
    if (when.start > when.end || when.start > minf(seconds, MOVING_WARNING)) {
        return;
    }
    float rear = other->along.start + other->speed * when.start;
    float front = other->along.end + other->speed * when.start;
    bool passed = now.speed * when.start > front + (when.start > 0.0f ? guard->standoff : 0.0f);
    bool too_late = braked_distance(now.speed, now.brake, when.start) > 0.5f * (rear + front);
    bool gone = when.start > 0.0f && other->speed >= 0.0f && when.end * self->def.max_speed < rear;
    if (passed || too_late || gone) {
        return;
    }
    float gap = rear + minf(other->speed, 0.0f) * minf(now.speed / now.brake, seconds) - guard->standoff;
    float credit = other->along.start > 0.0f ? mover_credit(guard->track, self, other->speed) : 0.0f;
    if (!sweep || self->change.roll_speed > 0.0f) {
        follow(guard, room_to(guard, gap, guard->needed), credit, maxf(other->speed, 0.0f), CAS_CAUSE_MOVER);
    } else if (runner_room(guard->track, self, gap) + credit <
               room_needed(now.speed + HEADWAY * self->def.max_accel, now.brake)) {
        finish_before(guard, gap + STANDOFF * self->def.radius, CAS_CAUSE_MOVER);
    }
}

void cas_lane_look_at_sweep(view *seen, const cas_track *track, const runner *self, int32_t own, view_range range) {
    cas_view_begin(seen, track, self, range);
    cas_view_add_line(seen, runner_trailing(self));
    if (seen->strips[0].low != (float)self->lane) {
        cas_view_add_line(seen, (float)self->lane);
    }
    cas_view_look(seen, own);
    cas_view_finish(seen);
    for (int32_t index = 0; index < seen->strip_count && !(self->marks & MARK_CHANGING); index++) {
        cas_view_overlook(seen, index);
    }
}

// The gap to the first span in a strip that the runner's move does not clear.
static float first_wall(const runner *self, const strip *lane) {
    if (!(self->marks & MARK_CLEARING)) {
        return strip_gap(lane);
    }
    distances deep = move_clearance(&self->move);
    span cleared = {runner_gap(self, deep.from), runner_gap(self, deep.to)};
    for (const span *at = lane->spans; at < lane->spans + lane->count; at++) {
        if (at->start < cleared.start || at->end > cleared.end) {
            return at->start < cleared.start ? at->start : maxf(at->start, cleared.end);
        }
    }
    return FLT_MAX;
}

static view_range guard_range(const watch *guard, float way) {
    const cas_track *track = guard->track;
    return runner_range(track, guard->self, (way + guard->standoff) / track->line.least_stretch,
                        cas_world_top_speed(track->world) > 0.0f ? track->lane_width : 0.0f,
                        ASIDE_LANES * track->lane_width);
}

static void watch_queued_lane(watch *guard) {
    const runner *self = guard->self;
    view seen;
    cas_view_begin(&seen, guard->track, self, guard_range(guard, guard->needed));
    seen.origin = maxd(self->queued.start, self->distance);
    cas_view_add_line(&seen, (float)self->queued.lane);
    cas_view_look(&seen, -1);
    cas_view_finish(&seen);
    float start = runner_gap(self, seen.origin);
    for (moving_obstacle *other = seen.moving_obstacles; other < seen.moving_obstacles + seen.moving_count; other++) {
        other->along = (span){other->along.start + start, other->along.end + start};
        watch_moving_obstacle(guard, other, seen.strips, false);
    }
    stop_before(guard, start + strip_gap(seen.strips) - guard->standoff, CAS_CAUSE_OBSTACLE);
    limit_speed(guard, self->queued.speed, CAS_CAUSE_OBSTACLE);
}

// Looks at the runner's way. Returns the gap to the first wall in its lane, which it remembers if it can.
static float look(watch *guard, runner *self, bool remembers) {
    const cas_track *track = guard->track;
    float rolling = self->change.roll_speed * runner_change_left(track, self);
    view_range range = guard_range(guard, guard->needed + (remembers ? SIGHT_TIME * guard->now.speed : rolling) +
                                              (runner_plans(self) ? 0.0f : runner_pull_out(track, self)));
    view seen;
    cas_lane_look_at_sweep(&seen, track, self, self->marks & (MARK_CHANGING | MARK_CLEARING) ? -1 : 0, range);
    for (const moving_obstacle *other = seen.moving_obstacles; other < seen.moving_obstacles + seen.moving_count;
         other++) {
        watch_moving_obstacle(guard, other, view_lane(&seen), false);
        if (seen.strip_count > 1) {
            watch_moving_obstacle(guard, other, view_sweep(&seen), true);
        }
    }
    if (seen.strip_count > 1) {
        finish_before(guard, first_wall(self, view_sweep(&seen)), CAS_CAUSE_OBSTACLE);
    }
    float wall = first_wall(self, view_lane(&seen));
    guard->limit.nearest = seen.nearest.gap;
    runner_mark(self, MARK_INSIDE, seen.inside);
    runner_forget_sight(self);
    if (remembers && !seen.inside && seen.range.reach == range.reach && wall > 0.0f) {
        self->sight = self->distance + (double)minf(wall, seen.range.ahead);
        runner_mark(self, MARK_SEES_WALL, wall < FLT_MAX);
    }
    return wall;
}

static void watch_world(watch *guard, runner *self) {
    const cas_track *track = guard->track;
    bool remembers = track->world_history != 0 && self->position == (float)self->lane &&
                     !(self->marks & (MARK_CHANGING | MARK_OVERLOOKS));
    // A wheeled runner that has no planner to do so leaves itself the room to be ordered round.
    float pull_out = runner_plans(self) || (self->marks & MARK_CHANGING) ? 0.0f : runner_pull_out(track, self);
    float wall = runner_gap(self, self->sight);
    if (remembers && (self->marks & MARK_SEES_WALL) && wall > 0.0f) {
        guard->limit.nearest = wall;
    } else if (remembers && wall * track->line.least_stretch > guard->needed + guard->standoff + pull_out) {
        wall = FLT_MAX;
    } else {
        wall = look(guard, self, remembers);
    }
    if (self->marks & MARK_QUEUED) {
        watch_queued_lane(guard);
        wall = wall < runner_gap(self, self->queued.end) ? wall : FLT_MAX;
    }
    stop_within(guard, room_to(guard, wall - guard->standoff, guard->needed + pull_out) - pull_out, CAS_CAUSE_OBSTACLE);
}

static void watch_plan(watch *guard) {
    const runner *self = guard->self;
    float exit = runner_gap(self, self->marks & MARK_QUEUED ? self->queued.exit : self->plan.exit);
    if (self->plan.hurdle.kind != CAS_MOVE_NONE && !(self->marks & MARK_QUEUED)) {
        exit = minf(exit, runner_gap(self, self->plan.hurdle.line));
    }
    stop_before(guard, exit, CAS_CAUSE_OBSTACLE);
    if (self->change.roll_speed > 0.0f) {
        finish_before(guard, exit, CAS_CAUSE_OBSTACLE);
    }
}

static void watch_runners(watch *guard, const body *own) {
    const cas_track *track = guard->track;
    float standoff = STANDOFF * own->radius;
    float range =
        (guard->needed + standoff + own->spine) / track->line.least_stretch + own->length + track->longest_body;
    pack_walk walk = walk_from(track, own, 1);
    while (walk_on(track, &walk, range)) {
        const body *other = walk.at;
        bool leads = shares_way(track, own, other);
        if (!leads && other->asks != own->lane) {
            continue;
        }
        // A runner lets another in only if it can stop wholly behind it: two that stop side by side lock each other up.
        float clear = way_between(track, own, other, walk.gap);
        float credit = clear < 0.0f ? 0.0f : leader_credit(track, other, own->brake);
        if (leads || clear + credit >= own->stop) {
            follow(guard, clear - standoff, credit, other->speed, CAS_CAUSE_CHARACTER);
        }
        if (guard->limit.speed == 0.0f) {
            return;
        }
    }
}

// The speed that the runner would take up in this step on an empty road, and where it must stop for a light.
static road_rules read_road(const cas_track *track, const body *own, float seconds) {
    const runner *self = &track->runners[own->index];
    float fastest = self->speed + self->def.max_accel * seconds;
    float lead = fastest * seconds;
    road_rules rules =
        cas_lane_read_rules(track, self, own->stop, room_needed(fastest, runner_gentle_brake(self)) + lead, lead);
    float wanted = minf(runner_wanted_speed(self) * rules.scale, CAS_MAX_LENGTH);
    // One that is paused or stuck in mud slows down in comfort.
    wanted = self->def.comfort_brake > 0.0f ? maxf(wanted, self->speed - runner_comfort(self) * seconds) : wanted;
    if (self->marks & MARK_BOOKED) {
        wanted = self->marks & MARK_CLEARING ? self->move.speed : minf(wanted, self->move.speed);
    }
    wanted = minf(wanted, fastest);
    float allowed = cas_lane_corner_speed(track, self, lead, minf(wanted, rules.speed));
    rules.speed = allowed;
    rules.slowed = allowed < wanted || rules.scale < 1.0f;
    return rules;
}

speed_limit cas_lane_guard(const cas_track *track, const body *own, float seconds) {
    runner *self = &track->runners[own->index];
    road_rules rules = read_road(track, own, seconds);
    float fastest = maxf(rules.speed, self->speed);
    bool committed = self->marks & MARK_CLEARING;
    watch guard = {.track = track,
                   .self = self,
                   .now = {self->speed, self->def.max_brake, seconds},
                   .standoff = runner_standoff(track, self),
                   .gentle = committed ? self->def.max_brake : runner_gentle_brake(self),
                   .time_gap = committed ? 0.0f : self->def.time_gap,
                   .limit = {rules.speed, CAS_CAUSE_NONE, FLT_MAX, rules.slowed, rules.near_pickup}};
    guard.needed = fastest * (maxf(seconds, HEADWAY) + guard.time_gap) + stopping_distance(fastest, guard.gentle) +
                   2.0f * ARRIVED * self->def.radius;
    if (own->ease < rules.speed) {
        limit_speed(&guard, maxf(own->ease, self->speed - runner_comfort(self) * seconds), CAS_CAUSE_CHARACTER);
    }
    stop_within(&guard, rules.stop_room, CAS_CAUSE_ORDER);
    watch_plan(&guard);
    watch_world(&guard, self);
    watch_runners(&guard, own);
    return guard.limit;
}
