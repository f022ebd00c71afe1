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
#define CAS_MAX_ZONES 1000000        /**< The most zones on a track. */
#define CAS_ANY_LANE (-1)            /**< No preferred lane. */

/** A track and its runners. */
typedef struct cas_track cas_track;

/** Names a runner. All zeros is null. */
typedef struct cas_runner_id {
    uint32_t index;      /**< Small, and used again after a removal. */
    uint32_t generation; /**< Tells apart the runners that have had this index. */
} cas_runner_id;

/** Names a zone. All zeros is null. */
typedef struct cas_zone_id {
    uint32_t index;      /**< Small, and used again after a removal. */
    uint32_t generation; /**< Tells apart the zones that have had this index. */
} cas_zone_id;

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
    float smoothing;   /**< Corners of the centre line are eased over this length each side. Default: 0, for none. */
    uint32_t reserved; /**< Must be 0. */
} cas_track_def;

/** Options of a runner. */
typedef enum cas_runner_flags {
    CAS_RUNNER_PAUSED = 1,     /**< It brakes and stays where it is. Others go round it. */
    CAS_RUNNER_HOST_MOVES = 2, /**< The game moves it, and reports back with cas_track_set_poses(). */
    CAS_RUNNER_MISTAKES = 4,   /**< The lower its skill, the more often it overlooks an obstacle and hits it. */
    CAS_RUNNER_CLASSIC = 8,    /**< It follows cas_lane_classic_rule(), with instant jumps and no braking. */
    CAS_RUNNER_KEEP_LANE = 16, /**< It changes lane, jumps and slides only on order, as a player's character does. */
    CAS_RUNNER_FACE_VELOCITY = 32, /**< Its `forward` follows its velocity through a lane change. */
    CAS_RUNNER_WHEELED = 64        /**< It moves sideways only while it rolls forwards, as a car does. */
} cas_runner_flags;

/** What a runner can do besides running. */
typedef enum cas_move_kind {
    CAS_MOVE_NONE = 0, /**< It runs. */
    CAS_MOVE_JUMP = 1, /**< It jumps over something. */
    CAS_MOVE_SLIDE = 2 /**< It slides under something. */
} cas_move_kind;

/** A jump or a slide. */
typedef struct cas_move_def {
    float reach;    /**< How high a jump lifts its feet, or how far a slide lowers its head. Default: 0, for none. */
    float duration; /**< In seconds; above 0. Default: 0.7. */
    float cost;     /**< Seconds that it would give up to be spared the move; 0 or more. Default: 0.1. */
} cas_move_def;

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
    cas_move_def jump;      /**< Default: it cannot jump. */
    cas_move_def slide;     /**< Default: it cannot slide. */
    float length;           /**< From nose to tail, with its position in the middle. Default: 0, for a round body. */
    float max_side_accel;   /**< In a lane change. Default: 0, for no limit. */
    float grip;             /**< The sideways acceleration that it can take in a bend. Default: 0, for no limit. */
    float time_gap;         /**< Seconds that it keeps behind what it follows, besides what is safe. Default: 0. */
    float comfort_brake;    /**< How hard it brakes when it has the room. Default: 0, for `max_brake`. */
    float mover_brake;      /**< The hardest that moving colliders ever brake. Default: 0, if they may stop dead. */
    float lane_preference;  /**< From 0 to 1: how much speed it gives up to reach `preferred_lane`. Default: 0. */
    uint32_t zone_mask;     /**< The layers of the zones that count for it. Default: all. */
} cas_runner_def;

/** A runner after a step. For one that the game moves, `velocity`, `forward` and `brake` are the command. */
typedef struct cas_runner_state {
    cas_runner_id id;    /**< Which runner. */
    uint64_t user_data;  /**< From its options. */
    double distance;     /**< Along the centre line. */
    cas_vec3 position;   /**< The centre of its feet. */
    cas_vec3 forward;    /**< Along the track, or with ::CAS_RUNNER_FACE_VELOCITY its heading. Of unit length. */
    cas_vec3 velocity;   /**< Sideways motion included. */
    float speed;         /**< Along its lane. */
    float brake;         /**< The share of `max_brake` in use, from 0 to 1. */
    float lane_position; /**< Its lane, with a fraction while it is between two. */
    int32_t lane;        /**< The lane that it is in or is changing to. */
    int32_t lap;         /**< Laps completed. */
    int32_t activity;    /**< A ::cas_activity. */
    int32_t cause;       /**< A ::cas_cause. */
    int32_t move;        /**< The ::cas_move_kind that it is making. */
    float move_progress; /**< Through that move, from 0 to 1. */
    float jump_height;   /**< Of its feet above the track. `position` includes it. */
    float body_height;   /**< From its feet to its head, which is less in a slide. */
} cas_runner_state;

