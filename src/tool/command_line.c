#include "tool/command_line.h"

#include "tool/text.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { LABEL_SIZE = 64 }; // Bytes for an option's name and the name of its value.

// Finds the option that a word names, up to any "=".
static bool find_option(const tool_command *command, const char *word, int32_t *option, tool_problem *problem) {
    const char *names[MAX_OPTIONS] = {0};
    for (int32_t i = 0; i < command->option_count; i++) {
        names[i] = command->options[i].name;
    }
    char name[LABEL_SIZE];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(word, "="), word);
    *option = text_find(name, names, command->option_count);
    if (*option >= 0) {
        return true;
    }
    int32_t closest = text_closest(name, names, command->option_count);
    return closest >= 0 ? REFUSE(problem, "unknown option %s; did you mean %s?", name, names[closest])
                        : REFUSE(problem, "unknown option %s; see `cas %s --help`", name, command->name);
}

// Reads the option at `*at`, and moves `*at` on to its value if that is a word of its own.
static bool read_option(tool_arguments *arguments, char **words, int32_t count, int32_t *at, tool_problem *problem) {
    int32_t index;
    if (!find_option(arguments->command, words[*at], &index, problem)) {
        return false;
    }
    const tool_option *option = &arguments->command->options[index];
    const char *equals = strchr(words[*at], '=');
    const char *value = equals ? equals + 1 : "";
    if (arguments->values[index]) {
        return REFUSE(problem, "%s is given twice", option->name);
    }
    if (!option->value && equals) {
        return REFUSE(problem, "%s takes no value", option->name);
    }
    if (option->value && !equals && *at + 1 < count && strncmp(words[*at + 1], "--", 2) != 0) {
        value = words[++*at];
    }
    if (option->value && *value == '\0') {
        return REFUSE(problem, "%s needs a value: %s %s", option->name, option->name, option->value);
    }
    arguments->values[index] = value;
    return true;
}

bool options_parse(const tool_command *command, char **words, int32_t count, tool_arguments *arguments,
                   tool_problem *problem) {
    *arguments = (tool_arguments){.command = command, .operands = words};
    bool options_ended = false;
    for (int32_t at = 0; at < count; at++) {
        if (options_ended || words[at][0] != '-' || words[at][1] == '\0') {
            words[arguments->operand_count++] = words[at];
        } else if (strcmp(words[at], "--") == 0) {
            options_ended = true;
        } else if (strcmp(words[at], "--help") == 0 || strcmp(words[at], "-h") == 0) {
            arguments->wants_help = true;
            return true;
        } else if (!read_option(arguments, words, count, &at, problem)) {
            return false;
        }
    }
    if (arguments->operand_count < command->min_operands) {
        return REFUSE(problem, "name a %s; see `cas %s --help`", command->operand, command->name);
    }
    if (arguments->operand_count > command->max_operands) {
        return REFUSE(problem, "%s: one %s too many; `cas %s` takes at most %d", words[command->max_operands],
                      command->operand, command->name, command->max_operands);
    }
    return true;
}

static void print_indented(const char *lines, FILE *stream) {
    while (*lines) {
        int length = (int)strcspn(lines, "\n");
        fprintf(stream, "  %.*s\n", length, lines);
        lines += length + (lines[length] == '\n');
    }
}

void options_print_help(const tool_command *command, FILE *stream) {
    fprintf(stream, "%s\n\nUsage:\n", command->summary);
    print_indented(command->usage, stream);
    fputs(command->option_count > 0 ? "\nOptions:\n" : "", stream);
    for (int32_t i = 0; i < command->option_count; i++) {
        const tool_option *option = &command->options[i];
        char label[LABEL_SIZE];
        snprintf(label, sizeof label, "%s %s", option->name, option->value ? option->value : "");
        fprintf(stream, "  %-20s %s\n", label, option->help);
    }
    fputs("\nExample:\n", stream);
    print_indented(command->example, stream);
}

static const char *name_of(const tool_arguments *arguments, int32_t option) {
    return arguments->command->options[option].name;
}

bool option_integer(const tool_arguments *arguments, int32_t option, int32_t low, int32_t high, int32_t *value,
                    tool_problem *problem) {
    const char *text = arguments->values[option];
    if (!text) {
        return true;
    }
    char *end;
    long long number = strtoll(text, &end, 10);
    if (*end != '\0' || number < low || number > high) {
        return REFUSE(problem, "%s must be a whole number from %d to %d, not \"%s\"", name_of(arguments, option), low,
                      high, text);
    }
    *value = (int32_t)number;
    return true;
}

bool option_number(const tool_arguments *arguments, int32_t option, float low, float high, float *value,
                   tool_problem *problem) {
    const char *text = arguments->values[option];
    if (!text) {
        return true;
    }
    char *end;
    float number = strtof(text, &end);
    if (*end != '\0' || !(number >= low && number <= high)) {
        return REFUSE(problem, "%s must be a number from %g to %g%s, not \"%s\"", name_of(arguments, option),
                      (double)low, (double)high, *end == ',' ? " with a decimal point" : "", text);
    }
    *value = number;
    return true;
}

bool option_seed(const tool_arguments *arguments, int32_t option, uint64_t *value, tool_problem *problem) {
    const char *text = arguments->values[option];
    if (!text) {
        return true;
    }
    errno = 0;
    unsigned long long number = strtoull(text, NULL, 10);
    if (text[strspn(text, "0123456789")] != '\0' || errno != 0) {
        return REFUSE(problem, "%s must be a whole number from 0 to %" PRIu64 ", not \"%s\"",
                      name_of(arguments, option), UINT64_MAX, text);
    }
    *value = number;
    return true;
}

bool option_choice(const tool_arguments *arguments, int32_t option, const char *const *choices, int32_t count,
                   int32_t *value, tool_problem *problem) {
    const char *text = arguments->values[option];
    if (!text) {
        return true;
    }
    int32_t choice = text_find(text, choices, count);
    if (choice < 0) {
        text_hint hint = text_suggest(text, choices, count);
        return REFUSE(problem, "%s cannot be \"%s\"; %s", name_of(arguments, option), text, hint.text);
    }
    *value = choice;
    return true;
}

bool option_forbid(const tool_arguments *arguments, int32_t option, const char *reason, tool_problem *problem) {
    return !arguments->values[option] || REFUSE(problem, "%s %s", name_of(arguments, option), reason);
}
