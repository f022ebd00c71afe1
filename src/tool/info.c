// `cas info`: what a brain is made of.
#include "tool/brains.h"
#include "tool/commands.h"
#include "tool/describe.h"

static bool print_info(const tool_arguments *arguments, tool_problem *problem) {
    cas_brain *brain;
    if (!brain_open(NULL, arguments->operands[0], &brain, problem)) {
        return false;
    }
    describe_brain(brain, stdout);
    cas_brain_destroy(brain);
    return true;
}

const tool_command info_command = {
    .name = "info",
    .summary = "Describe a brain.",
    .usage = "cas info NAME|FILE\n",
    .example = "cas info my.brain\n",
    .operand = "brain",
    .min_operands = 1,
    .max_operands = 1,
    .run = print_info,
};
