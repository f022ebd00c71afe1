// A ray on its way down a BVH, for the kernels of the broadphase and of meshes: which children of a node it enters, and
// in what order. A node begins with six rows of `width` floats, which are the low corners and then the high ones.
#ifndef CAS_WORLD_DESCENT_SIMD_H
#define CAS_WORLD_DESCENT_SIMD_H

#include "base/cache.h"
#include "geometry/cast_simd.h"
#include "world/entry.h"

typedef struct node_ray {
    // Moving the origin forward and back by a margin does what widening each box would.
    wide3 near_origin;
    wide3 far_origin;
    wide3 inverse;
    size_t near_rows[3]; // From the start of a node, in bytes.
    size_t far_rows[3];
} node_ray;

static inline void aim_at_nodes(node_ray *ray, cas_vec3 origin, cas_vec3 direction, cas_vec3 inverse, cas_vec3 margin,
                                size_t width) {
    cas_vec3 lead = {copysignf(margin.x, direction.x), copysignf(margin.y, direction.y),
                     copysignf(margin.z, direction.z)};
    ray->near_origin = wide3_set(v3_add(origin, lead));
    ray->far_origin = wide3_set(v3_sub(origin, lead));
    ray->inverse = wide3_set(inverse);
    const float along[] = {direction.x, direction.y, direction.z};
    for (size_t axis = 0; axis < 3; axis++) {
        size_t backward = sign_bit(along[axis]);
        ray->near_rows[axis] = (3 * backward + axis) * width * sizeof(float);
        ray->far_rows[axis] = (3 * (1 - backward) + axis) * width * sizeof(float);
    }
}

static inline wide3 load_rows(const void *node, const size_t *rows, int32_t first) {
    const char *planes = (const char *)node + (size_t)first * sizeof(float);
    return (wide3){vf_load((const void *)(planes + rows[0])), vf_load((const void *)(planes + rows[1])),
                   vf_load((const void *)(planes + rows[2]))};
}

// Gives a bit for each child that the ray enters within `limit`, and writes where.
static inline uint32_t cull_children(const node_ray *ray, const void *node, int32_t width, float limit, float *enters) {
    uint32_t elements = 0;
    for (int32_t first = 0; first < width; first += VF_WIDTH) {
        passage inside = pass_corners(wide3_sub(load_rows(node, ray->near_rows, first), ray->near_origin),
                                      wide3_sub(load_rows(node, ray->far_rows, first), ray->far_origin), ray->inverse);
        vf_store(enters + first, inside.enter);
        elements |= elements_within(inside, vf_set(limit)) << first;
    }
    return elements;
}

// A child waits on a stack as the bits of the distance at which the ray enters it, and then its ref. Such keys are in
// the order of their distances, and can be sorted without the branches that a processor cannot predict.
static inline uint64_t child_key(uint32_t ref, float enter) {
    return (uint64_t)bits_of_float(enter) << 32 | ref;
}

// Leaves the farther of two keys in a place, and returns the nearer.
ALWAYS_INLINE uint64_t leave_farther(uint64_t *place, uint64_t one, uint64_t other) {
    uint64_t nearer = one < other ? one : other;
    *place = one ^ other ^ nearer;
    return nearer;
}

// A child has up to `size` bytes, which are its ref's `index_bits` times `unit` from `start`.
typedef struct child_memory {
    const char *start;
    uint32_t index_bits;
    size_t unit;
    size_t size;
} child_memory;

// The ref of a child, whose memory this asks for.
ALWAYS_INLINE uint32_t fetch_child(child_memory memory, const uint32_t *refs, int32_t element) {
    prefetch_bytes(memory.start + (refs[element] & memory.index_bits) * memory.unit, memory.size);
    return refs[element];
}

// Returns the nearest of some children, and leaves the others waiting, with the next nearest on top.
ALWAYS_INLINE uint32_t choose_child(child_memory memory, const uint32_t *refs, uint32_t elements, const float *enters,
                                    uint64_t *waiting, int32_t *count) {
    int32_t element = lowest_element(elements);
    uint32_t first = fetch_child(memory, refs, element);
    elements &= elements - 1;
    if (!elements) {
        return first;
    }
    uint64_t nearest = child_key(first, enters[element]);
    for (int32_t siblings = *count; elements; elements &= elements - 1) {
        element = lowest_element(elements);
        uint64_t key = child_key(fetch_child(memory, refs, element), enters[element]);
        for (int32_t i = siblings; i < *count; i++) {
            key = leave_farther(&waiting[i], waiting[i], key);
        }
        nearest = leave_farther(&waiting[(*count)++], nearest, key);
    }
    return (uint32_t)nearest;
}

// Takes the next child that the ray enters within `limit` off the stack. Returns false if there is none.
ALWAYS_INLINE bool take_waiting(const uint64_t *waiting, int32_t *count, float limit, uint32_t *ref) {
    while (*count > 0) {
        uint64_t key = waiting[--*count];
        if (float_of_bits((uint32_t)(key >> 32)) <= limit) {
            *ref = (uint32_t)key;
            return true;
        }
    }
    return false;
}

#endif
