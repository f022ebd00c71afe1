// The vector arithmetic that the replay needs.
#ifndef CAS_REPLAY_VEC3_H
#define CAS_REPLAY_VEC3_H

#include <cas/cas.h>

static inline float dot(cas_vec3 a, cas_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline cas_vec3 add_scaled(cas_vec3 a, cas_vec3 b, float scale) {
    return (cas_vec3){a.x + b.x * scale, a.y + b.y * scale, a.z + b.z * scale};
}

#endif
