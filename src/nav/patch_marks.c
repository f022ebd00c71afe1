// Turns what each cell of a patch has found into few, long edges and slopes.
#include "nav/patch_builder.h"

// In cells.
#define MOST_BULGE 0.05f // Edges are joined while the result is no thicker than this, on each side.
#define ALONG_RIM 1e-3f  // A side this near to the rim of its cell runs along it.
#define SPECK 1e-3f      // A hull's corners that are nearer than this to each other or to a line are dropped.

#define MOST_RISE 0.25f // In heights: joining may make an edge count for this much more than either part did.

enum { EDGES_PER_EFFORT = 6 };

// Listing more triangles than this is worth the memory only if it leaves out most faces, which on terrain it does not.
enum { FEW_TRIANGLES = 32 };

// Leaves the corners of the convex hull, counter-clockwise, by Andrew's monotone chain.
static void wrap(point_set *set) {
    vec2 sorted[MAX_HULL_POINTS];
    int32_t count = set->count;
    for (int32_t i = 0; i < count; i++) {
        vec2 next = set->points[i];
        int32_t at = i;
        for (; at > 0 && (sorted[at - 1].x > next.x || (sorted[at - 1].x == next.x && sorted[at - 1].y > next.y));
             at--) {
            sorted[at] = sorted[at - 1];
        }
        sorted[at] = next;
    }
    vec2 chain[2 * MAX_HULL_POINTS];
    int32_t length = 0;
    for (int32_t i = 0, kept = 1; i < 2 * count - 1; i++) {
        vec2 next = sorted[i < count ? i : 2 * count - 2 - i];
        kept = i == count ? length : kept;
        while (length > kept &&
               v2_cross(v2_sub(chain[length - 1], chain[length - 2]), v2_sub(next, chain[length - 2])) <= 0.0f) {
            length--;
        }
        chain[length++] = next;
    }
    set->count = mini(maxi(length - 1, 1), count);
    memcpy(set->points, chain, (size_t)set->count * sizeof *chain);
}

// Drops the corner that stands out least, if that is by less than `most`.
static bool drop_corner(point_set *set, float most) {
    int32_t flattest = -1;
    for (int32_t i = 0; i < set->count && set->count > 2; i++) {
        vec2 before = set->points[(i + set->count - 1) % set->count];
        vec2 chord = v2_sub(set->points[(i + 1) % set->count], before);
        vec2 offset = v2_sub(set->points[i], before);
        float share = clampf(v2_dot(offset, chord) / maxf(v2_dot(chord, chord), FLT_MIN), 0.0f, 1.0f);
        float out = v2_length(v2_flush(v2_step(offset, chord, -share)));
        flattest = out < most ? i : flattest;
        most = minf(most, out);
    }
    if (flattest >= 0) {
        memmove(set->points + flattest, set->points + flattest + 1,
                (size_t)(--set->count - flattest) * sizeof *set->points);
    }
    return flattest >= 0;
}

// A hull of so many corners within one cell is so round that the flattest stands out by less than a body's skin.
void cas_point_set_add(point_set *set, vec2 point) {
    if (set->count == MAX_HULL_POINTS) {
        wrap(set);
        while (set->count > MAX_HULL_POINTS * 3 / 4) {
            drop_corner(set, FLT_MAX);
        }
    }
    set->points[set->count++] = point;
}

static vec2 end_of(const ground_edge *edge, float sign) {
    return v2_step(edge->center, edge->axis, sign * edge->half);
}

static ground_edge edge_between(vec2 from, vec2 to, float low, float high, float top) {
    vec2 span = v2_flush(v2_sub(to, from));
    return (ground_edge){.center = v2_flush(v2_step(from, span, 0.5f)),
                         .axis = v2_flush(v2_unit_or(span, (vec2){1.0f, 0.0f})),
                         .half = 0.5f * v2_length(span),
                         .low = low,
                         .high = high,
                         .top = top};
}

static float distance_to_edge(const ground_edge *edge, vec2 point) {
    vec2 local = v2_unrotate(v2_sub(point, edge->center), edge->axis);
    return v2_length(v2_flush((vec2){maxf(fabsf(local.x) - edge->half, 0.0f), local.y}));
}

// Whether an edge goes on where another ends, so nearly straight that one can stand for both.
static bool join_edges(const patch_class *body, const ground_edge *first, const ground_edge *second,
                       ground_edge *both) {
    vec2 gap = v2_sub(end_of(second, -1.0f), end_of(first, 1.0f));
    if (v2_dot(gap, gap) > JOINED_ENDS * JOINED_ENDS * body->cell * body->cell) {
        return false;
    }
    *both = edge_between(end_of(first, -1.0f), end_of(second, 1.0f), minf(first->low, second->low),
                         maxf(first->high, second->high), maxf(first->top, second->top));
    both->radius = maxf(distance_to_edge(both, end_of(first, 1.0f)) + first->radius,
                        distance_to_edge(both, end_of(second, -1.0f)) + second->radius);
    bool tops_differ = fabsf(first->top - second->top) > body->step_height &&
                       minf(first->top, second->top) <= both->high + body->max_drop;
    return both->radius <= MOST_BULGE * body->cell && !tops_differ &&
           both->high - both->low <=
               minf(first->high - first->low, second->high - second->low) + MOST_RISE * body->height;
}

