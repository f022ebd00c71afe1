// A navigator's part of a snapshot. It holds the tiles themselves and every search under way, since how soon a path is
// ready depends on them, and the host's geometry cannot be asked for again as it was.
//
//     the map's state, the tiles, the tile that is being built, the corners, and then each planner with its searches
#include "nav/navigator.h"

#include "world/markup.h"

#define FARTHEST (8.0f * CAS_MAX_LENGTH) // Of any place that planning forms.
#define MOST_LENGTH 1e18f

// Each size is the sum of the fields. If one changes, see that there is still no padding.
_Static_assert(sizeof(map_state) == 696 && sizeof(cache_counts) == 24 && sizeof(path_corner) == 40,
               "snapshots hold the map");
_Static_assert(sizeof(body_class) == 48 && sizeof(tile) == 88 && sizeof(link_end) == 44 && sizeof(portal) == 8 &&
                   sizeof(lattice_node) == 4 && TILE_COLUMNS == 289 && BUILD_PIECES == 108,
               "snapshots hold tiles");
_Static_assert(sizeof(plan_state) == 360 && sizeof(tree_state) == 84 && sizeof(graph_state) == 20 &&
                   sizeof(graph_node) == 32,
               "snapshots hold searches");

static void write_graph(const graph_search *search, byte_writer *writer) {
    cas_write_bytes(writer, &search->now, sizeof search->now);
    for (int32_t index = 0; index < search->now.count; index++) {
        graph_node node = search->nodes[index];
        node.queued = mini(node.queued, 0); // The heap is made anew.
        cas_write_bytes(writer, &node, sizeof node);
    }
}

static void write_builder(tile_builder *builder, byte_writer *writer) {
    cas_write_u32(writer, (uint32_t)builder->busy);
    if (builder->busy) {
        size_t count = (size_t)lattice_in(builder).count;
        cas_write_bytes(writer, &builder->head, sizeof builder->head);
        cas_write_u32(writer, (uint32_t)builder->done);
        cas_write_bytes(writer, builder->nodes, count * sizeof *builder->nodes);
        cas_write_bytes(writer, builder->heights, count * sizeof *builder->heights);
    }
}

void cas_nav_write(const cas_nav *nav, byte_writer *writer) {
    const nav_map *map = &nav->map;
    cas_write_bytes(writer, &map->now, sizeof map->now);
    cas_write_bytes(writer, &map->cache.counts, sizeof map->cache.counts);
    cas_write_u32(writer, map->cache.islands);
    cas_write_u32(writer, (uint32_t)map->cache.count);
    for (const tile *one = cas_cache_next(&map->cache, NULL); one; one = cas_cache_next(&map->cache, one)) {
        cas_write_bytes(writer, one, tile_size(one));
    }
    write_builder(&map->scratch->builder, writer);
    cas_write_u32(writer, (uint32_t)map->corners.count);
    cas_write_u32(writer, (uint32_t)map->corners.kept);
    cas_write_bytes(writer, map->corners.corners, (size_t)map->corners.count * sizeof(path_corner));
    for (const planner *plans = nav->planners; plans < nav->planners + nav->planner_count; plans++) {
        cas_write_bytes(writer, &plans->now, sizeof plans->now);
        cas_write_bytes(writer, &plans->root, sizeof plans->root);
        cas_write_bytes(writer, plans->start_costs, (size_t)plans->now.start_count * sizeof *plans->start_costs);
        write_graph(&plans->tree, writer);
        write_graph(&plans->scout, writer);
    }
}

#define IS_NEAR(field) are_sane(&(field), sizeof(field), FARTHEST)

static bool coords_are_sound(tile_coords at) {
    const int32_t most = 2 * MAX_TILE_NUMBER + 2;
    return is_within(at.x, -most, most) && is_within(at.y, -most, most);
}

static bool head_is_sound(const tile *head) {
    return cas_body_class_is_sound(&head->key.body) && coords_are_sound(head->key.at) &&
           is_within(head->layers, 1, head->key.body.grounded ? MAX_LAYERS + 1 : 2) && !head->removed &&
           head->link_count <= head->portal_count;
}

static bool lattice_is_sound(const lattice *grid) {
    // A bit for each direction that leads out of the tile by each side.
    static const uint8_t outwards[SIDE_COUNT] = {0x83, 0x0e, 0x38, 0xe0};
    for (int32_t layer = 0; layer < grid->count; layer += TILE_COLUMNS) {
        for (int32_t i = 0; i < SIDE_COUNT * TILE_SIDE; i++) {
            if (grid->nodes[layer + side_column(i / TILE_SIDE, i % TILE_SIDE)].links & outwards[i / TILE_SIDE]) {
                return false;
            }
        }
    }
    for (int32_t node = 0; grid->weights && node < grid->count; node++) {
        if (!is_between(grid->weights[node], LEAST_AREA_COST * UNIT_WEIGHT, MOST_AREA_COST * UNIT_WEIGHT)) {
            return false;
        }
    }
    return !grid->heights || are_sane(grid->heights, (size_t)grid->count * sizeof(float), FARTHEST);
}

