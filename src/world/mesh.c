// Meshes from the game's own arrays of vertices and indices.
#include "world/mesh.h"

#define FIRST_DEF_SIZE CAS_SIZE_THROUGH(cas_mesh_def, triangle_stride)

static const cas_mesh_def default_def = {
    .size = sizeof(cas_mesh_def), .vertex_stride = sizeof(cas_vec3), .index_size = sizeof(uint32_t)};

cas_status cas_mesh_def_init(cas_mesh_def *def, size_t size) {
    return cas_def_write(def, size, &default_def, FIRST_DEF_SIZE, sizeof default_def);
}

// The game's arrays need not be aligned.
static cas_vec3 vertex_at(const cas_mesh_def *def, uint32_t index) {
    cas_vec3 vertex;
    memcpy(&vertex, (const char *)def->vertices + (size_t)index * def->vertex_stride, sizeof vertex);
    return vertex;
}

static uint32_t index_at(const cas_mesh_def *def, int32_t triangle, uint32_t corner) {
    if (!def->indices) {
        return 3 * (uint32_t)triangle + corner;
    }
    const char *at =
        (const char *)def->indices + (size_t)triangle * def->triangle_stride + (size_t)corner * def->index_size;
    if (def->index_size == sizeof(uint16_t)) {
        uint16_t narrow;
        memcpy(&narrow, at, sizeof narrow);
        return narrow;
    }
    uint32_t wide;
    memcpy(&wide, at, sizeof wide);
    return wide;
}

static void read_triangle(const void *context, int32_t triangle, cas_vec3 *corners) {
    for (uint32_t corner = 0; corner < 3; corner++) {
        corners[corner] = vertex_at(context, index_at(context, triangle, corner));
    }
}

static cas_status read_def(cas_mesh_def *own, const cas_mesh_def *def, cas_error *error) {
    *own = default_def;
    CAS_TRY(cas_def_read(own, def, FIRST_DEF_SIZE, error));
    CAS_TRY(cas_check_integer(error, "vertex_count", own->vertex_count, 1, INT32_MAX));
    CAS_TRY(cas_check_integer(error, "triangle_count", own->triangle_count, 1, CAS_MAX_TRIANGLES));
    CAS_TRY(blame(error, own->vertices ? CAS_OK : CAS_ERROR_NULL, "vertices"));
    if (own->vertex_stride < sizeof(cas_vec3)) {
        return CAS_FAIL(error, CAS_ERROR_RANGE, "vertex_stride", -1, "vertex_stride must be at least 12 bytes");
    }
    if (own->index_size != sizeof(uint16_t) && own->index_size != sizeof(uint32_t)) {
        return CAS_FAIL(error, CAS_ERROR_RANGE, "index_size", -1, "index_size must be 2 or 4 bytes");
    }
    own->triangle_stride = own->triangle_stride ? own->triangle_stride : 3 * own->index_size;
    if (own->triangle_stride < 3 * own->index_size) {
        return CAS_FAIL(error, CAS_ERROR_RANGE, "triangle_stride", -1,
                        "triangle_stride must be 0, or at least the size of three indices");
    }
    return CAS_OK;
}

static cas_status check_arrays(const cas_mesh_def *def, cas_error *error) {
    for (int32_t i = 0; i < def->vertex_count; i++) {
        cas_status status = check_point(vertex_at(def, (uint32_t)i));
        if (status != CAS_OK) {
            return CAS_FAIL(error, status, "vertices", i, "vertex %d: %s", (int)i, cas_status_text(status));
        }
    }
    for (int32_t triangle = 0; triangle < def->triangle_count; triangle++) {
        for (uint32_t corner = 0; corner < 3; corner++) {
            uint32_t index = index_at(def, triangle, corner);
            if (index >= (uint32_t)def->vertex_count) {
                return CAS_FAIL(error, CAS_ERROR_RANGE, def->indices ? "indices" : "triangle_count", triangle,
                                "triangle %d uses vertex %u, but there are only %d vertices", (int)triangle,
                                (unsigned)index, (int)def->vertex_count);
            }
        }
    }
    return CAS_OK;
}

cas_status cas_mesh_create(const cas_mesh_def *def, cas_mesh **mesh, cas_error *error) {
    if (!def || !mesh) {
        return blame(error, CAS_ERROR_NULL, def ? "mesh" : "def");
    }
    cas_mesh_def own;
    cas_host host;
    CAS_TRY(read_def(&own, def, error));
    CAS_TRY(cas_host_read(&host, own.host, error));
    CAS_TRY(check_arrays(&own, error));
    return blame(error, cas_mesh_build(&host, &(triangle_source){read_triangle, &own, own.triangle_count}, mesh),
                 "mesh");
}

void cas_mesh_destroy(cas_mesh *mesh) {
    if (mesh) {
        cas_host host = mesh->host;
        cas_release(&host, mesh, mesh->size, 1);
    }
}
