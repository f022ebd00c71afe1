#include "tool/field.h"

#include "tool/encoding.h"
#include "tool/text.h"

#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { PLACE_SIZE = 200, CAUSE_SIZE = 600, MAX_DEPTH = 8 }; // Bytes, bytes, and levels of a place that are shown.

// What to add to Jansson's message about the slips that people make in hand-written JSON.
static const char *syntax_advice(const char *message) {
    static const char *const advice[][2] = {
        {"near '/'", "; JSON has no comments"},
        {"near '#'", "; JSON has no comments"},
        {"near '''", "; JSON takes only straight double quotes"},
        {"near '\xe2\x80\x9c'", "; JSON takes only straight double quotes"},
        {"expected near '}'", "; is there a comma or a value too many before it?"},
        {"token near ']'", "; is there a comma too many before it?"},
        {"near end of file", "; the file seems to be cut short"},
    };
    for (int32_t i = 0; i < LENGTH_OF(advice); i++) {
        if (strstr(message, advice[i][0])) {
            return advice[i][1];
        }
    }
    return "";
}

bool field_parse(const char *name, const void *data, size_t size, json_field *root, tool_problem *problem) {
    *root = (json_field){.key = name, .problem = problem};
    tool_bytes text;
    if (!text_decode(name, data, size, &text, problem)) {
        return false;
    }
    bool is_blank = strspn(text.data, " \t\n") == text.size;
    json_error_t error;
    errno = 0;
    root->value = json_loadb(text.data, text.size, JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL, &error);
    bool lacks_memory = errno == ENOMEM; // Jansson reports most failed allocations as syntax errors, or not at all.
    free(text.data);
    if (root->value) {
        return true;
    }
    if (lacks_memory) {
        return FAIL(problem, "%s: out of memory", name);
    }
    return is_blank ? REFUSE(problem, "%s: the file is empty", name)
                    : REFUSE(problem, "%s: line %d, column %d: not valid JSON: %s%s", name, error.line, error.column,
                             error.text, syntax_advice(error.text));
}

json_field field_member(const json_field *object, const char *key) {
    return (json_field){json_object_get(object->value, key), object, key, 0, object->problem};
}

json_field field_item(const json_field *list, int32_t index) {
    return (json_field){json_array_get(list->value, (size_t)index), list, NULL, index, list->problem};
}

void field_complain(const json_field *field, const char *format, ...) {
    char cause[CAUSE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);

    const json_field *path[MAX_DEPTH];
    int32_t depth = 0;
    for (; field->parent && depth < MAX_DEPTH; field = field->parent) {
        path[depth++] = field;
    }
    char place[PLACE_SIZE] = "";
    while (depth-- > 0) {
        size_t used = strlen(place);
        if (path[depth]->key) {
            snprintf(place + used, sizeof place - used, "%s%s", used > 0 ? "." : ": ", path[depth]->key);
        } else {
            snprintf(place + used, sizeof place - used, "[%d]", path[depth]->index);
        }
    }
    problem_set(field->problem, STATUS_BAD_INPUT, "%s%s: %s", field->key, place, cause);
}

static bool refuse_type(const json_field *field, const char *wanted) {
    static const char *const names[] = {
        [JSON_OBJECT] = "an object", [JSON_ARRAY] = "a list",  [JSON_STRING] = "text in quotes",
        [JSON_INTEGER] = "a number", [JSON_REAL] = "a number", [JSON_TRUE] = "true",
        [JSON_FALSE] = "false",      [JSON_NULL] = "null",
    };
    return FIELD_REFUSE(field, "must be %s, not %s", wanted, names[json_typeof(field->value)]);
}

bool field_object(const json_field *field, const char *const *keys, int32_t count, int32_t required_count) {
    if (!json_is_object(field->value)) {
        return refuse_type(field, "an object in { }");
    }
    for (void *at = json_object_iter(field->value); at; at = json_object_iter_next(field->value, at)) {
        const char *key = json_object_iter_key(at);
        if (text_find(key, keys, count) < 0) {
            text_hint hint = text_suggest(key, keys, count);
            return FIELD_REFUSE(field, "unknown key \"%.60s\"; %s", key, hint.text);
        }
    }
    for (int32_t i = 0; i < required_count; i++) {
        if (!json_object_get(field->value, keys[i])) {
            return FIELD_REFUSE(field, "the key \"%s\" is missing", keys[i]);
        }
    }
    return true;
}

