// The vector layer in plain C. base/vector.h says what each operation means.
#ifndef CAS_BASE_VECTOR_SCALAR_H
#define CAS_BASE_VECTOR_SCALAR_H

#include <math.h>
#include <stdint.h>
#include <string.h>

#define VF_WIDTH 1

typedef float vf;
typedef uint32_t vmask;

typedef struct vf_quad {
    vf at[4];
} vf_quad;

static inline vf vf_set(float value) {
    return value;
}

static inline vf vf_load(const float *values) {
    return *values;
}

static inline void vf_store(float *values, vf a) {
    *values = a;
}

static inline vf vf_add(vf a, vf b) {
    return a + b;
}

static inline vf vf_sub(vf a, vf b) {
    return a - b;
}

static inline vf vf_mul(vf a, vf b) {
    return a * b;
}

static inline vf vf_div(vf a, vf b) {
    return a / b;
}

static inline vf vf_sqrt(vf a) {
    return sqrtf(a);
}

static inline vf vf_abs(vf a) {
    return fabsf(a);
}

static inline vf vf_truncate(vf a) {
    return (float)(int32_t)a;
}

static inline vf vf_min(vf a, vf b) {
    return a < b ? a : b;
}

static inline vf vf_max(vf a, vf b) {
    return a > b ? a : b;
}

static inline vmask vf_less(vf a, vf b) {
    return a < b;
}

static inline vmask vf_less_equal(vf a, vf b) {
    return a <= b;
}

static inline vf vf_select(vmask mask, vf a, vf b) {
    return mask ? a : b;
}

static inline vmask vmask_and(vmask a, vmask b) {
    return a & b;
}

static inline vmask vmask_or(vmask a, vmask b) {
    return a | b;
}

static inline uint32_t vmask_bits(vmask mask) {
    return mask;
}

static inline vf_quad vf_load_quads(const void *first, size_t stride) {
    (void)stride;
    vf_quad quad;
    memcpy(&quad, first, sizeof quad);
    return quad;
}

static inline void vf_store_quads(void *first, size_t stride, vf_quad quad) {
    (void)stride;
    memcpy(first, &quad, sizeof quad);
}

#endif
