// The ways through what stands still.
//
// A runner cannot reverse but can move sideways at rest, so whether there is a way does not depend on its speed. Each
// lane is cut into free stretches, and a window is where a runner can cross from one to another. A stretch that is a
// dead end has a last exit, which the runner treats as a stop line: a cost alone would let it be pushed past.
#ifndef CAS_LANE_MAZE_H
#define CAS_LANE_MAZE_H

#include "lane/view.h"

typedef struct stretch {
    span free;
    float entry;  // The first gap at which the runner can be in it, or FLT_MAX.
    float exit;   // The last gap from which there is a way on: FLT_MAX for any, and negative for none.
    int16_t hops; // The changes that this way takes,
    int16_t side; // and the side of the first.
} stretch;

typedef struct window {
    span open;
    uint8_t stretches[2]; // In the lanes to its left and right.
} window;

typedef struct maze_lane {
    int32_t stretch_count;
    int32_t window_count;
    stretch stretches[MAX_SPANS + 1];
    window windows[MAX_SPANS + 1]; // To the next lane on the right.
} maze_lane;

typedef struct maze {
    bool no_way; // Every way ends within the view. The exits then lead to a place just short of the farthest end.
    maze_lane lanes[CAS_MAX_LANES];
} maze;

// Solves a finished view with a line in each lane. The runner is in the first stretch of its own lane.
void cas_maze_solve(maze *ways, const view *seen);

#endif
