// The command line: a command is a table of options and a function, and its help comes from the same table.
#ifndef CAS_TOOL_COMMAND_LINE_H
#define CAS_TOOL_COMMAND_LINE_H

#include "tool/problem.h"

#include <stdio.h>

enum { MAX_OPTIONS = 32 };

typedef struct tool_option {
    const char *name;  // "--trace", or "-o".
    const char *value; // What the help calls its value, as in "F.csv". Null for a switch.
    const char *help;
} tool_option;

typedef struct tool_arguments tool_arguments;

typedef struct tool_command {
    const char *name;    // "run".
    const char *summary; // One line.
    const char *usage;   // A line for each form, each ending in "\n": "cas run SCENE [options]\n".
    const char *example; // Lines in the same way. The first is also shown by `cas --help`.
    const char *operand; // What messages call an argument that is no option: "scene file".
    int32_t min_operands;
    int32_t max_operands;
    const tool_option *options; // Index them with an enum.
    int32_t option_count;       // At most MAX_OPTIONS.
    bool (*run)(const tool_arguments *arguments, tool_problem *problem);
} tool_command;

struct tool_arguments {
    const tool_command *command;
    const char *values[MAX_OPTIONS]; // By option: null if it was not given, and "" for a switch that was.
    char *const *operands;
    int32_t operand_count;
    bool wants_help;
};

// Reads a command's words, of which the first is its name: "--name value", "--name=value" and operands in any order,
// and only operands after "--". It moves the operands to the front of `words`. Call it once: getopt_long() keeps its
// place.
bool options_parse(const tool_command *command, char **words, int32_t count, tool_arguments *arguments,
                   tool_problem *problem);

void options_print_help(const tool_command *command, FILE *stream);

// These read an option's value, and leave `value` as it is when the option was not given.
bool option_integer(const tool_arguments *arguments, int32_t option, int32_t low, int32_t high, int32_t *value,
                    tool_problem *problem);
bool option_number(const tool_arguments *arguments, int32_t option, float low, float high, float *value,
                   tool_problem *problem);
bool option_seed(const tool_arguments *arguments, int32_t option, uint64_t *value, tool_problem *problem);
bool option_choice(const tool_arguments *arguments, int32_t option, const char *const *choices, int32_t count,
                   int32_t *value, tool_problem *problem);

// Fails if the option was given: "--skill applies only to a scene with a track", where `reason` is all but the name.
bool option_forbid(const tool_arguments *arguments, int32_t option, const char *reason, tool_problem *problem);

#endif
