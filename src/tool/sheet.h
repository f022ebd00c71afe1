// Reads a table of numbers from CSV, as people and spreadsheets save it. docs/brains.md lists the forms.
#ifndef CAS_TOOL_SHEET_H
#define CAS_TOOL_SHEET_H

#include "tool/csv_fields.h"
#include "tool/input.h"

#define MAX_SHEET_FILE (200 * MEGABYTE)

enum { MAX_COLUMNS = 2 * CAS_MAX_LAYER_WIDTH };

typedef struct tool_sheet {
    const char *name; // For messages.
    tool_bytes text;
    csv_field *headings; // One for each column, in `text`. Null if there is no header.
    float *values;       // Row by row.
    int32_t *lines;      // The line of each row, from 1.
    int32_t row_count;
    int32_t column_count;
} tool_sheet;

// Reads the bytes of a file, at most MAX_SHEET_FILE of them. `name` must outlive the sheet. A failure leaves it empty.
bool sheet_parse(const char *name, const void *data, size_t size, tool_sheet *sheet, tool_problem *problem);

bool sheet_load(const char *path, tool_sheet *sheet, tool_problem *problem);

void sheet_free(tool_sheet *sheet);

#endif
