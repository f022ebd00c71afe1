#include "tool/scene_runner.h"

#include "tool/scene_track.h"
#include "tool/scene_world.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

// In metres. The origin is a multiple of one of these, so a plan within 128 m of [0, 0] is not shifted.
#define PLAN_ORIGIN_GRID 256.0
#define MESH_ORIGIN_GRID 16.0

enum { PLACE_SIZE = 800 }; // Bytes for a file's name and a key.

// The middle of the characters' trips, or the start of a track, rounded.
static scene_point choose_origin(const tool_scene *scene) {
    if (scene_has_track(scene)) {
        scene_point start = scene->track.points ? scene->track.points[0] : (scene_point){0, 0, 0};
        return (scene_point){PLAN_ORIGIN_GRID * round(start.x / PLAN_ORIGIN_GRID),
                             PLAN_ORIGIN_GRID * round(start.y / PLAN_ORIGIN_GRID), 0};
    }
    scene_point sum = {0, 0, 0};
    for (int32_t i = 0; i < scene->character_count; i++) {
        const scene_character *agent = &scene->characters[i];
        sum.x += agent->position.x + agent->route[agent->route_count - 1].x;
        sum.y += agent->position.y + agent->route[agent->route_count - 1].y;
        sum.z += agent->position.z + agent->route[agent->route_count - 1].z;
    }
    double grid = scene_has_mesh(scene) ? MESH_ORIGIN_GRID : PLAN_ORIGIN_GRID;
    double divisor = 2 * grid * scene->character_count;
    return (scene_point){grid * round(sum.x / divisor), grid * round(sum.y / divisor), grid * round(sum.z / divisor)};
}

cas_vec3 scene_runner_point(const scene_runner *runner, scene_point point) {
    return (cas_vec3){(float)(point.x - runner->origin.x), (float)(point.y - runner->origin.y),
                      (float)(point.z - runner->origin.z)};
}

// As succeeded(), for a call about one character.
static bool character_added(const tool_scene *scene, int32_t index, cas_status status, const cas_error *error,
                            tool_problem *problem) {
    if (status != CAS_OK) {
        char place[PLACE_SIZE];
        snprintf(place, sizeof place, "%s: %s[%d]", scene->file, scene_characters_key(scene), index);
        problem_set_cas(problem, place, status, error);
    }
    return status == CAS_OK;
}

static cas_status set_route(const scene_runner *runner, int32_t index) {
    const scene_character *agent = &runner->scene->characters[index];
    cas_vec3 *points = calloc((size_t)agent->route_count, sizeof *points);
    if (!points) {
        return CAS_ERROR_MEMORY;
    }
    for (int32_t i = 0; i < agent->route_count; i++) {
        points[i] = scene_runner_point(runner, agent->route[i]);
        if (scene_has_mesh(runner->scene)) {
            scene_world_find_ground(runner, &agent->vehicle, &points[i]);
        }
    }
    cas_status status =
        cas_agent_set_route(runner->crowd, runner->agents[index], points, agent->route_count, CAS_ROUTE_SEEK);
    free(points);
    return status;
}

