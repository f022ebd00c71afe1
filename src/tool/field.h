// Reads values out of JSON, and names the place of any that is wrong: "race.json: runners[1].lane: ...".
#ifndef CAS_TOOL_FIELD_H
#define CAS_TOOL_FIELD_H

#include "tool/problem.h"

#include <jansson.h>

// A place in a document. It must not outlive its parent.
typedef struct json_field {
    json_t *value;                   // Null if the document has nothing there.
    const struct json_field *parent; // Null at the root.
    const char *key;                 // Null in a list. At the root, the name of the file.
    int32_t index;                   // In a list.
    tool_problem *problem;           // Filled in by any function here that returns false.
} json_field;

typedef struct field_range {
    double low;
    double high;
} field_range;

// Parses text in any encoding that text_decode() reads. The caller passes `root->value` to json_decref().
bool field_parse(const char *name, const void *data, size_t size, json_field *root, tool_problem *problem);

json_field field_member(const json_field *object, const char *key);
json_field field_item(const json_field *list, int32_t index);

// Describes what is wrong at a place. Use it through FIELD_REFUSE, which is false.
void field_complain(const json_field *field, const char *format, ...) TOOL_PRINTF(2);
#define FIELD_REFUSE(field, ...) (field_complain(field, __VA_ARGS__), false)

// Checks for an object that has no keys but these, and has the first `required_count` of them.
bool field_object(const json_field *field, const char *const *keys, int32_t count, int32_t required_count);

// Checks for a list of `least` to `most` items. A field that is absent is an empty list.
bool field_list(const json_field *field, int32_t least, int32_t most, int32_t *count);

// Reads a list of exactly `count` numbers. `form` shows it in messages: "[x, y]".
bool field_tuple(const json_field *field, const char *form, field_range range, double *numbers, int32_t count);

// Reads a whole number.
bool field_whole(const json_field *field, int32_t low, int32_t high, int32_t *value);

// These read a member of an object, and leave `value` as it is if there is none.
bool field_number(const json_field *object, const char *key, field_range range, double *value);
bool field_integer(const json_field *object, const char *key, int32_t low, int32_t high, int32_t *value);
bool field_bits(const json_field *object, const char *key, uint32_t *value);
bool field_boolean(const json_field *object, const char *key, bool *value);
bool field_choice(const json_field *object, const char *key, const char *const *words, int32_t count, int32_t *value);

// The same for text. `value` comes from malloc, and control characters in it become spaces.
bool field_text(const json_field *object, const char *key, size_t max_size, char **value);

#endif
