/**
 * @file
 * Agents as solid bodies: finding and shooting them, knocking them back, and moving a player among them.
 *
 * A body is an upright cylinder, without its `margin`. Queries see agents where they are now, after the last step and
 * any call since. They do not see the level: to stop a shot at a wall, cast it in the world first.
 */
#ifndef CAS_BODY_H
#define CAS_BODY_H

#include "roam.h"

#ifdef __cplusplus
extern "C" {
#endif

#define CAS_MAX_SLIDE_RADII 1000 /**< The longest slide or push, in radii of the agent. */

/** Which agents a query sees. A null filter sees all of them. */
typedef struct cas_agent_filter {
    uint32_t groups;     /**< Only agents in one of these groups. */
    uint32_t flags;      /**< ::cas_cast_flags, for casts. */
    cas_agent_id ignore; /**< Not this one. It may be null or stale. */
} cas_agent_filter;

/** The result of a cast in a crowd. */
typedef struct cas_agent_hit {
    cas_hit hit;        /**< Whether and where it hit. */
    cas_agent_id agent; /**< Whom it hit, or null. */
    uint64_t user_data; /**< Of that agent. */
} cas_agent_hit;

/** Lists the agents that overlap or touch a shape, in order of index. For those within a radius, pass a sphere. */
CAS_API cas_status cas_crowd_find_overlaps(const cas_crowd *crowd, const cas_shape *shape,
                                           const cas_agent_filter *filter, cas_agent_id *ids, int32_t capacity,
                                           int32_t *count);

/** Finds the agent that a ray or swept sphere hits first. */
CAS_API cas_status cas_crowd_cast(const cas_crowd *crowd, const cas_ray *ray, const cas_agent_filter *filter,
                                  cas_agent_hit *hit);

/**
 * Moves an agent at once by a level offset, as far as it can go. It slides along walls and along the agents that it
 * avoids, and follows the ground if that is its option. It never comes to touch anything, nor takes the room that
 * another needs to stop. Unless it is null, `position` receives where its feet are then. One that is on a link does
 * not move. It may call the world's `cast`.
 *
 * For a player who shares the crowd, add an agent with ::CAS_AGENT_PAUSED and slide it at every frame.
 */
CAS_API cas_status cas_agent_slide(cas_crowd *crowd, cas_agent_id id, cas_vec3 offset, cas_vec3 *position);

/**
 * Knocks an agent back by a level offset over the next `seconds`, from 0 to 60: fast at first, and slowing to rest. It
 * slides as in cas_agent_slide(), and does not steer meanwhile. A push adds to what is left of the last one.
 * Afterwards it goes on to its goal, or back to its place unless it has ::CAS_AGENT_NO_RETURN. One that is on a link
 * is not pushed, and one with ::CAS_AGENT_HOST_MOVES gives ::CAS_ERROR_MISMATCH.
 */
CAS_API cas_status cas_agent_push(cas_crowd *crowd, cas_agent_id id, cas_vec3 offset, float seconds);

#ifdef __cplusplus
}
#endif

#endif
