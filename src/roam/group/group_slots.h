// The slots of a group: laying them out, fitting them into the level, and sharing them out.
//
// Every slot has room for the largest member, so that any member can take any slot. Surveys are of that body.
#ifndef CAS_ROAM_GROUP_SLOTS_H
#define CAS_ROAM_GROUP_SLOTS_H

#include "base/host.h"
#include "nav/survey.h"

#include <cas/group.h>

#define ROW_SPACING 0.8660254f // Of a hexagonal lattice, in pitches.

#define MAX_GROUP_RADII 10000.0f // No longer walk is surveyed.

enum { NO_SLOT = -1 };

typedef struct slot_layout {
    place center; // The body can stand there.
    vec2 forward;
    float pitch;   // Between neighbours,
    float closest; // and the least that may be left of that when they have been moved out of walls.
    int32_t wanted;
} slot_layout;

// The slots so far, with a hash grid to find those that are near a point.
typedef struct slot_set {
    slot_layout layout;
    place *slots;
    int32_t *heads; // For each bucket, and then for each slot: the next slot in its bucket plus one, or 0.
    int32_t count;
} slot_set;

// slot_set.c

// It must be closed even after a failure.
cas_status cas_slot_set_open(slot_set *set, const cas_host *host, const slot_layout *layout);
void cas_slot_set_close(slot_set *set, const cas_host *host);

bool cas_slot_set_has_room(const slot_set *set, vec2 point);

// Adds a slot, unless that is too near to another. Returns whether it did.
bool cas_slot_set_add(slot_set *set, place where);

// The nearest of the first so many slots, or NO_SLOT if there are none.
int32_t cas_slot_set_nearest(const slot_set *set, vec2 point, int32_t among);

// ranks.c: the slots of a line or a wedge, as offsets from the centre.
void cas_lay_out_ranks(const slot_layout *layout, int32_t formation, int32_t columns, vec2 *offsets);

// These two fill an empty set, as far as there is room.

// slot_fitting.c: puts a slot at each of the offsets, or in the nearest room to it.
cas_status cas_fit_slots(survey *level, const cas_host *host, const vec2 *offsets, slot_set *set);

// blob.c
cas_status cas_flood_blob(survey *level, const cas_host *host, slot_set *set);

// slot_sharing.c

// A member or a slot.
typedef struct group_point {
    vec2 at; // From the centre: forward, and to the left.
    int32_t number;
} group_point;

// Reorders both arrays, so that each member has its slot at the same position.
void cas_share_slots(group_point *members, group_point *slots, int32_t count);

// group_center.c: the goal, or if the body cannot stand there, the nearest room that it can reach from `start`. The
// centre's room is negative if there is none.
cas_status cas_find_group_center(survey *level, const cas_crowd_def *options, const cas_agent_def *body, place start,
                                 place goal, spot *center);

#endif
