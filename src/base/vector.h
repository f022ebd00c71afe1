// The vector layer, for kernel files only.
//
// A `vf` holds VF_WIDTH floats: 1, 4, 8 or 16. Every operation works element by element and is exact, so a kernel that
// puts one ray, shape or neuron in each element is deterministic at any width.
//
//     vf_set, vf_load, vf_store              memory needs no alignment
//     vf_add, vf_sub, vf_mul, vf_div, vf_sqrt, vf_abs
//     vf_truncate                            towards zero, for values that fit an int32_t
//     vf_min(a, b), vf_max(a, b)             a < b ? a : b, and a > b ? a : b, so b if either is NaN
//     vf_less, vf_less_equal                 false for NaN
//     vf_select(mask, a, b)                  mask ? a : b
//     vmask_and, vmask_or, vmask_bits        bit i is element i
//     vf_load_quads, vf_store_quads          four fields of a struct in each element, from structs `stride` bytes apart
//     vf_packing_of, vf_store_packed         side by side, the elements whose bits are set; may write a whole vf
//
// A kernel that has only eight items at a time defines VF_AT_MOST_8 before it includes this file.
#ifndef CAS_BASE_VECTOR_H
#define CAS_BASE_VECTOR_H

#include "base/bits.h"
#include "base/dispatch.h"
#include "base/inlining.h"
#include "base/maths.h"

// The widest `vf`. Arrays that kernels read are padded to a multiple of it.
#define VF_MAX_WIDTH 16

#if defined(CAS_KERNEL_avx512)
#define CAS_KERNEL(name) name##_avx512
#ifdef VF_AT_MOST_8
#include "base/vector_avx2.h"
#else
#include "base/vector_avx512.h"
#endif
#elif defined(CAS_KERNEL_avx2)
#define CAS_KERNEL(name) name##_avx2
#include "base/vector_avx2.h"
#elif defined(CAS_KERNEL_sse2)
#define CAS_KERNEL(name) name##_sse2
#include "base/vector_sse2.h"
#elif defined(CAS_KERNEL_neon)
#define CAS_KERNEL(name) name##_neon
#include "base/vector_neon.h"
#elif defined(CAS_KERNEL_simd128)
#define CAS_KERNEL(name) name##_simd128
#include "base/vector_simd128.h"
#else
#define CAS_KERNEL(name) name##_scalar
#include "base/vector_scalar.h"
#endif

#define ALL_ELEMENTS ((1u << VF_WIDTH) - 1u)

// A bit for each element that is before `end`, of a vector that starts at `first`.
static inline uint32_t used_elements(int32_t first, int32_t end) {
    return (1u << mini(end - first, VF_WIDTH)) - 1u;
}

#if VF_WIDTH > 1
// A vector is blocks of four floats. Each instruction set moves every fourth struct to or from those blocks, and
// transposes four vectors block by block.
static inline vf_quad vf_load_quads(const void *first, size_t stride) {
    const char *bytes = first;
    return transpose_quads(
        (vf_quad){{load_fourths(bytes, stride), load_fourths(bytes + stride, stride),
                   load_fourths(bytes + 2 * stride, stride), load_fourths(bytes + 3 * stride, stride)}});
}

static inline void vf_store_quads(void *first, size_t stride, vf_quad quad) {
    vf_quad rows = transpose_quads(quad);
    for (size_t i = 0; i < 4; i++) {
        store_fourths((char *)first + i * stride, stride, rows.at[i]);
    }
}
#endif

#if VF_WIDTH != 8 // AVX2 has its own.
typedef struct vf_packing {
    uint32_t elements;
    int32_t count;
} vf_packing;

static inline vf_packing vf_packing_of(uint32_t elements) {
    int32_t count = 0;
    for (int32_t i = 0; i < VF_WIDTH; i++) {
        count += (int32_t)(elements >> i & 1u);
    }
    return (vf_packing){elements, count};
}

static inline void vf_store_packed(float *values, vf a, vf_packing order) {
    float all[VF_WIDTH];
    vf_store(all, a);
    for (int32_t i = 0; i < VF_WIDTH; i++) {
        *values = all[i];
        values += order.elements >> i & 1u;
    }
}
#endif

// a * b + c, rounded twice.
static inline vf vf_mul_add(vf a, vf b, vf c) {
    return vf_add(vf_mul(a, b), c);
}

// As flush_tiny().
static inline vf vf_flush(vf a) {
    return vf_select(vf_less(vf_abs(a), vf_set(CAS_TINY)), vf_set(0.0f), a);
}

static inline vf vf_clamp(vf a, vf low, vf high) {
    return vf_min(vf_max(a, low), high);
}

#endif
