// Soldiers who cross a generated level once, and leave it when they arrive.
#ifndef CAS_TESTS_BENCH_MARCH_H
#define CAS_TESTS_BENCH_MARCH_H

#include "levels/building.h"
#include "levels/level.h"

#include <memory>
#include <vector>

constexpr float march_step = 1.0f / 30.0f;
constexpr float soldier_speed = 4.0f;

// Every library gets the same one. The level is square.
struct march {
    const level *map;      // Either this,
    const building *house; // or this.
    std::vector<cas_vec3> starts;
    std::vector<cas_vec3> goals;
};

// One library's soldiers, numbered as in the march. Making them loads the level.
class soldiers {
  public:
    soldiers() = default;
    soldiers(const soldiers &) = delete;
    soldiers &operator=(const soldiers &) = delete;
    virtual ~soldiers() = default;

    virtual void give_orders() = 0;
    virtual void step() = 0;
    virtual cas_vec3 position(size_t soldier) = 0;
    virtual void remove(size_t soldier) = 0;
};

// It bakes a tiled navmesh, and plans every path when it gives the orders.
std::unique_ptr<soldiers> make_detour_soldiers(const march &plan);

#endif
