#include "nav/graph_search.h"

#include "base/assertion.h"
#include "base/bits.h"
#include "base/inlining.h"

#define MOST_ESTIMATE 1e9f
#define MOST_COST 2000000000u

enum { FIRST_TABLE_SIZE = 2048, EXPANSION_EFFORT = 14, OFFER_EFFORT = 2, MASK_BITS = 64 };

static uint32_t table_size_for(int32_t count) {
    uint32_t size = FIRST_TABLE_SIZE;
    while (size < 2u * (uint32_t)count) {
        size *= 2;
    }
    return size;
}

cas_status cas_graph_create(graph_search *search, const cas_host *host, int32_t capacity) {
    *search = (graph_search){.capacity = capacity};
    search->nodes = cas_reserve(host, (size_t)capacity, sizeof *search->nodes);
    search->heap = cas_reserve(host, (size_t)capacity, sizeof *search->heap);
    search->table = cas_reserve(host, table_size_for(capacity), sizeof *search->table);
    if (!search->nodes || !search->heap || !search->table) {
        return CAS_ERROR_MEMORY;
    }
    cas_graph_clear(search);
    return CAS_OK;
}

void cas_graph_destroy(graph_search *search, const cas_host *host) {
    cas_release(host, search->nodes, (size_t)search->capacity, sizeof *search->nodes);
    cas_release(host, search->heap, (size_t)search->capacity, sizeof *search->heap);
    cas_release(host, search->table, table_size_for(search->capacity), sizeof *search->table);
}

static inline uint64_t key_of_tile(tile_coords at) {
    return (uint64_t)(uint32_t)(at.x + NUMBER_BIAS) << X_SHIFT | (uint64_t)(uint32_t)(at.y + NUMBER_BIAS) << Y_SHIFT;
}

// From its tile's key, for a portal on a side. That has the same key in both of its tiles.
static inline uint64_t key_on_side(uint64_t tile_part, int32_t node, int32_t side) {
    static const uint64_t shifts[SIDE_COUNT] = {
        (UINT64_C(1) << X_SHIFT) - TILE_CELLS,
        (UINT64_C(1) << Y_SHIFT) + (1u << AXIS_SHIFT) - (uint64_t)TILE_CELLS * TILE_SIDE, 0, 1u << AXIS_SHIFT};
    return tile_part + shifts[side] + (uint64_t)node;
}

static inline uint64_t key_of(tile_node portal_at) {
    uint64_t tile_part = key_of_tile(portal_at.tile);
    return portal_at.side == SIDE_LINK ? tile_part | (uint64_t)portal_at.end | 1u << END_BITS
                                       : key_on_side(tile_part, portal_at.node, portal_at.side);
}

bool cas_graph_came_by_link(const graph_search *search, int32_t node) {
    const graph_node *end = &search->nodes[node];
    return end->side == SIDE_LINK && end->parent != NO_NODE && search->nodes[end->parent].side == SIDE_LINK &&
           field_of(end->key ^ search->nodes[end->parent].key, 0, END_BITS) == 1;
}

static inline uint32_t hash_of(uint64_t key) {
    return (uint32_t)(key * 0x9e3779b97f4a7c15u >> 38);
}

// The entry that holds a key, or the empty one where it belongs.
static inline int32_t *find_entry(const graph_search *search, uint64_t key) {
    for (uint32_t position = hash_of(key);; position++) {
        int32_t *entry = &search->table[position & (search->table_size - 1)];
        if (*entry == 0 || search->nodes[*entry - 1].key == key) {
            return entry;
        }
    }
}

static void fill_table(graph_search *search, int32_t room) {
    search->table_size = table_size_for(room);
    memset(search->table, 0, search->table_size * sizeof *search->table);
    for (int32_t node = 0; node < search->now.count; node++) {
        *find_entry(search, search->nodes[node].key) = node + 1;
    }
}

static inline void put_in_heap(graph_search *search, int32_t position, uint64_t item) {
    search->heap[position] = item;
    search->nodes[(uint32_t)item].queued = position;
}

static inline void sift_up(graph_search *search, int32_t position, uint64_t item) {
    for (; position > 0 && item < search->heap[(position - 1) / 2]; position = (position - 1) / 2) {
        put_in_heap(search, position, search->heap[(position - 1) / 2]);
    }
    put_in_heap(search, position, item);
}

static inline uint64_t heap_item(const graph_search *search, int32_t node, tile_node portal_at) {
    float left = search->now.greed * STRAIGHT_COST * v2_distance(portal_point(portal_at), search->now.target);
    return (uint64_t)(search->nodes[node].cost + (uint32_t)minf(left, MOST_ESTIMATE)) << 32 | (uint32_t)node;
}

