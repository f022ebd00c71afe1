#include "roam/crowd.h"

#define CELL_RADII 4.0f // A cell is from one to two times this many mean radii wide.
#define MAX_CELL 1e9f   // Cell numbers are kept within this, so that they fit an integer.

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

static inline int32_t cell_number(float coordinate, float cells_per_unit) {
    float scaled = clampf(coordinate * cells_per_unit, -MAX_CELL, MAX_CELL);
    int32_t whole = (int32_t)scaled;
    return whole - (scaled < (float)whole);
}

static inline int32_t wrap(int32_t number, int32_t count) {
    return (int32_t)((uint32_t)number & (uint32_t)(count - 1));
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
        float radius = self->def.radius + self->def.margin;
        all = merge(all, (census){at, at, radius, radius + stopping_distance(&self->def, self->motion.speed)});
        crowd->grid.places[index] = wrap(cell_number(at.y, shape.cells_per_unit), shape.rows) * shape.columns +
                                    wrap(cell_number(at.x, shape.cells_per_unit), shape.columns);
    }
    job->parts[task] = all;
}

// From one to two cells for each agent, in the proportions of the crowd. Powers of two keep the shape steady.
static grid_shape choose_shape(census all, int32_t count) {
    int exponent;
    (void)frexpf(CELL_RADII * all.radius_sum / (float)count, &exponent);
    grid_shape shape = {ldexpf(1.0f, -exponent), 1, 1};
    vec2 size = v2_sub(all.high, all.low);
    while (shape.columns * shape.rows < count) {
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

static void copy_bodies(void *context, int32_t task) {
    cas_crowd *crowd = context;
    index_range range = task_range(crowd->slots.count, task);
    for (int32_t index = range.first; index < range.end; index++) {
        if (slot_in_use(&crowd->slots, index)) {
            crowd->grid.bodies[crowd->grid.places[index]] = body_of(&crowd->agents[index], index);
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

// Adds the bodies of `count` cells from `first`, in a ring of `size` cells that begins at `starts`.
static inline body_run *add_runs(body_run *run, const body *bodies, const int32_t *starts, int32_t first, int32_t count,
                                 int32_t size) {
    int32_t end = first + count;
    *run = (body_run){bodies + starts[first], bodies + starts[mini(end, size)]};
    run += run->first != run->end;
    if (end > size) {
        *run++ = (body_run){bodies + starts[0], bodies + starts[end - size]};
    }
    return run;
}

int32_t cas_grid_find(const neighbor_grid *grid, vec2 center, float reach, body_run runs[MAX_RUNS]) {
    grid_shape shape = grid->shape;
    int32_t left = cell_number(center.x - reach, shape.cells_per_unit);
    int32_t bottom = cell_number(center.y - reach, shape.cells_per_unit);
    int32_t columns = mini(cell_number(center.x + reach, shape.cells_per_unit) - left + 1, shape.columns);
    int32_t rows = mini(cell_number(center.y + reach, shape.cells_per_unit) - bottom + 1, shape.rows);

    body_run *run = runs;
    if (rows > MAX_RUNS / 2) {
        run = add_runs(run, grid->bodies, grid->starts, wrap(bottom, shape.rows) * shape.columns, rows * shape.columns,
                       shape.rows * shape.columns);
        return (int32_t)(run - runs);
    }
    for (int32_t row = bottom; row < bottom + rows; row++) {
        const int32_t *starts = grid->starts + wrap(row, shape.rows) * shape.columns;
        run = add_runs(run, grid->bodies, starts, wrap(left, shape.columns), columns, shape.columns);
    }
    return (int32_t)(run - runs);
}
