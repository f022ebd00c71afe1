// Storing links and areas: bad input, limits, snapshots, the index and the shapes of areas.
#include "support/support.h"

#include "base/random.h"
#include "geometry/upright_span.h"
#include "world/rectangle_tree.h"

#include <stdlib.h>
#include <string.h>

static cas_world *make_world(const cas_host *host) {
    cas_world_def def;
    cas_world *world;
    assert_ok(cas_world_def_init(&def, sizeof def));
    def.host = host;
    assert_ok(cas_world_create(&def, &world, NULL));
    return world;
}

static cas_link_def link_at(float x) {
    cas_link_def def;
    assert_ok(cas_link_def_init(&def, sizeof def));
    def.start.x = x;
    def.end = (cas_vec3){x, 1.0f, 2.0f};
    return def;
}

static cas_area_def area_at(float x) {
    cas_area_def def;
    assert_ok(cas_area_def_init(&def, sizeof def));
    def.shape = cas_shape_sphere((cas_vec3){x, 0.0f, 0.0f}, 1.0f);
    return def;
}

#define expect_refusal(call, expected, name)    \
    do {                                        \
        assert_int_equal(call, expected);       \
        assert_string_equal(error.field, name); \
    } while (0)

TEST(a_bad_link_is_refused_with_its_field) {
    cas_world *world = make_world(NULL);
    cas_error error;
    cas_link_id id;
    const cas_link_def good = link_at(1.0f);
    assert_ok(cas_link_add(world, &good, &id, NULL));
    cas_link_def bad[] = {good, good, good, good, good, good, good};
    bad[0].flags = 8;
    bad[1].kind = 5;
    bad[2].start.y = NAN;
    bad[3].end.x = 2e9f;
    bad[4].cost = -1.0f;
    bad[5].duration = INFINITY;
    bad[6].size = 8;
    static const char *const fields[] = {"flags", "kind", "start", "end", "cost", "duration", "size"};
    static const cas_status statuses[] = {CAS_ERROR_RANGE, CAS_ERROR_RANGE,      CAS_ERROR_NOT_FINITE, CAS_ERROR_RANGE,
                                          CAS_ERROR_RANGE, CAS_ERROR_NOT_FINITE, CAS_ERROR_STRUCT_SIZE};
    for (int32_t i = 0; i < COUNT_OF(bad); i++) {
        expect_refusal(cas_link_add(world, &bad[i], NULL, &error), statuses[i], fields[i]);
        expect_refusal(cas_link_set_def(world, id, &bad[i], &error), statuses[i], fields[i]);
    }
    expect_refusal(cas_link_add(world, NULL, NULL, &error), CAS_ERROR_NULL, "def");
    expect_refusal(cas_link_add(NULL, &good, NULL, &error), CAS_ERROR_NULL, "world");
    assert_ok(cas_link_get_def(world, id, bad, sizeof *bad));
    assert_memory_equal(bad, &good, sizeof good);
    assert_ok(cas_link_remove(world, id));
    assert_int_equal(cas_link_remove(world, id), CAS_ERROR_ID);
    assert_int_equal(cas_link_get_def(world, id, bad, sizeof *bad), CAS_ERROR_ID);
    expect_refusal(cas_link_set_def(world, id, &good, &error), CAS_ERROR_ID, "id");
    cas_world_destroy(world);
}

TEST(a_bad_area_is_refused_with_its_field) {
    cas_world *world = make_world(NULL);
    cas_error error;
    cas_area_id id;
    const cas_area_def good = area_at(1.0f);
    assert_ok(cas_area_add(world, &good, &id, NULL));
    cas_area_def bad[] = {good, good, good, good, good};
    assert_ok(cas_area_def_init(&bad[0], sizeof *bad));
    bad[1].shape.radius = NAN;
    bad[2].cost = 0.2f;
    bad[3].cost = 101.0f;
    bad[4].speed_scale = 0.0f;
    static const char *const fields[] = {"shape", "shape", "cost", "cost", "speed_scale"};
    static const cas_status statuses[] = {CAS_ERROR_SHAPE, CAS_ERROR_NOT_FINITE, CAS_ERROR_RANGE, CAS_ERROR_RANGE,
                                          CAS_ERROR_RANGE};
    for (int32_t i = 0; i < COUNT_OF(bad); i++) {
        expect_refusal(cas_area_add(world, &bad[i], NULL, &error), statuses[i], fields[i]);
        expect_refusal(cas_area_set_def(world, id, &bad[i], &error), statuses[i], fields[i]);
    }
    assert_ok(cas_area_get_def(world, id, bad, sizeof *bad));
    assert_memory_equal(bad, &good, sizeof good);
    assert_ok(cas_area_remove(world, id));
    assert_int_equal(cas_area_remove(world, id), CAS_ERROR_ID);
    assert_int_equal(cas_area_get_def(world, id, bad, sizeof *bad), CAS_ERROR_ID);
    cas_world_destroy(world);
}

