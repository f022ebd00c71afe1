// What the game reads after a step: runners, states, standings and events.
#include "lane/moves.h"

#include <string.h>

#define FIRST_STATE_SIZE CAS_SIZE_THROUGH(cas_runner_state, cause)
#define FIRST_EVENT_SIZE CAS_SIZE_THROUGH(cas_runner_event, collider)

cas_status cas_track_list_runners(const cas_track *track, cas_runner_id *ids, int32_t capacity, int32_t *count) {
    if (!track || !count) {
        return CAS_ERROR_NULL;
    }
    CAS_TRY(check_array(ids, capacity));
    int32_t written = 0;
    for (int32_t index = 0; index < track->slots.count && written < capacity; index++) {
        if (slot_in_use(&track->slots, index)) {
            ids[written++] = runner_id_at(track, index);
        }
    }
    *count = track->slots.live;
    return CAS_OK;
}

static void write_state(const cas_track *track, cas_runner_id id, void *destination, size_t size) {
    const runner *self = &track->runners[id.index];
    cas_pose pose = cas_track_pose_at(track, self->position, self->distance, cas_sideways_turn(track, self));
    float lift = move_height(self, CAS_MOVE_JUMP, self->distance);
    bool moving = self->marks & MARK_MOVING;
    cas_runner_state state = {.id = id,
                              .user_data = self->def.user_data,
                              .distance = self->distance,
                              .position = lift > 0.0f
                                              ? v3_add(pose.position, axes_point(track->axes, (vec2){0.0f, 0.0f}, lift))
                                              : pose.position,
                              .forward = pose.forward,
                              .velocity = self->velocity,
                              .speed = self->speed,
                              .brake = self->brake,
                              .lane_position = self->position,
                              .lane = self->lane,
                              .lap = self->lap,
                              .activity = self->activity,
                              .cause = self->cause,
                              .move = moving ? self->move.kind : CAS_MOVE_NONE,
                              .move_progress = moving ? move_progress(self, self->distance) : 0.0f,
                              .jump_height = lift,
                              .body_height = self->def.height - move_height(self, CAS_MOVE_SLIDE, self->distance)};
    memcpy(destination, &state, size);
}

cas_status cas_track_get_states(const cas_track *track, const cas_runner_id *ids, int32_t count,
                                cas_runner_state *states, size_t state_size) {
    if (!track) {
        return CAS_ERROR_NULL;
    }
    CAS_TRY(check_array(ids, count));
    CAS_TRY(check_array(states, count));
    CAS_TRY(check_struct_size(state_size, FIRST_STATE_SIZE, sizeof *states));
    for (int32_t i = 0; i < count; i++) {
        CAS_TRY(cas_track_check_runner(track, ids[i]));
    }
    for (int32_t i = 0; i < count; i++) {
        write_state(track, ids[i], (char *)states + (size_t)i * state_size, state_size);
    }
    return CAS_OK;
}

cas_status cas_runner_get_state(const cas_track *track, cas_runner_id id, cas_runner_state *state, size_t size) {
    return cas_track_get_states(track, &id, 1, state, size);
}

// Of two who have finished the earlier leads, and of any others the farther. A tie goes to the lower index.
static bool is_ahead(const runner *first, const runner *second) {
    bool finished = first->marks & MARK_FINISHED;
    if (finished != ((second->marks & MARK_FINISHED) != 0)) {
        return finished;
    }
    double lead = finished ? second->finish_time - first->finish_time : first->distance - second->distance;
    return lead > 0.0 || (lead == 0.0 && first < second);
}

cas_status cas_runner_get_standing(const cas_track *track, cas_runner_id id, cas_standing *standing) {
    CAS_TRY(standing ? cas_track_check_runner(track, id) : CAS_ERROR_NULL);
    const runner *self = &track->runners[id.index];
    *standing = (cas_standing){.rank = 1};
    for (int32_t index = 0; index < track->slots.count; index++) {
        const runner *other = &track->runners[index];
        if (!slot_in_use(&track->slots, index) || !is_ahead(other, self)) {
            continue;
        }
        if (standing->rank++ == 1 || is_ahead(&track->runners[standing->ahead.index], other)) {
            standing->ahead = runner_id_at(track, index);
            standing->gap = other->distance - self->distance;
        }
    }
    return CAS_OK;
}

static cas_runner_event event_of(const cas_track *track, int32_t index, int32_t kind) {
    const runner *self = &track->runners[index];
    cas_runner_event event = {.runner = runner_id_at(track, index),
                              .user_data = self->def.user_data,
                              .kind = kind,
                              .activity = self->activity,
                              .cause = self->cause,
                              .lane = self->lane};
    if (kind == CAS_RUNNER_EVENT_HIT) {
        event.cause = self->hit_cause;
        event.collider = self->hit;
    } else if (kind == CAS_RUNNER_EVENT_CHANGE_BEGUN || kind == CAS_RUNNER_EVENT_CHANGE_ENDED) {
        event.cause = self->change_cause;
    } else if (kind == CAS_RUNNER_EVENT_MOVE_BEGUN || kind == CAS_RUNNER_EVENT_MOVE_ENDED) {
        event.move = self->event_move;
    }
    return event;
}

cas_status cas_track_get_events(const cas_track *track, cas_runner_event *events, size_t event_size, int32_t capacity,
                                int32_t *count) {
    if (!track || !count) {
        return CAS_ERROR_NULL;
    }
    CAS_TRY(check_array(events, capacity));
    CAS_TRY(check_struct_size(event_size, FIRST_EVENT_SIZE, sizeof *events));
    int32_t found = 0;
    int32_t next_taken = 0;
    for (int32_t index = 0; index < track->slots.count; index++) {
        uint32_t kinds = slot_in_use(&track->slots, index) ? track->runners[index].events : 0;
        for (int32_t kind = 0; kinds != 0; kind++, kinds >>= 1) {
            if ((kinds & 1u) && found++ < capacity) {
                cas_runner_event event = event_of(track, index, kind);
                memcpy((char *)events + (size_t)(found - 1) * event_size, &event, event_size);
            }
        }
        for (; next_taken < track->zones.taken_count && track->zones.taken[next_taken].runner.index == (uint32_t)index;
             next_taken++) {
            const taken_pickup *taken = &track->zones.taken[next_taken];
            if (slot_matches(&track->slots, taken->runner.index, taken->runner.generation) && found++ < capacity) {
                cas_runner_event event = event_of(track, index, CAS_RUNNER_EVENT_PICKUP);
                event.zone = taken->zone;
                memcpy((char *)events + (size_t)(found - 1) * event_size, &event, event_size);
            }
        }
    }
    *count = found;
    return CAS_OK;
}
