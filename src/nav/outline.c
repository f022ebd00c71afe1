#include "nav/outline.h"

#define UNEVEN_TOP 0.25f // In step heights.
#define TIE 0.02f        // In cells. Whatever comes from farther behind an edge meets another of the same hull first.

enum { MAX_NEAR_SLOPES = 2 * MAX_OUTLINE_SLOPES };

outline_result cas_outline_open(ground_outline *outline, level_access level, const patch_class *body,
                                ground_rectangle area, int32_t *effort) {
    patch_key first;
    patch_key last;
    if (!cas_patches_cover(body, area, &first, &last) || last.x - first.x >= OUTLINE_SIDE ||
        last.y - first.y >= OUTLINE_SIDE) {
        return OUTLINE_UNFIT;
    }
    outline->body = *body;
    outline->simd = cas_world_host(level.world)->simd;
    outline->cells_per_unit = 1.0f / body->cell;
    outline->first = (vec2){(float)(first.x * PATCH_CELLS) + GRID_OFFSET, (float)(first.y * PATCH_CELLS) + GRID_OFFSET};
    outline->wide = last.x - first.x + 1;
    outline->storey = 0;
    outline->deep = last.y - first.y + 1;
    bool found = cas_patches_find(level.patches, &first, &last, outline->patches);
    // Building one may evict an old one that is needed too, but then that is the newest.
    for (int32_t tries = 0; tries < 2 && !found && level.builds; tries++) {
        *effort += cas_patches_build(level.patches, level.world, first, last, INT32_MAX);
        found = cas_patches_find(level.patches, &first, &last, outline->patches);
    }
    if (!found) {
        return OUTLINE_MISSING;
    }
    bool too_complex = false;
    for (int32_t i = 0; i < outline->wide * outline->deep; i++) {
        too_complex |= outline->patches[i]->too_complex;
    }
    return too_complex ? OUTLINE_UNFIT : OUTLINE_FOUND;
}

// A point among the columns of its cell.
typedef struct cell_point {
    node_cell cell;
    vec2 shares;     // Of the way across the cell.
    int32_t nearest; // Of the corners. The others are `nearest ^ rank`.
} cell_point;

static inline cell_point point_in_cell(const ground_outline *outline, vec2 point) {
    vec2 at = grid_position(outline, point);
    int32_t x = (int32_t)at.x;
    int32_t y = (int32_t)at.y;
    vec2 shares = {at.x - (float)x, at.y - (float)y};
    return (cell_point){cell_at(outline, x, y), shares, (shares.x >= 0.5f) + 2 * (shares.y >= 0.5f)};
}

bool cas_outline_locate(ground_outline *outline, place origin) {
    cell_point point = point_in_cell(outline, origin.at);
    for (int32_t rank = 0; rank < 4; rank++) {
        const float *node = nearest_node(cell_corner(point.cell, point.nearest ^ rank), origin.height,
                                         node_reach(&outline->body), &outline->storey);
        if (node) {
            outline->node = *node;
            outline->on_node = rank == 0;
            return true;
        }
    }
    return false;
}

float cas_outline_height(const ground_outline *outline, place near) {
    cell_point point = point_in_cell(outline, near.at);
    float reach = node_reach(&outline->body);
    float sum = 0.0f;
    float weights = 0.0f;
    int32_t storey = outline->storey;
    for (int32_t corner = 0; corner < 4; corner++) {
        const float *node = nearest_node(cell_corner(point.cell, corner), near.height, reach, &storey);
        float weight = fabsf((corner & 1 ? point.shares.x : 1.0f - point.shares.x) *
                             (corner & 2 ? point.shares.y : 1.0f - point.shares.y));
        if (node) {
            sum += flush_tiny(weight) * (*node - near.height);
            weights += weight;
        }
    }
    return flush_tiny(near.height + sum / maxf(weights, CAS_TINY));
}

bool cas_outline_is_level_at(const ground_outline *outline, place *where) {
    node_cell cell = point_in_cell(outline, where->at).cell;
    int32_t storey = outline->storey;
    const float *node = nearest_node(cell_corner(cell, 0), where->height, SAME_HEIGHT * outline->body.cell, &storey);
    for (int32_t corner = 1; corner < 4 && node; corner++) {
        node = nearest_node(cell_corner(cell, corner), *node, 2.0f * LEVEL_SLOPE * outline->body.cell, &storey);
    }
    where->height = node ? *node : where->height;
    return node != NULL;
}

