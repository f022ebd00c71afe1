// The height at which a body stands.
#ifndef CAS_NAV_GROUND_SUPPORT_H
#define CAS_NAV_GROUND_SUPPORT_H

#include "nav/view.h"

// What a body stands on.
typedef struct ground_contact {
    vec2 gradient; // Rise over run, along each axis.
    vec2 velocity;
} ground_contact;

// Takes the feet along the ground to a point. Where there is no ground in reach they keep their height. `most_run` is
// the farthest that the body could have gone in the time, which limits how quickly it rises on the host's geometry.
void cas_ground_follow(view *sight, place *feet, ground_contact *contact, vec2 to, float most_run);

// The height of the ground below a place, or else above it. If there is none, the place's own.
float cas_ground_near(view *sight, place where);

#endif
