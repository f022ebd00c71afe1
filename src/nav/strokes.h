// Lists the strokes of a debug drawing.
#ifndef CAS_NAV_STROKES_H
#define CAS_NAV_STROKES_H

#include "nav/body_size.h"

typedef struct drawing {
    int32_t axes;
    cas_stroke *strokes;
    int32_t capacity;
    int32_t count;
} drawing;

static inline void add_stroke(drawing *out, cas_stroke_kind kind, place start, place end, float radius) {
    if (out->count < out->capacity) {
        out->strokes[out->count] = (cas_stroke){(int32_t)kind, axes_point(out->axes, start.at, start.height),
                                                axes_point(out->axes, end.at, end.height), radius};
    }
    out->count += out->count < INT32_MAX;
}

#endif
