// Tells the standard error how long work is going: one line that is rewritten on a terminal, and a few lines in a log.
#ifndef CAS_TOOL_PROGRESS_H
#define CAS_TOOL_PROGRESS_H

#include "tool/problem.h"

typedef struct tool_progress {
    double start; // In seconds, like the next.
    double shown;
    bool on_terminal;
    bool line_open;
} tool_progress;

tool_progress progress_begin(void);

// Seconds since it began.
double progress_elapsed(const tool_progress *progress);

// Shows a line, unless it has just shown one.
void progress_show(tool_progress *progress, const char *format, ...) TOOL_PRINTF(2);

void progress_end(tool_progress *progress);

#endif
