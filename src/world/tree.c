// Edits to the tree, one item at a time.
#include "world/tree.h"

#include <string.h>

enum { CACHE_LINE = 64, NODE_BYTES = sizeof(tree_node) + sizeof(tree_link), MAX_SHARED = 2 * TREE_WIDTH };

// A leaf whose items move gets this share of its size as a margin on each side, so that most moves stay inside it.
#define MOVING_MARGIN 0.0625f

// When a child is chosen for a new entry, its size counts this much beside its growth. Without that, the child that
// holds a huge floor would never grow, and would draw in everything.
#define SIZE_WEIGHT 0.125f

static size_t block_size(int32_t capacity) {
    return (size_t)capacity * NODE_BYTES + CACHE_LINE;
}

void cas_tree_destroy(box_tree *tree, const cas_host *host) {
    cas_release(host, tree->block, block_size(tree->node_capacity), 1);
}

static void free_node(box_tree *tree, int32_t node) {
    tree->links[node] = (tree_link){.parent = tree->first_free, .height = TREE_NONE};
    tree->first_free = node;
    tree->free_count++;
}

static int32_t take_node(box_tree *tree, int32_t height) {
    int32_t node = tree->first_free;
    tree->first_free = tree->links[node].parent;
    tree->free_count--;
    tree->links[node] = (tree_link){.parent = TREE_NONE, .height = (int16_t)height};
    return node;
}

cas_status cas_tree_reserve(box_tree *tree, const cas_host *host, int32_t capacity) {
    char *block = cas_allocate(host, block_size(capacity), 1);
    if (!block) {
        return CAS_ERROR_MEMORY;
    }
    tree_node *nodes = (void *)(block + (CACHE_LINE - (uintptr_t)block % CACHE_LINE));
    tree_link *links = (void *)(nodes + capacity);
    if (tree->block) {
        memcpy(nodes, tree->nodes, (size_t)tree->node_capacity * sizeof *nodes);
        memcpy(links, tree->links, (size_t)tree->node_capacity * sizeof *links);
        cas_tree_destroy(tree, host);
    }
    tree->block = block;
    tree->nodes = nodes;
    tree->links = links;
    for (int32_t node = capacity - 1; node >= tree->node_capacity; node--) {
        free_node(tree, node);
    }
    tree->node_capacity = capacity;
    return CAS_OK;
}

// Writes an entry, and tells the item or child where it now is.
static void put(box_tree *tree, int32_t node, int32_t lane, const tree_entry *entry) {
    node_set_entry(&tree->nodes[node], lane, entry);
    if (tree->links[node].height == 0) {
        tree->places[ref_index(entry->ref)] = node * TREE_WIDTH + lane;
    } else {
        tree->links[ref_index(entry->ref)].parent = node * TREE_WIDTH + lane;
    }
}

static void fill(box_tree *tree, int32_t node, const tree_entry *entries, int32_t count) {
    const tree_entry vacant = {.core = bounds_empty()};
    for (int32_t lane = 0; lane < TREE_WIDTH; lane++) {
        node_set_entry(&tree->nodes[node], lane, &vacant);
    }
    for (int32_t lane = 0; lane < count; lane++) {
        put(tree, node, lane, &entries[lane]);
    }
    tree->links[node].count = (int16_t)count;
}

// Appends a node's entries to `entries`, and returns the new count.
static int32_t collect(const box_tree *tree, int32_t node, tree_entry *entries, int32_t count) {
    for (int32_t lane = 0; lane < tree->links[node].count; lane++) {
        entries[count++] = node_entry(&tree->nodes[node], lane);
    }
    return count;
}

// The entry that stands for a node in its parent.
static tree_entry summarise(const box_tree *tree, int32_t node, float margin) {
    bounds box = bounds_empty();
    for (int32_t lane = 0; lane < tree->links[node].count; lane++) {
        tree_entry entry = node_entry(&tree->nodes[node], lane);
        box = bounds_join(box, entry_bounds(&entry));
    }
    if (margin > 0.0f && tree->links[node].height == 0 && tree->links[node].count > 0) {
        for (int32_t axis = 0; axis < 3; axis++) {
            float extra = margin * (box.high[axis] - box.low[axis]);
            box.low[axis] -= extra;
            box.high[axis] += extra;
        }
    }
    return (tree_entry){.core = box, .ref = make_ref(node, (uint32_t)tree->links[node].height)};
}

tree_entry cas_tree_add_node(box_tree *tree, int32_t height, const tree_entry *entries, int32_t count) {
    int32_t node = take_node(tree, height);
    fill(tree, node, entries, count);
    return summarise(tree, node, 0.0f);
}

