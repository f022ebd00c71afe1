// A triangle mesh in Bullet, which libcas senses through a cast function and has no copy of.
#ifndef EXAMPLES_ENGINES_BULLET_LEVEL_H
#define EXAMPLES_ENGINES_BULLET_LEVEL_H

#include "../check.h"

#include <btBulletCollisionCommon.h>

// Adds a block to a mesh. With a `rise`, its top climbs by that much along z.
void add_block(btTriangleMesh &mesh, const btVector3 &low, const btVector3 &high, float rise = 0);

class Level {
  public:
    // The mesh must outlive the level.
    explicit Level(btTriangleMesh &mesh);
    Level(const Level &) = delete;
    Level &operator=(const Level &) = delete;
    ~Level();

    // Has no colliders: characters in it sense the mesh.
    [[nodiscard]] cas_world *world() const {
        return steering_world;
    }

    // Whether a character is in the mesh, above the height that it steps over.
    bool touches(cas_vec3 feet, float radius, float step_height, float height);

  private:
    cas_cast_reply cast_ray(const cas_cast_request &request);
    cas_cast_reply sweep(const cas_cast_request &request);
    cas_cast_reply overlap(btConvexShape &shape, const btVector3 &center);

    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher{&configuration};
    btDbvtBroadphase broadphase;
    btBvhTriangleMeshShape mesh_shape;
    btCollisionObject mesh_object;
    btCollisionWorld collisions{&dispatcher, &broadphase, &configuration};
    cas_world *steering_world = nullptr;
};

#endif
