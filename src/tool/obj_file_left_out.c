// Takes the place of obj_file.cpp in a build that lacks what that needs.
#include "tool/obj_file.h"

bool obj_parse(const char *file, const void *data, size_t size, obj_mesh *mesh, tool_problem *problem) {
    (void)data;
    (void)size;
    *mesh = (obj_mesh){0};
    return FAIL(problem, "%s: this build cannot read meshes; install tinyobjloader, and build again", file);
}
