#include "starts.h"

#include "meshes.h"
#include "roam/crowd/crowd.h"
#include "snapshots/busy_level.h"

#include <stdio.h>

enum { MOST_STEPS = 20000, RUNNER_STEPS = 8 };

// What a start can show. Below PLAN_DONE, it is a planner in that phase.
enum { HALF_BUILT = PLAN_DONE, HALF_BUILT_ON_GROUND, BOTH_PLANNERS, ISLANDS, ON_LINK, ALL_PLANNED, SIGHTS };

static game_start starts[SIGHTS + 1];
static int32_t start_count;

static void populate(game *play) {
    const cas_shape shapes[] = {
        cas_shape_box((cas_vec3){0, 1, 6}, (cas_vec3){2, 1, 0.3f}, (cas_quat){0, 0.05f, 0, 1}),
        cas_shape_sphere((cas_vec3){3, 1, 12}, 1),
        cas_shape_capsule((cas_vec3){-6, 0, 3}, (cas_vec3){-5, 2, 4}, 0.5f),
    };
    cas_collider_id ids[COUNT_OF(shapes)];
    REQUIRE_OK(cas_world_add_colliders(play->world, NULL, shapes, COUNT_OF(shapes), ids));
    REQUIRE_OK(cas_collider_move(play->world, ids[2], shapes[2], (cas_vec3){1, 0, 0}));
    for (int32_t i = 0; i < GAME_MESHES; i++) {
        cas_transform transform = cas_transform_at((cas_vec3){12, 0, 5 * (float)i - 14});
        REQUIRE_OK(cas_collider_add_mesh(play->world, NULL, game_meshes()[i], transform, NULL));
    }

    const cas_vec3 route[] = {{0, 0, 10}, {8, 0, 10}, {8, 0, 0}};
    cas_runner_id runner;
    cas_agent_id id;
    for (int32_t i = 0; i < 4; i++) {
        REQUIRE_OK(cas_runner_add(play->track, NULL, (i + 1) % 3, -i, &runner, NULL));
        cas_agent_def def;
        REQUIRE_OK(cas_agent_def_init(&def, sizeof def));
        REQUIRE_OK(cas_agent_def_set_vehicle(&def, i == 1 ? CAS_VEHICLE_CAR : CAS_VEHICLE_WALKER, 1));
        def.flags = i == 2 ? CAS_AGENT_FOLLOW_GROUND | CAS_AGENT_EXPLORE : 0;
        REQUIRE_OK(cas_agent_add(play->crowd, &def, (cas_pose){{3 * (float)i, 0, 3}, {0, 0, 1}}, &id, NULL));
        REQUIRE_OK(cas_agent_set_route(play->crowd, id, route, 1 + i % 3, i % 3));
    }
    REQUIRE_OK(add_busy_level(play->world));
    REQUIRE_OK(add_busy_agents(play->crowd));

    // So that each part has a free slot.
    REQUIRE_OK(cas_collider_remove(play->world, ids[1]));
    REQUIRE_OK(cas_runner_remove(play->track, runner));
    REQUIRE_OK(cas_agent_remove(play->crowd, id));
}

// A bit for each.
static uint32_t sights_of(const cas_crowd *crowd) {
    const nav_map *map = &crowd->nav.map;
    const tile_builder *builder = &map->scratch->builder;
    int32_t full = crowd->nav.planners[FULL_PLANNER].now.phase;
    int32_t quick = crowd->nav.planners[QUICK_PLANNER].now.phase;
    uint32_t sights = (1u << full | 1u << quick) & ~(1u << PLAN_IDLE);
    if (builder->busy && builder->done > BLOCKS) {
        sights |= 1u << (builder->head.key.body.grounded ? HALF_BUILT_ON_GROUND : HALF_BUILT);
    }
    sights |= (uint32_t)(full == PLAN_SEARCH && quick == PLAN_SEARCH) << BOTH_PLANNERS;
    sights |= (uint32_t)((map->cache.islands & map->now.islands.labelled) != 0) << ISLANDS;
    for (int32_t index = 0; index < crowd->slots.count; index++) {
        sights |= (uint32_t)is_crossing(&crowd->agents[index].goal) << ON_LINK;
    }
    return sights | (uint32_t)(full == PLAN_IDLE && quick == PLAN_IDLE && map->corners.count > 0) << ALL_PLANNED;
}

