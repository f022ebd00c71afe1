// Placing a mesh, and the queries on one that is placed.
#include "world/mesh.h"

#include "geometry/triangle_cast.h"

// Of a placed mesh's coordinates: well beyond what rounding moves a triangle by, and what a ray may miss an edge by.
#define SURFACE_ROUNDING (4.0f * FLT_EPSILON)

static cas_status check_scale(cas_vec3 scale) {
    CAS_TRY(check_range(fabsf(scale.x), 1.0f / CAS_MAX_SCALE, CAS_MAX_SCALE));
    CAS_TRY(check_range(fabsf(scale.y), 1.0f / CAS_MAX_SCALE, CAS_MAX_SCALE));
    return check_range(fabsf(scale.z), 1.0f / CAS_MAX_SCALE, CAS_MAX_SCALE);
}

cas_status cas_place_mesh(const cas_mesh *mesh, cas_transform transform, placed_mesh *placed) {
    cas_shape frame = cas_shape_box(transform.position, (cas_vec3){0.0f, 0.0f, 0.0f}, transform.rotation);
    CAS_TRY(cas_check_box(&frame));
    CAS_TRY(check_scale(transform.scale));
    cas_vec3 scale = transform.scale;
    bool is_turned = frame.rotation.x != 0.0f || frame.rotation.y != 0.0f || frame.rotation.z != 0.0f;
    *placed = (placed_mesh){.mesh = mesh,
                            .transform = transform,
                            .frame = cas_solid_of(&frame),
                            .is_moved = !is_turned && scale.x == 1.0f && scale.y == 1.0f && scale.z == 1.0f,
                            .extent = bounds_empty()};
    for (int32_t axis = 0; axis < 3; axis++) {
        placed->edges[axis] = d3_scale(placed->frame.axes[axis], d3_from(scale).at[axis]);
    }
    // Rounding keeps numbers in order, so no vertex lands outside the corners of the mesh's box.
    const bounds *own = &mesh->extent;
    for (uint32_t i = 0; i < 8; i++) {
        cas_vec3 corner = {i & 1u ? own->high[0] : own->low[0], i & 2u ? own->high[1] : own->low[1],
                           i & 4u ? own->high[2] : own->low[2]};
        placed->farthest = maxf(placed->farthest, v3_dot(v3_abs(corner), v3_abs(scale)));
        corner = place_point(placed, corner);
        placed->extent = bounds_join(placed->extent, bounds_between(corner, corner));
    }
    placed->farthest += v3_magnitudes(transform.position);
    return check_corners(bounds_low(&placed->extent), bounds_high(&placed->extent));
}

found_triangle cas_nearest_triangle(const placed_mesh *placed, cas_vec3 point, float reach) {
    found_triangle found = {.triangle = CAS_NO_TRIANGLE, .distance = minf(reach, FARTHEST_SHAPE)};
    CAS_PICK_KERNEL(cas_search_mesh_point, placed->mesh->host.simd)(placed, point, &found);
    return found;
}

static dvec3 offset_from(const found_triangle *found, cas_vec3 point) {
    triangle_face face = face_of(found->corners);
    return cas_offset_from_face(&face, d3_from(point));
}

// Whether a point is strictly inside a solid. Within rounding of the surface, the nearest triangle decides, so that no
// ray starts behind a face and yet outside. Elsewhere a point is inside if it is above the bottom and under the top.
static bool is_inside(const placed_mesh *placed, cas_vec3 point) {
    bounds spot = bounds_between(point, point);
    if (!is_solid(placed) || !bounds_touch(&placed->extent, &spot)) {
        return false;
    }
    found_triangle nearest = cas_nearest_triangle(placed, point, SURFACE_ROUNDING * placed->farthest);
    if (nearest.triangle != CAS_NO_TRIANGLE) {
        return d3_dot(offset_from(&nearest, point), outward_normal(placed, nearest.corners)) < 0.0;
    }
    const cas_mesh *mesh = placed->mesh;
    double height =
        point_in_solid(&placed->frame, d3_from(point)).at[mesh->up] / d3_from(placed->transform.scale).at[mesh->up];
    if (height <= (double)mesh->extent.low[mesh->up] || height >= (double)mesh->extent.high[mesh->up]) {
        return false;
    }
    cas_ray upward = {point, v3_flush(d3_round(d3_unit(extrusion_of(placed)))), FLT_MAX, 0.0f};
    cas_hit top;
    return cast_at_surface(placed, &upward, CAST_ANY, &top) != CAS_NO_TRIANGLE;
}

