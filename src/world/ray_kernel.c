// One ray or swept sphere: through the grid, and then through the BVH.
#define VF_AT_MOST_8 // A run seldom holds more.

#include "world/grid_simd.h"
#include "world/ray_simd.h"

// A ray along the border of two rows needs both, and may follow one a long way past a near hit in the other. So it goes
// a stretch at a time. The first is this many row heights long, and each is twice the last.
#define FIRST_STRETCH_ROWS 6.0f

// The ray as it crosses the columns or the rows, in units of those. The entries that it may hit have their low corners
// between `back` and `front`, which move on by `pace` for each unit of distance.
typedef struct ray_course {
    float back;
    float front;
    float pace;
    float last;       // The number of the last line.
    int32_t backward; // 1 towards the first line, or else 0. A branch on it could not be predicted.
} ray_course;

static inline float part_on(const cas_vec3 *vector, int32_t axis) {
    float part;
    memcpy(&part, (const char *)vector + (size_t)axis * sizeof part, sizeof part);
    return part;
}

// The margin covers the rounding of lengths along the ray, and the slack that of lengths across the grid.
static inline ray_course course_over(const grid_lines *lines, const ray_search *search) {
    float direction = part_on(&search->ray.direction, lines->axis);
    float half_width = 0.5f * lines->widest;
    float middle = (part_on(&search->ray.origin, lines->axis) - lines->low - half_width) * lines->scale;
    float reach = (search->margin + half_width) * lines->scale + CULLING_SLACK * lines->last;
    reach = copysignf(reach, direction);
    return (ray_course){middle - reach, middle + reach, direction * lines->scale, lines->last,
                        (int32_t)sign_bit(direction)};
}

// The line that `back` or `front` has come to after a distance.
static inline int32_t line_after(ray_course course, float start, float distance) {
    return (int32_t)minf(maxf(start + course.pace * distance, 0.0f), course.last);
}

// Takes the run that the ray passes in a row from its near end, and cuts it short at a hit.
ALWAYS_INLINE void search_row(ray_search *search, const box_grid *grid, ray_course along, int32_t row, float from,
                              float until) {
    const int32_t *starts = grid->starts + row * grid->columns.count;
    int32_t sign = 1 - 2 * along.backward;
    int32_t near = starts[line_after(along, along.back, from) + along.backward];
    int32_t far = starts[line_after(along, along.front, until) + 1 - along.backward];
    for (; (far - near) * sign > 0; near += sign * VF_WIDTH) {
        int32_t first = maxi(near - along.backward * VF_WIDTH, 0);
        float enters[VF_WIDTH];
        uint32_t passed = cull_entries(search, load_entries(grid->entries + first), enters);
        if (!passed) {
            continue;
        }
        for (; passed; passed &= passed - 1) {
            int32_t element = lowest_element(passed);
            test_entry(search, &grid->entries[first + element], GRID_PLACE + first + element, enters[element]);
        }
        if ((far - near) * sign > VF_WIDTH) {
            far = starts[line_after(along, along.front, minf(search->distance, until)) + 1 - along.backward];
        }
    }
}

// Takes the rows in the order in which the ray comes to them. The first and the last may reach to infinity, so those
// take the ends of the stretch. A ray along the rows gives infinities here, and a NaN that maxf() drops.
ALWAYS_INLINE void search_stretch(ray_search *search, const box_grid *grid, ray_course across, ray_course along,
                                  float from, float until) {
    float inverse = part_on(&search->inverse, grid->rows.axis) * grid->rows.pitch;
    int32_t row = line_after(across, across.back, from);
    int32_t last = line_after(across, across.front, until);
    for (float enter = from; enter <= until && !is_settled(search); row += 1 - 2 * across.backward) {
        float border = (float)(row + 1 - across.backward); // With the next row.
        // The ray never leaves the last row. This is infinity for that one and otherwise zero, with no branch.
        float soonest = float_of_bits(bits_of_float(INFINITY) & (0u - (row == last)));
        search_row(search, grid, along, row, enter, minf(maxf((border - across.back) * inverse, soonest), until));
        enter = maxf(maxf((border - across.front) * inverse, soonest), from);
        until = minf(until, search->distance);
    }
}

static inline passage pass_grid(const ray_search *search, const box_grid *grid) {
    return pass_boxes(search, wide_box_set(&grid->extent), vf_set(search->margin));
}

// Whether the ray stays within the grid's extent for some length, on the axis that has no lines.
static inline bool keeps_to_height(const ray_search *search, const box_grid *grid, float length) {
    int32_t up = 3 - grid->rows.axis - grid->columns.axis;
    float start = part_on(&search->ray.origin, up);
    float end = start + part_on(&search->ray.direction, up) * length;
    return minf(start, end) >= grid->extent.low[up] && maxf(start, end) <= grid->extent.high[up];
}

