// A scene with heights for tests of ground following, and a judge of its own that shares no geometry with libcas.
//
// Y is up. A site is made of boxes, which libcas gets in any of three forms.
#ifndef CAS_TESTS_SITE_H
#define CAS_TESTS_SITE_H

#include "nav/fan.h"

#include "yard.h"

enum { SITE_AGENTS = 64, SITE_BOXES = 256, BOX_TRIANGLES = 12 };

typedef enum site_form { AS_COLLIDERS, AS_MESH, AS_CASTS, SITE_FORMS } site_form;

typedef struct site_box {
    cas_shape shape;
    cas_vec3 corners[BOX_TRIANGLES][3];
    cas_vec3 low; // Its bounds.
    cas_vec3 high;
    cas_collider_id id; // Unless it is part of the mesh.
} site_box;

typedef struct site {
    site_form form;
    cas_world *world;
    cas_world *behind_casts; // The game's own level.
    cas_mesh *mesh;
    cas_crowd *crowd;
    int32_t box_count;
    int32_t count;
    site_box boxes[SITE_BOXES];
    cas_agent_id ids[SITE_AGENTS];
    cas_agent_def defs[SITE_AGENTS];
    cas_agent_state states[SITE_AGENTS];
    cas_vec3 drift; // The velocity of the whole site. The game carries the agents along.
    uint64_t flaws; // If not zero, the seed for a mesh with cracks, slivers, doubled triangles and mixed winding.
    float time;
    int32_t unsafe_events;

    // The judge's findings, between steps too.
    float least_gap;     // Between a body and a box, in radii.
    float least_spacing; // Between two bodies whose heights overlap, in radii.
    int32_t in_the_air;  // Times that a body had no ground under it within a step or a drop.
    float worst_drop;    // The largest fall in one step beyond what the slope explains, as a share of `max_drop`.
    float steepest;      // The largest rise or fall of the feet over the run of a step.
} site;

site *site_create(site_form form, const cas_host *host);
void site_destroy(site *scene);

void site_add_box(site *scene, cas_vec3 low, cas_vec3 high);

// A slab whose top rises from the middle of its lower edge, towards an angle from z to x.
void site_add_ramp(site *scene, cas_vec3 foot, float bearing, float pitch, float length, float width, float thickness);

// Solid steps that rise along z from the middle of the first riser's foot.
void site_add_stairs(site *scene, cas_vec3 foot, float width, float riser, float tread, int32_t steps);

// Hands the boxes over. None is added afterwards.
void site_open(site *scene);

// A ready-made vehicle that follows the ground.
cas_agent_def ground_vehicle(cas_vehicle vehicle);

// From the axis of a body to the nearest box that it could touch, in radii beyond its rim.
float site_gap(const site *scene, const cas_agent_def *def, cas_vec3 feet);

// Adds an agent that faces its goal and is to arrive there, and returns its number.
int32_t site_send(site *scene, const cas_agent_def *def, cas_vec3 start, cas_vec3 goal);

void site_step(site *scene, float seconds);

// Steps until all have arrived or the time is up. Returns how many have.
int32_t site_run(site *scene, float seconds, float step);

// Nobody has touched anything, hung in the air or dropped too far.
#define assert_sound(scene)                              \
    do {                                                 \
        assert_at_least((scene)->least_gap, -0.01f);     \
        assert_at_least((scene)->least_spacing, -0.01f); \
        assert_int_equal((scene)->in_the_air, 0);        \
        assert_at_most((scene)->worst_drop, 1.01f);      \
    } while (0)

#endif
