/**
 * @file
 * The world: a set of colliders that can be queried, and that tracks and crowds steer through.
 *
 * There is nothing to bake. A query sees every change made before it. Equal distances go to the id with the lower
 * index, and lists are in order of index unless their function says otherwise.
 */
#ifndef CAS_WORLD_H
#define CAS_WORLD_H

#include "geometry.h"

#ifdef __cplusplus
extern "C" {
#endif

/** The most colliders in one world. */
#define CAS_MAX_COLLIDERS 4000000

/** A world. */
typedef struct cas_world cas_world;

/** Names a collider. All zeros is null. */
typedef struct cas_collider_id {
    uint32_t index;      /**< Small, and used again after a removal. */
    uint32_t generation; /**< Tells apart the colliders that have had this index. */
} cas_collider_id;

/**
 * A question to the game's own geometry: an upright cylinder swept along a line, or a ray if its radius and height are
 * both zero. Sweeps are level, and rays are level or point straight down. Any shape that contains the cylinder will do.
 */
typedef struct cas_cast_request {
    uint64_t user_data; /**< Of the character who asks. The game should ignore the bodies of libcas's characters. */
    cas_vec3 origin;    /**< The centre of the cylinder's base. */
    cas_vec3 direction; /**< Of unit length. */
    float max_distance; /**< How far to go. */
    float radius;       /**< Of the cylinder. */
    float height;       /**< Of the cylinder. */
    uint32_t mask;      /**< The character's `collider_mask`. */
} cas_cast_request;

/** The answer to a ::cas_cast_request. It comes filled in as a miss, and one that makes no sense counts as a wall. */
typedef struct cas_cast_reply {
    int32_t kind;      /**< A ::cas_hit_kind. */
    float distance;    /**< How far the cylinder or ray went. */
    cas_vec3 normal;   /**< Out of the body that was hit. For ::CAS_HIT_INSIDE, the way out, or zero if unknown. */
    cas_vec3 velocity; /**< Of that body. */
} cas_cast_reply;

/**
 * Answers `count` requests. It must not change the world, or the track or crowd that asks. Agents share what they learn
 * of the level, so let `mask` and not `user_data` decide which parts of it a request sees.
 */
typedef void cas_cast_fn(void *context, const cas_cast_request *requests, cas_cast_reply *replies, int32_t count);

/** Options of a world. */
typedef enum cas_world_flags {
    CAS_WORLD_CAST_ON_ANY_THREAD = 1 /**< `cast` may run on several threads at once, and not just the stepping one. */
} cas_world_flags;

/** How to make a world. Its tracks and crowds take their host and axes from it. */
typedef struct cas_world_def {
    uint32_t size;        /**< Set by cas_world_def_init(). */
    int32_t axes;         /**< A ::cas_axes. Default: ::CAS_AXES_Y_UP_RIGHT_HANDED. */
    const cas_host *host; /**< Default: null. */
    cas_cast_fn *cast;    /**< Geometry that characters sense besides the colliders. Queries do not. Default: null. */
    void *cast_context;   /**< Passed to `cast`. */
    uint32_t flags;       /**< ::cas_world_flags. Default: none. */
    int32_t capacity;     /**< Colliders to make room for at once. The world grows past it. Default: 0. */
} cas_world_def;

/** How to make a collider. */
typedef struct cas_collider_def {
    uint32_t size;      /**< Set by cas_collider_def_init(). */
    uint32_t layers;    /**< A query sees the collider if its mask shares a bit with this. Default: 1. */
    uint64_t user_data; /**< Comes back with hits. Default: 0. */
    cas_vec3 velocity;  /**< Lets characters predict it. The game moves it, libcas never does. Default: at rest. */
    uint32_t flags;     /**< None yet: must be 0. */
} cas_collider_def;

/** Which colliders a query sees. A null filter sees all of them. */
typedef struct cas_filter {
    uint32_t mask;          /**< Only colliders with one of these layers. */
    uint32_t flags;         /**< ::cas_cast_flags, for casts. */
    cas_collider_id ignore; /**< Not this one. It may be null or stale. */
} cas_filter;

/** The result of a cast in a world. */
typedef struct cas_world_hit {
    cas_hit hit;              /**< Whether and where it hit. */
    cas_collider_id collider; /**< What it hit, or null. */
    uint64_t user_data;       /**< Of that collider. */
} cas_world_hit;

/** Casts that start at one point, as a character's sensors do. */
typedef struct cas_fan {
    const cas_vec3 *directions; /**< Each of any length but zero. */
    int32_t count;              /**< Of directions. */
    cas_vec3 origin;            /**< Where they start. */
    float max_distance;         /**< As in ::cas_ray. */
    float radius;               /**< As in ::cas_ray. */
} cas_fan;

/** A collider near a point. */
typedef struct cas_neighbor {
    cas_collider_id collider; /**< Which one. */
    float distance;           /**< To its surface; zero from inside. */
    cas_vec3 point;           /**< Its nearest point. */
} cas_neighbor;

/** Two colliders that overlap. */
typedef struct cas_pair {
    cas_collider_id first;  /**< The one with the lower index. */
    cas_collider_id second; /**< The other. */
} cas_pair;

/** Fills in the defaults. */
CAS_API cas_status cas_world_def_init(cas_world_def *def, size_t size);

/** Makes an empty world. A null `def` means the defaults. */
CAS_API cas_status cas_world_create(const cas_world_def *def, cas_world **world, cas_error *error);

/** Frees a world, after its tracks and crowds. Null is allowed. */
CAS_API void cas_world_destroy(cas_world *world);

/** Fills in the defaults. */
CAS_API cas_status cas_collider_def_init(cas_collider_def *def, size_t size);

/** Adds a collider. A null `def` means the defaults, and `id` may be null. */
CAS_API cas_status cas_collider_add(cas_world *world, const cas_collider_def *def, cas_shape shape,
                                    cas_collider_id *id);

/** Removes a collider. Its id is refused from then on. */
CAS_API cas_status cas_collider_remove(cas_world *world, cas_collider_id id);

/** Gives a collider another place, size or kind of shape, and says how fast it now moves. */
CAS_API cas_status cas_collider_move(cas_world *world, cas_collider_id id, cas_shape shape, cas_vec3 velocity);

/** Reads a collider's shape. */
CAS_API cas_status cas_collider_get_shape(const cas_world *world, cas_collider_id id, cas_shape *shape);

/** Reads a collider's options. Pass `sizeof *def`. */
CAS_API cas_status cas_collider_get_def(const cas_world *world, cas_collider_id id, cas_collider_def *def, size_t size);

/** Changes a collider's options. */
CAS_API cas_status cas_collider_set_def(cas_world *world, cas_collider_id id, const cas_collider_def *def);

/** Adds many colliders with the same options: the fast way to load a level. `def` and `ids` may be null. */
CAS_API cas_status cas_world_add_colliders(cas_world *world, const cas_collider_def *def, const cas_shape *shapes,
                                           int32_t count, cas_collider_id *ids);

/** Moves many colliders: the fast way to follow a physics engine. Null `velocities` leaves them as they were. */
CAS_API cas_status cas_world_move_colliders(cas_world *world, const cas_collider_id *ids, const cas_shape *shapes,
                                            const cas_vec3 *velocities, int32_t count);

/** Lists every collider. */
CAS_API cas_status cas_world_list_colliders(const cas_world *world, cas_collider_id *ids, int32_t capacity,
                                            int32_t *count);

/** Tells characters that the geometry behind the world's `cast` function has changed between two corners. */
CAS_API cas_status cas_world_mark_changed(cas_world *world, cas_vec3 low, cas_vec3 high);

/** Adds `offset` to every position. Shift the world's tracks and crowds by the same before their next step. */
CAS_API cas_status cas_world_shift(cas_world *world, cas_vec3 offset);

/** Finds the nearest hit of a ray or swept sphere. */
CAS_API cas_status cas_world_cast(const cas_world *world, const cas_ray *ray, const cas_filter *filter,
                                  cas_world_hit *hit);

/** Sets `blocked` to 1 if a ray or swept sphere hits anything, otherwise to 0. */
CAS_API cas_status cas_world_cast_any(const cas_world *world, const cas_ray *ray, const cas_filter *filter,
                                      int32_t *blocked);

/** Does cas_world_cast() for each ray, on the host's threads if there are many. */
CAS_API cas_status cas_world_cast_batch(const cas_world *world, const cas_ray *rays, int32_t count,
                                        const cas_filter *filter, cas_world_hit *hits);

/** Gives the same hits as cas_world_cast() in each direction of a fan, but faster. */
CAS_API cas_status cas_world_cast_fan(const cas_world *world, const cas_fan *fan, const cas_filter *filter,
                                      cas_world_hit *hits);

/** Lists the colliders that overlap or touch a shape. */
CAS_API cas_status cas_world_find_overlaps(const cas_world *world, const cas_shape *shape, const cas_filter *filter,
                                           cas_collider_id *ids, int32_t capacity, int32_t *count);

/**
 * Lists the `capacity` colliders nearest to a point, nearest first, within `max_distance`, which may be infinite.
 * Unlike other lists, `count` receives how many were written.
 */
CAS_API cas_status cas_world_find_nearest(const cas_world *world, cas_vec3 point, float max_distance,
                                          const cas_filter *filter, cas_neighbor *neighbors, int32_t capacity,
                                          int32_t *count);

/**
 * Lists each pair of colliders that overlap or touch and both have a layer in `mask`, in order of the first index and
 * then the second. `count` stops at `INT32_MAX`. The call may work in the world's memory, and so needs it alone.
 */
CAS_API cas_status cas_world_find_pairs(cas_world *world, uint32_t mask, cas_pair *pairs, int32_t capacity,
                                        int32_t *count);

/**
 * Writes a snapshot for rollback or a saved game. `size` receives its length: pass a null `buffer` to ask for only
 * that. A buffer that is too small gives ::CAS_ERROR_BUFFER. This release and every later one can restore the snapshot,
 * on any platform.
 */
CAS_API cas_status cas_world_save(const cas_world *world, void *buffer, size_t capacity, size_t *size);

/** Returns to a snapshot of a world with the same axes. Ids that are handed out afterwards repeat too. */
CAS_API cas_status cas_world_restore(cas_world *world, const void *data, size_t size, cas_error *error);

#ifdef __cplusplus
}
#endif

#endif
