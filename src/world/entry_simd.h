// Tests of a vector of entries, for kernel files. Each gives a bit for every element that passes.
#ifndef CAS_WORLD_ENTRY_SIMD_H
#define CAS_WORLD_ENTRY_SIMD_H

#include "geometry/cast_simd.h"
#include "world/kernels.h"

typedef struct wide_box {
    wide3 low;
    wide3 high;
} wide_box;

typedef struct wide_entries {
    wide_box core;
    vf radius;
    vf ref; // Its bits. Positive floats are in the order of their bits, so vectors can compare tags.
} wide_entries;

static inline wide_box wide_box_set(const bounds *box) {
    return (wide_box){wide3_set(bounds_low(box)), wide3_set(bounds_high(box))};
}

static inline vf culling_radius(wide_entries entries) {
    return vf_mul(entries.radius, vf_set(1.0f + CULLING_SLACK));
}

// As entry_bounds().
static inline wide_box wide_bounds(wide_entries entries) {
    vf radius = culling_radius(entries);
    wide3 widening = {radius, radius, radius};
    return (wide_box){wide3_sub(entries.core.low, widening), wide3_add(entries.core.high, widening)};
}

// On each axis, how far two boxes are apart. It is negative where they overlap.
static inline wide3 gaps_between(wide_box a, wide_box b) {
    wide3 below = wide3_sub(a.low, b.high);
    wide3 above = wide3_sub(b.low, a.high);
    return (wide3){vf_max(below.x, above.x), vf_max(below.y, above.y), vf_max(below.z, above.z)};
}

static inline uint32_t boxes_touch(wide_box a, wide_box b) {
    wide3 gap = gaps_between(a, b);
    return vmask_bits(vf_less_equal(vf_max(vf_max(gap.x, gap.y), gap.z), vf_set(0.0f)));
}

static inline vf spread_ref(uint32_t ref) {
    return vf_set(float_of_bits(ref));
}

// The elements whose shapes are of a kind up to this one. Vacant elements count as AABBs.
static inline vmask refs_up_to(vf refs, int32_t kind) {
    return vf_less(refs, spread_ref(make_ref(0, (uint32_t)kind + 1)));
}

#endif
