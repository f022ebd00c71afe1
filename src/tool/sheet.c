// The separator is the one that gives the most numbers. The first row that is nothing but numbers then tells how wide
// the table is, and by that the rows above it are sorted into titles, the header, and data with a slip in it.
#include "tool/sheet.h"

#include "tool/encoding.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define SEPARATORS "\t;|, "
#define MAX_VALUE 1e5f // As for cas_table.

enum {
    SAMPLE_ROWS = 200,     // How far it looks for the table's start, not counting blank rows.
    MAX_VALUES = 20000000, // In all, which bounds the memory.
    ROW_ROOM = MAX_COLUMNS + 1
};

typedef struct sheet_row {
    csv_field fields[ROW_ROOM];
    int32_t count; // Without the empty fields at the end. It can be more than there is room for.
    int32_t line;
} sheet_row;

// What the top of the file looks like with one separator.
typedef struct sheet_layout {
    char separator;
    int32_t numbers; // How many fields are numbers.
    int32_t first;   // The table's first column. Those before it are empty.
    int32_t end;     // One past its last.
    bool certain;    // These two come from a row of nothing but numbers.
} sheet_layout;

// The first number with a decimal mark.
typedef struct mark_witness {
    csv_field field;
    int32_t line;
    char mark;
    bool settled; // Some number shows that the mark is a decimal one.
} mark_witness;

typedef struct sheet_parser {
    tool_sheet *sheet;
    tool_problem *problem;
    sheet_layout layout;
    csv_reader reader;
    sheet_row row;
    sheet_row header;             // Its count is 0 if there is none.
    int32_t columns[MAX_COLUMNS]; // Where each column of the sheet lies in a row.
    mark_witness witness;
    int32_t capacity; // In rows.
} sheet_parser;

// Skips blank rows. Returns false at the end of the text.
static bool next_row(csv_reader *reader, sheet_row *row) {
    row->count = 0;
    while (row->count == 0 && *reader->at != '\0') {
        row->line = reader->line;
        row->count = csv_read_row(reader, row->fields, ROW_ROOM);
    }
    return row->count > 0;
}

static int32_t stored_count(const sheet_row *row) {
    return row->count < ROW_ROOM ? row->count : ROW_ROOM;
}

static int32_t count_numbers(const sheet_row *row) {
    int32_t numbers = 0;
    for (int32_t i = 0; i < stored_count(row); i++) {
        csv_number number;
        numbers += csv_field_to_number(row->fields[i], &number);
    }
    return numbers;
}

static int32_t first_filled(const sheet_row *row) {
    int32_t first = 0;
    while (first < stored_count(row) && row->fields[first].length == 0) {
        first++;
    }
    return first;
}

// The widest row of nothing but numbers would let one stray field blame every other row, so it takes the first.
static sheet_layout survey(const char *text, char separator, sheet_row *row) {
    sheet_layout layout = {.separator = separator};
    csv_reader reader = {text, separator, 1, NULL};
    int32_t most = 0;
    for (int32_t i = 0; i < SAMPLE_ROWS && next_row(&reader, row); i++) {
        int32_t first = first_filled(row);
        int32_t width = stored_count(row) - first;
        int32_t numbers = width >= 2 ? count_numbers(row) : 0;
        layout.numbers += numbers;
        if (!layout.certain && numbers > 0 && (numbers == width || numbers > most)) {
            layout = (sheet_layout){separator, layout.numbers, first, row->count, numbers == width};
            most = numbers;
        }
    }
    return layout;
}

static bool refuse_width(const sheet_parser *parser) {
    return REFUSE(parser->problem, "%s: there are more columns than the limit of %d", parser->sheet->name, MAX_COLUMNS);
}

static bool choose_layout(sheet_parser *parser) {
    const tool_sheet *sheet = parser->sheet;
    for (const char *separator = SEPARATORS; *separator; separator++) {
        sheet_layout layout = survey(sheet->text.data, *separator, &parser->row);
        if (layout.numbers > 0 &&
            (layout.certain != parser->layout.certain ? layout.certain : layout.numbers > parser->layout.numbers)) {
            parser->layout = layout;
        }
    }
    if (parser->layout.numbers == 0) {
        return REFUSE(parser->problem, "%s: there are no rows of numbers; each needs at least an input and an output",
                      sheet->name);
    }
    if (parser->layout.end > MAX_COLUMNS) {
        return refuse_width(parser);
    }
    parser->reader = (csv_reader){sheet->text.data, parser->layout.separator, 1, NULL};
    return true;
}

