// The sandbox's player and horde, with a script in place of the keys.
#include "play/yard.h"
#include "support/support.h"

static sandbox yard;

static int open_yard(void **unused) {
    (void)unused;
    yard_load_preset(&yard, HORDE_PRESET);
    return 0;
}

static int close_yard(void **unused) {
    (void)unused;
    yard_clear(&yard);
    return 0;
}

static float distance_from(int agent, cas_vec3 point) {
    return hypotf(yard.states[agent].position.x - point.x, yard.states[agent].position.y - point.y);
}

static int horde_within(float distance) {
    int count = 0;
    for (int i = PLAYER_AGENT + 1; i < yard.agent_count; i++) {
        count += distance_from(i, yard.states[PLAYER_AGENT].position) < distance;
    }
    return count;
}

static void step_without_contact(void) {
    yard_step(&yard);
    for (int i = 0; i < yard.agent_count; i++) {
        cas_vec3 feet = yard.states[i].position;
        cas_shape body = cas_shape_sphere((cas_vec3){feet.x, feet.y, SCENE_HEIGHT / 2}, yard.trips[i].radius);
        int32_t walls;
        assert_ok(cas_world_find_overlaps(yard.runner.world, &body, NULL, NULL, 0, &walls));
        assert_int_equal(walls, 0);
        for (int k = 0; k < i; k++) {
            assert_at_least(distance_from(k, feet), yard.trips[i].radius + yard.trips[k].radius);
        }
    }
}

static void stand(float seconds) {
    yard.player.stick = (cas_vec3){0, 0, 0};
    for (double end = yard.time + (double)seconds; yard.time < end;) {
        step_without_contact();
    }
}

// It blasts whoever is in its way, once a second at most.
static void run_to(float x, float y) {
    double start = yard.time;
    for (int step = 0; distance_from(PLAYER_AGENT, (cas_vec3){x, y, 0}) > 0.3f; step++) {
        cas_vec3 feet = yard.states[PLAYER_AGENT].position;
        yard.player.stick = (cas_vec3){x - feet.x, y - feet.y, 0};
        if (step % 60 == 59 && horde_within(1.5f) > 0) {
            yard_blast(&yard);
        }
        step_without_contact();
        assert_at_most((float)(yard.time - start), 20);
    }
}

TEST(the_horde_follows_the_player_through_doors_and_nobody_touches_anything) {
    run_to(21, 10.5f);
    run_to(21, 7.5f);
    run_to(21, 2.5f);
    stand(60);
    int in_its_room = 0;
    for (int i = PLAYER_AGENT + 1; i < yard.agent_count; i++) {
        in_its_room += fabsf(yard.states[i].position.x - 18) < 6 && yard.states[i].position.y < 9;
    }
    assert_in_range(in_its_room, 50, 60); // The mob may reach out through a door.
    assert_int_equal(horde_within(9), 60);
}

TEST(a_blast_clears_the_ground_round_the_player_and_the_horde_comes_back) {
    stand(12);
    int near = horde_within(2);
    assert_in_range(near, 5, 60);
    assert_in_range(yard_blast(&yard), near, 60);
    stand(0.5f);
    assert_int_equal(horde_within(2), 0);
    stand(6);
    assert_in_range(horde_within(2), 5, 60);
}

TEST(a_wall_stops_a_shot_and_one_in_the_open_knocks_its_victim_back) {
    assert_false(yard_shoot(&yard, yard.states[1].position));
    assert_true(yard_add_agent(&yard, CAS_VEHICLE_WALKER, (cas_vec3){20, 13.5f, 0}, (cas_vec3){20, 13.5f, 0}));
    assert_true(yard_shoot(&yard, (cas_vec3){30, 13.5f, 0}));
    stand(0.5f);
    assert_near(yard.states[yard.agent_count - 1].position.x, 22.5f, 0.05f);
}

int main(void) {
    SDL_LogSetAllPriority(SDL_LOG_PRIORITY_WARN);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(the_horde_follows_the_player_through_doors_and_nobody_touches_anything,
                                        open_yard, close_yard),
        cmocka_unit_test_setup_teardown(a_blast_clears_the_ground_round_the_player_and_the_horde_comes_back, open_yard,
                                        close_yard),
        cmocka_unit_test_setup_teardown(a_wall_stops_a_shot_and_one_in_the_open_knocks_its_victim_back, open_yard,
                                        close_yard),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
