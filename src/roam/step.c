// A crowd's step: each agent thinks if it is due to, and then drives, is guarded and moves.
#include "roam/pilot.h"

#define MAX_STEP_SECONDS 3600.0f
#define CACHE_LINE 64
#define FETCH_AHEAD 4 // In agents.

typedef struct step_job {
    cas_crowd *crowd;
    float seconds;
    bool rationed; // Thoughts are granted from the budget of casts, and not taken when they are due.
} step_job;

static bool is_due(const agent *self, float seconds) {
    return has_mark(self, MARK_THINK) || self->timers.think < seconds;
}

// Grants thoughts in turn while the budget lasts, taking each to cost what that agent's last did. Those who must wait
// keep to their last wish, and the guard still keeps them safe.
static void ration_thoughts(cas_crowd *crowd, float seconds) {
    int32_t count = crowd->slots.count;
    int32_t first = crowd->turns.think % count;
    int32_t left = maxi(crowd->def.cast_budget / 2, 1);
    for (int32_t i = 0; i < count; i++) {
        int32_t index = (first + i) % count;
        const agent *self = &crowd->agents[index];
        bool granted = slot_in_use(&crowd->slots, index) && is_due(self, seconds) && left > 0;
        crowd->events[index] = granted;
        if (granted) {
            left -= maxi(self->casts, 2 * FAN_LANES);
            crowd->turns.think = index + 1;
        }
    }
}

static void step_agent(const step_job *job, const body *me) {
    cas_crowd *crowd = job->crowd;
    agent *self = &crowd->agents[me->index];
    uint8_t activity = self->activity;
    bool was_unsafe = has_mark(self, MARK_UNSAFE);

    if (job->rationed ? crowd->events[me->index] : is_due(self, job->seconds)) {
        cas_think(crowd, self, me, job->seconds);
    }
    self->timers.think = flush_tiny(maxf(self->timers.think - job->seconds, 0.0f));

    command order = cas_drive(self, job->seconds);
    if (!has_flag(self, CAS_AGENT_NO_GUARD)) {
        order = cas_guard(crowd, self, me, order, job->seconds);
    }
    cas_move(crowd, self, order, job->seconds);

    uint32_t events = cas_check_progress(self, job->seconds);
    events |= (uint32_t)(self->activity != activity) << CAS_AGENT_EVENT_ACTIVITY;
    events |= (uint32_t)(has_mark(self, MARK_UNSAFE) && !was_unsafe) << CAS_AGENT_EVENT_UNSAFE;
    crowd->events[me->index] = (uint8_t)events;
    crowd->waiting[me->index] = queue_mark(self);
}

static inline void fetch_agent(const agent *self) {
#if defined(__GNUC__)
    for (size_t offset = 0; offset < offsetof(agent, errand) + CACHE_LINE; offset += CACHE_LINE) {
        __builtin_prefetch((const char *)self + offset, 1);
    }
#else
    (void)self;
#endif
}

// Agents go in the grid's order, so that neighbours and colliders are still in the cache from the one before.
static void step_range(void *context, int32_t task) {
    const step_job *job = context;
    const neighbor_grid *grid = &job->crowd->grid;
    index_range range = task_range(grid->count, task);
    for (int32_t i = range.first; i < range.end; i++) {
        if (i + FETCH_AHEAD < range.end) {
            fetch_agent(&job->crowd->agents[grid->bodies[i + FETCH_AHEAD].index]);
        }
        step_agent(job, &grid->bodies[i]);
    }
}

cas_status cas_crowd_step(cas_crowd *crowd, float seconds) {
    CAS_TRY(crowd ? check_range(seconds, 0.0f, MAX_STEP_SECONDS) : CAS_ERROR_NULL);
    if (seconds < CAS_TINY || crowd->slots.live == 0) {
        return CAS_OK;
    }
    step_job job = {crowd, seconds, cas_world_has_cast(crowd->world)};
    cas_grid_build(crowd);
    if (job.rationed) {
        ration_thoughts(crowd, seconds);
    }

    int32_t tasks = task_count(crowd->grid.count);
    if (job.rationed && !cas_world_casts_on_any_thread(crowd->world)) {
        for (int32_t task = 0; task < tasks; task++) {
            step_range(&job, task);
        }
    } else {
        cas_run_tasks(crowd->host, step_range, &job, tasks);
    }
    cas_detour_serve(crowd);
    return CAS_OK;
}
