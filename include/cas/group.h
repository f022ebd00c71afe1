/**
 * @file
 * Groups: sending many agents to one place, in a formation.
 */
#ifndef CAS_GROUP_H
#define CAS_GROUP_H

#include "roam.h"

#ifdef __cplusplus
extern "C" {
#endif

/** The most agents that one call sends. */
#define CAS_MAX_GROUP_SIZE 10000

/** The shape in which a group comes to rest. */
typedef enum cas_formation {
    CAS_FORMATION_BLOB = 0,  /**< Packed round the place. It flows along a street, and fills a room. */
    CAS_FORMATION_LINE = 1,  /**< Abreast, with the middle of the first rank on the place. */
    CAS_FORMATION_WEDGE = 2, /**< A filled triangle, with its tip on the place. */
    CAS_FORMATION_CUSTOM = 3 /**< The game's own slots. */
} cas_formation;

/** Options of a group's order. */
typedef enum cas_group_flags {
    CAS_GROUP_COMMON_PACE = 1 /**< Nobody goes faster than the slowest can, until it is given another goal. */
} cas_group_flags;

/** How to send a group. */
typedef struct cas_group_def {
    uint32_t size;         /**< Set by cas_group_def_init(). */
    uint32_t flags;        /**< ::cas_group_flags. Default: none. */
    const cas_vec3 *slots; /**< For ::CAS_FORMATION_CUSTOM: an offset from the place for each agent, in any order. */
    int32_t formation;     /**< A ::cas_formation. Default: a blob. */
    int32_t columns;       /**< The most that stand abreast in a line. Default: 0, for one rank. */
    float gap;             /**< Between neighbours, in radii of the widest agent; from 0.25 to 100. Default: 1. */
    cas_vec3 forward; /**< The way a line or wedge faces. Default: zero, for the way from the group to the place. */
} cas_group_def;

/** Fills in the defaults. */
CAS_API cas_status cas_group_def_init(cas_group_def *def, size_t size);

/**
 * Gives each of `count` different agents a goal of kind ::CAS_GOAL_ARRIVE, at a slot of a formation round
 * `destination`. Slots are shared out so that the ways to them do not cross, and members who come to be in each other's
 * way swap them. A slot that is inside or behind a wall, or off the ground, moves to the nearest room. A null `def`
 * means the defaults. Unless it is null, `slots` receives the slot that each agent sets out for.
 *
 * It may allocate, and may call the world's `cast`.
 */
CAS_API cas_status cas_crowd_send_group(cas_crowd *crowd, const cas_agent_id *ids, int32_t count, cas_vec3 destination,
                                        const cas_group_def *def, cas_vec3 *slots, cas_error *error);

#ifdef __cplusplus
}
#endif

#endif
