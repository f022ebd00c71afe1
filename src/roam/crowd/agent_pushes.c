// Slides and knock-backs. They are made one at a time while everyone else stands, so each may take all the free room.
#include "roam/crowd/crowd.h"
#include "roam/guard/slide.h"

#include <cas/body.h>

#define SHORTEST_PUSH 1e-6f // In seconds.

typedef struct slider_in_crowd {
    const cas_crowd *crowd;
    const agent *self;
    body_fn *visit;
    void *context;
} slider_in_crowd;

static void visit_if_avoided(void *context, int32_t index) {
    const slider_in_crowd *job = context;
    const agent *other = &job->crowd->agents[index];
    if (other != job->self && (job->self->def.avoid_mask & other->def.groups)) {
        agent_body bodies[MAX_BODIES_OF_AGENT];
        int32_t count = cas_describe_bodies(other, index, bodies);
        for (int32_t i = 0; i < count; i++) {
            job->visit(job->context, &bodies[i]);
        }
    }
}

static void visit_others(const void *context, ground_rectangle area, body_fn *visit, void *visit_context) {
    slider_in_crowd job = *(const slider_in_crowd *)context;
    job.visit = visit;
    job.context = visit_context;
    cas_index_visit_strays(job.crowd, visit_if_avoided, &job);
    cas_index_visit_area(job.crowd, area, visit_if_avoided, &job);
}

static vec2 within_longest_slide(const cas_agent_def *def, vec2 offset) {
    float longest = CAS_MAX_SLIDE_RADII * def->radius;
    return v2_flush(v2_scale(offset, longest / maxf(v2_length(offset), longest)));
}

static void slide_agent(cas_crowd *crowd, int32_t index, vec2 offset) {
    agent *self = &crowd->agents[index];
    if (self->schedule.put_down) {
        cas_vehicle_land(&self->vehicle, &self->def, &crowd->level);
    }
    slider_in_crowd slider = {.crowd = crowd, .self = self};
    cas_slide(&self->vehicle, &self->def, &crowd->level, (body_source){visit_others, &slider},
              within_longest_slide(&self->def, offset));
    cas_index_update(crowd, index);
}

static cas_status read_offset(const cas_crowd *crowd, cas_agent_id id, cas_vec3 offset, vec2 *level) {
    CAS_TRY(check_agent(crowd, id));
    CAS_TRY(check_vec3(offset));
    *level = v2_flush(axes_ground(crowd->axes, offset));
    return v2_length(*level) <= CAS_MAX_SLIDE_RADII * crowd->agents[id.index].def.radius ? CAS_OK : CAS_ERROR_LIMIT;
}

cas_status cas_agent_slide(cas_crowd *crowd, cas_agent_id id, cas_vec3 offset, cas_vec3 *position) {
    vec2 level;
    CAS_TRY(read_offset(crowd, id, offset, &level));
    const agent *self = &crowd->agents[id.index];
    if (!is_crossing(&self->goal)) {
        cas_crowd_look_at_world(crowd);
        slide_agent(crowd, (int32_t)id.index, level);
    }
    if (position) {
        *position = axes_point(crowd->axes, self->vehicle.motion.here.at, self->vehicle.motion.here.height);
    }
    return CAS_OK;
}

cas_status cas_agent_push(cas_crowd *crowd, cas_agent_id id, cas_vec3 offset, float seconds) {
    vec2 level;
    CAS_TRY(read_offset(crowd, id, offset, &level));
    CAS_TRY(check_range(seconds, 0.0f, MAX_PUSH_SECONDS));
    agent *self = &crowd->agents[id.index];
    CAS_TRY(has_flag(&self->def, CAS_AGENT_HOST_MOVES) ? CAS_ERROR_MISMATCH : CAS_OK);
    if (is_crossing(&self->goal)) {
        return CAS_OK;
    }
    self->push.left = within_longest_slide(&self->def, v2_add(self->push.left, level));
    self->push.seconds = maxf(self->push.seconds, maxf(seconds, SHORTEST_PUSH));
    self->vehicle.motion.speed = 0.0f;
    desire_stop(&self->steer, &self->vehicle.motion);
    self->schedule.urgent = true;
    crowd->any_pushed = true;
    return CAS_OK;
}

// It slows evenly, so the way that is left goes with the square of the time that is.
static void advance_push(cas_crowd *crowd, int32_t index, float seconds) {
    agent *self = &crowd->agents[index];
    push_state *push = &self->push;
    float later = flush_tiny(maxf(push->seconds - seconds, 0.0f));
    float share = later / push->seconds;
    vec2 left = v2_flush(v2_scale(push->left, share * share));
    vec2 from = self->vehicle.motion.here.at;
    slide_agent(crowd, index, v2_sub(push->left, left));
    vec2 moved = v2_sub(self->vehicle.motion.here.at, from);
    *push = (push_state){left, later, v2_flush(within_limits(v2_scale(moved, 1.0f / seconds)))};
    self->schedule.urgent = self->schedule.urgent || later == 0.0f;
}

void cas_advance_pushes(cas_crowd *crowd, float seconds) {
    bool any = false;
    for (int32_t index = 0; crowd->any_pushed && index < crowd->slots.count; index++) {
        agent *self = &crowd->agents[index];
        if (slot_in_use(&crowd->slots, index) && is_pushed(self) && !is_crossing(&self->goal) &&
            !has_flag(&self->def, CAS_AGENT_HOST_MOVES)) {
            advance_push(crowd, index, seconds);
            any = true;
        } else {
            self->push = (push_state){.seconds = 0.0f};
        }
    }
    crowd->any_pushed = any;
}
