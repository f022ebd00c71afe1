// Sweeps over an outline. Most rays stay on level ground, and for those it is the same as on the flat. One that comes
// to a slope follows the nodes from there, and each edge counts for the part of it that is at the edge's height.
#include "nav/view.h"

#define NEVER_LEAVES 2.0f // As a fan's `leaving`.

enum { MAX_STRIDES = 2 * OUTLINE_SIDE * PATCH_CELLS, MAX_EDGES = 256, EDGE_BATCH = 8 };

// The rays of a fan that come to a slope, so many at a time.
typedef struct uneven_fan {
    fan rays;
    int32_t indices[FAN_WIDTH];            // In the whole fan.
    float level[FAN_WIDTH];                // How far each goes before that.
    float heights[FAN_WIDTH][MAX_STRIDES]; // Of the nodes along each, a cell apart.
    band range;                            // Of all those.
    ground_rectangle area;                 // That their centres cross.
} uneven_fan;

static int32_t stride_at(const ground_outline *outline, float distance) {
    return (int32_t)clampf(distance * outline->cells_per_unit, 0.0f, MAX_STRIDES - 2);
}

// Finds the heights of a ray as far as it may go. Returns how many it looked up.
static int32_t follow_nodes(const ground_outline *outline, uneven_fan *uneven, int32_t ray) {
    vec2 start = v2_add(grid_position(outline, uneven->rays.origin), (vec2){0.5f, 0.5f});
    vec2 stride = fan_direction(&uneven->rays, ray);
    float reach = node_reach(&outline->body);
    float sure = 0.5f * two_way_step(&outline->body); // No other node of a column can be as near as this.
    int32_t last = stride_at(outline, uneven->rays.free[ray]) + 1;
    int32_t first = mini(maxi(stride_at(outline, uneven->level[ray]) - 1, 1), last);
    band range = uneven->range;
    float height = outline->node;
    float trend = 0.0f;
    int32_t storey = 0; // Most columns have the same storeys as the one before.
    for (int32_t i = 0; i < first; i++) {
        uneven->heights[ray][i] = height;
    }
    for (int32_t i = first; i <= last; i++) {
        vec2 at = v2_step(start, stride, (float)i);
        node_column column = cell_corner(cell_at(outline, (int32_t)at.x, (int32_t)at.y), 0);
        const float *node = column.first + storey;
        if (storey >= column.end - column.first || fabsf(*node - (height + trend)) > sure) {
            node = nearest_node(column, height + trend, reach + fabsf(trend));
        }
        trend = node ? 0.5f * (*node - height) : 0.0f;
        height = node ? *node : height;
        storey = node ? (int32_t)(node - column.first) : storey;
        uneven->heights[ray][i] = height;
        range = (band){minf(range.bottom, height), maxf(range.top, height)};
    }
    uneven->range = range;
    vec2 end = v2_step(uneven->rays.origin, stride, uneven->rays.free[ray]);
    uneven->area = rectangle_union(uneven->area, square_round(end, 0.0f));
    return last - first + 1;
}

static bool counts_in_stride(const float *heights, band edge, int32_t stride) {
    const float *ends = &heights[stride];
    return (edge.bottom <= maxf(ends[0], ends[1])) & (edge.top >= minf(ends[0], ends[1]));
}

// Where a part of a ray meets a shape, or FLT_MAX.
static float sweep_part(const view *sight, const fan *rays, int32_t index, float from, float to,
                        const footprint *shape) {
    fan ray;
    fan_begin(&ray, 1, v2_step(rays->origin, fan_direction(rays, index), from), rays->radius);
    fan_set(&ray, 0, fan_direction(rays, index), to - from);
    ray.leaving = rays->leaving;
    sight->kernel(&ray, shape, 1, 0.0f);
    return ray.free[0] < to - from ? from + ray.free[0] : FLT_MAX;
}

