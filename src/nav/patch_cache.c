// Keeps the patches that are built, and writes them into snapshots.
#include "base/assertion.h"
#include "base/cache.h"
#include "nav/patch_builder.h"

#define CELL_BITS 0xffc00000u // Of a float: its sign, its exponent and one bit more.
#define FARTHEST_MARK (8.0f * CAS_MAX_LENGTH)

enum { PATCH_EFFORT = 600 };

_Static_assert(sizeof(patch) == 624 && sizeof(ground_box) == 24 && sizeof(edge_block) == 288 &&
                   sizeof(bounds_block) == 192 && sizeof(ground_triangle) == 36,
               "snapshots hold patches");

patch_class cas_patch_class(const cas_agent_def *def) {
    float cell = def->radius + def->margin;
    uint32_t bits;
    memcpy(&bits, &cell, sizeof bits);
    bits &= CELL_BITS;
    memcpy(&cell, &bits, sizeof cell);
    return (patch_class){cell, def->height, def->step_height, steepest_slope(def), def->max_drop, def->collider_mask};
}

cas_status cas_patches_reserve(patch_cache *cache, const cas_host *host) {
    if (cache->memory) {
        return CAS_OK;
    }
    cache->table_size = 1;
    while (cache->table_size < 2 * cache->capacity / sizeof(patch)) {
        cache->table_size *= 2;
    }
    cache->table = cas_allocate(host, cache->table_size, sizeof *cache->table);
    cache->builder = cas_reserve(host, 1, sizeof *cache->builder);
    cache->memory = cas_reserve(host, cache->capacity, 1);
    if (!cache->table || !cache->builder || !cache->memory) {
        cas_patches_release(cache, host);
        return CAS_ERROR_MEMORY;
    }
    return CAS_OK;
}

void cas_patches_release(patch_cache *cache, const cas_host *host) {
    cas_release(host, cache->table, cache->table_size, sizeof *cache->table);
    cas_release(host, cache->builder, 1, sizeof *cache->builder);
    cas_release(host, cache->memory, cache->capacity, 1);
    *cache = (patch_cache){.capacity = cache->capacity};
}

static patch *patch_at(const patch_cache *cache, size_t offset) {
    return (void *)(cache->memory + offset);
}

static inline uint32_t first_slot(const patch_cache *cache, const patch_class *body, int32_t x, int32_t y) {
    uint32_t words[sizeof *body / sizeof(uint32_t)];
    memcpy(words, body, sizeof words);
    uint64_t hash = 0;
    for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
        hash = 31 * hash + words[i];
    }
    hash += (uint64_t)(uint32_t)y << 32 | (uint32_t)x;
    return (uint32_t)(hash * 0x9e3779b97f4a7c15u >> 40) & (cache->table_size - 1);
}

// Null if it is not built.
static inline const patch *find(const patch_cache *cache, const patch_class *body, int32_t x, int32_t y) {
    for (uint32_t slot = first_slot(cache, body, x, y); cache->table[slot];
         slot = (slot + 1) & (cache->table_size - 1)) {
        const patch *one = patch_at(cache, cache->table[slot] - 1);
        // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison,cert-exp42-c,cert-flp37-c): it holds no NaN.
        if (one->key.x == x && one->key.y == y && memcmp(&one->key.body, body, sizeof *body) == 0 && !one->removed) {
            return one;
        }
    }
    return NULL;
}

bool cas_patches_find(const patch_cache *cache, const patch_key *first, const patch_key *last, const patch **found) {
    const patch_class body = first->body;
    for (int32_t y = first->y; y <= last->y; y++) {
        for (int32_t x = first->x; x <= last->x; x++, found++) {
            *found = find(cache, &body, x, y);
            if (!*found) {
                return false;
            }
            prefetch(block_heights_of(*found));
        }
    }
    return true;
}

// Takes in the patch that has been put at the end of the pool.
static void enter(patch_cache *cache) {
    const patch *one = patch_at(cache, cache->used);
    uint32_t slot = first_slot(cache, &one->key.body, one->key.x, one->key.y);
    while (cache->table[slot]) {
        slot = (slot + 1) & (cache->table_size - 1);
    }
    cache->table[slot] = (uint32_t)cache->used + 1;
    cache->used += patch_size(one);
    cache->live += patch_size(one);
}

// Closes the holes, and evicts the oldest patches until no more than `kept` bytes are left.
static void compact(patch_cache *cache, size_t kept) {
    size_t end = cache->used;
    size_t left = cache->live;
    cache->used = 0;
    cache->live = 0;
    memset(cache->table, 0, cache->table_size * sizeof *cache->table);
    for (size_t offset = 0, size = 0; offset < end; offset += size) {
        const patch *one = patch_at(cache, offset);
        size = patch_size(one);
        if (!one->removed && left > kept) {
            left -= size;
            cache->evicted++;
        } else if (!one->removed) {
            memmove(patch_at(cache, cache->used), one, size);
            enter(cache);
        }
    }
}

// An eighth of the pool is left for holes, so that closing them is seldom needed.
static size_t most_live(const patch_cache *cache) {
    return cache->capacity / 8 * 7;
}

static void store(patch_cache *cache, const patch_builder *builder) {
    const patch *head = &builder->head;
    if (cache->live + patch_size(head) > most_live(cache)) {
        compact(cache, most_live(cache) / 4 * 3 - patch_size(head));
    } else if (cache->used + patch_size(head) > cache->capacity) {
        compact(cache, cache->live);
    }
    CAS_ASSERT(cache->live <= cache->used && cache->used + patch_size(head) <= cache->capacity);
    cas_patch_lay_out(builder, patch_at(cache, cache->used));
    enter(cache);
}

