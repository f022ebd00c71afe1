// A crowd's memory, and what the files of the public calls share.
#ifndef CAS_ROAM_CROWD_H
#define CAS_ROAM_CROWD_H

#include "base/slots.h"
#include "roam/crowd/body_index.h"
#include "roam/crowd/path_service.h"

// A crowd has room for this many corners for each agent, besides those in its navigator's pool.
enum { CORNERS_PER_AGENT = 2 };

// So many agents of a crowd may be on links, or have their turn at them, at once.
enum { MAX_TURNS = 1024 };

// The arrays that have an item for each index. They are parts of one block, so that they grow together or not at all.
typedef struct crowd_block {
    void *memory;
    int32_t capacity;
} crowd_block;

struct cas_crowd {
    const cas_world *world;
    const cas_host *host;
    int32_t axes;
    level_facts level;
    cas_crowd_def def;
    cas_brain *default_brain;
    const steer_policy *policy; // Null, except in training.

    slot_table slots;
    crowd_block block;
    agent *agents;
    uint8_t *events;  // A bit for each cas_agent_event_kind.
    uint8_t *waiting; // As cas_join_queue() gives it, or 0. It is written at every step.
    neighbor_grid grid;
    body_index bodies;
    bool any_pushed;    // If not, every agent's `push` is zero.
    int32_t swap_steps; // Once it has run down to 0, nobody is in a group.

    cas_nav nav;
    path_service service;
    int32_t decision_turn; // Whose decision is next, where a budget shares them out.
};

// How agents are split into tasks. It depends on their number alone.
enum { MAX_TASKS = 64, MIN_TASK_SIZE = 128 };

typedef struct index_range {
    int32_t first;
    int32_t end;
} index_range;

static inline int32_t task_count(int32_t count) {
    return maxi(mini(count / MIN_TASK_SIZE, MAX_TASKS), 1);
}

static inline index_range task_range(int32_t count, int32_t task) {
    int32_t size = (count + task_count(count) - 1) / task_count(count);
    return (index_range){mini(task * size, count), mini((task + 1) * size, count)};
}

static inline cas_status check_agent(const cas_crowd *crowd, cas_agent_id id) {
    if (!crowd) {
        return CAS_ERROR_NULL;
    }
    return slot_matches(&crowd->slots, id.index, id.generation) ? CAS_OK : CAS_ERROR_ID;
}

// The ids of a batch, and the array that goes with them.
static inline cas_status check_batch(const cas_crowd *crowd, const cas_agent_id *ids, const void *items,
                                     int32_t count) {
    CAS_TRY(crowd ? check_array(ids, count) : CAS_ERROR_NULL);
    CAS_TRY(check_array(items, count));
    for (int32_t i = 0; i < count; i++) {
        CAS_TRY(check_agent(crowd, ids[i]));
    }
    return CAS_OK;
}

static inline cas_agent_id id_at(const cas_crowd *crowd, int32_t index) {
    return (cas_agent_id){(uint32_t)index, crowd->slots.slots[index].generation};
}

static inline const cas_brain *brain_of(const cas_crowd *crowd, const agent *self) {
    return self->def.brain ? self->def.brain : crowd->default_brain;
}

static inline steer_request steer_request_for(const cas_crowd *crowd, const agent *self, const guidance *guide) {
    return (steer_request){.brain = brain_of(crowd, self),
                           .policy = crowd->policy,
                           .remote = &self->remote,
                           .goal = &self->goal,
                           .guide = guide,
                           .last_course = self->steer.desired.course,
                           .insisting_rank = insisting_rank(&self->recover, &self->goal, &self->def)};
}

static inline int32_t cas_crowd_corner_limit(const cas_crowd *crowd) {
    return crowd->nav.pool_corners + CORNERS_PER_AGENT * crowd->slots.count;
}

static inline vec2 goal_point_of(const void *agents, const agent_body *neighbor) {
    const goal_state *goal = &((const agent *)agents)[neighbor->index].goal;
    return goal->kind == CAS_GOAL_FLEE ? neighbor->at : goal->point.at;
}

