// One ray or swept sphere against a vector of entries, for the kernels of the grid and of the BVH.
//
// The wide test is of the entries' bounds. For a ray and an AABB that is already the exact test, and the few other
// shapes that pass get theirs one by one.
#ifndef CAS_WORLD_RAY_SIMD_H
#define CAS_WORLD_RAY_SIMD_H

#include "world/entry_simd.h"
#include "world/ray_search.h"

static inline float first_element(vf values) {
    float elements[VF_WIDTH];
    vf_store(elements, values);
    return elements[0];
}

static inline cas_vec3 first_point(wide3 points) {
    return (cas_vec3){first_element(points.x), first_element(points.y), first_element(points.z)};
}

// Whether the bounds of the ray, as far as its hit so far, touch a box.
static inline bool ray_nears(const ray_search *search, const bounds *box) {
    cas_vec3 origin = search->ray.origin;
    cas_vec3 end = v3_step(origin, search->ray.direction, search->distance);
    bounds swept = bounds_widen(bounds_join(bounds_between(origin, origin), bounds_between(end, end)), search->margin);
    return bounds_touch(box, &swept);
}

static inline passage pass_boxes(const ray_search *search, wide_box boxes, vf margin) {
    wide3 origin = wide3_set(search->ray.origin);
    wide3 widening = {margin, margin, margin};
    return pass_aabb(wide3_sub(wide3_sub(boxes.low, origin), widening),
                     wide3_add(wide3_sub(boxes.high, origin), widening), wide3_set(search->inverse));
}

// Gives a bit for each element that the ray may hit, and writes where it enters their bounds.
static inline uint32_t cull_entries(const ray_search *search, wide_entries entries, float *enters) {
    vf margin = vf_select(vf_less(entries.ref, spread_ref(search->first_inexact)), vf_set(0.0f),
                          vf_add(culling_radius(entries), vf_set(search->margin)));
    passage inside = pass_boxes(search, entries.core, margin);
    vf_store(enters, inside.enter);
    return elements_within(inside, vf_set(search->distance));
}

static inline bool is_nearer(const ray_search *search, float distance, int32_t index) {
    return distance < search->distance || (distance <= search->distance && index < search->index);
}

static inline void keep_hit(ray_search *search, float distance, int32_t index, int32_t plain_place) {
    search->distance = distance;
    search->index = index;
    search->plain_place = plain_place;
}

static inline uint32_t cast_flags(const ray_search *search) {
    return search->filter.flags | (search->any ? CAST_ANY : 0u);
}

NEVER_INLINE void test_other(ray_search *search, int32_t place) {
    box_entry entry = entry_in_place(&search->set->phase, place);
    // The first hit is written in place, since a copy would have to wait for all of it.
    cas_hit later;
    cas_hit *hit = search->hit;
    if (search->index != INT32_MAX) {
        search->ray.max_distance = search->distance; // Spares a mesh the search beyond the hit so far.
        hit = &later;
    }
    int32_t triangle;
    if (cast_at_entry(search->set, &entry, &search->ray, cast_flags(search), hit, &triangle) &&
        is_nearer(search, hit->distance, ref_index(entry.ref))) {
        if (hit == &later) {
            *search->hit = later;
        }
        search->triangle = triangle;
        keep_hit(search, hit->distance, ref_index(entry.ref), BVH_NONE);
    }
}

// As pass_sphere() and inward_offset(), for one sphere.
ALWAYS_INLINE void test_sphere(ray_search *search, const box_entry *entry, int32_t place) {
    const cas_ray *ray = &search->ray;
    approach line = approach_sphere(wide3_set(v3_sub(bounds_low(&entry->core), ray->origin)),
                                    vf_set(entry->radius + ray->radius), wide3_set(ray->direction));
    if (first_element(line.spare) < 0.0f) {
        return;
    }
    float half = sqrtf(first_element(line.spare));
    float enter = first_element(line.closest) - half;
    if (enter <= 0.0f) {
        test_other(search, place);
    } else if (is_nearer(search, enter, ref_index(entry->ref))) {
        search->inward = v3_step(first_point(line.aside), ray->direction, half);
        keep_hit(search, enter, ref_index(entry->ref), place);
    }
}

// Takes an entry that has passed cull_entries(). The wide test has no answer for a cast that starts inside.
ALWAYS_INLINE void test_entry(ray_search *search, const box_entry *entry, int32_t place, float enter) {
    int32_t index = ref_index(entry->ref);
    if (!is_nearer(search, enter, index) || !filter_sees(&search->filter, search->set, index)) {
        return;
    }
    // In a large world the id and the user data are far from any cache.
    prefetch(&search->set->ids.slots[index]);
    prefetch(&search->set->colliders[index]);
    if (ref_tag(entry->ref) == CAS_SHAPE_SPHERE) {
        test_sphere(search, entry, place);
    } else if (entry->ref < search->first_inexact && enter > 0.0f) {
        keep_hit(search, enter, index, place);
    } else {
        test_other(search, place);
    }
}

static inline bool is_settled(const ray_search *search) {
    return search->any && search->index != INT32_MAX;
}

#endif
