#include "base/random.h"
#include "roam/group/group_slots.h"

#define CELL_PITCHES 1.25f
#define FARTHEST_CELL 1e9f

enum { BUCKETS_PER_SLOT = 2 };

static int32_t bucket_count(const slot_set *set) {
    return BUCKETS_PER_SLOT * set->layout.wanted;
}

static size_t head_count(const slot_set *set) {
    return (size_t)bucket_count(set) + (size_t)set->layout.wanted;
}

cas_status cas_slot_set_open(slot_set *set, const cas_host *host, const slot_layout *layout) {
    *set = (slot_set){.layout = *layout};
    set->slots = cas_allocate(host, (size_t)layout->wanted, sizeof *set->slots);
    set->heads = cas_allocate(host, head_count(set), sizeof *set->heads);
    return set->slots && set->heads ? CAS_OK : CAS_ERROR_MEMORY;
}

void cas_slot_set_close(slot_set *set, const cas_host *host) {
    cas_release(host, set->slots, (size_t)set->layout.wanted, sizeof *set->slots);
    cas_release(host, set->heads, head_count(set), sizeof *set->heads);
}

// Of the cell that is so many columns and rows from that of a point.
static int32_t bucket_of(const slot_set *set, vec2 point, int32_t columns, int32_t rows) {
    vec2 cell = v2_scale(v2_sub(point, set->layout.center.at), 1.0f / (CELL_PITCHES * set->layout.pitch));
    int32_t column = (int32_t)floorf(clampf(cell.x, -FARTHEST_CELL, FARTHEST_CELL)) + columns;
    int32_t row = (int32_t)floorf(clampf(cell.y, -FARTHEST_CELL, FARTHEST_CELL)) + rows;
    return (int32_t)((uint32_t)random_stream((uint32_t)column, (uint32_t)row) % (uint32_t)bucket_count(set));
}

// The nearest of the first so many slots that is within a distance, which is no more than a cell.
static int32_t nearest_within(const slot_set *set, vec2 point, float distance, int32_t among) {
    int32_t nearest = NO_SLOT;
    for (int32_t cell = 0; cell < 9; cell++) {
        int32_t number = set->heads[bucket_of(set, point, cell % 3 - 1, cell / 3 - 1)] - 1;
        for (; number != NO_SLOT; number = set->heads[bucket_count(set) + number] - 1) {
            float apart = v2_distance(set->slots[number].at, point);
            if (apart < distance && number < among) {
                distance = apart;
                nearest = number;
            }
        }
    }
    return nearest;
}

bool cas_slot_set_has_room(const slot_set *set, vec2 point) {
    return nearest_within(set, point, set->layout.closest, set->count) == NO_SLOT;
}

bool cas_slot_set_add(slot_set *set, place where) {
    if (!cas_slot_set_has_room(set, where.at)) {
        return false;
    }
    int32_t *head = &set->heads[bucket_of(set, where.at, 0, 0)];
    set->heads[bucket_count(set) + set->count] = *head;
    set->slots[set->count++] = where;
    *head = set->count;
    return true;
}

int32_t cas_slot_set_nearest(const slot_set *set, vec2 point, int32_t among) {
    int32_t nearest = nearest_within(set, point, CELL_PITCHES * set->layout.pitch, among);
    if (nearest != NO_SLOT) {
        return nearest;
    }
    float least = FLT_MAX;
    for (int32_t number = 0; number < among; number++) {
        vec2 offset = v2_sub(set->slots[number].at, point);
        if (v2_dot(offset, offset) < least) {
            least = v2_dot(offset, offset);
            nearest = number;
        }
    }
    return nearest;
}
