#include "nav/outline.h"

#include "base/cache.h"

#define UNEVEN_TOP 0.25f // In step heights.
#define TIE 0.02f        // In cells. Whatever comes from farther behind an edge meets another of the same hull first.

enum { MAX_OTHER_SLOPES = 32 };

static bool find_patches(ground_outline *outline, const patch_cache *cache, patch_key first, bool *too_complex) {
    patch_key key = first;
    for (int32_t y = 0; y < outline->deep; y++) {
        for (int32_t x = 0; x < outline->wide; x++) {
            key.x = first.x + x;
            key.y = first.y + y;
            const patch *found = cas_patches_find(cache, &key);
            if (!found) {
                return false;
            }
            *too_complex = *too_complex || found->too_complex;
            outline->patches[y * OUTLINE_SIDE + x] = found;
            prefetch(slopes_of(found));
            for (uint32_t block = 0; block < block_count(found); block++) {
                prefetch(edges_of(found) + block);
            }
        }
    }
    return true;
}

outline_result cas_outline_open(ground_outline *outline, level_access level, const patch_class *body,
                                ground_rectangle area, int32_t *effort) {
    patch_key first;
    patch_key last;
    if (!cas_patches_cover(body, rectangle_grown(area, body->cell), &first, &last) ||
        last.x - first.x >= OUTLINE_SIDE || last.y - first.y >= OUTLINE_SIDE) {
        return OUTLINE_UNFIT;
    }
    outline->body = *body;
    outline->simd = cas_world_host(level.world)->simd;
    outline->cells_per_unit = 1.0f / body->cell;
    outline->first = (vec2){(float)(first.x * PATCH_CELLS) + GRID_OFFSET, (float)(first.y * PATCH_CELLS) + GRID_OFFSET};
    outline->wide = last.x - first.x + 1;
    outline->deep = last.y - first.y + 1;
    bool too_complex = false;
    bool found = find_patches(outline, level.patches, first, &too_complex);
    // Building one may evict an old one that is needed too, but then that is the newest.
    for (int32_t tries = 0; tries < 2 && !found && level.builds; tries++) {
        *effort += cas_patches_build(level.patches, level.world, first, last, INT32_MAX);
        found = find_patches(outline, level.patches, first, &too_complex);
    }
    if (!found) {
        return OUTLINE_MISSING;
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
        const float *node =
            nearest_node(cell_corner(point.cell, point.nearest ^ rank), origin.height, node_reach(&outline->body));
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
    for (int32_t corner = 0; corner < 4; corner++) {
        const float *node = nearest_node(cell_corner(point.cell, corner), near.height, reach);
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
    const float *node = nearest_node(cell_corner(cell, 0), where->height, SAME_HEIGHT * outline->body.cell);
    for (int32_t corner = 1; corner < 4 && node; corner++) {
        node = nearest_node(cell_corner(cell, corner), *node, 2.0f * LEVEL_SLOPE * outline->body.cell);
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
            if (!nearest_node((node_column){heights, heights + count}, *node, reach)) {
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

// The heights of the slopes in an area that are not at the body's own.
typedef struct other_slopes {
    band heights[MAX_OTHER_SLOPES];
    int32_t count;
} other_slopes;

static void add_slopes(ground_outline *outline, const patch *one, vec2 origin, ground_rectangle area,
                       other_slopes *others) {
    const ground_mark *slopes = slopes_of(one);
    for (const ground_mark *slope = slopes; slope < slopes + one->slope_count; slope++) {
        ground_rectangle box = {v2_sub(slope->center, slope->half), v2_add(slope->center, slope->half)};
        band heights = {slope->low, slope->high};
        if (!rectangles_meet(box, area)) {
            continue;
        }
        if (!bands_meet(heights, (band){outline->node, outline->node})) {
            bool full = others->count == MAX_OTHER_SLOPES;
            others->count -= full;
            others->heights[others->count] = full ? band_union(heights, others->heights[others->count]) : heights;
            others->count++;
            continue;
        }
        outline->range = band_union(outline->range, heights);
        outline->level_reach = minf(outline->level_reach, rectangle_distance(box, origin));
        if (outline->slope_count == MAX_OUTLINE_SLOPES) {
            outline->level_reach = 0.0f;
        } else {
            outline->slopes[outline->slope_count++] = footprint_of_mark(slope);
        }
    }
}

// Widens the range by the slopes that it leads on to, as far as a body can climb or drop on its way across an area.
static void widen_range(ground_outline *outline, other_slopes *others, vec2 origin, ground_rectangle area) {
    for (int32_t i = 0; i < others->count; i++) {
        if (bands_meet(others->heights[i], outline->range)) {
            outline->range = band_union(outline->range, others->heights[i]);
            others->heights[i] = others->heights[--others->count];
            i = -1;
        }
    }
    const patch_class *body = &outline->body;
    float farthest =
        maxf(maxf(origin.x - area.low.x, area.high.x - origin.x), maxf(origin.y - area.low.y, area.high.y - origin.y));
    float most = (farthest * outline->cells_per_unit + PATCH_BORDER) * node_reach(body);
    outline->range =
        (band){maxf(outline->range.bottom, outline->node - most), minf(outline->range.top, outline->node + most)};
}

void cas_outline_find_slopes(ground_outline *outline, vec2 origin, ground_rectangle area) {
    other_slopes others;
    others.count = 0;
    outline->level_reach = distance_to_rim(area, origin);
    outline->range = (band){outline->node, outline->node};
    outline->slope_count = 0;
    for (int32_t y = 0; y < outline->deep; y++) {
        for (int32_t x = 0; x < outline->wide; x++) {
            add_slopes(outline, outline->patches[y * OUTLINE_SIDE + x], origin, area, &others);
        }
    }
    if (outline->slope_count > 0) {
        widen_range(outline, &others, origin, area);
    }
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
