// Builds a whole tree at once (after Lauterbach and others, "Fast BVH Construction on GPUs", 2009).
//
// Entries are sorted along a Z-order curve. The sorted list is cut where the curve crosses the borders of its largest
// cells, until each run fits in a node, and the same is then done to the list of those nodes.
#include "world/shortlist.h"
#include "world/tree.h"

enum {
    CODE_BITS = 33,               // Three passes of the radix sort.
    CODE_SHIFT = 24,              // A key is a code above the index of an entry.
    MAX_AXIS_BITS = 16,           // Two bytes, each looked up in a table.
    MAX_WAITING = CODE_BITS + 64, // Runs that wait to be cut: one for each bit, and then for each halving.
    SPARE_NODE_SHARE = 32         // One more node for this many, for the splits that moves cause.
};

// Gives each bit of the code to the axis on which cells are then longest, so a flat level wastes none on height.
typedef struct curve {
    float low[3];
    float scale[3];
    uint64_t spread[3][2][256];
} curve;

static float middle(const tree_entry *entry, int32_t axis) {
    return entry->core.low[axis] + entry->core.high[axis];
}

static void plan_curve(curve *plan, const tree_entry *entries, int32_t count) {
    bounds all = bounds_empty();
    for (int32_t i = 0; i < count; i++) {
        cas_vec3 point = {middle(&entries[i], 0), middle(&entries[i], 1), middle(&entries[i], 2)};
        all = bounds_join(all, bounds_between(point, point));
    }
    float cell[3];
    int32_t bits[3] = {0};
    uint64_t masks[3][MAX_AXIS_BITS] = {{0}};
    for (int32_t axis = 0; axis < 3; axis++) {
        cell[axis] = maxf(all.high[axis] - all.low[axis], CAS_TINY);
        plan->low[axis] = all.low[axis];
        plan->scale[axis] = (float)((1 << MAX_AXIS_BITS) - 1) / cell[axis];
    }
    for (int32_t bit = CODE_BITS - 1; bit >= 0; bit--) {
        int32_t axis = cell[1] > cell[0] ? 1 : 0;
        axis = cell[2] > cell[axis] ? 2 : axis;
        masks[axis][MAX_AXIS_BITS - ++bits[axis]] = (uint64_t)1 << (CODE_SHIFT + bit);
        cell[axis] = bits[axis] < MAX_AXIS_BITS ? 0.5f * cell[axis] : 0.0f;
    }
    for (int32_t axis = 0; axis < 3; axis++) {
        for (int32_t byte = 0; byte < 2; byte++) {
            uint64_t *table = plan->spread[axis][byte];
            table[0] = 0;
            for (int32_t bit = 0; bit < 8; bit++) {
                for (int32_t lower = 0; lower < 1 << bit; lower++) {
                    table[(1 << bit) + lower] = table[lower] | masks[axis][8 * byte + bit];
                }
            }
        }
    }
}

static void sort_along_curve(const tree_entry *entries, int32_t count, uint64_t *keys) {
    curve plan;
    plan_curve(&plan, entries, count);
    for (int32_t i = 0; i < count; i++) {
        uint64_t key = (uint64_t)i;
        for (int32_t axis = 0; axis < 3; axis++) {
            int32_t cell = (int32_t)((middle(&entries[i], axis) - plan.low[axis]) * plan.scale[axis]);
            key |= plan.spread[axis][0][cell & 0xff] | plan.spread[axis][1][cell >> 8];
        }
        keys[i] = key;
    }
    cas_sort_keys(keys, keys + count, count, CODE_SHIFT, CODE_BITS);
}

// Where to cut a run that is too long for one node: at the highest bit in which its codes differ.
static int32_t find_cut(const uint64_t *keys, int32_t first, int32_t end) {
    int32_t low = first + TREE_MIN_FILL - 1;
    int32_t high = end - TREE_MIN_FILL;
    uint64_t differing = (keys[low] ^ keys[high]) >> CODE_SHIFT;
    if (differing == 0) {
        return first + (end - first) / 2;
    }
    while (high - low > 1) {
        int32_t probe = low + (high - low) / 2;
        uint64_t passed = (keys[low] ^ keys[probe]) >> CODE_SHIFT;
        bool has_top_bit = (passed ^ differing) < passed && (passed ^ differing) < differing;
        *(has_top_bit ? &high : &low) = probe;
    }
    return high;
}

