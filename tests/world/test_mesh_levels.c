// Runners and agents in levels that are meshes. Contact is judged from the numbers that each level was made of.
#include "world/sheets.h"

enum { GROUP = 24 };

#define STEP (1.0f / 30.0f)

// The road is level, climbs 12 m between 40 m and 120 m, and is level again.
static float road_height(float z) {
    return 0.15f * clampf(z - 40, 0, 80);
}

// Every 25 m, two lanes of the three are shut.
static cas_vec3 barrier_middle(int32_t number) {
    int32_t row = 1 + number / 2;
    return vec(3.0f * (float)((row + number % 2) % 3 - 1), 0, 25.0f * (float)row);
}

enum { BARRIERS = 12 };

static cas_mesh *make_road(const cas_vec3 *line, float cell) {
    for (int32_t i = 0; i < 3; i++) {
        cas_vec3 along = v3_sub(line[i + 1], line[i]);
        add_sheet(v3_add(line[i], vec(-5, 0, 0)), vec(10, 0, 0), along, 8 * cell);
        add_sheet(v3_add(line[i], vec(-5, 0, 0)), vec(0, 3, 0), along, 4 * cell);
        add_sheet(v3_add(line[i], vec(5, 0, 0)), vec(0, 3, 0), along, 4 * cell);
    }
    for (int32_t i = 0; i < BARRIERS; i++) {
        cas_vec3 middle = barrier_middle(i);
        add_block(v3_add(middle, vec(-1.2f, road_height(middle.z) - 0.2f, -0.5f)), vec(2.4f, 1.7f, 1), cell);
    }
    return finish_mesh();
}

// Returns the steps that the slowest of three runners takes.
static int32_t race_on_road(float cell) {
    const cas_vec3 line[] = {{0, 0, 0}, {0, 0, 40}, {0, 12, 120}, {0, 12, 220}};
    cas_mesh *mesh = make_road(line, cell);
    cas_world *world = make_world(NULL, 0);
    place(world, mesh, cas_transform_at(vec(0, 0, 0)));
    cas_track_def def;
    cas_track *track;
    cas_runner_id ids[3];
    assert_ok(cas_track_def_init(&def, sizeof def));
    def.points = line;
    def.point_count = COUNT_OF(line);
    assert_ok(cas_track_create(world, &def, &track, NULL));
    for (int32_t lane = 0; lane < 3; lane++) {
        assert_ok(cas_runner_add(track, NULL, lane, 0, &ids[lane], NULL));
    }
    int32_t steps = 0;
    for (float last = 0; last < 170 && steps < 2000; steps++) {
        cas_runner_state states[3];
        assert_ok(cas_track_step(track, STEP));
        assert_ok(cas_track_get_states(track, ids, 3, states, sizeof *states));
        last = minf(states[0].position.z, minf(states[1].position.z, states[2].position.z));
        for (int32_t i = 0; i < 3 * BARRIERS; i++) {
            cas_vec3 offset = v3_sub(states[i % 3].position, barrier_middle(i / 3));
            assert_at_least(distance_to_box(offset, vec(1.2f, 99, 0.5f)), 0.5);
        }
    }
    cas_track_destroy(track);
    cas_world_destroy(world);
    cas_mesh_destroy(mesh);
    return steps;
}

// At their top speed it is 17 s.
TEST(runners_climb_a_road_between_walls_and_pass_its_barriers) {
    assert_at_most((float)race_on_road(100) * STEP, 21);
    assert_at_most((float)race_on_road(0.1f) * STEP, 21);
}

typedef struct party {
    cas_crowd *crowd;
    cas_agent_id ids[GROUP];
    cas_agent_state states[GROUP];
    int32_t count;
} party;

static party make_party(const cas_world *world) {
    party made = {0};
    assert_ok(cas_crowd_create(world, NULL, &made.crowd, NULL));
    return made;
}

static void send(party *group, cas_vec3 start, cas_vec3 goal) {
    cas_agent_def def;
    assert_ok(cas_agent_def_init(&def, sizeof def));
    def.max_speed = 3;
    assert_ok(cas_agent_add(group->crowd, &def, (cas_pose){start, {1, 0, 0}}, &group->ids[group->count], NULL));
    assert_ok(cas_agent_set_goal(group->crowd, group->ids[group->count++], cas_goal_arrive(goal)));
}

