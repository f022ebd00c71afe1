// Finding room to stand. A place climbs the field of distances to the obstacles round it, and stops on the medial axis
// where they are close together. That is how a lattice as coarse as the body finds a gap that is barely wider.
//
// Colliders give exact footprints. The host's geometry and ledges are felt for, and stand in as small footprints.
#include "nav/survey.h"

#define LEVEL_WITH 0.01f  // In swept radii: obstacles whose distances differ by less are equally near.
#define ALIKE 0.95f       // The cosine between the normals of two obstacles that count as one wall.
#define LEAST_GAIN 0.3f   // Along a medial axis, the room must grow by this much for each unit of the way.
#define BEYOND_LEDGE 0.3f // In radii: the body may hang over a ledge by about this much.
#define DIAGONAL 1.5f     // A little over the farthest that a spot can move, as a multiple of its limit.
#define ESTIMATED 0.99f   // The share of the wanted room that a spot is credited with if its obstacles were felt for.

enum { CLIMBS = 5, LEDGE_HALVINGS = 3, FEELERS = 8, SPOT_EFFORT = 3 };

// How the obstacles lie from one point.
typedef struct surroundings {
    float distances[VIEW_CAPACITY];
    vec2 normals[VIEW_CAPACITY];
    int32_t count;
    float nearest;
    vec2 away; // From the nearest.
} surroundings;

// Footprints come in any order, so ties go by the normal.
static bool comes_first(float value, vec2 normal, float best, vec2 best_normal) {
    return value < best ||
           (value == best && (normal.x < best_normal.x || (normal.x == best_normal.x && normal.y < best_normal.y)));
}

static void measure(survey *level, const view *sight, vec2 point, surroundings *round) {
    spend(level, sight->count);
    round->count = sight->count;
    round->nearest = FLT_MAX;
    round->away = (vec2){0.0f, 0.0f};
    for (int32_t i = 0; i < sight->count; i++) {
        round->distances[i] = footprint_distance(&sight->standing[i], point, &round->normals[i]);
        if (comes_first(round->distances[i], round->normals[i], round->nearest, round->away)) {
            round->nearest = round->distances[i];
            round->away = round->normals[i];
        }
    }
}

// Straight away from the nearest obstacle, or along the medial axis if another is as near.
static vec2 way_up(const surroundings *round, float tolerance) {
    float likeness = ALIKE;
    vec2 rival = round->away;
    for (int32_t i = 0; i < round->count; i++) {
        float cosine = v2_dot(round->normals[i], round->away);
        if (round->distances[i] <= round->nearest + tolerance && cosine < ALIKE &&
            comes_first(cosine, round->normals[i], likeness, rival)) {
            likeness = cosine;
            rival = round->normals[i];
        }
    }
    return v2_unit_or(v2_add(round->away, rival), (vec2){0.0f, 0.0f});
}

// The move that gives the wanted clearance, or that ends where another obstacle is as near.
static vec2 next_climb(const surroundings *round, float wanted, float tolerance) {
    vec2 direction = way_up(round, tolerance);
    float gain = v2_dot(direction, round->away);
    if (gain < LEAST_GAIN) {
        return (vec2){0.0f, 0.0f};
    }
    float length = (wanted + tolerance - round->nearest) / gain;
    for (int32_t i = 0; i < round->count; i++) {
        float closing = gain - v2_dot(direction, round->normals[i]);
        if (closing > 1.0f - ALIKE && round->distances[i] <= wanted + length) {
            length = minf(length, (round->distances[i] - round->nearest) / closing);
        }
    }
    return v2_scale(direction, length);
}

static float in_steps(float offset, float step) {
    return step * (float)nearest_step(offset / step);
}

// Returns the best point that it came to, and leaves its distance from the obstacles in `clearance`.
static vec2 climb(survey *level, const view *sight, vec2 start, float wanted, float limit, float *clearance) {
    float tolerance = 0.5f * LEVEL_WITH * level->pitch;
    float least = swept_radius(&level->def, start);
    vec2 best = start;
    vec2 offset = {0.0f, 0.0f};
    *clearance = -FLT_MAX;
    for (int32_t climbs = 0; climbs < CLIMBS; climbs++) {
        surroundings round;
        vec2 point = v2_add(start, offset);
        measure(level, sight, point, &round);
        best = round.nearest > *clearance ? point : best;
        *clearance = maxf(*clearance, round.nearest);
        if (round.nearest >= wanted || limit == 0.0f || round.nearest + DIAGONAL * limit < least) {
            break;
        }
        vec2 next = v2_add(offset, next_climb(&round, wanted, tolerance));
        next = (vec2){in_steps(next.x, limit / SPOT_STEPS), in_steps(next.y, limit / SPOT_STEPS)};
        if (v2_equal(next, offset)) {
            break;
        }
        offset = next;
    }
    return best;
}

