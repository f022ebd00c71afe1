#include "world/worlds.h"

TEST(an_empty_world_has_nothing_to_find) {
    cas_world *world = make_world(NULL, 0);
    int32_t count = 77;
    cas_neighbor neighbor;
    cas_world_hit hit;
    assert_ok(cas_world_shift(world, vec(1, 2, 3)));
    assert_int_equal(cast(world, vec(0, 0, 0), vec(1, 0, 0)).hit.kind, CAS_HIT_NONE);
    assert_ok(cas_world_cast_fan(world, &(cas_fan){&(cas_vec3){1, 0, 0}, 1, vec(0, 0, 0), INFINITY, 1}, NULL, &hit));
    assert_int_equal(hit.hit.kind, CAS_HIT_NONE);
    assert_ok(cas_world_find_nearest(world, vec(0, 0, 0), INFINITY, NULL, &neighbor, 1, &count));
    assert_int_equal(count, 0);
    assert_ok(cas_world_find_pairs(world, CAS_ALL_BITS, NULL, 0, &count));
    assert_int_equal(count, 0);
    cas_world_destroy(world);
}

TEST(shapes_and_options_read_back_exactly) {
    model *scene = make_model(NULL, 1, 10.0f);
    model_add(scene, 200);
    model_edit(scene, 1000, 0);
    for (int32_t i = 0; i < scene->end; i++) {
        cas_shape shape;
        cas_collider_def def;
        assert_ok(cas_collider_get_shape(scene->world, scene->ids[i], &shape));
        assert_ok(cas_collider_get_def(scene->world, scene->ids[i], &def, sizeof def));
        assert_memory_equal(&shape, &scene->shapes[i], sizeof shape);
        assert_int_equal(def.layers, scene->defs[i].layers);
        assert_int_equal(def.user_data, scene->defs[i].user_data);
        assert_vec3_near(def.velocity, scene->defs[i].velocity, 0);
    }
    destroy_model(scene);
}

TEST(a_batch_move_without_velocities_keeps_them_and_the_last_move_of_an_id_wins) {
    cas_world *world = make_world(NULL, 0);
    cas_collider_def def = collider_def(1, 0, vec(1, 2, 3));
    cas_collider_id id;
    assert_ok(cas_collider_add(world, &def, cas_shape_sphere(vec(0, 0, 0), 1), &id));
    cas_shape shapes[] = {cas_shape_box(vec(5, 0, 0), vec(1, 1, 1), (cas_quat){0, 0, 0, 1}),
                          cas_shape_sphere(vec(9, 0, 0), 1)};
    assert_ok(cas_world_move_colliders(world, (cas_collider_id[]){id, id}, shapes, NULL, 2));
    assert_near(cast(world, vec(0, 0, 0), vec(1, 0, 0)).hit.distance, 8, 0);
    assert_ok(cas_collider_get_def(world, id, &def, sizeof def));
    assert_vec3_near(def.velocity, vec(1, 2, 3), 0);
    cas_world_destroy(world);
}

TEST(every_kind_of_cast_agrees_on_a_ray_in_the_plane_of_a_face) {
    cas_world *world = make_world(NULL, 0);
    add(world, cas_shape_aabb(vec(0, 0, 0), vec(1, 1, 1)));
    const cas_vec3 directions[] = {{1, 0, 0}, {1, -0.0f, 0}};
    for (int32_t i = 0; i < COUNT_OF(directions); i++) {
        cas_ray ray = {vec(-2, 1, 0.5f), directions[i], 9, 0};
        cas_world_hit hits[3];
        int32_t blocked;
        assert_ok(cas_world_cast(world, &ray, NULL, &hits[0]));
        assert_ok(cas_world_cast_batch(world, &ray, 1, NULL, &hits[1]));
        assert_ok(cas_world_cast_fan(world, &(cas_fan){&directions[i], 1, ray.origin, 9, 0}, NULL, &hits[2]));
        assert_ok(cas_world_cast_any(world, &ray, NULL, &blocked));
        assert_true(blocked && hits[0].hit.distance == 2 && hits[1].hit.distance == 2 && hits[2].hit.distance == 2);
    }
    cas_world_destroy(world);
}

