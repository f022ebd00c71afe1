// A whole roaming step with default settings, detour searches included, against DetourCrowd.
#include "field.h"

#include <algorithm>
#include <cstdio>
#include <numeric>
#include <string>

namespace {

constexpr int32_t full_run = 3600;
constexpr int32_t short_run = 600;  // For 100,000 walkers.
constexpr int32_t turn_length = 60; // Steps that each side takes before the next has its turn.
constexpr double least_ratio = 10.0;

void run_on_two_threads(void * /*context*/, cas_task_fn *task, void *task_context, int32_t count) {
#pragma omp parallel for num_threads(2) schedule(dynamic)
    for (int32_t index = 0; index < count; index++) {
        task(task_context, index);
    }
}

class libcas_walkers : public walkers {
  public:
    libcas_walkers(const field &where, const cas_host *host)
        : ground(where), goals(where.starts()), trips(goals.size()), events(4 * goals.size()) {
        std::vector<cas_shape> shapes = ground.obstacles();
        const bench_level level{shapes.data(), static_cast<int32_t>(shapes.size()), ground.side()};
        world = bench_make_world(&level, host);
        cas_crowd_def def;
        BENCH_OK(cas_crowd_def_init(&def, sizeof def));
        def.capacity = static_cast<int32_t>(goals.size());
        BENCH_OK(cas_crowd_create(world, &def, &crowd, nullptr));
        for (const cas_vec3 &start : ground.starts()) {
            cas_agent_id id;
            BENCH_OK(cas_agent_add(crowd, nullptr, {start, {0.0f, 0.0f, 1.0f}}, &id, nullptr));
            send_on(id);
        }
    }

    ~libcas_walkers() override {
        cas_crowd_destroy(crowd);
        cas_world_destroy(world);
    }

    void step() override {
        BENCH_OK(cas_crowd_step(crowd, field_step));
    }

    int32_t renew_goals() override {
        int32_t count = 0;
        int32_t arrivals = 0;
        BENCH_OK(
            cas_crowd_get_events(crowd, events.data(), sizeof events[0], static_cast<int32_t>(events.size()), &count));
        for (size_t i = 0; i < static_cast<size_t>(count); i++) {
            if (events[i].kind == CAS_AGENT_EVENT_ARRIVED) {
                send_on(events[i].agent);
                arrivals++;
            }
        }
        return arrivals;
    }

  private:
    void send_on(cas_agent_id id) {
        goals[id.index] = ground.goal(static_cast<int32_t>(id.index), trips[id.index]++, goals[id.index]);
        BENCH_OK(cas_agent_set_goal(crowd, id, cas_goal_arrive(goals[id.index])));
    }

    const field &ground;
    std::vector<cas_vec3> goals;
    std::vector<int32_t> trips;
    std::vector<cas_agent_event> events;
    cas_world *world = nullptr;
    cas_crowd *crowd = nullptr;
};

// Two crowds that share nothing, each on its own thread: the most that this machine's second core can give.
class twin_walkers : public walkers {
  public:
    explicit twin_walkers(const field &where) : twins{{where, nullptr}, {where, nullptr}} {
    }

    void step() override {
#pragma omp parallel for num_threads(2) schedule(static)
        for (libcas_walkers &twin : twins) {
            twin.step();
        }
    }

    int32_t renew_goals() override {
        return twins[0].renew_goals() + twins[1].renew_goals();
    }

