// The weights of a pilot brain, as evolution sees them: one array, in the order of cas_brain_set_parameters().
#ifndef CAS_TRAIN_PILOT_PARAMETERS_H
#define CAS_TRAIN_PILOT_PARAMETERS_H

#include "roam/steer/observation.h"

// Fills in the weights that training starts from: a reflex that takes the gap and brakes for it, and beside that some
// random neurons that have no say yet. The hidden layers must be ReLU, and at least four wide.
void cas_parameters_begin(const cas_brain_def *shape, float *weights, uint64_t *random);

// Fills in a random direction with a variance of one. Where the sensors allow it, the direction treats left and right
// alike. That halves what there is to learn, and a brain that is built so drives straight when nothing is in its way.
void cas_parameters_draw(const cas_brain_def *shape, float *weights, uint64_t *random);

#endif
