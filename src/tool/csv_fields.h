// The lines, fields and numbers of delimited text.
#ifndef CAS_TOOL_CSV_FIELDS_H
#define CAS_TOOL_CSV_FIELDS_H

#include <stdbool.h>
#include <stdint.h>

// Part of a text, without the spaces and quotes round it.
typedef struct csv_field {
    const char *start;
    int32_t length;
} csv_field;

typedef struct csv_reader {
    const char *at;      // In text from text_decode().
    char separator;      // A space stands for any run of spaces and tabs.
    int32_t line;        // Where `at` is, from 1.
    const char *comment; // What follows the "# " of the last comment so far, or null.
} csv_reader;

// Reads one row, which is a line unless a quoted field runs on. It stores the first `capacity` fields and returns the
// number of all of them, leaving out empty ones at the end. A line that starts with "# " has none.
int32_t csv_read_row(csv_reader *reader, csv_field *fields, int32_t capacity);

typedef struct csv_number {
    float value;
    char mark;          // The decimal mark in it: '.', ',' or 0.
    bool maybe_grouped; // As "1,234" is: its mark could also separate thousands.
} csv_number;

// Reads a decimal number with either mark, whatever the locale. One too large for a float is infinite.
bool csv_field_to_number(csv_field field, csv_number *number);

// Whether two names are the same but for letter case, spaces, hyphens, underscores and hash signs.
bool csv_field_names_match(csv_field first, csv_field second);

// Whether a name holds a word, by the same rule.
bool csv_field_name_contains(csv_field name, const char *word);

csv_field csv_field_of(const char *text);

// The arguments for "%.*s" that show a field in a message.
#define CSV_FIELD_SHOWN(field) ((field).length < 40 ? (int)(field).length : 40), (field).start

#endif