ALWAYS_INLINE void search_grid(ray_search *search, const box_grid *grid) {
    ray_course across = course_over(&grid->rows, search);
    ray_course along = course_over(&grid->columns, search);
    float length = FIRST_STRETCH_ROWS * grid->rows.pitch + 2.0f * search->margin;
    float from = 0.0f;
    float end = search->distance;
    // Most level rays soon hit something, so those find out where the grid ends only after a first stretch.
    if (!keeps_to_height(search, grid, minf(length, end))) {
        passage over = pass_grid(search, grid);
        from = first_element(over.enter);
        end = minf(first_element(over.leave), end);
    }
    while (from <= end) {
        float until = minf(from + length, end);
        search_stretch(search, grid, across, along, from, until);
        if (until >= minf(end, search->distance) || is_settled(search)) {
            return;
        }
        passage over = pass_grid(search, grid);
        from = maxf(first_element(over.enter), until);
        end = minf(first_element(over.leave), search->distance);
        length *= 2.0f;
    }
}

// A level that is one mesh needs no broadphase. This gives the index of a world's only collider if that is a mesh, or
// else BVH_NONE. If that collider is not in the root, this reads a vacant element, which counts as an AABB.
static inline int32_t lone_mesh(const collider_set *set) {
    const box_bvh *bvh = &set->phase.bvh;
    if (set->ids.live != 1) {
        return BVH_NONE;
    }
    uint32_t ref = bvh->nodes[ref_index(bvh->root)].ref[0];
    return ref_kind(ref) == MESH_KIND ? ref_index(ref) : BVH_NONE;
}

static inline void test_lone_mesh(ray_search *search, int32_t index) {
    if (filter_sees(&search->filter, search->set, index)) {
        search->triangle = cast_at_mesh(mesh_at(search->set, index), &search->ray, cast_flags(search), search->hit);
        search->index = search->triangle == CAS_NO_TRIANGLE ? INT32_MAX : index;
    }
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
        normal = sphere_normal(wide3_set(search->inward), direction);
    }
    wide3 point = contact_point(origin, direction, distance, normal, search->ray.radius);
    return (cas_hit){CAS_HIT_SURFACE, search->distance, first_point(point), first_point(normal)};
}

ALWAYS_INLINE void search_broadphase(ray_search *search) {
    const cas_ray *ray = &search->ray;
    const broadphase *phase = &search->set->phase;
    search->inverse = (cas_vec3){1.0f / ray->direction.x, 1.0f / ray->direction.y, 1.0f / ray->direction.z};
    search->margin = cast_margin(phase, ray->origin, ray->max_distance, ray->radius);
    search->first_inexact = make_ref(0, ray->radius > 0.0f ? CAS_SHAPE_AABB : CAS_SHAPE_SPHERE);
    if (phase->grid.live > 0) {
        search_grid(search, &phase->grid);
    }
    if (search->set->ids.live > phase->grid.live && !is_settled(search) && ray_nears(search, &phase->bvh.all)) {
        CAS_KERNEL(cas_search_bvh_ray)(search);
    }
}

// Completes the hit, and gives its collider and user data.
ALWAYS_INLINE void write_result(const ray_search *search, cas_collider_id *id, uint64_t *user_data) {
    if (search->index == INT32_MAX) {
        *search->hit = (cas_hit){.distance = search->ray.max_distance};
        *id = (cas_collider_id){0, 0};
        *user_data = 0;
        return;
    }
    if (search->plain_place != BVH_NONE) {
        *search->hit = describe_plain_hit(search);
    }
    *id = id_at(search->set, search->index);
    *user_data = search->set->colliders[search->index].user_data;
}

cas_status CAS_KERNEL(cas_search_ray)(const collider_set *set, const cas_ray *ray, const cas_filter *filter, bool any,
                                      cas_world_hit *hit, cas_triangle_hit *triangle_hit) {
    ray_search search;
    search.set = set;
    search.any = any;
    search.hit = hit ? &hit->hit : &triangle_hit->hit;
    CAS_TRY(read_ray(ray, &search.ray));
    CAS_TRY(read_filter(set, filter, &search.filter));
    search.distance = minf(search.ray.max_distance, FARTHEST_SHAPE);
    search.index = INT32_MAX;
    search.plain_place = BVH_NONE;

    int32_t lone = lone_mesh(set);
    if (lone != BVH_NONE) {
        test_lone_mesh(&search, lone);
    } else {
        search_broadphase(&search);
    }
    write_result(&search, hit ? &hit->collider : &triangle_hit->collider,
                 hit ? &hit->user_data : &triangle_hit->user_data);
    if (!hit) {
        bool is_other = search.index != INT32_MAX && search.plain_place == BVH_NONE;
        triangle_hit->triangle = is_other ? search.triangle : CAS_NO_TRIANGLE;
        triangle_hit->reserved = 0;
    }
    return CAS_OK;
}
