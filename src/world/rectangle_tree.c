#include "world/rectangle_tree.h"

#include "base/random.h"

#define STEPS_PER_UNIT 65536.0 // Centres are ordered as whole numbers of these steps,
#define ORIGIN_STEPS 0x1p52    // from an origin that lies beyond all shapes.

static uint64_t priority_at(int32_t number) {
    return random_stream(0, (uint64_t)number);
}

static uint64_t center_in_steps(float low, float high) {
    return (uint64_t)(0.5 * STEPS_PER_UNIT * ((double)low + (double)high) + ORIGIN_STEPS);
}

// The coordinate that differs in the higher bit decides (Chan, 2002).
static bool comes_after(const rectangle_tree *tree, int32_t number, int32_t other) {
    const ground_rectangle *a = &tree->nodes[number].own;
    const ground_rectangle *b = &tree->nodes[other].own;
    const uint64_t x[2] = {center_in_steps(a->low.x, a->high.x), center_in_steps(b->low.x, b->high.x)};
    const uint64_t y[2] = {center_in_steps(a->low.y, a->high.y), center_in_steps(b->low.y, b->high.y)};
    uint64_t x_bits = x[0] ^ x[1];
    uint64_t y_bits = y[0] ^ y[1];
    if (x_bits < y_bits && x_bits < (x_bits ^ y_bits)) {
        return y[0] > y[1];
    }
    return x_bits != 0 ? x[0] > x[1] : number > other;
}

static void refit(rectangle_tree *tree, int32_t number) {
    rectangle_node *node = &tree->nodes[number];
    node->below = node->own;
    for (int32_t side = 0; side < 2; side++) {
        if (node->children[side] != NO_RECTANGLE) {
            node->below = rectangle_union(node->below, tree->nodes[node->children[side]].below);
        }
    }
}

static void refit_upwards(rectangle_tree *tree, int32_t number) {
    for (; number != NO_RECTANGLE; number = tree->nodes[number].parent) {
        refit(tree, number);
    }
}

// Where a node's parent, or else the tree, points to it.
static int32_t *pointer_to(rectangle_tree *tree, int32_t number) {
    int32_t parent = tree->nodes[number].parent;
    return parent == NO_RECTANGLE ? &tree->root
                                  : &tree->nodes[parent].children[tree->nodes[parent].children[1] == number];
}

// Makes a node the parent of its parent.
static void rotate_up(rectangle_tree *tree, int32_t number) {
    rectangle_node *node = &tree->nodes[number];
    int32_t lowered = node->parent;
    rectangle_node *parent = &tree->nodes[lowered];
    int32_t side = parent->children[1] == number;
    int32_t between = node->children[side ^ 1];
    *pointer_to(tree, lowered) = number;
    node->parent = parent->parent;
    node->children[side ^ 1] = lowered;
    parent->parent = number;
    parent->children[side] = between;
    if (between != NO_RECTANGLE) {
        tree->nodes[between].parent = lowered;
    }
    refit(tree, lowered);
}

void cas_rectangles_insert(rectangle_tree *tree, int32_t number, ground_rectangle own) {
    rectangle_node *node = &tree->nodes[number];
    *node = (rectangle_node){own, own, NO_RECTANGLE, {NO_RECTANGLE, NO_RECTANGLE}};
    int32_t *pointer = &tree->root;
    while (tree->count > 0 && *pointer != NO_RECTANGLE) {
        node->parent = *pointer;
        pointer = &tree->nodes[node->parent].children[comes_after(tree, number, node->parent)];
    }
    *pointer = number;
    tree->count++;
    while (node->parent != NO_RECTANGLE && priority_at(number) > priority_at(node->parent)) {
        rotate_up(tree, number);
    }
    refit_upwards(tree, number);
}

void cas_rectangles_remove(rectangle_tree *tree, int32_t number) {
    const rectangle_node *node = &tree->nodes[number];
    const int32_t *children = node->children;
    while (children[0] != NO_RECTANGLE || children[1] != NO_RECTANGLE) {
        bool second = children[0] == NO_RECTANGLE ||
                      (children[1] != NO_RECTANGLE && priority_at(children[1]) > priority_at(children[0]));
        rotate_up(tree, children[second]);
    }
    *pointer_to(tree, number) = NO_RECTANGLE;
    tree->count--;
    refit_upwards(tree, node->parent);
}

static bool may_hold(const rectangle_tree *tree, int32_t number, ground_rectangle region) {
    return number != NO_RECTANGLE && rectangles_meet(tree->nodes[number].below, region);
}

// In pre-order, and past the subtrees that miss the region.
static int32_t node_after(const rectangle_tree *tree, ground_rectangle region, int32_t number) {
    if (may_hold(tree, tree->nodes[number].children[0], region)) {
        return tree->nodes[number].children[0];
    }
    for (int32_t from = NO_RECTANGLE; number != NO_RECTANGLE; from = number, number = tree->nodes[number].parent) {
        int32_t second = tree->nodes[number].children[1];
        if (second != from && may_hold(tree, second, region)) {
            return second;
        }
    }
    return NO_RECTANGLE;
}

int32_t cas_rectangles_next(const rectangle_tree *tree, ground_rectangle region, int32_t after) {
    if (tree->count == 0) {
        return NO_RECTANGLE;
    }
    int32_t number = after == NO_RECTANGLE ? tree->root : node_after(tree, region, after);
    while (number != NO_RECTANGLE && !rectangles_meet(tree->nodes[number].own, region)) {
        number = node_after(tree, region, number);
    }
    return number;
}
