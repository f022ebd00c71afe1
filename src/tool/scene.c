#include "tool/scene.h"

#include "tool/input.h"
#include "tool/scene_fields.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// The limits, which docs/command.md lists too.
#define MAX_SCENE_FILE (64 * MEGABYTE)
enum {
    MAX_CHARACTERS = 100000,
    MAX_STEPS = 10000000,
    MAX_NAME = 200,         // Bytes.
    MAX_DESCRIPTION = 2000, // Bytes.
    MAX_PATH_SIZE = 4000,   // Bytes.
    MAX_PRIORITY = 1000     // As in cas_agent_def.
};
static const field_range time_steps = {1e-4, 10};
static const field_range slopes = {0, 68}; // Degrees, as in cas_agent_def.

#ifdef _WIN32
#define PATH_SEPARATORS "/\\:"
#define IS_ABSOLUTE(path) (strcspn(path, "/\\") == 0 || strchr(path, ':'))
#else
#define PATH_SEPARATORS "/"
#define IS_ABSOLUTE(path) ((path)[0] == '/')
#endif

#define DEFAULT_STEP 0.02
#define DEFAULT_TIME_LIMIT 60.0
#define STEP_ROUNDING 1e-6 // Of a step: 0.3 / 0.1 is a little less than 3.

// Part of the file format, so they do not follow the defaults of the library.
static scene_vehicle default_vehicle(const tool_scene *scene) {
    static const scene_vehicle runner = {.radius = 0.5,
                                         .max_speed = 10,
                                         .max_accel = 6,
                                         .max_brake = 14,
                                         .max_side_speed = 9,
                                         .height = (double)SCENE_HEIGHT,
                                         .jump = {0, 0.7, 0.1},
                                         .slide = {0, 0.7, 0.1}};
    scene_vehicle walker = {.radius = 0.4,
                            .max_speed = 1.5,
                            .max_accel = 3,
                            .max_brake = 5,
                            .max_turn_rate = 270 * SCENE_DEGREE,
                            .height = 1.8,
                            .step_height = 0.3,
                            .max_drop = 0.4,
                            .max_slope = 35 * SCENE_DEGREE};
    walker.height = scene_has_mesh(scene) ? walker.height : (double)SCENE_HEIGHT;
    return scene_has_track(scene) ? runner : walker;
}

#define VEHICLE_KEYS \
    "radius", "max_speed", "max_reverse", "max_accel", "max_brake", "max_turn_rate", "min_turn_radius", "max_side_speed"

static bool check_vehicle_keys(const json_field *field, const tool_scene *scene) {
    static const char *const flat_keys[] = {VEHICLE_KEYS};
    static const char *const mesh_keys[] = {VEHICLE_KEYS, "height", "step_height", "max_drop", "max_slope"};
    static const char *const track_keys[] = {VEHICLE_KEYS,     "jump",          "slide",    "length",
                                             "max_side_accel", "grip",          "time_gap", "comfort_brake",
                                             "mover_brake",    "face_velocity", "wheeled"};
    if (scene_has_track(scene)) {
        return field_object(field, track_keys, LENGTH_OF(track_keys), 0);
    }
    return scene_has_mesh(scene) ? field_object(field, mesh_keys, LENGTH_OF(mesh_keys), 0)
                                 : field_object(field, flat_keys, LENGTH_OF(flat_keys), 0);
}

// Changes the limits that an object's "vehicle" names. Those that the kind of scene has no use for may be zero.
static bool read_vehicle(const json_field *object, const tool_scene *scene, scene_vehicle *vehicle) {
    json_field field = field_member(object, "vehicle");
    bool on_track = scene_has_track(scene);
    return !field.value ||
           (check_vehicle_keys(&field, scene) && read_lane_vehicle(&field, vehicle) &&
            field_number(&field, "height", positive_amounts, &vehicle->height) &&
            field_number(&field, "step_height", amounts, &vehicle->step_height) &&
            field_number(&field, "max_drop", amounts, &vehicle->max_drop) &&
            read_angle(&field, "max_slope", slopes, &vehicle->max_slope) &&
            field_number(&field, "radius", positive_amounts, &vehicle->radius) &&
            field_number(&field, "max_speed", amounts, &vehicle->max_speed) &&
            field_number(&field, "max_reverse", amounts, &vehicle->max_reverse) &&
            field_number(&field, "max_accel", positive_amounts, &vehicle->max_accel) &&
            field_number(&field, "max_brake", positive_amounts, &vehicle->max_brake) &&
            read_angle(&field, "max_turn_rate", on_track ? amounts : positive_amounts, &vehicle->max_turn_rate) &&
            field_number(&field, "min_turn_radius", amounts, &vehicle->min_turn_radius) &&
            field_number(&field, "max_side_speed", on_track ? positive_amounts : amounts, &vehicle->max_side_speed));
}

