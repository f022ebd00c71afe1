// Wavefront OBJ files, as triangles in a scene's axes.
#ifndef CAS_TOOL_OBJ_FILE_H
#define CAS_TOOL_OBJ_FILE_H

#include "tool/problem.h"

#include <stdlib.h>

// The limits, which docs/command.md lists too.
#define OBJ_MAX_COORDINATE 1e7
enum { OBJ_MAX_MEGABYTES = 500, OBJ_MAX_FACE_CORNERS = 2000 };

// z is up. Doubles keep a level that is far from zero exact until it has been shifted.
typedef struct scene_point {
    double x;
    double y;
    double z;
} scene_point;

// All zeros is no mesh.
typedef struct obj_mesh {
    scene_point *vertices;
    uint32_t *indices; // Three a triangle.
    int32_t vertex_count;
    int32_t triangle_count;
} obj_mesh;

// Reads the faces from the bytes of a file, whose (x, y, z) becomes (x, -z, y). On failure there is nothing to free.
bool obj_parse(const char *file, const void *data, size_t size, obj_mesh *mesh, tool_problem *problem);

static inline void obj_free(obj_mesh *mesh) {
    free(mesh->vertices);
    free(mesh->indices);
}

#endif
