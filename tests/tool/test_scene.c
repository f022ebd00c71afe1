// The scene reader.
#include "scenes.h"

#include <locale.h>
#include <stdlib.h>

#define QUARTER_TURN 1.5707963267948966

// Its name is "Café", in Latin-1.
#define FULL_SCENE                                                                                      \
    "{`version`: 1.0, `name`: `Caf\xe9`, `step`: 0.1, `time_limit`: 0.3,\r\n"                           \
    " `agents`: [{`route`: [[1, 2], [3, 4.5]], `heading`: 90, `position`: [-1, 0.25], `priority`: 2.0," \
    "             `vehicle`: {`radius`: 0.75}},\r\n"                                                    \
    "            {`position`: [5, 5], `route`: [[6, 6]], `arrive_radius`: 2, `par`: 1.5}],\r\n"         \
    " `vehicle`: {`radius`: 0.5, `max_speed`: 4, `max_turn_rate`: 90},\r\n"                             \
    " `movers`: [{`radius`: 1, `path`: [[-1, 0, 8], [2, 3, 8]]}],\r\n"                                  \
    " `obstacles`: [{`shape`: `circle`, `center`: [7, 8], `radius`: 0.125},"                            \
    "               {`size`: [2, 3], `angle`: -90, `center`: [0, 9], `shape`: `box`},"                  \
    "               {`shape`: `wall`, `from`: [1, 1], `to`: [2, 1e1], `radius`: 0}]}\r\n"

static tool_scene scene;
static tool_problem problem;

static void assert_full_scene_and_free_it(void) {
    assert_string_equal(scene.name, "Caf\xc3\xa9");
    assert_int_equal(scene.step_count, 3);
    assert_int_equal(scene.character_count, 2);
    const scene_character *first = &scene.characters[0];
    assert_true(first->position.y == 0.25 && first->route_count == 2 && first->route[1].y == 4.5);
    assert_true(first->vehicle.radius == 0.75 && first->arrive_radius == 0.75 && first->vehicle.max_speed == 4);
    assert_int_equal(first->priority, 2);
    assert_near(first->heading, QUARTER_TURN, 1e-12);
    assert_near(first->vehicle.max_turn_rate, QUARTER_TURN, 1e-12);
    const scene_character *second = &scene.characters[1];
    assert_true(second->vehicle.radius == 0.5 && second->arrive_radius == 2 && second->par == 1.5);
    assert_true(scene.moving_count == 1 && scene.moving_obstacles[0].keys[0].time == -1 &&
                scene.moving_obstacles[0].keys[1].point.x == 3);
    assert_int_equal(scene.obstacle_count, 3);
    assert_true(scene.obstacles[0].shape == SCENE_CIRCLE && scene.obstacles[0].radius == 0.125);
    assert_true(scene.obstacles[1].shape == SCENE_BOX && scene.obstacles[1].size.y == 3);
    assert_near(scene.obstacles[1].angle, -QUARTER_TURN, 1e-12);
    assert_true(scene.obstacles[2].shape == SCENE_WALL && scene.obstacles[2].to.y == 10);
    scene_free(&scene);
}

TEST(every_key_is_read_in_any_order) {
    assert_true(parse_scene(FULL_SCENE, &scene, &problem));
    assert_full_scene_and_free_it();
}

TEST(utf16_is_read_in_both_byte_orders_with_or_without_a_mark) {
    char text[TEXT_SIZE];
    size_t size = put_quotes(FULL_SCENE, text);
    for (size_t form = 0; form < 4; form++) {
        size_t big = form % 2;
        size_t skipped = form / 2 * 2;
        uint8_t bytes[2 * TEXT_SIZE] = {big ? 0xfe : 0xff, big ? 0xff : 0xfe};
        for (size_t i = 0; i < size; i++) {
            bytes[2 + 2 * i + big] = (uint8_t)text[i];
        }
        assert_true(scene_parse("s.json", bytes + skipped, 2 + 2 * size - skipped, &scene, &problem));
        assert_full_scene_and_free_it();
    }
}

TEST(a_locale_with_decimal_commas_changes_nothing) {
    if (!setlocale(LC_ALL, "de_DE")) {
        skip();
    }
    bool ok = parse_scene(FULL_SCENE, &scene, &problem);
    (void)setlocale(LC_ALL, "C");
    assert_true(ok);
    assert_full_scene_and_free_it();
}

TEST(what_is_left_out_has_its_default) {
    assert_true(parse_scene("\xef\xbb\xbf{" AGENTS "}", &scene, &problem));
    assert_true(scene.step == 0.02 && scene.step_count == 3000 && !scene.name && !scene_has_track(&scene));
    const scene_character *agent = scene.characters;
    assert_true(agent->heading == 0 && agent->vehicle.radius == 0.4 && agent->vehicle.max_reverse == 0);
    scene_free(&scene);
}

