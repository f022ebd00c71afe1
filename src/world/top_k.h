// Putting results in order, in the caller's own array and without allocating.
#ifndef CAS_WORLD_TOP_K_H
#define CAS_WORLD_TOP_K_H

#include "base/maths.h"

enum { TOP_K_MAX_ITEM_SIZE = 24 };

// A strict order, with no ties.
typedef bool precedes_fn(const void *a, const void *b);

// Keeps the first `capacity` of the items that it is offered, whatever order they come in. Once it is full it is a
// heap, with the last of those items in front.
typedef struct top_k_heap {
    void *items;
    size_t item_size;
    precedes_fn *precedes;
    int32_t capacity;
    int64_t offered;
} top_k_heap;

static inline int32_t top_k_count(const top_k_heap *heap) {
    return heap->offered < heap->capacity ? (int32_t)heap->offered : heap->capacity;
}

void cas_top_k_offer(top_k_heap *heap, const void *items, int32_t count);

void cas_top_k_sort(top_k_heap *heap);

// A stable radix sort of 64-bit keys, by `bit_count` bits from `first_bit` up. `spare` is as large as `keys`, and
// neither need be aligned.
void cas_sort_keys(void *keys, void *spare, int32_t count, int32_t first_bit, int32_t bit_count);

#endif
