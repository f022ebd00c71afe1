// Moves a view and sweeps from its origin, over level ground or following it.
#include "nav/view.h"

void cas_view_move(view *sight, place origin, float reach) {
    sight->reach = reach;
    if (!(sight->def->flags & CAS_AGENT_FOLLOW_GROUND) ||
        cas_view_outline(sight, origin, square_round(origin.at, reach), reach, false) != GROUND_OUTLINED) {
        cas_view_collect(sight, origin, reach);
    }
}

void cas_view_sweep(view *sight, fan *sweep) {
    plan_leaving(sight->def, sweep);
    if (sight->def->flags & CAS_AGENT_FOLLOW_GROUND) {
        cas_ground_sweep(sight, sweep);
    } else if (sight->hosted || sight->count > VIEW_CAPACITY) {
        cas_view_sweep_band(sight, sweep, band_at_origin(sight));
    } else if (sight->count > 0) {
        sight->kernel(sweep, sight->standing, sight->count, 0.0f);
    }
}

float cas_view_level_room(view *sight, vec2 way, float radius, float distance) {
    bool grounded = sight->def->flags & CAS_AGENT_FOLLOW_GROUND;
    if (sight->hosted || sight->count > VIEW_CAPACITY || (grounded && view_level_reach(sight) <= radius)) {
        return 0.0f;
    }
    fan ray;
    fan_begin(&ray, 1, sight->origin.at, radius);
    fan_set(&ray, 0, way, distance);
    sight->kernel(&ray, sight->standing, sight->count, 0.0f);
    if (grounded) {
        const ground_outline *outline = &sight->outline;
        sight->kernel(&ray, outline->slopes, outline->slope_count, 0.0f);
        CAS_PICK_KERNEL(cas_sweep_edges, outline->simd)(&outline->edges, &ray, (band){outline->node, outline->node});
    }
    return ray.free[0];
}

float cas_view_grade(const view *sight, const fan *sweep) {
    if (view_level_reach(sight) > sweep->free[0]) {
        return 0.0f;
    }
    float steepest = sight->ground.steepest;
    float ground = sight->outlined ? cas_outline_height(&sight->outline, sight->origin) : sight->origin.height;
    float run = maxf(sweep->free[0], skin_at(sight->def, sight->origin.at));
    return flush_tiny(clampf((sweep->height[0] - ground) / run, -steepest, steepest));
}

int32_t cas_view_last_visible(view *sight, const place *points, int32_t count, float radius) {
    fan sweep;
    float needed[FAN_WIDTH] = {0};
    float farthest = 0.0f;
    fan_begin(&sweep, count, sight->origin.at, radius);
    for (int32_t ray = 0; ray < count; ray++) {
        vec2 offset = v2_sub(points[ray].at, sight->origin.at);
        needed[ray] = v2_length(offset);
        farthest = maxf(farthest, needed[ray]);
        fan_set(&sweep, ray, v2_unit_or(offset, (vec2){1.0f, 0.0f}), needed[ray]);
    }
    bool grounded = sight->def->flags & CAS_AGENT_FOLLOW_GROUND;
    sweep.detail = SWEEP_STOREYS;
    if (grounded || farthest + radius <= sight->reach) {
        cas_view_sweep(sight, &sweep);
    } else {
        cas_view_sweep_band(sight, &sweep, band_at_origin(sight));
    }
    int32_t ray = mini(count, FAN_WIDTH) - 1;
    while (ray >= 0 && (sweep.free[ray] < needed[ray] ||
                        (grounded && !same_storey(sight->def, sweep.height[ray], points[ray].height)))) {
        ray--;
    }
    return ray;
}
