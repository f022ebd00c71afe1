// Sweeps over an outline. Most rays stay on level ground, and for those it is the same as on the flat. One that comes
// to a slope follows the nodes from there, and each edge counts for the part of it that is at the edge's height.
#include "nav/view.h"

#define ONE_STOREY 0.5f // In heights: ground that rises by less than this cannot pass over itself.

enum { MAX_STRIDES = 2 * OUTLINE_SIDE * PATCH_CELLS };

// The heights of the nodes along a ray, a cell apart. They are looked up as they are needed.
typedef struct ray_profile {
    vec2 start; // In cells from the outline's first column, plus a half.
    vec2 direction;
    int32_t known;
    float heights[MAX_STRIDES];
} ray_profile;

static int32_t stride_at(const ground_outline *outline, float distance) {
    return (int32_t)clampf(distance * outline->cells_per_unit, 0.0f, MAX_STRIDES - 2);
}

static void follow_nodes(view *sight, ray_profile *profile, int32_t last) {
    const ground_outline *outline = &sight->outline;
    float reach = node_reach(&outline->body);
    float height = profile->heights[profile->known - 1];
    float trend = 0.5f * (height - profile->heights[maxi(profile->known - 2, 0)]);
    int32_t storey = outline->storey;
    for (int32_t i = profile->known; i <= last; i++) {
        vec2 at = v2_step(profile->start, profile->direction, (float)i);
        node_column column = cell_corner(cell_at(outline, (int32_t)at.x, (int32_t)at.y), 0);
        const float *node = nearest_node(column, height + trend, reach + fabsf(trend), &storey);
        trend = node ? 0.5f * (*node - height) : 0.0f;
        height = node ? *node : height;
        profile->heights[i] = height;
    }
    sight->work.strides += maxi(last + 1 - profile->known, 0);
    profile->known = maxi(profile->known, last + 1);
}

static bool counts_in_stride(const ray_profile *profile, band edge, int32_t stride) {
    const float *ends = &profile->heights[stride];
    return bands_meet(edge, (band){minf(ends[0], ends[1]), maxf(ends[0], ends[1])});
}

// Where a part of a ray meets a shape that is placed from its origin, or FLT_MAX.
static float sweep_part(const view *sight, const fan *sweep, vec2 direction, float from, float to,
                        const footprint *shape) {
    fan ray;
    fan_begin(&ray, 1, v2_scale(direction, from), sweep->radius);
    fan_set(&ray, 0, direction, to - from);
    ray.leaving = sweep->leaving;
    sight->kernel(&ray, shape, 1, 0.0f);
    return ray.free[0] < to - from ? from + ray.free[0] : FLT_MAX;
}

// Returns what is left of `free`. A ray that first passes over or under an edge may come to its height before it is
// clear of it.
static float meet_edge(view *sight, const fan *sweep, ray_profile *profile, edge_hit hit, float free) {
    const ground_outline *outline = &sight->outline;
    band edge = {outline->edges.low[hit.edge], outline->edges.high[hit.edge]};
    int32_t stride = stride_at(outline, hit.distance);
    follow_nodes(sight, profile, stride + 1);
    if (counts_in_stride(profile, edge, stride)) {
        return hit.distance;
    }
    footprint shape = edge_footprint(&outline->edges, hit.edge, (vec2){0.0f, 0.0f});
    float beyond = v2_dot(shape.center, profile->direction) +
                   fabsf(v2_dot(shape.axis, profile->direction)) * shape.half.x + 1.01f * sweep->radius + shape.radius;
    int32_t last = stride_at(outline, minf(beyond, free));
    follow_nodes(sight, profile, last + 1);
    for (stride++; stride <= last; stride++) {
        int32_t start = stride;
        while (stride <= last && counts_in_stride(profile, edge, stride)) {
            stride++;
        }
        if (stride > start) {
            float to = stride > last ? free : (float)stride * outline->body.cell;
            free =
                minf(free, sweep_part(sight, sweep, profile->direction, (float)start * outline->body.cell, to, &shape));
        }
    }
    return free;
}

static void find_end(view *sight, fan *sweep, int32_t ray, ray_profile *profile) {
    const ground_outline *outline = &sight->outline;
    int32_t last = stride_at(outline, sweep->free[ray] + 0.5f * outline->body.cell);
    follow_nodes(sight, profile, last);
    if (sweep->detail == SWEEP_STOREYS) {
        sweep->height[ray] = profile->heights[last];
        return;
    }
    for (int32_t i = 1; i <= last; i++) {
        if (fabsf(profile->heights[i] - outline->node) > outline->climb) {
            last = i - 1;
            sweep->free[ray] = (float)last * outline->body.cell;
        }
    }
    place end = {v2_step(sweep->origin, profile->direction, sweep->free[ray]), profile->heights[last]};
    sweep->height[ray] = cas_outline_height(outline, end);
}

