// A brain file is refused, or gives a brain that runs and can be saved and loaded again.
#include "starts.h"

#include <stdlib.h>
#include <string.h>

static void use(const cas_brain *brain) {
    cas_brain_def def;
    REQUIRE_OK(cas_brain_get_def(brain, &def, sizeof def));
    int32_t input_count = def.layers[0].input_count;
    int32_t output_count = def.layers[def.layer_count - 1].output_count;
    float inputs[CAS_MAX_LAYER_WIDTH];
    float outputs[CAS_MAX_LAYER_WIDTH];
    for (int32_t i = 0; i < input_count; i++) {
        inputs[i] = i % 2 ? FLT_MAX : -1;
    }
    REQUIRE_OK(cas_brain_run(brain, inputs, input_count, outputs, output_count, 1));
    for (int32_t i = 0; i < output_count; i++) {
        REQUIRE(isfinite(outputs[i]));
    }

    static snapshot file;
    cas_brain *again;
    REQUIRE_OK(cas_brain_save(brain, file.bytes, sizeof file.bytes, &file.size));
    REQUIRE_OK(cas_brain_load(NULL, file.bytes, file.size, &again, NULL));
    cas_brain_destroy(again);
}

static void pilot(const cas_brain *brain) {
    game play;
    game_open(&play, game_start_of(0));
    cas_agent_def def;
    REQUIRE_OK(cas_agent_def_init(&def, sizeof def));
    def.brain = brain;
    cas_agent_id id;
    if (cas_agent_add(play.crowd, &def, (cas_pose){{-1, 0, 4}, {0, 0, 1}}, &id, NULL) == CAS_OK) {
        REQUIRE_OK(cas_agent_set_goal(play.crowd, id, cas_goal_seek((cas_vec3){0, 0, 9})));
        game_step(&play, 0.1f);
    }
    game_close(&play);
}

static void load(const uint8_t *file, size_t size) {
    cas_brain *brain;
    cas_error error;
    cas_status status = cas_brain_load(NULL, file, size, &brain, &error);
    if (status == CAS_OK) {
        use(brain);
        pilot(brain);
        cas_brain_destroy(brain);
    } else {
        REQUIRE(error.status == (int32_t)status && error.message[0] != '\0');
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    load(data, size);
    uint8_t *sealed = size > 0 ? malloc(size) : NULL;
    if (sealed) {
        reseal(memcpy(sealed, data, size), size);
        load(sealed, size);
        free(sealed);
    }
    return 0;
}
