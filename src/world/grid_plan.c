// Choosing which entries go in a grid, and the size of its cells.
//
// Lengths here are in spacings: the side of the square that each entry would have to itself if they were evenly spread.
#include "world/grid.h"

enum {
    SAMPLES = GRID_LEAST_COUNT, // Of the entries, to find where most of them are.
    TRIMMED = 4,                // Samples that are left out at each end of an axis.
    MOST_MISFITS = 8 // One in so many. With more, searching a grid and a BVH is slower than searching a larger BVH.
};

// Kernels number the cells in floats.
enum { MOST_CELLS = 1 << FLT_MANT_DIG };

// Of 2 to the 32nd. Steps of this share spread the samples evenly, and never keep pace with the rows of a lattice.
#define GOLDEN_SHARE 0x9e3779b9u

#define FENCE 0.5f      // Entries are left out if they lie this share of the trimmed samples' span outside it,
#define WIDEST 2.0f     // or are more spacings wide than this. One would lengthen every search by its width.
#define ROW_HEIGHT 2.5f // In spacings. A short ray's run then fills about one vector.

// Where a grid's entries should be, and how wide.
typedef struct grid_fence {
    int32_t axes[2]; // The longest side, and the next.
    bounds corners;  // Round their low corners.
    float widest;
} grid_fence;

static float span_of(const bounds *box, int32_t axis) {
    return box->high[axis] - box->low[axis];
}

// Along a corridor, it is their distance in single file.
static float spacing_of(const bounds *box, const int32_t axes[2], int32_t count) {
    float length = maxf(span_of(box, axes[0]), CAS_TINY);
    float width = span_of(box, axes[1]);
    return maxf(sqrtf(length * width / (float)count), maxf(length, width) / (float)count);
}

static bounds sample_corners(const box_entry *entries, int32_t count) {
    bounds most;
    for (int32_t axis = 0; axis < 3; axis++) {
        float sorted[SAMPLES];
        for (int32_t i = 0; i < SAMPLES; i++) {
            uint32_t share = (uint32_t)i * GOLDEN_SHARE;
            float corner = entry_bounds(&entries[(uint64_t)share * (uint32_t)count >> 32]).low[axis];
            int32_t at = i;
            for (; at > 0 && sorted[at - 1] > corner; at--) {
                sorted[at] = sorted[at - 1];
            }
            sorted[at] = corner;
        }
        most.low[axis] = sorted[TRIMMED];
        most.high[axis] = sorted[SAMPLES - 1 - TRIMMED];
    }
    return most;
}

static grid_fence make_fence(const box_entry *entries, int32_t count) {
    bounds most = sample_corners(entries, count);
    int32_t longest = span_of(&most, 1) > span_of(&most, 0) ? 1 : 0;
    longest = span_of(&most, 2) > span_of(&most, longest) ? 2 : longest;
    int32_t next = (longest + 1) % 3;
    int32_t other = (longest + 2) % 3;
    grid_fence made = {.axes = {longest, span_of(&most, other) > span_of(&most, next) ? other : next}};
    made.widest = WIDEST * spacing_of(&most, made.axes, count);
    made.corners = bounds_widen(most, FENCE * span_of(&most, longest));
    return made;
}

static bool fence_holds(const grid_fence *limits, const box_entry *entry) {
    bounds box = entry_bounds(entry);
    bounds corner = bounds_between(bounds_low(&box), bounds_low(&box));
    return maxf(span_of(&box, limits->axes[0]), span_of(&box, limits->axes[1])) <= limits->widest &&
           bounds_contain(&limits->corners, &corner);
}

// Moves the entries that are not within the fence to the front, and returns how many. Bounds the others' low corners.
static int32_t set_misfits_aside(const grid_fence *limits, box_entry *entries, int32_t count, bounds *corners) {
    int32_t misfits = 0;
    *corners = bounds_empty();
    for (int32_t i = 0; i < count; i++) {
        box_entry entry = entries[i];
        if (fence_holds(limits, &entry)) {
            bounds box = entry_bounds(&entry);
            *corners = bounds_join(*corners, bounds_between(bounds_low(&box), bounds_low(&box)));
        } else {
            entries[i] = entries[misfits];
            entries[misfits++] = entry;
        }
    }
    return misfits;
}

static grid_lines make_lines(const bounds *corners, int32_t axis, int32_t count, float spacing) {
    float scale = (float)count / maxf(span_of(corners, axis), spacing);
    return (grid_lines){.axis = axis,
                        .count = count,
                        .low = corners->low[axis],
                        .scale = scale,
                        .pitch = 1.0f / scale,
                        .last = (float)(count - 1)};
}

static cas_status allocate_grid(box_grid *grid, const cas_host *host, const box_entry *entries, int32_t count,
                                bool gaps) {
    size_t room = (size_t)(gaps ? position_among_gaps(count) + GRID_LAST_GAPS : count) + GRID_PADDING;
    size_t cells = (size_t)grid->columns.count * (size_t)grid->rows.count;
    grid->block_size =
        CACHE_LINE + room * (sizeof *grid->entries + sizeof *grid->spare) + (cells + 1) * sizeof *grid->starts;
    grid->block = cas_allocate(host, grid->block_size, 1);
    if (!grid->block) {
        return CAS_ERROR_MEMORY;
    }
    grid->entries = align_to_line(grid->block);
    grid->spare = (void *)(grid->entries + room);
    grid->starts = grid->spare + room;
    grid->count = grid->live = count;
    for (size_t i = 0; i < room; i++) {
        grid->entries[i] = i < (size_t)count ? entries[i] : vacant_entry(bounds_empty());
    }
    return CAS_OK;
}

cas_status cas_box_grid_make(box_grid *grid, const cas_host *host, box_entry *entries, int32_t count, int32_t fineness,
                             bool gaps) {
    *grid = (box_grid){0};
    if (count < SAMPLES) {
        return CAS_OK;
    }
    grid_fence limits = make_fence(entries, count);
    bounds corners;
    int32_t misfits = set_misfits_aside(&limits, entries, count, &corners);
    int32_t members = count - misfits;
    if (misfits > count / MOST_MISFITS) {
        return CAS_OK;
    }
    float spacing = spacing_of(&corners, limits.axes, members) / (float)fineness;
    int32_t rows = maxi((int32_t)(span_of(&corners, limits.axes[1]) / (ROW_HEIGHT * spacing)), 1);
    grid->rows = make_lines(&corners, limits.axes[1], rows, ROW_HEIGHT * spacing);
    int32_t cells = mini(fineness * fineness * fineness * members, MOST_CELLS);
    grid->columns = make_lines(&corners, limits.axes[0], cells / rows, spacing);
    grid->width_limit = limits.widest;
    return allocate_grid(grid, host, entries + misfits, members, gaps);
}