// The last place where a snapshot has these bytes, or 0.
static size_t find(const snapshot *saved, const void *bytes, size_t size) {
    size_t offset = saved->size - size;
    while (offset > 0 && memcmp(saved->bytes + offset, bytes, size) != 0) {
        offset--;
    }
    return offset;
}

static void add_start(const game *play) {
    game_start *start = &starts[start_count++];
    for (int part = 0; part < GAME_PARTS; part++) {
        game_save(play, part, &start->parts[part]);
    }
    const snapshot *saved = &start->parts[GAME_CROWD];
    const nav_map *map = &play->crowd->nav.map;
    size_t *landmark = start->landmarks;
    *landmark++ = find(saved, &play->crowd->service, sizeof play->crowd->service);
    *landmark++ = find(saved, &map->now, sizeof map->now);
    *landmark++ = find(saved, &map->cache.counts, sizeof map->cache.counts); // The first tile follows.
    *landmark++ = find(saved, &map->scratch->builder.head, sizeof(tile));
    *landmark++ = map->corners.count > 0 ? find(saved, map->corners.corners, sizeof(path_corner)) : 0;
    for (const planner *plans = play->crowd->nav.planners; plans < play->crowd->nav.planners + MAX_PLANNERS; plans++) {
        *landmark++ = find(saved, &plans->now, sizeof plans->now);
        *landmark++ = find(saved, &plans->root, sizeof plans->root);
        *landmark++ = find(saved, &plans->tree.now, sizeof plans->tree.now);
        *landmark++ = find(saved, &plans->scout.now, sizeof plans->scout.now);
    }
}

static void read_frozen(const char *path, snapshot *saved) {
    FILE *file = fopen(path, "rb");
    REQUIRE(file);
    saved->size = fread(saved->bytes, 1, sizeof saved->bytes, file);
    REQUIRE(fclose(file) == 0);
}

static void add_start_from_1_0(void) {
    game_start *start = &starts[start_count++];
    start->parts[GAME_TRACK] = starts[0].parts[GAME_TRACK];
    read_frozen(FROZEN_FOLDER "/snapshots-1.0/world.snapshot", &start->parts[GAME_WORLD]);
    read_frozen(FROZEN_FOLDER "/snapshots-1.0/crowd.snapshot", &start->parts[GAME_CROWD]);
}

// With the smallest budget, even the short phases of a search are under way at the end of some step.
static void step_slowly(game *play) {
    play->crowd->def.search_budget = 1;
    REQUIRE_OK(cas_crowd_step(play->crowd, 0.02f));
    play->crowd->def.search_budget = BUSY_SEARCH_BUDGET;
}

static void play_starts(void) {
    game play;
    game_create(&play);
    populate(&play);
    for (int32_t step = 0; step < RUNNER_STEPS; step++) {
        REQUIRE_OK(cas_track_step(play.track, 0.05f));
    }
    const uint32_t required = ((1u << SIGHTS) - (1u << HALF_BUILT)) | 1u << PLAN_PULL;
    uint32_t seen = 0;
    for (int32_t step = 0; (seen & required) != required; step++) {
        REQUIRE(step < MOST_STEPS);
        step_slowly(&play);
        if (sights_of(play.crowd) & ~seen) {
            seen |= sights_of(play.crowd);
            add_start(&play);
        }
    }
    add_start_from_1_0();
    game_close(&play);
}

const game_start *game_start_of(uint8_t number) {
    if (start_count == 0) {
        play_starts();
    }
    return &starts[number % start_count];
}

void game_open(game *play, const game_start *start) {
    game_create(play);
    for (int part = 0; part < GAME_PARTS; part++) {
        REQUIRE_OK(game_restore(play, part, start->parts[part].bytes, start->parts[part].size));
    }
}
