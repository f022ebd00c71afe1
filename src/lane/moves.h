// Jumps and slides.
//
// A runner books a move when it would otherwise have to brake for a hurdle, and from then on holds its speed until it
// has landed. The guard then ignores the part of the lane in which the move keeps the runner clear.
//
// A move over a hurdle goes by distance, so the one thing that must not happen is a stop in the middle of it. It is
// "firm" if the runner has the room to keep its speed. One who follows closely relies on that for its own room to land.
#ifndef CAS_LANE_MOVES_H
#define CAS_LANE_MOVES_H

#include "lane/runner_view.h"

#define SLIDE_RAMP 0.15f // Of a slide: how long the head takes to go down, and to come up.
#define MAX_HURDLES 12   // In one lane of a view. Any more count as walls.

// The share of its reach that a move has at some progress: a parabola for a jump.
static inline float move_depth(int32_t kind, float progress) {
    float rest = 1.0f - progress;
    return kind == CAS_MOVE_JUMP ? 4.0f * progress * rest : minf(minf(progress, rest) / SLIDE_RAMP, 1.0f);
}

// The share of a move, about its middle, for which it has at least some depth.
static inline float move_window(int32_t kind, float depth) {
    return kind == CAS_MOVE_JUMP ? sqrtf(1.0f - depth) : 1.0f - 2.0f * SLIDE_RAMP * depth;
}

// Gives a range the heights that a move keeps to while its depth is between two others.
static inline view_range move_range(view_range range, const runner *self, int32_t kind, float least, float most) {
    float reach = runner_move_def(self, kind)->reach;
    range.lift = kind == CAS_MOVE_JUMP ? least * reach : 0.0f;
    range.head = kind == CAS_MOVE_JUMP ? most * reach : -least * reach;
    return range;
}

// Of a move that has begun, when the runner is at some distance.
static inline float move_progress(const runner *self, double distance) {
    const runner_move *move = &self->move;
    if (!(self->marks & MARK_CLEARING)) {
        return move->progress;
    }
    double flight = maxd(move->landing - move->takeoff, (double)CAS_TINY);
    return flush_tiny((float)mind(maxd((distance - move->takeoff) / flight, 0.0), 1.0));
}

// How far a runner's feet are raised, or its head is lowered, by a move of that kind.
static inline float move_height(const runner *self, int32_t kind, double distance) {
    bool making = (self->marks & MARK_MOVING) && self->move.kind == kind;
    return making ? flush_tiny(runner_move_def(self, kind)->reach * move_depth(kind, move_progress(self, distance)))
                  : 0.0f;
}

typedef struct distances {
    double from;
    double to;
} distances;

// The distances at which a move has at least its `depth`.
static inline distances move_clearance(const runner_move *move) {
    double ramp = 0.5 * (double)(1.0f - move_window(move->kind, move->depth)) * (move->landing - move->takeoff);
    return (distances){move->takeoff + ramp, move->landing - ramp};
}

// What the route search needs of a lane's hurdles, from the farthest to the nearest.
typedef struct hurdle_list {
    int32_t count;
    float lines[MAX_HURDLES]; // As gaps.
    float ends[MAX_HURDLES];
    float costs[MAX_HURDLES];
} hurdle_list;

// hurdles.c: takes the spans that the runner can clear with a move of some kind, or of any for CAS_MOVE_NONE, out of a
// line of a finished view. It closes the seams beside them, and returns the nearest if no wall comes before it.
hurdle cas_hurdles_take(view *seen, int32_t line, int32_t kind, hurdle_list *list);

// hurdles.c: the move over the middle of a hurdle at some speed.
runner_move cas_hurdles_move(const cas_track *track, const runner *self, const hurdle *over, float lane, float speed);

// hurdles.c: whether nothing is in the way of a move where it is deep enough, nor above the rest of it.
bool cas_hurdles_move_is_clear(const cas_track *track, const runner *self, const runner_move *move, float lane);

// moves.c: marks the body as wanting a move, if one is due and clear of the world.
void cas_lane_propose_move(const cas_track *track, body *own);

// moves.c: books that move, unless another runner is in the way. Returns whether it has.
bool cas_lane_grant_move(cas_track *track, body *own);

// moves.c: books a move that the game has ordered. Returns a cas_refusal.
int32_t cas_lane_order_move(cas_track *track, body *own, int32_t kind);

// moves.c: takes a booked move through a step that ends at some distance and speed.
void cas_lane_advance_move(runner *self, double distance, float speed, float seconds);

#endif
