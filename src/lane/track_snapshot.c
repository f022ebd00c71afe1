// Snapshots of a track: the fingerprint of its options, its shift, the next planner, the slots, and each live runner.
#include "lane/track.h"

#define MAX_TIMER 1e30f    // Seconds. Above any that options can give, and far enough from overflow.
#define MAX_VELOCITY 1e30f // The same for a velocity.

_Static_assert(sizeof(runner) == offsetof(runner, events) + sizeof(uint32_t), "a runner must not end in padding");

// Rises with any change to what is written, the layout of a struct included.
#define TRACK_FORMAT CAS_FIRST_SNAPSHOT_FORMAT

static parcel_kind snapshot_kind(void) {
    return snapshot_parcel("CASt", "track snapshot", TRACK_FORMAT);
}

static void write_track(const void *object, byte_writer *writer) {
    const cas_track *track = object;
    cas_write_u32(writer, track->fingerprint);
    cas_write_bytes(writer, &track->line.shift, sizeof track->line.shift);
    cas_write_u32(writer, (uint32_t)track->next_planner);
    cas_slots_write(&track->slots, writer);
    for (int32_t index = 0; index < track->slots.count; index++) {
        if (slot_in_use(&track->slots, index)) {
            cas_write_bytes(writer, &track->runners[index], sizeof *track->runners);
        }
    }
}

cas_status cas_track_save(const cas_track *track, void *buffer, size_t capacity, size_t *size) {
    return cas_parcel_save(snapshot_kind(), write_track, track, buffer, capacity, size);
}

static bool within(float value, float low, float high) {
    return value >= low && value <= high;
}

static bool below(int32_t value, int32_t limit) {
    return value >= 0 && value < limit;
}

static bool is_cause(int32_t cause) {
    return below(cause, CAS_CAUSE_ORDER + 1);
}

static bool plan_is_valid(const cas_track *track, const runner *self) {
    const lane_plan *plan = &self->plan;
    return fabs(plan->exit) <= NO_LINE && fabs(plan->next_exit) <= NO_LINE && fabs(plan->start) <= NO_LINE &&
           within(plan->wait, 0.0f, MAX_TIMER) && within(plan->life, 0.0f, MAX_TIMER) &&
           below(plan->lane, track->lane_count) && below(plan->lane - self->lane + 1, 3) && is_cause(plan->cause);
}

static bool motion_is_valid(const cas_track *track, const runner *self) {
    return fabs(self->distance) <= MAX_DISTANCE && within(self->speed, 0.0f, CAS_MAX_LENGTH) &&
           within(self->brake, 0.0f, 1.0f) && within(self->position, -0.5f, (float)track->lane_count - 0.5f) &&
           fabsf(self->velocity.x) <= MAX_VELOCITY && fabsf(self->velocity.y) <= MAX_VELOCITY &&
           fabsf(self->velocity.z) <= MAX_VELOCITY && below(self->lane, track->lane_count) && self->side >= -1 &&
           self->side <= 1 && within(self->rays[0], 0.0f, FLT_MAX) && within(self->rays[1], 0.0f, FLT_MAX) &&
           within(self->rays[2], 0.0f, FLT_MAX) && self->lap >= 0;
}

static bool runner_is_valid(const cas_track *track, const runner *self) {
    return self->def.size == sizeof self->def && cas_runner_check_def(track, &self->def, NULL) == CAS_OK &&
           (self->def.max_speed == 0.0f || self->def.max_speed >= LEAST_POSITIVE) && motion_is_valid(track, self) &&
           plan_is_valid(track, self) && fabs(self->judged) <= NO_LINE && within(self->settle, 0.0f, MAX_TIMER) &&
           within(self->challenge, 0.0f, 1.0f) && within(self->hesitated, 0.0f, MAX_TIMER) &&
           within(self->waited, 0.0f, MAX_TIMER) && below(self->activity, CAS_ACTIVITY_OVERLAPPING + 1) &&
           is_cause(self->cause) && is_cause(self->change_cause) && is_cause(self->hit_cause) &&
           self->marks <= MARK_ALL && self->events < 2u << CAS_RUNNER_EVENT_FINISH;
}

static cas_status refuse(cas_error *error, const char *field, size_t offset) {
    return CAS_FAIL(error, CAS_ERROR_CORRUPT, field, (int32_t)offset,
                    "byte %d: the track snapshot holds an impossible value in its %s", (int)offset, field);
}

// Reads into a track that has no runners, and whose runners the caller frees after a failure.
static cas_status read_track(cas_track *track, byte_reader *reader, cas_error *error) {
    size_t offset = reader->offset;
    spot *shift = &track->line.shift;
    cas_read_bytes(reader, shift, sizeof *shift);
    uint32_t next_planner = cas_read_u32(reader);
    if (!(fabs(shift->x) <= MAX_DISTANCE && fabs(shift->y) <= MAX_DISTANCE && fabs(shift->height) <= MAX_DISTANCE)) {
        return refuse(error, "shift", offset);
    }
    offset = reader->offset;
    cas_status status = cas_slots_read(&track->slots, track->host, reader, CAS_MAX_CHARACTERS);
    if (status == CAS_ERROR_MEMORY) {
        return blame(error, status, "ids");
    }
    if (status != CAS_OK || next_planner >= (uint32_t)maxi(track->slots.count, 1) ||
        reader_left(reader) != (size_t)track->slots.live * sizeof *track->runners) {
        return refuse(error, "ids", offset);
    }
    track->next_planner = (int32_t)next_planner;
    CAS_TRY(blame(error, cas_track_reserve(track, track->slots.count), "runners"));
    for (int32_t index = 0; index < track->slots.count; index++) {
        if (slot_in_use(&track->slots, index)) {
            offset = reader->offset;
            cas_read_bytes(reader, &track->runners[index], sizeof *track->runners);
            CAS_TRY(runner_is_valid(track, &track->runners[index]) ? CAS_OK : refuse(error, "runners", offset));
        }
    }
    return CAS_OK;
}

cas_status cas_track_restore(cas_track *track, const void *data, size_t size, cas_error *error) {
    if (!track) {
        return blame(error, CAS_ERROR_NULL, "track");
    }
    byte_reader reader;
    CAS_TRY(cas_parcel_open(snapshot_kind(), data, size, &reader, error));
    if (cas_read_u32(&reader) != track->fingerprint) {
        return CAS_FAIL(error, CAS_ERROR_MISMATCH, "data", -1, "the snapshot is of a track with other options");
    }
    cas_track restored = *track;
    restored.slots = (slot_table){0};
    restored.runners = NULL;
    restored.bodies = NULL;
    restored.capacity = 0;
    cas_status status = read_track(&restored, &reader, error);
    cas_track_release_runners(status == CAS_OK ? track : &restored);
    if (status == CAS_OK) {
        *track = restored;
    }
    return status;
}
