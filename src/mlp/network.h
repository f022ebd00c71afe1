// A perceptron, laid out for the vector kernel.
#ifndef CAS_MLP_NETWORK_H
#define CAS_MLP_NETWORK_H

#include "base/dispatch.h"

#include <cas/brain.h>

#include <stdbool.h>

enum {
    // A neuron adds input i to partial sum i % 4, so that additions need not wait for each other. The results depend
    // on this number, so it must never change.
    PARTIAL_SUMS = 4,
    // Floats in the widest vector, and in a cache line.
    NEURON_GROUP = 16
};

// A row of biases, and then a row of weights for each input. Padding holds zeros.
typedef struct packed_layer {
    float *rows;
    int32_t input_count;  // Rounded up to PARTIAL_SUMS.
    int32_t output_count; // The same.
    int32_t stride;       // The length of a row: the outputs, rounded up to NEURON_GROUP.
    int32_t activation;
} packed_layer;

typedef struct packed_network {
    packed_layer *layers;
    int32_t layer_count;
    int32_t input_count;
    int32_t output_count;
    int32_t widest; // The most inputs or outputs of any layer, rounded up to NEURON_GROUP.
    int32_t batch;  // How many samples of that width fit in CAS_MAX_LAYER_WIDTH floats.
} packed_network;

static inline int32_t round_up(int32_t count, int32_t multiple) {
    return (count + multiple - 1) / multiple * multiple;
}

// Runs from 1 to `network->batch` samples. If an input is not finite, it writes nothing and returns false.
typedef bool cas_run_network_fn(const packed_network *network, const float *inputs, float *outputs,
                                int32_t sample_count);
CAS_DECLARE_KERNEL(cas_run_network);

// Whether all the values are finite.
typedef bool cas_all_finite_fn(const float *values, size_t count);
CAS_DECLARE_KERNEL(cas_all_finite);

#endif
