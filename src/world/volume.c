#include "world/volume.h"

// A box with a level edge looks like a rectangle from above. Any other has its corners cut off, and its footprint
// sticks out there. The bounds leave room for that, because a search must find every footprint that it touches.
dvec3 cas_box_reach(const solid *body, int32_t up) {
    const double *half = body->half.at;
    double total = half[0] + half[1] + half[2];
    double girth = total - maxd(half[0], maxd(half[1], half[2]));
    double tilt = mind(fabs(body->axes[0].at[up]), mind(fabs(body->axes[1].at[up]), fabs(body->axes[2].at[up])));
    dvec3 reach;
    for (int32_t axis = 0; axis < 3; axis++) {
        dvec3 direction = {{0.0}};
        direction.at[axis] = 1.0;
        reach.at[axis] =
            core_reach(body, direction) + (double)CULLING_SLACK * total + (axis == up ? 0.0 : 2.0 * tilt * girth);
    }
    return reach;
}

box_entry cas_entry_of_box(const cas_shape *box, int32_t index, int32_t axes) {
    solid body = cas_solid_of(box);
    dvec3 reach = cas_box_reach(&body, up_axis(axes));
    bounds core =
        bounds_between(d3_round(d3_step(body.center, reach, -1.0)), d3_round(d3_step(body.center, reach, 1.0)));
    return (box_entry){core, 0.0f, make_ref(index, CAS_SHAPE_BOX)};
}

cas_status cas_pool_reserve(item_pool *pool, const cas_host *host, int32_t count, size_t item_size) {
    if (count <= pool->free_count) {
        return CAS_OK;
    }
    int32_t capacity = next_capacity(pool->capacity, pool->capacity + count - pool->free_count);
    void *items = cas_grow(host, pool->items, (size_t)pool->capacity, (size_t)capacity, item_size);
    if (!items) {
        return CAS_ERROR_MEMORY;
    }
    pool->items = items;
    for (int32_t index = capacity - 1; index >= pool->capacity; index--) {
        cas_pool_remove(pool, index, item_size);
    }
    pool->capacity = capacity;
    return CAS_OK;
}

int32_t cas_pool_add(item_pool *pool, const void *item, size_t item_size) {
    int32_t index = pool->first_free;
    char *place = (char *)pool->items + (size_t)index * item_size;
    memcpy(&pool->first_free, place, sizeof pool->first_free);
    memcpy(place, item, item_size);
    pool->free_count--;
    return index;
}

void cas_pool_remove(item_pool *pool, int32_t index, size_t item_size) {
    memcpy((char *)pool->items + (size_t)index * item_size, &pool->first_free, sizeof pool->first_free);
    pool->first_free = index;
    pool->free_count++;
}
