// Where an upright line touches a shape as it moves along a straight way.
#ifndef CAS_GEOMETRY_UPRIGHT_SPAN_H
#define CAS_GEOMETRY_UPRIGHT_SPAN_H

#include "geometry/shape.h"

typedef struct upright_sweep {
    cas_vec3 from; // The middle of the line.
    cas_vec3 to;
    cas_vec3 up; // Of unit length.
    float half_height;
    float rim; // It counts as touching from about this far to the side.
} upright_sweep;

// Shares of the way, within 0 and 1. There are none if `leave` is the smaller.
typedef struct span {
    float enter;
    float leave;
} span;

span cas_upright_span(const cas_shape *shape, const upright_sweep *sweep);

#endif
