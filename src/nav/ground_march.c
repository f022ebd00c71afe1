// Following the ground by feeling for it, where there are no patches: on the host's geometry, on a platform that moves,
// and until they are built.
//
// A sweep becomes a march. The disc is swept level for a short stride, and then takes the height of the ground under
// its centre.
#include "nav/view.h"

#define STRIDE 1.0f         // In radii.
#define CRACK 0.1f          // In radii: where a probe finds nothing, another is made this far off.
#define WAY_BACK 0.75f      // In radii.
#define MAX_STRIDES 200     // Bounds the work. Whatever lies farther counts as a wall.
#define HEADROOM 0.9f       // In heights: the next storey is looked for from this far below the last.
#define MAX_SOLID_STOREYS 4 // Nothing is looked for under a body of the host's that is so many storeys thick.

// A rise or fall that is too much for one step is tried again in so many parts, in case it is a stair.
enum { STAIR_PARTS = 3 };

typedef struct ground_sample {
    vec2 at;
    float height;
    vec2 gradient;
    bool found; // There is ground that the body can walk to.
    bool falls; // If not, it is for want of any, or because it drops away.
} ground_sample;

static float skin_of(const view *sight) {
    return skin_at(sight->def, sight->origin.at);
}

cas_hit cas_ground_look_down(view *sight, vec2 point, float top, float depth, uint32_t flags) {
    const cas_world *world = sight->level.world;
    int32_t axes = cas_world_axes(world);
    cas_ray ray = {axes_point(axes, point, top), axes_point(axes, (vec2){0.0f, 0.0f}, -1.0f), depth, 0.0f};
    cas_world_hit below = {0};
    (void)cas_world_cast(world, &ray, &(cas_filter){.mask = sight->def->collider_mask, .flags = flags}, &below);
    sight->probed_velocity =
        below.hit.kind == CAS_HIT_NONE ? (vec2){0.0f, 0.0f} : cas_world_ground_velocity(world, below.collider);
    sight->work.probes++;
    sight->work.moving_hits += !v2_equal(sight->probed_velocity, (vec2){0.0f, 0.0f});
    return sight->hosted ? cas_host_probe(sight, ray.origin, depth, below.hit) : below.hit;
}

static vec2 gradient_of(const view *sight, cas_vec3 normal) {
    int32_t axes = cas_world_axes(sight->level.world);
    return v2_flush(v2_scale(v2_flush(axes_ground(axes, normal)), -1.0f / maxf(axes_height(axes, normal), 1e-6f)));
}

// What lies under a point, for a body that comes in one step from a sample.
static ground_sample probe(view *sight, vec2 point, ground_sample from) {
    const cas_agent_def *def = sight->def;
    vec2 offset = v2_sub(point, from.at);
    float steepest = steepest_slope(def);
    float skin = skin_of(sight);
    float sloping = v2_length(offset) * steepest + skin;
    float above = minf(def->step_height + sloping, maxf(HEADROOM * def->height, sloping));
    cas_hit hit = cas_ground_look_down(sight, point, from.height + above, above + def->max_drop + sloping, 0);
    ground_sample there = {.at = point, .height = flush_tiny(from.height + above - hit.distance)};
    if (hit.kind != CAS_HIT_SURFACE) {
        there.falls = hit.kind == CAS_HIT_NONE;
        return there;
    }
    there.gradient = gradient_of(sight, hit.normal);
    float rise = there.height - from.height;
    float before = v2_dot(from.gradient, offset);
    float after = v2_dot(there.gradient, offset);
    there.found = v2_length(there.gradient) <= steepest &&
                  rise <= def->step_height + maxf(maxf(before, after), 0.0f) + skin &&
                  rise >= minf(minf(before, after), 0.0f) - def->max_drop - skin;
    there.falls = !there.found && rise < 0.0f;
    return there;
}

// The same for a body that walks there, over stairs and cracks.
static ground_sample walk_to(view *sight, vec2 point, ground_sample from) {
    ground_sample there = probe(sight, point, from);
    if (there.found) {
        return there;
    }
    if (there.falls) {
        float crack = CRACK * sight->def->radius;
        ground_sample before = probe(sight, v2_add(point, (vec2){-crack, -0.6f * crack}), from);
        if (before.found && probe(sight, v2_add(point, (vec2){crack, 0.6f * crack}), from).found) {
            return before;
        }
    }
    ground_sample stair = from;
    for (int32_t part = 1; part <= STAIR_PARTS && stair.found; part++) {
        stair = probe(sight, v2_step(from.at, v2_sub(point, from.at), (float)part / STAIR_PARTS), stair);
    }
    return stair.found ? stair : there;
}

// The ground under the origin. Where there is none, the body is taken to stand on some that is level.
static ground_sample ground_at(view *sight, place origin) {
    ground_sample assumed = {.at = origin.at, .height = origin.height, .found = true};
    ground_sample measured = probe(sight, origin.at, assumed);
    assumed.falls = measured.falls;
    return measured.found ? measured : assumed;
}

// Feels `margin` ahead of the centre and as far to either side, and gives a bit for each side where the ground falls.
static uint32_t ledge_sides(view *sight, vec2 direction, ground_sample center, float margin) {
    uint32_t sides = 0;
    for (uint32_t left = 0; left <= 1 && margin > 0.0f; left++) {
        vec2 point = v2_step(v2_step(center.at, direction, margin), v2_left(direction), left ? margin : -margin);
        sides |= (uint32_t)walk_to(sight, point, center).falls << left;
    }
    return sides;
}

