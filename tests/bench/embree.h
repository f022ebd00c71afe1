// A level in Embree, as user geometry. The callbacks find the distance and an unnormalised normal, as Embree's own do.
#ifndef CAS_TESTS_BENCH_EMBREE_H
#define CAS_TESTS_BENCH_EMBREE_H

#include "levels.h"

#include <embree3/rtcore.h>

// An AABB, or a sphere about `low` if it has a radius.
typedef struct embree_shape {
    float low[3];
    float radius;
    float high[3];
    float padding;
} embree_shape;

// The caller frees them, after the scenes that use them.
embree_shape *embree_shapes(const bench_level *level);

RTCScene embree_build(RTCDevice device, embree_shape *shapes, int32_t count, enum RTCBuildQuality quality);

// The distance to the nearest hit, or the ray's own. The direction is of unit length.
float embree_cast(RTCScene scene, const cas_ray *ray);

// The same for a fan of 16 rays, as one packet.
void embree_cast_fan(RTCScene scene, const cas_fan *fan, enum RTCIntersectContextFlags flags, float *distances);

#endif
