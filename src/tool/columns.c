#include "tool/columns.h"

#include <stdlib.h>

// How many columns have the name. `column` receives the last of them.
static int32_t find_heading(const tool_sheet *sheet, csv_field name, int32_t *column) {
    int32_t count = 0;
    for (int32_t i = 0; sheet->headings && i < sheet->column_count; i++) {
        if (csv_field_names_match(sheet->headings[i], name)) {
            *column = i;
            count++;
        }
    }
    return count;
}

static bool holds(const column_list *list, int32_t column) {
    for (int32_t i = 0; i < list->count; i++) {
        if (list->columns[i] == column) {
            return true;
        }
    }
    return false;
}

static bool find_named(const tool_sheet *sheet, const char *names, column_list *list, tool_problem *problem) {
    csv_field fields[MAX_COLUMNS];
    int32_t count = csv_read_row(&(csv_reader){names, ',', 1, NULL}, fields, MAX_COLUMNS);
    for (list->count = 0; list->count < count && list->count < MAX_COLUMNS;) {
        csv_field name = fields[list->count];
        int32_t column = 0;
        int32_t found = find_heading(sheet, name, &column);
        if (found != 1) {
            return REFUSE(problem, "%s: %s column is named \"%.*s\"", sheet->name, found ? "more than one" : "no",
                          CSV_FIELD_SHOWN(name));
        }
        list->columns[list->count++] = column;
    }
    return true;
}

// "left" and "right" also name sensors, so those count as outputs only among the last three columns.
static bool find_steering(const tool_sheet *sheet, column_list *list) {
    tool_problem unused;
    int32_t last = sheet->column_count - 1;
    return find_named(sheet, "turn_left,turn_right,brake", list, &unused) ||
           (find_named(sheet, "left,right,brake", list, &unused) && holds(list, last) && holds(list, last - 1) &&
            holds(list, last - 2));
}

static bool choose_outputs(const tool_sheet *sheet, column_request request, column_list *list, tool_problem *problem) {
    if (request.outputs) {
        return find_named(sheet, request.outputs, list, problem);
    }
    if (request.output_count == STEERING_COLUMNS && find_steering(sheet, list)) {
        return true;
    }
    int32_t first = sheet->column_count - request.output_count;
    if (first < 1) {
        return REFUSE(problem, "%s: %d columns leave no inputs beside %d outputs; give --outputs or --layers",
                      sheet->name, sheet->column_count, request.output_count);
    }
    for (list->count = 0; list->count < request.output_count; list->count++) {
        list->columns[list->count] = first + list->count;
    }

    // A table that has one of the usual names, but not in its place, would be read wrongly.
    int32_t column = 0;
    bool misplaced = (find_heading(sheet, csv_field_of("brake"), &column) > 0 && column != sheet->column_count - 1) ||
                     (find_heading(sheet, csv_field_of("turn_left"), &column) > 0 && column != first);
    if (misplaced && request.output_count == STEERING_COLUMNS) {
        return REFUSE(problem, "%s: the last columns do not look like turn_left, turn_right and brake; give --outputs",
                      sheet->name);
    }
    return true;
}

static bool choose_inputs(const tool_sheet *sheet, const char *names, column_split *split, tool_problem *problem) {
    if (names && !find_named(sheet, names, &split->inputs, problem)) {
        return false;
    }
    for (int32_t column = 0; column < sheet->column_count; column++) {
        bool output = holds(&split->outputs, column);
        if (output && holds(&split->inputs, column)) {
            return REFUSE(problem, "%s: \"%.*s\" is both an input and an output", sheet->name,
                          CSV_FIELD_SHOWN(sheet->headings[column]));
        }
        if (!output && !names) {
            split->inputs.columns[split->inputs.count++] = column;
        }
    }
    return true;
}

static float *copy_columns(const tool_sheet *sheet, const column_list *list, float *into) {
    for (int32_t row = 0; row < sheet->row_count; row++) {
        for (int32_t i = 0; i < list->count; i++) {
            *into++ = sheet->values[row * sheet->column_count + list->columns[i]];
        }
    }
    return into;
}

bool columns_split(const tool_sheet *sheet, column_request request, column_split *split, tool_problem *problem) {
    *split = (column_split){0};
    if (!choose_outputs(sheet, request, &split->outputs, problem) ||
        !choose_inputs(sheet, request.inputs, split, problem)) {
        return false;
    }
    int32_t inputs = split->inputs.count;
    int32_t outputs = split->outputs.count;
    if (inputs < 1 || outputs < 1 || inputs > CAS_MAX_LAYER_WIDTH || outputs > CAS_MAX_LAYER_WIDTH) {
        return REFUSE(problem, "%s: there are %d inputs and %d outputs, and each must be from 1 to %d", sheet->name,
                      inputs, outputs, CAS_MAX_LAYER_WIDTH);
    }
    split->values = calloc((size_t)sheet->row_count, (size_t)(inputs + outputs) * sizeof *split->values);
    if (!split->values) {
        return FAIL_MEMORY(problem);
    }
    float *output_values = copy_columns(sheet, &split->inputs, split->values);
    copy_columns(sheet, &split->outputs, output_values);
    split->table = (cas_table){split->values, output_values, sheet->row_count, inputs, outputs};
    return true;
}
