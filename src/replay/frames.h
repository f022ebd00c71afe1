// Lists of whole numbers as text, and frames of such lists that thin themselves out to stay within a budget.
//
// A number is written five bits a letter, lowest first, in the alphabet of base64. The sixth bit says that more follow,
// and the number's own lowest bit is its sign. viewer/recording.js reads them.
#ifndef CAS_REPLAY_FRAMES_H
#define CAS_REPLAY_FRAMES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Makes room for `count` items in an array from malloc, and zeroes what it adds. Returns the array, or null and leaves
// the old one as it was.
void *replay_grow(void *items, size_t item_size, size_t count, size_t *capacity);

// All zeros is empty. The owner frees `letters`.
typedef struct replay_tape {
    char *letters;
    size_t size;
    size_t capacity;
    bool failed; // Memory ran out, and numbers are missing.
} replay_tape;

// Appends a number, rounded to the nearest whole one.
void replay_put(replay_tape *tape, double number);

typedef struct replay_frame {
    double time;
    replay_tape tape;
} replay_frame;

// Each frame stands alone, so that any can be dropped. Fill in the first two fields, and leave the rest zero.
typedef struct replay_frames {
    double interval; // The least time between frames.
    size_t budget;   // Letters.
    replay_frame *items;
    size_t count;
    size_t capacity;
    size_t size; // Letters.
} replay_frames;

bool replay_frames_is_due(const replay_frames *frames, double time);

// Takes over the tape, even if it fails. Past the budget, it drops every other frame and doubles the interval.
bool replay_frames_add(replay_frames *frames, double time, replay_tape tape);

void replay_frames_free(replay_frames *frames);

#endif
