// Decides which columns of a sheet are inputs and which are outputs.
#ifndef CAS_TOOL_COLUMNS_H
#define CAS_TOOL_COLUMNS_H

#include "tool/sheet.h"

enum { STEERING_COLUMNS = 3 }; // Turn left, turn right and brake.

typedef struct column_request {
    const char *inputs;   // Names with commas between them, or null for all the columns that are not outputs.
    const char *outputs;  // The same, or null for the steering outputs by their names, or else the last columns.
    int32_t output_count; // How many those last columns are.
} column_request;

typedef struct column_list {
    int32_t columns[MAX_COLUMNS];
    int32_t count;
} column_list;

typedef struct column_split {
    column_list inputs;
    column_list outputs;
    float *values;   // The caller frees them.
    cas_table table; // It points into `values`.
} column_split;

bool columns_split(const tool_sheet *sheet, column_request request, column_split *split, tool_problem *problem);

#endif
