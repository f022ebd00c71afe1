// The window and the clock that both programs share.
#ifndef CAS_PLAY_WINDOW_H
#define CAS_PLAY_WINDOW_H

#include "paint.h"

#define PLAY_STEP (1.0f / 60) // Seconds. The games always advance by this, whatever the display's rate.

// A program, as functions of its own state.
typedef struct play_program {
    const char *title;
    void *state;
    void (*handle)(void *state, const SDL_Event *event);
    void (*step)(void *state);
    void (*draw)(void *state, painter *paint);
} play_program;

// Takes "--film FOLDER" off the front of the arguments, and returns the folder or null.
const char *window_take_film_option(int *argc, char ***argv);

// Runs a program until its window is closed, and returns the exit status. Holding Tab runs it faster.
// With a folder, it instead saves `film_seconds` of pictures there as BMP files, as fast as it can.
int window_run(const play_program *program, const char *film_folder, float film_seconds);

#endif
