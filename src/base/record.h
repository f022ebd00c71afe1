// Structs in snapshots: written field by field, by a table that names each field.
//
// A table has a line for each field of its struct, which tests/snapshots checks:
//
//     KEEP(member, check)             What the game has set or can see. Every later release reads it.
//     WORK(member, check)             Working state. Only the release that wrote it reads it, so it may change freely.
//     SKIP(member)                    A pointer, or something that is written apart or worked out again.
//     KEEP_AS("name", member, check)  A kept member that has been renamed. Snapshots go on using its first name.
//     RETIRED("name")                 A kept member that has been removed.
//
// Define RECORD as the struct's type before the table. A kept member must keep its size and meaning. Where a snapshot
// lacks a member, a read leaves it as it was, so read into a struct that holds the defaults.
//
// Before the records of one type, a snapshot holds their layout: the number of kept fields, the hash of the name and
// the size of each, and the size of the working state. A record is then its kept fields and its working state, with no
// padding.
#ifndef CAS_BASE_RECORD_H
#define CAS_BASE_RECORD_H

#include "base/bytes.h"

typedef enum field_life { FIELD_KEPT, FIELD_WORKING, FIELD_SKIPPED, FIELD_RETIRED } field_life;
typedef enum field_check { CHECK_NOTHING, CHECK_INTEGER, CHECK_FLOATS, CHECK_DOUBLE } field_check;

typedef struct record_field {
    const char *name;
    uint16_t offset;
    uint16_t size;
    uint8_t life;  // A field_life.
    uint8_t check; // A field_check.
    double low;
    double high;
} record_field;

#define FIELD_ENTRY(name, member, life, ...) \
    { name, offsetof(RECORD, member), sizeof(((RECORD *)0)->member), life, __VA_ARGS__ }
#define KEEP(member, check) FIELD_ENTRY(#member, member, FIELD_KEPT, check)
#define WORK(member, check) FIELD_ENTRY(#member, member, FIELD_WORKING, check)
#define SKIP(member) FIELD_ENTRY(#member, member, FIELD_SKIPPED, ANY_BITS) // NOLINT(bugprone-sizeof-expression)
#define KEEP_AS(name, member, check) FIELD_ENTRY(name, member, FIELD_KEPT, check)
#define RETIRED(name) \
    { name, 0, 0, FIELD_RETIRED, ANY_BITS }

// The checks. An integer is a bool, uint8_t, uint16_t or int32_t. Floats are one, or a struct or array of nothing else.
#define ANY_BITS CHECK_NOTHING, 0.0, 0.0
#define INTEGER_IN(low, high) CHECK_INTEGER, (double)(low), (double)(high)
#define UP_TO(high) INTEGER_IN(0, high)
#define FLOATS_IN(low, high) CHECK_FLOATS, (double)(low), (double)(high)
#define FLOATS_WITHIN(limit) FLOATS_IN(-(limit), limit)
#define DOUBLE_IN(low, high) CHECK_DOUBLE, (double)(low), (double)(high)

enum { MAX_RECORD_FIELDS = 160 };

typedef struct record_type {
    const record_field *fields;
    int32_t count;
} record_type;

#define RECORD_TYPE(fields) \
    { fields, (int32_t)(sizeof(fields) / sizeof *(fields)) }

// Fields that follow each other both in a record and in the struct.
typedef struct field_run {
    uint16_t stored; // The offset in the record.
    uint16_t offset;
    uint16_t size;
} field_run;

// How the records of one snapshot map to today's struct.
typedef struct record_layout {
    const record_type *type;
    size_t size;            // Of a record.
    bool has_working_state; // That this release can read.
    int32_t run_count;
    field_run runs[MAX_RECORD_FIELDS];
} record_layout;

// Writes today's layout of a type, and gives it for the records that follow.
void cas_layout_write(record_layout *layout, const record_type *type, byte_writer *writer);

// Gives CAS_ERROR_VERSION for a kept field that the table does not know, which a later release has added.
cas_status cas_layout_read(record_layout *layout, const record_type *type, byte_reader *reader);

// The same for a type that 1.0 had, which wrote no layouts. Its records are the table's first kept fields, up to a
// size.
cas_status cas_layout_open(record_layout *layout, const record_type *type, size_t first_size, byte_reader *reader);

void cas_record_write(const record_layout *layout, const void *object, byte_writer *writer);

// Returns false if the data ends too early, or if the struct then fails cas_record_is_sound().
bool cas_record_read(const record_layout *layout, void *object, byte_reader *reader);

// Whether every field passes its check.
bool cas_record_is_sound(const record_type *type, const void *object);

#endif
