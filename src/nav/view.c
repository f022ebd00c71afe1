#include "nav/view.h"

#define RIM_REACH 1.1f // In radii: the rim, the skin, and a little room to move in.

static void visit_square(const view *sight, vec2 center, float reach, band heights, footprint_fn *visit,
                         void *context) {
    footprint_query query = {{center.x - reach, center.y - reach},
                             {center.x + reach, center.y + reach},
                             heights.bottom,
                             heights.top,
                             sight->def->collider_mask};
    cas_world_visit_footprints(sight->world, &query, visit, context);
}

static band band_at_origin(const view *sight) {
    return cas_view_band(sight->def, sight->origin.height);
}

band cas_view_band(const cas_agent_def *def, float feet) {
    float lift = def->step_height;
    if (def->flags & CAS_AGENT_FOLLOW_GROUND) {
        // On a slope the ground under the rim is higher than under the centre, and must not count as a wall.
        lift = minf(maxf(lift, RIM_REACH * (def->radius + def->margin) * steepest_slope(def)), 0.9f * def->height);
    }
    return (band){feet + lift, feet + def->height};
}

static void keep_standing(void *context, const footprint *shapes, int32_t count) {
    view *sight = context;
    for (const footprint *shape = shapes; shape < shapes + count; shape++) {
        vec2 normal;
        float distance = footprint_distance(shape, sight->origin.at, &normal);
        sight->nearest = minf(sight->nearest, distance);
        if (distance <= sight->reach && stands(sight->def, shape->velocity)) {
            sight->standing[mini(sight->count++, VIEW_CAPACITY - 1)] = *shape;
        }
    }
}

void cas_view_open(view *sight, const cas_world *world, const cas_agent_def *def, place origin, float reach) {
    sight->world = world;
    sight->def = def;
    sight->kernel = CAS_PICK_KERNEL(cas_sweep_fan, cas_world_host(world)->simd);
    sight->hosted = cas_world_has_cast(world);
    sight->origin = origin;
    sight->reach = reach;
    sight->nearest = reach;
    sight->casts = 0;
    sight->probes = 0;
    sight->moving = NULL;
    sight->count = 0;
    visit_square(sight, origin.at, reach, band_at_origin(sight), keep_standing, sight);
}

typedef struct sweep_job {
    const view *sight;
    fan *sweep;
} sweep_job;

static void sweep_standing(void *context, const footprint *shapes, int32_t count) {
    const sweep_job *job = context;
    for (const footprint *shape = shapes; shape < shapes + count; shape++) {
        if (stands(job->sight->def, shape->velocity)) {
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
    footprint_query query = {v2_add(sweep->origin, v2_sub(low, rim)), v2_add(sweep->origin, v2_add(high, rim)),
                             heights.bottom, heights.top, sight->def->collider_mask};
    cas_world_visit_footprints(sight->world, &query, sweep_standing, &(sweep_job){sight, sweep});
    if (sight->hosted) {
        cas_host_sweep(sight, sweep, heights);
    }
}

void cas_view_sweep(view *sight, fan *sweep) {
    plan_leaving(sight->def, sweep);
    if (sight->def->flags & CAS_AGENT_FOLLOW_GROUND) {
        cas_ground_sweep(sight, sweep);
    } else if (sight->hosted || sight->count > VIEW_CAPACITY) {
        cas_view_sweep_band(sight, sweep, band_at_origin(sight));
    } else if (sight->count > 0) {
        sight->kernel(sweep, sight->standing, sight->count, 0.0f);
    }
}

typedef struct distance_job {
    const cas_agent_def *def;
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
        if (nearer && stands(job->def, shape->velocity)) {
            *job = (distance_job){job->def, job->point, distance, normal, shape->collider.index};
        }
    }
}

float cas_view_distance(const view *sight, vec2 point, float reach, vec2 *normal) {
    distance_job job = {sight->def, point, reach, {0.0f, 0.0f}, 0};
    visit_square(sight, point, reach, band_at_origin(sight), keep_nearest, &job);
    *normal = job.normal;
    return job.distance;
}

void cas_moving_obstacles_add(moving_obstacles *moving, const footprint *shape, float distance) {
    int32_t rank = moving->count;
    moving->count = mini(moving->count + 1, MAX_MOVING_OBSTACLES);
    for (; rank > 0; rank--) {
        float before = moving->distances[rank - 1];
        if (before < distance ||
            (before == distance && moving->shapes[rank - 1].collider.index <= shape->collider.index)) {
            break;
        }
        if (rank < MAX_MOVING_OBSTACLES) {
            moving->shapes[rank] = moving->shapes[rank - 1];
            moving->distances[rank] = before;
        }
    }
    if (rank < MAX_MOVING_OBSTACLES) {
        moving->shapes[rank] = *shape;
        moving->distances[rank] = distance;
    }
}

typedef struct moving_job {
    const view *sight;
    float seconds;
    moving_obstacles *moving;
} moving_job;

static void keep_moving_obstacles(void *context, const footprint *shapes, int32_t count) {
    const moving_job *job = context;
    for (const footprint *shape = shapes; shape < shapes + count; shape++) {
        float speed = v2_length(shape->velocity);
        vec2 normal;
        float distance = footprint_distance(shape, job->sight->origin.at, &normal);
        float approach = maxf(v2_dot(shape->velocity, normal), 0.0f) * job->seconds;
        if (speed > 0.0f && distance < job->sight->reach + approach) {
            cas_moving_obstacles_add(job->moving, shape, distance);
        }
    }
}

void cas_view_find_movers(const view *sight, float seconds, moving_obstacles *moving) {
    float top_speed = cas_world_top_speed(sight->world);
    if (top_speed > 0.0f) {
        visit_square(sight, sight->origin.at, sight->reach + top_speed * seconds, band_at_origin(sight),
                     keep_moving_obstacles, &(moving_job){sight, seconds, moving});
    }
}

int32_t cas_view_last_visible(view *sight, const place *points, int32_t count, float radius, float slack) {
    fan sweep;
    float needed[FAN_WIDTH] = {0};
    float farthest = 0.0f;
    fan_begin(&sweep, count, sight->origin.at, radius);
    for (int32_t ray = 0; ray < count; ray++) {
        vec2 offset = v2_sub(points[ray].at, sight->origin.at);
        needed[ray] = maxf(v2_length(offset) - (ray == count - 1 ? slack : 0.0f), 0.0f);
        farthest = maxf(farthest, needed[ray]);
        fan_set(&sweep, ray, v2_unit_or(offset, (vec2){1.0f, 0.0f}), needed[ray]);
    }
    bool grounded = sight->def->flags & CAS_AGENT_FOLLOW_GROUND;
    if (grounded || farthest + radius <= sight->reach) {
        cas_view_sweep(sight, &sweep);
    } else {
        cas_view_sweep_band(sight, &sweep, band_at_origin(sight));
    }
    int32_t ray = mini(count, FAN_WIDTH) - 1;
    while (ray >= 0 && (sweep.free[ray] < needed[ray] ||
                        (grounded && !same_storey(sight->def, sweep.height[ray], points[ray].height)))) {
        ray--;
    }
    return ray;
}
