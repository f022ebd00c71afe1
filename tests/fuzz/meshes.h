// Meshes for the fuzz targets.
#ifndef CAS_TESTS_FUZZ_MESHES_H
#define CAS_TESTS_FUZZ_MESHES_H

#include "support.h"

enum { GAME_MESHES = 3 };

// Loose triangles, a terrain and a concave polygon, which last as long as the program.
const cas_mesh *const *game_meshes(void);

// Places one of those, or moves a collider that may have one.
cas_status change_mesh(cas_world *world, cas_collider_id id, byte_reader *input);

// Makes a mesh of any kind from the input, and if that is accepted, places it and asks about it.
void try_new_mesh(const cas_host *host, byte_reader *input);

#endif
