// DetourCrowd's soldiers.
#include "march.h"
#include "navmesh.h"

#include <array>
#include <new>

namespace {

constexpr int max_corridor = 2048; // Polygons.
constexpr int search_nodes = 32768;
constexpr float shortcut_range = 30.0f * walker_radius; // As Recast's demo has it.

// Recast marks every cell that a box touches, so one that ends just where a cell does would grow by a cell.
std::vector<cas_shape> inset_boxes(const level *map) {
    const float inset = navmesh_cell / 2.0f;
    std::vector<cas_shape> boxes(level_boxes(map), level_boxes(map) + level_box_count(map));
    for (cas_shape &box : boxes) {
        box.a = {box.a.x + inset, box.a.y, box.a.z + inset};
        box.b = {box.b.x - inset, box.b.y, box.b.z - inset};
    }
    return boxes;
}

class detour_soldiers : public soldiers {
  public:
    explicit detour_soldiers(const march &orders) : plan(orders) {
        if (plan.house != nullptr) {
            bake_tiled_navmesh(*plan.house, mesh);
        } else {
            bake_tiled_navmesh(inset_boxes(plan.map), static_cast<float>(level_width(plan.map)), mesh);
        }
        detour_expect(crowd.init(static_cast<int>(plan.starts.size()), walker_radius, &mesh) &&
                          dtStatusSucceed(query.init(&mesh, search_nodes)),
                      "make the crowd");
        dtCrowdAgentParams params = detour_agent_params(soldier_speed);
        params.updateFlags |= DT_CROWD_OPTIMIZE_VIS;
        params.pathOptimizationRange = shortcut_range;
        int index = 0;
        for (const cas_vec3 &start : plan.starts) {
            // DetourCrowd's own corridors hold 256 polygons, and cannot grow.
            dtPathCorridor *corridor = &crowd.getEditableAgent(index)->corridor;
            corridor->~dtPathCorridor();
            detour_expect((new (corridor) dtPathCorridor)->init(max_corridor), "make a corridor");
            const std::array<float, 3> place{start.x, start.y, start.z};
            detour_expect(crowd.addAgent(place.data(), &params) == index, "add an agent");
            index++;
        }
    }

    void give_orders() override {
        std::vector<dtPolyRef> path(max_corridor - 1);
        for (size_t i = 0; i < plan.goals.size(); i++) {
            detour_send(crowd, query, static_cast<int>(i), plan.goals[i], path);
            const dtCrowdAgent *agent = crowd.getAgent(static_cast<int>(i));
            detour_expect(agent->corridor.getLastPoly() == agent->targetRef, "find a whole path");
        }
    }

    void step() override {
        crowd.update(march_step, nullptr);
    }

    cas_vec3 position(size_t soldier) override {
        const float *at = crowd.getAgent(static_cast<int>(soldier))->npos;
        return {at[0], at[1], at[2]};
    }

    void remove(size_t soldier) override {
        crowd.removeAgent(static_cast<int>(soldier));
    }

  private:
    const march &plan;
    dtNavMesh mesh;
    dtNavMeshQuery query;
    dtCrowd crowd;
};

} // namespace

std::unique_ptr<soldiers> make_detour_soldiers(const march &plan) {
    return std::make_unique<detour_soldiers>(plan);
}
