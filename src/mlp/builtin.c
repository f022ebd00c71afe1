// The brains that are compiled into the library. The files in brains/ are written by `cas export`.
#include "base/bytes.h"
#include "mlp/brain.h"

#include <string.h>

extern const unsigned char cas_builtin_default[], cas_builtin_classic[], cas_builtin_tank[], cas_builtin_scout[];
extern const size_t cas_builtin_default_size, cas_builtin_classic_size, cas_builtin_tank_size, cas_builtin_scout_size;

static const struct {
    const char *name;
    const unsigned char *bytes;
    const size_t *size;
} builtins[] = {{"default", cas_builtin_default, &cas_builtin_default_size},
                {"classic", cas_builtin_classic, &cas_builtin_classic_size},
                {"tank", cas_builtin_tank, &cas_builtin_tank_size},
                {"scout", cas_builtin_scout, &cas_builtin_scout_size}};

// Every built-in brain that has been released, since saved games name them. Add a row when one is trained again.
static const struct {
    const char *name;
    uint32_t checksum;
} released[] = {{"default", 0x24724ebbu}, {"classic", 0x67c20d8au}, {"tank", 0x07315791u}, {"scout", 0x80856b2du}};

// A brain file ends with its checksum.
static uint32_t checksum_of_builtin(const char *name) {
    size_t i = 0;
    while (strcmp(name, builtins[i].name) != 0) {
        i++;
    }
    size_t size = *builtins[i].size;
    return cas_read_u32(&(byte_reader){.data = builtins[i].bytes, .end = size, .offset = size - sizeof(uint32_t)});
}

uint32_t cas_brain_successor(uint32_t checksum) {
    for (size_t i = 0; i < sizeof released / sizeof *released; i++) {
        if (released[i].checksum == checksum) {
            return checksum_of_builtin(released[i].name);
        }
    }
    return checksum;
}

cas_status cas_brain_load_builtin(const cas_host *host, const char *name, cas_brain **brain, cas_error *error) {
    CAS_TRY(blame(error, name && brain ? CAS_OK : CAS_ERROR_NULL, name ? "brain" : "name"));
    for (size_t i = 0; i < sizeof builtins / sizeof *builtins; i++) {
        if (strcmp(name, builtins[i].name) == 0) {
            return cas_brain_load(host, builtins[i].bytes, *builtins[i].size, brain, error);
        }
    }
    return CAS_FAIL(error, CAS_ERROR_UNKNOWN_BRAIN, "name", -1,
                    "the built-in brains are default, classic, tank and scout");
}
