// Snapshots of a crowd. A restore builds the new state beside the old one and checks all of it before it takes over.
#include "roam/crowd/crowd.h"

// Far above what any number of the state can reach, and far enough below overflow.
#define MAX_MAGNITUDE 1e18f

// Rises with any change to what is written, the layout of a struct included.
#define CROWD_FORMAT (CAS_FIRST_SNAPSHOT_FORMAT + 1)

static parcel_kind snapshot_kind(void) {
    return (parcel_kind){"CASC", "crowd snapshot", CAS_SNAPSHOT_VERSION_OF(CROWD_FORMAT),
                         CAS_SNAPSHOT_VERSION_OF(CROWD_FORMAT)};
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
    copy.goal.route = NULL;
    cas_write_bytes(writer, &copy, sizeof copy);
    cas_write_u32(writer, checksum_of(brain_of(crowd, self)));
    cas_write_u32(writer, self->def.brain != NULL);
    cas_write_u32(writer, crowd->events[index]);
    if (self->goal.route) {
        cas_write_bytes(writer, self->goal.route, (size_t)self->goal.route_count * sizeof *self->goal.route);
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
    for (const search *one = crowd->searches; one < crowd->searches + QUEUE_COUNT; one++) {
        search_state now = one->now.phase == SEARCH_IDLE ? (search_state){0} : one->now;
        cas_write_bytes(writer, &now, sizeof now);
        cas_write_bytes(writer, one->nodes, (size_t)now.node_count * sizeof *one->nodes);
        cas_write_bytes(writer, one->heap, (size_t)now.heap_count * sizeof *one->heap);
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

// A bool from a snapshot may hold any byte, and must not be read as a bool until that is known to be 0 or 1.
static bool is_bool(const bool *flag) {
    uint8_t byte;
    memcpy(&byte, flag, sizeof byte);
    return byte <= 1;
}

// For a field that holds only floats.
#define IS_SANE(field) are_sane(&(field), sizeof(field), MAX_MAGNITUDE)

static bool vehicle_is_sound(const vehicle_state *vehicle) {
    const motion *now = &vehicle->motion;
    return IS_SANE(vehicle->motion) && IS_SANE(vehicle->ordered_facing) && IS_SANE(vehicle->clearance) &&
           are_sane(&now->here, sizeof now->here, CAS_MAX_LENGTH) && fabsf(now->speed) <= MAX_OPTION &&
           is_unit(now->heading) && is_unit(now->facing);
}

static bool path_is_sound(const path_state *path) {
    bool corners_are_sound = path->corner_count == 0
                                 ? path->kind == PATH_COMPLETE && path->next_corner == 0
                                 : path->corner_count <= MAX_CORNERS && path->kind <= PATH_BLOCKED &&
                                       path->next_corner + (path->kind != PATH_COMPLETE) <= path->corner_count;
    return corners_are_sound && path->attempt <= ATTEMPT_FINEST && IS_SANE(path->pause) && IS_SANE(path->planned_for) &&
           IS_SANE(path->corners);
}

static bool goal_is_sound(const goal_state *goal) {
    if (!is_bool(&goal->loops)) {
        return false;
    }
    bool route_is_sound = goal->route_count == 0 ? goal->waypoint == 0 && !goal->loops
                                                 : goal->route_count <= CAS_MAX_ROUTE_POINTS &&
                                                       is_within(goal->waypoint, 0, goal->route_count);
    return route_is_sound && path_is_sound(&goal->path) && is_within(goal->kind, 0, CAS_GOAL_WANDER + 1) &&
           goal->arrival <= ARRIVAL_RESTING && IS_SANE(goal->target) && IS_SANE(goal->stalled) &&
           IS_SANE(goal->point) && IS_SANE(goal->velocity) && IS_SANE(goal->distance);
}

static bool recovery_is_sound(const recover_state *recover) {
    return recover->mode <= RECOVER_THREE_POINT_TURN && is_bool(&recover->pushing) && is_bool(&recover->cornered) &&
           is_bool(&recover->perturbation_worked) && IS_SANE(recover->timers) && IS_SANE(recover->exploration);
}

static bool is_sound(const agent *self) {
    bool steering_is_sound = IS_SANE(self->steer) && is_unit(self->steer.desired.course);
    bool guard_is_sound = IS_SANE(self->guard.grade) && is_bool(&self->guard.halted) && is_bool(&self->guard.unsafe);
    bool schedule_is_sound =
        IS_SANE(self->schedule.timer) && is_bool(&self->schedule.urgent) && is_bool(&self->schedule.put_down);
    bool status_is_sound = is_within(self->status.activity, 0, CAS_ACTIVITY_OVERLAPPING + 1) &&
                           is_within(self->status.cause, 0, CAS_CAUSE_ORDER + 1);
    return vehicle_is_sound(&self->vehicle) && goal_is_sound(&self->goal) && recovery_is_sound(&self->recover) &&
           steering_is_sound && guard_is_sound && schedule_is_sound && status_is_sound;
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
        (size_t)read.goal.route_count * sizeof(place) > reader_left(reader)) {
        return CAS_ERROR_CORRUPT;
    }
    CAS_TRY(found);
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

static void read_search(search *one, byte_reader *reader) {
    cas_read_bytes(reader, &one->now, sizeof one->now);
    cas_read_bytes(reader, one->nodes, (size_t)one->now.node_count * sizeof *one->nodes);
    cas_read_bytes(reader, one->heap, (size_t)one->now.heap_count * sizeof *one->heap);
    if (one->now.phase == SEARCH_EXPANDING) {
        cas_search_index(one);
    }
}

// Fills an empty crowd with everything but its searches, and leaves the reader at those.
static cas_status read_crowd(cas_crowd *crowd, int32_t capacity, brain_list known, byte_reader *reader) {
    cas_read_bytes(reader, &crowd->turns, sizeof crowd->turns);
    if (crowd->turns.decision < 0) {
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
