// Why a piece of work failed. Functions that can fail return false and fill one in, and only main() prints it.
#ifndef CAS_TOOL_PROBLEM_H
#define CAS_TOOL_PROBLEM_H

#include <cas/cas.h>

#include <stdbool.h>

#if defined(__GNUC__) && !defined(_WIN32)
#define TOOL_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#else
#define TOOL_PRINTF(format_index)
#endif

#define LENGTH_OF(array) ((int32_t)(sizeof(array) / sizeof *(array)))

// The exit statuses.
enum { STATUS_DONE = 0, STATUS_FAILED = 1, STATUS_BAD_INPUT = 2 };

typedef struct tool_problem {
    int status;
    char message[1024]; // Where, then what: "race.json: runners[1].lane: must be from 0 to 2".
} tool_problem;

// Control characters in the message, which can only have come from the input, become '?'.
void problem_set(tool_problem *problem, int status, const char *format, ...) TOOL_PRINTF(3);

// Describes a failed libcas call, with the message in `error` if that is not null. Unless it ran out of memory or
// training diverged, the input is to blame.
void problem_set_cas(tool_problem *problem, const char *place, cas_status status, const cas_error *error);

// Expressions that fill in a problem and are false: `return REFUSE(problem, "%s: is empty", path);`.
#define REFUSE(problem, ...) (problem_set(problem, STATUS_BAD_INPUT, __VA_ARGS__), false)
#define FAIL(problem, ...) (problem_set(problem, STATUS_FAILED, __VA_ARGS__), false)
#define FAIL_MEMORY(problem) FAIL(problem, "out of memory")

// Whether a libcas call did its work: `if (!succeeded(cas_brain_load(..., &error), &error, path, problem))`.
static inline bool succeeded(cas_status status, const cas_error *error, const char *place, tool_problem *problem) {
    if (status != CAS_OK) {
        problem_set_cas(problem, place, status, error);
    }
    return status == CAS_OK;
}

#endif
