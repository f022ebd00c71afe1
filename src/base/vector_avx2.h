// The vector layer in AVX2. base/vector.h says what each operation means.
#ifndef CAS_BASE_VECTOR_AVX2_H
#define CAS_BASE_VECTOR_AVX2_H

#include <immintrin.h>
#include <stdint.h>

#define VF_WIDTH 8

typedef __m256 vf;
typedef __m256 vmask;

typedef struct vf_quad {
    vf at[4];
} vf_quad;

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

static inline vf vf_truncate(vf a) {
    return _mm256_cvtepi32_ps(_mm256_cvttps_epi32(a));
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
#if defined(__GNUC__) && !defined(__clang__)
    // GCC 12 compares the mask with zero once more before the intrinsic's instruction.
    vf chosen;
    __asm__("vblendvps {%3, %2, %1, %0|%0, %1, %2, %3}" : "=x"(chosen) : "x"(b), "xm"(a), "x"(mask));
    return chosen;
#else
    return _mm256_blendv_ps(b, a, mask);
#endif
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

typedef struct vf_packing {
    __m256i sources;
    int32_t count;
} vf_packing;

static inline vf_packing vf_packing_of(uint32_t elements) {
    // For four elements, the numbers of those that are set, one in each hexadecimal digit.
    static const uint16_t digits[16] = {0x0, 0x0,  0x1,  0x10,  0x2,  0x20,  0x21,  0x210,
                                        0x3, 0x30, 0x31, 0x310, 0x32, 0x320, 0x321, 0x3210};
    uint32_t low = elements & 15u;
    uint32_t all = digits[low] | (digits[elements >> 4] + 0x4444u) << 4 * _mm_popcnt_u32(low);
    return (vf_packing){_mm256_srlv_epi32(_mm256_set1_epi32((int)all), _mm256_setr_epi32(0, 4, 8, 12, 16, 20, 24, 28)),
                        _mm_popcnt_u32(elements)};
}

static inline void vf_store_packed(float *values, vf a, vf_packing order) {
    _mm256_storeu_ps(values, _mm256_permutevar8x32_ps(a, order.sources));
}

static inline vf load_fourths(const char *first, size_t stride) {
    vf low = _mm256_castps128_ps256(_mm_loadu_ps((const void *)first));
    return _mm256_insertf128_ps(low, _mm_loadu_ps((const void *)(first + 4 * stride)), 1);
}

static inline void store_fourths(char *first, size_t stride, vf a) {
    _mm_storeu_ps((void *)first, _mm256_castps256_ps128(a));
    _mm_storeu_ps((void *)(first + 4 * stride), _mm256_extractf128_ps(a, 1));
}

static inline vf_quad transpose_quads(vf_quad rows) {
    vf first_low = _mm256_unpacklo_ps(rows.at[0], rows.at[1]);
    vf first_high = _mm256_unpackhi_ps(rows.at[0], rows.at[1]);
    vf second_low = _mm256_unpacklo_ps(rows.at[2], rows.at[3]);
    vf second_high = _mm256_unpackhi_ps(rows.at[2], rows.at[3]);
    return (vf_quad){{_mm256_shuffle_ps(first_low, second_low, 0x44), _mm256_shuffle_ps(first_low, second_low, 0xee),
                      _mm256_shuffle_ps(first_high, second_high, 0x44),
                      _mm256_shuffle_ps(first_high, second_high, 0xee)}};
}

#endif
