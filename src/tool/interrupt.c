#include "tool/interrupt.h"

#include <signal.h>

static volatile sig_atomic_t interrupted; // A signal handler can reach nothing but a global.

static void note_signal(int number) {
    interrupted = 1;
    signal(number, SIG_DFL);
}

void interrupt_watch(void) {
    signal(SIGINT, note_signal);
    signal(SIGTERM, note_signal);
}

bool interrupt_seen(void) {
    return interrupted != 0;
}
