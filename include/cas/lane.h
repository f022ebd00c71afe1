/**
 * @file
 * Lanes: runners who race along a track and change lane to get past obstacles, players and each other.
 *
 * Obstacles, traffic and players are colliders in the track's world; give those that move a velocity. Lane 0 is the
 * leftmost. A distance is measured along the centre line from its start, and keeps growing from lap to lap.
 * Distances and speeds are as seen from above, so a climb adds nothing to them.
 */
#ifndef CAS_LANE_H
#define CAS_LANE_H

#include "character.h"
#include "world.h"

#ifdef __cplusplus
extern "C" {
#endif

#define CAS_MAX_LANES 16             /**< The most lanes on a track. */
#define CAS_MAX_TRACK_POINTS 1000000 /**< The most points in a centre line. */
#define CAS_ANY_LANE (-1)            /**< No preferred lane. */

/** A track and its runners. */
typedef struct cas_track cas_track;

/** Names a runner. All zeros is null. */
typedef struct cas_runner_id {
    uint32_t index;      /**< Small, and used again after a removal. */
    uint32_t generation; /**< Tells apart the runners that have had this index. */
} cas_runner_id;

/** Options of a track. */
typedef enum cas_track_flags {
    CAS_TRACK_CLOSED = 1 /**< The last point joins the first, and runners do laps. */
} cas_track_flags;

/** How to make a track. */
typedef struct cas_track_def {
    uint32_t size;          /**< Set by cas_track_def_init(). */
    uint32_t flags;         /**< ::cas_track_flags. Default: none. */
    uint64_t seed;          /**< For the choices of runners with less than full skill. Default: 0. */
    double finish;          /**< The distance of the finish line. Default: infinity, for an endless race. */
    const cas_vec3 *points; /**< A centre line, which may curve and climb and goes straight on past its ends. */
    int32_t point_count;    /**< At least 2, or 3 if closed. Default: 0, for a straight track. */
    cas_vec3 origin;        /**< Where a straight track starts. Default: zero. */
    cas_vec3 direction;     /**< The way a straight track runs. Default: +z, which suits Y up only. */
    int32_t lane_count;     /**< From 1 to ::CAS_MAX_LANES. Default: 3. */
    float lane_width;       /**< Between lane centres. Default: 3. */
    int32_t cast_budget;    /**< No plan starts after this many requests to `cast` in a step. Default: 4096. */
} cas_track_def;

/** Options of a runner. */
typedef enum cas_runner_flags {
    CAS_RUNNER_PAUSED = 1,     /**< It brakes and stays where it is. Others go round it. */
    CAS_RUNNER_HOST_MOVES = 2, /**< The game moves it, and reports back with cas_track_set_poses(). */
    CAS_RUNNER_MISTAKES = 4,   /**< The lower its skill, the more often it overlooks an obstacle and hits it. */
    CAS_RUNNER_CLASSIC = 8,    /**< It follows cas_lane_classic_rule(), with instant jumps and no braking. */
    CAS_RUNNER_KEEP_LANE = 16  /**< It changes lane only on order, as a player's character does. */
} cas_runner_flags;

/** A runner's options. All can change in play. */
typedef struct cas_runner_def {
    uint32_t size;          /**< Set by cas_runner_def_init(). */
    uint32_t flags;         /**< ::cas_runner_flags. Default: none. */
    uint64_t user_data;     /**< Comes back with states and events. Default: 0. */
    float radius;           /**< Above 0, and at most half a lane's width. Default: 0.5. */
    float height;           /**< Above `step_height`. Default: 2. */
    float step_height;      /**< It runs over anything lower. Default: 0.3. */
    float max_speed;        /**< The speed that it wants to run at; 0 or more. Default: 10. */
    float max_accel;        /**< Above 0. Default: 6. */
    float max_brake;        /**< Above 0. Default: 14. */
    float max_side_speed;   /**< While it changes lane; above 0. Default: 9. */
    float margin;           /**< Room to keep besides the radius, for a game that moves it inexactly. Default: 0. */
    float skill;            /**< From 0 (late, short-sighted, poor choices) to 1. Default: 1. */
    float classic_range;    /**< The length of the classic rule's rays; above 0. Default: 5. */
    int32_t preferred_lane; /**< Where it runs when that costs nothing. Default: ::CAS_ANY_LANE. */
    uint32_t collider_mask; /**< The layers that it avoids. Default: all. */
} cas_runner_def;

/** A runner after a step. For one that the game moves, `velocity`, `forward` and `brake` are the command. */
typedef struct cas_runner_state {
    cas_runner_id id;    /**< Which runner. */
    uint64_t user_data;  /**< From its options. */
    double distance;     /**< Along the centre line. */
    cas_vec3 position;   /**< The centre of its feet. */
    cas_vec3 forward;    /**< Along the track, of unit length. */
    cas_vec3 velocity;   /**< Sideways motion included. */
    float speed;         /**< Along its lane. */
    float brake;         /**< The share of `max_brake` in use, from 0 to 1. */
    float lane_position; /**< Its lane, with a fraction while it is between two. */
    int32_t lane;        /**< The lane that it is in or is changing to. */
    int32_t lap;         /**< Laps completed. */
    int32_t activity;    /**< A ::cas_activity. */
    int32_t cause;       /**< A ::cas_cause. */
} cas_runner_state;

/** What can happen to a runner. */
typedef enum cas_runner_event_kind {
    CAS_RUNNER_EVENT_ACTIVITY = 0,     /**< Its activity changed, for instance to blocked. */
    CAS_RUNNER_EVENT_CHANGE_BEGUN = 1, /**< It set off for another lane. */
    CAS_RUNNER_EVENT_CHANGE_ENDED = 2, /**< It reached that lane. */
    CAS_RUNNER_EVENT_HIT = 3,          /**< It came into contact with something. */
    CAS_RUNNER_EVENT_LAP = 4,          /**< It completed a lap. */
    CAS_RUNNER_EVENT_FINISH = 5        /**< It crossed the finish line. It runs on until the game stops it. */
} cas_runner_event_kind;

/** Something that happened in the last step. */
typedef struct cas_runner_event {
    cas_runner_id runner;     /**< To whom. */
    uint64_t user_data;       /**< From its options. */
    int32_t kind;             /**< A ::cas_runner_event_kind. Skip kinds that you do not know. */
    int32_t activity;         /**< Its ::cas_activity now. */
    int32_t cause;            /**< The ::cas_cause of the activity, or of the hit. */
    int32_t lane;             /**< The lane that it is in or is changing to. */
    cas_collider_id collider; /**< What it hit, if that was a collider. */
} cas_runner_event;

/** Fills in the defaults. */
CAS_API cas_status cas_track_def_init(cas_track_def *def, size_t size);

/** Makes a track in a world, which must outlive it. A null `def` means the defaults. */
CAS_API cas_status cas_track_create(const cas_world *world, const cas_track_def *def, cas_track **track,
                                    cas_error *error);

/** Frees a track. Null is allowed. */
CAS_API void cas_track_destroy(cas_track *track);

/** Advances every runner by `seconds`, which is 0 or more. The world must not change meanwhile. Never allocates. */
CAS_API cas_status cas_track_step(cas_track *track, float seconds);

/** The length of the centre line, which is one lap of a closed track, or infinity for a straight track. */
CAS_API cas_status cas_track_get_length(const cas_track *track, double *length);

/** The place in the world of a lane, which may have a fraction, at a distance. Use it to lay out obstacles. */
CAS_API cas_status cas_track_get_pose(const cas_track *track, float lane, double distance, cas_pose *pose);

/** Lists every runner, in order of index. */
CAS_API cas_status cas_track_list_runners(const cas_track *track, cas_runner_id *ids, int32_t capacity, int32_t *count);

/** Reads the states of `count` runners. Pass `sizeof *states`. */
CAS_API cas_status cas_track_get_states(const cas_track *track, const cas_runner_id *ids, int32_t count,
                                        cas_runner_state *states, size_t state_size);

/** Reports where the game has really moved `count` runners. Their `forward` is not used, nor is their height. */
CAS_API cas_status cas_track_set_poses(cas_track *track, const cas_runner_id *ids, const cas_pose *poses,
                                       int32_t count);

/** Lists the events of the last step, in order of runner. Pass `sizeof *events`. */
CAS_API cas_status cas_track_get_events(const cas_track *track, cas_runner_event *events, size_t event_size,
                                        int32_t capacity, int32_t *count);

/** Adds `offset` to every position, as cas_world_shift() does. Distances stay as they are. */
CAS_API cas_status cas_track_shift(cas_track *track, cas_vec3 offset);

/** Writes a snapshot, as cas_world_save() does. It holds neither the world nor the centre line. */
CAS_API cas_status cas_track_save(const cas_track *track, void *buffer, size_t capacity, size_t *size);

/** Returns to a snapshot of a track that was made with the same options. Restore its world too. */
CAS_API cas_status cas_track_restore(cas_track *track, const void *data, size_t size, cas_error *error);

/** Fills in the defaults. */
CAS_API cas_status cas_runner_def_init(cas_runner_def *def, size_t size);

/** Adds a runner at rest. The distance may be negative. A null `def` means the defaults. */
CAS_API cas_status cas_runner_add(cas_track *track, const cas_runner_def *def, int32_t lane, double distance,
                                  cas_runner_id *id, cas_error *error);

/** Removes a runner. Its id is refused from then on. */
CAS_API cas_status cas_runner_remove(cas_track *track, cas_runner_id id);

/** Reads a runner's options. Pass `sizeof *def`. */
CAS_API cas_status cas_runner_get_def(const cas_track *track, cas_runner_id id, cas_runner_def *def, size_t size);

/** Changes a runner's options. `def` must not be null. */
CAS_API cas_status cas_runner_set_def(cas_track *track, cas_runner_id id, const cas_runner_def *def, cas_error *error);

/** Reads a runner's state. Pass `sizeof *state`. */
CAS_API cas_status cas_runner_get_state(const cas_track *track, cas_runner_id id, cas_runner_state *state, size_t size);

/** Puts a runner somewhere else at once, moving along its lane at `speed`. */
CAS_API cas_status cas_runner_teleport(cas_track *track, cas_runner_id id, int32_t lane, double distance, float speed);

/**
 * Orders a change to a lane next to the runner's own; any other gives ::CAS_ERROR_MISMATCH. `accepted` receives 1 if it
 * has begun, or 0 if it is not safe or another change is under way.
 */
CAS_API cas_status cas_runner_change_lane(cas_track *track, cas_runner_id id, int32_t lane, int32_t *accepted);

/** Lists the strokes that show a runner's plan, claim and stopping space, or its rays. */
CAS_API cas_status cas_runner_draw(const cas_track *track, cas_runner_id id, cas_stroke *strokes, int32_t capacity,
                                   int32_t *count);

/** The rays of the classic rule. */
typedef enum cas_classic_rays {
    CAS_RAY_LEFT = 1,   /**< Forwards in the lane to the left. */
    CAS_RAY_CENTER = 2, /**< Forwards in the runner's own lane. */
    CAS_RAY_RIGHT = 4   /**< Forwards in the lane to the right. */
} cas_classic_rays;

/**
 * The classic rule, for a game that casts its own rays. `hits` holds the ::cas_classic_rays that hit something. When
 * the centre ray hits, `next_lane` is the next lane inwards from an outer lane, whether or not that is free, and from
 * any other a free neighbour, the right one for choice. Otherwise it is `lane`.
 */
CAS_API cas_status cas_lane_classic_rule(int32_t lane, int32_t lane_count, uint32_t hits, int32_t *next_lane);

#ifdef __cplusplus
}
#endif

#endif
