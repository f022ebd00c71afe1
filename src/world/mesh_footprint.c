// Cuts a mesh's triangles to the band of heights that a character fills. Seen from above, each slice is a convex
// polygon.
#include "world/slice_cover.h"

typedef struct mesh_cutter {
    const footprint_search *search;
    const placed_mesh *placed;
    slice_cover cover;
} mesh_cutter;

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
    cas_cover_add(&cutter->cover, &outline);
}

static bool is_in_band(const mesh_cutter *cutter, bounds box) {
    int32_t axes = cutter->search->world->axes;
    return axes_height(axes, bounds_high(&box)) > cutter->search->query->bottom &&
           axes_height(axes, bounds_low(&box)) < cutter->search->query->top;
}

// Most triangles of a fine wall are above or below others, and need no cutting.
static bool is_covered(mesh_cutter *cutter, const cas_vec3 *corners) {
    dvec2 points[3];
    for (int32_t i = 0; i < 3; i++) {
        vec2 ground = axes_ground(cutter->search->world->axes, corners[i]);
        points[i] = (dvec2){(double)ground.x, (double)ground.y};
    }
    return cas_cover_holds(&cutter->cover, points, 3);
}

static bool cut_triangles(void *context, const triangle_batch *batch) {
    mesh_cutter *cutter = context;
    for (int32_t i = 0; i < batch->count; i++) {
        const cas_vec3 *corners = batch->corners[i];
        if (!is_covered(cutter, corners) && is_in_band(cutter, triangle_bounds(corners))) {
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
    cas_cover_begin(&cutter.cover, search, index);
    bounds box = query_bounds(search->query, world->axes);
    if (is_solid(cutter.placed)) {
        box = box_up_to_top(cutter.placed, box);
    }
    visit_triangles(cutter.placed, &box, is_solid(cutter.placed) ? cut_pieces : cut_triangles, &cutter);
    cas_cover_end(&cutter.cover);
}
