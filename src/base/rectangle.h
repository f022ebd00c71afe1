// Rectangles along the axes of the ground plane.
#ifndef CAS_BASE_RECTANGLE_H
#define CAS_BASE_RECTANGLE_H

#include "base/maths.h"

typedef struct ground_rectangle {
    vec2 low;
    vec2 high;
} ground_rectangle;

static inline ground_rectangle empty_rectangle(void) {
    return (ground_rectangle){{FLT_MAX, FLT_MAX}, {-FLT_MAX, -FLT_MAX}};
}

static inline ground_rectangle square_round(vec2 center, float half) {
    return (ground_rectangle){{center.x - half, center.y - half}, {center.x + half, center.y + half}};
}

static inline ground_rectangle rectangle_between(vec2 a, vec2 b) {
    return (ground_rectangle){{minf(a.x, b.x), minf(a.y, b.y)}, {maxf(a.x, b.x), maxf(a.y, b.y)}};
}

static inline ground_rectangle rectangle_grown(ground_rectangle a, float rim) {
    return (ground_rectangle){{a.low.x - rim, a.low.y - rim}, {a.high.x + rim, a.high.y + rim}};
}

static inline ground_rectangle rectangle_union(ground_rectangle a, ground_rectangle b) {
    return (ground_rectangle){{minf(a.low.x, b.low.x), minf(a.low.y, b.low.y)},
                              {maxf(a.high.x, b.high.x), maxf(a.high.y, b.high.y)}};
}

static inline bool rectangles_meet(ground_rectangle a, ground_rectangle b) {
    return (a.low.x <= b.high.x) & (a.low.y <= b.high.y) & (b.low.x <= a.high.x) & (b.low.y <= a.high.y);
}

// Zero from inside.
static inline float rectangle_distance(ground_rectangle a, vec2 point) {
    return v2_distance(point, (vec2){clampf(point.x, a.low.x, a.high.x), clampf(point.y, a.low.y, a.high.y)});
}

#endif
