// One agent at a link: its events and curves, and all that can happen to it or the link on the way.
#include "nav/markup.h"

#include <stdlib.h>
#include <string.h>

static void run_to_phase(yard *scene, int32_t number, cas_link_phase phase) {
    for (float end = scene->time + 30.0f; scene->states[number].link_phase != (int32_t)phase && scene->time < end;) {
        yard_step(scene, FRAME);
    }
    assert_int_equal(scene->states[number].link_phase, phase);
}

// After a call that moves agents.
static void read_states(yard *scene) {
    assert_ok(cas_crowd_get_states(scene->crowd, scene->ids, scene->count, scene->states, sizeof *scene->states));
}

static void expect_event(const yard *scene, cas_agent_event_kind kind, cas_link_id link) {
    cas_agent_event events[16];
    int32_t count;
    int32_t found = 0;
    assert_ok(cas_crowd_get_events(scene->crowd, events, sizeof *events, COUNT_OF(events), &count));
    for (const cas_agent_event *event = events; event < events + count; event++) {
        found += event->kind == (int32_t)kind;
        assert_true(same_link(event->link, event->kind == (int32_t)kind ? link : (cas_link_id){0, 0}));
    }
    assert_int_equal(found, 1);
}

static uint64_t paths_planned(const yard *scene) {
    return nav_state(cas_crowd_get_nav(scene->crowd)).paths_planned;
}

// The first agent is a second into a door that takes four, and a second one queues behind it.
static yard *begin_crossing(cas_link_id *link) {
    yard *scene = two_rooms(10.0f);
    cas_link_def door = link_between(at(-2, 0), at(2, 0), CAS_LINK_DOOR, 0);
    door.duration = 4.0f;
    *link = add_link(scene->world, door);
    cas_agent_def def = vehicle_def(CAS_VEHICLE_WALKER);
    yard_send(scene, &def, at(-5, 0), at(7, 2));
    yard_send(scene, &def, at(-7, 0), at(7, -2));
    run_to_phase(scene, 0, CAS_LINK_PHASE_CROSSING);
    yard_run(scene, 1.0f);
    assert_int_equal(scene->states[1].link_phase, CAS_LINK_PHASE_QUEUING);
    return scene;
}

static void expect_arrivals(yard *scene, int32_t count) {
    assert_int_equal(yard_run_to_arrival(scene, 30.0f), count);
    assert_clean(scene);
    yard_destroy(scene);
}

TEST(an_agent_reports_the_link_ahead_its_events_and_what_is_left) {
    yard *scene = two_rooms(10.0f);
    cas_link_id link = add_door(scene->world, at(-1.5f, 0), at(1.5f, 0), 0);
    cas_agent_def def = vehicle_def(CAS_VEHICLE_WALKER);
    const cas_agent_state *state = &scene->states[yard_send(scene, &def, at(-8, 0), at(8, 0))];
    yard_step(scene, FRAME);
    assert_int_equal(state->link_phase, CAS_LINK_PHASE_AHEAD);
    assert_true(same_link(state->link, link));
    assert_near(distance_between(state->link_exit, at(1.5f, 0)), 0.0f, 1e-3f);
    run_to_phase(scene, 0, CAS_LINK_PHASE_CROSSING);
    expect_event(scene, CAS_AGENT_EVENT_LINK_BEGUN, link);
    yard_run(scene, 1.0f);
    assert_near(speed_of(state), def.max_speed, 0.01f);
    assert_near(state->distance_left, 8.0f - state->position.x, 0.01f);
    cas_path path;
    cas_vec3 corners[3];
    assert_ok(cas_agent_get_path(scene->crowd, scene->ids[0], &path, corners, COUNT_OF(corners)));
    assert_int_equal(path.corner_count, 3);
    assert_near(path.length, state->distance_left, 0.01f);
    assert_near(corners[0].x + corners[1].x + corners[2].x, state->position.x + 9.5f, 0.01f);
    run_to_phase(scene, 0, CAS_LINK_PHASE_NONE);
    assert_near(distance_between(state->position, at(1.5f, 0)), 0.0f, 1e-3f);
    assert_int_equal(scene->events[CAS_AGENT_EVENT_LINK_ENDED], 1);
    assert_int_equal(yard_run_to_arrival(scene, 30.0f), 1);
    assert_at_most(scene->time, 16.0f / def.max_speed + 1.0f);
    yard_destroy(scene);
}

