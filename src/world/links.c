// Adding, changing and finding off-mesh links.
#include "world/world_fields.h"

#define FIRST_DEF_SIZE CAS_SIZE_THROUGH(cas_link_def, duration)
#define ALL_FLAGS (2u * CAS_LINK_HOST_MOVES - 1u)
#define LONGEST_DURATION 1e6f // In seconds.

static const cas_link_def default_def = {.size = sizeof(cas_link_def), .kind = CAS_LINK_DOOR, .layers = 1};

static cas_status check_def(const cas_link_def *def, cas_error *error) {
    if (def->flags & ~ALL_FLAGS) {
        return CAS_FAIL(error, CAS_ERROR_RANGE, "flags", -1, "flags holds a bit that is no cas_link_flags");
    }
    if (def->kind < CAS_LINK_DOOR || def->kind > CAS_LINK_LIFT) {
        return CAS_FAIL(error, CAS_ERROR_RANGE, "kind", -1, "kind must be a cas_link_kind");
    }
    CAS_TRY(blame(error, check_vec3(def->start), "start"));
    CAS_TRY(blame(error, check_vec3(def->end), "end"));
    CAS_TRY(cas_check_field(error, "cost", def->cost, 0.0f, CAS_MAX_LENGTH, "from 0 to 1000000000"));
    return cas_check_field(error, "duration", def->duration, 0.0f, LONGEST_DURATION, "from 0 to 1000000 seconds");
}

static cas_status read_def(cas_link_def *own, const cas_link_def *def, cas_error *error) {
    *own = default_def;
    CAS_TRY(blame(error, def ? CAS_OK : CAS_ERROR_NULL, "def"));
    CAS_TRY(cas_def_read(own, def, FIRST_DEF_SIZE, error));
    CAS_TRY(check_def(own, error));
    own->start = v3_flush(own->start);
    own->end = v3_flush(own->end);
    own->cost = flush_tiny(own->cost);
    own->duration = flush_tiny(own->duration);
    return CAS_OK;
}

static void init(void *def) {
    cas_link_def_init(def, sizeof(cas_link_def));
}

static bool is_sound(const void *def) {
    return check_def(def, NULL) == CAS_OK;
}

static void shift(void *def, cas_vec3 offset) {
    cas_link_def *link = def;
    link->start = v3_flush(v3_add(link->start, offset));
    link->end = v3_flush(v3_add(link->end, offset));
}

static ground_rectangle end_rectangle(const void *def, int32_t axes, int32_t which) {
    const cas_link_def *link = def;
    return square_round(axes_ground(axes, which == 0 ? link->start : link->end), 0.0f);
}

const markup_kind cas_link_markup = {sizeof(cas_link_def), &cas_link_record, CAS_MAX_LINKS, 2, init, is_sound, shift,
                                     end_rectangle};

const cas_link_def *cas_world_find_link(const cas_world *world, cas_link_id id) {
    const markup_set *set = &world->markup.links;
    return slot_matches(&set->ids, id.index, id.generation) ? (const cas_link_def *)set->defs + id.index : NULL;
}

static cas_status check_link(const cas_world *world, cas_link_id id) {
    CAS_TRY(world ? CAS_OK : CAS_ERROR_NULL);
    return cas_world_find_link(world, id) ? CAS_OK : CAS_ERROR_ID;
}

// Records that a link has come or gone. One that is off is nothing to paths.
static void note_link(cas_world *world, int32_t index, const cas_link_def *def, bool opens) {
    for (int32_t which = 0; which < 2 && !(def->flags & CAS_LINK_OFF); which++) {
        cas_note_markup_change(world,
                               (world_change){.region = end_rectangle(def, world->axes, which),
                                              .link_layers = def->layers,
                                              .opens = opens},
                               (const float[]){axes_height(world->axes, which == 0 ? def->start : def->end), def->cost,
                                               (float)(def->flags & CAS_LINK_ONE_WAY), (float)index},
                               4);
    }
    memcpy(&world->markup.links.ids.slots[index].link, &world->changes.revision, sizeof(uint32_t));
}

static bool same_point(cas_vec3 first, cas_vec3 second) {
    return first.x == second.x && first.y == second.y && first.z == second.z;
}

static bool same_to_paths(const cas_link_def *first, const cas_link_def *second) {
    return same_point(first->start, second->start) && same_point(first->end, second->end) &&
           first->layers == second->layers && first->cost == second->cost &&
           !((first->flags ^ second->flags) & (CAS_LINK_ONE_WAY | CAS_LINK_OFF));
}

cas_status cas_link_def_init(cas_link_def *def, size_t size) {
    return cas_def_write(def, size, &default_def, FIRST_DEF_SIZE, sizeof default_def);
}

cas_status cas_link_add(cas_world *world, const cas_link_def *def, cas_link_id *id, cas_error *error) {
    CAS_TRY(blame(error, world ? CAS_OK : CAS_ERROR_NULL, "world"));
    cas_link_def own;
    CAS_TRY(read_def(&own, def, error));
    int32_t index;
    CAS_TRY(blame(error, cas_markup_add(&world->markup.links, &cas_link_markup, world, &own, &index), "world"));
    note_link(world, index, &own, true);
    if (id) {
        *id = cas_world_link_of_end(world, 2 * index);
    }
    return CAS_OK;
}

cas_status cas_link_remove(cas_world *world, cas_link_id id) {
    CAS_TRY(check_link(world, id));
    note_link(world, (int32_t)id.index, cas_world_find_link(world, id), false);
    cas_markup_remove(&world->markup.links, &cas_link_markup, (int32_t)id.index);
    return CAS_OK;
}

cas_status cas_link_get_def(const cas_world *world, cas_link_id id, cas_link_def *def, size_t size) {
    CAS_TRY(check_link(world, id));
    return cas_def_write(def, size, cas_world_find_link(world, id), FIRST_DEF_SIZE, sizeof *def);
}

cas_status cas_link_set_def(cas_world *world, cas_link_id id, const cas_link_def *def, cas_error *error) {
    CAS_TRY(blame(error, check_link(world, id), world ? "id" : "world"));
    cas_link_def own;
    CAS_TRY(read_def(&own, def, error));
    const cas_link_def *old = cas_world_find_link(world, id);
    if (!same_to_paths(old, &own)) {
        note_link(world, (int32_t)id.index, old, false);
        note_link(world, (int32_t)id.index, &own, true);
    }
    cas_markup_replace(&world->markup.links, &cas_link_markup, world->axes, (int32_t)id.index, &own);
    return CAS_OK;
}

cas_status cas_world_list_links(const cas_world *world, cas_link_id *ids, int32_t capacity, int32_t *count) {
    CAS_TRY(world && count ? check_array(ids, capacity) : CAS_ERROR_NULL);
    cas_markup_list(&world->markup.links, ids, capacity, count);
    return CAS_OK;
}

int32_t cas_world_next_link_end(const cas_world *world, ground_rectangle region, int32_t after) {
    return cas_rectangles_next(&world->markup.links.index, region, after);
}

cas_link_id cas_world_link_of_end(const cas_world *world, int32_t number) {
    return (cas_link_id){(uint32_t)number / 2, world->markup.links.ids.slots[number / 2].generation};
}

bool cas_world_link_has_changed(const cas_world *world, cas_link_id id, uint32_t revision) {
    uint32_t now = world->changes.revision;
    return !cas_world_find_link(world, id) ||
           now - (uint32_t)world->markup.links.ids.slots[id.index].link < now - revision;
}
