// Shares the budget among the agents that ask for paths, and hands those over.
#include "roam/crowd/crowd.h"

#define EPOCH_SECONDS 0.5f
#define GROUP_CELL 32.0f // In radii: agents whose targets are in one such cell are served together.

enum { EFFORT_PER_UNIT = 800, PICK_EFFORT = 10, LEAST_GARBAGE = 256, MOST_GROUND_UNITS = 1 << 19 };
enum { FULL_MARK = 0x80, GROUP_MARKS = 0x7f };

// The mark is a rough hash of where it is bound, so a search of bytes finds those who may share a path.
uint8_t cas_join_queue(agent *self, uint32_t step) {
    path_state *path = &self->goal.path;
    if (path->queue == QUEUE_JOINING) {
        // A trial would wipe out the quick planner's tree, which the rest of its group goes on using.
        path->queue = avoids_jam(&self->goal) ? QUEUE_FULL : QUEUE_QUICK;
        path->asked = step;
    }
    int exponent;
    (void)frexpf(self->def.radius, &exponent);
    float cells_per_unit = ldexpf(1.0f / GROUP_CELL, -exponent);
    uint32_t x = (uint32_t)grid_number(self->goal.target.at.x, cells_per_unit);
    uint32_t y = (uint32_t)grid_number(self->goal.target.at.y, cells_per_unit);
    return (uint8_t)((1u + (x * 12u + y) % GROUP_MARKS) | (path->queue == QUEUE_FULL ? FULL_MARK : 0u));
}

body_class cas_service_class(path_service *service, const cas_agent_def *def, float feet, bool *rounded) {
    body_class size = cas_body_class(def, 0.0f);
    int32_t known = 0;
    while (known < service->size_count && !same_class(&service->sizes[known], &size)) {
        known++;
    }
    *rounded = known == EXACT_SIZES;
    if (known == service->size_count && !*rounded) {
        service->sizes[service->size_count++] = size;
    }
    return *rounded ? cas_body_class_rounded(def, feet) : cas_body_class(def, feet);
}

static body_class class_of(cas_crowd *crowd, const agent *self, bool *rounded) {
    float feet = starting_motion(self).here.height;
    *rounded = false;
    return self->goal.path.exact ? cas_body_class(&self->def, feet)
                                 : cas_service_class(&crowd->service, &self->def, feet, rounded);
}

// The next agent that may share the planner's last path, or -1.
static int32_t next_of_group(cas_crowd *crowd, int32_t number) {
    service_queue *queue = &crowd->service.queues[number];
    const tree_state *tree = &crowd->nav.planners[number].root;
    while (queue->group_mark != 0 && queue->group_turn < crowd->slots.count) {
        const uint8_t *found = memchr(crowd->waiting + queue->group_turn, (int)queue->group_mark,
                                      (size_t)(crowd->slots.count - queue->group_turn));
        if (!found) {
            break;
        }
        int32_t index = (int32_t)(found - crowd->waiting);
        const agent *self = &crowd->agents[index];
        bool rounded;
        body_class size = class_of(crowd, self, &rounded);
        queue->group_turn = index + 1;
        if (same_class(&size, &tree->body) &&
            v2_distance(self->goal.target.at, queue->target.at) <= GROUP_CELL * size.radius) {
            return index;
        }
    }
    queue->group_mark = 0;
    return -1;
}

static int32_t first_in_queue(const uint8_t *waiting, int32_t number, int32_t first, int32_t end) {
    static const uint8_t nobody[CACHE_LINE] = {0};
    for (int32_t index = first; index < end; index++) {
        while (index % CACHE_LINE == 0 && end - index > CACHE_LINE &&
               memcmp(waiting + index, nobody, CACHE_LINE) == 0) {
            index += CACHE_LINE;
        }
        if (waiting[index] != 0 && (waiting[index] >= FULL_MARK) == (number == FULL_PLANNER)) {
            return index;
        }
    }
    return -1;
}