// Returns how many are at the end of their way, or all but.
static int32_t step_party(party *group) {
    assert_ok(cas_crowd_step(group->crowd, STEP));
    assert_ok(cas_crowd_get_states(group->crowd, group->ids, group->count, group->states, sizeof *group->states));
    int32_t arrived = 0;
    for (int32_t i = 0; i < group->count; i++) {
        const cas_agent_state *state = &group->states[i];
        arrived += state->activity == CAS_ACTIVITY_ARRIVED ||
                   (state->path_status == CAS_PATH_COMPLETE && state->distance_left < 3);
    }
    return arrived;
}

static cas_vec3 place_in_ranks(int32_t number) {
    int32_t rank = number / 6;
    return vec(1.5f * (float)rank, 0, 1.5f * (float)(number % 6));
}

// Two walls across a hall, with their doors at opposite ends. It is turned, so that no wall is along an axis.
static void cross_hall(float cell) {
    const cas_shape walls[] = {cas_shape_aabb(vec(10, 0, -1), vec(10.3f, 2.5f, 9)),
                               cas_shape_aabb(vec(16, 0, 2), vec(16.3f, 2.5f, 12))};
    add_sheet(vec(-2, 0, -1), vec(30, 0, 0), vec(0, 0, 13), 5 * cell);
    add_block(vec(-2, 0, -1), vec(30, 2.5f, 13), 5 * cell);
    add_block(walls[0].a, v3_sub(walls[0].b, walls[0].a), cell);
    add_block(walls[1].a, v3_sub(walls[1].b, walls[1].a), cell);
    cas_mesh *mesh = finish_mesh();
    cas_world *world = make_world(NULL, 0);
    cas_transform turned = {{0, 0, 0}, {0, 0.3f, 0, 1}, {1, 1, 1}};
    place(world, mesh, turned);
    party group = make_party(world);
    for (int32_t i = 0; i < GROUP; i++) {
        send(&group, rotate(turned.rotation, place_in_ranks(i)),
             rotate(turned.rotation, v3_add(place_in_ranks(i), vec(20, 0, 1))));
    }
    for (int32_t steps = 0; step_party(&group) < GROUP; steps++) {
        assert_at_most((float)steps * STEP, 60);
        for (int32_t i = 0; i < GROUP; i++) {
            cas_vec3 at = rotate((cas_quat){0, -0.3f, 0, 1}, v3_add(group.states[i].position, vec(0, 1, 0)));
            assert_at_least(minf(signed_distance(&walls[0], at), signed_distance(&walls[1], at)), 0.399);
            assert_at_most(distance_to_box(v3_sub(at, vec(13, 1, 5.5f)), vec(15, 99, 6.5f)), -0.399);
        }
    }
    for (int32_t i = 0; i < GROUP; i++) {
        assert_at_least(rotate((cas_quat){0, -0.3f, 0, 1}, group.states[i].position).x, 16.3);
    }
    cas_crowd_destroy(group.crowd);
    cas_world_destroy(world);
    cas_mesh_destroy(mesh);
}

TEST(a_group_crosses_a_hall_by_its_doors_however_fine_the_walls) {
    cross_hall(100);
    cross_hall(0.3f);
}

// A 2D level: a cup that opens towards the start, and a star that is wider than a tile.
static const vec2 cup[] = {{6, -6}, {16, -8}, {17, 14}, {5, 13}, {6, 11}, {13, 10}, {12, 3}, {14, -4}, {7, -3}};
static const vec2 star[] = {{50, 34}, {43, 14},  {22, 12}, {38, 0},  {30, -22},
                            {50, -9}, {72, -20}, {63, 1},  {80, 14}, {57, 14}};

static float distance_to_level(cas_vec3 point) {
    return minf(distance_to_outline(cup, COUNT_OF(cup), (vec2){point.x, point.y}),
                distance_to_outline(star, COUNT_OF(star), (vec2){point.x, point.y}));
}

