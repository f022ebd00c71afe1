// The guard, which makes contact impossible.
//
// Its invariant: a runner that brakes fully from now on, and finishes any change that it has begun, touches nothing.
// Each step either proves that again for a new speed, or brakes fully and so keeps to the course that was proved last.
// Of two runners whose claims share a lane, the one behind keeps the distance.
#include "lane/pack.h"
#include "lane/track_step.h"
#include "lane/traffic.h"

#define ARRIVED 0.02f       // In radii: with less room than this, a runner stops instead of creeping on.
#define MOVING_WARNING 1.5f // Seconds before a moving obstacle enters its lane from which a runner makes room for it.
#define ASIDE_LANES 2.0f    // How far to the side a moving obstacle is seen.

typedef struct watch {
    const cas_track *track;
    const runner *self;
    pace now;
    float standoff;
    float needed; // With this much room, nothing limits the speed.
    speed_limit limit;
} watch;

// Limits the speed so that the runner keeps within `room` for some seconds, or for ever if that is FLT_MAX.
static void keep_within(watch *guard, float room, float seconds, int32_t cause) {
    if (room >= guard->needed) {
        return;
    }
    room = room < ARRIVED * guard->self->def.radius ? 0.0f : room;
    float speed = seconds < FLT_MAX ? safe_speed_for(guard->now, room, seconds) : safe_speed(guard->now, room);
    // Of equal limits the later counts, so the causes are tried from the least telling to the most.
    if (speed <= guard->limit.speed) {
        guard->limit.speed = speed;
        guard->limit.cause = cause;
    }
}

static void keep_before(watch *guard, float gap, float standoff, float seconds, int32_t cause) {
    if ((gap - standoff) * guard->track->line.least_stretch < guard->needed + standoff) {
        keep_within(guard, runner_room(guard->track, guard->self, guard->self->lane, gap - standoff), seconds, cause);
    }
}

// Keeps behind a moving obstacle that is, or within some seconds will be, between two lanes. It gets no credit for its
// speed, since it may stop at once.
static void watch_moving_obstacle(watch *guard, const moving_obstacle *other, float low, float high, float seconds) {
    span when = moving_obstacle_crossing(other, low, high);
    if (when.start > when.end || when.start > minf(seconds, MOVING_WARNING)) {
        return;
    }
    pace now = guard->now;
    float rear = other->along.start + other->speed * when.start;
    float front = other->along.end + other->speed * when.start;
    bool passed = now.speed * when.start > front + (when.start > 0.0f ? guard->standoff : 0.0f);
    bool too_late = braked_distance(now.speed, now.brake, when.start) > 0.5f * (rear + front);
    bool gone = when.start > 0.0f && other->speed >= 0.0f && when.end * guard->self->def.max_speed < rear;
    if (!passed && !too_late && !gone) {
        float approach = minf(other->speed, 0.0f) * minf(now.speed / now.brake, seconds);
        keep_before(guard, rear + approach, guard->standoff, seconds, CAS_CAUSE_MOVER);
    }
}

void cas_lane_look_at_sweep(view *seen, const cas_track *track, const runner *self, int32_t lane, view_range range) {
    cas_view_begin(seen, track, self, range);
    cas_view_add_line(seen, self->position);
    if (self->position != (float)lane) {
        cas_view_add_line(seen, (float)lane);
    }
    cas_view_look(seen, self->marks & MARK_CHANGING ? -1 : 0);
    cas_view_finish(seen);
    for (int32_t index = 0; index < seen->strip_count && lane == self->lane && !(self->marks & MARK_CHANGING);
         index++) {
        cas_view_overlook(seen, index);
    }
}

static bool watch_world(watch *guard) {
    const cas_track *track = guard->track;
    const runner *self = guard->self;
    bool any_move = cas_world_top_speed(track->world) > 0.0f;
    view seen;
    cas_lane_look_at_sweep(&seen, track, self, self->lane,
                           (view_range){(guard->needed + guard->standoff) / track->line.least_stretch,
                                        any_move ? track->lane_width : 0.0f, ASIDE_LANES * track->lane_width,
                                        runner_reach(self)});
    const strip *lane = &seen.strips[seen.strip_count - 1];
    float left = runner_change_left(track, self);
    for (const moving_obstacle *other = seen.moving_obstacles; other < seen.moving_obstacles + seen.moving_count;
         other++) {
        watch_moving_obstacle(guard, other, lane->low, lane->high, FLT_MAX);
        if (seen.strip_count > 1) {
            watch_moving_obstacle(guard, other, lane[-1].low, lane[-1].high, left);
        }
    }
    keep_before(guard, strip_gap(lane), guard->standoff, FLT_MAX, CAS_CAUSE_OBSTACLE);
    if (seen.strip_count > 1) {
        keep_before(guard, strip_gap(lane - 1), STANDOFF * self->def.radius, left, CAS_CAUSE_OBSTACLE);
    }
    guard->limit.nearest = seen.nearest.gap;
    return seen.inside;
}

static void watch_runners(watch *guard, const body *own) {
    const cas_track *track = guard->track;
    float standoff = STANDOFF * own->radius;
    float range = (guard->needed + standoff) / track->line.least_stretch + own->length + track->longest_body;
    pack_walk walk = walk_from(track, own, 1);
    while (walk_on(track, &walk, range)) {
        const body *other = walk.at;
        bool leads = claim_overlaps(other, own->low, own->high);
        if (!leads && other->asks != own->lane) {
            continue;
        }
        // A runner lets another in only if it can stop wholly behind it: two that stop side by side lock each other up.
        float room = room_behind(track, own, other, walk.gap);
        if (leads || room >= stopping_distance(own->speed, own->brake)) {
            keep_within(guard, room - standoff, FLT_MAX, CAS_CAUSE_CHARACTER);
        }
        if (guard->limit.speed == 0.0f) {
            return;
        }
    }
}

speed_limit cas_lane_guard(const cas_track *track, const body *own, float seconds) {
    runner *self = &track->runners[own->index];
    float wanted = minf(runner_wanted_speed(self), self->speed + self->def.max_accel * seconds);
    float fastest = maxf(wanted, self->speed);
    watch guard = {.track = track,
                   .self = self,
                   .now = {self->speed, self->def.max_brake, seconds},
                   .standoff = runner_standoff(track, self),
                   .needed = fastest * maxf(seconds, HEADWAY) + stopping_distance(fastest, self->def.max_brake) +
                             ARRIVED * self->def.radius,
                   .limit = {wanted, CAS_CAUSE_NONE, FLT_MAX}};
    if (own->ease < wanted) {
        guard.limit = (speed_limit){own->ease, CAS_CAUSE_CHARACTER, FLT_MAX};
    }
    keep_before(&guard, (float)(self->plan.exit - self->distance), 0.0f, FLT_MAX, CAS_CAUSE_OBSTACLE);
    runner_mark(self, MARK_INSIDE, watch_world(&guard));
    watch_runners(&guard, own);
    return guard.limit;
}
