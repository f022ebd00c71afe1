// Runs a perceptron, with one neuron in each lane.
//
// A batch goes through the same code as one sample, and so gives the same bits. It is faster because it takes a layer
// at a time: the samples do not depend on each other, so the processor overlaps them.
#include "mlp/activation.h"
#include "mlp/network.h"

#define ALL_LANES ((1u << VF_WIDTH) - 1u)

typedef struct partial_sums {
    vf a;
    vf b;
    vf c;
    vf d;
} partial_sums;

static inline partial_sums begin_sums(const float *biases) {
    return (partial_sums){vf_load(biases), vf_set(0.0f), vf_set(0.0f), vf_set(0.0f)};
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

// Takes two vectors of neurons at a time while it can, since they share the work of spreading each input.
static inline void run_layer(packed_layer layer, const float *inputs, float *outputs) {
    size_t stride = (size_t)layer.stride;
    const float *end = inputs + layer.input_count;
    int32_t neuron = 0;
    for (; neuron + VF_WIDTH < layer.output_count; neuron += 2 * VF_WIDTH) {
        partial_sums low = begin_sums(layer.rows + neuron);
        partial_sums high = begin_sums(layer.rows + neuron + VF_WIDTH);
        const float *rows = layer.rows + stride + neuron;
        for (const float *input = inputs; input < end; input += PARTIAL_SUMS, rows += PARTIAL_SUMS * stride) {
            low = add_four(low, input, rows, stride);
            high = add_four(high, input, rows + VF_WIDTH, stride);
        }
        vf_store(outputs + neuron, vf_activate(total(low), layer.activation));
        vf_store(outputs + neuron + VF_WIDTH, vf_activate(total(high), layer.activation));
    }
    if (neuron < layer.output_count) {
        partial_sums sums = begin_sums(layer.rows + neuron);
        const float *rows = layer.rows + stride + neuron;
        for (const float *input = inputs; input < end; input += PARTIAL_SUMS, rows += PARTIAL_SUMS * stride) {
            sums = add_four(sums, input, rows, stride);
        }
        vf_store(outputs + neuron, vf_activate(total(sums), layer.activation));
    }
}

static inline uint32_t finite_lanes(vf values) {
    return vmask_bits(vf_less_equal(vf_abs(values), vf_set(FLT_MAX)));
}

// Copies one sample, within the bounds that activation.h sets, and pads it. Returns whether it is finite.
static inline bool take_inputs(const float *inputs, int32_t count, float *signals) {
    for (int32_t i = 0; i < PARTIAL_SUMS - 1; i++) {
        signals[count + i] = 0.0f;
    }
    uint32_t finite = ALL_LANES;
    if (count < VF_WIDTH) {
        for (int32_t i = 0; i < count; i++) {
            finite = fabsf(inputs[i]) <= FLT_MAX ? finite : 0;
            signals[i] = clampf(flush_tiny(inputs[i]), -MAX_SIGNAL, MAX_SIGNAL);
        }
        return finite == ALL_LANES;
    }
    for (int32_t i = 0; i < count; i += VF_WIDTH) {
        int32_t first = mini(i, count - VF_WIDTH); // The last vector overlaps the one before.
        vf values = vf_load(inputs + first);
        finite &= finite_lanes(values);
        vf_store(signals + first, vf_activate(values, CAS_ACTIVATION_LINEAR));
    }
    return finite == ALL_LANES;
}

bool CAS_KERNEL(cas_run_network)(const packed_network *network, const float *inputs, float *outputs,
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
        packed_layer layer = network->layers[index];
        for (int32_t sample = 0; sample < sample_count; sample++) {
            run_layer(layer, before + sample * width, after + sample * width);
        }
        float *spare = before;
        before = after;
        after = spare;
    }
    for (int32_t sample = 0; sample < sample_count; sample++) {
        for (int32_t i = 0; i < network->output_count; i++) {
            *outputs++ = before[sample * width + i];
        }
    }
    return true;
}

bool CAS_KERNEL(cas_all_finite)(const float *values, size_t count) {
    uint32_t finite = ALL_LANES;
    size_t i = 0;
    for (; i + VF_WIDTH <= count; i += VF_WIDTH) {
        finite &= finite_lanes(vf_load(values + i));
    }
    for (; i < count; i++) {
        finite &= finite_lanes(vf_set(values[i]));
    }
    return finite == ALL_LANES;
}
