// The list of the nearest moving obstacles.
#include "nav/view.h"

void cas_moving_obstacles_add(moving_obstacles *moving, const footprint *shape, float distance) {
    int32_t rank = moving->count;
    moving->count = mini(moving->count + 1, MAX_MOVING_OBSTACLES);
    for (; rank > 0; rank--) {
        float before = moving->distances[rank - 1];
        if (before < distance ||
            (before == distance && moving->shapes[rank - 1].collider.index <= shape->collider.index)) {
            break;
        }
        if (rank < MAX_MOVING_OBSTACLES) {
            moving->shapes[rank] = moving->shapes[rank - 1];
            moving->distances[rank] = before;
        }
    }
    if (rank < MAX_MOVING_OBSTACLES) {
        moving->shapes[rank] = *shape;
        moving->distances[rank] = distance;
    }
}
