// The state of one cast, which the kernels of the grid and of the BVH pass to each other.
#ifndef CAS_WORLD_RAY_SEARCH_H
#define CAS_WORLD_RAY_SEARCH_H

#include "base/dispatch.h"
#include "world/state.h"

// A ray from read_ray(), and its nearest hit so far.
typedef struct ray_search {
    const collider_set *set;
    cas_ray ray;
    query_filter filter;
    bool any;
    cas_vec3 inverse; // Of the direction.
    float margin;
    uint32_t first_inexact; // The least ref for which a test of the bounds is not exact.
    float distance;
    int32_t index;       // Of the collider, or INT32_MAX.
    int32_t plain_place; // Where that is, if it is an AABB or a sphere that is hit from outside. Otherwise BVH_NONE,
    cas_hit *hit;        // and these are filled in.
    int32_t triangle;
    cas_vec3 inward; // For a plain hit on a sphere: from the point of contact to its centre.
} ray_search;

// The part of a search that is in the BVH.
typedef void cas_search_bvh_ray_fn(ray_search *search);
CAS_DECLARE_KERNEL(cas_search_bvh_ray);

#endif
