// The meshes that a restore can choose from, by their checksums.
#ifndef CAS_WORLD_MESH_CATALOG_H
#define CAS_WORLD_MESH_CATALOG_H

#include "world/state.h"

// A hash table with open addressing, at most half full. All zeros is an empty one.
typedef struct mesh_catalog {
    const cas_mesh **meshes;
    size_t capacity;
} mesh_catalog;

// Checks the list, and takes its meshes and those of the world. Of two with the same checksum, the list's is taken.
cas_status cas_catalog_create(mesh_catalog *catalog, const cas_world *world, const cas_mesh *const *meshes,
                              int32_t count, cas_error *error);

void cas_catalog_destroy(mesh_catalog *catalog, const cas_host *host);

// Null if there is none.
const cas_mesh *cas_catalog_find(const mesh_catalog *catalog, uint64_t checksum);

#endif
