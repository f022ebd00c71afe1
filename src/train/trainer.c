// A trainer's options and memory. evolve.c does the training.
#include "train/trainer.h"

#include "base/random.h"
#include "mlp/brain.h"
#include "train/pilot_parameters.h"

#define FIRST_SIZE CAS_SIZE_THROUGH(cas_trainer_def, smoothness)
#define MAX_GENERATIONS 1000000
#define MAX_HIDDEN 8
#define MIN_WIDTH 4
#define MAX_WIDTH 128
#define USUAL_WIDTH 16
#define MIN_SENSORS 3
#define REAR_ANGLE 2.6f // Of the last sensor on each side.

// Arrays of weights: the trainer's three, Adam's two, and three at each desk.
#define ARRAY_COUNT (5 + 3 * DESK_COUNT)

static cas_trainer_def default_def(void) {
    return (cas_trainer_def){.size = sizeof(cas_trainer_def),
                             .generations = 150,
                             .seed = 1,
                             .hidden_count = 2,
                             .sensor_count = 15,
                             .sensor_range = 1.0f,
                             .pace = 1.0f,
                             .clearance = 1.0f,
                             .smoothness = 1.0f};
}

cas_status cas_trainer_def_init(cas_trainer_def *def, size_t size) {
    cas_trainer_def defaults = default_def();
    return cas_def_write(def, size, &defaults, FIRST_SIZE, sizeof defaults);
}

static cas_status check_def(const cas_trainer_def *def, cas_error *error) {
    CAS_TRY(cas_check_integer(error, "generations", def->generations, 1, MAX_GENERATIONS));
    CAS_TRY(cas_check_field(error, "pace", def->pace, 0.0f, 10.0f, "from 0 to 10"));
    CAS_TRY(cas_check_field(error, "clearance", def->clearance, 0.0f, 10.0f, "from 0 to 10"));
    CAS_TRY(cas_check_field(error, "smoothness", def->smoothness, 0.0f, 10.0f, "from 0 to 10"));
    if (def->start) {
        bool pilots = cas_brain_def_of(def->start)->inputs == CAS_INPUTS_PILOT;
        return pilots
                   ? CAS_OK
                   : CAS_FAIL(error, CAS_ERROR_MISMATCH, "start", -1, "start must be a brain with the pilot's inputs");
    }
    CAS_TRY(cas_check_integer(error, "hidden_count", def->hidden_count, 1, MAX_HIDDEN));
    CAS_TRY(cas_check_integer(error, "sensor_count", def->sensor_count, MIN_SENSORS, CAS_MAX_SENSORS));
    for (int32_t i = 0; def->hidden_widths && i < def->hidden_count; i++) {
        CAS_TRY(cas_check_integer(error, "hidden_widths", def->hidden_widths[i], MIN_WIDTH, MAX_WIDTH));
    }
    return CAS_OK;
}

// Pairs to the left and right, closer together in front, and one straight ahead if the count is odd.
static void spread_sensors(float *angles, int32_t count) {
    int32_t pairs = count / 2;
    float offset = count % 2 == 1 ? 1.0f : 0.5f;
    angles[0] = 0.0f;
    for (int32_t pair = 0; pair < pairs; pair++) {
        float share = ((float)pair + offset) / ((float)maxi(pairs, 4) - 1.0f + offset);
        float angle = REAR_ANGLE * share * (0.42f + 0.58f * share * share);
        angles[count % 2 + 2 * pair] = angle;
        angles[count % 2 + 2 * pair + 1] = -angle;
    }
}

typedef struct blueprint {
    cas_brain_def shape;
    cas_layer layers[MAX_HIDDEN + 1];
    float angles[CAS_MAX_SENSORS];
} blueprint;

