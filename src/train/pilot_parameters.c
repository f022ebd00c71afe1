#include "train/pilot_parameters.h"

#include "base/random.h"

#define REFLEX_NEURONS 4 // Left, right, and brake twice.
#define FIRST_SCALE 0.7f // Of the random neurons' sums.

// What a signal becomes when the world is mirrored.
typedef struct reflection {
    int32_t index;
    float sign;
} reflection;

// The sensor that looks the opposite way from straight ahead, or -1.
static int32_t opposite_sensor(const cas_brain_def *shape, int32_t sensor) {
    float angle = shape->sensor_angles[sensor];
    for (int32_t other = 0; other < shape->sensor_count; other++) {
        if (shape->sensor_angles[other] == -angle) {
            return other;
        }
    }
    return fabsf(angle) >= CAS_PI ? sensor : -1;
}

static reflection reflect_input(const cas_brain_def *shape, int32_t input) {
    int32_t sensors = shape->sensor_count;
    if (input < 2 * sensors) {
        return (reflection){input / sensors * sensors + opposite_sensor(shape, input % sensors), 1.0f};
    }
    int32_t extra = input - 2 * sensors;
    bool sided = extra == INPUT_GAP_BEARING || extra == INPUT_AIM_BEARING || extra == INPUT_BEND ||
                 extra == INPUT_TURN_RATE || extra == INPUT_LAST_COURSE;
    return (reflection){input, sided ? -1.0f : 1.0f};
}

// Neurons come in pairs, and so do the turn outputs. One that is left over, such as the brake, is its own image.
static reflection reflect_neuron(int32_t neuron, int32_t count) {
    return (reflection){(neuron ^ 1) < count ? neuron ^ 1 : neuron, 1.0f};
}

static bool is_symmetric(const cas_brain_def *shape) {
    for (int32_t sensor = 0; sensor < shape->sensor_count; sensor++) {
        if (opposite_sensor(shape, sensor) < 0) {
            return false;
        }
    }
    return true;
}

// Copies the first of each pair of neurons to the second, mirrored.
static void mirror_layer(const cas_brain_def *shape, int32_t index, float *weights) {
    int32_t inputs = shape->layers[index].input_count;
    int32_t outputs = shape->layers[index].output_count;
    float *biases = weights + inputs * outputs;
    for (int32_t input = 0; input < inputs; input++) {
        reflection image = index == 0 ? reflect_input(shape, input) : reflect_neuron(input, inputs);
        for (int32_t neuron = 0; neuron < outputs; neuron += 2) {
            int32_t twin = reflect_neuron(neuron, outputs).index;
            bool cancels = twin == neuron && image.sign < 0.0f;
            weights[twin * inputs + image.index] = cancels ? 0.0f : image.sign * weights[neuron * inputs + input];
            biases[twin] = biases[neuron];
        }
    }
}

static size_t layer_size(const cas_layer *layer) {
    return (size_t)(layer->input_count + 1) * (size_t)layer->output_count;
}

void cas_parameters_draw(const cas_brain_def *shape, float *weights, uint64_t *random) {
    bool symmetric = is_symmetric(shape);
    for (int32_t index = 0; index < shape->layer_count; index++) {
        size_t size = layer_size(&shape->layers[index]);
        for (size_t i = 0; i < size; i++) {
            weights[i] = random_normal(random);
        }
        if (symmetric) {
            mirror_layer(shape, index, weights);
        }
        weights += size;
    }
}

static void wire_reflex(const cas_brain_def *shape, int32_t index, float *weights) {
    int32_t inputs = shape->layers[index].input_count;
    int32_t extras = 2 * shape->sensor_count;
    if (index == 0) {
        weights[extras + INPUT_GAP_BEARING] = 1.0f;
        weights[inputs + extras + INPUT_GAP_BEARING] = -1.0f;
        weights[2 * inputs + extras + INPUT_GAP_SHORTNESS] = 1.0f;
        weights[3 * inputs + extras + INPUT_GAP_SHORTNESS] = 1.0f;
    } else if (index < shape->layer_count - 1) {
        for (int32_t neuron = 0; neuron < REFLEX_NEURONS; neuron++) {
            weights[neuron * inputs + neuron] = 1.0f;
        }
    } else {
        weights[0] = 1.0f;
        weights[inputs + 1] = 1.0f;
        weights[2 * inputs + 2] = 0.5f;
        weights[2 * inputs + 3] = 0.5f;
    }
}

void cas_parameters_begin(const cas_brain_def *shape, float *weights, uint64_t *random) {
    cas_parameters_draw(shape, weights, random);
    for (int32_t index = 0; index < shape->layer_count; index++) {
        const cas_layer *layer = &shape->layers[index];
        size_t first_random = (size_t)REFLEX_NEURONS * (size_t)layer->input_count;
        size_t first_bias = (size_t)layer->output_count * (size_t)layer->input_count;
        float scale = FIRST_SCALE / sqrtf((float)layer->input_count);
        for (size_t i = 0; i < layer_size(layer); i++) {
            weights[i] = i >= first_random && i < first_bias ? scale * weights[i] : 0.0f;
        }
        wire_reflex(shape, index, weights);
        weights += layer_size(layer);
    }
}
