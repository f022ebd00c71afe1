#include "tool/interrupt.h"

#include <signal.h>
#include <time.h>

// Wrappers such as `timeout` send a signal both to the program and to its group, and that is one request.
enum { SAME_REQUEST_SECONDS = 2 };

// A signal handler can reach nothing but globals.
static volatile sig_atomic_t interrupted;
static volatile time_t first_time;

static void note_signal(int number) {
    time_t now = time(NULL); // POSIX allows it in a handler.
    if (!interrupted) {
        first_time = now;
        interrupted = 1;
    } else if (now - first_time >= SAME_REQUEST_SECONDS) {
        signal(number, SIG_DFL);
        raise(number);
    }
#ifdef _WIN32
    signal(number, note_signal); // There, a handler lasts for one signal.
#endif
}

static void watch(int number) {
#ifdef _WIN32
    signal(number, note_signal);
#else
    sigaction(number, &(struct sigaction){.sa_handler = note_signal, .sa_flags = SA_RESTART}, NULL);
#endif
}

void interrupt_watch(void) {
    watch(SIGINT);
    watch(SIGTERM);
}

bool interrupt_seen(void) {
    return interrupted != 0;
}
