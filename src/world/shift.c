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

static cas_status shifted_mesh(const placed_mesh *placed, cas_vec3 offset, placed_mesh *shifted) {
    cas_transform transform = placed->transform;
    transform.position = v3_add(transform.position, offset);
    return cas_place_mesh(placed->mesh, transform, shifted);
}

static cas_status check_shift(const collider_set *set, int32_t index, cas_vec3 offset) {
    const placed_mesh *placed = mesh_at(set, index);
    if (placed) {
        placed_mesh shifted;
        return shifted_mesh(placed, offset, &shifted);
    }
    cas_shape shape = shifted_shape(set, index, offset);
    return check_shape(&shape);
}

// Returns the new entry.
static box_entry shift_collider(cas_world *world, int32_t index, cas_vec3 offset) {
    const placed_mesh *placed = mesh_at(&world->set, index);
    if (placed) {
        placed_mesh shifted;
        (void)shifted_mesh(placed, offset, &shifted);
        store_mesh(&world->set, index, &shifted);
        return entry_of_mesh(&shifted, index);
    }
    cas_shape shape = shifted_shape(&world->set, index, offset);
    store_shape(&world->set, index, &shape);
    return entry_of_shape(&shape, index, world->axes);
}

cas_status cas_world_shift(cas_world *world, cas_vec3 offset) {
    CAS_TRY(world ? check_vec3(offset) : CAS_ERROR_NULL);
    CAS_TRY(cas_markup_check_shift(&world->markup, offset));
    collider_set *set = &world->set;
    for (int32_t index = 0; index < set->ids.count; index++) {
        if (slot_in_use(&set->ids, index)) {
            CAS_TRY(check_shift(set, index, offset));
        }
    }
    for (int32_t index = 0; index < set->ids.count; index++) {
        if (slot_in_use(&set->ids, index)) {
            box_entry entry = shift_collider(world, index, offset);
            broadphase_set_entry(&set->phase, &entry);
        }
    }
    cas_broadphase_shift(&set->phase, &world->host, offset);
    cas_note_change(world, (bounds){{-FLT_MAX, -FLT_MAX, -FLT_MAX}, {FLT_MAX, FLT_MAX, FLT_MAX}}, CAS_ALL_BITS, false);
    if (cas_markup_shift(&world->markup, world->axes, offset)) {
        const world_change all = {.region = square_round((vec2){0.0f, 0.0f}, FLT_MAX),
                                  .link_layers = CAS_ALL_BITS,
                                  .area_layers = CAS_ALL_BITS};
        cas_note_markup_change(world, all, (const float[]){offset.x, offset.y, offset.z}, 3);
    }
    return CAS_OK;
}
