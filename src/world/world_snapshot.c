// Snapshots. They hold the colliders and not the broadphase, on which no result depends, so a restore builds it anew.
//
//     axes, the change log, the watch on speeds, links and areas, the slots, and then each collider with its shape in
//     order of index
//
// A collider that has a mesh is followed by its transform. The mesh itself is the game's, and is named by its checksum.
#include "world/mesh_catalog.h"

typedef struct saved_collider {
    collider options;
    cas_shape shape;
} saved_collider;

typedef struct saved_mesh {
    uint64_t checksum;
    cas_transform transform;
} saved_mesh;

_Static_assert(sizeof(saved_collider) == 72 && sizeof(saved_mesh) == 48, "padding would put stray bytes in a snapshot");

// What a restore has read so far.
typedef struct restoration {
    cas_world world;
    box_entry *entries;
    int32_t entry_count;
    mesh_catalog catalog;
} restoration;

// Rises with any change to what is written, the layout of a struct included.
#define WORLD_FORMAT (CAS_FIRST_SNAPSHOT_FORMAT + 1)

static parcel_kind snapshot_kind(void) {
    return snapshot_parcel("CASW", "world snapshot", WORLD_FORMAT);
}

// A ring that has not yet gone round is written only as far as it is used. What follows is zero.
static size_t used_size(const change_log *log) {
    size_t count = log->revision < REMEMBERED_CHANGES ? log->revision : REMEMBERED_CHANGES;
    return offsetof(change_log, changes) + count * sizeof *log->changes;
}

static void write_world(const void *object, byte_writer *writer) {
    const cas_world *world = object;
    const slot_table *ids = &world->set.ids;
    cas_write_u32(writer, (uint32_t)world->axes);
    cas_write_bytes(writer, &world->changes, used_size(&world->changes));
    cas_write_bytes(writer, &world->speeds, sizeof world->speeds);
    cas_markup_write(&world->markup, writer);

    // As cas_slots_write(), but without the links of slots in use, which depend on the history of the pools.
    cas_write_u32(writer, (uint32_t)ids->count);
    cas_write_u32(writer, (uint32_t)(ids->live < ids->count ? ids->first_free : BVH_NONE));
    for (int32_t index = 0; index < ids->count; index++) {
        slot saved = {ids->slots[index].generation, slot_in_use(ids, index) ? 0 : ids->slots[index].link};
        cas_write_bytes(writer, &saved, sizeof saved);
    }
    for (int32_t index = 0; index < ids->count; index++) {
        if (slot_in_use(ids, index)) {
            saved_collider saved = {world->set.colliders[index], shape_at(&world->set, index)};
            cas_write_bytes(writer, &saved, sizeof saved);
            const placed_mesh *placed = mesh_at(&world->set, index);
            if (placed) {
                cas_write_bytes(writer, &(saved_mesh){placed->mesh->checksum, placed->transform}, sizeof(saved_mesh));
            }
        }
    }
}

cas_status cas_world_save(const cas_world *world, void *buffer, size_t capacity, size_t *size) {
    return cas_parcel_save(snapshot_kind(), write_world, world, buffer, capacity, size);
}

static cas_status read_mesh(restoration *next, byte_reader *reader, int32_t index, box_entry *entry) {
    saved_mesh saved;
    cas_read_bytes(reader, &saved, sizeof saved);
    if (reader->overrun) {
        return CAS_ERROR_CORRUPT;
    }
    const cas_mesh *mesh = cas_catalog_find(&next->catalog, saved.checksum);
    placed_mesh placed;
    if (!mesh || cas_place_mesh(mesh, saved.transform, &placed) != CAS_OK) {
        return mesh ? CAS_ERROR_CORRUPT : CAS_ERROR_MISMATCH;
    }
    CAS_TRY(cas_pool_reserve(&next->world.set.meshes, &next->world.host, 1, sizeof placed));
    store_mesh(&next->world.set, index, &placed);
    *entry = entry_of_mesh(&placed, index);
    return CAS_OK;
}

static cas_status read_collider(restoration *next, byte_reader *reader, int32_t index, box_entry *entry) {
    collider_set *set = &next->world.set;
    saved_collider saved;
    cas_read_bytes(reader, &saved, sizeof saved);
    bool has_mesh = saved.shape.kind == MESH_KIND && reader->version != CAS_SNAPSHOT_VERSION;
    if (reader->overrun || (!has_mesh && check_shape(&saved.shape) != CAS_OK) ||
        check_vec3(saved.options.velocity) != CAS_OK) {
        return CAS_ERROR_CORRUPT;
    }
    set->colliders[index] = saved.options;
    set_layers(set, index, saved.options.layers);
    set->ids.slots[index].link = BVH_NONE;
    if (has_mesh) {
        return read_mesh(next, reader, index, entry);
    }
    if (saved.shape.kind == CAS_SHAPE_BOX) {
        CAS_TRY(cas_pool_reserve(&set->boxes, &next->world.host, 1, sizeof(stored_box)));
        store_shape(set, index, &saved.shape);
    }
    *entry = entry_of_shape(&saved.shape, index, next->world.axes);
    return CAS_OK;
}

