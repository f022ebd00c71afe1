// DetourCrowd's walkers. Baking and path planning are left out of the time.
#include "navmesh.h"

#include <array>
#include <cmath>

namespace {

constexpr size_t max_path = 255;

class detour_walkers : public walkers {
  public:
    detour_walkers(const field &where, bool coarse)
        : ground(where), goals(where.starts()), trips(goals.size()), path(max_path) {
        bake_navmesh(ground.obstacles(), ground.side(), mesh);
        detour_expect(crowd.init(static_cast<int>(goals.size()), walker_radius, &mesh) &&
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

        const dtCrowdAgentParams params = detour_agent_params(walker_speed);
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
        detour_expect(index >= 0, "add an agent");
        cas_vec3 &goal = goals[static_cast<size_t>(index)];
        goal = ground.goal(index, trips[static_cast<size_t>(index)]++, goal);
        detour_send(crowd, query, index, goal, path);
    }

    const field &ground;
    std::vector<cas_vec3> goals;
    std::vector<int32_t> trips;
    std::vector<dtPolyRef> path;
    dtNavMesh mesh;
    dtNavMeshQuery query;
    dtCrowd crowd;
};

} // namespace

std::unique_ptr<walkers> make_detour_walkers(const field &ground, bool coarse) {
    return std::make_unique<detour_walkers>(ground, coarse);
}
