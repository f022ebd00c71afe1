// Giving agents goals and routes.
#include "roam/crowd.h"

// A new point this near to the old one, as a share of the distance to it, is the same target that has moved.
#define SAME_TARGET 0.25f

// An agent that has settled stays so until its goal has moved by this many radii.
#define JITTER 0.25f

static const cas_vec3 zero = {0.0f, 0.0f, 0.0f};

cas_goal cas_goal_hold(void) {
    return (cas_goal){CAS_GOAL_HOLD, zero, zero, 0.0f};
}

cas_goal cas_goal_arrive(cas_vec3 point) {
    return (cas_goal){CAS_GOAL_ARRIVE, point, zero, 0.0f};
}

cas_goal cas_goal_seek(cas_vec3 point) {
    return (cas_goal){CAS_GOAL_SEEK, point, zero, 0.0f};
}

cas_goal cas_goal_pursue(cas_vec3 point, cas_vec3 velocity) {
    return (cas_goal){CAS_GOAL_PURSUE, point, velocity, 0.0f};
}

cas_goal cas_goal_velocity(cas_vec3 velocity) {
    return (cas_goal){CAS_GOAL_VELOCITY, zero, velocity, 0.0f};
}

cas_goal cas_goal_flee(cas_vec3 threat, float distance) {
    return (cas_goal){CAS_GOAL_FLEE, threat, zero, distance};
}

cas_goal cas_goal_wander(cas_vec3 center, float distance) {
    return (cas_goal){CAS_GOAL_WANDER, center, zero, distance};
}

void cas_agent_release_route(const cas_crowd *crowd, agent *self) {
    cas_release(crowd->host, self->route, (size_t)self->route_count, sizeof *self->route);
    self->route = NULL;
    self->route_count = 0;
    self->waypoint = 0;
    set_mark(self, MARK_LOOPS, false);
}

void cas_agent_settle(agent *self) {
    self->target = (place){within_limits(stopping_point(self)), self->motion.here.height};
    self->wish.course = self->motion.heading;
    self->wish.speed = 0.0f;
    self->timers.stalled = 0.0f;
    set_mark(self, MARK_DONE, true);
    set_mark(self, MARK_RESTING, true);
    set_mark(self, MARK_PUSHING, false);
    cas_detour_restart(self);
}

static void set_out(agent *self, place target) {
    self->target = target;
    self->timers.stalled = 0.0f;
    self->exploration.best = 0.0f;

    set_mark(self, MARK_DONE, false);
    set_mark(self, MARK_RESTING, false);
    cas_detour_restart(self);
}

// Games set goals at every frame, so one that only repeats or nudges the last must not undo the agent's progress.
static bool carries_on(const agent *self, int32_t kind, place point, float distance) {
    if (kind != self->goal || self->route) {
        return false;
    }
    float moved = maxf(v2_distance(point.at, self->errand.point.at), fabsf(point.height - self->errand.point.height));
    float away = v2_distance(point.at, self->motion.here.at);
    if (kind == CAS_GOAL_FLEE) {
        return !has_mark(self, MARK_DONE) || away >= distance;
    }
    if (kind == CAS_GOAL_HOLD || kind == CAS_GOAL_VELOCITY) {
        return true;
    }
    if (has_mark(self, MARK_DONE)) {
        return moved <= JITTER * self->def.radius ||
               (moved <= self->def.arrive_radius && away <= self->def.arrive_radius);
    }
    return moved <= maxf(SAME_TARGET * away, kind == CAS_GOAL_WANDER ? distance : 0.0f);
}