TEST(each_kind_has_its_curve_in_both_directions) {
    // Where the agent is after a quarter of the way from the lower end, which is 4 m from the upper one.
    static const cas_vec3 quarters[] = {[CAS_LINK_DOOR] = {-1.0f, 0.75f, 0},
                                        [CAS_LINK_JUMP] = {-1.0f, 2.29f, 0},
                                        [CAS_LINK_DROP] = {-1.0f, 1.31f, 0},
                                        [CAS_LINK_LADDER] = {-2.0f, 1.75f, 0},
                                        [CAS_LINK_LIFT] = {-0.25f, 0.0f, 0}};
    for (int32_t i = 0; i < 2 * COUNT_OF(quarters); i++) {
        bool up = i % 2 == 0;
        yard *scene = yard_create(NULL, NULL);
        add_terrace(scene->world, 6.0f);
        cas_link_def link = link_between(at(-2, 0), upstairs(2, 0), (cas_link_kind)(i / 2), 0);
        link.duration = 2.0f;
        add_link(scene->world, link);
        cas_agent_def def = climber();
        yard_send(scene, &def, up ? link.start : link.end, up ? upstairs(4, 0) : at(-4, 0));
        run_to_phase(scene, 0, CAS_LINK_PHASE_CROSSING);
        yard_run(scene, (up ? 0.5f : 1.5f) - FRAME);
        assert_near(scene->states[0].position.x, quarters[i / 2].x, 0.02f);
        assert_near(scene->states[0].position.y, quarters[i / 2].y, 0.02f);
        expect_arrivals(scene, 1);
    }
}

TEST(the_game_takes_an_agent_across_and_says_when_it_is_over) {
    yard *scene = two_rooms(10.0f);
    add_door(scene->world, at(-2, 0), at(2, 0), CAS_LINK_HOST_MOVES);
    cas_agent_def def = vehicle_def(CAS_VEHICLE_WALKER);
    yard_send(scene, &def, at(-5, 0), at(7, 0));
    yard_send(scene, &def, at(5, 1), at(2, 0));
    assert_int_equal(cas_agent_finish_link(scene->crowd, scene->ids[0]), CAS_ERROR_MISMATCH);
    assert_int_equal(cas_agent_finish_link(NULL, scene->ids[0]), CAS_ERROR_NULL);
    assert_int_equal(cas_agent_finish_link(scene->crowd, (cas_agent_id){9, 1}), CAS_ERROR_ID);
    run_to_phase(scene, 0, CAS_LINK_PHASE_CROSSING);
    yard_run(scene, 5.0f);
    assert_near(scene->states[0].position.x, -2.0f, 0.25f);
    assert_ok(cas_crowd_set_poses(scene->crowd, scene->ids, &(cas_pose){{0.5f, 1.0f, 0.0f}, at(1, 0)}, 1));
    yard_run(scene, 5.0f);
    assert_int_equal(scene->states[0].link_phase, CAS_LINK_PHASE_CROSSING);
    assert_near(scene->states[0].position.y, 1.0f, 0.0f);
    assert_ok(cas_agent_finish_link(scene->crowd, scene->ids[0]));
    read_states(scene);
    assert_near(distance_between(scene->states[0].position, at(2, 0)) + scene->states[0].position.y, 0.0f, 1e-3f);
    assert_ok(cas_crowd_step(scene->crowd, 0.0f));
    yard_step(scene, FRAME);
    assert_int_equal(scene->events[CAS_AGENT_EVENT_LINK_ENDED], 1);
    expect_arrivals(scene, 2);
}

