#include "nav/area_costs.h"

#include "geometry/upright_span.h"

#define BELOW_FEET 0.15f // In radii. An area that ends at the ground counts, though the height of feet is rounded up.
#define EDGE_WIDTH 1.2f  // In radii: so near to a dear area,
#define EDGE_SHARE 0.25f // this share of its extra cost counts.
#define WIDEST_RIM 2.0f  // In radii.
#define ROUNDING 1.001f  // Costs that are within this factor are the same.

// A line that crosses more areas is measured in parts, down to a part in so many.
enum { MAX_SPANS = 16, MOST_PARTS = 256 };
enum { SEARCH_EFFORT = 4, SPAN_EFFORT = 8 };

// Goes through the areas that a line touches.
typedef struct line_scan {
    const area_view *areas;
    upright_sweep sweep;
    ground_rectangle region;
    int32_t cursor; // The last area, or its place in the view's list. It starts as -1.
    const cas_area_def *area;
    span within;
} line_scan;

typedef struct costed_span {
    span within;
    float cost;
} costed_span;

static void charge(const area_view *areas, int32_t effort) {
    if (areas->budget) {
        areas->budget->effort -= effort;
    }
}

static cas_vec3 middle_of_body(const area_view *areas, place where) {
    const cas_agent_def *def = areas->def;
    float feet = def->flags & CAS_AGENT_FOLLOW_GROUND ? where.height : areas->feet;
    return axes_point(cas_world_axes(areas->world), where.at, feet + 0.5f * (def->height - BELOW_FEET * def->radius));
}

// `rim` is in radii.
static line_scan begin_scan(const area_view *areas, place from, place to, float rim) {
    const cas_agent_def *def = areas->def;
    charge(areas, SEARCH_EFFORT);
    return (line_scan){.areas = areas,
                       .sweep = {middle_of_body(areas, from), middle_of_body(areas, to),
                                 axes_point(cas_world_axes(areas->world), (vec2){0.0f, 0.0f}, 1.0f),
                                 0.5f * (def->height + BELOW_FEET * def->radius), rim * def->radius},
                       .region = rectangle_grown(rectangle_between(from.at, to.at), rim * def->radius),
                       .cursor = NO_RECTANGLE};
}

// The next area whose bounds meet the scan's region, or NO_RECTANGLE.
static int32_t next_candidate(line_scan *scan) {
    const area_view *areas = scan->areas;
    const ground_rectangle *region = &scan->region;
    if (region->low.x < areas->focus.low.x || region->low.y < areas->focus.low.y ||
        region->high.x > areas->focus.high.x || region->high.y > areas->focus.high.y) {
        scan->cursor = cas_world_next_area(areas->world, *region, areas->def->area_mask, scan->cursor);
        return scan->cursor;
    }
    while (++scan->cursor < areas->count) {
        if (rectangles_meet(*region, cas_world_area_bounds(areas->world, areas->near[scan->cursor]))) {
            return areas->near[scan->cursor];
        }
    }
    return NO_RECTANGLE;
}

static bool scan_next(line_scan *scan) {
    for (int32_t index; (index = next_candidate(scan)) != NO_RECTANGLE;) {
        charge(scan->areas, SPAN_EFFORT);
        scan->area = cas_world_area_at(scan->areas->world, index);
        scan->within = cas_upright_span(&scan->area->shape, &scan->sweep);
        if (scan->within.enter <= scan->within.leave) {
            return true;
        }
    }
    return false;
}

bool cas_areas_focus(area_view *areas, ground_rectangle region) {
    if (!cas_world_has_areas(areas->world)) {
        return false;
    }
    region = rectangle_grown(region, WIDEST_RIM * areas->def->radius);
    areas->count = 0;
    int32_t index = cas_world_next_area(areas->world, region, areas->def->area_mask, NO_RECTANGLE);
    for (; index != NO_RECTANGLE && areas->count < MAX_NEAR_AREAS;
         index = cas_world_next_area(areas->world, region, areas->def->area_mask, index)) {
        areas->near[areas->count++] = index;
    }
    areas->focus = index == NO_RECTANGLE ? region : empty_rectangle();
    return areas->count > 0;
}

float cas_cost_at(const area_view *areas, place where) {
    float inside = 0.0f;
    float beside = 0.0f;
    for (line_scan scan = begin_scan(areas, where, where, EDGE_WIDTH); scan_next(&scan);) {
        upright_sweep exact = scan.sweep;
        exact.rim = 0.0f;
        span within = cas_upright_span(&scan.area->shape, &exact);
        inside = within.enter <= within.leave ? maxf(inside, scan.area->cost) : inside;
        beside = maxf(beside, EDGE_SHARE * (scan.area->cost - 1.0f));
    }
    inside = inside > 0.0f ? inside : 1.0f;
    return beside > 0.0f ? maxf(inside, minf(inside, 1.0f) + beside) : inside;
}

