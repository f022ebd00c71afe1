// Text files as people save them.
#ifndef CAS_TOOL_ENCODING_H
#define CAS_TOOL_ENCODING_H

#include "tool/input.h"

// Turns a file's bytes into UTF-8 with "\n" line ends, no byte order mark and no zero byte. It reads UTF-8, UTF-16 in
// either byte order with or without a mark, and takes anything else as Latin-1. `name` is for messages.
bool text_decode(const char *name, const void *data, size_t size, tool_bytes *text, tool_problem *problem);

#endif
