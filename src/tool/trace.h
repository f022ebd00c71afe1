// The trace of a run, as CSV.
#ifndef CAS_TOOL_TRACE_H
#define CAS_TOOL_TRACE_H

#include "tool/scene.h"

#include <stdio.h>

void trace_write_header(const tool_scene *scene, FILE *stream);

// `heading` is in radians.
void trace_write_row(const tool_scene *scene, int32_t step, int32_t id, scene_point place, double heading,
                     FILE *stream);

#endif