// For a ray that is on level ground for so far.
static void sweep_uneven(view *sight, fan *sweep, int32_t ray, float level) {
    const ground_outline *outline = &sight->outline;
    ray_profile profile; // Its heights are too many to clear.
    profile.start = v2_add(grid_position(outline, sweep->origin), (vec2){0.5f, 0.5f});
    profile.direction = fan_direction(sweep, ray);
    profile.known = maxi(stride_at(outline, level) - 1, 1);
    for (int32_t i = 0; i < profile.known; i++) {
        profile.heights[i] = outline->node;
    }
    edge_hit hits[MAX_OUTLINE_EDGES];
    int32_t count = CAS_PICK_KERNEL(cas_list_edge_hits, outline->simd)(&outline->edges, sweep, ray, hits);
    float free = sweep->free[ray];
    for (const edge_hit *hit = hits; hit < hits + count; hit++) {
        free = hit->distance < free ? meet_edge(sight, sweep, &profile, *hit, free) : free;
    }
    sweep->free[ray] = free;
    if (sweep->detail >= SWEEP_STOREYS) {
        find_end(sight, sweep, ray, &profile);
    }
}

// Every edge that a ray comes to is then at its height.
static void sweep_one_storey(const ground_outline *outline, fan *sweep) {
    CAS_PICK_KERNEL(cas_sweep_edges, outline->simd)(&outline->edges, sweep, outline->range);
    bool level = outline->range.bottom == outline->range.top || sweep->detail != SWEEP_HEIGHTS;
    for (int32_t ray = 0; ray < sweep->count; ray++) {
        place end = {v2_step(sweep->origin, fan_direction(sweep, ray), sweep->free[ray]),
                     0.5f * (outline->range.bottom + outline->range.top)};
        sweep->height[ray] =
            level || sweep->free[ray] < outline->level_reach ? outline->node : cas_outline_height(outline, end);
    }
}

// Every edge counts, though one at the rim of the range may be over or under a ray. Only the last ray makes sure.
static void sweep_roughly(view *sight, fan *sweep) {
    int32_t last = sweep->count - 1;
    float wanted = sweep->free[last];
    sweep_one_storey(&sight->outline, sweep);
    if (sweep->free[last] < wanted) {
        sweep->free[last] = wanted;
        sweep_uneven(sight, sweep, last, sight->outline.level_reach);
    }
}

static void sweep_among_storeys(view *sight, fan *sweep) {
    const ground_outline *outline = &sight->outline;
    float wanted[FAN_CAPACITY] = {0};
    fan level;
    fan_begin(&level, sweep->count, sweep->origin, 0.0f);
    level.leaving = NEVER_LEAVES;
    for (int32_t ray = 0; ray < sweep->count; ray++) {
        wanted[ray] = sweep->free[ray];
        sweep->height[ray] = outline->node;
        fan_set(&level, ray, fan_direction(sweep, ray), outline->level_reach > 0.0f ? FLT_MAX : 0.0f);
    }
    if (outline->level_reach > 0.0f) {
        CAS_PICK_KERNEL(cas_sweep_edges, outline->simd)(&outline->edges, sweep, (band){outline->node, outline->node});
        sight->kernel(&level, outline->slopes, outline->slope_count, 0.0f);
    }
    for (int32_t ray = 0; ray < sweep->count; ray++) {
        if (level.free[ray] <= sweep->free[ray]) {
            sweep->free[ray] = wanted[ray];
            sweep_uneven(sight, sweep, ray, level.free[ray]);
        }
    }
}

void cas_outline_sweep(view *sight, fan *sweep) {
    const ground_outline *outline = &sight->outline;
    if (sight->count > 0) {
        sight->kernel(sweep, sight->standing, sight->count, 0.0f);
    }
    float span = outline->range.top - outline->range.bottom;
    if (span <= minf(ONE_STOREY * outline->body.height, 2.0f * node_reach(&outline->body))) {
        sweep_one_storey(outline, sweep);
    } else if (sweep->detail == SWEEP_ROUGH && outline->climb <= NEAR_STOREY * outline->body.height) {
        sweep_roughly(sight, sweep);
    } else {
        sweep_among_storeys(sight, sweep);
    }
}
