// What a crowd tells the game: its agents, their states and their events.
#include "roam/crowd/crowd.h"

#define FIRST_STATE_SIZE CAS_SIZE_THROUGH(cas_agent_state, waypoint)
#define FIRST_EVENT_SIZE CAS_SIZE_THROUGH(cas_agent_event, waypoint)

cas_status cas_crowd_list_agents(const cas_crowd *crowd, cas_agent_id *ids, int32_t capacity, int32_t *count) {
    CAS_TRY(crowd && count ? check_array(ids, capacity) : CAS_ERROR_NULL);
    int32_t listed = 0;
    for (int32_t index = 0; index < crowd->slots.count && listed < capacity; index++) {
        if (slot_in_use(&crowd->slots, index)) {
            ids[listed++] = id_at(crowd, index);
        }
    }
    *count = crowd->slots.live;
    return CAS_OK;
}

static void describe_link(const cas_crowd *crowd, const agent *self, cas_agent_state *state) {
    const goal_state *goal = &self->goal;
    const corner_pool *pool = &crowd->nav.map.corners;
    int32_t entry = next_entry(pool, goal->path.next);
    place exit = goal->crossing.exit;
    if (is_crossing(goal)) {
        state->link = goal->crossing.link;
        state->link_phase = CAS_LINK_PHASE_CROSSING;
    } else if (entry != NO_CORNER) {
        state->link = pool->corners[entry].link;
        state->link_phase = is_queuing(goal) ? CAS_LINK_PHASE_QUEUING : CAS_LINK_PHASE_AHEAD;
        exit = cas_exit_after(goal, &self->def, pool, entry, self->vehicle.motion.here.height);
    } else {
        return;
    }
    state->link_exit = axes_point(crowd->axes, exit.at, exit.height);
}

static void write_state(const cas_crowd *crowd, cas_agent_id id, void *out, size_t size) {
    const agent *self = &crowd->agents[id.index];
    const motion *now = &self->vehicle.motion;
    cas_agent_state state;
    memset(&state, 0, sizeof state); // Games hash states, padding and all.
    state.id = id;
    state.user_data = self->def.user_data;
    state.position = axes_point(crowd->axes, now->here.at, now->here.height);
    state.forward = axes_point(crowd->axes, now->facing, 0.0f);
    bool pushed = crowd->any_pushed && !v2_equal(self->push.velocity, (vec2){0.0f, 0.0f});
    state.velocity = axes_point(crowd->axes, pushed ? self->push.velocity : v2_scale(now->heading, now->speed), 0.0f);
    state.turn_rate = now->turn_rate;
    state.brake = now->brake;
    state.steering = self->steer.outputs;
    state.aim = axes_point(crowd->axes, self->steer.aim, now->here.height);
    state.activity = self->status.activity;
    state.cause = self->status.cause;
    state.waypoint = self->goal.waypoint;
    state.path_status = self->goal.path.status;
    if (has_destination(&self->goal) && !is_resting(&self->goal)) {
        place start = starting_motion(self).here;
        state.distance_left = cas_path_length(&self->goal, &crowd->nav.map.corners, start.at);
        if (is_crossing(&self->goal)) {
            state.distance_left += link_length(now->here, start, has_flag(&self->def, CAS_AGENT_FOLLOW_GROUND));
        }
    }
    describe_link(crowd, self, &state);
    const ground_contact *ground = &self->vehicle.ground;
    float up = 1.0f / sqrtf(1.0f + v2_dot(ground->gradient, ground->gradient));
    state.ground_normal = axes_point(crowd->axes, v2_step((vec2){0.0f, 0.0f}, ground->gradient, -up), up);
    state.ground_velocity = axes_point(crowd->axes, ground->velocity, 0.0f);
    memcpy(out, &state, size);
}

cas_status cas_crowd_get_states(const cas_crowd *crowd, const cas_agent_id *ids, int32_t count, cas_agent_state *states,
                                size_t state_size) {
    CAS_TRY(check_batch(crowd, ids, states, count));
    CAS_TRY(check_struct_size(state_size, FIRST_STATE_SIZE, sizeof *states));
    for (int32_t i = 0; i < count; i++) {
        write_state(crowd, ids[i], (char *)states + (size_t)i * state_size, state_size);
    }
    return CAS_OK;
}

cas_status cas_agent_get_state(const cas_crowd *crowd, cas_agent_id id, cas_agent_state *state, size_t size) {
    return cas_crowd_get_states(crowd, &id, 1, state, size);
}

cas_status cas_crowd_get_events(const cas_crowd *crowd, cas_agent_event *events, size_t event_size, int32_t capacity,
                                int32_t *count) {
    CAS_TRY(crowd && count ? check_array(events, capacity) : CAS_ERROR_NULL);
    CAS_TRY(check_struct_size(event_size, FIRST_EVENT_SIZE, sizeof *events));
    int32_t found = 0;
    for (int32_t index = 0; index < crowd->slots.count; index++) {
        const agent *self = &crowd->agents[index];
        int32_t kind = 0;
        for (uint32_t bits = crowd->events[index]; bits != 0; bits >>= 1, kind++) {
            if ((bits & 1u) && found++ < capacity) {
                cas_agent_event event = {.agent = id_at(crowd, index),
                                         .user_data = self->def.user_data,
                                         .kind = kind,
                                         .activity = self->status.activity,
                                         .cause = self->status.cause,
                                         .waypoint = self->goal.waypoint};
                if (kind >= CAS_AGENT_EVENT_LINK_BEGUN) {
                    event.link = self->goal.crossing.taken;
                }
                memcpy((char *)events + (size_t)(found - 1) * event_size, &event, event_size);
            }
        }
    }
    *count = found;
    return CAS_OK;
}