TEST(an_agent_that_the_game_moves_waits_for_it_on_any_link) {
    yard *scene = two_rooms(10.0f);
    add_door(scene->world, at(-2, 0), at(2, 0), 0);
    cas_agent_def def = vehicle_def(CAS_VEHICLE_WALKER);
    def.flags = CAS_AGENT_HOST_MOVES;
    def.margin = 0.1f;
    const cas_agent_state *state = &scene->states[yard_send(scene, &def, at(-6, 2), at(6, 2))];
    for (float on_link = 0.0f; scene->arrived_at[0] == 0.0f && scene->time < 30.0f;) {
        cas_pose pose = {
            at(state->position.x + FRAME * state->velocity.x, state->position.z + FRAME * state->velocity.z),
            state->forward};
        assert_ok(cas_crowd_set_poses(scene->crowd, scene->ids, &pose, 1));
        on_link = state->link_phase == CAS_LINK_PHASE_CROSSING ? on_link + FRAME : 0.0f;
        if (on_link > 8.0f) {
            assert_ok(cas_agent_finish_link(scene->crowd, scene->ids[0]));
        }
        yard_step(scene, FRAME);
    }
    assert_near(scene->arrived_at[0], 15.0f, 2.0f);
    yard_destroy(scene);
}

TEST(a_link_that_goes_lets_its_agent_across_and_blocks_the_next_until_it_is_back) {
    for (int32_t removed = 0; removed < 2; removed++) {
        cas_link_id link;
        yard *scene = begin_crossing(&link);
        set_link_flags(scene->world, link, CAS_LINK_OFF);
        if (removed) {
            assert_ok(cas_link_remove(scene->world, link));
        }
        assert_int_equal(yard_run_to_arrival(scene, 12.0f), 1);
        assert_int_equal(scene->states[1].activity, CAS_ACTIVITY_BLOCKED);
        assert_int_equal(scene->states[1].link_phase, CAS_LINK_PHASE_NONE);
        if (removed) {
            add_door(scene->world, at(-8, 8), at(8, 8), CAS_LINK_ONE_WAY);
        } else {
            set_link_flags(scene->world, link, 0);
        }
        yard_run(scene, 0.3f);
        assert_int_equal(scene->states[1].path_status, CAS_PATH_COMPLETE);
        expect_arrivals(scene, 2);
    }
}

TEST(a_link_that_moves_is_followed) {
    cas_link_id link;
    yard *scene = begin_crossing(&link);
    cas_link_def moved = link_between(at(-2, 7), at(2, 7), CAS_LINK_DOOR, 0);
    assert_ok(cas_link_set_def(scene->world, link, &moved, NULL));
    run_to_phase(scene, 1, CAS_LINK_PHASE_CROSSING);
    assert_near(scene->states[1].position.z, 7.0f, 0.25f);
    expect_arrivals(scene, 2);
}

TEST(only_those_whose_way_has_changed_plan_again) {
    yard *scene = two_rooms(40.0f);
    cas_link_id near = add_door(scene->world, at(-1, 0), at(1, 0), 0);
    add_door(scene->world, at(-1, 12), at(1, 12), 0);
    cas_agent_def def = vehicle_def(CAS_VEHICLE_WALKER);
    yard_send(scene, &def, at(-30, 0), at(30, 0));
    yard_send(scene, &def, at(-30, 12), at(30, 12));
    yard_run(scene, 1.0f);
    uint64_t before = paths_planned(scene);
    add_door(scene->world, at(-1, -30), at(1, -30), 0);
    set_link_flags(scene->world, near, CAS_LINK_HOST_MOVES);
    yard_run(scene, 1.0f);
    assert_int_equal(paths_planned(scene), before);
    set_link_flags(scene->world, near, CAS_LINK_OFF);
    yard_run(scene, 1.0f);
    assert_int_equal(paths_planned(scene), before + 1);
    assert_true(same_link(scene->states[0].link, scene->states[1].link));
    yard_destroy(scene);
}

TEST(a_new_short_cut_is_taken_by_those_whose_mask_allows_it) {
    yard *scene = yard_create(NULL, NULL);
    yard_add_box(scene, -0.1f, -30.0f, 0.1f, 30.0f);
    cas_agent_def def = vehicle_def(CAS_VEHICLE_WALKER);
    yard_send(scene, &def, at(-8, 1), at(8, 1));
    def.link_mask = 2;
    yard_send(scene, &def, at(-8, -1), at(8, -1));
    yard_run(scene, 1.0f);
    add_door(scene->world, at(-1, 0), at(1, 0), 0);
    assert_int_equal(yard_run_to_arrival(scene, 14.0f), 1);
    assert_int_equal(scene->states[1].link_phase, CAS_LINK_PHASE_NONE);
    def.link_mask = 3;
    assert_ok(cas_agent_set_def(scene->crowd, scene->ids[1], &def, NULL));
    yard_step(scene, FRAME);
    assert_int_equal(scene->states[1].link_phase, CAS_LINK_PHASE_AHEAD);
    yard_destroy(scene);
}

