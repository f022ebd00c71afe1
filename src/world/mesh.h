// A mesh, which is a BVH of its own with the triangles in its leaves, and a mesh as it is placed in a world.
//
// What a placed mesh consists of is its corners, transformed and rounded to floats. Every exact test is on those, in
// the world's frame, so a scale that differs between the axes is no special case. The BVH is searched in the mesh's
// frame and only culls, with room for rounding.
#ifndef CAS_WORLD_MESH_H
#define CAS_WORLD_MESH_H

#include "base/cache.h"
#include "base/dispatch.h"
#include "base/host.h"
#include "base/rectangle.h"
#include "geometry/triangle.h"
#include "world/entry.h"

#include <cas/mesh.h>

enum {
    MESH_WIDTH = 8,                                // Children in a node, and triangles in a leaf.
    MESH_MAX_DEPTH = 32,                           // The builder keeps to this,
    MESH_STACK_SIZE = MESH_WIDTH * MESH_MAX_DEPTH, // which bounds the nodes that a search can have waiting.
    TRIANGLE_BATCH = 32
};

// A ref is a count of cache lines from the root, times this, plus the number of triangles there, which is 0 for a node.
enum { MESH_REF_SCALE = 2 * MESH_WIDTH };

// Children fill the first elements, and the rest hold a box that is inside out.
typedef struct mesh_node {
    float planes[2][3][MESH_WIDTH]; // The low corners and the high ones.
    uint32_t children[MESH_WIDTH];
    uint32_t padding[MESH_WIDTH]; // To whole cache lines.
} mesh_node;

typedef struct mesh_leaf {
    float corners[3][3][MESH_WIDTH]; // By corner and axis.
    int32_t triangles[MESH_WIDTH];
} mesh_leaf;

_Static_assert(sizeof(mesh_node) % CACHE_LINE == 0 && sizeof(mesh_leaf) % CACHE_LINE == 0, "refs count cache lines");

// One block holds this and its arrays. The BVH lies depth first, and each node's leaves follow it, so that the last
// steps of a search stay in one page of memory.
//
// A solid's triangles face outwards. Two for each side come first, then those of the top, and then those of the bottom
// in the same order, each with its last two corners swapped.
struct cas_mesh {
    cas_host host;
    size_t size;
    const char *root;
    const uint32_t *places; // Of each triangle: its leaf's ref, with its element in place of the count.
    int32_t triangle_count;
    int32_t side_count; // Of a solid, and zero for a surface.
    int32_t up;         // The axis along which a solid is extruded.
    bounds extent;
    uint64_t checksum; // Of the triangles, and not of the BVH, which another release may build in another way.
};

typedef struct placed_mesh {
    const cas_mesh *mesh;
    cas_transform transform;
    solid frame;    // Its position and rotation.
    dvec3 edges[3]; // The frame's axes, scaled.
    bool is_moved;  // And neither rotated nor scaled.
    float farthest; // At least the size of any coordinate, during the transform and after it.
    bounds extent;
} placed_mesh;

static inline int32_t triangles_in(uint32_t ref) {
    return (int32_t)(ref % MESH_REF_SCALE);
}

// A mesh_node or a mesh_leaf.
static inline const void *mesh_part(const cas_mesh *mesh, uint32_t ref) {
    return mesh->root + (size_t)(ref / MESH_REF_SCALE) * CACHE_LINE;
}

static inline cas_status check_axes(int32_t axes, cas_error *error) {
    bool is_known = axes >= CAS_AXES_Y_UP_RIGHT_HANDED && axes <= CAS_AXES_Z_UP_LEFT_HANDED;
    return blame(error, is_known ? CAS_OK : CAS_ERROR_RANGE, "axes");
}

static inline int32_t up_axis(int32_t axes) {
    return axes <= CAS_AXES_Y_UP_LEFT_HANDED ? 1 : 2;
}

// From x and the other level axis, whatever the handedness.
static inline cas_vec3 level_point(int32_t axes, vec2 level, float height) {
    return up_axis(axes) == 1 ? (cas_vec3){level.x, height, level.y} : (cas_vec3){level.x, level.y, height};
}

static inline bool is_solid(const placed_mesh *placed) {
    return placed->mesh->side_count > 0;
}

// A triangle's normal, of any length. On a solid it points outwards, even in a mirror image.
static inline dvec3 outward_normal(const placed_mesh *placed, const cas_vec3 *corners) {
    cas_vec3 scale = placed->transform.scale;
    return d3_scale(face_of(corners).normal, scale.x * scale.y * scale.z < 0.0f ? -1.0 : 1.0);
}

// From a solid's bottom to its top.
static inline dvec3 extrusion_of(const placed_mesh *placed) {
    const cas_mesh *mesh = placed->mesh;
    double height = (double)mesh->extent.high[mesh->up] - (double)mesh->extent.low[mesh->up];
    return d3_scale(placed->edges[mesh->up], height);
}

static inline cas_vec3 place_point(const placed_mesh *placed, cas_vec3 point) {
    if (placed->is_moved) {
        return v3_add(point, placed->transform.position);
    }
    dvec3 sum = d3_step(placed->frame.center, placed->edges[0], (double)point.x);
    return d3_round(d3_step(d3_step(sum, placed->edges[1], (double)point.y), placed->edges[2], (double)point.z));
}

