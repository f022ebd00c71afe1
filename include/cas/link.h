/**
 * @file
 * Off-mesh links: jumps, drops, ladders, lifts and doors, which join two places that an agent cannot walk between.
 *
 * Links belong to a world, and the paths of its crowds and navigators use them. One agent crosses a link at a time, and
 * the others queue. Nothing checks the way between a link's ends against colliders.
 */
#ifndef CAS_LINK_H
#define CAS_LINK_H

#include "world.h"

#ifdef __cplusplus
extern "C" {
#endif

/** The most links in one world. */
#define CAS_MAX_LINKS 65536

/** Names a link. All zeros is null. */
typedef struct cas_link_id {
    uint32_t index;      /**< Small, and used again after a removal. */
    uint32_t generation; /**< Tells apart the links that have had this index. */
} cas_link_id;

/** The way that an agent takes when it crosses by itself. */
typedef enum cas_link_kind {
    CAS_LINK_DOOR = 0,   /**< A straight line. */
    CAS_LINK_JUMP = 1,   /**< An arc. */
    CAS_LINK_DROP = 2,   /**< Out from the upper end, falling ever more steeply. */
    CAS_LINK_LADDER = 3, /**< Upright above the lower end, and level at the height of the upper one. */
    CAS_LINK_LIFT = 4    /**< Level to half way, upright there, and level again. */
} cas_link_kind;

/** Options of a link. */
typedef enum cas_link_flags {
    CAS_LINK_ONE_WAY = 1,   /**< It leads only from `start` to `end`. */
    CAS_LINK_OFF = 2,       /**< No path uses it. An agent who is on it still gets across. */
    CAS_LINK_HOST_MOVES = 4 /**< The game takes agents across, and then calls cas_agent_finish_link(). */
} cas_link_flags;

/** A link. All of it can change in play. */
typedef struct cas_link_def {
    uint32_t size;      /**< Set by cas_link_def_init(). */
    uint32_t flags;     /**< ::cas_link_flags. Default: none. */
    uint64_t user_data; /**< For the game. Default: 0. */
    cas_vec3 start;  /**< Where feet stand at one end. A body that cannot stand within its radius of it has no link. */
    cas_vec3 end;    /**< The same at the other end. */
    int32_t kind;    /**< A ::cas_link_kind. Default: ::CAS_LINK_DOOR. */
    uint32_t layers; /**< An agent uses the link if its `link_mask` shares a bit with this. Default: 1. */
    float cost;      /**< A length that paths count besides the link's own; 0 or more. Default: 0. */
    float duration;  /**< Seconds to cross. Default: 0, for as long as the way takes at the agent's `max_speed`. */
} cas_link_def;

/** Fills in the defaults. */
CAS_API cas_status cas_link_def_init(cas_link_def *def, size_t size);

/** Adds a link. `id` may be null. */
CAS_API cas_status cas_link_add(cas_world *world, const cas_link_def *def, cas_link_id *id, cas_error *error);

/** Removes a link. Its id is refused from then on. An agent who is on it still gets across. */
CAS_API cas_status cas_link_remove(cas_world *world, cas_link_id id);

/** Reads a link. Pass `sizeof *def`. */
CAS_API cas_status cas_link_get_def(const cas_world *world, cas_link_id id, cas_link_def *def, size_t size);

/** Changes a link, for instance to switch it off. */
CAS_API cas_status cas_link_set_def(cas_world *world, cas_link_id id, const cas_link_def *def, cas_error *error);

/** Lists every link, in order of index. */
CAS_API cas_status cas_world_list_links(const cas_world *world, cas_link_id *ids, int32_t capacity, int32_t *count);

#ifdef __cplusplus
}
#endif

#endif
