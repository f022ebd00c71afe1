// A scene set up in libcas: a world, and a crowd or a track. The axes are Z up and right-handed.
#ifndef CAS_TOOL_STAGE_H
#define CAS_TOOL_STAGE_H

#include "tool/scene.h"

// In metres. Every collider is centred at half this height, so its outline there is its footprint.
#define STAGE_HEIGHT 2.0f

// All zeros gives the defaults.
typedef struct stage_options {
    const cas_host *host;
    const cas_brain *brain; // It must outlive the stage.
    uint32_t agent_flags;
    uint32_t runner_flags;
    uint64_t seed;
} stage_options;

// A character's user data is its index in the scene.
typedef struct tool_stage {
    const tool_scene *scene;
    scene_point origin; // The point of the scene that is the world's zero. It keeps floats precise far from [0, 0].
    cas_world *world;
    cas_crowd *crowd;        // Null if the scene has a track.
    cas_track *track;        // Null if it has none.
    cas_track_def track_def; // What it was made from.
    cas_agent_id *agents;    // By index in the scene, with a crowd.
    cas_runner_id *runners;  // The same, with a track.
    cas_collider_id *movers; // The same.
    int32_t step;            // Steps taken.
} tool_stage;

// Sets up a scene, which must outlive the stage, as it is at time zero. On failure there is nothing to destroy.
bool stage_create(const tool_scene *scene, const stage_options *options, tool_stage *stage, tool_problem *problem);

// A stage that is all zeros is left alone.
void stage_destroy(tool_stage *stage);

// Steps the characters, and then brings the movers up to the new time.
bool stage_step(tool_stage *stage, tool_problem *problem);

// Puts the movers where they are at a time, for a caller that steps the characters itself.
cas_status stage_place_movers(const tool_stage *stage, double time);

// A point of the scene, on the world's ground.
cas_vec3 stage_point(const tool_stage *stage, scene_point point);

#endif
