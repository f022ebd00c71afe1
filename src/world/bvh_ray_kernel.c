// One ray or swept sphere through the BVH, testing a node's entries a vector at a time.
#include "world/bvh_simd.h"
#include "world/descent_simd.h"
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

// Depth first, and the nearest child first.
void CAS_KERNEL(cas_search_bvh_ray)(ray_search *search) {
    const box_bvh *bvh = &search->set->phase.bvh;
    node_ray ray;
    cas_vec3 margin = {search->margin, search->margin, search->margin};
    aim_at_nodes(&ray, search->ray.origin, search->ray.direction, search->inverse, margin, BVH_WIDTH);
    const child_memory memory = {(const char *)bvh->nodes, make_ref(0, 1) - 1, sizeof(bvh_node), sizeof(bvh_node)};
    uint64_t waiting[BVH_STACK_SIZE];
    waiting[0] = child_key(BVH_LARGE_LEAF, 0.0f);
    int32_t count = bvh->links[BVH_LARGE_LEAF].count > 0 && ray_nears(search, &bvh->large_extent);
    uint32_t ref = bvh->root;
    do {
        while (ref_tag(ref) > 0) {
            const bvh_node *node = &bvh->nodes[ref_index(ref)];
            float enters[BVH_WIDTH];
            uint32_t children = cull_children(&ray, node, BVH_WIDTH, search->distance, enters);
            if (!children) {
                break;
            }
            ref = choose_child(memory, node->ref, children, enters, waiting, &count);
        }
        if (ref_tag(ref) == 0) {
            test_leaf(search, (int32_t)ref);
        }
    } while (!is_settled(search) && take_waiting(waiting, &count, search->distance, &ref));
}
