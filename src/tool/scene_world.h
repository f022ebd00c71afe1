// The part of the scene runner that fills the world: obstacles, moving obstacles, the mesh, links and areas.
#ifndef CAS_TOOL_SCENE_WORLD_H
#define CAS_TOOL_SCENE_WORLD_H

#include "tool/scene_runner.h"

// These make the runner's world, and fill it once any track has been made in it. scene_runner_destroy() frees the world
// and the mesh even after a failure.
bool scene_world_create(scene_runner *runner, const cas_host *host, tool_problem *problem);
bool scene_world_fill(scene_runner *runner, const cas_host *host, tool_problem *problem);

// Puts a point of the world on the mesh, for a vehicle. Returns false, and leaves it, if there is no ground near it.
bool scene_world_find_ground(const scene_runner *runner, const scene_vehicle *vehicle, cas_vec3 *point);

#endif
