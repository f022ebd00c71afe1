// The building is made of blocks, which touch and overlap as an artist's do. Lengths are in centimetres.
#include "levels/building.h"

#include "levels/roll.h"

#include <stdbool.h>
#include <stdlib.h>

enum { ROOM = 100 * BUILDING_ROOM_SIDE, STOREY = 100 * BUILDING_STOREY_HEIGHT, SLAB = 20, HALF_WALL = 10 };
enum { DOOR_WIDTH = 160, DOOR_HEIGHT = 220, DOOR_INSET = 60 };
enum { FLIGHT_START = 200, FLIGHT_END = 800, FLIGHT_NEAR = 375, FLIGHT_FAR = 625, STEPS = 20 }; // Within its room.
enum { MAX_CRATES = 3, MAX_ROOM_BLOCKS = 16 + STEPS, BLOCK_VERTICES = 8, BLOCK_TRIANGLES = 12 };

typedef struct span {
    int32_t low;
    int32_t high;
} span;

// A room of the building, and the corner of its floor.
typedef struct room {
    building *house;
    uint64_t *random;
    int32_t x;
    int32_t y;
    int32_t z;
} room;

// Its end at the higher X is lifted by `rise`.
static void add_sloping_block(const room *in, span x, span y, span z, int32_t rise) {
    static const uint8_t corners[3 * BLOCK_TRIANGLES] = {0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5, 0, 1, 5, 0, 5, 4,
                                                         2, 6, 7, 2, 7, 3, 0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6};
    building *house = in->house;
    for (int32_t i = 0; i < 3 * BLOCK_TRIANGLES; i++) {
        house->indices[3 * house->triangle_count + i] = (uint32_t)house->vertex_count + corners[i];
    }
    house->triangle_count += BLOCK_TRIANGLES;
    for (int32_t i = 0; i < BLOCK_VERTICES; i++) {
        int32_t height = (i & 2 ? y.high : y.low) + (i & 1 ? rise : 0);
        house->vertices[house->vertex_count++] =
            (cas_vec3){(float)(in->x + (i & 1 ? x.high : x.low)) / 100, (float)(in->y + height) / 100,
                       (float)(in->z + (i & 4 ? z.high : z.low)) / 100};
    }
}

static void add_block(const room *in, span x, span y, span z) {
    add_sloping_block(in, x, y, z, 0);
}

static void add_floor(const room *in, bool has_stairwell) {
    const span slab = {-SLAB, 0};
    if (!has_stairwell) {
        add_block(in, (span){0, ROOM}, slab, (span){0, ROOM});
        return;
    }
    add_block(in, (span){0, ROOM}, slab, (span){0, FLIGHT_NEAR});
    add_block(in, (span){0, ROOM}, slab, (span){FLIGHT_FAR, ROOM});
    add_block(in, (span){0, FLIGHT_START}, slab, (span){FLIGHT_NEAR, FLIGHT_FAR});
    add_block(in, (span){FLIGHT_END, ROOM}, slab, (span){FLIGHT_NEAR, FLIGHT_FAR});
}

// The wall runs along X if `along_x` is set, and otherwise along Z. `at` is its other coordinate.
static void add_wall(const room *in, bool along_x, int32_t at, bool has_door) {
    int32_t door = roll_between(in->random, DOOR_INSET, ROOM - DOOR_INSET - DOOR_WIDTH);
    const span across = {at - HALF_WALL, at + HALF_WALL};
    const span parts[] = {{-HALF_WALL, has_door ? door : ROOM + HALF_WALL},
                          {door + DOOR_WIDTH, ROOM + HALF_WALL},
                          {door, door + DOOR_WIDTH}};
    for (int32_t i = 0; i < (has_door ? 3 : 1); i++) {
        span heights = {i == 2 ? DOOR_HEIGHT : 0, STOREY - SLAB};
        add_block(in, along_x ? parts[i] : across, heights, along_x ? across : parts[i]);
    }
}

// Each room has a door to the room before it along X or along Z, so all of them lead to the first.
static void add_walls(const room *in) {
    int32_t doors = roll_between(in->random, 0, 5);
    add_wall(in, false, 0, in->x > 0 && (doors != 0 || in->z == 0));
    add_wall(in, true, 0, in->z > 0 && (doors != 1 || in->x == 0));
    if (in->x == (in->house->columns - 1) * ROOM) {
        add_wall(in, false, ROOM, false);
    }
    if (in->z == (in->house->rows - 1) * ROOM) {
        add_wall(in, true, ROOM, false);
    }
}

