// Keeps the tiles in step with the world, and builds them when they are needed.
#include "nav/nav_map.h"

#include "base/assertion.h"
#include "base/random.h"
#include "nav/tile_validation.h"

enum { FETCH_EFFORT = 4, HASH_EFFORT = 100 };

static bool touches(const world_change *change, const tile_key *key) {
    return concerns_class(change, &key->body) && rectangles_meet(change->region, tile_reach(key));
}

void cas_map_follow_world(nav_map *map) {
    if (!cas_world_had_history(map->world, map->now.revision, map->now.history)) {
        cas_map_drop_tiles(map);
    }
    map->now.history = cas_world_history(map->world);
    if (map->now.revision == cas_world_revision(map->world)) {
        return;
    }
    world_change changes[REMEMBERED_CHANGES];
    ground_rectangle all = empty_rectangle();
    tile_builder *builder = &map->scratch->builder;
    int32_t count = 0;
    for (; count < REMEMBERED_CHANGES && cas_world_next_change(map->world, &map->now.revision, &changes[count]);
         count++) {
        all = rectangle_union(all, changes[count].region);
        // It is finished all the same, or a place that changes at every step would never have a tile.
        builder->head.outdated |= builder->busy && touches(&changes[count], &builder->head.key);
    }
    cas_patches_drop(&map->patches, changes, count);
    for (tile *one = cas_cache_next(&map->cache, NULL); one; one = cas_cache_next(&map->cache, one)) {
        bool near = rectangles_meet(all, tile_reach(&one->key));
        for (int32_t i = 0; near && i < count && !one->removed; i++) {
            if (touches(&changes[i], &one->key)) {
                cas_cache_remove(&map->cache, one);
            }
        }
    }
}

void cas_map_drop_tiles(nav_map *map) {
    for (tile *one = cas_cache_next(&map->cache, NULL); one; one = cas_cache_next(&map->cache, one)) {
        cas_cache_remove(&map->cache, one);
    }
    map->scratch->builder.busy = 0;
    cas_patches_drop(&map->patches, NULL, 0);
}

typedef struct hash_job {
    vec2 center;
    float reach;
    uint32_t sum;
} hash_job;

static void hash_footprints(void *context, const footprint *shapes, int32_t count) {
    hash_job *job = context;
    for (const footprint *shape = shapes; shape < shapes + count; shape++) {
        uint32_t words[offsetof(footprint, velocity) / sizeof(uint32_t)];
        uint64_t hash = 0;
        vec2 normal;
        memcpy(words, shape, sizeof words);
        for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
            hash = random_stream(hash, words[i]);
        }
        job->sum += footprint_distance(shape, job->center, &normal) <= job->reach ? (uint32_t)hash | 1u : 0u;
    }
}

// Of the transient obstacles that a tile depends on, in any order.
static uint32_t hash_transients(survey *level, const tile_key *key) {
    const transient_source *source = level->near.transients;
    if (!source) {
        return 0;
    }
    ground_rectangle square = tile_reach(key);
    hash_job job = {column_point(key, TILE_CELLS / 2, TILE_CELLS / 2), 0.5f * v2_distance(square.low, square.high), 0};
    band heights = key->body.grounded ? ground_range(&key->body) : cas_view_band(&level->def, key->body.feet);
    square = square_round(job.center, 1.01f * job.reach);
    source->visit(source->context,
                  &(footprint_query){square.low, square.high, heights.bottom, heights.top, key->body.mask},
                  hash_footprints, &job);
    spend(level, HASH_EFFORT);
    return job.sum;
}

static uint32_t stamp_of(const nav_map *map, const survey *level) {
    const transient_source *source = level->near.transients;
    return source ? (uint32_t)random_stream(source->viewer, (uint64_t)map->now.epoch << 32 | map->now.doubts) | 1u : 0u;
}

// Gives the finished lattice its weights and portals, and copies it all into the cache.
static tile *finish_tile(nav_map *map, survey *level) {
    map_scratch *scratch = map->scratch;
    tile *head = &scratch->builder.head;
    lattice grid = lattice_in(&scratch->builder);
    head->weighted = cas_weigh_nodes(&grid, level, scratch->weights);
    grid.weights = head->weighted ? scratch->weights : NULL;
    portal portals[MAX_PORTALS];
    int32_t count = cas_find_portals(&grid, portals);
    head->link_count =
        (uint8_t)cas_join_links(&grid, level, portals + count, scratch->ends, mini(MAX_PORTALS - count, MAX_LINK_ENDS));
    head->portal_count = (uint8_t)(count + head->link_count);
    cas_survey_has_budget(level);

    tile *made = cas_cache_add(&map->cache, head);
    lattice kept = lattice_of(made);
    memcpy(portals_of(made), portals, made->portal_count * sizeof *portals);
    memcpy(link_ends_of(made), scratch->ends, made->link_count * sizeof *scratch->ends);
    memcpy(kept.nodes, grid.nodes, (size_t)grid.count * sizeof *grid.nodes);
    if (kept.heights) {
        memcpy(kept.heights, scratch->builder.heights, (size_t)grid.count * sizeof *kept.heights);
    }
    if (kept.weights) {
        memcpy(kept.weights, scratch->weights, (size_t)grid.count * sizeof *kept.weights);
    }
    cas_tie_nodes(&kept);
    spend(level, cas_cost_portals(made, &scratch->portal_ways));
    CAS_ASSERT(tile_is_valid(made));
    return made;
}

// Goes on with the tile that is being built, which may be another search's. Returns it if it is finished.
static tile *build(nav_map *map, survey *asker) {
    tile_builder *builder = &map->scratch->builder;
    survey level;
    cas_survey_open(&level, level_of_map(map), &builder->head.key.body, asker->def.user_data, asker->near.transients,
                    asker->budget);
    if (stamp_of(map, asker) != builder->head.checked) { // It was begun for another viewer, or in another epoch.
        builder->head.outdated |= hash_transients(asker, &builder->head.key) != builder->head.transients;
        builder->head.checked = stamp_of(map, asker);
    }
    if (!cas_builder_run(builder, &level)) {
        return NULL;
    }
    builder->head.last_used = map->cache.counts.clock;
    builder->busy = 0;
    map->cache.counts.built++;
    return finish_tile(map, &level);
}

static bool is_current(const nav_map *map, survey *level, tile *found) {
    uint32_t stamp = stamp_of(map, level);
    if (found->outdated && found->built_in != map->now.epoch) {
        return false;
    }
    if (found->checked != stamp && found->transients != hash_transients(level, &found->key)) {
        return false;
    }
    found->checked = stamp;
    return true;
}

tile *cas_map_fetch(nav_map *map, survey *level, tile_coords at) {
    const tile_key key = {level->body, at};
    tile_builder *builder = &map->scratch->builder;
    spend(level, FETCH_EFFORT);
    tile *found = cas_cache_find(&map->cache, &key);
    if (found && !is_current(map, level, found)) {
        cas_cache_remove(&map->cache, found);
        found = NULL;
    }
    while (!found) {
        if (!builder->busy) {
            cas_builder_begin(builder, &key, hash_transients(level, &key));
            builder->head.checked = stamp_of(map, level);
        }
        builder->head.built_in = map->now.epoch;
        if (!build(map, level)) {
            return NULL;
        }
        found = cas_cache_find(&map->cache, &key);
    }
    found->last_used = ++map->cache.counts.clock;
    return found;
}
