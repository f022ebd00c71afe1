// Records the zones of a track: pickups, boosts, speed limits and stop lines.
#include "replay/recording.h"

#include <math.h>

enum {
    MAX_ZONE_SEGMENTS = 400,
    ZONE_BUDGET = 3000000 // Letters. Past it, zones stay as they are.
};

enum { ZONE_GONE, ZONE_OFF, ZONE_ON };

typedef struct zone_slot {
    cas_zone_def def;
    int32_t number; // Its place among the shapes.
    int32_t state;
} zone_slot;

static bool looks_the_same(const cas_zone_def *a, const cas_zone_def *b) {
    return a->kind == b->kind && a->start == b->start && a->length == b->length && a->value == b->value &&
           a->lanes == b->lanes;
}

static void switch_zone(cas_replay *replay, zone_slot *slot, int32_t state) {
    if (slot->state != state) {
        replay_put(&replay->zones.switches, REPLAY_MILLI * replay->time);
        replay_put(&replay->zones.switches, slot->number);
        replay_put(&replay->zones.switches, state);
        slot->state = state;
    }
}

static void put_shape(cas_replay *replay, const cas_zone_def *def) {
    replay_tape *tape = &replay->zones.shapes;
    double length = (double)def->length;
    if (replay->track_def.flags & CAS_TRACK_CLOSED) {
        cas_track_get_length(replay->contact_check.track, &length);
        length = fmin(length, (double)def->length);
    }
    replay_put(tape, def->kind);
    replay_put(tape, (def->kind == CAS_ZONE_SPEED_LIMIT ? replay->plan.scale : REPLAY_MILLI) * (double)def->value);
    replay_put(tape, def->lanes & ((1u << replay->track_def.lane_count) - 1));
    replay_put_stretch(replay, def->start, def->start + length, MAX_ZONE_SEGMENTS, tape);
}

// One that has been moved or changed counts as another.
static void note_zone(cas_replay *replay, zone_slot *slot, const cas_zone_def *def) {
    if (slot->state == ZONE_GONE || !looks_the_same(&slot->def, def)) {
        switch_zone(replay, slot, ZONE_GONE);
        put_shape(replay, def);
        slot->def = *def;
        slot->number = replay->zones.count++;
    }
    switch_zone(replay, slot, def->flags & CAS_ZONE_OFF ? ZONE_OFF : ZONE_ON);
}

static bool has_room(const replay_zones *zones) {
    return zones->shapes.size + zones->switches.size < ZONE_BUDGET;
}

cas_status replay_record_zones(cas_replay *replay) {
    replay_zones *zones = &replay->zones;
    const cas_track *track = replay->contact_check.track;
    int32_t count = 0;
    cas_track_list_zones(track, NULL, 0, &count);
    cas_zone_id *ids = replay_grow(zones->ids, sizeof *ids, (size_t)count, &zones->id_capacity);
    if (!ids) {
        return CAS_ERROR_MEMORY;
    }
    zones->ids = ids;
    cas_track_list_zones(track, ids, count, &count);
    size_t slot_count = count > 0 ? (size_t)ids[count - 1].index + 1 : 0; // The list is in order of index.
    zone_slot *slots = replay_grow(zones->slots, sizeof *slots, slot_count, &zones->slot_capacity);
    if (!slots) {
        return CAS_ERROR_MEMORY;
    }
    zones->slots = slots;
    for (size_t index = 0, next = 0; index < zones->slot_capacity && has_room(zones); index++) {
        cas_zone_def def;
        if (next < (size_t)count && ids[next].index == index &&
            cas_zone_get_def(track, ids[next++], &def, sizeof def) == CAS_OK) {
            note_zone(replay, &slots[index], &def);
        } else {
            switch_zone(replay, &slots[index], ZONE_GONE);
        }
    }
    return zones->shapes.failed || zones->switches.failed ? CAS_ERROR_MEMORY : CAS_OK;
}
