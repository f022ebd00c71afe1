// The world's colliders as triangles, with heights for their third coordinate. Ground following works on these alone.
#ifndef CAS_NAV_FACES_H
#define CAS_NAV_FACES_H

#include "nav/body_size.h"
#include "world/steering.h"

// A mesh has no inside, so its triangles may be ground from either side.
typedef enum face_side { FACE_OF_MESH, FACE_ON_TOP, FACE_UNDERNEATH } face_side;

// Its corners are relative to a point on the ground plane, and run counter-clockwise as seen from above.
typedef struct face {
    vec2 corners[3];
    float heights[3];
    float low;
    float high;
    vec2 gradient; // Rise over run, along each axis. Zero if it is upright.
    float base;    // The height of its plane at the point.
    uint8_t side;  // A face_side.
    bool upright;  // It has no area as seen from above.
    bool walkable;
    bool curved; // It stands in for part of a sphere or capsule.
} face;

// As much of a face as it takes to make it again.
typedef struct ground_triangle {
    vec2 corners[3];
    float heights[3];
} ground_triangle;

typedef struct face_search {
    vec2 origin;
    float steepest;  // Of what is walkable, as rise over run.
    float tolerance; // The faces of a sphere or capsule lie outside it by about this much.
    void (*visit)(void *context, const face *found, cas_collider_id collider, vec2 velocity);
    // If this is set, it receives spheres and capsules as they are.
    void (*visit_round)(void *context, const cas_shape *shape, cas_collider_id collider, vec2 velocity);
    void *context;
    float low_walls; // Upright triangles that are no higher than this are left out.
} face_search;

// Visits the faces whose bounds touch a query's. Colliders come in any order, but one's faces always in the same.
void cas_visit_faces(const cas_world *world, const footprint_query *query, const face_search *search);

// Visits one triangle, whose corners are relative to `base`, as if it were of a mesh at rest.
void cas_visit_triangle(const ground_triangle *one, vec2 base, const face_search *search);

// A point beside the face gets a height that the face has somewhere.
static inline float face_height(const face *one, vec2 point) {
    return clampf(one->base + v2_dot(one->gradient, point), one->low, one->high);
}

#endif
