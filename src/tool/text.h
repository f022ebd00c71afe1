// Words as people type them.
#ifndef CAS_TOOL_TEXT_H
#define CAS_TOOL_TEXT_H

#include <stdint.h>

// The index of the word that `typed` is most likely a slip for, or -1 if none is near.
int32_t text_closest(const char *typed, const char *const *words, int32_t count);

// The end of a message about a word that is none of `words`.
typedef struct text_hint {
    char text[400]; // `did you mean "radius"?`, or else `expected "circle", "box" or "wall"`.
} text_hint;

text_hint text_suggest(const char *typed, const char *const *words, int32_t count);

// The index of `typed` among `words`, or -1.
int32_t text_find(const char *typed, const char *const *words, int32_t count);

#endif
