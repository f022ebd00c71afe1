#include "game.h"

#include "meshes.h"
#include "snapshots/busy_level.h"

#include <string.h>

enum { LISTED = 32 };

void game_create(game *play) {
    *play = (game){0};
    cas_host host = test_counting_host(&play->memory);
    cas_world_def world_def;
    REQUIRE_OK(cas_world_def_init(&world_def, sizeof world_def));
    world_def.host = &host;
    cas_crowd_def crowd_def;
    REQUIRE_OK(cas_crowd_def_init(&crowd_def, sizeof crowd_def));
    crowd_def.search_nodes = BUSY_SEARCH_NODES;
    crowd_def.search_budget = BUSY_SEARCH_BUDGET;
    REQUIRE_OK(cas_world_create(&world_def, &play->world, NULL));
    REQUIRE_OK(cas_track_create(play->world, NULL, &play->track, NULL));
    REQUIRE_OK(cas_crowd_create(play->world, &crowd_def, &play->crowd, NULL));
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
        return cas_world_restore_with_meshes(play->world, bytes, size, game_meshes(), GAME_MESHES, &error);
    }
    if (part == GAME_TRACK) {
        return cas_track_restore(play->track, bytes, size, &error);
    }
    static cas_brain *classic; // An agent of 1.0 has it.
    if (!classic) {
        REQUIRE_OK(cas_brain_load_builtin(NULL, "classic", &classic, NULL));
    }
    const cas_brain *brains[] = {classic};
    return cas_crowd_restore(play->crowd, bytes, size, brains, 1, &error);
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

void require_sound_path(const cas_path *path, const cas_vec3 *corners, int32_t capacity) {
    REQUIRE(path->status >= CAS_PATH_NONE && path->status <= CAS_PATH_UNREACHABLE && isfinite(path->length));
    REQUIRE(path->status >= CAS_PATH_COMPLETE ? path->corner_count >= 2 : path->corner_count == 0);
    for (int32_t i = 0; i < path->corner_count && i < capacity; i++) {
        REQUIRE(all_finite(corners[i], corners[i], path->end));
    }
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
        cas_path path;
        cas_vec3 corners[LISTED];
        REQUIRE_OK(cas_agent_get_path(crowd, ids[i], &path, corners, LISTED));
        REQUIRE(path.status == agents[i].path_status && isfinite(agents[i].distance_left));
        require_sound_path(&path, corners, LISTED);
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
