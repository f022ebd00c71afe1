// Snapshots of a track, which are the same on every platform.
//
// They hold the fingerprint of its options, its shift, the next planner, the runners' slots and each live runner. That
// is all that 1.0 wrote. Then come the time, the world's history, the zones and the pickups of the last step.
#include "lane/track_fields.h"

enum { FIRST_RUNNER_SIZE = 220 }; // As 1.0 wrote it, in bytes, after the size of its options.

static const parcel_kind snapshot_kind = SNAPSHOT_PARCEL("CASt", "track snapshot");

static void write_zones(const zone_set *zones, byte_writer *writer) {
    record_layout layout;
    cas_layout_write(&layout, &cas_zone_record, writer);
    cas_slots_write(&zones->slots, writer);
    for (int32_t index = 0; index < zones->slots.count; index++) {
        if (slot_in_use(&zones->slots, index)) {
            cas_record_write(&layout, &zones->defs[index], writer);
        }
    }
    cas_write_u32(writer, (uint32_t)zones->taken_count);
    for (int32_t index = 0; index < zones->taken_count; index++) {
        const taken_pickup *taken = &zones->taken[index];
        cas_write_u32(writer, taken->runner.index);
        cas_write_u32(writer, taken->runner.generation);
        cas_write_u32(writer, taken->zone.index);
        cas_write_u32(writer, taken->zone.generation);
    }
}

static void write_track(const void *object, byte_writer *writer) {
    const cas_track *track = object;
    cas_write_u32(writer, track->fingerprint);
    cas_write_f64(writer, track->line.shift.x);
    cas_write_f64(writer, track->line.shift.y);
    cas_write_f64(writer, track->line.shift.height);
    record_layout layout;
    cas_layout_write(&layout, &cas_runner_record, writer);
    cas_write_u32(writer, (uint32_t)track->next_planner);
    cas_slots_write(&track->slots, writer);
    for (int32_t index = 0; index < track->slots.count; index++) {
        if (slot_in_use(&track->slots, index)) {
            cas_record_write(&layout, &track->runners[index], writer);
        }
    }
    cas_write_f64(writer, track->time);
    cas_write_u32(writer, track->world_history);
    write_zones(&track->zones, writer);
}

cas_status cas_track_save(const cas_track *track, void *buffer, size_t capacity, size_t *size) {
    return cas_parcel_save(snapshot_kind, write_track, track, buffer, capacity, size);
}

static cas_status refuse(cas_error *error, const char *field, size_t offset) {
    return CAS_FAIL(error, CAS_ERROR_CORRUPT, field, (int32_t)offset,
                    "byte %d: the track snapshot holds an impossible value in its %s", (int)offset, field);
}

// Reads a table of slots, and checks that the data are long enough for an item of some size in each that is in use.
static cas_status read_slots(slot_table *slots, const cas_host *host, byte_reader *reader, int32_t limit,
                             size_t item_size, cas_error *error) {
    size_t offset = reader->offset;
    cas_status status = cas_slots_read(slots, host, reader, limit);
    if (status == CAS_ERROR_MEMORY) {
        return blame(error, status, "ids");
    }
    return status == CAS_OK && reader_left(reader) >= (size_t)slots->live * item_size ? CAS_OK
                                                                                      : refuse(error, "ids", offset);
}

static cas_status read_runners(cas_track *track, byte_reader *reader, cas_error *error) {
    record_layout layout;
    CAS_TRY(blame(error, cas_layout_open(&layout, &cas_runner_record, FIRST_RUNNER_SIZE, reader), "runners"));
    size_t offset = reader->offset;
    uint32_t next_planner = cas_read_u32(reader);
    CAS_TRY(read_slots(&track->slots, track->host, reader, CAS_MAX_CHARACTERS, FIRST_RUNNER_SIZE, error));
    CAS_TRY(next_planner < (uint32_t)maxi(track->slots.count, 1) ? CAS_OK : refuse(error, "ids", offset));
    track->next_planner = (int32_t)next_planner;
    CAS_TRY(blame(error, cas_track_reserve(track, track->slots.count), "runners"));
    for (int32_t index = 0; index < track->slots.count; index++) {
        offset = reader->offset;
        if (slot_in_use(&track->slots, index) &&
            !cas_track_read_runner(track, &layout, &track->runners[index], reader)) {
            return refuse(error, "runners", offset);
        }
    }
    return CAS_OK;
}

