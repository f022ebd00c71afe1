// Edits to the tree, one item at a time.
#include "world/tree.h"

#include "world/tree_home.h"

#include <string.h>

enum { NODE_BYTES = sizeof(tree_node) + sizeof(tree_link), MAX_SHARED = 2 * TREE_WIDTH };

// Items that leave their leaves, for each node that is offered a new parent.
enum { REHOMINGS_PER_REGROUP = 16 };

// A leaf whose items move gets this share of its size as a margin on each side, so that most moves stay inside it.
#define MOVING_MARGIN 0.0625f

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
    tree_node *nodes = align_to_line(block);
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
static void put(box_tree *tree, int32_t node, int32_t lane, const box_entry *entry) {
    node_set_entry(&tree->nodes[node], lane, entry);
    if (tree->links[node].height == 0) {
        tree->places[ref_index(entry->ref)] = node * TREE_WIDTH + lane;
    } else {
        tree->links[ref_index(entry->ref)].parent = node * TREE_WIDTH + lane;
    }
}

static void fill(box_tree *tree, int32_t node, const box_entry *entries, int32_t count) {
    const box_entry vacant = {.core = bounds_empty()};
    for (int32_t lane = 0; lane < TREE_WIDTH; lane++) {
        node_set_entry(&tree->nodes[node], lane, &vacant);
    }
    for (int32_t lane = 0; lane < count; lane++) {
        put(tree, node, lane, &entries[lane]);
    }
    tree->links[node].count = (int16_t)count;
}

// Appends a node's entries to `entries`, and returns the new count.
static int32_t collect(const box_tree *tree, int32_t node, box_entry *entries, int32_t count) {
    for (int32_t lane = 0; lane < tree->links[node].count; lane++) {
        entries[count++] = node_entry(&tree->nodes[node], lane);
    }
    return count;
}

// Four lanes at a time, which compilers turn into vectors. Vacant lanes add nothing.
static inline void span_on_axis(const tree_node *node, int32_t axis, float *low, float *high) {
    float lows[4] = {FLT_MAX, FLT_MAX, FLT_MAX, FLT_MAX};
    float highs[4] = {-FLT_MAX, -FLT_MAX, -FLT_MAX, -FLT_MAX};
    for (int32_t first = 0; first < TREE_WIDTH; first += 4) {
        for (int32_t i = 0; i < 4; i++) {
            float radius = node->radius[first + i] * (1.0f + CULLING_SLACK);
            lows[i] = minf(lows[i], node->low[axis][first + i] - radius);
            highs[i] = maxf(highs[i], node->high[axis][first + i] + radius);
        }
    }
    *low = minf(minf(lows[0], lows[1]), minf(lows[2], lows[3]));
    *high = maxf(maxf(highs[0], highs[1]), maxf(highs[2], highs[3]));
}

// The entry that stands for a node in its parent.
static box_entry summarise(const box_tree *tree, int32_t node) {
    bounds box;
    for (int32_t axis = 0; axis < 3; axis++) {
        span_on_axis(&tree->nodes[node], axis, &box.low[axis], &box.high[axis]);
    }
    return (box_entry){.core = box, .ref = make_ref(node, (uint32_t)tree->links[node].height)};
}

box_entry cas_tree_add_node(box_tree *tree, int32_t height, const box_entry *entries, int32_t count) {
    int32_t node = take_node(tree, height);
    fill(tree, node, entries, count);
    return summarise(tree, node);
}

void cas_tree_set_top(box_tree *tree, const box_entry *top) {
    if (top->ref == TREE_GIANTS) {
        tree->giants_extent = top->core;
    } else {
        tree->root = top->ref;
        tree->extent = top->core;
    }
    tree->all = bounds_join(tree->extent, tree->giants_extent);
    tree->farthest = bounds_farthest(&tree->all);
}

// A side moves out only when an item has crossed it. Otherwise it would keep ahead of items that drift apart, and
// they would never be sent to another leaf.
static bounds with_margin(bounds tight, const bounds *old, float margin) {
    bounds box;
    for (int32_t axis = 0; axis < 3; axis++) {
        float extra = margin * (tight.high[axis] - tight.low[axis]);
        box.low[axis] = maxf(tight.low[axis] - extra, old->low[axis] <= tight.low[axis] ? old->low[axis] : -FLT_MAX);
        box.high[axis] =
            minf(tight.high[axis] + extra, old->high[axis] >= tight.high[axis] ? old->high[axis] : FLT_MAX);
    }
    return box;
}

