// The part of the scene runner that fills the world: obstacles, moving obstacles, the mesh, links and areas.
#ifndef CAS_TOOL_SCENE_WORLD_H
#define CAS_TOOL_SCENE_WORLD_H

#include "tool/scene_runner.h"

// Makes the runner's world and mesh, which scene_runner_destroy() frees even after a failure.
bool scene_world_create(scene_runner *runner, const cas_host *host, tool_problem *problem);

// Puts a point of the world on the mesh, for a vehicle. Returns false, and leaves it, if there is no ground near it.
bool scene_world_find_ground(const scene_runner *runner, const scene_vehicle *vehicle, cas_vec3 *point);

#endif
