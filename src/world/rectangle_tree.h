// A spatial index of numbered rectangles on the ground, for sets that change an item at a time.
//
// It is a treap (Seidel and Aragon, 1996) in the Morton order of the rectangles' centres, and each node knows the
// bounds of all below it. A node's priority is a hash of its number. So the tree's shape, and the order of a search,
// depend only on what it holds and never on its history.
#ifndef CAS_WORLD_RECTANGLE_TREE_H
#define CAS_WORLD_RECTANGLE_TREE_H

#include "base/rectangle.h"

enum { NO_RECTANGLE = -1 };

typedef struct rectangle_node {
    ground_rectangle own;
    ground_rectangle below; // Its own included.
    int32_t parent;
    int32_t children[2];
} rectangle_node;

// All zeros is an empty tree. Its owner provides a node for each number.
typedef struct rectangle_tree {
    rectangle_node *nodes;
    int32_t count;
    int32_t root; // Meaningful unless it is empty.
} rectangle_tree;

void cas_rectangles_insert(rectangle_tree *tree, int32_t number, ground_rectangle own);
void cas_rectangles_remove(rectangle_tree *tree, int32_t number);

// The next rectangle that meets a region. The first comes after NO_RECTANGLE, which also comes after the last.
int32_t cas_rectangles_next(const rectangle_tree *tree, ground_rectangle region, int32_t after);

#endif
