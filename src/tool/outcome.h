// What became of each character in a run: the trace, and the report at the end.
#ifndef CAS_TOOL_OUTCOME_H
#define CAS_TOOL_OUTCOME_H

#include "replay/contact_check.h"
#include "tool/scene_runner.h"

#include <stdio.h>

typedef struct character_outcome {
    int32_t arrival;       // The step at which it arrived, or 0.
    int32_t first_contact; // The step at which it first touched something, if it has.
    int32_t touched;       // The cas_cause of that.
    int32_t activity;      // Its last cas_activity.
    int32_t pickups;
} character_outcome;

typedef struct run_outcome {
    character_outcome *characters; // By index in the scene.
    int32_t arrived;
    replay_contact_check contact_check;
    FILE *trace; // May be null.
} run_outcome;

// Writes the header of the trace. Call outcome_end() whether or not it fails.
bool outcome_begin(run_outcome *outcome, const scene_runner *runner, FILE *trace, tool_problem *problem);

// Notes the present step, and takes those who have arrived out of the scene.
bool outcome_note_step(run_outcome *outcome, const scene_runner *runner, tool_problem *problem);

void outcome_print(const run_outcome *outcome, const scene_runner *runner, FILE *stream);

void outcome_end(run_outcome *outcome);

#endif
