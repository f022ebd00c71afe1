// Any sequence of calls, with any values and with allocations that fail. A call that fails must change nothing, and
// whatever state the calls reach must survive being saved and restored.
#include "meshes.h"
#include "starts.h"

#include "world/steering.h"

#include <string.h>

enum { MAX_CALLS = 40, BATCH = 3 };

#define MOST_PREPARED 64.0f // In radii.

// Small ids are often live, and often stale.
#define DRAW_ID(type, input) ((type){draw_byte(input) % 8u, 1 + draw_byte(input) / 64u})

static int32_t draw_choice(byte_reader *input) {
    return draw_byte(input) % 10 - 1;
}

static cas_pose draw_pose(byte_reader *input) {
    cas_vec3 position = draw_vec3(input);
    return (cas_pose){position, draw_vec3(input)};
}

static cas_shape draw_shape(byte_reader *input) {
    cas_shape shape = {.kind = draw_byte(input) % 6};
    shape.a = draw_vec3(input);
    shape.b = draw_vec3(input);
    cas_vec3 axis = draw_vec3(input);
    shape.rotation = (cas_quat){axis.x, axis.y, axis.z, draw_float(input)};
    shape.radius = draw_float(input);
    return shape;
}

// Changes the flags of a def, and two of the four-byte fields from `first` to its end.
static void scramble(uint32_t *flags, float *first, const void *end, byte_reader *input) {
    *flags = draw_byte(input);
    size_t field_count = (size_t)((const char *)end - (char *)first) / sizeof *first;
    for (int i = 0; i < 2; i++) {
        char *field = (char *)first + draw_byte(input) % field_count * sizeof *first;
        float value = draw_float(input);
        memcpy(field, &value, sizeof value);
    }
}

static cas_status change_links(game *play, byte_reader *input) {
    uint8_t call = draw_byte(input);
    cas_link_id id = DRAW_ID(cas_link_id, input);
    cas_link_def def;
    REQUIRE_OK(cas_link_def_init(&def, sizeof def));
    def.flags = draw_byte(input) % 9u;
    def.kind = call / 4 % 6;
    def.start = draw_vec3(input);
    def.end = draw_vec3(input);
    def.cost = call & 128u ? draw_float(input) : 0.0f;
    def.duration = call & 64u ? draw_float(input) : 0.0f;
    if (call % 4 == 0) {
        return cas_link_remove(play->world, id);
    }
    return call % 4 == 1 ? cas_link_set_def(play->world, id, &def, NULL) : cas_link_add(play->world, &def, NULL, NULL);
}

static cas_status change_areas(game *play, byte_reader *input) {
    uint8_t call = draw_byte(input);
    cas_area_id id = DRAW_ID(cas_area_id, input);
    cas_area_def def;
    REQUIRE_OK(cas_area_def_init(&def, sizeof def));
    def.shape = draw_shape(input);
    def.cost = draw_float(input);
    def.speed_scale = call & 128u ? draw_float(input) : 0.5f;
    if (call % 4 == 0) {
        return cas_area_remove(play->world, id);
    }
    return call % 4 == 1 ? cas_area_set_def(play->world, id, &def, NULL) : cas_area_add(play->world, &def, NULL, NULL);
}

static cas_status change_world(game *play, byte_reader *input) {
    uint8_t call = draw_byte(input);
    cas_collider_id ids[] = {DRAW_ID(cas_collider_id, input), DRAW_ID(cas_collider_id, input)};
    cas_shape shapes[] = {draw_shape(input), draw_shape(input)};
    switch (call % 10) {
    case 0:
        return cas_collider_add(play->world, NULL, shapes[0], NULL);
    case 1:
        return cas_collider_remove(play->world, ids[0]);
    case 2:
        return cas_collider_move(play->world, ids[0], shapes[0], shapes[1].a);
    case 3:
        return cas_world_add_colliders(play->world, NULL, shapes, COUNT_OF(shapes), ids);
    case 4:
        return cas_world_move_colliders(play->world, ids, shapes, NULL, COUNT_OF(shapes));
    case 5:
        return cas_world_mark_changed(play->world, shapes[0].a, shapes[0].b);
    case 6:
        return change_links(play, input);
    case 7:
        return change_areas(play, input);
    case 8:
        return cas_world_shift(play->world, shapes[0].a);
    default:
        return change_mesh(play->world, ids[0], input);
    }
}

