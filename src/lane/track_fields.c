// The tables here are the format. A new field goes at the end of one, with a new format number.
#include "lane/track_fields.h"

#define FIRST_DEF_SIZE 64u // What 1.0 stored as the size of a runner's options.
#define FIRST_MARKS 511u
#define MAX_VELOCITY 1e30

typedef enum field_type { BITS_32, BITS_64, INTEGER, FLOAT, DOUBLE } field_type;

typedef struct field {
    size_t offset;
    field_type type;
    double low; // Options are bits here, since they are checked as the game's are.
    double high;
} field;

#define BITS(type, name) \
    { offsetof(type, name), sizeof(((type *)0)->name) == 8 ? BITS_64 : BITS_32, 0.0, 0.0 }
#define OPTION(name) BITS(runner, def.name)
#define RANGE(name, type, low, high) \
    { offsetof(runner, name), type, (double)(low), (double)(high) }
#define LINE(name) RANGE(name, DOUBLE, -NO_LINE, NO_LINE)
#define TIMER(name) RANGE(name, FLOAT, 0, (float)MAX_TIME)
#define SHARE(name) RANGE(name, FLOAT, 0, 1)
#define SPEED(name) RANGE(name, FLOAT, 0, CAS_MAX_LENGTH)
#define RATE(name) RANGE(name, FLOAT, -MAX_VELOCITY, MAX_VELOCITY)
#define LANE(name) RANGE(name, INTEGER, 0, CAS_MAX_LANES - 1)
#define CAUSE(name) RANGE(name, INTEGER, 0, CAS_CAUSE_ORDER)
#define MOVE(name) RANGE(name, INTEGER, 0, CAS_MOVE_SLIDE)

// clang-format off
// All that 1.0 stored, after the size of the options.
static const field first_fields[] = {
    OPTION(flags), OPTION(user_data), OPTION(radius), OPTION(height), OPTION(step_height), OPTION(max_speed),
    OPTION(max_accel), OPTION(max_brake), OPTION(max_side_speed), OPTION(margin), OPTION(skill), OPTION(classic_range),
    OPTION(preferred_lane), OPTION(collider_mask),
    LINE(plan.exit), LINE(plan.next_exit), LINE(plan.start), TIMER(plan.wait), TIMER(plan.life), LANE(plan.lane),
    CAUSE(plan.cause),
    RANGE(distance, DOUBLE, -MAX_DISTANCE, MAX_DISTANCE), LINE(judged), BITS(runner, random),
    RATE(velocity.x), RATE(velocity.y), RATE(velocity.z), SPEED(speed), SHARE(brake), RATE(position),
    TIMER(settle), SHARE(challenge), TIMER(hesitated), TIMER(waited),
    RANGE(rays[0], FLOAT, 0, FLT_MAX), RANGE(rays[1], FLOAT, 0, FLT_MAX), RANGE(rays[2], FLOAT, 0, FLT_MAX),
    LANE(lane), RANGE(side, INTEGER, -1, 1), RANGE(lap, INTEGER, 0, INT32_MAX),
    RANGE(activity, INTEGER, 0, CAS_ACTIVITY_OVERLAPPING), CAUSE(cause), CAUSE(change_cause), CAUSE(hit_cause),
    BITS(runner, hit.index), BITS(runner, hit.generation),
    RANGE(marks, INTEGER, 0, MARK_ALL), RANGE(events, INTEGER, 0, (2 << CAS_RUNNER_EVENT_MOVE_ENDED) - 1)};

static const field later_fields[] = {
    OPTION(jump.reach), OPTION(jump.duration), OPTION(jump.cost), OPTION(slide.reach), OPTION(slide.duration),
    OPTION(slide.cost), OPTION(length), OPTION(max_side_accel), OPTION(grip), OPTION(time_gap), OPTION(comfort_brake),
    OPTION(mover_brake), OPTION(lane_preference), OPTION(zone_mask),
    LINE(sight), LINE(sweep_sight), RANGE(finish_time, DOUBLE, -MAX_TIME, MAX_TIME), MOVE(event_move),
    LINE(plan.hurdle.start), LINE(plan.hurdle.end), LINE(plan.hurdle.line), LINE(plan.hurdle.limit),
    SHARE(plan.hurdle.depth), SPEED(plan.hurdle.speed), MOVE(plan.hurdle.kind),
    RANGE(change.from, FLOAT, -1, CAS_MAX_LANES), RATE(change.drift), TIMER(change.brake_time),
    TIMER(change.travel_time), TIMER(change.ramp_time), TIMER(change.clock), RANGE(change.roll_speed, FLOAT, 0, MAX_VELOCITY),
    LINE(queued.start), LINE(queued.end), LINE(queued.exit), SPEED(queued.speed), LANE(queued.lane),
    LINE(move.takeoff), LINE(move.landing), SHARE(move.depth), SPEED(move.speed), SHARE(move.progress), MOVE(move.kind)};

static const field zone_fields[] = {
    BITS(cas_zone_def, flags), BITS(cas_zone_def, user_data), BITS(cas_zone_def, start), BITS(cas_zone_def, length),
    BITS(cas_zone_def, kind), BITS(cas_zone_def, value), BITS(cas_zone_def, lanes), BITS(cas_zone_def, layers)};
// clang-format on

typedef struct field_table {
    const field *fields;
    size_t count;
} field_table;

#define TABLE(fields) ((field_table){fields, sizeof(fields) / sizeof *(fields)})

