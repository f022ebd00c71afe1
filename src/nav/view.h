// The level as one agent sees it from one place. It hides whether the geometry is mirrored in the world or stays with
// the host, and whether the ground is flat.
#ifndef CAS_NAV_VIEW_H
#define CAS_NAV_VIEW_H

#include "nav/body_size.h"
#include "nav/outline.h"

#define RIM_REACH 1.1f // In radii: the rim, the skin, and a little room to move in.

// In heights. Ground that is no farther above or below a body is not over or under it, with some to spare.
#define NEAR_STOREY 0.6f

// In heights: on a slope, a view holds what moves this much farther up or down.
#define MOVERS_SEEN 0.5f

enum { VIEW_CAPACITY = 128, MAX_MOVING_OBSTACLES = 16 };

// The nearest bodies that move and do not yield, nearest first.
typedef struct moving_obstacles {
    footprint shapes[MAX_MOVING_OBSTACLES];
    float distances[MAX_MOVING_OBSTACLES];
    int32_t count;
} moving_obstacles;

// Obstacles that are not part of the level, but stay long enough to be planned round. `visit` works as
// cas_world_visit_footprints() does, and gives footprints that are at rest.
typedef struct transient_source {
    void (*visit)(const void *context, const footprint_query *query, footprint_fn *visit, void *visit_context);
    const void *context;
    uint64_t viewer; // Sources that give the same obstacles have the same number.
} transient_source;

// What a view has done so far. None of it depends on the world's history.
typedef struct view_work {
    int32_t visits;      // Searches of the world,
    int32_t shapes;      // and the colliders that they found.
    int32_t probes;      // Looks at the ground.
    int32_t casts;       // Requests to the host,
    int32_t moving_hits; // and those, or looks at the ground, that met something that moves.
    int32_t outlines;    // Looks at patches,
    int32_t strides;     // and the edges and nodes that those went through.
    int32_t building;    // The effort of building patches.
    int32_t missed;      // 1 if one that it wanted was not built.
} view_work;

typedef struct view {
    level_access level;
    const cas_agent_def *def;
    const transient_source *transients; // Or null.
    cas_sweep_fan_fn *kernel;
    patch_class ground; // If it follows the ground.
    bool hosted;
    bool outlined;        // `outline` holds the ground round the origin, and `standing` only what is in no patch.
    vec2 probed_velocity; // Of what the last look at the ground met.
    place origin;
    float reach;         // From the origin.
    float climb;         // It holds nothing on ground that is farther above or below the origin.
    float nearest;       // From the origin to any collider, moving or not, up to `reach`.
    float nearest_mover; // The same, to one that moves.
    float passing_speed; // What the host says is faster than this does not count.
    view_work work;
    moving_obstacles *moving; // If not null, it receives the moving bodies that the host's casts hit.
    int32_t count; // Of colliders that stand within reach. If they do not all fit, each sweep asks the world again.
    footprint standing[VIEW_CAPACITY];
    ground_outline outline;
} view;

// A collider that creeps is an obstacle to plan round, and only a faster one is left to pass by.
static inline bool stands(const cas_agent_def *def, vec2 velocity) {
    float creep = 0.1f * def->max_speed;
    return v2_dot(velocity, velocity) <= creep * creep;
}

static inline bool moves_with(vec2 drift, vec2 velocity) {
    vec2 slip = v2_sub(velocity, drift);
    return v2_dot(slip, slip) < 0.01f * v2_dot(drift, drift);
}

static inline bool view_sees_standing(const view *sight, vec2 velocity) {
    vec2 drift = sight->level.drift;
    return stands(sight->def, velocity) || stands(sight->def, v2_sub(velocity, drift)) || moves_with(drift, velocity);
}

// Makes a sweep that is not the guard's own at least as strict as that.
static inline void plan_leaving(const cas_agent_def *def, fan *sweep) {
    if ((def->flags & CAS_AGENT_HOST_MOVES) && sweep->leaving < HOST_LEAVING) {
        sweep->leaving = HOST_PLANNED_LEAVING;
    }
}

// The heights at which an agent with its feet at this one is stopped by what it meets.
static inline band cas_view_band(const cas_agent_def *def, float feet) {
    float lift = def->step_height;
    if (def->flags & CAS_AGENT_FOLLOW_GROUND) {
        // On a slope the ground under the rim is higher than under the centre, and must not count as a wall.
        lift = minf(maxf(lift, RIM_REACH * (def->radius + def->margin) * steepest_slope(def)), 0.9f * def->height);
    }
    return (band){feet + lift, feet + def->height};
}

// The same without any stairs that may be under its rim. What is in this band is surely inside the body.
static inline band rim_band(const cas_agent_def *def, float feet) {
    float lift = def->step_height;
    if (def->flags & CAS_AGENT_FOLLOW_GROUND) {
        lift = minf(lift + RIM_REACH * (def->radius + def->margin) * steepest_slope(def), 0.9f * def->height);
        return (band){feet + lift, feet + (1.0f - OVERLAP_DEPTH) * def->height};
    }
    return (band){feet + lift, feet + def->height};
}

static inline band band_at_origin(const view *sight) {
    return rim_band(sight->def, sight->origin.height);
}

// How far round the origin the ground is known to be level, and at the height of the feet.
static inline float view_level_reach(const view *sight) {
    const ground_outline *outline = &sight->outline;
    return sight->outlined && fabsf(outline->node - sight->origin.height) <= 2.0f * LEVEL_SLOPE * outline->body.cell
               ? outline->level_reach
               : 0.0f;
}

