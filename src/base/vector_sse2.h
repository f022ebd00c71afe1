// The vector layer in SSE2. base/vector.h says what each operation means.
#ifndef CAS_BASE_VECTOR_SSE2_H
#define CAS_BASE_VECTOR_SSE2_H

#include <emmintrin.h>
#include <stdint.h>

#define VF_WIDTH 4

typedef __m128 vf;
typedef __m128 vmask;

typedef struct vf_quad {
    vf at[4];
} vf_quad;

static inline vf vf_set(float value) {
    return _mm_set1_ps(value);
}

static inline vf vf_load(const float *values) {
    return _mm_loadu_ps(values);
}

static inline void vf_store(float *values, vf a) {
    _mm_storeu_ps(values, a);
}

static inline vf vf_add(vf a, vf b) {
    return _mm_add_ps(a, b);
}

static inline vf vf_sub(vf a, vf b) {
    return _mm_sub_ps(a, b);
}

static inline vf vf_mul(vf a, vf b) {
    return _mm_mul_ps(a, b);
}

static inline vf vf_div(vf a, vf b) {
    return _mm_div_ps(a, b);
}

static inline vf vf_sqrt(vf a) {
    return _mm_sqrt_ps(a);
}

static inline vf vf_abs(vf a) {
    return _mm_andnot_ps(_mm_set1_ps(-0.0f), a);
}

static inline vf vf_truncate(vf a) {
    return _mm_cvtepi32_ps(_mm_cvttps_epi32(a));
}

static inline vf vf_min(vf a, vf b) {
    return _mm_min_ps(a, b);
}

static inline vf vf_max(vf a, vf b) {
    return _mm_max_ps(a, b);
}

static inline vmask vf_less(vf a, vf b) {
    return _mm_cmplt_ps(a, b);
}

static inline vmask vf_less_equal(vf a, vf b) {
    return _mm_cmple_ps(a, b);
}

static inline vf vf_select(vmask mask, vf a, vf b) {
    return _mm_or_ps(_mm_and_ps(mask, a), _mm_andnot_ps(mask, b));
}

static inline vmask vmask_and(vmask a, vmask b) {
    return _mm_and_ps(a, b);
}

static inline vmask vmask_or(vmask a, vmask b) {
    return _mm_or_ps(a, b);
}

static inline uint32_t vmask_bits(vmask mask) {
    return (uint32_t)_mm_movemask_ps(mask);
}

static inline vf load_fourths(const char *first, size_t stride) {
    (void)stride;
    return _mm_loadu_ps((const void *)first);
}

static inline void store_fourths(char *first, size_t stride, vf a) {
    (void)stride;
    _mm_storeu_ps((void *)first, a);
}

static inline vf_quad transpose_quads(vf_quad rows) {
    vf first_low = _mm_unpacklo_ps(rows.at[0], rows.at[1]);
    vf first_high = _mm_unpackhi_ps(rows.at[0], rows.at[1]);
    vf second_low = _mm_unpacklo_ps(rows.at[2], rows.at[3]);
    vf second_high = _mm_unpackhi_ps(rows.at[2], rows.at[3]);
    return (vf_quad){{_mm_shuffle_ps(first_low, second_low, 0x44), _mm_shuffle_ps(first_low, second_low, 0xee),
                      _mm_shuffle_ps(first_high, second_high, 0x44), _mm_shuffle_ps(first_high, second_high, 0xee)}};
}

#endif
