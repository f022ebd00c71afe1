// Sweeps a fan at other agents. They are all discs and there are many, so they are first prepared a vector at a time.
// That leaves the sweep, which has a direction in each SIMD element, with no branches and no work on single numbers.
#include "roam/neighbors/neighbor_scan.h"
#include "roam/steer/sensors.h"

#define PERSONAL_SPACE 0.03f // In radii: other agents look this much larger than they are.

// As seen from the fan's origin, and widened by its radius.
typedef struct discs {
    float x[MAX_NEIGHBORS];
    float y[MAX_NEIGHBORS];
    float drift_x[MAX_NEIGHBORS];
    float drift_y[MAX_NEIGHBORS];
    float radius_squared[MAX_NEIGHBORS];
} discs;

// Discs that the fan may already touch are left to the sweep at footprints, and shrink to nothing here.
static inline void prepare(const decision_context *context, sensor_readings *seen, int32_t first, float pace,
                           discs *all) {
    fan *sweep = &seen->traffic;
    wide_sources others = wide_bodies(seen->heeded, first, seen->heeded_count);
    wide2 center = wide2_sub(GATHER2(&others, agent_body, at), wide2_set(sweep->origin));
    vf radius = vf_add(GATHER(&others, agent_body, radius), vf_set(TOUCH_SKINS * skin_at(context->def, sweep->origin)));
    vf gap = vf_sub(vf_sub(wide2_length(center), radius), vf_set(sweep->radius));
    radius = vf_add(radius, vf_saturate(vf_mul(vf_set(0.5f), gap), vf_set(PERSONAL_SPACE * context->me->radius)));
    vf both = vf_add(radius, vf_set(sweep->radius));
    vmask touches = vf_less_equal(wide2_dot(center, center), vf_mul(both, both));

    wide2_store(all->x + first, all->y + first, center);
    wide2_store(all->drift_x + first, all->drift_y + first,
                wide2_scale(GATHER2(&others, agent_body, velocity), vf_set(pace)));
    vf_store(all->radius_squared + first, vf_select(touches, vf_set(0.0f), vf_mul(both, both)));

    float radii[VF_WIDTH];
    vf_store(radii, radius);
    for (uint32_t left = vmask_bits(touches) & used_elements(first, seen->heeded_count); left != 0; left &= left - 1u) {
        const agent_body *other = seen->heeded[first + lowest_element(left)];
        footprint shape = disc_footprint(other->at, radii[lowest_element(left)], other->velocity);
        context->sight->kernel(sweep, &shape, 1, pace);
    }
}

void CAS_KERNEL(cas_sweep_traffic)(const decision_context *context, sensor_readings *seen, float pace) {
    fan *sweep = &seen->traffic;
    int32_t count = seen->heeded_count;
    discs all;
    for (int32_t first = 0; first < count; first += VF_WIDTH) {
        prepare(context, seen, first, pace, &all);
    }
    for (int32_t first = 0; first < sweep->count; first += VF_WIDTH) {
        wide2 direction = wide2_load(sweep->x + first, sweep->y + first);
        vf free = vf_load(sweep->free + first);
        for (int32_t i = 0; i < count; i++) {
            wide2 travel = wide2_sub(direction, wide2_set((vec2){all.drift_x[i], all.drift_y[i]}));
            wide2 center = wide2_set((vec2){all.x[i], all.y[i]});
            free = vf_min(time_to_circle(center, vf_set(all.radius_squared[i]), travel), free);
        }
        vf_store(sweep->free + first, free);
    }
}