static bool costs_are_sound(const int16_t *costs, int32_t count) {
    for (int32_t i = 0; i < count; i++) {
        if (costs[i] < 0) {
            return false;
        }
    }
    return true;
}

static bool portal_is_sound(tile *holder, int32_t index) {
    const portal *one = &portals_of(holder)[index];
    if (one->node >= holder->layers * TILE_COLUMNS) {
        return false;
    }
    if (index < holder->portal_count - holder->link_count) {
        return one->side < SIDE_COUNT;
    }
    const link_end *end = link_end_at(holder, index);
    return one->side == SIDE_LINK && end->link.index < CAS_MAX_LINKS && end->which <= 1 && IS_NEAR(end->here) &&
           IS_NEAR(end->far) && (float)end->cost <= MOST_LINK_COST;
}

static bool read_tile(tile_cache *cache, byte_reader *reader) {
    tile head;
    cas_read_bytes(reader, &head, sizeof head);
    if (!head_is_sound(&head) || head.last_used > cache->counts.clock ||
        cache->live + tile_size(&head) > cache->capacity || cas_cache_find(cache, &head.key)) {
        return false;
    }
    tile *one = cas_cache_add(cache, &head);
    cas_read_bytes(reader, one + 1, tile_size(one) - sizeof head);
    lattice grid = lattice_of(one);
    for (int32_t index = 0; index < one->portal_count; index++) {
        if (!portal_is_sound(one, index)) {
            return false;
        }
    }
    if (!costs_are_sound(portal_costs_of(one), one->portal_count * one->portal_count) || !lattice_is_sound(&grid)) {
        return false;
    }
    cas_tie_nodes(&grid); // Searches trust them.
    return true;
}

static bool read_builder(tile_builder *builder, byte_reader *reader) {
    uint32_t busy = cas_read_u32(reader);
    if (busy != 1) {
        return busy == 0;
    }
    cas_read_bytes(reader, &builder->head, sizeof builder->head);
    builder->done = (int32_t)cas_read_u32(reader);
    if (!head_is_sound(&builder->head) || !is_within(builder->done, 0, BUILD_PIECES) ||
        builder->head.portal_count != 0) {
        return false;
    }
    lattice grid = lattice_in(builder);
    builder->busy = 1;
    cas_read_bytes(reader, builder->nodes, (size_t)grid.count * sizeof *builder->nodes);
    cas_read_bytes(reader, builder->heights, (size_t)grid.count * sizeof *builder->heights);
    return lattice_is_sound(&grid);
}

static bool read_corners(corner_pool *pool, byte_reader *reader) {
    int32_t count = (int32_t)cas_read_u32(reader);
    pool->kept = (int32_t)cas_read_u32(reader);
    if (!is_within(count, 0, pool->capacity + 1) || !is_within(pool->kept, 0, count + 1)) {
        return false;
    }
    pool->count = count;
    cas_read_bytes(reader, pool->corners, (size_t)count * sizeof *pool->corners);
    for (int32_t index = 0; index < count; index++) {
        const path_corner *one = &pool->corners[index];
        if (!IS_NEAR(one->here) || !is_between(one->remaining, 0.0f, MOST_LENGTH) ||
            !is_within(one->next, NO_CORNER, index) || one->moved != 0 ||
            (one->entry != index && one->entry != next_entry(pool, one->next))) {
            return false;
        }
    }
    return true;
}

static bool read_graph(graph_search *search, int32_t corner_count, byte_reader *reader) {
    graph_state now;
    cas_read_bytes(reader, &now, sizeof now);
    if (!is_within(now.count, 0, search->capacity + 1) || !IS_NEAR(now.target) || !is_between(now.greed, 0.0f, 16.0f)) {
        return false;
    }
    cas_read_bytes(reader, search->nodes, (size_t)now.count * sizeof *search->nodes);
    for (const graph_node *node = search->nodes; node < search->nodes + now.count; node++) {
        if (!is_within(node->parent, NO_NODE, now.count) || !is_within(node->child, NO_NODE, now.count) ||
            !is_within(node->queued, CLOSED, 1) || !is_within(node->side, 0, SIDE_LINK + 1) ||
            !is_within(node->column, 0, TILE_COLUMNS) || !is_within(node->corner, NOT_PULLED, corner_count)) {
            return false;
        }
    }
    search->now = now;
    cas_graph_index(search);
    return true;
}

static bool rectangle_is_sound(ground_rectangle area) {
    return are_sane(&area, sizeof area, FLT_MAX);
}

