// The stages of a step.
//
// Each reads the bodies, which hold every runner as it was when the step began, and writes only to its own runner. So
// runners can be stepped on any threads. Only the granting of lane changes is done one runner after another.
#ifndef CAS_LANE_TRACK_STEP_H
#define CAS_LANE_TRACK_STEP_H

#include "lane/runner_view.h"

// What the guard allows.
typedef struct speed_limit {
    float speed;
    int32_t cause;
    float nearest; // The gap to the nearest collider in the runner's way, or FLT_MAX.
} speed_limit;

// runner_plan.c: makes a new plan. Returns the number of casts that the game answered for it.
int32_t cas_lane_plan(const cas_track *track, const body *own);

// change.c: counts down the plan, and marks the body as ready if its change is due and clear of the world.
void cas_lane_propose_change(const cas_track *track, body *own, float seconds);

// change.c: begins the change of a body that is ready, unless another runner is in the way.
void cas_lane_grant_change(cas_track *track, body *own);

// runner_guard.c: the highest speed at the end of this step from which braking is still safe.
speed_limit cas_lane_guard(const cas_track *track, const body *own, float seconds);

// runner_guard.c: looks at what a runner sweeps on its way to a lane. The last strip is that lane, and the one before
// it, if there is one, is the sweep.
void cas_lane_look_at_sweep(view *seen, const cas_track *track, const runner *self, int32_t lane, view_range range);

// classic_rule.c: casts the three rays and makes the jump.
void cas_lane_follow_classic_rule(const cas_track *track, const body *own);

// contact.c: reports what the runner touches, or will touch over the `way` that it goes at `position`.
void cas_lane_feel(const cas_track *track, const body *own, float position, float way, float seconds,
                   bool near_collider);

#endif
