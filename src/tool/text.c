#include "tool/text.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    BYTE_ORDER_MARK = 0xfeff,
    HIGH_SURROGATE = 0xd800,
    LOW_SURROGATE = 0xdc00,
    SURROGATE_COUNT = 0x400,
    LAST_CHARACTER = 0x10ffff,
    LONGEST_WORD = 40 // Letters. Anything longer is no slip for one of our words.
};

typedef enum text_encoding { UTF8, UTF16_LITTLE, UTF16_BIG, LATIN1 } text_encoding;

typedef struct text_cursor {
    const uint8_t *at;
    const uint8_t *end;
    text_encoding encoding;
} text_cursor;

// The readers return the next character, or -1 where the bytes are not of their encoding.
static int32_t read_utf8(text_cursor *cursor) {
    static const int32_t least[] = {0, 0x80, 0x800, 0x10000};
    int32_t lead = *cursor->at++;
    if (lead < 0x80) {
        return lead;
    }
    int32_t more = (lead >= 0xc0) + (lead >= 0xe0) + (lead >= 0xf0);
    if (more == 0 || lead >= 0xf8 || cursor->end - cursor->at < more) {
        return -1;
    }
    int32_t code = lead & (0x3f >> more);
    for (int32_t i = 0; i < more; i++) {
        if ((*cursor->at & 0xc0) != 0x80) {
            return -1;
        }
        code = code << 6 | (*cursor->at++ & 0x3f);
    }
    bool surrogate = code >= HIGH_SURROGATE && code < LOW_SURROGATE + SURROGATE_COUNT;
    return code < least[more] || code > LAST_CHARACTER || surrogate ? -1 : code;
}

static int32_t read_utf16_unit(text_cursor *cursor) {
    if (cursor->end - cursor->at < 2) {
        return -1;
    }
    const uint8_t *pair = cursor->at;
    cursor->at += 2;
    return cursor->encoding == UTF16_BIG ? pair[0] << 8 | pair[1] : pair[1] << 8 | pair[0];
}

static int32_t read_utf16(text_cursor *cursor) {
    int32_t first = read_utf16_unit(cursor);
    if (first < HIGH_SURROGATE || first >= LOW_SURROGATE + SURROGATE_COUNT) {
        return first;
    }
    int32_t low = read_utf16_unit(cursor) - LOW_SURROGATE;
    if (first >= LOW_SURROGATE || low < 0 || low >= SURROGATE_COUNT) {
        return -1;
    }
    return 0x10000 + (first - HIGH_SURROGATE) * SURROGATE_COUNT + low;
}

static int32_t read_character(text_cursor *cursor) {
    if (cursor->encoding == LATIN1) {
        return *cursor->at++;
    }
    return cursor->encoding == UTF8 ? read_utf8(cursor) : read_utf16(cursor);
}

// UTF-16 without a mark shows itself by the zero in its first character.
static text_encoding detect_encoding(const uint8_t *bytes, size_t size) {
    if (size >= 2 && ((bytes[0] == 0xff && bytes[1] == 0xfe) || bytes[1] == 0)) {
        return UTF16_LITTLE;
    }
    if (size >= 2 && ((bytes[0] == 0xfe && bytes[1] == 0xff) || bytes[0] == 0)) {
        return UTF16_BIG;
    }
    text_cursor cursor = {bytes, bytes + size, UTF8};
    while (cursor.at < cursor.end) {
        if (read_utf8(&cursor) < 0) {
            return LATIN1;
        }
    }
    return UTF8;
}

static void append_utf8(tool_bytes *text, int32_t code) {
    static const int32_t leads[] = {0, 0xc0, 0xe0, 0xf0};
    int32_t more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    text->data[text->size++] = (char)(leads[more] | code >> 6 * more);
    while (more-- > 0) {
        text->data[text->size++] = (char)(0x80 | (code >> 6 * more & 0x3f));
    }
}

bool text_decode(const char *name, const void *data, size_t size, tool_bytes *text, tool_problem *problem) {
    const uint8_t *bytes = size > 0 ? data : "";
    text_cursor cursor = {bytes, bytes + size, detect_encoding(bytes, size)};
    *text = (tool_bytes){malloc((cursor.encoding == UTF8 ? size : 2 * size) + 1), 0};
    if (!text->data) {
        return FAIL_MEMORY(problem);
    }
    int line = 1;
    for (int32_t previous = 0; cursor.at < cursor.end;) {
        int32_t code = read_character(&cursor);
        if (code <= 0) {
            free(text->data);
            *text = (tool_bytes){0};
            return REFUSE(problem, "%s: line %d: this is not text in UTF-8 or UTF-16", name, line);
        }
        if (code == '\r' || (code == '\n' && previous != '\r')) {
            append_utf8(text, '\n');
            line++;
        } else if (code != '\n' && !(code == BYTE_ORDER_MARK && text->size == 0)) {
            append_utf8(text, code);
        }
        previous = code;
    }
    text->data[text->size] = '\0';
    return true;
}

static int32_t least_of(int32_t first, int32_t second) {
    return first < second ? first : second;
}

// The fewest letters to add, drop, change or swap to make one word the other, in any letter case.
static int32_t edit_distance(const char *first, int32_t first_length, const char *second, int32_t second_length) {
    int32_t table[LONGEST_WORD + 1][LONGEST_WORD + 1] = {{0}};
    for (int32_t i = 0; i <= first_length; i++) {
        for (int32_t j = 0; j <= second_length; j++) {
            if (i == 0 || j == 0) {
                table[i][j] = i + j;
                continue;
            }
            int32_t change = tolower((unsigned char)first[i - 1]) != tolower((unsigned char)second[j - 1]);
            table[i][j] = least_of(least_of(table[i - 1][j], table[i][j - 1]) + 1, table[i - 1][j - 1] + change);
            if (i > 1 && j > 1 && first[i - 1] == second[j - 2] && first[i - 2] == second[j - 1]) {
                table[i][j] = least_of(table[i][j], table[i - 2][j - 2] + 1);
            }
        }
    }
    return table[first_length][second_length];
}

int32_t text_closest(const char *typed, const char *const *words, int32_t count) {
    int32_t closest = -1;
    int32_t least = INT32_MAX;
    size_t typed_length = strlen(typed);
    for (int32_t i = 0; i < count && typed_length <= LONGEST_WORD; i++) {
        int32_t length = least_of((int32_t)strlen(words[i]), LONGEST_WORD);
        int32_t distance = edit_distance(typed, (int32_t)typed_length, words[i], length);
        bool contained = typed_length >= 3 && length >= 3 && (strstr(words[i], typed) || strstr(typed, words[i]));
        if (distance < least && (distance <= (length + 1) / 3 || contained)) {
            closest = i;
            least = distance;
        }
    }
    return closest;
}

text_hint text_suggest(const char *typed, const char *const *words, int32_t count) {
    text_hint hint = {"expected"};
    int32_t closest = text_closest(typed, words, count);
    if (closest >= 0) {
        snprintf(hint.text, sizeof hint.text, "did you mean \"%s\"?", words[closest]);
        return hint;
    }
    for (int32_t i = 0; i < count; i++) {
        size_t used = strlen(hint.text);
        const char *joint = i == count - 1 ? " or" : ",";
        snprintf(hint.text + used, sizeof hint.text - used, "%s \"%s\"", i == 0 ? "" : joint, words[i]);
    }
    return hint;
}

int32_t text_find(const char *typed, const char *const *words, int32_t count) {
    for (int32_t i = 0; i < count; i++) {
        if (strcmp(typed, words[i]) == 0) {
            return i;
        }
    }
    return -1;
}