  private:
    libcas_walkers twins[2];
};

struct timed_run {
    std::unique_ptr<walkers> side;
    std::vector<double> steps = {};
    int32_t arrivals = 0;
};

double total_seconds(const timed_run &run) {
    return std::accumulate(run.steps.begin(), run.steps.end(), 0.0);
}

double percentile(std::vector<double> values, double share) {
    std::sort(values.begin(), values.end());
    return values[static_cast<size_t>(share * static_cast<double>(values.size() - 1))];
}

void take_turns(const std::vector<timed_run *> &runs, int32_t step_count) {
    const int32_t turn = bench_quick() ? 10 : turn_length;
    for (int32_t done = 0; done < (bench_quick() ? turn : step_count); done += turn) {
        for (timed_run *run : runs) {
            for (int32_t step = 0; step < turn; step++) {
                const double start = bench_seconds();
                run->side->step();
                run->steps.push_back(bench_seconds() - start);
                run->arrivals += run->side->renew_goals();
            }
        }
    }
}

void report_against(const std::string &row, const timed_run &ours, const timed_run &theirs, int32_t count,
                    double target) {
    const bench_side sides[] = {{"libcas", nullptr, nullptr, nullptr, total_seconds(ours)},
                                {"DetourCrowd", nullptr, nullptr, nullptr, total_seconds(theirs)}};
    const std::string note = std::to_string(ours.arrivals) + " arrivals against " + std::to_string(theirs.arrivals);
    // The two agree if they get about as many walkers to their goals.
    const bool agree = 4 * ours.arrivals >= 3 * theirs.arrivals && 4 * theirs.arrivals >= 3 * ours.arrivals;
    bench_report_ratio(row.c_str(), sides, 2, static_cast<double>(ours.steps.size()) * count, target, agree,
                       note.c_str());
}

void against_detour(int32_t count, const std::string &name) {
    const std::string row = "Roaming step, " + name;
    if (!bench_wanted(row.c_str()) || (bench_quick() && count > 1000)) {
        return;
    }
    const field ground(count);
    timed_run ours{std::make_unique<libcas_walkers>(ground, nullptr)};
    timed_run usual{make_detour_walkers(ground, false)};
    timed_run coarse{make_detour_walkers(ground, true)};
    take_turns({&ours, &usual, &coarse}, full_run);
    report_against(row, ours, usual, count, least_ratio);
    report_against(row + ", peer at its lowest quality", ours, coarse, count, 0.0);
    bench_report_figure((row + ", 99th percentile").c_str(), percentile(ours.steps, 0.99) / percentile(ours.steps, 0.5),
                        "x median", 0.0, 2.0, nullptr);
}

void growth() {
    const char *row = "Roaming, field(100,000) for each agent";
    if (!bench_wanted(row) || bench_quick()) {
        return;
    }
    const field small_ground(10000);
    const field large_ground(100000);
    timed_run small{std::make_unique<libcas_walkers>(small_ground, nullptr)};
    timed_run large{std::make_unique<libcas_walkers>(large_ground, nullptr)};
    take_turns({&small, &large}, short_run);
    const std::string note =
        std::to_string(static_cast<int>(1e4 * total_seconds(large) / short_run)) + " ns, added in random order";
    bench_report_figure(row, total_seconds(large) / total_seconds(small) / 10.0, "x field(10,000)", 0.0, 1.5,
                        note.c_str());
}

void threads() {
    const char *row = "Roaming, field(10,000) on two threads";
    if (!bench_wanted(row)) {
        return;
    }
    cas_host host;
    BENCH_OK(cas_host_init(&host, sizeof host));
    host.parallel = run_on_two_threads;
    const field ground(10000);
    timed_run one{std::make_unique<libcas_walkers>(ground, nullptr)};
    timed_run two{std::make_unique<libcas_walkers>(ground, &host)};
    timed_run twins{std::make_unique<twin_walkers>(ground)};
    take_turns({&one, &two, &twins}, full_run);
    char note[64];
    std::snprintf(note, sizeof note, "two separate crowds reach %.3g x",
                  2.0 * total_seconds(one) / total_seconds(twins));
    bench_report_figure(row, total_seconds(one) / total_seconds(two), "x one thread", 1.7, 0.0, note);
}

int64_t crowd_bytes(int32_t capacity) {
    int64_t bytes = 0;
    const cas_host host = bench_counting_host(&bytes);
    const bench_level empty{nullptr, 0, 0.0f};
    cas_world *world = bench_make_world(&empty, &host);
    cas_crowd_def def;
    cas_crowd *crowd = nullptr;
    BENCH_OK(cas_crowd_def_init(&def, sizeof def));
    def.capacity = capacity;
    BENCH_OK(cas_crowd_create(world, &def, &crowd, nullptr));
    for (int32_t i = 0; i < capacity; i++) {
        cas_agent_id id;
        BENCH_OK(
            cas_agent_add(crowd, nullptr, {{static_cast<float>(i), 0.0f, 0.0f}, {0.0f, 0.0f, 1.0f}}, &id, nullptr));
    }
    BENCH_OK(cas_crowd_step(crowd, field_step));
    const int64_t used = bytes;
    cas_crowd_destroy(crowd);
    cas_world_destroy(world);
    return used;
}

void memory() {
    const char *row = "Roaming, memory for each agent";
    if (bench_wanted(row)) {
        const int64_t fixed = crowd_bytes(0);
        const std::string note = "and " + std::to_string(fixed / 1024) + " KiB reserved for pathfinding";
        bench_report_figure(row, static_cast<double>(crowd_bytes(10000) - fixed) / 10000.0, "bytes", 0.0, 512.0,
                            note.c_str());
    }
}

} // namespace

BENCH_ROWS(roaming) {
    against_detour(1000, "field(1,000)");
    against_detour(10000, "field(10,000)");
    growth();
    threads();
    memory();
}