// A ray that first passes over or under an edge may come to its height before it is clear of it.
static void meet_edge(const view *sight, uneven_fan *uneven, fan_hit hit, const footprint *shape, band edge) {
    const ground_outline *outline = &sight->outline;
    const float *heights = uneven->heights[hit.ray];
    float *free = &uneven->rays.free[hit.ray];
    int32_t stride = stride_at(outline, hit.distance);
    if (counts_in_stride(heights, edge, stride)) {
        *free = hit.distance;
        return;
    }
    vec2 direction = fan_direction(&uneven->rays, hit.ray);
    float beyond = v2_dot(v2_sub(shape->center, uneven->rays.origin), direction) +
                   fabsf(v2_dot(shape->axis, direction)) * shape->half.x + 1.01f * uneven->rays.radius + shape->radius;
    int32_t last = stride_at(outline, minf(beyond, *free));
    for (stride++; stride <= last; stride++) {
        int32_t start = stride;
        while (stride <= last && counts_in_stride(heights, edge, stride)) {
            stride++;
        }
        if (stride > start) {
            float to = stride > last ? *free : (float)stride * outline->body.cell;
            *free =
                minf(*free, sweep_part(sight, &uneven->rays, hit.ray, (float)start * outline->body.cell, to, shape));
        }
    }
}

// Returns false if there are too many.
static bool sweep_at_edges(view *sight, uneven_fan *uneven) {
    footprint shapes[MAX_EDGES];
    band heights[MAX_EDGES];
    edge_list edges = {shapes, heights, MAX_EDGES, 0};
    edge_query query = cas_edge_query(&sight->outline, sight->def, sight->origin,
                                      rectangle_grown(uneven->area, 1.01f * uneven->rays.radius));
    query.heights = uneven->range;
    pick_edges(&sight->outline, &query, &edges);
    sight->work.strides += edges.count;
    for (int32_t first = 0; first < edges.count && edges.count <= MAX_EDGES; first += EDGE_BATCH) {
        fan_hit hits[EDGE_BATCH * FAN_WIDTH];
        int32_t count = CAS_PICK_KERNEL(cas_list_fan_hits, sight->outline.simd)(
            &uneven->rays, shapes + first, mini(edges.count - first, EDGE_BATCH), hits);
        for (const fan_hit *hit = hits; hit < hits + count; hit++) {
            if (hit->distance < uneven->rays.free[hit->ray]) {
                meet_edge(sight, uneven, *hit, &shapes[first + hit->shape], heights[first + hit->shape]);
            }
        }
    }
    return edges.count <= MAX_EDGES;
}

// Gives the fan the results of those of its rays that are uneven.
static void sweep_uneven(view *sight, fan *sweep, uneven_fan *uneven) {
    const ground_outline *outline = &sight->outline;
    fan *rays = &uneven->rays;
    if (sight->extra_count > 0) {
        sight->kernel(rays, sight->standing, sight->extra_count, 0.0f);
    }
    uneven->range = (band){outline->node, outline->node};
    uneven->area = square_round(rays->origin, 0.0f);
    for (int32_t ray = 0; ray < rays->count; ray++) {
        sight->work.strides += follow_nodes(outline, uneven, ray);
    }
    bool swept = sweep_at_edges(sight, uneven);
    if (!swept) {
        rays->ledge_margin = sweep->ledge_margin;
        cas_ground_march(sight, rays, sight->origin.height);
    }
    for (int32_t ray = 0; ray < rays->count; ray++) {
        sweep->free[uneven->indices[ray]] = rays->free[ray];
        if (sweep->wants_heights) {
            place end = {v2_step(rays->origin, fan_direction(rays, ray), rays->free[ray]),
                         uneven->heights[ray][stride_at(outline, rays->free[ray] + 0.5f * outline->body.cell)]};
            sweep->height[uneven->indices[ray]] = swept ? cas_outline_height(outline, end) : rays->height[ray];
        }
    }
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
    for (int32_t ray = 0; ray < sweep->count;) {
        uneven_fan uneven;
        fan_begin(&uneven.rays, FAN_WIDTH, sweep->origin, sweep->radius);
        uneven.rays.leaving = sweep->leaving;
        for (uneven.rays.count = 0; ray < sweep->count && uneven.rays.count < FAN_WIDTH; ray++) {
            if (level.free[ray] <= sweep->free[ray]) {
                uneven.indices[uneven.rays.count] = ray;
                uneven.level[uneven.rays.count] = level.free[ray];
                fan_set(&uneven.rays, uneven.rays.count++, fan_direction(sweep, ray), wanted[ray]);
            }
        }
        if (uneven.rays.count > 0) {
            sweep_uneven(sight, sweep, &uneven);
        }
    }
}
