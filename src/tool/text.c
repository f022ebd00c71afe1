#include "tool/text.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST_WORD = 40 }; // Letters. Anything longer is no slip for one of our words.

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
