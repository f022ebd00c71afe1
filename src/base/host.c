#include "base/host.h"

#include "base/dispatch.h"
#include "base/rounding.h"

#include <stdlib.h>
#include <string.h>

#define FIRST_HOST_SIZE CAS_SIZE_THROUGH(cas_host, parallel_context)

static const cas_host default_host = {.size = sizeof(cas_host), .simd = CAS_SIMD_BEST};

cas_status cas_host_init(cas_host *host, size_t size) {
    return cas_def_write(host, size, &default_host, FIRST_HOST_SIZE, sizeof default_host);
}

cas_status cas_host_read(cas_host *own, const cas_host *host, cas_error *error) {
    *own = default_host;
    CAS_TRY(cas_def_read(own, host, FIRST_HOST_SIZE, error));
    if (!own->allocate != !own->release) {
        return CAS_FAIL(error, CAS_ERROR_NULL, own->allocate ? "release" : "allocate", -1,
                        "allocate and release must be set together");
    }
    if (own->simd < CAS_SIMD_BEST || own->simd > CAS_SIMD_NEON) {
        return blame(error, CAS_ERROR_RANGE, "simd");
    }
    if (own->simd == CAS_SIMD_BEST) {
        own->simd = cas_simd_best();
    }
    if (!cas_simd_supported(own->simd)) {
        return blame(error, CAS_ERROR_UNSUPPORTED, "simd");
    }
    if (!CAS_PICK_KERNEL(cas_rounds_as_written, own->simd)()) {
        return CAS_FAIL(error, CAS_ERROR_UNSUPPORTED, "", -1,
                        "libcas is deterministic only without fast maths: compile it with -fno-fast-math "
                        "-ffp-contract=off");
    }
    return CAS_OK;
}

// At least 1, so that null always means failure, or 0 if the product overflows.
static size_t block_size(size_t count, size_t item_size) {
    if (count == 0 || item_size == 0) {
        return 1;
    }
    return count <= SIZE_MAX / item_size ? count * item_size : 0;
}

void *cas_reserve(const cas_host *host, size_t count, size_t item_size) {
    size_t size = block_size(count, item_size);
    if (size == 0) {
        return NULL;
    }
    return host->allocate ? host->allocate(host->allocator_context, size) : malloc(size);
}

void *cas_allocate(const cas_host *host, size_t count, size_t item_size) {
    size_t size = block_size(count, item_size);
    if (size > 0 && !host->allocate) {
        return calloc(1, size);
    }
    void *memory = cas_reserve(host, count, item_size);
    return memory ? memset(memory, 0, size) : NULL;
}

void cas_release(const cas_host *host, void *memory, size_t count, size_t item_size) {
    if (!host->release) {
        free(memory);
    } else if (memory) {
        host->release(host->allocator_context, memory, block_size(count, item_size));
    }
}

void *cas_grow(const cas_host *host, void *memory, size_t count, size_t new_count, size_t item_size) {
    void *grown = cas_allocate(host, new_count, item_size);
    if (grown && memory) {
        memcpy(grown, memory, count * item_size);
        cas_release(host, memory, count, item_size);
    }
    return grown;
}

void cas_run_tasks(const cas_host *host, cas_task_fn *task, void *context, int32_t count) {
    if (host->parallel && count > 1) {
        host->parallel(host->parallel_context, task, context, count);
        return;
    }
    for (int32_t index = 0; index < count; index++) {
        task(context, index);
    }
}
