// Reads the crowd snapshots of 1.0, whose structs are frozen here. They use no type that the pilot may change.
//
//     the options, whose turn is next, the slots, each agent with its route, and then five searches
//
// Searches are skipped. Every agent that needs a path asks for a new one, and keeps to its old one until that comes.
#include "roam/crowd/crowd_snapshot.h"

enum { FIRST_CORNERS = 8, FIRST_SEARCHES = 5, FIRST_NODE_SIZE = 36 };
enum { FIRST_SEARCH_PHASES = 4, FIRST_ATTEMPTS = 5 };
enum { FIRST_PATH_COMPLETE, FIRST_PATH_PARTIAL, FIRST_PATH_BLOCKED };

enum {
    MARK_THINK = 1,
    MARK_DONE = 2,
    MARK_RESTING = 4,
    MARK_PUSHING = 8,
    MARK_HALTED = 16,
    MARK_UNSAFE = 32,
    MARK_ESCAPING = 64,
    MARK_WORKED = 128,
    MARK_CORNERED = 256,
    MARK_LOOPS = 512,
    MARK_PUT_DOWN = 1024,
    ALL_MARKS = 2047
};

typedef struct first_crowd_def {
    uint32_t size;
    int32_t capacity;
    uint64_t seed;
    int32_t search_nodes;
    int32_t search_budget;
    float search_budget_per_agent;
    int32_t cast_budget;
} first_crowd_def;

// An agent's options began with their size, the flags, the user data and a pointer. The rest followed, in the order of
// every later cas_agent_def. Pointers and alignment made them 96 bytes, or on 32-bit x86 Linux 92.
enum { FIRST_DEF_SIZE = 96, FIRST_PACKED_DEF_SIZE = 92, FIRST_DEF_HEAD = 16, FIRST_DEF_REST = 72 };

typedef struct first_place {
    vec2 at;
    float height;
} first_place;

// All the floats of an agent but its options.
typedef struct first_floats {
    struct {
        first_place here;
        vec2 heading;
        float speed;
        float turn_rate;
        float brake;
        float grade;
        vec2 facing;
    } motion;
    struct {
        vec2 course;
        float speed;
        float leeway;
        vec2 aim;
        cas_steering steering;
    } wish;
    struct {
        float think;
        float stalled;
        float yielding;
        float shunting; // How long it has been backing: a car to turn, and any other to step aside.
        float search;
    } timers;
    float clearance;
    first_place target;
    struct {
        first_place point;
        vec2 velocity;
        float distance;
        vec2 facing;
    } errand;
    struct {
        float best;
        float score;
        float angle;
        float seconds;
    } exploration;
    vec2 planned_for;
    first_place corners[FIRST_CORNERS]; // The first is where the path began. A complete path goes on to the target.
} first_floats;

// It came after the options, and before a pointer to the route.
typedef struct first_agent {
    uint64_t rank;
    uint32_t revision;
    uint16_t marks;
    uint8_t goal;
    uint8_t activity;
    uint8_t cause;
    uint8_t attempt;
    uint8_t ticket;
    uint8_t path_kind;
    uint8_t corner_count;
    uint8_t next_corner;
    uint16_t casts;
    int32_t waypoint;
    int32_t route_count;
    first_floats floats;
    uint32_t path_revision;
    uint32_t draws;
} first_agent;

// It is followed by its nodes, and then by its heap of their indices.
typedef struct first_search {
    int32_t phase;
    uint32_t request[6];
    int32_t node_count;
    int32_t heap_count;
    int32_t progress[2];
    float places[31];
} first_search;

_Static_assert(sizeof(first_crowd_def) == 32 && sizeof(first_floats) == 268 && sizeof(first_search) == 168 &&
                   sizeof(first_agent) == 312,
               "the layout of 1.0 is frozen");
_Static_assert(sizeof(first_place) == sizeof(place), "routes are read alike from every format");

bool cas_first_format_read_options(byte_reader *reader, cas_crowd_def *def) {
    first_crowd_def old;
    cas_read_bytes(reader, &old, sizeof old);
    def->seed = old.seed;
    return old.size == sizeof old;
}

bool cas_first_format_read_turns(byte_reader *reader, int32_t *decision_turn) {
    bool sound = true;
    for (int32_t i = 0; i < FIRST_SEARCHES; i++) {
        sound = sound && cas_read_u32(reader) <= INT32_MAX;
    }
    *decision_turn = (int32_t)cas_read_u32(reader);
    return sound && *decision_turn >= 0;
}