// The shortest way out of a solid.
static int32_t leave_solid(const placed_mesh *placed, cas_vec3 point, cas_hit *hit) {
    found_triangle nearest = cas_nearest_triangle(placed, point, FLT_MAX);
    dvec3 way_out = d3_sub((dvec3){{0.0}}, offset_from(&nearest, point));
    *hit = (cas_hit){CAS_HIT_INSIDE, 0.0f, d3_round(d3_step(d3_from(point), way_out, 1.0)),
                     v3_flush(d3_round(d3_unit(way_out)))};
    return nearest.triangle;
}

// A solid is skipped as a whole, or not at all.
int32_t cas_cast_at_solid_mesh(const placed_mesh *placed, const cas_ray *ray, uint32_t flags, cas_hit *hit) {
    bool skips = flags & CAS_CAST_SKIP_INSIDE;
    if (is_inside(placed, ray->origin)) {
        return skips ? CAS_NO_TRIANGLE : leave_solid(placed, ray->origin, hit);
    }
    cas_hit first;
    int32_t triangle = cast_at_surface(placed, ray, ray->radius > 0.0f ? 0 : CAST_ENTERING, &first);
    if (triangle == CAS_NO_TRIANGLE || (skips && first.kind == CAS_HIT_INSIDE)) {
        return CAS_NO_TRIANGLE;
    }
    *hit = first;
    if (first.distance == 0.0f) {
        cas_vec3 corners[3];
        place_triangle(placed, triangle, corners);
        if (d3_dot(d3_from(first.normal), outward_normal(placed, corners)) < 0.0 &&
            triangle_cast_distance(corners, ray) == -ray->radius) {
            hit->normal = v3_scale(first.normal, -1.0f); // The sphere's centre is on the face, which has a right side.
        }
    }
    return triangle;
}

float cas_distance_to_mesh(const placed_mesh *placed, cas_vec3 point, float reach, cas_vec3 *nearest) {
    if (is_inside(placed, point)) {
        *nearest = point;
        return 0.0f;
    }
    found_triangle found = cas_nearest_triangle(placed, point, reach);
    if (found.triangle == CAS_NO_TRIANGLE) {
        return INFINITY;
    }
    *nearest = d3_round(d3_sub(d3_from(point), offset_from(&found, point)));
    return found.distance;
}

typedef struct shape_search {
    const cas_shape *shape;
    solid body;
} shape_search;

static bool any_touches_shape(void *context, const triangle_batch *batch) {
    const shape_search *search = context;
    for (int32_t i = 0; i < batch->count; i++) {
        if (cas_triangle_touches_shape(batch->corners[i], search->shape, &search->body)) {
            return true;
        }
    }
    return false;
}

// A shape that touches no triangle is wholly inside or outside, and its `a` is one of its points.
bool cas_mesh_touches_shape(const placed_mesh *placed, const cas_shape *shape, const bounds *box) {
    return visit_triangles(placed, box, any_touches_shape, &(shape_search){shape, cas_solid_of(shape)}) ||
           is_inside(placed, shape->a);
}

// Each triangle of one mesh in turn is looked for in the other.
typedef struct mesh_search {
    const placed_mesh *other;
    const cas_vec3 *corners;
} mesh_search;

static bool any_touches_triangle(void *context, const triangle_batch *batch) {
    const mesh_search *search = context;
    for (int32_t i = 0; i < batch->count; i++) {
        if (cas_triangles_touch(search->corners, batch->corners[i])) {
            return true;
        }
    }
    return false;
}

static bool any_touches_mesh(void *context, const triangle_batch *batch) {
    mesh_search *search = context;
    for (int32_t i = 0; i < batch->count; i++) {
        bounds box = triangle_bounds(batch->corners[i]);
        search->corners = batch->corners[i];
        if (visit_triangles(search->other, &box, any_touches_triangle, search) ||
            is_inside(search->other, search->corners[0])) {
            return true;
        }
    }
    return false;
}

// A surface may be in pieces, any of which can be inside a solid. Of two solids, either can be inside the other.
bool cas_meshes_touch(const placed_mesh *first, const placed_mesh *second) {
    bool takes_first = is_solid(first) == is_solid(second) ? first->mesh->triangle_count <= second->mesh->triangle_count
                                                           : is_solid(second);
    const placed_mesh *taken = takes_first ? first : second;
    mesh_search search = {takes_first ? second : first, NULL};
    cas_vec3 corners[3];
    place_triangle(search.other, 0, corners);
    return is_inside(taken, corners[0]) || visit_triangles(taken, &search.other->extent, any_touches_mesh, &search);
}
