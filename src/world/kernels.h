// The searches of the tree that run on the vector layer.
#ifndef CAS_WORLD_KERNELS_H
#define CAS_WORLD_KERNELS_H

#include "base/dispatch.h"
#include "world/state.h"

enum { SEARCH_BATCH = 64, PAIR_BATCH = 256, FAN_SHARE = 16 };

// Receives the places of at most SEARCH_BATCH items.
typedef void places_fn(void *context, const int32_t *places, int32_t count);

// Visits each item whose bounds touch a box.
typedef void cas_search_box_fn(const box_tree *tree, const bounds *box, places_fn *visit, void *context);
CAS_DECLARE_KERNEL(cas_search_box);

// Receives the places of at most PAIR_BATCH pairs of items.
typedef void pairs_fn(void *context, const int32_t *firsts, const int32_t *seconds, int32_t count);

// Visits each two items whose bounds touch.
typedef void cas_search_pairs_fn(const box_tree *tree, pairs_fn *visit, void *context);
CAS_DECLARE_KERNEL(cas_search_pairs);

// Finds the nearest hit of a ray from read_ray(), or with `any` whichever comes to hand first.
typedef void cas_search_ray_fn(const collider_set *set, const cas_ray *ray, const query_filter *filter, bool any,
                               cas_world_hit *hit);
CAS_DECLARE_KERNEL(cas_search_ray);

// Casts a fan of 1 to FAN_SHARE rays, of which all but the directions is checked. Returns false, and writes nothing, if
// they had better be cast one by one.
typedef bool cas_search_fan_fn(const collider_set *set, const cas_fan *fan, const query_filter *filter,
                               cas_world_hit *hits);
CAS_DECLARE_KERNEL(cas_search_fan);

#endif