static int32_t next_in_queue(cas_crowd *crowd, int32_t number) {
    service_queue *queue = &crowd->service.queues[number];
    int32_t index = next_of_group(crowd, number);
    if (index >= 0) {
        return index;
    }
    int32_t turn = mini(queue->turn, crowd->slots.count);
    index = first_in_queue(crowd->waiting, number, turn, crowd->slots.count);
    index = index >= 0 ? index : first_in_queue(crowd->waiting, number, 0, turn);
    if (index >= 0) {
        queue->turn = index + 1;
        queue->group_turn = 0;
        queue->group_mark = crowd->waiting[index];
    }
    return index;
}

static void visit_held_corners(void *context, corner_pool *pool, corner_fn *visit) {
    cas_crowd *crowd = context;
    for (int32_t index = 0; index < crowd->slots.count; index++) {
        if (slot_in_use(&crowd->slots, index)) {
            visit(pool, &crowd->agents[index].goal.path.next);
        }
    }
    for (int32_t number = 0; number < MAX_PLANNERS; number++) {
        cas_planner_visit_corners(&crowd->nav.planners[number], pool, visit);
    }
}

// Collects once the pool has doubled. One that is nearly full is collected at every step in which it is needed.
static void free_corners(cas_crowd *crowd, nav_budget *left) {
    corner_pool *pool = &crowd->nav.map.corners;
    if (pool->count >= mini(2 * pool->kept + LEAST_GARBAGE + crowd->slots.count, pool->limit / 4 * 3) &&
        crowd->service.collected != crowd->nav.map.now.step) {
        left->effort -= pool->count + crowd->slots.count;
        cas_corners_collect(pool);
        crowd->service.collected = crowd->nav.map.now.step;
    }
}

static void begin_request(cas_crowd *crowd, int32_t number, int32_t index) {
    const agent *self = &crowd->agents[index];
    service_queue *queue = &crowd->service.queues[number];
    bool rounded;
    place start = starting_motion(self).here;
    float end_radius = cas_path_end_radius(&self->goal, &self->def, crowd->world, start.height);
    path_request request = {.user_data = self->def.user_data,
                            .body = class_of(crowd, self, &rounded),
                            .start = start,
                            .goal = self->goal.target,
                            .slack = ARRIVAL_SLACK * end_radius,
                            .asked = self->goal.path.asked};
    if (avoids_jam(&self->goal)) {
        request.longest = self->goal.jam.longest;
        request.closed = cas_jam_closure(&self->goal.jam, &self->def, request.start.at, request.goal.at);
    }
    queue->agent = index;
    queue->generation = id_at(crowd, index).generation;
    queue->ticket = self->goal.path.ticket;
    queue->rounded = rounded;
    queue->target = self->goal.target;
    cas_planner_begin(&crowd->nav.planners[number], &crowd->nav.map, &request);
}

static bool is_still_wanted(const cas_crowd *crowd, int32_t number) {
    const service_queue *queue = &crowd->service.queues[number];
    if (!slot_matches(&crowd->slots, (uint32_t)queue->agent, queue->generation)) {
        return false;
    }
    const path_state *path = &crowd->agents[queue->agent].goal.path;
    return path->ticket == queue->ticket && path->queue == (number == FULL_PLANNER ? QUEUE_FULL : QUEUE_QUICK);
}

