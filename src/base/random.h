// Seeded random numbers: SplitMix64 (Steele, Lea and Flood, 2014). The state is one integer, so it snapshots freely.
#ifndef CAS_BASE_RANDOM_H
#define CAS_BASE_RANDOM_H

#include <stdint.h>

static inline uint64_t random_next(uint64_t *state) {
    uint64_t bits = *state += 0x9e3779b97f4a7c15u;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9u;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebu;
    return bits ^ (bits >> 31);
}

// The first state of one of many independent streams from the same seed.
static inline uint64_t random_stream(uint64_t seed, uint64_t stream) {
    uint64_t state = random_next(&seed) ^ stream;
    return random_next(&state);
}

// From `low` up to `high`.
static inline float random_between(uint64_t *state, float low, float high) {
    return low + (high - low) * ((float)(random_next(state) >> 40) * (1.0f / 16777216.0f));
}

// From 0 to `count` - 1.
static inline int32_t random_below(uint64_t *state, int32_t count) {
    return (int32_t)(((random_next(state) >> 32) * (uint64_t)count) >> 32);
}

// Close to a standard normal: the sum of four uniform numbers, which needs no logarithm.
static inline float random_normal(uint64_t *state) {
    uint64_t bits = random_next(state);
    int32_t sum = (int32_t)((bits & 0xffff) + ((bits >> 16) & 0xffff) + ((bits >> 32) & 0xffff) + (bits >> 48));
    return (float)(sum - 2 * 0xffff) * (1.7320508f / 65536.0f);
}

#endif
