// Snapshots that libcas 1.0 wrote, which every later release must open. Mend the library and not the files.
#include "frozen.h"

#include <string.h>

enum {
    RACE_STEPS = 600,   // 30 s, for about 110 m at 8 m/s or more.
    CROWD_STEPS = 2400, // 120 s, for at most about 70 m at 1.5 m/s.
    LOOP_POINTS = 3
};

// Compares lines with all those in states.txt that start with a word.
static void assert_recorded(const char *word, char (*lines)[LINE_SIZE], int32_t count) {
    FILE *file = fopen(FOLDER "states.txt", "rb");
    assert_non_null(file);
    char recorded[LINE_SIZE];
    int32_t found = 0;
    while (fgets(recorded, sizeof recorded, file)) {
        if (strncmp(recorded, word, strlen(word)) == 0) {
            assert_string_equal(found < count ? lines[found] : "", recorded);
            found++;
        }
    }
    assert_int_equal(fclose(file), 0);
    assert_int_equal(count, found);
}

TEST(a_world_from_1_0_has_its_recorded_colliders) {
    cas_world *world = restore_world();
    cas_collider_id ids[MOST_IDS];
    char lines[MOST_IDS][LINE_SIZE];
    int32_t count;
    assert_ok(cas_world_list_colliders(world, ids, MOST_IDS, &count));
    for (int32_t i = 0; i < count; i++) {
        assert_ok(describe_collider(world, ids[i], lines[i]));
    }
    assert_recorded("collider", lines, count);
    cas_world_destroy(world);
}

TEST(a_track_from_1_0_has_its_recorded_states_and_its_runners_finish) {
    cas_world *world = restore_world();
    cas_track *track = NULL;
    assert_ok(create_track(world, &track));
    const file_contents *saved = read_file(FOLDER "track.snapshot");
    cas_error error;
    assert_restored(cas_track_restore(track, saved->bytes, saved->size, &error), &error);

    cas_runner_id ids[MOST_IDS];
    char lines[MOST_IDS][LINE_SIZE];
    int32_t count;
    assert_ok(cas_track_list_runners(track, ids, MOST_IDS, &count));
    for (int32_t i = 0; i < count; i++) {
        assert_ok(describe_runner(track, ids[i], lines[i]));
    }
    assert_recorded("runner", lines, count);

    int32_t finishers = 0;
    for (int32_t step = 0; step < RACE_STEPS; step++) {
        assert_ok(cas_track_step(track, STEP_SECONDS));
        assert_ok(move_colliders(world));
        cas_runner_event events[MOST_IDS];
        int32_t event_count;
        assert_ok(cas_track_get_events(track, events, sizeof *events, MOST_IDS, &event_count));
        for (int32_t i = 0; i < event_count; i++) {
            assert_int_not_equal(events[i].kind, CAS_RUNNER_EVENT_HIT);
            finishers += events[i].kind == CAS_RUNNER_EVENT_FINISH;
        }
    }
    assert_int_equal(finishers, count);
    cas_track_destroy(track);
    cas_world_destroy(world);
}

static float distance_to_goal(const cas_crowd *crowd, role who) {
    cas_vec3 position = state_of(crowd, who).position;
    return hypotf(position.x - journeys[who].to[0], position.z - journeys[who].to[1]);
}

static void assert_agents_are_as_recorded(const cas_crowd *crowd) {
    cas_agent_id ids[MOST_IDS];
    char lines[MOST_IDS][LINE_SIZE];
    int32_t count;
    assert_ok(cas_crowd_list_agents(crowd, ids, MOST_IDS, &count));
    for (int32_t i = 0; i < count; i++) {
        assert_ok(describe_agent(crowd, ids[i], lines[i]));
    }
    assert_recorded("agent", lines, count);
}

// The events of each role.
typedef struct tally {
    int32_t arrivals[ROLE_COUNT];
    int32_t waypoints[ROLE_COUNT];
} tally;

static tally play_on(cas_world *world, cas_crowd *crowd) {
    tally seen = {0};
    for (int32_t step = 0; step < CROWD_STEPS; step++) {
        assert_ok(cas_crowd_step(crowd, STEP_SECONDS));
        assert_ok(move_colliders(world));
        cas_agent_event events[MOST_IDS];
        int32_t count;
        assert_ok(cas_crowd_get_events(crowd, events, sizeof *events, MOST_IDS, &count));
        for (int32_t i = 0; i < count; i++) {
            assert_int_not_equal(events[i].activity, CAS_ACTIVITY_OVERLAPPING);
            seen.arrivals[events[i].user_data] += events[i].kind == CAS_AGENT_EVENT_ARRIVED;
            seen.waypoints[events[i].user_data] += events[i].kind == CAS_AGENT_EVENT_WAYPOINT;
        }
    }
    return seen;
}

