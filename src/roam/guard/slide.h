// Sliding: moving a body that does not drive, as far as the guard's invariant allows.
#ifndef CAS_ROAM_SLIDE_H
#define CAS_ROAM_SLIDE_H

#include "roam/neighbors/neighbors.h"

typedef void body_fn(void *context, const agent_body *other);

// Visits at least the others that the slider avoids, and whose stopping spaces touch an area.
typedef struct body_source {
    void (*visit)(const void *context, ground_rectangle area, body_fn *visit, void *visit_context);
    const void *context;
} body_source;

// Nobody else may move meanwhile. If the vehicle is under way, it loses whatever speed it then has no room to brake
// from.
void cas_slide(vehicle_state *vehicle, const cas_agent_def *def, const level_facts *level, body_source others,
               vec2 offset);

#endif
