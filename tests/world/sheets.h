// Building a mesh from flat sheets that are as fine as a test likes.
#ifndef CAS_TESTS_WORLD_SHEETS_H
#define CAS_TESTS_WORLD_SHEETS_H

#include "world/meshes.h"

enum { MOST_CORNERS = 3 * 60000 };

static struct {
    cas_vec3 corners[MOST_CORNERS];
    int32_t count;
} built;

// A parallelogram, in cells of about this size.
static inline void add_sheet(cas_vec3 origin, cas_vec3 across, cas_vec3 along, float cell) {
    static const int32_t in_next_column[6] = {0, 1, 1, 0, 1, 0};
    static const int32_t in_next_row[6] = {0, 0, 1, 0, 1, 1};
    int32_t columns = (int32_t)ceilf(v3_length(across) / cell);
    int32_t rows = (int32_t)ceilf(v3_length(along) / cell);
    for (int32_t i = 0; i < 6 * columns * rows; i++) {
        int32_t column = i / 6 % columns + in_next_column[i % 6];
        int32_t row = i / 6 / columns + in_next_row[i % 6];
        assert_true(built.count < MOST_CORNERS);
        built.corners[built.count++] =
            v3_step(v3_step(origin, across, (float)column / (float)columns), along, (float)row / (float)rows);
    }
}

// Four walls and a lid, with no bottom.
static inline void add_block(cas_vec3 low, cas_vec3 size, float cell) {
    cas_vec3 high = v3_add(low, size);
    add_sheet(low, vec(size.x, 0, 0), vec(0, size.y, 0), cell);
    add_sheet(low, vec(0, 0, size.z), vec(0, size.y, 0), cell);
    add_sheet(high, vec(-size.x, 0, 0), vec(0, -size.y, 0), cell);
    add_sheet(high, vec(0, 0, -size.z), vec(0, -size.y, 0), cell);
    add_sheet(high, vec(-size.x, 0, 0), vec(0, 0, -size.z), cell);
}

static inline cas_mesh *finish_mesh(void) {
    cas_mesh *mesh = make_mesh(NULL, built.corners, built.count / 3);
    built.count = 0;
    return mesh;
}

#endif
