// The lines, cells and numbers of delimited text.
#ifndef CAS_TOOL_CELLS_H
#define CAS_TOOL_CELLS_H

#include <stdbool.h>
#include <stdint.h>

// Part of a text, without the spaces and quotes round it.
typedef struct text_cell {
    const char *start;
    int32_t length;
} text_cell;

typedef struct cell_reader {
    const char *at; // In text from text_decode().
    char separator; // A space stands for any run of spaces and tabs.
    int32_t line;   // Where `at` is, from 1.
} cell_reader;

// Reads one row, which is a line unless a quoted cell runs on. It stores the first `capacity` cells and returns the
// number of all of them, leaving out empty ones at the end. A line that starts with "# " has none.
int32_t cells_read_row(cell_reader *reader, text_cell *cells, int32_t capacity);

typedef struct cell_number {
    float value;
    char mark;          // The decimal mark in it: '.', ',' or 0.
    bool maybe_grouped; // As "1,234" is: its mark could also separate thousands.
} cell_number;

// Reads a decimal number with either mark, whatever the locale. One too large for a float is infinite.
bool cell_to_number(text_cell cell, cell_number *number);

// Whether two names are the same but for letter case, spaces, hyphens and underscores.
bool cell_names_match(text_cell first, text_cell second);

// Whether a name holds a word, by the same rule.
bool cell_name_contains(text_cell name, const char *word);

text_cell cell_of(const char *text);

// The arguments for "%.*s" that show a cell in a message.
#define CELL_SHOWN(cell) ((cell).length < 40 ? (int)(cell).length : 40), (cell).start

#endif
