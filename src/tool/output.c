#include "tool/output.h"

#include "tool/paths.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#ifdef _WIN32
#include <io.h>
#include <process.h>
#include <windows.h>
#define fsync _commit
#define rename(from, to) (MoveFileExA(from, to, MOVEFILE_REPLACE_EXISTING) ? 0 : (errno = EACCES, -1))
#define W_OK 2
#else
#include <unistd.h>
#endif

enum {
    SUFFIX_SIZE = 32,   // Bytes that a temporary file's name adds to the target's.
    NAME_ATTEMPTS = 100 // Names to try, in case killed runs have left some behind.
};

static bool fail_to_write(const char *path, tool_problem *problem) {
    return FAIL(problem, "%s: cannot write it: %s", path, strerror(errno));
}

static bool is_regular(const struct stat *facts) {
    return (facts->st_mode & S_IFMT) == S_IFREG;
}

// Windows numbers no files, and says zero for all.
static bool same_file(const struct stat *first, const struct stat *second) {
    return first->st_ino != 0 && first->st_ino == second->st_ino && first->st_dev == second->st_dev;
}

// Whether a path names something other than a file in a folder.
static bool is_direct(const char *path) {
    struct stat facts;
    return output_is_stdout(path) || strcmp(path, "/dev/stderr") == 0 || strstr(path, "/dev/fd/") == path ||
           (stat(path, &facts) == 0 && !is_regular(&facts));
}

bool output_is_stdout(const char *path) {
    struct stat facts;
    struct stat standard;
    return path && (strcmp(path, "-") == 0 ||
                    (stat(path, &facts) == 0 && fstat(fileno(stdout), &standard) == 0 && same_file(&facts, &standard)));
}

bool output_check_distinct(const char *path, const char *other, tool_problem *problem) {
    return !path || !other || is_direct(path) || !path_is_same(path, other) ||
           REFUSE(problem, "%s: writing it would overwrite %s; choose another name", path, other);
}

// Leaves `stream` null, and the cause in errno, on failure.
static void open_temporary(tool_output *output) {
    struct stat facts;
    bool exists = stat(output->path, &facts) == 0;
    if (*output->path == '\0' || (exists && access(output->path, W_OK) != 0)) {
        return;
    }
    output->target = path_resolve(output->path);
    size_t size = output->target ? strlen(output->target) + SUFFIX_SIZE : 0;
    char *name = output->target ? malloc(size) : NULL;
    for (int attempt = 0; name && !output->stream && attempt < NAME_ATTEMPTS; attempt++) {
        snprintf(name, size, "%s.%d-%d.tmp", output->target, (int)getpid(), attempt);
        output->stream = fopen(name, "wbx");
    }
    if (!output->stream) {
        free(name);
        return;
    }
    output->temporary = name;
    if (exists) {
        (void)chmod(name, facts.st_mode & 0777);
    }
}

bool output_open(tool_output *output, const char *path, tool_problem *problem) {
    *output = (tool_output){.path = path};
    if (output_is_stdout(path)) {
        output->stream = stdout;
    } else if (is_direct(path)) {
        output->stream = fopen(path, "ab");
    } else {
        open_temporary(output);
    }
    if (!output->stream) {
        fail_to_write(path, problem);
        output_discard(output);
        return false;
    }
    return true;
}

bool output_flush(tool_output *output, tool_problem *problem) {
    if (fflush(output->stream) != 0 || ferror(output->stream) ||
        (output->temporary && fsync(fileno(output->stream)) != 0)) {
        return fail_to_write(output->path, problem);
    }
    return true;
}

static bool close_stream(tool_output *output) {
    FILE *stream = output->stream;
    output->stream = NULL;
    return !stream || stream == stdout || fclose(stream) == 0;
}

bool output_finish(tool_output *output, tool_problem *problem) {
    bool ok = output_flush(output, problem);
    if (ok && (!close_stream(output) || (output->temporary && rename(output->temporary, output->target) != 0))) {
        ok = fail_to_write(output->path, problem);
    }
    if (ok) {
        free(output->temporary);
        output->temporary = NULL;
    }
    output_discard(output);
    return ok;
}

void output_discard(tool_output *output) {
    close_stream(output);
    if (output->temporary) {
        remove(output->temporary);
    }
    free(output->temporary);
    free(output->target);
    *output = (tool_output){0};
}

bool output_write(const char *path, const void *data, size_t size, tool_problem *problem) {
    tool_output output;
    if (!output_open(&output, path, problem)) {
        return false;
    }
    (void)fwrite(data, 1, size, output.stream);
    return output_finish(&output, problem);
}

bool output_check(const char *path, tool_problem *problem) {
    struct stat facts;
    bool is_folder = stat(path, &facts) == 0 && (facts.st_mode & S_IFMT) == S_IFDIR;
    if (is_direct(path) && !is_folder) {
        return true; // Opening and closing a pipe would end it for its reader.
    }
    tool_output output;
    bool ok = output_open(&output, path, problem);
    output_discard(&output);
    return ok;
}