static void add_flight(const room *in, bool is_ramp) {
    const span width = {FLIGHT_NEAR, FLIGHT_FAR};
    if (is_ramp) {
        add_sloping_block(in, (span){FLIGHT_START, FLIGHT_END}, (span){-SLAB, 0}, width, STOREY);
        return;
    }
    const int32_t tread = (FLIGHT_END - FLIGHT_START) / STEPS;
    for (int32_t step = 0; step < STEPS; step++) {
        int32_t top = (step + 1) * STOREY / STEPS;
        add_block(in, (span){FLIGHT_START + step * tread, FLIGHT_START + (step + 1) * tread}, (span){top - SLAB, top},
                  width);
    }
}

// They stay in the middle of the room, clear of its doors and spots. The lowest can be stepped onto.
static void add_crates(const room *in) {
    for (int32_t left = roll_between(in->random, 0, MAX_CRATES); left > 0; left--) {
        int32_t x = roll_between(in->random, 200, 700);
        int32_t z = roll_between(in->random, 320, 580);
        int32_t height = 15 + 70 * roll_between(in->random, 0, 2);
        add_block(in, (span){x, x + 100}, (span){0, height}, (span){z, z + 100});
    }
}

// The room of a storey from which a flight leads up, among the four that share a square of two by two. A storey takes
// the other row than the one below it, so that no flight stands over a stairwell.
static bool has_flight(const building *house, uint64_t seed, int32_t column, int32_t row, int32_t storey) {
    uint64_t random =
        seed ^ (uint64_t)(((storey + 1) * BUILDING_MAX_ROOMS + row / 2) * BUILDING_MAX_ROOMS + column / 2);
    return storey >= 0 && storey < house->storeys - 1 && row % 2 == storey % 2 &&
           column % 2 == roll_between(&random, 0, 1);
}

static void add_room(const room *in, uint64_t seed) {
    int32_t column = in->x / ROOM;
    int32_t row = in->z / ROOM;
    int32_t storey = in->y / STOREY;
    bool has_stairwell = has_flight(in->house, seed, column, row, storey - 1);
    add_floor(in, has_stairwell);
    if (storey < in->house->storeys - 1) {
        add_walls(in);
    }
    if (has_flight(in->house, seed, column, row, storey)) {
        add_flight(in, (column / 2 + row / 2 + storey) % 3 == 2);
    } else if (!has_stairwell) {
        add_crates(in);
    }
}

building *building_create(int32_t columns, int32_t rows, int32_t storeys, uint64_t seed) {
    if (columns < BUILDING_MIN_ROOMS || columns > BUILDING_MAX_ROOMS || rows < BUILDING_MIN_ROOMS ||
        rows > BUILDING_MAX_ROOMS || storeys < 1 || storeys > BUILDING_MAX_STOREYS) {
        return NULL;
    }
    building *house = malloc(sizeof *house);
    if (!house) {
        return NULL;
    }
    int32_t rooms = columns * rows * storeys;
    size_t blocks = (size_t)rooms * MAX_ROOM_BLOCKS;
    *house = (building){.vertices = malloc(blocks * BLOCK_VERTICES * sizeof *house->vertices),
                        .indices = malloc(blocks * 3 * BLOCK_TRIANGLES * sizeof *house->indices),
                        .columns = columns,
                        .rows = rows,
                        .storeys = storeys};
    if (!house->vertices || !house->indices) {
        building_destroy(house);
        return NULL;
    }
    uint64_t random = seed;
    for (int32_t i = 0; i < rooms; i++) {
        add_room(&(room){house, &random, i % columns * ROOM, i / (columns * rows) * STOREY, i / columns % rows * ROOM},
                 seed);
    }
    return house;
}

void building_destroy(building *house) {
    if (house) {
        free(house->vertices);
        free(house->indices);
        free(house);
    }
}

int32_t building_spot_count(const building *house) {
    return house->columns * house->rows * house->storeys * BUILDING_ROOM_SPOTS;
}

cas_vec3 building_spot(const building *house, int32_t index) {
    int32_t number = index / BUILDING_ROOM_SPOTS;
    int32_t x = number % house->columns * BUILDING_ROOM_SIDE + 2 + index % 4 * 2;
    int32_t y = number / (house->columns * house->rows) * BUILDING_STOREY_HEIGHT;
    int32_t z = number / house->columns % house->rows * BUILDING_ROOM_SIDE + 2 + index / 4 % 2 * 6;
    return (cas_vec3){(float)x, (float)y, (float)z};
}
