// A brain that shies from the only way on, such as a narrow door, drives round in front of it for ever. So an agent
// that has long been getting nowhere at speed, near a wall, heads straight for its aim until its stall is forgotten.
#include "roam/recover/recover.h"

#define BRISK 0.5f     // As a share of the speed that it may drive.
#define HOPELESS 3.0f  // Times its patience.
#define NEAR_WALL 3.0f // In radii. In the open a brain may circle as it likes.

bool cas_stop_circling(const decision_context *context, recover_state *recover, const goal_state *goal,
                       const guidance *guide, float free_ahead) {
    float *seconds = &recover->timers.circling;
    if (goal->stalled == 0.0f || !has_destination(goal)) {
        *seconds = 0.0f;
        return false;
    }
    float most = HOPELESS * patience_of(context->def);
    if (context->motion->speed > BRISK * guide->top_speed && context->clearance < NEAR_WALL * context->def->radius) {
        *seconds = minf(*seconds + context->elapsed, most);
    }
    return *seconds == most && free_ahead >= minf(guide->aim.distance, context->range);
}
