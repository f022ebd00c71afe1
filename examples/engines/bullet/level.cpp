#include "level.h"

#include <BulletCollision/NarrowPhaseCollision/btRaycastCallback.h>

#include <cmath>
#include <cstring>
#include <set>

// Bullet's default of 4 cm rounds a cylinder's rims off, and libcas wants all of the cylinder swept.
constexpr float SHAPE_MARGIN = 0.002f;

constexpr float SKY_HEIGHT = 100; // Above all of the level.

static btVector3 to_bullet(cas_vec3 v) {
    return {v.x, v.y, v.z};
}

static cas_vec3 to_cas(const btVector3 &v) {
    return {v.x(), v.y(), v.z()};
}

static btTransform placed_at(const btVector3 &point) {
    return btTransform(btQuaternion::getIdentity(), point);
}

static cas_cast_reply miss(float distance) {
    return {CAS_HIT_NONE, distance, {}, {}};
}

void add_block(btTriangleMesh &mesh, const btVector3 &low, const btVector3 &high, float rise) {
    // Bits 0, 1 and 2 of a corner's number say whether it is at the high end of x, y and z.
    const auto corner = [&](int bits) {
        const bool far = (bits & 4) != 0;
        const float top = far ? high.y() + rise : high.y();
        return btVector3((bits & 1) != 0 ? high.x() : low.x(), (bits & 2) != 0 ? top : low.y(),
                         far ? high.z() : low.z());
    };
    const int faces[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};
    for (const auto &face : faces) {
        mesh.addTriangle(corner(face[0]), corner(face[1]), corner(face[2]));
        mesh.addTriangle(corner(face[0]), corner(face[2]), corner(face[3]));
    }
}

Sensing read_sensing(int argc, char **argv) {
    return argc > 1 && std::strcmp(argv[1], "--callback") == 0 ? Sensing::Callback : Sensing::Mesh;
}

Level::Level(btTriangleMesh &mesh, Sensing sensing) : mesh_shape(&mesh, true) {
    mesh_object.setCollisionShape(&mesh_shape);
    collisions.addCollisionObject(&mesh_object);

    if (sensing == Sensing::Mesh) {
        check(cas_world_create(nullptr, &steering_world, nullptr));
        hand_over(mesh);
        return;
    }
    cas_world_def def;
    check(cas_world_def_init(&def, sizeof def));
    def.cast_context = this;
    def.cast = [](void *context, const cas_cast_request *requests, cas_cast_reply *replies, int32_t count) {
        auto *level = static_cast<Level *>(context);
        for (int32_t i = 0; i < count; i++) {
            replies[i] = requests[i].radius > 0 ? level->sweep(requests[i]) : level->cast_ray(requests[i]);
        }
    };
    check(cas_world_create(&def, &steering_world, nullptr));
}

Level::~Level() {
    cas_world_destroy(steering_world);
    cas_mesh_destroy(steering_mesh);
}

// libcas reads Bullet's own arrays, whatever their strides.
void Level::hand_over(const btTriangleMesh &mesh) {
    const btIndexedMesh &arrays = mesh.getIndexedMeshArray()[0];
    cas_mesh_def def;
    check(cas_mesh_def_init(&def, sizeof def));
    def.vertices = arrays.m_vertexBase;
    def.vertex_count = arrays.m_numVertices;
    def.vertex_stride = static_cast<uint32_t>(arrays.m_vertexStride);
    def.indices = arrays.m_triangleIndexBase;
    def.triangle_count = arrays.m_numTriangles;
    def.triangle_stride = static_cast<uint32_t>(arrays.m_triangleIndexStride);
    def.index_size = arrays.m_indexType == PHY_SHORT ? 2 : 4;
    check(cas_mesh_create(&def, &steering_mesh, nullptr));
    check(cas_collider_add_mesh(steering_world, nullptr, steering_mesh, cas_transform_at({0, 0, 0}), nullptr));
}

