// Finding and shooting agents, against brute force.
#include "base/axes.h"
#include "base/random.h"

#include "yard.h"

#include <stdlib.h>
#include <string.h>

#define HALF_SIDE 25.0f
#define SLACK 2e-3 // In metres. Nearer to a graze than this, either answer is right.

enum { MOST = 400, SEARCH_STEPS = 48 };

typedef struct range {
    cas_world *world;
    cas_crowd *crowd;
    int32_t axes;
    uint64_t random;
    int32_t count;
    cas_agent_id ids[MOST];
    cas_agent_def defs[MOST];
    cas_agent_state states[MOST];
} range;

static cas_vec3 random_vector(uint64_t *random, int32_t axes, float across, float up) {
    vec2 ground = {random_between(random, -across, across), 0.0f};
    ground.y = random_between(random, -across, across);
    return axes_point(axes, ground, random_between(random, -up, up));
}

static cas_pose random_pose(range *scene) {
    return (cas_pose){random_vector(&scene->random, scene->axes, HALF_SIDE, 1.5f),
                      axes_point(scene->axes, (vec2){1, 0}, 0)};
}

static void add_agent(range *scene) {
    cas_agent_def def = vehicle_def((cas_vehicle)(random_below(&scene->random, 20) == 0 ? 3 : 0));
    def.radius = random_between(&scene->random, 0.2f, 0.8f);
    def.height = random_between(&scene->random, 0.5f, 2.5f);
    def.groups = 1u << random_below(&scene->random, 3);
    def.user_data = random_next(&scene->random);
    cas_agent_id id;
    assert_ok(cas_agent_add(scene->crowd, &def, random_pose(scene), &id, NULL));
    assert_ok(cas_agent_set_goal(scene->crowd, id, cas_goal_wander(at(0, 0), HALF_SIDE)));
}

static range open_range(int32_t axes, uint64_t seed, int32_t count) {
    range scene = {.axes = axes, .random = random_stream(seed, 0)};
    cas_world_def def;
    assert_ok(cas_world_def_init(&def, sizeof def));
    def.axes = axes;
    assert_ok(cas_world_create(&def, &scene.world, NULL));
    assert_ok(cas_crowd_create(scene.world, NULL, &scene.crowd, NULL));
    for (int32_t i = 0; i < count; i++) {
        add_agent(&scene);
    }
    return scene;
}

static void close_range(range *scene) {
    cas_crowd_destroy(scene->crowd);
    cas_world_destroy(scene->world);
}

static void read_agents(range *scene) {
    assert_ok(cas_crowd_list_agents(scene->crowd, scene->ids, MOST, &scene->count));
    assert_ok(cas_crowd_get_states(scene->crowd, scene->ids, scene->count, scene->states, sizeof *scene->states));
    for (int32_t i = 0; i < scene->count; i++) {
        assert_ok(cas_agent_get_def(scene->crowd, scene->ids[i], &scene->defs[i], sizeof *scene->defs));
    }
}

// The nearest point of a body, which is the point itself from inside.
static cas_vec3 nearest_in_body(const range *scene, int32_t number, cas_vec3 where) {
    cas_vec3 feet = scene->states[number].position;
    vec2 aside = axes_ground(scene->axes, v3_sub(where, feet));
    aside = v2_scale(aside, scene->defs[number].radius / fmaxf(v2_length(aside), scene->defs[number].radius));
    float up = clampf(axes_height(scene->axes, v3_sub(where, feet)), 0, scene->defs[number].height);
    return v3_add(feet, axes_point(scene->axes, aside, up));
}

static double body_distance(const range *scene, int32_t number, cas_vec3 where) {
    return (double)v3_length(v3_sub(where, nearest_in_body(scene, number, where)));
}

