// Snapshots of a crowd. A restore builds the new state beside the old one and checks all of it before it takes over.
#include "roam/crowd.h"

// Far above what any number of the state can reach, and far enough below overflow.
#define MAX_MAGNITUDE 1e18f

static parcel_kind snapshot_kind(void) {
    return (parcel_kind){"CASC", "crowd snapshot", CAS_SNAPSHOT_VERSION, CAS_SNAPSHOT_VERSION};
}

// The options that shape the future. The capacity does not.
static void write_options(const cas_crowd *crowd, byte_writer *writer) {
    cas_crowd_def def = crowd->def;
    def.capacity = 0;
    cas_write_bytes(writer, &def, sizeof def);
    cas_write_u32(writer, (uint32_t)crowd->axes);
}

static uint32_t checksum_of(const cas_brain *brain) {
    uint32_t checksum = 0;
    (void)cas_brain_get_checksum(brain, &checksum);
    return checksum;
}

static void write_agent(const cas_crowd *crowd, int32_t index, byte_writer *writer) {
    const agent *self = &crowd->agents[index];
    agent copy = *self;
    copy.def.brain = NULL;
    copy.route = NULL;
    cas_write_bytes(writer, &copy, sizeof copy);
    cas_write_u32(writer, checksum_of(brain_of(crowd, self)));
    cas_write_u32(writer, self->def.brain != NULL);
    cas_write_u32(writer, crowd->events[index]);
    if (self->route) {
        cas_write_bytes(writer, self->route, (size_t)self->route_count * sizeof *self->route);
    }
}

static void write_crowd(const void *object, byte_writer *writer) {
    const cas_crowd *crowd = object;
    write_options(crowd, writer);
    cas_write_bytes(writer, &crowd->turns, sizeof crowd->turns);
    cas_slots_write(&crowd->slots, writer);
    for (int32_t index = 0; index < crowd->slots.count; index++) {
        if (slot_in_use(&crowd->slots, index)) {
            write_agent(crowd, index, writer);
        }
    }
    for (const search *hunt = crowd->searches; hunt < crowd->searches + QUEUE_COUNT; hunt++) {
        search_state now = hunt->now.phase == SEARCH_IDLE ? (search_state){0} : hunt->now;
        cas_write_bytes(writer, &now, sizeof now);
        cas_write_bytes(writer, hunt->nodes, (size_t)now.node_count * sizeof *hunt->nodes);
        cas_write_bytes(writer, hunt->heap, (size_t)now.heap_count * sizeof *hunt->heap);
    }
}

cas_status cas_crowd_save(const cas_crowd *crowd, void *buffer, size_t capacity, size_t *size) {
    return crowd ? cas_parcel_save(snapshot_kind(), write_crowd, crowd, buffer, capacity, size) : CAS_ERROR_NULL;
}

static bool are_sane(const void *floats, size_t size, float limit) {
    for (size_t offset = 0; offset < size; offset += sizeof(float)) {
        float value;
        memcpy(&value, (const char *)floats + offset, sizeof value);
        if (check_range(value, -limit, limit) != CAS_OK) {
            return false;
        }
    }
    return true;
}

static bool is_unit(vec2 direction) {
    return fabsf(v2_dot(direction, direction) - 1.0f) < 1e-3f;
}

static bool is_within(int32_t value, int32_t low, int32_t end) {
    return value >= low && value < end;
}

static bool is_sound(const agent *self) {
    const motion *now = &self->motion;
    bool route_is_sound = self->route_count == 0 ? self->waypoint == 0 && !has_mark(self, MARK_LOOPS)
                                                 : self->route_count <= CAS_MAX_ROUTE_POINTS &&
                                                       is_within(self->waypoint, 0, self->route_count);
    bool path_is_sound = self->corner_count == 0
                             ? self->path_kind == PATH_COMPLETE && self->next_corner == 0
                             : self->corner_count <= MAX_CORNERS && self->path_kind <= PATH_BLOCKED &&
                                   self->next_corner + (self->path_kind != PATH_COMPLETE) <= self->corner_count;
    return route_is_sound && path_is_sound && self->goal <= CAS_GOAL_WANDER && self->attempt <= ATTEMPT_FINEST &&
           self->activity <= CAS_ACTIVITY_OVERLAPPING && self->cause <= CAS_CAUSE_ORDER &&
           are_sane((const char *)self + offsetof(agent, motion),
                    offsetof(agent, path_revision) - offsetof(agent, motion), MAX_MAGNITUDE) &&
           are_sane(&now->here, sizeof now->here, CAS_MAX_LENGTH) && fabsf(now->speed) <= MAX_OPTION &&
           is_unit(now->heading) && is_unit(now->facing) && is_unit(self->wish.course);
}

typedef struct brain_list {
    const cas_brain *const *brains;
    int32_t count;
} brain_list;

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
    return checksum == checksum_of(crowd->default_brain) ? CAS_OK : CAS_ERROR_UNKNOWN_BRAIN;
}

static cas_status read_agent(cas_crowd *crowd, int32_t index, brain_list known, byte_reader *reader) {
    agent read;
    cas_read_bytes(reader, &read, sizeof read);
    cas_agent_def def = read.def;
    cas_status found = find_brain(crowd, known, reader, &def.brain);
    uint32_t events = cas_read_u32(reader);
    if (reader->overrun || def.size != sizeof def || cas_agent_def_read(&read.def, &def, NULL) != CAS_OK ||
        !is_sound(&read) || events >> (CAS_AGENT_EVENT_UNSAFE + 1) != 0 ||
        (size_t)read.route_count * sizeof(place) > reader_left(reader)) {
        return CAS_ERROR_CORRUPT;
    }
    CAS_TRY(found);
    size_t route_size = (size_t)read.route_count * sizeof(place);
    read.route = route_size > 0 ? cas_allocate(crowd->host, (size_t)read.route_count, sizeof(place)) : NULL;
    if (route_size > 0 && !read.route) {
        return CAS_ERROR_MEMORY;
    }
    crowd->agents[index] = read;
    crowd->events[index] = (uint8_t)events;
    if (read.route) {
        cas_read_bytes(reader, read.route, route_size);
    }
    return are_sane(read.route, route_size, CAS_MAX_LENGTH) ? CAS_OK : CAS_ERROR_CORRUPT;
}

