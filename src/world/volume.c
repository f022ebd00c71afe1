#include "world/volume.h"

#include "geometry/solid.h"

tree_entry cas_entry_of_box(const cas_shape *box, int32_t index) {
    solid body = cas_solid_of(box);
    double slack = (double)TREE_SLACK * (body.half.at[0] + body.half.at[1] + body.half.at[2]);
    tree_entry entry = {.ref = make_ref(index, CAS_SHAPE_BOX)};
    for (int32_t axis = 0; axis < 3; axis++) {
        dvec3 direction = {{0.0}};
        direction.at[axis] = 1.0;
        double reach = core_reach(&body, direction) + slack;
        entry.core.low[axis] = (float)(body.center.at[axis] - reach);
        entry.core.high[axis] = (float)(body.center.at[axis] + reach);
    }
    return entry;
}

cas_status cas_boxes_reserve(box_pool *pool, const cas_host *host, int32_t count) {
    if (count <= pool->free_count) {
        return CAS_OK;
    }
    int32_t capacity = next_capacity(pool->capacity, pool->capacity + count - pool->free_count);
    box_slot *slots = cas_grow(host, pool->slots, (size_t)pool->capacity, (size_t)capacity, sizeof *slots);
    if (!slots) {
        return CAS_ERROR_MEMORY;
    }
    pool->slots = slots;
    for (int32_t index = capacity - 1; index >= pool->capacity; index--) {
        cas_boxes_remove(pool, index);
    }
    pool->capacity = capacity;
    return CAS_OK;
}

int32_t cas_boxes_add(box_pool *pool, const cas_shape *box) {
    int32_t index = pool->first_free;
    pool->first_free = pool->slots[index].next_free;
    pool->free_count--;
    pool->slots[index].box = (stored_box){box->a, box->b, box->rotation};
    return index;
}

void cas_boxes_remove(box_pool *pool, int32_t index) {
    pool->slots[index].next_free = pool->first_free;
    pool->first_free = index;
    pool->free_count++;
}
