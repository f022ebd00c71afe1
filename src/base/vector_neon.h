// The vector layer in NEON. base/vector.h says what each operation means.
#ifndef CAS_BASE_VECTOR_NEON_H
#define CAS_BASE_VECTOR_NEON_H

#include <arm_neon.h>
#include <stddef.h>
#include <stdint.h>

#define VF_WIDTH 4

typedef float32x4_t vf;
typedef uint32x4_t vmask;

typedef struct vf_quad {
    vf at[4];
} vf_quad;

static inline vf vf_set(float value) {
    return vdupq_n_f32(value);
}

static inline vf vf_load(const float *values) {
    return vld1q_f32(values);
}

static inline void vf_store(float *values, vf a) {
    vst1q_f32(values, a);
}

static inline vf vf_add(vf a, vf b) {
    return vaddq_f32(a, b);
}

static inline vf vf_sub(vf a, vf b) {
    return vsubq_f32(a, b);
}

static inline vf vf_mul(vf a, vf b) {
    return vmulq_f32(a, b);
}

static inline vf vf_div(vf a, vf b) {
    return vdivq_f32(a, b);
}

static inline vf vf_sqrt(vf a) {
    return vsqrtq_f32(a);
}

static inline vf vf_abs(vf a) {
    return vabsq_f32(a);
}

static inline vf vf_truncate(vf a) {
    return vcvtq_f32_s32(vcvtq_s32_f32(a));
}

static inline vf vf_min(vf a, vf b) {
    return vbslq_f32(vcltq_f32(a, b), a, b);
}

static inline vf vf_max(vf a, vf b) {
    return vbslq_f32(vcgtq_f32(a, b), a, b);
}

static inline vmask vf_less(vf a, vf b) {
    return vcltq_f32(a, b);
}

static inline vmask vf_less_equal(vf a, vf b) {
    return vcleq_f32(a, b);
}

static inline vf vf_select(vmask mask, vf a, vf b) {
    return vbslq_f32(mask, a, b);
}

static inline vmask vmask_and(vmask a, vmask b) {
    return vandq_u32(a, b);
}

static inline vmask vmask_or(vmask a, vmask b) {
    return vorrq_u32(a, b);
}

static inline uint32_t vmask_bits(vmask mask) {
    static const uint32_t bits[] = {1, 2, 4, 8};
    return vaddvq_u32(vandq_u32(mask, vld1q_u32(bits)));
}

static inline vf load_fourths(const char *first, size_t stride) {
    (void)stride;
    return vreinterpretq_f32_u8(vld1q_u8((const uint8_t *)first));
}

static inline void store_fourths(char *first, size_t stride, vf a) {
    (void)stride;
    vst1q_u8((uint8_t *)first, vreinterpretq_u8_f32(a));
}

static inline vf_quad transpose_quads(vf_quad rows) {
    vf even_low = vzip1q_f32(rows.at[0], rows.at[2]);
    vf even_high = vzip2q_f32(rows.at[0], rows.at[2]);
    vf odd_low = vzip1q_f32(rows.at[1], rows.at[3]);
    vf odd_high = vzip2q_f32(rows.at[1], rows.at[3]);
    return (vf_quad){{vzip1q_f32(even_low, odd_low), vzip2q_f32(even_low, odd_low), vzip1q_f32(even_high, odd_high),
                      vzip2q_f32(even_high, odd_high)}};
}

#endif