// A body that is already too near to a ledge on one side may walk along it, but for the guard's margin.
static bool meets_ledge(view *sight, vec2 direction, ground_sample from, ground_sample to, float margin) {
    uint32_t sides = ledge_sides(sight, direction, to, margin);
    float least = GUARD_LEDGE_MARGIN * sight->def->radius + sight->def->margin;
    return sides != 0 && (margin <= least || sides == 3 || sides != ledge_sides(sight, direction, from, margin) ||
                          ledge_sides(sight, direction, to, least) != 0);
}

static float sweep_level(view *sight, const fan *sweep, vec2 origin, vec2 direction, float length, band heights) {
    fan level;
    fan_begin(&level, 1, origin, sweep->radius);
    level.leaving = sweep->leaving;
    fan_set(&level, 0, direction, length);
    cas_view_sweep_band(sight, &level, heights);
    return level.free[0];
}

// Whether there is ground under the rim that is above a height, and that the body can walk to.
static bool rim_is_above(view *sight, ground_sample center, vec2 direction, float reach, float height) {
    fan ways;
    fan_all_round(&ways, center.at, 0.0f, direction, 0.0f);
    for (int32_t ray = 0; ray < FAN_WIDTH; ray += 2) {
        ground_sample rim = walk_to(sight, v2_step(center.at, fan_direction(&ways, ray), reach), center);
        if (rim.found && rim.height > height) {
            return true;
        }
    }
    return false;
}

// How far the disc goes in a stride. What stops it may be only the stairs or the ramp that it is about to climb.
static float sweep_stride(view *sight, const fan *sweep, ground_sample ground, vec2 origin, vec2 direction,
                          float length) {
    const cas_agent_def *def = sight->def;
    band low = cas_view_band(def, ground.height);
    float free = sweep_level(sight, sweep, origin, direction, length, low);
    if (free >= length) {
        return free;
    }
    band high = rim_band(def, ground.height);
    high.bottom = minf(high.bottom + length * steepest_slope(def), ground.height + HEADROOM * def->height);
    float over = sweep_level(sight, sweep, origin, direction, length, high);
    if (over <= free + skin_of(sight)) {
        return free;
    }
    ground_sample stop = walk_to(sight, v2_step(origin, direction, free), ground);
    float reach = sweep->radius + CRACK * def->radius;
    return stop.found && rim_is_above(sight, stop, direction, reach, low.bottom - reach * steepest_slope(def) / 2)
               ? over
               : free;
}

static void march(view *sight, fan *sweep, int32_t ray, ground_sample ground) {
    const cas_agent_def *def = sight->def;
    vec2 direction = fan_direction(sweep, ray);
    float wanted = sweep->free[ray];
    float gone = 0.0f;
    float margin = sweep->ledge_margin * def->radius + def->margin;
    bool stopped = false;
    for (int32_t stride = 0; stride < MAX_STRIDES && gone < wanted && !stopped; stride++) {
        float length = minf(STRIDE * def->radius, wanted - gone);
        vec2 origin = v2_step(sweep->origin, direction, gone);
        float free = sweep_stride(sight, sweep, ground, origin, direction, length);
        float end = free >= wanted - gone ? wanted : gone + free;
        // A body whose centre has strayed over an edge may go wherever that leads back onto the ground.
        float felt = ground.falls ? maxf(end, WAY_BACK * def->radius) : end;
        ground_sample next = walk_to(sight, v2_step(sweep->origin, direction, felt), ground);
        if (!next.found || meets_ledge(sight, direction, ground, next, margin)) {
            break;
        }
        // Its head rises with its feet.
        band head = {ground.height + def->height, next.height + def->height};
        if (head.top > head.bottom + skin_of(sight) &&
            sweep_level(sight, sweep, origin, direction, free, head) < free) {
            break;
        }
        stopped = free < length;
        ground = next;
        gone = end;
    }
    sweep->free[ray] = gone;
    sweep->height[ray] = ground.height;
}

void cas_ground_march(view *sight, fan *sweep, float feet) {
    ground_sample start = ground_at(sight, (place){sweep->origin, feet});
    for (int32_t ray = 0; ray < sweep->count; ray++) {
        march(sight, sweep, ray, start);
    }
}

int32_t cas_ground_probe_storeys(view *sight, vec2 point, band range, float *heights, int32_t capacity) {
    int32_t count = 0;
    int32_t inside = 0;
    for (int32_t rays = 0;
         rays < 2 * capacity && count < capacity && inside < MAX_SOLID_STOREYS && range.top > range.bottom; rays++) {
        cas_hit hit = cas_ground_look_down(sight, point, range.top, range.top - range.bottom, CAS_CAST_SKIP_INSIDE);
        if (hit.kind == CAS_HIT_NONE) {
            break;
        }
        inside = hit.kind == CAS_HIT_INSIDE ? inside + 1 : 0;
        if (hit.kind == CAS_HIT_SURFACE && v2_length(gradient_of(sight, hit.normal)) <= steepest_slope(sight->def)) {
            heights[count++] = flush_tiny(range.top - hit.distance);
        }
        range.top -= hit.distance + HEADROOM * sight->def->height;
    }
    return count;
}

bool cas_ground_is_ledge(view *sight, vec2 point) {
    return walk_to(sight, point, (ground_sample){sight->origin.at, sight->origin.height, .found = true}).falls;
}

bool cas_ground_probe(view *sight, place from, place *to, vec2 *gradient) {
    ground_sample start = {from.at, from.height, *gradient, .found = true};
    ground_sample there = walk_to(sight, to->at, start);
    if (!there.found && !there.falls) { // A march allows a whole stride's slope on top of a step, and so must a move.
        start.at =
            v2_step(to->at, v2_unit_or(v2_sub(to->at, from.at), (vec2){0.0f, 0.0f}), -STRIDE * sight->def->radius);
        there = probe(sight, to->at, start);
    }
    if (there.found) {
        to->height = there.height;
        *gradient = there.gradient;
    }
    return there.found;
}
