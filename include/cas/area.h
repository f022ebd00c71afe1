/**
 * @file
 * Areas: volumes such as fire, mud or a road, which cost more or less to cross, or slow an agent.
 *
 * Areas belong to a world, and block nothing. An agent is in an area if the upright line from its feet to its head
 * touches the shape. Where areas overlap, the highest cost and the lowest speed count.
 */
#ifndef CAS_AREA_H
#define CAS_AREA_H

#include "world.h"

#ifdef __cplusplus
extern "C" {
#endif

/** The most areas in one world. */
#define CAS_MAX_AREAS 65536

/** Names an area. All zeros is null. */
typedef struct cas_area_id {
    uint32_t index;      /**< Small, and used again after a removal. */
    uint32_t generation; /**< Tells apart the areas that have had this index. */
} cas_area_id;

/** An area. All of it can change in play. */
typedef struct cas_area_def {
    uint32_t size;      /**< Set by cas_area_def_init(). */
    uint32_t layers;    /**< The area counts for an agent whose `area_mask` shares a bit with this. Default: 1. */
    uint64_t user_data; /**< For the game. Default: 0. */
    cas_shape shape;    /**< The volume. It has no default. */
    float cost;         /**< Paths count a length in it this many times; from 0.25 to 100. Default: 1. */
    float speed_scale;  /**< The share of its `max_speed` that an agent keeps in it; from 0.01 to 1. Default: 1. */
} cas_area_def;

/** Fills in the defaults. */
CAS_API cas_status cas_area_def_init(cas_area_def *def, size_t size);

/** Adds an area. `id` may be null. */
CAS_API cas_status cas_area_add(cas_world *world, const cas_area_def *def, cas_area_id *id, cas_error *error);

/** Removes an area. Its id is refused from then on. */
CAS_API cas_status cas_area_remove(cas_world *world, cas_area_id id);

/** Reads an area. Pass `sizeof *def`. */
CAS_API cas_status cas_area_get_def(const cas_world *world, cas_area_id id, cas_area_def *def, size_t size);

/** Changes an area. */
CAS_API cas_status cas_area_set_def(cas_world *world, cas_area_id id, const cas_area_def *def, cas_error *error);

/** Lists every area, in order of index. */
CAS_API cas_status cas_world_list_areas(const cas_world *world, cas_area_id *ids, int32_t capacity, int32_t *count);

#ifdef __cplusplus
}
#endif

#endif
