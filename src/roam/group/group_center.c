// The place round which a group gathers.
#include "roam/group/group_slots.h"

#include <cas/nav.h>

#define STANDING_ROOM 0.1f // In radii.

// The path is planned by a navigator of its own, so that the crowd's searches go on undisturbed.
static cas_status move_to_end_of_path(const cas_world *world, const cas_crowd_def *options, const cas_agent_def *body,
                                      place start, place *goal) {
    int32_t axes = cas_world_axes(world);
    cas_nav_def def;
    CAS_TRY(cas_nav_def_init(&def, sizeof def));
    def.search_nodes = options->search_nodes;
    def.nav_memory = options->nav_memory;
    cas_nav *nav;
    CAS_TRY(cas_nav_create(world, &def, &nav, NULL));
    cas_path path;
    cas_status status = cas_nav_find_path(nav, body, axes_point(axes, start.at, start.height),
                                          axes_point(axes, goal->at, goal->height), &path, NULL, 0);
    cas_nav_destroy(nav);
    if (status == CAS_OK && path.status != CAS_PATH_PARTIAL) {
        *goal = place_of(axes, path.end);
    }
    return status;
}

cas_status cas_find_group_center(survey *level, const cas_crowd_def *options, const cas_agent_def *body, place start,
                                 place goal, spot *center) {
    *center = cas_survey_find_spot(level, cas_survey_land(level, goal), STANDING_ROOM * body->radius, 0.0f);
    if (center->room < 0.0f) {
        CAS_TRY(move_to_end_of_path(level->near.level.world, options, body, start, &goal));
        *center = cas_survey_find_spot(level, goal, STANDING_ROOM * body->radius, level->pitch);
    }
    return CAS_OK;
}
