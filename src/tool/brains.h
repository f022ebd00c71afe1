// Brains by name or from files.
#ifndef CAS_TOOL_BRAINS_H
#define CAS_TOOL_BRAINS_H

#include "tool/problem.h"

// Whether a word names one of the brains that come with libcas. Such a name wins over a file: say "./tank" for that.
bool brain_is_builtin(const char *name);

// Makes a built-in brain, or loads a file. The caller destroys it. `host` may be null.
bool brain_open(const cas_host *host, const char *name_or_path, cas_brain **brain, tool_problem *problem);

// The same, but it refuses a brain that cannot pilot an agent.
bool brain_open_pilot(const cas_host *host, const char *name_or_path, cas_brain **brain, tool_problem *problem);

#endif