static void assert_arrived(const cas_crowd *crowd, role who) {
    cas_agent_def def;
    assert_ok(cas_agent_get_def(crowd, id_of(who), &def, sizeof def));
    // One that seeks brakes only once it is there.
    float overshoot = who == SEEKING ? def.max_speed * def.max_speed / (2 * def.max_brake) : 0;
    if (state_of(crowd, who).activity != CAS_ACTIVITY_ARRIVED ||
        distance_to_goal(crowd, who) > def.arrive_radius + overshoot) {
        fail_msg("agent %d has not arrived, and is %g from its goal", (int)who, (double)distance_to_goal(crowd, who));
    }
}

// The velocities and distances are those of generate.c.
static void assert_goals_are_met(const cas_crowd *crowd, const tally *seen) {
    const role travellers[] = {ARRIVING,   SEEKING,     ARRIVED,   ON_DETOUR,     YIELDING,
                               YIELDED_TO, TURNING_CAR, EXPLORING, CLASSIC_BRAIN, SEARCHING};
    for (int32_t i = 0; i < COUNT_OF(travellers); i++) {
        assert_arrived(crowd, travellers[i]);
        assert_int_equal(seen->arrivals[travellers[i]], travellers[i] != ARRIVED);
    }
    assert_near(distance_to_goal(crowd, HOLDING), 0, 0);
    assert_near(state_of(crowd, PURSUING).position.z, journeys[PURSUING].to[1] + 0.5f * CROWD_STEPS * STEP_SECONDS, 2);
    assert_near(state_of(crowd, KEEPING_VELOCITY).velocity.z, -1, 0.01);
    assert_at_least(distance_to_goal(crowd, FLEEING), 15);
    assert_at_most(distance_to_goal(crowd, WANDERING), 4 + 1);
    assert_at_least(seen->waypoints[LOOPING], 2 * LOOP_POINTS);
    assert_near(state_of(crowd, PAUSED).position.z, journeys[PAUSED].from[1], 0);
    assert_int_equal(state_of(crowd, BLOCKED).activity, CAS_ACTIVITY_BLOCKED);
}

static void release_paused_and_blocked(cas_world *world, cas_crowd *crowd) {
    cas_agent_def paused;
    assert_ok(cas_agent_get_def(crowd, id_of(PAUSED), &paused, sizeof paused));
    paused.flags &= ~(uint32_t)CAS_AGENT_PAUSED;
    assert_ok(cas_agent_set_def(crowd, id_of(PAUSED), &paused, NULL));

    cas_collider_id ids[MOST_IDS];
    int32_t count;
    assert_ok(cas_world_list_colliders(world, ids, MOST_IDS, &count));
    for (int32_t i = 0; i < count; i++) {
        cas_collider_def def;
        assert_ok(cas_collider_get_def(world, ids[i], &def, sizeof def));
        if (def.user_data == GATE) {
            assert_ok(cas_collider_remove(world, ids[i]));
        }
    }
}

TEST(a_crowd_from_1_0_has_its_recorded_states_and_its_agents_reach_their_goals) {
    cas_world *world = restore_world();
    cas_brain *classic;
    assert_ok(cas_brain_load_builtin(NULL, "classic", &classic, NULL));
    const cas_brain *brains[] = {classic};
    cas_crowd *crowd;
    assert_ok(cas_crowd_create(world, NULL, &crowd, NULL));
    const file_contents *saved = read_file(FOLDER "crowd.snapshot");
    cas_error error;
    assert_restored(cas_crowd_restore(crowd, saved->bytes, saved->size, brains, 1, &error), &error);

    assert_agents_are_as_recorded(crowd);
    cas_agent_def def;
    assert_ok(cas_agent_get_def(crowd, id_of(CLASSIC_BRAIN), &def, sizeof def));
    assert_ptr_equal(def.brain, classic);
    assert_int_equal(cas_agent_get_def(crowd, id_of(REMOVED), &def, sizeof def), CAS_ERROR_ID);

    tally seen = play_on(world, crowd);
    assert_goals_are_met(crowd, &seen);
    release_paused_and_blocked(world, crowd);
    play_on(world, crowd);
    assert_arrived(crowd, PAUSED);
    assert_arrived(crowd, BLOCKED);

    cas_agent_id newcomer;
    assert_ok(cas_agent_add(crowd, NULL, (cas_pose){{80, 0, 0}, {0, 0, 1}}, &newcomer, NULL));
    assert_int_equal(newcomer.index, REMOVED);
    assert_int_not_equal(newcomer.generation, id_of(REMOVED).generation);
    cas_crowd_destroy(crowd);
    cas_brain_destroy(classic);
    cas_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_world_from_1_0_has_its_recorded_colliders),
        cmocka_unit_test(a_track_from_1_0_has_its_recorded_states_and_its_runners_finish),
        cmocka_unit_test(a_crowd_from_1_0_has_its_recorded_states_and_its_agents_reach_their_goals),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
