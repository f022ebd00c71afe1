#include "game.h"

#include <string.h>

enum { LISTED = 32 };

static void populate(game *play) {
    const cas_shape shapes[] = {
        cas_shape_aabb((cas_vec3){-20, -1, -20}, (cas_vec3){20, 0, 20}),
        cas_shape_box((cas_vec3){0, 1, 6}, (cas_vec3){2, 1, 0.3f}, (cas_quat){0, 0.05f, 0, 1}),
        cas_shape_sphere((cas_vec3){3, 1, 12}, 1),
        cas_shape_capsule((cas_vec3){-6, 0, 3}, (cas_vec3){-5, 2, 4}, 0.5f),
    };
    cas_collider_id ids[COUNT_OF(shapes)];
    REQUIRE_OK(cas_world_add_colliders(play->world, NULL, shapes, COUNT_OF(shapes), ids));
    REQUIRE_OK(cas_collider_move(play->world, ids[3], shapes[3], (cas_vec3){1, 0, 0}));

    const cas_vec3 route[] = {{0, 0, 10}, {8, 0, 10}, {8, 0, 0}};
    cas_runner_id runner;
    cas_agent_id agent;
    for (int32_t i = 0; i < 4; i++) {
        REQUIRE_OK(cas_runner_add(play->track, NULL, (i + 1) % 3, -i, &runner, NULL));
        cas_agent_def def;
        REQUIRE_OK(cas_agent_def_init(&def, sizeof def));
        REQUIRE_OK(cas_agent_def_set_vehicle(&def, i == 1 ? CAS_VEHICLE_CAR : CAS_VEHICLE_WALKER, 1));
        def.flags = i == 2 ? CAS_AGENT_FOLLOW_GROUND | CAS_AGENT_EXPLORE : 0;
        REQUIRE_OK(cas_agent_add(play->crowd, &def, (cas_pose){{3 * (float)i, 0, 3}, {0, 0, 1}}, &agent, NULL));
        REQUIRE_OK(cas_agent_set_route(play->crowd, agent, route, 1 + i % 3, i % 3));
    }
    // So that each part has a free slot.
    REQUIRE_OK(cas_collider_remove(play->world, ids[2]));
    REQUIRE_OK(cas_runner_remove(play->track, runner));
    REQUIRE_OK(cas_agent_remove(play->crowd, agent));
}

void game_open(game *play) {
    *play = (game){0};
    cas_host host = test_counting_host(&play->memory);
    cas_world_def world_def;
    REQUIRE_OK(cas_world_def_init(&world_def, sizeof world_def));
    world_def.host = &host;
    cas_crowd_def crowd_def;
    REQUIRE_OK(cas_crowd_def_init(&crowd_def, sizeof crowd_def));
    crowd_def.search_nodes = 512;
    crowd_def.search_budget = 40;
    REQUIRE_OK(cas_world_create(&world_def, &play->world, NULL));
    REQUIRE_OK(cas_track_create(play->world, NULL, &play->track, NULL));
    REQUIRE_OK(cas_crowd_create(play->world, &crowd_def, &play->crowd, NULL));

    // Playing up to this point again for each input would take most of the time.
    static snapshot start[GAME_PARTS];
    if (start[GAME_WORLD].size == 0) {
        populate(play);
        for (int step = 0; step < 8; step++) {
            game_step(play, 0.05f);
        }
        for (int part = 0; part < GAME_PARTS; part++) {
            game_save(play, part, &start[part]);
        }
    }
    for (int part = 0; part < GAME_PARTS; part++) {
        REQUIRE_OK(game_restore(play, part, start[part].bytes, start[part].size));
    }
}

void game_close(game *play) {
    cas_crowd_destroy(play->crowd);
    cas_track_destroy(play->track);
    cas_world_destroy(play->world);
    REQUIRE(play->memory.bytes == 0);
}

void game_save(const game *play, int part, snapshot *saved) {
    if (part == GAME_WORLD) {
        REQUIRE_OK(cas_world_save(play->world, saved->bytes, sizeof saved->bytes, &saved->size));
    } else if (part == GAME_TRACK) {
        REQUIRE_OK(cas_track_save(play->track, saved->bytes, sizeof saved->bytes, &saved->size));
    } else {
        REQUIRE_OK(cas_crowd_save(play->crowd, saved->bytes, sizeof saved->bytes, &saved->size));
    }
}

cas_status game_restore(game *play, int part, const uint8_t *bytes, size_t size) {
    cas_error error;
    if (part == GAME_WORLD) {
        return cas_world_restore(play->world, bytes, size, &error);
    }
    if (part == GAME_TRACK) {
        return cas_track_restore(play->track, bytes, size, &error);
    }
    return cas_crowd_restore(play->crowd, bytes, size, NULL, 0, &error);
}

bool game_matches(const game *play, int part, const snapshot *saved) {
    static snapshot now;
    game_save(play, part, &now);
    return now.size == saved->size && memcmp(now.bytes, saved->bytes, now.size) == 0;
}

static bool all_finite(cas_vec3 a, cas_vec3 b, cas_vec3 c) {
    return isfinite(a.x) && isfinite(a.y) && isfinite(a.z) && isfinite(b.x) && isfinite(b.y) && isfinite(b.z) &&
           isfinite(c.x) && isfinite(c.y) && isfinite(c.z);
}

static void read_track(const cas_track *track) {
    cas_runner_id ids[LISTED];
    cas_runner_event events[LISTED];
    cas_stroke strokes[LISTED];
    int32_t count;
    int32_t listed;
    REQUIRE_OK(cas_track_get_events(track, events, sizeof *events, LISTED, &listed));
    REQUIRE_OK(cas_track_list_runners(track, ids, LISTED, &count));
    for (int32_t i = 0; i < count && i < LISTED; i++) {
        cas_runner_state runner;
        REQUIRE_OK(cas_runner_get_state(track, ids[i], &runner, sizeof runner));
        REQUIRE(all_finite(runner.position, runner.forward, runner.velocity));
        REQUIRE_OK(cas_runner_draw(track, ids[i], strokes, LISTED, &listed));
    }
}

static void read_crowd(const cas_crowd *crowd) {
    cas_agent_id ids[LISTED];
    cas_agent_state agents[LISTED];
    cas_agent_event events[LISTED];
    cas_stroke strokes[LISTED];
    int32_t count;
    REQUIRE_OK(cas_crowd_get_events(crowd, events, sizeof *events, LISTED, &count));
    REQUIRE_OK(cas_crowd_list_agents(crowd, ids, LISTED, &count));
    count = count < LISTED ? count : LISTED;
    REQUIRE_OK(cas_crowd_get_states(crowd, ids, count, agents, sizeof *agents));
    for (int32_t i = 0; i < count; i++) {
        int32_t stroke_count;
        REQUIRE(all_finite(agents[i].position, agents[i].forward, agents[i].velocity));
        REQUIRE_OK(cas_agent_draw(crowd, ids[i], strokes, LISTED, &stroke_count));
    }
}

void game_step(game *play, float seconds) {
    int64_t allocations = play->memory.allocations;
    bool valid = seconds >= 0 && isfinite(seconds);
    cas_status track_status = cas_track_step(play->track, seconds);
    cas_status crowd_status = cas_crowd_step(play->crowd, seconds);
    REQUIRE(valid || (track_status != CAS_OK && crowd_status != CAS_OK));
    REQUIRE(play->memory.allocations == allocations);
    read_track(play->track);
    read_crowd(play->crowd);
}
