#include "tool/scene_runner.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define ORIGIN_GRID 256.0 // Metres. A scene within half of this from [0, 0] is not shifted.
#define START_SLACK 0.01  // Of its radius: how deep a character may start in an obstacle, as rounding can put it.

enum { PLACE_SIZE = 800 }; // Bytes for a file's name and a key.

// The middle of the characters' trips, rounded. Runners keep their distance in double precision, and need none.
static scene_point choose_origin(const tool_scene *scene) {
    if (scene_has_track(scene)) {
        return (scene_point){0, 0};
    }
    scene_point sum = {0, 0};
    for (int32_t i = 0; i < scene->character_count; i++) {
        const scene_character *agent = &scene->characters[i];
        sum.x += agent->position.x + agent->route[agent->route_count - 1].x;
        sum.y += agent->position.y + agent->route[agent->route_count - 1].y;
    }
    double divisor = 2 * ORIGIN_GRID * scene->character_count;
    return (scene_point){ORIGIN_GRID * round(sum.x / divisor), ORIGIN_GRID * round(sum.y / divisor)};
}

cas_vec3 scene_runner_point(const scene_runner *runner, scene_point point) {
    return (cas_vec3){(float)(point.x - runner->origin.x), (float)(point.y - runner->origin.y), 0};
}

static cas_vec3 at_mid_height(const scene_runner *runner, scene_point point) {
    cas_vec3 raised = scene_runner_point(runner, point);
    raised.z = SCENE_HEIGHT / 2;
    return raised;
}

static cas_shape obstacle_shape(const scene_runner *runner, const scene_obstacle *obstacle) {
    float radius = (float)obstacle->radius;
    if (obstacle->shape == SCENE_WALL) {
        return cas_shape_capsule(at_mid_height(runner, obstacle->from), at_mid_height(runner, obstacle->to), radius);
    }
    cas_vec3 center = at_mid_height(runner, obstacle->center);
    if (obstacle->shape == SCENE_CIRCLE) {
        return cas_shape_sphere(center, radius);
    }
    cas_vec3 half = {(float)(obstacle->size.x / 2), (float)(obstacle->size.y / 2), SCENE_HEIGHT / 2};
    return cas_shape_box(center, half,
                         (cas_quat){0, 0, (float)sin(obstacle->angle / 2), (float)cos(obstacle->angle / 2)});
}

// The world is new, so each collider's id is in `ids` at the index of its obstacle.
static cas_status add_obstacles(const scene_runner *runner, cas_collider_id *ids) {
    const tool_scene *scene = runner->scene;
    cas_shape *shapes = calloc((size_t)scene->obstacle_count + 1, sizeof *shapes);
    if (!shapes) {
        return CAS_ERROR_MEMORY;
    }
    for (int32_t i = 0; i < scene->obstacle_count; i++) {
        shapes[i] = obstacle_shape(runner, &scene->obstacles[i]);
    }
    cas_status status = cas_world_add_colliders(runner->world, NULL, shapes, scene->obstacle_count, ids);
    free(shapes);
    return status;
}

// Call it while the world holds nothing but the obstacles.
static bool check_starts(const scene_runner *runner, const cas_collider_id *obstacles, tool_problem *problem) {
    const tool_scene *scene = runner->scene;
    for (int32_t i = 0; i < scene->character_count; i++) {
        const scene_character *character = &scene->characters[i];
        cas_shape body = cas_shape_sphere(at_mid_height(runner, character->position),
                                          (float)((1 - START_SLACK) * character->vehicle.radius));
        cas_collider_id found;
        int32_t count;
        if (!succeeded(cas_world_find_overlaps(runner->world, &body, NULL, &found, 1, &count), NULL, scene->file,
                       problem)) {
            return false;
        }
        for (int32_t k = 0; count > 0 && k < scene->obstacle_count; k++) {
            if (obstacles[k].index == found.index) {
                return REFUSE(problem,
                              "%s: %s[%d]: at [%.10g, %.10g], with a radius of %g, it starts inside obstacles[%d]",
                              scene->file, scene_characters_key(scene), i, character->position.x, character->position.y,
                              character->vehicle.radius, k);
            }
        }
    }
    return true;
}

// The last key at or before a time, or else the first.
static int32_t find_key(const scene_moving_obstacle *moving, double time) {
    int32_t low = 0;
    for (int32_t high = moving->key_count; high - low > 1;) {
        int32_t middle = low + (high - low) / 2;
        *(moving->keys[middle].time <= time ? &low : &high) = middle;
    }
    return low;
}

cas_status scene_runner_place_moving_obstacles(const scene_runner *runner, double time) {
    cas_status status = CAS_OK;
    for (int32_t i = 0; status == CAS_OK && i < runner->scene->moving_count; i++) {
        const scene_moving_obstacle *moving = &runner->scene->moving_obstacles[i];
        int32_t index = find_key(moving, time);
        const scene_key *key = &moving->keys[index];
        scene_point velocity = {0, 0};
        if (key->time <= time && index + 1 < moving->key_count) {
            double span = key[1].time - key->time;
            velocity = (scene_point){(key[1].point.x - key->point.x) / span, (key[1].point.y - key->point.y) / span};
        }
        scene_point point = {key->point.x + velocity.x * (time - key->time),
                             key->point.y + velocity.y * (time - key->time)};
        status = cas_collider_move(runner->world, runner->moving_obstacles[i],
                                   cas_shape_sphere(at_mid_height(runner, point), (float)moving->radius),
                                   (cas_vec3){(float)velocity.x, (float)velocity.y, 0});
    }
    return status;
}