// The least distance from a body to a segment, by ternary search.
static double segment_distance(const range *scene, int32_t number, cas_vec3 start, cas_vec3 span) {
    float low = 0;
    float high = 1;
    for (int32_t step = 0; step < SEARCH_STEPS; step++) {
        float third = (high - low) / 3;
        bool falls = body_distance(scene, number, v3_step(start, span, low + third)) >
                     body_distance(scene, number, v3_step(start, span, high - third));
        low += falls ? third : 0;
        high -= falls ? 0 : third;
    }
    return body_distance(scene, number, v3_step(start, span, low));
}

static cas_vec3 rotated(cas_quat turn, cas_vec3 vector) {
    cas_vec3 axis = {turn.x, turn.y, turn.z};
    return v3_step(vector, v3_cross(axis, v3_step(v3_cross(axis, vector), vector, turn.w)), 2);
}

// By projecting a point on the box and on the body in turn, which converges to their nearest points.
static double box_distance(const range *scene, int32_t number, cas_vec3 center, cas_vec3 half, cas_quat turn) {
    cas_vec3 where = center;
    for (int32_t step = 0; step < 100000 && (step == 0 || body_distance(scene, number, where) > 0); step++) {
        cas_vec3 local =
            rotated((cas_quat){turn.x, turn.y, turn.z, -turn.w}, v3_sub(nearest_in_body(scene, number, where), center));
        local = (cas_vec3){clampf(local.x, -half.x, half.x), clampf(local.y, -half.y, half.y),
                           clampf(local.z, -half.z, half.z)};
        cas_vec3 last = where;
        where = v3_add(center, rotated(turn, local));
        if (v3_length(v3_sub(where, last)) < 1e-7f) {
            break;
        }
    }
    return body_distance(scene, number, where);
}

static double gap_to_shape(const range *scene, int32_t number, const cas_shape *shape) {
    if (v3_length(v3_sub(shape->a, scene->states[number].position)) > 16) {
        return 1;
    }
    if (shape->kind == CAS_SHAPE_BOX) {
        return box_distance(scene, number, shape->a, shape->b, shape->rotation);
    }
    cas_vec3 span = shape->kind == CAS_SHAPE_SPHERE ? at(0, 0) : v3_sub(shape->b, shape->a);
    return shape->kind == CAS_SHAPE_AABB
               ? box_distance(scene, number, v3_step(shape->a, span, 0.5f), v3_scale(span, 0.5f), shape->rotation)
               : segment_distance(scene, number, shape->a, span) - (double)shape->radius;
}

static cas_shape random_shape(const range *scene, uint64_t *random) {
    cas_vec3 center =
        v3_add(scene->states[random_below(random, scene->count)].position, random_vector(random, scene->axes, 3, 3));
    cas_vec3 span = random_vector(random, scene->axes, 4, 3);
    cas_vec3 size = {fabsf(span.x), fabsf(span.y), fabsf(span.z)};
    float radius = random_between(random, 0, 3);
    cas_vec3 axis = random_vector(random, scene->axes, 0.57f, 0.57f);
    const cas_shape shapes[] = {
        cas_shape_sphere(center, radius), cas_shape_capsule(center, v3_add(center, span), 0.3f * radius),
        cas_shape_aabb(center, v3_add(center, size)),
        cas_shape_box(center, size, (cas_quat){axis.x, axis.y, axis.z, sqrtf(1 - v3_dot(axis, axis))})};
    return shapes[random_below(random, COUNT_OF(shapes))];
}

static cas_agent_filter random_filter(const range *scene, uint64_t *random) {
    uint32_t groups = random_below(random, 2) ? 7 : (uint32_t)random_below(random, 8);
    return (cas_agent_filter){groups, 0, scene->ids[random_below(random, scene->count)]};
}

static bool is_seen(const range *scene, int32_t number, const cas_agent_filter *filter) {
    return (filter->groups & scene->defs[number].groups) && filter->ignore.index != scene->ids[number].index;
}

