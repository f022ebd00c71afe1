// A view for a body that follows the ground. It takes its walls and ledges from patches where it can, and otherwise
// marches.
#include "nav/view.h"

#define PIECE_CELLS 24.0f // A ray that is not within the view is swept in pieces of this length.

static bool has_patches(const view *sight) {
    return sight->level.patches && !sight->hosted && v2_equal(sight->level.drift, (vec2){0.0f, 0.0f});
}

// For looks that use the patches only if they happen to be built. A navigator's answers must not depend on that.
static bool has_shared_patches(const view *sight) {
    return has_patches(sight) && !sight->level.builds;
}

static bool open_outline(view *sight, ground_rectangle area) {
    const patch_class *body = &sight->ground;
    outline_result result =
        cas_outline_open(&sight->outline, sight->level, body, rectangle_grown(area, body->cell), &sight->work.building);
    sight->work.missed |= result == OUTLINE_MISSING;
    sight->work.outlines++;
    return result == OUTLINE_FOUND;
}

// Characters and other small things are no platforms.
static void keep_longest(void *context, const footprint *shapes, int32_t count) {
    float *longest = context;
    for (const footprint *shape = shapes; shape < shapes + count; shape++) {
        *longest = maxf(*longest, maxf(shape->half.x, shape->half.y));
    }
}

// Whether a collider that moves could be ground, which patches know nothing of.
static bool has_moving_ground(view *sight, ground_rectangle area, band heights) {
    float longest = 0.0f;
    if (cas_world_top_speed(sight->level.world) > 0.0f) {
        footprint_query query = {area.low, area.high, heights.bottom, heights.top, sight->def->collider_mask};
        cas_world_visit_moving_footprints(sight->level.world, &query, keep_longest, &longest);
        sight->work.visits++;
    }
    return longest > 2.0f * sight->def->radius;
}

static void keep_extras(void *context, const footprint *shapes, int32_t count) {
    view *sight = context;
    for (const footprint *shape = shapes; shape < shapes + count; shape++) {
        vec2 normal;
        view_note_distance(sight, shape, footprint_distance(shape, sight->origin.at, &normal));
        if (view_sees_standing(sight, shape->velocity)) {
            sight->standing[mini(sight->count++, VIEW_CAPACITY - 1)] = *shape;
        }
    }
}

// What creeps or stays for a while is in no patch.
static void add_extras(view *sight, ground_rectangle area) {
    const cas_agent_def *def = sight->def;
    float sloping = sight->outline.slope_count > 0 ? MOVERS_SEEN * def->height : 0.0f;
    footprint_query query = {area.low, area.high, sight->origin.height + def->step_height - sloping,
                             sight->origin.height + def->height + sloping, def->collider_mask};
    if (cas_world_top_speed(sight->level.world) > 0.0f) {
        cas_world_visit_moving_footprints(sight->level.world, &query, keep_extras, sight);
    }
    if (sight->transients) {
        sight->transients->visit(sight->transients->context, &query, keep_extras, sight);
        sight->work.visits++;
    }
}

ground_look cas_view_outline(view *sight, place origin, ground_rectangle area, float farthest, bool all_sides) {
    ground_outline *outline = &sight->outline;
    sight->origin = origin;
    sight->count = 0;
    sight->outlined = false;
    float under = origin.height - skin_at(sight->def, origin.at);
    if (!has_patches(sight) || has_moving_ground(sight, area, (band){under - sight->def->max_drop, under}) ||
        !open_outline(sight, area)) {
        return GROUND_UNKNOWN;
    }
    if (!cas_outline_locate(outline, origin)) {
        return GROUND_ABSENT;
    }
    float inner = distance_to_rim(area, origin.at);
    cas_outline_find_slopes(outline, origin.at, area, sight->climb);
    sight->nearest = inner;
    sight->nearest_mover = inner;
    add_extras(sight, area);
    edge_query query = cas_edge_query(outline, sight->def, origin, area);
    query.farthest = farthest;
    query.all_sides = all_sides;
    edge_distances edges = CAS_PICK_KERNEL(cas_pick_edges, outline->simd)(outline, &query);
    bool behind = edges.nearest + JOINED_ENDS * outline->body.cell < minf(edges.nearest_facing, inner);
    if (behind && !outline->on_node) {
        return GROUND_ABSENT;
    }
    sight->nearest = minf(sight->nearest, edges.nearest);
    sight->work.strides += outline->edges.count;
    sight->outlined = sight->count <= VIEW_CAPACITY && outline->edges.count <= MAX_OUTLINE_EDGES;
    return sight->outlined ? GROUND_OUTLINED : GROUND_UNKNOWN;
}

