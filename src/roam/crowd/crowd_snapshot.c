// Snapshots of a crowd. A restore builds the new state beside the old one and checks all of it before it takes over.
//
//     the options, whose decision is next, the slots, each agent with its route, the path service, and the navigator
#include "roam/crowd/crowd_snapshot.h"

#include "roam/crowd/crowd.h"

// Rises with any change to what is written, the layout of a struct included.
#define CROWD_FORMAT (CAS_FIRST_SNAPSHOT_FORMAT + 1)

// An agent is written in two runs of bytes, which leave out its route's address and the padding that pointers bring.
#define DEF_SIZE CAS_SIZE_THROUGH(cas_agent_def, area_mask)
#define STATE_OFFSET offsetof(agent, vehicle)
#define STATE_SIZE (CAS_SIZE_THROUGH(agent, goal.crossing) - STATE_OFFSET)

#define LEAST_AGENT_SIZE 400 // In bytes. An agent of any format takes more.

// Each size is the sum of the fields. If one changes, see that there is still no padding, and raise the format.
_Static_assert(sizeof(vehicle_state) == 80 && sizeof(recover_state) == 40 && sizeof(steer_state) == 36 &&
                   sizeof(guard_state) == 8 && sizeof(schedule_state) == 12 && sizeof(agent_status) == 8 &&
                   sizeof(path_state) == 96 && sizeof(crossing_state) == 60 && STATE_SIZE == 396,
               "snapshots hold an agent's state");
_Static_assert(offsetof(goal_state, route) - CAS_SIZE_THROUGH(goal_state, crossing) < sizeof(void *) &&
                   sizeof(goal_state) == offsetof(goal_state, route) + sizeof(void *) &&
                   sizeof(agent) - offsetof(agent, goal) - sizeof(goal_state) < sizeof(uint64_t),
               "snapshots hold nothing after an agent's `goal.crossing`");
_Static_assert(sizeof(service_queue) == 40 && sizeof(path_service) == 496, "snapshots hold the path service");

static bool is_first_format(const byte_reader *reader) {
    return reader->version == CAS_SNAPSHOT_VERSION;
}

static parcel_kind snapshot_kind(void) {
    return snapshot_parcel("CASC", "crowd snapshot", CROWD_FORMAT);
}

// The options that shape the future. The capacity does not.
static cas_crowd_def saved_options(const cas_crowd *crowd) {
    cas_crowd_def def = crowd->def;
    def.capacity = 0;
    return def;
}

static uint32_t checksum_of(const cas_brain *brain) {
    uint32_t checksum = 0;
    (void)cas_brain_get_checksum(brain, &checksum);
    return checksum;
}

static void write_agent(const cas_crowd *crowd, int32_t index, byte_writer *writer) {
    const agent *self = &crowd->agents[index];
    cas_agent_def def = self->def;
    def.brain = NULL;
    cas_write_bytes(writer, &def, DEF_SIZE);
    cas_write_bytes(writer, (const char *)self + STATE_OFFSET, STATE_SIZE);
    cas_write_u32(writer, checksum_of(brain_of(crowd, self)));
    cas_write_u32(writer, self->def.brain != NULL);
    cas_write_u32(writer, crowd->events[index]);
    if (self->goal.route) {
        cas_write_bytes(writer, self->goal.route, (size_t)self->goal.route_count * sizeof *self->goal.route);
    }
}

static void write_crowd(const void *object, byte_writer *writer) {
    const cas_crowd *crowd = object;
    cas_crowd_def def = saved_options(crowd);
    cas_write_bytes(writer, &def, sizeof def);
    cas_write_u32(writer, (uint32_t)crowd->axes);
    cas_write_u32(writer, (uint32_t)crowd->decision_turn);
    cas_slots_write(&crowd->slots, writer);
    for (int32_t index = 0; index < crowd->slots.count; index++) {
        if (slot_in_use(&crowd->slots, index)) {
            write_agent(crowd, index, writer);
        }
    }
    cas_patches_write(&crowd->nav.map.patches, writer);
    cas_write_bytes(writer, &crowd->service, sizeof crowd->service);
    cas_nav_write(&crowd->nav, writer);
}

