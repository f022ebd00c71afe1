// Ids with generations.
//
// A slot's generation is odd while it is in use and even while it is free, so neither zero nor a stale id can match.
// Free slots form a stack, and the ids that come next depend only on the calls made so far.
#ifndef CAS_BASE_SLOTS_H
#define CAS_BASE_SLOTS_H

#include "base/bytes.h"
#include "base/host.h"

typedef struct slot {
    uint32_t generation;
    int32_t link; // In use: the owner's to set, for instance to a place in a packed array. Free: the next free slot.
} slot;

// All zeros is an empty table.
typedef struct slot_table {
    slot *slots;
    int32_t capacity;
    int32_t count; // Slots that have ever been used.
    int32_t live;
    int32_t first_free; // Meaningful while live < count.
} slot_table;

static inline bool slot_in_use(const slot_table *table, int32_t index) {
    return table->slots[index].generation & 1u;
}

static inline bool slot_matches(const slot_table *table, uint32_t index, uint32_t generation) {
    return index < (uint32_t)table->count && (generation & 1u) && table->slots[index].generation == generation;
}

// Makes room for `capacity` slots in use at once.
cas_status cas_slots_reserve(slot_table *table, const cas_host *host, int32_t capacity);

// Returns the index of a free slot, for which there must be room.
int32_t cas_slots_take(slot_table *table);

void cas_slots_give_back(slot_table *table, int32_t index);

void cas_slots_destroy(slot_table *table, const cas_host *host);

void cas_slots_write(const slot_table *table, byte_writer *writer);

// Reads at most `limit` slots into an empty table, and checks the free ones. The owner checks the links of the rest,
// and destroys the table even after a failure.
cas_status cas_slots_read(slot_table *table, const cas_host *host, byte_reader *reader, int32_t limit);

#endif
