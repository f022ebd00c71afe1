// Sweeps a fan at footprints, with one direction in each SIMD element, or one ray with a footprint in each.
//
// A disc against a rounded box is a ray against the box rounded by both radii. The ray is clipped to the bounds of that
// shape. If it enters them beside a face it has hit, and otherwise it can only hit the circle of that corner.
#include "nav/footprint_set.h"
#include "nav/wide_vec2.h"

#define NEARLY_TOUCHES \
    1.001f // Of squared distances. Whatever the rounding, that includes all that a fan finds in touch.

static inline void clip_to_slab(vf start, vf half, vf travel, vf *enter, vf *leave) {
    vf safe = vf_select(vf_less(vf_abs(travel), vf_set(CAS_TINY)), vf_set(CAS_TINY), travel);
    vf inverse = vf_div(vf_set(1.0f), safe);
    vf low = vf_mul(vf_sub(vf_negate(half), start), inverse);
    vf high = vf_mul(vf_sub(half, start), inverse);
    *enter = vf_max(*enter, vf_min(low, high));
    *leave = vf_min(*leave, vf_max(low, high));
}

// In the box's own frame.
ALWAYS_INLINE vf time_to_box(wide2 from, wide2 half, vf radius, wide2 travel) {
    vf enter = vf_set(0.0f);
    vf leave = vf_set(FLT_MAX);
    clip_to_slab(from.x, vf_add(half.x, radius), travel.x, &enter, &leave);
    clip_to_slab(from.y, vf_add(half.y, radius), travel.y, &enter, &leave);

    wide2 entry = {vf_mul_add(travel.x, enter, from.x), vf_mul_add(travel.y, enter, from.y)};
    wide2 corner = {vf_sub(vf_clamp(entry.x, vf_negate(half.x), half.x), from.x),
                    vf_sub(vf_clamp(entry.y, vf_negate(half.y), half.y), from.y)};
    vmask at_corner = vmask_and(vf_less(half.x, vf_abs(entry.x)), vf_less(half.y, vf_abs(entry.y)));
    vf time = vf_select(at_corner, time_to_circle(corner, vf_mul(radius, radius), travel), enter);
    return vf_select(vf_less_equal(enter, leave), time, vf_set(FLT_MAX));
}

// Beside a face this must round as the slabs do. A disc that was inside them and yet not in touch could go nowhere.
static inline bool touches(vec2 start, vec2 half, float radius) {
    if (!((fabsf(start.x) <= half.x + radius) & (fabsf(start.y) <= half.y + radius))) {
        return false;
    }
    vec2 beyond = {maxf(fabsf(start.x) - half.x, 0.0f), maxf(fabsf(start.y) - half.y, 0.0f)};
    return beyond.x == 0.0f || beyond.y == 0.0f || v2_dot(beyond, beyond) <= radius * radius;
}

ALWAYS_INLINE vf time_to_footprint(const fan *sweep, const footprint *shape, wide2 travel) {
    float radius = shape->radius + sweep->radius;
    vec2 offset = v2_sub(sweep->origin, shape->center);
    vec2 start = v2_unrotate(offset, shape->axis);
    if (touches(start, shape->half, radius)) {
        // A footprint is convex, so whatever leaves it never comes back.
        vec2 normal;
        footprint_distance(shape, sweep->origin, &normal);
        vmask leaves = vf_less(vf_set(sweep->leaving), wide2_dot(wide2_set(normal), travel));
        return vf_select(leaves, vf_set(FLT_MAX), vf_set(0.0f));
    }
    if (shape->half.x == 0.0f && shape->half.y == 0.0f) {
        return time_to_circle(wide2_set(v2_scale(offset, -1.0f)), vf_set(radius * radius), travel);
    }
    return time_to_box(wide2_set(start), wide2_set(shape->half), vf_set(radius),
                       wide2_unrotate(travel, wide2_set(shape->axis)));
}

void CAS_KERNEL(cas_sweep_fan)(fan *sweep, const footprint *footprints, int32_t count, float pace) {
    for (int32_t first = 0; first < sweep->count; first += VF_WIDTH) {
        wide2 direction = wide2_load(sweep->x + first, sweep->y + first);
        vf free = vf_load(sweep->free + first);
        for (const footprint *shape = footprints; shape < footprints + count; shape++) {
            wide2 travel = wide2_sub(direction, wide2_set(v2_scale(shape->velocity, pace)));
            free = vf_min(time_to_footprint(sweep, shape, travel), free);
        }
        vf_store(sweep->free + first, free);
    }
}

float CAS_KERNEL(cas_sweep_ray)(const footprint_set *set, vec2 origin, vec2 travel, float radius) {
    vf nearest = vf_set(FLT_MAX);
    for (int32_t first = 0; first < set->count; first += VF_WIDTH) {
        wide2 axis = wide2_load(set->axis_x + first, set->axis_y + first);
        wide2 half = wide2_load(set->half_x + first, set->half_y + first);
        vf both = vf_add(vf_load(set->radius + first), vf_set(radius));
        wide2 start = wide2_unrotate(wide2_sub(wide2_set(origin), wide2_load(set->x + first, set->y + first)), axis);
        wide2 beyond = wide2_flush((wide2){vf_max(vf_sub(vf_abs(start.x), half.x), vf_set(0.0f)),
                                           vf_max(vf_sub(vf_abs(start.y), half.y), vf_set(0.0f))});
        vf time = time_to_box(start, half, both, wide2_unrotate(wide2_set(travel), axis));
        vmask touch = vf_less_equal(wide2_dot(beyond, beyond), vf_mul(vf_set(NEARLY_TOUCHES), vf_mul(both, both)));
        nearest = vf_min(vf_select(touch, vf_set(-1.0f), time), nearest);
    }
    return least_element(nearest);
}
