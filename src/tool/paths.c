#include "tool/paths.h"

#include <stdlib.h>
#include <string.h>

#ifdef _WIN32

#include <windows.h>

#define compare_names _stricmp

char *path_resolve(const char *path) {
    return _fullpath(NULL, path, 0);
}

static bool identify(const char *path, BY_HANDLE_FILE_INFORMATION *facts) {
    HANDLE file = CreateFileA(path, 0, FILE_SHARE_READ | FILE_SHARE_WRITE, NULL, OPEN_EXISTING, 0, NULL);
    return file != INVALID_HANDLE_VALUE && (GetFileInformationByHandle(file, facts) & CloseHandle(file));
}

static bool exist_as_one(const char *path, const char *other) {
    BY_HANDLE_FILE_INFORMATION first;
    BY_HANDLE_FILE_INFORMATION second;
    return identify(path, &first) && identify(other, &second) &&
           first.dwVolumeSerialNumber == second.dwVolumeSerialNumber && first.nFileIndexHigh == second.nFileIndexHigh &&
           first.nFileIndexLow == second.nFileIndexLow;
}

#else

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define compare_names strcmp

enum { MAX_LINKS = 40 }; // In a row, as on Linux.

// A file in the real folder of `path`: `name`, or with null the one that `path` ends in.
static char *beside(const char *path, const char *name) {
    const char *slash = strrchr(path, '/');
    const char *own_name = slash ? slash + 1 : path;
    char *folder = slash ? strndup(path, (size_t)(own_name - path)) : strdup(".");
    char *real = folder ? realpath(folder, NULL) : NULL;
    name = name ? name : own_name;
    size_t size = real ? strlen(real) + strlen(name) + sizeof "/" : 0;
    char *joined = real ? malloc(size) : NULL;
    if (joined) {
        snprintf(joined, size, "%s/%s", real, name);
    }
    free(folder);
    free(real);
    return joined;
}

// realpath() alone would refuse a link to a file that has yet to be made.
char *path_resolve(const char *path) {
    char *resolved = beside(path, NULL);
    for (int links = 0; resolved && links < MAX_LINKS; links++) {
        char target[FILENAME_MAX + 1] = {0};
        if (readlink(resolved, target, FILENAME_MAX) < 0) {
            return resolved;
        }
        char *next = target[0] == '/' ? strdup(target) : beside(resolved, target);
        free(resolved);
        resolved = next ? beside(next, NULL) : NULL;
        free(next);
    }
    errno = resolved ? ELOOP : errno;
    free(resolved);
    return NULL;
}

static bool exist_as_one(const char *path, const char *other) {
    struct stat first;
    struct stat second;
    return stat(path, &first) == 0 && stat(other, &second) == 0 && first.st_ino == second.st_ino &&
           first.st_dev == second.st_dev;
}

#endif

bool path_is_same(const char *path, const char *other) {
    char *first = path_resolve(path);
    char *second = path_resolve(other);
    bool same = (first && second && compare_names(first, second) == 0) || exist_as_one(path, other);
    free(first);
    free(second);
    return same;
}
