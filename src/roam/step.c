// A crowd's step: each agent thinks if it is due to, and then drives, is guarded and moves.
#include "roam/pilot.h"

#define MAX_STEP_SECONDS 3600.0f

typedef struct step_job {
    cas_crowd *crowd;
    float seconds;
    index_range deferred; // Those who may not think in this step. It wraps round if it ends before it begins.
} step_job;

static bool is_due(const agent *self, float seconds) {
    return has_mark(self, MARK_THINK) | (self->timers.think < seconds);
}

// Grants thoughts in turn while the budget lasts, taking each to cost what that agent's last did. Returns the rest, who
// keep to their last wish while the guard still keeps them safe.
static index_range ration_thoughts(cas_crowd *crowd, float seconds) {
    int32_t count = crowd->slots.count;
    int32_t first = crowd->turns.think % count;
    int32_t left = maxi(crowd->def.cast_budget / 2, 1);
    int32_t passed = 0;
    for (; passed < count && left > 0; passed++) {
        int32_t index = (first + passed) % count;
        const agent *self = &crowd->agents[index];
        if (slot_in_use(&crowd->slots, index) && is_due(self, seconds)) {
            left -= maxi(self->casts, 2 * FAN_WIDTH);
            crowd->turns.think = index + 1;
        }
    }
    return (index_range){(first + passed) % count, first};
}

static bool is_deferred(index_range deferred, int32_t index) {
    return deferred.first <= deferred.end ? index >= deferred.first && index < deferred.end
                                          : index >= deferred.first || index < deferred.end;
}

// Thinkers are listed first, so that the rest of their state has time to arrive.
static void think_if_due(const step_job *job, agent *const *agents, const body *bodies, int32_t count) {
    int32_t due[BATCH] = {0};
    int32_t due_count = 0;
    for (int32_t i = 0; i < count; i++) {
        due[due_count] = i;
        due_count += is_due(agents[i], job->seconds);
    }
    for (int32_t i = 0; i < due_count; i++) {
        prefetch_bytes(&agents[due[i]]->errand, sizeof(agent) - offsetof(agent, errand));
    }
    for (int32_t i = 0; i < due_count; i++) {
        if (!is_deferred(job->deferred, (int32_t)bodies[due[i]].index)) {
            cas_think(job->crowd, agents[due[i]], &bodies[due[i]], job->seconds);
        }
    }
    for (int32_t i = 0; i < count; i++) {
        agents[i]->timers.think = flush_tiny(maxf(agents[i]->timers.think - job->seconds, 0.0f));
    }
}

static void report(const step_job *job, agent *self, const body *me, uint8_t old_activity) {
    uint32_t events = cas_check_progress(self, job->seconds);
    if (self->activity != old_activity) {
        bool caught = self->goal == CAS_GOAL_PURSUE && self->activity == CAS_ACTIVITY_ARRIVED;
        events |= 1u << CAS_AGENT_EVENT_ACTIVITY | (uint32_t)caught << CAS_AGENT_EVENT_ARRIVED;
    }
    events |= (uint32_t)(has_mark(self, MARK_UNSAFE) && !(me->marks & MARK_UNSAFE)) << CAS_AGENT_EVENT_UNSAFE;

    // Threads share the cache lines of these two arrays, so they write only what has changed.
    if (job->crowd->events[me->index] != events) {
        job->crowd->events[me->index] = (uint8_t)events;
    }
    if (job->crowd->waiting[me->index] != queue_mark(self)) {
        job->crowd->waiting[me->index] = queue_mark(self);
    }
}

// Takes a batch of the `left` bodies that remain of a task. It goes a stage at a time, since one agent's stages wait
// for each other while different agents' can share vectors or overlap.
static void step_batch(const step_job *job, const body *bodies, int32_t left) {
    const cas_crowd *crowd = job->crowd;
    int32_t count = mini(left, BATCH);
    agent *agents[BATCH];
    uint8_t activities[BATCH];
    command orders[BATCH];
    for (int32_t i = 0; i < count; i++) {
        agents[i] = &crowd->agents[bodies[i].index];
        activities[i] = agents[i]->activity;
    }
    think_if_due(job, agents, bodies, count);
    CAS_PICK_KERNEL(cas_drive, crowd->host->simd)(agents, count, job->seconds, orders);
    cas_guard(crowd, agents, bodies, orders, count, job->seconds);
    for (int32_t i = 0; i < count; i++) {
        // The next batch is asked for between moves, since the processor stalls on so many requests at once.
        prefetch_agent(&crowd->agents[bodies[mini(i + BATCH, left - 1)].index]);
        cas_move(crowd, agents[i], &orders[i], job->seconds);
    }
    for (int32_t i = 0; i < count; i++) {
        report(job, agents[i], &bodies[i], activities[i]);
    }
}

// Agents go in the grid's order, so that neighbours and colliders are still in the cache from the ones before.
static void step_range(void *context, int32_t task) {
    const step_job *job = context;
    const neighbor_grid *grid = &job->crowd->grid;
    index_range range = task_range(grid->count, task);
    for (int32_t first = range.first; first < range.end; first += BATCH) {
        step_batch(job, grid->bodies + first, range.end - first);
    }
}

cas_status cas_crowd_step(cas_crowd *crowd, float seconds) {
    CAS_TRY(crowd ? check_range(seconds, 0.0f, MAX_STEP_SECONDS) : CAS_ERROR_NULL);
    if (seconds < CAS_TINY || crowd->slots.live == 0) {
        memset(crowd->events, 0, (size_t)crowd->slots.count);
        return CAS_OK;
    }
    step_job job = {crowd, seconds, {0, 0}};
    crowd->level = (level_facts){cas_world_revision(crowd->world), cas_world_top_speed(crowd->world),
                                 cas_world_has_cast(crowd->world)};
    cas_grid_build(crowd);
    if (crowd->level.hosted) {
        job.deferred = ration_thoughts(crowd, seconds);
    }
    cas_crowd_run(crowd, step_range, &job, task_count(crowd->grid.count));
    cas_detour_serve(crowd);
    return CAS_OK;
}
