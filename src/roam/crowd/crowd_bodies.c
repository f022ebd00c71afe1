// Fills the neighbour grid with a body for each agent, at the start of a step.
#include "roam/crowd/crowd.h"

#define NEXT_STEPS 0.2f // In seconds: two of the longest steps.
#define LEAD 16         // An agent is prefetched this many before its turn.

typedef struct build_job {
    cas_crowd *crowd;
    grid_extent parts[MAX_TASKS];
} build_job;

static inline float reach_of(const agent *self) {
    return self->def.radius + self->def.margin + stopping_distance(&self->def, self->vehicle.motion.speed);
}

static inline bool is_immobile(const agent *self) {
    return has_flag(&self->def, CAS_AGENT_PAUSED) | (self->def.max_speed == 0.0f);
}

static inline unyielding_bodies unyielding_of(const agent *self) {
    int32_t priority = has_settled(&self->goal) ? self->def.priority : INT32_MIN;
    return (unyielding_bodies){is_immobile(self) ? INT32_MAX : priority, self->def.avoid_mask};
}

static void find_cells(void *context, int32_t task) {
    build_job *job = context;
    cas_crowd *crowd = job->crowd;
    grid_shape shape = crowd->grid.shape;
    grid_extent all = empty_extent();
    index_range range = task_range(crowd->slots.count, task);
    for (int32_t index = range.first; index < range.end; index++) {
        if (!slot_in_use(&crowd->slots, index)) {
            continue;
        }
        const agent *self = &crowd->agents[index];
        vec2 at = self->vehicle.motion.here.at;
        all = merge_extents(
            all, (grid_extent){at, at, self->def.radius + self->def.margin, reach_of(self), unyielding_of(self)});
        crowd->grid.places[index] = grid_cell(shape, at);
    }
    job->parts[task] = all;
}

static inline vec2 intent_of(const agent *self) {
    if (!self->recover.pushing) {
        return self->steer.aim;
    }
    float distance = v2_distance(self->steer.aim, self->vehicle.motion.here.at);
    return v2_step(self->vehicle.motion.here.at, self->steer.desired.course,
                   self->steer.desired.speed < 0.0f ? -distance : distance);
}

static inline void describe(agent_body *copy, const agent *self, int32_t index) {
    const motion *now = &self->vehicle.motion;
    copy->at = now->here.at;
    copy->velocity = v2_scale(now->heading, now->speed);
    copy->stop_time = fabsf(now->speed) / (2.0f * self->def.max_brake);
    copy->radius = self->def.radius + self->def.margin;
    // On a slope its stopping space is higher or lower than it is, and so is what it may claim next.
    float rise = self->guard.grade * (reach_of(self) + NEXT_STEPS * fabsf(now->speed));
    copy->bottom = now->here.height + minf(rise, 0.0f);
    copy->top = now->here.height + self->def.height + maxf(rise, 0.0f);
    copy->groups = self->def.groups;
    copy->avoid_mask = self->def.avoid_mask;
    copy->index = (uint32_t)index & 0xfffffu;
    copy->settled = has_settled(&self->goal);
    copy->pushing = self->recover.pushing;
    copy->cornered = self->recover.cornered;
    copy->immobile = is_immobile(self);
    copy->parked = self->goal.path.parked != 0;
    copy->margin = self->def.margin;
    copy->intent = intent_of(self);
    copy->rank = self->recover.rank;
}

static void copy_bodies(void *context, int32_t task) {
    cas_crowd *crowd = context;
    neighbor_grid *grid = &crowd->grid;
    index_range range = task_range(crowd->slots.count, task);
    for (int32_t index = range.first; index < range.end; index++) {
        int32_t later = mini(index + LEAD, range.end - 1);
        prefetch_agent(&crowd->agents[later]);
        prefetch(&grid->bodies[grid->places[later]]);
        if (slot_in_use(&crowd->slots, index)) {
            agent *self = &crowd->agents[index];
            int32_t at = grid->places[index];
            describe(&grid->bodies[at], self, index);
            grid->x[at] = self->vehicle.motion.here.at.x;
            grid->y[at] = self->vehicle.motion.here.at.y;
            grid->reaches[at] = reach_of(self);
            crowd->waiting[index] =
                self->goal.path.queue != QUEUE_NONE ? cas_join_queue(self, crowd->nav.map.now.step) : 0;
        }
    }
}

void cas_grid_build(cas_crowd *crowd) {
    neighbor_grid *grid = &crowd->grid;
    int32_t tasks = task_count(crowd->slots.count);
    build_job job;
    job.crowd = crowd;

    // The last step's shape nearly always fits, so the extent is measured in the same pass as the cells are found.
    cas_run_tasks(crowd->host, find_cells, &job, tasks);
    grid_extent all = empty_extent();
    for (int32_t task = 0; task < tasks; task++) {
        all = merge_extents(all, job.parts[task]);
    }
    if (cas_grid_fit(grid, all, crowd->slots.live)) {
        cas_run_tasks(crowd->host, find_cells, &job, tasks);
    }
    cas_grid_sort(grid, &crowd->slots);
    cas_run_tasks(crowd->host, copy_bodies, crowd, tasks);
}
