// Checks tables, and finds the rows that contradict each other.
#include "train/table.h"

#include "base/host.h"
#include "base/random.h"
#include "mlp/brain.h"

#include <string.h>

static cas_status check_values(const float *values, int32_t count, int32_t row, const char *field, cas_error *error) {
    for (int32_t i = 0; i < count; i++) {
        cas_status status = check_range(values[i], -MAX_TABLE_VALUE, MAX_TABLE_VALUE);
        if (status != CAS_OK) {
            return CAS_FAIL(error, status, field, row, "row %d: %s[%d] must be from -1e5 to 1e5", (int)row, field,
                            (int)i);
        }
    }
    return CAS_OK;
}

cas_status cas_table_check(const cas_table *table, cas_error *error) {
    if (!table) {
        return blame(error, CAS_ERROR_NULL, "table");
    }
    CAS_TRY(cas_check_integer(error, "row_count", table->row_count, 1, CAS_MAX_TABLE_ROWS));
    CAS_TRY(cas_check_integer(error, "input_count", table->input_count, 1, CAS_MAX_LAYER_WIDTH));
    CAS_TRY(cas_check_integer(error, "output_count", table->output_count, 1, CAS_MAX_LAYER_WIDTH));
    if (!table->inputs || !table->outputs) {
        return blame(error, CAS_ERROR_NULL, table->inputs ? "outputs" : "inputs");
    }
    for (int32_t row = 0; row < table->row_count; row++) {
        CAS_TRY(check_values(table_inputs(table, row), table->input_count, row, "inputs", error));
        CAS_TRY(check_values(table_outputs(table, row), table->output_count, row, "outputs", error));
    }
    return CAS_OK;
}

// A brain takes tiny inputs as zero, so the search for equal rows does too.
static uint64_t hash_of(const float *values, int32_t count) {
    uint64_t hash = 0;
    for (int32_t i = 0; i < count; i++) {
        float value = flush_tiny(values[i]);
        uint32_t bits;
        memcpy(&bits, &value, sizeof bits);
        hash ^= bits;
        hash = random_next(&hash);
    }
    return hash;
}

static float largest_difference(const float *first, const float *second, int32_t count) {
    float largest = 0.0f;
    for (int32_t i = 0; i < count; i++) {
        largest = maxf(largest, flush_tiny(fabsf(flush_tiny(first[i]) - flush_tiny(second[i]))));
    }
    return largest;
}

// The first row with the inputs of `row`, which may be `row` itself. `seen` is a hash table of rows, each plus one.
static int32_t first_alike(const cas_table *table, int32_t row, int32_t *seen, size_t slot_count) {
    const float *inputs = table_inputs(table, row);
    size_t slot = (size_t)(hash_of(inputs, table->input_count) % slot_count);
    while (seen[slot] > 0) {
        if (largest_difference(inputs, table_inputs(table, seen[slot] - 1), table->input_count) == 0.0f) {
            return seen[slot] - 1;
        }
        slot = (slot + 1) % slot_count;
    }
    seen[slot] = row + 1;
    return row;
}

cas_status cas_table_find_conflicts(const cas_host *host, const cas_table *table, float tolerance,
                                    cas_table_conflict *conflicts, int32_t capacity, int32_t *count) {
    if (!count) {
        return CAS_ERROR_NULL;
    }
    cas_host own_host;
    CAS_TRY(cas_host_read(&own_host, host, NULL));
    CAS_TRY(cas_table_check(table, NULL));
    CAS_TRY(check_range(tolerance, 0.0f, FLT_MAX));
    CAS_TRY(check_array(conflicts, capacity));

    size_t slot_count = 2 * (size_t)table->row_count;
    int32_t *seen = cas_allocate(&own_host, slot_count, sizeof *seen);
    if (!seen) {
        return CAS_ERROR_MEMORY;
    }
    *count = 0;
    for (int32_t row = 0; row < table->row_count; row++) {
        int32_t first = first_alike(table, row, seen, slot_count);
        float difference =
            largest_difference(table_outputs(table, first), table_outputs(table, row), table->output_count);
        if (difference > tolerance && (*count)++ < capacity) {
            conflicts[*count - 1] = (cas_table_conflict){first, row, difference};
        }
    }
    cas_release(&own_host, seen, slot_count, sizeof *seen);
    return CAS_OK;
}
