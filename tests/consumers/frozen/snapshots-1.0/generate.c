// Writes the snapshots and states.txt into the current folder. It needs libcas 1.0.0, in a 64-bit program:
//
//     cc -ffp-contract=off -I "$libcas/include" generate.c "$libcas/build/lib/libcas.a" -lm -o generate && ./generate
//
// It stops with a message unless everyone is doing what their role says at the moment of saving.
#include "scene.h"

#include <stdbool.h>
#include <stdlib.h>

#define EXPECT(condition) expect(condition, #condition)
#define OK(call) expect((call) == CAS_OK, #call)

enum { RUNNERS = 5, MOST_STEPS = 1000, MOST_BYTES = 1 << 16 };

static cas_world *world;
static cas_track *track;
static cas_crowd *crowd;
static cas_agent_id agents[ROLE_COUNT];
static cas_runner_id runners[RUNNERS];

static void expect(bool condition, const char *text) {
    if (!condition) {
        fprintf(stderr, "failed: %s\n", text);
        exit(EXIT_FAILURE);
    }
}

static cas_vec3 at(float x, float z) {
    return (cas_vec3){x, 0, z};
}

static cas_vec3 goal_of(role who) {
    return at(journeys[who].to[0], journeys[who].to[1]);
}

static cas_collider_id add(cas_shape shape, uint64_t user_data, cas_vec3 velocity) {
    cas_collider_def def;
    OK(cas_collider_def_init(&def, sizeof def));
    def.user_data = user_data;
    def.velocity = velocity;
    cas_collider_id id;
    OK(cas_collider_add(world, &def, shape, &id));
    return id;
}

static cas_collider_id add_wall(float low_x, float low_z, float high_x, float high_z, uint64_t user_data) {
    return add(cas_shape_aabb(at(low_x, low_z), (cas_vec3){high_x, 2, high_z}), user_data, at(0, 0));
}

// Three walls, with the opening towards -z. The one across it has the user data.
static void add_dead_end(float x, float half_width, float open_z, float end_z, uint64_t user_data) {
    add_wall(x - half_width - 0.5f, open_z, x - half_width, end_z, 0);
    add_wall(x + half_width, open_z, x + half_width + 0.5f, end_z, 0);
    add_wall(x - half_width - 0.5f, end_z, x + half_width + 0.5f, end_z + 0.5f, user_data);
}

static void lay_out_world(void) {
    OK(cas_world_create(NULL, &world, NULL));
    // On the track.
    add_wall(-51, 25, -49, 26, 0);
    add(cas_shape_sphere((cas_vec3){-53, 1, 60}, 1), 0, at(0, 0));
    add(cas_shape_capsule((cas_vec3){-50, 1, 90}, (cas_vec3){-47, 1, 90}, 0.5f), 0, at(0, 0));
    add(cas_shape_sphere((cas_vec3){-47, 1, 50}, 0.5f), 0, at(0, 3));
    // In the way of the agents, in order of role.
    add(cas_shape_box((cas_vec3){10.3f, 1, 12}, (cas_vec3){1, 1, 0.5f}, (cas_quat){0, 0.6f, 0, 0.8f}), 0, at(0, 0));
    cas_collider_id removed = add_wall(79, 5, 81, 6, 0);
    add_dead_end(110, 1, -1, 1, GATE);
    add_wall(108.5f, -1.5f, 111.5f, -1, 0);
    add_dead_end(130, 3, -4, 3, 0);
    add_wall(148, -2, 149.4f, 5, 0);
    add_wall(150.6f, -2, 152, 5, 0);
    add_dead_end(170, 4, -15, 6, 0);
    add_dead_end(200, 1.5f, -1, 2, 0);
    add(cas_shape_sphere((cas_vec3){230.3f, 1, 10}, 0.6f), 0, at(0, 0));
    add_dead_end(270, 10, -15, 5, 0);
    OK(cas_collider_remove(world, removed));
}

