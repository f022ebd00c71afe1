// Writes files whole or not at all.
//
// The bytes go to a temporary file beside the target, which takes the target's place once they are all on the disk.
// Devices, pipes and the standard output ("-" or /dev/stdout) cannot be replaced, and are written directly.
#ifndef CAS_TOOL_OUTPUT_H
#define CAS_TOOL_OUTPUT_H

#include "tool/problem.h"

#include <stdio.h>

typedef struct tool_output {
    FILE *stream;     // Write here. There is no need to check each write: output_finish() does.
    const char *path; // As the user gave it.
    char *target;     // With links followed. Null when writing directly.
    char *temporary;  // Null when writing directly.
} tool_output;

// `path` must outlive the output. End it with output_finish() or output_discard().
bool output_open(tool_output *output, const char *path, tool_problem *problem);

// Sends what has been written to the disk, and fails if any of it did not get there. The output stays open.
bool output_flush(tool_output *output, tool_problem *problem);

// Puts the file in place. On failure, what was there stays as it was.
bool output_finish(tool_output *output, tool_problem *problem);

// Drops what has been written. An output that is all zeros, or has ended, is left alone.
void output_discard(tool_output *output);

// Opens, writes and finishes.
bool output_write(const char *path, const void *data, size_t size, tool_problem *problem);

// Fails as output_open() would, but leaves nothing behind. Call it before long work.
bool output_check(const char *path, tool_problem *problem);

// Whether `path`, which may be null, is the standard output. If so, print reports to the standard error.
bool output_is_stdout(const char *path);

// Fails if writing `path` would destroy `other`, an input or another output. Either may be null.
bool output_check_distinct(const char *path, const char *other, tool_problem *problem);

#endif
