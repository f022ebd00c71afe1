// Ground following. A sweep becomes a march: the disc is swept level for a short stride, and then takes the height of
// the ground under its centre. So what rises is judged by the sweep alone, and what falls away by the probes.
#include "nav/view.h"

#define STRIDE 1.0f         // In radii.
#define FAR_RADII 500.0f    // How far above and below a place its ground is looked for.
#define MAX_STRIDES 200     // Bounds the work. Whatever lies farther counts as a wall.
#define HEADROOM 0.9f       // In heights: the next storey is looked for from this far below the last.
#define MAX_SOLID_STOREYS 4 // Nothing is looked for under a body of the host's that is so many storeys thick.

typedef struct ground_sample {
    float height;
    float slope;   // Rise over run.
    bool found;    // There is something underfoot, no deeper than the agent may drop.
    bool level;    // It is no steeper than the agent may climb.
    bool measured; // The next two are known.
    vec2 at;
    vec2 downhill; // Of unit length, or zero on the flat.
} ground_sample;

// One that is only assumed, and may slope any way.
static ground_sample assumed_ground(float height, float slope) {
    return (ground_sample){.height = height, .slope = slope, .found = true, .level = true};
}

// How much of a drop over a move is only this ground sloping. Across a ramp, none is.
static float descent(ground_sample ground, ground_sample from, vec2 point, float run) {
    return ground.slope * (from.measured ? maxf(v2_dot(ground.downhill, v2_sub(point, from.at)), 0.0f) : run);
}

// `flags` are cas_cast_flags.
static cas_hit look_down(view *sight, vec2 point, float top, float depth, uint32_t flags) {
    int32_t axes = cas_world_axes(sight->world);
    cas_ray ray = {axes_point(axes, point, top), axes_point(axes, (vec2){0.0f, 0.0f}, -1.0f), depth, 0.0f};
    cas_world_hit below = {0};
    (void)cas_world_cast(sight->world, &ray, &(cas_filter){.mask = sight->def->collider_mask, .flags = flags}, &below);
    sight->work.probes++;
    sight->work.moving_hits += below.hit.kind != CAS_HIT_NONE && cas_world_is_travelling(sight->world, below.collider);
    return sight->hosted ? cas_host_probe(sight, ray.origin, depth, below.hit) : below.hit;
}

static float slope_of(const view *sight, cas_vec3 normal) {
    int32_t axes = cas_world_axes(sight->world);
    return v2_length(axes_ground(axes, normal)) / maxf(axes_height(axes, normal), CAS_TINY);
}

// What lies under a point that is `run` away from a ground sample.
static ground_sample probe(view *sight, vec2 point, ground_sample from, float run) {
    const cas_agent_def *def = sight->def;
    float steepest = steepest_slope(def);
    float skin = skin_at(def, point);
    float top = cas_view_band(def, from.height).bottom + skin;
    cas_hit hit = look_down(sight, point, top, top - from.height + def->max_drop + run * steepest + skin, 0);
    if (hit.kind != CAS_HIT_SURFACE) {
        return (ground_sample){.height = top, .found = hit.kind == CAS_HIT_INSIDE};
    }
    float slope = slope_of(sight, hit.normal);
    ground_sample there = {flush_tiny(top - hit.distance),
                           minf(slope, steepest),
                           false,
                           slope <= steepest,
                           true,
                           point,
                           v2_unit_or(axes_ground(cas_world_axes(sight->world), hit.normal), (vec2){0.0f, 0.0f})};
    there.found = from.height - there.height <=
                  def->max_drop + maxf(descent(there, from, point, run), descent(from, from, point, run)) + skin;
    return there;
}

static bool falls_away(view *sight, vec2 point, ground_sample from, float run) {
    ground_sample there = probe(sight, point, from, run);
    return !there.found || (!there.level && there.height < from.height);
}

// Feels `margin` ahead of the centre, and as far to either side.
static bool is_at_ledge(view *sight, vec2 center, vec2 direction, ground_sample ground, float margin) {
    for (int32_t side = -1; side <= 1; side += 2) {
        vec2 point = v2_step(v2_step(center, direction, margin), v2_left(direction), (float)side * margin);
        if (falls_away(sight, point, ground, 1.5f * margin)) {
            return true;
        }
    }
    return false;
}

