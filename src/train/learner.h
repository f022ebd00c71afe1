// A network that is learning a table.
//
// It learns on columns that are scaled to run from -1 to 1, so that one learning rate suits any units. The scales are
// folded into the first and last layers of the weights that it hands out.
#ifndef CAS_TRAIN_LEARNER_H
#define CAS_TRAIN_LEARNER_H

#include "train/adam.h"
#include "train/backprop.h"
#include "train/table.h"

#include <stdbool.h>

// A column's value is centre + radius * what the network sees.
typedef struct column_scale {
    float centre;
    float radius;
} column_scale;

// It points into itself, so it cannot be copied.
typedef struct table_learner {
    const cas_table *table;
    const cas_host *host;
    cas_layer layers[CAS_MAX_LAYERS];
    backprop_batch batch;
    adam_state adam;
    float *parameters;
    size_t parameter_count;
    batch_values *targets;
    column_scale *scales; // The inputs, and then the outputs.
    size_t block_size;    // Of the one allocation, which begins with `targets`.
} table_learner;

// `shape` has been checked, and its weights are not used. The table and the host must outlive the learner.
cas_status cas_learner_begin(table_learner *learner, const cas_host *host, const cas_table *table,
                             const cas_brain_def *shape, size_t parameter_count, uint64_t *random);

// A learner that is all zeros is allowed.
void cas_learner_end(table_learner *learner);

// Takes one step of gradient descent on these rows.
void cas_learner_step(table_learner *learner, const int32_t rows[BATCH_ROWS], float rate);

// Writes the weights for the table's own units. Returns whether all of them are within the limit of a brain.
bool cas_learner_get_parameters(const table_learner *learner, float *parameters);

#endif
