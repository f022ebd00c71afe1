// Memory and threads, through the services that the game supplied.
#ifndef CAS_BASE_HOST_H
#define CAS_BASE_HOST_H

#include "base/check.h"

// Checks and copies the caller's host, which may be null. In the copy, `simd` is never CAS_SIMD_BEST.
cas_status cas_host_read(cas_host *own, const cas_host *host, cas_error *error);

// A zeroed array, or null if there is no memory. An empty array is not null.
void *cas_allocate(const cas_host *host, size_t count, size_t item_size);

// The same, but not zeroed. A system then gives a large pool pages only as it is used.
void *cas_reserve(const cas_host *host, size_t count, size_t item_size);

// Frees an array of the size that it was allocated with. Null is allowed.
void cas_release(const cas_host *host, void *memory, size_t count, size_t item_size);

// Moves an array to a larger block, whose new items are zero. Returns null, and keeps the old block, on failure.
void *cas_grow(const cas_host *host, void *memory, size_t count, size_t new_count, size_t item_size);

// A capacity of at least `needed`. It grows by an eighth, which keeps both the waste and the copying small.
static inline int32_t next_capacity(int32_t capacity, int32_t needed) {
    return maxi(needed, capacity + capacity / 8 + 8);
}

// Runs `count` tasks, on the host's threads if it has any.
void cas_run_tasks(const cas_host *host, cas_task_fn *task, void *context, int32_t count);

#endif