static void march(view *sight, fan *sweep, int32_t ray, ground_sample ground) {
    vec2 direction = fan_direction(sweep, ray);
    float wanted = sweep->free[ray];
    float gone = 0.0f;
    float margin = sweep->ledge_margin * sight->def->radius + sight->def->margin;
    bool climbs = true;
    sweep->height[ray] = ground.height;
    for (int32_t stride = 0; stride < MAX_STRIDES && gone < wanted && climbs; stride++) {
        float length = minf(STRIDE * sight->def->radius, wanted - gone);
        fan level;
        fan_begin(&level, 1, v2_step(sweep->origin, direction, gone), sweep->radius);
        level.leaving = sweep->leaving;
        fan_set(&level, 0, direction, length);
        cas_view_sweep_band(sight, &level, cas_view_band(sight->def, ground.height));

        float end = level.free[0] >= wanted - gone ? wanted : gone + level.free[0];
        vec2 center = v2_step(sweep->origin, direction, end);
        ground_sample next = probe(sight, center, ground, end - gone);
        if (!next.found || !next.level || is_at_ledge(sight, center, direction, next, margin)) {
            break;
        }
        // What stopped the disc may be the ramp that it is on, and then it can go on from higher up.
        climbs = level.free[0] >= length || next.height > ground.height + SKIN * sight->def->radius;
        sweep->height[ray] = gone < sweep->mark ? next.height : sweep->height[ray];
        ground = next;
        gone = end;
    }
    sweep->free[ray] = gone;
}

void cas_ground_sweep(view *sight, fan *sweep) {
    ground_sample start = assumed_ground(sight->origin.height, 0.0f);
    ground_sample measured = probe(sight, sweep->origin, start, sight->def->radius);
    for (int32_t ray = 0; ray < sweep->count; ray++) {
        march(sight, sweep, ray, measured.found && measured.level ? measured : start);
    }
}

float cas_ground_height(view *sight, vec2 point, float run) {
    const cas_agent_def *def = sight->def;
    ground_sample from = assumed_ground(sight->origin.height, steepest_slope(def));
    ground_sample there = probe(sight, point, from, run + def->radius);
    if (!there.found || !there.level) {
        return from.height;
    }
    if (from.height - there.height <= run * there.slope + skin_at(def, point)) {
        return there.height;
    }
    // It steps down only once its rim is clear of the edge.
    vec2 normal;
    sight->origin = (place){point, there.height};
    float radius = (1.0f - OVERLAP_DEPTH) * def->radius;
    bool caught = cas_view_distance(sight, point, radius, &normal) < radius ||
                  (sight->hosted && cas_host_overlaps(sight, &normal));
    return caught ? from.height : there.height;
}

int32_t cas_ground_storeys(view *sight, vec2 point, band range, float *heights, int32_t capacity) {
    int32_t count = 0;
    int32_t inside = 0;
    for (int32_t rays = 0;
         rays < 2 * capacity && count < capacity && inside < MAX_SOLID_STOREYS && range.top > range.bottom; rays++) {
        cas_hit hit = look_down(sight, point, range.top, range.top - range.bottom, CAS_CAST_SKIP_INSIDE);
        if (hit.kind == CAS_HIT_NONE) {
            break;
        }
        inside = hit.kind == CAS_HIT_INSIDE ? inside + 1 : 0;
        if (hit.kind == CAS_HIT_SURFACE && slope_of(sight, hit.normal) <= steepest_slope(sight->def)) {
            heights[count++] = flush_tiny(range.top - hit.distance);
        }
        range.top -= hit.distance + HEADROOM * sight->def->height;
    }
    return count;
}

bool cas_ground_is_ledge(view *sight, vec2 point) {
    return falls_away(sight, point, assumed_ground(sight->origin.height, 0.0f), v2_distance(point, sight->origin.at));
}

bool cas_ground_holds(view *sight, place *near) {
    ground_sample there =
        probe(sight, near->at, assumed_ground(sight->origin.height, 0.0f), v2_distance(near->at, sight->origin.at));
    near->height = there.found && there.level ? there.height : near->height;
    return there.found && there.level;
}

float cas_ground_near(view *sight, place where) {
    const cas_agent_def *def = sight->def;
    float far = FAR_RADII * def->radius;
    float tops[] = {where.height + 0.5f * def->height, where.height + far};
    for (size_t i = 0; i < sizeof tops / sizeof *tops; i++) {
        cas_hit hit = look_down(sight, where.at, tops[i], far, 0);
        if (hit.kind == CAS_HIT_SURFACE) {
            return flush_tiny(tops[i] - hit.distance);
        }
    }
    return where.height;
}