bool read_character(const json_field *field, const tool_scene *scene, scene_character *character) {
    return field_text(field, "name", MAX_NAME, &character->name) && read_vehicle(field, scene, &character->vehicle) &&
           field_number(field, "par", amounts, &character->par);
}

static bool read_agent(const json_field *field, const tool_scene *scene, scene_character *agent) {
    static const char *const keys[] = {"position", "route", "heading",  "arrive_radius", "vehicle",
                                       "par",      "name",  "priority", "link_mask",     "area_mask"};
    if (!field_object(field, keys, LENGTH_OF(keys), 2) || !read_character(field, scene, agent)) {
        return false;
    }
    agent->arrive_radius = agent->vehicle.radius;
    agent->link_mask = agent->area_mask = UINT32_MAX;
    json_field route = field_member(field, "route");
    agent->route = allocate_items(&route, 1, CAS_MAX_ROUTE_POINTS, sizeof *agent->route, &agent->route_count);
    bool ok = agent->route != NULL;
    for (int32_t i = 0; ok && i < agent->route_count; i++) {
        ok = read_place(field_item(&route, i), scene, &agent->route[i]);
    }
    return ok && read_place(field_member(field, "position"), scene, &agent->position) &&
           read_angle(field, "heading", degrees, &agent->heading) &&
           field_number(field, "arrive_radius", positive_amounts, &agent->arrive_radius) &&
           field_bits(field, "link_mask", &agent->link_mask) && field_bits(field, "area_mask", &agent->area_mask) &&
           field_integer(field, "priority", -MAX_PRIORITY, MAX_PRIORITY, &agent->priority);
}

static bool read_kind_of_scene(const json_field *root, scene_track *track) {
    json_field field = field_member(root, "track");
    bool has_agents = field_member(root, "agents").value != NULL;
    bool has_runners = field_member(root, "runners").value != NULL;
    if (has_agents ? has_runners || field.value : !has_runners || !field.value) {
        return FIELD_REFUSE(root, "a scene has either \"agents\", or else both \"track\" and \"runners\"");
    }
    return has_agents || read_track(&field, track);
}

static bool read_clock(const json_field *root, tool_scene *scene) {
    double time_limit = DEFAULT_TIME_LIMIT;
    scene->step = DEFAULT_STEP;
    if (!field_number(root, "step", time_steps, &scene->step) ||
        !field_number(root, "time_limit", amounts, &time_limit)) {
        return false;
    }
    double steps = floor(time_limit / scene->step + STEP_ROUNDING);
    if (steps > MAX_STEPS) {
        json_field field = field_member(root, "time_limit");
        return FIELD_REFUSE(&field, "that is %.0f steps of %g s, and the limit is %d", steps, scene->step, MAX_STEPS);
    }
    scene->step_count = (int32_t)steps;
    return true;
}

static bool read_characters(const json_field *root, tool_scene *scene) {
    scene_vehicle vehicle = default_vehicle(scene);
    if (!read_vehicle(root, scene, &vehicle)) {
        return false;
    }
    json_field list = field_member(root, scene_characters_key(scene));
    scene->characters = allocate_items(&list, 1, MAX_CHARACTERS, sizeof *scene->characters, &scene->character_count);
    bool ok = scene->characters != NULL;
    for (int32_t i = 0; ok && i < scene->character_count; i++) {
        json_field item = field_item(&list, i);
        scene_character *character = &scene->characters[i];
        character->vehicle = vehicle;
        ok = scene_has_track(scene) ? read_runner(&item, scene, character) : read_agent(&item, scene, character);
    }
    return ok;
}

// The length of the folder that a path names, with its last slash.
static size_t folder_length(const char *path) {
    size_t length = strlen(path);
    while (length > 0 && !strchr(PATH_SEPARATORS, path[length - 1])) {
        length--;
    }
    return length;
}