static void sweep_in_pieces(view *sight, fan *sweep, int32_t index) {
    vec2 direction = fan_direction(sweep, index);
    float longest = PIECE_CELLS * (sight->def->radius + sight->def->margin);
    float wanted = sweep->free[index];
    sweep->height[index] = sight->origin.height;
    view near;
    cas_view_branch(&near, sight, sight->transients);
    for (int32_t done = 0; (float)done * longest < sweep->free[index]; done++) {
        float length = minf(wanted - (float)done * longest, longest);
        place from = {v2_step(sweep->origin, direction, (float)done * longest), sweep->height[index]};
        ground_rectangle area =
            rectangle_union(square_round(from.at, 1.01f * sweep->radius),
                            square_round(v2_step(from.at, direction, length), 1.01f * sweep->radius));
        fan ray;
        fan_begin(&ray, 1, from.at, sweep->radius);
        fan_set(&ray, 0, direction, length);
        ray.leaving = sweep->leaving;
        ray.ledge_margin = sweep->ledge_margin;
        ray.detail = SWEEP_HEIGHTS;
        if (cas_view_outline(&near, from, area, FLT_MAX, false) == GROUND_OUTLINED) {
            cas_outline_sweep(&near, &ray);
        } else {
            cas_ground_march(&near, &ray, from.height);
        }
        sweep->height[index] = ray.height[0];
        sweep->free[index] = ray.free[0] < length ? (float)done * longest + ray.free[0] : wanted;
    }
    cas_view_join(sight, &near);
}

void cas_ground_sweep(view *sight, fan *sweep) {
    float longest = 0.0f;
    for (int32_t ray = 0; ray < sweep->count; ray++) {
        longest = maxf(longest, sweep->free[ray]);
    }
    if (sight->outlined && longest + sweep->radius <= sight->reach) {
        cas_outline_sweep(sight, sweep);
    } else if (has_patches(sight)) {
        for (int32_t ray = 0; ray < sweep->count; ray++) {
            sweep_in_pieces(sight, sweep, ray);
        }
    } else {
        cas_ground_march(sight, sweep, sight->origin.height);
    }
}

bool cas_ground_is_level_at(const view *sight, place *where) {
    const patch_class *body = &sight->ground;
    ground_outline outline;
    int32_t effort = 0;
    return has_shared_patches(sight) && cas_world_top_speed(sight->level.world) == 0.0f &&
           cas_outline_open(&outline, sight->level, body, square_round(where->at, body->cell), &effort) ==
               OUTLINE_FOUND &&
           cas_outline_is_level_at(&outline, where);
}

static void count_footprints(void *context, const footprint *shapes, int32_t count) {
    (void)shapes;
    *(int32_t *)context += count;
}

bool cas_ground_open_under(const view *sight, place feet, const footprint_query *query, ground_outline *outline) {
    if (!has_shared_patches(sight)) {
        return false;
    }
    int32_t moving = 0;
    if (cas_world_top_speed(sight->level.world) > 0.0f) {
        cas_world_visit_moving_footprints(sight->level.world, query, count_footprints, &moving);
    }
    const patch_class *body = &sight->ground;
    ground_rectangle area = {query->low, query->high};
    int32_t effort = 0;
    return moving == 0 && cas_outline_open(outline, sight->level, body, area, &effort) == OUTLINE_FOUND &&
           cas_outline_locate(outline, feet) && outline->on_node;
}

int32_t cas_ground_storeys(view *sight, vec2 point, band range, float *heights, int32_t capacity) {
    sight->outlined = false;
    ground_rectangle area = square_round(point, sight->def->radius);
    if (has_patches(sight) && !has_moving_ground(sight, area, range) && open_outline(sight, area)) {
        return cas_outline_storeys(&sight->outline, point, heights, capacity);
    }
    return cas_ground_probe_storeys(sight, point, range, heights, capacity);
}
