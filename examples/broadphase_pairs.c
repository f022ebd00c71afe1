// The world as a broadphase: move every body each frame, and ask which pairs overlap.
#include "check.h"

enum { BALLS = 200, FRAMES = 4 };

// The balls stand in a row 3 m apart. The even ones roll towards the odd ones, 0.75 m a frame.
static cas_shape ball_at(int32_t ball, int32_t frame) {
    float rolled = ball % 2 == 0 ? 0.75f * (float)frame : 0;
    return cas_shape_sphere((cas_vec3){3.0f * (float)ball + rolled, 0, 0}, 0.5f);
}

int main(void) {
    cas_world *world;
    CHECK(cas_world_create(NULL, &world, NULL));
    cas_shape shapes[BALLS];
    cas_collider_id ids[BALLS];
    for (int32_t ball = 0; ball < BALLS; ball++) {
        shapes[ball] = ball_at(ball, 0);
    }
    CHECK(cas_world_add_colliders(world, NULL, shapes, BALLS, ids));

    cas_pair *pairs = NULL;
    int32_t capacity = 0;
    for (int32_t frame = 0; frame < FRAMES; frame++) {
        for (int32_t ball = 0; ball < BALLS; ball++) {
            shapes[ball] = ball_at(ball, frame);
        }
        CHECK(cas_world_move_colliders(world, ids, shapes, NULL, BALLS));

        // A list reports its full length, so grow the array when it was too short, and ask again.
        int32_t count;
        CHECK(cas_world_find_pairs(world, CAS_ALL_BITS, pairs, capacity, &count));
        if (count > capacity) {
            capacity = 2 * count;
            free(pairs);
            pairs = malloc((size_t)capacity * sizeof *pairs);
            CHECK(pairs ? cas_world_find_pairs(world, CAS_ALL_BITS, pairs, capacity, &count) : CAS_ERROR_MEMORY);
        }
        printf("Frame %d: %d pairs overlap.\n", frame, count);
    }

    free(pairs);
    cas_world_destroy(world);
    return 0;
}
