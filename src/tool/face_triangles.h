// Splits the faces of a mesh into triangles, by ear clipping.
#ifndef CAS_TOOL_FACE_TRIANGLES_H
#define CAS_TOOL_FACE_TRIANGLES_H

#include "tool/obj_file.h"

// Writes the indices of `count` - 2 triangles, and spoils `corners`. The face may be concave, and may touch itself, as
// one does that runs round a hole. One that is convex becomes a fan from its first corner.
void face_triangulate(const scene_point *vertices, uint32_t *corners, int32_t count, uint32_t *triangles);

#endif
