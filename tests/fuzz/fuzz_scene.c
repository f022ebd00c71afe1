// A scene file is refused with a message, or gives a scene that can be set up and stepped.
#include "support.h"
#include "tool/scene_runner.h"

// Stands in for whatever mesh a scene names.
static const char floors[] = "v -9 0 9\nv 9 0 9\nv 0 0 -9\nf 1 2 3\nv -9 3 9\nv 9 3 9\nv 0 3 -9\nf 4 5 6\n";

static void require_refusal(const tool_problem *problem) {
    REQUIRE(problem->status == STATUS_BAD_INPUT && problem->message[0] != '\0');
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    tool_scene scene;
    tool_problem problem;
    if (!scene_parse("scene.json", data, size, &scene, &problem)) {
        require_refusal(&problem);
        return 0;
    }
    REQUIRE(!scene_has_mesh(&scene) || obj_parse("floors.obj", floors, sizeof floors - 1, &scene.mesh, &problem));
    scene_runner runner;
    if (scene_runner_create(&scene, &(scene_runner_options){0}, &runner, &problem)) {
        for (int32_t step = 0; step < 2 && step < scene.step_count; step++) {
            REQUIRE(scene_runner_step(&runner, &problem));
        }
        scene_runner_destroy(&runner);
    } else {
        require_refusal(&problem);
    }
    scene_free(&scene);
    return 0;
}