static void push(graph_search *search, int32_t position, int32_t node) {
    sift_up(search, position, heap_item(search, node, cas_graph_portal(&search->nodes[node], true)));
}

// For assertions: no open node comes before the one above it in the heap, and each knows its place there.
static inline bool heap_is_valid(const graph_search *search) {
    bool valid = true;
    for (int32_t position = 0; valid && position < search->open_count; position++) {
        valid = search->nodes[(uint32_t)search->heap[position]].queued == position &&
                search->heap[(position - 1) / 2] <= search->heap[position];
    }
    return valid;
}

static int32_t pop(graph_search *search) {
    CAS_ASSERT(search->open_count > 0 && search->nodes[best_open_node(search)].queued == 0);
    int32_t best = best_open_node(search);
    int32_t count = --search->open_count;
    int32_t position = 0;
    for (int32_t child = 1; child < count; child = 2 * position + 1) {
        child += child + 1 < count && search->heap[child + 1] < search->heap[child];
        put_in_heap(search, position, search->heap[child]);
        position = child;
    }
    sift_up(search, position, search->heap[count]);
    search->nodes[best].queued = CLOSED;
    return best;
}

void cas_graph_clear(graph_search *search) {
    bool is_empty = search->now.count == 0 && search->table_size > 0;
    search->now = (graph_state){0};
    search->open_count = 0;
    if (!is_empty) {
        fill_table(search, 0);
    }
}

void cas_graph_aim(graph_search *search, vec2 target, float greed) {
    CAS_ASSERT(heap_is_valid(search));
    search->now.target = target;
    search->now.greed = greed;
    for (int32_t position = 0; position < search->open_count; position++) {
        push(search, position, (int32_t)(uint32_t)search->heap[position]);
    }
}

void cas_graph_index(graph_search *search) {
    fill_table(search, search->now.count);
    search->open_count = 0;
    for (int32_t node = 0; node < search->now.count; node++) {
        if (search->nodes[node].queued != CLOSED) {
            push(search, search->open_count++, node);
        }
    }
    CAS_ASSERT(heap_is_valid(search));
}

int32_t cas_graph_find(const graph_search *search, tile_node portal_at) {
    return *find_entry(search, key_of(portal_at)) - 1;
}

ALWAYS_INLINE void offer(graph_search *search, uint64_t key, tile_node portal_at, uint32_t cost, int32_t parent) {
    CAS_ASSERT(parent >= NO_NODE && parent < search->now.count);
    int32_t *entry = find_entry(search, key);
    int32_t node = *entry - 1;
    int32_t position;
    if (node != NO_NODE) {
        position = search->nodes[node].queued;
        if (position == CLOSED || search->nodes[node].cost <= cost) {
            return;
        }
    } else if (search->now.count == search->capacity) {
        search->now.full = 1;
        return;
    } else {
        node = search->now.count++;
        *entry = node + 1;
        position = search->open_count++;
    }
    search->nodes[node] = (graph_node){
        key,     cost,      parent, position, (int16_t)portal_at.side, (int16_t)(portal_at.node % TILE_COLUMNS),
        NO_NODE, NOT_PULLED};
    sift_up(search, position, heap_item(search, node, portal_at));
    if (2u * (uint32_t)search->now.count > search->table_size) {
        fill_table(search, search->now.count);
    }
}

void cas_graph_offer(graph_search *search, tile_node portal_at, uint32_t cost, int32_t parent) {
    offer(search, key_of(portal_at), portal_at, cost, parent);
}

// The far tile may not be built yet. If the body proves to have no footing there, that end leads nowhere.
static void offer_far_end(graph_search *search, int32_t current, tile *holder, int32_t own, flood_way way) {
    const link_end *end = link_end_at(holder, own);
    if (!(way == FROM_SOURCES ? end->leads_out : end->leads_in)) {
        return;
    }
    const tile_key far = {holder->key.body, tile_at(&holder->key.body, end->far.at)};
    vec2 cells = v2_scale(v2_sub(end->far.at, column_point(&far, 0, 0)), 1.0f / lattice_pitch(&far.body));
    int32_t column = (int32_t)clampf(cells.y + 0.5f, 0.0f, TILE_CELLS) * TILE_SIDE +
                     (int32_t)clampf(cells.x + 0.5f, 0.0f, TILE_CELLS);
    uint32_t cost = search->nodes[current].cost + end->cost;
    cas_graph_offer(search, (tile_node){far.at, column, SIDE_LINK, portal_at_index(holder, own).end ^ 1},
                    cost < MOST_COST ? cost : MOST_COST, current);
}

