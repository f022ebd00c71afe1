// Searches for the grid's items whose bounds touch each other's, or those of the BVH's items.
//
// A row is in order of columns, so an entry nearly always finds its later partners among the next few. That test needs
// no lookup: a vector of entries meets the same vector, shifted by one, by two and so on. Only the entries that reach
// past those few, mostly into the next row, search the grid.
#include "world/grid_simd.h"

enum {
    CHUNK = 64, // Entries at a time: a bit for each in a word.
    SHIFTS = 5,
    CHUNK_ROOM = CHUNK + 2 * VF_MAX_WIDTH
};

_Static_assert(SHIFTS + 2 * VF_MAX_WIDTH <= GRID_PADDING, "the shifted vectors need padding");

// The bounds of some entries and of the next few, and the cells where their searches begin and end.
typedef struct chunk {
    float low[3][CHUNK_ROOM];
    float high[3][CHUNK_ROOM];
    float own_cell[CHUNK_ROOM];
    float own_row_last[CHUNK_ROOM];
    float next_row_first[CHUNK_ROOM];
    float rows_reached[CHUNK_ROOM]; // Beyond its own.
} chunk;

typedef struct pair_batch {
    entry_pair pairs[PAIR_BATCH];
    int32_t count;
    pairs_fn *visit;
    void *context;
} pair_batch;

// Hands the batch over unless it has room for `needed` more pairs.
static inline void make_room(pair_batch *batch, int32_t needed) {
    if (batch->count > PAIR_BATCH - needed) {
        batch->visit(batch->context, batch->pairs, batch->count);
        batch->count = 0;
    }
}

// One element passes about as often as none, so the first is taken without a branch.
ALWAYS_INLINE void meet_run(const box_grid *grid, pair_batch *batch, const box_entry *entry, wide_box box,
                            entry_run run) {
    do {
        uint32_t elements = run_touching(grid, run, box);
        make_room(batch, VF_WIDTH);
        int32_t count = batch->count;
        do {
            batch->pairs[count].first = *entry;
            batch->pairs[count].second = grid->entries[run.first + lowest_element(elements | 1u << VF_WIDTH)];
            count += elements != 0;
            elements &= elements - 1;
        } while (elements);
        batch->count = count;
        run.first += VF_WIDTH;
    } while (run.first < run.end);
}

static inline entry_run run_from(entry_run run, int32_t from) {
    return (entry_run){mini(maxi(run.first, from), run.end), run.end};
}

// Finds the partners of an entry from a position of the grid on.
static void meet_all(const box_grid *grid, pair_batch *batch, const box_entry *entry, int32_t from) {
    bounds box = entry_bounds(entry);
    if (!grid_nears(grid, &box)) {
        return;
    }
    cell_range cells = cells_near(grid, &box);
    for (int32_t row = cells.first_row; row <= cells.last_row; row++) {
        entry_run run = run_from(run_in_row(grid, &cells, row), from);
        if (run.first < run.end) {
            meet_run(grid, batch, entry, wide_box_set(&box), run);
        }
    }
}

// The vectors that hold `count` entries, and then enough for the shifts.
static inline void load_chunk(const box_grid *grid, int32_t start, int32_t count, chunk *restrict loaded) {
    const grid_lines *columns = &grid->columns;
    const grid_lines *rows = &grid->rows;
    vf row_length = vf_set((float)columns->count);
    for (int32_t first = 0; first < count + SHIFTS + VF_WIDTH; first += VF_WIDTH) {
        wide_box boxes = wide_bounds(load_entries(grid->entries + start + first));
        STORE_WIDE3(loaded->low, first, boxes.low);
        STORE_WIDE3(loaded->high, first, boxes.high);
        vf left = vf_load(loaded->low[columns->axis] + first);
        vf row = lines_at(rows, vf_load(loaded->low[rows->axis] + first));
        vf row_start = vf_mul(row, row_length);
        vf_store(loaded->own_cell + first, vf_add(row_start, lines_at(columns, left)));
        vf_store(loaded->own_row_last + first,
                 vf_add(row_start, lines_at(columns, vf_load(loaded->high[columns->axis] + first))));
        vf_store(loaded->next_row_first + first,
                 vf_add(vf_add(row_start, row_length), lines_at(columns, vf_sub(left, vf_set(columns->widest)))));
        vf_store(loaded->rows_reached + first, vf_sub(lines_at(rows, vf_load(loaded->high[rows->axis] + first)), row));
    }
}

