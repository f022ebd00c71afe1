// What the rest of libcas needs of a brain, without the checks of the public calls.
#ifndef CAS_MLP_BRAIN_H
#define CAS_MLP_BRAIN_H

#include "base/maths.h"

#include <cas/brain.h>

// The brain's options, as cas_brain_get_def() gives them.
const cas_brain_def *cas_brain_def_of(const cas_brain *brain);

// The cosine and sine of each sensor's angle. Both arrays are padded to CAS_MAX_SENSORS with straight ahead.
typedef struct sensor_layout {
    float x[CAS_MAX_SENSORS];
    float y[CAS_MAX_SENSORS];
} sensor_layout;

const sensor_layout *cas_brain_sensors(const cas_brain *brain);

// cas_brain_steer() for readings that are known to be finite, on a given cas_simd.
cas_steering cas_brain_decide(const cas_brain *brain, const float *readings, int32_t simd);

// For the checksum of a built-in brain of an earlier release, that of today's with its name. Any other stays as it is.
uint32_t cas_brain_successor(uint32_t checksum);

// Replaces the weights of a brain that nobody else is using, without allocating. For each layer in turn, `parameters`
// holds the weights and then the biases, as cas_layer has them. The checksum is stale afterwards.
void cas_brain_set_parameters(cas_brain *brain, const float *parameters);

// Points each layer's weights and biases into an array in that same order.
void cas_layers_attach(cas_layer *layers, int32_t count, const float *parameters);

// Checks all of a def but its weights and biases, and counts those.
cas_status cas_brain_check_shape(const cas_brain_def *def, size_t *parameter_count, cas_error *error);

// Checks a layer's number of inputs or outputs, and names the layer if it is wrong.
cas_status cas_check_width(cas_error *error, const char *field, int32_t layer, int32_t width);

#endif
