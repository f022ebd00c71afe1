// Two groups of people and three vehicles cross a square, past buildings, a dead end and each other. Y is up.
//
//     free_roam [REPLAY.html]
#include "check.h"
#include "replay/replay.h"

#define STEP (1.0f / 60) // Seconds.

enum { GROUP_SIZE = 12, AGENTS = 2 * GROUP_SIZE + 3, MAX_FRAMES = 120 * 60 };

static void add_building(cas_world *world, float x, float z, float width, float depth) {
    cas_shape shape = cas_shape_aabb((cas_vec3){x, 0, z}, (cas_vec3){x + width, 4, z + depth});
    CHECK(cas_collider_add(world, NULL, shape, NULL));
}

static void build_square(cas_world *world) {
    // A yard that opens towards the hover craft, and lies right in its way.
    add_building(world, -6, -17, 1, 10);
    add_building(world, -14, -17, 8, 1);
    add_building(world, -14, -8, 8, 1);
    add_building(world, 6, -14, 9, 8);
    add_building(world, -13, 6, 8, 7);
    add_building(world, 7, 7, 6, 6);
    CHECK(cas_collider_add(world, NULL, cas_shape_sphere((cas_vec3){0, 1, 0}, 2), NULL)); // A fountain.
}

typedef struct square {
    cas_crowd *crowd;
    cas_replay *replay;
    cas_agent_id ids[AGENTS];
    int32_t count;
} square;

static void add_trip(square *town, const char *name, int32_t vehicle, cas_vec3 start, cas_vec3 goal) {
    cas_agent_def def;
    cas_agent_def_init(&def, sizeof def);
    CHECK(cas_agent_def_set_vehicle(&def, vehicle, 1));
    def.user_data = (uint64_t)town->count;
    cas_agent_id *id = &town->ids[town->count++];
    cas_pose pose = {start, {goal.x - start.x, 0, goal.z - start.z}};
    CHECK(cas_agent_add(town->crowd, &def, pose, id, NULL));
    CHECK(cas_agent_set_goal(town->crowd, *id, cas_goal_arrive(goal)));
    CHECK(cas_replay_describe(town->replay, def.user_data, name, &goal));
}

static void add_agents(square *town) {
    add_trip(town, "Hover craft", CAS_VEHICLE_HOVER, (cas_vec3){-26, 0, -12}, (cas_vec3){25, 0, -11});
    add_trip(town, "Tank", CAS_VEHICLE_TANK, (cas_vec3){25, 0, 11}, (cas_vec3){-25, 0, 10});
    add_trip(town, "Car", CAS_VEHICLE_CAR, (cas_vec3){1, 0, 22}, (cas_vec3){1, 0, -22});
    for (int32_t i = 0; i < GROUP_SIZE; i++) {
        int32_t rank = i / 4;
        float back = 1.6f * (float)rank;
        float z = 1.6f * (float)(i % 4) - 2.4f;
        add_trip(town, NULL, CAS_VEHICLE_WALKER, (cas_vec3){-12 - back, 0, z}, (cas_vec3){20 - back, 0, z});
        add_trip(town, NULL, CAS_VEHICLE_WALKER, (cas_vec3){12 + back, 0, z}, (cas_vec3){-20 + back, 0, z});
    }
}

// A game would draw its characters from these states.
static int32_t count_arrived(const square *town) {
    cas_agent_state states[AGENTS];
    CHECK(cas_crowd_get_states(town->crowd, town->ids, town->count, states, sizeof *states));
    int32_t arrived = 0;
    for (int32_t i = 0; i < town->count; i++) {
        arrived += states[i].activity == CAS_ACTIVITY_ARRIVED;
    }
    return arrived;
}

int main(int argc, char **argv) {
    cas_world *world;
    CHECK(cas_world_create(NULL, &world, NULL));
    build_square(world);
    square town = {0};
    CHECK(cas_crowd_create(world, NULL, &town.crowd, NULL));
    cas_replay_def recording = {.title = "Free roaming", .world = world, .crowd = town.crowd};
    CHECK(cas_replay_create(&recording, &town.replay));
    add_agents(&town);

    double time = 0;
    CHECK(cas_replay_record(town.replay, time));
    for (int32_t frame = 1; frame <= MAX_FRAMES && count_arrived(&town) < town.count; frame++) {
        time = frame * (double)STEP;
        CHECK(cas_crowd_step(town.crowd, STEP));
        CHECK(cas_replay_record(town.replay, time));
    }
    printf("%d of %d agents arrived in %.1f s, with %d contacts.\n", count_arrived(&town), town.count, time,
           cas_replay_count_contacts(town.replay));

    const char *path = argc > 1 ? argv[1] : "free_roam.html";
    if (!cas_replay_save(town.replay, path)) {
        perror(path);
        exit(EXIT_FAILURE);
    }
    cas_replay_destroy(town.replay);
    cas_crowd_destroy(town.crowd);
    cas_world_destroy(world);
    return 0;
}
