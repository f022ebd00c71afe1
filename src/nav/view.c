#include "nav/view.h"

static void visit_area(const view *sight, ground_rectangle area, band heights, footprint_fn *visit, void *context) {
    footprint_query query = {area.low, area.high, heights.bottom, heights.top, sight->def->collider_mask};
    cas_world_visit_footprints(sight->level.world, &query, visit, context);
    if (sight->transients) {
        sight->transients->visit(sight->transients->context, &query, visit, context);
    }
}

static void keep_standing(void *context, const footprint *shapes, int32_t count) {
    view *sight = context;
    for (const footprint *shape = shapes; shape < shapes + count; shape++) {
        vec2 normal;
        float distance = footprint_distance(shape, sight->origin.at, &normal);
        view_note_distance(sight, shape, distance);
        if (distance <= sight->reach && view_sees_standing(sight, shape->velocity)) {
            sight->standing[mini(sight->count++, VIEW_CAPACITY - 1)] = *shape;
        }
    }
}

void cas_view_init(view *sight, level_access level, const cas_agent_def *def, const transient_source *transients) {
    sight->level = level;
    sight->def = def;
    sight->transients = transients;
    sight->kernel = CAS_PICK_KERNEL(cas_sweep_fan, cas_world_host(level.world)->simd);
    sight->hosted = cas_world_has_cast(level.world);
    if (def->flags & CAS_AGENT_FOLLOW_GROUND) {
        sight->ground = cas_patch_class(def);
    }
    sight->outlined = false;
    sight->probed_velocity = (vec2){0.0f, 0.0f};
    sight->origin = (place){{0.0f, 0.0f}, 0.0f};
    sight->reach = -1.0f;
    sight->climb = FLT_MAX;
    sight->passing_speed = FLT_MAX;
    sight->work = (view_work){0};
    sight->moving = NULL;
    sight->count = 0;
}

void cas_view_branch(view *sight, const view *parent, const transient_source *transients) {
    cas_view_init(sight, parent->level, parent->def, transients);
    sight->hosted = parent->hosted;
    sight->passing_speed = parent->passing_speed;
    sight->moving = parent->moving;
}

void cas_view_join(view *parent, const view *sight) {
    view_work *sum = &parent->work;
    const view_work *more = &sight->work;
    *sum = (view_work){sum->visits + more->visits,
                       sum->shapes + more->shapes,
                       sum->probes + more->probes,
                       sum->casts + more->casts,
                       sum->moving_hits + more->moving_hits,
                       sum->outlines + more->outlines,
                       sum->strides + more->strides,
                       mini(sum->building + more->building, INT32_MAX / 4),
                       sum->missed | more->missed};
}

static void empty_at(view *sight, place origin, float reach) {
    sight->origin = origin;
    sight->reach = reach;
    sight->nearest = reach;
    sight->nearest_mover = reach;
    sight->count = 0;
}

void cas_view_collect(view *sight, place origin, float reach) {
    empty_at(sight, origin, reach);
    visit_area(sight, square_round(origin.at, reach), band_at_origin(sight), keep_standing, sight);
    sight->work.visits++;
    sight->work.shapes += sight->count;
}

void cas_view_narrow(view *sight, const view *wider, vec2 origin, float reach) {
    if (view_covers(wider, origin, reach)) {
        empty_at(sight, (place){origin, wider->origin.height}, reach);
        keep_standing(sight, wider->standing, wider->count);
    } else {
        cas_view_collect(sight, (place){origin, wider->origin.height}, reach);
    }
    sight->hosted = wider->hosted && cas_host_touches(sight, reach);
}

typedef struct sweep_job {
    view *sight;
    fan *sweep;
    ground_rectangle area;
} sweep_job;

static void sweep_standing(void *context, const footprint *shapes, int32_t count) {
    const sweep_job *job = context;
    for (const footprint *shape = shapes; shape < shapes + count; shape++) {
        job->sight->work.shapes += rectangles_meet(job->area, square_round(shape->center, 0.0f));
        if (view_sees_standing(job->sight, shape->velocity)) {
            job->sight->kernel(job->sweep, shape, 1, 0.0f);
        }
    }
}