static bool has_mark(const first_agent *old, uint32_t mark) {
    return old->marks & mark;
}

static place place_from(first_place old) {
    return (place){old.at, old.height};
}

// Checks what the conversion relies on or drops.
static bool can_convert(const first_agent *old) {
    bool path_is_sound = old->corner_count == 0
                             ? old->path_kind == FIRST_PATH_COMPLETE && old->next_corner == 0
                             : old->corner_count <= FIRST_CORNERS && old->path_kind <= FIRST_PATH_BLOCKED &&
                                   old->next_corner + (old->path_kind != FIRST_PATH_COMPLETE) <= old->corner_count;
    return old->marks <= ALL_MARKS && old->attempt < FIRST_ATTEMPTS && IS_SANE(old->floats) && path_is_sound &&
           are_sane(old->floats.corners, old->corner_count * sizeof(first_place), 2.0f * CAS_MAX_LENGTH);
}

static vehicle_state vehicle_from(const first_agent *old) {
    const first_floats *floats = &old->floats;
    return (vehicle_state){.motion = {.here = place_from(floats->motion.here),
                                      .heading = floats->motion.heading,
                                      .speed = floats->motion.speed,
                                      .turn_rate = floats->motion.turn_rate,
                                      .brake = floats->motion.brake,
                                      .facing = floats->motion.facing},
                           .ordered_facing = floats->errand.facing,
                           .clearance = floats->clearance,
                           .revision = old->revision};
}

static recover_mode mode_from(const first_agent *old, bool car) {
    if (has_mark(old, MARK_ESCAPING)) {
        return RECOVER_LEAVING_OBSTACLE;
    }
    if (old->activity == CAS_ACTIVITY_OVERLAPPING) {
        return RECOVER_LEAVING_AGENT;
    }
    if (car && old->floats.timers.shunting > 0.0f) {
        return RECOVER_THREE_POINT_TURN;
    }
    return old->floats.timers.yielding > 0.0f ? RECOVER_GIVING_WAY : RECOVER_NONE;
}

static recover_state recovery_from(const first_agent *old, bool car) {
    const first_floats *floats = &old->floats;
    return (recover_state){.rank = old->rank,
                           .mode = (uint8_t)mode_from(old, car),
                           .pushing = has_mark(old, MARK_PUSHING),
                           .cornered = has_mark(old, MARK_CORNERED),
                           .perturbation_worked = has_mark(old, MARK_WORKED),
                           .timers = {.giving_way = floats->timers.yielding,
                                      .backing = car ? 0.0f : floats->timers.shunting,
                                      .turning = car ? floats->timers.shunting : 0.0f},
                           .exploration = {.best = floats->exploration.best,
                                           .score = floats->exploration.score,
                                           .last = {floats->exploration.angle, floats->exploration.seconds}}};
}

static goal_state goal_from(const first_agent *old) {
    const first_floats *floats = &old->floats;
    arrival_state settled = has_mark(old, MARK_RESTING) ? ARRIVAL_RESTING : ARRIVAL_DISPLACED;
    return (goal_state){.kind = old->goal,
                        .caught = old->goal == CAS_GOAL_PURSUE && old->activity == CAS_ACTIVITY_ARRIVED,
                        .arrival = (uint8_t)(has_mark(old, MARK_DONE) ? settled : ARRIVAL_UNDER_WAY),
                        .loops = has_mark(old, MARK_LOOPS),
                        .waypoint = old->waypoint,
                        .route_count = old->route_count,
                        .target = place_from(floats->target),
                        .stalled = floats->timers.stalled,
                        .path = {.ticket = old->ticket},
                        .point = place_from(floats->errand.point),
                        .velocity = old->goal == CAS_GOAL_ARRIVE ? (vec2){0.0f, 0.0f} : floats->errand.velocity,
                        .distance = floats->errand.distance};
}

