// Telling the game when a runner touches something.
#include "lane/pack.h"
#include "lane/track_step.h"

static bool touches_runner(const cas_track *track, const body *own, int32_t direction) {
    pack_walk walk = walk_from(track, own, direction);
    while (walk_on(track, &walk, own->length + track->longest_body)) {
        const body *other = walk.at;
        float reach = CONTACT_DEPTH * (own->radius + other->radius);
        float aside = (own->position - other->position) * track->lane_width;
        if (fabsf(aside) >= reach) {
            continue;
        }
        float ahead = cas_line_shortest_way(&track->line, direction > 0 ? own->place : other->place, walk.gap,
                                            lane_offset(track, own->position), lane_offset(track, own->position));
        if (v2_length((vec2){ahead, aside}) < reach) {
            return true;
        }
    }
    return false;
}

static sighting touched_collider(const cas_track *track, const runner *self, float position, float way, float seconds) {
    view seen;
    cas_view_begin(
        &seen, track, self,
        (view_range){.ahead = maxf(way, SKIN * self->def.radius), .reach = CONTACT_DEPTH * self->def.radius});
    cas_view_add_line(&seen, position);
    cas_view_look(&seen, -1);
    bool touches = seen.nearest.gap <= maxf(way - seen.nearest.speed * seconds, 0.0f);
    return touches ? seen.nearest : (sighting){.cause = CAS_CAUSE_NONE};
}

void cas_lane_feel(const cas_track *track, const body *own, float position, float way, float seconds,
                   bool near_collider) {
    runner *self = &track->runners[own->index];
    sighting felt =
        near_collider ? touched_collider(track, self, position, way, seconds) : (sighting){.cause = CAS_CAUSE_NONE};
    if (felt.cause == CAS_CAUSE_NONE && (touches_runner(track, own, 1) || touches_runner(track, own, -1))) {
        felt.cause = CAS_CAUSE_CHARACTER;
    }
    bool same =
        (self->marks & MARK_TOUCHING) && felt.cause == self->hit_cause && felt.collider.index == self->hit.index;
    if (felt.cause != CAS_CAUSE_NONE && !same) {
        self->events |= 1u << CAS_RUNNER_EVENT_HIT;
        self->hit_cause = felt.cause;
        self->hit = felt.collider;
    }
    runner_mark(self, MARK_TOUCHING, felt.cause != CAS_CAUSE_NONE);
}
