#include "roam/goal/transients.h"

#include "base/random.h"

// What takes longer than this many seconds to move by its own length is better gone round than waited for.
#define LINGERING 5.0f

static bool lingers(const transient_view *seen, const footprint *shape) {
    vec2 normal;
    float length = 2.0f * (maxf(shape->half.x, shape->half.y) + shape->radius);
    return LINGERING * v2_length(shape->velocity) < length &&
           !(seen->pursues && footprint_distance(shape, seen->goal, &normal) < 0.0f);
}

static bool stays_in_way(const transient_view *seen, const agent_body *other) {
    const cas_agent_def *def = seen->def;
    bool senior = other->settled && priority_of(other->rank) > def->priority;
    if (!(other->immobile || senior || !(other->avoid_mask & def->groups)) || other->index == seen->index ||
        !(def->avoid_mask & other->groups) || LINGERING * v2_length(other->velocity) >= 2.0f * other->radius) {
        return false;
    }
    if (seen->pursues && covers(other, seen->goal)) {
        return false;
    }
    // Those who have taken its goal are not in its way: it settles beside them.
    return !other->settled || other->immobile || !has_taken(seen->others, other, seen->goal, def->radius);
}

typedef struct visit_job {
    const transient_view *seen;
    const footprint_query *query;
    footprint_fn *visit;
    void *context;
} visit_job;

static void pass_on_lingering(void *context, const footprint *shapes, int32_t count) {
    const visit_job *job = context;
    for (const footprint *shape = shapes; shape < shapes + count; shape++) {
        if (!v2_equal(shape->velocity, (vec2){0.0f, 0.0f}) && lingers(job->seen, shape)) {
            footprint still = *shape;
            still.velocity = (vec2){0.0f, 0.0f};
            job->visit(job->context, &still, 1);
        }
    }
}

static void pass_on_standing(void *context, const agent_body *other) {
    const visit_job *job = context;
    if (other->bottom < job->query->top && other->top > job->query->bottom && stays_in_way(job->seen, other)) {
        // The guard keeps agents a few skins apart.
        float radius = other->radius + TOUCH_SKINS * skin_at(job->seen->def, other->at);
        footprint shape = disc_footprint(other->at, radius, (vec2){0.0f, 0.0f});
        job->visit(job->context, &shape, 1);
    }
}

static void visit_transients(const void *context, const footprint_query *query, footprint_fn *visit,
                             void *visit_context) {
    const transient_view *seen = context;
    visit_job job = {seen, query, visit, visit_context};
    if (cas_world_top_speed(seen->world) > 0.0f) {
        cas_world_visit_moving_footprints(seen->world, query, pass_on_lingering, &job);
    }
    if (seen->agents) {
        ground_rectangle area = rectangle_grown((ground_rectangle){query->low, query->high}, seen->def->radius);
        cas_grid_visit(seen->grid, area, (band){query->bottom, query->top}, pass_on_standing, &job);
    }
}

const transient_source *cas_transients_open(transient_view *seen) {
    const cas_agent_def *def = seen->def;
    seen->agents =
        seen->grid->unyielding.priority > def->priority || !(seen->grid->unyielding.avoid_mask & def->groups);
    if (!seen->agents && cas_world_top_speed(seen->world) == 0.0f) {
        return NULL;
    }
    uint64_t viewer = (uint64_t)def->groups << 32 | def->avoid_mask;
    viewer = seen->agents ? random_stream(viewer, (uint64_t)def->priority) : 0;
    viewer += seen->pursues;
    seen->source = (transient_source){visit_transients, seen, viewer};
    return &seen->source;
}

bool cas_transients_among(const transient_view *seen, const neighbor_list *neighbors, const moving_obstacles *moving) {
    bool found = false;
    for (int32_t i = 0; i < moving->count && !found; i++) {
        found = lingers(seen, &moving->shapes[i]);
    }
    for (int32_t i = 0; seen->agents && i < neighbors->count && !found; i++) {
        found = stays_in_way(seen, neighbors->bodies[i]);
    }
    return found;
}
