/**
 * @file
 * Meshes: triangles, heightfields and extruded polygons as colliders.
 *
 * A mesh is made once, never changes, and can be placed any number of times in any worlds. Each placement is one
 * collider, which every query of the world sees. Triangles count from both sides, so winding does not matter and a mesh
 * need not be closed. A triangle mesh or heightfield is a surface with no inside. An extruded polygon is solid.
 */
#ifndef CAS_MESH_H
#define CAS_MESH_H

#include "world.h"

#ifdef __cplusplus
extern "C" {
#endif

#define CAS_MAX_TRIANGLES 16000000   /**< The most triangles in one mesh. */
#define CAS_MAX_POLYGON_POINTS 10000 /**< The most points in an extruded polygon. */
#define CAS_MAX_SCALE 1e6f           /**< The most that a transform enlarges or shrinks a mesh by. */
#define CAS_NO_TRIANGLE (-1)         /**< In place of a triangle's index: there is none. */

/** Triangles, and a BVH over them. Any number of threads can use one at once. */
typedef struct cas_mesh cas_mesh;

/** How to make a mesh from the game's own arrays, which are copied. Triangles keep their indices. */
typedef struct cas_mesh_def {
    uint32_t size;            /**< Set by cas_mesh_def_init(). */
    int32_t vertex_count;     /**< 1 or more. */
    const cas_host *host;     /**< Default: null. */
    const void *vertices;     /**< Each begins with three floats. */
    const void *indices;      /**< Three unsigned integers a triangle. Default: null, for the vertices in threes. */
    int32_t triangle_count;   /**< From 1 to ::CAS_MAX_TRIANGLES. */
    uint32_t vertex_stride;   /**< Bytes from one vertex to the next. Default: 12. */
    uint32_t index_size;      /**< Bytes in an index: 2 or 4. Default: 4. */
    uint32_t triangle_stride; /**< Bytes from one triangle's indices to the next's. Default: 0, for no gap. */
} cas_mesh_def;

/**
 * How to make a terrain from a grid of heights, which is copied. The first sample is at the origin. Columns advance
 * along x, and rows along the other level axis. The cell after column c and row r has the triangles
 * 2 * (r * (columns - 1) + c) and the one after it, which share the diagonal from that sample.
 */
typedef struct cas_heightfield_def {
    uint32_t size;        /**< Set by cas_heightfield_def_init(). */
    int32_t axes;         /**< A ::cas_axes, which says which way is up. Default: ::CAS_AXES_Y_UP_RIGHT_HANDED. */
    const cas_host *host; /**< Default: null. */
    const float *heights; /**< Row after row. */
    int32_t columns;      /**< Samples in a row: 2 or more. */
    int32_t rows;         /**< 2 or more. */
    float column_spacing; /**< Above 0. Default: 1. */
    float row_spacing;    /**< Above 0. Default: 1. */
} cas_heightfield_def;

/** How to make an upright solid from an outline, as a 2D game has. It may be concave, but must not meet itself. */
typedef struct cas_polygon_def {
    uint32_t size;         /**< Set by cas_polygon_def_init(). */
    int32_t axes;          /**< A ::cas_axes, which says which way is up. Default: ::CAS_AXES_Y_UP_RIGHT_HANDED. */
    const cas_host *host;  /**< Default: null. */
    const void *points;    /**< Each begins with two floats: x, and the other level axis. Either way round. */
    int32_t point_count;   /**< From 3 to ::CAS_MAX_POLYGON_POINTS. Edge i gets the triangles 2i and 2i + 1. */
    uint32_t point_stride; /**< Bytes from one point to the next. Default: 8. */
    float bottom;          /**< The height of its base. Default: 0. */
    float top;             /**< Above `bottom`. Default: 2. */
} cas_polygon_def;

/** Where a mesh stands. Its points are scaled, then rotated, then moved. */
typedef struct cas_transform {
    cas_vec3 position; /**< Of the mesh's origin. */
    cas_quat rotation; /**< About that origin. */
    cas_vec3 scale;    /**< Along the mesh's own axes. Within ::CAS_MAX_SCALE of 1. A negative one mirrors. */
} cas_transform;

/** The result of a cast that names the triangle. */
typedef struct cas_triangle_hit {
    cas_hit hit;              /**< Whether and where it hit. On a triangle, the normal is on the side that was hit. */
    cas_collider_id collider; /**< What it hit, or null. */
    uint64_t user_data;       /**< Of that collider. */
    int32_t triangle;         /**< Of that collider's mesh, or ::CAS_NO_TRIANGLE. Equal distances go to the lowest. */
    uint32_t reserved;        /**< Always 0. */
} cas_triangle_hit;

/** Fills in the defaults. */
CAS_API cas_status cas_mesh_def_init(cas_mesh_def *def, size_t size);

/** Fills in the defaults. */
CAS_API cas_status cas_heightfield_def_init(cas_heightfield_def *def, size_t size);

/** Fills in the defaults. */
CAS_API cas_status cas_polygon_def_init(cas_polygon_def *def, size_t size);

/** Makes a mesh of triangles. The error names a vertex that is not finite, or a triangle with an index out of range. */
CAS_API cas_status cas_mesh_create(const cas_mesh_def *def, cas_mesh **mesh, cas_error *error);

/** Makes a mesh from a heightfield. The error names a height that is not finite. */
CAS_API cas_status cas_mesh_create_heightfield(const cas_heightfield_def *def, cas_mesh **mesh, cas_error *error);

/** Makes a mesh from a polygon. The error names a point that is not finite, or an edge that meets another. */
CAS_API cas_status cas_mesh_create_polygon(const cas_polygon_def *def, cas_mesh **mesh, cas_error *error);

/** Frees a mesh, after every collider that uses it is gone. Null is allowed. */
CAS_API void cas_mesh_destroy(cas_mesh *mesh);

/** A transform that only moves. */
CAS_API cas_transform cas_transform_at(cas_vec3 position);

/**
 * Places a mesh, which must outlive the collider. A null `def` means the defaults, and `id` may be null. The collider's
 * shape reads as the box round it, and giving it a shape makes it that shape in place of the mesh.
 */
CAS_API cas_status cas_collider_add_mesh(cas_world *world, const cas_collider_def *def, const cas_mesh *mesh,
                                         cas_transform transform, cas_collider_id *id);

/** Gives a mesh collider another place, and says how fast it now moves. Any other gives ::CAS_ERROR_MISMATCH. */
CAS_API cas_status cas_collider_move_mesh(cas_world *world, cas_collider_id id, cas_transform transform,
                                          cas_vec3 velocity);

/** Reads a collider's mesh and where it stands. `mesh` receives null if it has none. */
CAS_API cas_status cas_collider_get_mesh(const cas_world *world, cas_collider_id id, const cas_mesh **mesh,
                                         cas_transform *transform);

/** Reads the three corners of a triangle of a mesh collider, as they are placed in the world. */
CAS_API cas_status cas_collider_get_triangle(const cas_world *world, cas_collider_id id, int32_t triangle,
                                             cas_vec3 *corners);

/** Lists the triangles of a collider that overlap or touch a shape, or all of them for a null shape. */
CAS_API cas_status cas_collider_find_triangles(const cas_world *world, cas_collider_id id, const cas_shape *shape,
                                               int32_t *triangles, int32_t capacity, int32_t *count);

/** Finds the triangle of a collider that is nearest to a point, or ::CAS_NO_TRIANGLE if it has no mesh. */
CAS_API cas_status cas_collider_find_nearest_triangle(const cas_world *world, cas_collider_id id, cas_vec3 point,
                                                      int32_t *triangle);

/** Does cas_world_cast(), and names the triangle. */
CAS_API cas_status cas_world_cast_triangle(const cas_world *world, const cas_ray *ray, const cas_filter *filter,
                                           cas_triangle_hit *hit);

/**
 * Does cas_world_restore() for a snapshot with meshes that are not placed in the world now. A snapshot names meshes by
 * their checksums, and one that is neither in the world nor among `meshes` gives ::CAS_ERROR_MISMATCH.
 */
CAS_API cas_status cas_world_restore_with_meshes(cas_world *world, const void *data, size_t size,
                                                 const cas_mesh *const *meshes, int32_t mesh_count, cas_error *error);

#ifdef __cplusplus
}
#endif

#endif