// Cuts `count` keys into runs, and writes the length of each. Returns how many there are.
static int32_t cut_into_runs(const uint64_t *keys, int32_t count, uint8_t *lengths) {
    int32_t ends[MAX_WAITING] = {count};
    int32_t waiting = 1;
    int32_t first = 0;
    int32_t run_count = 0;
    while (waiting > 0) {
        int32_t end = ends[waiting - 1];
        if (end - first > TREE_WIDTH) {
            ends[waiting++] = find_cut(keys, first, end);
        } else {
            lengths[run_count++] = (uint8_t)(end - first);
            first = end;
            waiting--;
        }
    }
    return run_count;
}

// Cuts every level, from the leaves to the root, and returns the number of nodes. A node takes its first entry's key.
static int32_t plan_nodes(const uint64_t *sorted, int32_t count, uint64_t *keys, uint8_t *lengths) {
    int32_t total = 0;
    do {
        count = cut_into_runs(sorted, count, lengths + total);
        for (int32_t run = 0, first = 0; run < count; first += lengths[total + run++]) {
            keys[run] = sorted[first];
        }
        sorted = keys;
        total += count;
    } while (count > 1);
    return total;
}

// `summaries` has room for an entry for each leaf.
static void make_nodes(box_tree *tree, const tree_entry *entries, int32_t count, const uint64_t *keys,
                       const uint8_t *lengths, tree_entry *summaries) {
    int32_t height = 0;
    do {
        int32_t made = 0;
        for (int32_t first = 0; first < count; first += *lengths++) {
            tree_entry run[TREE_WIDTH];
            for (int32_t i = 0; i < *lengths; i++) {
                run[i] = height == 0 ? entries[ref_index((uint32_t)keys[first + i])] : summaries[first + i];
            }
            summaries[made++] = cas_tree_add_node(tree, height, run, *lengths);
        }
        count = made;
        height++;
    } while (count > 1);
    cas_tree_set_root(tree, summaries);
}

static cas_status build_root_alone(box_tree *tree, const cas_host *host, const tree_entry *entries, int32_t count) {
    CAS_TRY(cas_tree_reserve(tree, host, 1));
    tree_entry root = cas_tree_add_node(tree, 0, entries, count);
    cas_tree_set_root(tree, &root);
    return CAS_OK;
}

static cas_status build_levels(box_tree *tree, const cas_host *host, const tree_entry *entries, int32_t count) {
    // After the sort, the second half of the keys is free. The nodes' keys and then their summaries fit there, as a
    // summary is as large as four keys and there is at most one leaf for five entries.
    size_t scratch_size = (size_t)count * (2 * sizeof(uint64_t) + 1);
    uint64_t *keys = cas_allocate(host, scratch_size, 1);
    if (!keys) {
        return CAS_ERROR_MEMORY;
    }
    void *spare = keys + count;
    uint8_t *lengths = (void *)(keys + 2 * count);
    sort_along_curve(entries, count, keys);
    int32_t node_count = plan_nodes(keys, count, spare, lengths);
    cas_status status = cas_tree_reserve(tree, host, node_count + node_count / SPARE_NODE_SHARE + 1);
    if (status == CAS_OK) {
        make_nodes(tree, entries, count, keys, lengths, spare);
    }
    cas_release(host, keys, scratch_size, 1);
    return status;
}

cas_status cas_tree_build(box_tree *tree, const cas_host *host, const tree_entry *entries, int32_t count) {
    box_tree built = {.places = tree->places};
    CAS_TRY((count <= TREE_WIDTH ? build_root_alone : build_levels)(&built, host, entries, count));
    cas_tree_destroy(tree, host);
    *tree = built;
    return CAS_OK;
}
