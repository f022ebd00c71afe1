// Shares out slots so that the sum of the squared ways is nearly least. Two members whose ways could not be shortened
// by a swap keep their order along the line between them, so neither has to get past the other (Turpin, Michael and
// Kumar, "CAPT", 2014).
//
// Members and slots are halved together, again and again, across their longer side. Swaps then mend what that has left.
#include "base/rectangle.h"
#include "roam/group/group_slots.h"
#include "world/top_k.h"

#define LEAST_SAVING 1e-4f // Of a swap, as a cosine. Without it, rounding could swap two back and forth.

// A member is compared with those that follow it in the order of the halving. In a small group, that is with all.
enum { MAX_PAIRS_IN_PASS = 1000000, MAX_PASSES = 16, MAX_HALVINGS = 32 };

static bool precedes_along(const void *a, const void *b) {
    const group_point *first = a;
    const group_point *second = b;
    return first->at.x < second->at.x || (first->at.x == second->at.x && first->number < second->number);
}

static bool precedes_across(const void *a, const void *b) {
    const group_point *first = a;
    const group_point *second = b;
    return first->at.y < second->at.y || (first->at.y == second->at.y && first->number < second->number);
}

static vec2 size_of(const group_point *points, int32_t count) {
    ground_rectangle all = empty_rectangle();
    for (int32_t i = 0; i < count; i++) {
        all = rectangle_union(all, square_round(points[i].at, 0.0f));
    }
    return v2_sub(all.high, all.low);
}

static void sort_both(group_point *members, group_point *slots, int32_t count) {
    vec2 from = size_of(members, count);
    vec2 to = size_of(slots, count);
    precedes_fn *precedes = from.x * to.x > from.y * to.y ? precedes_along : precedes_across;
    cas_top_k_sort(&(top_k_heap){members, sizeof *members, precedes, count, count});
    cas_top_k_sort(&(top_k_heap){slots, sizeof *slots, precedes, count, count});
}

static void halve(group_point *members, group_point *slots, int32_t count) {
    struct {
        int32_t first;
        int32_t count;
    } parts[MAX_HALVINGS] = {{0, count}};
    for (int32_t top = 0; top >= 0;) {
        int32_t first = parts[top].first;
        int32_t size = parts[top].count;
        if (size < 2) {
            top--;
            continue;
        }
        sort_both(members + first, slots + first, size);
        parts[top++].count = size / 2;
        parts[top].first = first + size / 2;
        parts[top].count = size - size / 2;
    }
}

// Returns whether it made any.
static bool make_swaps(const group_point *members, group_point *slots, int32_t count) {
    int32_t window = MAX_PAIRS_IN_PASS / count;
    bool swapped = false;
    for (int32_t i = 0; i < count; i++) {
        for (int32_t k = i + 1; k < mini(i + window, count); k++) {
            vec2 before = v2_sub(members[k].at, members[i].at);
            vec2 after = v2_sub(slots[k].at, slots[i].at);
            float alike = v2_dot(before, after);
            if (alike < 0.0f && alike < -LEAST_SAVING * v2_length(before) * v2_length(after)) {
                group_point other = slots[k];
                slots[k] = slots[i];
                slots[i] = other;
                swapped = true;
            }
        }
    }
    return swapped;
}

void cas_share_slots(group_point *members, group_point *slots, int32_t count) {
    halve(members, slots, count);
    int32_t passes = 0;
    while (passes < MAX_PASSES && make_swaps(members, slots, count)) {
        passes++;
    }
}
