#include "nav/tile_cache.h"

#include "base/assertion.h"
#include "base/cache.h"

enum { WORD = sizeof(uint64_t), SMALLEST_TILE = sizeof(tile) + TILE_COLUMNS * sizeof(lattice_node) };

enum { SQUARE = 4 };        // In tiles.
enum { GRAPH_BYTES = 320 }; // The head of most tiles, with their portals and costs.

_Static_assert(sizeof(body_class) % WORD == 0, "a class is hashed in words");

// Holes are closed when they take this many bytes more than the tiles do, so the memory in use follows the area.
enum { SPARE_HOLES = 1 << 16 };

cas_status cas_cache_create(tile_cache *cache, const cas_host *host, size_t capacity) {
    *cache = (tile_cache){.capacity = capacity, .table_size = 1};
    while (cache->table_size < capacity / SMALLEST_TILE * 3 / 2) {
        cache->table_size *= 2;
    }
    cache->memory = cas_reserve(host, capacity, 1);
    cache->table = cas_allocate(host, cache->table_size, sizeof *cache->table);
    return cache->memory && cache->table ? CAS_OK : CAS_ERROR_MEMORY;
}

void cas_cache_destroy(tile_cache *cache, const cas_host *host) {
    cas_release(host, cache->memory, cache->capacity, 1);
    cas_release(host, cache->table, cache->table_size, sizeof *cache->table);
}

static tile *tile_at_offset(const tile_cache *cache, size_t offset) {
    return (void *)(cache->memory + offset);
}

// The tiles of a square begin in one cache line of the table, since a search goes from each to its neighbours.
static uint32_t first_position(const tile_key *key) {
    uint32_t x = (uint32_t)key->at.x;
    uint32_t y = (uint32_t)key->at.y;
    uint64_t factor = 0x9e3779b97f4a7c15u;
    uint64_t hash = ((uint64_t)(x / SQUARE) << 20 ^ y / SQUARE) * factor;
    for (size_t at = 0; at < sizeof key->body; at += WORD) {
        uint64_t word;
        memcpy(&word, (const char *)&key->body + at, WORD);
        factor *= 0x9e3779b97f4a7c15u; // So that the products do not wait for each other.
        hash += word * factor;
    }
    return ((uint32_t)(hash >> 40) * SQUARE + y % SQUARE) * SQUARE + x % SQUARE;
}

// The entry that holds a key, whose tile may have been removed, or the empty one where it belongs.
static uint32_t *find_entry(const tile_cache *cache, const tile_key *key) {
    for (uint32_t position = first_position(key);; position += SQUARE * SQUARE + 1) {
        uint32_t *entry = &cache->table[position & (cache->table_size - 1)];
        if (*entry == 0) {
            return entry;
        }
        const tile_key *held = &tile_at_offset(cache, (size_t)(*entry - 1) * WORD)->key;
        prefetch_bytes(held, GRAPH_BYTES);
        if (same_coords(held->at, key->at) && same_class(&held->body, &key->body)) {
            return entry;
        }
    }
}

tile *cas_cache_find(const tile_cache *cache, const tile_key *key) {
    uint32_t entry = *find_entry(cache, key);
    tile *found = entry != 0 ? tile_at_offset(cache, (size_t)(entry - 1) * WORD) : NULL;
    return found && !found->removed ? found : NULL;
}

tile *cas_cache_next(const tile_cache *cache, const tile *after) {
    size_t offset = after ? (size_t)((const uint8_t *)after - cache->memory) + tile_size(after) : 0;
    while (offset < cache->used && tile_at_offset(cache, offset)->removed) {
        offset += tile_size(tile_at_offset(cache, offset));
    }
    return offset < cache->used ? tile_at_offset(cache, offset) : NULL;
}

void cas_cache_remove(tile_cache *cache, tile *gone) {
    CAS_ASSERT(!gone->removed && cache->live >= tile_size(gone));
    gone->removed = 1;
    cache->islands &= ~gone->islands;
    cache->live -= tile_size(gone);
    cache->count--;
}

// Evicts those that were last used in the oldest quarter of the time since any was.
static void evict(tile_cache *cache) {
    uint64_t oldest = cache->counts.clock;
    for (tile *one = cas_cache_next(cache, NULL); one; one = cas_cache_next(cache, one)) {
        oldest = one->last_used < oldest ? one->last_used : oldest;
    }
    uint64_t limit = oldest + (cache->counts.clock - oldest) / 4;
    for (tile *one = cas_cache_next(cache, NULL); one; one = cas_cache_next(cache, one)) {
        if (one->last_used <= limit) {
            cas_cache_remove(cache, one);
            cache->counts.evicted++;
        }
    }
}

static void close_holes(tile_cache *cache) {
    memset(cache->table, 0, cache->table_size * sizeof *cache->table);
    size_t end = 0;
    for (tile *one = cas_cache_next(cache, NULL); one;) {
        tile *next = cas_cache_next(cache, one);
        size_t size = tile_size(one);
        const tile *moved = memmove(cache->memory + end, one, size);
        *find_entry(cache, &moved->key) = (uint32_t)(end / WORD + 1);
        end += size;
        one = next;
    }
    CAS_ASSERT(end == cache->live);
    cache->used = end;
}

tile *cas_cache_add(tile_cache *cache, const tile *head) {
    size_t size = tile_size(head);
    if (cache->live + size > cache->capacity) {
        while (cache->count > 0 && cache->live + size > cache->capacity / 8 * 7) {
            evict(cache);
        }
    }
    if (cache->used + size > cache->capacity || cache->used > 2 * cache->live + SPARE_HOLES) {
        close_holes(cache);
    }
    CAS_ASSERT(cache->used + size <= cache->capacity && (uint32_t)cache->count + 1 < cache->table_size);
    CAS_ASSERT(!cas_cache_find(cache, &head->key));
    tile *added = memset(tile_at_offset(cache, cache->used), 0, size);
    *added = *head;
    *find_entry(cache, &head->key) = (uint32_t)(cache->used / WORD + 1);
    cache->used += size;
    cache->live += size;
    cache->count++;
    return added;
}
