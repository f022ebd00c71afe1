#include "geometry/shape.h"

cas_shape cas_shape_aabb(cas_vec3 low, cas_vec3 high) {
    return (cas_shape){.kind = CAS_SHAPE_AABB, .a = low, .b = high, .rotation.w = 1.0f};
}

cas_shape cas_shape_sphere(cas_vec3 center, float radius) {
    return (cas_shape){.kind = CAS_SHAPE_SPHERE, .a = center, .rotation.w = 1.0f, .radius = radius};
}

cas_shape cas_shape_box(cas_vec3 center, cas_vec3 half_extents, cas_quat rotation) {
    return (cas_shape){.kind = CAS_SHAPE_BOX, .a = center, .b = half_extents, .rotation = rotation};
}

cas_shape cas_shape_capsule(cas_vec3 start, cas_vec3 end, float radius) {
    return (cas_shape){.kind = CAS_SHAPE_CAPSULE, .a = start, .b = end, .rotation.w = 1.0f, .radius = radius};
}

// Denormals count as zero, as they do for a host that flushes them.
static cas_status largest_magnitude(const float *values, int32_t count, float *largest) {
    *largest = 0.0f;
    for (int32_t i = 0; i < count; i++) {
        CAS_TRY(check_range(values[i], -FLT_MAX, FLT_MAX));
        *largest = maxf(*largest, fabsf(values[i]));
    }
    return *largest >= FLT_MIN ? CAS_OK : CAS_ERROR_DIRECTION;
}

cas_status cas_check_box(const cas_shape *box) {
    CAS_TRY(check_vec3(box->a));
    CAS_TRY(check_length(box->b.x));
    CAS_TRY(check_length(box->b.y));
    CAS_TRY(check_length(box->b.z));
    float parts[] = {box->rotation.x, box->rotation.y, box->rotation.z, box->rotation.w};
    float largest;
    return largest_magnitude(parts, 4, &largest);
}

cas_status cas_rescale_direction(cas_vec3 *direction) {
    float parts[] = {direction->x, direction->y, direction->z};
    float largest;
    CAS_TRY(largest_magnitude(parts, 3, &largest));
    *direction = (cas_vec3){parts[0] / largest, parts[1] / largest, parts[2] / largest};
    return CAS_OK;
}
