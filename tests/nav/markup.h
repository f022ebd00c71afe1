// What the tests of links and areas share.
#ifndef CAS_TESTS_MARKUP_H
#define CAS_TESTS_MARKUP_H

#include "nav/asking.h"

#define STOREY 3.0f

static inline cas_vec3 upstairs(float x, float z) {
    return (cas_vec3){x, STOREY, z};
}

static inline cas_link_def link_between(cas_vec3 start, cas_vec3 end, cas_link_kind kind, uint32_t flags) {
    cas_link_def def;
    assert_ok(cas_link_def_init(&def, sizeof def));
    def.start = start;
    def.end = end;
    def.kind = (int32_t)kind;
    def.flags = flags;
    return def;
}

static inline cas_link_id add_link(cas_world *world, cas_link_def def) {
    cas_link_id id;
    assert_ok(cas_link_add(world, &def, &id, NULL));
    return id;
}

static inline cas_link_id add_door(cas_world *world, cas_vec3 start, cas_vec3 end, uint32_t flags) {
    return add_link(world, link_between(start, end, CAS_LINK_DOOR, flags));
}

static inline void set_link_flags(cas_world *world, cas_link_id id, uint32_t flags) {
    cas_link_def def;
    assert_ok(cas_link_get_def(world, id, &def, sizeof def));
    def.flags = flags;
    assert_ok(cas_link_set_def(world, id, &def, NULL));
}

static inline bool same_link(cas_link_id first, cas_link_id second) {
    return first.index == second.index && first.generation == second.generation;
}

// A patch of the ground, whose top is level with it.
static inline cas_area_def patch(float low_x, float low_z, float high_x, float high_z, float cost) {
    cas_area_def def;
    assert_ok(cas_area_def_init(&def, sizeof def));
    def.shape = cas_shape_aabb((cas_vec3){low_x, -0.2f, low_z}, at(high_x, high_z));
    def.cost = cost;
    return def;
}

static inline cas_area_id add_area(cas_world *world, cas_area_def def) {
    cas_area_id id;
    assert_ok(cas_area_add(world, &def, &id, NULL));
    return id;
}

static inline bool is_on_patch(const cas_area_def *def, cas_vec3 position) {
    const cas_shape *box = &def->shape;
    return position.x >= box->a.x && position.x <= box->b.x && position.z >= box->a.z && position.z <= box->b.z;
}

// Solid from below the ground up to a height.
static inline void add_platform(cas_world *world, float low_x, float low_z, float high_x, float high_z, float top) {
    cas_collider_id id;
    assert_ok(cas_collider_add(world, NULL,
                               cas_shape_aabb((cas_vec3){low_x, -1.0f, low_z}, (cas_vec3){high_x, top, high_z}), &id));
}

// The ground is below x = 0, and a terrace a storey up is beyond that.
static inline void add_terrace(cas_world *world, float half) {
    add_platform(world, -half, -half, 0.0f, half, 0.0f);
    add_platform(world, 0.0f, -half, half, half, STOREY);
}

static inline cas_link_def terrace_ladder(float z, uint32_t flags) {
    return link_between(at(-0.5f, z), upstairs(0.6f, z), CAS_LINK_LADDER, flags);
}

static inline cas_agent_def climber(void) {
    cas_agent_def def = vehicle_def(CAS_VEHICLE_WALKER);
    def.flags = CAS_AGENT_FOLLOW_GROUND;
    return def;
}

// Two closed rooms, on either side of a wall at x = 0.
static inline yard *two_rooms(float half) {
    yard *scene = yard_create(NULL, NULL);
    yard_add_room(scene, -half, -half, half, half);
    yard_add_box(scene, -0.1f, -half, 0.1f, half);
    return scene;
}

#endif