static cas_status add_moving_obstacles(scene_runner *runner) {
    const tool_scene *scene = runner->scene;
    runner->moving_obstacles = calloc((size_t)scene->moving_count + 1, sizeof *runner->moving_obstacles);
    cas_status status = runner->moving_obstacles ? CAS_OK : CAS_ERROR_MEMORY;
    for (int32_t i = 0; status == CAS_OK && i < scene->moving_count; i++) {
        const scene_moving_obstacle *moving = &scene->moving_obstacles[i];
        cas_shape shape = cas_shape_sphere(at_mid_height(runner, moving->keys[0].point), (float)moving->radius);
        status = cas_collider_add(runner->world, NULL, shape, &runner->moving_obstacles[i]);
    }
    return status == CAS_OK ? scene_runner_place_moving_obstacles(runner, 0) : status;
}

static bool create_world(scene_runner *runner, const scene_runner_options *options, tool_problem *problem) {
    const tool_scene *scene = runner->scene;
    cas_world_def def;
    cas_world_def_init(&def, sizeof def);
    def.axes = CAS_AXES_Z_UP_RIGHT_HANDED;
    def.host = options->host;
    def.capacity = scene->obstacle_count + scene->moving_count;
    cas_error error;
    cas_collider_id *obstacles = calloc((size_t)scene->obstacle_count + 1, sizeof *obstacles);
    bool ok = (obstacles || FAIL_MEMORY(problem)) &&
              succeeded(cas_world_create(&def, &runner->world, &error), &error, scene->file, problem) &&
              succeeded(add_obstacles(runner, obstacles), NULL, scene->file, problem) &&
              check_starts(runner, obstacles, problem) &&
              succeeded(add_moving_obstacles(runner), NULL, scene->file, problem);
    free(obstacles);
    return ok;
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
    def.height = SCENE_HEIGHT;
    def.radius = (float)agent->vehicle.radius;
    def.max_speed = (float)agent->vehicle.max_speed;
    def.max_reverse = (float)agent->vehicle.max_reverse;
    def.max_accel = (float)agent->vehicle.max_accel;
    def.max_brake = (float)agent->vehicle.max_brake;
    def.max_turn_rate = (float)agent->vehicle.max_turn_rate;
    def.min_turn_radius = (float)agent->vehicle.min_turn_radius;
    def.arrive_radius = (float)agent->arrive_radius;
    def.priority = agent->priority;
    cas_pose pose = {scene_runner_point(runner, agent->position),
                     {(float)cos(agent->heading), (float)sin(agent->heading), 0}};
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

static bool add_runner(const scene_runner *runner, const scene_runner_options *options, int32_t index,
                       tool_problem *problem) {
    const scene_character *character = &runner->scene->characters[index];
    cas_runner_def def;
    cas_runner_def_init(&def, sizeof def);
    def.flags = options->runner_flags;
    def.user_data = (uint64_t)index;
    def.height = SCENE_HEIGHT;
    def.skill = (float)character->skill;
    def.radius = (float)character->vehicle.radius;
    def.max_speed = (float)character->vehicle.max_speed;
    def.max_accel = (float)character->vehicle.max_accel;
    def.max_brake = (float)character->vehicle.max_brake;
    def.max_side_speed = (float)character->vehicle.max_side_speed;
    cas_error error;
    cas_status status =
        cas_runner_add(runner->track, &def, character->lane, character->position.y, &runner->runners[index], &error);
    return character_added(runner->scene, index, status, &error, problem);
}

static bool create_track(scene_runner *runner, const scene_runner_options *options, tool_problem *problem) {
    const tool_scene *scene = runner->scene;
    cas_track_def def;
    cas_track_def_init(&def, sizeof def);
    def.seed = options->seed;
    def.direction = (cas_vec3){0, 1, 0};
    def.finish = scene->track.length;
    def.lane_count = scene->track.lane_count;
    def.lane_width = (float)scene->track.lane_width;
    runner->track_def = def;
    cas_error error;
    runner->runners = calloc((size_t)scene->character_count, sizeof *runner->runners);
    bool ok = (runner->runners || FAIL_MEMORY(problem)) &&
              succeeded(cas_track_create(runner->world, &def, &runner->track, &error), &error, scene->file, problem);
    for (int32_t i = 0; ok && i < scene->character_count; i++) {
        ok = add_runner(runner, options, i, problem);
    }
    return ok;
}

bool scene_runner_create(const tool_scene *scene, const scene_runner_options *options, scene_runner *runner,
                         tool_problem *problem) {
    *runner = (scene_runner){.scene = scene, .origin = choose_origin(scene)};
    bool ok =
        create_world(runner, options, problem) &&
        (scene_has_track(scene) ? create_track(runner, options, problem) : create_crowd(runner, options, problem));
    if (!ok) {
        scene_runner_destroy(runner);
    }
    return ok;
}

void scene_runner_destroy(scene_runner *runner) {
    cas_crowd_destroy(runner->crowd);
    cas_track_destroy(runner->track);
    cas_world_destroy(runner->world);
    free(runner->agents);
    free(runner->runners);
    free(runner->moving_obstacles);
    *runner = (scene_runner){0};
}

bool scene_runner_step(scene_runner *runner, tool_problem *problem) {
    const tool_scene *scene = runner->scene;
    float seconds = (float)scene->step;
    cas_status status = runner->track ? cas_track_step(runner->track, seconds) : cas_crowd_step(runner->crowd, seconds);
    runner->step++;
    return succeeded(status, NULL, scene->file, problem) &&
           succeeded(scene_runner_place_moving_obstacles(runner, runner->step * scene->step), NULL, scene->file,
                     problem);
}
