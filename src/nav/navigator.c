// A navigator's life and memory.
#include "nav/navigator.h"

#define FIRST_DEF_SIZE CAS_SIZE_THROUGH(cas_nav_def, nav_memory)
#define FIRST_STATE_SIZE CAS_SIZE_THROUGH(cas_nav_state, paths_cut)

enum { MIN_SEARCH_NODES = 64, BYTES_PER_NODE = 512 };
enum { CORNER_SHARE = 4, QUICK_SHARE = 16 }; // One part in so many of the pool, and of the nodes.
enum { PATCH_SHARE = 2 }; // Patches have a pool of their own, which is one part in so many of that size.

cas_status cas_nav_check_size(int32_t search_nodes, uint64_t nav_memory, cas_error *error) {
    CAS_TRY(cas_check_integer(error, "search_nodes", search_nodes, MIN_SEARCH_NODES, CAS_MAX_SEARCH_NODES));
    if (nav_memory != 0 && (nav_memory < CAS_MIN_NAV_MEMORY || nav_memory > CAS_MAX_NAV_MEMORY)) {
        return CAS_FAIL(error, nav_memory < CAS_MIN_NAV_MEMORY ? CAS_ERROR_RANGE : CAS_ERROR_LIMIT, "nav_memory", -1,
                        "nav_memory must be 0, or from %d to %d bytes", CAS_MIN_NAV_MEMORY, CAS_MAX_NAV_MEMORY);
    }
    return CAS_OK;
}

cas_status cas_nav_open(cas_nav *nav, const cas_world *world, int32_t search_nodes, uint64_t nav_memory,
                        int32_t planner_count) {
    const cas_host *host = cas_world_host(world);
    size_t memory = (size_t)nav_memory;
    if (memory == 0) {
        memory = (size_t)mini(maxi(BYTES_PER_NODE * search_nodes, CAS_MIN_NAV_MEMORY), CAS_MAX_NAV_MEMORY);
    }
    nav->map.world = world;
    nav->map.now.revision = cas_world_revision(world);
    nav->map.now.history = cas_world_history(world);
    nav->planner_count = planner_count;
    nav->map.patches.capacity = memory / PATCH_SHARE;
    nav->pool_corners = (int32_t)(memory / CORNER_SHARE / sizeof(path_corner));
    CAS_TRY(cas_cache_create(&nav->map.cache, host, memory - (size_t)nav->pool_corners * sizeof(path_corner)));
    CAS_TRY(cas_corners_reserve(&nav->map.corners, host, nav->pool_corners));
    for (int32_t i = 0; i < planner_count; i++) {
        int32_t nodes = i == QUICK_PLANNER ? maxi(search_nodes / QUICK_SHARE, MIN_SEARCH_NODES) : search_nodes;
        CAS_TRY(cas_planner_create(&nav->planners[i], host, nodes, i == QUICK_PLANNER));
    }
    nav->map.scratch = cas_reserve(host, 1, sizeof *nav->map.scratch);
    if (!nav->map.scratch) {
        return CAS_ERROR_MEMORY;
    }
    nav->map.scratch->builder.head = (tile){.layers = 0};
    nav->map.scratch->builder.busy = 0;
    return CAS_OK;
}

void cas_nav_close(cas_nav *nav) {
    if (!nav->map.world) {
        return;
    }
    const cas_host *host = cas_world_host(nav->map.world);
    cas_cache_destroy(&nav->map.cache, host);
    cas_patches_release(&nav->map.patches, host);
    cas_corners_destroy(&nav->map.corners, host);
    cas_release(host, nav->map.scratch, 1, sizeof *nav->map.scratch);
    for (int32_t i = 0; i < nav->planner_count; i++) {
        cas_planner_destroy(&nav->planners[i], host);
    }
}

void cas_nav_reset_planners(cas_nav *nav) {
    for (int32_t i = 0; i < nav->planner_count; i++) {
        cas_planner_reset(&nav->planners[i]);
    }
}

static cas_nav_def default_def(void) {
    return (cas_nav_def){.size = sizeof(cas_nav_def), .search_nodes = DEFAULT_SEARCH_NODES};
}

cas_status cas_nav_def_init(cas_nav_def *def, size_t size) {
    cas_nav_def defaults = default_def();
    return cas_def_write(def, size, &defaults, FIRST_DEF_SIZE, sizeof defaults);
}

cas_status cas_nav_create(const cas_world *world, const cas_nav_def *def, cas_nav **nav, cas_error *error) {
    CAS_TRY(blame(error, world && nav ? CAS_OK : CAS_ERROR_NULL, world ? "nav" : "world"));
    cas_nav_def own = default_def();
    CAS_TRY(cas_def_read(&own, def, FIRST_DEF_SIZE, error));
    CAS_TRY(cas_nav_check_size(own.search_nodes, own.nav_memory, error));
    cas_nav *made = cas_allocate(cas_world_host(world), 1, sizeof *made);
    cas_status status = made ? cas_nav_open(made, world, own.search_nodes, own.nav_memory, 1) : CAS_ERROR_MEMORY;
    status = status == CAS_OK ? cas_patches_reserve(&made->map.patches, cas_world_host(world)) : status;
    if (status != CAS_OK) {
        cas_nav_destroy(made);
        return blame(error, status, "nav");
    }
    *nav = made;
    return CAS_OK;
}

void cas_nav_destroy(cas_nav *nav) {
    if (nav && nav->planner_count == 1) {
        const cas_host *host = cas_world_host(nav->map.world);
        cas_nav_close(nav);
        cas_release(host, nav, 1, sizeof *nav);
    }
}

cas_status cas_nav_get_state(const cas_nav *nav, cas_nav_state *state, size_t size) {
    CAS_TRY(nav && state ? check_struct_size(size, FIRST_STATE_SIZE, sizeof *state) : CAS_ERROR_NULL);
    const nav_map *map = &nav->map;
    cas_nav_state own = {.memory = map->cache.capacity + (map->patches.used > 0 ? map->patches.capacity : 0) +
                                   (uint64_t)map->corners.capacity * sizeof(path_corner),
                         .memory_used =
                             map->cache.live + map->patches.live + (uint64_t)map->corners.count * sizeof(path_corner),
                         .tiles = (uint64_t)map->cache.count,
                         .tiles_built = map->cache.counts.built,
                         .tiles_evicted = map->cache.counts.evicted + map->patches.evicted,
                         .paths_planned = map->now.paths_planned,
                         .paths_cut = map->now.paths_cut};
    memcpy(state, &own, size);
    return CAS_OK;
}
