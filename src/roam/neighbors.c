#include "roam/crowd.h"

#define CELL_RADII 7.0f // A cell is from one to two times this many mean radii wide.
#define NEXT_STEPS 0.2f // In seconds: two of the longest steps.
#define LEAD 16         // An agent is prefetched this many before its turn.

// What the grid's shape is chosen from.
typedef struct census {
    vec2 low;
    vec2 high;
    float radius_sum;
    float reach;
} census;

typedef struct build_job {
    cas_crowd *crowd;
    census parts[MAX_TASKS];
} build_job;

static const census empty_census = {{FLT_MAX, FLT_MAX}, {-FLT_MAX, -FLT_MAX}, 0.0f, 0.0f};

static census merge(census a, census b) {
    return (census){{minf(a.low.x, b.low.x), minf(a.low.y, b.low.y)},
                    {maxf(a.high.x, b.high.x), maxf(a.high.y, b.high.y)},
                    a.radius_sum + b.radius_sum,
                    maxf(a.reach, b.reach)};
}

static inline float reach_of(const agent *self) {
    return self->def.radius + self->def.margin + stopping_distance(&self->def, self->motion.speed);
}

static void find_cells(void *context, int32_t task) {
    build_job *job = context;
    cas_crowd *crowd = job->crowd;
    grid_shape shape = crowd->grid.shape;
    census all = empty_census;
    index_range range = task_range(crowd->slots.count, task);
    for (int32_t index = range.first; index < range.end; index++) {
        if (!slot_in_use(&crowd->slots, index)) {
            continue;
        }
        const agent *self = &crowd->agents[index];
        vec2 at = self->motion.here.at;
        all = merge(all, (census){at, at, self->def.radius + self->def.margin, reach_of(self)});
        crowd->grid.places[index] = grid_wrap(grid_number(at.y, shape.cells_per_unit), shape.rows) * shape.columns +
                                    grid_wrap(grid_number(at.x, shape.cells_per_unit), shape.columns);
    }
    job->parts[task] = all;
}

// A cell for every one or two agents, in the proportions of the crowd. Powers of two keep the shape steady.
static grid_shape choose_shape(census all, int32_t count) {
    int exponent;
    (void)frexpf(CELL_RADII * all.radius_sum / (float)count, &exponent);
    grid_shape shape = {ldexpf(1.0f, -exponent), 1, 1};
    vec2 size = v2_sub(all.high, all.low);
    while (2 * shape.columns * shape.rows <= count) {
        if (size.x * (float)shape.rows >= size.y * (float)shape.columns) {
            shape.columns *= 2;
        } else {
            shape.rows *= 2;
        }
    }
    return shape;
}

static void sort_by_cell(cas_crowd *crowd) {
    neighbor_grid *grid = &crowd->grid;
    int32_t cells = grid->shape.columns * grid->shape.rows;
    memset(grid->starts, 0, (size_t)(cells + 1) * sizeof *grid->starts);
    for (int32_t index = 0; index < crowd->slots.count; index++) {
        if (slot_in_use(&crowd->slots, index)) {
            grid->starts[grid->places[index]]++;
        }
    }
    for (int32_t cell = 1; cell <= cells; cell++) {
        grid->starts[cell] += grid->starts[cell - 1];
    }
    for (int32_t index = crowd->slots.count - 1; index >= 0; index--) {
        if (slot_in_use(&crowd->slots, index)) {
            grid->places[index] = --grid->starts[grid->places[index]];
        }
    }
}

static inline vec2 intent_of(const agent *self) {
    if (!has_mark(self, MARK_PUSHING)) {
        return self->wish.aim;
    }
    float distance = v2_distance(self->wish.aim, self->motion.here.at);
    return v2_step(self->motion.here.at, self->wish.course, self->wish.speed < 0.0f ? -distance : distance);
}

static inline void describe(body *copy, const agent *self, int32_t index) {
    const motion *now = &self->motion;
    copy->at = now->here.at;
    copy->velocity = v2_scale(now->heading, now->speed);
    copy->stop_time = fabsf(now->speed) / (2.0f * self->def.max_brake);
    copy->radius = self->def.radius + self->def.margin;
    // On a slope its stopping space is higher or lower than it is, and so is what it may claim next.
    float rise = now->grade * (reach_of(self) + NEXT_STEPS * fabsf(now->speed));
    copy->bottom = now->here.height + minf(rise, 0.0f);
    copy->top = now->here.height + self->def.height + maxf(rise, 0.0f);
    copy->groups = self->def.groups;
    copy->avoid_mask = self->def.avoid_mask;
    copy->index = (uint32_t)index & 0xfffffu;
    copy->marks = self->marks & 0xfffu;
    copy->margin = self->def.margin;
    copy->intent = intent_of(self);
    copy->rank = self->rank;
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
            const agent *self = &crowd->agents[index];
            int32_t at = grid->places[index];
            describe(&grid->bodies[at], self, index);
            grid->x[at] = self->motion.here.at.x;
            grid->y[at] = self->motion.here.at.y;
            grid->reaches[at] = reach_of(self);
        }
    }
}

void cas_grid_build(cas_crowd *crowd) {
    neighbor_grid *grid = &crowd->grid;
    int32_t tasks = task_count(crowd->slots.count);
    build_job job;
    job.crowd = crowd;

    // The last step's shape nearly always fits, so the census is taken in the same pass as the cells are found.
    cas_run_tasks(crowd->host, find_cells, &job, tasks);
    census all = empty_census;
    for (int32_t task = 0; task < tasks; task++) {
        all = merge(all, job.parts[task]);
    }
    grid_shape last = grid->shape;
    grid->count = crowd->slots.live;
    grid->reach = all.reach;
    grid->shape = choose_shape(all, grid->count);
    if (last.cells_per_unit != grid->shape.cells_per_unit || last.columns != grid->shape.columns ||
        last.rows != grid->shape.rows) {
        cas_run_tasks(crowd->host, find_cells, &job, tasks);
    }
    sort_by_cell(crowd);
    cas_run_tasks(crowd->host, copy_bodies, crowd, tasks);
}
