// How areas limit an agent's speed and its swerves.
#include "roam/goal/goal.h"

#define SWERVE_RADII 1.5f // A swerve is followed this far beyond where the agent could stop.

static place place_ahead(const decision_context *context, vec2 way, float distance) {
    place here = context->motion->here;
    return (place){v2_step(here.at, way, distance), here.height};
}

float cas_speed_among_areas(const decision_context *context, vec2 way, float speed, float seconds) {
    const cas_agent_def *def = context->def;
    if (!context->areas_near) {
        return FLT_MAX;
    }
    float reach = stopping_distance(def, def->max_speed) + def->max_speed * seconds;
    return cas_area_speed_limit(context->areas, context->motion->here,
                                place_ahead(context, way, speed < 0.0f ? -reach : reach), seconds);
}

vec2 cas_course_among_areas(const decision_context *context, const goal_state *goal, const guidance *guide,
                            vec2 course) {
    if (!context->areas_near || !has_path(&goal->path) || goal->stalled >= LONG_STALL) {
        return course;
    }
    place here = context->motion->here;
    float reach = SWERVE_RADII * context->def->radius + stopping_distance(context->def, context->motion->speed);
    float by_course = cas_line_cost(context->areas, here, place_ahead(context, course, reach)).dearest;
    bool dearer =
        by_course > 1.0f &&
        by_course > cas_line_cost(context->areas, here, place_ahead(context, guide->aim.direction, reach)).dearest;
    return dearer ? guide->aim.direction : course;
}
