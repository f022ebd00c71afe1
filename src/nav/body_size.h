// Where a body stands, and the room that it takes there. Planners and the guard must agree on these.
#ifndef CAS_NAV_BODY_SIZE_H
#define CAS_NAV_BODY_SIZE_H

#include "base/axes.h"

#include <cas/roam.h>

// Sweeps use a disc this much wider than the body, in radii, so that rounding never brings it into touch.
#define SKIN 0.02f

// A body is overlapping when it is this deep in something, in radii.
#define OVERLAP_DEPTH 0.01f

// Bounds on an agent's lengths and limits, within which no product that the pilot forms overflows or becomes denormal.
#define MIN_OPTION 1e-4f
#define MAX_OPTION 1e6f

#define MAX_SLOPE 1.2f // In radians.

// A path must end within this share of the distance at which a body has arrived.
#define ARRIVAL_SLACK 0.9f

typedef struct place {
    vec2 at;
    float height;
} place;

typedef struct band {
    float bottom;
    float top;
} band;

static inline band band_union(band first, band second) {
    return (band){minf(first.bottom, second.bottom), maxf(first.top, second.top)};
}

static inline bool bands_meet(band first, band second) {
    return (first.bottom <= second.top) & (second.bottom <= first.top);
}

static inline place place_of(int32_t axes, cas_vec3 point) {
    point = v3_flush(point);
    return (place){axes_ground(axes, point), axes_height(axes, point)};
}

static inline place place_between(place from, place to, float share) {
    return (place){v2_step(from.at, v2_sub(to.at, from.at), share), from.height + (to.height - from.height) * share};
}

static inline vec2 within_limits(vec2 point) {
    return (vec2){clampf(point.x, -CAS_MAX_LENGTH, CAS_MAX_LENGTH), clampf(point.y, -CAS_MAX_LENGTH, CAS_MAX_LENGTH)};
}

// Far from the origin floats are coarse, and the skin must cover a few of their steps.
static inline float skin_at(const cas_agent_def *def, vec2 point) {
    return SKIN * def->radius + 4.0f * FLT_EPSILON * maxf(fabsf(point.x), fabsf(point.y));
}

// The radius of the disc that is kept clear.
static inline float swept_radius(const cas_agent_def *def, vec2 point) {
    return def->radius + def->margin + skin_at(def, point);
}

// Whether two heights are on the same storey. Only those who follow the ground can change theirs, and so care.
static inline bool same_storey(const cas_agent_def *def, float first, float second) {
    return !(def->flags & CAS_AGENT_FOLLOW_GROUND) || fabsf(first - second) <= def->height;
}

// The room that a path should leave beside the swept disc, where it can. Cars need more, since they swing wide.
static inline float comfortable_room(const cas_agent_def *def) {
    return 0.5f * def->radius + 0.15f * def->min_turn_radius;
}

// As rise over run.
static inline float steepest_slope(const cas_agent_def *def) {
    vec2 direction = cas_direction_of(def->max_slope);
    return direction.y / direction.x;
}

// The same for the cone that a ground follower rests on. It reaches the step height within the body's radius.
static inline float cone_slope(const cas_agent_def *def, float steepest) {
    return maxf(steepest, def->step_height / def->radius);
}

// body_options.c: copies the caller's def, which may be null, over the defaults, and checks each field.
cas_status cas_body_def_read(cas_agent_def *own, const cas_agent_def *def, cas_error *error);

// The same for writing one out.
cas_status cas_body_def_write(cas_agent_def *def, size_t size, const cas_agent_def *own);

#endif
