// The tiles that are built, one after another in a pool of fixed size. When it is full, the least recently used go.
//
// Removed tiles leave holes, which are closed now and then. Nothing but addresses depends on when.
#ifndef CAS_NAV_TILE_CACHE_H
#define CAS_NAV_TILE_CACHE_H

#include "base/host.h"
#include "nav/tile.h"

typedef struct cache_counts {
    uint64_t clock; // Rises with each use of a tile.
    uint64_t built;
    uint64_t evicted;
} cache_counts;

typedef struct tile_cache {
    uint8_t *memory;
    uint32_t *table; // Open addressing, from a key to the tile's offset in words, plus one.
    size_t capacity;
    size_t used; // Holes included.
    size_t live;
    uint32_t table_size; // A power of two.
    int32_t count;
    cache_counts counts;
    uint32_t islands; // A bit for each whose tiles are all still here.
} tile_cache;

cas_status cas_cache_create(tile_cache *cache, const cas_host *host, size_t capacity);
void cas_cache_destroy(tile_cache *cache, const cas_host *host);

// Null if it is not there.
tile *cas_cache_find(const tile_cache *cache, const tile_key *key);

// Copies in a tile's head, and zeroes the rest. It may move or evict any other tile.
tile *cas_cache_add(tile_cache *cache, const tile *head);

void cas_cache_remove(tile_cache *cache, tile *gone);

// The tile after another in the pool, the first after null, and null after the last.
tile *cas_cache_next(const tile_cache *cache, const tile *after);

#endif
