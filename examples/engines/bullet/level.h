// A triangle mesh in Bullet, and the two ways for libcas to know of it.
#ifndef EXAMPLES_ENGINES_BULLET_LEVEL_H
#define EXAMPLES_ENGINES_BULLET_LEVEL_H

#include "../check.h"

#include <btBulletCollisionCommon.h>

// Adds a closed block to a mesh. With a `rise`, its top climbs by that much along z.
void add_block(btTriangleMesh &mesh, const btVector3 &low, const btVector3 &high, float rise = 0);

enum class Sensing {
    Mesh,    // libcas gets a copy of the triangles, which is by far the faster.
    Callback // It asks Bullet for every sweep and ray.
};

// Callback if the command line has --callback.
Sensing read_sensing(int argc, char **argv);

class Level {
  public:
    // The mesh must outlive the level.
    Level(btTriangleMesh &mesh, Sensing sensing);
    Level(const Level &) = delete;
    Level &operator=(const Level &) = delete;
    ~Level();

    [[nodiscard]] cas_world *world() const {
        return steering_world;
    }

    // Whether a character is in the mesh, above the height that it steps over.
    bool touches(cas_vec3 feet, float radius, float step_height, float height);

  private:
    void hand_over(const btTriangleMesh &mesh);
    bool encloses(const btVector3 &point);
    cas_cast_reply cast_ray(const cas_cast_request &request);
    cas_cast_reply sweep(const cas_cast_request &request);
    cas_cast_reply overlap(btConvexShape &shape, const btVector3 &center);

    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher{&configuration};
    btDbvtBroadphase broadphase;
    btBvhTriangleMeshShape mesh_shape;
    btCollisionObject mesh_object;
    btCollisionWorld collisions{&dispatcher, &broadphase, &configuration};
    cas_mesh *steering_mesh = nullptr;
    cas_world *steering_world = nullptr;
};

#endif
