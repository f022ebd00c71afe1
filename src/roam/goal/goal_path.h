// The path that an agent follows to its target, and its request for the next one.
#ifndef CAS_ROAM_GOAL_PATH_H
#define CAS_ROAM_GOAL_PATH_H

#include "nav/body_size.h"

enum { MAX_CORNERS = 8 };

typedef enum path_kind {
    PATH_COMPLETE, // The target is in sight of the last corner, or there are no corners.
    PATH_PARTIAL,  // Another search must go on from near the last corner.
    PATH_BLOCKED   // The last corner is as near as the agent can get.
} path_kind;

// The searches that are tried in turn.
typedef enum attempt {
    ATTEMPT_NONE,
    ATTEMPT_QUICK, // In a small pool, so that easy searches never wait for hard ones.
    ATTEMPT_DEEP,
    ATTEMPT_FINE,
    ATTEMPT_FINEST
} attempt;

// From `pause` on there are only floats.
typedef struct path_state {
    uint8_t attempt; // The search that it waits for. Every step reads it.
    uint8_t ticket;  // Changes when a search that is under way is of no more use.
    uint8_t kind;    // A path_kind.
    uint8_t corner_count;
    uint8_t next_corner;
    uint8_t spare[3];
    uint32_t revision;          // Of the world, when the path was last known to be good.
    float pause;                // Seconds until it may ask for another search. It runs on below zero.
    vec2 planned_for;           // Where the target was.
    place corners[MAX_CORNERS]; // The first is where the search began.
} path_state;

#endif
