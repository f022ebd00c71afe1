// One ray or swept sphere through the BVH, testing a node's entries a vector at a time.
#include "world/bvh_simd.h"
#include "world/ray_simd.h"

static inline void test_leaf(ray_search *search, int32_t node) {
    const bvh_node *leaf = &search->set->phase.bvh.nodes[node];
    float enters[BVH_WIDTH];
    uint32_t elements = 0;
    for (int32_t first = 0; first < BVH_WIDTH; first += VF_WIDTH) {
        elements |= cull_entries(search, load_node_entries(leaf, first), enters + first) << first;
    }
    for (; elements; elements &= elements - 1) {
        int32_t element = lowest_element(elements);
        box_entry entry = node_entry(leaf, element);
        test_entry(search, &entry, node * BVH_WIDTH + element, enters[element]);
    }
}

// Depth first, and the nearest child first. A child that is alone is entered without going through the stack.
void CAS_KERNEL(cas_search_bvh_ray)(ray_search *search) {
    const box_bvh *bvh = &search->set->phase.bvh;
    waiting_node waiting[BVH_STACK_SIZE];
    waiting[0] = (waiting_node){BVH_LARGE_LEAF, 0.0f};
    int32_t count = bvh->links[BVH_LARGE_LEAF].count > 0 && bounds_touch(&bvh->large_extent, &search->swept);
    uint32_t ref = bvh->root;
    for (;;) {
        if (ref_tag(ref) == 0) {
            test_leaf(search, (int32_t)ref);
            if (is_settled(search)) {
                return;
            }
        } else {
            const bvh_node *node = &bvh->nodes[ref_index(ref)];
            float enters[BVH_WIDTH];
            uint32_t elements = 0;
            for (int32_t first = 0; first < BVH_WIDTH; first += VF_WIDTH) {
                passage inside = pass_boxes(search, load_node_entries(node, first).core, vf_set(search->margin));
                vf_store(enters + first, inside.enter);
                elements |= elements_within(inside, vf_set(search->distance)) << first;
            }
            if (elements && !(elements & (elements - 1))) {
                ref = node->ref[lowest_element(elements)];
                continue;
            }
            for (int32_t siblings = count; elements; elements &= elements - 1) {
                int32_t element = lowest_element(elements);
                prefetch_node(&bvh->nodes[ref_index(node->ref[element])]);
                wait_in_order(waiting, siblings, count++, (waiting_node){node->ref[element], enters[element]});
            }
        }
        do {
            if (count == 0) {
                return;
            }
        } while (waiting[--count].distance > search->distance);
        ref = waiting[count].ref;
    }
}
