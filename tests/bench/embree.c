#include "embree.h"

#include "base/maths.h"

#include <stddef.h>
#include <string.h>

enum { PACKET = 16 };

embree_shape *embree_shapes(const bench_level *level) {
    embree_shape *shapes = bench_allocate(level->count, sizeof *shapes);
    for (int32_t i = 0; i < level->count; i++) {
        const cas_shape *shape = &level->shapes[i];
        cas_vec3 high = shape->kind == CAS_SHAPE_AABB ? shape->b : shape->a;
        shapes[i] = (embree_shape){{shape->a.x, shape->a.y, shape->a.z}, shape->radius, {high.x, high.y, high.z}, 0.0f};
    }
    return shapes;
}

static void find_bounds(const struct RTCBoundsFunctionArguments *call) {
    const embree_shape *shape = (const embree_shape *)call->geometryUserPtr + call->primID;
    float r = shape->radius;
    *call->bounds_o = (struct RTCBounds){shape->low[0] - r,  shape->low[1] - r,  shape->low[2] - r,  0.0f,
                                         shape->high[0] + r, shape->high[1] + r, shape->high[2] + r, 0.0f};
}

// A distance of infinity is a miss. Neither test has a branch, so that a packet's loop is vectorised.
typedef struct crossing {
    float distance;
    cas_vec3 normal;
} crossing;

static inline crossing cross_sphere(const embree_shape *shape, cas_vec3 origin, cas_vec3 direction) {
    cas_vec3 from = v3_sub(origin, (cas_vec3){shape->low[0], shape->low[1], shape->low[2]});
    float closest = -v3_dot(from, direction);
    float spare = closest * closest + shape->radius * shape->radius - v3_dot(from, from);
    float half = sqrtf(maxf(spare, 0.0f));
    float distance = maxf(closest - half, 0.0f);
    return (crossing){minf(spare, closest + half) >= 0.0f ? distance : INFINITY, v3_step(from, direction, distance)};
}

static inline crossing cross_box(const embree_shape *shape, cas_vec3 origin, cas_vec3 direction) {
    cas_vec3 inverse = {1.0f / direction.x, 1.0f / direction.y, 1.0f / direction.z};
    cas_vec3 low = {(shape->low[0] - origin.x) * inverse.x, (shape->low[1] - origin.y) * inverse.y,
                    (shape->low[2] - origin.z) * inverse.z};
    cas_vec3 high = {(shape->high[0] - origin.x) * inverse.x, (shape->high[1] - origin.y) * inverse.y,
                     (shape->high[2] - origin.z) * inverse.z};
    cas_vec3 near = {minf(low.x, high.x), minf(low.y, high.y), minf(low.z, high.z)};
    float enter = maxf(maxf(near.x, near.y), maxf(near.z, 0.0f));
    float leave = minf(minf(maxf(low.x, high.x), maxf(low.y, high.y)), maxf(low.z, high.z));
    cas_vec3 normal = {enter == near.x ? -direction.x : 0.0f, enter == near.y ? -direction.y : 0.0f,
                       enter == near.z ? -direction.z : 0.0f};
    return (crossing){enter <= leave ? enter : INFINITY, normal};
}

static void intersect_one(const embree_shape *shape, uint32_t index, struct RTCRayHit *query) {
    cas_vec3 origin = {query->ray.org_x, query->ray.org_y, query->ray.org_z};
    cas_vec3 direction = {query->ray.dir_x, query->ray.dir_y, query->ray.dir_z};
    crossing found =
        shape->radius > 0.0f ? cross_sphere(shape, origin, direction) : cross_box(shape, origin, direction);
    if (found.distance < query->ray.tfar) {
        query->ray.tfar = found.distance;
        query->hit =
            (struct RTCHit){.Ng_x = found.normal.x, .Ng_y = found.normal.y, .Ng_z = found.normal.z, .primID = index};
    }
}

// A packet of any width is a row of that width for each field, in the order of a single ray's fields.
#define ROW(type, field) ((type *)packet + offsetof(struct RTCRayHit, field) / sizeof(type) * width)

