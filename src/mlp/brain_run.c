// Running brains.
#include "mlp/model.h"

static const cas_steering full_brake = {0.0f, 0.0f, 1.0f};

static cas_status check_counts(const packed_network *network, int32_t input_count, int32_t output_count) {
    return input_count == network->input_count && output_count == network->output_count ? CAS_OK : CAS_ERROR_MISMATCH;
}

cas_status cas_brain_run(const cas_brain *brain, const float *inputs, int32_t input_count, float *outputs,
                         int32_t output_count, int32_t sample_count) {
    if (!brain) {
        return CAS_ERROR_NULL;
    }
    const packed_network *network = &brain->network;
    CAS_TRY(check_array(inputs, sample_count));
    CAS_TRY(check_array(outputs, sample_count));
    CAS_TRY(check_counts(network, input_count, output_count));

    // The kernel checks each batch before it writes it. The later ones are checked now, so that a failure writes
    // nothing.
    int32_t simd = brain->host.simd;
    if (sample_count > network->batch) {
        size_t later = (size_t)(sample_count - network->batch) * (size_t)input_count;
        if (!CAS_PICK_KERNEL(cas_all_finite, simd)(inputs + network->batch * input_count, later)) {
            return CAS_ERROR_NOT_FINITE;
        }
    }
    while (sample_count > 0) {
        int32_t count = mini(sample_count, network->batch);
        if (!CAS_PICK_KERNEL(cas_run_network, simd)(network, inputs, outputs, count)) {
            return CAS_ERROR_NOT_FINITE;
        }
        inputs += count * input_count;
        outputs += count * output_count;
        sample_count -= count;
    }
    return CAS_OK;
}

// Keeps a value from 0 to 1. Compilers turn clampf() into a branch, which outputs near zero would often mispredict.
static float share_of(float value) {
    return minf(0.5f * (value + fabsf(value)), 1.0f);
}

static cas_steering apply_gains(const cas_brain_def *def, const float *outputs) {
    return (cas_steering){share_of(outputs[0] * def->turn_gain), share_of(outputs[1] * def->turn_gain),
                          share_of(outputs[2] * def->brake_gain)};
}

cas_steering cas_brain_decide(const cas_brain *brain, const float *readings, int32_t simd) {
    float outputs[STEERING_OUTPUTS];
    bool finite = CAS_PICK_KERNEL(cas_run_network, simd)(&brain->network, readings, outputs, 1);
    return finite ? apply_gains(&brain->def, outputs) : full_brake;
}

cas_status cas_brain_steer(const cas_brain *brain, const float *readings, int32_t count, cas_steering *steering) {
    if (!steering) {
        return CAS_ERROR_NULL;
    }
    float outputs[STEERING_OUTPUTS];
    cas_status status = cas_brain_run(brain, readings, count, outputs, STEERING_OUTPUTS, 1);
    *steering = status == CAS_OK ? apply_gains(&brain->def, outputs) : full_brake;
    return status;
}
