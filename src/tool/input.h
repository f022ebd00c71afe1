// Reads files into memory.
#ifndef CAS_TOOL_INPUT_H
#define CAS_TOOL_INPUT_H

#include "tool/problem.h"

#define MEGABYTE ((size_t)1000000)

// Bytes from malloc, followed by a zero that `size` does not count. The owner frees `data`.
typedef struct tool_bytes {
    char *data;
    size_t size;
} tool_bytes;

// Reads a whole file or pipe of at most `limit` bytes, which is a whole number of megabytes.
bool input_read(const char *path, size_t limit, tool_bytes *bytes, tool_problem *problem);

#endif
