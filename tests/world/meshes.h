// Meshes for tests: making them, and placing them at random.
#ifndef CAS_TESTS_WORLD_MESHES_H
#define CAS_TESTS_WORLD_MESHES_H

#include "geometry/triangles.h"
#include "world/worlds.h"

static inline cas_mesh_def mesh_def(const cas_host *host, const void *corners, int32_t triangle_count) {
    cas_mesh_def def;
    assert_ok(cas_mesh_def_init(&def, sizeof def));
    def.host = host;
    def.vertices = corners;
    def.vertex_count = 3 * triangle_count;
    def.triangle_count = triangle_count;
    return def;
}

static inline cas_mesh *make_mesh(const cas_host *host, const void *corners, int32_t triangle_count) {
    cas_mesh_def def = mesh_def(host, corners, triangle_count);
    cas_mesh *mesh;
    assert_ok(cas_mesh_create(&def, &mesh, NULL));
    return mesh;
}

// Loose triangles of mixed sizes. One in eight repeats the one before it, wound the other way.
static inline cas_mesh *random_mesh(const cas_host *host, uint64_t *random, int32_t count, float spread) {
    cas_vec3 *corners = test_calloc(3 * (size_t)count, sizeof *corners);
    for (int32_t first = 0; first < 3 * count; first += 3) {
        random_triangle(random, spread, random_below(random, 50) ? 1.0f : spread, corners + first);
        for (int32_t i = 0; i < 3 && first % 24 == 21; i++) {
            corners[first + i] = corners[first - 1 - i];
        }
    }
    cas_mesh *mesh = make_mesh(host, corners, count);
    test_free(corners);
    return mesh;
}

static inline cas_polygon_def polygon_def(int32_t axes, const vec2 *points, int32_t count) {
    cas_polygon_def def;
    assert_ok(cas_polygon_def_init(&def, sizeof def));
    def.axes = axes;
    def.points = points;
    def.point_count = count;
    return def;
}

static inline cas_mesh *make_polygon(int32_t axes, const vec2 *points, int32_t count) {
    cas_polygon_def def = polygon_def(axes, points, count);
    cas_mesh *mesh;
    assert_ok(cas_mesh_create_polygon(&def, &mesh, NULL));
    return mesh;
}

// Negative inside, which is where a line to the left crosses an odd number of edges.
static inline float distance_to_outline(const vec2 *points, int32_t count, vec2 point) {
    float least = FLT_MAX;
    bool inside = false;
    for (int32_t i = 0; i < count; i++) {
        vec2 a = points[i];
        vec2 b = points[(i + 1) % count];
        least = minf(least, distance_to_segment(vec(a.x, a.y, 0), vec(b.x, b.y, 0), vec(point.x, point.y, 0)));
        inside ^= (a.y > point.y) != (b.y > point.y) && a.x + (b.x - a.x) * (point.y - a.y) / (b.y - a.y) < point.x;
    }
    return inside ? -least : least;
}

// Some only move, some also turn, and some also stretch and mirror.
static inline cas_transform random_transform(uint64_t *random, float spread) {
    cas_transform transform = cas_transform_at(random_point(random, -spread, spread));
    int32_t kind = random_below(random, 3);
    if (kind > 0) {
        cas_vec3 turn = random_direction(random);
        transform.rotation = (cas_quat){turn.x, turn.y, turn.z, random_between(random, -1.0f, 1.0f)};
    }
    if (kind > 1) {
        transform.scale = random_point(random, 0.3f, 2.0f);
        transform.scale.y *= random_below(random, 2) ? 1.0f : -0.1f;
    }
    return transform;
}

static inline cas_collider_id place(cas_world *world, const cas_mesh *mesh, cas_transform transform) {
    cas_collider_id id;
    assert_ok(cas_collider_add_mesh(world, NULL, mesh, transform, &id));
    return id;
}

static inline cas_triangle_hit cast_ray(const cas_world *world, cas_ray ray, uint32_t flags) {
    cas_triangle_hit hit;
    assert_ok(cas_world_cast_triangle(world, &ray, &(cas_filter){.mask = CAS_ALL_BITS, .flags = flags}, &hit));
    return hit;
}

static inline int32_t count_triangles(const cas_world *world, cas_collider_id id) {
    int32_t count;
    assert_ok(cas_collider_find_triangles(world, id, NULL, NULL, 0, &count));
    return count;
}

#endif
