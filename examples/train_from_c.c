// Trains a brain on a table of examples, gives it sensors, and saves it.
//
//     train_from_c [FILE]        then, for instance: cas run SCENE --brain FILE
#include "check.h"

enum { ROWS = 9, SENSORS = 2, OUTPUTS = 3 };

// The left and the right sensor, from 0 (touching) to 1 (clear).
static const float readings[ROWS][SENSORS] = {
    {1, 1}, {0.5f, 1}, {0, 1}, {1, 0.5f}, {1, 0}, {0.5f, 0.5f}, {0, 0.5f}, {0.5f, 0}, {0, 0},
};

// What to do in each case: turn left, turn right, brake.
static const float decisions[ROWS][OUTPUTS] = {
    {0, 0, 0},    {0, 0.6f, 0}, {0, 1, 0.5f}, {0.6f, 0, 0}, {1, 0, 0.5f},
    {0, 1, 0.3f}, {0, 1, 0.8f}, {1, 0, 0.8f}, {0, 1, 1},
};

// A table knows nothing of sensors, so the fitted layers are copied into a brain that says where they point.
static cas_brain *add_sensors(const cas_brain *fitted) {
    static const float angles[SENSORS] = {0.3f, -0.3f};
    cas_brain_def def;
    CHECK(cas_brain_get_def(fitted, &def, sizeof def));
    def.inputs = CAS_INPUTS_RAYS;
    def.sensor_angles = angles;
    def.sensor_count = SENSORS;
    cas_brain *brain;
    CHECK(cas_brain_create(NULL, &def, &brain, NULL));
    return brain;
}

// libcas writes to memory, and files are the game's job.
static int save(const cas_brain *brain, const char *path) {
    size_t size;
    CHECK(cas_brain_save(brain, NULL, 0, &size));
    void *bytes = malloc(size);
    CHECK(bytes ? cas_brain_save(brain, bytes, size, &size) : CAS_ERROR_MEMORY);
    FILE *file = fopen(path, "wb");
    size_t written = file ? fwrite(bytes, 1, size, file) : 0;
    free(bytes);
    if (!file || fclose(file) != 0 || written != size) {
        perror(path);
        return EXIT_FAILURE;
    }
    printf("Wrote %s (%zu bytes).\n", path, size);
    return EXIT_SUCCESS;
}

int main(int argc, char **argv) {
    cas_table table = {(const float *)readings, (const float *)decisions, ROWS, SENSORS, OUTPUTS};
    cas_brain *fitted;
    cas_fit_report report;
    CHECK(cas_table_fit(&table, NULL, &fitted, &report, NULL));
    printf("After %d epochs the worst error is %.3f.\n", report.epochs, (double)report.worst_error);
    cas_brain *brain = add_sensors(fitted);
    cas_brain_destroy(fitted);

    // A case that is not in the table.
    const float near_on_the_left[SENSORS] = {0.3f, 0.9f};
    cas_steering steering;
    CHECK(cas_brain_steer(brain, near_on_the_left, SENSORS, &steering));
    printf("With something near on its left, it turns %s.\n", steering.right > steering.left ? "right" : "left");

    int status = argc > 1 ? save(brain, argv[1]) : EXIT_SUCCESS;
    cas_brain_destroy(brain);
    return status;
}