cas_status cas_crowd_save(const cas_crowd *crowd, void *buffer, size_t capacity, size_t *size) {
    return crowd ? cas_parcel_save(snapshot_kind(), write_crowd, crowd, buffer, capacity, size) : CAS_ERROR_NULL;
}

typedef struct brain_list {
    const cas_brain *const *brains;
    int32_t count;
} brain_list;

// An agent that named no brain gets this release's default, whichever it had then.
static cas_status find_brain(const cas_crowd *crowd, brain_list known, byte_reader *reader, const cas_brain **brain) {
    uint32_t checksum = cas_read_u32(reader);
    bool named = cas_read_u32(reader);
    for (int32_t i = 0; named && i < known.count; i++) {
        if (checksum_of(known.brains[i]) == checksum) {
            *brain = known.brains[i];
            return CAS_OK;
        }
    }
    *brain = NULL;
    return !named || checksum == checksum_of(crowd->default_brain) ? CAS_OK : CAS_ERROR_UNKNOWN_BRAIN;
}

static bool read_state(cas_crowd *crowd, agent *self, byte_reader *reader) {
    *self = (agent){.goal.route = NULL};
    if (is_first_format(reader)) {
        return cas_first_format_read_agent(reader, self, &crowd->nav.map.corners);
    }
    cas_read_bytes(reader, &self->def, DEF_SIZE);
    cas_read_bytes(reader, (char *)self + STATE_OFFSET, STATE_SIZE);
    return self->def.size == sizeof self->def;
}

static cas_status read_agent(cas_crowd *crowd, int32_t index, brain_list known, byte_reader *reader) {
    agent read;
    if (!read_state(crowd, &read, reader)) {
        return CAS_ERROR_CORRUPT;
    }
    cas_agent_def def = read.def;
    cas_status found = find_brain(crowd, known, reader, &def.brain);
    uint32_t events = cas_read_u32(reader);
    if (reader->overrun || cas_agent_def_read(&read.def, &def, NULL) != CAS_OK || !cas_agent_is_sound(&read) ||
        events >> (CAS_AGENT_EVENT_LINK_ENDED + 1) != 0 ||
        (size_t)read.goal.route_count * sizeof(place) > reader_left(reader)) {
        return CAS_ERROR_CORRUPT;
    }
    CAS_TRY(found);
    CAS_TRY(cas_crowd_reserve_ground(crowd, &read.def));
    size_t route_size = (size_t)read.goal.route_count * sizeof(place);
    read.goal.route = route_size > 0 ? cas_allocate(crowd->host, (size_t)read.goal.route_count, sizeof(place)) : NULL;
    if (route_size > 0 && !read.goal.route) {
        return CAS_ERROR_MEMORY;
    }
    crowd->agents[index] = read;
    crowd->events[index] = (uint8_t)events;
    if (read.goal.route) {
        cas_read_bytes(reader, read.goal.route, route_size);
    }
    return are_sane(read.goal.route, route_size, CAS_MAX_LENGTH) ? CAS_OK : CAS_ERROR_CORRUPT;
}

static bool service_is_sound(const path_service *service) {
    const int64_t most_debt = INT64_MAX / 4;
    for (const service_queue *queue = service->queues; queue < service->queues + MAX_PLANNERS; queue++) {
        if (queue->turn < 0 || queue->group_turn < 0 || queue->group_mark > UINT8_MAX || !IS_SANE(queue->target)) {
            return false;
        }
    }
    return service->debt.effort >= 0 && service->debt.effort < most_debt && service->debt.casts >= 0 &&
           service->debt.casts < most_debt && service->first < MAX_PLANNERS && IS_SANE(service->epoch_seconds) &&
           is_within(service->size_count, 0, EXACT_SIZES + 1);
}

static bool read_paths(cas_crowd *crowd, byte_reader *reader) {
    if (is_first_format(reader)) {
        return cas_first_format_skip_searches(reader, crowd->def.search_nodes);
    }
    cas_read_bytes(reader, &crowd->service, sizeof crowd->service);
    bool sound = service_is_sound(&crowd->service) && cas_nav_read(&crowd->nav, reader);
    for (int32_t index = 0; sound && index < crowd->slots.count; index++) {
        sound =
            !slot_in_use(&crowd->slots, index) || crowd->agents[index].goal.path.next < crowd->nav.map.corners.count;
    }
    return sound;
}

