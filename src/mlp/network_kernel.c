// Runs a perceptron, with one neuron in each element of a vector.
//
// A batch goes through the same code as one sample, so the two agree exactly. It is faster because it takes a layer
// at a time: the samples do not depend on each other, so the processor overlaps them.
#include "mlp/activation.h"
#include "mlp/network.h"

#include <string.h>

// Vectors times samples in a tile. Each takes four registers, of which only AVX-512 has enough for the largest.
#define MOST_TILE (VF_WIDTH == 16 ? 4 : 2)

typedef struct partial_sums {
    vf a;
    vf b;
    vf c;
    vf d;
} partial_sums;

// Takes the biases, which are the first row, and the first four inputs.
static inline partial_sums begin_sums(const float *inputs, const float *rows, size_t stride) {
    return (partial_sums){vf_mul_add(vf_set(inputs[0]), vf_load(rows + stride), vf_load(rows)),
                          vf_mul(vf_set(inputs[1]), vf_load(rows + 2 * stride)),
                          vf_mul(vf_set(inputs[2]), vf_load(rows + 3 * stride)),
                          vf_mul(vf_set(inputs[3]), vf_load(rows + 4 * stride))};
}

static inline partial_sums add_four(partial_sums sums, const float *inputs, const float *rows, size_t stride) {
    sums.a = vf_mul_add(vf_set(inputs[0]), vf_load(rows), sums.a);
    sums.b = vf_mul_add(vf_set(inputs[1]), vf_load(rows + stride), sums.b);
    sums.c = vf_mul_add(vf_set(inputs[2]), vf_load(rows + 2 * stride), sums.c);
    sums.d = vf_mul_add(vf_set(inputs[3]), vf_load(rows + 3 * stride), sums.d);
    return sums;
}

static inline vf total(partial_sums sums) {
    return vf_add(vf_add(sums.a, sums.b), vf_add(sums.c, sums.d));
}

// The counts that the next functions take are constants where they are called, and must be so to leave the sums in
// registers.
ALWAYS_INLINE void store_sums(float *outputs, partial_sums low, partial_sums high, int32_t vectors,
                              int32_t activation) {
    vf_store(outputs, vf_activate(total(low), activation));
    if (vectors > 1) {
        vf_store(outputs + VF_WIDTH, vf_activate(total(high), activation));
    }
}

// Works out a tile of one or two vectors of neurons, for one or two samples whose signals are `width` apart. The
// vectors share the loads of the inputs, and the samples share those of the weights.
ALWAYS_INLINE void run_tile(packed_layer layer, const float *rows, const float *inputs, float *outputs, int32_t width,
                            int32_t vectors, int32_t samples) {
    size_t stride = (size_t)layer.stride;
    partial_sums first_low = begin_sums(inputs, rows, stride);
    partial_sums first_high = vectors > 1 ? begin_sums(inputs, rows + VF_WIDTH, stride) : first_low;
    partial_sums second_low = samples > 1 ? begin_sums(inputs + width, rows, stride) : first_low;
    partial_sums second_high = samples * vectors > 2 ? begin_sums(inputs + width, rows + VF_WIDTH, stride) : first_low;
    const float *end = inputs + layer.input_count;
    rows += (1 + PARTIAL_SUMS) * stride;
    for (inputs += PARTIAL_SUMS; inputs < end; inputs += PARTIAL_SUMS) {
        first_low = add_four(first_low, inputs, rows, stride);
        first_high = vectors > 1 ? add_four(first_high, inputs, rows + VF_WIDTH, stride) : first_high;
        if (samples > 1) {
            second_low = add_four(second_low, inputs + width, rows, stride);
            second_high = vectors > 1 ? add_four(second_high, inputs + width, rows + VF_WIDTH, stride) : second_high;
        }
        rows += PARTIAL_SUMS * stride;
    }
    store_sums(outputs, first_low, first_high, vectors, layer.activation);
    if (samples > 1) {
        store_sums(outputs + width, second_low, second_high, vectors, layer.activation);
    }
}

