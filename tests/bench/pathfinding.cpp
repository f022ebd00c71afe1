// Whole trips across a town, a cave and a building, from loading the level to the last arrival, against Recast and
// DetourCrowd.
#include "bench.h"
#include "march.h"

#include "base/random.h"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <string>

namespace {

constexpr uint64_t seed = 1;
constexpr float arrival_distance = 1.0f;
constexpr size_t longest_march = 9000; // Steps, like the next.
constexpr size_t multitude_steps = 600;
constexpr int32_t repeats = 3;
constexpr double least_ratio = 3.0;
constexpr double most_peer_steps = 3.0;

class libcas_soldiers : public soldiers {
  public:
    explicit libcas_soldiers(const march &orders) : plan(orders), ids(plan.starts.size()) {
        BENCH_OK(cas_world_create(nullptr, &world, nullptr));
        BENCH_OK(cas_crowd_create(world, nullptr, &crowd, nullptr));
        cas_agent_def def;
        BENCH_OK(cas_agent_def_init(&def, sizeof def));
        def.max_speed = soldier_speed;
        def.max_accel = 8.0f;
        def.max_brake = 12.0f;
        def.max_turn_rate = 9.424778f; // 540 degrees a second.
        if (plan.house != nullptr) {
            def.flags = CAS_AGENT_FOLLOW_GROUND;
            prepare_building(*plan.house, def);
        } else {
            BENCH_OK(level_add_to_world(plan.map, world));
        }
        for (size_t i = 0; i < ids.size(); i++) {
            BENCH_OK(cas_agent_add(crowd, &def, {plan.starts[i], {0.0f, 0.0f, 1.0f}}, &ids[i], nullptr));
        }
    }

    ~libcas_soldiers() override {
        cas_crowd_destroy(crowd);
        cas_world_destroy(world);
        cas_mesh_destroy(mesh);
    }

    void give_orders() override {
        for (size_t i = 0; i < ids.size(); i++) {
            BENCH_OK(cas_agent_set_goal(crowd, ids[i], cas_goal_arrive(plan.goals[i])));
        }
    }

    void step() override {
        BENCH_OK(cas_crowd_step(crowd, march_step));
    }

    cas_vec3 position(size_t soldier) override {
        cas_agent_state state;
        BENCH_OK(cas_agent_get_state(crowd, ids[soldier], &state, sizeof state));
        return state.position;
    }

    void remove(size_t soldier) override {
        BENCH_OK(cas_agent_remove(crowd, ids[soldier]));
    }

  private:
    void prepare_building(const building &house, const cas_agent_def &body) {
        cas_mesh_def def;
        BENCH_OK(cas_mesh_def_init(&def, sizeof def));
        def.vertices = house.vertices;
        def.vertex_count = house.vertex_count;
        def.indices = house.indices;
        def.triangle_count = house.triangle_count;
        BENCH_OK(cas_mesh_create(&def, &mesh, nullptr));
        BENCH_OK(cas_collider_add_mesh(world, nullptr, mesh, cas_transform_at({0.0f, 0.0f, 0.0f}), nullptr));
        const cas_vec3 far_corner{static_cast<float>(house.columns * BUILDING_ROOM_SIDE), 0.0f,
                                  static_cast<float>(house.rows * BUILDING_ROOM_SIDE)};
        BENCH_OK(cas_crowd_prepare(crowd, &body, {0.0f, 0.0f, 0.0f}, far_corner));
    }

