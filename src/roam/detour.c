// Shares the search budget among the agents that ask for a way round, and hands them their paths.
#include "roam/crowd.h"

#define SEARCH_PAUSE 0.25f // Seconds from one path to the next request.
#define BLOCKED_PAUSE 1.0f // The same after a search that failed.
#define CAST_SHARE 2       // Searches may use one part in this many of the budget of casts.

void cas_detour_request(agent *self) {
    if (self->attempt == ATTEMPT_NONE && !has_flag(self, CAS_AGENT_NO_DETOUR) && has_destination(self)) {
        self->attempt = self->path_kind == PATH_BLOCKED ? ATTEMPT_DEEP : ATTEMPT_QUICK;
    }
}

void cas_detour_restart(agent *self) {
    self->attempt = ATTEMPT_NONE;
    self->ticket++;
    self->path_kind = PATH_COMPLETE;
    self->corner_count = 0;
    self->next_corner = 0;
    self->path.planned_for = self->target.at;
    if (!has_mark(self, MARK_RESTING)) {
        cas_detour_request(self);
    }
}

// Returns the next agent in a queue, taking them in turn, or -1.
static int32_t next_in_queue(cas_crowd *crowd, int32_t queue) {
    size_t count = (size_t)crowd->slots.count;
    size_t turn = (size_t)mini(crowd->turns.search[queue], crowd->slots.count);
    uint8_t *found = memchr(crowd->waiting + turn, queue + 1, count - turn);
    found = found ? found : memchr(crowd->waiting, queue + 1, turn);
    if (!found) {
        return -1;
    }
    int32_t index = (int32_t)(found - crowd->waiting);
    crowd->turns.search[queue] = index + 1;
    return index;
}

static void begin_search(const cas_crowd *crowd, search *hunt, int32_t index) {
    const agent *self = &crowd->agents[index];
    hunt->now = (search_state){.phase = SEARCH_LOOKING,
                               .agent = index,
                               .generation = id_at(crowd, index).generation,
                               .ticket = self->ticket,
                               .revision = cas_world_revision(crowd->world),
                               .attempt = self->attempt,
                               .start = self->motion.here,
                               .goal = self->target,
                               .slack = 0.8f * target_radius(self)};
}

static bool is_still_wanted(const cas_crowd *crowd, const search_state *now) {
    return slot_matches(&crowd->slots, (uint32_t)now->agent, now->generation) &&
           crowd->agents[now->agent].ticket == now->ticket && crowd->agents[now->agent].attempt == now->attempt;
}

static void hand_over(agent *self, const search_state *now) {
    memcpy(self->path.corners, now->corners, sizeof now->corners);
    self->path.planned_for = now->goal.at;
    self->path_kind = (uint8_t)now->path_kind;
    self->path_revision = now->revision;
    self->corner_count = (uint8_t)now->corner_count;
    self->next_corner = now->corner_count > 0;
    self->attempt = ATTEMPT_NONE;
    self->timers.search = now->path_kind == PATH_BLOCKED ? BLOCKED_PAUSE : SEARCH_PAUSE;
    set_mark(self, MARK_THINK, true);
}

// A full pool calls for a larger one, and a dead end for shorter strides. After that the agent makes do with the
// nearest place that was found.
static void try_harder(search *hunt, agent *self) {
    bool full = hunt->now.phase == SEARCH_FULL;
    if (full ? self->attempt > ATTEMPT_QUICK : self->attempt == ATTEMPT_FINEST) {
        cas_search_trace_back(hunt, PATH_BLOCKED);
        return;
    }
    self->attempt = (uint8_t)(full ? ATTEMPT_DEEP : maxi(self->attempt + 1, ATTEMPT_FINE));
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

// Returns false if nobody in the queue is waiting.
static bool serve(cas_crowd *crowd, int32_t queue, search_work *left) {
    search *hunt = &crowd->searches[queue];
    if (hunt->now.phase == SEARCH_IDLE || !is_still_wanted(crowd, &hunt->now)) {
        hunt->now.phase = SEARCH_IDLE;
        int32_t index = next_in_queue(crowd, queue);
        if (index < 0) {
            return false;
        }
        begin_search(crowd, hunt, index);
    }
    search_work work = advance(crowd, hunt);
    left->places -= work.places;
    left->casts -= work.casts;
    return true;
}

void cas_detour_serve(cas_crowd *crowd) {
    int32_t for_agents = (int32_t)(crowd->def.search_budget_per_agent * (float)crowd->slots.live);
    search_work left = {crowd->def.search_budget + for_agents, maxi(crowd->def.cast_budget / CAST_SHARE, 1)};
    bool quick = true;
    bool deep = true;
    while ((quick || deep) && left.places > 0 && left.casts > 0) {
        quick = quick && serve(crowd, QUICK_QUEUE, &left);
        deep = deep && serve(crowd, DEEP_QUEUE, &left);
    }
}
