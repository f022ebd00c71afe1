// Walking between places.
#include "nav/survey.h"

#include "base/inlining.h"
#include "nav/ground_support.h"

// In radii. A long walk is swept in pieces, so that each looks at few colliders and the first obstacle ends it.
#define PIECE 48.0f

// In pitches. A focus reaches as far as the body does from its places, and then a little more, so that it may serve for
// the next.
#define FOCUS_RIM 0.55f
#define FOCUS_SLACK 1.0f

#define CLOSURE_RIM 0.6f // In pitches: the swept radius, and a little room.

#define BEND_ROOM 0.4f // The share of its comfort that a bend leaves the body, where it can.

// In radii a second. The host does not tell how large a moving body is, so only one that creeps is planned round.
#define PASSING_SPEED 1.0f

// The effort of one sweep at a list of footprints, and for each of those.
enum { SWEEP_EFFORT = 6, SWEPT_SHAPE_EFFORT = 1, FOCUSED_PER_EFFORT = 4 };

// The effort of a search of the world, of each collider that it finds, of a look at the ground and of a host's cast.
enum { VISIT_EFFORT = 35, SHAPE_EFFORT = 14, PROBE_EFFORT = 15, CAST_EFFORT = 10 };

// The effort of a look at patches, and of each edge or node that it goes through.
enum { OUTLINE_EFFORT = 14, STRIDE_EFFORT = 1 };

void cas_survey_open(survey *level, level_access access, const body_class *body, uint64_t user_data,
                     const transient_source *transients, nav_budget *budget) {
    level->body = *body;
    level->def = cas_body_class_def(body, user_data);
    level->pitch = lattice_pitch(body);
    level->closed = (closure){.radius = 0.0f};
    level->budget = budget;
    level->focused.bounds = empty_rectangle();
    view *views[] = {&level->area, &level->near};
    for (int32_t i = 0; i < 2; i++) {
        cas_view_init(views[i], access, &level->def, transients);
        views[i]->passing_speed = PASSING_SPEED * body->radius;
    }
}

void cas_survey_open_unlimited(survey *level, level_access access, const cas_agent_def *def, float feet,
                               const transient_source *transients) {
    body_class body = cas_body_class(def, feet);
    level->unlimited = UNLIMITED_BUDGET;
    cas_survey_open(level, access, &body, def->user_data, transients, &level->unlimited);
}

bool cas_survey_has_budget(survey *level) {
    view *views[] = {&level->area, &level->near};
    for (int32_t i = 0; i < 2; i++) {
        view_work *done = &views[i]->work;
        level->budget->effort -= (int64_t)done->visits * VISIT_EFFORT + (int64_t)done->shapes * SHAPE_EFFORT +
                                 (int64_t)done->probes * PROBE_EFFORT + (int64_t)done->casts * CAST_EFFORT +
                                 (int64_t)done->outlines * OUTLINE_EFFORT + (int64_t)done->strides * STRIDE_EFFORT +
                                 done->building;
        level->budget->casts -= done->casts;
        *done = (view_work){.moving_hits = done->moving_hits > 0};
    }
    return level->budget->effort > 0 && level->budget->casts > 0;
}

static inline bool is_in_focus(const survey *level, ground_rectangle area) {
    ground_rectangle bounds = level->focused.bounds;
    return (area.low.x >= bounds.low.x) & (area.low.y >= bounds.low.y) & (area.high.x <= bounds.high.x) &
           (area.high.y <= bounds.high.y);
}

void cas_survey_focus(survey *level, ground_rectangle area) {
    area = rectangle_grown(area, FOCUS_RIM * level->pitch + level->body.comfort);
    if (has_cheap_sweeps(level) && !is_in_focus(level, area)) {
        cas_focus_gather(&level->focused, &level->near, rectangle_grown(area, FOCUS_SLACK * level->pitch),
                         level->body.feet);
    }
}

// The share of its way that a walk covers, which may be more than all. It is negative if the focus cannot tell.
static inline float walk_in_focus(survey *level, vec2 from, vec2 to, float room) {
    const focus *held = &level->focused;
    float radius = maxf(swept_radius(&level->def, from), swept_radius(&level->def, to)) + room;
    ground_rectangle swept = rectangle_union(square_round(from, 1.01f * radius), square_round(to, 1.01f * radius));
    if (!is_in_focus(level, swept) || held->obstacles.count > SET_CAPACITY) {
        return -1.0f;
    }
    spend(level, SWEEP_EFFORT + held->obstacles.count / FOCUSED_PER_EFFORT);
    return held->kernel(&held->obstacles, from, v2_flush(v2_sub(to, from)), radius);
}

