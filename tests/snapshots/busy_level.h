// A level and a crowd that keep every part of pathfinding at work: a long wall to go round, a pen that nobody can enter
// or leave, a deck with a ladder down for those who follow the ground, and mud.
#ifndef CAS_TESTS_SNAPSHOTS_BUSY_LEVEL_H
#define CAS_TESTS_SNAPSHOTS_BUSY_LEVEL_H

#include "support/support.h"

// With these, searches last for many steps and some are too long for the quick planner.
enum { BUSY_SEARCH_NODES = 512, BUSY_SEARCH_BUDGET = 8 };

static inline cas_status add_busy_markup(cas_world *world) {
    cas_link_def ladder;
    cas_area_def mud;
    cas_status status = cas_link_def_init(&ladder, sizeof ladder);
    status = status == CAS_OK ? cas_area_def_init(&mud, sizeof mud) : status;
    ladder.kind = CAS_LINK_LADDER;
    ladder.flags = CAS_LINK_ONE_WAY;
    ladder.start = (cas_vec3){10.6f, 3, -3};
    ladder.end = (cas_vec3){9.4f, 0, -3};
    mud.shape = cas_shape_sphere((cas_vec3){4, 0, 26}, 1.5f);
    mud.cost = 3.0f;
    mud.speed_scale = 0.5f;
    status = status == CAS_OK ? cas_link_add(world, &ladder, NULL, NULL) : status;
    return status == CAS_OK ? cas_area_add(world, &mud, NULL, NULL) : status;
}

static inline cas_status add_busy_level(cas_world *world) {
    static const cas_vec3 boxes[][2] = {
        {{-20, -1, -20}, {20, 0, 20}},    // The ground.
        {{-45, 0, 29}, {45, 2, 30}},      // The wall.
        {{-17, 0, -17}, {-9, 2, -16.5f}}, // The pen, which lies across four tiles.
        {{-17, 0, -9.5f}, {-9, 2, -9}},   {{-17, 0, -17}, {-16.5f, 2, -9}},
        {{-9.5f, 0, -17}, {-9, 2, -9}},   {{10, 2.5f, -8}, {16, 3, -2}}, // The deck.
    };
    cas_status status = add_busy_markup(world);
    for (int32_t i = 0; status == CAS_OK && i < COUNT_OF(boxes); i++) {
        status = cas_collider_add(world, NULL, cas_shape_aabb(boxes[i][0], boxes[i][1]), NULL);
    }
    return status;
}

static inline cas_status add_busy_agents(cas_crowd *crowd) {
    static const struct {
        cas_vec3 from;
        cas_vec3 to;
        uint32_t flags;
    } errands[] = {
        {{0, 0, 25}, {0, 0, 34}, 0},
        {{-4, 0, -12}, {-13, 0, -13}, 0},
        {{-12, 0, -12}, {2, 0, -15}, 0},
        {{8, 0, -5}, {13, 3, -5}, CAS_AGENT_FOLLOW_GROUND},
        {{13, 3, -4}, {6, 0, -4}, CAS_AGENT_FOLLOW_GROUND},
    };
    cas_agent_def def;
    cas_status status = cas_agent_def_init(&def, sizeof def);
    for (int32_t i = 0; status == CAS_OK && i < COUNT_OF(errands); i++) {
        cas_agent_id id;
        def.flags = errands[i].flags;
        status = cas_agent_add(crowd, &def, (cas_pose){errands[i].from, {0, 0, 1}}, &id, NULL);
        status = status == CAS_OK ? cas_agent_set_goal(crowd, id, cas_goal_arrive(errands[i].to)) : status;
    }
    return status;
}

#endif
