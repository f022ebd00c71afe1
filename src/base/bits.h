// Going through the bits of a mask.
#ifndef CAS_BASE_BITS_H
#define CAS_BASE_BITS_H

#include <stdint.h>

// The number of the lowest bit that is set, of which there must be one.
#if defined(_MSC_VER) && !defined(__clang__)
#include <intrin.h>

static inline int32_t lowest_element(uint32_t elements) {
    unsigned long element;
    _BitScanForward(&element, elements);
    return (int32_t)element;
}

static inline int32_t lowest_bit(uint64_t bits) {
    return (uint32_t)bits ? lowest_element((uint32_t)bits) : 32 + lowest_element((uint32_t)(bits >> 32));
}
#else
static inline int32_t lowest_element(uint32_t elements) {
    return __builtin_ctz(elements);
}

static inline int32_t lowest_bit(uint64_t bits) {
    return __builtin_ctzll(bits);
}
#endif

#endif
