// The part of the scene runner that makes the track, its zones and its runners.
#ifndef CAS_TOOL_SCENE_TRACK_H
#define CAS_TOOL_SCENE_TRACK_H

#include "tool/scene_runner.h"

// Makes the track and its zones in the runner's world. scene_runner_destroy() frees them even after a failure.
bool scene_track_create(scene_runner *runner, uint64_t seed, tool_problem *problem);

cas_status scene_track_add_runner(const scene_runner *runner, uint32_t flags, int32_t index, cas_error *error);

// Switches the zones whose periods have begun or ended in the last step.
cas_status scene_track_switch_zones(const scene_runner *runner);

#endif
