// A generated building, as the vertex and index arrays that a game would have. Y is up, and it stands on the rectangle
// from the origin to (width, depth). Each storey is a grid of square rooms with doors and crates, and stairs or ramps
// without rails lead up from some of them. The top storey is a flat roof. Every room can be reached from every other.
// The generator uses only integers, so a size and a seed give the same building on every machine.
#ifndef CAS_EXAMPLES_LEVELS_BUILDING_H
#define CAS_EXAMPLES_LEVELS_BUILDING_H

#include <cas/cas.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { BUILDING_ROOM_SIDE = 10, BUILDING_STOREY_HEIGHT = 3 }; // Metres.
enum { BUILDING_MIN_ROOMS = 2, BUILDING_MAX_ROOMS = 32, BUILDING_MAX_STOREYS = 16, BUILDING_ROOM_SPOTS = 8 };

typedef struct building {
    cas_vec3 *vertices;
    uint32_t *indices; // Three a triangle, counter-clockwise from outside.
    int32_t vertex_count;
    int32_t triangle_count;
    int32_t columns; // Rooms along X.
    int32_t rows;    // Rooms along Z.
    int32_t storeys; // With the roof.
} building;

// Returns null if a size is out of range, or if there is no memory.
building *building_create(int32_t columns, int32_t rows, int32_t storeys, uint64_t seed);

// Null is allowed.
void building_destroy(building *house);

// Free places on the floor, at least 2 m apart. They go by room, and rooms go by row and then by storey.
int32_t building_spot_count(const building *house);
cas_vec3 building_spot(const building *house, int32_t index);

#ifdef __cplusplus
}
#endif

#endif
