// Tests of a vector of entries, for kernel files. Each gives a bit for every lane that passes.
#ifndef CAS_WORLD_LANES_H
#define CAS_WORLD_LANES_H

#include "geometry/lanes.h"
#include "world/kernels.h"

typedef struct lanes_box {
    lanes3 low;
    lanes3 high;
} lanes_box;

typedef struct lanes_entries {
    lanes_box core;
    vf radius;
    vf ref; // Its bits. Positive floats are in the order of their bits, so lanes can compare tags.
} lanes_entries;

static inline lanes_box lanes_box_set(const bounds *box) {
    return (lanes_box){lanes3_set(bounds_low(box)), lanes3_set(bounds_high(box))};
}

static inline vf culling_radius(lanes_entries entries) {
    return vf_mul(entries.radius, vf_set(1.0f + CULLING_SLACK));
}

// As entry_bounds().
static inline lanes_box lanes_bounds(lanes_entries entries) {
    vf radius = culling_radius(entries);
    lanes3 widening = {radius, radius, radius};
    return (lanes_box){lanes3_sub(entries.core.low, widening), lanes3_add(entries.core.high, widening)};
}

// On each axis, how far two boxes are apart. It is negative where they overlap.
static inline lanes3 gaps_between(lanes_box a, lanes_box b) {
    lanes3 below = lanes3_sub(a.low, b.high);
    lanes3 above = lanes3_sub(b.low, a.high);
    return (lanes3){vf_max(below.x, above.x), vf_max(below.y, above.y), vf_max(below.z, above.z)};
}

static inline uint32_t boxes_touch(lanes_box a, lanes_box b) {
    lanes3 gap = gaps_between(a, b);
    return vmask_bits(vf_less_equal(vf_max(vf_max(gap.x, gap.y), gap.z), vf_set(0.0f)));
}

static inline vf spread_ref(uint32_t ref) {
    return vf_set(float_of_bits(ref));
}

// The lanes whose shapes are of a kind up to this one. Vacant lanes count as AABBs.
static inline vmask refs_up_to(vf refs, int32_t kind) {
    return vf_less(refs, spread_ref(make_ref(0, (uint32_t)kind + 1)));
}

#endif
