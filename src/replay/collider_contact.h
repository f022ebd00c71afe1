// Whether a character's body cuts into a collider.
#ifndef CAS_REPLAY_COLLIDER_CONTACT_H
#define CAS_REPLAY_COLLIDER_CONTACT_H

#include "replay/contact_check.h"

// From a body's centre to that of its front, as seen from above.
cas_vec3 replay_half_spine(const replay_body *body, cas_vec3 up);

// Sets the body's `touches` to an obstacle, a mover or nothing.
cas_status replay_find_collider_contact(replay_contact_check *check, replay_body *body);

#endif
