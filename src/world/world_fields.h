// The records of a world's snapshot.
#ifndef CAS_WORLD_WORLD_FIELDS_H
#define CAS_WORLD_WORLD_FIELDS_H

#include "world/state.h"

typedef struct saved_collider {
    collider options;
    cas_shape shape;
} saved_collider;

typedef struct saved_mesh {
    uint64_t checksum;
    cas_transform transform;
} saved_mesh;

extern const record_type cas_log_record;      // change_log
extern const record_type cas_change_record;   // world_change
extern const record_type cas_speeds_record;   // speed_watch
extern const record_type cas_collider_record; // saved_collider
extern const record_type cas_mesh_record;     // saved_mesh
extern const record_type cas_link_record;     // cas_link_def
extern const record_type cas_area_record;     // cas_area_def

#endif
