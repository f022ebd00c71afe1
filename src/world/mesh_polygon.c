// Solid meshes from an outline, which is checked and then cut into triangles by clipping ears (Meisters, "Polygons Have
// Ears", 1975). Both take time in proportion to the square of the number of points.
#include "world/mesh.h"

#define FIRST_DEF_SIZE CAS_SIZE_THROUGH(cas_polygon_def, top)

// The cost of a corner that cannot be clipped.
#define NO_EAR FLT_MAX

static const cas_polygon_def default_def = {
    .size = sizeof(cas_polygon_def), .axes = CAS_AXES_Y_UP_RIGHT_HANDED, .point_stride = sizeof(vec2), .top = 2.0f};

// A point of the outline. Its neighbours are those that are left, and stay as they are once it is clipped.
typedef struct outline_corner {
    vec2 at;
    int32_t before;
    int32_t after;
    float cost;      // Of clipping it. The least goes first.
    int32_t clipped; // In the corner numbered k, the corner that was clipped at turn k.
} outline_corner;

typedef struct outline {
    const cas_polygon_def *def;
    outline_corner *corners;
    int32_t count;
    double winding; // 1 if it runs from x towards the other axis, and otherwise -1.
} outline;

cas_status cas_polygon_def_init(cas_polygon_def *def, size_t size) {
    return cas_def_write(def, size, &default_def, FIRST_DEF_SIZE, sizeof default_def);
}

// Positive if c is to the left of the line from a to b.
static double turn(vec2 a, vec2 b, vec2 c) {
    return ((double)b.x - (double)a.x) * ((double)c.y - (double)a.y) -
           ((double)b.y - (double)a.y) * ((double)c.x - (double)a.x);
}

static ground_rectangle rectangle_round(vec2 a, vec2 b) {
    return rectangle_union((ground_rectangle){a, a}, (ground_rectangle){b, b});
}

static bool edges_touch(vec2 a, vec2 b, vec2 c, vec2 d) {
    return rectangles_meet(rectangle_round(a, b), rectangle_round(c, d)) && turn(a, b, c) * turn(a, b, d) <= 0.0 &&
           turn(c, d, a) * turn(c, d, b) <= 0.0;
}

static bool doubles_back(vec2 a, vec2 b, vec2 c) {
    return turn(a, b, c) == 0.0 && v2_dot(v2_sub(b, a), v2_sub(c, b)) < 0.0f;
}

static bool repeats_next(const outline *shape, int32_t index) {
    return v2_equal(shape->corners[index].at, shape->corners[(index + 1) % shape->count].at);
}

static cas_status read_points(outline *shape, cas_error *error) {
    for (int32_t i = 0; i < shape->count; i++) {
        vec2 point;
        memcpy(&point, (const char *)shape->def->points + (size_t)i * shape->def->point_stride, sizeof point);
        cas_status status = check_vec3((cas_vec3){point.x, point.y, 0.0f});
        if (status != CAS_OK) {
            return CAS_FAIL(error, status, "points", i, "point %d: %s", (int)i, cas_status_text(status));
        }
        shape->corners[i] =
            (outline_corner){v2_flush(point), (i + shape->count - 1) % shape->count, (i + 1) % shape->count, NO_EAR, 0};
    }
    return CAS_OK;
}

static void clip(outline *shape, int32_t index, int32_t *turns) {
    const outline_corner *ear = &shape->corners[index];
    shape->corners[ear->before].after = ear->after;
    shape->corners[ear->after].before = ear->before;
    shape->corners[(*turns)++].clipped = index;
}