TEST(lanes_are_centred_on_zero_with_the_first_on_the_left) {
    assert_true(parse_scene("{" TRACK ", `runners`: [{`lane`: 0}, {`lane`: 2.0, `start`: -3}]}", &scene, &problem));
    assert_true(scene.characters[0].position.x == -2 && scene.characters[0].position.y == 0);
    assert_true(scene.characters[1].position.x == 2 && scene.characters[1].position.y == -3);
    assert_true(scene.characters[1].skill == 1 && scene.characters[1].vehicle.max_speed == 10);
    scene_free(&scene);
}

TEST(control_characters_in_names_become_spaces) {
    assert_true(parse_scene("{`name`: `a\\nb\\u001bc`, " AGENTS "}", &scene, &problem));
    assert_string_equal(scene.name, "a b c");
    scene_free(&scene);
}

static void assert_all_refused(const char *const cases[][2], int32_t count) {
    for (int32_t i = 0; i < count; i++) {
        if (parse_scene(cases[i][0], &scene, &problem)) {
            fail_msg("accepted %s", cases[i][0]);
        }
        assert_refusal(&problem, cases[i][1]);
    }
}

TEST(a_mistyped_key_is_named_with_the_right_one) {
    static const char *const cases[][2] = {
        {"{`obstacels`: [], " AGENTS "}", "s.json: unknown key `obstacels`; did you mean `obstacles`?"},
        {"{`Agents`: []}", "did you mean `agents`?"},
        {"{`vehicle`: {`maxSpeed`: 1}, " AGENTS "}", "vehicle: unknown key `maxSpeed`; did you mean `max_speed`?"},
        {"{`obstacles`: [{`shape`: `circle`, `centre`: [0, 0]}], " AGENTS "}",
         "obstacles[0]: unknown key `centre`; did you mean `center`?"},
        {"{`obstacles`: [{`shape`: `box`, `radius`: 1}], " AGENTS "}", "expected `shape`, `size`, `center` or `angle`"},
        {"{`obstacles`: [{`shape`: `cirle`}], " AGENTS "}",
         "obstacles[0].shape: cannot be `cirle`; did you mean `circle`?"},
        {"{`movers`: [{`radius`: 1, `paht`: []}], " AGENTS "}", "did you mean `path`?"},
        {"{`agents`: [{`pos`: [0, 0]}]}", "agents[0]: unknown key `pos`; did you mean `position`?"},
        {"{`track`: {`lanewidth`: 1}, `runners`: []}", "did you mean `lane_width`?"},
        {"{" TRACK ", `runners`: [{`lane`: 0, `vehicle`: {`radus`: 1}}]}", "runners[0].vehicle: unknown key `radus`"},
    };
    assert_all_refused(cases, COUNT_OF(cases));
}

TEST(broken_json_is_refused_with_its_line) {
    static const char *const cases[][2] = {
        {"", "s.json: the file is empty"},
        {"[]", "s.json: must be an object in { }, not a list"},
        {"{\r\n\r\n// A note\n}", "line 3, column 1: not valid JSON"},
        {"{\n// A note\n}", "JSON has no comments"},
        {"{'step': 1}", "straight double quotes"},
        {"{\xe2\x80\x9cstep\xe2\x80\x9d: 1}", "straight double quotes"},
        {"{`step`: 1,}", "a comma"},
        {"{`agents`: [1,]}", "a comma too many"},
        {"{`agents`: [", "cut short"},
        {"{`step`: 1, `step`: 2}", "duplicate object key"},
        {"{`step`: 1e999}", "overflow"},
        {"{`step`: NaN}", "NaN"},
    };
    assert_all_refused(cases, COUNT_OF(cases));
}

