// Beginning a lane change. A change is always finished once begun, so the whole of it must be safe beforehand: the
// guard's invariant must hold with the wider claim, for the runner and for everyone whom that claim puts behind it.
#include "lane/pack.h"
#include "lane/track_step.h"
#include "lane/traffic.h"

#define REAR_WARNING 1.0f       // Seconds after a change within which a moving obstacle must not catch up.
#define EASE_SHARE 0.7f         // Of another runner's speed: what a runner slows to so as to fall in behind it.
#define LONGEST_HESITATION 1.0f // Seconds, at skill 0.
#define ORDER_HOLD 1.0f         // Seconds before a runner undoes a change that the game ordered.

// Whether a moving obstacle rules out the change. One already in the runner's lane counts only if it lies ahead.
static bool moving_obstacle_is_in_way(const view *seen, const moving_obstacle *other, float seconds) {
    const runner *self = seen->self;
    const strip *sweep = &seen->strips[1];
    const strip *lane = &seen->strips[2];
    span in_lane = moving_obstacle_crossing(other, lane->low, lane->high);
    span in_sweep = moving_obstacle_crossing(other, sweep->low, sweep->high);
    if (in_sweep.start > minf(in_sweep.end, seconds)) {
        return false;
    }
    bool meets_in_lane = in_lane.start <= minf(in_lane.end, seconds + REAR_WARNING);
    if (other->along.start > 0.0f) {
        float time = meets_in_lane ? seconds + self->speed / self->def.max_brake : seconds;
        float room = other->along.start + minf(other->speed, 0.0f) * time;
        return braked_distance(self->speed, self->def.max_brake, time) > room;
    }
    if (other->low <= self->position && other->high >= self->position && !meets_in_lane) {
        return false;
    }
    float closing = maxf(other->speed - self->speed, 0.0f);
    return other->along.end + closing * (seconds + (meets_in_lane ? REAR_WARNING : 0.0f)) >= 0.0f;
}

static bool world_allows(const cas_track *track, const runner *self, int32_t lane) {
    float seconds = fabsf((float)lane - self->position) * runner_change_time(track, self) + HEADWAY;
    float stop = stopping_distance(self->speed, self->def.max_brake);
    float warning = moving_obstacle_top_speed(track, self) * (seconds + REAR_WARNING);
    view seen;
    cas_lane_look_at_sweep(&seen, track, self, lane,
                           (view_range){stop / track->line.least_stretch + self->def.radius + warning, warning,
                                        track->lane_width, runner_reach(self)});
    for (const moving_obstacle *other = seen.moving_obstacles; other < seen.moving_obstacles + seen.moving_count;
         other++) {
        if (moving_obstacle_is_in_way(&seen, other, seconds)) {
            return false;
        }
    }
    float sweep_room = runner_room(track, self, lane, minf(strip_gap(&seen.strips[1]), seen.range.ahead));
    float lane_room = runner_room(track, self, lane, minf(strip_gap(&seen.strips[2]), seen.range.ahead));
    return sweep_room > braked_distance(self->speed, self->def.max_brake, seconds) && lane_room > stop;
}

// The first runner that rules out the claim `wide`, or null. Where two already could not keep apart, it is no worse.
static const body *runner_in_way(const cas_track *track, const body *own, const body *wide) {
    float stop = stopping_distance(own->speed, own->brake);
    pack_walk walk = walk_from(track, own, 1);
    while (walk_on(track, &walk, track->longest_stop)) {
        const body *other = walk.at;
        if (claim_overlaps(other, wide->low, wide->high) && room_behind(track, wide, other, walk.gap) < stop &&
            (!claim_overlaps(other, own->low, own->high) || room_behind(track, own, other, walk.gap) >= stop)) {
            return other;
        }
    }
    walk = walk_from(track, own, -1);
    while (walk_on(track, &walk, track->longest_stop)) {
        const body *other = walk.at;
        if (claim_overlaps(other, wide->low, wide->high) && !claim_overlaps(other, own->low, own->high) &&
            room_behind(track, other, wide, walk.gap) <
                stopping_distance(other->speed, other->brake) + 0.5f * HEADWAY * other->speed) {
            return other;
        }
    }
    return NULL;
}

// Begins a change and returns null, or returns the runner that is in its way.
static const body *try_to_begin(cas_track *track, body *own, int32_t lane) {
    body wide = *own;
    body_claim(&wide, lane);
    const body *other = runner_in_way(track, own, &wide);
    if (!other) {
        runner *self = &track->runners[own->index];
        *own = wide;
        own->asks = CAS_ANY_LANE;
        self->side = lane - self->lane;
        runner_take_lane(self, lane);
        runner_mark(self, MARK_CHANGING, true);
    }
    return other;
}

void cas_lane_propose_change(const cas_track *track, body *own, float seconds) {
    runner *self = &track->runners[own->index];
    lane_plan *plan = &self->plan;
    if (plan->lane == self->lane || (self->marks & MARK_CHANGING)) {
        return;
    }
    bool settled = self->settle == 0.0f || plan->lane - self->lane == self->side;
    if (plan->wait > 0.0f || !settled || (self->distance < plan->start && !(self->marks & MARK_GIVES_WAY))) {
        return;
    }
    if (self->hesitated < LONGEST_HESITATION * sqrtf(maxf(self->challenge - self->def.skill, 0.0f))) {
        self->hesitated += seconds;
        return;
    }
    float room = runner_room(track, self, plan->lane, (float)mind(plan->next_exit - self->distance, MAX_DISTANCE)) +
                 LEAST_WINDOW * self->def.radius;
    own->ready = stopping_distance(self->speed, self->def.max_brake) <= room && world_allows(track, self, plan->lane);
}

void cas_lane_grant_change(cas_track *track, body *own) {
    runner *self = &track->runners[own->index];
    const body *other = try_to_begin(track, own, self->plan.lane);
    if (!other) {
        self->plan.exit = self->plan.next_exit;
        self->settle = SETTLE_TIME;
        self->change_cause = self->plan.cause;
        self->events |= 1u << CAS_RUNNER_EVENT_CHANGE_BEGUN;
    } else if ((self->marks & MARK_GIVES_WAY) && other->ease == FLT_MAX) {
        own->ease = EASE_SHARE * other->speed;
    }
}

cas_status cas_runner_change_lane(cas_track *track, cas_runner_id id, int32_t lane, int32_t *accepted) {
    CAS_TRY(accepted ? cas_track_check_runner(track, id) : CAS_ERROR_NULL);
    runner *self = &track->runners[id.index];
    if (lane < 0 || lane >= track->lane_count) {
        return CAS_ERROR_RANGE;
    }
    if (lane != self->lane - 1 && lane != self->lane + 1) {
        return CAS_ERROR_MISMATCH;
    }
    cas_pack_refresh(track);
    *accepted = !(self->marks & MARK_CHANGING) && world_allows(track, self, lane) &&
                !try_to_begin(track, cas_pack_find(track, (int32_t)id.index), lane);
    if (*accepted) {
        runner_forget_plan(self);
        runner_mark(self, MARK_ORDERED, true);
        self->settle = ORDER_HOLD;
        self->change_cause = CAS_CAUSE_ORDER;
    }
    return CAS_OK;
}
