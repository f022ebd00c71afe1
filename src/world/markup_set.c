#include "world/markup_set.h"

#include "world/steering.h"

typedef union any_def {
    cas_link_def link;
    cas_area_def area;
} any_def;

static size_t item_size(const markup_kind *kind) {
    return kind->def_size + (size_t)kind->rectangles * sizeof(rectangle_node);
}

static void *def_at(const markup_set *set, const markup_kind *kind, int32_t index) {
    return (char *)set->defs + (size_t)index * kind->def_size;
}

static cas_status reserve(markup_set *set, const markup_kind *kind, const cas_host *host, int32_t capacity) {
    if (capacity <= set->capacity) {
        return CAS_OK;
    }
    CAS_TRY(cas_slots_reserve(&set->ids, host, capacity));
    markup_set grown = *set;
    grown.defs = cas_allocate(host, (size_t)capacity, item_size(kind));
    if (!grown.defs) {
        return CAS_ERROR_MEMORY;
    }
    grown.capacity = capacity;
    grown.index.nodes = def_at(&grown, kind, capacity);
    if (set->defs) {
        memcpy(grown.defs, set->defs, (size_t)set->capacity * kind->def_size);
        memcpy(grown.index.nodes, set->index.nodes,
               (size_t)(set->capacity * kind->rectangles) * sizeof(rectangle_node));
        cas_release(host, set->defs, (size_t)set->capacity, item_size(kind));
    }
    *set = grown;
    return CAS_OK;
}

static void store(markup_set *set, const markup_kind *kind, int32_t axes, int32_t index, const void *def) {
    memcpy(def_at(set, kind, index), def, kind->def_size);
    for (int32_t which = 0; which < kind->rectangles; which++) {
        cas_rectangles_insert(&set->index, index * kind->rectangles + which, kind->rectangle(def, axes, which));
    }
}

static void take_from_index(markup_set *set, const markup_kind *kind, int32_t index) {
    for (int32_t which = 0; which < kind->rectangles; which++) {
        cas_rectangles_remove(&set->index, index * kind->rectangles + which);
    }
}

cas_status cas_markup_add(markup_set *set, const markup_kind *kind, const cas_world *world, const void *def,
                          int32_t *index) {
    CAS_TRY(set->ids.live < kind->limit ? CAS_OK : CAS_ERROR_LIMIT);
    if (set->ids.live == set->capacity) {
        int32_t capacity = mini(next_capacity(set->capacity, set->capacity + 1), kind->limit);
        CAS_TRY(reserve(set, kind, cas_world_host(world), capacity));
    }
    *index = cas_slots_take(&set->ids);
    store(set, kind, cas_world_axes(world), *index, def);
    return CAS_OK;
}

void cas_markup_replace(markup_set *set, const markup_kind *kind, int32_t axes, int32_t index, const void *def) {
    take_from_index(set, kind, index);
    store(set, kind, axes, index, def);
}

void cas_markup_remove(markup_set *set, const markup_kind *kind, int32_t index) {
    take_from_index(set, kind, index);
    cas_slots_give_back(&set->ids, index);
}

void cas_markup_list(const markup_set *set, void *ids, int32_t capacity, int32_t *count) {
    int32_t listed = 0;
    for (int32_t index = 0; index < set->ids.count && listed < capacity; index++) {
        if (slot_in_use(&set->ids, index)) {
            const uint32_t id[2] = {(uint32_t)index, set->ids.slots[index].generation};
            memcpy((char *)ids + (size_t)listed++ * sizeof id, id, sizeof id);
        }
    }
    *count = set->ids.live;
}

static void destroy_set(markup_set *set, const markup_kind *kind, const cas_host *host) {
    cas_release(host, set->defs, (size_t)set->capacity, item_size(kind));
    cas_slots_destroy(&set->ids, host);
}

void cas_markup_destroy(level_markup *markup, const cas_host *host) {
    destroy_set(&markup->links, &cas_link_markup, host);
    destroy_set(&markup->areas, &cas_area_markup, host);
}

static any_def shifted(const markup_set *set, const markup_kind *kind, int32_t index, cas_vec3 offset) {
    any_def def;
    memcpy(&def, def_at(set, kind, index), kind->def_size);
    kind->shift(&def, offset);
    return def;
}

static cas_status check_shift(const markup_set *set, const markup_kind *kind, cas_vec3 offset) {
    for (int32_t index = 0; index < set->ids.count; index++) {
        if (slot_in_use(&set->ids, index)) {
            any_def def = shifted(set, kind, index, offset);
            CAS_TRY(kind->is_sound(&def) ? CAS_OK : CAS_ERROR_RANGE);
        }
    }
    return CAS_OK;
}

cas_status cas_markup_check_shift(const level_markup *markup, cas_vec3 offset) {
    CAS_TRY(check_shift(&markup->links, &cas_link_markup, offset));
    return check_shift(&markup->areas, &cas_area_markup, offset);
}

static void shift_set(markup_set *set, const markup_kind *kind, int32_t axes, cas_vec3 offset) {
    for (int32_t index = 0; index < set->ids.count; index++) {
        if (slot_in_use(&set->ids, index)) {
            any_def def = shifted(set, kind, index, offset);
            cas_markup_replace(set, kind, axes, index, &def);
        }
    }
}

bool cas_markup_shift(level_markup *markup, int32_t axes, cas_vec3 offset) {
    shift_set(&markup->links, &cas_link_markup, axes, offset);
    shift_set(&markup->areas, &cas_area_markup, axes, offset);
    return markup->links.ids.live + markup->areas.ids.live > 0;
}

static void write_set(const markup_set *set, const markup_kind *kind, byte_writer *writer) {
    record_layout layout;
    cas_layout_write(&layout, kind->record, writer);
    cas_slots_write(&set->ids, writer);
    for (int32_t index = 0; index < set->ids.count; index++) {
        if (slot_in_use(&set->ids, index)) {
            cas_record_write(&layout, def_at(set, kind, index), writer);
        }
    }
}

void cas_markup_write(const level_markup *markup, byte_writer *writer) {
    write_set(&markup->links, &cas_link_markup, writer);
    write_set(&markup->areas, &cas_area_markup, writer);
}

static cas_status read_set(markup_set *set, const markup_kind *kind, const cas_host *host, int32_t axes,
                           byte_reader *reader) {
    record_layout layout;
    CAS_TRY(cas_layout_read(&layout, kind->record, reader));
    CAS_TRY(cas_slots_read(&set->ids, host, reader, kind->limit));
    CAS_TRY(reserve(set, kind, host, set->ids.count));
    for (int32_t index = 0; index < set->ids.count; index++) {
        if (slot_in_use(&set->ids, index)) {
            any_def def;
            kind->init(&def);
            CAS_TRY(cas_record_read(&layout, &def, reader) && kind->is_sound(&def) ? CAS_OK : CAS_ERROR_CORRUPT);
            store(set, kind, axes, index, &def);
        }
    }
    return CAS_OK;
}

cas_status cas_markup_read(level_markup *markup, const cas_host *host, int32_t axes, byte_reader *reader) {
    CAS_TRY(read_set(&markup->links, &cas_link_markup, host, axes, reader));
    return read_set(&markup->areas, &cas_area_markup, host, axes, reader);
}