TEST(a_value_that_makes_no_sense_is_refused_with_its_place) {
    static const char *const cases[][2] = {
        {"{`mesh`: `m.obj`, " AGENTS "}", "mesh: a scene with a mesh needs `version`: 2"},
        {"{`version`: 2, " AGENTS "}", "a scene of version 2 has a `mesh` and `agents`"},
        {"{`version`: 2, `mesh`: `m.obj`, " AGENTS "}", "agents[0].route[0]: must be [x, y, z], not a list of 2"},
        {"{`version`: 2, `mesh`: `m.obj`, `vehicle`: {`max_slope`: 90}, " AGENTS "}", "must be from 0 to 68, not 90"},
        {"{`links`: [{`from`: [0, 0]}], " AGENTS "}", "links[0]: the key `to` is missing"},
        {"{`links`: [{`from`: [0, 0], `to`: [1, 1], `kind`: `lader`}], " AGENTS "}", "did you mean `ladder`?"},
        {"{`links`: [{`from`: [0, 0], `to`: [1, 1], `one_way`: 1}], " AGENTS "}", "must be true or false"},
        {"{`links`: [{`from`: [0, 0], `to`: [1, 1], `layers`: -1}], " AGENTS "}", "must be from 0 to 4294967295"},
        {"{`areas`: [{`shape`: `circle`, `center`: [0, 0], `radius`: 1, `top`: 1}], " AGENTS "}", "only a box on a"},
        {"{`obstacles`: [{`shape`: `circle`, `cost`: 2}], " AGENTS "}", "unknown key `cost`"},
        {"{`areas`: [], " TRACK ", `runners`: [{`lane`: 0}]}", "areas: these are for agents"},
        {"{`version`: 3, `portals`: []}", "version: this release reads scenes of versions 1 and 2, not 3"},
        {"{}", "either `agents`, or else both `track` and `runners`"},
        {"{" TRACK ", " AGENTS "}", "either `agents`"},
        {"{`runners`: []}", "either `agents`"},
        {"{`agents`: []}", "agents: must have at least 1 item"},
        {"{`agents`: {}}", "agents: must be a list in [ ], not an object"},
        {"{`agents`: [{`position`: [0, 0]}]}", "agents[0]: the key `route` is missing"},
        {"{`agents`: [{`position`: [0, 0], `route`: [1, 2]}]}", "agents[0].route[0]: must be [x, y], not a number"},
        {"{`agents`: [{`position`: [0,5, 1], `route`: [[1, 2]]}]}", "position: must be [x, y], not a list of 3"},
        {"{`agents`: [{`position`: [0, 2e7], `route`: [[1, 2]]}]}", "position[1]: must be from -10000000 to 10000000"},
        {"{`step`: `0,02`, " AGENTS "}", "step: must be a number, not text in quotes"},
        {"{`step`: 0, " AGENTS "}", "step: must be from 0.0001 to 10, not 0"},
        {"{`step`: null, " AGENTS "}", "step: must be a number, not null"},
        {"{`time_limit`: 1e6, " AGENTS "}", "time_limit: that is 50000000 steps of 0.02 s, and the limit is 10000000"},
        {"{`name`: 3, " AGENTS "}", "name: must be text in quotes"},
        {"{`vehicle`: {`radius`: -1}, " AGENTS "}", "vehicle.radius: must be from 0.001"},
        {"{`obstacles`: [{`shape`: `box`, `center`: [0, 5], `size`: [1, -1]}], " AGENTS "}", "obstacles[0].size[1]"},
        {"{`movers`: [{`radius`: 1, `path`: [[2, 0, 0], [1, 0, 0]]}], " AGENTS "}", "movers[0].path[1]: its time, 1,"},
        {"{`movers`: [{`radius`: 1, `path`: [[0, 0, 0], [1e-9, 9, 0]]}], " AGENTS "}", "faster than the limit"},
        {"{" TRACK ", `runners`: [{`lane`: 3}]}", "runners[0].lane: there is no lane 3; the track's lanes are 0 to 2"},
        {"{" TRACK ", `runners`: [{`lane`: -1}]}", "there is no lane -1"},
        {"{" TRACK ", `runners`: [{`lane`: 0.5}]}", "must be a whole number, not 0.5"},
        {"{" TRACK ", `runners`: [{`lane`: 0, `vehicle`: {`radius`: 1.5}}]}", "wider than a lane"},
    };
    assert_all_refused(cases, COUNT_OF(cases));
}

TEST(deep_nesting_is_refused) {
    char text[100000];
    memset(text, '[', sizeof text);
    assert_false(scene_parse("s.json", text, sizeof text, &scene, &problem));
    assert_refusal(&problem, "depth");
}

TEST(a_scene_that_is_cut_at_any_byte_is_refused) {
    char text[TEXT_SIZE];
    size_t size = put_quotes(FULL_SCENE, text) - strlen("\r\n");
    for (size_t cut = 0; cut < size; cut++) {
        assert_false(scene_parse("s.json", text, cut, &scene, &problem));
        assert_refusal(&problem, "s.json: ");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_key_is_read_in_any_order),
        cmocka_unit_test(utf16_is_read_in_both_byte_orders_with_or_without_a_mark),
        cmocka_unit_test(a_locale_with_decimal_commas_changes_nothing),
        cmocka_unit_test(what_is_left_out_has_its_default),
        cmocka_unit_test(lanes_are_centred_on_zero_with_the_first_on_the_left),
        cmocka_unit_test(control_characters_in_names_become_spaces),
        cmocka_unit_test(a_mistyped_key_is_named_with_the_right_one),
        cmocka_unit_test(broken_json_is_refused_with_its_line),
        cmocka_unit_test(a_value_that_makes_no_sense_is_refused_with_its_place),
        cmocka_unit_test(deep_nesting_is_refused),
        cmocka_unit_test(a_scene_that_is_cut_at_any_byte_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
