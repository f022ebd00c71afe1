#include <cas/base.h>

int32_t cas_version(void) {
    return 10000 * CAS_VERSION_MAJOR + 100 * CAS_VERSION_MINOR + CAS_VERSION_PATCH;
}

const char *cas_status_text(cas_status status) {
    static const char *const texts[] = {
        [CAS_OK] = "no error",
        [CAS_ERROR_NULL] = "a pointer that is needed is null",
        [CAS_ERROR_NOT_FINITE] = "a number is NaN or infinite",
        [CAS_ERROR_RANGE] = "a value is out of range",
        [CAS_ERROR_DIRECTION] = "a direction or rotation has no length",
        [CAS_ERROR_SHAPE] = "a shape is of no known kind or has a negative size",
        [CAS_ERROR_ID] = "an id is null, made up or stale",
        [CAS_ERROR_STRUCT_SIZE] = "a struct was not set up by its _init function, or is from a newer libcas",
        [CAS_ERROR_MEMORY] = "out of memory",
        [CAS_ERROR_LIMIT] = "a count is above its limit",
        [CAS_ERROR_BUFFER] = "the buffer is too small",
        [CAS_ERROR_UNSUPPORTED] = "this processor or build lacks the instruction set",
        [CAS_ERROR_FORMAT] = "the data is of another kind",
        [CAS_ERROR_VERSION] = "the data is from a release that this one cannot read",
        [CAS_ERROR_TRUNCATED] = "the data ends too early",
        [CAS_ERROR_CHECKSUM] = "the data is damaged",
        [CAS_ERROR_CORRUPT] = "the data holds values that contradict each other",
        [CAS_ERROR_MISMATCH] = "the arguments do not fit each other or the object",
        [CAS_ERROR_UNKNOWN_BRAIN] = "no brain has that name or checksum",
        [CAS_ERROR_DIVERGED] = "training diverged",
    };
    return (size_t)status < sizeof texts / sizeof *texts ? texts[status] : "unknown status";
}