TEST(equal_distances_go_to_the_lower_index_even_among_many_copies) {
    enum { COPIES = 2000 };
    static cas_shape shapes[COPIES];
    for (int32_t i = 0; i < COPIES; i++) {
        shapes[i] = i % 2 ? cas_shape_sphere(vec(5, 0, 0), 1) : cas_shape_aabb(vec(4, -1, -1), vec(6, 1, 1));
    }
    cas_world *world = make_world(NULL, 0);
    assert_ok(cas_world_add_colliders(world, NULL, shapes, COPIES, NULL));
    for (uint32_t index = 0; index < COPIES; index++) {
        cas_world_hit hit;
        assert_ok(cas_world_cast_fan(world, &(cas_fan){&(cas_vec3){1, 0, 0}, 1, vec(0, 0, 0), 9, 0}, NULL, &hit));
        assert_int_equal(hit.collider.index, index);
        assert_int_equal(cast(world, vec(0, 0, 0), vec(1, 0, 0)).collider.index, index);
        assert_ok(cas_collider_remove(world, hit.collider));
    }
    cas_world_destroy(world);
}

TEST(a_ray_finds_each_of_a_thousand_spheres_after_every_jump) {
    enum { COUNT = 1000 };
    cas_world *world = make_world(NULL, 0);
    cas_collider_id ids[COUNT];
    for (int32_t i = 0; i < COUNT; i++) {
        ids[i] = add(world, cas_shape_sphere(vec(2.0f * (float)i, 0, 50), 0.5f));
    }
    for (int32_t frame = 0; frame < 200; frame++) {
        float z = frame % 2 ? 50 : 10;
        for (int32_t i = 0; i < COUNT; i++) {
            assert_ok(
                cas_collider_move(world, ids[i], cas_shape_sphere(vec(2.0f * (float)i, 0, z), 0.5f), vec(0, 0, 0)));
            cas_world_hit hit = cast(world, vec(2.0f * (float)i, 0, 0), vec(0, 0, 1));
            assert_true(hit.collider.index == ids[i].index && hit.hit.distance == z - 0.5f);
        }
    }
    cas_world_destroy(world);
}

TEST(a_shift_keeps_ids_and_gaps) {
    cas_world *world = make_world(NULL, 0);
    cas_collider_id id = add(world, cas_shape_aabb(vec(-1, 0, 8222), vec(1, 2, 8223)));
    assert_ok(cas_world_shift(world, vec(0, 0, -8192)));
    cas_world_hit hit = cast(world, vec(0, 1, 0), vec(0, 0, 1));
    assert_memory_equal(&hit.collider, &id, sizeof id);
    assert_near(hit.hit.distance, 30, 0);
    cas_world_destroy(world);
}

TEST(specks_planets_and_a_huge_floor_share_a_world) {
    cas_world *world = make_world(NULL, 0);
    add(world, cas_shape_aabb(vec(-1e5f, -1, -1e5f), vec(1e5f, 0, 1e5f)));
    add(world, cas_shape_sphere(vec(0, 5100, 0), 5000));
    for (int32_t i = 1; i <= 100; i++) {
        add(world, cas_shape_sphere(vec((float)i, 1, 0), 0.01f));
    }
    assert_near(cast(world, vec(50, 2, 0), vec(0, -1, 0)).hit.distance, 0.99, 1e-6);
    assert_near(cast(world, vec(50.02f, 2, 0), vec(0, -1, 0)).hit.distance, 2, 0);
    assert_near(cast(world, vec(9e4f, 2, -9e4f), vec(0, -1, 0)).hit.distance, 2, 0);
    assert_near(cast(world, vec(0, 2, 0), vec(0, 1, 0)).hit.distance, 98, 1e-3);
    cas_world_destroy(world);
}

TEST(a_short_list_holds_the_lowest_indices_and_reports_the_full_count) {
    model *scene = make_model(NULL, 2, 10.0f);
    model_add(scene, 30);
    cas_collider_id ids[4] = {[3] = {77, 77}};
    int32_t count;
    assert_ok(cas_world_list_colliders(scene->world, ids, 3, &count));
    assert_int_equal(count, 30);
    assert_memory_equal(ids, scene->ids, 3 * sizeof *ids);
    assert_int_equal(ids[3].index, 77);
    destroy_model(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_empty_world_has_nothing_to_find),
        cmocka_unit_test(shapes_and_options_read_back_exactly),
        cmocka_unit_test(a_batch_move_without_velocities_keeps_them_and_the_last_move_of_an_id_wins),
        cmocka_unit_test(every_kind_of_cast_agrees_on_a_ray_in_the_plane_of_a_face),
        cmocka_unit_test(equal_distances_go_to_the_lower_index_even_among_many_copies),
        cmocka_unit_test(a_ray_finds_each_of_a_thousand_spheres_after_every_jump),
        cmocka_unit_test(a_shift_keeps_ids_and_gaps),
        cmocka_unit_test(specks_planets_and_a_huge_floor_share_a_world),
        cmocka_unit_test(a_short_list_holds_the_lowest_indices_and_reports_the_full_count),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
