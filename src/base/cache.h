// Asking for memory before it is needed.
#ifndef CAS_BASE_CACHE_H
#define CAS_BASE_CACHE_H

#include <stddef.h>
#include <stdint.h>

enum { CACHE_LINE = 64 };

// Beware that GCC drops the calls to a function that only prefetches, unless it inlines that function.
static inline void prefetch(const void *address) {
#ifdef __GNUC__
    __builtin_prefetch(address);
#else
    (void)address;
#endif
}

static inline void prefetch_bytes(const void *address, size_t size) {
    for (size_t offset = 0; offset < size; offset += CACHE_LINE) {
        prefetch((const char *)address + offset);
    }
}

// The first cache line that starts inside a block, which must be CACHE_LINE longer than what it is to hold.
static inline void *align_to_line(void *block) {
    return (char *)block + (CACHE_LINE - (uintptr_t)block % CACHE_LINE);
}

#endif
