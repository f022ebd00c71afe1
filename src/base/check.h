// Checks on what callers pass in, and the errors that they give.
#ifndef CAS_BASE_CHECK_H
#define CAS_BASE_CHECK_H

#include "base/maths.h"

#include <string.h>

#if defined(__GNUC__) && !defined(_WIN32)
#define CAS_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#else
#define CAS_PRINTF(format_index)
#endif

// Returns from the calling function if `call` fails.
#define CAS_TRY(call)              \
    do {                           \
        cas_status tried = (call); \
        if (tried != CAS_OK) {     \
            return tried;          \
        }                          \
    } while (0)

// The size of a struct up to the end of a field. With the last field of the first release, it is the smallest size
// that any program passes, and must stay as it is when the struct grows.
#define CAS_SIZE_THROUGH(type, field) (offsetof(type, field) + sizeof(((type *)0)->field))

// Fills in `error` if it is not null. The format takes no floats, whose text depends on the locale.
void cas_describe(cas_error *error, cas_status status, const char *field, int32_t index, const char *format, ...)
    CAS_PRINTF(5);

// The same, as an expression whose value is the status.
#define CAS_FAIL(error, status, field, index, ...) (cas_describe(error, status, field, index, __VA_ARGS__), (status))

// Returns `status`, after describing it in `error` with its static text if it is a failure.
static inline cas_status blame(cas_error *error, cas_status status, const char *field) {
    return status == CAS_OK ? CAS_OK : CAS_FAIL(error, status, field, -1, "%s: %s", field, cas_status_text(status));
}

static inline cas_status check_range(float value, float low, float high) {
    if (value >= low && value <= high) {
        return CAS_OK;
    }
    return fabsf(value) <= FLT_MAX ? CAS_ERROR_RANGE : CAS_ERROR_NOT_FINITE;
}

static inline bool is_between(float value, float low, float high) {
    return value >= low && value <= high;
}

// From `low` up to but not including `end`.
static inline bool is_within(int32_t value, int32_t low, int32_t end) {
    return value >= low && value < end;
}

// Whether memory that holds only floats has none that is NaN or beyond the limit.
static inline bool are_sane(const void *floats, size_t size, float limit) {
    for (size_t offset = 0; offset < size; offset += sizeof(float)) {
        float value;
        memcpy(&value, (const char *)floats + offset, sizeof value);
        if (!is_between(value, -limit, limit)) {
            return false;
        }
    }
    return true;
}

static inline cas_status check_vec3(cas_vec3 value) {
    CAS_TRY(check_range(value.x, -CAS_MAX_LENGTH, CAS_MAX_LENGTH));
    CAS_TRY(check_range(value.y, -CAS_MAX_LENGTH, CAS_MAX_LENGTH));
    return check_range(value.z, -CAS_MAX_LENGTH, CAS_MAX_LENGTH);
}

// An array and its length or capacity.
static inline cas_status check_array(const void *array, int32_t count) {
    if (count < 0) {
        return CAS_ERROR_RANGE;
    }
    return count > 0 && !array ? CAS_ERROR_NULL : CAS_OK;
}

// What `check_range` gives, with a message that names the field and says what it must be.
cas_status cas_check_field(cas_error *error, const char *field, float value, float low, float high, const char *wanted);

// The same for a count or choice. One that is too high gives CAS_ERROR_LIMIT.
cas_status cas_check_integer(cas_error *error, const char *field, int32_t value, int32_t low, int32_t high);

// Structs that can grow. `first_size` is the size in the first release, and `own_size` is the size in this one.
static inline cas_status check_struct_size(size_t size, size_t first_size, size_t own_size) {
    return size >= first_size && size <= own_size ? CAS_OK : CAS_ERROR_STRUCT_SIZE;
}

// Copies the first `size` bytes of `own` to the caller's def, and sets its size.
cas_status cas_def_write(void *def, size_t size, const void *own, size_t first_size, size_t own_size);

// Copies the caller's def, if it is not null, over `own`, which holds the defaults and so its own size.
cas_status cas_def_read(void *own, const void *def, size_t first_size, cas_error *error);

#endif
