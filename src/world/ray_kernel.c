// One ray or swept sphere: through the grid, a stretch at a time, and then through the BVH.
#define VF_AT_MOST_8 // A run seldom holds more.

#include "world/grid_simd.h"
#include "world/ray_simd.h"

// In row heights. A ray that is longer than the first is cut into stretches of the second, or its bounds would take in
// too much beside it.
#define SHORT_RAY_ROWS 2.0f
#define STRETCH_ROWS 1.2f

enum { MOST_PENDING = 64 };

// Vectors that have been culled, and a bit for each element that has passed. Testing those in one loop afterwards keeps
// the branches that cannot be predicted from holding up the next row.
typedef struct pending_elements {
    float enters[MOST_PENDING];
    int32_t firsts[MOST_PENDING / VF_WIDTH];
} pending_elements;

ALWAYS_INLINE void test_pending(ray_search *search, const box_entry *entries, const pending_elements *pending,
                                uint64_t bits) {
    for (; bits; bits &= bits - 1) {
        uint32_t bit = (uint32_t)lowest_bit(bits);
        uint32_t position = (uint32_t)pending->firsts[bit / VF_WIDTH] + bit % VF_WIDTH;
        test_entry(search, &entries[position], GRID_PLACE + (int32_t)position, pending->enters[bit]);
    }
}

// Entries past the end of a run are as good to test as any.
ALWAYS_INLINE void search_stretch(ray_search *search, const box_grid *grid, const bounds *box) {
    cell_range cells = cells_near(grid, box);
    int32_t row = cells.first_row;
    entry_run run = run_in_row(grid, &cells, row);
    do {
        pending_elements pending;
        uint64_t bits = 0;
        for (uint32_t count = 0; count < MOST_PENDING; count += VF_WIDTH) {
            wide_entries entries = load_entries(grid->entries + run.first);
            bits |= (uint64_t)cull_entries(search, entries, pending.enters + count) << count;
            pending.firsts[count / VF_WIDTH] = run.first;
            run.first += VF_WIDTH;
            if (run.first >= run.end) {
                if (++row > cells.last_row) {
                    break;
                }
                run = run_in_row(grid, &cells, row);
            }
        }
        test_pending(search, grid->entries, &pending, bits);
    } while (row <= cells.last_row && !is_settled(search));
}

static inline bounds stretch_bounds(cas_vec3 start, cas_vec3 end, float margin) {
    return bounds_widen(bounds_join(bounds_between(start, start), bounds_between(end, end)), margin);
}

// Cuts the part of the ray that is over the grid into stretches, and stops at the first with a hit.
NEVER_INLINE void march(ray_search *search) {
    const box_grid *grid = &search->set->phase.grid;
    const cas_ray *ray = &search->ray;
    passage over = pass_boxes(search, wide_box_set(&grid->extent), vf_set(search->margin));
    float from = first_element(over.enter);
    float end = minf(first_element(over.leave), search->distance);
    if (from > end) {
        return;
    }
    const float along[] = {ray->direction.x, ray->direction.y, ray->direction.z};
    float pace = maxf(fabsf(along[grid->columns.axis]), fabsf(along[grid->rows.axis]));
    float stretch = STRETCH_ROWS / grid->rows.scale + 2.0f * search->margin;
    int32_t left = 1 + (int32_t)minf((end - from) * pace / stretch, grid->columns.last);
    for (; left > 0 && from <= search->distance && !is_settled(search); left--) {
        float until = left > 1 ? from + (end - from) / (float)left : end;
        bounds box =
            stretch_bounds(v3_step(ray->origin, ray->direction, from),
                           v3_step(ray->origin, ray->direction, minf(until, search->distance)), search->margin);
        search_stretch(search, grid, &box);
        from = until;
    }
}

static inline cas_vec3 first_point(wide3 points) {
    return (cas_vec3){first_element(points.x), first_element(points.y), first_element(points.z)};
}

// Every element does the same here.
static inline cas_hit describe_plain_hit(const ray_search *search) {
    box_entry entry = entry_in_place(&search->set->phase, search->plain_place);
    wide3 origin = wide3_set(search->ray.origin);
    wide3 direction = wide3_set(search->ray.direction);
    vf distance = vf_set(search->distance);
    wide3 normal;
    if (ref_kind(entry.ref) == CAS_SHAPE_AABB) {
        wide3 inverse = wide3_set(search->inverse);
        wide_box box = wide_box_set(&entry.core);
        normal = aabb_normal(wide3_sub(near_corner(box.low, box.high, inverse), origin), inverse, distance);
    } else {
        normal = sphere_normal(approach_entry(search, &entry), direction);
    }
    wide3 point = contact_point(origin, direction, distance, normal, search->ray.radius);
    return (cas_hit){CAS_HIT_SURFACE, search->distance, first_point(point), first_point(normal)};
}

// Fills in what follows from the ray.
static inline void start_search(ray_search *search) {
    const cas_ray *ray = &search->ray;
    search->inverse = (cas_vec3){1.0f / ray->direction.x, 1.0f / ray->direction.y, 1.0f / ray->direction.z};
    search->margin = cast_margin(&search->set->phase, ray->origin, ray->max_distance, ray->radius);
    search->distance = minf(ray->max_distance, FARTHEST_SHAPE);
    search->swept = stretch_bounds(ray->origin, v3_step(ray->origin, ray->direction, search->distance), search->margin);
    search->first_inexact = make_ref(0, ray->radius > 0.0f ? CAS_SHAPE_AABB : CAS_SHAPE_SPHERE);
    search->index = INT32_MAX;
    search->plain_place = BVH_NONE;
}

static inline void write_result(const ray_search *search, cas_world_hit *hit) {
    if (search->index == INT32_MAX) {
        *hit = (cas_world_hit){.hit.distance = search->ray.max_distance};
        return;
    }
    if (search->plain_place != BVH_NONE) {
        hit->hit = describe_plain_hit(search);
    }
    hit->collider = id_at(search->set, search->index);
    hit->user_data = search->set->colliders[search->index].user_data;
}

cas_status CAS_KERNEL(cas_search_ray)(const collider_set *set, const cas_ray *ray, const cas_filter *filter, bool any,
                                      cas_world_hit *hit, int32_t *triangle) {
    ray_search search;
    search.set = set;
    search.any = any;
    search.hit = &hit->hit;
    CAS_TRY(read_ray(ray, &search.ray));
    CAS_TRY(read_filter(set, filter, &search.filter));
    start_search(&search);

    const box_grid *grid = &set->phase.grid;
    if (grid->live > 0 && search.distance * grid->rows.scale <= SHORT_RAY_ROWS) {
        search_stretch(&search, grid, &search.swept);
    } else if (grid->live > 0) {
        march(&search);
    }
    if (bounds_touch(&set->phase.bvh.all, &search.swept) && !is_settled(&search)) {
        CAS_KERNEL(cas_search_bvh_ray)(&search);
    }
    write_result(&search, hit);
    if (triangle) {
        *triangle = search.index != INT32_MAX && search.plain_place == BVH_NONE ? search.triangle : CAS_NO_TRIANGLE;
    }
    return CAS_OK;
}
