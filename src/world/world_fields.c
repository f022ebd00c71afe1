// base/record.h explains these tables. What the game has set is checked as it is in the public calls, and not here.
#include "world/world_fields.h"

#define RECORD change_log
static const record_field log_fields[] = {
    KEEP(revision, ANY_BITS),        KEEP(history, ANY_BITS), KEEP(layer_revisions, ANY_BITS),
    KEEP(markup_revision, ANY_BITS), SKIP(changes),
};
#undef RECORD

#define RECORD world_change
static const record_field change_fields[] = {
    KEEP(region, ANY_BITS),  KEEP(layers, ANY_BITS),      KEEP(opens, ANY_BITS),
    KEEP(history, ANY_BITS), KEEP(link_layers, ANY_BITS), KEEP(area_layers, ANY_BITS),
};
#undef RECORD

// 1.0 wrote the fields of the next two in this order.
#define RECORD speed_watch
static const record_field speeds_fields[] = {
    KEEP(top_squared, ANY_BITS),
    KEEP(round_squared, ANY_BITS),
    KEEP(cursor, ANY_BITS),
    KEEP(moving, ANY_BITS),
};
#undef RECORD

#define RECORD saved_collider
static const record_field collider_fields[] = {
    KEEP(options.user_data, ANY_BITS),
    KEEP(options.velocity, ANY_BITS),
    KEEP(options.layers, ANY_BITS),
    KEEP(shape, ANY_BITS),
};
#undef RECORD

#define RECORD saved_mesh
static const record_field mesh_fields[] = {KEEP(checksum, ANY_BITS), KEEP(transform, ANY_BITS)};
#undef RECORD

#define RECORD cas_link_def
static const record_field link_fields[] = {
    SKIP(size),
    KEEP(flags, ANY_BITS),
    KEEP(user_data, ANY_BITS),
    KEEP(start, ANY_BITS),
    KEEP(end, ANY_BITS),
    KEEP(kind, ANY_BITS),
    KEEP(layers, ANY_BITS),
    KEEP(cost, ANY_BITS),
    KEEP(duration, ANY_BITS),
};
#undef RECORD

#define RECORD cas_area_def
static const record_field area_fields[] = {
    SKIP(size),           KEEP(layers, ANY_BITS),      KEEP(user_data, ANY_BITS), KEEP(shape, ANY_BITS),
    KEEP(cost, ANY_BITS), KEEP(speed_scale, ANY_BITS),
};
#undef RECORD

const record_type cas_log_record = RECORD_TYPE(log_fields);
const record_type cas_change_record = RECORD_TYPE(change_fields);
const record_type cas_speeds_record = RECORD_TYPE(speeds_fields);
const record_type cas_collider_record = RECORD_TYPE(collider_fields);
const record_type cas_mesh_record = RECORD_TYPE(mesh_fields);
const record_type cas_link_record = RECORD_TYPE(link_fields);
const record_type cas_area_record = RECORD_TYPE(area_fields);
