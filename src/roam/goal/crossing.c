// The shape of a crossing: its curve and its landings.
#include "roam/goal/crossing.h"

#include "nav/corner_pool.h"

#define LONGEST_LANDING 6.0f // In radii.

// A jump rises above the straight line by these shares of its length and of the height between its ends. Over a
// quarter of that height, it comes down onto the upper end.
#define ARC_FOR_LENGTH 0.25f
#define ARC_FOR_RISE 0.35f

static bool has_upright_part(const crossing_state *crossing) {
    return crossing->kind == CAS_LINK_LADDER || crossing->kind == CAS_LINK_LIFT;
}

// The share of the way along the ground that comes before the upright part.
static float share_before_upright(const crossing_state *crossing) {
    return crossing->kind == CAS_LINK_LIFT ? 0.5f : (float)(crossing->exit.height < crossing->entry.height);
}

static float curve_length(const crossing_state *crossing) {
    return has_upright_part(crossing) ? v2_distance(crossing->entry.at, crossing->exit.at) +
                                            fabsf(crossing->exit.height - crossing->entry.height)
                                      : link_length(crossing->entry, crossing->exit, true);
}

landing cas_landing_of(const crossing_state *crossing, const cas_agent_def *def, bool at_exit) {
    place end = at_exit ? crossing->exit : crossing->entry;
    vec2 offset = v2_sub(end.at, at_exit ? crossing->entry.at : crossing->exit.at);
    float length = v2_length(offset);
    if (has_upright_part(crossing) && fabsf(crossing->exit.height - crossing->entry.height) >= def->height) {
        length *= at_exit ? 1.0f - share_before_upright(crossing) : share_before_upright(crossing);
    }
    vec2 outwards = v2_flush(v2_unit_or(offset, (vec2){0.0f, 0.0f}));
    return (landing){end, v2_step(end.at, outwards, -minf(length, LONGEST_LANDING * def->radius)), outwards};
}

float cas_crossing_time(const crossing_state *crossing, const cas_agent_def *def) {
    return curve_length(crossing) / def->max_speed;
}

place cas_crossing_place(const crossing_state *crossing, float share) {
    float run = v2_distance(crossing->entry.at, crossing->exit.at);
    float rise = crossing->exit.height - crossing->entry.height;
    place here = place_between(crossing->entry, crossing->exit, share);
    if (crossing->kind == CAS_LINK_JUMP || crossing->kind == CAS_LINK_DROP) {
        // Both are parabolas. A drop's is level at the upper end.
        float arc =
            crossing->kind == CAS_LINK_JUMP ? ARC_FOR_LENGTH * run + ARC_FOR_RISE * fabsf(rise) : 0.25f * fabsf(rise);
        here.height += 4.0f * arc * share * (1.0f - share);
    } else if (has_upright_part(crossing)) {
        float gone = share * curve_length(crossing);
        float climbed = clampf(gone - share_before_upright(crossing) * run, 0.0f, fabsf(rise));
        here = place_between(crossing->entry, crossing->exit, minf((gone - climbed) / maxf(run, CAS_TINY), 1.0f));
        here.height = crossing->entry.height + (rise < 0.0f ? -climbed : climbed);
    }
    return place_within_limits(here);
}

// Whether two points lie on different sides of the line through `a` and `b`.
static bool straddles(vec2 a, vec2 b, vec2 first, vec2 second) {
    vec2 along = v2_sub(b, a);
    return (v2_cross(along, v2_sub(first, a)) < 0.0f) != (v2_cross(along, v2_sub(second, a)) < 0.0f);
}

static float distance_to_segment(vec2 a, vec2 b, vec2 point) {
    return v2_distance(point, nearest_on_segment(a, b, point));
}

float cas_landing_distance(const landing *room, vec2 from, vec2 to) {
    vec2 end = room->end.at;
    if (rectangles_meet(rectangle_between(end, room->tip), rectangle_between(from, to)) &&
        straddles(end, room->tip, from, to) && straddles(from, to, end, room->tip)) {
        return 0.0f;
    }
    return minf(minf(distance_to_segment(end, room->tip, from), distance_to_segment(end, room->tip, to)),
                minf(distance_to_segment(from, to, end), distance_to_segment(from, to, room->tip)));
}
