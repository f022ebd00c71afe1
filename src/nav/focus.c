#include "nav/focus.h"

typedef struct gather_job {
    focus *held;
    const view *sight;
} gather_job;

// Which others a search finds besides depends on the world's history, so they must not take up room.
static void keep_within(void *context, const footprint *shapes, int32_t count) {
    const gather_job *job = context;
    for (const footprint *shape = shapes; shape < shapes + count; shape++) {
        vec2 axis = {fabsf(shape->axis.x), fabsf(shape->axis.y)};
        vec2 extent = {v2_dot(shape->half, axis) + shape->radius,
                       v2_dot(shape->half, (vec2){axis.y, axis.x}) + shape->radius};
        ground_rectangle box = {v2_sub(shape->center, extent), v2_add(shape->center, extent)};
        if (rectangles_meet(box, job->held->bounds) && view_sees_standing(job->sight, shape->velocity)) {
            add_to_set(&job->held->obstacles, shape);
        }
    }
}

void cas_focus_gather(focus *held, view *sight, ground_rectangle bounds, float feet) {
    held->bounds = bounds;
    held->kernel = CAS_PICK_KERNEL(cas_sweep_ray, cas_world_host(sight->level.world)->simd);
    held->obstacles.count = 0;
    band heights = cas_view_band(sight->def, feet);
    footprint_query query = {held->bounds.low, held->bounds.high, heights.bottom, heights.top,
                             sight->def->collider_mask};
    gather_job job = {held, sight};
    cas_world_visit_footprints(sight->level.world, &query, keep_within, &job);
    if (sight->transients) {
        sight->transients->visit(sight->transients->context, &query, keep_within, &job);
    }
    sight->work.visits++;
    sight->work.shapes += held->obstacles.count;
}
