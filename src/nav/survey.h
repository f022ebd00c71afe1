// The two questions that planning asks of the level: where a body can stand, and whether it can walk from one place to
// another. The answers come from the sweeps that the guard uses, so what is planned can be walked. Nothing above this
// file knows whether the geometry is in colliders or with the host.
#ifndef CAS_NAV_SURVEY_H
#define CAS_NAV_SURVEY_H

#include "nav/body_class.h"
#include "nav/focus.h"

// What planning may still do. Effort is counted, never timed, in units that take about ten nanoseconds.
typedef struct nav_budget {
    int64_t effort;
    int64_t casts;
} nav_budget;

#define UNLIMITED_BUDGET ((nav_budget){INT64_MAX, INT64_MAX})

// A disc of one storey that one path is to keep out of, unless its radius is zero. It is no obstacle to sweeps and no
// part of any tile, so it costs no tile to be built again.
typedef struct closure {
    place center;
    float radius;
} closure;

typedef struct survey {
    body_class body;
    cas_agent_def def;
    float pitch;
    closure closed;
    nav_budget *budget;
    nav_budget unlimited;
    view area;     // What stands round the part of a tile that is being built. It spares most questions to the world.
    view near;     // For all else.
    focus focused; // Walks that stay within it need neither view.
} survey;

// A place with the room that a body has there: beyond its swept disc, and up to its comfort.
typedef struct spot {
    place where;
    float room; // Negative if the body does not fit.
} spot;

// The points that lead round something that is in the way of a short walk.
enum { MAX_BEND_DEPTH = 3, MAX_BEND_POINTS = (1 << MAX_BEND_DEPTH) - 1 };

typedef struct bend {
    spot points[MAX_BEND_POINTS];
    int32_t count;
} bend;

// A spot moves by whole steps, of which there are this many to its limit.
enum { SPOT_STEPS = 127 };

static inline int32_t nearest_step(float steps) {
    return (int32_t)(clampf(steps, -SPOT_STEPS, SPOT_STEPS) + SPOT_STEPS + 0.5f) - SPOT_STEPS;
}

// survey.c

// `transients` may be null. The survey points into itself, and must not be copied.
void cas_survey_open(survey *level, level_access access, const body_class *body, uint64_t user_data,
                     const transient_source *transients, nav_budget *budget);

// The same for a body whose feet are at this height, and with no limit to its work.
void cas_survey_open_unlimited(survey *level, level_access access, const cas_agent_def *def, float feet,
                               const transient_source *transients);

// Charges what the views have done to the budget, and says whether any is left.
bool cas_survey_has_budget(survey *level);

// Makes walks quick between places in a rectangle, if the body is on the flat and the level is all in colliders.
void cas_survey_focus(survey *level, ground_rectangle area);

// Where a straight walk ends, for a disc with this much extra room. It is exactly `to` if nothing is in the way.
place cas_survey_walk(survey *level, place from, vec2 to, float room);

// Whether such a walk gets there, and on the right storey.
bool cas_survey_reaches(survey *level, place from, place to, float room);

// How far along a straight line the body comes to the survey's closure, or FLT_MAX if it does not.
float cas_survey_meet_closure(const survey *level, place from, place to);

// The place at which the body's feet would be.
place cas_survey_land(survey *level, place where);

// Whether the body can get between two places that are a pitch or two apart, straight or round a bend.
bool cas_survey_connects(survey *level, place from, place to, float room, bend *way);

// survey_spot.c

// Moves a place by up to `limit` along each axis, until it has this much room or is midway between obstacles.
spot cas_survey_find_spot(survey *level, place from, float room, float limit);

// On the ground they cost ten times as much, and the host's are rationed.
static inline bool has_cheap_sweeps(const survey *level) {
    return !level->body.grounded && !level->near.hosted;
}

static inline bool is_on_closed_storey(const survey *level, float height) {
    return !level->body.grounded || fabsf(height - level->closed.center.height) < level->body.height;
}

static inline void spend(survey *level, int32_t effort) {
    level->budget->effort -= effort;
}

#endif
