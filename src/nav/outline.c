#include "nav/outline.h"

#define NO_NODE_HEIGHT FLT_MAX
#define UNEVEN_TOP 0.25f // In step heights.
#define TIE 0.02f        // In cells. An edge that faces the body is preferred to one that is nearer by less.

typedef struct height_range {
    float low;
    float high;
} height_range;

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

// The corners of a point's cell, nearest first.
static node_column corner_column(const ground_outline *outline, vec2 point, int32_t rank, float *weight) {
    vec2 at = grid_position(outline, point);
    int32_t x = (int32_t)(at.x + 0.5f);
    int32_t y = (int32_t)(at.y + 0.5f);
    vec2 off = {at.x - (float)x, at.y - (float)y};
    *weight = (rank & 1 ? fabsf(off.x) : 1.0f - fabsf(off.x)) * (rank & 2 ? fabsf(off.y) : 1.0f - fabsf(off.y));
    x += rank & 1 ? (off.x < 0.0f ? -1 : 1) : 0;
    y += rank & 2 ? (off.y < 0.0f ? -1 : 1) : 0;
    return column_at(outline, x, y);
}

bool cas_outline_locate(ground_outline *outline, place origin) {
    outline->node = NO_NODE_HEIGHT;
    for (int32_t rank = 0; rank < 4 && outline->node == NO_NODE_HEIGHT; rank++) {
        float weight;
        outline->node = nearest_in_column(corner_column(outline, origin.at, rank, &weight), origin.height,
                                          node_reach(&outline->body), NO_NODE_HEIGHT);
        outline->on_node = rank == 0;
    }
    return outline->node != NO_NODE_HEIGHT;
}

float cas_outline_height(const ground_outline *outline, place near) {
    float sum = 0.0f;
    float weights = 0.0f;
    for (int32_t rank = 0; rank < 4; rank++) {
        float weight;
        float node = nearest_in_column(corner_column(outline, near.at, rank, &weight), near.height,
                                       node_reach(&outline->body), NO_NODE_HEIGHT);
        if (node != NO_NODE_HEIGHT) {
            sum += flush_tiny(weight) * (node - near.height);
            weights += weight;
        }
    }
    return flush_tiny(near.height + sum / maxf(weights, CAS_TINY));
}