static bool is_wide(const field *at) {
    return at->type == BITS_64 || at->type == DOUBLE;
}

static void write_wide(byte_writer *writer, const void *value) {
    uint64_t bits;
    memcpy(&bits, value, sizeof bits);
    cas_write_u32(writer, (uint32_t)bits);
    cas_write_u32(writer, (uint32_t)(bits >> 32));
}

static void read_wide(byte_reader *reader, void *value) {
    uint64_t bits = cas_read_u32(reader);
    bits |= (uint64_t)cas_read_u32(reader) << 32;
    memcpy(value, &bits, sizeof bits);
}

void cas_write_f64(byte_writer *writer, double value) {
    write_wide(writer, &value);
}

double cas_read_f64(byte_reader *reader) {
    double value;
    read_wide(reader, &value);
    return value;
}

static void write_fields(field_table table, const void *object, byte_writer *writer) {
    for (const field *at = table.fields; at < table.fields + table.count; at++) {
        uint32_t bits;
        if (is_wide(at)) {
            write_wide(writer, (const char *)object + at->offset);
        } else {
            memcpy(&bits, (const char *)object + at->offset, sizeof bits);
            cas_write_u32(writer, bits);
        }
    }
}

static bool is_in_range(const field *at, const void *place) {
    union {
        int32_t integer;
        float single;
        double wide;
    } stored;
    memcpy(&stored, place, is_wide(at) ? sizeof(double) : sizeof(float));
    switch (at->type) {
    case INTEGER:
        return stored.integer >= at->low && stored.integer <= at->high;
    case FLOAT:
        return (double)stored.single >= at->low && (double)stored.single <= at->high;
    case DOUBLE:
        return stored.wide >= at->low && stored.wide <= at->high;
    default:
        return true;
    }
}

static bool read_fields(field_table table, void *object, byte_reader *reader) {
    bool valid = true;
    for (const field *at = table.fields; at < table.fields + table.count; at++) {
        char *place = (char *)object + at->offset;
        if (is_wide(at)) {
            read_wide(reader, place);
        } else {
            uint32_t bits = cas_read_u32(reader);
            memcpy(place, &bits, sizeof bits);
        }
        valid &= is_in_range(at, place);
    }
    return valid;
}

static size_t table_size(field_table table) {
    size_t size = 0;
    for (const field *at = table.fields; at < table.fields + table.count; at++) {
        size += is_wide(at) ? sizeof(uint64_t) : sizeof(uint32_t);
    }
    return size;
}

size_t cas_track_runner_size(bool first_format) {
    return table_size(TABLE(first_fields)) + (first_format ? sizeof(uint32_t) : table_size(TABLE(later_fields)));
}

size_t cas_track_zone_size(void) {
    return table_size(TABLE(zone_fields));
}

void cas_track_write_runner(const runner *self, byte_writer *writer) {
    write_fields(TABLE(first_fields), self, writer);
    write_fields(TABLE(later_fields), self, writer);
}

void cas_track_write_zone(const cas_zone_def *zone, byte_writer *writer) {
    write_fields(TABLE(zone_fields), zone, writer);
}

static bool is_beside(const cas_track *track, const runner *self, int32_t lane) {
    return lane < track->lane_count && is_within(lane - self->lane, -1, 2);
}

// What the ranges of single fields leave open.
static bool is_consistent(const cas_track *track, const runner *self) {
    const change_profile *change = &self->change;
    bool profiled = change->travel_time >= CAS_TINY && 2.0f * change->ramp_time <= change->travel_time;
    bool even = change->travel_time == 0.0f && change->brake_time == 0.0f && change->roll_speed == 0.0f;
    return self->lane < track->lane_count && is_beside(track, self, self->plan.lane) &&
           is_between(self->position, -0.5f, (float)track->lane_count - 0.5f) && (profiled || even) &&
           (!(self->marks & MARK_QUEUED) ||
            (is_beside(track, self, self->queued.lane) && self->queued.lane != self->lane)) &&
           (self->marks & MARK_BOOKED ? self->move.kind != CAS_MOVE_NONE
                                      : !(self->marks & (MARK_CLEARING | MARK_MOVING)));
}

bool cas_track_read_runner(const cas_track *track, runner *self, byte_reader *reader, bool first_format) {
    *self = (runner){.sight = -NO_LINE, .sweep_sight = -NO_LINE};
    cas_runner_def_init(&self->def, sizeof self->def);
    bool valid = !first_format || cas_read_u32(reader) == FIRST_DEF_SIZE;
    valid = valid && read_fields(TABLE(first_fields), self, reader);
    if (first_format) {
        valid = valid && self->marks <= FIRST_MARKS && self->def.flags < CAS_RUNNER_FACE_VELOCITY &&
                self->events < 2u << CAS_RUNNER_EVENT_FINISH;
        // 1.0 kept no finishing order, so those who had finished get the order in which they stand.
        self->finish_time = self->marks & MARK_FINISHED ? -MAX_DISTANCE - self->distance : 0.0;
    } else {
        valid = valid && read_fields(TABLE(later_fields), self, reader);
    }
    cas_runner_def stored = self->def;
    return valid && cas_runner_take_def(track, &stored, self, NULL) == CAS_OK && is_consistent(track, self);
}

bool cas_track_read_zone(cas_zone_def *zone, byte_reader *reader) {
    cas_zone_def stored = {.size = sizeof stored};
    return read_fields(TABLE(zone_fields), &stored, reader) && cas_zone_read_def(&stored, zone, NULL) == CAS_OK;
}