// Returns how many it found.
static int32_t check_overlaps(const range *scene, uint64_t *random) {
    cas_shape shape = random_shape(scene, random);
    cas_agent_filter filter = random_filter(scene, random);
    cas_agent_id found[MOST];
    int32_t count;
    assert_ok(cas_crowd_find_overlaps(scene->crowd, &shape, &filter, found, MOST, &count));
    int32_t next = 0;
    for (int32_t i = 0; i < scene->count; i++) {
        double gap = is_seen(scene, i, &filter) ? gap_to_shape(scene, i, &shape) : 1;
        if (next < count && memcmp(&found[next], &scene->ids[i], sizeof *found) == 0) {
            assert_at_most(gap, SLACK);
            next++;
        } else {
            assert_at_least(gap, 1e-9);
        }
    }
    assert_int_equal(next, count);
    return count;
}

// Returns whether it hit.
static bool check_cast(const range *scene, uint64_t *random) {
    cas_ray ray = {random_vector(random, scene->axes, 1.3f * HALF_SIDE, 3), {0, 0, 0}, INFINITY, 0};
    cas_vec3 target =
        v3_add(scene->states[random_below(random, scene->count)].position, random_vector(random, scene->axes, 1, 2));
    ray.direction = v3_scale(v3_sub(target, ray.origin), 1 / v3_length(v3_sub(target, ray.origin)));
    ray.radius = random_below(random, 2) ? 0 : random_between(random, 0, 1.5f);
    ray.max_distance = random_below(random, 2) ? INFINITY : random_between(random, 0, 50);
    cas_agent_filter filter = random_filter(scene, random);
    cas_agent_hit first;
    assert_ok(cas_crowd_cast(scene->crowd, &ray, &filter, &first));
    float free = fminf(first.hit.distance, 400) - 0.01f;
    bool named = false;
    for (int32_t i = 0; i < scene->count; i++) {
        cas_vec3 to_body = v3_sub(scene->states[i].position, ray.origin);
        if (is_seen(scene, i, &filter) && free > 0 && v3_length(v3_cross(to_body, ray.direction)) < 6) {
            assert_at_least(segment_distance(scene, i, ray.origin, v3_scale(ray.direction, free)),
                            fmax((double)ray.radius - SLACK, 1e-7));
        }
        if (memcmp(&first.agent, &scene->ids[i], sizeof first.agent) == 0) {
            named = is_seen(scene, i, &filter) && first.user_data == scene->defs[i].user_data;
            cas_vec3 center = v3_step(ray.origin, ray.direction, first.hit.distance);
            assert_at_most(body_distance(scene, i, center), (double)ray.radius + SLACK);
            assert_at_most(body_distance(scene, i, first.hit.point), SLACK);
            assert_near(body_distance(scene, i, v3_add(first.hit.point, first.hit.normal)), 1, SLACK);
        }
    }
    assert_int_equal(named, first.hit.kind != CAS_HIT_NONE);
    assert_true(named ? first.hit.distance <= ray.max_distance : first.hit.distance == ray.max_distance);
    return named;
}

static void roll_back(range *scene) {
    size_t size;
    assert_ok(cas_crowd_save(scene->crowd, NULL, 0, &size));
    void *saved = malloc(size);
    assert_ok(cas_crowd_save(scene->crowd, saved, size, &size));
    assert_ok(cas_crowd_step(scene->crowd, 3));
    assert_ok(cas_crowd_restore(scene->crowd, saved, size, NULL, 0, NULL));
    free(saved);
}

// Anything that moves a body.
static void disturb(range *scene) {
    int32_t number = random_below(&scene->random, scene->count);
    cas_agent_id id = scene->ids[number];
    cas_pose pose = random_pose(scene);
    cas_vec3 offset = random_vector(&scene->random, scene->axes, 5, 0);
    switch (random_below(&scene->random, 14)) {
    case 0:
    case 1:
        add_agent(scene);
        break;
    case 2:
        assert_ok(cas_agent_remove(scene->crowd, id));
        break;
    case 3:
        assert_ok(cas_agent_teleport(scene->crowd, id, pose));
        break;
    case 4:
        pose.position = v3_add(scene->states[number].position, offset);
        assert_ok(cas_crowd_set_poses(scene->crowd, &id, &pose, 1));
        break;
    case 5:
        assert_ok(cas_agent_slide(scene->crowd, id, offset, NULL));
        break;
    case 6:
        assert_ok(cas_agent_push(scene->crowd, id, offset, 0.1f));
        break;
    case 7:
        scene->defs[number].radius = 3;
        assert_ok(cas_agent_set_def(scene->crowd, id, &scene->defs[number], NULL));
        break;
    case 8:
        assert_ok(cas_crowd_shift(scene->crowd, offset));
        break;
    case 9:
        roll_back(scene);
        break;
    default:
        assert_ok(cas_crowd_step(scene->crowd, random_between(&scene->random, 0, 1)));
    }
}