static cas_status draw_up(blueprint *plan, const cas_trainer_def *def) {
    if (def->start) {
        plan->shape = *cas_brain_def_of(def->start);
        return CAS_OK;
    }
    int32_t inputs = 2 * def->sensor_count + CAS_PILOT_EXTRA_INPUTS;
    for (int32_t i = 0; i < def->hidden_count; i++) {
        int32_t width = def->hidden_widths ? def->hidden_widths[i] : USUAL_WIDTH;
        plan->layers[i] = (cas_layer){NULL, NULL, inputs, width, CAS_ACTIVATION_RELU};
        inputs = width;
    }
    plan->layers[def->hidden_count] = (cas_layer){NULL, NULL, inputs, 3, CAS_ACTIVATION_LINEAR};
    spread_sensors(plan->angles, def->sensor_count);
    CAS_TRY(cas_brain_def_init(&plan->shape, sizeof plan->shape));
    plan->shape.inputs = CAS_INPUTS_PILOT;
    plan->shape.layers = plan->layers;
    plan->shape.layer_count = def->hidden_count + 1;
    plan->shape.sensor_angles = def->sensor_angles ? def->sensor_angles : plan->angles;
    plan->shape.sensor_count = def->sensor_count;
    plan->shape.sensor_range = def->sensor_range;
    return CAS_OK;
}

const cas_brain_def *cas_trainer_shape(const cas_trainer *trainer) {
    return cas_brain_def_of(trainer->desks[0].brain);
}

cas_status cas_trainer_make_brain(const cas_trainer *trainer, const cas_brain_def *shape, const float *weights,
                                  cas_brain **brain, cas_error *error) {
    cas_layer layers[CAS_MAX_LAYERS];
    cas_brain_def def = *shape;
    memcpy(layers, shape->layers, (size_t)shape->layer_count * sizeof *layers);
    cas_layers_attach(layers, shape->layer_count, weights);
    def.layers = layers;
    return cas_brain_create(&trainer->host, &def, brain, error);
}

static float *take_array(const cas_trainer *trainer, float **next) {
    *next += trainer->weight_count;
    return *next - trainer->weight_count;
}

static void copy_weights(const cas_brain_def *shape, float *weights) {
    for (const cas_layer *layer = shape->layers; layer < shape->layers + shape->layer_count; layer++) {
        size_t count = (size_t)layer->input_count * (size_t)layer->output_count;
        memcpy(weights, layer->weights, count * sizeof *weights);
        memcpy(weights + count, layer->biases, (size_t)layer->output_count * sizeof *weights);
        weights += count + (size_t)layer->output_count;
    }
}

static cas_status furnish(cas_trainer *trainer, const cas_trainer_def *def, cas_error *error) {
    blueprint plan;
    CAS_TRY(draw_up(&plan, def));
    CAS_TRY(cas_brain_check_shape(&plan.shape, &trainer->weight_count, error));
    float *next = trainer->floats = cas_allocate(&trainer->host, ARRAY_COUNT * trainer->weight_count, sizeof(float));
    CAS_TRY(blame(error, next ? CAS_OK : CAS_ERROR_MEMORY, "trainer"));
    trainer->weights = take_array(trainer, &next);
    trainer->gradient = take_array(trainer, &next);
    trainer->best = take_array(trainer, &next);
    trainer->adam.means = take_array(trainer, &next);
    trainer->adam.squares = take_array(trainer, &next);
    trainer->adam.count = trainer->weight_count;

    uint64_t random = random_stream(def->seed, 0);
    if (def->start) {
        copy_weights(&plan.shape, trainer->weights);
    } else {
        cas_parameters_begin(&plan.shape, trainer->weights, &random);
    }
    memcpy(trainer->best, trainer->weights, trainer->weight_count * sizeof(float));
    for (desk *seat = trainer->desks; seat < trainer->desks + DESK_COUNT; seat++) {
        seat->direction = take_array(trainer, &next);
        seat->trial = take_array(trainer, &next);
        seat->gradient = take_array(trainer, &next);
        CAS_TRY(cas_trainer_make_brain(trainer, &plan.shape, trainer->weights, &seat->brain, error));
    }
    return CAS_OK;
}

