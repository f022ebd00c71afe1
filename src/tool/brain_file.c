#include "tool/brain_file.h"

#include "tool/output.h"

#include <stdlib.h>

#define MAX_BRAIN_FILE (32 * MEGABYTE) // Twice the size of CAS_MAX_WEIGHTS floats.

bool brain_read(const cas_host *host, const char *path, cas_brain **brain, tool_problem *problem) {
    tool_bytes bytes;
    if (!input_read(path, MAX_BRAIN_FILE, &bytes, problem)) {
        return false;
    }
    cas_error error;
    cas_status status = cas_brain_load(host, bytes.data, bytes.size, brain, &error);
    free(bytes.data);
    return succeeded(status, &error, path, problem);
}

bool brain_to_bytes(const cas_brain *brain, tool_bytes *bytes, tool_problem *problem) {
    *bytes = (tool_bytes){0};
    if (!succeeded(cas_brain_save(brain, NULL, 0, &bytes->size), NULL, "the brain", problem)) {
        return false;
    }
    bytes->data = calloc(bytes->size + 1, 1);
    if (!bytes->data) {
        return FAIL_MEMORY(problem);
    }
    cas_brain_save(brain, bytes->data, bytes->size, &bytes->size);
    return true;
}

bool brain_write(const cas_brain *brain, const char *path, tool_problem *problem) {
    tool_bytes bytes;
    bool ok = brain_to_bytes(brain, &bytes, problem) && output_write(path, bytes.data, bytes.size, problem);
    free(bytes.data);
    return ok;
}
