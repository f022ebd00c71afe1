// What a crowd remembers of sharing its planners among its agents.
#ifndef CAS_ROAM_PATH_SERVICE_H
#define CAS_ROAM_PATH_SERVICE_H

#include "nav/navigator.h"

// So many sizes of body get tiles of their own. Later ones are rounded up, so that a crowd in which no two agents are
// alike still shares its tiles.
enum { EXACT_SIZES = 8 };

// One planner's queue. It takes agents in turn, and after each those who are bound for the same place.
typedef struct service_queue {
    int32_t agent; // The index of the one that the planner works for, unless it is idle.
    uint32_t generation;
    uint32_t ticket;
    uint32_t rounded; // 1 if that is planned for a larger body.
    int32_t turn;
    int32_t group_turn;
    uint32_t group_mark; // The waiting mark of the last to be taken in turn, or 0.
    place target;        // That agent's, when it was taken.
} service_queue;

typedef struct path_service {
    nav_budget debt; // Work goes in pieces, and what the last piece overspends is taken from the next step.
    service_queue queues[MAX_PLANNERS];
    uint32_t first; // The planner that goes first.
    float epoch_seconds;
    int32_t size_count;
    uint32_t collected; // The step in which corners were last freed.
    body_class sizes[EXACT_SIZES];
} path_service;

#endif
