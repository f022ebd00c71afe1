// An OBJ file is refused with a message, or gives triangles whose corners exist and are within the limits.
#include "support.h"
#include "tool/obj_file.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    obj_mesh mesh;
    tool_problem problem;
    if (!obj_parse("mesh.obj", data, size, &mesh, &problem)) {
        REQUIRE(problem.status == STATUS_BAD_INPUT && problem.message[0] != '\0');
        return 0;
    }
    REQUIRE(mesh.triangle_count > 0);
    for (int32_t i = 0; i < 3 * mesh.triangle_count; i++) {
        REQUIRE(mesh.indices[i] < (uint32_t)mesh.vertex_count);
        scene_point corner = mesh.vertices[mesh.indices[i]];
        REQUIRE(fabs(corner.x) + fabs(corner.y) + fabs(corner.z) <= 3 * OBJ_MAX_COORDINATE);
    }
    obj_free(&mesh);
    return 0;
}
