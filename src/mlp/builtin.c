// The brains that are compiled into the library. The files in brains/ are written by `cas export`.
#include "base/check.h"

#include <cas/brain.h>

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
