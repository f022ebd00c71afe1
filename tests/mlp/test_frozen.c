// A version 1 brain file, which must load and give identical outputs for good. Mend the library and not the files.
#include "networks.h"

#include <stdio.h>
#include <stdlib.h>

enum { INPUTS = 20, OUTPUTS = 3, SAMPLES = 24, FILE_SIZE = 2868 };

// Returns the size. A zero follows the bytes.
static size_t read_file(const char *path, char *bytes, size_t capacity) {
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    size_t size = fread(bytes, 1, capacity - 1, file);
    bytes[size] = '\0';
    assert_int_equal(fclose(file), 0);
    return size;
}

static void read_numbers(char **text, float *values, int32_t count) {
    for (int32_t i = 0; i < count; i++) {
        char *start = *text;
        values[i] = strtof(start, text);
        assert_ptr_not_equal(*text, start);
    }
}

static void check_samples(const cas_brain *brain) {
    static char samples[16384];
    read_file(FROZEN_FOLDER "/version1.txt", samples, sizeof samples);
    char *text = samples + strcspn(samples, "\n");
    cas_brain_def def;
    assert_ok(cas_brain_get_def(brain, &def, sizeof def));
    for (int32_t sample = 0; sample < SAMPLES; sample++) {
        float inputs[INPUTS];
        float expected[OUTPUTS];
        float outputs[OUTPUTS];
        double exact[CAS_MAX_LAYER_WIDTH] = {0};
        read_numbers(&text, inputs, INPUTS);
        read_numbers(&text, expected, OUTPUTS);
        assert_ok(cas_brain_run(brain, inputs, INPUTS, outputs, OUTPUTS, 1));
        assert_memory_equal(outputs, expected, sizeof outputs);
        run_exactly(&def, inputs, exact);
        for (int32_t i = 0; i < OUTPUTS; i++) {
            assert_near(expected[i], exact[i], 1e-5);
        }
    }
}

TEST(a_version_1_file_gives_its_recorded_outputs_on_every_path) {
    static char bytes[2 * FILE_SIZE];
    assert_int_equal(read_file(FROZEN_FOLDER "/version1.brain", bytes, sizeof bytes), FILE_SIZE);
    cas_host host;
    assert_ok(cas_host_init(&host, sizeof host));
    for (host.simd = CAS_SIMD_SCALAR; host.simd <= CAS_SIMD_NEON; host.simd++) {
        if (cas_simd_supported(host.simd)) {
            cas_brain *brain = NULL;
            assert_ok(cas_brain_load(&host, bytes, FILE_SIZE, &brain, NULL));
            check_samples(brain);
            cas_brain_destroy(brain);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_version_1_file_gives_its_recorded_outputs_on_every_path),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