// Reads up to the first row of data. The header is the fullest row above it, if that spans half of the table.
static bool find_start(sheet_parser *parser) {
    const sheet_layout *layout = &parser->layout;
    int32_t width = layout->end - layout->first;
    int32_t fullest = width > 2 ? (width + 1) / 2 : 2; // Decimal commas can double the fields of a row.
    while (next_row(&parser->reader, &parser->row)) {
        const sheet_row *row = &parser->row;
        int32_t numbers = count_numbers(row);
        bool below_header = parser->header.count >= layout->end;
        if (2 * numbers >= width || (numbers > 0 && (below_header || row->count == layout->end))) {
            break;
        }
        if (below_header && row->count - first_filled(row) == width && fullest == width) {
            return REFUSE(parser->problem, "%s: lines %d and %d both look like the header; keep one",
                          parser->sheet->name, parser->header.line, row->line);
        }
        if (row->count - first_filled(row) >= fullest) {
            fullest = row->count - first_filled(row);
            parser->header = *row;
        }
    }
    return true;
}

// Only these names are skipped, so that a column of "yes" and "no" is an error and is not lost.
static bool heads_notes(csv_field heading) {
    static const char *const names[] = {"note", "notes", "comment", "comments", "remark", "remarks", "description"};
    for (int32_t i = 0; i < LENGTH_OF(names); i++) {
        if (csv_field_names_match(heading, csv_field_of(names[i]))) {
            return true;
        }
    }
    return false;
}

// The header overrules the rows, so that a missing number is named.
static bool read_header(sheet_parser *parser) {
    tool_sheet *sheet = parser->sheet;
    sheet_layout *layout = &parser->layout;
    const sheet_row *header = &parser->header;
    if (header->count > MAX_COLUMNS) {
        return refuse_width(parser);
    }
    layout->first = first_filled(header) < layout->first ? first_filled(header) : layout->first;
    layout->end = header->count;
    sheet->headings = calloc(MAX_COLUMNS, sizeof *sheet->headings);
    if (!sheet->headings) {
        return FAIL_MEMORY(parser->problem);
    }
    for (int32_t column = layout->first; column < layout->end; column++) {
        if (header->fields[column].length == 0) {
            return REFUSE(parser->problem, "%s: line %d: column %d has no name; name it, or remove it", sheet->name,
                          header->line, column + 1);
        }
        if (!heads_notes(header->fields[column])) {
            sheet->headings[sheet->column_count] = header->fields[column];
            parser->columns[sheet->column_count++] = column;
        }
    }
    return sheet->column_count > 0 ||
           REFUSE(parser->problem, "%s: line %d: every column is headed as notes", sheet->name, header->line);
}

// numpy.savetxt writes its header as a comment, with whatever separator the user typed. The last comment above the
// table is taken for one if it has a name for each column.
static bool read_commented_header(sheet_parser *parser) {
    tool_sheet *sheet = parser->sheet;
    sheet_row *names = &parser->header;
    bool fits = false;
    for (const char *separator = SEPARATORS; *separator && parser->reader.comment && !fits; separator++) {
        csv_reader reader = {parser->reader.comment, *separator, 1, NULL};
        names->count = csv_read_row(&reader, names->fields, ROW_ROOM);
        fits = names->count == sheet->column_count && first_filled(names) == 0 && count_numbers(names) == 0;
    }
    names->count = 0;
    sheet->headings = fits ? calloc(MAX_COLUMNS, sizeof *sheet->headings) : NULL;
    if (sheet->headings) {
        memcpy(sheet->headings, names->fields, (size_t)sheet->column_count * sizeof *sheet->headings);
    }
    return !fits || sheet->headings || FAIL_MEMORY(parser->problem);
}

static bool choose_columns(sheet_parser *parser) {
    if (parser->header.count > 0) {
        return read_header(parser);
    }
    for (int32_t column = parser->layout.first; column < parser->layout.end; column++) {
        parser->columns[parser->sheet->column_count++] = column;
    }
    return read_commented_header(parser);
}

static bool refuse_field(const sheet_parser *parser, int32_t column, csv_field field, const char *cause) {
    bool named = column >= parser->layout.first && column < parser->header.count;
    csv_field heading = named ? parser->header.fields[column] : csv_field_of("");
    const char *quote = field.length > 0 ? "\"" : "";
    return REFUSE(parser->problem, "%s: line %d, column %d%s%.*s%s: %s%.*s%s%s", parser->sheet->name, parser->row.line,
                  column + 1, named ? " (" : "", CSV_FIELD_SHOWN(heading), named ? ")" : "", quote,
                  CSV_FIELD_SHOWN(field), quote, cause);
}