static void add_agents(const cas_brain *classic) {
    OK(cas_crowd_create(world, NULL, &crowd, NULL));
    for (int32_t who = 0; who < ROLE_COUNT; who++) {
        cas_agent_def def;
        OK(cas_agent_def_init(&def, sizeof def));
        if (who == TURNING_CAR) {
            OK(cas_agent_def_set_vehicle(&def, CAS_VEHICLE_CAR, 1));
        }
        def.user_data = (uint64_t)who;
        def.flags |= who == PAUSED ? CAS_AGENT_PAUSED : 0;
        def.flags |= who == EXPLORING ? CAS_AGENT_EXPLORE | CAS_AGENT_NO_DETOUR : 0;
        def.priority = who == YIELDED_TO;
        def.brain = who == CLASSIC_BRAIN ? classic : NULL;
        cas_pose pose = {at(journeys[who].from[0], journeys[who].from[1]), at(0, who == YIELDED_TO ? -1.0f : 1.0f)};
        OK(cas_agent_add(crowd, &def, pose, &agents[who], NULL));
    }
    OK(cas_agent_remove(crowd, agents[REMOVED]));
}

static void send(role who) {
    OK(cas_agent_set_goal(crowd, agents[who], cas_goal_arrive(goal_of(who))));
}

static cas_agent_state state_of(role who) {
    cas_agent_state state;
    OK(cas_agent_get_state(crowd, agents[who], &state, sizeof state));
    return state;
}

static int32_t legs_of_path(role who) {
    cas_stroke strokes[MOST_IDS];
    int32_t count;
    OK(cas_agent_draw(crowd, agents[who], strokes, MOST_IDS, &count));
    int32_t legs = 0;
    for (int32_t i = 0; i < count && i < MOST_IDS; i++) {
        legs += strokes[i].kind == CAS_STROKE_PATH;
    }
    return legs;
}

static bool slow_roles_are_ready(void) {
    return state_of(ARRIVED).activity == CAS_ACTIVITY_ARRIVED && state_of(BLOCKED).activity == CAS_ACTIVITY_BLOCKED &&
           state_of(EXPLORING).activity == CAS_ACTIVITY_DETOUR && state_of(LOOPING).waypoint > 0;
}

static bool all_roles_are_ready(void) {
    cas_agent_state car = state_of(TURNING_CAR);
    bool reversing = car.velocity.x * car.forward.x + car.velocity.z * car.forward.z < -0.2f;
    return slow_roles_are_ready() && reversing && state_of(YIELDING).activity == CAS_ACTIVITY_YIELDING &&
           state_of(ON_DETOUR).activity == CAS_ACTIVITY_DETOUR && legs_of_path(ON_DETOUR) >= 3;
}

static void play_until(bool (*ready)(void)) {
    for (int32_t step = 0; !ready(); step++) {
        EXPECT(step < MOST_STEPS);
        OK(cas_crowd_step(crowd, STEP_SECONDS));
    }
}

// The nodes of a search that is under way make the snapshot longer.
static size_t crowd_size(void) {
    size_t size;
    OK(cas_crowd_save(crowd, NULL, 0, &size));
    return size;
}

static void play_crowd(void) {
    const cas_vec3 loop[] = {goal_of(LOOPING), at(76, 6), at(73, 0)};
    OK(cas_agent_set_route(crowd, agents[LOOPING], loop, 3, CAS_ROUTE_LOOP));
    OK(cas_agent_set_goal(crowd, agents[WANDERING], cas_goal_wander(goal_of(WANDERING), 4)));
    size_t size_without_searches = crowd_size();
    send(PAUSED);
    send(ARRIVED);
    send(BLOCKED);
    send(EXPLORING);
    play_until(slow_roles_are_ready);

    OK(cas_agent_set_goal(crowd, agents[SEEKING], cas_goal_seek(goal_of(SEEKING))));
    OK(cas_agent_set_goal(crowd, agents[PURSUING], cas_goal_pursue(goal_of(PURSUING), at(0, 0.5f))));
    OK(cas_agent_set_goal(crowd, agents[KEEPING_VELOCITY], cas_goal_velocity(at(0, -1))));
    OK(cas_agent_set_goal(crowd, agents[FLEEING], cas_goal_flee(goal_of(FLEEING), 15)));
    const role travellers[] = {ARRIVING, ON_DETOUR, YIELDING, YIELDED_TO, TURNING_CAR, CLASSIC_BRAIN};
    for (size_t i = 0; i < sizeof travellers / sizeof *travellers; i++) {
        send(travellers[i]);
    }
    play_until(all_roles_are_ready);

    EXPECT(crowd_size() == size_without_searches);
    send(SEARCHING);
    OK(cas_crowd_step(crowd, STEP_SECONDS));
    EXPECT(crowd_size() > size_without_searches && all_roles_are_ready());
}

