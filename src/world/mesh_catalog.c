#include "world/mesh_catalog.h"

// Where a mesh is, or where it would go.
static const cas_mesh **place_for(const mesh_catalog *catalog, uint64_t checksum) {
    size_t at = (size_t)(checksum % catalog->capacity);
    while (catalog->meshes[at] && catalog->meshes[at]->checksum != checksum) {
        at = (at + 1) % catalog->capacity;
    }
    return &catalog->meshes[at];
}

cas_status cas_catalog_create(mesh_catalog *catalog, const cas_world *world, const cas_mesh *const *meshes,
                              int32_t count, cas_error *error) {
    CAS_TRY(blame(error, check_array(meshes, count), "meshes"));
    for (int32_t i = 0; i < count; i++) {
        if (!meshes[i]) {
            return CAS_FAIL(error, CAS_ERROR_NULL, "meshes", i, "mesh %d is null", (int)i);
        }
    }
    const collider_set *set = &world->set;
    *catalog = (mesh_catalog){NULL, 2 * ((size_t)count + (size_t)(set->meshes.capacity - set->meshes.free_count))};
    if (catalog->capacity == 0) {
        return CAS_OK;
    }
    catalog->meshes = cas_allocate(&world->host, catalog->capacity, sizeof(const cas_mesh *));
    if (!catalog->meshes) {
        return blame(error, CAS_ERROR_MEMORY, "meshes");
    }
    for (int32_t index = 0; index < set->ids.count; index++) {
        const placed_mesh *placed = slot_in_use(&set->ids, index) ? mesh_at(set, index) : NULL;
        if (placed) {
            *place_for(catalog, placed->mesh->checksum) = placed->mesh;
        }
    }
    for (int32_t i = 0; i < count; i++) {
        *place_for(catalog, meshes[i]->checksum) = meshes[i];
    }
    return CAS_OK;
}

void cas_catalog_destroy(mesh_catalog *catalog, const cas_host *host) {
    cas_release(host, catalog->meshes, catalog->capacity, sizeof(const cas_mesh *));
}

const cas_mesh *cas_catalog_find(const mesh_catalog *catalog, uint64_t checksum) {
    return catalog->capacity > 0 ? *place_for(catalog, checksum) : NULL;
}
