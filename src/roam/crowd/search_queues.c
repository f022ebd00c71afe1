// Shares the search budget among the agents that ask for a way round, and hands them their paths.
#include "roam/crowd/crowd.h"

#define SEARCH_PAUSE 0.25f // Seconds from one path to the next request.
#define BLOCKED_PAUSE 1.0f // The same after a search that failed.
#define CAST_SHARE 2       // Searches may use one part in this many of the budget of casts.

// Returns the first agent of a queue in a range, or -1. A quick queue reads only its own spans, since others may be
// served at the same time.
static int32_t first_in_queue(const cas_crowd *crowd, int32_t queue, int32_t first, int32_t end) {
    int mark = queue == DEEP_QUEUE ? ATTEMPT_DEEP : ATTEMPT_QUICK;
    while (first < end) {
        int32_t next = mini((first / QUEUE_SPAN + 1) * QUEUE_SPAN, end);
        const uint8_t *found =
            queue_admits(queue, first) ? memchr(crowd->waiting + first, mark, (size_t)(next - first)) : NULL;
        if (found) {
            return (int32_t)(found - crowd->waiting);
        }
        first = next;
    }
    return -1;
}

// Returns the next agent in a queue, taking them in turn, or -1.
static int32_t next_in_queue(cas_crowd *crowd, int32_t queue) {
    int32_t turn = mini(crowd->turns.search[queue], crowd->slots.count);
    int32_t index = first_in_queue(crowd, queue, turn, crowd->slots.count);
    index = index >= 0 ? index : first_in_queue(crowd, queue, 0, turn);
    if (index >= 0) {
        crowd->turns.search[queue] = index + 1;
    }
    return index;
}

static void begin_search(const cas_crowd *crowd, search *hunt, int32_t index) {
    const agent *self = &crowd->agents[index];
    hunt->now = (search_state){.phase = SEARCH_LOOKING,
                               .agent = index,
                               .generation = id_at(crowd, index).generation,
                               .ticket = self->goal.path.ticket,
                               .revision = cas_world_revision(crowd->world),
                               .attempt = self->goal.path.attempt,
                               .start = self->vehicle.motion.here,
                               .goal = self->goal.target,
                               .slack = 0.8f * target_radius(&self->goal, &self->def)};
}

static bool is_still_wanted(const cas_crowd *crowd, const search_state *now) {
    return slot_matches(&crowd->slots, (uint32_t)now->agent, now->generation) &&
           crowd->agents[now->agent].goal.path.ticket == now->ticket &&
           crowd->agents[now->agent].goal.path.attempt == now->attempt;
}

static void hand_over(agent *self, const search_state *now) {
    memcpy(self->goal.path.corners, now->corners, sizeof now->corners);
    self->goal.path.planned_for = now->goal.at;
    self->goal.path.kind = (uint8_t)now->path_kind;
    self->goal.path.revision = now->revision;
    self->goal.path.corner_count = (uint8_t)now->corner_count;
    self->goal.path.next_corner = now->corner_count > 0;
    self->goal.path.attempt = ATTEMPT_NONE;
    self->goal.path.pause = now->path_kind == PATH_BLOCKED ? BLOCKED_PAUSE : SEARCH_PAUSE;
    self->schedule.urgent = true;
}

// A full pool calls for a larger one, and a dead end for shorter strides. After that the agent makes do with the
// nearest place that was found.
static void try_harder(search *hunt, agent *self) {
    bool full = hunt->now.phase == SEARCH_FULL;
    if (full ? self->goal.path.attempt > ATTEMPT_QUICK : self->goal.path.attempt == ATTEMPT_FINEST) {
        cas_search_trace_back(hunt, PATH_BLOCKED);
        return;
    }
    self->goal.path.attempt = (uint8_t)(full ? ATTEMPT_DEEP : maxi(self->goal.path.attempt + 1, ATTEMPT_FINE));
    hunt->now.phase = SEARCH_IDLE;
}

