// How a collider's shape is stored.
//
// An AABB, a sphere and a capsule are each a box and a radius, so their entry is the shape itself, and a
// query needs nothing else. A capsule runs along a diagonal of its box, and the entry's tag says which. A rotated
// box and a placed mesh need more room: the entry holds the bounds, and the rest lies in a pool.
#ifndef CAS_WORLD_VOLUME_H
#define CAS_WORLD_VOLUME_H

#include "world/mesh.h"

// A tag is the shape's kind, and then a bit for each axis along which a capsule runs downward.
enum { TAG_KIND_MASK = 7, TAG_FIRST_FLIP = 8 };

// A kind of shape that only this module knows. Its `a` and `b` are the corners of the mesh's bounds.
enum { MESH_KIND = CAS_SHAPE_CAPSULE + 1 };

typedef struct stored_box {
    cas_vec3 center;
    cas_vec3 half_extents;
    cas_quat rotation;
} stored_box;

// Items of one size. A free one begins with the index of the next. All zeros is an empty pool.
typedef struct item_pool {
    void *items;
    int32_t capacity;
    int32_t free_count;
    int32_t first_free;
} item_pool;

static inline int32_t ref_kind(uint32_t ref) {
    return (int32_t)(ref_tag(ref) & TAG_KIND_MASK);
}

// Half the size of a rotated box's bounds, where `up` is the index of the vertical axis.
dvec3 cas_box_reach(const solid *body, int32_t up);

box_entry cas_entry_of_box(const cas_shape *box, int32_t index, int32_t axes);

static inline box_entry entry_of_plain_shape(const cas_shape *shape, int32_t index) {
    uint32_t tag = (uint32_t)shape->kind;
    if (shape->kind == CAS_SHAPE_SPHERE) {
        return (box_entry){bounds_between(shape->a, shape->a), shape->radius, make_ref(index, tag)};
    }
    bounds core = bounds_between(shape->a, shape->b);
    if (shape->kind == CAS_SHAPE_AABB) {
        return (box_entry){core, 0.0f, make_ref(index, tag)};
    }
    for (int32_t axis = 0; axis < 3; axis++) {
        float start = core.low[axis];
        if (start > core.high[axis]) {
            core.low[axis] = core.high[axis];
            core.high[axis] = start;
            tag |= (uint32_t)TAG_FIRST_FLIP << axis;
        }
    }
    return (box_entry){core, shape->radius, make_ref(index, tag)};
}

// The entry for a checked shape, as the item `index`.
static inline box_entry entry_of_shape(const cas_shape *shape, int32_t index, int32_t axes) {
    return shape->kind == CAS_SHAPE_BOX ? cas_entry_of_box(shape, index, axes) : entry_of_plain_shape(shape, index);
}

static inline bounds shape_bounds(const cas_shape *shape, int32_t axes) {
    box_entry entry = entry_of_shape(shape, 0, axes);
    return entry_bounds(&entry);
}

// Its radius leaves room for a ray that hits an edge by rounding.
static inline box_entry entry_of_mesh(const placed_mesh *placed, int32_t index) {
    return (box_entry){placed->extent, CULLING_SLACK * placed->farthest, make_ref(index, MESH_KIND)};
}

// The shape of an entry that is not a rotated box.
static inline cas_shape shape_of_plain_entry(const box_entry *entry) {
    cas_shape shape = {
        ref_kind(entry->ref), bounds_low(&entry->core), bounds_high(&entry->core), {.w = 1.0f}, entry->radius};
    if (shape.kind == CAS_SHAPE_CAPSULE) {
        uint32_t flips = ref_tag(entry->ref) / TAG_FIRST_FLIP;
        cas_vec3 low = shape.a;
        cas_vec3 high = shape.b;
        shape.a = (cas_vec3){flips & 1u ? high.x : low.x, flips & 2u ? high.y : low.y, flips & 4u ? high.z : low.z};
        shape.b = (cas_vec3){flips & 1u ? low.x : high.x, flips & 2u ? low.y : high.y, flips & 4u ? low.z : high.z};
    }
    return shape;
}

// Makes room for `count` more items.
cas_status cas_pool_reserve(item_pool *pool, const cas_host *host, int32_t count, size_t item_size);

// Stores an item, for which there must be room, and returns its index.
int32_t cas_pool_add(item_pool *pool, const void *item, size_t item_size);

void cas_pool_remove(item_pool *pool, int32_t index, size_t item_size);

#endif