static void end_request(cas_crowd *crowd, int32_t number) {
    const service_queue *queue = &crowd->service.queues[number];
    plan_state *plan = &crowd->nav.planners[number].now;
    agent *self = &crowd->agents[queue->agent];
    if (plan->phase == PLAN_GAVE_UP) {
        self->goal.path.queue = QUEUE_FULL;
        crowd->waiting[queue->agent] |= FULL_MARK;
    } else if (plan->phase == PLAN_DECLINED) {
        cas_path_keep_to_jam(&self->goal);
        crowd->waiting[queue->agent] = 0;
    } else if (queue->rounded && plan->result.status == CAS_PATH_UNREACHABLE) {
        self->goal.path.exact = 1; // Its own body may fit where the larger one does not.
    } else {
        cas_path_take(&self->goal, &self->def, plan->start.where, queue->target, &plan->result);
        transient_view seen;
        self->goal.path.doubtful = open_transients(crowd, queue->agent, &seen) ||
                                   (crowd->nav.map.cache.islands & crowd->nav.map.now.islands.transient);
        self->goal.path.aboard = is_riding(&self->vehicle);
        self->schedule.urgent = true;
        crowd->waiting[queue->agent] = 0;
    }
    plan->phase = PLAN_IDLE;
}

static bool any_left(const nav_budget *left) {
    return left->effort > 0 && left->casts > 0;
}

// Serves one queue until it is empty, or until no more than `spared` is left.
static void serve(cas_crowd *crowd, int32_t number, nav_budget *left, nav_budget spared) {
    planner *plans = &crowd->nav.planners[number];
    nav_budget share = {left->effort - spared.effort, left->casts - spared.casts};
    while (any_left(&share)) {
        if (plans->now.phase == PLAN_IDLE || !is_still_wanted(crowd, number)) {
            plans->now.phase = PLAN_IDLE;
            int32_t index = next_in_queue(crowd, number);
            if (index < 0) {
                break;
            }
            share.effort -= PICK_EFFORT;
            free_corners(crowd, &share);
            begin_request(crowd, number, index);
        }
        transient_view seen;
        const transient_source *transients = open_transients(crowd, crowd->service.queues[number].agent, &seen);
        const vehicle_state *vehicle = &crowd->agents[crowd->service.queues[number].agent].vehicle;
        if (is_riding(vehicle)) {
            cas_planner_run_aboard(plans, &crowd->nav.map, transients, vehicle->ground.velocity, &share);
        } else {
            cas_planner_run(plans, &crowd->nav.map, transients, &share);
        }
        if (!crowd->service.queues[number].rounded && !is_trial(&plans->now.request) &&
            is_known_unreachable(&plans->now)) {
            agent *self = &crowd->agents[crowd->service.queues[number].agent];
            cas_path_foresee_failure(&self->goal, starting_motion(self).here);
        }
        if (plans->now.phase >= PLAN_DONE) {
            end_request(crowd, number);
        }
    }
    *left = (nav_budget){share.effort + spared.effort, share.casts + spared.casts};
}

void cas_serve_paths(cas_crowd *crowd, float seconds, int32_t casts) {
    path_service *service = &crowd->service;
    nav_map *map = &crowd->nav.map;
    service->epoch_seconds += seconds;
    if (service->epoch_seconds >= EPOCH_SECONDS) {
        service->epoch_seconds = 0.0f;
        map->now.epoch++;
    }
    map->corners.limit = cas_crowd_corner_limit(crowd);
    map->corners.holders = visit_held_corners;
    map->corners.context = crowd;

    int64_t units = crowd->def.search_budget + (int64_t)(crowd->def.search_budget_per_agent * (float)crowd->slots.live);
    nav_budget left = {units * EFFORT_PER_UNIT - service->debt.effort, casts - service->debt.casts};
    left.effort -=
        cas_serve_ground(crowd, (int32_t)(units < MOST_GROUND_UNITS ? units : MOST_GROUND_UNITS) * EFFORT_PER_UNIT / 2);
    if (any_left(&left)) { // Each planner may use half, and then what the other has left.
        int32_t first = (int32_t)(service->first ^= 1u);
        serve(crowd, first, &left, (nav_budget){left.effort / 2, left.casts / 2});
        serve(crowd, first ^ 1, &left, (nav_budget){0, 0});
        serve(crowd, first, &left, (nav_budget){0, 0});
    }
    service->debt = (nav_budget){left.effort < 0 ? -left.effort : 0, left.casts < 0 ? -left.casts : 0};
}
