// Ground following. A sweep becomes a march in short strides: each probes the ground under the front of the disc, and
// then sweeps level above it. Where there is no ground to walk on, the lane ends as it would at a wall.
#include "roam/view.h"

#define STRIDE 1.0f     // In radii.
#define MAX_STRIDES 160 // Bounds the work. Whatever lies farther counts as a wall.
#define TOE 0.7f        // The two probes are this many radii ahead of the centre, and to either side.

typedef struct footing {
    float height;
    float slope; // Rise over run.
    bool found;
} footing;

// The ground at a point, if the agent can get there from a footing `run` away.
static footing probe(view *sight, vec2 point, footing from, float run) {
    const cas_agent_def *def = sight->def;
    int32_t axes = cas_world_axes(sight->world);
    vec2 steepest = cas_direction_of(def->max_slope);
    float climb = run * steepest.y / steepest.x;
    float top = from.height + minf(def->step_height + climb, def->height) + SKIN * def->radius;
    cas_ray ray = {axes_point(axes, point, top), axes_point(axes, (vec2){0.0f, 0.0f}, -1.0f),
                   top - from.height + def->max_drop + climb + SKIN * def->radius, 0.0f};
    cas_world_hit below = {0};
    (void)cas_world_cast(sight->world, &ray, &(cas_filter){.mask = def->collider_mask}, &below);
    cas_hit hit = sight->hosted ? cas_host_probe(sight, ray.origin, ray.max_distance, below.hit) : below.hit;
    sight->probes++;

    float up = axes_height(axes, hit.normal);
    if (hit.kind != CAS_HIT_SURFACE || !(up > CAS_TINY)) {
        return (footing){from.height, from.slope, false};
    }
    footing there = {flush_tiny(top - hit.distance), v2_length(axes_ground(axes, hit.normal)) / up, true};
    float sloping = run * maxf(there.slope, from.slope) + SKIN * def->radius;
    there.found = there.slope * steepest.x <= steepest.y && there.height - from.height <= def->step_height + sloping &&
                  from.height - there.height <= def->max_drop + sloping;
    return there;
}

static footing take_stride(view *sight, vec2 center, vec2 direction, footing from, float length) {
    float toe = TOE * sight->def->radius + sight->def->margin;
    vec2 front = v2_step(center, direction, toe);
    float run = length + 2.0f * toe;
    footing left = probe(sight, v2_step(front, v2_left(direction), toe), from, run);
    if (!left.found) {
        return left;
    }
    footing right = probe(sight, v2_step(front, v2_left(direction), -toe), from, run);
    return (footing){0.5f * (left.height + right.height), maxf(left.slope, right.slope), right.found};
}

static void march(view *sight, fan *sweep, int32_t lane, footing ground) {
    vec2 direction = fan_direction(sweep, lane);
    float wanted = sweep->free[lane];
    float gone = 0.0f;
    sweep->height[lane] = ground.height;
    for (int32_t stride = 0; stride < MAX_STRIDES && gone < wanted; stride++) {
        float end = minf(gone + STRIDE * sight->def->radius, wanted);
        footing next = take_stride(sight, v2_step(sweep->origin, direction, end), direction, ground, end - gone);
        if (!next.found) {
            break;
        }
        fan level;
        fan_begin(&level, 1, v2_step(sweep->origin, direction, gone), sweep->radius);
        level.leaving = sweep->leaving;
        fan_set(&level, 0, direction, end - gone);
        cas_view_sweep_band(sight, &level, cas_view_band(sight->def, ground.height, next.height));
        if (level.free[0] < end - gone) {
            gone += level.free[0];
            break;
        }
        sweep->height[lane] = gone < sweep->mark ? next.height : sweep->height[lane];
        ground = next;
        gone = end;
    }
    sweep->free[lane] = gone;
}

void cas_ground_sweep(view *sight, fan *sweep) {
    footing start = {sight->origin.height, 0.0f, true};
    footing measured = probe(sight, sweep->origin, start, 2.0f * sight->def->radius);
    for (int32_t lane = 0; lane < sweep->count; lane++) {
        march(sight, sweep, lane, measured.found ? measured : start);
    }
}

float cas_ground_height(view *sight, vec2 point, float run) {
    footing from = {sight->origin.height, 0.0f, true};
    footing there = probe(sight, point, from, run);
    if (!there.found) {
        // An agent that was put down a little above or below the ground settles on it.
        there = probe(sight, point, (footing){from.height, 1.0f, true}, run + sight->def->height);
    }
    return there.found ? there.height : from.height;
}
