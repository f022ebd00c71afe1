// How a world stores its links and areas. Each kind is a set of defs with ids, and an index of where they are.
#ifndef CAS_WORLD_MARKUP_SET_H
#define CAS_WORLD_MARKUP_SET_H

#include "base/record.h"
#include "base/slots.h"
#include "world/markup.h"

// What tells links from areas.
typedef struct markup_kind {
    size_t def_size;
    const record_type *record;
    int32_t limit;
    int32_t rectangles; // That each def has in the index.
    void (*init)(void *def);
    bool (*is_sound)(const void *def);
    void (*shift)(void *def, cas_vec3 offset);
    ground_rectangle (*rectangle)(const void *def, int32_t axes, int32_t which);
} markup_kind;

extern const markup_kind cas_link_markup;
extern const markup_kind cas_area_markup;

// All zeros is an empty set.
typedef struct markup_set {
    slot_table ids;
    void *defs; // One block with the nodes of the index.
    int32_t capacity;
    rectangle_tree index;
} markup_set;

typedef struct level_markup {
    markup_set links; // A slot's link is the world's revision after the last change that mattered to paths.
    markup_set areas;
} level_markup;

// Takes a checked def, and gives its index.
cas_status cas_markup_add(markup_set *set, const markup_kind *kind, const cas_world *world, const void *def,
                          int32_t *index);
void cas_markup_replace(markup_set *set, const markup_kind *kind, int32_t axes, int32_t index, const void *def);
void cas_markup_remove(markup_set *set, const markup_kind *kind, int32_t index);

// Writes ids, which are pairs of an index and a generation.
void cas_markup_list(const markup_set *set, void *ids, int32_t capacity, int32_t *count);

// The rest take both sets of a world.

void cas_markup_destroy(level_markup *markup, const cas_host *host);

cas_status cas_markup_check_shift(const level_markup *markup, cas_vec3 offset);

// Returns whether there is any link or area.
bool cas_markup_shift(level_markup *markup, int32_t axes, cas_vec3 offset);

void cas_markup_write(const level_markup *markup, byte_writer *writer);

// Reads into empty sets, which must be destroyed even after a failure.
cas_status cas_markup_read(level_markup *markup, const cas_host *host, int32_t axes, byte_reader *reader);

#endif
