// A blob: the slots that are the shortest walk from the centre.
//
// A flood spreads over a hexagonal lattice of half the pitch, whose points move out of walls and so find the doors.
// Every second point of every second row is a slot. A point's cost is its straight distance plus the steps that the
// flood has lost on the way, which keeps a blob in the open round. Squeezing through a gap, or leaving the centre's
// storey, costs as much as the blob is wide, so that a room fills before it overflows.
#include "base/random.h"
#include "roam/group/group_slots.h"

#define WALL_ROOM 1.0f    // In radii: what a point keeps from walls if it can.
#define SQUEEZE_ROOM 0.9f // A step that has less is a squeeze.
#define LEAST_ROOM 0.05f  // A slot has no less.

// Four points make a slot, and the rest are for the rim and for places too narrow to hold any.
enum { POINTS_PER_SLOT = 16, EXTRA_POINTS = 256, SIDES = 6 };

typedef enum point_state {
    POINT_UNSEEN, // Or it could not be walked to so far.
    POINT_QUEUED,
    POINT_PUT_OFF, // It has been walked to, and has queued again at a higher cost.
    POINT_REACHED
} point_state;

typedef struct lattice_point {
    int32_t column;
    int32_t row; // Each is half a column farther along than the last.
    spot here;
    float detour; // Its cost, less its straight distance.
    uint8_t state;
    bool squeezed; // In the last step to it.
    bool used;     // This entry of the hash table is.
} lattice_point;

typedef struct blob_flood {
    survey *level;
    slot_set *set;
    lattice_point *table; // Twice the capacity.
    uint64_t *heap;       // Places in the table, under their costs.
    int32_t capacity;
    int32_t count;
    int32_t queued;
    float spacing;
    float penalty;
} blob_flood;

static const int32_t side_columns[SIDES] = {1, 0, -1, -1, 0, 1};
static const int32_t side_rows[SIDES] = {0, 1, 1, 0, -1, -1};

// The entry that holds a point, or else the one that would.
static lattice_point *entry_of(const blob_flood *flood, int32_t column, int32_t row) {
    uint32_t size = 2u * (uint32_t)flood->capacity;
    uint32_t at = (uint32_t)random_stream((uint32_t)column, (uint32_t)row) % size;
    while (flood->table[at].used && (flood->table[at].column != column || flood->table[at].row != row)) {
        at = (at + 1) % size;
    }
    return &flood->table[at];
}

static vec2 offset_of(const blob_flood *flood, const lattice_point *point) {
    vec2 local = {ROW_SPACING * (float)point->row, (float)point->column + 0.5f * (float)point->row};
    return v2_rotate(v2_scale(local, flood->spacing), flood->set->layout.forward);
}

static int32_t steps_from_center(const lattice_point *point) {
    int32_t sum = point->column + point->row;
    return maxi(maxi(maxi(point->column, -point->column), maxi(point->row, -point->row)), maxi(sum, -sum));
}

static float detour_by_way_of(const blob_flood *flood, const lattice_point *from, const lattice_point *to) {
    return from->detour + flood->spacing * (float)(1 + steps_from_center(from) - steps_from_center(to));
}

static void enqueue(blob_flood *flood, lattice_point *point, point_state state) {
    uint32_t bits; // Positive floats sort as their bits do.
    float cost = v2_length(offset_of(flood, point)) + point->detour;
    memcpy(&bits, &cost, sizeof bits);
    uint64_t item = (uint64_t)bits << 32 | (uint32_t)(point - flood->table);
    int32_t at = flood->queued++;
    for (; at > 0 && item < flood->heap[(at - 1) / 2]; at = (at - 1) / 2) {
        flood->heap[at] = flood->heap[(at - 1) / 2];
    }
    flood->heap[at] = item;
    point->state = (uint8_t)state;
}

static lattice_point *take_cheapest(blob_flood *flood) {
    uint64_t *heap = flood->heap;
    lattice_point *cheapest = &flood->table[(uint32_t)heap[0]];
    uint64_t last = heap[--flood->queued];
    int32_t at = 0;
    for (int32_t child = 1; child < flood->queued; child = 2 * at + 1) {
        child += child + 1 < flood->queued && heap[child + 1] < heap[child];
        if (last < heap[child]) {
            break;
        }
        heap[at] = heap[child];
        at = child;
    }
    heap[at] = last;
    return cheapest;
}

