// What the rows against DetourCrowd share: Recast's bake, and agents on the result.
#ifndef CAS_TESTS_BENCH_NAVMESH_H
#define CAS_TESTS_BENCH_NAVMESH_H

#include "field.h"
#include "levels/building.h"

#include <recastnavigation/DetourCrowd.h>

constexpr float navmesh_cell = walker_radius / 2.0f;

// Ends the program unless it holds.
void detour_expect(bool holds, const char *what);

// These bake a square floor from the origin to (side, side), less the obstacles: in one piece, or in tiles.
void bake_navmesh(const std::vector<cas_shape> &obstacles, float side, dtNavMesh &mesh);
void bake_tiled_navmesh(const std::vector<cas_shape> &obstacles, float side, dtNavMesh &mesh);

// The same for a building, with a detail mesh.
void bake_tiled_navmesh(const building &house, dtNavMesh &mesh);

// An agent of a walker's size that avoids others and anticipates turns.
dtCrowdAgentParams detour_agent_params(float max_speed);

// Plans an agent's whole path at once, in place of DetourCrowd's queue. `path` is scratch, and limits its length.
void detour_send(dtCrowd &crowd, const dtNavMeshQuery &query, int index, cas_vec3 goal, std::vector<dtPolyRef> &path);

#endif