ALWAYS_INLINE void run_neurons(packed_layer layer, const float *rows, const float *inputs, float *outputs,
                               int32_t width, int32_t vectors, int32_t sample_count) {
    int32_t sample = 0;
    for (; 2 * vectors <= MOST_TILE && sample + 1 < sample_count; sample += 2) {
        run_tile(layer, rows, inputs + sample * width, outputs + sample * width, width, vectors, 2);
    }
    for (; sample < sample_count; sample++) {
        run_tile(layer, rows, inputs + sample * width, outputs + sample * width, width, vectors, 1);
    }
}

ALWAYS_INLINE void run_layer(packed_layer layer, const float *inputs, float *outputs, int32_t width,
                             int32_t sample_count) {
    int32_t neuron = 0;
    for (; neuron + VF_WIDTH < layer.output_count; neuron += 2 * VF_WIDTH) {
        run_neurons(layer, layer.rows + neuron, inputs, outputs + neuron, width, 2, sample_count);
    }
    if (neuron < layer.output_count) {
        run_neurons(layer, layer.rows + neuron, inputs, outputs + neuron, width, 1, sample_count);
    }
}

static inline uint32_t finite_elements(vf values) {
    return vmask_bits(vf_less_equal(vf_abs(values), vf_set(FLT_MAX)));
}

static inline uint32_t take_vector(const float *inputs, float *signals) {
    vf values = vf_load(inputs);
    vf_store(signals, vf_activate(values, CAS_ACTIVATION_LINEAR));
    return finite_elements(values);
}

// Copies one sample, within the bounds that activation.h sets, and pads it. Returns whether it is finite.
ALWAYS_INLINE bool take_inputs(const float *inputs, int32_t count, float *signals) {
    memset(signals + count, 0, PARTIAL_SUMS * sizeof(float));
    uint32_t finite = ALL_ELEMENTS;
    if (count < VF_WIDTH) {
        for (int32_t i = 0; i < count; i++) {
            finite = fabsf(inputs[i]) <= FLT_MAX ? finite : 0;
            signals[i] = clampf(flush_tiny(inputs[i]), -MAX_SIGNAL, MAX_SIGNAL);
        }
        return finite == ALL_ELEMENTS;
    }
    int32_t last = count - VF_WIDTH; // This vector may overlap the one before.
    for (int32_t i = 0; i < last; i += VF_WIDTH) {
        finite &= take_vector(inputs + i, signals + i);
    }
    return (finite & take_vector(inputs + last, signals + last)) == ALL_ELEMENTS;
}

ALWAYS_INLINE bool run_samples(const packed_network *network, const float *inputs, float *outputs,
                               int32_t sample_count) {
    _Alignas(NEURON_GROUP * sizeof(float)) float signals[2][CAS_MAX_LAYER_WIDTH + NEURON_GROUP];
    float *before = signals[0];
    float *after = signals[1];
    int32_t width = network->widest;
    for (int32_t sample = 0; sample < sample_count; sample++) {
        if (!take_inputs(inputs + sample * network->input_count, network->input_count, before + sample * width)) {
            return false;
        }
    }
    for (int32_t index = 0; index < network->layer_count; index++) {
        run_layer(network->layers[index], before, after, width, sample_count);
        float *spare = before;
        before = after;
        after = spare;
    }
    for (int32_t i = 0; i < network->output_count; i++) { // The other order calls memcpy() for each sample.
        for (int32_t sample = 0; sample < sample_count; sample++) {
            outputs[sample * network->output_count + i] = before[sample * width + i];
        }
    }
    return true;
}

bool CAS_KERNEL(cas_run_network)(const packed_network *network, const float *inputs, float *outputs,
                                 int32_t sample_count) {
    return sample_count == 1 ? run_samples(network, inputs, outputs, 1)
                             : run_samples(network, inputs, outputs, sample_count);
}

bool CAS_KERNEL(cas_all_finite)(const float *values, size_t count) {
    uint32_t finite = ALL_ELEMENTS;
    size_t i = 0;
    for (; i + VF_WIDTH <= count; i += VF_WIDTH) {
        finite &= finite_elements(vf_load(values + i));
    }
    for (; i < count; i++) {
        finite &= finite_elements(vf_set(values[i]));
    }
    return finite == ALL_ELEMENTS;
}