static void reach(blob_flood *flood, lattice_point *point) {
    point->state = POINT_REACHED;
    bool is_center = point->column == 0 && point->row == 0;
    if (point->column % 2 == 0 && point->row % 2 == 0 &&
        (is_center || point->here.room >= LEAST_ROOM * flood->level->def.radius)) {
        cas_slot_set_add(flood->set, point->here.where);
    }
    for (int32_t side = 0; side < SIDES; side++) {
        int32_t column = point->column + side_columns[side];
        int32_t row = point->row + side_rows[side];
        lattice_point *next = entry_of(flood, column, row);
        if (next->state == POINT_UNSEEN && (next->used || flood->count < flood->capacity)) {
            flood->count += !next->used;
            *next = (lattice_point){.column = column, .row = row, .used = true};
            next->detour = detour_by_way_of(flood, point, next);
            enqueue(flood, next, POINT_QUEUED);
        }
    }
}

static bool is_on_center_storey(const blob_flood *flood, const lattice_point *point) {
    return same_storey(&flood->level->def, point->here.where.height, flood->set->layout.center.height);
}

// Tries to walk to a point from one that has been reached.
static bool step_to(const blob_flood *flood, const lattice_point *from, lattice_point *to, bool squeezing) {
    survey *level = flood->level;
    vec2 at = within_limits(v2_add(flood->set->layout.center.at, offset_of(flood, to)));
    place near = {at, level->body.grounded ? cas_survey_walk(level, from->here.where, at, 0.0f).height
                                           : from->here.where.height};
    to->here = cas_survey_find_spot(level, near, WALL_ROOM * level->def.radius,
                                    minf(0.5f * flood->spacing, 2.0f * level->pitch));
    bend way;
    if (to->here.room < 0.0f ||
        !(squeezing ? cas_survey_connects(level, from->here.where, to->here.where, 0.0f, &way)
                    : cas_survey_reaches(level, from->here.where, to->here.where, SQUEEZE_ROOM * level->def.radius))) {
        return false;
    }
    bool leaves =
        (squeezing && !from->squeezed) || (is_on_center_storey(flood, from) && !is_on_center_storey(flood, to));
    to->squeezed = squeezing;
    to->detour = detour_by_way_of(flood, from, to) + (leaves ? flood->penalty : 0.0f);
    return true;
}

static bool walk_to_point(const blob_flood *flood, lattice_point *point) {
    const lattice_point *sources[SIDES];
    int32_t count = 0;
    for (int32_t side = 0; side < SIDES; side++) {
        const lattice_point *from = entry_of(flood, point->column + side_columns[side], point->row + side_rows[side]);
        if (from->state == POINT_REACHED) {
            int32_t at = count++;
            float detour = detour_by_way_of(flood, from, point);
            for (; at > 0 && detour < detour_by_way_of(flood, sources[at - 1], point); at--) {
                sources[at] = sources[at - 1];
            }
            sources[at] = from;
        }
    }
    for (int32_t tried = 0; tried < 2 * count; tried++) {
        if (step_to(flood, sources[tried % count], point, tried >= count)) {
            return true;
        }
    }
    return false;
}

static void spread(blob_flood *flood) {
    lattice_point *center = entry_of(flood, 0, 0);
    *center = (lattice_point){.here.where = flood->set->layout.center, .used = true};
    flood->count = 1;
    reach(flood, center);
    while (flood->queued > 0 && flood->set->count < flood->set->layout.wanted) {
        lattice_point *point = take_cheapest(flood);
        float expected = point->detour;
        if (point->state == POINT_QUEUED && !walk_to_point(flood, point)) {
            point->state = POINT_UNSEEN;
        } else if (point->detour > expected) {
            enqueue(flood, point, POINT_PUT_OFF);
        } else {
            reach(flood, point);
        }
    }
}

cas_status cas_flood_blob(survey *level, const cas_host *host, slot_set *set) {
    const slot_layout *layout = &set->layout;
    blob_flood flood = {.level = level,
                        .set = set,
                        .capacity = POINTS_PER_SLOT * layout->wanted + EXTRA_POINTS,
                        .spacing = 0.5f * layout->pitch,
                        .penalty = layout->pitch * sqrtf((float)layout->wanted)};
    size_t capacity = (size_t)flood.capacity;
    flood.table = cas_allocate(host, 2 * capacity, sizeof *flood.table);
    flood.heap = cas_reserve(host, capacity, sizeof *flood.heap);
    cas_status status = flood.table && flood.heap ? CAS_OK : CAS_ERROR_MEMORY;
    if (status == CAS_OK) {
        spread(&flood);
    }
    cas_release(host, flood.table, 2 * capacity, sizeof *flood.table);
    cas_release(host, flood.heap, capacity, sizeof *flood.heap);
    return status;
}