typedef struct flat_level {
    cas_world *world;
    cas_mesh *meshes[2];
    party group;
} flat_level;

static flat_level open_level(void) {
    const int32_t axes = CAS_AXES_Z_UP_RIGHT_HANDED;
    flat_level level = {.world = make_world(NULL, axes),
                        .meshes = {make_polygon(axes, cup, COUNT_OF(cup)), make_polygon(axes, star, COUNT_OF(star))}};
    place(level.world, level.meshes[0], cas_transform_at(vec(0, 0, 0)));
    place(level.world, level.meshes[1], cas_transform_at(vec(0, 0, 0)));
    level.group = make_party(level.world);
    return level;
}

static void close_level(flat_level *level) {
    cas_crowd_destroy(level->group.crowd);
    cas_world_destroy(level->world);
    cas_mesh_destroy(level->meshes[0]);
    cas_mesh_destroy(level->meshes[1]);
}

TEST(a_group_finds_its_way_round_concave_polygons) {
    flat_level level = open_level();
    for (int32_t i = 0; i < GROUP; i++) {
        cas_vec3 start = vec(place_in_ranks(i).x + 5, place_in_ranks(i).z, 0);
        send(&level.group, start, v3_add(start, vec(68, -8, 0)));
    }
    for (int32_t steps = 0; step_party(&level.group) < GROUP; steps++) {
        assert_at_most((float)steps * STEP, 80);
        for (int32_t i = 0; i < GROUP; i++) {
            assert_at_least(distance_to_level(level.group.states[i].position), 0.399);
        }
    }
    for (int32_t i = 0; i < GROUP; i++) {
        assert_at_least(level.group.states[i].position.x, 69);
    }
    close_level(&level);
}

static cas_vec3 point_inside(uint64_t *random) {
    for (;;) {
        cas_vec3 point = vec(random_between(random, 5, 80), random_between(random, -22, 34), 0);
        if (distance_to_level(point) < -0.05f) {
            return point;
        }
    }
}

TEST(no_place_inside_a_polygon_is_offered_or_reached) {
    flat_level level = open_level();
    cas_nav *nav;
    assert_ok(cas_nav_create(level.world, NULL, &nav, NULL));
    uint64_t random = 1;
    for (int32_t trial = 0; trial < 100; trial++) {
        cas_vec3 goal = point_inside(&random);
        cas_vec3 nearest;
        int32_t found;
        cas_path path;
        assert_ok(cas_nav_find_nearest(nav, NULL, goal, 50, &nearest, &found));
        assert_true(found);
        assert_at_least(distance_to_level(nearest), 0.399);
        assert_ok(cas_nav_find_path(nav, NULL, vec(0, 0, 0), goal, &path, NULL, 0));
        assert_int_equal(path.status, CAS_PATH_UNREACHABLE);
        assert_at_least(distance_to_level(path.end), 0.399);
    }
    cas_nav_destroy(nav);
    close_level(&level);
}

// Most also walk out.
TEST(an_agent_that_is_put_inside_a_polygon_says_so) {
    flat_level level = open_level();
    uint64_t random = 2;
    for (int32_t i = 0; i < GROUP; i++) {
        send(&level.group, point_inside(&random), vec(0, 2.0f * (float)i, 0));
    }
    int32_t inside = 0;
    for (int32_t steps = 0; steps < 900; steps++) {
        step_party(&level.group);
        inside = 0;
        for (const cas_agent_state *state = level.group.states; state < level.group.states + GROUP; state++) {
            inside += distance_to_level(state->position) < 0;
            assert_true(distance_to_level(state->position) >= 0 || state->activity == CAS_ACTIVITY_OVERLAPPING);
        }
    }
    assert_at_most(inside, 3);
    close_level(&level);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(runners_climb_a_road_between_walls_and_pass_its_barriers),
        cmocka_unit_test(a_group_crosses_a_hall_by_its_doors_however_fine_the_walls),
        cmocka_unit_test(a_group_finds_its_way_round_concave_polygons),
        cmocka_unit_test(no_place_inside_a_polygon_is_offered_or_reached),
        cmocka_unit_test(an_agent_that_is_put_inside_a_polygon_says_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
