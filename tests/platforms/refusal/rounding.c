// Prints why a build refuses to make objects, if it does. `run` links it with src/base alone, which is quick to compile.
#include "base/host.h"

#include <stdio.h>

int main(void) {
    cas_host host;
    cas_error error = {0};
    puts(cas_host_read(&host, NULL, &error) == CAS_OK ? "accepted" : error.message);
    return 0;
}
