// Random networks for the tests, and what they should give.
#ifndef CAS_TESTS_MLP_NETWORKS_H
#define CAS_TESTS_MLP_NETWORKS_H

#include "support/support.h"

#include "base/random.h"

#include <string.h>

enum { TEST_MAX_LAYERS = 12, TEST_MAX_PARAMETERS = 20000 };

// It points into itself, so it cannot be copied.
typedef struct test_network {
    cas_brain_def def;
    cas_layer layers[TEST_MAX_LAYERS];
    float parameters[TEST_MAX_PARAMETERS];
} test_network;

static inline void fill_randomly(float *values, int32_t count, float limit, uint64_t seed) {
    for (int32_t i = 0; i < count; i++) {
        values[i] = random_between(&seed, -limit, limit);
    }
}

// `widths` runs from the inputs to the outputs, and ends with 0.
static inline void make_network(test_network *network, const int32_t *widths, int32_t activation, float limit) {
    assert_ok(cas_brain_def_init(&network->def, sizeof network->def));
    network->def.layers = network->layers;
    fill_randomly(network->parameters, TEST_MAX_PARAMETERS, limit, 1);
    int32_t used = 0;
    for (; widths[1] > 0; widths++) {
        const float *weights = network->parameters + used;
        used += (widths[0] + 1) * widths[1];
        assert_at_most(used, TEST_MAX_PARAMETERS);
        network->layers[network->def.layer_count++] =
            (cas_layer){weights, weights + widths[0] * widths[1], widths[0], widths[1], activation};
    }
}

static inline cas_brain *brain_on(int32_t simd, const cas_brain_def *def) {
    cas_host host;
    assert_ok(cas_host_init(&host, sizeof host));
    host.simd = simd;
    cas_brain *brain = NULL;
    assert_ok(cas_brain_create(&host, def, &brain, NULL));
    return brain;
}

static inline double exact_activation(double x, int32_t activation) {
    switch (activation) {
    case CAS_ACTIVATION_RELU:
        return fmax(x, 0.0);
    case CAS_ACTIVATION_SOFTSIGN:
        return x / (1.0 + fabs(x));
    case CAS_ACTIVATION_TANH:
        return tanh(x);
    case CAS_ACTIVATION_SIGMOID:
        return 1.0 / (1.0 + exp(-x));
    default:
        return x;
    }
}

// The textbook network, in double precision. `values` receives the outputs, and needs room for the widest layer.
static inline void run_exactly(const cas_brain_def *def, const float *inputs, double *values) {
    for (int32_t i = 0; i < def->layers[0].input_count; i++) {
        values[i] = (double)inputs[i];
    }
    for (const cas_layer *layer = def->layers; layer < def->layers + def->layer_count; layer++) {
        double next[CAS_MAX_LAYER_WIDTH];
        for (int32_t neuron = 0; neuron < layer->output_count; neuron++) {
            double sum = (double)layer->biases[neuron];
            for (int32_t i = 0; i < layer->input_count; i++) {
                sum += (double)layer->weights[neuron * layer->input_count + i] * values[i];
            }
            next[neuron] = exact_activation(sum, layer->activation);
        }
        memcpy(values, next, (size_t)layer->output_count * sizeof *next);
    }
}

#endif