static bool read_value(sheet_parser *parser, int32_t column, float *value) {
    csv_field field = column < parser->row.count ? parser->row.fields[column] : csv_field_of("");
    csv_number number;
    if (field.length == 0) {
        return refuse_field(parser, column, field, "the cell is empty, and needs a number");
    }
    if (!csv_field_to_number(field, &number)) {
        return refuse_field(parser, column, field, " is not a plain number, such as -1234.5");
    }
    if (fabsf(number.value) > MAX_VALUE) {
        return refuse_field(parser, column, field, " is outside the limit of -100000 to 100000");
    }
    mark_witness *witness = &parser->witness;
    if (number.mark && !witness->mark) {
        *witness = (mark_witness){field, parser->row.line, number.mark, false};
    }
    if (number.mark && number.mark != witness->mark) {
        return refuse_field(parser, column, field, " has another decimal mark than the numbers before it");
    }
    witness->settled |= number.mark && !number.maybe_grouped;
    *value = number.value;
    return true;
}

static bool make_room(sheet_parser *parser) {
    tool_sheet *sheet = parser->sheet;
    if (sheet->row_count == CAS_MAX_TABLE_ROWS || (sheet->row_count + 1) * sheet->column_count > MAX_VALUES) {
        return REFUSE(parser->problem, "%s: line %d: the table is past the limit of %d rows or %d numbers", sheet->name,
                      parser->row.line, CAS_MAX_TABLE_ROWS, MAX_VALUES);
    }
    if (sheet->row_count < parser->capacity) {
        return true;
    }
    parser->capacity += parser->capacity / 2 + 1;
    float *values = realloc(sheet->values, (size_t)parser->capacity * (size_t)sheet->column_count * sizeof *values);
    sheet->values = values ? values : sheet->values;
    int32_t *lines = realloc(sheet->lines, (size_t)parser->capacity * sizeof *lines);
    sheet->lines = lines ? lines : sheet->lines;
    return (values && lines) || FAIL_MEMORY(parser->problem);
}

static bool keep_row(sheet_parser *parser) {
    tool_sheet *sheet = parser->sheet;
    const sheet_row *row = &parser->row;
    const sheet_layout *layout = &parser->layout;
    if (row->count > layout->end || first_filled(row) < layout->first) {
        return REFUSE(parser->problem, "%s: line %d: there are more cells than the %d of %s%s", sheet->name, row->line,
                      layout->end - layout->first, sheet->headings ? "the header" : "the first full row",
                      layout->separator == ',' ? "; decimal commas need semicolons between the cells" : "");
    }
    if (!make_room(parser)) {
        return false;
    }
    float *values = sheet->values + sheet->row_count * sheet->column_count;
    for (int32_t i = 0; i < sheet->column_count; i++) {
        if (!read_value(parser, parser->columns[i], &values[i])) {
            return false;
        }
    }
    sheet->lines[sheet->row_count++] = row->line;
    return true;
}

// A point is a decimal mark, unless semicolons hint at a language in which it separates thousands.
static bool check_mark(const sheet_parser *parser) {
    const mark_witness *witness = &parser->witness;
    if (witness->mark && !witness->settled && (witness->mark == ',' || parser->layout.separator == ';')) {
        return REFUSE(parser->problem,
                      "%s: line %d: \"%.*s\" could be in thousands or have decimals; drop the mark, or add a 0 to it",
                      parser->sheet->name, witness->line, CSV_FIELD_SHOWN(witness->field));
    }
    return true;
}

static bool read_rows(sheet_parser *parser) {
    if (!choose_layout(parser) || !find_start(parser) || !choose_columns(parser)) {
        return false;
    }
    do {
        if (!keep_row(parser)) {
            return false;
        }
    } while (next_row(&parser->reader, &parser->row));
    return check_mark(parser);
}

bool sheet_parse(const char *name, const void *data, size_t size, tool_sheet *sheet, tool_problem *problem) {
    *sheet = (tool_sheet){.name = name};
    sheet_parser *parser = calloc(1, sizeof *parser);
    if (!parser) {
        return FAIL_MEMORY(problem);
    }
    parser->sheet = sheet;
    parser->problem = problem;
    bool ok = text_decode(name, data, size, &sheet->text, problem) && read_rows(parser);
    free(parser);
    if (!ok) {
        sheet_free(sheet);
    }
    return ok;
}

bool sheet_load(const char *path, tool_sheet *sheet, tool_problem *problem) {
    *sheet = (tool_sheet){0};
    tool_bytes bytes;
    bool ok =
        input_read(path, MAX_SHEET_FILE, &bytes, problem) && sheet_parse(path, bytes.data, bytes.size, sheet, problem);
    free(bytes.data);
    return ok;
}

void sheet_free(tool_sheet *sheet) {
    free(sheet->text.data);
    free(sheet->headings);
    free(sheet->values);
    free(sheet->lines);
    *sheet = (tool_sheet){0};
}
