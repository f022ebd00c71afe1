// What a vehicle remembers of the room round it, so that most steps need not look at the level.
#include "roam/vehicle/vehicle.h"

// Half the width of a strip, as shares of a comfortable room and of the room that it has.
#define STRIP_WIDTH 0.7f
#define STRIP_SHARE 0.9f

// On uneven ground a strip has room for a stop after so many seconds. One grade would not do for a longer one.
#define UNEVEN_SECONDS 0.3f

void cas_vehicle_note_level(vehicle_state *vehicle, const view *sight, const level_facts *level) {
    vehicle->level_reach = view_level_reach(sight);
    vehicle->clearance = sight->nearest - sight->def->radius;
    vehicle->revision = level->revision;
    vehicle->strip.length = 0.0f;
}

static void extend_over_slopes(clear_strip *strip, view *sight, float radius, float longest) {
    const cas_agent_def *def = sight->def;
    longest = minf(longest, stopping_distance(def, def->max_speed) + UNEVEN_SECONDS * def->max_speed);
    // An edge counts only at the heights from which a disc of a few cells can touch it.
    if (!sight->outlined || radius > PATCH_BORDER * sight->outline.body.cell) {
        return;
    }
    if (cas_world_top_speed(sight->level.world) > 0.0f) {
        longest =
            minf(longest, MOVERS_SEEN * def->height / maxf(cone_slope(def, sight->outline.body.steepest), CAS_TINY));
    }
    if (strip->length >= longest || view_level_reach(sight) >= longest + radius) {
        return;
    }
    fan ray;
    fan_begin(&ray, 1, strip->start, radius);
    fan_set(&ray, 0, strip->direction, longest);
    ray.leaving = NEVER_LEAVES;
    ray.detail = SWEEP_HEIGHTS;
    cas_outline_sweep(sight, &ray);
    strip->length = flush_tiny(maxf(ray.free[0], strip->length));
    strip->grade = cas_view_grade(sight, &ray);
}

void cas_vehicle_look_ahead(vehicle_state *vehicle, view *sight, vec2 way, float range) {
    vec2 at = sight->origin.at;
    float radius = swept_radius(sight->def, at) + skin_at(sight->def, at);
    float half_width = minf(STRIP_WIDTH * comfortable_room(sight->def), STRIP_SHARE * (sight->nearest - radius));
    if (half_width > CAS_TINY) {
        float longest = maxf(minf(range, sight->nearest_mover - radius - half_width), 0.0f);
        float length = flush_tiny(cas_view_level_room(sight, way, radius + half_width, longest));
        vehicle->strip = (clear_strip){at, v2_flush(way), length, half_width, length, 0.0f};
        extend_over_slopes(&vehicle->strip, sight, radius + half_width, longest);
    }
}

void cas_vehicle_forget_level(vehicle_state *vehicle, const cas_agent_def *def) {
    vehicle->strip.length = 0.0f;
    vehicle->clearance = 0.0f;
    vehicle->level_reach = 0.0f;
    vehicle->unmapped = has_flag(def, CAS_AGENT_FOLLOW_GROUND);
    vehicle->ground = (ground_contact){{0.0f, 0.0f}, {0.0f, 0.0f}};
}
