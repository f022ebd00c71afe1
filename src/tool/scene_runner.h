// The scene runner sets a scene up in libcas, as a world with a crowd or a track, and steps it.
//
// The axes are Z up and right-handed.
#ifndef CAS_TOOL_SCENE_RUNNER_H
#define CAS_TOOL_SCENE_RUNNER_H

#include "tool/scene.h"

// All zeros gives the defaults.
typedef struct scene_runner_options {
    const cas_host *host;
    const cas_brain *brain; // It must outlive the scene runner.
    uint32_t agent_flags;
    uint32_t runner_flags;
    uint64_t seed;
} scene_runner_options;

// A character's user data is its index in the scene.
typedef struct scene_runner {
    const tool_scene *scene;
    scene_point origin; // The point of the scene that is the world's zero. It keeps floats precise far from [0, 0].
    float bottom;       // The world's height at the foot of every obstacle,
    float top;          // and at its top.
    bool has_heights;   // Some character climbs, jumps or slides.
    cas_world *world;
    cas_mesh *mesh;                    // Null on a flat plan.
    cas_crowd *crowd;                  // Null if the scene has a track.
    cas_track *track;                  // Null if it has none.
    cas_track_def track_def;           // What it was made from, without the points.
    cas_agent_id *agents;              // By index in the scene, with a crowd.
    cas_runner_id *runners;            // The same, with a track.
    cas_collider_id *moving_obstacles; // The same.
    cas_zone_id *zones;                // The same.
    int32_t step;                      // Steps taken.
} scene_runner;

// Sets up a scene, which must outlive the scene runner, as it is at time zero. On failure there is nothing to destroy.
bool scene_runner_create(const tool_scene *scene, const scene_runner_options *options, scene_runner *runner,
                         tool_problem *problem);

// A scene runner that is all zeros is left alone.
void scene_runner_destroy(scene_runner *runner);

// Steps the characters, and then brings the moving obstacles and the zones up to the new time.
bool scene_runner_step(scene_runner *runner, tool_problem *problem);

// Puts the moving obstacles where they are at a time, for a caller that steps the characters itself.
cas_status scene_runner_place_moving_obstacles(const scene_runner *runner, double time);

// A point of the scene, in the world.
cas_vec3 scene_runner_point(const scene_runner *runner, scene_point point);

#endif
