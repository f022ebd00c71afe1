// Taking on goals and routes, and settling at the end of them.
#include "roam/goal/goal.h"

#include "base/host.h"

// A new point this near to the old one, as a share of the distance to it, is the same target that has moved.
#define SAME_TARGET 0.25f

// An agent that has settled stays so until its goal has moved by this many radii.
#define JITTER 0.25f

void cas_goal_release_route(goal_state *goal, const cas_host *host) {
    cas_release(host, goal->route, (size_t)goal->route_count, sizeof *goal->route);
    goal->route = NULL;
    goal->route_count = 0;
    goal->waypoint = 0;
    goal->loops = false;
}

void cas_goal_settle(goal_state *goal, const cas_agent_def *def, const motion *now) {
    goal->target = (place){within_limits(stopping_point(def, now)), now->here.height};
    goal->stalled = 0.0f;
    goal->gathered = false;
    goal->arrival = ARRIVAL_RESTING;
    cas_path_restart(goal, def);
}

static void start_afresh(goal_state *goal) {
    goal->stalled = 0.0f;
    goal->caught = false;
    goal->gathered = false;
    goal->gathering = (gathering_state){.best = 0.0f};
    goal->flight.tries = 0;
}

static void set_out(goal_state *goal, const cas_agent_def *def, place target) {
    start_afresh(goal);
    goal->target = target;
    goal->arrival = ARRIVAL_UNDER_WAY;
    cas_path_restart(goal, def);
}

// Games set goals at every frame, so one that only repeats or nudges the last must not undo the agent's progress.
static bool carries_on(const goal_state *goal, const cas_agent_def *def, const motion *now, int32_t kind, place point,
                       float distance) {
    if (kind != goal->kind || goal->route) {
        return false;
    }
    vec2 expected = !has_settled(goal) && pursues(goal, def) ? quarry_of(goal).at : goal->point.at;
    float moved = maxf(v2_distance(point.at, expected), fabsf(point.height - goal->point.height));
    float away = v2_distance(point.at, now->here.at);
    if (kind == CAS_GOAL_FLEE) {
        return !has_settled(goal) || away >= distance;
    }
    if (kind == CAS_GOAL_HOLD || kind == CAS_GOAL_VELOCITY) {
        return true;
    }
    if (has_settled(goal)) {
        return moved <= JITTER * def->radius ||
               (moved <= def->arrive_radius && away <= def->arrive_radius && !is_moving(goal, def));
    }
    return moved <= maxf(SAME_TARGET * away, kind == CAS_GOAL_WANDER ? distance : def->radius);
}

static void take_velocity(goal_state *goal, const cas_agent_def *def, int32_t kind, vec2 point, vec2 velocity,
                          vec2 drift) {
    bool tracked = kind == CAS_GOAL_ARRIVE || (kind == CAS_GOAL_PURSUE && v2_equal(velocity, (vec2){0.0f, 0.0f}));
    if (tracked && kind == goal->kind && !goal->route) {
        cas_goal_track(goal, def, point, drift);
    } else {
        goal->velocity = tracked ? (vec2){0.0f, 0.0f} : velocity;
        goal->track = (goal_track){.last = point};
    }
}

goal_change cas_goal_give(goal_state *goal, const cas_agent_def *def, const motion *now, const cas_world *world,
                          vec2 drift, const cas_goal *given) {
    int32_t axes = cas_world_axes(world);
    place point = place_of(axes, given->point);
    bool same = carries_on(goal, def, now, given->kind, point, given->distance);
    take_velocity(goal, def, given->kind, point.at, v2_flush(axes_ground(axes, given->velocity)), drift);
    if (same && has_settled(goal)) {
        return GOAL_UNCHANGED;
    }
    cas_goal_release_route(goal, cas_world_host(world));
    goal->kind = given->kind;
    goal->point = point;
    goal->distance = flush_tiny(given->distance);
    if (given->kind == CAS_GOAL_HOLD) {
        cas_goal_settle(goal, def, now);
        goal->point = goal->target;
        return GOAL_SETTLED;
    }
    if (!same) {
        set_out(goal, def, given->kind == CAS_GOAL_WANDER ? now->here : point);
        return GOAL_SET_OUT;
    }
    if (given->kind == CAS_GOAL_ARRIVE || given->kind == CAS_GOAL_SEEK) {
        goal->target = point;
    }
    return GOAL_UNCHANGED;
}

static int32_t kind_of_route(int32_t end) {
    return end == CAS_ROUTE_SEEK ? CAS_GOAL_SEEK : CAS_GOAL_ARRIVE;
}

bool cas_goal_has_route(const goal_state *goal, int32_t axes, const cas_vec3 *points, int32_t count, int32_t end) {
    bool same = goal->route_count == count && !has_settled(goal) && goal->kind == kind_of_route(end) &&
                goal->loops == (end == CAS_ROUTE_LOOP);
    for (int32_t i = 0; same && i < count; i++) {
        place point = place_of(axes, points[i]);
        same = point.at.x == goal->route[i].at.x && point.at.y == goal->route[i].at.y &&
               point.height == goal->route[i].height;
    }
    return same;
}

void cas_goal_give_route(goal_state *goal, const cas_agent_def *def, const cas_host *host, place *route, int32_t count,
                         int32_t end) {
    cas_goal_release_route(goal, host);
    goal->kind = kind_of_route(end);
    goal->point = route[0];
    goal->velocity = (vec2){0.0f, 0.0f};
    goal->route = route;
    goal->route_count = count;
    goal->loops = end == CAS_ROUTE_LOOP;
    set_out(goal, def, route[0]);
}

void cas_goal_put_down(goal_state *goal, const cas_agent_def *def, const motion *now) {
    start_afresh(goal);
    cas_drop_link(goal);
    if (has_settled(goal)) {
        goal->kind = CAS_GOAL_HOLD;
        goal->point = now->here;
        cas_goal_settle(goal, def, now);
    }
    cas_path_restart(goal, def);
}

void cas_goal_evict(goal_state *goal, const cas_agent_def *def, place way_out) {
    if (has_settled(goal)) {
        goal->arrival = ARRIVAL_DISPLACED;
        goal->target = way_out; // Its old place is taken.
    }
    if (has_settled(goal) || goal->path.status != CAS_PATH_COMPLETE) {
        cas_path_restart(goal, def);
        goal->path.queue = QUEUE_NONE; // No path can start from inside. The guide asks for one once it is out.
    }
}

static void carry(place *where, vec2 offset) {
    where->at = v2_flush(within_limits(v2_add(where->at, offset)));
}

void cas_goal_carry(goal_state *goal, corner_pool *pool, vec2 offset) {
    path_state *path = &goal->path;
    if (has_settled(goal)) {
        carry(&goal->target, offset);
        carry(&goal->point, offset);
    }
    if (!path->aboard) {
        return;
    }
    carry(&path->planned_for, offset);
    carry(&path->from, offset);
    carry(&path->end, offset);
    for (int32_t corner = path->next; corner != NO_CORNER; corner = pool->corners[corner].next) {
        carry(&pool->corners[corner].here.where, offset);
    }
}