// As cas_transients_open(), for one agent.
static inline const transient_source *open_transients(const cas_crowd *crowd, int32_t index, transient_view *seen) {
    const agent *self = &crowd->agents[index];
    *seen =
        (transient_view){.world = crowd->world,
                         .grid = &crowd->grid,
                         .def = &self->def,
                         .others = {goal_point_of, crowd->agents},
                         .index = (uint32_t)index,
                         .goal = self->goal.kind == CAS_GOAL_PURSUE ? quarry_of(&self->goal).at : self->goal.point.at,
                         .pursues = self->goal.kind == CAS_GOAL_PURSUE};
    return cas_transients_open(seen);
}

// Patches of ground are brought up to date only in a step, so after an edit this does without them.
static inline void view_between_steps(view *sight, const cas_crowd *crowd, const agent *self) {
    bool current = crowd->nav.map.patches.memory && crowd->nav.map.now.history == cas_world_history(crowd->world);
    level_access level = {crowd->world, current ? crowd->level.patches : NULL, false, self->vehicle.ground.velocity};
    cas_view_init(sight, level, &self->def, NULL);
}

// crowd.c

cas_status cas_crowd_reserve(cas_crowd *crowd, int32_t capacity);

// Frees the slots, the block, the routes and the navigator.
void cas_crowd_release_state(cas_crowd *crowd);

// Runs tasks that may ask the host for casts: on its threads, unless it answers only on this one.
void cas_crowd_run(const cas_crowd *crowd, cas_task_fn *task, void *context, int32_t count);

// Brings `level` and the map up to date with the world.
void cas_crowd_look_at_world(cas_crowd *crowd);

// agent_pushes.c: moves those who are being knocked back, after everyone else has moved.
void cas_advance_pushes(cas_crowd *crowd, float seconds);

// slot_swaps.c: lets members of a group swap slots. Each looks for a swap once in so many steps.
enum { SWAP_STEPS = 6 };
void cas_swap_slots(cas_crowd *crowd);

// agent_options.c

// Copies the caller's def, which may be null, over the defaults, and checks it.
cas_status cas_agent_def_read(cas_agent_def *own, const cas_agent_def *def, cas_error *error);

// crowd_bodies.c

// Copies what agents may know of each other into the grid. Returns whether any of them is at a link.
bool cas_grid_build(cas_crowd *crowd);

enum { MAX_BODIES_OF_AGENT = 3 };

// What others must keep clear of now: the agent, and its landings if it is on a link. Returns how many.
int32_t cas_describe_bodies(const agent *self, int32_t index, agent_body bodies[MAX_BODIES_OF_AGENT]);

// link_turns.c: hands out turns, and begins crossings. Returns whether it began any, so that the grid is out of date.
bool cas_serve_links(cas_crowd *crowd, float seconds);

// link_crossing.c

void cas_begin_crossing(cas_crowd *crowd, agent *self, const crossing_state *crossing);

// The whole step of an agent who is on a link.
void cas_cross_link(const cas_crowd *crowd, agent *self, float seconds);

// decision.c

float cas_sensor_range(const cas_crowd *crowd, const agent *self);

// How far round it an agent with sensors of this range looks.
float cas_view_reach(const cas_agent_def *def, vec2 at, float range);

// Fills the view that such an agent has for a decision.
void cas_look_round(view *sight, place here, float range);

// Runs the stages that renew the agent's desired velocity.
void cas_decide(const cas_crowd *crowd, agent *self, const agent_body *me, float step_seconds);

// crowd_ground.c

// Gets the memory that a body with these options needs, if it follows the ground.
cas_status cas_crowd_reserve_ground(cas_crowd *crowd, const cas_agent_def *def);

// Builds the patches that agents have missed, until it has spent about this much effort. Returns what it has spent.
int32_t cas_serve_ground(cas_crowd *crowd, int32_t effort);

// Moves the paths and places of agents who stand on a moving platform along with it.
void cas_carry_riders(cas_crowd *crowd, float seconds);

// path_service.c

// For an agent that asks for a path: notes when it did, and returns its mark among those who wait.
uint8_t cas_join_queue(agent *self, uint32_t step);

// The class whose tiles a body uses, and whether that is larger than the body.
body_class cas_service_class(path_service *service, const cas_agent_def *def, float feet, bool *rounded);

// Spends the step's budget, and so many casts, on the paths that agents wait for.
void cas_serve_paths(cas_crowd *crowd, float seconds, int32_t casts);

#endif
