// A slice that is thin, as an upright triangle's is, gets one footprint. Those that are in line and touch are joined,
// so a flat wall has few footprints however many triangles it has.
//
// No single rectangle fits a wider slice, so it gets rectangles that stand on its edges and stay inside it, each half
// as deep as the last. A point at depth y from its nearest edge is in the one whose depth is between y and 2y. The last
// has no depth and is the edge itself. So the outline is exact, and what is left bare is too narrow to hold a
// character.
#include "world/slice_cover.h"

// These are shares of the band's height, which is all that a query tells of the character's size.
#define THIN_SHARE (1.0 / 128.0)  // A slice that is no wider may be covered by the rectangle round it.
#define BARE_SHARE (1.0 / 16.0)   // A rectangle that is no deeper is left out.
#define WALL_SHARE (1.0 / 8192.0) // Joining never widens a wall by more, however coarse the floats are there.

enum { MAX_HALVINGS = 16 };

// A slice's points along one of its edges and across it, from the edge's start.
typedef struct edge_frame {
    dvec2 start;
    dvec2 axis;
    double length;
    dvec2 low;
    dvec2 high;
    slice seen;
} edge_frame;

static void hand_over(slice_cover *cover) {
    if (cover->count > 0) {
        cover->search->visit(cover->search->context, cover->cuts, cover->count);
    }
    cover->count = 0;
}

// The corners are measured from `start`, along the axis and to its left.
static void add_rectangle(slice_cover *cover, dvec2 start, dvec2 axis, dvec2 low, dvec2 high) {
    dvec2 middle = {0.5 * (low.x + high.x), 0.5 * (low.y + high.y)};
    footprint cut = cover->model;
    cut.center = (vec2){(float)(start.x + axis.x * middle.x - axis.y * middle.y),
                        (float)(start.y + axis.y * middle.x + axis.x * middle.y)};
    cut.axis = v2_flush((vec2){(float)axis.x, (float)axis.y});
    cut.half = v2_flush((vec2){(float)(high.x - middle.x), (float)(high.y - middle.y)});

    const footprint_query *query = cover->search->query;
    float slack = CULLING_SLACK * (fabsf(cut.center.x) + fabsf(cut.center.y) + cut.half.x + cut.half.y);
    vec2 reach = {fabsf(cut.axis.x) * cut.half.x + fabsf(cut.axis.y) * cut.half.y + slack,
                  fabsf(cut.axis.y) * cut.half.x + fabsf(cut.axis.x) * cut.half.y + slack};
    if (rectangles_meet((ground_rectangle){v2_sub(cut.center, reach), v2_add(cut.center, reach)},
                        (ground_rectangle){query->low, query->high})) {
        if (cover->count == SEARCH_BATCH) {
            hand_over(cover);
        }
        cover->cuts[cover->count++] = cut;
    }
}

static dvec2 seen_from(dvec2 start, dvec2 axis, dvec2 point) {
    dvec2 offset = {point.x - start.x, point.y - start.y};
    return (dvec2){offset.x * axis.x + offset.y * axis.y, offset.y * axis.x - offset.x * axis.y};
}

static wall_run wall_between(dvec2 start, dvec2 end) {
    dvec2 span = {end.x - start.x, end.y - start.y};
    double length = sqrt(span.x * span.x + span.y * span.y);
    return (wall_run){start, length > 0.0 ? (dvec2){span.x / length, span.y / length} : (dvec2){1.0, 0.0}, length, 0.0};
}