static bool search_state_is_sound(const search_state *now, int32_t capacity) {
    bool has_nodes = now->phase == SEARCH_EXPANDING || now->phase == SEARCH_PULLING;
    return is_within(now->phase, SEARCH_IDLE, SEARCH_FOUND) && is_within(now->attempt, 0, ATTEMPT_FINEST + 1) &&
           is_within(now->path_kind, 0, PATH_BLOCKED + 1) && is_within(now->node_count, has_nodes, capacity + 1) &&
           is_within(now->heap_count, 0, now->node_count + 1) && is_within(now->best, 0, maxi(now->node_count, 1)) &&
           is_within(now->corner_count, now->phase == SEARCH_PULLING, MAX_CORNERS) &&
           are_sane((const char *)now + offsetof(search_state, start), sizeof *now - offsetof(search_state, start),
                    MAX_MAGNITUDE);
}

// Checks a search where it lies in the snapshot, since the crowd's own pools are still in use.
static bool skip_search(const cas_crowd *crowd, int32_t queue, byte_reader *reader) {
    search_state now;
    cas_read_bytes(reader, &now, sizeof now);
    if (!search_state_is_sound(&now, crowd->searches[queue].capacity) || crowd->turns.search[queue] < 0 ||
        (now.phase != SEARCH_IDLE && !queue_admits(queue, now.agent)) ||
        (size_t)now.node_count * sizeof(search_node) + (size_t)now.heap_count * sizeof(int32_t) > reader_left(reader)) {
        return false;
    }
    const uint8_t *heap = reader->data + reader->offset + (size_t)now.node_count * sizeof(search_node);
    int32_t open = 0;
    for (int32_t index = 0; index < now.node_count; index++) {
        search_node node;
        cas_read_bytes(reader, &node, sizeof node);
        if (!are_sane(&node, offsetof(search_node, link), MAX_MAGNITUDE) || !is_within(node.level, 0, MAX_LEVEL + 1) ||
            !is_within(node.link, NO_NODE, now.node_count) || !is_within(node.queued, NO_NODE, now.heap_count) ||
            (node.queued != NO_NODE && memcmp(heap + (size_t)node.queued * sizeof index, &index, sizeof index) != 0)) {
            return false;
        }
        open += node.queued != NO_NODE;
    }
    reader->offset += (size_t)now.heap_count * sizeof(int32_t);
    return open == now.heap_count;
}

static void read_search(search *hunt, byte_reader *reader) {
    cas_read_bytes(reader, &hunt->now, sizeof hunt->now);
    cas_read_bytes(reader, hunt->nodes, (size_t)hunt->now.node_count * sizeof *hunt->nodes);
    cas_read_bytes(reader, hunt->heap, (size_t)hunt->now.heap_count * sizeof *hunt->heap);
    if (hunt->now.phase == SEARCH_EXPANDING) {
        cas_search_index(hunt);
    }
}

// Fills an empty crowd with everything but its searches, and leaves the reader at those.
static cas_status read_crowd(cas_crowd *crowd, int32_t capacity, brain_list known, byte_reader *reader) {
    cas_read_bytes(reader, &crowd->turns, sizeof crowd->turns);
    if (crowd->turns.think < 0) {
        return CAS_ERROR_CORRUPT;
    }
    CAS_TRY(cas_slots_read(&crowd->slots, crowd->host, reader, CAS_MAX_CHARACTERS));
    if ((size_t)crowd->slots.live * sizeof(agent) > reader_left(reader)) {
        return CAS_ERROR_CORRUPT;
    }
    CAS_TRY(cas_crowd_reserve(crowd, maxi(crowd->slots.count, capacity)));
    for (int32_t index = 0; index < crowd->slots.count; index++) {
        CAS_TRY(slot_in_use(&crowd->slots, index) ? read_agent(crowd, index, known, reader) : CAS_OK);
    }
    byte_reader ahead = *reader;
    bool sound = true;
    for (int32_t queue = 0; queue < QUEUE_COUNT; queue++) {
        sound = sound && skip_search(crowd, queue, &ahead);
    }
    return sound && !ahead.overrun && reader_left(&ahead) == 0 ? CAS_OK : CAS_ERROR_CORRUPT;
}

static bool options_match(const cas_crowd *crowd, byte_reader *reader) {
    uint8_t own[sizeof(cas_crowd_def) + sizeof(uint32_t)];
    uint8_t saved[sizeof own];
    write_options(crowd, &(byte_writer){own, 0});
    cas_read_bytes(reader, saved, sizeof saved);
    return memcmp(own, saved, sizeof own) == 0;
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
    next.grid.shape = (grid_shape){1.0f, 1, 1};
    cas_status status = read_crowd(&next, crowd->block.capacity, (brain_list){brains, brain_count}, &reader);
    cas_crowd_release_agents(status == CAS_OK ? crowd : &next);
    if (status != CAS_OK) {
        return blame(error, status, status == CAS_ERROR_UNKNOWN_BRAIN ? "brains" : "data");
    }
    *crowd = next;
    for (int32_t queue = 0; queue < QUEUE_COUNT; queue++) {
        read_search(&crowd->searches[queue], &reader);
    }
    return CAS_OK;
}