TEST(removing_or_teleporting_an_agent_frees_the_link) {
    cas_link_id link;
    yard *scene = begin_crossing(&link);
    assert_ok(cas_agent_teleport(scene->crowd, scene->ids[0], (cas_pose){at(7, 6), at(1, 0)}));
    read_states(scene);
    yard_step(scene, FRAME);
    assert_int_equal(scene->events[CAS_AGENT_EVENT_LINK_ENDED], 1);
    expect_arrivals(scene, 2);

    scene = begin_crossing(&link);
    assert_ok(cas_agent_remove(scene->crowd, scene->ids[0]));
    for (int32_t step = 0; step < 120; step++) {
        assert_ok(cas_crowd_step(scene->crowd, FRAME));
    }
    assert_ok(cas_agent_get_state(scene->crowd, scene->ids[1], scene->states, sizeof *scene->states));
    assert_int_equal(scene->states[0].link_phase, CAS_LINK_PHASE_CROSSING);
    yard_destroy(scene);
}

TEST(a_paused_agent_stays_where_it_is_on_the_link) {
    cas_link_id link;
    yard *scene = begin_crossing(&link);
    cas_agent_def paused = scene->defs[0];
    paused.flags = CAS_AGENT_PAUSED;
    assert_ok(cas_agent_set_def(scene->crowd, scene->ids[0], &paused, NULL));
    cas_vec3 before = scene->states[0].position;
    yard_run(scene, 20.0f);
    assert_near(distance_between(scene->states[0].position, before) + speed_of(scene->states), 0.0f, 0.0f);
    assert_int_equal(scene->states[0].cause, CAS_CAUSE_ORDER);
    assert_int_equal(scene->events[CAS_AGENT_EVENT_LINK_BEGUN], 1);
    assert_ok(cas_agent_set_def(scene->crowd, scene->ids[0], &scene->defs[0], NULL));
    expect_arrivals(scene, 2);
}

TEST(a_new_goal_takes_effect_at_the_far_end) {
    cas_link_id link;
    yard *scene = begin_crossing(&link);
    assert_ok(cas_agent_set_goal(scene->crowd, scene->ids[0], cas_goal_arrive(at(-0.8f, 0))));
    assert_int_equal(yard_run_to_arrival(scene, 30.0f), 2);
    assert_int_equal(scene->events[CAS_AGENT_EVENT_LINK_ENDED], 3);
    assert_at_most(scene->states[0].position.x, 0.0f);
    yard_destroy(scene);

    scene = begin_crossing(&link);
    assert_ok(cas_agent_set_goal(scene->crowd, scene->ids[0], cas_goal_hold()));
    assert_int_equal(yard_run_to_arrival(scene, 25.0f), 1);
    assert_int_equal(scene->states[0].activity, CAS_ACTIVITY_IDLE);
    assert_at_most(distance_between(scene->states[0].position, at(2, 0)), 1.5f);
    assert_clean(scene);
    yard_destroy(scene);
}

TEST(a_shift_takes_links_and_crossings_along) {
    cas_link_id link;
    yard *scene = begin_crossing(&link);
    assert_ok(cas_world_shift(scene->world, at(500, 0)));
    assert_ok(cas_crowd_shift(scene->crowd, at(500, 0)));
    read_states(scene);
    assert_near(scene->states[0].link_exit.x, 502.0f, 1e-3f);
    assert_int_equal(yard_run_to_arrival(scene, 20.0f), 2);
    assert_near(scene->states[1].position.x, 507.0f, 0.5f);
    yard_destroy(scene);
}