static search_work advance(cas_crowd *crowd, search *hunt) {
    agent *self = &crowd->agents[hunt->now.agent];
    search_work work = {1, 0};
    if (hunt->now.phase == SEARCH_LOOKING) {
        work = cas_search_look(hunt, crowd->world, &self->def);
    } else if (hunt->now.phase == SEARCH_EXPANDING) {
        work = cas_search_expand(hunt, crowd->world, &self->def);
    } else if (hunt->now.phase == SEARCH_PULLING) {
        work = cas_search_pull(hunt, crowd->world, &self->def);
    }
    if (hunt->now.phase == SEARCH_FOUND) {
        hand_over(self, &hunt->now);
        hunt->now.phase = SEARCH_IDLE;
    } else if (hunt->now.phase > SEARCH_FOUND) {
        try_harder(hunt, self);
    }
    crowd->waiting[hunt->now.agent] = queue_mark(self);
    return work;
}

static search_work less(search_work all, search_work used) {
    return (search_work){all.places - used.places, all.casts - used.casts};
}

// Returns false if nobody in the queue is waiting.
static bool serve(cas_crowd *crowd, int32_t queue, search *hunt, search_work *left) {
    if (hunt->now.phase == SEARCH_IDLE || !is_still_wanted(crowd, &hunt->now)) {
        hunt->now.phase = SEARCH_IDLE;
        int32_t index = next_in_queue(crowd, queue);
        if (index < 0) {
            return false;
        }
        begin_search(crowd, hunt, index);
    }
    *left = less(*left, advance(crowd, hunt));
    return true;
}

static bool any_left(search_work left) {
    return left.places > 0 && left.casts > 0;
}

static search_work share_of(search_work all, int32_t parts) {
    return (search_work){maxi(all.places / parts, 1), maxi(all.casts / parts, 1)};
}

// Serves one queue until it is empty or its share is gone, and returns what it has used.
static search_work serve_alone(cas_crowd *crowd, int32_t queue, search_work share) {
    search hunt = crowd->searches[queue]; // The crowd's searches share cache lines, which threads would fight over.
    search_work left = share;
    while (any_left(left) && serve(crowd, queue, &hunt, &left)) {
    }
    crowd->searches[queue] = hunt;
    return less(share, left);
}

typedef struct serving_job {
    cas_crowd *crowd;
    search_work share;
    search_work used[QUICK_QUEUES];
} serving_job;

static void serve_quick_queue(void *context, int32_t queue) {
    serving_job *job = context;
    job->used[queue] = serve_alone(job->crowd, queue, job->share);
}

// The deep queue may use half, and the quick ones share the rest and run at once. Returns what is left.
static search_work serve_apart(cas_crowd *crowd, int32_t quick_queues, search_work left) {
    left = less(left, serve_alone(crowd, DEEP_QUEUE, share_of(left, 2)));
    serving_job job = {.crowd = crowd, .share = share_of(left, quick_queues)};
    cas_crowd_run(crowd, serve_quick_queue, &job, quick_queues);
    for (int32_t queue = 0; queue < quick_queues; queue++) {
        left = less(left, job.used[queue]);
    }
    return left;
}

static void serve_in_turn(cas_crowd *crowd, search_work left) {
    uint32_t busy = (1u << QUEUE_COUNT) - 1u;
    while (busy != 0 && any_left(left)) {
        for (int32_t queue = 0; queue < QUEUE_COUNT; queue++) {
            if ((busy >> queue & 1u) && !serve(crowd, queue, &crowd->searches[queue], &left)) {
                busy &= ~(1u << queue);
            }
        }
    }
}

void cas_serve_searches(cas_crowd *crowd) {
    int32_t for_agents = (int32_t)(crowd->def.search_budget_per_agent * (float)crowd->slots.live);
    search_work left = {crowd->def.search_budget + for_agents, maxi(crowd->def.cast_budget / CAST_SHARE, 1)};
    int32_t quick_queues = mini((crowd->slots.count + QUEUE_SPAN - 1) / QUEUE_SPAN, QUICK_QUEUES);
    serve_in_turn(crowd, quick_queues > 1 ? serve_apart(crowd, quick_queues, left) : left);
}
