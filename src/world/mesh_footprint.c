// Cuts a mesh's triangles to the band of heights that a character fills, and covers each slice with footprints.
//
// Seen from above, a slice is a convex polygon. One that is thin, as an upright triangle's is, gets one footprint. No
// single rectangle fits any other, so it gets rectangles that stand on its edges and stay inside it, each half as deep
// as the last. A point at depth y from its nearest edge is in the one whose depth is between y and 2y. The last has no
// depth and is the edge itself. So the outline is exact, and what is left bare is too narrow to hold a character.
#include "world/mesh_footprint.h"

// These are shares of the band's height, which is all that a query tells of the character's size.
#define THIN_SHARE (1.0 / 128.0) // A slice that is no wider may be covered by the rectangle round it.
#define BARE_SHARE (1.0 / 16.0)  // A rectangle that is no deeper is left out.

enum {
    MAX_SLICE_POINTS = 18, // Each of the nine edges of a solid's piece keeps at most two points in the band.
    MAX_HALVINGS = 16
};

typedef struct dvec2 {
    double x;
    double y;
} dvec2;

typedef struct slice {
    dvec2 points[MAX_SLICE_POINTS + 1];
    int32_t count;
} slice;

// A slice's points along one of its edges and across it, from the edge's start.
typedef struct edge_frame {
    dvec2 start;
    dvec2 axis;
    double length;
    dvec2 low;
    dvec2 high;
    slice seen;
} edge_frame;

typedef struct mesh_cutter {
    const footprint_search *search;
    const placed_mesh *placed;
    footprint model; // What all of the collider's footprints share.
    double band_height;
    footprint cuts[SEARCH_BATCH];
    int32_t count;
} mesh_cutter;

static void hand_over(mesh_cutter *cutter) {
    if (cutter->count > 0) {
        cutter->search->visit(cutter->search->context, cutter->cuts, cutter->count);
    }
    cutter->count = 0;
}

// The corners are in the edge's frame.
static void add_rectangle(mesh_cutter *cutter, const edge_frame *edge, dvec2 low, dvec2 high) {
    dvec2 middle = {0.5 * (low.x + high.x), 0.5 * (low.y + high.y)};
    footprint cut = cutter->model;
    cut.center = (vec2){(float)(edge->start.x + edge->axis.x * middle.x - edge->axis.y * middle.y),
                        (float)(edge->start.y + edge->axis.y * middle.x + edge->axis.x * middle.y)};
    cut.axis = v2_flush((vec2){(float)edge->axis.x, (float)edge->axis.y});
    cut.half = v2_flush((vec2){(float)(high.x - middle.x), (float)(high.y - middle.y)});

    const footprint_query *query = cutter->search->query;
    float slack = CULLING_SLACK * (fabsf(cut.center.x) + fabsf(cut.center.y) + cut.half.x + cut.half.y);
    vec2 reach = {fabsf(cut.axis.x) * cut.half.x + fabsf(cut.axis.y) * cut.half.y + slack,
                  fabsf(cut.axis.y) * cut.half.x + fabsf(cut.axis.x) * cut.half.y + slack};
    if (rectangles_meet((ground_rectangle){v2_sub(cut.center, reach), v2_add(cut.center, reach)},
                        (ground_rectangle){query->low, query->high})) {
        if (cutter->count == SEARCH_BATCH) {
            hand_over(cutter);
        }
        cutter->cuts[cutter->count++] = cut;
    }
}

static void look_along(const slice *outline, int32_t index, edge_frame *edge) {
    dvec2 start = outline->points[index];
    dvec2 end = outline->points[(index + 1) % outline->count];
    dvec2 span = {end.x - start.x, end.y - start.y};
    edge->start = start;
    edge->length = sqrt(span.x * span.x + span.y * span.y);
    edge->axis = edge->length > 0.0 ? (dvec2){span.x / edge->length, span.y / edge->length} : (dvec2){1.0, 0.0};
    edge->low = (dvec2){0.0, 0.0};
    edge->high = edge->low;
    edge->seen.count = outline->count;
    for (int32_t i = 0; i < outline->count; i++) {
        dvec2 offset = {outline->points[i].x - start.x, outline->points[i].y - start.y};
        dvec2 seen = {offset.x * edge->axis.x + offset.y * edge->axis.y,
                      offset.y * edge->axis.x - offset.x * edge->axis.y};
        edge->seen.points[i] = seen;
        edge->low = (dvec2){mind(edge->low.x, seen.x), mind(edge->low.y, seen.y)};
        edge->high = (dvec2){maxd(edge->high.x, seen.x), maxd(edge->high.y, seen.y)};
    }
}

