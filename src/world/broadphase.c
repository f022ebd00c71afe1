#include "world/broadphase.h"

#include "base/assertion.h"

// The plans that are tried in turn, and the greatest burden that each may have. Clustered entries get the finer grid,
// and if that too is overburdened the BVH is the quicker.
static const struct {
    int32_t fineness;
    float most_burden;
} plans[] = {{1, 16.0f}, {2, 64.0f}};

// A grid no longer suits its entries when its burden has grown by this factor, or their number has shrunk by it.
#define OUTGROWN 2.0f

// A world is laid out again when it has grown by one collider in so many. By then half of a grid's gaps are taken. One
// that got no grid gains less, and waits longer.
enum { GROWTH_WITH_GRID = 2 * GRID_GAP_EVERY, GROWTH_WITHOUT_GRID = 4 };

// How many entries are looked at in a search for a point, where the entries are.
static float burden_of(const box_grid *grid) {
    return grid->crowding * (1.0f + grid->columns.widest * grid->columns.scale) *
           (1.0f + grid->rows.widest * grid->rows.scale);
}

static cas_status make_grid(box_grid *grid, const cas_host *host, box_entry *entries, int32_t count, bool gaps) {
    for (size_t i = 0; i < sizeof plans / sizeof *plans; i++) {
        CAS_TRY(cas_box_grid_make(grid, host, entries, count, plans[i].fineness, gaps));
        cas_box_grid_sort(grid, host->simd);
        if (burden_of(grid) <= plans[i].most_burden) {
            break;
        }
        cas_box_grid_destroy(grid, host);
    }
    return CAS_OK;
}

// The BVH's build is the last step that can fail, and until then no item's place may change.
cas_status cas_broadphase_build(broadphase *phase, const cas_host *host, box_entry *entries, int32_t count, bool gaps) {
    box_grid grid;
    CAS_TRY(make_grid(&grid, host, entries, count, gaps));
    cas_status status = cas_bvh_build(&phase->bvh, host, entries, count - grid.live);
    cas_box_grid_destroy(status == CAS_OK ? &phase->grid : &grid, host);
    CAS_TRY(status);
    cas_box_grid_write_places(&grid, phase->bvh.places);
    if (gaps) {
        cas_box_grid_open_gaps(&grid, phase->bvh.places);
    }
    phase->grid = grid;
    phase->planned_burden = burden_of(&grid);
    phase->planned_count = grid.live;
    phase->latecomers = 0;
    phase->growth_limit = count + count / (grid.live > 0 ? GROWTH_WITH_GRID : GROWTH_WITHOUT_GRID);
    return CAS_OK;
}

void cas_broadphase_destroy(broadphase *phase, const cas_host *host) {
    cas_box_grid_destroy(&phase->grid, host);
    cas_bvh_destroy(&phase->bvh, host);
}

cas_status cas_broadphase_insert(broadphase *phase, const cas_host *host, const box_entry *entry) {
    if (cas_box_grid_insert(&phase->grid, entry, phase->bvh.places)) {
        return CAS_OK;
    }
    CAS_TRY(cas_bvh_insert(&phase->bvh, host, entry));
    phase->latecomers = mini(phase->latecomers + 1, GRID_PLACE);
    return CAS_OK;
}

static void vacate(box_grid *grid, const cas_host *host, int32_t place) {
    box_entry *entry = &grid->entries[place - GRID_PLACE];
    CAS_ASSERT(place - GRID_PLACE < grid->count && !is_vacant(entry));
    *entry = vacant_entry(entry_bounds(entry));
    if (--grid->live == 0) {
        cas_box_grid_destroy(grid, host);
    }
}

void cas_broadphase_remove(broadphase *phase, const cas_host *host, int32_t item) {
    int32_t place = phase->bvh.places[item];
    if (is_in_grid(place)) {
        vacate(&phase->grid, host, place);
    } else {
        cas_bvh_remove(&phase->bvh, item);
    }
}

cas_status cas_broadphase_loosen(broadphase *phase, const cas_host *host, int32_t item) {
    int32_t place = phase->bvh.places[item];
    CAS_ASSERT(is_in_grid(place) && ref_index(phase->grid.entries[place - GRID_PLACE].ref) == item);
    CAS_TRY(cas_bvh_insert(&phase->bvh, host, &phase->grid.entries[place - GRID_PLACE]));
    vacate(&phase->grid, host, place);
    return CAS_OK;
}

bool cas_broadphase_sort(broadphase *phase, const cas_host *host) {
    box_grid *grid = &phase->grid;
    cas_box_grid_sort(grid, host->simd);
    cas_box_grid_write_places(grid, phase->bvh.places);
    return burden_of(grid) <= OUTGROWN * phase->planned_burden &&
           OUTGROWN * (float)grid->live >= (float)phase->planned_count;
}

void cas_broadphase_shift(broadphase *phase, const cas_host *host, cas_vec3 offset) {
    box_grid *grid = &phase->grid;
    const float along[] = {offset.x, offset.y, offset.z};
    grid->columns.low += along[grid->columns.axis];
    grid->rows.low += along[grid->rows.axis];
    (void)cas_broadphase_sort(phase, host);
    cas_bvh_refit(&phase->bvh);
}
