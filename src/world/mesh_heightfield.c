// Meshes from a grid of heights.
#include "world/mesh.h"

#define FIRST_DEF_SIZE CAS_SIZE_THROUGH(cas_heightfield_def, row_spacing)

static const cas_heightfield_def default_def = {.size = sizeof(cas_heightfield_def),
                                                .axes = CAS_AXES_Y_UP_RIGHT_HANDED,
                                                .column_spacing = 1.0f,
                                                .row_spacing = 1.0f};

cas_status cas_heightfield_def_init(cas_heightfield_def *def, size_t size) {
    return cas_def_write(def, size, &default_def, FIRST_DEF_SIZE, sizeof default_def);
}

static cas_vec3 sample_at(const cas_heightfield_def *def, int32_t column, int32_t row) {
    return level_point(def->axes, (vec2){(float)column * def->column_spacing, (float)row * def->row_spacing},
                       def->heights[row * def->columns + column]);
}

// The first triangle of a cell has its third corner in the next column, and the second in the next row.
static void read_triangle(const void *context, int32_t triangle, cas_vec3 *corners) {
    const cas_heightfield_def *def = context;
    int32_t column = triangle / 2 % (def->columns - 1);
    int32_t row = triangle / 2 / (def->columns - 1);
    int32_t second = triangle % 2;
    corners[0] = sample_at(def, column, row);
    corners[1 + second] = sample_at(def, column + 1 - second, row + second);
    corners[2 - second] = sample_at(def, column + 1, row + 1);
}

static cas_status check_spacing(cas_error *error, const char *field, float spacing, int32_t samples) {
    return cas_check_field(error, field, spacing, CAS_TINY, CAS_MAX_LENGTH / (float)(samples - 1),
                           "above 0, and must keep the grid within CAS_MAX_LENGTH");
}

static cas_status read_def(cas_heightfield_def *own, const cas_heightfield_def *def, cas_error *error) {
    *own = default_def;
    CAS_TRY(cas_def_read(own, def, FIRST_DEF_SIZE, error));
    CAS_TRY(check_axes(own->axes, error));
    CAS_TRY(cas_check_integer(error, "columns", own->columns, 2, CAS_MAX_TRIANGLES / 2 + 1));
    CAS_TRY(cas_check_integer(error, "rows", own->rows, 2, CAS_MAX_TRIANGLES / 2 / (own->columns - 1) + 1));
    CAS_TRY(check_spacing(error, "column_spacing", own->column_spacing, own->columns));
    CAS_TRY(check_spacing(error, "row_spacing", own->row_spacing, own->rows));
    CAS_TRY(blame(error, own->heights ? CAS_OK : CAS_ERROR_NULL, "heights"));
    for (int32_t i = 0; i < own->columns * own->rows; i++) {
        cas_status status = check_range(own->heights[i], -CAS_MAX_LENGTH, CAS_MAX_LENGTH);
        if (status != CAS_OK) {
            return CAS_FAIL(error, status, "heights", i, "the height in column %d of row %d: %s",
                            (int)(i % own->columns), (int)(i / own->columns), cas_status_text(status));
        }
    }
    return CAS_OK;
}

cas_status cas_mesh_create_heightfield(const cas_heightfield_def *def, cas_mesh **mesh, cas_error *error) {
    if (!def || !mesh) {
        return blame(error, CAS_ERROR_NULL, def ? "mesh" : "def");
    }
    cas_heightfield_def own;
    cas_host host;
    CAS_TRY(read_def(&own, def, error));
    CAS_TRY(cas_host_read(&host, own.host, error));
    triangle_source source = {read_triangle, &own, 2 * (own.columns - 1) * (own.rows - 1)};
    return blame(error, cas_mesh_build(&host, &source, mesh), "mesh");
}
