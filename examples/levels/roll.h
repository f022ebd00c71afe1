// The generators' random numbers, from SplitMix64.
#ifndef CAS_EXAMPLES_LEVELS_ROLL_H
#define CAS_EXAMPLES_LEVELS_ROLL_H

#include <stdint.h>

// From `low` to `high`, both included.
static inline int32_t roll_between(uint64_t *random, int32_t low, int32_t high) {
    *random += 0x9e3779b97f4a7c15u;
    uint64_t bits = *random;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9u;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebu;
    bits ^= bits >> 31;
    int32_t choices = high - low + 1;
    return low + (int32_t)(((bits >> 32) * (uint64_t)choices) >> 32);
}

#endif