int32_t cas_outline_storeys(const ground_outline *outline, vec2 point, float *heights, int32_t capacity) {
    cell_point within = point_in_cell(outline, point);
    int32_t count = 0;
    for (int32_t rank = 0; rank < 4; rank++) {
        node_column column = cell_corner(within.cell, within.nearest ^ rank);
        float reach = rank == 0 ? 0.0f : node_reach(&outline->body);
        for (const float *node = column.first; node < column.end && count < capacity; node++) {
            if (!nearest_node((node_column){heights, heights + count}, *node, reach, &(int32_t){0})) {
                int32_t at = count++;
                for (; at > 0 && heights[at - 1] < *node; at--) {
                    heights[at] = heights[at - 1];
                }
                heights[at] = *node;
            }
        }
    }
    return count;
}

// The slopes in an area, at the heights that a body there could come to.
typedef struct near_slopes {
    const ground_box *items[MAX_NEAR_SLOPES + 1];
    int32_t count; // MAX_NEAR_SLOPES if there may be more.
} near_slopes;

static void list_slopes(const ground_outline *outline, ground_box box, near_slopes *near) {
    int32_t count = 0;
    for (int32_t i = 0; i < outline->wide * outline->deep; i++) {
        const ground_box *slope = slopes_of(outline->patches[i]);
        for (int32_t left = outline->patches[i]->slope_count; left > 0; left--, slope++) {
            near->items[count] = slope;
            count = ground_boxes_meet(slope, &box) && count < MAX_NEAR_SLOPES ? count + 1 : count;
        }
    }
    near->count = count;
}

static void add_slope(ground_outline *outline, const ground_box *slope, vec2 origin) {
    outline->range = band_union(outline->range, slope->heights);
    outline->level_reach = minf(outline->level_reach, rectangle_distance(slope->area, origin));
    if (outline->slope_count == MAX_OUTLINE_SLOPES) {
        outline->level_reach = 0.0f;
        return;
    }
    vec2 half = v2_scale(v2_sub(slope->area.high, slope->area.low), 0.5f);
    outline->slopes[outline->slope_count++] =
        (footprint){.center = v2_add(slope->area.low, half), .axis = {1.0f, 0.0f}, .half = half};
}

// Widens a range by the slopes that it leads on to.
static band widen_range(band range, near_slopes *others) {
    for (int32_t i = 0; i < others->count; i++) {
        if (bands_meet(others->items[i]->heights, range)) {
            range = band_union(range, others->items[i]->heights);
            others->items[i] = others->items[--others->count];
            i = -1;
        }
    }
    return range;
}

void cas_outline_find_slopes(ground_outline *outline, vec2 origin, ground_rectangle area, float climb) {
    float farthest =
        maxf(maxf(origin.x - area.low.x, area.high.x - origin.x), maxf(origin.y - area.low.y, area.high.y - origin.y));
    float stride = node_reach(&outline->body);
    outline->climb = maxf(climb, stride);
    float most = minf(outline->climb, (farthest * outline->cells_per_unit + PATCH_BORDER) * stride);
    const band own = {outline->node, outline->node};
    const band widest = {outline->node - most, outline->node + most};
    near_slopes near;
    list_slopes(outline, (ground_box){area, widest}, &near);
    bool too_many = near.count == MAX_NEAR_SLOPES;
    outline->level_reach = too_many ? 0.0f : distance_to_rim(area, origin);
    outline->range = too_many ? widest : own;
    outline->slope_count = 0;
    for (int32_t i = near.count - 1; i >= 0; i--) {
        if (bands_meet(near.items[i]->heights, own)) {
            add_slope(outline, near.items[i], origin);
            near.items[i] = near.items[--near.count];
        }
    }
    band range = widen_range(outline->range, &near);
    outline->range = (band){maxf(range.bottom, widest.bottom), minf(range.top, widest.top)};
}

edge_query cas_edge_query(const ground_outline *outline, const cas_agent_def *def, place feet, ground_rectangle area) {
    vec2 half = v2_scale(v2_sub(area.high, area.low), 0.5f);
    return (edge_query){.center = v2_add(area.low, half),
                        .half = half,
                        .origin = feet.at,
                        .farthest = FLT_MAX,
                        .tie = TIE * outline->body.cell,
                        .rests_within = (1.0f - SKIN) * def->radius,
                        .rests_below = feet.height + UNEVEN_TOP * def->step_height,
                        .cone = cone_slope(def, outline->body.steepest)};
}
