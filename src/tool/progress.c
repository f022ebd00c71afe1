#include "tool/progress.h"

#include <stdarg.h>
#include <stdio.h>
#include <time.h>

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

// Seconds between lines.
#define TERMINAL_INTERVAL 0.25
#define LOG_INTERVAL 2.0

static double seconds_now(void) {
#ifdef _WIN32
    return (double)clock() / CLOCKS_PER_SEC; // There, it is the time on the wall.
#else
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
#endif
}

tool_progress progress_begin(void) {
    return (tool_progress){.start = seconds_now(), .on_terminal = isatty(fileno(stderr)) != 0};
}

double progress_elapsed(const tool_progress *progress) {
    return seconds_now() - progress->start;
}

void progress_show(tool_progress *progress, const char *format, ...) {
    double elapsed = progress_elapsed(progress);
    if (elapsed - progress->shown < (progress->on_terminal ? TERMINAL_INTERVAL : LOG_INTERVAL)) {
        return;
    }
    char line[80];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    fprintf(stderr, progress->on_terminal ? "\r%-79s" : "%s\n", line);
    progress->shown = elapsed;
    progress->line_open = progress->on_terminal;
}

void progress_end(tool_progress *progress) {
    fputs(progress->line_open ? "\n" : "", stderr);
    progress->line_open = false;
}
