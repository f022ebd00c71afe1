#include "nav/faces.h"

#include "geometry/solid.h"

#define UPRIGHT_SLOPE 1e3 // Anything steeper counts as upright.
#define SLOPE_SLACK 1e-4f // So that a ramp of exactly the steepest slope is walkable, however it was rounded.

// The sides of a sphere or capsule in a quarter of a turn.
enum { MIN_QUARTER_SIDES = 2, MAX_QUARTER_SIDES = 16 };

typedef struct face_job {
    const face_search *search;
    const footprint_query *query;
    int32_t axes;
    cas_collider_id collider;
    vec2 velocity;
    bool curved;
} face_job;

// With x and y on the ground plane, relative to the search's origin.
static dvec3 on_ground(const face_job *job, cas_vec3 point) {
    vec2 at = axes_ground(job->axes, point);
    return (dvec3){{(double)at.x - (double)job->search->origin.x, (double)at.y - (double)job->search->origin.y,
                    (double)axes_height(job->axes, point)}};
}

static bool touches_query(const face_job *job, const face *one) {
    ground_rectangle bounds = empty_rectangle();
    for (int32_t i = 0; i < 3; i++) {
        bounds = rectangle_union(bounds, square_round(one->corners[i], 0.0f));
    }
    ground_rectangle area = {v2_sub(job->query->low, job->search->origin),
                             v2_sub(job->query->high, job->search->origin)};
    return rectangles_meet(bounds, area) && one->high >= job->query->bottom && one->low <= job->query->top;
}

// `inside` is a point within the solid that the triangle bounds, or null for a mesh.
static void visit_triangle(const face_job *job, dvec3 a, dvec3 b, dvec3 c, const dvec3 *inside) {
    dvec3 normal = d3_cross(d3_sub(b, a), d3_sub(c, a));
    bool clockwise = normal.at[2] < 0.0;
    bool upright = fabs(normal.at[0]) + fabs(normal.at[1]) >= UPRIGHT_SLOPE * fabs(normal.at[2]);
    double low_walls = (double)job->search->low_walls;
    if (upright && a.at[2] <= low_walls && b.at[2] <= low_walls && c.at[2] <= low_walls) {
        return;
    }
    const dvec3 points[3] = {a, clockwise ? c : b, clockwise ? b : c};
    face made = {.low = FLT_MAX, .high = -FLT_MAX, .side = FACE_OF_MESH, .upright = upright, .curved = job->curved};
    for (int32_t i = 0; i < 3; i++) {
        made.corners[i] = v2_flush((vec2){(float)points[i].at[0], (float)points[i].at[1]});
        made.heights[i] = flush_tiny((float)points[i].at[2]);
        made.low = minf(made.low, made.heights[i]);
        made.high = maxf(made.high, made.heights[i]);
    }
    if (inside && !touches_query(job, &made)) { // A mesh gives only triangles that do.
        return;
    }
    if (!made.upright) {
        double x = -normal.at[0] / normal.at[2];
        double y = -normal.at[1] / normal.at[2];
        made.gradient = v2_flush((vec2){(float)x, (float)y});
        made.base = flush_tiny((float)(a.at[2] - x * a.at[0] - y * a.at[1]));
    }
    if (inside) {
        made.side = (d3_dot(normal, d3_sub(a, *inside)) < 0.0) != clockwise ? FACE_UNDERNEATH : FACE_ON_TOP;
    }
    float steepest = job->search->steepest + SLOPE_SLACK;
    made.walkable =
        !made.upright && made.side != FACE_UNDERNEATH && v2_dot(made.gradient, made.gradient) <= steepest * steepest;
    job->search->visit(job->search->context, &made, job->collider, job->velocity);
}

static void visit_quad(const face_job *job, const dvec3 corners[4], const dvec3 *inside) {
    visit_triangle(job, corners[0], corners[1], corners[3], inside);
    visit_triangle(job, corners[0], corners[3], corners[2], inside);
}

static solid solid_on_ground(const face_job *job, const cas_shape *shape) {
    const cas_vec3 order = {0.0f, 1.0f, 2.0f};
    int32_t x = (int32_t)axes_ground(job->axes, order).x;
    int32_t y = (int32_t)axes_ground(job->axes, order).y;
    int32_t z = (int32_t)axes_height(job->axes, order);
    solid body = cas_solid_of(shape);
    body.center = (dvec3){{body.center.at[x] - (double)job->search->origin.x,
                           body.center.at[y] - (double)job->search->origin.y, body.center.at[z]}};
    for (int32_t axis = 0; axis < 3; axis++) {
        body.axes[axis] = (dvec3){{body.axes[axis].at[x], body.axes[axis].at[y], body.axes[axis].at[z]}};
    }
    return body;
}

