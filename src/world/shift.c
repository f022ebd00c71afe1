// Moving the origin of a world.
#include "world/state.h"

static cas_shape shifted_shape(const collider_set *set, int32_t index, cas_vec3 offset) {
    cas_shape shape = shape_at(set, index);
    shape.a = v3_add(shape.a, offset);
    if (shape.kind == CAS_SHAPE_AABB || shape.kind == CAS_SHAPE_CAPSULE) {
        shape.b = v3_add(shape.b, offset);
    }
    return shape;
}

cas_status cas_world_shift(cas_world *world, cas_vec3 offset) {
    CAS_TRY(world ? check_vec3(offset) : CAS_ERROR_NULL);
    collider_set *set = &world->set;
    for (int32_t index = 0; index < set->ids.count; index++) {
        if (slot_in_use(&set->ids, index)) {
            cas_shape shape = shifted_shape(set, index, offset);
            CAS_TRY(check_shape(&shape));
        }
    }
    for (int32_t index = 0; index < set->ids.count; index++) {
        if (slot_in_use(&set->ids, index)) {
            cas_shape shape = shifted_shape(set, index, offset);
            box_entry entry = entry_of_shape(&shape, index, world->axes);
            store_box(set, index, &shape);
            broadphase_set_entry(&set->phase, &entry);
        }
    }
    cas_broadphase_shift(&set->phase, &world->host, offset);
    cas_note_change(world, (bounds){{-FLT_MAX, -FLT_MAX, -FLT_MAX}, {FLT_MAX, FLT_MAX, FLT_MAX}}, CAS_ALL_BITS, false);
    return CAS_OK;
}