static cas_status change_track(game *play, byte_reader *input) {
    uint8_t call = draw_byte(input);
    cas_runner_id id = DRAW_ID(cas_runner_id, input);
    int32_t lane = draw_choice(input);
    cas_pose pose = draw_pose(input);
    cas_runner_def def;
    REQUIRE_OK(cas_runner_def_init(&def, sizeof def));
    int32_t accepted;
    switch (call % 7) {
    case 0:
        scramble(&def.flags, &def.radius, &def + 1, input);
        return cas_runner_add(play->track, &def, lane, (double)pose.position.z, &id, NULL);
    case 1:
        scramble(&def.flags, &def.radius, &def + 1, input);
        return cas_runner_set_def(play->track, id, &def, NULL);
    case 2:
        return cas_runner_remove(play->track, id);
    case 3:
        return cas_runner_teleport(play->track, id, lane, (double)pose.position.z, pose.forward.z);
    case 4:
        return cas_runner_change_lane(play->track, id, lane, &accepted);
    case 5:
        return cas_track_set_poses(play->track, &id, &pose, 1);
    default:
        return cas_track_shift(play->track, pose.position);
    }
}

static cas_status send_group(game *play, const cas_agent_id ids[2], const cas_vec3 points[BATCH], byte_reader *input) {
    cas_group_def def;
    REQUIRE_OK(cas_group_def_init(&def, sizeof def));
    uint8_t choice = draw_byte(input);
    def.formation = choice % 5;
    def.flags = choice / 5u % 3u;
    def.columns = choice / 16 % 3;
    def.gap = choice & 128u ? draw_float(input) : 1.0f;
    def.slots = points + 1;
    def.forward = points[2];
    cas_vec3 slots[2];
    cas_status status = cas_crowd_send_group(play->crowd, ids, choice & 64u ? 1 : 2, points[0], &def, slots, NULL);
    REQUIRE(status != CAS_OK || (isfinite(slots[0].x) && isfinite(slots[0].y) && isfinite(slots[0].z)));
    return status;
}

static cas_status change_crowd(game *play, byte_reader *input) {
    uint8_t call = draw_byte(input);
    cas_agent_id ids[] = {DRAW_ID(cas_agent_id, input), DRAW_ID(cas_agent_id, input)};
    int32_t choice = draw_choice(input);
    cas_pose poses[] = {draw_pose(input), draw_pose(input)};
    cas_vec3 points[BATCH] = {poses[0].position, poses[0].forward, poses[1].position};
    cas_goal goals[] = {{choice, points[0], points[1], points[2].x}, cas_goal_seek(points[2])};
    cas_agent_def def;
    REQUIRE_OK(cas_agent_def_init(&def, sizeof def));
    REQUIRE_OK(cas_agent_def_set_vehicle(&def, call / 10 % 5, 1));
    switch (call % 14) {
    case 0:
        scramble(&def.flags, &def.radius, &def + 1, input);
        return cas_agent_add(play->crowd, &def, poses[0], &ids[0], NULL);
    case 1:
        scramble(&def.flags, &def.radius, &def + 1, input);
        return cas_agent_set_def(play->crowd, ids[0], &def, NULL);
    case 2:
        return cas_agent_remove(play->crowd, ids[0]);
    case 3:
        return cas_agent_set_goal(play->crowd, ids[0], goals[0]);
    case 4:
        return cas_crowd_set_goals(play->crowd, ids, goals, COUNT_OF(ids));
    case 5:
        return cas_agent_set_route(play->crowd, ids[0], points, call / 10 % (BATCH + 1), choice);
    case 6:
        return cas_agent_set_facing(play->crowd, ids[0], points[0]);
    case 7:
        return cas_agent_teleport(play->crowd, ids[0], poses[0]);
    case 8:
        return cas_crowd_set_poses(play->crowd, ids, poses, 1 + call / 10 % 2);
    case 9:
        return cas_agent_finish_link(play->crowd, ids[0]);
    case 10:
        return cas_agent_slide(play->crowd, ids[0], points[0], NULL);
    case 11:
        return cas_agent_push(play->crowd, ids[0], points[0], points[1].x);
    case 12:
        return send_group(play, ids, points, input);
    default:
        return cas_crowd_shift(play->crowd, points[0]);
    }
}