static void give_goal(const cas_crowd *crowd, agent *self, const cas_goal *goal) {
    place point = place_of(crowd->axes, goal->point);
    bool same = carries_on(self, goal->kind, point, goal->distance);
    if (same && has_mark(self, MARK_DONE)) {
        return;
    }
    cas_agent_release_route(crowd, self);
    self->goal = (uint8_t)goal->kind;
    self->errand.point = point;
    self->errand.velocity = v2_flush(axes_ground(crowd->axes, goal->velocity));
    self->errand.distance = flush_tiny(goal->distance);
    if (goal->kind == CAS_GOAL_HOLD) {
        cas_agent_settle(self);
        self->errand.point = self->target;
    } else if (!same) {
        set_out(self, goal->kind == CAS_GOAL_WANDER ? self->motion.here : point);
    } else if (goal->kind == CAS_GOAL_ARRIVE || goal->kind == CAS_GOAL_SEEK) {
        self->target = point;
    }
}

static cas_status check_goal(const cas_goal *goal) {
    if (goal->kind < CAS_GOAL_HOLD || goal->kind > CAS_GOAL_WANDER) {
        return CAS_ERROR_RANGE;
    }
    CAS_TRY(check_vec3(goal->point));
    CAS_TRY(check_vec3(goal->velocity));
    return check_range(goal->distance, 0.0f, CAS_MAX_LENGTH);
}

cas_status cas_crowd_set_goals(cas_crowd *crowd, const cas_agent_id *ids, const cas_goal *goals, int32_t count) {
    CAS_TRY(check_batch(crowd, ids, goals, count));
    for (int32_t i = 0; i < count; i++) {
        CAS_TRY(check_goal(&goals[i]));
    }
    for (int32_t i = 0; i < count; i++) {
        give_goal(crowd, &crowd->agents[ids[i].index], &goals[i]);
    }
    return CAS_OK;
}

cas_status cas_agent_set_goal(cas_crowd *crowd, cas_agent_id id, cas_goal goal) {
    return cas_crowd_set_goals(crowd, &id, &goal, 1);
}

static bool is_on_route(const cas_crowd *crowd, const agent *self, const cas_vec3 *points, int32_t count) {
    bool same = self->route_count == count && !has_mark(self, MARK_DONE);
    for (int32_t i = 0; same && i < count; i++) {
        place point = place_of(crowd->axes, points[i]);
        same = point.at.x == self->route[i].at.x && point.at.y == self->route[i].at.y &&
               point.height == self->route[i].height;
    }
    return same;
}

cas_status cas_agent_set_route(cas_crowd *crowd, cas_agent_id id, const cas_vec3 *points, int32_t count, int32_t end) {
    CAS_TRY(check_agent(crowd, id));
    CAS_TRY(check_array(points, count));
    CAS_TRY(count > 0 && end >= CAS_ROUTE_ARRIVE && end <= CAS_ROUTE_LOOP ? CAS_OK : CAS_ERROR_RANGE);
    CAS_TRY(count <= CAS_MAX_ROUTE_POINTS ? CAS_OK : CAS_ERROR_LIMIT);
    for (int32_t i = 0; i < count; i++) {
        CAS_TRY(check_vec3(points[i]));
    }
    cas_goal first = end == CAS_ROUTE_SEEK ? cas_goal_seek(points[0]) : cas_goal_arrive(points[0]);
    if (count == 1) {
        return cas_agent_set_goal(crowd, id, first);
    }
    agent *self = &crowd->agents[id.index];
    if (is_on_route(crowd, self, points, count) && self->goal == first.kind &&
        has_mark(self, MARK_LOOPS) == (end == CAS_ROUTE_LOOP)) {
        return CAS_OK;
    }
    place *route = cas_allocate(crowd->host, (size_t)count, sizeof *route);
    if (!route) {
        return CAS_ERROR_MEMORY;
    }
    for (int32_t i = 0; i < count; i++) {
        route[i] = place_of(crowd->axes, points[i]);
    }

    cas_agent_release_route(crowd, self);
    self->goal = (uint8_t)first.kind;
    self->errand.point = route[0];
    self->route = route;
    self->route_count = count;
    set_mark(self, MARK_LOOPS, end == CAS_ROUTE_LOOP);
    set_out(self, route[0]);
    return CAS_OK;
}
