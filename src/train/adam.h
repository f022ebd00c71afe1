// Adam (Kingma and Ba, 2015): gradient descent in which each weight has a step size of its own.
#ifndef CAS_TRAIN_ADAM_H
#define CAS_TRAIN_ADAM_H

#include <stddef.h>

// Begin with zeros in all but the arrays and their length.
typedef struct adam_state {
    float *means;   // A moving average of each weight's gradient.
    float *squares; // The same for its square.
    size_t count;
    float mean_weight; // What each average would be if it had seen only ones. Dividing by it undoes the start at zero.
    float square_weight;
} adam_state;

// Moves the parameters against the gradient, each by about `rate` at the most.
void cas_adam_step(adam_state *adam, float *parameters, const float *gradient, float rate);

#endif
