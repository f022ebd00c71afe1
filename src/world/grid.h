// A flat grid: one array of entries, in order of the cell that holds the low corner of each one's bounds.
//
// Cells are numbered along rows, so whatever may touch a box lies in one run of entries for each row, and two lookups
// find that run. Rows are taller than columns are wide, since a further row costs a further run while a further
// column costs nothing. The outermost cells reach to infinity.
//
// The grid is right for any entries, and quick for those that are small and evenly spread. It takes an addition
// only if there is a vacant entry near by, and an entry that is rewritten is found again only after a sort.
#ifndef CAS_WORLD_GRID_H
#define CAS_WORLD_GRID_H

#include "base/cache.h"
#include "base/dispatch.h"
#include "base/host.h"
#include "world/entry.h"

enum {
    GRID_PLACE = 1 << 30,  // An item's place is this plus its position in the array.
    GRID_PADDING = 40,     // Vacant entries after the last, so that kernels may read whole vectors.
    GRID_LEAST_COUNT = 64, // Fewer entries get no grid.
    GRID_GAP_EVERY = 8,    // A grid with gaps has a vacant entry after so many others,
    GRID_LAST_GAPS = 16    // and this many at its end.
};

// The columns or the rows.
typedef struct grid_lines {
    int32_t axis;
    int32_t count;
    float low;
    float scale;  // Lines to a unit of length,
    float pitch;  // and the inverse of that.
    float last;   // The number of the last line.
    float widest; // No entry's bounds are longer on this axis.
} grid_lines;

// All zeros is an empty grid.
typedef struct box_grid {
    box_entry *entries;
    int32_t *starts; // The first entry of each cell, and then the end of the last cell.
    grid_lines columns;
    grid_lines rows;
    float width_limit; // On an entry that is added.
    bounds extent;
    float farthest; // At least the distance of any item from the origin.
    int32_t count;  // With the vacant entries among them.
    int32_t live;
    float crowding; // How many entries the average entry's cell holds.
    int32_t *spare; // For sorting.
    void *block;
    size_t block_size;
} box_grid;

// A rectangle of cells, with both ends included.
typedef struct cell_range {
    int32_t first_column;
    int32_t last_column;
    int32_t first_row;
    int32_t last_row;
} cell_range;

typedef struct entry_run {
    int32_t first;
    int32_t end;
} entry_run;

// It never falls as the coordinate rises, which is all that searches rely on.
static inline int32_t line_at(const grid_lines *lines, float coordinate) {
    return (int32_t)minf((maxf(coordinate, lines->low) - lines->low) * lines->scale, lines->last);
}

static inline int32_t cell_of(const box_grid *grid, const bounds *box) {
    return line_at(&grid->rows, box->low[grid->rows.axis]) * grid->columns.count +
           line_at(&grid->columns, box->low[grid->columns.axis]);
}

// The cells of every entry that may touch a box.
static inline cell_range cells_near(const box_grid *grid, const bounds *box) {
    const grid_lines *columns = &grid->columns;
    const grid_lines *rows = &grid->rows;
    return (cell_range){line_at(columns, box->low[columns->axis] - columns->widest),
                        line_at(columns, box->high[columns->axis]), line_at(rows, box->low[rows->axis] - rows->widest),
                        line_at(rows, box->high[rows->axis])};
}

static inline entry_run run_in_row(const box_grid *grid, const cell_range *cells, int32_t row) {
    const int32_t *starts = grid->starts + row * grid->columns.count;
    return (entry_run){starts[cells->first_column], starts[cells->last_column + 1]};
}

static inline bool grid_nears(const box_grid *grid, const bounds *box) {
    return grid->live > 0 && bounds_touch(&grid->extent, box);
}

// A vacant entry's box is inside out, so that no query touches it. It keeps its low corner, and so its cell.
static inline box_entry vacant_entry(bounds old) {
    return (box_entry){.core = {{old.low[0], old.low[1], old.low[2]}, {-FLT_MAX, -FLT_MAX, -FLT_MAX}}};
}

static inline bool is_vacant(const box_entry *entry) {
    return entry->core.low[0] > entry->core.high[0];
}

static inline int32_t position_among_gaps(int32_t position) {
    return position + position / GRID_GAP_EVERY;
}

// Makes an unsorted grid of the entries that suit one, and moves those to the back of the array. It may be empty.
// It has about a cell for each entry, and room for gaps if asked. `fineness` multiplies its rows, and its square the
// columns.
cas_status cas_box_grid_make(box_grid *grid, const cas_host *host, box_entry *entries, int32_t count, int32_t fineness,
                             bool gaps);

// Puts the entries in order, and drops the vacant ones.
void cas_box_grid_sort(box_grid *grid, int32_t simd);

// Tells each item of a sorted grid where it is.
void cas_box_grid_write_places(const box_grid *grid, int32_t *places);

// Spreads out a sorted grid that has room for gaps.
void cas_box_grid_open_gaps(box_grid *grid, int32_t *places);

// Adds an entry by moving others up to the next vacant one. Returns false if it is too wide, or that is too far.
bool cas_box_grid_insert(box_grid *grid, const box_entry *entry, int32_t *places);

void cas_box_grid_destroy(box_grid *grid, const cas_host *host);

// For the sort: writes each entry's cell to `spare`, and measures the extent and the widest entries.
typedef void cas_find_cells_fn(box_grid *grid);
CAS_DECLARE_KERNEL(cas_find_cells);

#endif