static bool add_agent(const scene_runner *runner, const scene_runner_options *options, int32_t index,
                      tool_problem *problem) {
    const scene_character *agent = &runner->scene->characters[index];
    cas_agent_def def;
    cas_agent_def_init(&def, sizeof def);
    def.flags = options->agent_flags;
    def.user_data = (uint64_t)index;
    def.brain = options->brain;
    def.radius = (float)agent->vehicle.radius;
    def.max_speed = (float)agent->vehicle.max_speed;
    def.max_reverse = (float)agent->vehicle.max_reverse;
    def.max_accel = (float)agent->vehicle.max_accel;
    def.max_brake = (float)agent->vehicle.max_brake;
    def.max_turn_rate = (float)agent->vehicle.max_turn_rate;
    def.min_turn_radius = (float)agent->vehicle.min_turn_radius;
    def.arrive_radius = (float)agent->arrive_radius;
    def.priority = agent->priority;
    def.link_mask = agent->link_mask;
    def.area_mask = agent->area_mask;
    def.height = (float)agent->vehicle.height;
    cas_pose pose = {scene_runner_point(runner, agent->position),
                     {(float)cos(agent->heading), (float)sin(agent->heading), 0}};
    if (scene_has_mesh(runner->scene)) {
        def.flags |= CAS_AGENT_FOLLOW_GROUND;
        def.step_height = (float)agent->vehicle.step_height;
        def.max_drop = (float)agent->vehicle.max_drop;
        def.max_slope = (float)agent->vehicle.max_slope;
        if (!scene_world_find_ground(runner, &agent->vehicle, &pose.position)) {
            return REFUSE(problem,
                          "%s: agents[%d]: at [%.10g, %.10g, %.10g] there is no ground within %g above or below it; "
                          "the mesh's (x, y, z) is the scene's [x, -z, y]",
                          runner->scene->file, index, agent->position.x, agent->position.y, agent->position.z,
                          agent->vehicle.height / 2);
        }
    }
    cas_error error;
    cas_status status = cas_agent_add(runner->crowd, &def, pose, &runner->agents[index], &error);
    return character_added(runner->scene, index, status, &error, problem) &&
           character_added(runner->scene, index, set_route(runner, index), NULL, problem);
}

static bool create_crowd(scene_runner *runner, const scene_runner_options *options, tool_problem *problem) {
    const tool_scene *scene = runner->scene;
    cas_crowd_def def;
    cas_crowd_def_init(&def, sizeof def);
    def.capacity = scene->character_count;
    def.seed = options->seed;
    cas_error error;
    runner->agents = calloc((size_t)scene->character_count, sizeof *runner->agents);
    bool ok = (runner->agents || FAIL_MEMORY(problem)) &&
              succeeded(cas_crowd_create(runner->world, &def, &runner->crowd, &error), &error, scene->file, problem);
    for (int32_t i = 0; ok && i < scene->character_count; i++) {
        ok = add_agent(runner, options, i, problem);
    }
    return ok;
}

static bool add_runners(scene_runner *runner, const scene_runner_options *options, tool_problem *problem) {
    runner->runners = calloc((size_t)runner->scene->character_count, sizeof *runner->runners);
    bool ok = runner->runners || FAIL_MEMORY(problem);
    for (int32_t i = 0; ok && i < runner->scene->character_count; i++) {
        cas_error error;
        cas_status status = scene_track_add_runner(runner, options->runner_flags, i, &error);
        ok = character_added(runner->scene, i, status, &error, problem);
    }
    return ok;
}

bool scene_runner_create(const tool_scene *scene, const scene_runner_options *options, scene_runner *runner,
                         tool_problem *problem) {
    *runner = (scene_runner){.scene = scene, .origin = choose_origin(scene)};
    bool ok = scene_world_create(runner, options->host, problem) &&
              (!scene_has_track(scene) || scene_track_create(runner, options->seed, problem)) &&
              scene_world_fill(runner, options->host, problem) &&
              (scene_has_track(scene) ? add_runners(runner, options, problem) : create_crowd(runner, options, problem));
    if (!ok) {
        scene_runner_destroy(runner);
    }
    return ok;
}

void scene_runner_destroy(scene_runner *runner) {
    cas_crowd_destroy(runner->crowd);
    cas_track_destroy(runner->track);
    cas_world_destroy(runner->world);
    cas_mesh_destroy(runner->mesh);
    free(runner->agents);
    free(runner->runners);
    free(runner->zones);
    free(runner->moving_obstacles);
    *runner = (scene_runner){0};
}

bool scene_runner_step(scene_runner *runner, tool_problem *problem) {
    const tool_scene *scene = runner->scene;
    float seconds = (float)scene->step;
    cas_status status = runner->track ? cas_track_step(runner->track, seconds) : cas_crowd_step(runner->crowd, seconds);
    runner->step++;
    return succeeded(status, NULL, scene->file, problem) &&
           succeeded(scene_track_switch_zones(runner), NULL, scene->file, problem) &&
           succeeded(scene_runner_place_moving_obstacles(runner, runner->step * scene->step), NULL, scene->file,
                     problem);
}
