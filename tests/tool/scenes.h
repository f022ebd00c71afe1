// Scenes for the tests, written with ` for " so that they can be read in C.
#ifndef CAS_TESTS_TOOL_SCENES_H
#define CAS_TESTS_TOOL_SCENES_H

#include "support/support.h"
#include "tool/scene.h"

#include <string.h>

#define AGENTS "`agents`: [{`position`: [0, 0], `route`: [[9, 0]]}]"
#define TRACK "`track`: {`lanes`: 3, `lane_width`: 2, `length`: 50}"

enum { TEXT_SIZE = 4096 };

// Returns the length.
static inline size_t put_quotes(const char *text, char out[TEXT_SIZE]) {
    size_t size = strlen(text);
    assert_true(size < TEXT_SIZE);
    for (size_t i = 0; i <= size; i++) {
        out[i] = (char)(text[i] == '`' ? '"' : text[i]);
    }
    return size;
}

static inline bool parse_scene(const char *text, tool_scene *scene, tool_problem *problem) {
    char quoted[TEXT_SIZE];
    return scene_parse("s.json", quoted, put_quotes(text, quoted), scene, problem);
}

static inline void assert_refusal(const tool_problem *problem, const char *part) {
    char quoted[TEXT_SIZE];
    put_quotes(part, quoted);
    if (problem->status != STATUS_BAD_INPUT || !strstr(problem->message, quoted)) {
        fail_msg("expected status 2 and '%s', but got %d and '%s'", quoted, problem->status, problem->message);
    }
}

#endif
