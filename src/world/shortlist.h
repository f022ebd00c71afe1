// Putting results in order, in the caller's own array and without allocating.
#ifndef CAS_WORLD_SHORTLIST_H
#define CAS_WORLD_SHORTLIST_H

#include "base/maths.h"

enum { SHORTLIST_MAX_ITEM_SIZE = 24 };

// A strict order, with no ties.
typedef bool precedes_fn(const void *a, const void *b);

// Keeps the first `capacity` of the items that it is offered, whatever order they come in. Once it is full it is a
// heap, with the last of those items in front.
typedef struct shortlist {
    void *items;
    size_t item_size;
    precedes_fn *precedes;
    int32_t capacity;
    int64_t offered;
} shortlist;

static inline int32_t shortlist_count(const shortlist *list) {
    return list->offered < list->capacity ? (int32_t)list->offered : list->capacity;
}

void cas_shortlist_offer(shortlist *list, const void *items, int32_t count);

void cas_shortlist_sort(shortlist *list);

// A stable radix sort of 64-bit keys, by `bit_count` bits from `first_bit` up. `spare` is as large as `keys`, and
// neither need be aligned.
void cas_sort_keys(void *keys, void *spare, int32_t count, int32_t first_bit, int32_t bit_count);

#endif
