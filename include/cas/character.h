/**
 * @file
 * What runners in lanes and free-roaming agents have in common.
 *
 * A character is an upright cylinder, and its position is the centre of its feet. Colliders below its step height or
 * above its head do not count. "Left" is the character's left in any axes.
 */
#ifndef CAS_CHARACTER_H
#define CAS_CHARACTER_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

/** The most characters in one track or crowd. */
#define CAS_MAX_CHARACTERS 1000000

/** What a character is doing. */
typedef enum cas_activity {
    CAS_ACTIVITY_IDLE = 0,       /**< It has nowhere to go, or is paused. */
    CAS_ACTIVITY_CRUISING = 1,   /**< Its way is clear. */
    CAS_ACTIVITY_DODGING = 2,    /**< It steers round something, or changes lane. */
    CAS_ACTIVITY_YIELDING = 3,   /**< It slows down, waits or backs off for someone. */
    CAS_ACTIVITY_DETOUR = 4,     /**< It follows a way round that it has found. */
    CAS_ACTIVITY_BLOCKED = 5,    /**< It knows of no way on, and goes on by itself when one opens. */
    CAS_ACTIVITY_ARRIVED = 6,    /**< It has reached its goal or crossed the finish line. */
    CAS_ACTIVITY_OVERLAPPING = 7 /**< It is inside something, and is getting out. */
} cas_activity;

/** Why a character is doing it. */
typedef enum cas_cause {
    CAS_CAUSE_NONE = 0,      /**< Nothing is in its way. */
    CAS_CAUSE_OBSTACLE = 1,  /**< A collider at rest, or a ledge. */
    CAS_CAUSE_MOVER = 2,     /**< A body that moves and does not yield. */
    CAS_CAUSE_CHARACTER = 3, /**< Another character. */
    CAS_CAUSE_ORDER = 4      /**< The game told it to. */
} cas_cause;

/** Where a character is. */
typedef struct cas_pose {
    cas_vec3 position; /**< The centre of its feet. */
    cas_vec3 forward;  /**< The way it faces, of any length. Zero leaves that as it is. */
} cas_pose;

/** What a stroke of a debug drawing shows. */
typedef enum cas_stroke_kind {
    CAS_STROKE_SENSOR = 0,         /**< A sensor that sees nothing. */
    CAS_STROKE_SENSOR_HIT = 1,     /**< A sensor, as far as what it sees. */
    CAS_STROKE_STOPPING_SPACE = 2, /**< What the character would sweep if it braked now. */
    CAS_STROKE_CLAIM = 3,          /**< Room that a runner has reserved for a lane change. */
    CAS_STROKE_AIM = 4,            /**< From the character to the point that it steers for. */
    CAS_STROKE_PATH = 5,           /**< A leg of a path or of a lane plan. */
    CAS_STROKE_TILE = 6,           /**< A side of a navigator's tile. */
    CAS_STROKE_LATTICE = 7, /**< A short walk that a tile knows to be free. Together they show the walkable ground. */
    CAS_STROKE_PORTAL = 8,  /**< A place where paths cross from tile to tile, with the body's radius. */
    CAS_STROKE_GRAPH = 9,   /**< Joins two portals between which their tile has a way, which need not be straight. */
    CAS_STROKE_LINK = 10    /**< An off-mesh link, in a path or in the graph. */
} cas_stroke_kind;

/** A piece of a debug drawing: a line on the ground, thickened by a radius. */
typedef struct cas_stroke {
    int32_t kind;   /**< A ::cas_stroke_kind. Skip kinds that you do not know. */
    cas_vec3 start; /**< One end. */
    cas_vec3 end;   /**< The other end. */
    float radius;   /**< Zero for a thin line. */
} cas_stroke;

#ifdef __cplusplus
}
#endif

#endif
