// What the world's areas mean to one body: what a line costs, and how fast the body may go along it.
#ifndef CAS_NAV_AREA_COSTS_H
#define CAS_NAV_AREA_COSTS_H

#include "nav/survey.h"
#include "world/markup.h"

typedef struct area_view {
    const cas_world *world;
    const cas_agent_def *def;
    float feet;         // Unless it follows the ground.
    nav_budget *budget; // That its work is charged to, or null.
} area_view;

// What a line or a way costs.
typedef struct way_cost {
    float total;   // As a length.
    float dearest; // The highest cost of a unit of length anywhere along it.
} way_cost;

static inline area_view areas_of(survey *level) {
    return (area_view){level->near.level.world, &level->def, level->body.feet, level->budget};
}

static inline way_cost add_costs(way_cost first, way_cost second) {
    return (way_cost){first.total + second.total, maxf(first.dearest, second.dearest)};
}

// Whether the bounds of any area that counts for the body come near a region.
bool cas_areas_near(const area_view *areas, ground_rectangle region);

// What a unit of length costs at a place. Just outside a dear area it is a little more, which keeps paths off its edge.
float cas_cost_at(const area_view *areas, place where);

way_cost cas_line_cost(const area_view *areas, place from, place to);

// Whether a line may replace a way. It must cost no more, and keep `rim` radii from what is dearer than all that way.
bool cas_line_may_replace(const area_view *areas, place from, place to, way_cost way, float rim);

// The same for a way of two legs.
bool cas_may_cut_corner(const area_view *areas, place from, place corner, place to, float rim);

// The lowest cost of a unit of length round two points, which is 1 at most.
float cas_least_rate(const area_view *areas, vec2 from, vec2 to);

// Whether no other way between two places can be cheaper than the straight one.
bool cas_line_is_cheapest(const area_view *areas, place from, place to);

// The highest speed at which the body can go along a line for `seconds`, and still brake for each area that slows it.
float cas_area_speed_limit(const area_view *areas, place from, place to, float seconds);

#endif
