// The searches of the tree that run on the vector layer.
#ifndef CAS_WORLD_KERNELS_H
#define CAS_WORLD_KERNELS_H

#include "base/dispatch.h"
#include "world/state.h"

enum { SEARCH_BATCH = 64 };

// Receives the places of at most SEARCH_BATCH items.
typedef void places_fn(void *context, const int32_t *places, int32_t count);

// Visits each item whose bounds touch a box.
typedef void cas_search_box_fn(const box_tree *tree, const bounds *box, places_fn *visit, void *context);
CAS_DECLARE_KERNEL(cas_search_box);

// Visits each two items whose bounds touch, as two places in a row.
typedef void cas_search_pairs_fn(const box_tree *tree, places_fn *visit, void *context);
CAS_DECLARE_KERNEL(cas_search_pairs);

// Finds the nearest hit of a ray from read_ray(), or with `any` whichever comes to hand first.
typedef void cas_search_ray_fn(const collider_set *set, const cas_ray *ray, const query_filter *filter, bool any,
                               cas_world_hit *hit);
CAS_DECLARE_KERNEL(cas_search_ray);

#endif
