// Adding, removing and changing zones.
#include "lane/track.h"

#define FIRST_DEF_SIZE CAS_SIZE_THROUGH(cas_zone_def, reserved)

static const cas_zone_def default_def = {
    .size = sizeof(cas_zone_def), .kind = CAS_ZONE_PICKUP, .value = 1.0f, .lanes = CAS_ALL_BITS, .layers = 1};

cas_status cas_zone_def_init(cas_zone_def *def, size_t size) {
    return cas_def_write(def, size, &default_def, FIRST_DEF_SIZE, sizeof default_def);
}

static cas_status check_value(const cas_zone_def *def, cas_error *error) {
    switch (def->kind) {
    case CAS_ZONE_PICKUP:
    case CAS_ZONE_STOP_LINE:
        return cas_check_field(error, "value", def->value, -CAS_MAX_LENGTH, CAS_MAX_LENGTH, "from -1e9 to 1e9");
    case CAS_ZONE_SPEED_SCALE:
        return cas_check_field(error, "value", def->value, LEAST_SPEED_SCALE, MOST_SPEED_SCALE, "from 0.01 to 10");
    case CAS_ZONE_SPEED_LIMIT:
        return cas_check_field(error, "value", def->value, LEAST_POSITIVE, CAS_MAX_LENGTH, "above 0, up to 1e9");
    default:
        return blame(error, CAS_ERROR_RANGE, "kind");
    }
}

cas_status cas_zone_read_def(const cas_zone_def *def, cas_zone_def *own, cas_error *error) {
    *own = default_def;
    CAS_TRY(cas_def_read(own, def, FIRST_DEF_SIZE, error));
    CAS_TRY(blame(error, own->flags & ~(uint32_t)CAS_ZONE_OFF ? CAS_ERROR_RANGE : CAS_OK, "flags"));
    CAS_TRY(blame(error, own->reserved != 0 ? CAS_ERROR_RANGE : CAS_OK, "reserved"));
    CAS_TRY(blame(error, cas_track_check_distance(own->start), "start"));
    CAS_TRY(cas_check_field(error, "length", own->length, 0.0f, CAS_MAX_LENGTH, "from 0 to 1e9"));
    CAS_TRY(check_value(own, error));
    own->length = flush_tiny(own->length);
    own->value = flush_tiny(own->value);
    return CAS_OK;
}

static void release_arrays(zone_set *zones, const cas_host *host) {
    cas_release(host, zones->defs, (size_t)zones->capacity, sizeof *zones->defs);
    cas_release(host, zones->taken, (size_t)zones->capacity, sizeof *zones->taken);
    cas_release(host, zones->entries, (size_t)zones->capacity, sizeof *zones->entries);
}

void cas_zones_release(zone_set *zones, const cas_host *host) {
    cas_slots_destroy(&zones->slots, host);
    release_arrays(zones, host);
}

cas_status cas_zones_reserve(zone_set *zones, const cas_host *host, int32_t capacity) {
    CAS_TRY(cas_slots_reserve(&zones->slots, host, capacity));
    zone_set grown = {.slots = zones->slots, .taken_count = zones->taken_count, .capacity = capacity};
    grown.defs = cas_allocate(host, (size_t)capacity, sizeof *grown.defs);
    grown.taken = cas_allocate(host, (size_t)capacity, sizeof *grown.taken);
    grown.entries = cas_allocate(host, (size_t)capacity, sizeof *grown.entries);
    if (!grown.defs || !grown.taken || !grown.entries) {
        release_arrays(&grown, host);
        return CAS_ERROR_MEMORY;
    }
    if (zones->capacity > 0) {
        memcpy(grown.defs, zones->defs, (size_t)zones->capacity * sizeof *grown.defs);
        memcpy(grown.taken, zones->taken, (size_t)zones->taken_count * sizeof *grown.taken);
    }
    release_arrays(zones, host);
    *zones = grown;
    return CAS_OK;
}

cas_status cas_zone_add(cas_track *track, const cas_zone_def *def, cas_zone_id *id, cas_error *error) {
    CAS_TRY(blame(error, track ? CAS_OK : CAS_ERROR_NULL, "track"));
    cas_zone_def own;
    CAS_TRY(cas_zone_read_def(def, &own, error));
    zone_set *zones = &track->zones;
    int32_t needed = zones->slots.live + 1;
    CAS_TRY(blame(error, needed > CAS_MAX_ZONES ? CAS_ERROR_LIMIT : CAS_OK, "track"));
    if (needed > zones->capacity) {
        int32_t capacity = maxi(next_capacity(zones->capacity, needed), zones->slots.capacity);
        CAS_TRY(blame(error, cas_zones_reserve(zones, track->host, capacity), "track"));
    }
    int32_t index = cas_slots_take(&zones->slots);
    zones->defs[index] = own;
    zones->sorted = false;
    if (id) {
        *id = (cas_zone_id){(uint32_t)index, zones->slots.slots[index].generation};
    }
    return CAS_OK;
}

static cas_status check_zone(const cas_track *track, cas_zone_id id) {
    if (!track) {
        return CAS_ERROR_NULL;
    }
    return slot_matches(&track->zones.slots, id.index, id.generation) ? CAS_OK : CAS_ERROR_ID;
}

cas_status cas_zone_remove(cas_track *track, cas_zone_id id) {
    CAS_TRY(check_zone(track, id));
    cas_slots_give_back(&track->zones.slots, (int32_t)id.index);
    track->zones.sorted = false;
    return CAS_OK;
}

cas_status cas_zone_get_def(const cas_track *track, cas_zone_id id, cas_zone_def *def, size_t size) {
    CAS_TRY(check_zone(track, id));
    return cas_def_write(def, size, &track->zones.defs[id.index], FIRST_DEF_SIZE, sizeof default_def);
}

cas_status cas_zone_set_def(cas_track *track, cas_zone_id id, const cas_zone_def *def, cas_error *error) {
    CAS_TRY(blame(error, check_zone(track, id), track ? "id" : "track"));
    CAS_TRY(blame(error, def ? CAS_OK : CAS_ERROR_NULL, "def"));
    cas_zone_def own;
    CAS_TRY(cas_zone_read_def(def, &own, error));
    cas_zone_def *kept = &track->zones.defs[id.index];
    track->zones.sorted &= own.start == kept->start && own.length == kept->length;
    *kept = own;
    return CAS_OK;
}

cas_status cas_track_list_zones(const cas_track *track, cas_zone_id *ids, int32_t capacity, int32_t *count) {
    if (!track || !count) {
        return CAS_ERROR_NULL;
    }
    CAS_TRY(check_array(ids, capacity));
    const slot_table *slots = &track->zones.slots;
    for (int32_t index = 0, written = 0; index < slots->count && written < capacity; index++) {
        if (slot_in_use(slots, index)) {
            ids[written++] = (cas_zone_id){(uint32_t)index, slots->slots[index].generation};
        }
    }
    *count = slots->live;
    return CAS_OK;
}
