#include "tool/face_triangles.h"

#include <string.h>

// What is left of a face.
typedef struct face_outline {
    const scene_point *vertices;
    uint32_t *corners;
    int32_t count;
    scene_point normal; // The corners run counter-clockwise round it.
} face_outline;

static uint32_t index_at(const face_outline *face, int32_t corner) {
    return face->corners[(corner + face->count) % face->count];
}

static scene_point point_at(const face_outline *face, int32_t corner) {
    return face->vertices[index_at(face, corner)];
}

// Twice the triangle's area long.
static scene_point normal_of(scene_point a, scene_point b, scene_point c) {
    scene_point u = {b.x - a.x, b.y - a.y, b.z - a.z};
    scene_point v = {c.x - a.x, c.y - a.y, c.z - a.z};
    return (scene_point){u.y * v.z - u.z * v.y, u.z * v.x - u.x * v.z, u.x * v.y - u.y * v.x};
}

// Positive if the way from a through b to c turns left.
static double turn(const face_outline *face, scene_point a, scene_point b, scene_point c) {
    scene_point normal = normal_of(a, b, c);
    return normal.x * face->normal.x + normal.y * face->normal.y + normal.z * face->normal.z;
}

static bool same_point(scene_point a, scene_point b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

// An ear is a corner that can be cut off: it is convex with no other corner in it, or has no area.
static bool is_ear(const face_outline *face, int32_t corner) {
    scene_point a = point_at(face, corner - 1);
    scene_point b = point_at(face, corner);
    scene_point c = point_at(face, corner + 1);
    double area = turn(face, a, b, c);
    for (int32_t i = 2; area > 0 && i < face->count - 1; i++) {
        scene_point p = point_at(face, corner + i);
        if (turn(face, c, a, p) >= 0 && turn(face, a, b, p) >= 0 && turn(face, b, c, p) >= 0 && !same_point(p, a) &&
            !same_point(p, b) && !same_point(p, c)) {
            return false;
        }
    }
    return area >= 0;
}

void face_triangulate(const scene_point *vertices, uint32_t *corners, int32_t count, uint32_t *triangles) {
    face_outline face = {vertices, corners, count, {0, 0, 0}};
    for (int32_t i = 2; count > 3 && i < count; i++) {
        scene_point part = normal_of(point_at(&face, 0), point_at(&face, i - 1), point_at(&face, i));
        face.normal = (scene_point){face.normal.x + part.x, face.normal.y + part.y, face.normal.z + part.z};
    }
    bool crosses_itself = false; // It has run out of ears, and the rest becomes a fan.
    for (int32_t corner = 1, misses = 0; face.count >= 3; corner %= face.count) {
        if (face.count > 3 && !crosses_itself && !is_ear(&face, corner)) {
            crosses_itself = ++misses == face.count;
            corner++;
            continue;
        }
        for (int32_t k = -1; k <= 1; k++) {
            *triangles++ = index_at(&face, corner + k);
        }
        face.count--;
        memmove(corners + corner, corners + corner + 1, (size_t)(face.count - corner) * sizeof *corners);
        misses = 0;
    }
}
