// Going round a jam. An agent at the back of one finds the gap at its front, and judges the wait from how wide that is
// and how many are ahead. It then asks for a path that keeps out of the gap and its queue, and is no longer than the
// wait is worth.
//
// It keeps out of that gap until it is past it. So it comes back only if it loses the other way and finds no new one.
#include "roam/goal/goal.h"

#define SLOW 0.35f         // Below this share of its top speed, an agent is held up.
#define HELD_SECONDS 1.5f  // It thinks of another way when it has been so for this long,
#define PAUSE_SECONDS 5.0f // and then not again for this long.
#define TAKERS 0.6f        // The chance that it does. If all did, they would only jam the other way.
#define BEHIND 1.2f        // In radii: with more than one so near behind it, it could not get out.
#define LONGEST_JAM 96.0f  // In radii along its path,
#define STRIDE 2.0f        // which it looks along in these strides,
#define JAM_WIDTH 2.5f     // and this far to either side.
#define WIDEST_GAP 12.0f   // In radii.
#define BODY_TIME 18.0f    // In radii at top speed: what each one ahead costs at a gap that is a radius wide.
#define LEAST_WAIT 48.0f   // In radii at top speed.
#define LONGEST_WAIT 800.0f
#define QUEUE_SHARE 0.8f // The other way keeps out of those who wait too, for this share of the way to its nearer end,
#define WIDEST_QUEUE 30.0f // and for at most so many radii.

enum { CLEAR_STRIDES = 3, GAP_PROBES = 9 };

typedef struct jam_count {
    const decision_context *context;
    place center;
    float reach;
    int32_t count;
} jam_count;

static void count_if_held(void *context, const agent_body *other) {
    jam_count *jam = context;
    const cas_agent_def *def = jam->context->def;
    bool level = !has_flag(def, CAS_AGENT_FOLLOW_GROUND) ? avoids(jam->context->me, other)
                                                         : same_storey(def, other->bottom, jam->center.height);
    jam->count += level && !other->settled && (def->avoid_mask & other->groups) &&
                  v2_length(other->velocity) < SLOW * def->max_speed &&
                  v2_distance(other->at, jam->center.at) < jam->reach;
}

static int32_t count_held(const decision_context *context, place center, float reach) {
    jam_count jam = {context, center, reach, 0};
    band storey = {center.height - context->def->height, center.height + context->def->height};
    cas_grid_visit(context->grid, square_round(center.at, reach), band_union(storey, band_of(context->me)),
                   count_if_held, &jam);
    return jam.count;
}

// The place so far along the path, or its end, or the next link. `way` is the direction there.
static place along_path(const decision_context *context, const goal_state *goal, float distance, vec2 *way) {
    const corner_pool *pool = context->level->corners;
    place from = context->motion->here;
    for (int32_t corner = goal->path.next;; corner = pool->corners[corner].next) {
        place to = corner_or_end(pool, corner, path_end(goal));
        float length = v2_distance(from.at, to.at);
        *way = v2_unit_or(v2_sub(to.at, from.at), context->motion->heading);
        if (distance < length || corner == NO_CORNER || is_entry(pool, corner)) {
            return distance < length ? place_between(from, to, distance / length) : to;
        }
        distance -= length;
        from = to;
    }
}

// How far along its path the last of those who are held up stand.
static float find_front(const decision_context *context, const goal_state *goal, float remaining) {
    float radius = context->def->radius;
    float front = 0.0f;
    vec2 way;
    for (int32_t stride = 1, clear = 0; clear < CLEAR_STRIDES; stride++) {
        float distance = (float)stride * STRIDE * radius;
        bool held = distance < minf(LONGEST_JAM * radius, remaining) &&
                    count_held(context, along_path(context, goal, distance, &way), JAM_WIDTH * radius) > 0;
        front = held ? distance : front;
        clear = held ? 0 : clear + 1;
    }
    return front;
}