static bool contains(const bounds *outer, const bounds *inner) {
    return outer->low[0] <= inner->low[0] && outer->low[1] <= inner->low[1] && outer->low[2] <= inner->low[2] &&
           outer->high[0] >= inner->high[0] && outer->high[1] >= inner->high[1] && outer->high[2] >= inner->high[2];
}

static bounds bounds_of_node(const box_tree *tree, int32_t node) {
    int32_t place = tree->links[node].parent;
    return place == TREE_NONE ? tree->extent : tree_entry_at(tree, place).core;
}

// Brings the box of a node up to date in its parent. Returns whether it changed.
static bool refit_node(box_tree *tree, int32_t node, float margin) {
    tree_entry entry = summarise(tree, node, margin);
    bounds old = bounds_of_node(tree, node);
    int32_t place = tree->links[node].parent;
    if (place == TREE_NONE) {
        tree->extent = entry.core;
        return false;
    }
    node_set_entry(&tree->nodes[place / TREE_WIDTH], place % TREE_WIDTH, &entry);
    return !contains(&old, &entry.core) || !contains(&entry.core, &old);
}

static void refit_upward(box_tree *tree, int32_t node, float margin) {
    while (refit_node(tree, node, margin)) {
        node = tree->links[node].parent / TREE_WIDTH;
    }
}

void cas_tree_refit(box_tree *tree) {
    for (int32_t height = 0; height <= (int32_t)ref_tag(tree->root); height++) {
        for (int32_t node = 0; node < tree->node_capacity; node++) {
            if (tree->links[node].height == height) {
                refit_node(tree, node, 0.0f);
            }
        }
    }
}

// The sum of a box's sides. Unlike area, it still tells flat and thin boxes apart.
static float girth(bounds box) {
    return (box.high[0] - box.low[0]) + (box.high[1] - box.low[1]) + (box.high[2] - box.low[2]);
}

// The child of `parent`, other than `except`, that is best placed to take in a box.
static int32_t best_child(const box_tree *tree, int32_t parent, bounds box, int32_t except) {
    const tree_node *node = &tree->nodes[parent];
    int32_t best = TREE_NONE;
    float least = FLT_MAX;
    for (int32_t lane = 0; lane < tree->links[parent].count; lane++) {
        tree_entry child = node_entry(node, lane);
        float cost = girth(bounds_join(child.core, box)) - (1.0f - SIZE_WEIGHT) * girth(child.core);
        if (cost < least && ref_index(child.ref) != except) {
            least = cost;
            best = ref_index(child.ref);
        }
    }
    return best;
}

static int32_t best_leaf(const box_tree *tree, bounds box) {
    int32_t node = ref_index(tree->root);
    while (tree->links[node].height > 0) {
        node = best_child(tree, node, box, TREE_NONE);
    }
    return node;
}

static float middle(const tree_entry *entry, int32_t axis) {
    return entry->core.low[axis] + entry->core.high[axis];
}

// Sorts entries along the axis on which their centres spread the most.
static void sort_lengthwise(tree_entry *entries, int32_t count) {
    int32_t axis = 0;
    float widest = 0.0f;
    for (int32_t candidate = 0; candidate < 3; candidate++) {
        float low = FLT_MAX;
        float high = -FLT_MAX;
        for (int32_t i = 0; i < count; i++) {
            low = minf(low, middle(&entries[i], candidate));
            high = maxf(high, middle(&entries[i], candidate));
        }
        if (high - low > widest) {
            widest = high - low;
            axis = candidate;
        }
    }
    for (int32_t i = 1; i < count; i++) {
        tree_entry entry = entries[i];
        int32_t at = i;
        for (; at > 0 && middle(&entries[at - 1], axis) > middle(&entry, axis); at--) {
            entries[at] = entries[at - 1];
        }
        entries[at] = entry;
    }
}

// Shares out more entries than one node holds between two nodes.
static void divide(box_tree *tree, int32_t first, int32_t second, tree_entry *entries, int32_t count) {
    sort_lengthwise(entries, count);
    int32_t cut = count / 2;
    fill(tree, first, entries, cut);
    fill(tree, second, entries + cut, count - cut);
}

// Whether there are enough free nodes for a split of every full node from a leaf upward, and for a new root.
static bool can_attach(const box_tree *tree, int32_t node) {
    int32_t needed = 0;
    while (tree->links[node].count == TREE_WIDTH) {
        needed++;
        if (tree->links[node].parent == TREE_NONE) {
            return tree->free_count > needed;
        }
        node = tree->links[node].parent / TREE_WIDTH;
    }
    return tree->free_count >= needed;
}