// Goes from each end of a span to the next. Its total is for a line of unit length.
static way_cost cost_of_spans(const costed_span *spans, int32_t count) {
    way_cost sum = {0.0f, 0.0f};
    for (float at = 0.0f; at < 1.0f;) {
        float next = 1.0f;
        float cost = 0.0f;
        for (const costed_span *one = spans; one < spans + count; one++) {
            if (one->within.enter > at) {
                next = minf(next, one->within.enter);
            } else if (one->within.leave > at) {
                next = minf(next, one->within.leave);
                cost = maxf(cost, one->cost);
            }
        }
        cost = cost > 0.0f ? cost : 1.0f;
        sum = add_costs(sum, (way_cost){cost * (next - at), cost});
        at = next;
    }
    return sum;
}

// Returns false if the line crosses too many areas. All of it then costs what the dearest does.
static bool measure_part(const area_view *areas, place from, place to, way_cost *cost) {
    costed_span spans[MAX_SPANS];
    int32_t count = 0;
    float dearest = 0.0f;
    for (line_scan scan = begin_scan(areas, from, to, 0.0f); scan_next(&scan); count++) {
        spans[mini(count, MAX_SPANS - 1)] = (costed_span){scan.within, scan.area->cost};
        dearest = maxf(dearest, scan.area->cost);
    }
    *cost = count <= MAX_SPANS ? cost_of_spans(spans, count) : (way_cost){dearest, dearest};
    cost->total *= v2_distance(from.at, to.at);
    return count <= MAX_SPANS;
}

way_cost cas_line_cost(const area_view *areas, place from, place to) {
    way_cost sum = {0.0f, 0.0f};
    for (int32_t done = 0, parts = MOST_PARTS; done < MOST_PARTS;) {
        way_cost cost;
        if (measure_part(areas, place_between(from, to, (float)done / MOST_PARTS),
                         place_between(from, to, (float)(done + parts) / MOST_PARTS), &cost) ||
            parts == 1) {
            sum = add_costs(sum, cost);
            done += parts;
        } else {
            parts /= 2;
        }
    }
    return sum;
}

bool cas_line_may_replace(const area_view *areas, place from, place to, way_cost way, float rim) {
    for (line_scan scan = begin_scan(areas, from, to, rim); scan_next(&scan);) {
        if (scan.area->cost > maxf(way.dearest, 1.0f)) {
            return false;
        }
    }
    way_cost line = cas_line_cost(areas, from, to);
    return line.dearest <= way.dearest && line.total <= ROUNDING * way.total;
}

bool cas_may_cut_corner(const area_view *areas, place from, place corner, place to, float rim) {
    return !cas_world_has_areas(areas->world) ||
           cas_line_may_replace(areas, from, to,
                                add_costs(cas_line_cost(areas, from, corner), cas_line_cost(areas, corner, to)), rim);
}

// The cheap areas that are no farther from two points than those are from each other.
typedef struct cheap_areas {
    float least_rate;
    float approach; // From each point to the nearest of them, together.
} cheap_areas;

static cheap_areas find_cheap_areas(const area_view *areas, vec2 from, vec2 to) {
    float distance = v2_distance(from, to);
    ground_rectangle region = rectangle_grown(rectangle_between(from, to), distance);
    float rate = 1.0f;
    float nearest[2] = {distance, distance};
    for (int32_t index = NO_RECTANGLE;
         (index = cas_world_next_area(areas->world, region, areas->def->area_mask, index)) != NO_RECTANGLE;) {
        const cas_area_def *area = cas_world_area_at(areas->world, index);
        charge(areas, 1);
        if (area->cost < 1.0f) {
            ground_rectangle bounds = cas_world_area_bounds(areas->world, index);
            rate = minf(rate, area->cost);
            nearest[0] = minf(nearest[0], rectangle_distance(bounds, from));
            nearest[1] = minf(nearest[1], rectangle_distance(bounds, to));
        }
    }
    return (cheap_areas){rate, minf(nearest[0] + nearest[1], distance)};
}

float cas_least_rate(const area_view *areas, vec2 from, vec2 to) {
    return find_cheap_areas(areas, from, to).least_rate;
}

bool cas_line_is_cheapest(const area_view *areas, place from, place to) {
    if (!cas_world_has_areas(areas->world)) {
        return true;
    }
    cheap_areas cheap = find_cheap_areas(areas, from.at, to.at);
    float least = cheap.approach + cheap.least_rate * (v2_distance(from.at, to.at) - cheap.approach);
    return cas_line_cost(areas, from, to).total <= ROUNDING * least;
}

float cas_area_speed_limit(const area_view *areas, place from, place to, float seconds) {
    const cas_agent_def *def = areas->def;
    float length = v2_distance(from.at, to.at);
    float limit = FLT_MAX;
    for (line_scan scan = begin_scan(areas, from, to, 0.0f); scan_next(&scan);) {
        float allowed = scan.area->speed_scale * def->max_speed;
        float room = maxf(scan.within.enter * length - def->max_speed * seconds, 0.0f);
        limit = scan.area->speed_scale < 1.0f ? minf(limit, sqrtf(allowed * allowed + 2.0f * def->max_brake * room))
                                              : limit;
    }
    return limit;
}
