// Sweeps over an outline. Most rays stay on level ground, and for those it is the same as on the flat. One that comes
// to a slope follows the nodes from there, and each edge counts for the part of it that is at the edge's height.
#include "nav/view.h"

#define NEVER_LEAVES 2.0f // As a fan's `leaving`.

// The heights of the nodes along a ray, a cell apart. They are looked up as they are needed.
typedef struct ray_profile {
    const ground_outline *outline;
    vec2 start;  // In cells from the outline's first column, plus a half.
    vec2 stride; // The ray's direction.
    int32_t known;
    float heights[2 * OUTLINE_SIDE * PATCH_CELLS];
} ray_profile;

static void extend_profile(ray_profile *profile, int32_t last) {
    float reach = node_reach(&profile->outline->body);
    for (; profile->known <= last; profile->known++) {
        vec2 at = v2_step(profile->start, profile->stride, (float)profile->known);
        float before = profile->heights[profile->known - 1];
        float trend = 0.5f * (before - profile->heights[maxi(profile->known - 2, 0)]);
        node_column column = column_at(profile->outline, (int32_t)at.x, (int32_t)at.y);
        profile->heights[profile->known] = nearest_in_column(column, before + trend, reach + fabsf(trend), before);
    }
}

static int32_t stride_at(const ray_profile *profile, float distance) {
    const int32_t most = sizeof profile->heights / sizeof *profile->heights - 2;
    return (int32_t)clampf(distance * profile->outline->cells_per_unit, 0.0f, (float)most);
}

static bool counts_in_stride(const ray_profile *profile, const ground_mark *edge, int32_t stride) {
    const float *ends = &profile->heights[stride];
    return mark_counts(edge, minf(ends[0], ends[1]), maxf(ends[0], ends[1]));
}

// The rest of `ray` is as the caller's fan has it.
static float sweep_part(const view *sight, fan *ray, vec2 origin, float from, float to, const footprint *shapes,
                        int32_t count) {
    ray->origin = v2_step(origin, fan_direction(ray, 0), from);
    ray->free[0] = to - from;
    sight->kernel(ray, shapes, count, 0.0f);
    return ray->free[0] < to - from ? from + ray->free[0] : FLT_MAX;
}

static float sweep_at_edge(const view *sight, fan *ray, ray_profile *profile, vec2 origin, const ground_mark *edge,
                           float free) {
    vec2 center = v2_unrotate(v2_sub(edge->center, origin), profile->stride);
    vec2 half = v2_scale(v2_unrotate(edge->axis, profile->stride), edge->half.x);
    float rim = 1.01f * ray->radius + edge->radius;
    float along = fabsf(half.x) + rim;
    if ((fabsf(center.y) > fabsf(half.y) + rim) | (center.x - along > free) | (center.x + along < 0.0f)) {
        return free;
    }
    int32_t first = stride_at(profile, center.x - along);
    int32_t last = stride_at(profile, minf(center.x + along, free));
    extend_profile(profile, last + 1);
    float cell = profile->outline->body.cell;
    for (int32_t stride = first; stride <= last; stride++) {
        int32_t start = stride;
        while (stride <= last && counts_in_stride(profile, edge, stride)) {
            stride++;
        }
        if (stride > start) {
            footprint shape = footprint_of_mark(edge);
            float from = start == first ? 0.0f : (float)start * cell;
            float to = stride > last ? free : (float)stride * cell;
            free = minf(free, sweep_part(sight, ray, origin, from, to, &shape, 1));
        }
    }
    return free;
}

static void sweep_uneven(view *sight, fan *sweep, int32_t index, float free) {
    const ground_outline *outline = &sight->outline;
    ray_profile profile;
    profile.outline = outline;
    profile.start = v2_add(grid_position(outline, sweep->origin), (vec2){0.5f, 0.5f});
    profile.stride = fan_direction(sweep, index);
    profile.heights[0] = outline->node;
    profile.known = 1;
    fan ray;
    fan_begin(&ray, 1, sweep->origin, sweep->radius);
    fan_set(&ray, 0, profile.stride, free);
    ray.leaving = sweep->leaving;
    if (sight->extra_count > 0) {
        free = minf(free, sweep_part(sight, &ray, sweep->origin, 0.0f, free, sight->standing, sight->extra_count));
    }
    for (int32_t i = 0; i < outline->edge_count; i++) {
        free = sweep_at_edge(sight, &ray, &profile, sweep->origin, outline->edges[i], free);
    }
    sweep->free[index] = free;
    if (sweep->wants_heights) {
        int32_t last = stride_at(&profile, free + 0.5f * outline->body.cell);
        extend_profile(&profile, last);
        place end = {v2_step(sweep->origin, profile.stride, free), profile.heights[last]};
        sweep->height[index] = cas_outline_height(outline, end);
    }
    sight->work.strides += profile.known;
}

void cas_outline_sweep(view *sight, fan *sweep) {
    const ground_outline *outline = &sight->outline;
    float wanted[FAN_CAPACITY];
    float longest = 0.0f;
    for (int32_t ray = 0; ray < sweep->count; ray++) {
        wanted[ray] = sweep->free[ray];
        longest = maxf(longest, wanted[ray]);
        sweep->height[ray] = outline->node;
    }
    if (outline->level_reach > 0.0f && sight->count > 0) {
        sight->kernel(sweep, sight->standing, sight->count, 0.0f);
    }
    if (outline->slope_count == 0 || longest < outline->level_reach) {
        return;
    }
    fan level;
    fan_begin(&level, sweep->count, sweep->origin, 0.0f);
    level.leaving = NEVER_LEAVES;
    for (int32_t ray = 0; ray < sweep->count; ray++) {
        fan_set(&level, ray, fan_direction(sweep, ray), outline->level_reach > 0.0f ? FLT_MAX : 0.0f);
    }
    if (outline->level_reach > 0.0f) {
        sight->kernel(&level, outline->slopes, outline->slope_count, 0.0f);
    }
    for (int32_t ray = 0; ray < sweep->count; ray++) {
        if (level.free[ray] <= sweep->free[ray]) {
            sweep_uneven(sight, sweep, ray, wanted[ray]);
        }
    }
}
