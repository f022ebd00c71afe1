// The classic rule, from Hamanako and Sucipto, "Implementation of Collision Avoidance System Algorithm in NPC Game 3D".
//
// It keeps the faults that the paper found. A ray does not see a body that it starts inside, and a runner in an outer
// lane jumps inwards without looking.
#include "lane/pack.h"
#include "lane/track_step.h"

#define ALL_RAYS (CAS_RAY_LEFT | CAS_RAY_CENTER | CAS_RAY_RIGHT)

static int32_t next_lane_of(int32_t lane, int32_t lane_count, uint32_t hits) {
    if (!(hits & CAS_RAY_CENTER) || lane_count == 1) {
        return lane;
    }
    if (lane == 0 || lane == lane_count - 1) {
        return lane == 0 ? lane + 1 : lane - 1;
    }
    if (!(hits & CAS_RAY_RIGHT)) {
        return lane + 1;
    }
    return hits & CAS_RAY_LEFT ? lane : lane - 1;
}

cas_status cas_lane_classic_rule(int32_t lane, int32_t lane_count, uint32_t hits, int32_t *next_lane) {
    if (!next_lane) {
        return CAS_ERROR_NULL;
    }
    if (lane_count > CAS_MAX_LANES) {
        return CAS_ERROR_LIMIT;
    }
    if (lane < 0 || lane >= lane_count || hits & ~(uint32_t)ALL_RAYS) {
        return CAS_ERROR_RANGE;
    }
    *next_lane = next_lane_of(lane, lane_count, hits);
    return CAS_OK;
}

// The gap at which a ray along a strip enters a collider.
static float first_collider(const view *seen, const strip *lane) {
    float gap = FLT_MAX;
    for (int32_t index = lane->count - 1; index >= 0 && lane->spans[index].start > 0.0f; index--) {
        gap = lane->spans[index].start;
    }
    for (const moving_obstacle *other = seen->moving_obstacles; other < seen->moving_obstacles + seen->moving_count;
         other++) {
        if (other->along.start > 0.0f && other->low <= lane->low && other->high >= lane->low) {
            gap = minf(gap, other->along.start);
        }
    }
    return gap;
}

static void cast_rays(const cas_track *track, const runner *self, const body *own, float *gaps) {
    float range = self->def.classic_range;
    int32_t first = maxi(self->lane - 1, 0);
    int32_t last = mini(self->lane + 1, track->lane_count - 1);
    view seen;
    view_begin(&seen, track, self, (view_range){.ahead = range});
    for (int32_t lane = first; lane <= last; lane++) {
        cas_view_add_line(&seen, (float)lane);
    }
    cas_view_look(&seen, -1);
    cas_view_finish(&seen);
    gaps[0] = gaps[2] = FLT_MAX;
    for (int32_t lane = first; lane <= last; lane++) {
        gaps[lane - self->lane + 1] = first_collider(&seen, &seen.strips[2 * (lane - first)]);
    }
    pack_walk walk = walk_from(track, own, 1);
    while (walk_on(track, &walk, range + track->longest_body)) {
        float gap = walk.gap - maxf(walk.at->radius, walk.at->spine);
        for (int32_t lane = first; lane <= last && gap > 0.0f && gap <= range; lane++) {
            if (fabsf(walk.at->position - (float)lane) * track->lane_width <= walk.at->radius) {
                gaps[lane - self->lane + 1] = minf(gaps[lane - self->lane + 1], gap);
            }
        }
    }
}

void cas_lane_follow_classic_rule(const cas_track *track, const body *own) {
    runner *self = &track->runners[own->index];
    float *gaps = self->rays;
    cast_rays(track, self, own, gaps);
    uint32_t hits = (gaps[0] < FLT_MAX ? CAS_RAY_LEFT : 0u) | (gaps[1] < FLT_MAX ? CAS_RAY_CENTER : 0u) |
                    (gaps[2] < FLT_MAX ? CAS_RAY_RIGHT : 0u);
    int32_t lane = next_lane_of(self->lane, track->lane_count, hits);
    if (lane != self->lane) {
        self->side = lane - self->lane;
        self->lane = self->plan.lane = lane;
        gaps[0] = gaps[1] = gaps[2] = FLT_MAX;
        self->change_cause = CAS_CAUSE_OBSTACLE;
        self->marks |= MARK_CHANGING;
        self->events |= 1u << CAS_RUNNER_EVENT_CHANGE_BEGUN;
    }
}
