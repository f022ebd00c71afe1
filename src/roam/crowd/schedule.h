// When an agent makes its decisions. That is ten times a second, or more for a quick vehicle, and up to five times less
// often while its way is free.
#ifndef CAS_ROAM_SCHEDULE_H
#define CAS_ROAM_SCHEDULE_H

#include "mlp/brain.h"

#include <cas/roam.h>

#define MIN_DECISION_PERIOD 0.01f
#define MAX_DECISION_PERIOD 0.1f
#define MAX_STEP_SECONDS 3600.0f

typedef struct decision_rate {
    float distance;     // Radii at top speed from one decision to the next, within the seconds above.
    float most_periods; // That it waits while its way is free.
} decision_rate;

typedef struct schedule_state {
    float timer;    // Seconds until the next one,
    float elapsed;  // and since the last.
    uint32_t draws; // Random choices so far.
    uint16_t casts; // Requests to the host in the last one.
    bool urgent;    // It must decide in the next step, whatever its timer says.
    bool put_down;  // It has been added or teleported since the last one.
} schedule_state;

// Between decisions an agent relies on the guard, and on a brain that has learnt to choose a course that lasts. Brains
// with the inputs of release 1.0, the reflex among them, were made to decide more often.
static inline decision_rate decision_rate_of(const cas_agent_def *def) {
    bool lasts = !(def->flags & (CAS_AGENT_NO_GUARD | CAS_AGENT_NO_BRAIN)) &&
                 (!def->brain || cas_brain_def_of(def->brain)->inputs == CAS_INPUTS_DIRECTIONS);
    return lasts ? (decision_rate){1.0f, 5.0f} : (decision_rate){0.35f, 2.0f};
}

// The usual seconds between decisions.
static inline float decision_period(const cas_agent_def *def) {
    return clampf(decision_rate_of(def).distance * def->radius / maxf(def->max_speed, CAS_TINY), MIN_DECISION_PERIOD,
                  MAX_DECISION_PERIOD);
}

static inline bool is_due(const schedule_state *schedule, float step_seconds) {
    return schedule->urgent | (schedule->timer < step_seconds);
}

static inline void pass_time(schedule_state *schedule, float step_seconds) {
    schedule->timer = flush_tiny(maxf(schedule->timer - step_seconds, 0.0f));
    schedule->elapsed = minf(schedule->elapsed + step_seconds, MAX_STEP_SECONDS);
}

// After a decision, which holds for at least `free_distance`. An extra one leaves the timer alone, so that agents stay
// spread over the steps, unless it has found less room than the last.
static inline void schedule_next(schedule_state *schedule, const cas_agent_def *def, float free_distance,
                                 float step_seconds) {
    float period = decision_period(def);
    float longest = decision_rate_of(def).most_periods * period;
    float wait = clampf(free_distance / maxf(def->max_speed, CAS_TINY), period, longest);
    schedule->timer = schedule->timer < step_seconds ? schedule->timer + wait : minf(schedule->timer, wait);
    schedule->elapsed = 0.0f;
    schedule->urgent = false;
    schedule->put_down = false;
}

// Ends a long wait within the usual period. Agents that are told so together still decide in different steps.
static inline void decide_soon(schedule_state *schedule, const cas_agent_def *def) {
    schedule->timer /= schedule->timer > decision_period(def) ? decision_rate_of(def).most_periods : 1.0f;
}

#endif
