// The brain file. docs/brains.md describes it byte by byte.
#include "base/bytes.h"
#include "mlp/model.h"

#include <string.h>

static const parcel_kind brain_file = {.magic = "CASB", .name = "brain file", .oldest_version = 1, .version = 1};

// In bytes. Every number in the file is a word.
enum { WORD = 4, OPTIONS_OFFSET = 12 };

// The words of the options, and those of each layer, by the names that errors give them.
static const char *const option_fields[] = {"inputs",     "flags",        "sensor_range", "turn_gain",
                                            "brake_gain", "sensor_count", "layer_count"};
static const char *const layer_fields[] = {"input_count", "output_count", "activation"};

enum {
    OPTION_WORDS = sizeof option_fields / sizeof *option_fields,
    LAYER_WORDS = sizeof layer_fields / sizeof *layer_fields
};

// A def, with room for what it points to but for the weights.
typedef struct brain_shape {
    cas_brain_def def;
    float sensor_angles[CAS_MAX_SENSORS];
    cas_layer layers[CAS_MAX_LAYERS];
} brain_shape;

static void write_contents(const void *object, byte_writer *writer) {
    const cas_brain *brain = object;
    const cas_brain_def *def = &brain->def;
    cas_write_u32(writer, (uint32_t)def->inputs);
    cas_write_u32(writer, def->flags);
    cas_write_f32(writer, def->sensor_range);
    cas_write_f32(writer, def->turn_gain);
    cas_write_f32(writer, def->brake_gain);
    cas_write_u32(writer, (uint32_t)def->sensor_count);
    cas_write_u32(writer, (uint32_t)def->layer_count);
    for (int32_t i = 0; i < def->sensor_count; i++) {
        cas_write_f32(writer, def->sensor_angles[i]);
    }
    for (int32_t i = 0; i < def->layer_count; i++) {
        cas_write_u32(writer, (uint32_t)def->layers[i].input_count);
        cas_write_u32(writer, (uint32_t)def->layers[i].output_count);
        cas_write_u32(writer, (uint32_t)def->layers[i].activation);
    }
    for (size_t i = 0; i < brain->parameter_count; i++) {
        cas_write_f32(writer, brain->parameters[i]);
    }
}

cas_status cas_brain_save(const cas_brain *brain, void *buffer, size_t capacity, size_t *size) {
    return cas_parcel_save(brain_file, write_contents, brain, buffer, capacity, size);
}

cas_status cas_brain_compute_checksum(const cas_brain *brain, uint32_t *checksum) {
    size_t size;
    CAS_TRY(cas_brain_save(brain, NULL, 0, &size));
    uint8_t *bytes = cas_allocate(&brain->host, size, 1);
    if (!bytes) {
        return CAS_ERROR_MEMORY;
    }
    cas_status status = cas_brain_save(brain, bytes, size, &size);
    *checksum = cas_read_u32(&(byte_reader){.data = bytes, .end = size, .offset = size - WORD});
    cas_release(&brain->host, bytes, size, 1);
    return status;
}

static int32_t read_count(byte_reader *reader) {
    uint32_t count = cas_read_u32(reader);
    return count < INT32_MAX ? (int32_t)count : INT32_MAX;
}

// Counts above their limits are kept for the check to refuse.
static void read_shape(byte_reader *reader, brain_shape *shape) {
    cas_brain_def *def = &shape->def;
    *def = (cas_brain_def){.size = sizeof *def, .layers = shape->layers, .sensor_angles = shape->sensor_angles};
    def->inputs = read_count(reader);
    def->flags = cas_read_u32(reader);
    def->sensor_range = cas_read_f32(reader);
    def->turn_gain = cas_read_f32(reader);
    def->brake_gain = cas_read_f32(reader);
    def->sensor_count = read_count(reader);
    def->layer_count = read_count(reader);
    for (int32_t i = 0; i < mini(def->sensor_count, CAS_MAX_SENSORS); i++) {
        shape->sensor_angles[i] = cas_read_f32(reader);
    }
    for (int32_t i = 0; i < mini(def->layer_count, CAS_MAX_LAYERS); i++) {
        shape->layers[i].input_count = read_count(reader);
        shape->layers[i].output_count = read_count(reader);
        shape->layers[i].activation = read_count(reader);
    }
}

