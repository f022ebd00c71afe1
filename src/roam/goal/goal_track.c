// The velocity of a goal that comes without one, from the points that the game gives one after another.
#include "roam/goal/goal.h"

#define LONGEST_INTERVAL 0.3f // In seconds. Points that are given less often say nothing of a velocity,
#define FASTEST 4.0f          // nor do those that jump at this many times the agent's top speed.
#define SMOOTHING 0.2f        // In seconds.

void cas_goal_track(goal_state *goal, const cas_agent_def *def, vec2 point, vec2 drift) {
    goal_track *track = &goal->track;
    vec2 moved = v2_sub(point, track->last);
    if (track->expiry == 0.0f) {
        goal->velocity = (vec2){0.0f, 0.0f};
    }
    if (track->age == 0.0f || v2_equal(moved, (vec2){0.0f, 0.0f})) {
        return;
    }
    moved = v2_step(moved, drift, -track->age);
    if (track->age > LONGEST_INTERVAL || v2_length(moved) >= FASTEST * def->max_speed * track->age) {
        stop_tracking(goal);
    } else {
        vec2 change = v2_sub(v2_scale(moved, 1.0f / track->age), goal->velocity);
        float share = track->expiry > 0.0f ? minf(track->age / SMOOTHING, 1.0f) : 0.0f; // One move is only a new order.
        goal->velocity = v2_flush(v2_step(goal->velocity, change, share));
        track->expiry = 2.5f * track->age;
    }
    track->last = point;
    track->age = 0.0f;
}

void cas_goal_age(goal_state *goal, float seconds) {
    goal_track *track = &goal->track;
    track->age = minf(track->age + seconds, CAS_MAX_LENGTH);
    if (track->expiry > 0.0f && track->age > track->expiry) {
        stop_tracking(goal);
    }
}