// Most offers are no better than an earlier one. This tells that of nearly all of those, without a branch.
static inline bool is_surely_refused(const graph_search *search, uint64_t key, uint32_t cost) {
    const graph_node *held = &search->nodes[maxi(search->table[hash_of(key) & (search->table_size - 1)] - 1, 0)];
    return (held->key == key) & ((held->queued == CLOSED) | (held->cost <= cost));
}

// Offers up to MASK_BITS portals on the sides of a tile, from `first` on. `costs` are those from the current node.
static void offer_sides(graph_search *search, int32_t current, tile *holder, const int16_t *costs, int32_t first) {
    const portal *portals = portals_of(holder) + first;
    uint32_t so_far = search->nodes[current].cost;
    uint64_t tile_part = key_of_tile(holder->key.at);
    uint64_t reached = 0;
    costs += first;
    for (int32_t i = mini(holder->portal_count - holder->link_count - first, MASK_BITS) - 1; i >= 0; i--) {
        reached = 2 * reached + (costs[i] < UNREACHED);
    }
    uint64_t worthy = 0;
    for (; reached; reached &= reached - 1) {
        int32_t i = lowest_bit(reached);
        uint64_t key = key_on_side(tile_part, portals[i].node, portals[i].side);
        worthy |= (uint64_t)!is_surely_refused(search, key, so_far + (uint16_t)costs[i]) << i;
    }
    for (; worthy; worthy &= worthy - 1) {
        int32_t i = lowest_bit(worthy);
        offer(search, key_on_side(tile_part, portals[i].node, portals[i].side),
              (tile_node){holder->key.at, portals[i].node, portals[i].side, 0}, so_far + (uint16_t)costs[i], current);
    }
}

static void offer_portals(graph_search *search, int32_t current, tile *holder, int32_t own, flood_way way) {
    int32_t count = holder->portal_count;
    const int16_t *all = portal_costs_of(holder);
    int16_t outward[MAX_PORTALS];
    for (int32_t other = 0; way == FROM_SOURCES && other < count; other++) {
        outward[other] = all[other * count + own];
    }
    const int16_t *costs = way == FROM_SOURCES ? outward : all + own * count;
    for (int32_t first = 0; first < count - holder->link_count; first += MASK_BITS) {
        offer_sides(search, current, holder, costs, first);
    }
    for (int32_t end = count - holder->link_count; end < count; end++) {
        if (costs[end] < UNREACHED) {
            cas_graph_offer(search, portal_at_index(holder, end), search->nodes[current].cost + (uint16_t)costs[end],
                            current);
        }
    }
}

// For a tile whose costs do not hold: it has closed nodes, or was built before or after a change and differs from its
// neighbour over their portals. Returns the effort.
static int32_t offer_by_search(graph_search *search, int32_t current, const survey *level, tile *holder, int32_t entry,
                               tile_ways *ways, flood_way way) {
    lattice grid = lattice_of(holder);
    if (!has_node(&grid, entry)) {
        return 0;
    }
    cas_ways_begin(ways, level, &grid);
    cas_ways_add_source(ways, entry, 0);
    int32_t effort = cas_ways_spread(ways, way, ALL_WAYS);
    for (int32_t other = 0; other < holder->portal_count; other++) {
        tile_node there = portal_at_index(holder, other);
        int32_t cost = straightened_cost(cost_of_way(ways, there.node), entry, there.node, holder->weighted);
        if (cost < UNREACHED) {
            cas_graph_offer(search, there, search->nodes[current].cost + (uint32_t)cost, current);
        }
    }
    return effort;
}

int32_t cas_graph_expand(graph_search *search, const survey *level, tile *beyond, tile_ways *ways, flood_way way) {
    int32_t current = pop(search);
    tile_node entry = cas_graph_portal(&search->nodes[current], false);
    int32_t effort = EXPANSION_EFFORT + OFFER_EFFORT * beyond->portal_count;
    int32_t own = cas_portal_index(beyond, entry);
    if (entry.side == SIDE_LINK && (own < 0 || !cas_graph_came_by_link(search, current))) {
        if (own >= 0) { // The search walked here, so it has already been offered the rest of this tile.
            offer_far_end(search, current, beyond, own, way);
        }
        return EXPANSION_EFFORT;
    }
    if (own < 0 || has_closed_nodes(level, &beyond->key)) {
        int32_t node = own < 0 ? entry.node : portals_of(beyond)[own].node;
        return effort + offer_by_search(search, current, level, beyond, node, ways, way);
    }
    offer_portals(search, current, beyond, own, way);
    return effort;
}