/** What can happen to a runner. */
typedef enum cas_runner_event_kind {
    CAS_RUNNER_EVENT_ACTIVITY = 0,     /**< Its activity changed, for instance to blocked. */
    CAS_RUNNER_EVENT_CHANGE_BEGUN = 1, /**< It set off for another lane. */
    CAS_RUNNER_EVENT_CHANGE_ENDED = 2, /**< It reached that lane. */
    CAS_RUNNER_EVENT_HIT = 3,          /**< It came into contact with something. */
    CAS_RUNNER_EVENT_LAP = 4,          /**< It completed a lap. */
    CAS_RUNNER_EVENT_FINISH = 5,       /**< It crossed the finish line. It runs on until the game stops it. */
    CAS_RUNNER_EVENT_MOVE_BEGUN = 6,   /**< It begins a jump or slide. Start the animation now. */
    CAS_RUNNER_EVENT_MOVE_ENDED = 7,   /**< It has landed or stood up. */
    CAS_RUNNER_EVENT_PICKUP = 8        /**< It took a pickup, which is now switched off. */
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
    cas_zone_id zone;         /**< The pickup that it took, or null. */
    int32_t move;             /**< The ::cas_move_kind that began or ended. */
    uint32_t reserved;        /**< Always 0. */
} cas_runner_event;

/** What a player can tell a runner to do. */
typedef enum cas_order {
    CAS_ORDER_LEFT = 0,  /**< Go one lane left of the one that it is in or is changing to. */
    CAS_ORDER_RIGHT = 1, /**< The same to the right. */
    CAS_ORDER_JUMP = 2,  /**< Jump. */
    CAS_ORDER_SLIDE = 3  /**< Slide. */
} cas_order;

/** Why an order was refused. */
typedef enum cas_refusal {
    CAS_REFUSAL_NONE = 0,     /**< It was not: the runner has begun. */
    CAS_REFUSAL_NO_LANE = 1,  /**< There is no lane on that side. */
    CAS_REFUSAL_UNABLE = 2,   /**< It has no such move, is paused, or is wheeled and cannot roll. */
    CAS_REFUSAL_BUSY = 3,     /**< It must first finish a change or a move. */
    CAS_REFUSAL_OBSTACLE = 4, /**< It would hit a collider. */
    CAS_REFUSAL_CHARACTER = 5 /**< It would hit another runner, or leave one no room to stop. */
} cas_refusal;

/** The kinds of zone, and what `value` means for each. */
typedef enum cas_zone_kind {
    CAS_ZONE_PICKUP = 0,      /**< The first to reach it takes it. It is worth `value` seconds; below 0, shunned. */
    CAS_ZONE_SPEED_SCALE = 1, /**< A boost or mud: `max_speed` is multiplied by `value`, from 0.01 to 10. */
    CAS_ZONE_SPEED_LIMIT = 2, /**< Runners slow to `value`, which is above 0, before they enter. */
    CAS_ZONE_STOP_LINE = 3    /**< Runners who can still stop wait before its start. It has no `value`. */
} cas_zone_kind;

/** Options of a zone. */
typedef enum cas_zone_flags {
    CAS_ZONE_OFF = 1 /**< It does nothing, as a green light or a coin that has been taken. */
} cas_zone_flags;

/** A stretch of some lanes that runners want, shun or obey. On a closed track it is there in every lap. */
typedef struct cas_zone_def {
    uint32_t size;      /**< Set by cas_zone_def_init(). */
    uint32_t flags;     /**< ::cas_zone_flags. Default: none. */
    uint64_t user_data; /**< For the game. Default: 0. */
    double start;       /**< The distance at which it begins. Default: 0. */
    float length;       /**< 0 or more. Default: 0. */
    int32_t kind;       /**< A ::cas_zone_kind. Default: ::CAS_ZONE_PICKUP. */
    float value;        /**< As its kind says. Default: 1. */
    uint32_t lanes;     /**< Bit i stands for lane i. Default: all. */
    uint32_t layers;    /**< It counts for a runner whose `zone_mask` shares a bit with this. Default: 1. */
    uint32_t reserved;  /**< Must be 0. */
} cas_zone_def;