static inline wide_box boxes_at(const chunk *loaded, int32_t first) {
    return (wide_box){LOAD_WIDE3(loaded->low, first), LOAD_WIDE3(loaded->high, first)};
}

// Each bit stands for an entry that touches the one `shift` places on.
static inline void take_shifted(const box_entry *entries, uint64_t touching, size_t shift, pair_batch *batch) {
    make_room(batch, CHUNK);
    entry_pair *pair = batch->pairs + batch->count;
    for (; touching; touching &= touching - 1, pair++) {
        const box_entry *first = &entries[(uint32_t)lowest_bit(touching)];
        pair->first = first[0];
        pair->second = first[shift];
    }
    batch->count = (int32_t)(pair - batch->pairs);
}

static void meet_chunk(const box_grid *restrict grid, pair_batch *restrict batch, int32_t start) {
    const box_entry *entries = grid->entries + start;
    int32_t count = mini(grid->count - start, CHUNK);
    chunk loaded;
    load_chunk(grid, start, count, &loaded);
    uint64_t touching[SHIFTS] = {0};
    uint64_t rising = 0;    // Into the next row.
    uint64_t sprawling = 0; // Past that row, or past the shifts in their own.
    for (int32_t first = 0; first < count; first += VF_WIDTH) {
        for (int32_t shift = 1; shift <= SHIFTS; shift++) {
            touching[shift - 1] |= (uint64_t)boxes_touch(boxes_at(&loaded, first), boxes_at(&loaded, first + shift))
                                   << first;
        }
        vf rows = vf_load(loaded.rows_reached + first);
        vmask unmet =
            vf_less_equal(vf_load(loaded.own_cell + first + SHIFTS + 1), vf_load(loaded.own_row_last + first));
        rising |= (uint64_t)vmask_bits(vf_less(vf_set(0.0f), rows)) << first;
        sprawling |= (uint64_t)vmask_bits(vmask_or(unmet, vf_less(vf_set(1.0f), rows))) << first;
    }
    for (size_t shift = 1; shift <= SHIFTS; shift++) {
        take_shifted(entries, touching[shift - 1], shift, batch);
    }
    for (rising &= ~sprawling; rising; rising &= rising - 1) {
        int32_t i = lowest_bit(rising);
        entry_run run = {grid->starts[(int32_t)loaded.next_row_first[i]],
                         grid->starts[(int32_t)loaded.own_row_last[i] + grid->columns.count + 1]};
        wide_box box = {SPREAD_WIDE3(loaded.low, i), SPREAD_WIDE3(loaded.high, i)};
        meet_run(grid, batch, &entries[i], box, run_from(run, start + i + SHIFTS + 1));
    }
    for (; sprawling; sprawling &= sprawling - 1) {
        meet_all(grid, batch, &entries[lowest_bit(sprawling)], start + lowest_bit(sprawling) + SHIFTS + 1);
    }
}

void CAS_KERNEL(cas_search_grid_pairs)(const broadphase *phase, pairs_fn *visit, void *context) {
    const box_bvh *bvh = &phase->bvh;
    if (phase->grid.live == 0) {
        return;
    }
    pair_batch batch;
    batch.count = 0;
    batch.visit = visit;
    batch.context = context;
    for (int32_t start = 0; start < phase->grid.count; start += CHUNK) {
        meet_chunk(&phase->grid, &batch, start);
    }
    for (int32_t node = 0; node < bvh->node_capacity; node++) {
        for (int32_t element = 0; bvh->links[node].height == 0 && element < bvh->links[node].count; element++) {
            box_entry entry = node_entry(&bvh->nodes[node], element);
            meet_all(&phase->grid, &batch, &entry, 0);
        }
    }
    make_room(&batch, PAIR_BATCH);
}