    const march &plan;
    std::vector<cas_agent_id> ids;
    cas_mesh *mesh = nullptr;
    cas_world *world = nullptr;
    cas_crowd *crowd = nullptr;
};

std::unique_ptr<soldiers> make_libcas_soldiers(const march &plan) {
    return std::make_unique<libcas_soldiers>(plan);
}

void expect(bool holds, const char *what) {
    if (!holds) {
        (void)std::fprintf(stderr, "bench: %s\n", what);
        std::exit(EXIT_FAILURE);
    }
}

float distance(cas_vec3 a, cas_vec3 b) {
    return std::hypot(a.x - b.x, a.y - b.y, a.z - b.z);
}

using owned_level = std::unique_ptr<level, void (*)(level *)>;

owned_level make_level(decltype(level_town) generate) {
    const int32_t side = bench_quick() ? 80 : 256;
    owned_level map(generate(side, side, seed), level_destroy);
    expect(map != nullptr, "there is no memory for a level");
    return map;
}

// The middles of the free cells that are nearest to (corner, corner).
std::vector<cas_vec3> places_near(const level *map, int32_t corner, int32_t count) {
    std::vector<level_cell> cells(static_cast<size_t>(count));
    expect(level_list_cells(map, corner, corner, cells.data(), count) == count, "a level has too few free cells");
    std::vector<cas_vec3> places(cells.size());
    std::transform(cells.begin(), cells.end(), places.begin(), level_cell_center);
    return places;
}

// Gives a march random starts and goals, at least a quarter of the level's side apart.
march with_errands(march plan, std::vector<cas_vec3> places, int32_t side, int32_t count) {
    uint64_t random = seed;
    while (plan.starts.size() < static_cast<size_t>(count)) {
        const auto last = static_cast<float>(places.size() - 1);
        cas_vec3 &start = places[static_cast<size_t>(random_between(&random, 0.0f, last))];
        const cas_vec3 goal = places[static_cast<size_t>(random_between(&random, 0.0f, last))];
        if (4.0f * distance(start, goal) >= static_cast<float>(side)) {
            plan.starts.push_back(start);
            plan.goals.push_back(goal);
            start = places.back();
            places.pop_back();
        }
    }
    return plan;
}

march plan_errands(const level *map, int32_t count) {
    return with_errands({map, nullptr, {}, {}}, places_near(map, 0, level_free_count(map)), level_width(map), count);
}

// From near one corner to near the opposite one.
march plan_army(const level *map, int32_t count) {
    const int32_t side = level_width(map);
    const cas_vec3 goal = places_near(map, side - side / 8, 1)[0];
    return {map, nullptr, places_near(map, side / 8, count), std::vector<cas_vec3>(static_cast<size_t>(count), goal)};
}

// Both libraries are deterministic, so each part keeps its least time over the repeats, in seconds.
struct timing {
    double loading = HUGE_VAL;
    double orders = HUGE_VAL;
    std::vector<double> steps;
    size_t full_steps = 0; // Those that began with nobody arrived.
    size_t soldier_steps = 0;
    size_t arrivals = 0;
};

void keep_least(double &least, double start) {
    least = std::min(least, bench_seconds() - start);
}

void time_march(decltype(make_libcas_soldiers) make, const march &plan, size_t most_steps, timing &times) {
    double start = bench_seconds();
    const std::unique_ptr<soldiers> side = make(plan);
    keep_least(times.loading, start);
    start = bench_seconds();
    side->give_orders();
    keep_least(times.orders, start);

    std::vector<bool> gone(plan.starts.size());
    times.arrivals = 0;
    times.full_steps = 0;
    times.soldier_steps = 0;
    for (size_t step = 0; step < most_steps && times.arrivals < gone.size(); step++) {
        times.steps.resize(std::max(times.steps.size(), step + 1), HUGE_VAL);
        times.full_steps += times.arrivals == 0 ? 1 : 0;
        times.soldier_steps += gone.size() - times.arrivals;
        start = bench_seconds();
        side->step();
        keep_least(times.steps[step], start);
        for (size_t i = 0; i < gone.size(); i++) {
            if (!gone[i] && distance(side->position(i), plan.goals[i]) <= arrival_distance) {
                side->remove(i);
                gone[i] = true;
                times.arrivals++;
            }
        }
    }
}

double sum_of_steps(const timing &times, size_t count) {
    return std::accumulate(times.steps.data(), times.steps.data() + count, 0.0);
}

double total_seconds(const timing &times) {
    return times.loading + times.orders + sum_of_steps(times, times.steps.size());
}

// The orders count as part of the first step.
double worst_step(const timing &times) {
    return std::max(times.orders + times.steps[0], *std::max_element(times.steps.begin(), times.steps.end()));
}

std::string describe_arrivals(const timing &times) {
    return std::to_string(times.arrivals) + " in " +
           std::to_string(std::lround(march_step * static_cast<float>(times.steps.size()))) + " s";
}

std::string microseconds(double seconds) {
    return std::to_string(std::lround(1e6 * seconds)) + " us";
}

struct contest {
    timing ours;
    timing theirs;
    std::string arrivals;
    bool agree = false; // They get about as many soldiers to their goals.
};

contest time_both(const march &plan) {
    contest both;
    for (int32_t i = 0; i < (bench_quick() ? 1 : repeats); i++) {
        time_march(make_libcas_soldiers, plan, longest_march, both.ours);
        time_march(make_detour_soldiers, plan, longest_march, both.theirs);
    }
    both.arrivals = "arrivals: " + describe_arrivals(both.ours) + " against " + describe_arrivals(both.theirs);
    both.agree =
        4 * both.ours.arrivals >= 3 * both.theirs.arrivals && 4 * both.theirs.arrivals >= 3 * both.ours.arrivals;
    return both;
}

void against_detour(const std::string &name, decltype(level_town) generate, decltype(plan_army) make_plan) {
    const std::string total_row = "Pathfinding, " + name + ", all work";
    const std::string worst_row = "Pathfinding, " + name + ", worst step";
    if (!bench_wanted(total_row.c_str()) && !bench_wanted(worst_row.c_str())) {
        return;
    }
    const owned_level map = make_level(generate);
    const march plan = make_plan(map.get(), bench_quick() ? 30 : 300);
    const auto [ours, theirs, arrivals, agree] = time_both(plan);
    const bench_side sides[] = {{"libcas", nullptr, nullptr, nullptr, total_seconds(ours)},
                                {"DetourCrowd", nullptr, nullptr, nullptr, total_seconds(theirs)}};
    bench_report_ratio(total_row.c_str(), sides, 2, 1.0, least_ratio, agree, arrivals.c_str());

    const double peer_step = sum_of_steps(theirs, theirs.full_steps) / static_cast<double>(theirs.full_steps);
    const std::string note = microseconds(worst_step(ours)) + " against " + microseconds(peer_step) + "; " + arrivals;
    bench_report_figure(worst_row.c_str(), worst_step(ours) / peer_step, "x peer's mean", 0.0, most_peer_steps,
                        note.c_str());
}

// With its share of the planning.
double seconds_a_soldier_step(const timing &times) {
    return (total_seconds(times) - times.loading) / static_cast<double>(times.soldier_steps);
}

void in_a_building() {
    const char *step_row = "Ground, errands in a building, step";
    const char *load_row = "Ground, load a building and build all tiles";
    if (!bench_wanted(step_row) && !bench_wanted(load_row)) {
        return;
    }
    const int32_t rooms = bench_quick() ? 3 : 8;
    const std::unique_ptr<building, void (*)(building *)> house(building_create(rooms, rooms, 4, seed),
                                                                building_destroy);
    expect(house != nullptr, "there is no memory for a building");
    std::vector<cas_vec3> spots(static_cast<size_t>(building_spot_count(house.get())));
    std::generate(spots.begin(), spots.end(), [&, next = 0]() mutable { return building_spot(house.get(), next++); });
    const auto [ours, theirs, arrivals, agree] = time_both(
        with_errands({nullptr, house.get(), {}, {}}, spots, rooms * BUILDING_ROOM_SIDE, bench_quick() ? 30 : 300));
    const bench_side steps[] = {{"libcas", nullptr, nullptr, nullptr, seconds_a_soldier_step(ours)},
                                {"DetourCrowd", nullptr, nullptr, nullptr, seconds_a_soldier_step(theirs)}};
    bench_report_ratio(step_row, steps, 2, 1.0, least_ratio, agree, arrivals.c_str());
    const bench_side loads[] = {{"libcas", nullptr, nullptr, nullptr, ours.loading},
                                {"Recast", nullptr, nullptr, nullptr, theirs.loading}};
    const std::string triangles = std::to_string(house->triangle_count) + " triangles";
    bench_report_ratio(load_row, loads, 2, 1.0, 1.0, agree, triangles.c_str());
}

void multitude() {
    const char *row = "Pathfinding, one order to 5,000, worst step";
    if (!bench_wanted(row)) {
        return;
    }
    const owned_level map = make_level(level_town);
    const march plan = plan_army(map.get(), bench_quick() ? 500 : 5000);
    timing ours;
    for (int32_t i = 0; i < (bench_quick() ? 1 : repeats); i++) {
        time_march(make_libcas_soldiers, plan, bench_quick() ? 30 : multitude_steps, ours);
    }
    std::vector<double> sorted = ours.steps;
    std::sort(sorted.begin(), sorted.end());
    const double median = sorted[sorted.size() / 2];
    const std::string note = microseconds(worst_step(ours)) + " against " + microseconds(median);
    bench_report_figure(row, worst_step(ours) / median, "x median", 0.0, 0.0, note.c_str());
}

} // namespace

BENCH_ROWS(pathfinding) {
    against_detour("errands in a town", level_town, plan_errands);
    against_detour("errands in a cave", level_cave, plan_errands);
    against_detour("army in a town", level_town, plan_army);
    against_detour("army in a cave", level_cave, plan_army);
    multitude();
    in_a_building();
}
