#include "meshes.h"

#include "world/steering.h"

enum { MOST_POINTS = 12, MOST_TRIANGLES = 4 * MOST_POINTS };

static cas_status create(int32_t kind, const cas_host *host, const cas_vec3 *points, int32_t count, cas_mesh **mesh) {
    if (kind == 0) {
        cas_mesh_def def = {sizeof def, count, host, points, NULL, count / 3, sizeof *points, 4, 0};
        return cas_mesh_create(&def, mesh, NULL);
    }
    if (kind == 1) {
        cas_heightfield_def def = {sizeof def, 0, host, (const float *)(const void *)points, 3, count, 2, points[0].z};
        return cas_mesh_create_heightfield(&def, mesh, NULL);
    }
    cas_polygon_def def = {sizeof def, 0, host, points, count, sizeof *points, 0, points[0].z};
    return cas_mesh_create_polygon(&def, mesh, NULL);
}

const cas_mesh *const *game_meshes(void) {
    static const cas_vec3 points[] = {{0, 0, 2}, {4, 0, 0}, {4, 3, 0}, {2, 1, 1}, {1, 2, 1}, {0, 3, 1}};
    static const cas_mesh *meshes[GAME_MESHES];
    for (int32_t kind = 0; kind < GAME_MESHES && !meshes[GAME_MESHES - 1]; kind++) {
        cas_mesh *made;
        REQUIRE_OK(create(kind, NULL, points, COUNT_OF(points), &made));
        meshes[kind] = made;
    }
    return meshes;
}

static cas_transform draw_transform(byte_reader *input) {
    uint8_t choice = draw_byte(input);
    cas_transform transform = cas_transform_at(draw_vec3(input));
    if (choice & 1u) {
        cas_vec3 axis = draw_vec3(input);
        transform.rotation = (cas_quat){axis.x, axis.y, axis.z, draw_float(input)};
    }
    transform.scale = choice & 2u ? draw_vec3(input) : transform.scale;
    return transform;
}

cas_status change_mesh(cas_world *world, cas_collider_id id, byte_reader *input) {
    int32_t choice = draw_byte(input) % (GAME_MESHES + 1);
    cas_transform transform = draw_transform(input);
    return choice < GAME_MESHES ? cas_collider_add_mesh(world, NULL, game_meshes()[choice], transform, NULL)
                                : cas_collider_move_mesh(world, id, transform, draw_vec3(input));
}

static void require_sound_footprints(void *context, const footprint *prints, int32_t count) {
    (void)context;
    for (const footprint *print = prints; print < prints + count; print++) {
        REQUIRE(isfinite(print->center.x + print->center.y) && print->half.x >= 0 && print->half.y >= 0);
        REQUIRE(fabsf(v2_length(print->axis) - 1) < 1e-5f);
    }
}

static void ask_about(const cas_world *world, cas_collider_id id, byte_reader *input) {
    cas_ray ray = {.origin = draw_vec3(input), .max_distance = INFINITY};
    ray.direction = draw_vec3(input);
    ray.radius = fmaxf(draw_float(input), 0);
    cas_triangle_hit hit;
    if (cas_world_cast_triangle(world, &ray, NULL, &hit) != CAS_OK) {
        return;
    }
    cas_vec3 corners[3];
    REQUIRE((cas_collider_get_triangle(world, id, hit.triangle, corners) == CAS_OK) == (hit.hit.kind != CAS_HIT_NONE));
    REQUIRE(hit.hit.kind == CAS_HIT_NONE || (hit.hit.distance >= 0 && fabsf(v3_length(hit.hit.normal) - 1) < 1e-5f));
    int32_t triangles[MOST_TRIANGLES];
    int32_t count;
    cas_shape ball = cas_shape_sphere(ray.origin, ray.radius);
    REQUIRE_OK(cas_collider_find_triangles(world, id, &ball, triangles, MOST_TRIANGLES, &count));
    REQUIRE_OK(cas_collider_find_nearest_triangle(world, id, ray.origin, triangles));
    REQUIRE_OK(cas_collider_get_triangle(world, id, triangles[0], corners));
    footprint_query band = {{-1e9f, -1e9f}, {1e9f, 1e9f}, ray.origin.y, ray.origin.y + ray.radius, 1};
    cas_world_visit_footprints(world, &band, require_sound_footprints, NULL);
}

void try_new_mesh(const cas_host *host, byte_reader *input) {
    uint8_t choice = draw_byte(input);
    cas_vec3 points[MOST_POINTS] = {0};
    int32_t count = choice / GAME_MESHES % (MOST_POINTS + 1);
    for (int32_t i = 0; i < count; i++) {
        points[i] = draw_vec3(input);
    }
    cas_mesh *mesh = NULL;
    if (create(choice % GAME_MESHES, host, points, count, &mesh) != CAS_OK) {
        REQUIRE(!mesh);
        return;
    }
    cas_world *world;
    cas_collider_id id;
    REQUIRE_OK(cas_world_create(NULL, &world, NULL));
    if (cas_collider_add_mesh(world, NULL, mesh, draw_transform(input), &id) == CAS_OK) {
        ask_about(world, id, input);
    }
    cas_world_destroy(world);
    cas_mesh_destroy(mesh);
}
