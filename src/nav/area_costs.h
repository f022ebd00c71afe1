// What the world's areas mean to one body: what a line costs, and how fast the body may go along it.
#ifndef CAS_NAV_AREA_COSTS_H
#define CAS_NAV_AREA_COSTS_H

#include "nav/survey.h"
#include "world/markup.h"

enum { MAX_NEAR_AREAS = 32 };

typedef struct area_view {
    const cas_world *world;
    const cas_agent_def *def;
    float feet;             // Unless it follows the ground.
    nav_budget *budget;     // That its work is charged to, or null.
    ground_rectangle focus; // Within this, the list below spares it a search of the world.
    int32_t count;          // If they do not all fit, it has no focus.
    int32_t near[MAX_NEAR_AREAS];
} area_view;

// What a line or a way costs.
typedef struct way_cost {
    float total;   // As a length.
    float dearest; // The highest cost of a unit of length anywhere along it.
} way_cost;

static inline void open_areas(area_view *areas, const cas_world *world, const cas_agent_def *def, float feet,
                              nav_budget *budget) {
    areas->world = world;
    areas->def = def;
    areas->feet = feet;
    areas->budget = budget;
    areas->focus = empty_rectangle();
    areas->count = 0;
}

static inline area_view areas_of(survey *level) {
    area_view areas;
    open_areas(&areas, level->near.level.world, &level->def, level->body.feet, level->budget);
    return areas;
}

static inline way_cost add_costs(way_cost first, way_cost second) {
    return (way_cost){first.total + second.total, maxf(first.dearest, second.dearest)};
}

// Prepares for many questions within a region. Returns whether any area that counts for the body comes near that.
bool cas_areas_focus(area_view *areas, ground_rectangle region);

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
