#ifndef EXAMPLES_ENGINES_CHECK_H
#define EXAMPLES_ENGINES_CHECK_H

#include <cas/cas.h>

#include <cstdio>
#include <cstdlib>

// Ends the program if a call has failed. A game would log the text and go on.
inline void check(cas_status status) {
    if (status != CAS_OK) {
        std::fprintf(stderr, "libcas: %s\n", cas_status_text(status));
        std::exit(EXIT_FAILURE);
    }
}

#endif
