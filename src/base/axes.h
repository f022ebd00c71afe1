// Between the game's axes and the ground plane that steering works in.
//
// Seen from above, the plane's y is always to the left of its x. The mapping only reorders components, so it is exact.
#ifndef CAS_BASE_AXES_H
#define CAS_BASE_AXES_H

#include "base/maths.h"

static inline vec2 axes_ground(int32_t axes, cas_vec3 point) {
    switch (axes) {
    case CAS_AXES_Y_UP_RIGHT_HANDED:
        return (vec2){point.z, point.x};
    case CAS_AXES_Y_UP_LEFT_HANDED:
        return (vec2){point.x, point.z};
    case CAS_AXES_Z_UP_RIGHT_HANDED:
        return (vec2){point.x, point.y};
    default:
        return (vec2){point.y, point.x};
    }
}

static inline float axes_height(int32_t axes, cas_vec3 point) {
    return axes <= CAS_AXES_Y_UP_LEFT_HANDED ? point.y : point.z;
}

static inline cas_vec3 axes_point(int32_t axes, vec2 ground, float height) {
    switch (axes) {
    case CAS_AXES_Y_UP_RIGHT_HANDED:
        return (cas_vec3){ground.y, height, ground.x};
    case CAS_AXES_Y_UP_LEFT_HANDED:
        return (cas_vec3){ground.x, height, ground.y};
    case CAS_AXES_Z_UP_RIGHT_HANDED:
        return (cas_vec3){ground.x, ground.y, height};
    default:
        return (cas_vec3){ground.y, ground.x, height};
    }
}

#endif
