#include "world/bvh_home.h"

// By one search for a home.
enum { MOST_NODES_OPENED = 32 };

// How much the distance to a home's far corner counts beside its growth. Without it, the leaf that holds a huge floor
// would never grow, and would draw in everything.
#define FAR_CORNER_WEIGHT 0.125f

// A large collider's sides add up to at least this share of those of the whole BVH.
#define LARGE_SHARE 0.4f

// How much each entry of a node would grow by taking in a box, and its cost as a home. Both are sums over the axes,
// which unlike areas still tell flat and thin boxes apart. They are infinite for a vacant element.
typedef struct offers {
    float growth[BVH_WIDTH];
    float cost[BVH_WIDTH];
} offers;

static void weigh(const bvh_node *restrict node, bounds box, offers *restrict weights) {
    for (int32_t element = 0; element < BVH_WIDTH; element++) {
        float growth = 0.0f;
        float far_corner = 0.0f;
        for (int32_t axis = 0; axis < 3; axis++) {
            float below = node->low[axis][element] - box.low[axis];
            float above = box.high[axis] - node->high[axis][element];
            growth += maxf(below, 0.0f) + maxf(above, 0.0f);
            far_corner += maxf(fabsf(below), fabsf(above));
        }
        weights->growth[element] = growth;
        weights->cost[element] = growth + FAR_CORNER_WEIGHT * far_corner;
    }
}

int32_t cas_best_sibling(const box_bvh *bvh, int32_t node) {
    int32_t parent = bvh->links[node].parent / BVH_WIDTH;
    int32_t own_element = bvh->links[node].parent % BVH_WIDTH;
    offers weights;
    weigh(&bvh->nodes[parent], bounds_of_node(bvh, node), &weights);
    int32_t best = own_element == 0 ? 1 : 0;
    for (int32_t element = 0; element < bvh->links[parent].count; element++) {
        best = element != own_element && weights.cost[element] < weights.cost[best] ? element : best;
    }
    return ref_index(bvh->nodes[parent].ref[best]);
}

// Pushes the children whose bound is below `limit`, with the least on top. Returns the new count.
static int32_t push_promising(waiting_node *waiting, int32_t count, const bvh_node *node, const float *bound,
                              float limit) {
    int32_t first = count;
    for (int32_t element = 0; element < BVH_WIDTH; element++) {
        waiting[count] = (waiting_node){node->ref[element], bound[element]};
        count += bound[element] < limit;
    }
    if (count > first) {
        int32_t top = first;
        float least = FLT_MAX;
        for (int32_t i = first; i < count; i++) {
            top = waiting[i].distance < least ? i : top;
            least = minf(waiting[i].distance, least);
        }
        waiting_node best = waiting[top];
        waiting[top] = waiting[count - 1];
        waiting[count - 1] = best;
    }
    return count;
}

// Always taking the best child would stretch nodes across the level wherever their parents overlap. So this also looks
// below every node that grows by less than the best cost so far, up to a budget for when everything overlaps.
int32_t cas_best_home(const box_bvh *bvh, bounds box, int32_t height, bool vacant) {
    int32_t best = BVH_NONE;
    float least = FLT_MAX;
    waiting_node waiting[BVH_STACK_SIZE];
    waiting[0] = (waiting_node){bvh->root, 0.0f};
    for (int32_t count = 1, opened = 0; count > 0 && opened < MOST_NODES_OPENED;) {
        waiting_node next = waiting[--count];
        int32_t node = ref_index(next.ref);
        if (next.distance >= least) {
            continue;
        }
        if (bvh->links[node].height == height) {
            if (!vacant || bvh->links[node].count < BVH_WIDTH) {
                best = node;
                least = next.distance;
            }
            continue;
        }
        offers weights;
        weigh(&bvh->nodes[node], box, &weights);
        const float *bound = bvh->links[node].height == height + 1 ? weights.cost : weights.growth;
        count = push_promising(waiting, count, &bvh->nodes[node], bound, least);
        opened++;
    }
    return best;
}

// It follows the largest entry down, and seldom gets far. A BVH of one leaf has no upper nodes to stretch.
int32_t cas_find_large_collider(const box_bvh *bvh) {
    int32_t place = BVH_NONE;
    uint32_t ref = bvh->root;
    for (int32_t height = (int32_t)ref_tag(ref); height >= 0 && ref_tag(bvh->root) > 0; height--) {
        int32_t node = ref_index(ref);
        float largest = LARGE_SHARE * bounds_girth(bvh->extent);
        place = BVH_NONE;
        for (int32_t element = 0; element < bvh->links[node].count; element++) {
            box_entry entry = node_entry(&bvh->nodes[node], element);
            if (bounds_girth(entry_bounds(&entry)) > largest) {
                largest = bounds_girth(entry_bounds(&entry));
                place = node * BVH_WIDTH + element;
                ref = entry.ref;
            }
        }
        if (place == BVH_NONE) {
            break;
        }
    }
    return place;
}
