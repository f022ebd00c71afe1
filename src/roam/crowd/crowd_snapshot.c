// Snapshots of a crowd. A restore builds the new state beside the old one and checks all of it before it takes over.
#include "roam/crowd/crowd.h"

// Far above what any number of the state can reach, and far enough below overflow.
#define MAX_MAGNITUDE 1e18f

// Rises with any change to what is written, the layout of a struct included.
#define CROWD_FORMAT (CAS_FIRST_SNAPSHOT_FORMAT + 1)

static parcel_kind snapshot_kind(void) {
    return snapshot_parcel("CASC", "crowd snapshot", CROWD_FORMAT);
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
    cas_write_u32(writer, (uint32_t)crowd->decision_turn);
    cas_slots_write(&crowd->slots, writer);
    for (int32_t index = 0; index < crowd->slots.count; index++) {
        if (slot_in_use(&crowd->slots, index)) {
            write_agent(crowd, index, writer);
        }
    }
    cas_write_bytes(writer, &crowd->service, sizeof crowd->service);
    cas_nav_write(&crowd->nav, writer);
}

cas_status cas_crowd_save(const cas_crowd *crowd, void *buffer, size_t capacity, size_t *size) {
    return crowd ? cas_parcel_save(snapshot_kind(), write_crowd, crowd, buffer, capacity, size) : CAS_ERROR_NULL;
}

static bool is_unit(vec2 direction) {
    return fabsf(v2_dot(direction, direction) - 1.0f) < 1e-3f;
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
    return path->queue <= QUEUE_FULL && path->status <= CAS_PATH_UNREACHABLE && path->goal <= GOAL_COVERED &&
           (path->next == NO_CORNER || (path->next >= 0 && has_path(path))) && IS_SANE(path->pause) &&
           IS_SANE(path->planned_for) && IS_SANE(path->from) && IS_SANE(path->end) &&
           are_sane(&path->watch, sizeof path->watch, FLT_MAX);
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
    cas_read_bytes(reader, &crowd->service, sizeof crowd->service);
    bool sound = service_is_sound(&crowd->service) && cas_nav_read(&crowd->nav, reader);
    for (int32_t index = 0; sound && index < crowd->slots.count; index++) {
        sound =
            !slot_in_use(&crowd->slots, index) || crowd->agents[index].goal.path.next < crowd->nav.map.corners.count;
    }
    return sound;
}

// Fills an empty crowd.
static cas_status read_crowd(cas_crowd *crowd, int32_t capacity, brain_list known, byte_reader *reader) {
    CAS_TRY(cas_nav_open(&crowd->nav, crowd->world, crowd->def.search_nodes, crowd->def.nav_memory, MAX_PLANNERS));
    crowd->decision_turn = (int32_t)cas_read_u32(reader);
    CAS_TRY(cas_slots_read(&crowd->slots, crowd->host, reader, CAS_MAX_CHARACTERS));
    if (crowd->decision_turn < 0 || (size_t)crowd->slots.live * sizeof(agent) > reader_left(reader)) {
        return CAS_ERROR_CORRUPT;
    }
    CAS_TRY(cas_crowd_reserve(crowd, maxi(crowd->slots.count, capacity)));
    for (int32_t index = 0; index < crowd->slots.count; index++) {
        CAS_TRY(slot_in_use(&crowd->slots, index) ? read_agent(crowd, index, known, reader) : CAS_OK);
    }
    return read_paths(crowd, reader) && reader_left(reader) == 0 ? CAS_OK : CAS_ERROR_CORRUPT;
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
    next.nav = (cas_nav){.planner_count = 0};
    next.grid.shape = (grid_shape){1.0f, 1, 1};
    cas_status status = read_crowd(&next, crowd->block.capacity, (brain_list){brains, brain_count}, &reader);
    cas_crowd_release_state(status == CAS_OK ? crowd : &next);
    if (status != CAS_OK) {
        return blame(error, status, status == CAS_ERROR_UNKNOWN_BRAIN ? "brains" : "data");
    }
    *crowd = next;
    return CAS_OK;
}
