#include "navmesh.h"

#include <recastnavigation/DetourNavMeshBuilder.h>
#include <recastnavigation/Recast.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <cstdlib>

namespace {

constexpr float cell = navmesh_cell;
constexpr float query_range = 2.0f;
constexpr float walker_height = 1.8f;
constexpr int radius_cells = 2;
constexpr int tile_cells = 128;
constexpr int tile_border = radius_cells + 3; // As Recast's demo has it.
constexpr int max_tile_polygons = 4096;

// A square piece of the floor. Its sizes are in cells, and the border lies round it.
struct piece {
    int column;
    int row;
    int cells;
    int border;
};

void mark_obstacles(rcContext &context, const std::vector<cas_shape> &obstacles, rcCompactHeightfield &compact) {
    for (const cas_shape &shape : obstacles) {
        const std::array<float, 3> a{shape.a.x, -1.0f, shape.a.z};
        const std::array<float, 3> b{shape.b.x, 3.0f, shape.b.z};
        if (shape.kind == CAS_SHAPE_AABB) {
            rcMarkBoxArea(&context, a.data(), b.data(), RC_NULL_AREA, compact);
        } else {
            rcMarkCylinderArea(&context, a.data(), shape.radius, 4.0f, RC_NULL_AREA, compact);
        }
    }
}

void bake_polygons(const std::vector<cas_shape> &obstacles, float side, piece part, rcPolyMesh &polygons) {
    rcContext context(false);
    const int cells = part.cells + 2 * part.border;
    const float length = cell * static_cast<float>(cells);
    const std::array<float, 3> low{cell * static_cast<float>(part.column * part.cells - part.border), -1.0f,
                                   cell * static_cast<float>(part.row * part.cells - part.border)};
    const std::array<float, 3> high{low[0] + length, 3.0f, low[2] + length};
    const std::array<float, 18> floor{0, 0, 0, 0, 0, side, side, 0, side, 0, 0, 0, side, 0, side, side, 0, 0};
    const std::array<unsigned char, 2> areas{RC_WALKABLE_AREA, RC_WALKABLE_AREA};
    const std::unique_ptr<rcHeightfield, void (*)(rcHeightfield *)> solid(rcAllocHeightfield(), rcFreeHeightField);
    const std::unique_ptr<rcCompactHeightfield, void (*)(rcCompactHeightfield *)> compact(rcAllocCompactHeightfield(),
                                                                                          rcFreeCompactHeightfield);
    const std::unique_ptr<rcContourSet, void (*)(rcContourSet *)> contours(rcAllocContourSet(), rcFreeContourSet);
    detour_expect(rcCreateHeightfield(&context, *solid, cells, cells, low.data(), high.data(), cell, cell) &&
                      rcRasterizeTriangles(&context, floor.data(), areas.data(), 2, *solid) &&
                      rcBuildCompactHeightfield(&context, static_cast<int>(walker_height / cell), 1, *solid, *compact),
                  "rasterise the floor");
    mark_obstacles(context, obstacles, *compact);
    detour_expect(rcErodeWalkableArea(&context, radius_cells, *compact) && rcBuildDistanceField(&context, *compact) &&
                      rcBuildRegions(&context, *compact, part.border, 8, 400) &&
                      rcBuildContours(&context, *compact, 1.3f, 60, *contours) &&
                      rcBuildPolyMesh(&context, *contours, DT_VERTS_PER_POLYGON, polygons),
                  "build polygons");
}

// Returns null for a piece with no room to walk.
unsigned char *bake_piece(const std::vector<cas_shape> &obstacles, float side, piece part, int &size) {
    const std::unique_ptr<rcPolyMesh, void (*)(rcPolyMesh *)> polygons(rcAllocPolyMesh(), rcFreePolyMesh);
    bake_polygons(obstacles, side, part, *polygons);
    if (polygons->npolys == 0) {
        return nullptr;
    }
    std::fill_n(polygons->flags, polygons->npolys, 1);
    dtNavMeshCreateParams params{};
    params.verts = polygons->verts;
    params.vertCount = polygons->nverts;
    params.polys = polygons->polys;
    params.polyAreas = polygons->areas;
    params.polyFlags = polygons->flags;
    params.polyCount = polygons->npolys;
    params.nvp = polygons->nvp;
    params.walkableHeight = walker_height;
    params.walkableRadius = walker_radius;
    params.walkableClimb = cell;
    params.tileX = part.column;
    params.tileY = part.row;
    params.cs = cell;
    params.ch = cell;
    params.buildBvTree = true;
    std::copy_n(polygons->bmin, 3, params.bmin);
    std::copy_n(polygons->bmax, 3, params.bmax);
    unsigned char *data = nullptr;
    detour_expect(dtCreateNavMeshData(&params, &data, &size), "make a tile");
    return data;
}

} // namespace

void detour_expect(bool holds, const char *what) {
    if (!holds) {
        (void)std::fprintf(stderr, "Recast or Detour failed to %s\n", what);
        std::exit(1);
    }
}

void bake_navmesh(const std::vector<cas_shape> &obstacles, float side, dtNavMesh &mesh) {
    int size = 0;
    unsigned char *data = bake_piece(obstacles, side, {0, 0, static_cast<int>(side / cell), 0}, size);
    detour_expect(data != nullptr && dtStatusSucceed(mesh.init(data, size, DT_TILE_FREE_DATA)), "make the navmesh");
}

void bake_tiled_navmesh(const std::vector<cas_shape> &obstacles, float side, dtNavMesh &mesh) {
    dtNavMeshParams params{};
    params.tileWidth = cell * tile_cells;
    params.tileHeight = params.tileWidth;
    const int tiles = static_cast<int>(std::ceil(side / params.tileWidth));
    params.maxTiles = tiles * tiles;
    params.maxPolys = max_tile_polygons;
    detour_expect(dtStatusSucceed(mesh.init(&params)), "make the navmesh");
    for (int i = 0; i < tiles * tiles; i++) {
        int size = 0;
        unsigned char *data = bake_piece(obstacles, side, {i % tiles, i / tiles, tile_cells, tile_border}, size);
        detour_expect(data == nullptr || dtStatusSucceed(mesh.addTile(data, size, DT_TILE_FREE_DATA, 0, nullptr)),
                      "add a tile");
    }
}

dtCrowdAgentParams detour_agent_params(float max_speed) {
    dtCrowdAgentParams params{};
    params.radius = walker_radius;
    params.height = walker_height;
    params.maxAcceleration = 8.0f;
    params.maxSpeed = max_speed;
    params.collisionQueryRange = query_range;
    params.updateFlags = DT_CROWD_ANTICIPATE_TURNS | DT_CROWD_OBSTACLE_AVOIDANCE;
    return params;
}

void detour_send(dtCrowd &crowd, const dtNavMeshQuery &query, int index, cas_vec3 goal, std::vector<dtPolyRef> &path) {
    const std::array<float, 3> point{goal.x, 0.0f, goal.z};
    dtCrowdAgent *agent = crowd.getEditableAgent(index);
    int length = 0;
    query.findNearestPoly(point.data(), crowd.getQueryExtents(), crowd.getFilter(0), &agent->targetRef,
                          agent->targetPos);
    query.findPath(agent->corridor.getFirstPoly(), agent->targetRef, agent->npos, agent->targetPos, crowd.getFilter(0),
                   path.data(), &length, static_cast<int>(path.size()));
    if (length > 0) {
        agent->corridor.setCorridor(agent->targetPos, path.data(), length);
        agent->targetState = DT_CROWDAGENT_TARGET_VALID;
    }
}