// Brings the box of a node up to date in its parent. Returns whether it changed.
static bool refit_node(box_tree *tree, int32_t node, float margin) {
    box_entry entry = summarise(tree, node);
    bounds old = bounds_of_node(tree, node);
    if (margin > 0.0f && tree->links[node].height == 0) {
        entry.core = with_margin(entry.core, &old, margin);
    }
    int32_t place = tree->links[node].parent;
    if (place == TREE_NONE) {
        cas_tree_set_top(tree, &entry);
        return false;
    }
    tree_set_entry(tree, place, &entry);
    return !bounds_contain(&old, &entry.core) || !bounds_contain(&entry.core, &old);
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

// Sorts entries along the axis on which their centres spread the most.
static void sort_lengthwise(box_entry *entries, int32_t count) {
    int32_t axis = 0;
    float widest = 0.0f;
    for (int32_t candidate = 0; candidate < 3; candidate++) {
        float low = FLT_MAX;
        float high = -FLT_MAX;
        for (int32_t i = 0; i < count; i++) {
            low = minf(low, twice_center(&entries[i], candidate));
            high = maxf(high, twice_center(&entries[i], candidate));
        }
        if (high - low > widest) {
            widest = high - low;
            axis = candidate;
        }
    }
    for (int32_t i = 1; i < count; i++) {
        box_entry entry = entries[i];
        int32_t at = i;
        for (; at > 0 && twice_center(&entries[at - 1], axis) > twice_center(&entry, axis); at--) {
            entries[at] = entries[at - 1];
        }
        entries[at] = entry;
    }
}

// Shares out more entries than one node holds between two nodes.
static void divide(box_tree *tree, int32_t first, int32_t second, box_entry *entries, int32_t count) {
    sort_lengthwise(entries, count);
    int32_t cut = count / 2;
    fill(tree, first, entries, cut);
    fill(tree, second, entries + cut, count - cut);
}

// Whether a node could be split, and then every node above it, with a new root on top.
static bool can_split(const box_tree *tree) {
    return tree->free_count >= (int32_t)ref_tag(tree->root) + 2;
}

static void attach(box_tree *tree, int32_t node, box_entry entry, float margin) {
    while (tree->links[node].count == TREE_WIDTH) {
        box_entry entries[MAX_SHARED] = {entry};
        int32_t height = tree->links[node].height;
        int32_t sibling = take_node(tree, height);
        divide(tree, node, sibling, entries, collect(tree, node, entries, 1));
        entry = summarise(tree, sibling);
        if (tree->links[node].parent == TREE_NONE) {
            box_entry old_root = summarise(tree, node);
            tree->root = cas_tree_add_node(tree, height + 1, &old_root, 1).ref;
        }
        refit_upward(tree, node, margin);
        node = cas_best_home(tree, entry.core, height + 1, false);
    }
    put(tree, node, tree->links[node].count++, &entry);
    refit_upward(tree, node, margin);
}

// Closes the gap with the node's last entry.
static void drop_lane(box_tree *tree, int32_t place) {
    const box_entry vacant = {.core = bounds_empty()};
    int32_t node = place / TREE_WIDTH;
    int32_t last = --tree->links[node].count;
    if (last != place % TREE_WIDTH) {
        box_entry moved = node_entry(&tree->nodes[node], last);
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
        int32_t sibling = cas_best_sibling(tree, node);
        box_entry entries[MAX_SHARED];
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

void cas_tree_set_giants_apart(box_tree *tree) {
    while (tree->links[TREE_GIANTS].count < TREE_WIDTH) {
        int32_t place = cas_find_giant(tree);
        if (place == TREE_NONE) {
            return;
        }
        attach(tree, TREE_GIANTS, tree_entry_at(tree, place), 0.0f);
        detach(tree, place, 0.0f);
    }
}

cas_status cas_tree_insert(box_tree *tree, const cas_host *host, const box_entry *entry) {
    int32_t leaf = cas_best_home(tree, entry_bounds(entry), 0, false);
    if (tree->links[leaf].count == TREE_WIDTH && !can_split(tree)) {
        int32_t needed = tree->node_capacity + (int32_t)ref_tag(tree->root) + 2;
        CAS_TRY(cas_tree_reserve(tree, host, needed + tree->node_capacity / 16));
    }
    attach(tree, leaf, *entry, 0.0f);
    cas_tree_set_giants_apart(tree);
    return CAS_OK;
}

void cas_tree_remove(box_tree *tree, int32_t item) {
    detach(tree, tree->places[item], 0.0f);
}

// As items come and go, a node wanders away from its siblings. This offers one node, each in its turn, a new parent.
static void regroup_next_node(box_tree *tree) {
    int32_t node = tree->next_to_regroup;
    tree->next_to_regroup = (node + 1) % tree->node_capacity;
    int32_t height = tree->links[node].height;
    if (node == TREE_GIANTS || height == TREE_NONE || height + 2 > (int32_t)ref_tag(tree->root)) {
        return;
    }
    // The old parent competes with the box that it would have without this node.
    int32_t place = tree->links[node].parent;
    int32_t parent = place / TREE_WIDTH;
    box_entry entry = tree_entry_at(tree, place);
    drop_lane(tree, place);
    refit_node(tree, parent, 0.0f);
    int32_t home = cas_best_home(tree, entry.core, height + 1, true);
    place = parent * TREE_WIDTH + tree->links[parent].count;
    attach(tree, parent, entry, 0.0f);
    if (home != parent && home != TREE_NONE) {
        attach(tree, home, entry, 0.0f);
        detach(tree, place, 0.0f);
    }
}

void cas_tree_rehome(box_tree *tree, int32_t place) {
    box_entry entry = tree_entry_at(tree, place);
    bool is_giant = place / TREE_WIDTH == TREE_GIANTS;
    int32_t leaf = is_giant ? TREE_GIANTS : cas_best_home(tree, entry_bounds(&entry), 0, !can_split(tree));
    if (leaf == place / TREE_WIDTH || leaf == TREE_NONE) {
        refit_upward(tree, place / TREE_WIDTH, MOVING_MARGIN);
    } else {
        // Attaching moves no item of another leaf, so `place` stays good.
        attach(tree, leaf, entry, MOVING_MARGIN);
        detach(tree, place, MOVING_MARGIN);
    }
    if (++tree->rehomings % REHOMINGS_PER_REGROUP == 0) {
        regroup_next_node(tree);
    }
}
