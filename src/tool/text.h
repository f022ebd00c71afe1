// Text as people save and type it.
#ifndef CAS_TOOL_TEXT_H
#define CAS_TOOL_TEXT_H

#include "tool/input.h"

// Turns a file's bytes into UTF-8 with "\n" line ends, no byte order mark and no zero byte. It reads UTF-8, UTF-16 in
// either byte order with or without a mark, and takes anything else as Latin-1. `name` is for messages.
bool text_decode(const char *name, const void *data, size_t size, tool_bytes *text, tool_problem *problem);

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
