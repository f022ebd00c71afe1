#include "field.h"

#include "base/random.h"

#include <cmath>
#include <cstdlib>

namespace {

constexpr float area_per_walker = 10.0f;
constexpr float area_per_obstacle = 100.0f;
constexpr float trip_length = 30.0f;
constexpr float open_room = 1.0f; // Round starts and goals.
constexpr float full_turn = 6.2831853f;

} // namespace

field::field(int32_t walker_count) : world(nullptr, cas_world_destroy) {
    const auto count = static_cast<int32_t>(static_cast<float>(walker_count) * area_per_walker / area_per_obstacle);
    const bench_level level = bench_make_level(count, area_per_obstacle);
    shapes.assign(level.shapes, level.shapes + level.count);
    length = level.side;
    world.reset(bench_make_world(&level, nullptr));

    // Each walker is a collider here while the starts are picked, so that no two overlap.
    std::vector<cas_collider_id> taken(static_cast<size_t>(walker_count));
    uint64_t random = 7;
    while (spots.size() < taken.size()) {
        const cas_vec3 spot{random_between(&random, 0.0f, length), 0.0f, random_between(&random, 0.0f, length)};
        if (is_open(spot, open_room)) {
            BENCH_OK(cas_collider_add(world.get(), nullptr, cas_shape_sphere({spot.x, 1.0f, spot.z}, 0.0f),
                                      &taken[spots.size()]));
            spots.push_back(spot);
        }
    }
    for (const cas_collider_id id : taken) {
        BENCH_OK(cas_collider_remove(world.get(), id));
    }
    std::free(level.shapes);
}

bool field::is_open(cas_vec3 point, float room) const {
    const cas_shape ball = cas_shape_sphere({point.x, 1.0f, point.z}, room);
    int32_t count = 0;
    BENCH_OK(cas_world_find_overlaps(world.get(), &ball, nullptr, nullptr, 0, &count));
    return count == 0 && point.x > room && point.z > room && point.x < length - room && point.z < length - room;
}

cas_vec3 field::goal(int32_t walker, int32_t trip, cas_vec3 from) const {
    uint64_t random = random_stream(static_cast<uint64_t>(walker), static_cast<uint64_t>(trip));
    while (true) {
        const float angle = random_between(&random, 0.0f, full_turn);
        const float distance = trip_length * random_between(&random, 0.8f, 1.2f);
        const cas_vec3 point{from.x + distance * std::cos(angle), 0.0f, from.z + distance * std::sin(angle)};
        if (is_open(point, open_room)) {
            return point;
        }
    }
}