// Edges that have no length must have been clipped, and `start` is one that has.
static cas_status check_edges(const outline *shape, int32_t start, cas_error *error) {
    const outline_corner *corners = shape->corners;
    int32_t one = start;
    do {
        int32_t next = corners[one].after;
        int32_t crossed = doubles_back(corners[one].at, corners[next].at, corners[corners[next].after].at) ? next : -1;
        for (int32_t other = corners[next].after; next > one && other > next && crossed < 0;) {
            int32_t end = corners[other].after;
            bool touches =
                end != one && edges_touch(corners[one].at, corners[next].at, corners[other].at, corners[end].at);
            crossed = touches ? other : -1;
            other = end;
        }
        if (crossed >= 0) {
            return CAS_FAIL(error, CAS_ERROR_SHAPE, "points", one,
                            "the edge from point %d meets the edge from point %d", (int)one, (int)crossed);
        }
        one = next;
    } while (one != start);
    return CAS_OK;
}

static double find_winding(const outline *shape) {
    double area = 0.0;
    for (int32_t i = 2; i < shape->count; i++) {
        area += turn(shape->corners[0].at, shape->corners[i - 1].at, shape->corners[i].at);
    }
    return area < 0.0 ? -1.0 : 1.0;
}

// An ear is a convex corner whose triangle holds no other. Short cuts come first, which keeps triangles from being
// slivers. A corner that does not turn costs nothing.
static float cost_of_ear(const outline *shape, int32_t index) {
    const outline_corner *ear = &shape->corners[index];
    vec2 a = shape->corners[ear->before].at;
    vec2 c = shape->corners[ear->after].at;
    double bend = shape->winding * turn(a, ear->at, c);
    if (bend <= 0.0) {
        return bend == 0.0 ? 0.0f : NO_EAR;
    }
    ground_rectangle around = rectangle_union(rectangle_round(a, c), rectangle_round(ear->at, ear->at));
    for (int32_t i = shape->corners[ear->after].after; i != ear->before; i = shape->corners[i].after) {
        vec2 point = shape->corners[i].at;
        if (rectangles_meet(around, (ground_rectangle){point, point}) &&
            shape->winding * turn(a, ear->at, point) >= 0.0 && shape->winding * turn(ear->at, c, point) >= 0.0 &&
            shape->winding * turn(c, a, point) >= 0.0) {
            return NO_EAR;
        }
    }
    return v2_distance(a, c);
}

static void review_ears(outline *shape, int32_t start) {
    int32_t index = start;
    do {
        shape->corners[index].cost = cost_of_ear(shape, index);
        index = shape->corners[index].after;
    } while (index != start);
}

static int32_t cheapest_ear(const outline *shape, int32_t start) {
    int32_t best = start;
    for (int32_t i = shape->corners[start].after; i != start; i = shape->corners[i].after) {
        best = shape->corners[i].cost < shape->corners[best].cost ? i : best;
    }
    return best;
}

static cas_status triangulate(outline *shape, cas_error *error) {
    int32_t turns = 0;
    int32_t left = 0; // Any corner that has not been clipped.
    for (int32_t i = 0; i < shape->count; i++) {
        if (repeats_next(shape, i)) {
            clip(shape, i, &turns);
        } else {
            left = i;
        }
    }
    if (shape->count - turns < 3) {
        return CAS_FAIL(error, CAS_ERROR_SHAPE, "points", -1, "the outline needs three different points");
    }
    CAS_TRY(check_edges(shape, shape->corners[left].after, error));
    shape->winding = find_winding(shape);
    review_ears(shape, left);
    while (turns < shape->count - 2) {
        int32_t ear = cheapest_ear(shape, left);
        if (shape->corners[ear].cost == NO_EAR) {
            return CAS_FAIL(error, CAS_ERROR_SHAPE, "points", ear, "the outline all but meets itself near point %d",
                            (int)ear);
        }
        clip(shape, ear, &turns);
        left = shape->corners[ear].before;
        int32_t right = shape->corners[ear].after;
        shape->corners[left].cost = cost_of_ear(shape, left);
        shape->corners[right].cost = cost_of_ear(shape, right);
    }
    return CAS_OK;
}