bool field_list(const json_field *field, int32_t least, int32_t most, int32_t *count) {
    if (field->value && !json_is_array(field->value)) {
        return refuse_type(field, "a list in [ ]");
    }
    size_t size = json_array_size(field->value);
    if (size < (size_t)least) {
        return FIELD_REFUSE(field, "must have at least %d item%s", least, least == 1 ? "" : "s");
    }
    if (size > (size_t)most) {
        return FIELD_REFUSE(field, "has %zu items, and the limit is %d", size, most);
    }
    *count = (int32_t)size;
    return true;
}

static bool read_number(const json_field *field, field_range range, double *value) {
    if (!json_is_number(field->value)) {
        return refuse_type(field, "a number");
    }
    double number = json_number_value(field->value);
    if (number < range.low || number > range.high) {
        return FIELD_REFUSE(field, "must be from %.10g to %.10g, not %.10g", range.low, range.high, number);
    }
    *value = number;
    return true;
}

bool field_tuple(const json_field *field, const char *form, field_range range, double *numbers, int32_t count) {
    if (!json_is_array(field->value)) {
        return refuse_type(field, form);
    }
    if (json_array_size(field->value) != (size_t)count) {
        return FIELD_REFUSE(field, "must be %s, not a list of %zu", form, json_array_size(field->value));
    }
    for (int32_t i = 0; i < count; i++) {
        json_field item = field_item(field, i);
        if (!read_number(&item, range, &numbers[i])) {
            return false;
        }
    }
    return true;
}

bool field_number(const json_field *object, const char *key, field_range range, double *value) {
    json_field field = field_member(object, key);
    return !field.value || read_number(&field, range, value);
}

static bool read_whole(const json_field *field, field_range range, double *number) {
    return !field->value ||
           (read_number(field, range, number) &&
            (*number == floor(*number) || FIELD_REFUSE(field, "must be a whole number, not %.10g", *number)));
}

bool field_whole(const json_field *field, int32_t low, int32_t high, int32_t *value) {
    double number = *value;
    bool ok = read_whole(field, (field_range){low, high}, &number);
    *value = (int32_t)number;
    return ok;
}

bool field_integer(const json_field *object, const char *key, int32_t low, int32_t high, int32_t *value) {
    json_field field = field_member(object, key);
    return field_whole(&field, low, high, value);
}

bool field_bits(const json_field *object, const char *key, uint32_t *value) {
    json_field field = field_member(object, key);
    double number = *value;
    bool ok = read_whole(&field, (field_range){0, UINT32_MAX}, &number);
    *value = (uint32_t)number;
    return ok;
}

bool field_boolean(const json_field *object, const char *key, bool *value) {
    json_field field = field_member(object, key);
    *value = field.value ? json_is_true(field.value) : *value;
    return !field.value || json_is_boolean(field.value) || refuse_type(&field, "true or false");
}

bool field_choice(const json_field *object, const char *key, const char *const *words, int32_t count, int32_t *value) {
    json_field field = field_member(object, key);
    const char *word = json_string_value(field.value);
    if (!word) {
        return !field.value || refuse_type(&field, "a word in quotes");
    }
    int32_t choice = text_find(word, words, count);
    if (choice < 0) {
        text_hint hint = text_suggest(word, words, count);
        return FIELD_REFUSE(&field, "cannot be \"%.60s\"; %s", word, hint.text);
    }
    *value = choice;
    return true;
}

bool field_text(const json_field *object, const char *key, size_t max_size, char **value) {
    json_field field = field_member(object, key);
    const char *text = json_string_value(field.value);
    if (!text) {
        return !field.value || refuse_type(&field, "text in quotes");
    }
    size_t size = strlen(text);
    if (size > max_size) {
        return FIELD_REFUSE(&field, "is %zu bytes long, and the limit is %zu", size, max_size);
    }
    *value = calloc(size + 1, 1);
    if (!*value) {
        return FAIL_MEMORY(field.problem);
    }
    for (size_t i = 0; i < size; i++) {
        (*value)[i] = (char)((unsigned char)text[i] < ' ' ? ' ' : text[i]);
    }
    return true;
}
