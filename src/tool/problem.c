#include "tool/problem.h"

#include <stdarg.h>
#include <stdio.h>

void problem_set(tool_problem *problem, int status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(problem->message, sizeof problem->message, format, arguments);
    va_end(arguments);

    problem->status = status;
    for (char *letter = problem->message; *letter; letter++) {
        if ((unsigned char)*letter < ' ' || *letter == '\x7f') {
            *letter = '?';
        }
    }
}

void problem_set_cas(tool_problem *problem, const char *place, cas_status status, const cas_error *error) {
    bool bad_input = status != CAS_ERROR_MEMORY && status != CAS_ERROR_DIVERGED;
    problem_set(problem, bad_input ? STATUS_BAD_INPUT : STATUS_FAILED, "%s: %s", place,
                error ? error->message : cas_status_text(status));
}
