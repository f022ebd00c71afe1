// Queuing at the next link of a path, and getting on and off it. The crowd hands out the turns.
#include "roam/goal/goal.h"

#include "world/markup.h"

#define WAITING_RADII 4.0f // The front of a queue keeps this far from the link, so that others can get off it.
#define FRONT_RADII 2.0f   // Whoever is this near to that, or to braking for it, is at the front.
#define QUEUE_GAP 2.0f     // In radii, between those who wait: room for one to walk through.
#define AHEAD_COSINE 0.3f  // One who is within this angle of the agent's way stands ahead of it.
#define END_PITCHES 1.5f   // No path has an end of a link farther from where the game put it.

// How near to the entry an agent must come, in radii, and with this share of its turn radius. That grows by a radius
// a second once its patience is at an end, but never so much that a wall could be in between.
#define ENTRY_RADII 0.5f
#define ENTRY_TURN_SHARE 0.25f
#define MOST_ENTRY_RADII 1.9f

static float waiting_distance(const cas_agent_def *def) {
    return WAITING_RADII * (def->radius + def->margin) + def->min_turn_radius;
}

static float front_distance(const cas_agent_def *def) {
    return waiting_distance(def) + FRONT_RADII * def->radius + stopping_distance(def, def->max_speed) / GENTLE_STOP;
}

float cas_turn_seconds(const cas_agent_def *def) {
    return 2.0f * (patience_of(def) + front_distance(def) / maxf(def->max_speed, MIN_OPTION));
}

static bool is_at_end(const cas_agent_def *def, place here, place end) {
    float pitch = 2.0f * swept_radius(def, here.at);
    return v2_distance(here.at, end.at) <= END_PITCHES * pitch && fabsf(here.height - end.height) <= def->height;
}

// Null unless the link still leads the agent between those two places.
static const cas_link_def *open_link(const cas_world *world, const cas_agent_def *def, const crossing_state *crossing) {
    const cas_link_def *link = cas_world_find_link(world, crossing->link);
    if (!link || (link->flags & CAS_LINK_OFF) || !(link->layers & def->link_mask)) {
        return NULL;
    }
    place start = place_of(cas_world_axes(world), link->start);
    place end = place_of(cas_world_axes(world), link->end);
    bool forwards = is_at_end(def, crossing->entry, start) && is_at_end(def, crossing->exit, end);
    bool backwards = is_at_end(def, crossing->entry, end) && is_at_end(def, crossing->exit, start);
    return forwards || (backwards && !(link->flags & CAS_LINK_ONE_WAY)) ? link : NULL;
}

place cas_exit_after(const goal_state *goal, const cas_agent_def *def, const corner_pool *pool, int32_t entry,
                     float feet) {
    place exit = corner_or_end(pool, pool->corners[entry].next, goal->path.end);
    return place_within_limits((place){exit.at, has_flag(def, CAS_AGENT_FOLLOW_GROUND) ? exit.height : feet});
}

static float distance_to_entry(const goal_state *goal, const corner_pool *pool, vec2 from) {
    const path_corner *next = &pool->corners[goal->path.next];
    return v2_distance(from, next->here.where.at) + maxf(next->remaining - pool->corners[next->entry].remaining, 0.0f);
}

// Takes note of the link that is next on the path. Returns false if that is closed.
static bool note_link(goal_state *goal, const cas_agent_def *def, const cas_world *world, const corner_pool *pool,
                      float feet) {
    crossing_state *crossing = &goal->crossing;
    int32_t entry = next_entry(pool, goal->path.next);
    const path_corner *corner = &pool->corners[entry];
    place where = {corner->here.where.at, has_flag(def, CAS_AGENT_FOLLOW_GROUND) ? corner->here.where.height : feet};
    if (corner->link.index != crossing->link.index || !is_at_end(def, where, crossing->entry)) {
        cas_leave_queue(goal);
    }
    crossing->link = corner->link;
    crossing->entry = place_within_limits(where);
    crossing->exit = cas_exit_after(goal, def, pool, entry, feet);
    const cas_link_def *link = open_link(world, def, crossing);
    crossing->kind = link ? link->kind : CAS_LINK_DOOR;
    return link != NULL;
}

void cas_leave_queue(goal_state *goal) {
    if (is_queuing(goal)) {
        goal->link_phase = LINK_NONE;
    }
}

static bool is_behind_others(const decision_context *context, const goal_state *goal, const guidance *guide) {
    const agent_body *me = context->me;
    vec2 entry = goal->crossing.entry.at;
    float reach = (1.0f + QUEUE_GAP) * me->radius + stopping_distance(context->def, context->motion->speed);
    for (int32_t i = 0; i < context->neighbors->count; i++) {
        const agent_body *other = context->neighbors->bodies[i];
        float distance = v2_distance(other->at, me->at);
        if (other->queue == queue_mark(goal) && distance < reach + other->radius &&
            v2_dot(v2_sub(other->at, me->at), guide->aim.direction) > AHEAD_COSINE * distance &&
            v2_distance(other->at, entry) < v2_distance(me->at, entry)) {
            return true;
        }
    }
    return false;
}

static bool is_at_entry(const goal_state *goal, const cas_agent_def *def, const corner_pool *pool, place here) {
    float overdue = maxf(goal->crossing.seconds - patience_of(def), 0.0f);
    float reach = minf((ENTRY_RADII + overdue) * def->radius + ENTRY_TURN_SHARE * def->min_turn_radius,
                       MOST_ENTRY_RADII * def->radius);
    return distance_to_entry(goal, pool, here.at) <= reach &&
           same_storey(def, here.height, goal->crossing.entry.height);
}