// Keeps other storeys out of a ground follower's next look, which still holds all that it can climb to in so long a
// run.
static inline void view_limit_climb(view *sight, float run) {
    const cas_agent_def *def = sight->def;
    if (def->flags & CAS_AGENT_FOLLOW_GROUND) {
        sight->climb = maxf(NEAR_STOREY * def->height, cone_slope(def, sight->ground.steepest) * run);
    }
}

static inline bool is_within_climb(const view *sight, float height) {
    return fabsf(height - sight->origin.height) <= sight->climb;
}

// Notes a collider's distance from the origin.
static inline void view_note_distance(view *sight, const footprint *shape, float distance) {
    sight->nearest = minf(sight->nearest, distance);
    if (!v2_equal(shape->velocity, (vec2){0.0f, 0.0f})) {
        sight->nearest_mover = minf(sight->nearest_mover, distance);
    }
}

// Whether it holds all that stands within reach of a point.
static inline bool view_covers(const view *sight, vec2 point, float reach) {
    return sight->count <= VIEW_CAPACITY && v2_distance(point, sight->origin.at) + reach <= sight->reach;
}

// moving_obstacles.c

void cas_moving_obstacles_add(moving_obstacles *moving, const footprint *shape, float distance);

// view.c

// Makes a view that has not looked round yet. `transients` may be null.
void cas_view_init(view *sight, level_access level, const cas_agent_def *def, const transient_source *transients);

// The same for the body of another view, to which the work of this one is added when it is done with.
void cas_view_branch(view *sight, const view *parent, const transient_source *transients);
void cas_view_join(view *parent, const view *sight);

// As cas_view_move(), but from the colliders alone, even for a body that follows the ground.
void cas_view_collect(view *sight, place origin, float reach);

// The same for a place within a wider view, which is quicker. It stops asking a host that has nothing there.
void cas_view_narrow(view *sight, const view *wider, vec2 origin, float reach);

// Shortens each ray of a fan from any origin, in a level sweep between two heights.
void cas_view_sweep_band(view *sight, fan *sweep, band heights);

// The distance from any point to the nearest collider that stands, up to `reach`, and the way to leave it.
float cas_view_distance(const view *sight, vec2 point, float reach, vec2 *normal);

// Adds the colliders that move and can come within reach in so many seconds.
void cas_view_find_movers(const view *sight, float seconds, moving_obstacles *moving);

// view_sweep.c

// Prepares for sweeps from `origin`, whose discs stay within `reach` of it.
void cas_view_move(view *sight, place origin, float reach);

// Shortens each ray of a fan to what the agent can drive.
void cas_view_sweep(view *sight, fan *sweep);

// How far a disc that touches nothing can go one way from the origin, on ground that is level under all of it. The
// view must reach so far. It is zero where that is not known from the colliders or patches alone.
float cas_view_level_room(view *sight, vec2 way, float radius, float distance);

// How steeply the ground rises over the first ray of a fan that has been swept for heights, as rise over run.
float cas_view_grade(const view *sight, const fan *sweep);

// Of up to FAN_WIDTH points, the last that the agent can drive straight to with a disc of this radius, or -1.
int32_t cas_view_last_visible(view *sight, const place *points, int32_t count, float radius);

// host_casts.c

void cas_host_sweep(view *sight, fan *sweep, band heights);

// Whether the host says that the agent is inside something. `way_out` is zero if it does not know which way.
bool cas_host_overlaps(view *sight, vec2 *way_out);

// Whether a disc of this radius at the origin touches anything of the host's.
bool cas_host_touches(view *sight, float radius);

// Feels for the host's geometry in so many directions, and adds a short wall to the view wherever it meets some.
// Returns false if the origin is inside something.
bool cas_host_feel(view *sight, int32_t count, float reach);

// The nearer of `hit` and what the host finds below a point.
cas_hit cas_host_probe(view *sight, cas_vec3 origin, float depth, cas_hit hit);

// view_ground.c

typedef enum ground_look {
    GROUND_OUTLINED,
    GROUND_ABSENT, // The patches have none there.
    GROUND_UNKNOWN // It must be felt for.
} ground_look;

// Moves the view, and fills it from the patches in an area. The last two arguments are as in an edge_query.
ground_look cas_view_outline(view *sight, place origin, ground_rectangle area, float farthest, bool all_sides);

// Whether the patches that are built show level ground at a place's own height. If so, it gives the exact height.
bool cas_ground_is_level_at(const view *sight, place *where);

// Finds a body's node in the patches that are built. Returns false if a query round it may hold more than they know of.
bool cas_ground_open_under(const view *sight, place feet, const footprint_query *query, ground_outline *outline);

void cas_ground_sweep(view *sight, fan *sweep);

// Lists the heights at which there is ground near a point, from the top down. Returns how many. Ground that must be
// felt for is looked for in a range.
int32_t cas_ground_storeys(view *sight, vec2 point, band range, float *heights, int32_t capacity);

// outline_sweep.c: for a view that is outlined as far as the fan reaches.
void cas_outline_sweep(view *sight, fan *sweep);

// ground_march.c

// What a ray from `top` meets, among colliders and with the host. `flags` are cas_cast_flags.
cas_hit cas_ground_look_down(view *sight, vec2 point, float top, float depth, uint32_t flags);

void cas_ground_march(view *sight, fan *sweep, float feet);

int32_t cas_ground_probe_storeys(view *sight, vec2 point, band range, float *heights, int32_t capacity);

// Whether the ground falls away at a point near the origin.
bool cas_ground_is_ledge(view *sight, vec2 point);

// Whether the body can walk to a point from a place near it, whose ground has that gradient. If so, it gives the height
// and gradient there.
bool cas_ground_probe(view *sight, place from, place *to, vec2 *gradient);

#endif