TEST(a_world_holds_as_many_as_it_says_even_if_memory_runs_out_on_the_way) {
    for (int64_t fail_at = 0; fail_at < 9; fail_at++) {
        test_memory memory = {0};
        cas_host host = test_counting_host(&memory);
        cas_world *world = make_world(&host);
        memory.fail_at = fail_at > 0 ? memory.allocations + fail_at : 0;
        int32_t wanted = fail_at > 0 ? 40 : CAS_MAX_LINKS;
        cas_link_def link;
        cas_area_def area;
        for (int32_t i = 0; i < wanted; i++) {
            link = link_at((float)i);
            area = area_at(0.0f);
            assert_ok_in_the_end(cas_link_add(world, &link, NULL, NULL));
            assert_ok_in_the_end(cas_area_add(world, &area, NULL, NULL));
        }
        int32_t counts[2];
        assert_ok(cas_world_list_links(world, NULL, 0, &counts[0]));
        assert_ok(cas_world_list_areas(world, NULL, 0, &counts[1]));
        assert_int_equal(counts[0], wanted);
        assert_int_equal(counts[1], wanted);
        assert_int_equal(cas_link_add(world, &link, NULL, NULL), fail_at > 0 ? CAS_OK : CAS_ERROR_LIMIT);
        assert_int_equal(cas_area_add(world, &area, NULL, NULL), fail_at > 0 ? CAS_OK : CAS_ERROR_LIMIT);
        cas_world_destroy(world);
        assert_int_equal(memory.bytes, 0);
    }
}

TEST(a_snapshot_and_a_shift_keep_ids_and_defs) {
    cas_world *world = make_world(NULL);
    cas_link_id links[3];
    cas_area_id areas[3];
    for (int32_t i = 0; i < 3; i++) {
        cas_link_def link = link_at(3e8f * (float)i);
        cas_area_def area = area_at((float)i);
        assert_ok(cas_link_add(world, &link, &links[i], NULL));
        assert_ok(cas_area_add(world, &area, &areas[i], NULL));
    }
    assert_ok(cas_link_remove(world, links[1]));
    assert_ok(cas_area_remove(world, areas[0]));
    assert_int_equal(cas_world_shift(world, (cas_vec3){5e8f, 0.0f, 0.0f}), CAS_ERROR_RANGE);
    assert_ok(cas_world_shift(world, (cas_vec3){0.0f, 0.0f, 5.0f}));
    uint8_t bytes[4096];
    size_t size;
    assert_ok(cas_world_save(world, bytes, sizeof bytes, &size));
    assert_ok(cas_link_remove(world, links[0]));
    assert_ok(cas_area_remove(world, areas[2]));
    assert_ok(cas_world_restore(world, bytes, size, NULL));

    cas_link_id listed[3];
    int32_t count;
    assert_ok(cas_world_list_links(world, listed, 3, &count));
    assert_int_equal(count, 2);
    assert_memory_equal(&listed[1], &links[2], sizeof *links);
    cas_link_def link;
    cas_area_def area;
    assert_ok(cas_link_get_def(world, links[0], &link, sizeof link));
    assert_ok(cas_area_get_def(world, areas[2], &area, sizeof area));
    assert_near(link.start.x + link.start.z + link.end.z, 12.0f, 0.0f);
    assert_near(area.shape.a.x + area.shape.a.z, 7.0f, 0.0f);
    assert_int_equal(cas_area_remove(world, areas[0]), CAS_ERROR_ID);
    cas_world_destroy(world);
}

static ground_rectangle random_square(uint64_t *random, float most) {
    vec2 center = {random_between(random, -100.0f, 100.0f), 10.0f * floorf(random_between(random, -10.0f, 10.0f))};
    return square_round(center, random_between(random, 0.0f, most));
}

