// Picks the neighbours that an agent takes into account in a decision.
#include "roam/neighbors/neighbors.h"

#define LOOK_AHEAD 0.78f // Neighbours are looked for in a circle whose centre is this many sensor ranges ahead,
#define LOOK_WIDE 1.05f  // and whose radius is this many.

void cas_find_neighbors(const neighbor_grid *grid, int32_t simd, const agent_body *me, vec2 heading, float range,
                        neighbor_list *found, moving_obstacles *moving) {
    int32_t count;
    do { // In a crush, only the nearest matter.
        vec2 center = v2_step(me->at, heading, LOOK_AHEAD * range);
        count = CAS_PICK_KERNEL(cas_grid_find, simd)(grid, center, LOOK_WIDE * range, found->bodies);
        range *= 0.7f;
    } while (count > MAX_NEIGHBORS && range > me->radius);

    found->count = 0;
    for (int32_t i = 0; i < mini(count, MAX_NEIGHBORS); i++) {
        const agent_body *other = found->bodies[i];
        found->bodies[found->count] = other;
        found->count += avoids(me, other);
        if (!(other->avoid_mask & me->groups) && avoids(me, other)) {
            footprint shape = disc_footprint(other->at, other->radius, other->velocity);
            cas_moving_obstacles_add(moving, &shape, v2_distance(other->at, me->at) - other->radius);
        }
    }
}
