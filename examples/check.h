// The examples' whole error handling: say which call failed and why, and stop. A game would log it and go on.
#ifndef CAS_EXAMPLES_CHECK_H
#define CAS_EXAMPLES_CHECK_H

#include <cas/cas.h>

#include <stdio.h>
#include <stdlib.h>

#define CHECK(call) check_status(call, #call)

#define COUNT_OF(array) ((int32_t)(sizeof(array) / sizeof *(array)))

static inline void check_status(cas_status status, const char *call) {
    if (status != CAS_OK) {
        fprintf(stderr, "%s: %s\n", call, cas_status_text(status));
        exit(EXIT_FAILURE);
    }
}

#endif