// The narrowest place near the front, as a disc that spans it.
static footprint find_gap(const decision_context *context, const goal_state *goal, float front, place *middle) {
    float radius = context->def->radius;
    footprint gap = {.radius = FLT_MAX};
    survey level;
    cas_survey_open_unlimited(&level, context->sight->level, context->def, context->motion->here.height, NULL);
    for (int32_t probe = 0; probe < GAP_PROBES; probe++) {
        vec2 way;
        place there = along_path(context, goal, maxf(front + (float)(probe - 3) * radius, 0.0f), &way);
        vec2 left = cas_survey_walk(&level, there, v2_step(there.at, v2_left(way), WIDEST_GAP * radius), 0.0f).at;
        vec2 right = cas_survey_walk(&level, there, v2_step(there.at, v2_left(way), -WIDEST_GAP * radius), 0.0f).at;
        float half = 0.5f * v2_distance(left, right) + radius;
        if (half < gap.radius) {
            gap = disc_footprint(v2_scale(v2_add(left, right), 0.5f), half, (vec2){0.0f, 0.0f});
            *middle = (place){gap.center, there.height};
        }
    }
    context->sight->work.casts += level.near.work.casts;
    return gap;
}

static bool is_at_back(const decision_context *context, vec2 way) {
    int32_t behind = 0;
    for (int32_t i = 0; i < context->neighbors->count; i++) {
        const agent_body *other = context->neighbors->bodies[i];
        behind += v2_dot(v2_sub(other->at, context->me->at), way) < 0.0f &&
                  gap_between(context->me, other) < BEHIND * context->me->radius;
    }
    return behind <= 1;
}

static void weigh_jam(const decision_context *context, goal_state *goal, float remaining) {
    float radius = context->def->radius;
    float front = find_front(context, goal, remaining);
    place middle = context->motion->here;
    footprint gap = find_gap(context, goal, front, &middle);
    float distance = v2_distance(middle.at, context->me->at);
    if (2.0f * gap.radius >= WIDEST_GAP * radius || distance < gap.radius + 2.0f * radius) {
        return;
    }
    float wait = (float)count_held(context, middle, distance) * BODY_TIME * radius * radius / (2.0f * gap.radius);
    if (wait > LEAST_WAIT * radius) {
        goal->jam = (jam_state){.seconds = goal->jam.seconds,
                                .gap = middle,
                                .radius = gap.radius,
                                .beyond = remaining - front,
                                .longest = remaining + minf(wait, LONGEST_WAIT * radius)};
        cas_path_ask(goal);
    }
}

closure cas_jam_closure(const jam_state *jam, const cas_agent_def *def, vec2 start, vec2 end) {
    float nearer = minf(v2_distance(start, jam->gap.at), v2_distance(end, jam->gap.at));
    float queue = QUEUE_SHARE * (nearer - jam->radius - 2.0f * def->radius);
    return (closure){jam->gap, jam->radius + clampf(queue, 0.0f, WIDEST_QUEUE * def->radius)};
}

void cas_mind_congestion(const decision_context *context, goal_state *goal, const guidance *guide) {
    jam_state *jam = &goal->jam;
    if (avoids_jam(goal)) {
        jam->radius = guide->remaining < jam->beyond ? 0.0f : jam->radius;
        return;
    }
    bool held = is_in_crowd(context) && fabsf(context->motion->speed) < SLOW * guide->top_speed;
    float change = held || jam->seconds < 0.0f ? context->elapsed : -minf(jam->seconds, context->elapsed);
    jam->seconds = flush_tiny(minf(jam->seconds + change, HELD_SECONDS));
    if (jam->seconds < HELD_SECONDS || goal->path.status != CAS_PATH_COMPLETE || goal->path.queue != QUEUE_NONE ||
        goal->path.pause > 0.0f || has_settled(goal) || !is_at_back(context, guide->aim.direction)) {
        return;
    }
    jam->seconds = -PAUSE_SECONDS;
    if (random_draw(context->random, 0.0f, 1.0f) < TAKERS) {
        weigh_jam(context, goal, guide->remaining);
    }
}