static bool is_changing_lane_in_mid_race(cas_runner_id id) {
    cas_runner_state state;
    OK(cas_runner_get_state(track, id, &state, sizeof state));
    return state.distance > FINISH / 4 && state.distance < FINISH && state.lane_position != (float)state.lane;
}

static void play_track(void) {
    OK(create_track(world, &track));
    for (int32_t i = 0; i < RUNNERS; i++) {
        cas_runner_def def;
        OK(cas_runner_def_init(&def, sizeof def));
        def.user_data = (uint64_t)i;
        def.skill = 1.0f - 0.2f * (float)i;
        def.max_speed = 8.0f + (float)i;
        OK(cas_runner_add(track, &def, (i + 1) % 3, -3.0 * i, &runners[i], NULL));
    }
    OK(cas_runner_remove(track, runners[2]));
    for (int32_t step = 0; !is_changing_lane_in_mid_race(runners[RUNNERS - 1]); step++) {
        EXPECT(step < MOST_STEPS);
        OK(cas_track_step(track, STEP_SECONDS));
        OK(move_colliders(world));
    }
}

static void write_file(const char *name, const void *bytes, size_t size) {
    FILE *file = fopen(name, "wb");
    EXPECT(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
}

static void write_snapshots(void) {
    static unsigned char bytes[MOST_BYTES];
    size_t size;
    OK(cas_world_save(world, bytes, sizeof bytes, &size));
    write_file("world.snapshot", bytes, size);
    OK(cas_track_save(track, bytes, sizeof bytes, &size));
    write_file("track.snapshot", bytes, size);
    OK(cas_crowd_save(crowd, bytes, sizeof bytes, &size));
    write_file("crowd.snapshot", bytes, size);
}

static void write_states(void) {
    FILE *file = fopen("states.txt", "wb");
    EXPECT(file != NULL);
    char line[LINE_SIZE];
    int32_t count;
    cas_collider_id colliders[MOST_IDS];
    OK(cas_world_list_colliders(world, colliders, MOST_IDS, &count));
    for (int32_t i = 0; i < count; i++) {
        EXPECT(describe_collider(world, colliders[i], line) == CAS_OK && fputs(line, file) >= 0);
    }
    OK(cas_track_list_runners(track, runners, RUNNERS, &count));
    for (int32_t i = 0; i < count; i++) {
        EXPECT(describe_runner(track, runners[i], line) == CAS_OK && fputs(line, file) >= 0);
    }
    OK(cas_crowd_list_agents(crowd, agents, ROLE_COUNT, &count));
    for (int32_t i = 0; i < count; i++) {
        EXPECT(describe_agent(crowd, agents[i], line) == CAS_OK && fputs(line, file) >= 0);
    }
    EXPECT(fclose(file) == 0);
}

int main(void) {
    EXPECT(cas_version() == 10000 && sizeof(void *) == 8);
    cas_brain *classic;
    OK(cas_brain_load_builtin(NULL, "classic", &classic, NULL));
    lay_out_world();
    add_agents(classic);
    play_crowd();
    play_track();
    write_snapshots();
    write_states();
    cas_crowd_destroy(crowd);
    cas_track_destroy(track);
    cas_world_destroy(world);
    cas_brain_destroy(classic);
    return EXIT_SUCCESS;
}