static void look_along(const slice *outline, int32_t index, edge_frame *edge) {
    wall_run line = wall_between(outline->points[index], outline->points[index + 1 < outline->count ? index + 1 : 0]);
    edge->start = line.start;
    edge->axis = line.axis;
    edge->length = line.length;
    edge->low = (dvec2){0.0, 0.0};
    edge->high = edge->low;
    edge->seen.count = outline->count;
    for (int32_t i = 0; i < outline->count; i++) {
        dvec2 seen = seen_from(line.start, line.axis, outline->points[i]);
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
static void cover_edge(slice_cover *cover, const edge_frame *edge, double depth) {
    for (int32_t i = 0; i < MAX_HALVINGS && depth > BARE_SHARE * cover->band_height; i++) {
        dvec2 stretch = stretch_at_depth(edge, depth);
        if (stretch.x <= stretch.y) {
            add_rectangle(cover, edge->start, edge->axis, (dvec2){stretch.x, 0.0}, (dvec2){stretch.y, depth});
        }
        if (stretch.x == 0.0 && stretch.y == edge->length) {
            return;
        }
        depth *= 0.5;
    }
    add_rectangle(cover, edge->start, edge->axis, (dvec2){0.0, 0.0}, (dvec2){edge->length, 0.0});
}

static void add_walls(slice_cover *cover) {
    for (const wall_run *wall = cover->walls; wall < cover->walls + cover->wall_count; wall++) {
        add_rectangle(cover, wall->start, wall->axis, (dvec2){0.0, -wall->half_width},
                      (dvec2){wall->length, wall->half_width});
    }
    cover->wall_count = 0;
}

bool cas_cover_holds(slice_cover *cover, const dvec2 *points, int32_t count) {
    if (cover->wall_count == 0) {
        return false;
    }
    wall_run *wall = &cover->walls[cover->wall_count - 1];
    double half_width = wall->half_width;
    for (int32_t i = 0; i < count; i++) {
        dvec2 seen = seen_from(wall->start, wall->axis, points[i]);
        half_width = maxd(half_width, fabs(seen.y));
        if (half_width > cover->wall_rounding ||
            fabs(seen.x - 0.5 * wall->length) > 0.5 * wall->length + (double)CAS_TINY) {
            return false;
        }
    }
    wall->half_width = half_width;
    return true;
}

static dvec2 end_of(const wall_run *wall) {
    return (dvec2){wall->start.x + wall->axis.x * wall->length, wall->start.y + wall->axis.y * wall->length};
}

// Makes `wall` hold the other too, if they touch and are in line.
static bool join_walls(wall_run *wall, const wall_run *other, double rounding) {
    const wall_run *longer = wall->length > other->length ? wall : other;
    const wall_run *shorter = longer == wall ? other : wall;
    const dvec2 ends[] = {longer->start, end_of(longer), shorter->start, end_of(shorter)};
    double along[] = {seen_from(longer->start, longer->axis, ends[2]).x,
                      seen_from(longer->start, longer->axis, ends[3]).x};
    int32_t last = along[1] > along[0];
    if (along[last] < -rounding || along[1 - last] > longer->length + rounding) {
        return false;
    }
    wall_run joined =
        wall_between(ends[along[1 - last] < 0.0 ? 3 - last : 0], ends[along[last] > longer->length ? 2 + last : 1]);
    for (int32_t i = 0; i < 4; i++) {
        double aside = fabs(seen_from(joined.start, joined.axis, ends[i]).y);
        joined.half_width = maxd(joined.half_width, aside + (i < 2 ? longer : shorter)->half_width);
    }
    if (joined.half_width > rounding) {
        return false;
    }
    *wall = joined;
    return true;
}

// The wall goes last in the list, after taking in all that it can.
static void add_wall(slice_cover *cover, wall_run wall) {
    int32_t kept = 0;
    for (int32_t i = 0; i < cover->wall_count; i++) {
        if (!join_walls(&wall, &cover->walls[i], cover->wall_rounding)) {
            cover->walls[kept++] = cover->walls[i];
        }
    }
    cover->wall_count = kept;
    if (kept == MAX_WALLS) {
        add_walls(cover);
    }
    cover->walls[cover->wall_count++] = wall;
}

// The rectangle round a slice, along one of its edges.
static void add_thin(slice_cover *cover, const edge_frame *edge) {
    double half_width = maxd(edge->high.y, -edge->low.y);
    if (half_width > cover->wall_rounding) {
        add_rectangle(cover, edge->start, edge->axis, edge->low, edge->high);
        return;
    }
    dvec2 start = {edge->start.x + edge->axis.x * edge->low.x, edge->start.y + edge->axis.y * edge->low.x};
    add_wall(cover, (wall_run){start, edge->axis, edge->high.x - edge->low.x, half_width});
}

// The slice is narrowest across one of its edges.
void cas_cover_add(slice_cover *cover, const slice *outline) {
    edge_frame edge;
    int32_t narrowest = 0;
    double width = DBL_MAX;
    for (int32_t i = 0; i < outline->count && outline->count > 2; i++) {
        look_along(outline, i, &edge);
        narrowest = edge.high.y - edge.low.y < width ? i : narrowest;
        width = mind(width, edge.high.y - edge.low.y);
    }
    if (outline->count <= 2 || width <= THIN_SHARE * cover->band_height) {
        look_along(outline, narrowest, &edge);
        add_thin(cover, &edge);
        return;
    }
    for (int32_t i = 0; i < outline->count; i++) {
        look_along(outline, i, &edge);
        cover_edge(cover, &edge, 0.5 * width);
    }
}

void cas_cover_begin(slice_cover *cover, const footprint_search *search, int32_t index) {
    const collider_set *set = &search->world->set;
    cover->search = search;
    cover->model = (footprint){.velocity = axes_ground(search->world->axes, set->colliders[index].velocity),
                               .collider = id_at(set, index)};
    cover->band_height = (double)search->query->top - (double)search->query->bottom;
    cover->wall_rounding =
        mind((double)(CULLING_SLACK * mesh_at(set, index)->farthest), WALL_SHARE * cover->band_height);
    cover->wall_count = 0;
    cover->count = 0;
}

void cas_cover_end(slice_cover *cover) {
    add_walls(cover);
    hand_over(cover);
}
