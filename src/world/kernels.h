// The searches of the broadphase that run on the vector layer.
#ifndef CAS_WORLD_KERNELS_H
#define CAS_WORLD_KERNELS_H

#include "base/dispatch.h"
#include "world/state.h"

enum { SEARCH_BATCH = 64, PAIR_BATCH = 256, FAN_SHARE = 16 };

// Receives the places of at most SEARCH_BATCH items.
typedef void places_fn(void *context, const int32_t *places, int32_t count);

// Visits each item whose bounds touch a box.
typedef void cas_search_box_fn(const broadphase *phase, const bounds *box, places_fn *visit, void *context);
CAS_DECLARE_KERNEL(cas_search_box);

typedef struct entry_pair {
    box_entry first;
    box_entry second;
} entry_pair;

// Receives at most PAIR_BATCH pairs.
typedef void pairs_fn(void *context, const entry_pair *pairs, int32_t count);

// Between them, these two visit each two items whose bounds touch: those that are both in the BVH, and the rest.
typedef void cas_search_bvh_pairs_fn(const box_bvh *bvh, pairs_fn *visit, void *context);
CAS_DECLARE_KERNEL(cas_search_bvh_pairs);
typedef void cas_search_grid_pairs_fn(const broadphase *phase, pairs_fn *visit, void *context);
CAS_DECLARE_KERNEL(cas_search_grid_pairs);

// What culling adds to every box for a cast: its radius, and room for the rounding here and in the exact tests. That
// grows with the distance from the world's origin and along the ray, and no hit is beyond the far corner of the world.
static inline float cast_margin(const broadphase *phase, cas_vec3 origin, float max_distance, float radius) {
    float out = v3_magnitudes(origin) + radius;
    float farthest = maxf(phase->grid.farthest, phase->bvh.farthest);
    return CULLING_SLACK * (out + minf(max_distance, out + farthest)) + (radius + CAS_TINY);
}

// As cas_cast_at_shape(), for any collider. It also gives the triangle, or CAS_NO_TRIANGLE.
static inline bool cast_at_entry(const collider_set *set, const box_entry *entry, const cas_ray *ray, uint32_t flags,
                                 cas_hit *hit, int32_t *triangle) {
    if (ref_kind(entry->ref) == MESH_KIND) {
        *triangle = cast_at_mesh(mesh_at(set, ref_index(entry->ref)), ray, flags, hit);
        return *triangle != CAS_NO_TRIANGLE;
    }
    cas_shape shape = shape_of_entry(set, entry);
    *triangle = CAS_NO_TRIANGLE;
    return cas_cast_at_shape(&shape, ray, flags, hit);
}

// Checks a ray and a filter, and finds the nearest hit, or with `any` whichever comes to hand first. It writes
// to `hit`, or if that is null to `triangle_hit`.
typedef cas_status cas_search_ray_fn(const collider_set *set, const cas_ray *ray, const cas_filter *filter, bool any,
                                     cas_world_hit *hit, cas_triangle_hit *triangle_hit);
CAS_DECLARE_KERNEL(cas_search_ray);

// Casts a fan of 1 to FAN_SHARE rays, of which all but the directions is checked. Returns false, and writes nothing, if
// they had better be cast one by one.
typedef bool cas_search_fan_fn(const collider_set *set, const cas_fan *fan, const query_filter *filter,
                               cas_world_hit *hits);
CAS_DECLARE_KERNEL(cas_search_fan);

#endif