// The four ways to cast must agree.
static void query(game *play, byte_reader *input) {
    cas_shape shape = draw_shape(input);
    cas_ray ray = {shape.a, shape.b, shape.rotation.w, shape.radius};
    cas_fan fan = {&ray.direction, 1, ray.origin, ray.max_distance, ray.radius};
    cas_world_hit hits[BATCH];
    if (cas_world_cast(play->world, &ray, NULL, &hits[0]) == CAS_OK) {
        int32_t blocked;
        REQUIRE_OK(cas_world_cast_any(play->world, &ray, NULL, &blocked));
        REQUIRE_OK(cas_world_cast_batch(play->world, &ray, 1, NULL, &hits[1]));
        REQUIRE_OK(cas_world_cast_fan(play->world, &fan, NULL, &hits[2]));
        REQUIRE(blocked == (hits[0].hit.kind != CAS_HIT_NONE));
        REQUIRE(hits[0].hit.distance == hits[1].hit.distance && hits[0].hit.distance == hits[2].hit.distance);
    }
    cas_collider_id ids[BATCH];
    cas_neighbor neighbors[BATCH];
    cas_pair pairs[BATCH];
    int32_t count;
    (void)cas_world_find_overlaps(play->world, &shape, NULL, ids, BATCH, &count);
    (void)cas_world_find_nearest(play->world, shape.a, ray.max_distance, NULL, neighbors, BATCH, &count);
    (void)cas_world_find_pairs(play->world, CAS_ALL_BITS, pairs, BATCH, &count);
    cas_agent_id agents[BATCH];
    cas_agent_hit victim;
    (void)cas_crowd_find_overlaps(play->crowd, &shape, NULL, agents, BATCH, &count);
    REQUIRE(cas_crowd_cast(play->crowd, &ray, NULL, &victim) != CAS_OK || victim.hit.distance <= ray.max_distance);
    try_new_mesh(cas_world_host(play->world), input);
}

// Any size from the smallest to the largest, or a vehicle's with a field or two out of the ordinary.
static cas_agent_def draw_body(byte_reader *input) {
    static const float scales[] = {1, 1, 1, 1, 0.1f, 1e-3f, 10, 1e5f};
    uint8_t choice = draw_byte(input);
    cas_agent_def def;
    REQUIRE_OK(cas_agent_def_init(&def, sizeof def));
    (void)cas_agent_def_set_vehicle(&def, choice / 16 % 5, scales[choice % COUNT_OF(scales)]);
    if (choice & 8u) {
        scramble(&def.flags, &def.radius, &def + 1, input);
    } else {
        def.flags = draw_byte(input) & CAS_AGENT_FOLLOW_GROUND;
    }
    return def;
}

// A large area is only slow, unless it is refused.
static cas_vec3 far_corner(const cas_agent_def *body, cas_vec3 low, cas_vec3 high) {
    float side = MOST_PREPARED * body->radius;
    bool refused = (high.x - low.x) * (high.z - low.z) > 1e9f * side * side;
    return refused ? high : (cas_vec3){fminf(high.x, low.x + side), high.y, fminf(high.z, low.z + side)};
}

static cas_status prepare_crowd(game *play, byte_reader *input) {
    cas_agent_def body = draw_body(input);
    cas_pose corners = draw_pose(input);
    return cas_crowd_prepare(play->crowd, &body, corners.position,
                             far_corner(&body, corners.position, corners.forward));
}

// A path does not depend on what was asked before, so asking twice gives the same one.
static void ask_for_path(cas_nav *nav, const cas_agent_def *body, cas_vec3 from, cas_vec3 to, int32_t capacity) {
    cas_vec3 corners[BATCH];
    cas_path path;
    cas_path again;
    if (cas_nav_find_path(nav, body, from, to, &path, corners, capacity) == CAS_OK) {
        require_sound_path(&path, corners, capacity);
        REQUIRE_OK(cas_nav_find_path(nav, body, from, to, &again, NULL, 0));
        REQUIRE(path.status == again.status && path.corner_count == again.corner_count && path.length == again.length);
    }
}

