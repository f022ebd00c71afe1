// What stands in one rectangle, for a body on the flat. Planning sweeps many legs past the same few obstacles, and this
// spares each of those sweeps its own search of the world.
#ifndef CAS_NAV_FOCUS_H
#define CAS_NAV_FOCUS_H

#include "nav/footprint_set.h"
#include "nav/view.h"

typedef struct focus {
    ground_rectangle bounds;
    cas_sweep_ray_fn *kernel;
    footprint_set obstacles;
} focus;

// Takes in what a view's body meets in a rectangle, with its feet at this height.
void cas_focus_gather(focus *held, view *sight, ground_rectangle bounds, float feet);

#endif