static int32_t build(patch_cache *cache, const cas_world *world, const patch_key *key) {
    patch_builder *builder = cache->builder;
    builder->head = (patch){.key = *key};
    builder->overflowed = false;
    builder->edge_count = 0;
    builder->effort = PATCH_EFFORT;
    cas_patch_gather_faces(builder, world);
    if (!builder->overflowed && builder->face_count > 0) {
        cas_patch_find_nodes(builder);
    }
    if (!builder->overflowed && builder->face_count > 0) {
        cas_patch_outline(builder);
        cas_patch_count(builder);
    }
    if (builder->overflowed || patch_size(&builder->head) > cache->capacity / 2) {
        builder->head = (patch){.key = *key, .too_complex = 1};
    }
    store(cache, builder);
    return builder->effort;
}

bool cas_patches_cover(const patch_class *body, ground_rectangle area, patch_key *first, patch_key *last) {
    float scale = 1.0f / (PATCH_CELLS * body->cell);
    const float offset = GRID_OFFSET / PATCH_CELLS;
    vec2 low = {floorf(area.low.x * scale - offset), floorf(area.low.y * scale - offset)};
    vec2 high = {floorf(area.high.x * scale - offset), floorf(area.high.y * scale - offset)};
    if (!(minf(low.x, low.y) >= -MAX_PATCH_NUMBER && maxf(high.x, high.y) <= MAX_PATCH_NUMBER)) {
        return false;
    }
    *first = (patch_key){*body, (int32_t)low.x, (int32_t)low.y};
    *last = (patch_key){*body, (int32_t)high.x, (int32_t)high.y};
    return true;
}

int32_t cas_patches_build(patch_cache *cache, const cas_world *world, patch_key first, patch_key last, int32_t most) {
    int64_t effort = 0;
    for (patch_key key = first; key.y <= last.y && effort < most; key.y++) {
        for (key.x = first.x; key.x <= last.x && effort < most; key.x++) {
            effort += find(cache, &key.body, key.x, key.y) ? 0 : build(cache, world, &key);
        }
    }
    return (int32_t)(effort < INT32_MAX / 4 ? effort : INT32_MAX / 4);
}

void cas_patches_drop(patch_cache *cache, const world_change *changes, int32_t count) {
    ground_rectangle all = empty_rectangle();
    for (int32_t i = 0; i < count; i++) {
        all = rectangle_union(all, changes[i].region);
    }
    for (size_t offset = 0; offset < cache->used; offset += patch_size(patch_at(cache, offset))) {
        patch *one = patch_at(cache, offset);
        ground_rectangle reach = patch_reach(&one->key);
        bool near = rectangles_meet(all, reach);
        bool touched = !changes;
        for (int32_t i = 0; i < count && near && !touched; i++) {
            touched = (changes[i].layers & one->key.body.mask) && rectangles_meet(changes[i].region, reach);
        }
        if (touched && !one->removed) {
            one->removed = 1;
            cache->live -= patch_size(one);
        }
    }
}

// A snapshot holds the patches, since an agent senses the ground in another way while its own are missing.
void cas_patches_write(const patch_cache *cache, byte_writer *writer) {
    cas_write_u32(writer, cache->evicted);
    cas_write_u32(writer, (uint32_t)cache->live);
    for (size_t offset = 0; offset < cache->used; offset += patch_size(patch_at(cache, offset))) {
        const patch *one = patch_at(cache, offset);
        if (!one->removed) {
            cas_write_bytes(writer, one, patch_size(one));
        }
    }
}

static bool head_is_sound(const patch *head) {
    bool sound = head->first_nodes[0] == 0 && head->first_nodes[PATCH_COLUMNS] == head->node_count && !head->removed &&
                 is_between(head->key.body.cell, 0.0f, 2 * MAX_OPTION) &&
                 is_within(head->key.x, -MAX_PATCH_NUMBER, MAX_PATCH_NUMBER + 1) &&
                 is_within(head->key.y, -MAX_PATCH_NUMBER, MAX_PATCH_NUMBER + 1);
    for (int32_t column = 0; column < PATCH_COLUMNS; column++) {
        sound = sound && head->first_nodes[column] <= head->first_nodes[column + 1];
    }
    return sound;
}

cas_status cas_patches_read(patch_cache *cache, const cas_host *host, byte_reader *reader) {
    uint32_t evicted = cas_read_u32(reader);
    size_t size = cas_read_u32(reader);
    if (size > reader_left(reader) || size > most_live(cache)) {
        return CAS_ERROR_CORRUPT;
    }
    CAS_TRY(size > 0 ? cas_patches_reserve(cache, host) : CAS_OK);
    cache->evicted = evicted;
    if (size > 0) {
        cas_read_bytes(reader, cache->memory, size);
    }
    while (cache->used < size) {
        const patch *one = patch_at(cache, cache->used);
        if (size - cache->used < sizeof *one || !head_is_sound(one) || size - cache->used < patch_size(one) ||
            !are_sane(one + 1, patch_size(one) - sizeof *one, FARTHEST_MARK)) {
            return CAS_ERROR_CORRUPT;
        }
        enter(cache);
    }
    return CAS_OK;
}