static void ask_nav(game *play, cas_nav *nav, byte_reader *input) {
    uint8_t call = draw_byte(input);
    cas_agent_def body = draw_body(input);
    cas_vec3 from = draw_vec3(input);
    cas_vec3 to = draw_vec3(input);
    float distance = draw_float(input);
    int32_t capacity = call / 8 % (BATCH + 2) - 1;
    int64_t allocations = play->memory.allocations;
    cas_vec3 corners[BATCH];
    cas_stroke strokes[BATCH];
    cas_path path;
    int32_t found = 0;
    int32_t count;
    switch (call % 8) {
    case 0:
        (void)cas_nav_find_nearest(nav, &body, from, distance, &to, &found);
        break;
    case 1:
        (void)cas_nav_find_random(nav, &body, from, distance, call, &to, &found);
        break;
    case 2:
        (void)cas_nav_prepare(nav, &body, from, far_corner(&body, from, to));
        break;
    case 3:
        (void)cas_nav_draw(nav, from, to, strokes, capacity, &count);
        (void)cas_nav_draw(cas_crowd_get_nav(play->crowd), from, to, strokes, capacity, &count);
        break;
    case 4:
        (void)cas_agent_get_path(play->crowd, DRAW_ID(cas_agent_id, input), &path, corners, capacity);
        break;
    default:
        ask_for_path(nav, &body, from, to, capacity);
    }
    REQUIRE(!found || (isfinite(to.x) && isfinite(to.y) && isfinite(to.z)));
    cas_nav_state state;
    REQUIRE_OK(cas_nav_get_state(nav, &state, sizeof state));
    REQUIRE(state.memory_used <= state.memory && play->memory.allocations == allocations);
}

// Gives null if the options are refused or memory runs out. The searches are small, so that each call is short.
static cas_nav *create_nav(game *play, byte_reader *input) {
    static const int32_t nodes[] = {64, 64, 64, 100, 63, -1, CAS_MAX_SEARCH_NODES + 1, INT32_MAX};
    static const uint64_t memories[] = {
        0, 0, 0, CAS_MIN_NAV_MEMORY, CAS_MIN_NAV_MEMORY + 1001, 1, CAS_MAX_NAV_MEMORY + 1, UINT64_MAX};
    uint8_t choice = draw_byte(input);
    cas_nav_def def;
    REQUIRE_OK(cas_nav_def_init(&def, sizeof def));
    def.search_nodes = nodes[choice % COUNT_OF(nodes)];
    def.nav_memory = memories[choice / COUNT_OF(nodes) % COUNT_OF(memories)];
    cas_nav *nav = NULL;
    cas_status status = cas_nav_create(play->world, &def, &nav, NULL);
    REQUIRE((status == CAS_OK) == (nav != NULL));
    return nav;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static cas_status (*const change[GAME_PARTS])(game *, byte_reader *) = {change_world, change_track, change_crowd};
    static snapshot saved;
    byte_reader input = {.data = data, .end = size};
    game play;
    game_open(&play, game_start_of(draw_byte(&input)));
    cas_nav *nav = NULL;
    for (int calls = 0; calls < MAX_CALLS && reader_left(&input) > 0; calls++) {
        uint8_t code = draw_byte(&input);
        int part = code / 8 % GAME_PARTS;
        game_save(&play, part, &saved);
        play.memory.fail_at = code >= 192 ? play.memory.allocations + 1 + draw_byte(&input) % 8 : 0;
        if (code % 8 == 3 && part == GAME_CROWD) {
            REQUIRE(prepare_crowd(&play, &input) == CAS_OK || game_matches(&play, part, &saved));
        } else if (code % 8 < 4) {
            REQUIRE(change[part](&play, &input) == CAS_OK || game_matches(&play, part, &saved));
        } else if (code % 8 < 6) {
            game_step(&play, draw_float(&input) / 32);
        } else if (code % 8 == 6 && part == GAME_WORLD) {
            query(&play, &input);
        } else if (code % 8 == 6) {
            nav = nav ? nav : create_nav(&play, &input);
            if (nav) {
                ask_nav(&play, nav, &input);
            }
        } else {
            cas_status status = game_restore(&play, part, saved.bytes, saved.size);
            REQUIRE(status == CAS_OK || (status == CAS_ERROR_MEMORY && play.memory.fail_at > 0));
            REQUIRE(game_matches(&play, part, &saved));
        }
    }
    play.memory.fail_at = 0;
    game_save(&play, GAME_CROWD, &saved);
    REQUIRE_OK(game_restore(&play, GAME_CROWD, saved.bytes, saved.size));
    cas_nav_destroy(nav);
    game_close(&play);
    return 0;
}