TEST(queries_match_brute_force_after_anything_that_moves_a_body) {
    int32_t found = 0;
    int32_t hits = 0;
    for (int32_t axes = 0; axes < 4; axes++) {
        range scene = open_range(axes, (uint64_t)axes, axes == 0 ? 6 : 200);
        read_agents(&scene);
        for (int32_t round = 0; round < 80; round++) {
            for (int32_t i = 0; i < 12; i++) {
                found += check_overlaps(&scene, &scene.random);
                hits += check_cast(&scene, &scene.random);
            }
            disturb(&scene);
            read_agents(&scene);
            // Whoever was moved is found where it is now.
            for (int32_t i = 0; i < scene.count; i++) {
                vec2 rim = {0.99f * scene.defs[i].radius, 0};
                cas_shape dot = cas_shape_sphere(v3_add(scene.states[i].position, axes_point(axes, rim, 0.1f)), 0);
                int32_t count;
                assert_ok(cas_crowd_find_overlaps(scene.crowd, &dot, NULL, NULL, 0, &count));
                assert_at_least(count, 1);
            }
        }
        close_range(&scene);
    }
    assert_at_least(found, 1500);
    assert_in_range(hits, 1000, 3000);
}

enum { SHOOTERS = 4, SHOTS = 300 };

typedef struct volley {
    const range *scene;
    uint64_t hashes[SHOOTERS];
} volley;

static void shoot(void *context, int32_t task) {
    volley *job = context;
    uint64_t random = 5;
    job->hashes[task] = 0;
    for (int32_t shot = 0; shot < SHOTS; shot++) {
        cas_shape shape = random_shape(job->scene, &random);
        cas_ray ray = {shape.a, random_vector(&random, 0, 1, 0.05f), INFINITY, 0.1f};
        cas_agent_hit hit;
        int32_t count;
        if (cas_crowd_cast(job->scene->crowd, &ray, NULL, &hit) == CAS_OK &&
            cas_crowd_find_overlaps(job->scene->crowd, &shape, NULL, NULL, 0, &count) == CAS_OK) {
            job->hashes[task] = random_stream(job->hashes[task], hit.user_data + (uint64_t)count);
        }
    }
}

TEST(queries_from_several_threads_agree_and_change_no_trajectory) {
    int32_t thread_count = SHOOTERS;
    cas_host host = test_threaded_host(&thread_count);
    range asked = open_range(0, 1, 200);
    range left_alone = open_range(0, 1, 200);
    for (int32_t step = 0; step < 10; step++) {
        assert_ok(cas_crowd_step(asked.crowd, 0.1f));
        assert_ok(cas_crowd_step(left_alone.crowd, 0.1f));
        read_agents(&asked);
        volley together = {.scene = &asked};
        volley alone = together;
        host.parallel(host.parallel_context, shoot, &together, SHOOTERS);
        shoot(&alone, 0);
        assert_int_not_equal(alone.hashes[0], 0);
        for (int32_t task = 0; task < SHOOTERS; task++) {
            assert_int_equal(together.hashes[task], alone.hashes[0]);
        }
    }
    read_agents(&left_alone);
    assert_memory_equal(asked.states, left_alone.states, sizeof asked.states);
    close_range(&asked);
    close_range(&left_alone);
}