static bool search_is_sound(const planner *plans) {
    const search_state *search = &plans->now.search;
    return is_within(search->best_node, NO_NODE, plans->tree.now.count) && is_within(search->expansions, 0, 1 << 30) &&
           is_within(search->scouting, 0, SCOUT_MET + 1) &&
           is_within(search->scout_best, NO_NODE, plans->scout.now.count) &&
           is_within(search->island, 0, MAX_ISLANDS) && is_within(search->island_way, 0, TO_SOURCES + 1) &&
           is_within(search->labelled, 0, 1 << 30);
}

static bool scan_is_sound(const nearest_scan *scan) {
    return IS_NEAR(scan->point) && IS_NEAR(scan->start) && is_between(scan->reluctance, 0.0f, 1.0f) &&
           IS_NEAR(scan->best) && is_between(scan->distance, 0.0f, MOST_LENGTH) && coords_are_sound(scan->low) &&
           coords_are_sound(scan->high) && is_within(scan->ring, 0, MAX_RINGS + 2) &&
           is_within(scan->along, 0, 8 * MAX_RINGS + 1);
}

// Only what its phase still reads need be sound.
static bool plan_is_sound(const planner *plans, int32_t corner_count) {
    const plan_state *now = &plans->now;
    const path_request *request = &now->request;
    const pull_state *pull = &now->pull;
    if (now->phase == PLAN_IDLE) {
        return true;
    }
    bool searching = now->phase == PLAN_SEARCH || now->phase == PLAN_LABEL || now->phase == PLAN_SHORTEN;
    bool pull_is_sound = is_within(pull->node, NO_NODE, plans->tree.now.count) &&
                         is_within(pull->exit, NO_NODE, plans->tree.now.count) &&
                         is_within(pull->anchor, NO_CORNER, corner_count);
    return is_within(now->phase, PLAN_ENDS, PLAN_DONE) && cas_body_class_is_sound(&request->body) &&
           IS_NEAR(request->start) && IS_NEAR(request->goal) && is_between(request->slack, 0.0f, FARTHEST) &&
           is_between(request->longest, 0.0f, FLT_MAX) && IS_NEAR(request->closed) && IS_NEAR(now->start) &&
           IS_NEAR(now->end) && now->start.room >= 0.0f && now->result.first == NO_CORNER &&
           v2_distance(now->start.where.at, now->end.where.at) <= 2.0f * HORIZON * lattice_pitch(&request->body) &&
           is_within(now->result.goal, 0, GOAL_COVERED + 1) && rectangle_is_sound(now->result.watch) &&
           is_within(now->substitutes, 0, 1 << 8) && is_within(now->retries, 0, 1 << 8) &&
           is_within(now->tiles_built, 0, 1 << 8) && coords_are_sound(now->start_tile) &&
           is_within(now->start_node, 0, MAX_TILE_NODES) && (!searching || search_is_sound(plans)) &&
           (now->phase != PLAN_SUBSTITUTE || scan_is_sound(&now->scan)) && (now->phase != PLAN_PULL || pull_is_sound);
}

static bool read_planner(planner *plans, int32_t corner_count, byte_reader *reader) {
    cas_read_bytes(reader, &plans->now, sizeof plans->now);
    cas_read_bytes(reader, &plans->root, sizeof plans->root);
    if (!is_within(plans->now.start_count, 0, MAX_TILE_NODES + 1) || !IS_NEAR(plans->root.root)) {
        return false;
    }
    cas_read_bytes(reader, plans->start_costs, (size_t)plans->now.start_count * sizeof *plans->start_costs);
    return costs_are_sound(plans->start_costs, plans->now.start_count) &&
           read_graph(&plans->tree, corner_count, reader) && read_graph(&plans->scout, 0, reader) &&
           plan_is_sound(plans, corner_count);
}

bool cas_nav_read(cas_nav *nav, byte_reader *reader) {
    nav_map *map = &nav->map;
    cas_read_bytes(reader, &map->now, sizeof map->now);
    cas_read_bytes(reader, &map->cache.counts, sizeof map->cache.counts);
    map->cache.islands = cas_read_u32(reader);
    bool sound = map->cache.counts.clock < (uint64_t)INT64_MAX;
    for (int32_t number = 0; number < MAX_ISLANDS; number++) {
        sound = sound && rectangle_is_sound(map->now.islands.items[number].bounds);
    }
    for (uint32_t left = cas_read_u32(reader); sound && left > 0; left--) {
        sound = read_tile(&map->cache, reader);
    }
    sound = sound && read_builder(&map->scratch->builder, reader) && read_corners(&map->corners, reader);
    for (int32_t i = 0; i < nav->planner_count; i++) {
        sound = sound && read_planner(&nav->planners[i], map->corners.count, reader);
    }
    return sound && !reader->overrun;
}
