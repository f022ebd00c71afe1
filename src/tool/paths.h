// Which file a path names.
#ifndef CAS_TOOL_PATHS_H
#define CAS_TOOL_PATHS_H

#include <stdbool.h>

// The absolute path of a file that need not exist, with every link followed. It comes from malloc, or is null with the
// cause in errno.
char *path_resolve(const char *path);

// Whether two paths name one file, or would once it has been made.
bool path_is_same(const char *path, const char *other);

#endif
