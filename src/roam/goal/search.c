// Weighted A* over places that are found by sweeping the agent's disc, with no map.
//
// A node's children lie one stride away in sixteen directions, or as far as the disc gets. They keep their exact
// positions, and a grid serves only to allow one node to a cell (as in hybrid A*: Dolgov, Thrun, Montemerlo and Diebel,
// 2008). So gaps are found that no lattice point falls into. Strides and cells double with the room round a node, so
// the work grows with the length of the walls and not with the area between them.
#include "roam/goal/search.h"
#include "base/random.h"
#include "roam/goal/children.h"

#define WORTH_WALKING 0.2f // A blocked agent walks to a nearer place only if it gains this share of the walk.
#define LOOK_COST 4        // In places.

static float distance_left(const search *hunt, const cas_agent_def *def, place from) {
    float climb = def->flags & CAS_AGENT_FOLLOW_GROUND ? fabsf(hunt->now.goal.height - from.height) : 0.0f;
    return maxf(v2_distance(from.at, hunt->now.goal.at), climb);
}

static void put_in_heap(search *hunt, int32_t position, int32_t node) {
    hunt->heap[position] = node;
    hunt->nodes[node].queued = position;
}

static void sift_up(search *hunt, int32_t position, int32_t node) {
    float estimate = hunt->nodes[node].estimate;
    while (position > 0 && estimate < hunt->nodes[hunt->heap[(position - 1) / 2]].estimate) {
        put_in_heap(hunt, position, hunt->heap[(position - 1) / 2]);
        position = (position - 1) / 2;
    }
    put_in_heap(hunt, position, node);
}

static int32_t pop_best(search *hunt) {
    const search_node *nodes = hunt->nodes;
    int32_t best = hunt->heap[0];
    int32_t count = --hunt->now.heap_count;
    int32_t position = 0;
    for (int32_t child = 1; child < count; child = 2 * position + 1) {
        child += child + 1 < count && nodes[hunt->heap[child + 1]].estimate < nodes[hunt->heap[child]].estimate;
        put_in_heap(hunt, position, hunt->heap[child]);
        position = child;
    }
    sift_up(hunt, position, hunt->heap[count]);
    hunt->nodes[best].queued = NO_NODE;
    return best;
}

static uint64_t cell_number(float offset) {
    const float bias = 32768.0f; // Makes it positive, so that converting rounds down.
    return (uint64_t)(int32_t)clampf(offset + bias, 0.0f, 2.0f * bias - 1.0f);
}

// `cells` is the offset from the start, in cells of this level.
static inline uint32_t cell_of(const search *hunt, const cas_agent_def *def, vec2 cells, float height, int32_t level) {
    uint64_t key = cell_number(cells.x + 0.5f) | cell_number(cells.y + 0.5f) << 16 | (uint64_t)level << 32;
    if (def->flags & CAS_AGENT_FOLLOW_GROUND) {
        key |= cell_number((height - hunt->now.start.height) / def->height + 0.5f) << 40;
    }
    return (uint32_t)(random_next(&key) >> 32);
}

// The entry that holds a cell, or the empty one where it belongs.
static int32_t *find_entry(search *hunt, uint32_t cell) {
    uint32_t size = 2u * (uint32_t)hunt->capacity;
    uint32_t position = (uint32_t)(((uint64_t)cell * size) >> 32);
    while (hunt->table[position] != 0 && hunt->nodes[hunt->table[position] - 1].cell != cell) {
        position = position + 1 < size ? position + 1 : 0;
    }
    return &hunt->table[position];
}

void cas_search_index(search *hunt) {
    memset(hunt->table, 0, 2 * (size_t)hunt->capacity * sizeof *hunt->table);
    for (int32_t node = 0; node < hunt->now.node_count; node++) {
        *find_entry(hunt, hunt->nodes[node].cell) = node + 1;
    }
}

// Takes the node if its cell is empty, or holds a worse one that is still open.
static inline void offer(search *hunt, search_node offered) {
    int32_t *entry = find_entry(hunt, offered.cell);
    if (*entry == 0) {
        offered.queued = hunt->now.heap_count++;
        *entry = ++hunt->now.node_count;
    } else {
        const search_node *rival = &hunt->nodes[*entry - 1];
        if (rival->queued == NO_NODE || rival->estimate <= offered.estimate) {
            return;
        }
        offered.queued = rival->queued;
    }
    hunt->nodes[*entry - 1] = offered;
    sift_up(hunt, offered.queued, *entry - 1);
}