static void attach(box_tree *tree, int32_t node, tree_entry entry, float margin) {
    while (tree->links[node].count == TREE_WIDTH) {
        tree_entry entries[MAX_SHARED] = {entry};
        int32_t height = tree->links[node].height;
        int32_t sibling = take_node(tree, height);
        divide(tree, node, sibling, entries, collect(tree, node, entries, 1));
        entry = summarise(tree, sibling, margin);
        if (tree->links[node].parent == TREE_NONE) {
            tree_entry old_root = summarise(tree, node, margin);
            tree->root = cas_tree_add_node(tree, height + 1, &old_root, 1).ref;
        }
        refit_node(tree, node, margin);
        node = tree->links[node].parent / TREE_WIDTH;
    }
    put(tree, node, tree->links[node].count++, &entry);
    refit_upward(tree, node, margin);
}

// Closes the gap with the node's last entry.
static void drop_lane(box_tree *tree, int32_t place) {
    const tree_entry vacant = {.core = bounds_empty()};
    int32_t node = place / TREE_WIDTH;
    int32_t last = --tree->links[node].count;
    if (last != place % TREE_WIDTH) {
        tree_entry moved = node_entry(&tree->nodes[node], last);
        put(tree, node, place % TREE_WIDTH, &moved);
    }
    node_set_entry(&tree->nodes[node], last, &vacant);
}

// Removes the entry at a place. A node that is left too empty joins a sibling, or takes some of its entries.
static void detach(box_tree *tree, int32_t place, float margin) {
    int32_t node = place / TREE_WIDTH;
    drop_lane(tree, place);
    while (tree->links[node].count < TREE_MIN_FILL && tree->links[node].parent != TREE_NONE) {
        int32_t parent = tree->links[node].parent / TREE_WIDTH;
        int32_t sibling = best_child(tree, parent, bounds_of_node(tree, node), node);
        tree_entry entries[MAX_SHARED];
        int32_t count = collect(tree, sibling, entries, collect(tree, node, entries, 0));
        if (count > TREE_WIDTH) {
            divide(tree, node, sibling, entries, count);
            refit_node(tree, node, margin);
        } else {
            fill(tree, sibling, entries, count);
            drop_lane(tree, tree->links[node].parent);
            free_node(tree, node);
        }
        refit_node(tree, sibling, margin);
        node = parent;
    }
    refit_upward(tree, node, margin);

    int32_t root = ref_index(tree->root);
    if (tree->links[root].height > 0 && tree->links[root].count == 1) {
        tree->root = tree->nodes[root].ref[0];
        tree->links[ref_index(tree->root)].parent = TREE_NONE;
        free_node(tree, root);
    }
}

cas_status cas_tree_insert(box_tree *tree, const cas_host *host, const tree_entry *entry) {
    int32_t leaf = best_leaf(tree, entry_bounds(entry));
    if (!can_attach(tree, leaf)) {
        int32_t needed = tree->node_capacity + (int32_t)ref_tag(tree->root) + 2;
        CAS_TRY(cas_tree_reserve(tree, host, needed + tree->node_capacity / 16));
    }
    attach(tree, leaf, *entry, 0.0f);
    return CAS_OK;
}

void cas_tree_remove(box_tree *tree, int32_t item) {
    detach(tree, tree->places[item], 0.0f);
}

// An item has left the box of its leaf. It goes to a leaf that suits it better, if there is one with room.
static void rehome(box_tree *tree, const tree_entry *entry, int32_t place) {
    int32_t leaf = best_leaf(tree, entry_bounds(entry));
    if (leaf == place / TREE_WIDTH || !can_attach(tree, leaf)) {
        refit_upward(tree, place / TREE_WIDTH, MOVING_MARGIN);
        return;
    }
    // Attaching moves no item of another leaf, so `place` stays good.
    attach(tree, leaf, *entry, MOVING_MARGIN);
    detach(tree, place, MOVING_MARGIN);
}

void cas_tree_move(box_tree *tree, const tree_entry *entry) {
    int32_t place = tree->places[ref_index(entry->ref)];
    node_set_entry(&tree->nodes[place / TREE_WIDTH], place % TREE_WIDTH, entry);
    bounds home = bounds_of_node(tree, place / TREE_WIDTH);
    bounds box = entry_bounds(entry);
    if (!contains(&home, &box)) {
        rehome(tree, entry, place);
    }
}
