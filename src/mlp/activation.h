// The activations, for kernel files only.
//
// Every value that enters a layer is zero, or has a magnitude from about CAS_TINY to MAX_SIGNAL, and every weight is
// zero or runs from CAS_TINY to CAS_MAX_WEIGHT. So no product or sum overflows or is denormal, and it makes no
// difference whether the host flushes denormals.
#ifndef CAS_MLP_ACTIVATION_H
#define CAS_MLP_ACTIVATION_H

#include "base/vector.h"

#include <cas/brain.h>

// The widest layer with the largest weights takes this to 1e27, which is still finite.
#define MAX_SIGNAL 1e18f

static inline vf vf_limit(vf x, float limit) {
    return vf_clamp(x, vf_set(-limit), vf_set(limit));
}

// Lambert's continued fraction, cut after eleven terms and multiplied out. It passes 1 before x reaches 8, and is
// within 2e-6 everywhere.
static inline vf vf_tanh(vf x) {
    x = vf_limit(x, 8.0f);
    vf square = vf_mul(x, x);
    vf above = vf_add(square, vf_set(2145.0f));
    vf below = vf_mul_add(square, vf_set(66.0f), vf_set(45045.0f));
    above = vf_mul_add(above, square, vf_set(675675.0f));
    below = vf_mul_add(below, square, vf_set(7567560.0f));
    above = vf_mul_add(above, square, vf_set(64324260.0f));
    below = vf_mul_add(below, square, vf_set(413513100.0f));
    above = vf_mul_add(above, square, vf_set(1964187225.0f));
    below = vf_mul_add(below, square, vf_set(6547290750.0f));
    above = vf_mul_add(above, square, vf_set(13749310575.0f));
    below = vf_mul_add(below, square, vf_set(13749310575.0f));
    return vf_limit(vf_div(vf_mul(x, above), below), 1.0f);
}

static inline vf vf_activate(vf sum, int32_t activation) {
    vf x = vf_flush(sum);
    vf half = vf_set(0.5f);
    switch (activation) {
    case CAS_ACTIVATION_SOFTSIGN:
        return vf_div(x, vf_add(vf_set(1.0f), vf_abs(sum)));
    case CAS_ACTIVATION_RELU:
        return vf_clamp(x, vf_set(0.0f), vf_set(MAX_SIGNAL));
    case CAS_ACTIVATION_TANH:
        return vf_tanh(x);
    case CAS_ACTIVATION_SIGMOID:
        return vf_mul_add(half, vf_tanh(vf_mul(half, x)), half);
    default:
        return vf_limit(x, MAX_SIGNAL);
    }
}

#endif
