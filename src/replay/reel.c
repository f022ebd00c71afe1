#include "replay/reel.h"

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

bool replay_reel_is_due(const replay_reel *reel, double time) {
    return reel->count == 0 || time - reel->frames[reel->count - 1].time >= reel->interval - TIME_ROUNDING;
}

// The first frame and the last stay.
static void thin_out(replay_reel *reel) {
    size_t kept = 0;
    for (size_t i = 0; i < reel->count; i++) {
        if (i % 2 == 0 || i == reel->count - 1) {
            reel->frames[kept++] = reel->frames[i];
        } else {
            reel->size -= reel->frames[i].tape.size + FRAME_OVERHEAD;
            free(reel->frames[i].tape.letters);
        }
    }
    reel->count = kept;
    reel->interval = fmax(2 * reel->interval, reel->frames[1].time - reel->frames[0].time);
}

bool replay_reel_add(replay_reel *reel, double time, replay_tape tape) {
    replay_frame *frames =
        tape.failed ? NULL : replay_grow(reel->frames, sizeof *frames, reel->count + 1, &reel->capacity);
    if (!frames) {
        free(tape.letters);
        return false;
    }
    reel->frames = frames;
    frames[reel->count++] = (replay_frame){time, tape};
    reel->size += tape.size + FRAME_OVERHEAD;
    if (reel->size > reel->budget && reel->count > 2) {
        thin_out(reel);
    }
    return true;
}

void replay_reel_free(replay_reel *reel) {
    for (size_t i = 0; i < reel->count; i++) {
        free(reel->frames[i].tape.letters);
    }
    free(reel->frames);
    *reel = (replay_reel){0};
}
