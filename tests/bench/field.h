// field(N): walkers among obstacles, each bound for a goal about 30 m off and given a new one on arrival.
#ifndef CAS_TESTS_BENCH_FIELD_H
#define CAS_TESTS_BENCH_FIELD_H

#include "levels.h"

#include <memory>
#include <vector>

constexpr float field_step = 1.0f / 60.0f;
constexpr float walker_radius = 0.4f;
constexpr float walker_speed = 1.5f;

// The obstacles, and the places where walkers start and go. Every library gets the same ones.
class field {
  public:
    explicit field(int32_t walker_count);

    const std::vector<cas_shape> &obstacles() const {
        return shapes;
    }

    float side() const {
        return length;
    }

    // In no order of place.
    const std::vector<cas_vec3> &starts() const {
        return spots;
    }

    // Where a walker goes on the trip with this number, which begins at `from`.
    cas_vec3 goal(int32_t walker, int32_t trip, cas_vec3 from) const;

  private:
    bool is_open(cas_vec3 point, float room) const;

    std::vector<cas_shape> shapes;
    std::vector<cas_vec3> spots;
    std::unique_ptr<cas_world, void (*)(cas_world *)> world;
    float length;
};

// One library's walkers in a field.
class walkers {
  public:
    walkers() = default;
    walkers(const walkers &) = delete;
    walkers &operator=(const walkers &) = delete;
    virtual ~walkers() = default;

    // The part that is timed.
    virtual void step() = 0;

    // Gives new goals to those who have arrived, and returns how many they are.
    virtual int32_t renew_goals() = 0;
};

// On a navmesh that Recast bakes, with paths planned outside the step. `coarse` is the RecastDemo's lowest quality of
// avoidance, in place of DetourCrowd's default.
std::unique_ptr<walkers> make_detour_walkers(const field &ground, bool coarse);

#endif