// Shortens a fan of one ray, and returns the height at which it ends.
static float sweep_piece(survey *level, fan *ray, float height) {
    spend(level, SWEEP_EFFORT);
    if (level->body.grounded) {
        level->near.origin = (place){ray->origin, height};
        level->near.outlined = false;
        cas_ground_sweep(&level->near, ray);
        return ray->height[0];
    }
    vec2 middle = v2_step(ray->origin, fan_direction(ray, 0), 0.5f * ray->free[0]);
    if (view_covers(&level->area, middle, 0.5f * ray->free[0] + 1.01f * ray->radius)) {
        spend(level, SWEPT_SHAPE_EFFORT * level->area.count);
        cas_view_sweep(&level->area, ray);
    } else {
        cas_view_sweep_band(&level->near, ray, cas_view_band(&level->def, level->body.feet));
    }
    return height;
}

NEVER_INLINE place walk_in_pieces(survey *level, place from, vec2 to, float room) {
    vec2 offset = v2_sub(to, from.at);
    vec2 direction = v2_unit_or(offset, (vec2){1.0f, 0.0f});
    float length = v2_length(offset);
    float piece = 0.5f * PIECE * level->pitch;
    float height = from.height;
    for (int32_t done = 0; (float)done * piece < length; done++) {
        float wanted = minf(length - (float)done * piece, piece);
        vec2 origin = v2_step(from.at, direction, (float)done * piece);
        fan ray;
        fan_begin(&ray, 1, origin, swept_radius(&level->def, origin) + room);
        fan_set(&ray, 0, direction, wanted);
        height = sweep_piece(level, &ray, height);
        if (ray.free[0] < wanted) {
            return (place){v2_flush(v2_step(origin, direction, ray.free[0])), height};
        }
    }
    return (place){to, height};
}

place cas_survey_walk(survey *level, place from, vec2 to, float room) {
    float share = walk_in_focus(level, from.at, to, room);
    if (share < 0.0f) {
        return walk_in_pieces(level, from, to, room);
    }
    return (place){share < 1.0f ? v2_flush(v2_step(from.at, v2_sub(to, from.at), share)) : to, from.height};
}

bool cas_survey_reaches(survey *level, place from, place to, float room) {
    return is_same_place(&level->body, cas_survey_walk(level, from, to.at, room), to);
}

float cas_survey_meet_closure(const survey *level, place from, place to) {
    if (level->closed.radius == 0.0f) {
        return FLT_MAX;
    }
    float length = v2_distance(from.at, to.at);
    float radius = level->closed.radius + CLOSURE_RIM * level->pitch;
    vec2 local = v2_flush(
        v2_unrotate(v2_sub(level->closed.center.at, from.at), v2_unit_or(v2_sub(to.at, from.at), (vec2){1.0f, 0.0f})));
    float spare = radius * radius - local.y * local.y;
    float distance = maxf(local.x - sqrtf(maxf(spare, 0.0f)), 0.0f);
    bool meets =
        spare > 0.0f && local.x > 0.0f && distance < length &&
        is_on_closed_storey(level, place_between(from, to, minf(local.x / maxf(length, CAS_TINY), 1.0f)).height);
    return meets ? distance : FLT_MAX;
}

place cas_survey_land(survey *level, place where) {
    return (place){where.at, level->body.grounded ? cas_ground_near(&level->near, where) : level->body.feet};
}

// Moves the middle of a blocked walk clear of what blocks it, and then tries each half in the same way. In a gap that
// is barely wide enough, that leads along the gap's centre line.
bool cas_survey_connects(survey *level, place from, place to, float room, bend *way) {
    struct {
        spot end;
        int32_t depth;
    } ahead[MAX_BEND_DEPTH + 1] = {{{to, 0.0f}, 0}};
    int32_t deepest = level->body.grounded ? 1 : MAX_BEND_DEPTH;
    int32_t top = 0;
    way->count = 0;
    while (true) {
        place next = ahead[top].end.where;
        if (cas_survey_reaches(level, from, next, room)) {
            if (top == 0) {
                return true;
            }
            way->points[way->count++] = ahead[top--].end;
            from = next;
            continue;
        }
        if (ahead[top].depth == deepest) {
            return false;
        }
        spot middle = cas_survey_find_spot(level, place_between(from, next, 0.5f),
                                           room + BEND_ROOM * level->body.comfort, 0.5f * level->pitch);
        if (middle.room < room) {
            return false;
        }
        int32_t depth = ++ahead[top++].depth;
        ahead[top].end = middle;
        ahead[top].depth = depth;
    }
}