cas_status cas_trainer_create(const cas_trainer_def *def, cas_trainer **trainer, cas_error *error) {
    CAS_TRY(blame(error, trainer ? CAS_OK : CAS_ERROR_NULL, "trainer"));
    cas_trainer_def own = default_def();
    cas_host host;
    cas_agent_def vehicle;
    CAS_TRY(cas_def_read(&own, def, FIRST_SIZE, error));
    CAS_TRY(check_def(&own, error));
    CAS_TRY(cas_host_read(&host, own.host, error));
    CAS_TRY(cas_agent_def_read(&vehicle, own.vehicle, error));
    if (vehicle.max_speed == 0.0f) {
        return CAS_FAIL(error, CAS_ERROR_RANGE, "max_speed", -1, "a vehicle that trains needs a max_speed above 0");
    }
    cas_trainer *made = cas_allocate(&host, 1, sizeof *made);
    if (!made) {
        return blame(error, CAS_ERROR_MEMORY, "trainer");
    }
    made->host = host;
    made->lone_host = host;
    made->lone_host.parallel = NULL;
    made->seed = own.seed;
    made->taste = (manner){flush_tiny(own.pace), flush_tiny(own.clearance), flush_tiny(own.smoothness)};
    made->vehicle = vehicle;
    made->has_vehicle = own.vehicle != NULL;
    made->generations = own.generations;
    cas_status status = furnish(made, &own, error);
    if (status != CAS_OK) {
        cas_trainer_destroy(made);
        return status;
    }
    *trainer = made;
    return CAS_OK;
}

void cas_trainer_destroy(cas_trainer *trainer) {
    if (!trainer) {
        return;
    }
    cas_host host = trainer->host;
    for (desk *seat = trainer->desks; seat < trainer->desks + DESK_COUNT; seat++) {
        cas_brain_destroy(seat->brain);
    }
    for (int32_t i = 0; i < trainer->scene_count; i++) {
        cas_scene_destroy(&trainer->scenes[i], &host);
    }
    cas_release(&host, trainer->scenes, (size_t)trainer->scene_capacity, sizeof *trainer->scenes);
    cas_release(&host, trainer->floats, ARRAY_COUNT * trainer->weight_count, sizeof(float));
    cas_release(&host, trainer, 1, sizeof *trainer);
}

cas_status cas_trainer_add_scene(cas_trainer *trainer, const cas_crowd *crowd, cas_error *error) {
    CAS_TRY(blame(error, trainer && crowd ? CAS_OK : CAS_ERROR_NULL, trainer ? "crowd" : "trainer"));
    if (trainer->generation > 0) {
        return CAS_FAIL(error, CAS_ERROR_MISMATCH, "trainer", -1, "scenes must be added before the first step");
    }
    CAS_TRY(blame(error, trainer->scene_count < CAS_MAX_TRAINING_SCENES ? CAS_OK : CAS_ERROR_LIMIT, "trainer"));
    if (trainer->scene_count == trainer->scene_capacity) {
        int32_t capacity = next_capacity(trainer->scene_capacity, trainer->scene_count + 1);
        stored_scene *scenes = cas_grow(&trainer->host, trainer->scenes, (size_t)trainer->scene_capacity,
                                        (size_t)capacity, sizeof *scenes);
        if (!scenes) {
            return blame(error, CAS_ERROR_MEMORY, "trainer");
        }
        trainer->scenes = scenes;
        trainer->scene_capacity = capacity;
    }
    CAS_TRY(cas_scene_store(&trainer->scenes[trainer->scene_count], &trainer->lone_host, crowd, error));
    trainer->scene_count++;
    return CAS_OK;
}

cas_status cas_trainer_get_brain(const cas_trainer *trainer, cas_brain **brain, cas_error *error) {
    CAS_TRY(blame(error, trainer && brain ? CAS_OK : CAS_ERROR_NULL, trainer ? "brain" : "trainer"));
    return cas_trainer_make_brain(trainer, cas_trainer_shape(trainer), trainer->best, brain, error);
}
