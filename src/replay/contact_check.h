// Looks at the characters of a crowd or a track from outside: where each is, and whether it touches anything.
//
// Contacts come from the shapes, and not from what the characters say of themselves.
#ifndef CAS_REPLAY_CONTACT_CHECK_H
#define CAS_REPLAY_CONTACT_CHECK_H

#include <cas/cas.h>

#include <stdbool.h>

#define SOLID_SHARE 0.99f // Of a body's radius and height. Grazing the rest is no contact.

// An agent or a runner: an upright cylinder, whose underside starts at the step height and rises outwards. A long
// runner is what that cylinder sweeps along its spine.
typedef struct replay_body {
    uint32_t index; // Of its id, like the next.
    uint32_t generation;
    uint64_t user_data;
    double distance; // A runner's, along the track.
    cas_vec3 position;
    cas_vec3 forward;
    float speed;           // Negative in reverse.
    cas_steering steering; // A runner has only the brake.
    float radius;
    float spine;        // From its centre to that of its front.
    int32_t move;       // A runner's cas_move_kind.
    float lift;         // Of its feet in a jump. The position includes it.
    float jump_reach;   // Zero unless it can jump.
    float least_height; // In a slide.
    float step_height;
    float height;
    float grade; // How steeply the underside rises: that of the steepest ground that it follows, or else 0.
    uint32_t collider_mask;
    bool is_on_link; // Its way may lead through colliders, as a ladder's does through the floor above.
    int32_t activity;
    int32_t cause;
    int32_t touches;                 // The cas_cause that it overlaps by more than 1% of its radius, or CAS_CAUSE_NONE.
    const struct replay_body *other; // The character that it touches, or null.
} replay_body;

// Fill in the first four fields, and leave the rest zero.
typedef struct replay_contact_check {
    const cas_world *world;
    const cas_crowd *crowd; // Either this...
    const cas_track *track; // ...or this.
    cas_vec3 up;            // +y or +z.

    replay_body *bodies; // In order of index.
    int32_t count;

    int32_t capacity;
    void *ids;                 // Of agents or runners.
    struct replay_cell *cells; // For finding pairs.
    int32_t *triangles;        // Those of a mesh that are near a body.
    size_t triangle_capacity;
} replay_contact_check;

// Brings `bodies` up to date.
cas_status replay_contact_check_update(replay_contact_check *check);

void replay_contact_check_free(replay_contact_check *check);

#endif
