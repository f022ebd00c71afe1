#include "tool/command_line.h"

#include "tool/text.h"

#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    LABEL_SIZE = 64, // Bytes for an option's name and the name of its value.
    OPERAND = 1,     // What getopt_long() returns for a word that is no option.
    FIRST_LONG = 256 // And, plus its index, for a long option.
};

// A command's options, as getopt_long() takes them.
typedef struct getopt_tables {
    char letters[2 * MAX_OPTIONS + sizeof "-:h"];
    struct option words[MAX_OPTIONS + 2];
    int codes[MAX_OPTIONS]; // What it returns for each.
} getopt_tables;

static getopt_tables make_tables(const tool_command *command) {
    getopt_tables tables = {"-:h", {{"help", no_argument, NULL, 'h'}}, {0}};
    struct option *word = tables.words + 1;
    for (int32_t i = 0; i < command->option_count; i++) {
        const tool_option *option = &command->options[i];
        tables.codes[i] = option->name[1] == '-' ? FIRST_LONG + i : option->name[1];
        if (tables.codes[i] >= FIRST_LONG) {
            *word++ = (struct option){option->name + 2, option->value ? required_argument : no_argument, NULL,
                                      tables.codes[i]};
        } else {
            sprintf(strchr(tables.letters, '\0'), "%c%s", option->name[1], option->value ? ":" : "");
        }
    }
    return tables;
}

static bool refuse_unknown(const tool_command *command, const char *word, tool_problem *problem) {
    const char *names[MAX_OPTIONS] = {0};
    for (int32_t i = 0; i < command->option_count; i++) {
        names[i] = command->options[i].name;
    }
    char name[LABEL_SIZE];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(word, "="), word);
    int32_t closest = text_closest(name, names, command->option_count);
    return closest >= 0 ? REFUSE(problem, "unknown option %s; did you mean %s?", name, names[closest])
                        : REFUSE(problem, "unknown option %s; see `cas %s --help`", name, command->name);
}

// Takes what getopt_long() made of `word`. Names count only in full, so that a new option cannot change an old script.
static bool take_option(tool_arguments *arguments, const getopt_tables *tables, int code, const char *word,
                        tool_problem *problem) {
    const tool_command *command = arguments->command;
    int32_t index = 0;
    while (index < command->option_count && tables->codes[index] != (code == '?' || code == ':' ? optopt : code)) {
        index++;
    }
    const char *equals = strchr(word, '=');
    if (index == command->option_count || strcspn(word, "=") != strlen(command->options[index].name)) {
        return refuse_unknown(command, word, problem);
    }
    const tool_option *option = &command->options[index];
    if (arguments->values[index] || code == '?') {
        return REFUSE(problem, "%s %s", option->name, code == '?' ? "takes no value" : "is given twice");
    }
    bool took_word = option->value && code != ':' && strncmp(optarg, "--", 2) != 0;
    arguments->values[index] = took_word ? optarg : "";
    arguments->values[index] = equals ? equals + 1 : arguments->values[index];
    return !option->value || *arguments->values[index] != '\0' ||
           REFUSE(problem, "%s needs a value: %s %s", option->name, option->name, option->value);
}

bool options_parse(const tool_command *command, char **words, int32_t count, tool_arguments *arguments,
                   tool_problem *problem) {
    *arguments = (tool_arguments){.command = command, .operands = words};
    getopt_tables tables = make_tables(command);
    for (int at = optind, code; (code = getopt_long(count, words, tables.letters, tables.words, NULL)) != -1;
         at = optind) {
        if (code == 'h') {
            arguments->wants_help = true;
            return true;
        }
        if (code == OPERAND) {
            words[arguments->operand_count++] = optarg;
        } else if (!take_option(arguments, &tables, code, words[at], problem)) {
            return false;
        }
    }
    while (optind < count) {
        words[arguments->operand_count++] = words[optind++];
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