TEST(the_index_finds_what_brute_force_does_in_an_order_that_has_no_history) {
    enum { ITEMS = 300 };
    static rectangle_node nodes[2][ITEMS];
    bool held[ITEMS] = {false};
    rectangle_tree edited = {.nodes = nodes[0]};
    uint64_t random = 1;
    for (int32_t round = 0; round < 200; round++) {
        for (int32_t edit = 0; edit < 20; edit++) {
            int32_t item = random_below(&random, ITEMS);
            held[item] = !held[item];
            if (held[item]) {
                cas_rectangles_insert(&edited, item, random_square(&random, item % 50 == 0 ? 80.0f : 3.0f));
            } else {
                cas_rectangles_remove(&edited, item);
            }
        }
        rectangle_tree fresh = {.nodes = nodes[1]};
        ground_rectangle region = random_square(&random, 40.0f);
        int32_t left = 0;
        for (int32_t item = 0; item < ITEMS; item++) {
            if (held[item]) {
                cas_rectangles_insert(&fresh, item, nodes[0][item].own);
                left += rectangles_meet(nodes[0][item].own, region);
            }
        }
        for (int32_t item = NO_RECTANGLE, next; (next = cas_rectangles_next(&edited, region, item)) != NO_RECTANGLE;
             item = next) {
            assert_int_equal(next, cas_rectangles_next(&fresh, region, item));
            assert_true(held[next] && rectangles_meet(nodes[0][next].own, region));
            left--;
        }
        assert_int_equal(left, 0);
    }
}

static cas_vec3 random_point(uint64_t *random, float low, float high) {
    cas_vec3 point;
    point.x = random_between(random, low, high);
    point.y = random_between(random, low, high);
    point.z = random_between(random, low, high);
    return point;
}

static cas_shape random_shape(uint64_t *random, int32_t kind) {
    cas_vec3 center = random_point(random, -1.0f, 1.0f);
    cas_vec3 half = random_point(random, 0.05f, 2.0f);
    cas_vec3 other = random_point(random, -3.0f, 3.0f);
    const cas_shape shapes[] = {cas_shape_aabb(v3_sub(center, half), v3_add(center, half)),
                                cas_shape_sphere(center, half.x),
                                cas_shape_box(center, half, (cas_quat){other.x, other.y, other.z, 1.0f}),
                                cas_shape_capsule(center, other, 0.3f * half.x)};
    return shapes[kind];
}

TEST(an_upright_line_is_in_a_shape_just_where_an_overlap_test_says) {
    uint64_t random = 2;
    int32_t inside = 0;
    for (int32_t round = 0; round < 2000; round++) {
        cas_shape shape = random_shape(&random, round % 4);
        upright_sweep sweep = {
            .from = random_point(&random, -3.0f, 3.0f), .up = {0.0f, 1.0f, 0.0f}, .half_height = 0.9f};
        sweep.to = round % 7 == 0 ? sweep.from : random_point(&random, -3.0f, 3.0f);
        span within = cas_upright_span(&shape, &sweep);
        for (int32_t part = 0; part < 20; part++) {
            float share = ((float)part + 0.5f) / 20.0f;
            cas_vec3 middle = v3_step(sweep.from, v3_sub(sweep.to, sweep.from), share);
            cas_shape line = cas_shape_capsule(v3_step(middle, sweep.up, -0.9f), v3_step(middle, sweep.up, 0.9f), 0.0f);
            bool said = share >= within.enter && share <= within.leave;
            line.radius = said ? 1e-4f : 0.0f;
            assert_int_equal(cas_shapes_touch(&shape, &line), said);
            inside += said;
        }
    }
    assert_in_range(inside, 4000, 20000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bad_link_is_refused_with_its_field),
        cmocka_unit_test(a_bad_area_is_refused_with_its_field),
        cmocka_unit_test(a_world_holds_as_many_as_it_says_even_if_memory_runs_out_on_the_way),
        cmocka_unit_test(a_snapshot_and_a_shift_keep_ids_and_defs),
        cmocka_unit_test(the_index_finds_what_brute_force_does_in_an_order_that_has_no_history),
        cmocka_unit_test(an_upright_line_is_in_a_shape_just_where_an_overlap_test_says),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
