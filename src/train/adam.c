#include "train/adam.h"

#include "base/maths.h"

// The share of each average that a step replaces.
#define MEAN_UPTAKE 0.1f
#define SQUARE_UPTAKE 0.01f

// Gradients well under the root of this hardly move a weight. It also keeps the average from becoming denormal.
#define LEAST_SQUARE 1e-16f

void cas_adam_step(adam_state *adam, float *parameters, const float *gradient, float rate) {
    adam->mean_weight += MEAN_UPTAKE * (1.0f - adam->mean_weight);
    adam->square_weight += SQUARE_UPTAKE * (1.0f - adam->square_weight);
    float step = rate * sqrtf(adam->square_weight) / adam->mean_weight;
    float *means = adam->means;
    float *squares = adam->squares;
    for (size_t i = 0; i < adam->count; i++) {
        float slope = flush_tiny(gradient[i]);
        float mean = flush_tiny(means[i] + MEAN_UPTAKE * (slope - means[i]));
        float square = squares[i] + SQUARE_UPTAKE * (slope * slope + LEAST_SQUARE - squares[i]);
        means[i] = mean;
        squares[i] = square;
        parameters[i] = flush_tiny(parameters[i] - step * mean / sqrtf(square));
    }
}