// The stretch of an edge on which a rectangle of this depth can stand, from `x` to `y`.
static dvec2 stretch_at_depth(const edge_frame *edge, double depth) {
    dvec2 stretch = {DBL_MAX, -DBL_MAX};
    for (int32_t i = 0, before = edge->seen.count - 1; i < edge->seen.count; before = i++) {
        dvec2 a = edge->seen.points[before];
        dvec2 b = edge->seen.points[i];
        if ((a.y < depth) != (b.y < depth)) {
            double along = a.x + (b.x - a.x) * (depth - a.y) / (b.y - a.y);
            stretch = (dvec2){mind(stretch.x, along), maxd(stretch.y, along)};
        }
    }
    return (dvec2){maxd(stretch.x, 0.0), mind(stretch.y, edge->length)};
}

// Stops early at a rectangle that takes up the whole edge.
static void cover_edge(mesh_cutter *cutter, const edge_frame *edge, double depth) {
    for (int32_t i = 0; i < MAX_HALVINGS && depth > BARE_SHARE * cutter->band_height; i++) {
        dvec2 stretch = stretch_at_depth(edge, depth);
        if (stretch.x <= stretch.y) {
            add_rectangle(cutter, edge, (dvec2){stretch.x, 0.0}, (dvec2){stretch.y, depth});
        }
        if (stretch.x == 0.0 && stretch.y == edge->length) {
            return;
        }
        depth *= 0.5;
    }
    add_rectangle(cutter, edge, (dvec2){0.0, 0.0}, (dvec2){edge->length, 0.0});
}

static void cover_outline(mesh_cutter *cutter, const slice *outline) {
    edge_frame edge;
    double width = DBL_MAX;
    for (int32_t i = 0; i < outline->count; i++) {
        look_along(outline, i, &edge);
        if (outline->count < 3 || edge.high.y - edge.low.y <= THIN_SHARE * cutter->band_height) {
            add_rectangle(cutter, &edge, edge.low, edge.high);
            return;
        }
        width = mind(width, edge.high.y);
    }
    for (int32_t i = 0; i < outline->count; i++) {
        look_along(outline, i, &edge);
        cover_edge(cutter, &edge, 0.5 * width);
    }
}

// Keeps the points in order of x and then y, and each only once.
static void add_point(slice *cut, dvec2 point) {
    int32_t at = 0;
    while (at < cut->count &&
           (cut->points[at].x < point.x || (cut->points[at].x == point.x && cut->points[at].y < point.y))) {
        at++;
    }
    if (at == cut->count || cut->points[at].x != point.x || cut->points[at].y != point.y) {
        for (int32_t i = cut->count++; i > at; i--) {
            cut->points[i] = cut->points[i - 1];
        }
        cut->points[at] = point;
    }
}

// From its lower end, so that two triangles cut the edge that they share at the same points.
static void add_edge(const mesh_cutter *cutter, cas_vec3 start, cas_vec3 end, slice *cut) {
    int32_t axes = cutter->search->world->axes;
    const footprint_query *band = cutter->search->query;
    bool rises = axes_height(axes, start) <= axes_height(axes, end);
    double low = (double)axes_height(axes, rises ? start : end);
    double high = (double)axes_height(axes, rises ? end : start);
    if (high < (double)band->bottom || low > (double)band->top) {
        return;
    }
    vec2 foot = axes_ground(axes, rises ? start : end);
    vec2 head = axes_ground(axes, rises ? end : start);
    dvec2 span = {(double)head.x - (double)foot.x, (double)head.y - (double)foot.y};
    double from = low < (double)band->bottom ? ((double)band->bottom - low) / (high - low) : 0.0;
    double until = high > (double)band->top ? ((double)band->top - low) / (high - low) : 1.0;
    add_point(cut, (dvec2){(double)foot.x + from * span.x, (double)foot.y + from * span.y});
    add_point(cut, (dvec2){(double)foot.x + until * span.x, (double)foot.y + until * span.y});
}

