// A navigator: a map, and the planners that work on it.
#ifndef CAS_NAV_NAVIGATOR_H
#define CAS_NAV_NAVIGATOR_H

#include "base/bytes.h"
#include "nav/planner.h"

#include <cas/nav.h>

#define DEFAULT_SEARCH_NODES 32768

// A crowd's navigator has a quick planner too, so that short paths never wait for one that takes seconds.
enum { FULL_PLANNER, QUICK_PLANNER, MAX_PLANNERS };

struct cas_nav {
    nav_map map;
    planner planners[MAX_PLANNERS];
    int32_t planner_count;
    int32_t pool_corners; // The share of the pool that holds corners. Its owner may reserve more.
};

// navigator.c

// Checks the two options that size a navigator.
cas_status cas_nav_check_size(int32_t search_nodes, uint64_t nav_memory, cas_error *error);

// Makes the parts of a zeroed navigator, from checked options. It must be closed even after a failure.
cas_status cas_nav_open(cas_nav *nav, const cas_world *world, int32_t search_nodes, uint64_t nav_memory,
                        int32_t planner_count);
void cas_nav_close(cas_nav *nav);

// Forgets all searches, but not the tiles or corners.
void cas_nav_reset_planners(cas_nav *nav);

// nav_queries.c

// As cas_nav_prepare(), for a checked body and its class.
cas_status cas_nav_build_area(nav_map *map, const body_class *body, uint64_t user_data, cas_vec3 low, cas_vec3 high);

// nav_snapshot.c

void cas_nav_write(const cas_nav *nav, byte_writer *writer);

// Reads into a navigator that has just been opened. Returns false if the data is not sound.
bool cas_nav_read(cas_nav *nav, byte_reader *reader);

#endif