static bool read_mesh_path(const json_field *root, int32_t version, tool_scene *scene) {
    json_field field = field_member(root, "mesh");
    if (version == 1) {
        return !field.value || FIELD_REFUSE(&field, "a scene with a mesh needs \"version\": 2");
    }
    if (!field.value || scene_has_track(scene)) {
        return FIELD_REFUSE(root, "a scene of version 2 has a \"mesh\" and \"agents\"");
    }
    char *path = NULL;
    if (!field_text(root, "mesh", MAX_PATH_SIZE, &path)) {
        return false;
    }
    int folder = IS_ABSOLUTE(path) ? 0 : (int)folder_length(scene->file);
    size_t size = (size_t)folder + strlen(path) + 1;
    scene->mesh_path = malloc(size);
    if (scene->mesh_path) {
        snprintf(scene->mesh_path, size, "%.*s%s", folder, scene->file, path);
    }
    free(path);
    return scene->mesh_path || FAIL_MEMORY(root->problem);
}

// The version comes first: a later one may have keys that would be taken for slips.
static bool read_scene(const json_field *root, tool_scene *scene) {
    static const char *const keys[] = {"version",   "name",   "description", "step",    "time_limit",
                                       "obstacles", "movers", "agents",      "vehicle", "track",
                                       "runners",   "mesh",   "links",       "areas",   "zones"};
    int32_t version = 1;
    if (!field_integer(root, "version", -INT32_MAX, INT32_MAX, &version)) {
        return false;
    }
    if (version != 1 && version != 2) {
        json_field field = field_member(root, "version");
        return FIELD_REFUSE(&field, "this release reads scenes of versions 1 and 2, not %d", version);
    }
    return field_object(root, keys, LENGTH_OF(keys), 0) && field_text(root, "name", MAX_NAME, &scene->name) &&
           field_text(root, "description", MAX_DESCRIPTION, &scene->description) && read_clock(root, scene) &&
           read_kind_of_scene(root, &scene->track) && read_mesh_path(root, version, scene) &&
           read_scenery(root, scene) && read_zones(root, scene) && read_characters(root, scene);
}

bool scene_parse(const char *file, const void *data, size_t size, tool_scene *scene, tool_problem *problem) {
    *scene = (tool_scene){.file = file};
    json_field root;
    bool ok = field_parse(file, data, size, &root, problem) && read_scene(&root, scene);
    json_decref(root.value);
    if (!ok) {
        scene_free(scene);
    }
    return ok;
}

// Frees the scene if it fails.
static bool load_mesh(tool_scene *scene, tool_problem *problem) {
    tool_bytes bytes;
    bool ok = input_read(scene->mesh_path, OBJ_MAX_MEGABYTES * MEGABYTE, &bytes, problem) &&
              obj_parse(scene->mesh_path, bytes.data, bytes.size, &scene->mesh, problem);
    free(bytes.data);
    if (!ok) {
        scene_free(scene);
    }
    return ok;
}

bool scene_load(const char *path, tool_scene *scene, tool_problem *problem) {
    *scene = (tool_scene){0};
    tool_bytes bytes;
    if (!input_read(path, MAX_SCENE_FILE, &bytes, problem)) {
        return false;
    }
    bool ok = scene_parse(path, bytes.data, bytes.size, scene, problem);
    free(bytes.data);
    return ok && (!scene_has_mesh(scene) || load_mesh(scene, problem));
}

void scene_free(tool_scene *scene) {
    for (int32_t i = 0; i < scene->moving_count; i++) {
        free(scene->moving_obstacles[i].keys);
    }
    for (int32_t i = 0; i < scene->character_count; i++) {
        free(scene->characters[i].name);
        free(scene->characters[i].route);
    }
    for (int32_t i = 0; i < scene->zone_count; i++) {
        free(scene->zones[i].periods);
    }
    free(scene->zones);
    free(scene->track.points);
    free(scene->name);
    free(scene->description);
    free(scene->mesh_path);
    obj_free(&scene->mesh);
    free(scene->obstacles);
    free(scene->moving_obstacles);
    free(scene->links);
    free(scene->areas);
    free(scene->characters);
    *scene = (tool_scene){0};
}