// In the order that mesh.h gives for a solid, and facing outwards.
static void read_triangle(const void *context, int32_t triangle, cas_vec3 *corners) {
    const outline *shape = context;
    const cas_polygon_def *def = shape->def;
    bool flips = (shape->winding < 0.0) != (up_axis(def->axes) == 1);
    int32_t cap = triangle - 2 * shape->count;
    if (cap < 0) {
        vec2 start = shape->corners[triangle / 2].at;
        vec2 end = shape->corners[(triangle / 2 + 1) % shape->count].at;
        corners[0] = level_point(def->axes, start, def->bottom);
        corners[1 + flips] = level_point(def->axes, end, triangle % 2 ? def->top : def->bottom);
        corners[2 - flips] = level_point(def->axes, triangle % 2 ? start : end, def->top);
        return;
    }
    bool is_top = cap < shape->count - 2;
    float height = is_top ? def->top : def->bottom;
    const outline_corner *ear = &shape->corners[shape->corners[cap % (shape->count - 2)].clipped];
    corners[0] = level_point(def->axes, ear->at, height);
    corners[1 + (flips == is_top)] = level_point(def->axes, shape->corners[ear->after].at, height);
    corners[2 - (flips == is_top)] = level_point(def->axes, shape->corners[ear->before].at, height);
}

static cas_status read_def(cas_polygon_def *own, const cas_polygon_def *def, cas_error *error) {
    *own = default_def;
    CAS_TRY(cas_def_read(own, def, FIRST_DEF_SIZE, error));
    CAS_TRY(check_axes(own->axes, error));
    CAS_TRY(cas_check_integer(error, "point_count", own->point_count, 3, CAS_MAX_POLYGON_POINTS));
    CAS_TRY(blame(error, own->points ? CAS_OK : CAS_ERROR_NULL, "points"));
    if (own->point_stride < sizeof(vec2)) {
        return CAS_FAIL(error, CAS_ERROR_RANGE, "point_stride", -1, "point_stride must be at least 8 bytes");
    }
    CAS_TRY(blame(error, check_range(own->bottom, -CAS_MAX_LENGTH, CAS_MAX_LENGTH), "bottom"));
    CAS_TRY(blame(error, check_range(own->top, -CAS_MAX_LENGTH, CAS_MAX_LENGTH), "top"));
    return flush_tiny(own->top) > flush_tiny(own->bottom)
               ? CAS_OK
               : CAS_FAIL(error, CAS_ERROR_RANGE, "top", -1, "top must be above bottom");
}

static cas_status extrude(outline *shape, const cas_host *host, cas_mesh **mesh, cas_error *error) {
    CAS_TRY(read_points(shape, error));
    CAS_TRY(triangulate(shape, error));
    triangle_source source = {read_triangle, shape, 4 * shape->count - 4};
    CAS_TRY(blame(error, cas_mesh_build(host, &source, mesh), "mesh"));
    (*mesh)->side_count = shape->count;
    (*mesh)->up = up_axis(shape->def->axes);
    (*mesh)->checksum = mix_checksum((*mesh)->checksum, (uint64_t)shape->count);
    return CAS_OK;
}

cas_status cas_mesh_create_polygon(const cas_polygon_def *def, cas_mesh **mesh, cas_error *error) {
    if (!def || !mesh) {
        return blame(error, CAS_ERROR_NULL, def ? "mesh" : "def");
    }
    cas_polygon_def own;
    cas_host host;
    CAS_TRY(read_def(&own, def, error));
    CAS_TRY(cas_host_read(&host, own.host, error));
    outline shape = {&own, cas_allocate(&host, (size_t)own.point_count, sizeof(outline_corner)), own.point_count, 0.0};
    cas_status status = shape.corners ? extrude(&shape, &host, mesh, error) : blame(error, CAS_ERROR_MEMORY, "mesh");
    cas_release(&host, shape.corners, (size_t)own.point_count, sizeof *shape.corners);
    return status;
}