// Adds a point for each direction in which there is a ledge within reach. The diagonals alone show whether there is
// any.
static void feel_for_ledges(view *sight, float reach) {
    fan ways;
    fan_all_round(&ways, sight->origin.at, 0.0f, (vec2){1.0f, 0.0f}, 0.0f);
    int32_t before = sight->count;
    for (int32_t i = 0; i < FEELERS && (i < FEELERS / 2 || sight->count > before); i++) {
        vec2 direction = fan_direction(&ways, i < FEELERS / 2 ? 4 * i + 2 : 4 * i - FAN_WIDTH);
        if (!cas_ground_is_ledge(sight, v2_step(ways.origin, direction, reach))) {
            continue;
        }
        float firm = 0.0f;
        for (int32_t halving = 1; halving <= LEDGE_HALVINGS; halving++) {
            float farther = firm + reach / (float)(1 << halving);
            firm = cas_ground_is_ledge(sight, v2_step(ways.origin, direction, farther)) ? firm : farther;
        }
        vec2 edge = v2_step(ways.origin, direction, firm + BEYOND_LEDGE * sight->def->radius);
        sight->standing[sight->count++] = disc_footprint(edge, 0.0f, (vec2){0.0f, 0.0f});
    }
}

// Whether the body really fits at the view's origin.
static bool fits(view *sight, float radius) {
    vec2 normal;
    return cas_view_distance(sight, sight->origin.at, 2.0f * radius, &normal) >= radius &&
           !(sight->hosted && cas_host_touches(sight, radius));
}

// For where the level is not all in one list of exact footprints.
static spot feel_for_spot(survey *level, place from, float room, float limit, float reach) {
    view *sight = &level->near;
    float radius = swept_radius(&level->def, from.at);
    cas_view_collect(sight, (place){from.at, level->body.grounded ? from.height : level->body.feet}, reach);
    if (sight->count > VIEW_CAPACITY - 2 * FEELERS) {
        return (spot){from, fits(sight, radius) ? 0.0f : -radius};
    }
    int32_t exact = sight->count;
    bool touches_host = sight->hosted && cas_host_touches(sight, radius + room);
    if (touches_host && !cas_host_feel(sight, FEELERS, reach)) {
        return (spot){from, -radius};
    }
    if (level->body.grounded) {
        feel_for_ledges(sight, radius + room);
    }
    float clearance;
    spot found = {{climb(level, sight, from.at, radius + room, limit, &clearance), from.height}, 0.0f};
    found.room = minf(clearance - radius, room);
    bool moved = !v2_equal(found.where.at, from.at);
    if (!touches_host && sight->count == exact && !(moved && (sight->hosted || level->body.grounded))) {
        return found;
    }
    if (level->body.grounded &&
        (found.room < 0.0f || !cas_ground_probe(sight, from, &found.where, &(vec2){0.0f, 0.0f}))) {
        return (spot){from, minf(found.room, -SKIN * radius)};
    }
    sight->origin = (place){found.where.at, level->body.grounded ? found.where.height : level->body.feet};
    found.room = fits(sight, radius) ? clampf(found.room, 0.0f, ESTIMATED * room) : minf(found.room, -SKIN * radius);
    return found;
}

// For a view that holds the outline of the ground round a place.
static spot spot_in_outline(survey *level, place from, float room, float limit) {
    view *sight = &level->near;
    float radius = swept_radius(&level->def, from.at);
    spot found = {{from.at, cas_outline_height(&sight->outline, from)}, room};
    for (int32_t edge = 0; edge < sight->outline.edges.count; edge++) {
        sight->standing[sight->count++] = edge_footprint(&sight->outline.edges, edge, from.at);
    }
    if (sight->count == 0) {
        return found;
    }
    float clearance;
    found.where.at = climb(level, sight, from.at, radius + room, limit, &clearance);
    found.room = minf(clearance - radius, room);
    if (!cas_outline_locate(&sight->outline, found.where) || !sight->outline.on_node) {
        return (spot){from, minf(found.room, -SKIN * radius)};
    }
    found.where.height = cas_outline_height(&sight->outline, (place){found.where.at, sight->outline.node});
    return found;
}

spot cas_survey_find_spot(survey *level, place from, float room, float limit) {
    float radius = swept_radius(&level->def, from.at);
    float reach = radius + room + DIAGONAL * limit;
    spend(level, SPOT_EFFORT);
    if (level->body.grounded) {
        ground_look look = cas_view_outline(&level->near, from, square_round(from.at, reach), FLT_MAX, true);
        if (look == GROUND_ABSENT) {
            return (spot){from, -radius};
        }
        if (look == GROUND_OUTLINED && level->near.count + level->near.outline.edges.count <= VIEW_CAPACITY) {
            return spot_in_outline(level, from, room, limit);
        }
    }
    if (level->area.hosted || !view_covers(&level->area, from.at, reach)) {
        return feel_for_spot(level, from, room, limit, reach);
    }
    if (level->area.count == 0) {
        return (spot){from, room};
    }
    float clearance;
    vec2 at = climb(level, &level->area, from.at, radius + room, limit, &clearance);
    return (spot){{at, from.height}, minf(clearance - radius, room)};
}