/** A runner's place in the race. */
typedef struct cas_standing {
    double gap;          /**< The distance to the runner one place ahead, or 0 for the leader. */
    cas_runner_id ahead; /**< That runner, or null. */
    int32_t rank;        /**< From 1. Those who have finished keep the order in which they did. */
    uint32_t reserved;   /**< Always 0. */
} cas_standing;

/** A stretch of track, and how it is to be run. */
typedef struct cas_stretch {
    double start; /**< The distance at which the body enters. */
    double end;   /**< The distance that it must reach. */
    float speed;  /**< Which it keeps all the way; above 0. */
    int32_t lane; /**< In which it enters, or ::CAS_ANY_LANE. */
} cas_stretch;

/** One action of a way through a stretch. */
typedef struct cas_passage_step {
    double distance; /**< Where it begins. */
    int32_t order;   /**< A ::cas_order. */
    int32_t lane;    /**< The lane that the body is in afterwards. */
} cas_passage_step;

/** Whether a stretch can be passed. */
typedef struct cas_passage {
    double reached;     /**< The stretch's end if it can be passed, and otherwise the farthest that any way gets. */
    int32_t passable;   /**< 1 or 0. */
    int32_t lane;       /**< In which that way enters. */
    int32_t step_count; /**< Of that way, however many were written. */
    uint32_t reserved;  /**< Always 0. */
} cas_passage;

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

/** The reverse of cas_track_get_pose(): the lane, with a fraction, and the distance within a lap, of a point. */
CAS_API cas_status cas_track_locate(const cas_track *track, cas_vec3 point, float *lane, double *distance);

/**
 * For a level generator: finds whether a body can pass a stretch without touching a collider or slowing down, and
 * writes up to `capacity` steps of a way. It judges the level as it is now, and not the planner or other runners. A
 * null `def` means the defaults. It may allocate.
 */
CAS_API cas_status cas_track_find_passage(const cas_track *track, const cas_runner_def *def, const cas_stretch *stretch,
                                          cas_passage *passage, cas_passage_step *steps, int32_t capacity);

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
 * has begun, or 0 if not. cas_runner_order() also says why.
 */
CAS_API cas_status cas_runner_change_lane(cas_track *track, cas_runner_id id, int32_t lane, int32_t *accepted);

/** Gives a ::cas_order. `refusal` receives a ::cas_refusal. A change can be turned back at once, if that is safe. */
CAS_API cas_status cas_runner_order(cas_track *track, cas_runner_id id, int32_t order, int32_t *refusal);

/** Changes a runner's speed at once, as a hit or a boost does. A change or move that is under way goes on. */
CAS_API cas_status cas_runner_set_speed(cas_track *track, cas_runner_id id, float speed);

/** Reads a runner's place in the race. */
CAS_API cas_status cas_runner_get_standing(const cas_track *track, cas_runner_id id, cas_standing *standing);

/** Lists the strokes that show a runner's plan, claim and stopping space, or its rays. */
CAS_API cas_status cas_runner_draw(const cas_track *track, cas_runner_id id, cas_stroke *strokes, int32_t capacity,
                                   int32_t *count);

/** Fills in the defaults. */
CAS_API cas_status cas_zone_def_init(cas_zone_def *def, size_t size);

/** Adds a zone. `id` may be null. */
CAS_API cas_status cas_zone_add(cas_track *track, const cas_zone_def *def, cas_zone_id *id, cas_error *error);

/** Removes a zone. Its id is refused from then on. */
CAS_API cas_status cas_zone_remove(cas_track *track, cas_zone_id id);

/** Reads a zone. Pass `sizeof *def`. */
CAS_API cas_status cas_zone_get_def(const cas_track *track, cas_zone_id id, cas_zone_def *def, size_t size);

/** Changes a zone, for instance to switch a stop line or to put a pickup back. */
CAS_API cas_status cas_zone_set_def(cas_track *track, cas_zone_id id, const cas_zone_def *def, cas_error *error);

/** Lists every zone, in order of index. */
CAS_API cas_status cas_track_list_zones(const cas_track *track, cas_zone_id *ids, int32_t capacity, int32_t *count);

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
