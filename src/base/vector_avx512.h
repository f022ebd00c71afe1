// The vector layer in AVX-512. base/vector.h says what each operation means.
#ifndef CAS_BASE_VECTOR_AVX512_H
#define CAS_BASE_VECTOR_AVX512_H

#include <immintrin.h>
#include <stdint.h>

#define VF_WIDTH 16

typedef __m512 vf;
typedef __mmask16 vmask;

static inline vf vf_set(float value) {
    return _mm512_set1_ps(value);
}

static inline vf vf_load(const float *values) {
    return _mm512_loadu_ps(values);
}

static inline void vf_store(float *values, vf a) {
    _mm512_storeu_ps(values, a);
}

static inline vf vf_add(vf a, vf b) {
    return _mm512_add_ps(a, b);
}

static inline vf vf_sub(vf a, vf b) {
    return _mm512_sub_ps(a, b);
}

static inline vf vf_mul(vf a, vf b) {
    return _mm512_mul_ps(a, b);
}

static inline vf vf_div(vf a, vf b) {
    return _mm512_div_ps(a, b);
}

static inline vf vf_sqrt(vf a) {
    return _mm512_sqrt_ps(a);
}

static inline vf vf_abs(vf a) {
    return _mm512_abs_ps(a);
}

static inline vf vf_min(vf a, vf b) {
    return _mm512_min_ps(a, b);
}

static inline vf vf_max(vf a, vf b) {
    return _mm512_max_ps(a, b);
}

static inline vmask vf_less(vf a, vf b) {
    return _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ);
}

static inline vmask vf_less_equal(vf a, vf b) {
    return _mm512_cmp_ps_mask(a, b, _CMP_LE_OQ);
}

static inline vf vf_select(vmask mask, vf a, vf b) {
    return _mm512_mask_blend_ps(mask, b, a);
}

static inline vmask vmask_and(vmask a, vmask b) {
    return (vmask)(a & b);
}

static inline vmask vmask_or(vmask a, vmask b) {
    return (vmask)(a | b);
}

static inline uint32_t vmask_bits(vmask mask) {
    return mask;
}

#endif