static cas_status read_colliders(restoration *next, byte_reader *reader) {
    collider_set *set = &next->world.set;
    const cas_host *host = &next->world.host;
    CAS_TRY(cas_slots_read(&set->ids, host, reader, CAS_MAX_COLLIDERS));
    if (reader_left(reader) < (size_t)set->ids.live * sizeof(saved_collider)) {
        return CAS_ERROR_CORRUPT;
    }
    CAS_TRY(cas_colliders_reserve(set, host, set->ids.count));
    next->entry_count = set->ids.live;
    next->entries = cas_allocate(host, (size_t)next->entry_count, sizeof *next->entries);
    if (!next->entries) {
        return CAS_ERROR_MEMORY;
    }
    for (int32_t index = 0, read = 0; index < set->ids.count; index++) {
        if (slot_in_use(&set->ids, index)) {
            CAS_TRY(read_collider(next, reader, index, &next->entries[read++]));
        }
    }
    if (reader_left(reader) != 0) {
        return CAS_ERROR_CORRUPT;
    }
    return cas_broadphase_build(&set->phase, host, next->entries, next->entry_count);
}

// The first format remembered fewer changes, and only where they were.
static void read_first_changes(change_log *log, byte_reader *reader) {
    ground_rectangle regions[64];
    const uint32_t count = sizeof regions / sizeof *regions;
    log->revision = cas_read_u32(reader);
    cas_read_bytes(reader, regions, sizeof regions);
    log->markup_revision = log->revision;
    log->history = cas_crc32(reader->data, reader->end);
    for (int32_t layer = 0; layer < LAYER_COUNT; layer++) {
        log->layer_revisions[layer] = log->revision;
    }
    for (uint32_t age = 1; age <= REMEMBERED_CHANGES; age++) {
        uint32_t revision = log->revision - age;
        ground_rectangle region = age <= count ? regions[revision % count] : square_round((vec2){0.0f, 0.0f}, FLT_MAX);
        log->changes[revision % REMEMBERED_CHANGES] = (world_change){region, CAS_ALL_BITS, 1, 0, 0, 0};
    }
}

static bool read_changes(change_log *log, byte_reader *reader) {
    if (reader->version == CAS_SNAPSHOT_VERSION) {
        read_first_changes(log, reader);
    } else {
        *log = (change_log){.revision = cas_read_u32(reader)};
        cas_read_bytes(reader, (char *)log + sizeof log->revision, used_size(log) - sizeof log->revision);
    }
    for (const world_change *change = log->changes; change < log->changes + REMEMBERED_CHANGES; change++) {
        if (!rectangles_meet(change->region, change->region)) {
            return false;
        }
    }
    return true;
}

static bool speeds_make_sense(const cas_world *world) {
    const speed_watch *watch = &world->speeds;
    int32_t moving = 0;
    for (int32_t index = 0; index < world->set.ids.count; index++) {
        moving += is_moving(world->set.colliders[index].velocity);
        if (cas_ground_speed_squared(world, index) >
            (index < watch->cursor ? watch->round_squared : watch->top_squared)) {
            return false;
        }
    }
    float fastest = moving > 0 ? 2.0f * CAS_MAX_LENGTH * CAS_MAX_LENGTH : 0.0f;
    return moving == watch->moving && watch->cursor >= 0 && watch->cursor < maxi(world->set.ids.count, 1) &&
           watch->round_squared >= 0.0f && watch->round_squared <= watch->top_squared && watch->top_squared <= fastest;
}

static cas_status read_world(restoration *next, byte_reader *reader, cas_error *error) {
    cas_world *world = &next->world;
    uint32_t axes = cas_read_u32(reader);
    bool changes_make_sense = read_changes(&world->changes, reader);
    cas_read_bytes(reader, &world->speeds, sizeof world->speeds);
    if (reader->overrun || !changes_make_sense) {
        return blame(error, CAS_ERROR_CORRUPT, "changes");
    }
    if (axes != (uint32_t)world->axes) {
        return CAS_FAIL(error, CAS_ERROR_MISMATCH, "axes", -1, "the snapshot is of a world with other axes");
    }
    if (reader->version != CAS_SNAPSHOT_VERSION) {
        CAS_TRY(blame(error, cas_markup_read(&world->markup, &world->host, world->axes, reader), "links or areas"));
    }
    cas_status status = read_colliders(next, reader);
    if (status == CAS_ERROR_MISMATCH) {
        return CAS_FAIL(error, status, "meshes", (int32_t)reader->offset,
                        "before byte %d: the snapshot has a mesh that is neither in the world nor among those given",
                        (int)reader->offset);
    }
    if (status != CAS_OK) {
        return CAS_FAIL(error, status, "colliders", (int32_t)reader->offset, "before byte %d: %s", (int)reader->offset,
                        cas_status_text(status));
    }
    return blame(error, speeds_make_sense(world) ? CAS_OK : CAS_ERROR_CORRUPT, "speeds");
}

cas_status cas_world_restore_with_meshes(cas_world *world, const void *data, size_t size, const cas_mesh *const *meshes,
                                         int32_t mesh_count, cas_error *error) {
    if (!world) {
        return blame(error, CAS_ERROR_NULL, "world");
    }
    byte_reader reader;
    CAS_TRY(cas_parcel_open(snapshot_kind(), data, size, &reader, error));
    restoration next = {.world = *world};
    next.world.set = (collider_set){0};
    next.world.markup = (level_markup){0};
    CAS_TRY(cas_catalog_create(&next.catalog, world, meshes, mesh_count, error));
    cas_status status = read_world(&next, &reader, error);
    cas_catalog_destroy(&next.catalog, &world->host);
    cas_release(&world->host, next.entries, (size_t)next.entry_count, sizeof *next.entries);
    cas_colliders_destroy(status == CAS_OK ? &world->set : &next.world.set, &world->host);
    cas_markup_destroy(status == CAS_OK ? &world->markup : &next.world.markup, &world->host);
    if (status == CAS_OK) {
        *world = next.world;
    }
    return status;
}

cas_status cas_world_restore(cas_world *world, const void *data, size_t size, cas_error *error) {
    return cas_world_restore_with_meshes(world, data, size, NULL, 0, error);
}