static inline cas_vec3 leaf_corner(const mesh_leaf *leaf, int32_t element, int32_t corner) {
    return (cas_vec3){leaf->corners[corner][0][element], leaf->corners[corner][1][element],
                      leaf->corners[corner][2][element]};
}

static inline void place_corners(const placed_mesh *placed, const mesh_leaf *leaf, int32_t element, cas_vec3 *corners) {
    for (int32_t corner = 0; corner < 3; corner++) {
        corners[corner] = place_point(placed, leaf_corner(leaf, element, corner));
    }
}

static inline void place_triangle(const placed_mesh *placed, int32_t triangle, cas_vec3 *corners) {
    uint32_t place = placed->mesh->places[triangle];
    place_corners(placed, mesh_part(placed->mesh, place), (int32_t)(place % MESH_REF_SCALE), corners);
}

static inline bounds triangle_bounds(const cas_vec3 *corners) {
    return bounds_join(bounds_join(bounds_between(corners[0], corners[0]), bounds_between(corners[1], corners[1])),
                       bounds_between(corners[2], corners[2]));
}

static inline uint64_t mix_checksum(uint64_t checksum, uint64_t word) {
    checksum = (checksum + word + 1u) * 0x9e3779b97f4a7c15u;
    return checksum ^ checksum >> 32;
}

// mesh_build.c

// What a mesh is made from. It has been checked.
typedef struct triangle_source {
    void (*read)(const void *context, int32_t triangle, cas_vec3 *corners);
    const void *context;
    int32_t count;
} triangle_source;

cas_status cas_mesh_build(const cas_host *host, const triangle_source *source, cas_mesh **mesh);

// mesh_kernel.c

// Some triangles as they are placed.
typedef struct triangle_batch {
    cas_vec3 corners[TRIANGLE_BATCH][3];
    int32_t triangles[TRIANGLE_BATCH];
    int32_t count;
} triangle_batch;

// Returns true to end the search.
typedef bool triangles_fn(void *context, const triangle_batch *batch);

// Visits every triangle that touches a box, and none whose bounds do not, in an order that depends only on the mesh.
// Returns whether the visitor ended it.
typedef bool cas_search_mesh_box_fn(const placed_mesh *placed, const bounds *box, triangles_fn *visit, void *context);
CAS_DECLARE_KERNEL(cas_search_mesh_box);

// A triangle, or CAS_NO_TRIANGLE, and the distance to it.
typedef struct found_triangle {
    int32_t triangle;
    float distance;
    cas_vec3 corners[3];
} found_triangle;

// Improves on `found`, which starts as no triangle at the farthest distance that is of interest.
typedef void cas_search_mesh_point_fn(const placed_mesh *placed, cas_vec3 point, found_triangle *found);
CAS_DECLARE_KERNEL(cas_search_mesh_point);

// Besides the cas_cast_flags.
enum {
    CAST_ANY = 2,     // Any hit will do.
    CAST_ENTERING = 4 // Only triangles that face the ray count.
};

// Casts at the triangles, as if the mesh were a surface. Returns the one that is hit, or else CAS_NO_TRIANGLE and
// leaves `hit` alone.
typedef int32_t cas_search_mesh_ray_fn(const placed_mesh *placed, const cas_ray *ray, uint32_t flags, cas_hit *hit);
CAS_DECLARE_KERNEL(cas_search_mesh_ray);

static inline int32_t cast_at_surface(const placed_mesh *placed, const cas_ray *ray, uint32_t flags, cas_hit *hit) {
    return CAS_PICK_KERNEL(cas_search_mesh_ray, placed->mesh->host.simd)(placed, ray, flags, hit);
}

static inline bool visit_triangles(const placed_mesh *placed, const bounds *box, triangles_fn *visit, void *context) {
    return CAS_PICK_KERNEL(cas_search_mesh_box, placed->mesh->host.simd)(placed, box, visit, context);
}

// mesh_query.c

// Checks a transform, and that it leaves the mesh within CAS_MAX_LENGTH.
cas_status cas_place_mesh(const cas_mesh *mesh, cas_transform transform, placed_mesh *placed);

int32_t cas_cast_at_solid_mesh(const placed_mesh *placed, const cas_ray *ray, uint32_t flags, cas_hit *hit);

// As cas_cast_at_shape(), but returns the triangle, or CAS_NO_TRIANGLE for a miss.
static inline int32_t cast_at_mesh(const placed_mesh *placed, const cas_ray *ray, uint32_t flags, cas_hit *hit) {
    return is_solid(placed) ? cas_cast_at_solid_mesh(placed, ray, flags, hit)
                            : cast_at_surface(placed, ray, flags, hit);
}

found_triangle cas_nearest_triangle(const placed_mesh *placed, cas_vec3 point, float reach);

// As cas_distance_to_shape(), but gives infinity for a mesh that is beyond `reach`.
float cas_distance_to_mesh(const placed_mesh *placed, cas_vec3 point, float reach, cas_vec3 *nearest);

// `box` holds the shape.
bool cas_mesh_touches_shape(const placed_mesh *placed, const cas_shape *shape, const bounds *box);

bool cas_meshes_touch(const placed_mesh *first, const placed_mesh *second);

#endif