static bool turns_left(dvec2 a, dvec2 b, dvec2 c) {
    return (b.x - a.x) * (c.y - a.y) > (b.y - a.y) * (c.x - a.x);
}

// The convex hull, counter-clockwise (Andrew, "Another efficient algorithm for convex hulls in two dimensions", 1979).
static void cover_slice(mesh_cutter *cutter, const slice *cut) {
    dvec2 hull[2 * MAX_SLICE_POINTS];
    int32_t count = 0;
    for (int32_t step = 0, kept = 1; step < 2 * cut->count - 1; step++) {
        dvec2 point = cut->points[step < cut->count ? step : 2 * cut->count - 2 - step];
        kept = step == cut->count ? count : kept;
        while (count > kept && !turns_left(hull[count - 2], hull[count - 1], point)) {
            count--;
        }
        hull[count++] = point;
    }
    // The last point is the first again.
    slice outline = {.count = mini(count > 1 ? count - 1 : count, MAX_SLICE_POINTS)};
    memcpy(outline.points, hull, (size_t)outline.count * sizeof *hull);
    cover_outline(cutter, &outline);
}

static bool is_in_band(const mesh_cutter *cutter, bounds box) {
    int32_t axes = cutter->search->world->axes;
    return axes_height(axes, bounds_high(&box)) > cutter->search->query->bottom &&
           axes_height(axes, bounds_low(&box)) < cutter->search->query->top;
}

static bool cut_triangles(void *context, const triangle_batch *batch) {
    mesh_cutter *cutter = context;
    for (int32_t i = 0; i < batch->count; i++) {
        const cas_vec3 *corners = batch->corners[i];
        if (is_in_band(cutter, triangle_bounds(corners))) {
            slice cut;
            cut.count = 0;
            for (int32_t corner = 0; corner < 3; corner++) {
                add_edge(cutter, corners[corner], corners[next_corner(corner)], &cut);
            }
            cover_slice(cutter, &cut);
        }
    }
    return false;
}

// A solid is made of pieces, each between a triangle of its top and the same of its bottom.
static bool cut_pieces(void *context, const triangle_batch *batch) {
    mesh_cutter *cutter = context;
    int32_t sides = cutter->placed->mesh->side_count;
    for (int32_t i = 0; i < batch->count; i++) {
        if (!is_within(batch->triangles[i], 2 * sides, 3 * sides - 2)) {
            continue;
        }
        const cas_vec3 *top = batch->corners[i];
        cas_vec3 bottom[3];
        place_triangle(cutter->placed, batch->triangles[i] + sides - 2, bottom);
        if (is_in_band(cutter, bounds_join(triangle_bounds(top), triangle_bounds(bottom)))) {
            slice cut;
            cut.count = 0;
            for (int32_t corner = 0; corner < 3; corner++) {
                add_edge(cutter, top[corner], top[next_corner(corner)], &cut);
                add_edge(cutter, bottom[corner], bottom[next_corner(corner)], &cut);
                add_edge(cutter, top[corner], bottom[(3 - corner) % 3], &cut);
            }
            cover_slice(cutter, &cut);
        }
    }
    return false;
}

// A box that touches the top of every piece of a solid that another box touches.
static bounds box_up_to_top(const placed_mesh *placed, bounds box) {
    box = bounds_common(box, placed->extent);
    cas_vec3 rise = d3_round(extrusion_of(placed));
    box = bounds_join(box, bounds_between(v3_add(bounds_low(&box), rise), v3_add(bounds_high(&box), rise)));
    return bounds_widen(box, CULLING_SLACK * placed->farthest);
}

void cas_visit_mesh_footprints(const footprint_search *search, int32_t index) {
    const cas_world *world = search->world;
    mesh_cutter cutter;
    cutter.search = search;
    cutter.placed = mesh_at(&world->set, index);
    cutter.model = (footprint){.velocity = axes_ground(world->axes, world->set.colliders[index].velocity),
                               .collider = id_at(&world->set, index)};
    cutter.band_height = (double)search->query->top - (double)search->query->bottom;
    cutter.count = 0;
    bounds box = query_bounds(search->query, world->axes);
    if (is_solid(cutter.placed)) {
        box = box_up_to_top(cutter.placed, box);
    }
    visit_triangles(cutter.placed, &box, is_solid(cutter.placed) ? cut_pieces : cut_triangles, &cutter);
    hand_over(&cutter);
}