static bool read_turn(cas_crowd *crowd, byte_reader *reader) {
    if (is_first_format(reader)) {
        return cas_first_format_read_turns(reader, &crowd->decision_turn);
    }
    crowd->decision_turn = (int32_t)cas_read_u32(reader);
    return crowd->decision_turn >= 0;
}

// Fills an empty crowd.
static cas_status read_crowd(cas_crowd *crowd, int32_t capacity, brain_list known, byte_reader *reader) {
    CAS_TRY(cas_nav_open(&crowd->nav, crowd->world, crowd->def.search_nodes, crowd->def.nav_memory, MAX_PLANNERS));
    CAS_TRY(read_turn(crowd, reader) ? CAS_OK : CAS_ERROR_CORRUPT);
    CAS_TRY(cas_slots_read(&crowd->slots, crowd->host, reader, CAS_MAX_CHARACTERS));
    if ((size_t)crowd->slots.live * LEAST_AGENT_SIZE > reader_left(reader)) {
        return CAS_ERROR_CORRUPT;
    }
    CAS_TRY(cas_crowd_reserve(crowd, maxi(crowd->slots.count, capacity)));
    // The corners of 1.0 leave room for the paths that replace them.
    crowd->nav.map.corners.limit = cas_crowd_corner_limit(crowd) / (is_first_format(reader) ? 2 : 1);
    for (int32_t index = 0; index < crowd->slots.count; index++) {
        CAS_TRY(slot_in_use(&crowd->slots, index) ? read_agent(crowd, index, known, reader) : CAS_OK);
    }
    CAS_TRY(is_first_format(reader) ? CAS_OK : cas_patches_read(&crowd->nav.map.patches, crowd->host, reader));
    return read_paths(crowd, reader) && !reader->overrun && reader_left(reader) == 0 ? CAS_OK : CAS_ERROR_CORRUPT;
}

static bool options_match(const cas_crowd *crowd, byte_reader *reader) {
    cas_crowd_def own = saved_options(crowd);
    cas_crowd_def saved = own;
    if (!is_first_format(reader)) {
        cas_read_bytes(reader, &saved, sizeof saved);
    } else if (!cas_first_format_read_options(reader, &saved)) {
        return false;
    }
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison,cert-exp42-c,cert-flp37-c): it has no padding.
    return memcmp(&own, &saved, sizeof own) == 0 && cas_read_u32(reader) == (uint32_t)crowd->axes;
}

cas_status cas_crowd_restore(cas_crowd *crowd, const void *data, size_t size, const cas_brain *const *brains,
                             int32_t brain_count, cas_error *error) {
    CAS_TRY(blame(error, crowd ? CAS_OK : CAS_ERROR_NULL, "crowd"));
    CAS_TRY(blame(error, check_array(brains, brain_count), "brains"));
    for (int32_t i = 0; i < brain_count; i++) {
        CAS_TRY(blame(error, brains[i] ? CAS_OK : CAS_ERROR_NULL, "brains"));
    }
    byte_reader reader;
    CAS_TRY(cas_parcel_open(snapshot_kind(), data, size, &reader, error));
    if (!options_match(crowd, &reader)) {
        return CAS_FAIL(error, CAS_ERROR_MISMATCH, "data", -1, "the snapshot is of a crowd with other options or axes");
    }

    cas_crowd next = *crowd;
    next.slots = (slot_table){0};
    next.block = (crowd_block){0};
    next.nav = (cas_nav){.planner_count = 0};
    next.service = (path_service){.first = 0};
    next.grid.shape = (grid_shape){1.0f, 1, 1};
    cas_status status = read_crowd(&next, crowd->block.capacity, (brain_list){brains, brain_count}, &reader);
    cas_crowd_release_state(status == CAS_OK ? crowd : &next);
    if (status != CAS_OK) {
        return blame(error, status, status == CAS_ERROR_UNKNOWN_BRAIN ? "brains" : "data");
    }
    *crowd = next;
    return CAS_OK;
}