// Gives the old path to an agent that has asked for a new one. If the pool has no room, the agent stands and waits.
static void carry_path(const first_agent *old, agent *self, corner_pool *pool) {
    static const uint8_t statuses[] = {[FIRST_PATH_COMPLETE] = CAS_PATH_COMPLETE,
                                       [FIRST_PATH_PARTIAL] = CAS_PATH_PARTIAL,
                                       [FIRST_PATH_BLOCKED] = CAS_PATH_UNREACHABLE};
    const first_place *corners = old->floats.corners;
    path_state *path = &self->goal.path;
    int32_t before_end = old->corner_count - (old->path_kind != FIRST_PATH_COMPLETE);
    if (path->queue == QUEUE_NONE || before_end - old->next_corner > pool->limit - pool->count) {
        return;
    }
    path->status = statuses[old->path_kind];
    path->revision = old->path_revision;
    path->pause = old->floats.timers.search;
    path->planned_for = (place){old->floats.planned_for, self->goal.target.height};
    path->from = old->next_corner > 0 ? place_from(corners[old->next_corner - 1]) : self->vehicle.motion.here;
    path->end = before_end < old->corner_count ? place_from(corners[before_end]) : self->goal.target;
    path->watch = empty_rectangle();

    vec2 after = within_limits(path->end.at);
    float remaining = 0.0f;
    for (int32_t corner = before_end - 1; corner >= old->next_corner; corner--) {
        remaining += v2_distance(corners[corner].at, after);
        after = corners[corner].at;
        pool->corners[pool->count] = (path_corner){.here = {place_from(corners[corner]), 0.0f},
                                                   .remaining = remaining,
                                                   .next = path->next,
                                                   .entry = NO_CORNER};
        path->next = pool->count++;
    }
}

static bool read_def_and_agent(byte_reader *reader, cas_agent_def *def, first_agent *old) {
    uint8_t bytes[FIRST_DEF_SIZE];
    size_t pointer_size = reader->version & ((1u << FORMAT_SHIFT) - 1u);
    size_t size = cas_read_u32(reader);
    bool packed = size == FIRST_PACKED_DEF_SIZE && pointer_size == 4;
    if (!packed && (size != FIRST_DEF_SIZE || (pointer_size != 4 && pointer_size != 8))) {
        return false;
    }
    cas_read_bytes(reader, bytes + sizeof def->size, size - sizeof def->size);
    memcpy(&def->flags, bytes + offsetof(cas_agent_def, flags), sizeof def->flags);
    memcpy(&def->user_data, bytes + offsetof(cas_agent_def, user_data), sizeof def->user_data);
    memcpy((char *)def + offsetof(cas_agent_def, radius), bytes + FIRST_DEF_HEAD + pointer_size, FIRST_DEF_REST);
    cas_read_bytes(reader, old, sizeof *old);
    cas_read_bytes(reader, bytes, packed ? 4 : 8);
    return true;
}

bool cas_first_format_read_agent(byte_reader *reader, agent *self, corner_pool *pool) {
    first_agent old;
    if (!read_def_and_agent(reader, &self->def, &old) || !can_convert(&old)) {
        return false;
    }
    const first_floats *floats = &old.floats;
    self->vehicle = vehicle_from(&old);
    self->recover = recovery_from(&old, self->def.min_turn_radius > 0.0f);
    self->steer = (steer_state){
        .desired = {.course = floats->wish.course, .speed = floats->wish.speed, .leeway = floats->wish.leeway},
        .aim = floats->wish.aim,
        .outputs = floats->wish.steering};
    self->guard = (guard_state){
        .grade = floats->motion.grade, .halted = has_mark(&old, MARK_HALTED), .unsafe = has_mark(&old, MARK_UNSAFE)};
    self->schedule = (schedule_state){.timer = floats->timers.think,
                                      .draws = old.draws,
                                      .casts = old.casts,
                                      .urgent = has_mark(&old, MARK_THINK),
                                      .put_down = has_mark(&old, MARK_PUT_DOWN)};
    self->status = (agent_status){.activity = old.activity, .cause = old.cause};
    self->goal = goal_from(&old);
    cas_path_restart(&self->goal, &self->def);
    carry_path(&old, self, pool);
    return cas_record_is_sound(&cas_agent_record, self);
}

bool cas_first_format_skip_searches(byte_reader *reader) {
    for (int32_t i = 0; i < FIRST_SEARCHES; i++) {
        first_search old;
        cas_read_bytes(reader, &old, sizeof old);
        if (!is_within(old.phase, 0, FIRST_SEARCH_PHASES) || !is_within(old.node_count, 0, CAS_MAX_SEARCH_NODES + 1) ||
            !is_within(old.heap_count, 0, old.node_count + 1)) {
            return false;
        }
        size_t size = (size_t)old.node_count * FIRST_NODE_SIZE + (size_t)old.heap_count * sizeof(int32_t);
        if (size > reader_left(reader)) {
            return false;
        }
        reader->offset += size;
    }
    return true;
}