void cas_view_sweep_band(view *sight, fan *sweep, band heights) {
    plan_leaving(sight->def, sweep);
    vec2 low = {0.0f, 0.0f};
    vec2 high = low;
    for (int32_t ray = 0; ray < sweep->count; ray++) {
        vec2 end = v2_scale(fan_direction(sweep, ray), sweep->free[ray]);
        low = (vec2){minf(low.x, end.x), minf(low.y, end.y)};
        high = (vec2){maxf(high.x, end.x), maxf(high.y, end.y)};
    }
    // Twice the radius, so that what the disc only just touches is visited whatever the rounding.
    vec2 rim = {2.0f * sweep->radius, 2.0f * sweep->radius};
    ground_rectangle area = {v2_add(sweep->origin, v2_sub(low, rim)), v2_add(sweep->origin, v2_add(high, rim))};
    visit_area(sight, area, heights, sweep_standing, &(sweep_job){sight, sweep, area});
    sight->work.visits++;
    if (sight->hosted) {
        cas_host_sweep(sight, sweep, heights);
    }
}

typedef struct distance_job {
    const view *sight;
    vec2 point;
    float distance;
    vec2 normal;
    uint32_t index;
} distance_job;

static void keep_nearest(void *context, const footprint *shapes, int32_t count) {
    distance_job *job = context;
    for (const footprint *shape = shapes; shape < shapes + count; shape++) {
        vec2 normal;
        float distance = footprint_distance(shape, job->point, &normal);
        bool nearer = distance < job->distance || (distance == job->distance && shape->collider.index < job->index);
        if (nearer && view_sees_standing(job->sight, shape->velocity)) {
            *job = (distance_job){job->sight, job->point, distance, normal, shape->collider.index};
        }
    }
}

float cas_view_distance(const view *sight, vec2 point, float reach, vec2 *normal) {
    distance_job job = {sight, point, reach, {0.0f, 0.0f}, 0};
    visit_area(sight, square_round(point, reach), band_at_origin(sight), keep_nearest, &job);
    *normal = job.normal;
    return job.distance;
}

typedef struct moving_job {
    const view *sight;
    float seconds;
    moving_obstacles *moving;
} moving_job;

static void keep_moving_obstacles(void *context, const footprint *shapes, int32_t count) {
    const moving_job *job = context;
    for (const footprint *shape = shapes; shape < shapes + count; shape++) {
        footprint seen = *shape;
        seen.velocity = v2_sub(shape->velocity, job->sight->level.drift);
        vec2 normal;
        float distance = footprint_distance(shape, job->sight->origin.at, &normal);
        float approach = maxf(v2_dot(seen.velocity, normal), 0.0f) * job->seconds;
        float speed = v2_length(seen.velocity);
        float aside = fabsf(v2_cross(seen.velocity, v2_sub(job->sight->origin.at, shape->center)));
        bool passes_wide = aside > speed * (job->sight->reach + v2_length(shape->half) + shape->radius);
        if (speed > 0.0f && distance < job->sight->reach + approach && !passes_wide) {
            cas_moving_obstacles_add(job->moving, &seen, distance);
        }
    }
}

void cas_view_find_movers(const view *sight, float seconds, moving_obstacles *moving) {
    if (cas_world_top_speed(sight->level.world) > 0.0f) {
        // A rider's platform adds its own speed to that of any approach. The rest is for rounding.
        float reach = 1.01f * (sight->reach + v2_length(sight->level.drift) * seconds);
        ground_rectangle area = square_round(sight->origin.at, reach);
        band heights = cas_view_band(sight->def, sight->origin.height);
        cas_world_visit_approaching_footprints(
            sight->level.world,
            &(footprint_query){area.low, area.high, heights.bottom, heights.top, sight->def->collider_mask}, seconds,
            keep_moving_obstacles, &(moving_job){sight, seconds, moving});
    }
}
