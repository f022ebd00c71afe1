// An agent's way over an off-mesh link: it queues, gets its turn, crosses and leaves.
//
// From its turn until it is across, it has a landing at each end: the room that it needs to get on and off. Others step
// out of those, and it begins when both are empty. They are then solid, so the guard keeps everyone out of them.
#ifndef CAS_ROAM_CROSSING_H
#define CAS_ROAM_CROSSING_H

#include "nav/body_size.h"

typedef enum link_phase {
    LINK_NONE,
    LINK_LEAVING,  // It has just come off one, and those who queue there make way.
    LINK_QUEUING,  // Behind others.
    LINK_AT_FRONT, // It is near enough to be given the turn.
    LINK_TURN,
    LINK_CROSSING
} link_phase;

// In seconds. An agent who comes off one link to the front of the next counts as having waited so long, since there may
// be no room for the one behind it.
#define CHAIN_WAIT 1e6f

// From `entry` on there are only floats.
typedef struct crossing_state {
    cas_link_id link;    // That it queues for or is on.
    cas_link_id taken;   // The last that it began.
    int32_t kind;        // A cas_link_kind.
    uint32_t left_entry; // 1 once it needs that landing no more.
    place entry;
    place exit;
    float waited;   // Seconds since it joined the queue.
    float seconds;  // Since its turn came, it began or it got off.
    float duration; // Of the crossing, or 0 if the game takes it across.
} crossing_state;

// The agent's disc, swept from an end of the link a little way along it.
typedef struct landing {
    place end;
    vec2 tip;
    vec2 outwards; // Of unit length, or zero if the link is upright.
} landing;

// crossing.c

landing cas_landing_of(const crossing_state *crossing, const cas_agent_def *def, bool at_exit);

// Seconds for the whole curve at the agent's top speed.
float cas_crossing_time(const crossing_state *crossing, const cas_agent_def *def);

// Where the agent is after a share of the crossing.
place cas_crossing_place(const crossing_state *crossing, float share);

static inline place place_within_limits(place where) {
    return (place){v2_flush(within_limits(where.at)),
                   flush_tiny(clampf(where.height, -CAS_MAX_LENGTH, CAS_MAX_LENGTH))};
}

static inline vec2 nearest_on_segment(vec2 from, vec2 to, vec2 point) {
    vec2 along = v2_sub(to, from);
    float share = v2_dot(v2_sub(point, from), along) / maxf(v2_dot(along, along), CAS_TINY);
    return v2_step(from, along, clampf(share, 0.0f, 1.0f));
}

// From the axis of a landing to a segment.
float cas_landing_distance(const landing *room, vec2 from, vec2 to);

#endif
