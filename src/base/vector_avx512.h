// The vector layer in AVX-512. base/vector.h says what each operation means.
#ifndef CAS_BASE_VECTOR_AVX512_H
#define CAS_BASE_VECTOR_AVX512_H

#include <immintrin.h>
#include <stdint.h>

#define VF_WIDTH 16

typedef __m512 vf;
typedef __mmask16 vmask;

typedef struct vf_quad {
    vf at[4];
} vf_quad;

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

static inline vf vf_truncate(vf a) {
    return _mm512_cvtepi32_ps(_mm512_cvttps_epi32(a));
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

static inline vf load_fourths(const char *first, size_t stride) {
    vf a = _mm512_broadcast_f32x4(_mm_loadu_ps((const void *)first));
    a = _mm512_insertf32x4(a, _mm_loadu_ps((const void *)(first + 4 * stride)), 1);
    a = _mm512_insertf32x4(a, _mm_loadu_ps((const void *)(first + 8 * stride)), 2);
    return _mm512_insertf32x4(a, _mm_loadu_ps((const void *)(first + 12 * stride)), 3);
}

static inline void store_fourths(char *first, size_t stride, vf a) {
    _mm_storeu_ps((void *)first, _mm512_castps512_ps128(a));
    _mm_storeu_ps((void *)(first + 4 * stride), _mm512_extractf32x4_ps(a, 1));
    _mm_storeu_ps((void *)(first + 8 * stride), _mm512_extractf32x4_ps(a, 2));
    _mm_storeu_ps((void *)(first + 12 * stride), _mm512_extractf32x4_ps(a, 3));
}

static inline vf_quad transpose_quads(vf_quad rows) {
    vf first_low = _mm512_unpacklo_ps(rows.at[0], rows.at[1]);
    vf first_high = _mm512_unpackhi_ps(rows.at[0], rows.at[1]);
    vf second_low = _mm512_unpacklo_ps(rows.at[2], rows.at[3]);
    vf second_high = _mm512_unpackhi_ps(rows.at[2], rows.at[3]);
    return (vf_quad){{_mm512_shuffle_ps(first_low, second_low, 0x44), _mm512_shuffle_ps(first_low, second_low, 0xee),
                      _mm512_shuffle_ps(first_high, second_high, 0x44),
                      _mm512_shuffle_ps(first_high, second_high, 0xee)}};
}

#endif