TEST(pursuers_follow_a_quarry_up_a_ladder_and_down_a_drop) {
    yard *scene = yard_create(NULL, NULL);
    add_terrace(scene->world, 12.0f);
    add_link(scene->world, terrace_ladder(5.0f, CAS_LINK_ONE_WAY));
    add_link(scene->world, link_between(upstairs(0.6f, -5), at(-1.5f, -5), CAS_LINK_DROP, CAS_LINK_ONE_WAY));
    cas_agent_def def = climber();
    def.arrive_radius = 2.0f;
    for (int32_t i = 0; i < 3; i++) {
        yard_place(scene, &def, at(-6, (float)i), at(1, 0));
    }
    for (int32_t leg = 0; leg < 2; leg++) {
        cas_vec3 quarry = leg == 0 ? upstairs(6, -4) : at(-6, -4);
        for (int32_t step = 0; step < 600; step++) {
            quarry.z += 0.01f;
            for (int32_t i = 0; i < scene->count; i++) {
                assert_ok(cas_agent_set_goal(scene->crowd, scene->ids[i], cas_goal_pursue(quarry, at(0, 0.2f))));
            }
            yard_step(scene, 0.05f);
        }
        for (int32_t i = 0; i < scene->count; i++) {
            assert_at_most(distance_between(scene->states[i].position, quarry), 3.0f);
            assert_near(scene->states[i].position.y, quarry.y, 0.01f);
        }
    }
    assert_int_equal(scene->events[CAS_AGENT_EVENT_LINK_ENDED], 6);
    assert_clean(scene);
    yard_destroy(scene);
}

typedef struct saved_game {
    uint8_t world[1 << 13];
    uint8_t crowd[1 << 17];
    size_t world_size;
    size_t crowd_size;
} saved_game;

static void save_game(const yard *scene, saved_game *saved) {
    memset(saved, 0, sizeof *saved);
    assert_ok(cas_world_save(scene->world, saved->world, sizeof saved->world, &saved->world_size));
    assert_ok(cas_crowd_save(scene->crowd, saved->crowd, sizeof saved->crowd, &saved->crowd_size));
}

TEST(rollback_is_exact_at_any_moment_of_a_crossing) {
    static saved_game saved[3];
    cas_link_id link;
    yard *scene = begin_crossing(&link);
    cas_area_def mud = patch(3, -3, 5, 1, 3.0f);
    mud.speed_scale = 0.5f;
    add_area(scene->world, mud);
    yard_send(scene, &scene->defs[0], at(6, 0), at(-7, 3));
    yard *copy = yard_create(NULL, NULL);
    for (int32_t round = 0; round < 70; round++) {
        save_game(scene, &saved[0]);
        assert_ok(cas_world_restore(copy->world, saved[0].world, saved[0].world_size, NULL));
        assert_ok(cas_crowd_restore(copy->crowd, saved[0].crowd, saved[0].crowd_size, NULL, 0, NULL));
        for (int32_t i = 1; i <= 2; i++) {
            yard *one = i == 1 ? scene : copy;
            set_link_flags(one->world, link, round % 16 == 15 ? CAS_LINK_OFF : 0);
            for (int32_t step = 0; step < 19; step++) {
                assert_ok(cas_crowd_step(one->crowd, FRAME));
            }
            save_game(one, &saved[i]);
        }
        assert_memory_equal(&saved[1], &saved[2], sizeof *saved);
    }
    read_states(scene);
    assert_true(scene->states[1].position.x > 0.0f && scene->states[2].position.x < 0.0f);
    yard_destroy(copy);
    yard_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_agent_reports_the_link_ahead_its_events_and_what_is_left),
        cmocka_unit_test(each_kind_has_its_curve_in_both_directions),
        cmocka_unit_test(the_game_takes_an_agent_across_and_says_when_it_is_over),
        cmocka_unit_test(an_agent_that_the_game_moves_waits_for_it_on_any_link),
        cmocka_unit_test(a_link_that_goes_lets_its_agent_across_and_blocks_the_next_until_it_is_back),
        cmocka_unit_test(a_link_that_moves_is_followed),
        cmocka_unit_test(only_those_whose_way_has_changed_plan_again),
        cmocka_unit_test(a_new_short_cut_is_taken_by_those_whose_mask_allows_it),
        cmocka_unit_test(removing_or_teleporting_an_agent_frees_the_link),
        cmocka_unit_test(a_paused_agent_stays_where_it_is_on_the_link),
        cmocka_unit_test(a_new_goal_takes_effect_at_the_far_end),
        cmocka_unit_test(a_shift_takes_links_and_crossings_along),
        cmocka_unit_test(pursuers_follow_a_quarry_up_a_ladder_and_down_a_drop),
        cmocka_unit_test(rollback_is_exact_at_any_moment_of_a_crossing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