static void add_edge(patch_builder *builder, ground_edge edge) {
    const patch_class *body = &builder->head.key.body;
    builder->effort += builder->edge_count / EDGES_PER_EFFORT;
    for (int32_t i = builder->edge_count - 1; i >= 0; i--) {
        const ground_edge *other = &builder->edges[i];
        ground_edge both;
        if (other->low <= edge.high && edge.low <= other->high && v2_dot(other->axis, edge.axis) > 0.0f &&
            (join_edges(body, other, &edge, &both) || join_edges(body, &edge, other, &both))) {
            edge = both;
            builder->edges[i] = builder->edges[--builder->edge_count];
        }
    }
    builder->overflowed = builder->overflowed || builder->edge_count == MAX_PATCH_MARKS;
    if (!builder->overflowed) {
        builder->edges[builder->edge_count++] = edge;
    }
}

// The side of a rectangle beyond which both points lie, counter-clockwise from the bottom one, or -1.
static int32_t side_beyond(vec2 from, vec2 to, ground_rectangle inner) {
    const bool beyond[GRID_WAYS] = {maxf(from.y, to.y) < inner.low.y, minf(from.x, to.x) > inner.high.x,
                                    minf(from.y, to.y) > inner.high.y, maxf(from.x, to.x) < inner.low.x};
    int32_t side = GRID_WAYS - 1;
    while (side >= 0 && !beyond[side]) {
        side--;
    }
    return side;
}

// An obstacle that goes on in the next cell leaves two such sides, back to back. Neither is part of its outline.
static void add_rim_side(patch_builder *builder, ground_edge side) {
    float gap = JOINED_ENDS * builder->head.key.body.cell;
    for (int32_t i = builder->rim_count - 1; i >= 0; i--) {
        const ground_edge *other = &builder->rims[i];
        if (fabsf(other->center.x - side.center.x) + fabsf(other->center.y - side.center.y) +
                    fabsf(other->half - side.half) <=
                gap &&
            other->low <= side.high && side.low <= other->high && v2_dot(other->axis, side.axis) < 0.0f) {
            builder->rims[i] = builder->rims[--builder->rim_count];
            return;
        }
    }
    builder->overflowed = builder->overflowed || builder->rim_count == MAX_PATCH_MARKS;
    if (!builder->overflowed) {
        builder->rims[builder->rim_count++] = side;
    }
}

void cas_patch_add_hull(patch_builder *builder, cell_hull *hull) {
    float width = builder->head.key.body.cell;
    point_set *set = &hull->barred;
    wrap(set);
    while (drop_corner(set, SPECK * width)) {
    }
    if (set->count < 2 || (set->count == 2 && v2_distance(set->points[0], set->points[1]) < SPECK * width)) {
        set->points[1] = (vec2){set->points[0].x + SPECK * width, set->points[0].y};
        set->count = 2;
    }
    ground_rectangle inner = rectangle_grown(hull->cell, -ALONG_RIM * width);
    for (int32_t i = 0; i < set->count; i++) {
        vec2 from = set->points[i];
        vec2 to = set->points[(i + 1) % set->count];
        int32_t side = side_beyond(from, to, inner);
        if (side < 0) {
            add_edge(builder, edge_between(from, to, hull->low, hull->high, hull->top));
        } else if (hull->open >> side & hull->open >> (side + 1) % GRID_WAYS & 1u) { // The next cell bars any other.
            add_rim_side(builder, edge_between(from, to, hull->low, hull->high, hull->top));
        }
    }
}

void cas_patch_finish_edges(patch_builder *builder) {
    for (int32_t i = 0; i < builder->rim_count; i++) {
        add_edge(builder, builder->rims[i]);
    }
    for (int32_t sorted = 1; sorted < builder->edge_count; sorted++) {
        ground_edge next = builder->edges[sorted];
        int32_t at = sorted;
        for (; at > 0 && builder->edges[at - 1].low > next.low; at--) {
            builder->edges[at] = builder->edges[at - 1];
        }
        builder->edges[at] = next;
    }
}

void cas_patch_add_slope(patch_builder *builder, ground_box slope) {
    patch *head = &builder->head;
    for (int32_t i = head->slope_count - 1; i >= 0; i--) {
        const ground_box *other = &builder->slopes[i];
        if (bands_meet(other->heights, slope.heights) &&
            rectangles_meet(rectangle_grown(other->area, JOINED_ENDS * head->key.body.cell), slope.area)) {
            slope = (ground_box){rectangle_union(slope.area, other->area), band_union(slope.heights, other->heights)};
            builder->slopes[i] = builder->slopes[--head->slope_count];
        }
    }
    builder->overflowed = builder->overflowed || head->slope_count == MAX_PATCH_MARKS;
    if (!builder->overflowed) {
        builder->slopes[head->slope_count++] = slope;
    }
}

void cas_patch_add_triangle(patch_builder *builder, uint16_t index) {
    patch *head = &builder->head;
    bounded_face *one = &builder->faces[index];
    one->listed = true;
    if (one->is.curved ||
        head->triangle_count == mini(maxi(builder->face_count * 2 / 3, FEW_TRIANGLES), MAX_PATCH_TRIANGLES)) {
        head->dense = 1;
        head->triangle_count = 0;
        return;
    }
    int32_t at = head->triangle_count++;
    for (; at > 0 && builder->faces[builder->triangles[at - 1]].is.high < one->is.high; at--) {
        builder->triangles[at] = builder->triangles[at - 1];
    }
    builder->triangles[at] = index;
}
