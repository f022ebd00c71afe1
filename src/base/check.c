#include "base/check.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void cas_describe(cas_error *error, cas_status status, const char *field, int32_t index, const char *format, ...) {
    if (!error) {
        return;
    }
    memset(error, 0, sizeof *error);
    error->status = (int32_t)status;
    error->index = index;
    (void)snprintf(error->field, sizeof error->field, "%s", field);

    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}

cas_status cas_check_field(cas_error *error, const char *field, float value, float low, float high,
                           const char *wanted) {
    cas_status status = check_range(value, low, high);
    if (status == CAS_OK) {
        return CAS_OK;
    }
    return CAS_FAIL(error, status, field, -1, "%s must be %s", field, status == CAS_ERROR_RANGE ? wanted : "finite");
}

cas_status cas_def_write(void *def, size_t size, const void *own, size_t first_size, size_t own_size) {
    if (!def) {
        return CAS_ERROR_NULL;
    }
    CAS_TRY(check_struct_size(size, first_size, own_size));
    uint32_t stored_size = (uint32_t)size;
    memcpy(def, own, size);
    memcpy(def, &stored_size, sizeof stored_size);
    return CAS_OK;
}

cas_status cas_def_read(void *own, const void *def, size_t first_size, cas_error *error) {
    if (!def) {
        return CAS_OK;
    }
    uint32_t size;
    uint32_t own_size;
    memcpy(&size, def, sizeof size);
    memcpy(&own_size, own, sizeof own_size);
    CAS_TRY(blame(error, check_struct_size(size, first_size, own_size), "size"));
    memcpy(own, def, size);
    memcpy(own, &own_size, sizeof own_size);
    return CAS_OK;
}

cas_status cas_check_integer(cas_error *error, const char *field, int32_t value, int32_t low, int32_t high) {
    if (value >= low && value <= high) {
        return CAS_OK;
    }
    return CAS_FAIL(error, value < low ? CAS_ERROR_RANGE : CAS_ERROR_LIMIT, field, -1,
                    "%s is %d, and must be from %d to %d", field, (int)value, (int)low, (int)high);
}
