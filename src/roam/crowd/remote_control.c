// Lets a game decide for agents: it reads their observations, and supplies their steering.
#include "mlp/brain.h"
#include "roam/crowd/crowd.h"
#include "roam/steer/observation.h"

// In radians of course, or as a share of the brake. A smaller change waits for the agent's next decision. Each decision
// advances its timers by a whole period, so one in every step would make it lose patience several times too soon.
#define SMALL_CHANGE 0.1f

// The grid has agents as they were before the last step, so these are described afresh.
typedef struct nearby_bodies {
    const cas_crowd *crowd;
    neighbor_search search;
    agent_body bodies[MAX_NEIGHBORS];
    int32_t count; // Of all that were found.
} nearby_bodies;

static void keep_if_near(void *context, int32_t index) {
    nearby_bodies *near = context;
    agent_body bodies[MAX_BODIES_OF_AGENT];
    int32_t count = cas_describe_bodies(&near->crowd->agents[index], index, bodies);
    for (const agent_body *body = bodies; body < bodies + count && body->index != near->search.me->index; body++) {
        float reach = body->radius + body->stop_time * v2_length(body->velocity);
        if (v2_distance(body->at, search_center(near->search)) < search_radius(near->search) + reach &&
            near->count++ < MAX_NEIGHBORS) {
            near->bodies[near->count - 1] = *body;
        }
    }
}

static void find_neighbors(nearby_bodies *near, neighbor_list *found, moving_obstacles *moving) {
    do {
        near->count = 0;
        cas_index_visit_strays(near->crowd, keep_if_near, near);
        cas_index_visit_area(near->crowd, square_round(search_center(near->search), search_radius(near->search)),
                             keep_if_near, near);
    } while (narrow_search(&near->search, near->count));

    // In order of index, since the order of a visit depends on more than a snapshot holds.
    for (int32_t i = 0; i < mini(near->count, MAX_NEIGHBORS); i++) {
        int32_t at = i;
        for (; at > 0 && found->bodies[at - 1]->index > near->bodies[i].index; at--) {
            found->bodies[at] = found->bodies[at - 1];
        }
        found->bodies[at] = &near->bodies[i];
    }
    cas_keep_avoided(near->search.me, near->count, found, moving);
}

static guidance recall_guidance(const cas_crowd *crowd, const decision_context *context, const agent *self) {
    return (guidance){.aim = aim_at(context, self->steer.aim),
                      .bend = self->remote.bend,
                      .remaining = cas_path_length(&self->goal, &crowd->nav.map.corners, context->me->at),
                      .top_speed = self->remote.top_speed};
}

static void observe(const cas_crowd *crowd, int32_t index, float *observation) {
    const agent *self = &crowd->agents[index];
    const motion *now = &self->vehicle.motion;
    float range = cas_sensor_range(crowd, self);
    // Inputs are divided by the top speed. In a step, an agent without any never steers.
    cas_agent_def def = self->def;
    def.max_speed = maxf(def.max_speed, MIN_OPTION);
    agent_body own[MAX_BODIES_OF_AGENT];
    cas_describe_bodies(self, index, own);

    view sight;
    moving_obstacles moving = {.count = 0};
    view_between_steps(&sight, crowd, self);
    cas_look_round(&sight, now->here, range);
    sight.moving = &moving;
    cas_view_find_movers(&sight, range / def.max_speed, &moving);
    nearby_bodies near = {.crowd = crowd, .search = {own, now->heading, range}};
    neighbor_list neighbors;
    find_neighbors(&near, &neighbors, &moving);

    decision_context context = {.def = &def,
                                .motion = now,
                                .me = own,
                                .level = &crowd->level,
                                .neighbors = &neighbors,
                                .moving = &moving,
                                .sight = &sight,
                                .range = range};
    guidance guide = recall_guidance(crowd, &context, self);
    steer_request request = steer_request_for(crowd, self, &guide);
    sensor_readings seen;
    cas_observe(&context, &request, &seen, observation);
}

cas_status cas_crowd_get_observations(const cas_crowd *crowd, const cas_agent_id *ids, int32_t count,
                                      float *observations, int32_t size) {
    CAS_TRY(check_batch(crowd, ids, observations, count));
    for (int32_t i = 0; i < count; i++) {
        const cas_brain *brain = brain_of(crowd, &crowd->agents[ids[i].index]);
        CAS_TRY(observation_size_of(cas_brain_def_of(brain)) == size ? CAS_OK : CAS_ERROR_MISMATCH);
    }
    for (int32_t i = 0; i < count; i++) {
        observe(crowd, (int32_t)ids[i].index, observations + (size_t)i * (size_t)size);
    }
    return CAS_OK;
}

// A null `steering` hands the agent back.
static void supply(agent *self, const cas_steering *steering) {
    vec2 course = {0.0f, 0.0f};
    float brake = 0.0f;
    if (steering) {
        float turn = flush_tiny(steering->left) - flush_tiny(steering->right);
        course = cas_turned(self->vehicle.motion.heading, CAS_PI * turn);
        brake = flush_tiny(steering->brake);
    }
    if (v2_distance(course, self->remote.course) > SMALL_CHANGE || fabsf(brake - self->remote.brake) > SMALL_CHANGE) {
        self->schedule.urgent = true;
    }
    self->remote.course = course;
    self->remote.brake = brake;
}

cas_status cas_crowd_set_steerings(cas_crowd *crowd, const cas_agent_id *ids, const cas_steering *steerings,
                                   int32_t count) {
    CAS_TRY(check_batch(crowd, ids, ids, count));
    for (int32_t i = 0; steerings && i < count; i++) {
        CAS_TRY(check_range(flush_tiny(steerings[i].left), 0.0f, 1.0f));
        CAS_TRY(check_range(flush_tiny(steerings[i].right), 0.0f, 1.0f));
        CAS_TRY(check_range(flush_tiny(steerings[i].brake), 0.0f, 1.0f));
    }
    for (int32_t i = 0; i < count; i++) {
        supply(&crowd->agents[ids[i].index], steerings ? &steerings[i] : NULL);
    }
    return CAS_OK;
}