static void end_leaving(const decision_context *context, goal_state *goal, const guidance *guide) {
    const cas_agent_def *def = context->def;
    if (goal->link_phase == LINK_LEAVING &&
        (guide->top_speed == 0.0f || goal->crossing.seconds > cas_turn_seconds(def) ||
         v2_distance(context->motion->here.at, goal->crossing.exit.at) > 2.0f * front_distance(def))) {
        goal->link_phase = LINK_NONE;
    }
}

// Moves the agent between the phases of queuing, and returns how far it may still go.
static float take_place(const decision_context *context, goal_state *goal, const guidance *guide, float distance) {
    const cas_agent_def *def = context->def;
    float front = front_distance(def) + def->max_speed * context->seconds;
    if (goal->link_phase == LINK_TURN && distance <= 2.0f * front) {
        return is_at_entry(goal, def, context->level->corners, context->motion->here) ? 0.0f : distance;
    }
    bool behind = is_behind_others(context, goal, guide);
    if (distance <= front || behind || is_queuing(goal)) {
        goal->crossing.waited = is_queuing(goal) ? goal->crossing.waited : 0.0f;
        goal->link_phase = distance <= front ? LINK_AT_FRONT : LINK_QUEUING;
    }
    float room = distance - waiting_distance(def);
    return behind || room < 0.5f * def->radius ? 0.0f : room;
}

void cas_approach_link(const decision_context *context, goal_state *goal, guidance *guide) {
    const cas_agent_def *def = context->def;
    const corner_pool *pool = context->level->corners;
    end_leaving(context, goal, guide);
    if (guide->top_speed == 0.0f || next_entry(pool, goal->path.next) == NO_CORNER) {
        cas_leave_queue(goal);
        return;
    }
    place here = context->motion->here;
    float distance = distance_to_entry(goal, pool, here.at);
    float room = distance - waiting_distance(def);
    if (goal->link_phase != LINK_LEAVING || distance <= front_distance(def)) {
        if (note_link(goal, def, context->level->world, pool, here.height)) {
            room = take_place(context, goal, guide, distance);
        } else {
            cas_leave_queue(goal);
            cas_path_ask(goal);
        }
    }
    guide->top_speed = minf(guide->top_speed, safe_speed(def, GENTLE_STOP * room, context->seconds));
    if (guide->top_speed == 0.0f && guide->status != WAY_BLOCKED) {
        guide->status = is_queuing(goal) ? WAY_QUEUING : WAY_AWAITED;
    }
}

bool cas_prepare_crossing(const goal_state *goal, const cas_agent_def *def, const level_facts *level, place here,
                          crossing_state *crossing) {
    int32_t entry = next_entry(level->corners, goal->path.next);
    if (entry == NO_CORNER || level->corners->corners[entry].link.index != goal->crossing.link.index ||
        !is_at_entry(goal, def, level->corners, here)) {
        return false;
    }
    const cas_link_def *link = open_link(level->world, def, &goal->crossing);
    if (!link) {
        return false;
    }
    *crossing = goal->crossing;
    crossing->taken = crossing->link;
    crossing->left_entry = 0;
    crossing->entry = here;
    crossing->exit = cas_exit_after(goal, def, level->corners, entry, here.height);
    crossing->seconds = 0.0f;
    crossing->duration = link->duration > 0.0f ? link->duration : maxf(cas_crossing_time(crossing, def), CAS_TINY);
    if ((link->flags & CAS_LINK_HOST_MOVES) || has_flag(def, CAS_AGENT_HOST_MOVES)) {
        crossing->duration = 0.0f;
    }
    return true;
}

void cas_get_on_link(goal_state *goal, const corner_pool *pool, const crossing_state *crossing) {
    path_state *path = &goal->path;
    int32_t exit = pool->corners[next_entry(pool, path->next)].next;
    path->next = exit != NO_CORNER ? pool->corners[exit].next : NO_CORNER;
    path->from = crossing->exit;
    path->offsets[0] = (vec2){0.0f, 0.0f};
    path->offsets[1] = (vec2){0.0f, 0.0f};
    path->spread = 0;
    path->ticket++; // A path that is being planned begins on the wrong side.
    goal->crossing = *crossing;
    goal->stalled = 0.0f;
    goal->link_phase = LINK_CROSSING;
    goal->link_events |= 1u << CAS_AGENT_EVENT_LINK_BEGUN;
}

void cas_drop_link(goal_state *goal) {
    goal->link_events |= (uint8_t)(is_crossing(goal) << CAS_AGENT_EVENT_LINK_ENDED);
    goal->link_phase = LINK_NONE;
}

void cas_get_off_link(goal_state *goal, const cas_agent_def *def, const cas_world *world, const corner_pool *pool) {
    place exit = goal->crossing.exit;
    cas_drop_link(goal);
    goal->crossing.seconds = 0.0f;
    if (next_entry(pool, goal->path.next) == NO_CORNER ||
        distance_to_entry(goal, pool, exit.at) > front_distance(def)) {
        goal->link_phase = LINK_LEAVING;
    } else if (note_link(goal, def, world, pool, exit.height)) {
        goal->link_phase = LINK_AT_FRONT;
        goal->crossing.waited = CHAIN_WAIT;
    }
}
