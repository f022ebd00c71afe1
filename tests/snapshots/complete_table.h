// Checks that a table has a line for every field of its struct, so that none is left out of snapshots by mistake. It
// takes gcc to tell a field from padding.
#ifndef CAS_TESTS_SNAPSHOTS_COMPLETE_TABLE_H
#define CAS_TESTS_SNAPSHOTS_COMPLETE_TABLE_H

#include "base/record.h"
#include "support/support.h"

#if __has_builtin(__builtin_clear_padding)
#define CLEAR_PADDING(object) __builtin_clear_padding(object)
#else
#define CLEAR_PADDING(object) skip()
#endif

#define assert_complete(table, type)                                             \
    do {                                                                         \
        type object;                                                             \
        memset(&object, 1, sizeof object);                                       \
        CLEAR_PADDING(&object);                                                  \
        assert_covers(&(table), #type, (const uint8_t *)&object, sizeof object); \
    } while (0)

// Each of the bytes is 1 in a field and 0 in padding.
static inline void assert_covers(const record_type *table, const char *type, const uint8_t *bytes, size_t size) {
    const char *last = "the start";
    assert_at_most(table->count, MAX_RECORD_FIELDS);
    for (size_t offset = 0; offset < size; offset++) {
        int32_t lines = 0;
        for (const record_field *field = table->fields; field < table->fields + table->count; field++) {
            if (offset >= field->offset && offset < (size_t)field->offset + field->size) {
                last = field->name;
                lines += field->life == FIELD_SKIPPED ? bytes[offset] : 1;
                assert_true(field->life != FIELD_KEPT || field->size <= UINT8_MAX);
                assert_true(field->check != CHECK_INTEGER || field->size <= sizeof(int32_t));
            }
        }
        if (lines < bytes[offset]) {
            fail_msg("the snapshot table of %s has no line for the field after %s", type, last);
        } else if (lines > bytes[offset]) {
            fail_msg("in the snapshot table of %s, %s has padding or is there twice", type, last);
        }
    }
}

#endif