search_work cas_search_look(search *hunt, const cas_world *world, const cas_agent_def *def) {
    search_state *now = &hunt->now;
    view sight;
    cas_view_open(&sight, world, def, now->start, 0.0f);
    if (def->flags & CAS_AGENT_FOLLOW_GROUND) {
        now->goal.height = cas_ground_near(&sight, now->goal);
    }
    place end = now->goal;
    float distance = v2_distance(now->start.at, end.at);
    float slack = maxf(now->slack, distance - horizon_of(def));
    if (cas_view_last_visible(&sight, &end, 1, swept_radius(def, now->start.at), slack) == 0) {
        now->phase = SEARCH_FOUND;
        now->path_kind = slack > now->slack ? PATH_PARTIAL : PATH_COMPLETE;
        now->corner_count = slack > now->slack ? 2 : 0;
        now->corners[0] = now->start;
        now->corners[1] = now->start;
        if (slack > now->slack) {
            now->corners[1].at = v2_step(now->start.at, v2_sub(end.at, now->start.at), horizon_of(def) / distance);
        }
        return work_of(&sight, LOOK_COST);
    }
    // A goal inside a collider is known to be out of reach, and the search need only get to the outside of that.
    vec2 normal;
    float radius = swept_radius(def, end.at);
    sight.origin = end;
    float depth = radius - cas_view_distance(&sight, end.at, radius, &normal);
    now->path_kind = depth > now->slack ? PATH_BLOCKED : PATH_COMPLETE;
    now->slack = depth > now->slack ? depth + radius : now->slack;
    now->phase = SEARCH_EXPANDING;
    now->node_count = 0;
    now->heap_count = 0;
    now->best = 0;
    cas_search_index(hunt);
    offer(hunt, (search_node){.where = now->start,
                              .link = NO_NODE,
                              .cell = cell_of(hunt, def, (vec2){0.0f, 0.0f}, now->start.height, 0)});
    return work_of(&sight, LOOK_COST);
}

static void add_children(search *hunt, const view *sight, int32_t parent, const fan *sweep) {
    children found;
    CAS_PICK_KERNEL(cas_find_children, cas_world_host(sight->world)->simd)
    (hunt, sight->def, &hunt->nodes[parent], sweep, &found);
    uint32_t cells[FAN_WIDTH];
    for (int32_t ray = 0; ray < FAN_WIDTH; ray++) {
        cells[ray] = cell_of(hunt, sight->def, (vec2){found.cell_x[ray], found.cell_y[ray]}, found.height[ray],
                             (int32_t)found.level[ray]);
    }
    for (int32_t ray = 0; ray < FAN_WIDTH; ray++) {
        if (found.usable >> ray & 1u) {
            offer(hunt, (search_node){.where = {{found.x[ray], found.y[ray]}, found.height[ray]},
                                      .cost = found.cost[ray],
                                      .estimate = found.estimate[ray],
                                      .link = parent,
                                      .cell = cells[ray],
                                      .level = (int32_t)found.level[ray]});
        }
    }
}

search_work cas_search_expand(search *hunt, const cas_world *world, const cas_agent_def *def) {
    search_state *now = &hunt->now;
    if (now->heap_count == 0 || now->node_count + FAN_WIDTH > hunt->capacity) {
        now->phase = now->heap_count == 0 ? SEARCH_EXHAUSTED : SEARCH_FULL;
        return (search_work){1, 0};
    }
    int32_t current = pop_best(hunt);
    place here = hunt->nodes[current].where;
    float stride = shortest_stride(hunt, def) * (float)(1 << hunt->nodes[current].level);
    float radius = swept_radius(def, here.at);
    view sight;
    fan sweep;
    cas_view_open(&sight, world, def, here, 2.0f * stride + radius);
    fan_all_round(&sweep, here.at, radius, v2_unit_or(v2_sub(now->goal.at, here.at), (vec2){1.0f, 0.0f}),
                  2.0f * stride);
    sweep.mark = stride;
    cas_view_sweep(&sight, &sweep);

    float left = distance_left(hunt, def, here);
    float onward = now->path_kind == PATH_COMPLETE ? sweep.free[0] : 0.0f;
    bool reaches =
        onward >= v2_distance(here.at, now->goal.at) - now->slack && same_storey(def, here.height, now->goal.height);
    const search_node *best = &hunt->nodes[now->best];
    bool far_enough = left + horizon_of(def) <= distance_left(hunt, def, now->start);
    if (reaches || far_enough ||
        left + WORTH_WALKING * (hunt->nodes[current].cost - best->cost) < distance_left(hunt, def, best->where)) {
        now->best = current;
    }
    if (reaches || far_enough) {
        cas_search_trace_back(hunt, reaches ? (path_kind)now->path_kind : PATH_PARTIAL);
    } else {
        add_children(hunt, &sight, current, &sweep);
    }
    return work_of(&sight, 1);
}
