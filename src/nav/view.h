// The level as one agent sees it from one place. It hides whether the geometry is mirrored in the world or stays with
// the host, and whether the ground is flat.
#ifndef CAS_NAV_VIEW_H
#define CAS_NAV_VIEW_H

#include "nav/body_size.h"
#include "nav/fan.h"

#define RIM_REACH 1.1f // In radii: the rim, the skin, and a little room to move in.

enum { VIEW_CAPACITY = 96, MAX_MOVING_OBSTACLES = 16 };

// The nearest bodies that move and do not yield, nearest first.
typedef struct moving_obstacles {
    footprint shapes[MAX_MOVING_OBSTACLES];
    float distances[MAX_MOVING_OBSTACLES];
    int32_t count;
} moving_obstacles;

typedef struct view {
    const cas_world *world;
    const cas_agent_def *def;
    cas_sweep_fan_fn *kernel;
    bool hosted;
    place origin;
    float reach;              // From the origin.
    float nearest;            // From the origin to any collider, moving or not, up to `reach`.
    int32_t casts;            // Requests to the host so far.
    int32_t probes;           // Looks at the ground so far.
    moving_obstacles *moving; // If not null, it receives the moving bodies that the host's casts hit.
    int32_t count; // Of colliders that stand within reach. If they do not all fit, each sweep asks the world again.
    footprint standing[VIEW_CAPACITY];
} view;

// A collider that creeps is an obstacle to plan round, and only a faster one is left to pass by.
static inline bool stands(const cas_agent_def *def, vec2 velocity) {
    float creep = 0.1f * def->max_speed;
    return v2_dot(velocity, velocity) <= creep * creep;
}

// Makes a sweep that is not the guard's own at least as strict as that.
static inline void plan_leaving(const cas_agent_def *def, fan *sweep) {
    if ((def->flags & CAS_AGENT_HOST_MOVES) && sweep->leaving < HOST_LEAVING) {
        sweep->leaving = HOST_PLANNED_LEAVING;
    }
}

typedef struct band {
    float bottom;
    float top;
} band;

// The heights at which an agent with its feet at this one is stopped by what it meets.
static inline band cas_view_band(const cas_agent_def *def, float feet) {
    float lift = def->step_height;
    if (def->flags & CAS_AGENT_FOLLOW_GROUND) {
        // On a slope the ground under the rim is higher than under the centre, and must not count as a wall.
        lift = minf(maxf(lift, RIM_REACH * (def->radius + def->margin) * steepest_slope(def)), 0.9f * def->height);
    }
    return (band){feet + lift, feet + def->height};
}

static inline band band_at_origin(const view *sight) {
    return cas_view_band(sight->def, sight->origin.height);
}

// moving_obstacles.c

void cas_moving_obstacles_add(moving_obstacles *moving, const footprint *shape, float distance);

// view.c

// Prepares for sweeps from `origin`, whose discs stay within `reach` of it.
void cas_view_open(view *sight, const cas_world *world, const cas_agent_def *def, place origin, float reach);

// Shortens each ray of a fan from any origin, in a level sweep between two heights.
void cas_view_sweep_band(view *sight, fan *sweep, band heights);

// The distance from any point to the nearest collider that stands, up to `reach`, and the way to leave it.
float cas_view_distance(const view *sight, vec2 point, float reach, vec2 *normal);

// Adds the colliders that move and can come within reach in so many seconds.
void cas_view_find_movers(const view *sight, float seconds, moving_obstacles *moving);

// view_sweep.c

// Shortens each ray of a fan to what the agent can drive.
void cas_view_sweep(view *sight, fan *sweep);

// Of up to FAN_WIDTH points, the last that the agent can drive straight to with a disc of this radius, or -1. It need
// only come within `slack` of the last one.
int32_t cas_view_last_visible(view *sight, const place *points, int32_t count, float radius, float slack);

// host_casts.c

void cas_host_sweep(view *sight, fan *sweep, band heights);

// Whether the host says that the agent is inside something. `way_out` is zero if it does not know which way.
bool cas_host_overlaps(view *sight, vec2 *way_out);

// The nearer of `hit` and what the host finds below a point.
cas_hit cas_host_probe(view *sight, cas_vec3 origin, float depth, cas_hit hit);

// ground.c

void cas_ground_sweep(view *sight, fan *sweep);

// The height of the ground below a place, or else above it. If there is none, the place's own.
float cas_ground_near(view *sight, place where);

// The height of the ground at a point that is `run` away from the origin, or the origin's if there is none in reach.
// It may move the view there.
float cas_ground_height(view *sight, vec2 point, float run);

#endif
