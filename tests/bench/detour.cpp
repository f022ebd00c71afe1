// DetourCrowd's walkers. Baking and path planning are left out of the time.
#include "field.h"

#include <recastnavigation/DetourCrowd.h>
#include <recastnavigation/DetourNavMeshBuilder.h>
#include <recastnavigation/Recast.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <cstdlib>

namespace {

constexpr float cell = 0.2f;
constexpr float query_range = 2.0f;
constexpr float walker_height = 1.8f;
constexpr int max_path = 255;

void expect(bool holds, const char *what) {
    if (!holds) {
        (void)std::fprintf(stderr, "Recast or Detour failed to %s\n", what);
        std::exit(1);
    }
}

void mark_obstacles(rcContext &context, const field &ground, rcCompactHeightfield &compact) {
    for (const cas_shape &shape : ground.obstacles()) {
        const std::array<float, 3> a{shape.a.x, -1.0f, shape.a.z};
        const std::array<float, 3> b{shape.b.x, 3.0f, shape.b.z};
        if (shape.kind == CAS_SHAPE_AABB) {
            rcMarkBoxArea(&context, a.data(), b.data(), RC_NULL_AREA, compact);
        } else {
            rcMarkCylinderArea(&context, a.data(), shape.radius, 4.0f, RC_NULL_AREA, compact);
        }
    }
}

void bake_polygons(const field &ground, rcPolyMesh &polygons) {
    rcContext context(false);
    const float side = ground.side();
    const std::array<float, 3> low{0.0f, -1.0f, 0.0f};
    const std::array<float, 3> high{side, 3.0f, side};
    const std::array<float, 18> floor{0, 0, 0, 0, 0, side, side, 0, side, 0, 0, 0, side, 0, side, side, 0, 0};
    const std::array<unsigned char, 2> areas{RC_WALKABLE_AREA, RC_WALKABLE_AREA};
    const int cells = static_cast<int>(side / cell);
    const std::unique_ptr<rcHeightfield, void (*)(rcHeightfield *)> solid(rcAllocHeightfield(), rcFreeHeightField);
    const std::unique_ptr<rcCompactHeightfield, void (*)(rcCompactHeightfield *)> compact(rcAllocCompactHeightfield(),
                                                                                          rcFreeCompactHeightfield);
    const std::unique_ptr<rcContourSet, void (*)(rcContourSet *)> contours(rcAllocContourSet(), rcFreeContourSet);
    expect(rcCreateHeightfield(&context, *solid, cells, cells, low.data(), high.data(), cell, cell) &&
               rcRasterizeTriangles(&context, floor.data(), areas.data(), 2, *solid) &&
               rcBuildCompactHeightfield(&context, static_cast<int>(walker_height / cell), 1, *solid, *compact),
           "rasterise the floor");
    mark_obstacles(context, ground, *compact);
    expect(rcErodeWalkableArea(&context, static_cast<int>(std::lround(walker_radius / cell)), *compact) &&
               rcBuildDistanceField(&context, *compact) && rcBuildRegions(&context, *compact, 0, 8, 400) &&
               rcBuildContours(&context, *compact, 1.3f, 60, *contours) &&
               rcBuildPolyMesh(&context, *contours, DT_VERTS_PER_POLYGON, polygons),
           "build polygons");
}

void bake(const field &ground, dtNavMesh &mesh) {
    const std::unique_ptr<rcPolyMesh, void (*)(rcPolyMesh *)> polygons(rcAllocPolyMesh(), rcFreePolyMesh);
    bake_polygons(ground, *polygons);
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
    params.cs = cell;
    params.ch = cell;
    params.buildBvTree = true;
    std::copy_n(polygons->bmin, 3, params.bmin);
    std::copy_n(polygons->bmax, 3, params.bmax);
    unsigned char *data = nullptr;
    int size = 0;
    expect(dtCreateNavMeshData(&params, &data, &size) && dtStatusSucceed(mesh.init(data, size, DT_TILE_FREE_DATA)),
           "make the navmesh");
}

class detour_walkers : public walkers {
  public:
    detour_walkers(const field &where, bool coarse) : ground(where), goals(where.starts()), trips(goals.size()) {
        bake(ground, mesh);
        expect(crowd.init(static_cast<int>(goals.size()), walker_radius, &mesh) &&
                   dtStatusSucceed(query.init(&mesh, 4096)),
               "make the crowd");
        dtObstacleAvoidanceParams avoidance = *crowd.getObstacleAvoidanceParams(0);
        if (coarse) {
            avoidance.velBias = 0.5f;
            avoidance.adaptiveDivs = 5;
            avoidance.adaptiveRings = 2;
            avoidance.adaptiveDepth = 1;
        }
        crowd.setObstacleAvoidanceParams(0, &avoidance);

        dtCrowdAgentParams params{};
        params.radius = walker_radius;
        params.height = walker_height;
        params.maxAcceleration = 8.0f;
        params.maxSpeed = walker_speed;
        params.collisionQueryRange = query_range;
        params.updateFlags = DT_CROWD_ANTICIPATE_TURNS | DT_CROWD_OBSTACLE_AVOIDANCE;
        for (const cas_vec3 &start : ground.starts()) {
            const std::array<float, 3> position{start.x, 0.0f, start.z};
            send_on(crowd.addAgent(position.data(), &params));
        }
    }

    void step() override {
        crowd.update(field_step, nullptr);
    }

    int32_t renew_goals() override {
        int32_t count = 0;
        for (int index = 0; index < crowd.getAgentCount(); index++) {
            const float *at = crowd.getAgent(index)->npos;
            const cas_vec3 goal = goals[static_cast<size_t>(index)];
            if (std::hypot(at[0] - goal.x, at[2] - goal.z) <= walker_radius) {
                send_on(index);
                count++;
            }
        }
        return count;
    }

  private:
    void send_on(int index) {
        expect(index >= 0, "add an agent");
        cas_vec3 &goal = goals[static_cast<size_t>(index)];
        goal = ground.goal(index, trips[static_cast<size_t>(index)]++, goal);
        const std::array<float, 3> point{goal.x, 0.0f, goal.z};
        dtCrowdAgent *agent = crowd.getEditableAgent(index);
        std::array<dtPolyRef, max_path> path{};
        int length = 0;
        query.findNearestPoly(point.data(), crowd.getQueryExtents(), crowd.getFilter(0), &agent->targetRef,
                              agent->targetPos);
        query.findPath(agent->corridor.getFirstPoly(), agent->targetRef, agent->npos, agent->targetPos,
                       crowd.getFilter(0), path.data(), &length, max_path);
        if (length > 0) {
            agent->corridor.setCorridor(agent->targetPos, path.data(), length);
            agent->targetState = DT_CROWDAGENT_TARGET_VALID;
        }
    }

    const field &ground;
    std::vector<cas_vec3> goals;
    std::vector<int32_t> trips;
    dtNavMesh mesh;
    dtNavMeshQuery query;
    dtCrowd crowd;
};

} // namespace

std::unique_ptr<walkers> make_detour_walkers(const field &ground, bool coarse) {
    return std::make_unique<detour_walkers>(ground, coarse);
}