static void visit_box(const face_job *job, const solid *box) {
    dvec3 corners[8];
    for (int32_t i = 0; i < 8; i++) {
        dvec3 local;
        for (int32_t axis = 0; axis < 3; axis++) {
            local.at[axis] = i >> axis & 1 ? box->half.at[axis] : -box->half.at[axis];
        }
        corners[i] = step_in_solid(box, box->center, local);
    }
    for (int32_t side = 0; side < 6; side++) {
        int32_t axis = side / 2;
        int32_t first = side % 2 << axis;
        int32_t along = 1 << (axis + 1) % 3;
        int32_t across = 1 << (axis + 2) % 3;
        // The box may have no thickness, so its centre will not do.
        dvec3 inside = d3_step(corners[first], box->axes[axis], side % 2 ? -1.0 : 1.0);
        const dvec3 quad[] = {corners[first], corners[first + along], corners[first + across],
                              corners[first + along + across]};
        visit_quad(job, quad, &inside);
    }
}

// Rings run round the core, from one pole to the other. The two in the middle are the ends of a capsule's cylinder.
static dvec3 point_on_ring(const solid *body, double radius, const vec2 *turns, int32_t sides, int32_t ring,
                           int32_t spoke) {
    vec2 latitude = turns[ring > sides ? ring - 1 : ring];
    double across = radius * (double)latitude.y;
    double along = radius * (double)latitude.x + (ring > sides ? -body->half.at[0] : body->half.at[0]);
    vec2 longitude = turns[spoke < 4 * sides ? spoke : 0];
    return step_in_solid(body, body->center,
                         (dvec3){{along, across * (double)longitude.x, across * (double)longitude.y}});
}

static void visit_rounded(const face_job *job, const solid *body) {
    // A side that spans the angle 2a stands out by about a * a of the radius, across its diagonal.
    float needed = 0.25f * CAS_PI * sqrtf((float)body->radius / job->search->tolerance);
    int32_t sides = (int32_t)clampf(needed + 1.0f, MIN_QUARTER_SIDES, MAX_QUARTER_SIDES);
    vec2 turns[4 * MAX_QUARTER_SIDES] = {0};
    for (int32_t i = 0; i < 4 * sides; i++) {
        turns[i] = cas_direction_of(0.5f * CAS_PI * (float)i / (float)sides);
    }
    double radius = 2.0 * body->radius / (1.0 + (double)cas_direction_of(0.5f * CAS_PI / (float)sides).x);
    for (int32_t ring = 0; ring <= 2 * sides; ring++) {
        dvec3 quad[4];
        for (int32_t spoke = 0; spoke <= 4 * sides; spoke++) {
            quad[2] = point_on_ring(body, radius, turns, sides, ring, spoke);
            quad[3] = point_on_ring(body, radius, turns, sides, ring + 1, spoke);
            if (spoke > 0) {
                visit_quad(job, quad, &body->center);
            }
            quad[0] = quad[2];
            quad[1] = quad[3];
        }
    }
}

static void take_shape(void *context, const cas_shape *shape, cas_collider_id collider, cas_vec3 velocity) {
    face_job *job = context;
    job->collider = collider;
    job->velocity = axes_ground(job->axes, velocity);
    job->curved = shape->kind == CAS_SHAPE_SPHERE || shape->kind == CAS_SHAPE_CAPSULE;
    if (job->curved && job->search->visit_round) {
        job->search->visit_round(job->search->context, shape, collider, job->velocity);
        return;
    }
    solid body = solid_on_ground(job, shape);
    if (job->curved) {
        visit_rounded(job, &body);
    } else {
        visit_box(job, &body);
    }
}

static void take_triangles(void *context, const cas_vec3 *corners, int32_t count, cas_collider_id collider,
                           cas_vec3 velocity) {
    face_job *job = context;
    job->collider = collider;
    job->velocity = axes_ground(job->axes, velocity);
    job->curved = false;
    for (int32_t i = 0; i < count; i++, corners += 3) {
        visit_triangle(job, on_ground(job, corners[0]), on_ground(job, corners[1]), on_ground(job, corners[2]), NULL);
    }
}

void cas_visit_faces(const cas_world *world, const footprint_query *query, const face_search *search) {
    face_job job = {.search = search, .query = query, .axes = cas_world_axes(world)};
    cas_world_visit_surfaces(world, query, &(surface_visitor){take_triangles, take_shape, &job});
}

void cas_visit_triangle(const ground_triangle *one, vec2 base, const face_search *search) {
    vec2 shift = v2_sub(base, search->origin);
    dvec3 points[3];
    for (int32_t i = 0; i < 3; i++) {
        points[i] = (dvec3){{(double)one->corners[i].x + (double)shift.x, (double)one->corners[i].y + (double)shift.y,
                             (double)one->heights[i]}};
    }
    visit_triangle(&(face_job){.search = search}, points[0], points[1], points[2], NULL);
}
