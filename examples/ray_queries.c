// Rays, swept spheres and a sensor fan in a world, with layers to choose what they see. Y is up.
#include "check.h"

enum { WALLS = 1, CREATURES = 2 }; // Layers.
enum { WALL, PILLAR, GUARD };      // User data. In a game, an entity's handle.

static const char *const names[] = {"the wall", "the pillar", "the guard"};

static cas_collider_id add(cas_world *world, uint64_t what, uint32_t layers, cas_shape shape) {
    cas_collider_def def;
    cas_collider_def_init(&def, sizeof def);
    def.user_data = what;
    def.layers = layers;
    cas_collider_id id;
    CHECK(cas_collider_add(world, &def, shape, &id));
    return id;
}

static void report(const char *what, const cas_world_hit *found) {
    if (found->hit.kind == CAS_HIT_NONE) {
        printf("%s hits nothing.\n", what);
    } else {
        printf("%s hits %s after %.2f m.\n", what, names[found->user_data], (double)found->hit.distance);
    }
}

int main(void) {
    cas_world *world;
    CHECK(cas_world_create(NULL, &world, NULL));
    add(world, WALL, WALLS, cas_shape_aabb((cas_vec3){-5, 0, 10}, (cas_vec3){5, 3, 11}));
    add(world, PILLAR, WALLS, cas_shape_capsule((cas_vec3){4, 0, 3}, (cas_vec3){4, 3, 3}, 0.5f));
    cas_collider_id guard = add(world, GUARD, CREATURES, cas_shape_sphere((cas_vec3){0, 1, 6}, 0.5f));

    // The nearest hit of anything, and then of walls alone.
    cas_ray ray = {.origin = {0, 1, 0}, .direction = {0, 0, 1}, .max_distance = 100};
    cas_world_hit found;
    CHECK(cas_world_cast(world, &ray, NULL, &found));
    report("A shot", &found);
    cas_filter walls_only = {.mask = WALLS};
    CHECK(cas_world_cast(world, &ray, &walls_only, &found));
    report("A shot through creatures", &found);

    // A ray with a radius is a swept sphere.
    ray.radius = 0.75f;
    CHECK(cas_world_cast(world, &ray, &walls_only, &found));
    report("A ball", &found);

    // Line of sight needs only a yes or no. The guard looks out from inside its own collider, so it ignores that.
    cas_ray look = {.origin = {0, 1, 6}, .direction = {0, 0, -1}, .max_distance = 6};
    cas_filter not_itself = {.mask = CAS_ALL_BITS, .ignore = guard};
    int32_t blocked;
    CHECK(cas_world_cast_any(world, &look, &not_itself, &blocked));
    printf("The guard %s the player.\n", blocked ? "cannot see" : "sees");

    // Casts that share an origin are faster as a fan.
    const cas_vec3 directions[] = {{4, 0, 3}, {0, 0, 1}, {-4, 0, 3}};
    const char *const sensors[] = {"The left sensor", "The middle sensor", "The right sensor"};
    cas_fan fan = {.directions = directions, .count = COUNT_OF(directions), .origin = {0, 1, 0}, .max_distance = 8};
    cas_world_hit hits[COUNT_OF(directions)];
    CHECK(cas_world_cast_fan(world, &fan, NULL, hits));
    for (int32_t i = 0; i < fan.count; i++) {
        report(sensors[i], &hits[i]);
    }

    cas_world_destroy(world);
    return 0;
}