cas_cast_reply Level::cast_ray(const cas_cast_request &request) {
    const btVector3 from = to_bullet(request.origin);
    const btVector3 to = from + to_bullet(request.direction) * request.max_distance;
    btCollisionWorld::ClosestRayResultCallback hit(from, to);
    collisions.rayTest(from, to, hit);
    if (!hit.hasHit()) {
        return miss(request.max_distance);
    }
    return {CAS_HIT_SURFACE, hit.m_closestHitFraction * request.max_distance, to_cas(hit.m_hitNormalWorld), {}};
}

cas_cast_reply Level::sweep(const cas_cast_request &request) {
    btCylinderShape cylinder({request.radius, request.height / 2, request.radius});
    cylinder.setMargin(SHAPE_MARGIN);
    const btVector3 from = to_bullet(request.origin) + btVector3(0, request.height / 2, 0);
    const btVector3 to = from + to_bullet(request.direction) * request.max_distance;

    // Bullet's sweeps do not report what they start in, and need some length.
    const cas_cast_reply start = overlap(cylinder, from);
    if (start.kind == CAS_HIT_INSIDE || (to - from).fuzzyZero()) {
        return start;
    }
    btCollisionWorld::ClosestConvexResultCallback hit(from, to);
    collisions.convexSweepTest(&cylinder, placed_at(from), placed_at(to), hit);
    if (!hit.hasHit()) {
        return miss(request.max_distance);
    }
    return {CAS_HIT_SURFACE, hit.m_closestHitFraction * request.max_distance, to_cas(hit.m_hitNormalWorld), {}};
}

namespace {
struct DeepestContact : btCollisionWorld::ContactResultCallback {
    const btCollisionObject *probe = nullptr;
    btScalar depth = 0;
    btVector3 way_out{0, 0, 0};

    btScalar addSingleResult(btManifoldPoint &point, const btCollisionObjectWrapper *a, int /*part*/, int /*index*/,
                             const btCollisionObjectWrapper * /*b*/, int /*part*/, int /*index*/) override {
        if (-point.getDistance() > depth) {
            depth = -point.getDistance();
            way_out = a->getCollisionObject() == probe ? point.m_normalWorldOnB : -point.m_normalWorldOnB;
        }
        return 0;
    }
};
} // namespace

// A point is inside if a ray from it to the sky leaves more blocks than it enters.
bool Level::encloses(const btVector3 &point) {
    const btVector3 sky = point + btVector3(0, SKY_HEIGHT, 0);
    btCollisionWorld::AllHitsRayResultCallback hits(point, sky);
    hits.m_flags = btTriangleRaycastCallback::kF_KeepUnflippedNormal;
    collisions.rayTest(point, sky, hits);
    // By height in millimetres, since a ray through an edge hits both of its triangles.
    std::set<long> leaves;
    std::set<long> enters;
    for (int i = 0; i < hits.m_hitPointWorld.size(); i++) {
        (hits.m_hitNormalWorld[i].y() > 0 ? leaves : enters).insert(std::lround(1000 * hits.m_hitPointWorld[i].y()));
    }
    return leaves.size() > enters.size();
}

// Bullet finds contacts with triangles only, and so none for a body that is wholly inside a block.
cas_cast_reply Level::overlap(btConvexShape &shape, const btVector3 &center) {
    btCollisionObject probe;
    probe.setCollisionShape(&shape);
    probe.setWorldTransform(placed_at(center));
    DeepestContact contact;
    contact.probe = &probe;
    collisions.contactTest(&probe, contact);
    return {contact.depth > 0 || encloses(center) ? CAS_HIT_INSIDE : CAS_HIT_NONE, 0, to_cas(contact.way_out), {}};
}

bool Level::touches(cas_vec3 feet, float radius, float step_height, float height) {
    btCylinderShape body({radius, (height - step_height) / 2, radius});
    body.setMargin(SHAPE_MARGIN);
    return overlap(body, to_bullet(feet) + btVector3(0, (height + step_height) / 2, 0)).kind == CAS_HIT_INSIDE;
}
