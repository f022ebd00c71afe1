#include "hostile.h"
#include "yard.h"

#include "base/random.h"

enum { SENSORS = 5, INPUTS = 2 * SENSORS + CAS_PILOT_EXTRA_INPUTS };

cas_brain *hostile_brain(temper kind, uint64_t *random) {
    static const float angles[SENSORS] = {0.0f, 0.5f, -0.5f, 1.5f, -1.5f};
    float weights[3][INPUTS] = {{0}};
    float biases[3] = {kind == SPINNING ? 0.12f : 0.0f, 0.0f, 0.0f};
    for (int32_t input = 0; input < INPUTS; input++) {
        float angle = input < 2 * SENSORS ? angles[input % SENSORS] : 0.0f;
        for (int32_t output = 0; output < 2 && kind == RANDOM; output++) {
            weights[output][input] = random_between(random, -0.5f, 0.5f);
        }
        if (kind == RAMMING) { // It turns towards whatever is near, and never brakes.
            weights[angle > 0.0f ? 0 : 1][input] = 0.2f * fabsf(angle);
        }
    }
    cas_layer layer = {&weights[0][0], biases, INPUTS, 3, CAS_ACTIVATION_LINEAR};
    cas_brain_def def;
    assert_ok(cas_brain_def_init(&def, sizeof def));
    def.inputs = CAS_INPUTS_PILOT;
    def.layers = &layer;
    def.layer_count = 1;
    def.sensor_angles = angles;
    def.sensor_count = SENSORS;
    cas_brain *brain;
    assert_ok(cas_brain_create(NULL, &def, &brain, NULL));
    return brain;
}

cas_agent_def random_vehicle(uint64_t *random) {
    cas_agent_def def = plain_agent();
    def.radius = random_between(random, 0.2f, 1.5f);
    def.max_speed = random_between(random, 1.0f, 14.0f);
    def.max_reverse = random_below(random, 3) == 0 ? 0.0f : 0.3f * def.max_speed;
    def.max_brake = def.max_speed * random_between(random, 0.8f, 4.0f);
    def.max_accel = def.max_brake * random_between(random, 0.3f, 1.5f);
    def.max_turn_rate = random_between(random, 0.6f, 8.0f);
    def.min_turn_radius = random_below(random, 4) == 0 ? random_between(random, 1.0f, 5.0f) : 0.0f;
    def.flags = def.min_turn_radius == 0.0f && random_below(random, 4) == 0 ? CAS_AGENT_SIDESTEP : 0;
    return def;
}
