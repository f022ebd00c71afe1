// The pack: every runner's body, in order along the track, so that neighbours are found by walking from a rank.
#ifndef CAS_LANE_PACK_H
#define CAS_LANE_PACK_H

#include "lane/track.h"

// Visits the bodies ahead of one (direction 1) or behind it (-1), nearest first, round the lap if there is one.
typedef struct pack_walk {
    const body *at;
    float gap; // Between the centres; never negative.
    int32_t direction;
    int32_t rank;
    int32_t left;
    double from;
} pack_walk;

static inline pack_walk walk_from(const cas_track *track, const body *own, int32_t direction) {
    return (pack_walk){.direction = direction,
                       .rank = (int32_t)(own - track->bodies),
                       .left = track->slots.live - 1,
                       .from = own->place};
}

// Moves to the next body, unless there is none within `range`.
static inline bool walk_on(const cas_track *track, pack_walk *walk, float range) {
    walk->rank += walk->direction;
    if (walk->rank < 0 || walk->rank >= track->slots.live) {
        walk->rank -= walk->direction * track->slots.live;
        walk->from -= (double)walk->direction * track->line.length;
        walk->left = track->line.closed ? walk->left : 0;
    }
    if (walk->left-- <= 0) {
        return false;
    }
    walk->at = &track->bodies[walk->rank];
    walk->gap = (float)fabs(walk->at->place - walk->from);
    return walk->gap <= range;
}

static inline bool claim_overlaps(const body *other, float low, float high) {
    return other->low < high && other->high > low;
}

// Claims the lanes from a body's place to `lane`.
static inline void body_claim(body *own, int32_t lane) {
    own->lane = lane;
    own->low = minf(own->position, (float)lane) - own->width;
    own->high = maxf(own->position, (float)lane) + own->width;
}

// How far a leader is sure to go on, as its follower may count it. The leader is taken to brake at least as hard as
// the follower can, so that the two are never closer on the way than at the start or at the end.
static inline float leader_credit(const cas_track *track, const body *leader, float follower_brake) {
    float share = track->line.least_stretch / track->line.most_stretch;
    return leader->trusted ? stopping_distance(share * leader->speed, maxf(share * leader->brake, follower_brake))
                           : 0.0f;
}

// The way that a follower has to stop in behind a leader who is `gap` ahead. It is negative if they are side by side.
static inline float room_behind(const cas_track *track, const body *follower, const body *leader, float gap) {
    float clear = gap - follower->length - leader->length;
    if (clear < 0.0f) {
        return clear;
    }
    return runner_room(track, &track->runners[follower->index], follower->lane, clear) +
           leader_credit(track, leader, follower->brake);
}

// Brings the bodies up to date, if they are not.
void cas_pack_refresh(cas_track *track);

// The body of a runner, in a pack that is up to date.
body *cas_pack_find(const cas_track *track, int32_t index);

#endif
