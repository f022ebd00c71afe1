// The grid's entries as vectors, for kernel files.
#ifndef CAS_WORLD_GRID_SIMD_H
#define CAS_WORLD_GRID_SIMD_H

#include "world/entry_simd.h"

_Static_assert(sizeof(box_entry) == 8 * sizeof(float), "an entry is loaded as two quads");

// A vector may run on past the entries that are wanted, into others or the padding.
static inline wide_entries load_entries(const box_entry *entries) {
    // The radii come first, since more waits for them.
    vf_quad back = vf_load_quads((const char *)entries + sizeof *entries / 2, sizeof *entries);
    vf_quad front = vf_load_quads(entries, sizeof *entries);
    return (wide_entries){
        {{front.at[0], front.at[1], front.at[2]}, {front.at[3], back.at[0], back.at[1]}}, back.at[2], back.at[3]};
}

// The elements whose bounds touch a box, of the vector at the start of a run.
static inline uint32_t run_touching(const box_grid *grid, entry_run run, wide_box box) {
    return boxes_touch(wide_bounds(load_entries(grid->entries + run.first)), box) & used_elements(run.first, run.end);
}

// As line_at(). A float holds the number of every line and cell exactly.
static inline vf lines_at(const grid_lines *lines, vf coordinates) {
    vf scaled = vf_mul(vf_sub(coordinates, vf_set(lines->low)), vf_set(lines->scale));
    return vf_truncate(vf_clamp(scaled, vf_set(0.0f), vf_set(lines->last)));
}

#endif
