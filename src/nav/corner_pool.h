// The corners of all paths. Each points to the next, so paths to one goal share what they have in common.
//
// Paths are made from the goal backwards, so a corner always points to an earlier one. Nobody owns a corner. Instead
// the pool is collected now and then: mark every corner that is held, compact the pool, and update what is held.
#ifndef CAS_NAV_CORNER_POOL_H
#define CAS_NAV_CORNER_POOL_H

#include "base/host.h"
#include "nav/survey.h"

enum { NO_CORNER = -1 };

typedef struct path_corner {
    spot here;
    float remaining;  // From here to the end of the path.
    int32_t next;     // NO_CORNER if the end of the path comes next.
    int32_t moved;    // During a collection, whether it is held, and then where it goes. Otherwise zero.
    int32_t entry;    // The first corner from this one on at which the path takes an off-mesh link, or NO_CORNER.
    cas_link_id link; // That leads from here to the next corner, or null.
} path_corner;

typedef struct corner_pool corner_pool;

// Takes the index of a corner that is held, which may be negative for none.
typedef void corner_fn(corner_pool *pool, int32_t *corner);

// Calls `visit` for every corner that its context holds.
typedef void corner_holders_fn(void *context, corner_pool *pool, corner_fn *visit);

struct corner_pool {
    path_corner *corners;
    int32_t capacity;
    int32_t limit; // No more may be added. Unlike the capacity, it does not depend on how the pool has grown.
    int32_t count;
    int32_t kept;               // By the last collection.
    corner_holders_fn *holders; // Its user sets these two, and the limit, before it plans.
    void *context;
};

// Makes room for `capacity` corners. On failure it stays as it was.
cas_status cas_corners_reserve(corner_pool *pool, const cas_host *host, int32_t capacity);

void cas_corners_destroy(corner_pool *pool, const cas_host *host);

// Frees the corners that nobody holds.
void cas_corners_collect(corner_pool *pool);

// The corner of a path, or after the last of them its end.
static inline place corner_or_end(const corner_pool *pool, int32_t corner, place end) {
    return corner == NO_CORNER ? end : pool->corners[corner].here.where;
}

static inline int32_t next_entry(const corner_pool *pool, int32_t corner) {
    return corner == NO_CORNER ? NO_CORNER : pool->corners[corner].entry;
}

// Whether a path takes a link at this corner.
static inline bool is_entry(const corner_pool *pool, int32_t corner) {
    return corner != NO_CORNER && pool->corners[corner].entry == corner;
}

// The length of a link counts its height, for a body that follows the ground.
static inline float link_length(place from, place to, bool grounded) {
    return distance_for(&(body_class){.grounded = grounded}, from, to);
}

// Describes the path from `start` by way of `first` and the corners after it, and writes up to `capacity` points.
cas_path cas_corners_describe(const corner_pool *pool, int32_t axes, place start, int32_t first, place end,
                              bool grounded, cas_vec3 *points, int32_t capacity);

#endif
