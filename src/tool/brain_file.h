// Brain files on the disk.
#ifndef CAS_TOOL_BRAIN_FILE_H
#define CAS_TOOL_BRAIN_FILE_H

#include "tool/input.h"

// Loads a file. The caller destroys the brain. `host` may be null.
bool brain_read(const cas_host *host, const char *path, cas_brain **brain, tool_problem *problem);

// The bytes of a brain's file.
bool brain_to_bytes(const cas_brain *brain, tool_bytes *bytes, tool_problem *problem);

// Writes a file whole, or leaves what was there.
bool brain_write(const cas_brain *brain, const char *path, tool_problem *problem);

#endif
