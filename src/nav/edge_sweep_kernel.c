// Sweeps a fan at the edges of an outline, with one edge in each SIMD element. Most fans on the ground have few rays.
//
// A disc against an edge is a ray against a capsule. It meets the side that faces it, or else the nearer end's circle.
#include "nav/outline.h"
#include "nav/wide_vec2.h"

// A vector of edges, as one disc sees them.
typedef struct wide_edges {
    wide2 axis;
    vf along;
    vf ahead;
    vf half;
    vf gap;     // From the disc to the edge's line.
    vf squared; // Of both radii together.
    vmask touches;
    wide2 nearest; // From the disc's centre to the edge,
    vf approach;   // and the most of that which a direction may have, if it is to leave an edge that the disc touches.
} wide_edges;

ALWAYS_INLINE wide_edges load_edges(const edge_set *set, int32_t first, const fan *sweep) {
    wide_edges edges = {.axis = wide2_load(set->axis_x + first, set->axis_y + first),
                        .along = vf_load(set->along + first),
                        .ahead = vf_load(set->ahead + first),
                        .half = vf_load(set->half + first)};
    vf radius = vf_add(vf_load(set->radius + first), vf_set(sweep->radius));
    edges.gap = vf_sub(edges.ahead, radius);
    edges.squared = vf_mul(radius, radius);
    edges.nearest =
        (wide2){vf_flush(vf_sub(vf_clamp(edges.along, vf_negate(edges.half), edges.half), edges.along)), edges.ahead};
    vf distance_squared = wide2_dot(edges.nearest, edges.nearest);
    edges.touches = vf_less_equal(distance_squared, edges.squared);
    edges.approach = vf_mul(vf_sqrt(distance_squared), vf_set(-sweep->leaving));
    return edges;
}

// Or FLT_MAX. It may be a little below zero. Unless `may_touch` is set, the disc touches none.
ALWAYS_INLINE vf distance_to_edges(const wide_edges *edges, vec2 direction, bool may_touch) {
    const vf zero = vf_set(0.0f);
    const vf never = vf_set(FLT_MAX);
    wide2 travel = wide2_unrotate(wide2_set(direction), edges->axis);
    vf to_side = vf_div(vf_max(edges->gap, zero), vf_max(travel.y, vf_set(CAS_TINY)));
    vf entry = vf_mul_add(travel.x, to_side, edges->along);
    wide2 end = {vf_sub(vf_clamp(entry, vf_negate(edges->half), edges->half), edges->along), edges->ahead};
    vf to_end = wide2_dot(end, travel);
    vf aside = wide2_cross(end, travel);
    vf spare = vf_sub(edges->squared, vf_mul(aside, aside));
    vf to_circle = vf_sub(to_end, vf_sqrt(vf_max(spare, zero)));
    to_circle = vf_select(vf_less(zero, vf_min(to_end, spare)), to_circle, never);
    vf distance = vf_select(vf_less_equal(vf_abs(entry), edges->half), to_side, to_circle);
    if (!may_touch) {
        return distance;
    }
    // A capsule is convex, so whatever leaves it never comes back.
    vf in_touch = vf_select(vf_less(wide2_dot(edges->nearest, travel), edges->approach), never, zero);
    return vf_select(edges->touches, in_touch, distance);
}

ALWAYS_INLINE void sweep_rays(const wide_edges *edges, const fan *sweep, bool may_touch, vf *nearest) {
    for (int32_t ray = 0; ray < sweep->count; ray++) {
        nearest[ray] = vf_min(distance_to_edges(edges, fan_direction(sweep, ray), may_touch), nearest[ray]);
    }
}

void CAS_KERNEL(cas_sweep_edges)(const edge_set *edges, fan *sweep, band heights) {
    vf nearest[FAN_CAPACITY];
    for (int32_t ray = 0; ray < sweep->count; ray++) {
        nearest[ray] = vf_set(sweep->free[ray]);
    }
    for (int32_t first = 0; first < edges->count; first += VF_WIDTH) {
        vmask counts = wide_bands_meet(edges->low + first, edges->high + first, heights);
        if (!vmask_bits(counts)) {
            continue;
        }
        wide_edges some = load_edges(edges, first, sweep);
        // Nothing meets an edge whose sizes are below zero.
        some.half = vf_select(counts, some.half, vf_set(-1.0f));
        some.squared = vf_select(counts, some.squared, vf_set(-1.0f));
        some.touches = vmask_and(counts, some.touches);
        if (vmask_bits(some.touches)) {
            sweep_rays(&some, sweep, true, nearest);
        } else {
            sweep_rays(&some, sweep, false, nearest);
        }
    }
    for (int32_t ray = 0; ray < sweep->count; ray++) {
        sweep->free[ray] = maxf(least_element(nearest[ray]), 0.0f);
    }
}

int32_t CAS_KERNEL(cas_list_edge_hits)(const edge_set *edges, const fan *sweep, int32_t ray, edge_hit *hits) {
    float distances[MAX_OUTLINE_EDGES];
    int32_t count = 0;
    // One bit for each of 64 edges, so that the loop over the hits is seldom entered and left.
    for (int32_t start = 0; start < edges->count; start += 64) {
        uint64_t met = 0;
        for (int32_t first = start; first < mini(start + 64, edges->count); first += VF_WIDTH) {
            wide_edges some = load_edges(edges, first, sweep);
            vf distance = vf_max(distance_to_edges(&some, fan_direction(sweep, ray), true), vf_set(0.0f));
            vf_store(distances + first, distance);
            met |=
                (uint64_t)(vmask_bits(vf_less(distance, vf_set(sweep->free[ray]))) & used_elements(first, edges->count))
                << (first - start);
        }
        for (; met; met &= met - 1) {
            int32_t edge = start + lowest_bit(met);
            hits[count++] = (edge_hit){edge, distances[edge]};
        }
    }
    return count;
}