// A lane that Embree has switched off either misses or finds a true hit, so all are tested.
static inline __attribute__((always_inline)) void intersect_packet(embree_shape shape, bool is_sphere, uint32_t index,
                                                                   void *packet, size_t width) {
#pragma omp simd
    for (size_t i = 0; i < width; i++) {
        cas_vec3 origin = {ROW(float, ray.org_x)[i], ROW(float, ray.org_y)[i], ROW(float, ray.org_z)[i]};
        cas_vec3 direction = {ROW(float, ray.dir_x)[i], ROW(float, ray.dir_y)[i], ROW(float, ray.dir_z)[i]};
        crossing found = is_sphere ? cross_sphere(&shape, origin, direction) : cross_box(&shape, origin, direction);
        bool nearer = found.distance < ROW(float, ray.tfar)[i];
        ROW(float, ray.tfar)[i] = nearer ? found.distance : ROW(float, ray.tfar)[i];
        ROW(float, hit.Ng_x)[i] = nearer ? found.normal.x : ROW(float, hit.Ng_x)[i];
        ROW(float, hit.Ng_y)[i] = nearer ? found.normal.y : ROW(float, hit.Ng_y)[i];
        ROW(float, hit.Ng_z)[i] = nearer ? found.normal.z : ROW(float, hit.Ng_z)[i];
        ROW(uint32_t, hit.primID)[i] = nearer ? index : ROW(uint32_t, hit.primID)[i];
        ROW(uint32_t, hit.geomID)[i] = nearer ? 0 : ROW(uint32_t, hit.geomID)[i];
    }
}

static inline __attribute__((always_inline)) void intersect_shape(const struct RTCIntersectFunctionNArguments *call,
                                                                  const embree_shape *shape, size_t width) {
    if (shape->radius > 0.0f) {
        intersect_packet(*shape, true, call->primID, call->rayhit, width);
    } else {
        intersect_packet(*shape, false, call->primID, call->rayhit, width);
    }
}

// Embree splits a packet that is wider than the processor's vectors. Each width gets code of its own.
static void intersect(const struct RTCIntersectFunctionNArguments *call) {
    const embree_shape *shape = (const embree_shape *)call->geometryUserPtr + call->primID;
    if (call->N == 1) {
        intersect_one(shape, call->primID, (struct RTCRayHit *)call->rayhit);
    } else if (call->N == PACKET) {
        intersect_shape(call, shape, PACKET);
    } else if (call->N == PACKET / 2) {
        intersect_shape(call, shape, PACKET / 2);
    } else {
        intersect_shape(call, shape, call->N);
    }
}

RTCScene embree_build(RTCDevice device, embree_shape *shapes, int32_t count, enum RTCBuildQuality quality) {
    RTCScene scene = rtcNewScene(device);
    RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_USER);
    rtcSetSceneBuildQuality(scene, quality);
    rtcSetGeometryBuildQuality(geometry, quality);
    rtcSetGeometryUserPrimitiveCount(geometry, (unsigned)count);
    rtcSetGeometryUserData(geometry, shapes);
    rtcSetGeometryBoundsFunction(geometry, find_bounds, NULL);
    rtcSetGeometryIntersectFunction(geometry, intersect);
    rtcCommitGeometry(geometry);
    rtcAttachGeometry(scene, geometry);
    rtcReleaseGeometry(geometry);
    rtcCommitScene(scene);
    return scene;
}

float embree_cast(RTCScene scene, const cas_ray *ray) {
    struct RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    struct RTCRayHit query = {{ray->origin.x, ray->origin.y, ray->origin.z, 0.0f, ray->direction.x, ray->direction.y,
                               ray->direction.z, 0.0f, ray->max_distance, CAS_ALL_BITS, 0, 0},
                              {.geomID = RTC_INVALID_GEOMETRY_ID}};
    rtcIntersect1(scene, &context, &query);
    return query.ray.tfar;
}

void embree_cast_fan(RTCScene scene, const cas_fan *fan, enum RTCIntersectContextFlags flags, float *distances) {
    struct RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    context.flags = flags;
    _Alignas(64) int valid[PACKET];
    struct RTCRayHit16 packet;
    for (int32_t i = 0; i < PACKET; i++) {
        valid[i] = -1;
        packet.ray.org_x[i] = fan->origin.x;
        packet.ray.org_y[i] = fan->origin.y;
        packet.ray.org_z[i] = fan->origin.z;
        packet.ray.dir_x[i] = fan->directions[i].x;
        packet.ray.dir_y[i] = fan->directions[i].y;
        packet.ray.dir_z[i] = fan->directions[i].z;
        packet.ray.tnear[i] = 0.0f;
        packet.ray.time[i] = 0.0f;
        packet.ray.tfar[i] = fan->max_distance;
        packet.ray.mask[i] = CAS_ALL_BITS;
        packet.ray.flags[i] = 0;
        packet.hit.geomID[i] = RTC_INVALID_GEOMETRY_ID;
    }
    rtcIntersect16(valid, scene, &context, &packet);
    memcpy(distances, packet.ray.tfar, sizeof packet.ray.tfar);
}
