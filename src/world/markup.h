// A level's markup as navigation sees it: its off-mesh links and its areas.
#ifndef CAS_WORLD_MARKUP_H
#define CAS_WORLD_MARKUP_H

#include "world/rectangle_tree.h"

#include <cas/area.h>
#include <cas/link.h>

#define LEAST_AREA_COST 0.25f
#define MOST_AREA_COST 100.0f

// links.c. The ends of links are numbered: twice the link's index for its start, and one more for its end.

// As cas_rectangles_next(), for the ends of links, whether those are on or off.
int32_t cas_world_next_link_end(const cas_world *world, ground_rectangle region, int32_t after);

cas_link_id cas_world_link_of_end(const cas_world *world, int32_t number);

// Null if the link is gone.
const cas_link_def *cas_world_find_link(const cas_world *world, cas_link_id id);

// Whether a link is gone, or is no longer the same to paths as it was at a revision of the world.
bool cas_world_link_has_changed(const cas_world *world, cas_link_id id, uint32_t revision);

// areas.c

bool cas_world_has_areas(const cas_world *world);

// As cas_rectangles_next(), for the indices of the areas on some layers.
int32_t cas_world_next_area(const cas_world *world, ground_rectangle region, uint32_t mask, int32_t after);

const cas_area_def *cas_world_area_at(const cas_world *world, int32_t index);
ground_rectangle cas_world_area_bounds(const cas_world *world, int32_t index);

#endif
