// Lets long work notice Ctrl-C and tidy up, where the signal would end it at once.
#ifndef CAS_TOOL_INTERRUPT_H
#define CAS_TOOL_INTERRUPT_H

#include <stdbool.h>

// From now on, the first SIGINT or SIGTERM only sets a flag. Another, two seconds later, ends the program.
void interrupt_watch(void);

bool interrupt_seen(void);

#endif
