/**
 * @file
 * Shapes, rays and the tests between them. None of this needs a world.
 *
 * Shapes are solid and closed: touching counts.
 */
#ifndef CAS_GEOMETRY_H
#define CAS_GEOMETRY_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

/** A rotation, as a quaternion of any length but zero. */
typedef struct cas_quat {
    float x; /**< The axis's x times the sine of half the angle. */
    float y; /**< The same for y. */
    float z; /**< The same for z. */
    float w; /**< The cosine of half the angle. */
} cas_quat;

/** The kinds of shape. */
typedef enum cas_shape_kind {
    CAS_SHAPE_AABB = 1,   /**< A box along the axes. */
    CAS_SHAPE_SPHERE = 2, /**< A ball. */
    CAS_SHAPE_BOX = 3,    /**< A rotated box. */
    CAS_SHAPE_CAPSULE = 4 /**< Everything within a radius of a segment. */
} cas_shape_kind;

/** A shape, as the four functions below make it. It is checked where it is used. */
typedef struct cas_shape {
    int32_t kind;      /**< A ::cas_shape_kind. */
    cas_vec3 a;        /**< AABB: the low corner. Sphere and box: the centre. Capsule: one end. */
    cas_vec3 b;        /**< AABB: the high corner. Box: the half extents. Capsule: the other end. */
    cas_quat rotation; /**< Box only. */
    float radius;      /**< Sphere and capsule only. */
} cas_shape;

/** A ray, or a sphere that is swept along one. */
typedef struct cas_ray {
    cas_vec3 origin;    /**< Where it starts. */
    cas_vec3 direction; /**< Of any length but zero. */
    float max_distance; /**< How far it goes: zero or more, and infinity is allowed. */
    float radius;       /**< Zero for a ray. */
} cas_ray;

/** Options of a cast. */
typedef enum cas_cast_flags {
    CAS_CAST_SKIP_INSIDE = 1 /**< Ignore a shape that the cast starts inside. */
} cas_cast_flags;

/** What a cast found. */
typedef enum cas_hit_kind {
    CAS_HIT_NONE = 0,    /**< Nothing. */
    CAS_HIT_SURFACE = 1, /**< It met a surface from outside. A cast that starts in touch meets one only by going in. */
    CAS_HIT_INSIDE = 2   /**< It started inside. The distance is zero, and the normal is the shortest way out. */
} cas_hit_kind;

/** The result of a cast. After a miss, the distance is the ray's `max_distance` and the rest is zero. */
typedef struct cas_hit {
    int32_t kind;    /**< A ::cas_hit_kind. */
    float distance;  /**< How far the ray, or the sphere's centre, went. */
    cas_vec3 point;  /**< Where it touched the shape. */
    cas_vec3 normal; /**< Of unit length, pointing out of the shape. */
} cas_hit;

/** A box along the axes, between two corners. */
CAS_API cas_shape cas_shape_aabb(cas_vec3 low, cas_vec3 high);

/** A ball. */
CAS_API cas_shape cas_shape_sphere(cas_vec3 center, float radius);

/** A box that is rotated about its centre. */
CAS_API cas_shape cas_shape_box(cas_vec3 center, cas_vec3 half_extents, cas_quat rotation);

/** Everything within `radius` of the segment between two points. */
CAS_API cas_shape cas_shape_capsule(cas_vec3 start, cas_vec3 end, float radius);

/** Casts a ray or sphere at one shape. `flags` holds ::cas_cast_flags. */
CAS_API cas_status cas_shape_cast(const cas_shape *shape, const cas_ray *ray, uint32_t flags, cas_hit *hit);

/** Sets `overlap` to 1 if two shapes overlap or touch, otherwise to 0. */
CAS_API cas_status cas_shape_overlap(const cas_shape *first, const cas_shape *second, int32_t *overlap);

#ifdef __cplusplus
}
#endif

#endif
