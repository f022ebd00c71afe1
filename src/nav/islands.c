// Remembers which parts of the level are cut off. An island lasts until one of its tiles leaves the cache.
#include "nav/nav_map.h"

enum { TRANSIENT_EPOCHS = 3 };

static void set_bit(uint32_t *mask, int32_t number, bool on) {
    *mask = (*mask & ~(1u << number)) | (uint32_t)on << number;
}

int32_t cas_island_begin(nav_map *map, flood_way way) {
    island_table *islands = &map->now.islands;
    for (int32_t tried = 0; tried < MAX_ISLANDS && (map->cache.islands >> islands->next % MAX_ISLANDS & 1u); tried++) {
        islands->next++;
    }
    int32_t number = (int32_t)(islands->next++ % MAX_ISLANDS);
    for (tile *one = cas_cache_next(&map->cache, NULL); one; one = cas_cache_next(&map->cache, one)) {
        for (int32_t i = 0; (one->islands >> number & 1u) && i < one->portal_count; i++) {
            set_bit(&portals_of(one)[i].islands, number, false);
        }
        set_bit(&one->islands, number, false);
    }
    set_bit(&map->cache.islands, number, true);
    set_bit(&islands->labelled, number, false);
    set_bit(&islands->transient, number, false);
    set_bit(&islands->no_exit, number, way == FROM_SOURCES);
    islands->items[number] = (island){empty_rectangle(), map->now.epoch};
    return number;
}

void cas_island_add(nav_map *map, int32_t number, tile *holder, tile_node portal_at) {
    island_table *islands = &map->now.islands;
    int32_t index = cas_portal_index(holder, portal_at);
    if (index >= 0) {
        set_bit(&portals_of(holder)[index].islands, number, true);
    }
    set_bit(&holder->islands, number, true);
    bool differs = index < 0 && portal_at.side != SIDE_LINK; // From the tile on its other side.
    islands->transient |= (uint32_t)(holder->transients != 0 || holder->outdated || differs) << number;
    islands->items[number].bounds = rectangle_union(islands->items[number].bounds, tile_reach(&holder->key));
}

bool cas_island_end(nav_map *map, int32_t number, const body_class *body, uint32_t revision) {
    island_table *islands = &map->now.islands;
    world_change change;
    while (cas_world_next_change(map->world, &revision, &change)) {
        if (concerns_class(&change, body) && rectangles_meet(change.region, islands->items[number].bounds)) {
            set_bit(&islands->transient, number, true); // The search may have seen tiles that have gone since.
        }
    }
    islands->items[number].epoch = map->now.epoch;
    set_bit(&islands->labelled, number, true);
    return map->cache.islands >> number & 1u;
}

void cas_islands_expire(nav_map *map) {
    const island_table *islands = &map->now.islands;
    uint32_t doubtful = map->cache.islands & islands->labelled & islands->transient;
    for (int32_t number = 0; doubtful != 0 && number < MAX_ISLANDS; number++) {
        if ((doubtful >> number & 1u) && map->now.epoch - islands->items[number].epoch >= TRANSIENT_EPOCHS) {
            set_bit(&map->cache.islands, number, false);
        }
    }
}

reach_rule cas_islands_rule(const nav_map *map, tile *holder, const int16_t *costs) {
    uint32_t known = map->cache.islands & map->now.islands.labelled;
    reach_rule rule = {known & map->now.islands.no_exit, known & ~map->now.islands.no_exit, 1};
    for (const portal *one = portals_of(holder); one < portals_of(holder) + holder->portal_count; one++) {
        if (costs[one->node] < UNREACHED) {
            rule = (reach_rule){rule.within & one->islands, rule.outside & ~one->islands, 0};
        }
    }
    return rule.sealed ? (reach_rule){0, 0, 1} : rule;
}

ground_rectangle cas_islands_bounds(const nav_map *map, uint32_t islands, ground_rectangle bounds) {
    for (int32_t number = 0; number < MAX_ISLANDS; number++) {
        if (islands >> number & 1u) {
            bounds = rectangle_union(bounds, map->now.islands.items[number].bounds);
        }
    }
    return bounds;
}
