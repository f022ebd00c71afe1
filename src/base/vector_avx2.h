// The vector layer in AVX2. base/vector.h says what each operation means.
#ifndef CAS_BASE_VECTOR_AVX2_H
#define CAS_BASE_VECTOR_AVX2_H

#include <immintrin.h>
#include <stdint.h>

#define VF_WIDTH 8

typedef __m256 vf;
typedef __m256 vmask;

static inline vf vf_set(float value) {
    return _mm256_set1_ps(value);
}

static inline vf vf_load(const float *values) {
    return _mm256_loadu_ps(values);
}

static inline void vf_store(float *values, vf a) {
    _mm256_storeu_ps(values, a);
}

static inline vf vf_add(vf a, vf b) {
    return _mm256_add_ps(a, b);
}

static inline vf vf_sub(vf a, vf b) {
    return _mm256_sub_ps(a, b);
}

static inline vf vf_mul(vf a, vf b) {
    return _mm256_mul_ps(a, b);
}

static inline vf vf_div(vf a, vf b) {
    return _mm256_div_ps(a, b);
}

static inline vf vf_sqrt(vf a) {
    return _mm256_sqrt_ps(a);
}

static inline vf vf_abs(vf a) {
    return _mm256_andnot_ps(_mm256_set1_ps(-0.0f), a);
}

static inline vf vf_min(vf a, vf b) {
    return _mm256_min_ps(a, b);
}

static inline vf vf_max(vf a, vf b) {
    return _mm256_max_ps(a, b);
}

static inline vmask vf_less(vf a, vf b) {
    return _mm256_cmp_ps(a, b, _CMP_LT_OQ);
}

static inline vmask vf_less_equal(vf a, vf b) {
    return _mm256_cmp_ps(a, b, _CMP_LE_OQ);
}

static inline vf vf_select(vmask mask, vf a, vf b) {
    return _mm256_blendv_ps(b, a, mask);
}

static inline vmask vmask_and(vmask a, vmask b) {
    return _mm256_and_ps(a, b);
}

static inline vmask vmask_or(vmask a, vmask b) {
    return _mm256_or_ps(a, b);
}

static inline uint32_t vmask_bits(vmask mask) {
    return (uint32_t)_mm256_movemask_ps(mask);
}

#endif
