#include "replay/frames.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define LARGEST_NUMBER 1e15 // JavaScript counts exactly to twice this and more.
#define TIME_ROUNDING 1e-6  // Seconds: three steps of 0.02 must count as 0.06.

enum {
    LETTER_BITS = 5,
    MORE_FOLLOWS = 1 << LETTER_BITS,
    LONGEST_NUMBER = 11, // Letters.
    FRAME_OVERHEAD = 12  // Letters for a frame's time and punctuation in the page.
};

void *replay_grow(void *items, size_t item_size, size_t count, size_t *capacity) {
    if (items && count <= *capacity) {
        return items;
    }
    size_t larger = count + count / 2 + 1;
    char *grown = realloc(items, larger * item_size);
    if (grown) {
        memset(grown + *capacity * item_size, 0, (larger - *capacity) * item_size);
        *capacity = larger;
    }
    return grown;
}

void replay_put(replay_tape *tape, double number) {
    static const char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    char *letters = replay_grow(tape->letters, 1, tape->size + LONGEST_NUMBER, &tape->capacity);
    if (!letters) {
        tape->failed = true;
        return;
    }
    tape->letters = letters;
    uint64_t magnitude = (uint64_t)fmin(round(fabs(number)), LARGEST_NUMBER);
    uint64_t bits = 2 * magnitude + (number < 0 && magnitude > 0);
    do {
        uint64_t rest = bits >> LETTER_BITS;
        letters[tape->size++] = alphabet[bits % MORE_FOLLOWS + (rest > 0 ? MORE_FOLLOWS : 0)];
        bits = rest;
    } while (bits > 0);
}

bool replay_frames_is_due(const replay_frames *frames, double time) {
    return frames->count == 0 || time - frames->items[frames->count - 1].time >= frames->interval - TIME_ROUNDING;
}

// The first frame and the last stay.
static void thin_out(replay_frames *frames) {
    size_t kept = 0;
    for (size_t i = 0; i < frames->count; i++) {
        if (i % 2 == 0 || i == frames->count - 1) {
            frames->items[kept++] = frames->items[i];
        } else {
            frames->size -= frames->items[i].tape.size + FRAME_OVERHEAD;
            free(frames->items[i].tape.letters);
        }
    }
    frames->count = kept;
    frames->interval = fmax(2 * frames->interval, frames->items[1].time - frames->items[0].time);
}

bool replay_frames_add(replay_frames *frames, double time, replay_tape tape) {
    replay_frame *items =
        tape.failed ? NULL : replay_grow(frames->items, sizeof *items, frames->count + 1, &frames->capacity);
    if (!items) {
        free(tape.letters);
        return false;
    }
    frames->items = items;
    items[frames->count++] = (replay_frame){time, tape};
    frames->size += tape.size + FRAME_OVERHEAD;
    if (frames->size > frames->budget && frames->count > 2) {
        thin_out(frames);
    }
    return true;
}

void replay_frames_free(replay_frames *frames) {
    for (size_t i = 0; i < frames->count; i++) {
        free(frames->items[i].tape.letters);
    }
    free(frames->items);
    *frames = (replay_frames){0};
}