int32_t cas_outline_storeys(const ground_outline *outline, vec2 point, float *heights, int32_t capacity) {
    int32_t count = 0;
    for (int32_t rank = 0; rank < 4; rank++) {
        float weight;
        node_column column = corner_column(outline, point, rank, &weight);
        float reach = rank == 0 ? 0.0f : node_reach(&outline->body);
        for (const float *node = column.first; node < column.end && count < capacity; node++) {
            if (nearest_in_column((node_column){heights, heights + count}, *node, reach, NO_NODE_HEIGHT) ==
                NO_NODE_HEIGHT) {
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

static bool mark_meets(const ground_mark *mark, vec2 center, vec2 half) {
    float along_x = fabsf(mark->axis.x) * mark->half.x + mark->radius;
    float along_y = fabsf(mark->axis.y) * mark->half.x + mark->half.y + mark->radius;
    return (fabsf(mark->center.x - center.x) <= half.x + along_x) &
           (fabsf(mark->center.y - center.y) <= half.y + along_y);
}

// Lists the slopes at the body's height. Returns the heights that they lead to, and that those lead to in turn.
static height_range gather_slopes(ground_outline *outline, vec2 origin, vec2 center, vec2 half) {
    const ground_mark *others[MAX_OUTLINE_SLOPES];
    int32_t other_count = 0;
    height_range range = {outline->node, outline->node};
    bool all_fit = true;
    outline->slope_count = 0;
    for (int32_t i = 0; i < outline->wide * outline->deep; i++) {
        const patch *one = outline->patches[i / outline->wide * OUTLINE_SIDE + i % outline->wide];
        for (const ground_mark *slope = slopes_of(one); slope < edges_of(one); slope++) {
            if (!mark_meets(slope, center, half)) {
                continue;
            }
            if (!mark_counts(slope, outline->node, outline->node)) {
                all_fit = all_fit && other_count < MAX_OUTLINE_SLOPES;
                others[mini(other_count, MAX_OUTLINE_SLOPES - 1)] = slope;
                other_count = mini(other_count + 1, MAX_OUTLINE_SLOPES);
                continue;
            }
            ground_rectangle box = {v2_sub(slope->center, slope->half), v2_add(slope->center, slope->half)};
            range = (height_range){minf(range.low, slope->low), maxf(range.high, slope->high)};
            outline->level_reach = minf(outline->level_reach, rectangle_distance(box, origin));
            if (outline->slope_count == MAX_OUTLINE_SLOPES) {
                outline->level_reach = 0.0f;
            } else {
                outline->slopes[outline->slope_count++] = footprint_of_mark(slope);
            }
        }
    }
    if (outline->slope_count > 0 && !all_fit) {
        return (height_range){-FLT_MAX, FLT_MAX};
    }
    for (int32_t i = 0; i < other_count && outline->slope_count > 0; i++) {
        if (mark_counts(others[i], range.low, range.high)) {
            range = (height_range){minf(range.low, others[i]->low), maxf(range.high, others[i]->high)};
            others[i] = others[--other_count];
            i = -1;
        }
    }
    return range;
}

// Whether the body is so near to an edge's line, and so high, that it still rests on the edge's top.
static bool rests_on(const ground_outline *outline, const cas_agent_def *def, float feet, const ground_mark *edge,
                     float ahead) {
    float cone = cone_slope(def, outline->body.steepest);
    return ahead < (1.0f - SKIN) * def->radius &&
           edge->top <= feet + cone * maxf(ahead, 0.0f) + UNEVEN_TOP * def->step_height;
}

bool cas_outline_gather(ground_outline *outline, const cas_agent_def *def, place feet, ground_rectangle area,
                        bool all_sides) {
    vec2 origin = feet.at;
    vec2 half = v2_scale(v2_sub(area.high, area.low), 0.5f);
    vec2 center = v2_add(area.low, half);
    outline->level_reach =
        minf(minf(origin.x - area.low.x, area.high.x - origin.x), minf(origin.y - area.low.y, area.high.y - origin.y));
    float nearest[2] = {outline->level_reach, outline->level_reach}; // Of the edges that face away, and the others.
    height_range range = gather_slopes(outline, origin, center, half);
    int32_t count = 0;
    for (int32_t i = 0; i < outline->wide * outline->deep; i++) {
        const patch *one = outline->patches[i / outline->wide * OUTLINE_SIDE + i % outline->wide];
        const ground_mark *edges = edges_of(one);
        for (const ground_mark *edge = edges; edge < edges + one->edge_count; edge++) {
            if (!mark_counts(edge, range.low, range.high) || !mark_meets(edge, center, half)) {
                continue;
            }
            vec2 local = v2_unrotate(v2_sub(origin, edge->center), edge->axis);
            // Whatever comes from behind an edge meets another of the same hull first.
            bool faces = local.y <= edge->radius + TIE * outline->body.cell;
            float distance = v2_length(v2_flush((vec2){maxf(fabsf(local.x) - edge->half.x, 0.0f), local.y}));
            if (mark_counts(edge, outline->node, outline->node)) {
                nearest[faces] = minf(nearest[faces], distance - edge->radius);
            }
            outline->edges[mini(count, MAX_OUTLINE_EDGES - 1)] = edge;
            count +=
                all_sides || (faces && !(edge->top < NO_TOP && rests_on(outline, def, feet.height, edge, -local.y)));
        }
    }
    outline->edge_count = count;
    outline->nearest = minf(nearest[0], nearest[1]);
    outline->behind = nearest[0] + JOINED_ENDS * outline->body.cell < nearest[1];
    return count < MAX_OUTLINE_EDGES;
}
