// Choosing where in the BVH an entry belongs.
#ifndef CAS_WORLD_BVH_HOME_H
#define CAS_WORLD_BVH_HOME_H

#include "world/bvh.h"

// The node at a height that is best placed to take in a box. `vacant` allows only nodes that are not full, and then
// the answer may be BVH_NONE.
int32_t cas_best_home(const box_bvh *bvh, bounds box, int32_t height, bool vacant);

// The other child of a node's parent that is best placed to share its entries.
int32_t cas_best_sibling(const box_bvh *bvh, int32_t node);

// The place of an item that is nearly as large as the whole BVH, or BVH_NONE.
int32_t cas_find_large_collider(const box_bvh *bvh);

#endif