// Where the file keeps the field that a failed check names.
static int32_t offset_of(const cas_error *cause, int32_t sensor_count) {
    for (int32_t word = 0; word < OPTION_WORDS; word++) {
        if (strcmp(cause->field, option_fields[word]) == 0) {
            return OPTIONS_OFFSET + WORD * word;
        }
    }
    for (int32_t word = 0; word < LAYER_WORDS; word++) {
        if (strcmp(cause->field, layer_fields[word]) == 0) {
            return OPTIONS_OFFSET + WORD * (OPTION_WORDS + sensor_count + LAYER_WORDS * cause->index + word);
        }
    }
    return OPTIONS_OFFSET + WORD * (OPTION_WORDS + cause->index); // A sensor's angle.
}

static cas_status check_shape(const byte_reader *reader, const cas_brain_def *def, size_t *parameter_count,
                              cas_error *error) {
    cas_error cause;
    cas_status status = cas_brain_check_shape(def, parameter_count, &cause);
    if (status != CAS_OK) {
        int32_t offset = offset_of(&cause, def->sensor_count);
        return CAS_FAIL(error, status == CAS_ERROR_LIMIT ? CAS_ERROR_LIMIT : CAS_ERROR_CORRUPT, cause.field, offset,
                        "byte %d: %s", (int)offset, cause.message);
    }
    if (reader->overrun || reader_left(reader) != *parameter_count * WORD) {
        return CAS_FAIL(error, CAS_ERROR_CORRUPT, "weights", (int32_t)reader->offset,
                        "byte %d: the layers need %d bytes of weights, and the file has %d", (int)reader->offset,
                        (int)(*parameter_count * WORD), (int)reader_left(reader));
    }
    return CAS_OK;
}

static cas_status read_parameters(byte_reader *reader, brain_shape *shape, float *parameters, cas_error *error) {
    for (float *parameter = parameters; reader_left(reader) > 0; parameter++) {
        int32_t offset = (int32_t)reader->offset;
        *parameter = cas_read_f32(reader);
        if (check_range(*parameter, -CAS_MAX_WEIGHT, CAS_MAX_WEIGHT) != CAS_OK) {
            return CAS_FAIL(error, CAS_ERROR_CORRUPT, "weights", offset,
                            "byte %d: a weight is not a number from -1e6 to 1e6", (int)offset);
        }
    }
    cas_layers_attach(shape->layers, shape->def.layer_count, parameters);
    return CAS_OK;
}

cas_status cas_brain_load(const cas_host *host, const void *data, size_t size, cas_brain **brain, cas_error *error) {
    if (!brain) {
        return blame(error, CAS_ERROR_NULL, "brain");
    }
    cas_host own_host;
    byte_reader reader;
    brain_shape shape = {0};
    size_t count;
    CAS_TRY(cas_host_read(&own_host, host, error));
    CAS_TRY(cas_parcel_open(brain_file, data, size, &reader, error));
    read_shape(&reader, &shape);
    CAS_TRY(check_shape(&reader, &shape.def, &count, error));

    float *parameters = cas_allocate(&own_host, count, sizeof *parameters);
    if (!parameters) {
        return blame(error, CAS_ERROR_MEMORY, "brain");
    }
    cas_status status = read_parameters(&reader, &shape, parameters, error);
    if (status == CAS_OK) {
        status = cas_brain_create(&own_host, &shape.def, brain, error);
    }
    cas_release(&own_host, parameters, count, sizeof *parameters);
    return status;
}