static cas_status read_zones(cas_track *track, byte_reader *reader, cas_error *error) {
    zone_set *zones = &track->zones;
    record_layout layout;
    CAS_TRY(blame(error, cas_layout_read(&layout, &cas_zone_record, reader), "zones"));
    CAS_TRY(read_slots(&zones->slots, track->host, reader, CAS_MAX_ZONES, layout.size, error));
    CAS_TRY(blame(error, cas_zones_reserve(zones, track->host, zones->slots.count), "zones"));
    for (int32_t index = 0; index < zones->slots.count; index++) {
        size_t offset = reader->offset;
        if (slot_in_use(&zones->slots, index) && !cas_track_read_zone(&layout, &zones->defs[index], reader)) {
            return refuse(error, "zones", offset);
        }
    }
    size_t offset = reader->offset;
    uint32_t count = cas_read_u32(reader);
    CAS_TRY(count <= (uint32_t)zones->slots.count ? CAS_OK : refuse(error, "pickups", offset));
    for (taken_pickup *taken = zones->taken; taken < zones->taken + count; taken++) {
        taken->runner.index = cas_read_u32(reader);
        taken->runner.generation = cas_read_u32(reader);
        taken->zone.index = cas_read_u32(reader);
        taken->zone.generation = cas_read_u32(reader);
    }
    zones->taken_count = (int32_t)count;
    return CAS_OK;
}

// Reads into a track that has no runners or zones. The caller frees them after a failure.
static cas_status read_track(cas_track *track, byte_reader *reader, cas_error *error) {
    bool first_format = is_first_format(reader);
    size_t offset = reader->offset;
    spot *shift = &track->line.shift;
    shift->x = cas_read_f64(reader);
    shift->y = cas_read_f64(reader);
    shift->height = cas_read_f64(reader);
    if (!(fabs(shift->x) <= MAX_DISTANCE && fabs(shift->y) <= MAX_DISTANCE && fabs(shift->height) <= MAX_DISTANCE)) {
        return refuse(error, "shift", offset);
    }
    CAS_TRY(read_runners(track, reader, error));
    offset = reader->offset;
    track->time = first_format ? 0.0 : cas_read_f64(reader);
    track->world_history = first_format ? 0 : cas_read_u32(reader);
    CAS_TRY(track->time >= 0.0 && track->time <= MAX_TIME ? CAS_OK : refuse(error, "time", offset));
    CAS_TRY(first_format ? CAS_OK : read_zones(track, reader, error));
    return reader->overrun || reader_left(reader) > 0 ? refuse(error, "size", reader->offset) : CAS_OK;
}

cas_status cas_track_restore(cas_track *track, const void *data, size_t size, cas_error *error) {
    if (!track) {
        return blame(error, CAS_ERROR_NULL, "track");
    }
    byte_reader reader;
    CAS_TRY(cas_parcel_open(snapshot_kind, data, size, &reader, error));
    if (cas_read_u32(&reader) != track->fingerprint) {
        return CAS_FAIL(error, CAS_ERROR_MISMATCH, "data", -1, "the snapshot is of a track with other options");
    }
    cas_track restored = *track;
    restored.slots = (slot_table){0};
    restored.zones = (zone_set){0};
    restored.runners = NULL;
    restored.bodies = NULL;
    restored.capacity = 0;
    cas_status status = read_track(&restored, &reader, error);
    cas_track_release_contents(status == CAS_OK ? track : &restored);
    if (status == CAS_OK) {
        *track = restored;
    }
    return status;
}