static yard *three_in_a_row(void) {
    yard *scene = yard_create(NULL, NULL);
    cas_agent_def def = plain_agent();
    for (int32_t i = 0; i < 3; i++) {
        yard_place(scene, &def, at(1e6f * (float)i, 0), at(0, 1));
    }
    yard_step(scene, FRAME);
    return scene;
}

TEST(a_shot_from_inside_a_body_hits_that_unless_it_is_told_otherwise) {
    yard *scene = three_in_a_row();
    cas_ray ray = {{0, 1, 0.25f}, at(1, 0), INFINITY, 0};
    cas_agent_hit hit;
    assert_ok(cas_crowd_cast(scene->crowd, &ray, NULL, &hit));
    assert_int_equal(hit.hit.kind, CAS_HIT_INSIDE);
    assert_near(hit.hit.normal.z, 1, 0);
    assert_ok(cas_crowd_cast(scene->crowd, &ray, &(cas_agent_filter){1, CAS_CAST_SKIP_INSIDE, {0, 0}}, &hit));
    assert_int_equal(hit.user_data, 1);
    assert_near(hit.hit.distance, 1e6f - 0.433f, 0.07f);
    assert_ok(cas_crowd_cast(scene->crowd, &(cas_ray){{0.2f, 9, 0}, {0, -1, 0}, 7, 0}, NULL, &hit));
    assert_near(hit.hit.distance, 7, 0);
    assert_near(hit.hit.normal.y, 1, 0);
    yard_destroy(scene);
}

TEST(a_short_array_gets_the_lowest_indices_and_the_whole_count) {
    yard *scene = three_in_a_row();
    cas_shape all = cas_shape_sphere(at(0, 0), CAS_MAX_LENGTH);
    cas_agent_id ids[2];
    int32_t count;
    assert_ok(cas_crowd_find_overlaps(scene->crowd, &all, NULL, ids, 2, &count));
    assert_int_equal(count, 3);
    assert_memory_equal(ids, scene->ids, sizeof ids);
    yard_destroy(scene);
}

TEST(bad_queries_are_refused) {
    yard *scene = three_in_a_row();
    cas_crowd *crowd = scene->crowd;
    cas_shape ball = cas_shape_sphere(at(0, 0), 1);
    cas_shape lost = cas_shape_sphere(at(NAN, 0), 1);
    cas_ray ray = {at(0, 0), at(1, 0), 1, 0};
    cas_agent_hit hit;
    int32_t count;
    assert_int_equal(cas_crowd_find_overlaps(NULL, &ball, NULL, NULL, 0, &count), CAS_ERROR_NULL);
    assert_int_equal(cas_crowd_find_overlaps(crowd, NULL, NULL, NULL, 0, &count), CAS_ERROR_NULL);
    assert_int_equal(cas_crowd_find_overlaps(crowd, &ball, NULL, NULL, 1, &count), CAS_ERROR_NULL);
    assert_int_equal(cas_crowd_find_overlaps(crowd, &ball, NULL, NULL, -1, &count), CAS_ERROR_RANGE);
    assert_int_equal(cas_crowd_find_overlaps(crowd, &lost, NULL, NULL, 0, &count), CAS_ERROR_NOT_FINITE);
    assert_int_equal(cas_crowd_cast(crowd, &ray, NULL, NULL), CAS_ERROR_NULL);
    assert_int_equal(cas_crowd_cast(crowd, &ray, &(cas_agent_filter){.flags = 2}, &hit), CAS_ERROR_RANGE);
    assert_int_equal(cas_crowd_cast(crowd, &(cas_ray){.max_distance = 1}, NULL, &hit), CAS_ERROR_DIRECTION);
    yard_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(queries_match_brute_force_after_anything_that_moves_a_body),
        cmocka_unit_test(queries_from_several_threads_agree_and_change_no_trajectory),
        cmocka_unit_test(a_shot_from_inside_a_body_hits_that_unless_it_is_told_otherwise),
        cmocka_unit_test(a_short_array_gets_the_lowest_indices_and_the_whole_count),
        cmocka_unit_test(bad_queries_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
