#include "tool/csv_fields.h"

#include <csv.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NO_BREAK_SPACE "\xc2\xa0"
#define COMMENT_MARK "# "
#define MINUS_SIGN "\xe2\x88\x92"

enum {
    LONGEST_NUMBER = 100,   // Bytes, which is more than any program prints.
    LARGEST_EXPONENT = 999, // Any above it gives zero or infinity just as well.
    GROUP_DIGITS = 3
};

static bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

// The length of the space at `at`, or 0 if there is none. A tab that separates fields is no space.
static int32_t space_at(const char *at, char separator) {
    if (*at == ' ' || (*at == '\t' && separator != '\t')) {
        return 1;
    }
    return starts_with(at, NO_BREAK_SPACE) ? 2 : 0;
}

static const char *skip_spaces(const char *at, char separator) {
    while (space_at(at, separator) > 0) {
        at += space_at(at, separator);
    }
    return at;
}

static csv_field trimmed(const char *start, const char *end) {
    start = skip_spaces(start, ' ');
    const char *last = start;
    for (const char *at = start; at < end; at = skip_spaces(at, ' ')) {
        last = ++at;
    }
    return (csv_field){start, (int32_t)(last - start)};
}

// libcsv asks a byte at a time, so this has both of a no-break space.
static int is_padding(unsigned char byte) {
    return byte == ' ' || byte == '\t' || strchr(NO_BREAK_SPACE, byte) != NULL;
}

static int is_tab_or_line_end(unsigned char byte) {
    return byte == '\t' || byte == '\n';
}

static void note_field(void *text, size_t size, void *ended) {
    (void)text;
    (void)size;
    *(bool *)ended = true;
}

// The separator, line end or zero after the field at `start`, or null if its quotes are not as RFC 4180 has them.
static const char *find_end(const char *start, char separator, unsigned char quote) {
    struct csv_parser parser;
    csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI);
    csv_set_delim(&parser, (unsigned char)separator);
    csv_set_quote(&parser, quote);
    csv_set_space_func(&parser, is_padding);
    csv_set_term_func(&parser, separator == ' ' ? is_tab_or_line_end : NULL);
    bool ended = false;
    (void)csv_parse(&parser, &separator, 1, NULL, NULL, NULL); // So that an empty last field counts too.
    const char *at = start;
    while (*at != '\0' && csv_parse(&parser, at, 1, note_field, NULL, &ended) == 1 && !ended) {
        at++;
    }
    ended = ended || (*at == '\0' && csv_fini(&parser, NULL, NULL, NULL) == 0);
    csv_free(&parser);
    return ended ? at : NULL;
}

// Leaves the reader at the end of the field. Stray quotes, as in a note typed by hand, are part of the text.
static csv_field read_field(csv_reader *reader) {
    const char *start = skip_spaces(reader->at, reader->separator);
    const char *end = *start == '"' ? find_end(start, reader->separator, '"') : NULL;
    bool is_quoted = end != NULL;
    end = is_quoted ? end : find_end(start, reader->separator, '\0');
    reader->at = end ? end : strchr(start, '\0');
    for (const char *at = start; at < reader->at; at++) {
        reader->line += *at == '\n';
    }
    csv_field field = reader->at > start ? trimmed(start, reader->at) : (csv_field){start, 0};
    return is_quoted ? trimmed(start + 1, start + field.length - 1) : field;
}

int32_t csv_read_row(csv_reader *reader, csv_field *fields, int32_t capacity) {
    if (starts_with(reader->at, COMMENT_MARK)) {
        reader->comment = reader->at + strlen(COMMENT_MARK);
        reader->at += strcspn(reader->at, "\n");
    }
    int32_t count = 0;
    for (int32_t index = 0;; index++) {
        csv_field field = read_field(reader);
        if (index < capacity) {
            fields[index] = field;
        }
        count = field.length > 0 ? index + 1 : count;
        char ending = *reader->at;
        reader->at += ending != '\0';
        if (ending == '\n' || ending == '\0') {
            reader->line++;
            return count;
        }
    }
}

static int32_t digits_at(const char *at) {
    int32_t count = 0;
    while (at[count] >= '0' && at[count] <= '9') {
        count++;
    }
    return count;
}

static const char *read_sign(const char *at, bool *negative) {
    if (starts_with(at, MINUS_SIGN)) {
        *negative = true;
        return at + strlen(MINUS_SIGN);
    }
    *negative = *at == '-';
    return at + (*at == '-' || *at == '+');
}

// Reads what follows the digits, which must be nothing or an exponent.
static bool read_exponent(const char *at, long *exponent) {
    *exponent = 0;
    if (*at != 'e' && *at != 'E') {
        return *at == '\0';
    }
    bool negative;
    at = read_sign(at + 1, &negative);
    if (digits_at(at) == 0 || at[digits_at(at)] != '\0') {
        return false;
    }
    long size = strtol(at, NULL, 10);
    *exponent = (negative ? -1 : 1) * (size < LARGEST_EXPONENT ? size : LARGEST_EXPONENT);
    return true;
}

bool csv_field_to_number(csv_field field, csv_number *number) {
    char text[LONGEST_NUMBER + 1] = {0};
    if (field.length > LONGEST_NUMBER) {
        return false;
    }
    memcpy(text, field.start, (size_t)field.length);
    bool negative;
    const char *whole = read_sign(text, &negative);
    int32_t whole_digits = digits_at(whole);
    bool marked = whole[whole_digits] == '.' || whole[whole_digits] == ',';
    const char *fraction = whole + whole_digits + marked;
    int32_t fraction_digits = digits_at(fraction);
    long exponent;
    if ((marked ? fraction_digits : whole_digits) == 0 && (whole_digits == 0 || fraction[-1] != '.')) {
        return false;
    }
    if (!read_exponent(fraction + fraction_digits, &exponent)) {
        return false;
    }

    // Without a mark, strtof() reads it in the same way in every locale.
    char plain[LONGEST_NUMBER + 32];
    snprintf(plain, sizeof plain, "%s%.*s%.*se%ld", negative ? "-" : "", whole_digits, whole, fraction_digits, fraction,
             exponent - fraction_digits);
    *number = (csv_number){.value = strtof(plain, NULL)};
    if (marked) {
        number->mark = fraction[-1];
        number->maybe_grouped = whole_digits >= 1 && whole_digits <= GROUP_DIGITS && *whole != '0' &&
                                fraction_digits == GROUP_DIGITS && fraction[GROUP_DIGITS] == '\0';
    }
    return true;
}

// The next letter that counts in a name, in lower case, or 0 at its end.
static int next_letter(csv_field *name) {
    while (name->length > 0) {
        int letter = (unsigned char)*name->start++;
        name->length--;
        if (!strchr(" \n-_#", letter)) {
            return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
        }
    }
    return 0;
}

bool csv_field_names_match(csv_field first, csv_field second) {
    for (;;) {
        int letter = next_letter(&first);
        if (letter != next_letter(&second)) {
            return false;
        }
        if (letter == 0) {
            return true;
        }
    }
}

bool csv_field_name_contains(csv_field name, const char *word) {
    csv_field wanted = csv_field_of(word);
    for (int32_t i = 0; i + wanted.length <= name.length; i++) {
        if (csv_field_names_match((csv_field){name.start + i, wanted.length}, wanted)) {
            return true;
        }
    }
    return false;
}

csv_field csv_field_of(const char *text) {
    return (csv_field){text, (int32_t)strlen(text)};
}
