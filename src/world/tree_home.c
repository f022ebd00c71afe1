#include "world/tree_home.h"

// By one search for a home.
enum { MOST_NODES_OPENED = 32 };

// How much the distance to a home's far corner counts beside its growth. Without it, the leaf that holds a huge floor
// would never grow, and would draw in everything.
#define FAR_CORNER_WEIGHT 0.125f

// A giant's sides add up to at least this share of those of the whole tree.
#define GIANT_SHARE 0.4f

// How much each entry of a node would grow by taking in a box, and its cost as a home. Both are sums over the axes,
// which unlike areas still tell flat and thin boxes apart. They are infinite for a vacant lane.
typedef struct offers {
    float growth[TREE_WIDTH];
    float cost[TREE_WIDTH];
} offers;

static void weigh(const tree_node *restrict node, bounds box, offers *restrict weights) {
    for (int32_t lane = 0; lane < TREE_WIDTH; lane++) {
        float growth = 0.0f;
        float far_corner = 0.0f;
        for (int32_t axis = 0; axis < 3; axis++) {
            float below = node->low[axis][lane] - box.low[axis];
            float above = box.high[axis] - node->high[axis][lane];
            growth += maxf(below, 0.0f) + maxf(above, 0.0f);
            far_corner += maxf(fabsf(below), fabsf(above));
        }
        weights->growth[lane] = growth;
        weights->cost[lane] = growth + FAR_CORNER_WEIGHT * far_corner;
    }
}

int32_t cas_best_sibling(const box_tree *tree, int32_t node) {
    int32_t parent = tree->links[node].parent / TREE_WIDTH;
    int32_t own_lane = tree->links[node].parent % TREE_WIDTH;
    offers weights;
    weigh(&tree->nodes[parent], bounds_of_node(tree, node), &weights);
    int32_t best = own_lane == 0 ? 1 : 0;
    for (int32_t lane = 0; lane < tree->links[parent].count; lane++) {
        best = lane != own_lane && weights.cost[lane] < weights.cost[best] ? lane : best;
    }
    return ref_index(tree->nodes[parent].ref[best]);
}

// Pushes the children whose bound is below `limit`, with the least on top. Returns the new count.
static int32_t push_promising(waiting_node *waiting, int32_t count, const tree_node *node, const float *bound,
                              float limit) {
    int32_t first = count;
    for (int32_t lane = 0; lane < TREE_WIDTH; lane++) {
        waiting[count] = (waiting_node){node->ref[lane], bound[lane]};
        count += bound[lane] < limit;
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
int32_t cas_best_home(const box_tree *tree, bounds box, int32_t height, bool vacant) {
    int32_t best = TREE_NONE;
    float least = FLT_MAX;
    waiting_node waiting[TREE_STACK_SIZE];
    waiting[0] = (waiting_node){tree->root, 0.0f};
    for (int32_t count = 1, opened = 0; count > 0 && opened < MOST_NODES_OPENED;) {
        waiting_node next = waiting[--count];
        int32_t node = ref_index(next.ref);
        if (next.distance >= least) {
            continue;
        }
        if (tree->links[node].height == height) {
            if (!vacant || tree->links[node].count < TREE_WIDTH) {
                best = node;
                least = next.distance;
            }
            continue;
        }
        offers weights;
        weigh(&tree->nodes[node], box, &weights);
        const float *bound = tree->links[node].height == height + 1 ? weights.cost : weights.growth;
        count = push_promising(waiting, count, &tree->nodes[node], bound, least);
        opened++;
    }
    return best;
}

// It follows the largest entry down, and seldom gets far. A tree of one leaf has nothing for a giant to stretch.
int32_t cas_find_giant(const box_tree *tree) {
    int32_t place = TREE_NONE;
    uint32_t ref = tree->root;
    for (int32_t height = (int32_t)ref_tag(ref); height >= 0 && ref_tag(tree->root) > 0; height--) {
        int32_t node = ref_index(ref);
        float largest = GIANT_SHARE * bounds_girth(tree->extent);
        place = TREE_NONE;
        for (int32_t lane = 0; lane < tree->links[node].count; lane++) {
            box_entry entry = node_entry(&tree->nodes[node], lane);
            if (bounds_girth(entry_bounds(&entry)) > largest) {
                largest = bounds_girth(entry_bounds(&entry));
                place = node * TREE_WIDTH + lane;
                ref = entry.ref;
            }
        }
        if (place == TREE_NONE) {
            break;
        }
    }
    return place;
}
