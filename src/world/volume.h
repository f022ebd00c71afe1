// How a collider's shape is stored.
//
// An AABB, a sphere and a capsule are each a box and a radius, so their entry is the shape itself, and a
// query needs nothing else. A capsule runs along a diagonal of its box, and the entry's tag says which. Only a rotated
// box needs more room: its entry holds its bounds, and the box lies in a pool.
#ifndef CAS_WORLD_VOLUME_H
#define CAS_WORLD_VOLUME_H

#include "base/host.h"
#include "geometry/solid.h"
#include "world/entry.h"

// A tag is the shape's kind, and then a bit for each axis along which a capsule runs downward.
enum { TAG_KIND_MASK = 7, TAG_FIRST_FLIP = 8 };

typedef struct stored_box {
    cas_vec3 center;
    cas_vec3 half_extents;
    cas_quat rotation;
} stored_box;

typedef union box_slot {
    stored_box box;
    int32_t next_free;
} box_slot;

// All zeros is an empty pool.
typedef struct box_pool {
    box_slot *slots;
    int32_t capacity;
    int32_t free_count;
    int32_t first_free;
} box_pool;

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

// Makes room for `count` more boxes.
cas_status cas_boxes_reserve(box_pool *pool, const cas_host *host, int32_t count);

// Stores a box, for which there must be room, and returns its index.
int32_t cas_boxes_add(box_pool *pool, const cas_shape *box);

void cas_boxes_remove(box_pool *pool, int32_t index);

#endif
