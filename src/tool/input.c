#include "tool/input.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { FIRST_CAPACITY = 65536 }; // Bytes, for a pipe, whose size is not known.

static bool refuse_size(const char *path, size_t limit, tool_problem *problem) {
    return REFUSE(problem, "%s: the file is larger than the limit of %d MB", path, (int)(limit / MEGABYTE));
}

// Reads until the stream ends or has given more than `limit` bytes. A read that leaves room has met the end.
static bool read_stream(FILE *stream, size_t capacity, size_t limit, tool_bytes *bytes) {
    for (;; capacity = capacity > limit / 2 ? limit + 1 : 2 * capacity) {
        char *larger = realloc(bytes->data, capacity + 1);
        if (!larger) {
            return false;
        }
        bytes->data = larger;
        bytes->size += fread(bytes->data + bytes->size, 1, capacity - bytes->size, stream);
        bytes->data[bytes->size] = '\0';
        if (bytes->size < capacity || bytes->size > limit) {
            return true;
        }
    }
}

bool input_read(const char *path, size_t limit, tool_bytes *bytes, tool_problem *problem) {
    *bytes = (tool_bytes){0};
    struct stat facts;
    uint64_t known_size = stat(path, &facts) == 0 ? (uint64_t)facts.st_size : 0;
    if (known_size > limit) {
        return refuse_size(path, limit, problem);
    }
    FILE *stream = fopen(path, "rb");
    if (!stream) {
        return REFUSE(problem, "%s: cannot read it: %s", path, strerror(errno));
    }
    size_t capacity = known_size > 0 ? (size_t)known_size + 1 : FIRST_CAPACITY;
    bool ok = (read_stream(stream, capacity, limit, bytes) || FAIL_MEMORY(problem)) &&
              (!ferror(stream) || REFUSE(problem, "%s: cannot read it: %s", path, strerror(errno))) &&
              (bytes->size <= limit || refuse_size(path, limit, problem));
    (void)fclose(stream);
    if (!ok) {
        free(bytes->data);
        *bytes = (tool_bytes){0};
    }
    return ok;
}
